"""What the trainers give for plain vectors: a linear function per category."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kbshell.errors import Error
from kbshell.model.rows import Floats, Ints


@dataclass(frozen=True, eq=False)
class Linear:
    """`weights` has a row per category. `curve` counts the corrections of each pass, if the trainer makes any."""

    weights: Floats
    bias: Floats
    curve: tuple[int, ...] = ()
    converged: bool = True

    def scores(self, points: ArrayLike) -> Floats:
        """The scores of one point, or a row of them for each point."""
        x = np.asarray(points)
        scores: Floats = x @ self.weights.T.astype(x.dtype if x.dtype == np.float32 else float) + self.bias
        return scores

    def classify(self, points: ArrayLike) -> Ints:
        """The number of the category that scores most."""
        best: Ints = self.scores(points).argmax(axis=-1)
        return best


def examples(points: ArrayLike, categories: ArrayLike) -> tuple[Floats, Ints, int]:
    """Points as a matrix, their categories numbered from 0, and how many categories there are."""
    x, y = np.asarray(points), np.asarray(categories)
    if x.ndim != 2 or y.shape != x.shape[:1] or not x.size or x.dtype.kind not in "biuf" or y.dtype.kind not in "iu":
        raise Error("bad_examples")
    if y.min() < 0 or not np.isfinite(x.sum()):
        raise Error("bad_example_values")
    return x if x.dtype.kind == "f" else x.astype(float), y.astype(np.intp), int(y.max()) + 1

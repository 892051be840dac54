"""The textbook's other error-correcting trainers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kbshell.learning.classic import pass_limit
from kbshell.learning.linear import Linear, examples
from kbshell.model.rows import Floats


@dataclass(frozen=True, eq=False)
class TwoClass:
    """`products` is w·x at each presentation. The last weight is the bias."""

    weights: Floats
    products: list[float]
    converged: bool


def two_class(points: ArrayLike, categories: ArrayLike, c: float = 1.0, passes: int | None = None) -> TwoClass:
    """Append 1 to each point and negate those of category 1. While some w·x ≤ 0, add c·x."""
    x, y, _ = examples(points, categories)
    vectors = np.column_stack([x, np.ones(len(x))]) * np.where(y == 0, 1, -1)[:, None]
    w, products, clean = np.zeros(vectors.shape[1]), [], 0
    for step in range(len(x) * (passes or pass_limit(len(x)))):
        vector = vectors[step % len(x)]
        products.append(float(w @ vector))
        clean = clean + 1 if products[-1] > 0 else 0
        if not clean:
            w += c * vector
        elif clean == len(x):
            break
    return TwoClass(w, products, clean == len(x))


def absolute(points: ArrayLike, categories: ArrayLike, c: float = 0.05, passes: int | None = None) -> Linear:
    """Absolute correction: each step is `c` more than it takes to mend the point at once."""
    x, y, count = examples(points, categories)
    vectors = np.column_stack([x, np.ones(len(x))])
    weights = np.ones((count, vectors.shape[1]))
    curve: list[int] = []
    while len(curve) < (passes or pass_limit(len(x))) and curve[-1:] != [0]:
        curve.append(0)
        for vector, own in zip(vectors, y.tolist(), strict=True):
            scores = weights @ vector
            rivals = scores > scores[own] - c / 100  # Closer than that could be a tie once rounded to points.
            rivals[own] = False
            if rivals.any():
                step = (scores.max() - scores[own]) / (2 * vector @ vector) + c
                weights[own] += step * vector
                weights[rivals] -= step * vector
                curve[-1] += 1
    return Linear(weights[:, :-1], weights[:, -1], tuple(curve), not curve[-1])

"""The textbook perceptron: a decision function per category, no bias, weights from 1."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from kbshell.model.rows import Ints
from kbshell.model.scorecard import wins
from kbshell.model.training import Observer, Presentation

PASSES = 1000
_PRESENTATIONS = 50_000
"""A budget, for examples that no weights separate."""


@dataclass(frozen=True, eq=False)
class Run:
    """The end of a run. The weights are exact integers, `scale` to the unit."""

    weights: Ints
    scale: int
    curve: tuple[int, ...]
    converged: bool


def classic(
    inputs: Ints,
    resolution: int,
    categories: Ints,
    count: int,
    c: float = 0.05,
    passes: int | None = None,
    observer: Observer | None = None,
) -> Run:
    """Present `inputs / resolution` in order, until a pass makes no correction or the passes run out.

    The published result depends on float64 rounding, with each score summed left to right. A clean pass in
    floats can hide an exact tie, so the same weights are kept as integers, which then take over.
    """
    step = Fraction(c).limit_denominator(10_000)
    scale = step.denominator * resolution
    vectors = inputs / resolution
    weights = np.ones((count, inputs.shape[1]))
    exact = np.full(weights.shape, scale)
    limit = passes or pass_limit(len(inputs))
    curve: list[int] = []
    in_floats = True
    for pass_number in range(1, limit + 1):
        curve.append(0)
        for x, whole, own in zip(vectors, inputs, categories.tolist(), strict=True):
            scores = np.cumsum(weights * x, axis=1)[:, -1] if in_floats else exact @ whole
            rivals = scores >= scores[own]
            rivals[own] = False
            if observer:
                shown = exact @ whole / (scale * resolution)
                observer(Presentation(pass_number, x, own, exact / scale, shown, np.flatnonzero(rivals).tolist()))
            if rivals.any():
                curve[-1] += 1
                weights[own] += c * x
                weights[rivals] -= c * x
                exact[own] += step.numerator * whole
                exact[rivals] -= step.numerator * whole
        if not curve[-1]:
            if wins(inputs @ exact.T, categories).all():
                return Run(exact, scale, tuple(curve), converged=True)
            in_floats = False
    return Run(exact, scale, tuple(curve), converged=False)


def pass_limit(rows: int) -> int:
    """The passes that a trainer of single corrections gets by default, so that it always ends soon."""
    return min(PASSES, max(2, _PRESENTATIONS // rows))

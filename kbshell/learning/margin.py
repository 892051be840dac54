"""Perceptrons on plain vectors: `margin` for any categories, and `graded` for a ranked scale.

Both have a bias, centred inputs, seeded shuffles, a required margin and averaged weights, and correct a small
batch of examples at a time. Several runs go side by side in one array and are averaged too.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from kbshell.learning.linear import Linear, examples
from kbshell.model.rows import Floats, Ints

MARGIN = 16
"""The lead that an example needs, in corrections by an average example. Set by trial, as those in default.py were."""

PASSES = 30
_PRESENTATIONS = 100_000
"""A budget: with many examples there are fewer passes, so that about this many are presented."""
_MENDING_WORK = 2e9
"""A budget, in multiplications, for the search for weights that separate the references."""

Correction = Callable[[Floats, Ints], Floats]
"""From scores, in margins, and the true categories, to how much of each example to add to each function."""


@dataclass(frozen=True)
class Options:
    """`dropout` is the share of inputs hidden at each presentation, which spreads the weight over many answers.

    `lead` is the margin. `batch` examples are corrected at a time; by default that follows from how many there are.
    Each presentation draws every weight towards 0 by `shrinkage`, in corrections, so that only what recurs is kept.
    """

    c: float = 0.05
    passes: int | None = None
    seed: int = 0
    runs: int = 4
    dropout: float = 0.0
    lead: float = MARGIN
    batch: int | None = None
    shrinkage: float = 0.0


def margin(points: ArrayLike, categories: ArrayLike, options: Options = Options(), count: int = 0) -> Linear:
    """When an example's category doesn't lead by the margin, move it up and its best rival down."""
    x, y, seen = examples(points, categories)
    count = max(count, seen)
    identity = np.eye(count, dtype=np.float32)

    def rule(scores: Floats, own: Ints) -> Floats:
        target = identity.take(own, axis=0)
        corrections: Floats = target - identity.take((scores - target).argmax(axis=-1), axis=0)
        return corrections

    return _perceptron(x, y, count, count, rule, options)


def graded(points: ArrayLike, categories: ArrayLike, options: Options = Options(), count: int = 0) -> Linear:
    """One score, and a cut point between neighbouring grades. This is that single function, with a bias per cut.

    `as_categories` turns it into a function per grade.
    """
    x, y, seen = examples(points, categories)
    cuts = np.arange(max(count, seen) - 1)

    def rule(scores: Floats, own: Ints) -> Floats:
        side = np.where(own[..., None] > cuts, 1, -1).astype(np.float32)
        corrections: Floats = side * (side * scores < 0.5)
        return corrections

    return _perceptron(x, y, 1, len(cuts), rule, options)


def as_categories(cuts: Linear) -> Linear:
    """Each grade scores what the one before does, plus how far the score is past the cut between them."""
    bias = np.concatenate([[0.0], np.sort(cuts.bias)[::-1].cumsum()])
    return replace(cuts, weights=np.arange(len(bias))[:, None] * cuts.weights, bias=bias)


def _perceptron(x: Floats, y: Ints, functions: int, biases: int, rule: Correction, options: Options) -> Linear:
    random = np.random.default_rng(options.seed)
    n, d = x.shape
    sample = x[:: max(1, n // 4096)]
    centre, size = sample.mean(axis=0).astype(np.float32), float(sample.var(axis=0).sum()) or 1.0
    passes = options.passes or int(np.clip(_PRESENTATIONS // n, 1, PASSES))
    runs = options.runs if n * passes * options.runs <= 4 * _PRESENTATIONS and passes > 3 else 1
    batch = options.batch or int(np.clip(n // 12, min(n // 4, 8) or 1, 32 if passes > 3 else 256))
    # Weights are kept in margins, and less their starting value of 1, which is the same for every category.
    step = np.float32(min(1.0, 32 / batch) / (options.lead * size))
    pull = np.float32(options.shrinkage * batch) * step
    weights, bias = np.zeros((runs, d, functions), np.float32), np.zeros((runs, 1, biases), np.float32)
    total, total_bias = np.zeros(weights.shape), np.zeros(bias.shape)
    starts = range(0, n, batch)
    curve, averaged = [0] * passes, 0
    for pass_number in range(passes):
        order = np.stack([random.permutation(n) for _ in range(runs)])
        for start in starts:
            chosen = order[:, start : start + batch]
            inputs = x.take(chosen, axis=0).astype(np.float32, copy=False)
            inputs -= centre
            if options.dropout:
                inputs *= (random.random(inputs.shape, np.float32) >= options.dropout) / np.float32(1 - options.dropout)
            moves = rule(inputs @ weights + bias, y.take(chosen))
            curve[pass_number] += int(moves[0].any(axis=-1).sum())
            shared = moves if functions == biases else moves.sum(axis=-1, keepdims=True)
            weights += inputs.transpose(0, 2, 1) @ (step * shared)
            if options.shrinkage:
                weights -= weights.clip(-pull, pull)
            bias += step * size / 4 * moves.sum(axis=1, keepdims=True)
            if 2 * (pass_number * n + start + batch) > passes * n:
                total += weights
                total_bias += bias
                averaged += runs
    unit = options.c * options.lead * size / averaged
    final = total.sum(axis=0).T * unit
    return Linear(final, total_bias.sum(axis=(0, 1)) * unit - final @ centre, tuple(curve))


def mend(model: Linear, x: Floats, y: Ints) -> Linear | None:
    """Go on correcting until every example wins clearly, or give None if that doesn't happen within a bound.

    All the shortfalls are corrected at once, in proportion and with momentum, which finds narrow gaps far sooner
    than single corrections do.
    """
    centre = x.mean(axis=0)
    inputs = (x - centre).astype(float)
    spread = max(
        1e-9, float(np.linalg.norm(inputs[:, :: 1 + inputs.shape[1] // 500], 2)) ** 2 * (1 + inputs.shape[1] // 500)
    )
    state = previous = np.concatenate([model.weights.ravel(), model.bias + model.weights @ centre])
    wanted = float(np.abs(inputs @ model.weights.T).mean()) / 4 or 1.0
    rows, count, curve = np.arange(len(x)), len(model.bias), list(model.curve)
    for turn in range(int(np.clip(_MENDING_WORK / (x.size * len(model.weights)), 20, 3000))):
        ahead = state + turn / (turn + 3) * (state - previous)
        weights, bias = ahead[:-count].reshape(model.weights.shape), ahead[-count:]
        scores = inputs @ weights.T + bias
        shortfall = (scores - scores[rows, y, None] + wanted).clip(0)
        shortfall[rows, y] = 0
        moves = -shortfall
        moves[rows, y] = shortfall.sum(axis=1)
        if shortfall.max() < 0.9 * wanted:
            return Linear(weights, bias - weights @ centre, tuple(curve))
        curve.append(int(shortfall.any(axis=1).sum()))
        moves /= 2 * (1 + (shortfall > 0).sum(axis=1).max())
        previous, state = (
            state,
            ahead + np.concatenate([(moves.T @ inputs).ravel() / spread, moves.sum(axis=0) / len(x)]),
        )
    return None

"""The perceptron for a scale: a function for each cut between two levels, in which no better answer counts for less.

It starts from equal weights, corrects all examples at once, and keeps close to the start where they say nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kbshell.model.rows import Flags, Floats, Ints

# These were set by trial, on car.csv and on made-up scales with and without noise.
PASSES = 400
MARGIN = 0.4
"""In levels, by which an example should clear each cut."""
TO_THE_START = 0.03
TO_EACH_OTHER = 3.0
"""How strongly the weights are drawn to their start, and those of each cut to the mean of all cuts."""
ROUNDS = 8
TERMS_A_ROUND = 6
EVIDENCE = 0.7
DOUBT = 15.0
"""A combination of answers needs this many standard errors in its favour, and DOUBT times the share of wrong cases
more."""


@dataclass(frozen=True, eq=False)
class Cuts:
    """`weights` has a row per input and a column per cut. Answers are past a cut where its function is above 0."""

    weights: Floats
    bias: Floats
    curve: tuple[int, ...] = ()

    def shortfalls(self, x: Floats, levels: Ints) -> Floats:
        """By how much each example misses the margin at each cut, signed as the correction is."""
        side = np.where(levels[:, None] > np.arange(len(self.bias)), 1, -1)
        return np.asarray(side * (MARGIN - side * (x @ self.weights + self.bias)).clip(0))


def corrected(start: Cuts, x: Floats, levels: Ints, signed: Flags, passes: int) -> Cuts:
    """Only the `signed` inputs may get weights below 0."""
    centre = x.mean(axis=0)
    inputs = x - centre
    spread = float(np.linalg.eigvalsh(inputs.T @ inputs if len(x) > x.shape[1] else inputs @ inputs.T)[-1])
    step, bias_step = 1 / (spread + TO_EACH_OTHER + TO_THE_START), 1 / (len(x) + TO_THE_START)
    least, first_bias = np.where(signed, -np.inf, 0)[:, None], start.bias + centre @ start.weights
    now = before = Cuts(start.weights, first_bias)
    curve = []
    for turn in range(passes):
        momentum = turn / (turn + 3)
        weights = now.weights + momentum * (now.weights - before.weights)
        bias = now.bias + momentum * (now.bias - before.bias)
        moves, mean = Cuts(weights, bias).shortfalls(inputs, levels), weights.mean(axis=1, keepdims=True)
        pull = TO_EACH_OTHER * (weights - mean) + TO_THE_START * (weights - start.weights)
        weights = np.maximum(weights + step * (inputs.T @ moves - pull), least)
        before, now = now, Cuts(weights, bias + bias_step * (moves.sum(axis=0) - TO_THE_START * (bias - first_bias)))
        curve.append(int((np.abs(moves) > MARGIN / 2).any(axis=1).sum()))
        if np.abs(now.weights - before.weights).max(initial=0) < 1e-6:
            break
    return Cuts(now.weights, now.bias - centre @ now.weights, tuple(curve))


class Combination(NamedTuple):
    """Steps that earn points where all are reached or, if not `reached`, lose points where none is."""

    steps: frozenset[int]
    reached: bool

    def holds(self, x: Floats) -> Flags:
        return np.asarray((x[:, list(self.steps)] == self.reached).all(axis=1))

    def inputs(self, x: Floats) -> Floats:
        return np.where(self.holds(x), 1.0 if self.reached else -1.0, 0.0)


def telling(x: Floats, shortfalls: Floats, may_join: Flags, known: Sequence[Combination]) -> list[Combination]:
    """The new combinations that would do most to correct the examples, beyond chance. Each is a step, or a `known`
    one, with one more step. `may_join` is per two inputs."""
    needed = EVIDENCE + DOUBT * (np.abs(shortfalls) > MARGIN).any(axis=1).mean()
    found: dict[Combination, float] = {}
    for reached in (True, False):
        stems = [Combination(frozenset([step]), reached) for step in range(x.shape[1])]
        stems += [each for each in known if each.reached == reached]
        allowed = np.array([may_join[list(stem.steps)].all(axis=0) for stem in stems])
        holding = np.array([stem.holds(x) for stem in stems], float)
        for cut in shortfalls.T:
            held, moves = holding[:, cut != 0], cut[cut != 0] * (1 if reached else -1)
            steps = held[: x.shape[1]].T
            worth = (held * moves) @ steps / np.sqrt((held * moves**2) @ steps + MARGIN**2)
            for stem, step in np.argwhere(allowed & (worth > needed)).tolist():
                longer = Combination(stems[stem].steps | {step}, reached)
                found[longer] = max(found.get(longer, 0), float(worth[stem, step]))
    return sorted((each for each in found if each not in known), key=lambda each: -found[each])[:TERMS_A_ROUND]

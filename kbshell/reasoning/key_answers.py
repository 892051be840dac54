"""The few answers that carry a result: they alone, with nothing else known, would give it too."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from kbshell.model.outcome import Leaders
from kbshell.model.questions import UNKNOWN
from kbshell.model.rows import Flags, Rows
from kbshell.model.system import System
from kbshell.reasoning.evidence import Evidence

_CONVINCING = 0.9
"""Answers are taken until they give the leaders this share of the chance that all the answers give them."""
FEW = 4
"""More than these are named only where it takes more to carry the result."""
_RANKED_ONE_BY_ONE = 24
_MOST_TRIALS = 100
"""Budgets: the answers that are chosen each in view of those before, and the sets of answers that are tried."""

Test = Callable[[Sequence[int]], bool]


def strongest_first(evidence: Evidence, candidates: Sequence[int], leaders: Leaders) -> list[int]:
    """Each answer is the one that adds most to those before it."""
    order: list[int] = []
    rest = list(candidates)
    while rest and len(order) < _RANKED_ONE_BY_ONE:
        odds = evidence.odds_with_each(order, leaders)
        rest.sort(key=lambda q: (-odds[q], q))
        order.append(rest.pop(0))
    return order + rest


def convincing(evidence: Evidence, order: list[int], leaders: Leaders, at_least: int = 0) -> list[int]:
    """The first few, as long as each adds anything."""
    enough = _CONVINCING * evidence.chance(slice(None), leaders)
    taken = order[: max(1, at_least)]
    for q in order[len(taken) : FEW]:
        chance = evidence.chance(taken, leaders)
        if chance >= enough or evidence.chance([*taken, q], leaders) <= chance:
            break
        taken.append(q)
    return taken


def alone(system: System, row: Rows, questions: Sequence[int]) -> Rows:
    """A single row with don't know for all other questions."""
    only = row.without(*np.setdiff1d(np.arange(len(system.questions)), questions).tolist())
    return Rows(only.states.clip(UNKNOWN), only.numbers)


def giving_the_same(system: System, row: Rows, leaders: Leaders) -> Test:
    """Whether some answers of a single row carry its leaders or, if it has none, leave as few categories."""

    def left_by(questions: Sequence[int]) -> Flags:
        only = alone(system, row, questions)
        return system.situation(only.opened(only.states == UNKNOWN)).results.possibly[0, :-1]

    if leaders:
        return lambda questions: system.decide(alone(system, row, questions)).leading() == leaders
    left = left_by(range(len(system.questions)))
    return lambda questions: np.array_equal(left_by(questions), left)


def filled_up(first: list[int], order: list[int], carries: Test) -> list[int]:
    """The `first` answers, and as few more as it takes, preferably from early in the `order`. If all the answers don't
    carry the result, as with a provisional one, it takes none."""
    more, size = [q for q in order if q not in first], 0
    while not carries(first + more[:size]):
        if size >= len(more):
            return first
        size = max(1, 2 * size)
    more, trials = more[:size], 0
    size = len(more)
    while size > 1:
        size = math.ceil(size / 2)
        for start in reversed(range(0, len(more), size)):
            fewer, trials = more[:start] + more[start + size :], trials + 1
            if trials <= _MOST_TRIALS and carries(first + fewer):
                more = fewer
    return first + more

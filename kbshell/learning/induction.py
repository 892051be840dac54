"""Timofeev's logical decision rules: conjunctions grown until they hold for one category only.

Sets of rows are packed into bits, so a step costs a few operations per 64 rows.
"""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kbshell.model.questions import OPEN, UNKNOWN, Question
from kbshell.model.rows import Flags, Ints, row_keys

Bits = NDArray[np.uint64]
_CAUTIONS = (0.0, 30.0, 0.5, 3.0, 0.1)
"""At 0 the probability is the plain share of the rows. That trusts a condition true of one row, so each rule is
also grown with estimates that doubt small counts, and the rule that covers most is kept."""

_MANY = 20_000
"""A budget: with more rows than this, only the first two cautions are tried."""


class Condition(NamedTuple):
    """A test of a question's state. Only "is" can hold for don't know."""

    question: int
    test: Literal["is", "is not", "from", "below"]
    state: int

    def holds(self, states: Ints) -> Flags:
        column = states[:, self.question]
        compare = {"is": operator.eq, "is not": operator.ne, "from": operator.ge, "below": operator.lt}[self.test]
        holds: Flags = compare(column, self.state) & ((column != UNKNOWN) | (self.test == "is"))
        return holds


@dataclass(frozen=True)
class Induced:
    """`support` counts the rows that satisfy it."""

    category: int
    conditions: tuple[Condition, ...]
    support: int


def contradictory(states: Ints, categories: Ints, binding: Flags) -> Flags:
    """The rows whose answers also occur with another category. A reference outweighs any cases."""
    group = np.unique(row_keys(states), return_inverse=True)[1]
    low, high = np.full(len(group), np.inf), np.full(len(group), -np.inf)
    counted = binding | ~np.isin(group, group[binding])
    np.minimum.at(low, group[counted], categories[counted])
    np.maximum.at(high, group[counted], categories[counted])
    return np.asarray((low[group] != categories) | (high[group] != categories))


def induce(questions: Sequence[Question], states: Ints, categories: Ints) -> list[Induced]:
    """A complete and consistent rule system for rows that don't contradict each other, by category and support."""
    conditions = [c for q, question in enumerate(questions) for c in _conditions(q, question)]
    columns = np.asfortranarray(states)
    table = np.array([_packed(condition.holds(columns)) for condition in conditions])
    rules = []
    for category in np.unique(categories).tolist():
        own, others = _packed(categories == category), _packed(categories != category)
        grown, left = [], own
        while left.any():
            tries = (
                _simplified(table, _grow(table, left, others, caution), left, others)
                for caution in _CAUTIONS[: 2 if len(states) > _MANY else None]
            )
            chosen = max(tries, key=lambda rule: int(_count(np.bitwise_and.reduce(table.take(rule, axis=0)) & left)))
            grown.append((chosen, np.bitwise_and.reduce(table[chosen]) & own))
            left = left & ~grown[-1][1]
        for chosen, covered in _irredundant(grown):
            rules.append(Induced(category, tuple(sorted(conditions[i] for i in chosen)), int(_count(covered))))
    return rules


def telling_rule(
    questions: Sequence[Question], states: Ints, members: Flags, longest: int = 3
) -> tuple[list[Condition], float, float]:
    """A few conditions that best set some rows apart, with the share of them that it covers and its precision."""
    conditions = [c for q, question in enumerate(questions) for c in _conditions(q, question)]
    columns = np.asfortranarray(states)
    table, own = (
        np.array([_packed(c.holds(columns) & (columns[:, c.question] != OPEN)) for c in conditions]),
        _packed(members),
    )
    held, chosen, best = _packed(np.ones(len(members), bool)), [], 0.0
    for _ in range(longest):
        merit = 2 * _count(table & held & own) / (_count(table & held) + members.sum())
        if merit.max() <= best + 0.01:
            break
        chosen.append(conditions[merit.argmax()])
        held, best = held & table[merit.argmax()], merit.max()
    return chosen, float(_count(held & own) / members.sum()), float(_count(held & own) / _count(held))


def _conditions(q: int, question: Question) -> list[Condition]:
    real = question.real_states
    if question.takes_numbers:
        found = [
            *(Condition(q, "from", state) for state in real),
            *(Condition(q, "below", state) for state in real[1:]),
        ]
    else:
        found = [
            *(Condition(q, "is", state) for state in real),
            *(Condition(q, "is not", state) for state in real if len(real) > 2),
        ]
    return [*found, Condition(q, "is", UNKNOWN)]


def _packed(flags: Flags) -> Bits:
    packed = np.zeros(math.ceil(len(flags) / 64) * 8, np.uint8)
    packed[: math.ceil(len(flags) / 8)] = np.packbits(flags)
    return packed.view(np.uint64)


def _count(bits: Bits) -> Ints:
    count: Ints = np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)
    return count


def _count_among(table: Bits, rows: Bits) -> Ints:
    """Of how many of these rows each condition is true."""
    occupied = np.flatnonzero(rows)
    return _count(table[:, occupied] & rows[occupied])


def _grow(table: Bits, wanted: Bits, unwanted: Bits, caution: float) -> list[int]:
    """Add the condition that gives the category the greatest probability, and among equals the most rows."""
    chosen: list[int] = []
    while unwanted.any() or not chosen:
        good, bad = _count_among(table, wanted), _count_among(table, unwanted)
        narrows = (good > 0) & ((bad < _count(unwanted)) | ~unwanted.any())
        share = np.where(narrows, good / (good + bad + caution * _count(wanted)).clip(1e-9), -1)
        chosen.append(int(np.where(share == share.max(), good, -1).argmax()))
        wanted, unwanted = wanted & table[chosen[-1]], unwanted & table[chosen[-1]]
    return chosen


def _simplified(table: Bits, chosen: list[int], wanted: Bits, unwanted: Bits) -> list[int]:
    """Drop each condition that turns out redundant, or trade it for one that lets the rule cover more."""
    position = 0
    while position < len(chosen) > 1:
        rest = chosen[:position] + chosen[position + 1 :]
        held = np.bitwise_and.reduce(table[rest])
        intruders, reach = held & unwanted, held & wanted
        if not intruders.any():
            chosen, position = rest, 0
            continue
        words = np.flatnonzero(intruders)
        clean = np.flatnonzero(~(table[:, words] & intruders[words]).any(axis=1))
        covers = _count(table[clean] & reach)
        if covers.max() > _count(table[chosen[position]] & reach):
            chosen, position = [*rest, int(clean[covers.argmax()])], 0
        else:
            position += 1
    return chosen


def _irredundant(grown: list[tuple[list[int], Bits]]) -> list[tuple[list[int], Bits]]:
    """Without the rules whose rows all have another, the weakest going first."""
    ordered = sorted(grown, key=lambda rule: -_count(rule[1]))
    stronger = np.bitwise_or.accumulate([np.zeros_like(ordered[0][1]), *(covered for _, covered in ordered)])
    kept, weaker = [], stronger[0]
    for i in reversed(range(len(ordered))):
        if (ordered[i][1] & ~(stronger[i] | weaker)).any():
            kept.append(ordered[i])
            weaker = weaker | ordered[i][1]
    return kept[::-1]

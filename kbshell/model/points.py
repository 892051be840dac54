"""A scorecard written by hand: points per answer, and the totals at which each category starts."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from kbshell.errors import Error, Message
from kbshell.model.definition import Form
from kbshell.model.questions import Question
from kbshell.model.rows import Flags, Floats, Ints
from kbshell.model.scorecard import Scorecard, slot_offsets
from kbshell.model.situation import Situation

DECIMALS = 3
_UNIT = 10**DECIMALS

Total = float | tuple[float, float]
"""A sum of points or, while answers aren't known, the least and the most that it could be."""


def points_fault(form: Form, cuts: Sequence[float]) -> Message | None:
    """Why this form can't be scored by points, if it can't."""
    if form.strict:
        return Message("strict_points")
    if len(cuts) != len(form.categories) - 1 or any(low >= high for low, high in pairwise(cuts)):
        return Message("bad_cuts", count=len(form.categories) - 1)
    return None if any(question.points for question in form.questions) else Message("no_points")


def points_by_state(question: Question) -> Floats:
    """Don't know has the least that it could be. A question that doesn't apply stands as don't know, and has none."""
    real = [0.0] * len(question.options)
    if question.points and question.takes_numbers:
        real = [question.points[bisect_right(question.bands, float(number))] for number in question.options]
    elif question.points:
        real = list(question.points)
    return np.array([0 if question.ask_if else min(real), *real])


@dataclass(frozen=True, eq=False)
class Points:
    """`totals` is a card whose one score is the total."""

    totals: Scorecard
    cuts: tuple[float, ...]

    @classmethod
    def of(cls, form: Form, cuts: Sequence[float]) -> Points:
        if fault := points_fault(form, cuts):
            raise Error("invalid_form", cause=fault)
        points = _whole(np.concatenate(list(map(points_by_state, form.questions))))[:, None]
        return cls(Scorecard(slot_offsets(form.questions), points, points[0] * 0, (), points[:0], _UNIT), tuple(cuts))

    @property
    def scorecard(self) -> Scorecard:
        """Each category scores what the one before does, plus how far the total is past the cut between them. Doubled
        totals are even and the cuts are odd, so no two tie."""
        points = 2 * self.totals.points * np.arange(len(self.cuts) + 1)
        bias = np.concatenate([[0], (1 - 2 * _whole(self.cuts)).cumsum()])
        return Scorecard(self.totals.offsets, points, bias, (), points[:0], 2 * _UNIT, takes_ranges=True)

    def ranges(self, situation: Situation) -> tuple[Floats, Floats]:
        """Each row's least and greatest total."""
        card, states = self.totals, situation.known_states
        low, high = card.rough_floors(states), -replace(card, points=-card.points).rough_floors(states)
        return low[:, 0] / _UNIT, high[:, 0] / _UNIT

    def within_range(self, situation: Situation) -> Flags:
        """Per row, the categories that its totals span."""
        first, last = (np.searchsorted(self.cuts, totals, "right")[:, None] for totals in self.ranges(situation))
        categories = np.arange(len(self.cuts) + 1)
        return np.asarray((first <= categories) & (categories <= last))


def total_of(low: float, high: float) -> Total:
    return float(low) if low == high else (float(low), float(high))


def _whole(points: ArrayLike) -> Ints:
    return np.asarray(np.rint(np.asarray(points) * _UNIT), np.int64)

"""The scorecard: what every learning method produces, and all that verdicts and reasons see of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_

import numpy as np

from kbshell.model.questions import OPEN, UNKNOWN, Question
from kbshell.model.rows import Flags, Floats, Ints

Term = tuple[tuple[int, int], ...]
"""A combination of answers, as (question, state) pairs. It earns its points when each of its questions has its
state or, if it names several, one of them."""

KNOTS = (0, 0.25, 0.8)
"""Shares of don't-knows. A lead is worth more or less as these grow."""
_CELLS_AT_ONCE = 1 << 17
"""Answers scored in one step: few enough to stay in the processor's cache."""
_FEW_ROWS = 16
"""Below about this many rows, looking points up is quicker than multiplying matrices."""


def slot_offsets(questions: Sequence[Question]) -> Ints:
    """Where each question's states start in one list of all states, and last where that list ends."""
    return np.cumsum([0, *(question.state_count for question in questions)])


def conditions_of(term: Term) -> dict[int, list[int]]:
    """The states that will do, per question."""
    found: dict[int, list[int]] = {}
    for q, state in term:
        found.setdefault(q, []).append(state)
    return found


def terms_held(terms: Sequence[Term], states: Ints, or_open: bool = False) -> Flags:
    """Which terms each row satisfies or, with `or_open`, still may."""
    held = np.ones((len(terms), len(states)), bool)
    for flags, term in zip(held, terms, strict=True):
        for q, named in conditions_of(term).items():
            flags &= reduce(or_, (states[:, q] == state for state in named + [OPEN] * or_open))
    return held.T


@dataclass(frozen=True, eq=False)
class Scorecard:
    """Integer points, a column per category: `points` has a row per slot, and `term_points` one per term.

    A score is the bias plus the points of the answers and of the terms they satisfy. `scale` points make one
    unit of the scores that users see. Where cases or stated frequencies tell what a lead is worth, `sharpness` is
    its worth in log odds per unit, at each of the KNOTS. One that `takes_ranges` has no points of its own for don't
    know, which could be any answer.
    """

    offsets: Ints
    points: Ints
    bias: Ints
    terms: tuple[Term, ...]
    term_points: Ints
    scale: float
    sharpness: tuple[float, ...] = ()
    takes_ranges: bool = False

    def scores(self, states: Ints) -> Ints:
        """The scores of complete answer sets, a row each."""
        starts = self.offsets[:-1]
        total: Ints
        if len(states) < _FEW_ROWS:
            total = self.points[states.T + starts[:, None]].sum(axis=0) + self.bias
        else:
            total = np.empty((len(states), len(self.bias)), np.int64)
            base, step = self.points[starts].sum(axis=0) + self.bias, max(1, _CELLS_AT_ONCE // len(starts))
            for at in range(0, len(states), step):
                part = states[at : at + step]
                gains = sum((part[:, having] == state).astype(float) @ gain for state, having, gain in self._planes)
                total[at : at + step] = np.asarray(gains).astype(np.int64) + base
        if self.terms:
            total += self.term_scores(terms_held(self.terms, states), self.term_points)
        return total

    def chances(self, states: Ints, among: Flags) -> Floats:
        """Of each category, for complete answer sets, given that it is one of those `among` which to choose."""
        sharpness = nearness_to_knots(states) @ self.sharpness
        return softmax(np.where(among, self.scores(states) / self.scale * sharpness[:, None], -np.inf))

    def points_by_state(self, q: int) -> Ints:
        """One question's points, a row per state."""
        return self.points[self.offsets[q] : self.offsets[q + 1]]

    def points_for(self, states: Ints) -> Ints:
        """The points of one answer set, a row per question. An open question has those of don't know."""
        points: Ints = self.points[self.offsets[:-1] + states.clip(UNKNOWN)]
        return points

    @property
    def with_nothing_known(self) -> Ints:
        """The scores from which `gains` are counted."""
        scores: Ints = self.bias + self.points[self.offsets[:-1] + UNKNOWN].sum(axis=0)
        return scores

    def gains(self, states: Ints) -> Ints:
        """What each answer of one answer set adds to what don't know would give, a row per question."""
        gains: Ints = self.points_for(states) - self.points[self.offsets[:-1] + UNKNOWN]
        return gains

    @cached_property
    def _planes(self) -> list[tuple[int, Ints | slice, Floats]]:
        """Per state after the first, the questions that have it and what it adds. Doubles hold these sums exactly,
        and multiply far faster than integers."""
        starts, sizes = self.offsets[:-1], np.diff(self.offsets)
        having = [np.flatnonzero(sizes > state) for state in range(sizes.max())]
        return [
            (
                state,
                slice(None) if len(some) == len(sizes) else some,
                (self.points[starts[some] + state] - self.points[starts[some]]).astype(float),
            )
            for state, some in enumerate(having)
            if state
        ]

    @staticmethod
    def term_scores(held: Flags, points: Ints) -> Ints:
        return np.asarray(held.astype(float) @ points.astype(float), np.int64)

    def leads(self, leader: int, rivals: Sequence[int] | slice = slice(None)) -> Scorecard:
        """The card whose scores are the leader's lead over each rival."""

        def lead(points: Ints) -> Ints:
            return points[..., [leader]] - points[..., rivals]

        return replace(self, points=lead(self.points), bias=lead(self.bias), term_points=lead(self.term_points))

    def floor(self, states: Ints) -> Ints:
        """For one answer set with open questions, a bound that each score can't fall below.

        It is reached unless some term still has two open questions.
        """
        base, table = self.folded(states)
        least = np.minimum.reduceat(table, self.offsets[:-1]) if self.terms else self._least
        given = states != OPEN
        total: Ints = base + table[(self.offsets[:-1] + states)[given]].sum(axis=0) + least[~given].sum(axis=0)
        return total

    def rough_floors(self, states: Ints) -> Ints:
        """A bound for many rows at once. It is `floor` where there are no terms, and looser where there are."""
        with_open = np.insert(self.points, self.offsets[:-1], self._least, axis=0)
        shifted = replace(self, offsets=self.offsets + np.arange(len(self.offsets)), points=with_open, terms=())
        total = shifted.scores(states + np.int16(1))
        if self.terms:
            total += self.term_scores(terms_held(self.terms, states), np.maximum(self.term_points, 0))
            total += self.term_scores(terms_held(self.terms, states, or_open=True), np.minimum(self.term_points, 0))
        return total

    def sways(self) -> Flags:
        """Per question and column, whether the answer can make any difference to the score."""
        sways: Flags = np.maximum.reduceat(self.points, self.offsets[:-1]) > self._least
        for term, points in zip(self.terms, self.term_points, strict=True):
            sways[[q for q, _ in term]] |= points != 0
        return sways

    def ceiling(self, states: Ints) -> Ints:
        """The opposite of `floor`: a bound that each score can't rise above."""
        return -replace(self, points=-self.points, bias=-self.bias, term_points=-self.term_points).floor(states)

    def expected_gains(self, states: Ints, likely: Ints) -> Floats:
        """Per question and column, by how much its answer in the `likely` rows raises `floor`, on average.

        A gain from a term that those rows satisfy is credited to its open questions in equal parts.
        """
        table = self.folded(states)[1].astype(float)
        if self.terms:
            waiting, term, q = self._shared(states)
            held = terms_held(self.terms, likely).mean(axis=0) / waiting.clip(1)
            credit = np.zeros((len(states), len(self.bias)))
            np.add.at(credit, q, (self.term_points.clip(0) * held[:, None])[term])
        chances = np.bincount((self.offsets[:-1] + likely.clip(0)).ravel(), minlength=len(table)) / len(likely)
        gains: Floats = np.add.reduceat(table * chances[:, None], self.offsets[:-1]) - np.minimum.reduceat(
            table, self.offsets[:-1]
        )
        return gains + credit if self.terms else gains

    def lowest_states(self, states: Ints) -> Ints:
        """Per question and column, the state that `floor` takes if it is open, preferring real answers."""
        table, starts = self.folded(states)[1], self.offsets[:-1]
        lowest = table == np.minimum.reduceat(table, starts).repeat(np.diff(self.offsets), axis=0)
        slots: Ints = np.maximum.reduceat(np.where(lowest, np.arange(len(table))[:, None], 0), starts)
        return slots - starts[:, None]

    def folded(self, states: Ints) -> tuple[Ints, Ints]:
        """A bias and points without terms, whose scores are at most this card's for any way to finish `states`.

        A term with one open question becomes points for that answer. With more, a gain is dropped and a loss
        is shared out among its open answers.
        """
        if not self.terms:
            return self.bias, self.points
        term, q, state = self._pairs
        waiting, pending = self._pending(states)
        shares = np.where(waiting == 1, self.term_points.T, np.minimum(self.term_points.T, 0) // waiting.clip(1))
        table = self.points.copy()
        np.add.at(table, self.offsets[q[pending]] + state[pending], shares.T[term[pending]])
        return self.bias + self.term_points[waiting == 0].sum(axis=0), table

    def entanglement(self, states: Ints) -> Ints:
        """Per question, the points of the terms that it shares with another open question."""
        weight = np.zeros(len(states), np.int64)
        if self.terms:
            _, term, q = self._shared(states)
            np.add.at(weight, q, np.abs(self.term_points[term]).sum(axis=1))
        return weight

    def _pending(self, states: Ints) -> tuple[Ints, Flags]:
        """Per term its open questions, or -1 if it has failed; per pair, whether a live term awaits it."""
        (term, q, state), starts = self._pairs, self._condition_starts
        is_open = states[q] == OPEN
        fails = ~np.logical_or.reduceat(is_open | (states[q] == state), starts)
        owners = term[starts]
        waiting = np.bincount(owners[is_open.take(starts)], minlength=len(self.terms))
        waiting[owners[fails]] = -1
        return waiting, is_open & (waiting[term] > 0)

    def _shared(self, states: Ints) -> tuple[Ints, Ints, Ints]:
        """The open questions per term; and the term and question of each open condition that has another beside it."""
        (term, q, _), (waiting, pending) = self._pairs, self._pending(states)
        starts = self._condition_starts
        shared = starts[(pending & (waiting.take(term) > 1)).take(starts)]
        return waiting, term[shared], q[shared]

    @cached_property
    def _pairs(self) -> Ints:
        return np.array([(t, q, state) for t, term in enumerate(self.terms) for q, state in sorted(term)]).T

    @cached_property
    def _condition_starts(self) -> Ints:
        """Where each term's pairs of one question start."""
        return np.flatnonzero(np.diff(self._pairs[:2], prepend=-1).any(axis=0))

    @cached_property
    def _least(self) -> Ints:
        return np.minimum.reduceat(self.points, self.offsets[:-1])


def wins(scores: Ints | Floats, categories: Ints) -> Flags:
    """Whether each row's own category scores strictly more than every other."""
    own = np.take_along_axis(scores, categories[:, None], axis=1)
    return np.asarray((scores >= own).sum(axis=1) == 1)


def nearness_to_knots(states: Ints) -> Floats:
    """Per row, the weights that interpolate between the KNOTS at its share of don't-knows."""
    unknown = (states == UNKNOWN).mean(axis=1)
    return np.column_stack([np.interp(unknown, KNOTS, only) for only in np.eye(len(KNOTS))])


def softmax(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))

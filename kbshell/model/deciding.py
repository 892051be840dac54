"""The one definition of a verdict."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbshell.model.definition import Form
from kbshell.model.fitting import Fitting, Standing
from kbshell.model.ground_rules import Rules
from kbshell.model.outcome import NO_CATEGORY, Leaders
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import OPEN
from kbshell.model.rows import Flags, Ints, Rows
from kbshell.model.scorecard import Scorecard
from kbshell.model.truth import Bounds, Truth, evaluate
from kbshell.model.words import DONT_KNOW


@dataclass(frozen=True, eq=False)
class Situation:
    """Answer sets as they count. In `rows`, a question is open while it is undecided if a rule answers it, or if it
    applies. One that doesn't apply is `skipped`, and stands as don't know.

    `assumed` is per row and question, and includes the skipped. `clash` marks the rows in which rules assume different
    answers to one question. `allowed` is per row and category: those that no rule excludes.
    """

    rows: Rows
    truth: Truth
    assumed: Bounds
    skipped: Bounds
    clash: Bounds
    allowed: Bounds
    fitting: Fitting | None

    @cached_property
    def standing(self) -> Standing | None:
        """For a few rows only, since it is per reference."""
        return self.fitting.standing(self.rows.states, self.skipped.surely, self.allowed) if self.fitting else None

    def standings(self) -> Iterator[tuple[slice, Standing]]:
        if self.fitting:
            yield from self.fitting.standings(self.rows.states, self.skipped.surely, self.allowed)

    @cached_property
    def eligible(self) -> Bounds:
        """The categories that the scores choose among, unless a rule concludes."""
        if self.fitting and len(self.rows) > 1:
            return Bounds(*map(np.vstack, zip(*(standing.eligible for _, standing in self.standings()), strict=True)))
        return self.standing.eligible if self.standing else self.allowed


@dataclass(frozen=True, eq=False)
class Decision:
    """The verdicts of complete answer sets. `concluded` is the category that a rule gave, or NO_CATEGORY."""

    leaders: Flags
    scores: Ints | None
    concluded: Ints
    situation: Situation

    def leading(self, row: int = 0) -> Leaders:
        return tuple(np.flatnonzero(self.leaders[row]).tolist())

    @property
    def categories(self) -> Ints:
        """Each row's verdict, or NO_CATEGORY for a tie or none."""
        return np.where(self.leaders.sum(axis=1) == 1, self.leaders.argmax(axis=1), NO_CATEGORY)

    @property
    def contending_scores(self) -> Ints:
        """The scores, with those of the categories that aren't eligible below all others."""
        assert self.scores is not None
        return np.where(self.situation.eligible.surely, self.scores, self.scores.min(initial=0) - 1)


def decide(scorecard: Scorecard | None, rules: Rules, given: Rows, situation: Situation) -> Decision:
    """The verdict of each complete answer set: the first true conclusion, or else the best score among the eligible.

    There is none without a real answer, or where assumptions clash.
    """
    concluded = np.full(len(given), NO_CATEGORY)
    effects = rules.of_kind("conclude")[::-1]
    for effect, fires in zip(effects, situation.truth.holds(effects).surely, strict=True):
        concluded[fires] = effect.target
    scores, leaders = None, situation.eligible.surely.copy()
    if scorecard:
        scores = scorecard.scores(situation.rows.states)
        competing = np.where(leaders, scores, np.iinfo(np.int64).min)
        leaders &= competing == competing.max(axis=1, keepdims=True)
    ruled = concluded != NO_CATEGORY
    leaders[ruled] = np.arange(leaders.shape[1]) == concluded[ruled, None]
    real = (given.real & ~situation.assumed.surely).any(axis=1)
    leaders[~real | situation.clash.surely] = False
    return Decision(leaders, scores, concluded, situation)


def situation_of(form: Form, rules: Rules, fitting: Fitting | None, scored: bool, given: Rows) -> Situation:
    """Apply the `assume` rules and `ask_if`. They have no cycles, so repeating them reaches a fixed point."""
    assumed, skipped, clash = (
        Bounds.nowhere(*given.states.shape),
        Bounds.nowhere(*given.states.shape),
        Bounds.nowhere(len(given)),
    )
    rows = given.copy() if form.questions.premises else given
    _skip(form.questions, rows, skipped)
    truth = evaluate(rules, rules.deciding_nodes, rows)
    while rules.assumptions:
        updated = given.copy()
        _assume(form.questions, rules, truth, updated, assumed, clash)
        _skip(form.questions, updated, skipped)
        if _same(updated, rows):
            break
        rows, truth = updated, evaluate(rules, rules.deciding_nodes, updated)
    allowed = Bounds.nowhere(len(given), len(form.categories))
    if scored or fitting:
        allowed, effects = ~allowed, rules.of_kind("exclude")
        for effect, surely, possibly in zip(effects, *truth.holds(effects), strict=True):
            allowed.surely[possibly, effect.target] = allowed.possibly[surely, effect.target] = False
    return Situation(
        rows, truth, assumed | skipped if form.questions.premises else assumed, skipped, clash, allowed, fitting
    )


def _assume(questions: Questionnaire, rules: Rules, truth: Truth, rows: Rows, assumed: Bounds, clash: Bounds) -> None:
    """Put the assumed answers into `rows`, and mark them."""
    clash.surely[:] = clash.possibly[:] = False
    for q, effects in rules.assumptions.items():
        surely, possibly = truth.holds(effects)
        values = list(dict.fromkeys(effect.value for effect in effects))
        gives = np.array([[effect.value == value for effect in effects] for value in values])
        sure_values, possible_values = gives @ surely, gives @ possibly
        assumed.surely[:, q], assumed.possibly[:, q] = surely.any(axis=0), possibly.any(axis=0)
        clash.surely[sure_values.sum(axis=0) > 1] = clash.possibly[possible_values.sum(axis=0) > 1] = True
        for value, sure, possible in reversed(list(zip(values, sure_values, possible_values, strict=True))):
            rows.put(possible, q, questions[q], None)
            rows.put(sure, q, questions[q], value)


def _skip(questions: Questionnaire, rows: Rows, skipped: Bounds) -> None:
    """Take the answers that don't apply out of `rows`, and mark them."""
    for q, premises in questions.premises.items():
        surely = possibly = np.zeros(len(rows), bool)
        for p, letting in premises.items():
            is_open = rows.states[:, p] == OPEN
            surely = surely | skipped.surely[:, p] | ~(letting[rows.states[:, p]] | is_open)
            possibly = possibly | is_open
        skipped.surely[:, q], skipped.possibly[:, q] = surely, surely | possibly
        rows.put(possibly, q, questions[q], None)
        rows.put(surely, q, questions[q], DONT_KNOW)


def applying(questions: Questionnaire, rows: Rows) -> Rows:
    """With don't know wherever a question doesn't apply."""
    if questions.premises:
        rows = rows.copy()
        _skip(questions, rows, Bounds.nowhere(*rows.states.shape))
    return rows


def _same(one: Rows, other: Rows) -> bool:
    return np.array_equal(one.states, other.states) and all(
        np.array_equal(values, other.numbers[q], equal_nan=True) for q, values in one.numbers.items()
    )

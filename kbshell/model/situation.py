"""What rules and references make of answer sets as they stand, before any don't-know is tried or any score is read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kbshell.model.definition import Form
from kbshell.model.fitting import Fitting, Standing
from kbshell.model.ground_rules import EffectKind, Rules
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import OPEN, UNKNOWN, Answer, Question
from kbshell.model.rows import Flags, Floats, Ints, Rows
from kbshell.model.scorecard import Scorecard
from kbshell.model.truth import Bounds, Circuit, Truth
from kbshell.model.words import DONT_KNOW

UNDECIDED = -1
"""The column of results, after those of the categories, that says that no rule concludes and no reference fits."""


@dataclass(frozen=True, eq=False)
class Logic:
    """All that bears on a verdict before the scores, if it is `scored` at all."""

    form: Form
    rules: Rules
    fitting: Fitting | None
    scored: bool

    @property
    def is_rules_only(self) -> bool:
        return not (self.scored or self.fitting)

    @cached_property
    def domains(self) -> tuple[tuple[Answer, ...], ...]:
        """Per question, an answer for each case that the scorecard and the deciding rules tell apart. The last is
        don't know."""

        def real(q: int, question: Question) -> tuple[Answer, ...]:
            if q not in self.rules.thresholds:
                return question.options
            cuts = set(filter(question.limits.holds, self.rules.thresholds[q]))
            return tuple(sorted({*cuts, *question.numbers_between([*cuts, *question.cuts])}))

        return tuple((*real(q, question), DONT_KNOW) for q, question in enumerate(self.form.questions))

    @cached_property
    def targets(self) -> dict[EffectKind, Floats]:
        """For `conclude` and `exclude` rules, a row each, with a 1 at its category."""
        categories = np.eye(len(self.form.categories), dtype=np.float32)
        return {kind: categories[[e.target for e in self.rules.of_kind(kind)]] for kind in ("conclude", "exclude")}

    @cached_property
    def _circuit(self) -> Circuit:
        return Circuit(self.rules, self.rules.deciding_nodes)

    def situation(self, given: Rows, tried: Flags | None = None) -> Situation:
        """Apply the `assume` rules and `ask_if`. They have no cycles, so repeating them reaches a fixed point.

        The `tried` answers stand in for don't-knows, and `dont_know` is still true of them.
        """
        questions, rules = self.form.questions, self.rules
        assumed, skipped = Bounds.nowhere(*given.states.shape), Bounds.nowhere(*given.states.shape)
        clash = Bounds.nowhere(len(given))
        rows, counting = given.copy() if questions.premises else given, tried
        _skip(questions, rows, skipped)
        truth = self._circuit.evaluate(rows, tried=counting)
        while rules.assumptions:
            updated, was_assumed = given.copy(), assumed.possibly.copy()
            _assume(questions, rules, truth, updated, assumed, clash)
            _skip(questions, updated, skipped)
            if _same(updated, rows) and np.array_equal(was_assumed, assumed.possibly):
                break
            rows, counting = updated, None if tried is None else tried & ~assumed.possibly
            truth = self._circuit.evaluate(rows, tried=counting)
        excluded = Bounds.nowhere(len(given), len(self.form.categories))
        if self.is_rules_only:
            excluded = ~excluded
        elif rules.exclusions:
            holds = truth.holds(rules.exclusions)
            excluded = Bounds(*(flags.T.astype(np.float32) @ self.targets["exclude"] > 0 for flags in holds))
        overridden = assumed | skipped if questions.premises else assumed
        return Situation(self, rows, truth, overridden, skipped, clash, ~excluded)


class _ByReferences(NamedTuple):
    eligible: Bounds
    fitted: Bounds
    obeyed: Bounds
    departs: Bounds


@dataclass(frozen=True, eq=False)
class Situation:
    """Answer sets as they count. In `rows`, a question is open while it is undecided if a rule answers it, or if it
    applies. One that doesn't apply is `skipped`, and stands as don't know.

    `assumed` is per row and question, and includes the skipped. `clash` marks the rows in which rules assume different
    answers to one question. `allowed` is per row and category: those that no rule excludes.
    """

    logic: Logic
    rows: Rows
    truth: Truth
    assumed: Bounds
    skipped: Bounds
    clash: Bounds
    allowed: Bounds

    @property
    def fitting(self) -> Fitting | None:
        return self.logic.fitting

    @property
    def known_states(self) -> Ints:
        """With every don't-know open, except where a question doesn't apply."""
        return self.rows.opened((self.rows.states == UNKNOWN) & ~self.skipped.surely).states

    def states_for(self, card: Scorecard) -> Ints:
        """The states over which a card's bounds are taken."""
        return self.known_states if card.takes_ranges else self.rows.states

    @cached_property
    def standing(self) -> Standing | None:
        """For a few rows only, since it is per reference."""
        return self.fitting.standing(self.rows.states, self.skipped.surely, self.allowed) if self.fitting else None

    def standings(self) -> Iterator[tuple[slice, Standing]]:
        """For any number of rows, some at a time."""
        if self.fitting and len(self.rows) > (step := self.fitting.rows_at_once):
            for part in (slice(at, at + step) for at in range(0, len(self.rows), step)):
                yield (
                    part,
                    self.fitting.standing(self.rows.states[part], self.skipped.surely[part], self.allowed.take(part)),
                )
        elif self.standing:
            yield slice(None), self.standing

    @property
    def eligible(self) -> Bounds:
        """The categories that the scores choose among, unless a rule concludes."""
        return self._by_references.eligible

    @cached_property
    def first_conclusion(self) -> Bounds:
        """Per row and `conclude` rule, whether it is true and no earlier one is."""
        holds = self._conclusions
        earlier = Bounds(*(np.logical_or.accumulate(flags, axis=1)[:, :-1] for flags in holds))
        first = Bounds(holds.surely.copy(), holds.possibly.copy())
        first.surely[:, 1:] &= ~earlier.possibly
        first.possibly[:, 1:] &= ~earlier.surely
        return first

    @cached_property
    def concluded(self) -> Bounds:
        """As one column."""
        return self._conclusions.any()

    @cached_property
    def results(self) -> Bounds:
        """Per row, the category that a rule concludes, or else the eligible ones. One more column is UNDECIDED."""
        left, decided = self.eligible, self._by_references.fitted
        if self.logic.rules.conclusions:
            given = self.first_conclusion.possibly.astype(np.float32) @ self.logic.targets["conclude"] > 0
            unopposed, concluded = given.sum(axis=1, keepdims=True) == given, self.concluded.surely
            left = Bounds(unopposed & (concluded | left.surely), given | (left.possibly & ~concluded))
            decided |= self.concluded
        if self.logic.rules.assumptions:
            consistent = ~Bounds(*(flags[:, None] for flags in self.clash))
            left, decided = left & consistent, decided & consistent
        return Bounds(*map(np.hstack, zip(left, ~decided, strict=True)))

    @property
    def may_stay_undecided(self) -> Bounds:
        """As one column: whether there can be a verdict though some ways to answer the don't-knows are UNDECIDED.

        With rules only there can't, nor where nothing that is known departs from normal.
        """
        return Bounds.nowhere(len(self.rows), 1) if self.logic.is_rules_only else self._by_references.departs

    @cached_property
    def obeyed(self) -> Bounds:
        """As one column: whether the rule or reference that decides names a don't-know that was given."""
        obeyed = self._by_references.obeyed & ~self.concluded
        naming = self.logic.rules.dont_knows_named
        if naming:
            states = self.rows.states
            unknown = Bounds(states == UNKNOWN, states <= UNKNOWN)
            names = Bounds.nowhere(*self._conclusions.surely.shape)
            for place, questions in naming.items():
                for flags, each in zip(names, unknown, strict=True):
                    flags[:, place] = each[:, questions].any(axis=1)
            obeyed |= (self.first_conclusion & names).any()
        return obeyed

    @cached_property
    def _conclusions(self) -> Bounds:
        return Bounds(*(flags.T for flags in self.truth.holds(self.logic.rules.conclusions)))

    @cached_property
    def _by_references(self) -> _ByReferences:
        parts = [
            (standing.eligible, standing.fits.any(), standing.obeyed, standing.departs)
            for _, standing in self.standings()
        ]
        if len(parts) > 1:
            return _ByReferences(
                *(Bounds(*map(np.vstack, zip(*each, strict=True))) for each in zip(*parts, strict=True))
            )
        never = Bounds.nowhere(len(self.rows), 1)
        return _ByReferences(*parts[0]) if parts else _ByReferences(self.allowed, never, never, ~never)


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

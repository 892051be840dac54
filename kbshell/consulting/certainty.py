"""How sure a result is, and what is left open."""

from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from kbshell.explaining.rule_queries import RuleQueries
from kbshell.model.outcome import Leaders, NoVerdict
from kbshell.model.questions import UNKNOWN, Answer
from kbshell.model.rows import Answers, Rows
from kbshell.model.situation import UNDECIDED, Situation
from kbshell.model.system import System
from kbshell.model.ways import Prospects
from kbshell.reasoning.contest import Contest
from kbshell.reasoning.doubts import Hinges, hinges
from kbshell.reasoning.forcing import completed
from kbshell.reasoning.likelihood import category_chances
from kbshell.reasoning.openness import FindOut, always_decided, find_out, left_after, other_results, still_possible


class Estimate(NamedTuple):
    """Of the chance that a provisional verdict stands."""

    confidence: float
    calibrated: bool = False


class Certainty(RuleQueries):
    """The side of a verdict that tells how far to rely on it.

    A `provisional` one is only the likeliest result: `confidence` estimates the chance that the remaining answers
    leave it as it is. That is a rough guide, unless it is `calibrated`.
    """

    def __init__(self, system: System, answers: Answers, leaders: Leaders, estimate: Estimate | None) -> None:
        super().__init__(system, answers, leaders)
        self._leaders, self.outcome, self.provisional = leaders, system.form.outcome(leaders), estimate is not None
        self.confidence, self.calibrated = estimate or Estimate(1.0, calibrated=True)

    @cached_property
    def chances(self) -> dict[str, float]:
        """That each category is the right one, the likeliest first. It is empty unless cases or stated frequencies
        tell, and no rule or reference overrides the scores."""
        names = self.form.categories
        if self._situation.concluded.surely[0, 0] or self.in_every_way or self.possible:
            return {}
        chances = category_chances(self._system, self._row, np.array([name not in self.ruled_out for name in names]))
        if chances is None or chances.argmax() not in self._leaders:
            return {}
        return {names[c]: float(chances[c]) for c in np.argsort(-chances, kind="stable") if chances[c]}

    @cached_property
    def possible(self) -> list[str]:
        """Where rules or references leave the result open, the categories that it could be."""
        if self.provisional or not (self._prospects.unknown.any() or self._system.points):
            return self.outcome.possible
        [possible] = still_possible(self._system, self._prospects, self._system.marked(self._leaders), self._hinges)
        return list(compress(self.form.categories, possible))

    @property
    def find_out(self) -> list[str]:
        """Where several results are possible, the one or two don't-knows that it would help most to know."""
        return [self.form.questions[q].id for q in self._find_out.questions]

    @property
    def would_settle(self) -> bool:
        """Whether any real answers to those would leave one result."""
        return self._find_out.settles

    def left_by(self, question: str) -> dict[Answer, list[str | None]]:
        """For each real answer to a question, the categories that would still be possible, and None for no verdict."""
        q, names = self.form.questions.position(question), [*self.form.categories, None]
        left = left_after(self._system, self._row, q)
        return {answer: list(compress(names, left[i])) for i, answer in enumerate(self._system.domains[q][:-1])}

    @cached_property
    def could_become(self) -> list[str]:
        """Other verdicts that some real answers in place of the don't-knows were found to give, the commonest first."""
        found = other_results(self._system, self._row, self._leaders) if self.hinges_on else []
        return [self.form.categories[c] for c in found]

    @cached_property
    def in_every_way(self) -> bool:
        """Whether rules or references decide all real answers in place of the don't-knows, though they don't give the
        verdict for these answers as they stand."""
        [stands] = self._situation.results.surely
        is_otherwise = self._prospects.unknown.any() and (stands[UNDECIDED] or not stands[list(self._leaders)].all())
        return bool(self._leaders and is_otherwise and always_decided(self._system, self._row).any())

    @cached_property
    def ruled_out(self) -> list[str]:
        """The categories of which an answer has ruled out every reference."""
        fitting, rows, skipped = self._system.fitting, self._situation.rows, self._situation.skipped
        if fitting is None:
            return []
        surviving = fitting.by_category(fitting.survival.passing(rows.states, skipped.surely)).possibly[0]
        return [self.form.categories[c] for c in np.flatnonzero(~surviving & ~fitting.unreferenced).tolist()]

    @property
    def hinges_on(self) -> list[str]:
        """The questions answered don't know that could change the outcome, alone or together."""
        return [self.form.questions[q].id for q in np.flatnonzero(self._hinges.shown)]

    @property
    def may_hinge_on(self) -> list[str]:
        """Those of which that is neither shown nor ruled out: the search gave up, or the verdict is provisional."""
        return [self.form.questions[q].id for q in np.flatnonzero(self._hinges.suspected)]

    @cached_property
    def no_verdict(self) -> NoVerdict | None:
        if self._leaders:
            return None
        standing = self._situation.standing
        # A provisional result is the likeliest, and nothing departs from normal while that is so of the answers so far.
        is_normal = standing is not None and not standing.departs.surely[0, 0] and bool(self._row.real.any())
        if self.provisional:
            return NoVerdict.NOTHING_WRONG if is_normal else NoVerdict.TOO_EARLY
        if self._situation.clash.surely[0]:
            return NoVerdict.ASSUMPTIONS_CLASH
        if ((self._row.states == UNKNOWN) | self._situation.assumed.surely).all():
            return NoVerdict.NOTHING_KNOWN
        if self._system.decide(completed(self._system, self._row, np.ones_like(self._row.states[0]))).too_many[0]:
            return NoVerdict.TOO_MANY_UNKNOWN
        if self._system.ways.logic.is_rules_only and self._prospects.results.possibly[0, :-1].any():
            return NoVerdict.DEPENDS
        if self._system.points and self.possible:
            return NoVerdict.DEPENDS
        fitting = self._system.fitting
        if fitting and is_normal and self.hinges_on and not self._row.real[0, fitting.with_normal].any():
            return NoVerdict.DEPENDS
        if standing and self._situation.allowed.possibly.any():
            return (
                NoVerdict.NOTHING_WRONG
                if is_normal and not standing.departs.possibly[0, 0]
                else NoVerdict.ALL_RULED_OUT
            )
        return NoVerdict.ALL_EXCLUDED if self._system.scorecard or standing else NoVerdict.NOT_CONCLUDED

    @cached_property
    def _hinges(self) -> Hinges:
        if not self.provisional:
            return hinges(self._system, self._row, self._system.marked(self._leaders))
        # With the result still open, any don't-know that counts at all might matter.
        card, rules, unknown = self._system.scorecard, self._system.rules, self._row.states == UNKNOWN
        counts = card.leads(0).sways().sum(axis=1) > 0 if card else np.zeros_like(unknown[0])
        counts[list(rules.premises(*rules.deciding))] = True
        if contest := Contest.of(self._prospects.opened):
            counts |= contest.awaited.any(axis=0)
        counts &= ~self._situation.skipped.surely[0]
        return Hinges(np.zeros_like(unknown), unknown & counts)

    @cached_property
    def _find_out(self) -> FindOut:
        unknown = np.flatnonzero(self._hinges.shown | self._hinges.suspected).tolist() if self.possible else []
        return find_out(self._system, self._row, unknown)

    @cached_property
    def _prospects(self) -> Prospects:
        card, states = self._system.scorecard, self._situation.rows.states
        return self._system.prospects(self._row, card.scores(states.clip(UNKNOWN)) if card else None, self._situation)

    @cached_property
    def _row(self) -> Rows:
        return self._system.row(self._answers)

    @cached_property
    def _situation(self) -> Situation:
        return self._system.situation(self._row)

"""The one definition of a verdict."""

from dataclasses import dataclass

import numpy as np

from kbshell.model.outcome import NO_CATEGORY, Leaders
from kbshell.model.questions import OPEN
from kbshell.model.rows import Flags, Ints, Rows
from kbshell.model.scorecard import Scorecard
from kbshell.model.situation import UNDECIDED, Situation
from kbshell.model.ways import Prospects, Ways

_LEAST, _MOST = np.iinfo(np.int64).min, np.iinfo(np.int64).max


@dataclass(frozen=True, eq=False)
class Decision:
    """The verdicts of complete answer sets. A row has none if its don't-knows were `too_many` to try."""

    leaders: Flags
    scores: Ints | None
    prospects: Prospects
    too_many: Flags

    @property
    def situation(self) -> Situation:
        return self.prospects.situation

    def leading(self, row: int = 0) -> Leaders:
        return tuple(np.flatnonzero(self.leaders[row]).tolist())

    @property
    def categories(self) -> Ints:
        """Each row's verdict, or NO_CATEGORY for a tie or none."""
        return np.where(self.leaders.sum(axis=1) == 1, self.leaders.argmax(axis=1), NO_CATEGORY)

    @property
    def contending_scores(self) -> Ints:
        """The scores, with those of the categories that are out of the running below all others."""
        assert self.scores is not None
        return np.where(self.prospects.results.possibly[:, :-1], self.scores, self.scores.min(initial=0) - 1)


def decide(scorecard: Scorecard | None, ways: Ways, given: Rows) -> Decision:
    """Each way to answer the don't-knows gives the first true conclusion, or else the eligible categories. The scores
    choose among all that some way gives. A strict key leaves them all, and rules alone decide only if all ways agree.

    There is no verdict without a real answer, where assumptions clash, or where a total's range crosses a cut.
    """
    situation = ways.logic.situation(given)
    scores = scorecard.scores(situation.rows.states) if scorecard else None
    prospects = ways.prospects(given, situation, worth_of_results(situation, scores))
    surely, possibly = prospects.results
    leaders, unsure = surely[:, :-1].copy(), prospects.results.undecided[:, :-1]
    if scores is not None:
        best = np.where(leaders, scores, _LEAST).max(axis=1, keepdims=True)
        leaders, unsure = leaders & (scores == best), unsure & (scores >= best)
    must_decide = ~situation.may_stay_undecided.surely[:, 0]
    is_void = (
        ~(given.real & ~situation.assumed.surely).any(axis=1)
        | situation.clash.surely
        | (must_decide & surely[:, UNDECIDED])
        | ~prospects.common.any(axis=1)
    )
    if scorecard and scorecard.takes_ranges:
        is_void |= ~_lead_throughout(scorecard, situation, leaders, possibly[:, :-1])
    too_many = ~is_void & (unsure.any(axis=1) | (must_decide & possibly[:, UNDECIDED]))
    leaders[is_void | too_many] = False
    return Decision(leaders, scores, prospects, too_many)


def _lead_throughout(card: Scorecard, situation: Situation, leaders: Flags, contending: Flags) -> Flags:
    """Per row, whether its leader stays ahead whatever its don't-knows are."""
    states, stays = situation.known_states, np.ones(len(leaders), bool)
    in_doubt = leaders & (states == OPEN).any(axis=1, keepdims=True)
    for leader in np.flatnonzero(in_doubt.any(axis=0)).tolist():
        rows = in_doubt[:, leader]
        stays[rows] = ((card.leads(leader).rough_floors(states[rows]) >= 0) | ~contending[rows]).all(axis=1)
    return stays


def worth_of_results(situation: Situation, categories: Ints | None = None) -> Ints:
    """For the search: that of the `categories`, or else the same for all. Where a way that is undecided would leave no
    verdict, finding one ends the search. With rules only, it is one more result."""
    worth = np.zeros((len(situation.rows), len(situation.logic.form.categories) + 1), np.int64)
    worth[:, :-1] = 0 if categories is None else categories
    if not situation.logic.is_rules_only:
        worth[:, UNDECIDED] = np.where(situation.may_stay_undecided.surely[:, 0], _LEAST, _MOST)
    return worth

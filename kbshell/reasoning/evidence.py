"""How strongly each answer speaks for each category."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kbshell.model.chances import chances
from kbshell.model.outcome import Leaders
from kbshell.model.questions import UNKNOWN
from kbshell.model.rows import Floats, Ints
from kbshell.model.scorecard import Scorecard, conditions_of, softmax, terms_held
from kbshell.model.system import System

_LEAST_CHANCE = 1e-4
_ASSUMED_ODDS = 200
"""Where nothing tells what a lead is worth, all the answers together are taken to give these odds over the runner-up.
That only sets how many key answers are named: about those that make up half of the lead."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """Log odds: at the `start`, and what each answer adds, a row per question.

    The columns are categories or descriptions, and `owners` has the category of each.
    """

    start: Floats
    added: Floats
    owners: Ints

    @classmethod
    def of_descriptions(cls, system: System, states: Ints) -> Evidence:
        """By how often the expert says that each answer is given."""
        owners, blocks = system.references.categories, chances(system.form, system.references.rows)
        likelihoods = np.array([block[:, state] for block, state in zip(blocks, states.clip(UNKNOWN), strict=True)])
        added = np.log(likelihoods.clip(_LEAST_CHANCE)) * (states > UNKNOWN)[:, None]
        return cls(-np.log(np.bincount(owners)[owners]), added.astype(float), owners)

    @classmethod
    def of_scores(cls, card: Scorecard, states: Ints, leaders: Leaders) -> Evidence:
        """By the points that each answer adds to those of don't know. A combination's are shared among its answers."""
        states = states.clip(UNKNOWN)
        start = card.with_nothing_known
        added = card.gains(states).astype(float)
        for t in np.flatnonzero(terms_held(card.terms, states[None])[0]):
            questions = list(conditions_of(card.terms[t]))
            added[questions] += card.term_points[t] / len(questions)
        scores = start + added.sum(axis=0)
        if card.sharpness:
            # A few answers alone are less sure than any that it was fitted on.
            worth = min(card.sharpness) / card.scale
        else:
            behind = scores[leaders[0]] - np.delete(scores, leaders)
            worth = math.log(_ASSUMED_ODDS) / min(behind[behind > 0], default=card.scale)
        return cls(start * worth, added * worth, np.arange(len(start)))

    def shares(self, questions: Sequence[int] | slice) -> Floats:
        """The chance of each column, on the answers to these questions alone."""
        return np.asarray(softmax((self.start + self.added[questions].sum(axis=0))[None])[0])

    def chance(self, questions: Sequence[int] | slice, leaders: Leaders) -> float:
        return float(self.shares(questions)[np.isin(self.owners, leaders)].sum())

    def odds_with_each(self, questions: Sequence[int], leaders: Leaders) -> Floats:
        """Per question, the leaders' log odds against the rest, if its answer is added to those."""
        totals, own = self.start + self.added[questions].sum(axis=0) + self.added, np.isin(self.owners, leaders)
        own_total, rest = (np.logaddexp.reduce(totals[:, columns], axis=1) for columns in (own, ~own))
        return np.asarray(own_total - np.nan_to_num(rest, neginf=0)).round(9)

    def best_column(self, category: int) -> int | None:
        """None if the category has no column."""
        totals = np.where(self.owners == category, self.start + self.added.sum(axis=0), -np.inf)
        return int(totals.argmax()) if category in self.owners else None

    def favouring(self, category: int, rival: int) -> Floats:
        """Per question, what its answer adds for one category over another."""
        own, other = self.best_column(category), self.best_column(rival)
        if own is None or other is None:
            return np.zeros(len(self.added))
        return np.asarray(self.added[:, own] - self.added[:, other]).round(9)

    def set_back(self, before: Sequence[int], q: int, leaders: Leaders) -> int | None:
        """The rival that loses most when one more answer is known, if any loses ground to the leaders."""
        own, shares = np.isin(self.owners, leaders), self.shares(before)
        lost = shares * -np.expm1((self.added[q] - self.added[q, own].max(initial=-np.inf)).clip(max=0).round(9)) * ~own
        return int(self.owners[lost.argmax()]) if lost.any() else None

"""A trained system, and the one definition of its verdict."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbshell.model.categories import Categories
from kbshell.model.definition import Form
from kbshell.model.ground_rules import Rules
from kbshell.model.outcome import Leaders
from kbshell.model.prior import Prior
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Answer, Question, points_between
from kbshell.model.rows import Answers, Examples, Flags, Ints, Rows
from kbshell.model.scorecard import Scorecard
from kbshell.model.training import Training
from kbshell.model.truth import Bounds, Truth, evaluate
from kbshell.model.words import DONT_KNOW

NO_CATEGORY = -1
TYPICAL = "typical case"
"""The name of a landmark that stands for a category's cases."""

CROWD = 5
"""Nothing is shown of fewer cases than this, since it would point to individuals. Five is the usual smallest cell in
published statistics."""


@dataclass(frozen=True, eq=False)
class Situation:
    """Answer sets after the `assume` rules. In `rows`, a question whose assumption is undecided is open.

    `assumed` is per row and question. `clash` marks the rows in which rules assume different answers to one question.
    """

    rows: Rows
    truth: Truth
    assumed: Bounds
    clash: Bounds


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


@dataclass(frozen=True, eq=False)
class System:
    """Everything that a verdict and its explanation depend on. With rules only, there is no scorecard.

    `landmarks` are the references, and a typical case for each category that has none and enough cases. `reach` is
    the share of its answers in which an ordinary case may differ from the nearest of them, or 0 with no cases.
    `fingerprint` stands for the files that it was trained from. A snapshot of format 1 has none.
    No snapshot has the record of its `training`.
    """

    form: Form
    scorecard: Scorecard | None
    rules: Rules
    landmarks: Examples
    reach: float = 0.0
    prior: Prior | None = None
    fingerprint: str = ""
    training: Training | None = None

    @cached_property
    def expected(self) -> Prior:
        """What respondents are likely to answer. It chooses questions, and never bears on a settled verdict."""
        return self.prior or Prior.of(self.questions, self.landmarks)

    @property
    def questions(self) -> Questionnaire:
        return self.form.questions

    @property
    def categories(self) -> Categories:
        return self.form.categories

    @property
    def method(self) -> str:
        return self.training.method if self.training else "rules only"

    @property
    def references(self) -> Examples:
        """The landmarks that the expert wrote."""
        return self.landmarks.take(np.flatnonzero([name != TYPICAL for name in self.landmarks.names]))

    def row(self, answers: Answers) -> Rows:
        return Rows.of(self.questions, [answers])

    def marked(self, outcome: Leaders) -> Flags:
        """An outcome as a single row of `Decision.leaders`."""
        return np.isin(np.arange(len(self.categories)), outcome)[None]

    @cached_property
    def domains(self) -> tuple[tuple[Answer, ...], ...]:
        """Per question, an answer for each case that the scorecard and the deciding rules tell apart."""

        def real(q: int, question: Question) -> tuple[Answer, ...]:
            if q not in self.rules.thresholds:
                return question.options
            cuts = self.rules.thresholds[q]
            return tuple(sorted({*cuts, *points_between([*cuts, *question.bands])}))

        return tuple((*real(q, question), DONT_KNOW) for q, question in enumerate(self.questions))

    def truth(self, rows: Rows, leaders: Flags | None) -> Truth:
        """Of all the rules, for rows after assumptions."""
        return evaluate(self.rules, range(len(self.rules.nodes)), rows, leaders)

    def situation(self, given: Rows) -> Situation:
        """Apply the `assume` rules. They have no cycles, so repeating them reaches a fixed point."""
        rules = self.rules
        assumed = Bounds.nowhere(*given.states.shape)
        clash = Bounds.nowhere(len(given))
        rows = given
        while True:
            truth = evaluate(rules, rules.deciding_nodes, rows)
            if not rules.assumptions:
                return Situation(rows, truth, assumed, clash)
            updated = given.copy()
            clash.surely[:] = clash.possibly[:] = False
            for q, effects in rules.assumptions.items():
                surely, possibly = truth.holds(effects)
                values = list(dict.fromkeys(effect.value for effect in effects))
                gives = np.array([[effect.value == value for effect in effects] for value in values])
                sure_values, possible_values = gives @ surely, gives @ possibly
                assumed.surely[:, q], assumed.possibly[:, q] = surely.any(axis=0), possibly.any(axis=0)
                clash.surely[sure_values.sum(axis=0) > 1] = clash.possibly[possible_values.sum(axis=0) > 1] = True
                for value, sure, possible in reversed(list(zip(values, sure_values, possible_values, strict=True))):
                    updated.put(possible, q, self.questions[q], None)
                    updated.put(sure, q, self.questions[q], value)
            if _same(updated, rows):
                return Situation(rows, truth, assumed, clash)
            rows = updated

    def counted(self, answers: Answers) -> Rows:
        """One answer set as it counts, with assumed answers in place of given ones."""
        return self.situation(self.row(answers)).rows

    def decide(self, given: Rows) -> Decision:
        """The verdict of each complete answer set."""
        situation = self.situation(given)
        allowed = np.full((len(given), len(self.categories)), self.scorecard is not None)
        concluded = np.full(len(given), NO_CATEGORY)
        effects = self.rules.deciding[::-1]
        for effect, fires in zip(effects, situation.truth.holds(effects).surely, strict=True):
            if effect.kind == "conclude":
                concluded[fires] = effect.target
            elif effect.kind == "exclude":
                allowed[fires, effect.target] = False
        scores, leaders = None, allowed
        if self.scorecard:
            scores = self.scorecard.scores(situation.rows.states)
            eligible = np.where(allowed, scores, np.iinfo(np.int64).min)
            leaders = allowed & (eligible == eligible.max(axis=1, keepdims=True))
        ruled = concluded != NO_CATEGORY
        leaders[ruled] = np.arange(leaders.shape[1]) == concluded[ruled, None]
        real = (given.real & ~situation.assumed.surely).any(axis=1)
        leaders[~real | situation.clash.surely] = False
        return Decision(leaders, scores, concluded, situation)


def _same(one: Rows, other: Rows) -> bool:
    return np.array_equal(one.states, other.states) and all(
        np.array_equal(values, other.numbers[q], equal_nan=True) for q, values in one.numbers.items()
    )

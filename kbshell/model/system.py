"""A trained system."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbshell.model.categories import Categories
from kbshell.model.deciding import Decision, Situation, apply_assumptions, decide
from kbshell.model.definition import Form
from kbshell.model.ground_rules import Rules
from kbshell.model.outcome import Leaders
from kbshell.model.prior import Prior
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Answer, Question, points_between
from kbshell.model.rows import Answers, Examples, Flags, Rows
from kbshell.model.scorecard import Scorecard
from kbshell.model.training import Training
from kbshell.model.truth import Truth, evaluate
from kbshell.model.words import DONT_KNOW

TYPICAL = "typical case"
"""The name of a landmark that stands for a category's cases."""

CROWD = 5
"""Nothing is shown of fewer cases than this, since it would point to individuals. Five is the usual smallest cell in
published statistics."""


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
    def has_cases(self) -> bool:
        """Whether it learned from cases. Even a snapshot, which holds none, shows that by its reach."""
        return self.reach > 0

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
        return apply_assumptions(self.rules, self.questions, given)

    def decide(self, given: Rows) -> Decision:
        return decide(self.form, self.scorecard, self.rules, given)

    def counted(self, answers: Answers) -> Rows:
        """One answer set as it counts, with assumed answers in place of given ones."""
        return self.situation(self.row(answers)).rows

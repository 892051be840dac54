"""A trained system."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from kbshell.model.categories import Categories
from kbshell.model.deciding import Decision, decide, worth_of_results
from kbshell.model.definition import Form
from kbshell.model.descriptions import References
from kbshell.model.fitting import Fitting, covers_a_question
from kbshell.model.ground_rules import Rules
from kbshell.model.leanings import Leanings
from kbshell.model.outcome import Leaders
from kbshell.model.points import Points
from kbshell.model.prior import Prior
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Answer
from kbshell.model.ranges import Cut
from kbshell.model.rows import Answers, Examples, Flags, Ints, Rows
from kbshell.model.scale import Scale
from kbshell.model.scorecard import Scorecard, wins
from kbshell.model.second_faults import SecondFaults
from kbshell.model.situation import Logic, Situation
from kbshell.model.tallies import Tallies
from kbshell.model.training import Miss, Training
from kbshell.model.truth import Circuit, Truth
from kbshell.model.ways import Prospects, Ways

TYPICAL = "typical case"
"""The name of a landmark that stands for a category's cases."""


@dataclass(frozen=True, eq=False)
class System:
    """Everything that a verdict and its explanation depend on. With rules only or `strict`, there is no scorecard.

    The `references` are in order of category. They decide `by_fit`, except under a textbook method or points, where
    `graded` has put their limits into the scorecard, and in a snapshot of format 1.
    `typical` has a case for each category with no reference and enough cases. `reach` is the share of its
    answers in which an ordinary case may differ from its category's landmark, or 0 with no cases.
    `fingerprint` stands for the files that it was trained from. A snapshot of format 1 has none. Nor does it try real
    answers in place of don't-knows, so that its verdicts stay as they were given.
    `parts` are the systems that answer some of its questions, by their ids. It decides as if people gave those answers.
    No snapshot has the record of its `training`, or of the references that it `misses`.
    """

    form: Form
    scorecard: Scorecard | None
    rules: Rules
    references: References
    typical: Examples
    by_fit: bool = False
    reach: float = 0.0
    prior: Prior | None = None
    fingerprint: str = ""
    training: Training | None = None
    misses: tuple[Miss, ...] = ()
    tries_dont_knows: bool = True
    tallies: Tallies | None = None
    scale: Scale | None = None
    points: Points | None = None
    parts: Mapping[str, System] = field(default_factory=dict)

    @cached_property
    def expected(self) -> Prior:
        """What respondents are likely to answer. It chooses questions, and never bears on a settled verdict."""
        if self.prior:
            return self.prior
        if self.scale and self.scorecard:
            return Prior.even(self.questions)
        if self.is_described:
            return Prior.described(self.form, self.references, self.typical)
        return Prior.of(self.questions, self.landmarks.typical(self.questions))

    @cached_property
    def landmarks(self) -> References:
        """What a verdict is compared with."""
        return References.joined([self.references, References.plain(self.questions, self.typical)])

    @cached_property
    def leanings(self) -> Leanings:
        """With no scale, no answer leans either way."""
        if self.scale is None:
            return Leanings.none(self.questions)
        is_one_score = self.points or (self.has_cases and not self.by_fit)
        return Leanings.of(self.questions, self.scale, self.references, self.scorecard if is_one_score else None)

    def is_contrary(self, q: int, before: Answer | None, after: Answer, old: Leaders, new: Leaders) -> bool:
        """Whether a change leans one way while the grade goes the other."""
        if not (self.scale and old and new):
            return False
        return self.leanings.of_change(q, before, after) * self.scale.rise(old, new) < 0

    def within_range(self, situation: Situation) -> Flags:
        """Per row, the categories that its total of points could be in. Without points, that is all."""
        everything = np.ones((len(situation.rows), len(self.categories)), bool)
        return self.points.within_range(situation) | situation.concluded.possibly if self.points else everything

    @cached_property
    def all_fitting(self) -> Fitting:
        return Fitting.of(self.form, self.references)

    @cached_property
    def fitting(self) -> Fitting | None:
        """None where it would alter no verdict, as when the scores alone reproduce complete answer sets."""
        questions, card, references = self.questions, self.scorecard, self.references
        if not self.by_fit or not (card or len(references)):
            return None
        if card and references.rows.is_plain.all() and not (questions.normals or questions.premises):
            states = references.rows.typical(questions).states
            if (
                not (references.rows.has_priorities or self.rules.deciding)
                and not covers_a_question(questions, states)
                and wins(card.scores(states), references.categories).all()
            ):
                return None
        return self.all_fitting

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
    def is_described(self) -> bool:
        """Whether some reference is more than a complete answer set, or all are a strict key."""
        return self.form.strict or not self.references.rows.is_plain.all()

    @property
    def is_key(self) -> bool:
        """Whether references decide without any scores."""
        return self.scorecard is None and self.fitting is not None

    @property
    def only_shows_parts(self) -> bool:
        """Whether it has parts, and nothing to grade the whole by."""
        return bool(self.form.parts) and self.ways.logic.is_rules_only and not self.rules.conclusions

    @property
    def method(self) -> str:
        if self.points:
            return "points"
        return self.training.method if self.training else "strict" if self.is_key else "rules only"

    def row(self, answers: Answers) -> Rows:
        return Rows.of(self.questions, [answers])

    def blank_row(self) -> Rows:
        """Before anything is asked."""
        return self.row((None,) * len(self.questions))

    def marked(self, outcome: Leaders) -> Flags:
        """An outcome as a single row of `Decision.leaders`."""
        return np.isin(np.arange(len(self.categories)), outcome)[None]

    @cached_property
    def ways(self) -> Ways:
        return Ways(Logic(self.form, self.rules, self.fitting, self.scorecard is not None), self.tries_dont_knows)

    @property
    def domains(self) -> tuple[tuple[Answer, ...], ...]:
        return self.ways.logic.domains

    def edges(self, q: int) -> tuple[Cut, ...]:
        """Where the references, the scores or the deciding rules tell a question's numbers apart."""
        question, thresholds = self.questions[q], self.rules.thresholds.get(q, ())
        return question.with_ends(
            {*question.ends, *(Cut(value, above) for value in thresholds for above in (False, True))}
        ).edges

    def truth(self, rows: Rows, leaders: Flags | None) -> Truth:
        """Of all the rules, for rows after assumptions."""
        return self._circuit.evaluate(rows, leaders)

    @cached_property
    def _circuit(self) -> Circuit:
        return Circuit(self.rules, range(len(self.rules.nodes)))

    def situation(self, given: Rows) -> Situation:
        return self.ways.logic.situation(given)

    def prospects(self, given: Rows, worth: Ints | None = None, situation: Situation | None = None) -> Prospects:
        """Once a category is found to be among them, those of less `worth` are left in doubt. With
        no `worth`, none is."""
        situation = situation or self.situation(given)
        return self.ways.prospects(given, situation, worth_of_results(situation, worth), names_all=worth is None)

    def decide(self, given: Rows) -> Decision:
        return decide(self.scorecard, self.ways, given)

    @cached_property
    def second_faults(self) -> SecondFaults | None:
        """A strict key names none, since all that is left there is its result."""
        return SecondFaults.of(self.questions, self.fitting) if self.fitting and not self.form.strict else None

    def also(self, prospects: Prospects, leaders: Flags) -> Flags:
        """Per row, the categories that are surely named beside the leaders. None is where a rule may conclude, and
        none that a rule may exclude."""
        also, situation = np.zeros_like(leaders), prospects.situation
        if second := self.second_faults:
            for part, standing in situation.standings():
                named = second.references(
                    situation.rows.states[part], situation.skipped.surely[part], standing, leaders[part]
                )
                also[part] = second.fitting.by_category(named).surely
        if also.any() and self.rules.deciding:
            also &= prospects.opened.allowed.surely & ~prospects.opened.concluded.possibly
        return np.asarray(also & leaders.any(axis=1, keepdims=True))

    def counted(self, answers: Answers) -> Rows:
        """One answer set as it counts, with assumed answers in place of given ones."""
        return self.situation(self.row(answers)).rows

"""A result with its answers. It is decided in model/deciding.py."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from kbshell.consulting.certainty import Certainty, Estimate
from kbshell.consulting.summary import Assumption, RuleNote, Score
from kbshell.explaining.explanation import Nearest
from kbshell.explaining.proof_steps import effect_text
from kbshell.model.cell_text import cell_value
from kbshell.model.ground_rules import Effect, EffectKind
from kbshell.model.outcome import Leaders
from kbshell.model.points import Total, points_by_state, total_of
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import UNKNOWN, Answer
from kbshell.model.rows import Answers
from kbshell.model.scale import Scale
from kbshell.model.system import System
from kbshell.model.truth import Truth
from kbshell.model.words import DONT_KNOW
from kbshell.reasoning.nearest import Closest, closest


class Result(Certainty):
    """`category` is None for a tie, whose categories are in `tied`, where a strict key leaves several
    `possible`, and when there is no verdict."""

    def __init__(self, system: System, answers: Answers, leaders: Leaders, estimate: Estimate | None) -> None:
        super().__init__(system, answers, leaders, estimate)
        self.category, self.tied = self.outcome.category, self.outcome.tied

    @property
    def answers(self) -> dict[str, Answer]:
        """The given answers by question id. A question that wasn't asked isn't there."""
        return self._system.questions.by_id(self._answers)

    @property
    def counted(self) -> dict[str, Answer]:
        """The answers as they count, with those that rules assume."""
        return self._system.questions.answers_in(self._situation.rows)

    @cached_property
    def scores(self) -> dict[str, Score]:
        if (card := self._system.scorecard) is None:
            return {}
        [states] = self._situation.states_for(card)
        lows, highs = (card.floor(states) / card.scale).tolist(), (card.ceiling(states) / card.scale).tolist()
        pairs = zip(self.form.categories, lows, highs, strict=True)
        is_known = lows == highs  # Either every score is a number, or every score is a range.
        return {name: low if is_known else (low, high) for name, low, high in pairs}

    @cached_property
    def total(self) -> Total | None:
        """The sum of the points, under that method."""
        if (points := self._system.points) is None:
            return None
        [low], [high] = points.ranges(self._situation)
        return total_of(low, high)

    @property
    def cuts(self) -> tuple[float, ...]:
        """The total at which each category after the first starts."""
        return self._system.points.cuts if self._system.points else ()

    @property
    def points(self) -> dict[str, float]:
        """What each real answer earns, where its question has points."""
        counted = zip(self._system.questions, self._situation.rows.states[0].tolist(), strict=True)
        return {
            question.id: float(points_by_state(question)[state])
            for question, state in counted
            if self._system.points and question.points and state > UNKNOWN
        }

    @property
    def scale(self) -> Scale | None:
        return self._system.scale

    @property
    def advice(self) -> list[str]:
        """That of kb.toml for the category and for those that fit too, and then that of the rules."""
        stated = dict(self.form.advice)
        own = [stated[name] for name in (self.category, *self.also) if name in stated]
        return list(dict.fromkeys(own + self._said("advice")))

    @cached_property
    def also(self) -> list[str]:
        """The other categories whose references fit too."""
        also = self._system.also(self._prospects, self._system.marked(self._leaders))
        return [self.form.categories[c] for c in np.flatnonzero(also[0]).tolist()]

    @property
    def by_references(self) -> bool:
        """Whether fitting had a say: no rule concluded, and the method isn't a textbook's."""
        return self._system.by_fit and not self._situation.concluded.surely[0, 0]

    @property
    def by_descriptions(self) -> bool:
        """Whether the nearest reference is a description, and fitting had a say."""
        references, found = self._system.references, self._closest
        is_reference = found is not None and found.index < len(references)
        return bool(found and is_reference and self.by_references and not references.rows.is_plain[found.index])

    @property
    def has_cases(self) -> bool:
        return self._system.has_cases

    @cached_property
    def not_applicable(self) -> list[str]:
        """The questions that don't apply, by their `ask_if`. An answer to one counts for nothing."""
        return [self.form.questions[q].id for q in np.flatnonzero(self._situation.skipped.surely[0])]

    @property
    def conflicts(self) -> list[str]:
        """What the rules say of answers that contradict each other."""
        return self._said("conflict")

    @property
    def findings(self) -> list[str]:
        return self._said("finding")

    @property
    def assumed(self) -> list[Assumption]:
        found: dict[tuple[int, Answer], Assumption] = {}
        for effect in self._fired:
            if effect.kind == "assume" and not self._situation.skipped.surely[0, effect.target]:
                given = self._answers[effect.target]
                overridden = None if given == effect.value else given
                assumption = Assumption(self.form.questions[effect.target].id, effect.value, overridden, effect.line)
                found.setdefault((effect.target, effect.value), assumption)
        return list(found.values())

    @property
    def ruled(self) -> list[RuleNote]:
        """The rule that concluded the verdict, or else the first rule that excluded each category."""
        excluding = [effect for effect in self._fired if effect.kind == "exclude"]
        concluding = [effect for effect in self._fired if effect.kind == "conclude"][:1]
        if concluding and ((concluding[0].target,) != self._leaders or self.possible):
            return []
        return self._notes(concluding or excluding)

    @property
    def unknown_rules(self) -> list[RuleNote]:
        """The `conclude` and `exclude` rules that a don't-know left undecided."""
        effects = self._system.rules.of_kind("conclude", "exclude")
        return self._notes([effect for effect in effects if self._truth.unknown(effect)])

    @cached_property
    def nearest(self) -> Nearest | None:
        if (found := self._closest) is None:
            return None
        marks, questions = self._system.landmarks, self._system.questions
        is_typical = found.index >= len(self._system.references)
        says = {
            question.id: cell_value(question, cell)
            for question, cell in zip(questions, marks.rows.cells(found.index), strict=True)
            if cell.needed and not (is_typical and cell.answer == DONT_KNOW)
        }
        needs = _premises_of(questions, says) | says
        differences = {id: needs[id] for id in (questions[q].id for q in found.differs) if id in needs}
        category = self.form.categories[marks.categories[found.index]]
        return Nearest(marks.names[found.index], category, found.distance, differences, found.fits, says)

    @cached_property
    def _closest(self) -> Closest | None:
        return closest(self._system, self._situation, self._leaders) if self._row.real.any() else None

    @cached_property
    def _truth(self) -> Truth:
        return self._system.truth(self._situation.rows, self._system.marked(self._leaders))

    @cached_property
    def _fired(self) -> list[Effect]:
        """The effects that surely hold, the first of each that says the same."""
        found: dict[tuple[object, ...], Effect] = {}
        for effect in self._system.rules.effects:
            if self._truth.surely(effect):
                found.setdefault((effect.kind, effect.target, effect.value), effect)
        return list(found.values())

    def _said(self, kind: EffectKind) -> list[str]:
        return [effect_text(self._system, effect) for effect in self._fired if effect.kind == kind]

    def _notes(self, effects: list[Effect]) -> list[RuleNote]:
        return [RuleNote(effect.kind, self.form.categories[effect.target], effect.line) for effect in effects]


def _premises_of(questions: Questionnaire, ids: Iterable[str]) -> dict[str, Answer]:
    """What `ask_if` requires of other questions, directly or not, for these to apply."""
    found: dict[str, Answer] = {}
    wanted = set(ids)
    for q in reversed(questions.conditions):
        if questions[q].id in wanted:
            found |= dict(questions[q].ask_if)
            wanted |= found.keys()
    return found

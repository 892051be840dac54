"""A system with its parts, to any depth, as one questionnaire of real questions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kbshell.model import words
from kbshell.model.deciding import Decision
from kbshell.model.definition import Form
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import UNKNOWN, Question
from kbshell.model.rows import Flags, Rows
from kbshell.model.sampling import Domains
from kbshell.model.situation import Situation
from kbshell.model.system import System
from kbshell.model.words import DONT_KNOW


class Graded(NamedTuple):
    """Complete answer sets as a system sees them, with its parts' grades among them; its verdicts; and its parts'."""

    rows: Rows
    decision: Decision
    parts: dict[str, Graded]


class Use(NamedTuple):
    """A system that asks a real question, and the question's position there. `fixed` if it or its part is."""

    system: System
    q: int
    fixed: bool


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """`questions` are those that people answer. `own` has the place among them of each that the system asks itself,
    and `places` those of each part's. Without parts, they are just the system's."""

    system: System
    parts: dict[str, Hierarchy]
    questions: Questionnaire
    own: dict[int, int]
    places: dict[str, list[int]]

    @classmethod
    def of(cls, system: System) -> Hierarchy:
        """Questions with the same id, words and answers are one. Where only the id is the same, a part's has that
        part's id before it, as in finance.q1."""
        if not system.parts:
            return cls(system, {}, system.questions, {q: q for q in range(len(system.questions))}, {})
        parts = {id: cls.of(part) for id, part in system.parts.items()}
        askers: dict[_Sameness, dict[str, Question]] = {}
        for q, question in enumerate(system.questions):
            part = parts.get(question.id)
            for each in part._with_all_cuts() if part else [_with_cuts(system, q)]:
                askers.setdefault(_sameness(each), {})[question.id if part else ""] = each
        taken = Counter([*(same.id for same in askers), *parts])
        place = {same: q for q, same in enumerate(askers)}
        return cls(
            system,
            parts,
            Questionnaire(_merged(asked, taken[same.id] > 1) for same, asked in askers.items()),
            {q: place[_sameness(question)] for q, question in enumerate(system.questions) if question.id not in parts},
            {id: [place[_sameness(question)] for question in part.questions] for id, part in parts.items()},
        )

    @cached_property
    def form(self) -> Form:
        return replace(self.system.form, questions=self.questions)

    @cached_property
    def domains(self) -> Domains:
        return [(*question.options, DONT_KNOW) for question in self.questions] if self.parts else self.system.domains

    @cached_property
    def uses(self) -> list[list[Use]]:
        """Per real question."""
        found: list[list[Use]] = [[] for _ in self.questions]
        for q, place in self.own.items():
            found[place].append(Use(self.system, q, self.system.questions[q].fixed))
        for id, part in self.parts.items():
            is_fixed = self.system.questions.named(id).fixed
            for place, uses in zip(self.places[id], part.uses, strict=True):
                found[place] += [use._replace(fixed=use.fixed or is_fixed) for use in uses]
        return found

    def is_fixed(self, q: int) -> bool:
        return any(use.fixed for use in self.uses[q])

    def ids_of(self, part: str) -> dict[str, str]:
        """What each of a part's questions is called here."""
        return {
            id: self.questions[q].id
            for id, q in zip(self.parts[part].questions.positions, self.places[part], strict=True)
        }

    def titles_of(self, q: int) -> list[str]:
        """The first part that has a real question, the part of that which has it, and so on."""
        for id, places in self.places.items() if q not in self.own.values() else ():
            if q in places:
                return [self.system.questions.named(id).text, *self.parts[id].titles_of(places.index(q))]
        return []

    def decide(self, rows: Rows) -> Graded:
        if not self.parts:
            return Graded(rows, self.system.decide(rows), {})
        parts = {
            id: part.decide(rows.select(self.places[id]).banded(part.questions)) for id, part in self.parts.items()
        }
        questions = self.system.questions
        ungraded = Rows(np.zeros((len(rows), 1), np.int16), {})
        own = Rows.beside([rows.select([self.own[q]]) if q in self.own else ungraded for q in range(len(questions))])
        left = {
            id: grades_left(self.system.parts[id], each.decision.situation, each.decision.leaders)
            for id, each in parts.items()
        }
        own = self.with_grades(own.banded(questions), left)
        return Graded(own, self.system.decide(own), parts)

    def with_grades(self, own: Rows, left: Mapping[str, Flags]) -> Rows:
        """The system's own complete rows, with the grades that are `left` for each part as its answer.

        A part without a single grade is don't know. But on a scale, that never makes the whole better than the best
        that is left would, or worse than the worst: the part then counts as that one.
        """
        system, scale, rows = self.system, self.system.scale, own.copy()
        flags = {system.questions.positions[id]: each for id, each in left.items()}
        for q, each in flags.items():
            rows.states[:, q] = np.where(each.sum(axis=1) == 1, each.argmax(axis=1) + 1, UNKNOWN)
        undecided = [q for q, each in flags.items() if scale and scale.directions[q] and (each.sum(axis=1) > 1).any()]
        if not (scale and undecided):
            return rows
        levels = scale.levels_of(system.decide(rows).categories)
        for way in (1, -1):  # From the worst, and from the best.
            extreme = rows.copy()
            for q in undecided:
                rungs = np.array(scale.rungs(q, system.questions[q])[::way])
                first = rungs.take(flags[q].take(rungs - 1, axis=1).argmax(axis=1))
                extreme.states[:, q] = np.where(flags[q].any(axis=1), first, UNKNOWN)
            is_beyond = way * scale.levels_of(system.decide(extreme).categories) > way * levels
            rows.states[is_beyond] = extreme.states[is_beyond]
        return rows

    def _with_all_cuts(self) -> Sequence[Question]:
        return self.questions if self.parts else [_with_cuts(self.system, q) for q in range(len(self.questions))]


def grades_left(system: System, situation: Situation, leaders: Flags) -> Flags:
    """The leaders or, where a total of points gives none, all that its range spans."""
    if not system.points:
        return leaders
    return np.asarray(
        leaders
        | (
            system.within_range(situation)
            & ~leaders.any(axis=1, keepdims=True)
            & situation.rows.real.any(axis=1, keepdims=True)
        )
    )


class _Sameness(NamedTuple):
    id: str
    text: str
    answers: object


def _sameness(question: Question) -> _Sameness:
    answers = question.kind, question.choices, question.unit, question.limits
    return _Sameness(question.id.rpartition(".")[2], words.fold(question.text), answers)


def _with_cuts(system: System, q: int) -> Question:
    """A number is cut wherever its system tells values apart."""
    return system.questions[q].with_ends(system.edges(q))


def _merged(askers: Mapping[str, Question], is_ambiguous: bool) -> Question:
    """`askers` has the question as each part has it, and under "" as the system itself does."""
    part = "" if "" in askers else next(iter(askers))
    question = askers[part]
    return replace(
        question,
        id=f"{part}.{question.id}" if is_ambiguous and part else question.id,
        ends=frozenset(cut for each in askers.values() for cut in each.edges),
        advice=next((each.advice for each in askers.values() if each.advice), ""),
        fixed=any(each.fixed for each in askers.values()),
        normal="",
        ask_if=(),
        points=(),
    )

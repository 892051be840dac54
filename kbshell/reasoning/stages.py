"""Where a consultation stands in a system and in each of its parts.

Each part is asked as if it stood alone, one after another, and then the system's own questions are.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from kbshell.model.hierarchy import Hierarchy, grades_left
from kbshell.model.outcome import Leaders
from kbshell.model.questions import Answer
from kbshell.model.rows import Answers, Flags
from kbshell.model.words import DONT_KNOW
from kbshell.reasoning.asking import Position, Positions, first_to_ask


class Stages:
    """One hierarchy's stages. Each of its systems remembers its recent positions."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self.hierarchy, self.positions = hierarchy, Positions(hierarchy.system)
        self.parts = {id: Stages(part) for id, part in hierarchy.parts.items()}

    def after(self, answers: Answers) -> Stage:
        return Stage(self, answers)


@dataclass(frozen=True, eq=False)
class Stage:
    """After some `answers` to a hierarchy's real questions."""

    stages: Stages
    answers: Answers

    @property
    def hierarchy(self) -> Hierarchy:
        return self.stages.hierarchy

    def changed(self, changes: Mapping[int, Answer | None]) -> Stage:
        return self.stages.after(tuple(changes.get(q, answer) for q, answer in enumerate(self.answers)))

    @cached_property
    def parts(self) -> dict[str, Stage]:
        """Those that apply."""
        positions = self.hierarchy.system.questions.positions
        return {id: part for id, part in self._all_parts.items() if self._applies(positions[id])}

    @cached_property
    def own_answers(self) -> Answers:
        """To the system's own questions. A part that has begun answers with its likeliest grade."""
        hierarchy, system = self.hierarchy, self.hierarchy.system
        if not hierarchy.parts:
            return self.answers
        given = [self.answers[hierarchy.own[q]] if q in hierarchy.own else None for q in range(len(system.questions))]
        filled = system.row(tuple(DONT_KNOW if answer is None else answer for answer in given))
        graded = hierarchy.with_grades(filled, self._grades_left).answers(system.questions, 0)
        return tuple(graded[q] if id in self._grades_left else given[q] for id, q in system.questions.positions.items())

    @cached_property
    def position(self) -> Position:
        return self.stages.positions.after(self.own_answers)

    @cached_property
    def settled(self) -> Leaders | None:
        """The outcome, once no open question can change it or that of any part."""
        if any(part.settled is None for part in self.parts.values()):
            return None
        return None if self._needs_all_its_own and self.position.askable.any() else self.position.settled

    def next_question(self, mode: str, in_order: bool = False, put_off: Sequence[int] = ()) -> int | None:
        """`in_order`, no part ends early while a later one has questions, since a script couldn't tell."""
        if not self.hierarchy.parts:
            return self.position.next_question(mode, in_order, put_off)
        if in_order and mode != "all":
            return None if self.next_question(mode) is None else self.next_question("all", put_off=put_off)
        return first_to_ask(self._wanted(mode, put_off), put_off)

    def remaining(self, mode: str) -> int:
        if not self.hierarchy.parts:
            return self.position.remaining(mode)
        if self.next_question(mode) is None:
            return 0
        own = sum(self.answers[place] is None and self._applies(q) for q, place in self.hierarchy.own.items())
        in_parts = (
            len(part.answers) if part._is_an_unbegun_scale else part.remaining(mode) for part in self.parts.values()
        )
        return min(own + sum(in_parts), self.answers.count(None))

    @property
    def _is_an_unbegun_scale(self) -> bool:
        """It will need nearly all its answers, so it is worth no forecast."""
        return bool(self.hierarchy.system.scale) and all(answer is None for answer in self.answers)

    def asking(self, q: int, mode: str) -> tuple[Stage, int]:
        """The stage of the system that wants a real question answered, and the question's position in that system."""
        sharing = [
            (part, places.index(q)) for id, part in self.parts.items() if q in (places := self.hierarchy.places[id])
        ]
        waiting = [(part, there) for part, there in sharing if part.next_question(mode) is not None]
        own = next((own for own, place in self.hierarchy.own.items() if place == q), None)
        if own is not None and not waiting:
            return self, own
        if not sharing:  # Its part doesn't apply.
            id = next(id for id, places in self.hierarchy.places.items() if q in places)
            return self._all_parts[id].asking(self.hierarchy.places[id].index(q), mode)
        part, there = (waiting or sharing)[0]
        return part.asking(there, mode)

    def _wanted(self, mode: str, put_off: Sequence[int]) -> Iterator[int]:
        own = self.hierarchy.own
        for q in range(len(self.hierarchy.system.questions)):
            if q not in own or mode == "all":
                yield from self._wanted_for(q, mode, put_off)
        own_put_off = [q for place in put_off for q in own if own[q] == place]
        chosen = self.position.next_question("all" if self._needs_all_its_own else mode, put_off=own_put_off)
        if chosen is not None and chosen in own:
            yield own[chosen]

    def _wanted_for(self, q: int, mode: str, put_off: Sequence[int]) -> Iterator[int]:
        """What it takes to answer one of the system's own questions, after its premises."""
        hierarchy, questions = self.hierarchy, self.hierarchy.system.questions
        for premise in questions.premises.get(q, ()):
            yield from self._wanted_for(premise, mode, put_off)
        if q in hierarchy.own:
            if self.position.askable[q]:
                yield hierarchy.own[q]
        elif part := self.parts.get(questions[q].id):
            places = hierarchy.places[questions[q].id]
            chosen = part.next_question(mode, put_off=[places.index(place) for place in put_off if place in places])
            if chosen is not None:
                yield places[chosen]

    def _applies(self, q: int) -> bool:
        return q not in self.hierarchy.system.questions.premises or not self.position.situation.skipped.surely[0, q]

    @cached_property
    def _all_parts(self) -> dict[str, Stage]:
        places = self.hierarchy.places
        return {id: part.after(tuple(self.answers[q] for q in places[id])) for id, part in self.stages.parts.items()}

    @cached_property
    def _grades_left(self) -> dict[str, Flags]:
        return {
            id: grades_left(
                part.hierarchy.system, part.position.situation, part.hierarchy.system.marked(part.position.leading)
            )
            for id, part in self._all_parts.items()
            if any(answer is not None for answer in part.answers)
            and (part.position.row.real.any() or part.settled is not None)
        }

    @property
    def _needs_all_its_own(self) -> bool:
        """How a part with several grades left counts depends on all the other answers."""
        return bool(self.hierarchy.system.scale) and any(flags.sum() > 1 for flags in self._grades_left.values())

"""What is asked, whatever it is asked for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import chain

import numpy as np

from kbshell.errors import AnswerError
from kbshell.model import words
from kbshell.model.cell import Cell
from kbshell.model.cell_text import read_cell
from kbshell.model.questions import UNKNOWN, Answer, Question
from kbshell.model.ranges import Cut
from kbshell.model.rows import Answers, Flags, Floats, Rows
from kbshell.model.words import DONT_KNOW

GivenAnswers = Iterable[object] | Mapping[str, object]
"""A list in question order, or a mapping by id, which may leave some out. Each is whatever a table cell may hold."""


class Questionnaire(tuple[Question, ...]):
    """Questions in their author's order. Code names one by its position, `q`, and users by its id."""

    @cached_property
    def positions(self) -> dict[str, int]:
        return {question.id: q for q, question in enumerate(self)}

    @cached_property
    def normals(self) -> dict[int, Cell]:
        """The normal answers, of the questions that have one."""
        return {q: read_cell(question, question.normal) for q, question in enumerate(self) if question.normal}

    @cached_property
    def usual(self) -> dict[int, Answer]:
        """One normal answer, for each question that has any."""
        return {q: self[q].options[cell.states(self[q])[UNKNOWN + 1 :].argmax()] for q, cell in self.normals.items()}

    @cached_property
    def conditions(self) -> dict[int, dict[int, Cell]]:
        """Per question with `ask_if`, what each of its premises must be. A premise comes before what depends on it.

        Raises graphlib.CycleError if that can't be.
        """
        found = {
            q: {self.position(id): read_cell(self.named(id), text) for id, text in question.ask_if}
            for q, question in enumerate(self)
            if question.ask_if
        }
        return {q: found[q] for q in TopologicalSorter(found).static_order() if q in found}

    @cached_property
    def premises(self) -> dict[int, dict[int, Flags]]:
        """The `conditions` as the states that let a question apply. Don't know is always among them."""

        def letting(p: int, cell: Cell) -> Flags:
            states = cell.states(self[p])
            states[UNKNOWN] = True
            return states

        return {q: {p: letting(p, cell) for p, cell in cells.items()} for q, cells in self.conditions.items()}

    @cached_property
    def costs(self) -> Floats:
        return np.array([question.cost for question in self], float)

    def with_ends(self, cells: Iterable[tuple[int, Cell]]) -> Questionnaire:
        """With its numbers cut wherever a range ends: in these cells, or in its own normal answers and premises."""
        own = (pair for each in (self.normals, *self.conditions.values()) for pair in each.items())
        ends: dict[int, list[Cut]] = {}
        for q, cell in chain(cells, own):
            ends.setdefault(q, []).extend(cell.ends)
        return Questionnaire(question.with_ends(ends.get(q, ())) for q, question in enumerate(self))

    def is_normal(self, q: int, answer: Answer) -> bool:
        """False where the question has no normal answer."""
        return q in self.normals and bool(self.normals[q].states(self[q])[self[q].state(answer)])

    def position(self, id: str) -> int:
        key = words.fold(str(id))
        if key not in self.positions:
            raise AnswerError("no_question", name=id, known=list(self.positions))
        return self.positions[key]

    def named(self, id: str) -> Question:
        return self[self.position(id)]

    def read(self, answers: GivenAnswers) -> Answers:
        given = self.by_position(answers)
        return tuple(question.read(given[q]) if q in given else None for q, question in enumerate(self))

    def rows_of(self, answer_sets: Sequence[Mapping[str, Answer]]) -> Rows:
        """Many sets of answers that have been read, with don't know for any that is left out."""
        columns = []
        for question in self:
            given = [answers.get(question.id, DONT_KNOW) for answers in answer_sets]
            distinct = {answer: i for i, answer in enumerate(dict.fromkeys(given))}
            which = np.fromiter(map(distinct.__getitem__, given), np.intp, len(given))
            columns.append(Rows.of([question], [[answer] for answer in distinct]).take(which))
        return Rows.beside(columns)

    def by_position(self, answers: GivenAnswers) -> dict[int, object]:
        if hasattr(answers, "items"):
            return {self.position(id): value for id, value in answers.items()}
        if isinstance(answers, str) or not isinstance(answers, Iterable):
            raise AnswerError("answers_not_listed")
        values = list(answers)
        if len(values) != len(self):
            raise AnswerError("wrong_answer_count", n=len(self), given=len(values))
        return dict(enumerate(values))

    def by_id(self, answers: Answers) -> dict[str, Answer]:
        """Without the questions that weren't asked."""
        return {question.id: answer for question, answer in zip(self, answers, strict=True) if answer is not None}

    def answers_in(self, rows: Rows, row: int = 0) -> dict[str, Answer]:
        return self.by_id(rows.answers(self, row))

    def take_over(self, answers: Mapping[str, Answer], text_of: Callable[[str], str]) -> dict[str, Answer]:
        """Those answers to an earlier questionnaire that fit this one. A question is the same if it has the same id or
        else the same words, which `text_of` gives for an earlier id."""
        taken = {}
        for old_id, answer in answers.items():
            if id := old_id if old_id in self.positions else self._ids_by_text.get(text_of(old_id)):
                question = self[self.positions[id]]
                try:
                    taken[id] = answer if answer in question.offered else question.read(answer)
                except AnswerError:
                    continue
        return taken

    @cached_property
    def _ids_by_text(self) -> dict[str, str]:
        return {question.text: question.id for question in self}

    def replacing(self, q: int, question: Question) -> Questionnaire:
        return Questionnaire((*self[:q], question, *self[q + 1 :]))

"""What is asked, whatever it is asked for."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property

from kbshell.errors import AnswerError
from kbshell.model import words
from kbshell.model.questions import Answer, Question
from kbshell.model.rows import Answers, Rows

GivenAnswers = Iterable[object] | Mapping[str, object]
"""A list in question order, or a mapping by id, which may leave some out. Each is whatever a table cell may hold."""


class Questionnaire(tuple[Question, ...]):
    """Questions in their author's order. Code names one by its position, `q`, and users by its id."""

    @cached_property
    def positions(self) -> dict[str, int]:
        return {question.id: q for q, question in enumerate(self)}

    def position(self, id: str) -> int:
        key = words.fold(str(id))
        if key not in self.positions:
            raise AnswerError("no_question", name=id, known=list(self.positions))
        return self.positions[key]

    def named(self, id: str) -> Question:
        return self[self.position(id)]

    def read(self, answers: GivenAnswers) -> Answers:
        if hasattr(answers, "items"):
            given: list[Answer | None] = [None] * len(self)
            for id, value in answers.items():
                q = self.position(id)
                given[q] = self[q].read(value)
            return tuple(given)
        if isinstance(answers, str) or not isinstance(answers, Iterable):
            raise AnswerError("answers_not_listed")
        values = list(answers)
        if len(values) != len(self):
            raise AnswerError("wrong_answer_count", n=len(self), given=len(values))
        return tuple(map(Question.read, self, values))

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
                with suppress(AnswerError):
                    taken[id] = self.named(id).read(answer)
        return taken

    @cached_property
    def _ids_by_text(self) -> dict[str, str]:
        return {question.text: question.id for question in self}

    def replacing(self, q: int, question: Question) -> "Questionnaire":
        return Questionnaire((*self[:q], question, *self[q + 1 :]))

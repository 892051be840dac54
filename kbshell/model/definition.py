"""A knowledge base as its author wrote it, before any training."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from kbshell.errors import AnswerError, Error, counted, listed, near_miss, quoted
from kbshell.model import words
from kbshell.model.questions import UNKNOWN, Answer, Question
from kbshell.model.rows import Answers, Examples, row_keys

Publishable = Literal["names", "notes"]
ALL_UNKNOWN = "every answer is don't know, and that never gives a verdict. Answer a question, or remove it."
METHODS = ("margin", "graded", "classic", "absolute", "prototype", "discriminant", "bayes")


@dataclass(frozen=True)
class Form:
    """What is asked and what can be concluded. With `ranked`, the categories are the grades of a scale.

    `publish` lists which of the expert's own words visitors, and files made to be sent, may have.
    """

    title: str
    categories: tuple[str, ...]
    questions: tuple[Question, ...]
    ranked: bool = False
    category_column: str = ""
    publish: tuple[Publishable, ...] = ()

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {question.id: q for q, question in enumerate(self.questions)}

    @cached_property
    def _category_positions(self) -> dict[str, int]:
        return {words.fold(name): c for c, name in enumerate(self.categories)}

    def question_index(self, id: str) -> int:
        key = words.fold(str(id))
        if key not in self._positions:
            raise AnswerError(f"There is no question {quoted(id)}.{near_miss(key, self._positions)}")
        return self._positions[key]

    def category_index(self, name: str) -> int:
        key = words.fold(str(name))
        key = key if key in self._category_positions else key.rstrip(".")
        if key not in self._category_positions and (number := words.read_number(key.replace(",", "."))) is not None:
            key = words.write_number(number)  # A spreadsheet may have re-saved 2 as 2.0.
        if key not in self._category_positions:
            hint = near_miss(key, self.categories) or f" The categories are {listed(self.categories)}."
            raise AnswerError(f"There is no category {quoted(name)}.{hint}")
        return self._category_positions[key]

    def read_answers(self, answers: Iterable[object] | Mapping[str, object]) -> Answers:
        """Answers given as a list in question order, or as a mapping by id, which may leave some out."""
        if hasattr(answers, "items"):
            given: list[Answer | None] = [None] * len(self.questions)
            for id, value in answers.items():
                q = self.question_index(id)
                given[q] = self.questions[q].read(value)
            return tuple(given)
        if isinstance(answers, str) or not isinstance(answers, Iterable):
            raise AnswerError("Give the answers as a list in question order, or as a mapping by question id.")
        values = list(answers)
        if len(values) != len(self.questions):
            raise AnswerError(
                f"There are {counted(len(self.questions), 'question')}, and {len(values)} answers were given."
            )
        return tuple(map(Question.read, self.questions, values))

    def named(self, outcome: tuple[int, ...]) -> tuple[str | None, list[str]]:
        """Leading categories as the verdict, if there is one, and the tied categories, if there are several."""
        names = [self.categories[c] for c in outcome]
        return (names[0], []) if len(names) == 1 else (None, names)

    def by_id(self, answers: Answers) -> dict[str, Answer]:
        return {q.id: answer for q, answer in zip(self.questions, answers, strict=True) if answer is not None}

    def question(self, id: str) -> Question:
        return self.questions[self.question_index(id)]


@dataclass(frozen=True)
class Method:
    """A learning method's name and parameters. None and "" stand for the defaults."""

    name: str = ""
    c: float = 0.05
    passes: int | None = None
    seed: int = 0


def method_named(name: str) -> str:
    """A method's name as kbshell spells it."""
    if name and words.fold(name) not in METHODS:
        hint = near_miss(name, METHODS) or f" Use {listed(METHODS, 'or')}."
        raise Error(f"there is no method {quoted(name)}.{hint}")
    return words.fold(name)


@dataclass(frozen=True, eq=False)
class Definition:
    """All that a knowledge base's files say. `rules` is the text of rules.pl."""

    form: Form
    method: Method
    references: Examples
    cases: Examples
    rules: str = ""


def reference_faults(form: Form, references: Examples) -> Iterator[tuple[list[int], str]]:
    """The references that no method could reproduce, as their positions and the cause."""
    states = references.rows.states
    for i in np.flatnonzero((states == UNKNOWN).all(axis=1)).tolist():
        yield [i], ALL_UNKNOWN
    first: dict[bytes, int] = {}
    for i, key in enumerate(row_keys(states).tolist()):
        twin = first.setdefault(key, i)
        if references.categories[twin] != references.categories[i]:
            names = listed(quoted(form.categories[references.categories[j]]) for j in (twin, i))
            if references.rows.answers(form.questions, twin) == references.rows.answers(form.questions, i):
                yield ([twin, i], f"the same answers have the categories {names}. Change an answer, or remove one.")
            else:
                yield ([twin, i], f"{names} differ only within a band. Add a cut between them to `bands` in kb.toml.")

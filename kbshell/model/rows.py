"""Many answer sets at once, as arrays."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from kbshell.model.questions import OPEN, UNKNOWN, Answer, Question
from kbshell.model.words import DONT_KNOW

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Answers = tuple[Answer | None, ...]
"""One answer set in question order, with None where a question hasn't been asked."""


@dataclass(frozen=True, eq=False)
class Rows:
    """`states` has a row per answer set. `numbers` holds each number question's values, NaN where it has none."""

    states: Ints
    numbers: dict[int, Floats]

    @classmethod
    def of(cls, questions: Sequence[Question], answer_sets: Sequence[Sequence[Answer | None]]) -> Self:
        states = [list(map(Question.state, questions, answers, strict=True)) for answers in answer_sets]
        numbers = {
            q: np.array([np.nan if isinstance(row[q], str | None) else row[q] for row in answer_sets], float)
            for q, question in enumerate(questions)
            if question.takes_numbers
        }
        return cls(np.array(states, np.int16).reshape(len(states), len(questions)), numbers)

    @classmethod
    def of_states(cls, questions: Sequence[Question], states: Ints) -> Self:
        """Complete rows in which each number is its band's round example."""
        numbers = {
            q: question.numbers_by_state[states[:, q]] for q, question in enumerate(questions) if question.takes_numbers
        }
        return cls(states, numbers)

    @classmethod
    def joined(cls, parts: Sequence[Rows]) -> Self:
        numbers = {q: np.concatenate([part.numbers[q] for part in parts]) for q in parts[0].numbers}
        return cls(np.concatenate([part.states for part in parts]), numbers)

    def __len__(self) -> int:
        return len(self.states)

    def take(self, which: Ints | Flags | slice) -> Rows:
        return Rows(self.states[which], {q: values[which] for q, values in self.numbers.items()})

    @classmethod
    def beside(cls, columns: Sequence[Rows]) -> Self:
        """Rows of one question each, side by side."""
        numbers = {q: column.numbers[0] for q, column in enumerate(columns) if column.numbers}
        return cls(np.hstack([column.states for column in columns]), numbers)

    def select(self, questions: Sequence[int]) -> Rows:
        numbers = {i: self.numbers[q] for i, q in enumerate(questions) if q in self.numbers}
        return Rows(self.states[:, list(questions)], numbers)

    def banded(self, questions: Sequence[Question]) -> Rows:
        """The same complete rows, with their numbers in these questions' bands."""
        states = self.states.copy()
        for q, values in self.numbers.items():
            states[:, q] = np.where(np.isnan(values), UNKNOWN, 1 + np.searchsorted(questions[q].cuts, values, "right"))
        return Rows(states, self.numbers)

    def at(self, row: int) -> Rows:
        """One of the rows, as a single row."""
        return self.take(slice(row, row + 1))

    @property
    def real(self) -> Flags:
        """Where there is an answer other than don't know."""
        return self.states > UNKNOWN

    def copy(self) -> Rows:
        return self.take(np.arange(len(self)))

    def with_answer(self, q: int, question: Question, answer: Answer | None) -> Rows:
        """A copy with this answer to one question in every row."""
        changed = self.copy()
        changed.put(slice(None), q, question, answer)
        return changed

    def without(self, *questions: int) -> Rows:
        """A copy in which these questions are open."""
        fewer = self.copy()
        fewer.states[:, questions] = OPEN
        for q in fewer.numbers.keys() & questions:
            fewer.numbers[q][:] = np.nan
        return fewer

    def opened(self, which: Flags) -> Rows:
        """A copy in which the marked don't-knows are open."""
        return Rows(np.where(which, np.int16(OPEN), self.states), self.numbers)

    def put(self, which: Ints | Flags | slice, q: int, question: Question, answer: Answer | None) -> None:
        """Set the answer to one question in some of the rows."""
        self.states[which, q] = question.state(answer)
        if q in self.numbers:
            self.numbers[q][which] = np.nan if isinstance(answer, str | None) else answer

    def answers(self, questions: Sequence[Question], row: int) -> Answers:
        def answer(q: int, state: int) -> Answer | None:
            if state in (OPEN, UNKNOWN):
                return None if state == OPEN else DONT_KNOW
            return float(self.numbers[q][row]) if q in self.numbers else questions[q].options[state - 1]

        return tuple(answer(q, state) for q, state in enumerate(self.states[row].tolist()))

    def distinct(self, q: int, question: Question) -> tuple[list[Answer], Ints]:
        """A question's answers, and each complete row's position among them."""
        if q not in self.numbers:
            return [DONT_KNOW, *question.options], self.states[:, q].astype(np.intp)
        values, which = np.unique(self.numbers[q], return_inverse=True)
        return [DONT_KNOW if math.isnan(value) else value for value in values.tolist()], which

    def identities(self) -> NDArray[np.void]:
        """Per row, a value that is equal for the same answers."""
        states = self.states.astype(np.int16)
        states[:, list(self.numbers)] = 0
        numbers = (np.nan_to_num(values, nan=np.inf).view(np.int16).reshape(-1, 4) for values in self.numbers.values())
        return row_keys(np.column_stack([states, *numbers]))


class Taken(Protocol):
    """Rows of any kind."""

    def __len__(self) -> int: ...

    def take(self, which: Ints) -> Self: ...

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self: ...

    def identities(self) -> NDArray[np.void]: ...


@dataclass(frozen=True, eq=False)
class Labelled[R: Taken]:
    """Rows with their categories, as a file holds them. `lines` are their rows in that file.

    Only references and tests that have been opened for editing have `ids`; the others' are empty. A case or a test has
    the ids of the questions that were left `unasked`. Those count as don't know, and stay blank in its file.
    """

    rows: R
    categories: Ints
    names: Sequence[str]
    notes: Sequence[str]
    lines: Sequence[int]
    ids: Sequence[str]
    unasked: Sequence[Collection[str]]

    @classmethod
    def unnamed(cls, rows: R, categories: Sequence[int] | Ints) -> Self:
        blank = [""] * len(rows)
        return cls(rows, np.asarray(categories, np.intp), blank, blank, lines_for(len(rows)), blank, [()] * len(rows))

    @classmethod
    def like(cls, other: Labelled[Any], rows: R) -> Self:
        """Another's labels, on these rows."""
        return cls(rows, other.categories, other.names, other.notes, other.lines, other.ids, other.unasked)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            parts[0].rows.joined([part.rows for part in parts]),
            np.concatenate([part.categories for part in parts]),
            [name for part in parts for name in part.names],
            [note for part in parts for note in part.notes],
            [line for part in parts for line in part.lines],
            [id for part in parts for id in part.ids],
            [ids for part in parts for ids in part.unasked],
        )

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, which: Ints) -> Self:
        picked = which.tolist()
        return type(self)(
            self.rows.take(which),
            self.categories[which],
            [self.names[i] for i in picked],
            [self.notes[i] for i in picked],
            [self.lines[i] for i in picked],
            [self.ids[i] for i in picked],
            [self.unasked[i] for i in picked],
        )

    def identities(self) -> list[bytes]:
        """Per row, a value that is equal for the same content and category."""
        return list(self.identity_array().tolist())

    def identity_array(self) -> NDArray[np.void]:
        content = self.rows.identities()
        columns = content.view(np.int16).reshape(len(self), content.itemsize // 2)
        return row_keys(np.column_stack([self.categories.astype(np.int16), columns]))


class Examples(Labelled[Rows]):
    """Answer sets with their categories, such as the cases."""

    @classmethod
    def none(cls, questions: Sequence[Question]) -> Self:
        return cls.unnamed(Rows.of(questions, []), [])


def lines_for(count: int) -> range:
    """The rows of this many examples in a file that kbshell writes, where the header is row 1."""
    return range(2, count + 2)


def canonical_order(states: Ints, groups: Ints | None = None) -> Ints:
    """Rows by group and then by answers, so that nothing depends on a file's order."""
    key = states if groups is None else np.column_stack([groups.astype(np.int16), states])
    return np.argsort(row_keys(key.astype(">u2")), kind="stable")


def thinned(count: int, most: int) -> slice:
    """Evenly spaced positions, at most `most` of `count`."""
    return slice(None, None, math.ceil(count / most))


def row_keys(matrix: NDArray[Any]) -> NDArray[np.void]:
    """Each row as one value, which sorts and compares as its bytes do."""
    whole = np.ascontiguousarray(matrix)
    return whole.view(f"V{whole.shape[1] * whole.itemsize}").ravel()

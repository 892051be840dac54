"""Many references at once: their cells, and the tables that follow from them."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kbshell.model.cell import Cell
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import UNKNOWN, Answer, Question
from kbshell.model.rows import Examples, Flags, Floats, Ints, Labelled, Rows, row_keys
from kbshell.model.words import DONT_KNOW

NO_PRIORITY = np.inf
"""That of a reference without a number, which so comes after all that have one."""

CellColumn = tuple[Sequence[Cell], Ints]
"""One question's distinct cells, and each reference's position among them."""


@dataclass(frozen=True, eq=False)
class Descriptions:
    """`codes` has a row per reference: for each question, the position of its cell among those `known` there."""

    codes: Ints
    known: Sequence[Sequence[Cell]]
    priorities: Floats

    @classmethod
    def of(cls, width: int, rows: Sequence[Sequence[Cell]], priorities: Sequence[float] | None = None) -> Self:
        columns = [_coded(row[q] for row in rows) for q in range(width)]
        return cls.of_columns(columns, np.full(len(rows), NO_PRIORITY) if priorities is None else np.array(priorities))

    @classmethod
    def of_columns(cls, columns: Sequence[CellColumn], priorities: Floats) -> Self:
        codes = np.column_stack([which for _, which in columns]).astype(np.int32)
        return cls(codes, [cells for cells, _ in columns], priorities.astype(float))

    @classmethod
    def plain(cls, questions: Sequence[Question], rows: Rows) -> Self:
        """Complete answer sets as descriptions."""
        columns = (rows.distinct(q, question) for q, question in enumerate(questions))
        cells = [([Cell((answer,)) for answer in answers], which) for answers, which in columns]
        return cls.of_columns(cells, np.full(len(rows), NO_PRIORITY))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = []
        for q in range(len(parts[0].known)):
            cells, recoded = _coded(cell for part in parts for cell in part.known[q])
            starts = np.cumsum([0, *(len(part.known[q]) for part in parts[:-1])])
            which = np.concatenate([part.codes[:, q] + start for part, start in zip(parts, starts, strict=True)])
            columns.append((cells, recoded[which]))
        return cls.of_columns(columns, np.concatenate([part.priorities for part in parts]))

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, which: Ints) -> Self:
        return replace(self, codes=self.codes[which], priorities=self.priorities[which])

    def cells(self, row: int) -> list[Cell]:
        return [known[code] for known, code in zip(self.known, self.codes[row].tolist(), strict=True)]

    @cached_property
    def columns(self) -> list[CellColumn]:
        """With only the cells that are in use."""
        used = (np.unique(column, return_inverse=True) for column in self.codes.T)
        return [
            ([known[code] for code in codes.tolist()], which)
            for known, (codes, which) in zip(self.known, used, strict=True)
        ]

    def each(self, value: Callable[[int, Cell], Any], kind: type = bool) -> NDArray[Any]:
        """A value per reference and question."""
        return np.column_stack(
            [np.array([value(q, cell) for cell in cells], kind)[which] for q, (cells, which) in enumerate(self.columns)]
        )

    def blocks(
        self, questions: Sequence[Question], values: Callable[[int, Cell], Any], kind: type = bool
    ) -> list[NDArray[Any]]:
        """Per question, a value per reference and state."""
        return [
            np.array([values(q, cell) for cell in cells], kind).reshape(-1, questions[q].state_count)[which]
            for q, (cells, which) in enumerate(self.columns)
        ]

    @cached_property
    def needed(self) -> Flags:
        """Per reference and question, whether fitting takes a certain answer."""
        return self.each(lambda _, cell: cell.needed)

    @cached_property
    def is_plain(self) -> Flags:
        """Per reference, whether it is a complete answer set and no more."""
        return np.asarray(self.each(lambda _, cell: cell.answer is not None).all(axis=1))

    @property
    def has_priorities(self) -> bool:
        return bool((self.priorities != NO_PRIORITY).any())

    @property
    def state_frequencies(self) -> bool:
        """Whether most of them say how often some sign holds. Only then do chances follow from the expert's words."""
        says = self.each(lambda _, cell: cell.frequency in ("usually", "sometimes", "rarely"))
        return bool(2 * says.any(axis=1).sum() > len(self))

    def typical(self, questions: Questionnaire) -> Rows:
        """One answer set for each: what it needs, and otherwise what is normal, or else don't know."""
        columns = []
        for q, (cells, which) in enumerate(self.columns):
            answers = [[_typical_answer(questions[q], cell, questions.normals.get(q))] for cell in cells]
            columns.append(Rows.of([questions[q]], answers).take(which))
        return Rows.beside(columns)

    def identities(self) -> NDArray[np.void]:
        """Per reference, a value that is equal for the same cells and priority, on any computer."""
        return row_keys(np.column_stack([self.digests, self.priorities.view(np.int64)]))

    @cached_property
    def digests(self) -> Ints:
        return self.each(lambda _, cell: _digest(cell), np.int64)

    def meanings(self, questions: Questionnaire) -> NDArray[np.void]:
        """Like `identities`, but numbers in one band are equal, and so are two ways to say the same."""

        def meaning(q: int, cell: Cell) -> int:
            frequency = "always" if cell.rules_out else cell.frequency
            said = cell.parts or (q in questions.normals and cell.frequency)
            return _digest((said and (frequency, cell.states(questions[q]).tobytes())) or None)

        return row_keys(np.column_stack([self.each(meaning, np.int64), self.priorities.view(np.int64)]))


class References(Labelled[Descriptions]):
    """The expert's references."""

    @classmethod
    def none(cls, questions: Sequence[Question]) -> Self:
        return cls.unnamed(Descriptions.of(len(questions), []), [])

    @classmethod
    def plain(cls, questions: Sequence[Question], examples: Examples) -> Self:
        return cls.like(examples, Descriptions.plain(questions, examples.rows))

    def typical(self, questions: Questionnaire) -> Examples:
        return Examples.like(self, self.rows.typical(questions))


def _coded(cells: Iterable[Cell]) -> CellColumn:
    positions: dict[Cell, int] = {}
    which = np.array([positions.setdefault(cell, len(positions)) for cell in cells], np.intp)
    return list(positions), which


def _digest(value: object) -> int:
    return int.from_bytes(hashlib.sha256(ascii(value).encode()).digest()[:7], "big")


def _typical_answer(question: Question, cell: Cell, normal: Cell | None) -> Answer:
    if cell.answer is not None:
        return cell.answer
    wanted = [each.states(question) for each in (cell if cell.needed else None, normal) if each]
    if not wanted:
        return DONT_KNOW
    both = wanted[0] & wanted[-1]
    states = np.flatnonzero(both if both.any() else wanted[0])
    return DONT_KNOW if states[-1] == UNKNOWN else question.options[states[states > UNKNOWN][0] - 1]

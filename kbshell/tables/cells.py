"""A table's cells as answers to a questionnaire."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from kbshell.errors import AnswerError, FileError, Message
from kbshell.model import words
from kbshell.model.cell import BLANK, Cell
from kbshell.model.cell_text import read_cell, read_priority
from kbshell.model.descriptions import NO_PRIORITY, Descriptions
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import UNKNOWN, Answer, Question, spreadsheet_error
from kbshell.model.rows import Flags, Ints, Rows
from kbshell.model.words import DONT_KNOW, NO, YES
from kbshell.tables.blocks import Block
from kbshell.tables.roundtrip import KEY_COLUMN
from kbshell.tables.table import Table

_UNREAD: Answer = DONT_KNOW


@dataclass(frozen=True, eq=False)
class Reader:
    """Reads a table's blocks. `columns` holds each question's column.

    In kbshell's `own` files every answer is spelled out, so there are no tick boxes. `unusual_dont_knows` counts
    the cells so far that were read as don't know from a spelling such as NA.
    """

    table: Table
    questions: Questionnaire
    columns: list[int]
    own: bool = False
    unusual_dont_knows: Counter[str] = field(default_factory=Counter)

    def rows(self, block: Block) -> tuple[Rows, dict[int, FileError]]:
        """The answers, and the first fault of each row that has one. A cell with a fault is don't know."""
        faults = self._ragged(block)
        states, numbers = np.empty((len(self.columns), len(block)), np.int16), {}
        boxes: dict[str, dict[int, Flags]] = {}
        for q, (question, position) in enumerate(zip(self._with_decimal_mark(block), self.columns, strict=True)):
            texts, answers, which = self._read_column(block, position, self._answer_reader(question), _UNREAD, faults)
            distinct = Rows.of([question], [[answer] for answer in answers])
            states[q] = distinct.states[:, 0].take(which)
            for i, (text, answer) in enumerate(zip(texts, answers, strict=True)):
                if answer == DONT_KNOW and words.is_unusual_dont_know(words.fold(text)):
                    self.unusual_dont_knows[words.tidy(text)] += int((which == i).sum())
            if distinct.numbers:
                numbers[q] = distinct.numbers[0][which]
            if question.source.is_box and not self.own:
                blank = np.array([not words.tidy(text) for text in texts], bool)[which]
                boxes.setdefault(question.source.group, {})[q] = blank
        answered = (states != UNKNOWN).any(axis=0) | (len(states) == 1) if boxes else False
        for group in boxes.values():
            # A row that skips a whole group of boxes hasn't said no to them. A lone box is skipped only with the rest.
            attempted = ~np.all(list(group.values()), axis=0) if len(group) > 1 else answered
            for q, blank in group.items():
                states[q, blank & attempted] = self.questions[q].state(NO)
        return Rows(np.ascontiguousarray(states.T), numbers), faults

    def descriptions(self, block: Block, priority: int | None) -> tuple[Descriptions, dict[int, FileError]]:
        """As `rows`, for a table of references. `priority` is the column of their priorities, if there is one."""
        faults, columns = self._ragged(block), []
        marked = [self._holds_marks(question) for question in self.questions]
        plain = self.rows(block)[0] if any(marked) else None
        for q, (question, position) in enumerate(zip(self._with_decimal_mark(block), self.columns, strict=True)):
            if plain and marked[q]:
                answers, which = plain.distinct(q, question)
                self._read_column(block, position, self._answer_reader(question), _UNREAD, faults)
                columns.append(([Cell((answer,)) for answer in answers], which))
            else:
                columns.append(
                    self._read_column(block, position, partial(self._read_description, question), BLANK, faults)[1:]
                )
        priorities = np.full(len(block), NO_PRIORITY)
        if priority is not None:
            _, numbers, which = self._read_column(block, priority, read_priority, NO_PRIORITY, faults)
            priorities = np.array(numbers)[which]
        return Descriptions.of_columns(columns, priorities), faults

    def _holds_marks(self, question: Question) -> bool:
        """Whether its column has tick boxes or lists of items, and so can only give plain answers."""
        source = question.source
        is_box = source.is_box and not question.normal
        return not self._is_spelled_out and (is_box or self._is_list(question))

    def _is_list(self, question: Question) -> bool:
        return bool(question.source.item) and self.table.find(question.source.column) == column_of(self.table, question)

    def _with_decimal_mark(self, block: Block) -> list[Question]:
        """The questions, with the mark that the block's numbers show where they have none."""
        numeric = (at for at, question in zip(self.columns, self.questions, strict=True) if question.takes_numbers)
        mark = words.decimal_mark(
            text for at in numeric for text in block.column(at)[0] if words.is_number(text.strip())
        )
        return [
            question if question.decimal or not mark else replace(question, decimal=mark) for question in self.questions
        ]

    def _read_column[T](
        self, block: Block, position: int, read: Callable[[str], T], unread: T, faults: dict[int, FileError]
    ) -> tuple[list[str], list[T], Ints]:
        """The distinct texts, their values, and each row's position among them. Faults are added to those of other
        columns."""
        texts, which = block.column(position)
        values, causes = [], {}
        for i, text in enumerate(texts):
            try:
                values.append(read(text))
            except AnswerError as error:
                values.append(unread)
                causes[i] = error
        for i in np.flatnonzero(np.isin(which, list(causes))).tolist() if causes else ():
            faults.setdefault(i, self.table.fault(causes[which[i]], block.lines[i], position))
        return texts, values, which

    def _read_description(self, question: Question, text: str) -> Cell:
        cell = read_cell(question, text)
        return Cell((self._read_cell(question, text),)) if isinstance(cell.answer, float) else cell

    def _answer_reader(self, question: Question) -> Callable[[str], Answer]:
        return partial(self._read_item if self._is_list(question) else self._read_cell, question)

    def _ragged(self, block: Block) -> dict[int, FileError]:
        width = len(self.table.header)
        needed = [at for at, question in zip(self.columns, self.questions, strict=True) if not question.source.is_box]
        return {
            i: self.table.fault(Message("ragged_row", n=block.widths[i], header=width), block.lines[i])
            for i in np.flatnonzero((block.widths <= max(needed, default=0)) | (block.widths > width)).tolist()
        }

    def _read_cell(self, question: Question, text: str) -> Answer:
        """A column that has lost its percent format holds fractions, which must not pass for tiny percentages."""
        answer = question.read(text)
        is_fraction = isinstance(answer, float) and "%" not in text and 0 < answer < 1 < min(question.cuts, default=0)
        if is_fraction and question.unit == "%" and not self._is_spelled_out:
            raise AnswerError("ambiguous_percentage", text=text, small=answer, large=float(answer) * 100)
        return answer

    def _read_item(self, question: Question, text: str) -> Answer:
        source = question.source
        word = words.fold(text)
        unknown = words.is_dont_know(word) or word in map(words.fold, question.dont_know)
        if unknown and not (word and word in self._items[source.column]):
            return DONT_KNOW
        if words.is_error(word):
            raise spreadsheet_error(text)
        chosen = set(map(words.fold, split_items(text, source.separator)))
        for stray in sorted(chosen - self._items[source.column]):
            raise AnswerError("no_item", name=stray, known=sorted(self._items[source.column]))
        return YES if words.fold(source.item) in chosen else NO

    @cached_property
    def _is_spelled_out(self) -> bool:
        """Whether kbshell wrote it: one of its own files, or an export."""
        return self.own or self.table.find(KEY_COLUMN) is not None

    @cached_property
    def _items(self) -> dict[str, set[str]]:
        items: dict[str, set[str]] = {}
        for question in self.questions:
            items.setdefault(question.source.column, set()).add(words.fold(question.source.item))
        return items


def split_items(text: str, separator: str) -> list[str]:
    """The items of a multi-select cell. A comma inside a number or brackets doesn't separate."""
    pattern = r",(?!\d{3})(?![^()]*\))" if separator == "," else re.escape(separator)
    return [item for item in map(words.tidy, re.split(pattern, text)) if item]


def column_of(table: Table, question: Question) -> int | None:
    return table.find(question.id, question.source.column or question.id, question.text)


def reader_for(table: Table, questions: Questionnaire, own: bool = False) -> Reader:
    found = [column_of(table, question) for question in questions]
    missing = [question for question, position in zip(questions, found, strict=True) if position is None]
    if missing:
        spare = [name for position, name in enumerate(table.header) if position not in found]
        names = dict.fromkeys(question.id if own else question.source.column or question.id for question in missing)
        raise table.fault(Message("missing_columns", names=list(names), first=missing[0].id, spare=spare))
    columns = [position for position in found if position is not None]
    used = {words.fold(table.header[position]) for position in columns}
    for position, name in enumerate(table.header):
        if name and words.fold(name) in used and position not in columns:
            raise table.fault(Message("repeated_column", name=name))
    return Reader(table, questions, columns, own)

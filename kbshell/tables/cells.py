"""A table's cells as answers to a questionnaire."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from kbshell.errors import AnswerError, FileError, Message
from kbshell.model import words
from kbshell.model.categories import Categories
from kbshell.model.definition import Form
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import UNKNOWN, Answer, Question, spreadsheet_error
from kbshell.model.rows import Examples, Flags, Ints, Rows
from kbshell.model.words import DONT_KNOW, NO, YES
from kbshell.storage.schema import OWN_COLUMNS
from kbshell.tables.blocks import Block
from kbshell.tables.roundtrip import KEY_COLUMN
from kbshell.tables.table import Table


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
        table, faults = self.table, {}
        needed = [at for at, question in zip(self.columns, self.questions, strict=True) if not question.source.is_box]
        for i in np.flatnonzero((block.widths <= max(needed, default=0)) | (block.widths > len(table.header))).tolist():
            faults[i] = table.fault(Message("ragged_row", n=block.widths[i], header=len(table.header)), block.lines[i])
        states, numbers = np.empty((len(self.columns), len(block)), np.int16), {}
        numeric = (at for at, question in zip(self.columns, self.questions, strict=True) if question.takes_numbers)
        mark = words.decimal_mark(
            text for at in numeric for text in block.column(at)[0] if words.is_number(text.strip())
        )
        boxes: dict[str, dict[int, Flags]] = {}
        for q, (question, position) in enumerate(zip(self.questions, self.columns, strict=True)):
            texts, which = block.column(position)
            answers, causes = self._read_all(
                question if question.decimal or not mark else replace(question, decimal=mark), texts
            )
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
            for i in np.flatnonzero(np.isin(which, list(causes))).tolist() if causes else ():
                faults.setdefault(i, table.fault(causes[which[i]], block.lines[i], position))
        answered = (states != UNKNOWN).any(axis=0) | (len(states) == 1) if boxes else False
        for group in boxes.values():
            # A row that skips a whole group of boxes hasn't said no to them. A lone box is skipped only with the rest.
            attempted = ~np.all(list(group.values()), axis=0) if len(group) > 1 else answered
            for q, blank in group.items():
                states[q, blank & attempted] = self.questions[q].state(NO)
        return Rows(np.ascontiguousarray(states.T), numbers), faults

    def _read_all(self, question: Question, texts: list[str]) -> tuple[list[Answer], dict[int, AnswerError]]:
        multiple = question.source.item and self.table.find(question.source.column) == column_of(self.table, question)
        answers: list[Answer] = []
        causes = {}
        for i, text in enumerate(texts):
            try:
                answers.append(self._read_item(question, text) if multiple else self._read_cell(question, text))
            except AnswerError as error:
                answers.append(DONT_KNOW)
                causes[i] = error
        return answers, causes

    def _read_cell(self, question: Question, text: str) -> Answer:
        """A column that has lost its percent format holds fractions, which must not pass for tiny percentages."""
        answer = question.read(text)
        is_fraction = isinstance(answer, float) and "%" not in text and 0 < answer < 1 < min(question.bands, default=0)
        if is_fraction and question.source.unit == "%" and not self.own and self.table.find(KEY_COLUMN) is None:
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


def read_categories(
    table: Table, block: Block, position: int, categories: Categories
) -> tuple[Ints, dict[int, FileError]]:
    """Each row's category, and a fault for the first row with each name that isn't one."""
    texts, which = block.column(position)
    indices, faults = np.zeros(len(texts), np.intp), {}
    for i, text in enumerate(texts):
        try:
            indices[i] = categories.position(text)
        except AnswerError as error:
            row = int(np.argmax(which == i))
            cause = error if text.strip() else Message("blank_category", categories=categories.names)
            cause = spreadsheet_error(text) if words.is_error(words.fold(text)) else cause
            faults[row] = table.fault(cause, block.lines[row], position)
    return indices[which], faults


def labelled(
    reader: Reader, block: Block, known: Categories, category: int | None, name: int | None, note: int | None
) -> Examples:
    """A block's rows with their categories. The first fault is raised."""
    rows, faults = reader.rows(block)
    categories: Ints = np.zeros(len(block), np.intp)
    unnamed: dict[int, FileError] = {}
    if category is not None:
        categories, unnamed = read_categories(reader.table, block, category, known)
    if faults := unnamed | faults:
        raise faults[min(faults)]
    names, notes = ([""] * len(block) if at is None else [c.strip() for c in block.cells(at)] for at in (name, note))
    return Examples(rows, categories, names, notes, block.lines.tolist(), [""] * len(block))


def read_examples(table: Table, form: Form) -> Examples:
    """One of a knowledge base's own files, in which every row must make sense."""
    reader = reader_for(table, form.questions, own=True)
    name, category, note = map(table.find, OWN_COLUMNS)
    if category is None:
        raise table.fault(Message("no_category_column"))
    block = table.whole()
    examples = labelled(reader, block, form.categories, category, name, note)
    for position in sorted(set(range(len(table.header))) - {name, category, note, *reader.columns}):
        examples = replace(examples, notes=_with_remarks(examples.notes, table, block, position))
    return examples


def _with_remarks(notes: Sequence[str], table: Table, block: Block, position: int) -> list[str]:
    """An expert's own extra column joins the notes, unless it holds answers, which must not be ignored."""
    header, cells = table.header[position], [cell.strip() for cell in block.cells(position)]
    written = set(cells) - {""}
    if written and all(words.yes_or_no(word) or words.is_dont_know(word) for word in map(words.fold, written)):
        raise table.fault(Message("stray_answers"), position=position)
    remarks = (f"{header}: {cell}" if header and cell else cell for cell in cells)
    return ["; ".join(filter(None, pair)) for pair in zip(notes, remarks, strict=True)]

"""A table's cells as answers to a form's questions."""

from dataclasses import dataclass

import numpy as np

from kbshell.errors import AnswerError, FileError, listed, near_miss, quoted
from kbshell.model import words
from kbshell.model.definition import Form
from kbshell.model.questions import Answer, Question
from kbshell.model.rows import Examples, Rows
from kbshell.model.words import DONT_KNOW
from kbshell.storage.schema import OWN_COLUMNS
from kbshell.storage.tables import Block, Table


def known_names(form: Form) -> set[str]:
    """The folded headers by which a table's columns are recognised."""
    return {*OWN_COLUMNS, *(words.fold(name) for question in form.questions for name in (question.id, question.text))}


@dataclass(frozen=True, eq=False)
class Reader:
    """Reads a table's blocks. `columns` holds each question's column."""

    table: Table
    form: Form
    columns: list[int]

    def rows(self, block: Block) -> tuple[Rows, dict[int, FileError]]:
        """The answers, and the first fault of each row that has one. A cell with a fault is don't know."""
        table, faults = self.table, {}
        for i in np.flatnonzero((block.widths <= max(self.columns)) | (block.widths > len(table.header))).tolist():
            faults[i] = FileError(table.path, table.ragged(block.widths[i]), table.place(block.lines[i]))
        states, numbers = np.empty((len(self.columns), len(block)), np.int16), {}
        for q, (question, position) in enumerate(zip(self.form.questions, self.columns, strict=True)):
            texts, which = block.column(position)
            answers, causes = _read_all(question, texts)
            distinct = Rows.of([question], [[answer] for answer in answers])
            states[q] = distinct.states[which, 0]
            if distinct.numbers:
                numbers[q] = distinct.numbers[0][which]
            for i in np.flatnonzero(np.isin(which, list(causes))).tolist() if causes else ():
                faults.setdefault(i, FileError(table.path, causes[which[i]], table.place(block.lines[i], position)))
        return Rows(np.ascontiguousarray(states.T), numbers), faults


def _read_all(question: Question, texts: list[str]) -> tuple[list[Answer], dict[int, str]]:
    answers: list[Answer] = []
    causes = {}
    for i, text in enumerate(texts):
        try:
            answers.append(question.read(text))
        except AnswerError as error:
            answers.append(DONT_KNOW)
            causes[i] = str(error)
    return answers, causes


def find_column(table: Table, *names: str) -> int | None:
    """The column with the first of these headers that the table has."""
    for name in filter(None, names):
        found = table.positions.get(words.fold(name), [])
        if len(found) > 1:
            raise FileError(table.path, f"two columns are called {quoted(name)}. Rename one.", table.place(table.line))
        if found:
            return found[0]
    return None


def reader_for(table: Table, form: Form) -> Reader:
    found = [find_column(table, question.id, question.text) for question in form.questions]
    missing = [question.id for question, position in zip(form.questions, found, strict=True) if position is None]
    if missing:
        spare = [name for position, name in enumerate(table.header) if position not in found]
        hint = near_miss(missing[0], spare).replace("Did you mean", "Is it") or " Add it, with ? where it isn't known."
        raise FileError(table.path, f"there is no column for {listed(missing)}.{hint}", table.place(table.line))
    return Reader(table, form, [position for position in found if position is not None])


def read_examples(table: Table, form: Form) -> Examples:
    """One of a knowledge base's own files, in which every row must make sense."""
    reader = reader_for(table, form)
    name, category, note = (find_column(table, own) for own in OWN_COLUMNS)
    if category is None:
        raise FileError(table.path, "there is no column called category. Add it.", table.place(table.line))
    block = table.whole()
    rows, faults = reader.rows(block)
    texts, which = block.column(category)
    indices = np.zeros(len(texts), np.intp)
    for i, text in enumerate(texts):
        try:
            indices[i] = form.category_index(text)
        except AnswerError as error:
            row = int(np.argmax(which == i))
            cause = str(error) if text.strip() else f"the category is blank. Use {listed(form.categories, 'or')}."
            faults.setdefault(row, FileError(table.path, cause, table.place(block.lines[row], category)))
    if faults:
        raise faults[min(faults)]
    names, notes = ([""] * len(block) if at is None else [c.strip() for c in block.cells(at)] for at in (name, note))
    for position in sorted(set(range(len(table.header))) - {name, category, note, *reader.columns}):
        notes = _with_remarks(notes, table, block, position)
    return Examples(rows, indices[which], names, notes, block.lines.tolist())


def _with_remarks(notes: list[str], table: Table, block: Block, position: int) -> list[str]:
    """An expert's own extra column joins the notes, unless it holds answers, which must not be ignored."""
    header, cells = table.header[position], [cell.strip() for cell in block.cells(position)]
    written = set(cells) - {""}
    if written and all(words.yes_or_no(word) or words.is_dont_know(word) for word in map(words.fold, written)):
        cause = "it holds answers, but is no question in kb.toml. Add the question, or remove the column."
        raise FileError(table.path, cause, table.place(table.line, position))
    remarks = (f"{header}: {cell}" if header and cell else cell for cell in cells)
    return ["; ".join(filter(None, pair)) for pair in zip(notes, remarks, strict=True)]

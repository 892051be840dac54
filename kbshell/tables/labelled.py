"""A table's rows with their categories: references, cases and tests."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from kbshell.errors import AnswerError, FileError, Message
from kbshell.model import words
from kbshell.model.categories import Categories
from kbshell.model.definition import Form
from kbshell.model.descriptions import References
from kbshell.model.outcome import NO_CATEGORY
from kbshell.model.questions import spreadsheet_error
from kbshell.model.rows import Examples, Ints, Labelled, row_keys
from kbshell.storage.schema import OWN_COLUMNS, priority_column
from kbshell.tables.blocks import Block
from kbshell.tables.cells import Reader, reader_for
from kbshell.tables.table import Table


def _read_categories(
    table: Table, block: Block, position: int, categories: Categories, may_be_blank: bool
) -> tuple[Ints, dict[int, FileError]]:
    """Each row's category, and a fault for the first row with each name that isn't one."""
    texts, which = block.column(position)
    indices, faults = np.zeros(len(texts), np.intp), {}
    for i, text in enumerate(texts):
        try:
            indices[i] = NO_CATEGORY if may_be_blank and not text.strip() else categories.position(text)
        except AnswerError as error:
            row = int(np.argmax(which == i))
            cause = error if text.strip() else Message("blank_category", categories=categories.names)
            cause = spreadsheet_error(text) if words.is_error(words.fold(text)) else cause
            faults[row] = table.fault(cause, block.lines[row], position)
    return indices[which], faults


class Labels(NamedTuple):
    """The columns that hold no answers. With `may_be_blank`, a row needn't have a category."""

    category: int | None
    name: int | None = None
    note: int | None = None
    priority: int | None = None
    may_be_blank: bool = False


def labelled_examples(reader: Reader, block: Block, known: Categories, labels: Labels) -> Examples:
    rows, faults = reader.rows(block)
    return Examples.like(_labelled(reader.table, block, known, labels, faults), rows)


def labelled_references(reader: Reader, block: Block, known: Categories, labels: Labels) -> References:
    descriptions, faults = reader.descriptions(block, labels.priority)
    return References.like(_labelled(reader.table, block, known, labels, faults), descriptions)


def _labelled(
    table: Table, block: Block, known: Categories, labels: Labels, faults: dict[int, FileError]
) -> Labelled[Any]:
    """The block's labels. The first fault is raised, among theirs and those of the answers."""
    categories: Ints = np.zeros(len(block), np.intp)
    unnamed: dict[int, FileError] = {}
    if labels.category is not None:
        categories, unnamed = _read_categories(table, block, labels.category, known, labels.may_be_blank)
    if faults := unnamed | faults:
        raise faults[min(faults)]
    names, notes = (
        [""] * len(block) if at is None else [c.strip() for c in block.cells(at)] for at in (labels.name, labels.note)
    )
    return Labelled[Any](block, categories, names, notes, block.lines.tolist(), [""] * len(block), [()] * len(block))


def read_examples(table: Table, form: Form, may_be_blank: bool = False) -> Examples:
    """A knowledge base's own cases or tests, in which every row must make sense."""

    def with_unasked(reader: Reader, block: Block, known: Categories, labels: Labels) -> Examples:
        return replace(labelled_examples(reader, block, known, labels), unasked=_blank_questions(reader, block))

    return _own(table, form, with_unasked, None, may_be_blank)


def read_references(table: Table, form: Form) -> References:
    return _own(table, form, labelled_references, table.find(priority_column(form)), may_be_blank=False)


def _own[AnyLabelled: Labelled[Any]](
    table: Table,
    form: Form,
    read: Callable[[Reader, Block, Categories, Labels], AnyLabelled],
    priority: int | None,
    may_be_blank: bool,
) -> AnyLabelled:
    reader = reader_for(table, form.questions, own=True)
    name, category, note = map(table.find, OWN_COLUMNS)
    if category is None:
        raise table.fault(Message("no_category_column"))
    block = table.whole()
    rows = read(reader, block, form.categories, Labels(category, name, note, priority, may_be_blank))
    for position in sorted(set(range(len(table.header))) - {name, category, note, priority, *reader.columns}):
        rows = replace(rows, notes=_with_remarks(rows.notes, table, block, position))
    return rows


def _blank_questions(reader: Reader, block: Block) -> list[frozenset[str]]:
    """Each row's, by id."""
    is_blank = np.array([not text.strip() for text in block.texts], bool)
    if not is_blank.any() or not (blank := is_blank[block.codes[:, reader.columns]]).any():
        return [frozenset()] * len(block)
    _, first, which = np.unique(row_keys(blank), return_index=True, return_inverse=True)
    distinct = [frozenset(compress(reader.questions.positions, row)) for row in blank[first].tolist()]
    return [distinct[i] for i in which.tolist()]


def _with_remarks(notes: Sequence[str], table: Table, block: Block, position: int) -> list[str]:
    """An expert's own extra column joins the notes, unless it holds answers, which must not be ignored."""
    header, cells = table.header[position], [cell.strip() for cell in block.cells(position)]
    written = set(cells) - {""}
    if written and all(words.yes_or_no(word) or words.is_dont_know(word) for word in map(words.fold, written)):
        raise table.fault(Message("stray_answers"), position=position)
    remarks = (f"{header}: {cell}" if header and cell else cell for cell in cells)
    return ["; ".join(filter(None, pair)) for pair in zip(notes, remarks, strict=True)]

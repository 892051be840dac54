"""From a user's table to a form and its examples."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from kbshell.errors import FileError, Message
from kbshell.model import words
from kbshell.model.bands import choose_bands, rebanded, with_bands, with_chosen_bands, with_range_ends
from kbshell.model.categories import Categories
from kbshell.model.cell import BLANK
from kbshell.model.definition import Form
from kbshell.model.descriptions import References
from kbshell.model.questions import Question
from kbshell.model.rows import Examples, Flags, Labelled
from kbshell.storage.schema import PRIORITY, checked
from kbshell.tables.blocks import Block
from kbshell.tables.cells import Reader, reader_for
from kbshell.tables.column_questions import Choices
from kbshell.tables.columns import Column
from kbshell.tables.described_columns import implied_normal, with_numbers_told_apart
from kbshell.tables.labelled import Labels, labelled_examples, labelled_references
from kbshell.tables.layouts import Layout, Skip, Skipped, layout_of, with_a_category
from kbshell.tables.roundtrip import KEY_COLUMN
from kbshell.tables.table import Table


@dataclass(frozen=True)
class ColumnReading:
    """How one column was read: as `questions`, or else in another `role`.

    `dont_knows` counts the cells that were taken for don't know from a spelling, such as NA, that could be an answer.
    """

    column: str
    role: str
    questions: list[Question] = field(default_factory=list)
    dont_knows: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Imported[AnyLabelled: Labelled[Any]]:
    """`skipped` holds the rows that were left out, by cause. An exported table has `keys`, by row, and
    `is_whole_export` if nothing else in it was left out."""

    form: Form
    examples: AnyLabelled
    readings: list[ColumnReading]
    skipped: Skipped
    keys: dict[int, str] | None
    is_whole_export: bool


def read_cases(table: Table, known: Form | None, choices: Choices, labels: bool = True) -> Imported[Examples]:
    """Read a table by a known form, which gains its new categories and options, or else by a form inferred from it.

    Without `labels`, the table has no categories, and every example is given the first.
    """
    layout = layout_of(table, known, choices, "cases" if labels else "unlabelled")
    examples = _read(layout, labelled_examples)
    form, examples = _answered(layout, examples, np.asarray(examples.rows.real.any(axis=1)))
    if not known:
        form = with_bands(form, {q: choose_bands(v, examples.categories) for q, v in examples.rows.numbers.items()})
    return _imported(layout, form, rebanded(form, examples))


def read_descriptions(table: Table, known: Form | None, choices: Choices) -> Imported[References]:
    """As `read_cases`, for a table of references."""
    layout = layout_of(table, known, choices, "references")
    if not known:
        layout = _with_normal_answers(layout)
    if layout.keys is None:
        layout = _with_numbers_told_apart(layout, choices.strict or layout.form.strict)
    references = _read(layout, labelled_references)
    says_something = references.rows.each(lambda _, cell: cell != BLANK and cell.answer != words.DONT_KNOW)
    form, references = _answered(layout, references, np.asarray(says_something.any(axis=1)))
    if not known:
        form = with_chosen_bands(form, references)
    return _imported(
        layout, replace(with_range_ends(form, references), strict=form.strict or choices.strict), references
    )


def _with_normal_answers(layout: Layout) -> Layout:
    """A column of yes and blanks stays a tick box for later tables, in which a blank is then no."""

    def with_normal(at: int, question: Question) -> Question:
        texts = layout.block.column(at)[0]
        normal = (
            ""
            if layout.columns[at].holds_marks and not layout.columns[at].is_described
            else implied_normal(question, texts)
        )
        written = sorted({words.tidy(text) for text in texts} - {""})
        is_ticked = normal == words.NO and all(words.yes_or_no(words.fold(text)) == words.YES for text in written)
        source = replace(question.source, tick=written[0] if is_ticked else "")
        return replace(question, normal=normal, source=source) if normal else question

    return replace(
        layout, form=layout.form.with_questions(map(with_normal, layout.asked, layout.form.questions, strict=True))
    )


def _with_numbers_told_apart(layout: Layout, strict: bool) -> Layout:
    block = layout.block
    for at, question in zip(layout.asked, layout.form.questions, strict=True):
        if question.takes_numbers and layout.columns[at].is_described:
            texts, which = block.column(at)
            block = block.with_column(at, with_numbers_told_apart(question, texts, strict), which)
    return replace(layout, block=block)


def _read[AnyLabelled: Labelled[Any]](
    layout: Layout, read: Callable[[Reader, Block, Categories, Labels], AnyLabelled]
) -> AnyLabelled:
    try:
        return read(
            Reader(layout.table, layout.form.questions, layout.asked),
            layout.block,
            layout.form.categories,
            layout.labels,
        )
    except FileError as error:
        raise _advised(error) from None


def _answered[AnyLabelled: Labelled[Any]](
    layout: Layout, rows: AnyLabelled, answered: Flags
) -> tuple[Form, AnyLabelled]:
    """The rows that say something. A new category whose rows were all left out, such as a footer's, is none."""
    block, form = layout.block, layout.form
    written = np.array([bool(text.strip()) for text in block.texts])[block.codes[~answered][:, layout.asked]].any(
        axis=1
    )
    layout.skipped[Skip.BLANK] = block.lines[~answered][~written].tolist()
    layout.skipped[Skip.ONLY_DONT_KNOWS] = block.lines[~answered][written].tolist()
    rows = rows.take(np.flatnonzero(answered))
    if not len(rows):
        raise FileError(layout.table.path, "no_usable_row")
    if layout.labels.category is None:
        return form, rows
    kept = np.union1d(np.arange(layout.given), rows.categories)
    return checked(form.with_categories(form.categories[c] for c in kept)), replace(
        rows, categories=np.searchsorted(kept, rows.categories)
    )


def _imported[AnyLabelled: Labelled[Any]](layout: Layout, form: Form, rows: AnyLabelled) -> Imported[AnyLabelled]:
    table, roles = layout.table, layout.roles
    by_column: dict[int, list[Question]] = {}
    for at, question in zip(layout.asked, form.questions, strict=True):
        by_column.setdefault(at, []).append(question)
    readings = [
        _reading(layout.columns[at], role, by_column.get(at, []))
        for at, role in roles.items()
        if table.header[at] or role != "empty"
    ]
    skipped = {cause: lines for cause, lines in layout.skipped.items() if lines}
    unread = {at for at, role in roles.items() if role not in ("empty", "category", "name", "note", PRIORITY)}
    is_whole_export = (
        layout.keys is not None and table.line == 1 and not skipped and unread <= {*by_column, table.find(KEY_COLUMN)}
    )
    return Imported(form, rows, readings, skipped, layout.keys, is_whole_export)


def _reading(column: Column, role: str, questions: list[Question]) -> ColumnReading:
    unknown = {
        text: count
        for text, count in column.unusual_dont_knows.items()
        if (questions[0].read(text) == words.DONT_KNOW if questions else role == "constant")
    }
    return ColumnReading(column.header, _role_of(questions[0]) if questions else role, questions, unknown)


def _advised(error: FileError) -> FileError:
    """Add the options that would let an import read a cell."""
    if error.kind == "not_an_answer" or any(advice.kind == "cell_takes" for advice in error.advice):
        return error.advising(Message("correct_the_cell"))
    if error.kind == "ambiguous_number" and "," in error.details["text"]:
        return error.advising(Message("name_the_decimal"))
    return error


def _role_of(question: Question) -> str:
    return (
        "multi-select"
        if question.source.item
        else "tick box"
        if question.source.is_box and not question.normal
        else question.kind
    )


def read_test_table(table: Table, form: Form) -> Examples:
    """A labelled table's rows, read strictly by the form."""
    reader, block = reader_for(table, form.questions), table.whole()
    category = table.find(form.categories.column or "category", "category")
    if category is None:
        raise table.fault(Message("no_column_to_test"))
    block = with_a_category(block, category, form, len(table.header), {})
    return labelled_examples(reader, block, form.categories, Labels(category))

"""From a user's table to a form and its examples."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Generic, Literal

import numpy as np

from kbshell.errors import FileError, Message
from kbshell.model import words
from kbshell.model.bands import choose_bands, rebanded, with_bands, with_chosen_bands, with_range_ends
from kbshell.model.categories import Categories
from kbshell.model.cell import BLANK
from kbshell.model.cell_text import is_cell
from kbshell.model.definition import Form
from kbshell.model.descriptions import References
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Question
from kbshell.model.rows import AnyLabelled, Examples, Flags
from kbshell.storage.schema import PRIORITY, checked, priority_column
from kbshell.tables.blocks import Block
from kbshell.tables.cells import Reader, reader_for
from kbshell.tables.column_questions import Choices, extended, first_row, fresh_values, questions_of
from kbshell.tables.columns import QUESTION_ROLES, Column, commonest_spellings, natural
from kbshell.tables.described_columns import implied_normal, is_described, named_answers, with_shared_ends_moved
from kbshell.tables.labelled import Labels, labelled_examples, labelled_references
from kbshell.tables.roundtrip import KEY_COLUMN
from kbshell.tables.table import Table

# A category may well be called "unknown", so only these count as none.
_NO_CATEGORY = ("", "?", "-", "–", "—", "n/a", "na", "#n/a", "nan", "null", words.DONT_KNOW)
_MAY_HAVE_OPTIONS = ("choice", "constant", "multi-select")


class Skip(StrEnum):
    """Why a row was left out. Programs see these values, so they stay as they are."""

    SECOND_HEADER = "a second header row"
    NO_CATEGORY = "no category"
    BLANK = "no answers"
    ONLY_DONT_KNOWS = "only don't-knows"
    ALREADY_THERE = "already there"


Skipped = dict[Skip, list[int]]


class CategoryUnclear(FileError):
    """More than one column, or none, could be the category. The detail `candidates` has the likely ones."""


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
class Imported(Generic[AnyLabelled]):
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
    layout = _layout(table, known, choices, "cases" if labels else "unlabelled")
    examples = _read(layout, labelled_examples)
    form, examples = _answered(layout, examples, np.asarray(examples.rows.real.any(axis=1)))
    if not known:
        form = with_bands(form, {q: choose_bands(v, examples.categories) for q, v in examples.rows.numbers.items()})
    return _imported(layout, form, rebanded(form, examples))


def read_descriptions(table: Table, known: Form | None, choices: Choices) -> Imported[References]:
    """As `read_cases`, for a table of references."""
    layout = _layout(table, known, choices, "references")
    references = _read(layout, labelled_references)
    says_something = references.rows.each(lambda _, cell: cell != BLANK and cell.answer != words.DONT_KNOW)
    form, references = _answered(layout, references, np.asarray(says_something.any(axis=1)))
    if not known:
        form = with_chosen_bands(form, references)
    return _imported(
        layout, replace(with_range_ends(form, references), strict=form.strict or choices.strict), references
    )


@dataclass(frozen=True, eq=False)
class _Layout:
    """What each column of a table is for. `block` has the rows with a category, and `asked` each question's column.

    The form's first categories were `given`, and aren't the table's own.
    """

    table: Table
    block: Block
    form: Form
    given: int
    columns: list[Column]
    roles: dict[int, str]
    asked: list[int]
    labels: Labels
    keys: dict[int, str] | None
    skipped: Skipped


def _layout(
    table: Table, known: Form | None, choices: Choices, holds: Literal["references", "cases", "unlabelled"]
) -> _Layout:
    """The new categories of cases are in alphabetical order, and not that of their first rows. What is each case's own
    never becomes options."""
    block = table.whole()
    if not len(block):
        raise FileError(table.path, "no_rows")
    key = table.find(KEY_COLUMN)
    keys = None if key is None else dict(zip(block.lines.tolist(), block.cells(key), strict=True))
    unknowns = tuple(dict.fromkeys([*(known.questions[0].dont_know if known else ()), *choices.dont_know]))
    columns = raw = [_column(table, block, position, unknowns, choices) for position in range(len(table.names))]
    used = reader_for(table, known.questions).columns if known else []
    fixed = {} if key is None else {key: "id"}
    if holds == "references":
        questions = dict(zip(used, known.questions, strict=True)) if known else {}
        columns = _as_described(table, raw, questions, unknowns, choices)
        priority = table.find(priority_column(known) if known else PRIORITY)
        if priority is not None and not raw[priority].strays("number") and not _is_told(table, priority, choices):
            fixed[priority] = PRIORITY
    roles = _roles(table, columns, choices, holds == "cases") | fixed
    category = None if holds == "unlabelled" else _category_column(table, columns, roles, used, known, choices)
    if category is None and (ignored := table.find(choices.category or "category")) is not None and ignored not in used:
        roles[ignored] = "dropped"
    if known:
        asked = [
            (at, extended(table, block, q, columns[at], choices)) for at, q in zip(used, known.questions, strict=True)
        ]
        roles |= {at: "not a question here" for at, role in roles.items() if role in QUESTION_ROLES}
    else:
        others = [column for column in columns if column.position != category]
        asked = questions_of(table, others, roles, _with_decimal(columns, roles, choices))
    for n, (at, question) in enumerate(asked if holds == "references" else ()):
        if not known and not columns[at].holds_marks and (normal := implied_normal(question, raw[at].spellings)):
            tick = (
                raw[at].options[0]
                if raw[at].role == "tick box" and question.accepts(raw[at].options[0]) and normal == words.NO
                else ""
            )
            asked[n] = at, replace(question, normal=normal, source=replace(question.source, tick=tick))
        if question.takes_numbers and key is None and columns[at].is_described:
            texts, which = block.column(at)
            block = block.with_column(at, with_shared_ends_moved(question, texts), which)
    nameless = Form(table.path.stem, Categories(("1", "2")), Questionnaire())
    form = (known or nameless).with_questions(replace(question, dont_know=unknowns) for _, question in asked)
    skipped = {Skip.SECOND_HEADER: [line for line, _ in table.header_rows[1:]]}
    if category is not None:
        form = _with_categories(table, block, form, known, raw[category], choices, holds == "cases")
        block = _with_a_category(block, category, form, len(table.header), skipped)
        roles[category] = "category"
    name, note, priority = (
        next((at for at, role in roles.items() if role == wanted), None) for wanted in ("name", "note", PRIORITY)
    )
    given = len(choices.ranked or (known.categories if known else ()))
    labels = Labels(category, name, note, priority)
    return _Layout(table, block, checked(form), given, columns, roles, [at for at, _ in asked], labels, keys, skipped)


def _as_described(
    table: Table, raw: list[Column], known: dict[int, Question], unknowns: Sequence[str], choices: Choices
) -> list[Column]:
    """The columns of references, each with the answers that its cells name in place of the cells."""
    as_choice, as_lists = (set(map(table.column_named, names)) for names in (choices.choice, choices.multi))
    candidates = [
        c
        for c in raw
        if c.role not in ("name", "note", "timestamp") and c.position not in as_lists and not c.holds_marks
    ]
    described = any(is_described(text) or not text.strip() for column in candidates for text in column.spellings)
    columns = list(raw)
    for column in (column for column in candidates if column.role != "number" or column.strays("number")):
        at, options = column.position, choices.option if column.role in _MAY_HAVE_OPTIONS else ()
        cells, question = column.spellings, known.get(at)
        if question:
            cells = Counter(
                {text: count for text, count in cells.items() if text in options or not is_cell(question, text)}
            )
        whole = (*choices.option, *unknowns, *(question.choices if question else ()))
        named = named_answers(cells, described, whole, at in as_choice or bool(question and question.choices))
        if named != column.spellings and (column.real or question or any(map(is_described, cells))):
            columns[at] = replace(column.holding(named, unknowns, options), is_described=True)
    return columns


def _is_told(table: Table, position: int, choices: Choices) -> bool:
    told = (choices.category, *choices.keep, *choices.drop, *choices.choice, *choices.number)
    return position in map(table.column_named, filter(None, told))


def _with_decimal(columns: list[Column], roles: dict[int, str], choices: Choices) -> Choices:
    """Only numbers such as 1,234 need the mark stored, and it may differ in the next file."""
    numbers = [word for column in columns if roles[column.position] == "number" for word in column.real]
    if choices.decimal or not any(re.fullmatch(r"-?\d{1,3},\d{3}", word) for word in numbers):
        return choices
    return replace(choices, decimal=words.decimal_mark(numbers))


def _read(layout: _Layout, read: Callable[[Reader, Block, Categories, Labels], AnyLabelled]) -> AnyLabelled:
    try:
        return read(
            Reader(layout.table, layout.form.questions, layout.asked),
            layout.block,
            layout.form.categories,
            layout.labels,
        )
    except FileError as error:
        raise _advised(error) from None


def _answered(layout: _Layout, rows: AnyLabelled, answered: Flags) -> tuple[Form, AnyLabelled]:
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


def _imported(layout: _Layout, form: Form, rows: AnyLabelled) -> Imported[AnyLabelled]:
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


def _column(table: Table, block: Block, position: int, unknowns: Sequence[str], choices: Choices) -> Column:
    """An --option belongs only to choices. Among yes and no, or numbers, NA is still don't know."""
    column = Column.of(block, position, table.names[position], unknowns)
    told = position in map(table.column_named, choices.choice)
    if choices.option and (told or not column.real or column.role in _MAY_HAVE_OPTIONS):
        return Column.of(block, position, column.header, unknowns, choices.option)
    return column


def _reading(column: Column, role: str, questions: list[Question]) -> ColumnReading:
    unknown = {
        text: count
        for text, count in column.unusual_dont_knows.items()
        if (questions[0].read(text) == words.DONT_KNOW if questions else role == "constant")
    }
    return ColumnReading(column.header, _role_of(questions[0]) if questions else role, questions, unknown)


def _advised(error: FileError) -> FileError:
    """Add the options that would let an import read a cell."""
    if error.kind in ("not_an_answer", "not_a_cell"):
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


def _roles(table: Table, columns: list[Column], choices: Choices, observed: bool) -> dict[int, str]:
    roles: dict[int, str] = {column.position: column.role for column in columns}
    roles |= {c.position: "free text" for c in columns if observed and c.role == "choice" and c.names_each_row}
    for own in ("name", "note"):  # There is room for one of each.
        roles |= dict.fromkeys([at for at, role in roles.items() if role == own][1:], "free text")
    for at in map(table.column_named, choices.keep):
        if roles[at] not in QUESTION_ROLES:
            roles[at] = "choice" if columns[at].strays("number") else "number"
    told = {"choice": choices.choice, "number": choices.number, "multi-select": choices.multi, "dropped": choices.drop}
    return roles | {table.column_named(name): role for role, names in told.items() for name in names}


def _category_column(
    table: Table, columns: list[Column], roles: dict[int, str], used: list[int], known: Form | None, choices: Choices
) -> int:
    if choices.category:
        position = table.column_named(choices.category)
        if position in used:
            raise FileError(table.path, "question_as_category", name=choices.category)
        return position
    named = table.find((known and known.categories.column) or "category", "category")
    if named is not None and named not in used:
        return named
    others = [
        c
        for c in columns
        if roles[c.position] not in ("yes/no", "tick box", "empty", "dropped", PRIORITY) and c.position not in used
    ]
    if len(others) > 1:
        others = [c for c in others if roles[c.position] not in ("id", "timestamp", "note", "constant")] or others
    if len(others) != 1:
        unclear = CategoryUnclear(
            table.path,
            "which_category" if others else "no_likely_category",
            candidates=[column.header for column in others],
        )
        raise unclear.advising(Message("name_the_category"))
    return others[0].position


def _with_categories(
    table: Table, block: Block, form: Form, known: Form | None, column: Column, choices: Choices, sort: bool
) -> Form:
    ranked, absent = choices.ranked, set(_NO_CATEGORY) - set(map(words.fold, choices.option))
    spelled = ((name, words.fold(name)) for name in commonest_spellings(column.spellings))
    found = [name for name, word in spelled if word not in absent and not words.is_error(word)]
    found = sorted(found, key=natural) if sort else found
    before = tuple(ranked) or (known.categories.names if known else ())
    if ranked and known and set(map(words.fold, known.categories)) - set(map(words.fold, ranked)):
        raise FileError(table.path, "ranked_incomplete", categories=known.categories.names)
    is_ranked = bool(ranked) or form.categories.ranked
    fresh = fresh_values(table, block, column, found, before)
    if fresh and is_ranked:
        raise table.fault(Message("not_a_grade", name=fresh[0]), first_row(block, column, fresh[0]), column.position)
    if len(before) + len(fresh) < 2:
        raise FileError(table.path, "one_category", name=column.header)
    header = form.categories.column or ("" if words.fold(column.header) == "category" else column.header)
    return replace(form, categories=Categories((*before, *fresh), is_ranked, header))


def _with_a_category(block: Block, position: int, form: Form, width: int, skipped: Skipped) -> Block:
    texts, which = block.column(position)
    absent = set(_NO_CATEGORY) - set(map(words.fold, form.categories))
    missing = np.array([words.fold(text) in absent for text in texts], bool)[which]
    # A row that is a cell or two short has probably lost a separator, which is reported. A footer is shorter.
    missing &= ~((block.widths > max(2, width / 2)) & (block.widths < width - 1)) & (block.widths <= width)
    skipped[Skip.NO_CATEGORY] = block.lines[missing].tolist()
    return block.take(~missing)


def read_test_table(table: Table, form: Form) -> Examples:
    """A labelled table's rows, read strictly by the form."""
    reader, block = reader_for(table, form.questions), table.whole()
    category = table.find(form.categories.column or "category", "category")
    if category is None:
        raise table.fault(Message("no_column_to_test"))
    block = _with_a_category(block, category, form, len(table.header), {})
    return labelled_examples(reader, block, form.categories, Labels(category))

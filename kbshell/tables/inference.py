"""From a user's table to a form and its examples."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import StrEnum

import numpy as np

from kbshell.errors import FileError, Message
from kbshell.model import words
from kbshell.model.bands import choose_bands, rebanded, with_bands
from kbshell.model.categories import Categories
from kbshell.model.definition import Form
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Question, Source, spreadsheet_error
from kbshell.model.rows import Examples
from kbshell.storage.schema import checked, is_id, make_id
from kbshell.tables.blocks import Block
from kbshell.tables.cells import Reader, labelled, reader_for
from kbshell.tables.columns import QUESTION_ROLES, Column, commonest_spellings, natural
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
class Choices:
    """What the user says about a table. Columns are named by header, id or letter."""

    category: str = ""
    ranked: Sequence[str] = ()
    keep: Sequence[str] = ()
    drop: Sequence[str] = ()
    choice: Sequence[str] = ()
    number: Sequence[str] = ()
    multi: Sequence[str] = ()
    dont_know: Sequence[str] = ()
    option: Sequence[str] = ()
    decimal: words.Decimal = ""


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
class Imported:
    """`skipped` holds the rows that were left out, by cause. An exported table has `keys`, by row, and
    `is_whole_export` if nothing else in it was left out."""

    form: Form
    examples: Examples
    readings: list[ColumnReading]
    skipped: Skipped
    keys: dict[int, str] | None
    is_whole_export: bool


def read_labelled(
    table: Table, known: Form | None, choices: Choices, observed: bool = False, labels: bool = True
) -> Imported:
    """Read a table by a known form, which gains its new categories and options, or else by a form inferred from it.

    `observed` rows are cases: their new categories are in alphabetical order, and not that of their first rows, and
    what is each one's own never becomes options. Without `labels`, the table has no categories, and every example is
    given the first.
    """
    block = table.whole()
    if not len(block):
        raise FileError(table.path, "no_rows")
    key = table.find(KEY_COLUMN)
    keys = None if key is None else dict(zip(block.lines.tolist(), block.cells(key), strict=True))
    unknowns = tuple(dict.fromkeys([*(known.questions[0].dont_know if known else ()), *choices.dont_know]))
    columns = [_column(table, block, position, unknowns, choices) for position in range(len(table.names))]
    roles = _roles(table, columns, choices, observed) | ({} if key is None else {key: "id"})
    used = reader_for(table, known.questions).columns if known else []
    category = _category_column(table, columns, roles, used, known, choices) if labels else None
    if not labels and (ignored := table.find(choices.category or "category")) is not None and ignored not in used:
        roles[ignored] = "dropped"
    if known:
        asked = [
            (at, _extended(table, block, q, columns[at], choices)) for at, q in zip(used, known.questions, strict=True)
        ]
        roles |= {at: "not a question here" for at, role in roles.items() if role in QUESTION_ROLES}
    else:
        numbers = [word for column in columns if roles[column.position] == "number" for word in column.real]
        if any("," in word for word in numbers) and not choices.decimal:
            # Only numbers such as 1,234 need the mark stored, and it may differ in the next file.
            needed = any(re.fullmatch(r"-?\d{1,3},\d{3}", word) for word in numbers)
            choices = replace(choices, decimal=words.decimal_mark(numbers) if needed else "")
        asked = _questions(table, [column for column in columns if column.position != category], roles, choices)
    nameless = Form(table.path.stem, Categories(("1", "2")), Questionnaire())
    form = (known or nameless).with_questions(replace(question, dont_know=unknowns) for _, question in asked)
    skipped = {Skip.SECOND_HEADER: [line for line, _ in table.header_rows[1:]]}
    if category is not None:
        form = _with_categories(table, block, form, known, columns[category], choices, observed)
        block = _with_a_category(block, category, form, len(table.header), skipped)
        roles[category] = "category"
    form = checked(form)
    name, note = (next((at for at, role in roles.items() if role == wanted), None) for wanted in ("name", "note"))
    try:
        examples = labelled(
            Reader(table, form.questions, [at for at, _ in asked]), block, form.categories, category, name, note
        )
    except FileError as error:
        raise _advised(error) from None
    blank = ~examples.rows.real.any(axis=1)
    written = np.array([bool(text.strip()) for text in block.texts])[block.codes[blank][:, [at for at, _ in asked]]]
    skipped[Skip.BLANK] = block.lines[blank][~written.any(axis=1)].tolist()
    skipped[Skip.ONLY_DONT_KNOWS] = block.lines[blank][written.any(axis=1)].tolist()
    examples = examples.take(np.flatnonzero(~blank))
    if not len(examples):
        raise FileError(table.path, "no_usable_row")
    if category is not None:
        form, examples = _without_unused(form, examples, len(choices.ranked or (known.categories if known else ())))
    if not known:
        form = with_bands(form, {q: choose_bands(v, examples.categories) for q, v in examples.rows.numbers.items()})
    by_column: dict[int, list[Question]] = {}
    for (at, _), question in zip(asked, form.questions, strict=True):
        by_column.setdefault(at, []).append(question)
    readings = [
        _reading(columns[at], role, by_column.get(at, []))
        for at, role in roles.items()
        if table.header[at] or role != "empty"
    ]
    skipped = {cause: rows for cause, rows in skipped.items() if rows}
    unread = {at for at, role in roles.items() if role != "empty"} - {*by_column, category, name, note, key}
    is_whole_export = keys is not None and table.line == 1 and not skipped and not unread
    return Imported(form, rebanded(form, examples), readings, skipped, keys, is_whole_export)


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
    if error.kind == "not_an_answer":
        return error.advising(Message("correct_the_cell"))
    if error.kind == "ambiguous_number" and "," in error.details["text"]:
        return error.advising(Message("name_the_decimal"))
    return error


def _role_of(question: Question) -> str:
    return "multi-select" if question.source.item else "tick box" if question.source.is_box else question.kind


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
        if roles[c.position] not in ("yes/no", "tick box", "empty", "dropped") and c.position not in used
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
    fresh = _fresh(table, block, column, found, before)
    if fresh and is_ranked:
        raise table.fault(Message("not_a_grade", name=fresh[0]), _first_row(block, column, fresh[0]), column.position)
    if len(before) + len(fresh) < 2:
        raise FileError(table.path, "one_category", name=column.header)
    header = form.categories.column or ("" if words.fold(column.header) == "category" else column.header)
    return replace(form, categories=Categories((*before, *fresh), is_ranked, header))


def _without_unused(form: Form, examples: Examples, given: int) -> tuple[Form, Examples]:
    """A new category whose rows were all left out, such as a footer's, is none. The first ones were `given`."""
    kept = np.union1d(np.arange(given), examples.categories)
    form = checked(form.with_categories(form.categories[c] for c in kept))
    return form, replace(examples, categories=np.searchsorted(kept, examples.categories))


def _with_a_category(block: Block, position: int, form: Form, width: int, skipped: Skipped) -> Block:
    texts, which = block.column(position)
    absent = set(_NO_CATEGORY) - set(map(words.fold, form.categories))
    missing = np.array([words.fold(text) in absent for text in texts], bool)[which]
    # A row that is a cell or two short has probably lost a separator, which is reported. A footer is shorter.
    missing &= ~((block.widths > max(2, width / 2)) & (block.widths < width - 1)) & (block.widths <= width)
    skipped[Skip.NO_CATEGORY] = block.lines[missing].tolist()
    return block.take(~missing)


def _fresh(table: Table, block: Block, column: Column, found: list[str], before: Sequence[str]) -> list[str]:
    """The values that are new. One that is a slip away from a known one is reported, not added."""
    folded = {words.fold(name): name for name in before}
    fresh = [name for name in found if words.fold(name) not in folded]
    for name in fresh:
        for close in get_close_matches(words.fold(name), folded, n=1, cutoff=0.85):
            if re.sub(r"\d", "", close) != re.sub(r"\d", "", words.fold(name)) and column.real[words.fold(name)] < 3:
                cause = Message("probable_slip", name=name, close=folded[close])
                raise table.fault(cause, _first_row(block, column, name), column.position)
    return fresh


def _first_row(block: Block, column: Column, value: str) -> int:
    return int(block.lines[list(map(words.fold, block.cells(column.position))).index(words.fold(value))])


def _extended(table: Table, block: Block, question: Question, column: Column, choices: Choices) -> Question:
    if question.takes_numbers and choices.decimal:
        return replace(question, decimal=choices.decimal)
    if not question.choices:
        return question
    unread = [
        option for option in column.options if not question.accepts(option) or question.read(option) == words.DONT_KNOW
    ]
    fresh = _fresh(table, block, column, sorted(unread, key=natural), question.choices)
    return replace(question, choices=(*question.choices, *fresh))


def _questions(
    table: Table, columns: list[Column], roles: dict[int, str], choices: Choices
) -> list[tuple[int, Question]]:
    """Each question, with its column."""
    asked = [column for column in columns if roles[column.position] in QUESTION_ROLES]
    for column in asked:
        if words.is_error(words.fold(column.header)):
            raise table.fault(spreadsheet_error(column.header), position=column.position)
        if not table.header[column.position]:
            raise table.fault(Message("nameless_column"), position=column.position)
        if roles[column.position] == "choice" and len(column.options) < 2:
            raise table.fault(Message("one_option"), position=column.position)
    if not asked:
        raise FileError(table.path, "no_answer_columns")
    found = [
        (c.position, q)
        for c in asked
        for q in _column_questions(c, roles[c.position], table.groups[c.position], choices)
    ]
    # Plain headers keep their own ids, and the others are served in an order that no column move changes.
    ids: dict[int, str] = {}
    taken = {words.fold(name) for name in table.names}
    for i in sorted(range(len(found)), key=lambda i: found[i][1].text):
        text = found[i][1].text
        ids[i] = text if is_id(text) else make_id(found[i][1].id, taken - {words.fold(text)})
        taken.add(ids[i])
    return [(at, _named(question, ids[i])) for i, (at, question) in enumerate(found)]


def _named(question: Question, id: str) -> Question:
    column = "" if question.source.column == id else question.source.column
    return replace(question, id=id, source=replace(question.source, column=column))


def _column_questions(column: Column, role: str, group: str, choices: Choices) -> list[Question]:
    """A column's questions, whose `id` is so far only the text to make one from."""
    header = column.header
    plain = Question(header, header, source=Source(header))
    if role == "choice":
        return [replace(plain, kind="choice", choices=tuple(sorted(column.options, key=natural)))]
    if role == "number":
        return [replace(plain, kind="number", decimal=choices.decimal, source=Source(header, unit=column.unit))]
    if role == "tick box" and column.cross:
        tick = next(option for option in column.options if option not in words.DASHES)
        return [replace(plain, source=Source(header, tick=tick, cross=column.cross))]
    if role == "tick box":
        titled = re.fullmatch(r"(.+?)(?: \[(.+)\]|(?::| -) (.+))", header)
        group = group or (titled[1] if titled else "")
        short = f"{make_id(titled[1], ())[:16]} {titled[2] or titled[3]}" if titled else header
        return [replace(plain, id=short, source=Source(header, tick=column.options[0], group=group))]
    if role == "multi-select":
        separator = column.separator or next((s for s in ";|\n" if any(s in text for text in column.spellings)), ",")
        stem = "_".join(make_id(header, ()).split("_")[:2])
        return [
            Question(
                f"{stem} {item}", f"{header.rstrip(':')}: {item}", source=Source(header, item=item, separator=separator)
            )
            for item in column.items(separator)
        ]
    return [plain]


def read_test_table(table: Table, form: Form) -> Examples:
    """A labelled table's rows, read strictly by the form."""
    reader, block = reader_for(table, form.questions), table.whole()
    category = table.find(form.categories.column or "category", "category")
    if category is None:
        raise table.fault(Message("no_column_to_test"))
    block = _with_a_category(block, category, form, len(table.header), {})
    return labelled(reader, block, form.categories, category, None, None)

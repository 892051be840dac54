"""What each column of a user's table is for: a question, the category, a name, or nothing."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal

import numpy as np

from kbshell.errors import FileError, Message
from kbshell.model import words
from kbshell.model.categories import Categories
from kbshell.model.cell_text import is_cell
from kbshell.model.definition import Form
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Question
from kbshell.storage.schema import PRIORITY, checked, priority_column
from kbshell.tables.blocks import Block
from kbshell.tables.cells import reader_for
from kbshell.tables.column_questions import Choices, extended, first_row, fresh_values, questions_of
from kbshell.tables.columns import QUESTION_ROLES, Column, commonest_spellings, natural
from kbshell.tables.described_columns import is_described, named_answers
from kbshell.tables.labelled import Labels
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


@dataclass(frozen=True, eq=False)
class Layout:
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


def layout_of(
    table: Table, known: Form | None, choices: Choices, holds: Literal["references", "cases", "unlabelled"]
) -> Layout:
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
    nameless = Form(table.path.stem, Categories(("1", "2")), Questionnaire())
    form = (known or nameless).with_questions(replace(question, dont_know=unknowns) for _, question in asked)
    skipped = {Skip.SECOND_HEADER: [line for line, _ in table.header_rows[1:]]}
    if category is not None:
        form = _with_categories(table, block, form, known, raw[category], choices, holds == "cases")
        block = with_a_category(block, category, form, len(table.header), skipped)
        roles[category] = "category"
    name, note, priority = (
        next((at for at, role in roles.items() if role == wanted), None) for wanted in ("name", "note", PRIORITY)
    )
    given = len(choices.ranked or (known.categories if known else ()))
    labels = Labels(category, name, note, priority)
    return Layout(table, block, checked(form), given, columns, roles, [at for at, _ in asked], labels, keys, skipped)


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
    texts = (text for column in candidates for text in column.spellings)
    described = choices.strict or choices.first_hit or any(is_described(text) or not text.strip() for text in texts)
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
        if named.counts != column.spellings and (column.real or question or any(map(is_described, cells))):
            columns[at] = replace(column, is_described=True, in_ranges=named.in_ranges).holding(
                named.counts, unknowns, options
            )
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


def _column(table: Table, block: Block, position: int, unknowns: Sequence[str], choices: Choices) -> Column:
    """An --option belongs only to choices. Among yes and no, or numbers, NA is still don't know."""
    column = Column.of(block, position, table.names[position], unknowns)
    told = position in map(table.column_named, choices.choice)
    if choices.option and (told or not column.real or column.role in _MAY_HAVE_OPTIONS):
        return Column.of(block, position, column.header, unknowns, choices.option)
    return column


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
    return replace(
        form, categories=Categories((*before, *fresh), is_ranked, header, "" if ranked else form.categories.best)
    )


def with_a_category(block: Block, position: int, form: Form, width: int, skipped: Skipped) -> Block:
    texts, which = block.column(position)
    absent = set(_NO_CATEGORY) - set(map(words.fold, form.categories))
    missing = np.array([words.fold(text) in absent for text in texts], bool)[which]
    # A row that is a cell or two short has probably lost a separator, which is reported. A footer is shorter.
    missing &= ~((block.widths > max(2, width / 2)) & (block.widths < width - 1)) & (block.widths <= width)
    skipped[Skip.NO_CATEGORY] = block.lines[missing].tolist()
    return block.take(~missing)

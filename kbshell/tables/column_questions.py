"""The questions that a table's columns make, and what the user says about them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from kbshell.errors import FileError, Message
from kbshell.model import words
from kbshell.model.questions import Question, Source, spreadsheet_error
from kbshell.storage.schema import is_id, make_id
from kbshell.tables.blocks import Block
from kbshell.tables.columns import QUESTION_ROLES, Column, natural
from kbshell.tables.described_columns import second_option
from kbshell.tables.table import Table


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
    ordered: Sequence[str] = ()
    dont_know: Sequence[str] = ()
    option: Sequence[str] = ()
    decimal: words.Decimal = ""
    strict: bool = False
    first_hit: bool = False


def extended(table: Table, block: Block, question: Question, column: Column, choices: Choices) -> Question:
    if question.takes_numbers and choices.decimal:
        return replace(question, decimal=choices.decimal)
    if not question.choices or question.of:
        return question
    unread = [
        option for option in column.options if not question.accepts(option) or question.read(option) == words.DONT_KNOW
    ]
    fresh = fresh_values(table, block, column, sorted(unread, key=natural), question.choices)
    return replace(question, choices=(*question.choices, *fresh))


def questions_of(
    table: Table, columns: list[Column], roles: dict[int, str], choices: Choices
) -> list[tuple[int, Question]]:
    """Each question, with its column."""
    asked = [column for column in columns if roles[column.position] in QUESTION_ROLES]
    for column in asked:
        if words.is_error(words.fold(column.header)):
            raise table.fault(spreadsheet_error(column.header), position=column.position)
        if not table.header[column.position]:
            raise table.fault(Message("nameless_column"), position=column.position)
        if roles[column.position] == "choice" and len(column.options) < (1 if column.is_described else 2):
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
        return [
            replace(
                plain, kind="choice", choices=(*sorted(column.options, key=natural), *second_option(column.options))
            )
        ]
    if role == "number":
        return [replace(plain, kind="number", decimal=choices.decimal, unit=column.unit)]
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


def fresh_values(table: Table, block: Block, column: Column, found: list[str], before: Sequence[str]) -> list[str]:
    """The values that are new. One that is a slip away from a known one is reported, not added."""
    folded = {words.fold(name): name for name in before}
    fresh = [name for name in found if words.fold(name) not in folded]
    for name in fresh:
        for close in get_close_matches(words.fold(name), folded, n=1, cutoff=0.85):
            if re.sub(r"\d", "", close) != re.sub(r"\d", "", words.fold(name)) and column.real[words.fold(name)] < 3:
                cause = Message("probable_slip", name=name, close=folded[close])
                raise table.fault(cause, first_row(block, column, name), column.position)
    return fresh


def first_row(block: Block, column: Column, value: str) -> int:
    """The first with this value or, in a column of descriptions, with a cell that names it."""
    cells, word = list(map(words.fold, block.cells(column.position))), words.fold(value)
    return int(
        block.lines[cells.index(word) if word in cells else next(i for i, cell in enumerate(cells) if word in cell)]
    )

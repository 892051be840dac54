"""What all items share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NoReturn

from kbshell.authoring.draft import Draft
from kbshell.authoring.revision import Origins
from kbshell.errors import Error, Message
from kbshell.model.cell import Cell
from kbshell.model.cell_text import FREQUENCIES, read_cell, write_cell
from kbshell.model.definition import Definition
from kbshell.model.questions import Question
from kbshell.model.words import YES
from kbshell.storage.schema import checked

Fields = Mapping[str, str]
CELL, PREMISE, ANSWER = "cell.", "if.", "answer."
"""A field about one question is named by one of these and the question's id."""


class Gone(Error):
    """The item was removed, or can't be recognised any more."""


def _never(*_: object) -> NoReturn:
    raise Gone("item_gone")


@dataclass(frozen=True)
class ItemKind:
    """An item is named by its key. `add` returns the keys of what it made, and `change`, which is given only the
    fields that differ, the key that the item then has. `read` raises Gone."""

    read: Callable[[Draft, str], Fields] = _never
    name: Callable[[Fields], Message] = _never
    add: Callable[[Draft, Fields], Sequence[str]] = _never
    change: Callable[[Draft, str, Fields], str] = _never
    remove: Callable[[Draft, str], object] = _never


def flag(value: bool) -> str:
    return YES if value else ""


def by_question(fields: Fields, prefix: str) -> dict[str, str]:
    return {name.removeprefix(prefix): value for name, value in fields.items() if name.startswith(prefix)}


def cell_field(question: Question, cell: Cell) -> str:
    """With the options in the question's order, so that equal cells have equal text."""
    if not question.takes_numbers:
        cell = replace(cell, parts=tuple(sorted(cell.parts, key=lambda part: question.state(str(part)))))
    return write_cell(question, cell)


def cells_in(draft: Draft, fields: Fields, prefix: str) -> dict[str, Cell]:
    """By id. A fault names its question in words."""
    cells = {}
    for id, text in by_question(fields, prefix).items():
        with about(question := draft.form.questions.named(id)):
            if text in FREQUENCIES and not (question.is_binary or question.spells(text)):
                raise Error("frequency_alone")
            cells[id] = read_cell(question, text)
    return cells


@contextmanager
def about(question: Question) -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise Error("about_question", question=question.text, cause=error) from None


def put(draft: Draft, definition: Definition, origins: Origins | None = None) -> None:
    """One step of an edit, which will have a summary of its own."""
    draft.apply(Message("edits", edits=[]), replace(definition, form=checked(definition.form)), origins)


def moved[T](items: Sequence[T], item: T, position: str) -> list[T]:
    """`position` counts from 1."""
    if not (position.isdecimal() and 1 <= int(position[:9]) <= len(items)):
        raise Error("bad_position", most=len(items))
    others = [each for each in items if each != item]
    others.insert(int(position) - 1, item)
    return others

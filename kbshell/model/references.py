"""References: the descriptions of answers that an expert vouches for.

Many at once are `References`. One at a time, for editing and showing, each is a `Reference`.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from kbshell.errors import Error, Message
from kbshell.model import words
from kbshell.model.cell import BLANK
from kbshell.model.cell_text import cell_value
from kbshell.model.definition import Definition, Form
from kbshell.model.descriptions import NO_PRIORITY, References
from kbshell.model.questions import Answer


@dataclass(frozen=True)
class Reference:
    """Its `id` stays the same through all of a draft's edits and saves. Its `row` in references.csv, as a spreadsheet
    shows it, changes when another is added or removed above it. Its `answers` are a plain cell's answer, and any other
    cell's text."""

    id: str
    row: int
    name: str
    category: str
    answers: dict[str, Answer]
    note: str
    priority: float | None = None

    @classmethod
    def at(cls, form: Form, references: References, i: int) -> Reference:
        cells, priority = references.rows.cells(i), float(references.rows.priorities[i])
        return cls(
            references.ids[i],
            references.lines[i],
            references.names[i],
            form.categories[references.categories[i]],
            {question.id: cell_value(question, cell) for question, cell in zip(form.questions, cells, strict=True)},
            references.notes[i],
            None if priority == NO_PRIORITY else priority,
        )

    @property
    def cells(self) -> list[Answer]:
        """In the order of references.csv."""
        return [self.name, *self.answers.values(), self.category, self.note]


Which = Reference | int | str
"""A reference itself, or its id, row or name."""


def each_reference(form: Form, references: References) -> list[Reference]:
    return [Reference.at(form, references, i) for i in range(len(references))]


def identified(form: Form, references: References) -> References:
    """With an id for each that has none. It is made from the content, so the same files always give the same ids.

    Exported workbooks carry these ids, so the way they are made must not change.
    """
    if all(references.ids):
        return references
    ids, taken = list(references.ids), set(references.ids)
    for i in (i for i, id in enumerate(references.ids) if not id):
        reference = Reference.at(form, references, i)
        content = reference.cells if reference.priority is None else [*reference.cells, reference.priority]
        digest = hashlib.sha256(ascii(content).encode()).hexdigest()[:10]
        ids[i] = next(id for twin in count(1) if (id := f"r{digest}-{twin}") not in taken)
        taken.add(ids[i])
    return replace(references, ids=ids)


def position_of(references: References, which: Which) -> int:
    given = which.id if isinstance(which, Reference) else str(which)
    word = words.fold(given)
    matches = [
        i for i, (id, row) in enumerate(zip(references.ids, references.lines, strict=True)) if word in (id, str(row))
    ]
    matches = matches or [i for i, name in enumerate(references.names) if word and words.fold(name) == word]
    if len(matches) > 1:
        raise Error("several_references", rows=[references.lines[i] for i in matches], name=given)
    if not matches:
        raise Error("no_reference", name=given, known=references.names)
    return matches[0]


def reference_faults(definition: Definition) -> Iterator[tuple[list[int], Message]]:
    """The references that could never get their category, as their positions and the cause."""
    form, references, descriptions = definition.form, definition.references, definition.references.rows
    for i in np.flatnonzero(descriptions.each(lambda _, cell: cell.answer == words.DONT_KNOW).all(axis=1)).tolist():
        yield [i], Message("all_unknown")
    for i in np.flatnonzero(descriptions.each(lambda _, cell: cell == BLANK).all(axis=1)).tolist():
        yield [i], Message("all_blank")
    for i in (
        np.flatnonzero(~descriptions.is_plain | (descriptions.priorities != NO_PRIORITY)).tolist()
        if definition.is_textbook
        else ()
    ):
        yield [i], Message("not_plain", method=definition.method.name)
    first: dict[bytes, int] = {}
    for i, key in enumerate(descriptions.meanings(form.questions).tolist()):
        twin = first.setdefault(key, i)
        if references.categories[twin] != references.categories[i]:
            names = [form.categories[references.categories[j]] for j in (twin, i)]
            pairs = zip(descriptions.cells(twin), descriptions.cells(i), strict=True)
            by_band = any(one != other and isinstance(one.answer, float) for one, other in pairs)
            yield [twin, i], Message("same_band" if by_band else "contradiction", categories=names)

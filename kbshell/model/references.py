"""References: the answer sets that an expert vouches for.

Many at once are `Examples`, which trainers take. One at a time, for editing and showing, each is a `Reference`.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from kbshell.errors import Error, Message
from kbshell.model import words
from kbshell.model.definition import Form
from kbshell.model.questions import Answer
from kbshell.model.rows import Examples, row_keys


@dataclass(frozen=True)
class Reference:
    """Its `id` stays the same through all of a draft's edits and saves. Its `row` in references.csv, as a spreadsheet
    shows it, changes when another is added or removed above it."""

    id: str
    row: int
    name: str
    category: str
    answers: dict[str, Answer]
    note: str

    @classmethod
    def at(cls, form: Form, references: Examples, i: int) -> "Reference":
        answers = form.questions.answers_in(references.rows, i)
        category = form.categories[references.categories[i]]
        return cls(references.ids[i], references.lines[i], references.names[i], category, answers, references.notes[i])

    @property
    def cells(self) -> list[Answer]:
        """In the order of references.csv."""
        return [self.name, *self.answers.values(), self.category, self.note]


Which = Reference | int | str
"""A reference itself, or its id, row or name."""


def each_reference(form: Form, references: Examples) -> list[Reference]:
    return [Reference.at(form, references, i) for i in range(len(references))]


def identified(form: Form, references: Examples) -> Examples:
    """With an id for each that has none. It is made from the content, so the same files always give the same ids.

    Exported workbooks carry these ids, so the way they are made must not change.
    """
    if all(references.ids):
        return references
    ids, taken = list(references.ids), set(references.ids)
    for i in (i for i, id in enumerate(references.ids) if not id):
        digest = hashlib.sha256(ascii(Reference.at(form, references, i).cells).encode()).hexdigest()[:10]
        ids[i] = next(id for twin in count(1) if (id := f"r{digest}-{twin}") not in taken)
        taken.add(ids[i])
    return replace(references, ids=ids)


def position_of(references: Examples, which: Which) -> int:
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


def reference_faults(form: Form, references: Examples) -> Iterator[tuple[list[int], Message]]:
    """The references that no method could reproduce, as their positions and the cause."""
    rows = references.rows
    for i in np.flatnonzero(~rows.real.any(axis=1)).tolist():
        yield [i], Message("all_unknown")
    first: dict[bytes, int] = {}
    for i, key in enumerate(row_keys(rows.states).tolist()):
        twin = first.setdefault(key, i)
        if references.categories[twin] != references.categories[i]:
            names = [form.categories[references.categories[j]] for j in (twin, i)]
            same = rows.answers(form.questions, twin) == rows.answers(form.questions, i)
            yield [twin, i], Message("contradiction" if same else "same_band", categories=names)

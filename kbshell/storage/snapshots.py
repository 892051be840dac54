"""A trained system as plain data, so that a consultation can be explained after any edit or upgrade."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

import msgspec
import numpy as np

from kbshell.errors import Error
from kbshell.model.definition import Form
from kbshell.model.ground_rules import Rules
from kbshell.model.questions import Question
from kbshell.model.rows import Examples, Rows
from kbshell.model.scorecard import Scorecard, slot_offsets
from kbshell.model.system import System
from kbshell.storage.schema import Entry, FormEntry, Invalid, convert, entry_of, form_of, to_plain

Points = list[Annotated[int, msgspec.Meta(ge=-(2**52), le=2**52)]]


class _Scorecard(Entry, kw_only=True):
    scale: Annotated[float, msgspec.Meta(gt=0)]
    bias: Points
    points: list[Points]
    terms: list[list[tuple[int, int]]] = []
    term_points: list[Points] = []


class _Reference(Entry, kw_only=True):
    name: str = ""
    category: str
    answers: list[str | float]
    note: str = ""


class _Snapshot(Entry, kw_only=True):
    form: FormEntry
    scorecard: _Scorecard | None = None
    rules: str = ""
    references: list[_Reference]
    reach: float = 0.0
    fingerprint: str = ""


def to_snapshot(system: System) -> Any:
    card, marks = system.scorecard, system.landmarks
    scorecard = (
        None
        if card is None
        else _Scorecard(
            scale=card.scale,
            bias=card.bias.tolist(),
            points=card.points.tolist(),
            terms=[list(term) for term in card.terms],
            term_points=card.term_points.tolist(),
        )
    )
    references = [
        _Reference(
            name=marks.names[i],
            category=system.categories[marks.categories[i]],
            answers=[answer for answer in marks.rows.answers(system.questions, i) if answer is not None],
            note=marks.notes[i],
        )
        for i in range(len(marks))
    ]
    snapshot = _Snapshot(
        form=entry_of(system.form),
        scorecard=scorecard,
        rules=system.rules.source,
        references=references,
        reach=system.reach,
        fingerprint=system.fingerprint,
    )
    return to_plain(snapshot)


def from_snapshot(data: Any, compile_rules: Callable[[str, Form], Rules]) -> System:
    """Raises Invalid if the data isn't a whole snapshot."""
    snapshot = convert(data, _Snapshot)
    form, references = form_of(snapshot.form), snapshot.references
    try:
        answer_sets = [
            [Question.read(*pair) for pair in zip(form.questions, reference.answers, strict=True)]
            for reference in references
        ]
        categories = [form.categories.position(reference.category) for reference in references]
        landmarks = replace(
            Examples.unnamed(Rows.of(form.questions, answer_sets), categories),
            names=[reference.name for reference in references],
            notes=[reference.note for reference in references],
        )
        card = _scorecard(snapshot.scorecard, form) if snapshot.scorecard else None
    except (Error, ValueError) as error:
        raise Invalid((), "snapshot_inconsistent", cause=error) from None
    rules = compile_rules(snapshot.rules, form)
    return System(form, card, rules, landmarks, snapshot.reach, fingerprint=snapshot.fingerprint)


def question_texts(data: Any) -> dict[str, str]:
    """By id. It takes far less than the whole system."""
    return {question.id: question.text for question in convert(data, _Snapshot).form.questions}


def _scorecard(entry: _Scorecard, form: Form) -> Scorecard:
    offsets, count = slot_offsets(form.questions), len(form.categories)
    sizes = dict(enumerate(np.diff(offsets).tolist()))
    for term in entry.terms:
        if not term or len(dict(term)) < len(term) or not all(0 <= state < sizes.get(q, 0) for q, state in term):
            raise Error("no_such_combination")
    return Scorecard(
        offsets,
        np.array(entry.points, np.int64).reshape(offsets[-1], count),
        np.array(entry.bias, np.int64).reshape(count),
        tuple(map(tuple, entry.terms)),
        np.array(entry.term_points, np.int64).reshape(len(entry.terms), count),
        entry.scale,
    )


def snapshot_id(snapshot: Any) -> str:
    """A short hash of a snapshot's content, whatever its layout in a file."""
    return hashlib.sha256(json.dumps(snapshot, sort_keys=True, separators=(",", ":")).encode()).hexdigest()[:20]

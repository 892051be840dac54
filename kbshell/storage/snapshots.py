"""A trained system as plain data, so that a consultation can be explained after any edit or upgrade."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Annotated, Any

import msgspec
import numpy as np

from kbshell.errors import Error, Message
from kbshell.model.bands import with_range_ends
from kbshell.model.cell_text import read_cell
from kbshell.model.definition import Form
from kbshell.model.descriptions import NO_PRIORITY, Descriptions, References
from kbshell.model.ground_rules import Rules
from kbshell.model.points import Points
from kbshell.model.references import each_reference
from kbshell.model.rows import Examples
from kbshell.model.scale import Scale
from kbshell.model.scorecard import KNOTS, Scorecard, slot_offsets
from kbshell.model.system import TYPICAL, System
from kbshell.model.tallies import Tallies
from kbshell.storage.schema import Entry, FormEntry, Invalid, convert, entry_of, form_of, to_plain

_Whole = list[Annotated[int, msgspec.Meta(ge=-(2**52), le=2**52)]]


class _Scorecard(Entry, kw_only=True):
    scale: Annotated[float, msgspec.Meta(gt=0)]
    bias: _Whole
    points: list[_Whole]
    terms: list[list[tuple[int, int]]] = []
    term_points: list[_Whole] = []
    sharpness: list[Annotated[float, msgspec.Meta(ge=0, le=1e9)]] = []


class _Tallies(Entry, kw_only=True):
    seen: list[_Whole]
    cases: _Whole


class _Scale(Entry, kw_only=True):
    best_is_last: bool
    directions: list[Annotated[int, msgspec.Meta(ge=-1, le=1)]]


class _Reference(Entry, kw_only=True):
    name: str = ""
    category: str
    answers: list[str | float]
    note: str = ""
    priority: float | None = None


class _Snapshot(Entry, kw_only=True):
    """`references` are complete answer sets, among them the typical cases. Those that decide by fitting are
    `descriptions` instead."""

    form: FormEntry
    scorecard: _Scorecard | None = None
    rules: str = ""
    references: list[_Reference]
    descriptions: list[_Reference] | None = None
    reach: float = 0.0
    fingerprint: str = ""
    tallies: _Tallies | None = None
    scale: _Scale | None = None
    cuts: list[float] = []
    parts: dict[str, Any] = {}


def to_snapshot(system: System) -> Any:
    card, marks, tallies, scale = system.scorecard, system.landmarks, system.tallies, system.scale
    scorecard = (
        None
        if card is None
        else _Scorecard(
            scale=card.scale,
            bias=card.bias.tolist(),
            points=card.points.tolist(),
            terms=[list(term) for term in card.terms],
            term_points=card.term_points.tolist(),
            sharpness=list(card.sharpness),
        )
    )
    references = [
        _Reference(
            name=each.name,
            category=each.category,
            answers=list(each.answers.values()),
            note=each.note,
            priority=each.priority,
        )
        for each in each_reference(system.form, marks)
    ]
    snapshot = _Snapshot(
        form=entry_of(system.form),
        scorecard=scorecard,
        rules=system.rules.source,
        references=references[len(system.references) :] if system.by_fit else references,
        descriptions=references[: len(system.references)] if system.by_fit else None,
        reach=system.reach,
        fingerprint=system.fingerprint,
        tallies=_Tallies(seen=tallies.seen.tolist(), cases=tallies.cases.tolist()) if tallies else None,
        scale=_Scale(best_is_last=scale.best_is_last, directions=list(scale.directions)) if scale else None,
        cuts=list(system.points.cuts) if system.points else [],
        parts={id: to_snapshot(part) for id, part in system.parts.items()},
    )
    return to_plain(snapshot)


def from_snapshot(data: Any, compile_rules: Callable[[str, Form], Rules]) -> System:
    """Raises Invalid if the data isn't a whole snapshot."""
    snapshot = convert(data, _Snapshot)
    form, by_fit = form_of(snapshot.form), snapshot.descriptions is not None
    written = [*(snapshot.descriptions or ()), *(each for each in snapshot.references if each.name != TYPICAL)]
    try:
        references = _references(written, form)
        form = with_range_ends(form, references)
        typical = _references([each for each in snapshot.references if each.name == TYPICAL], form)
        points = Points.of(form, snapshot.cuts) if snapshot.cuts else None
        card = points.scorecard if points else _scorecard(snapshot.scorecard, form) if snapshot.scorecard else None
        scale = _scale(snapshot.scale, form, References.joined([references, typical]))
        tallies = _tallies(snapshot.tallies, form) if snapshot.tallies else None
    except (Error, ValueError) as error:
        raise Invalid((), "snapshot_inconsistent", cause=error) from None
    parts = {id: from_snapshot(part, compile_rules) for id, part in snapshot.parts.items()}
    if {id: part.categories.names for id, part in parts.items()} != {q.id: q.choices for q in form.parts}:
        raise Invalid((), "snapshot_inconsistent", cause=Message("other_parts"))
    rules, cases = compile_rules(snapshot.rules, form), typical.typical(form.questions)
    return System(
        form,
        card,
        rules,
        references,
        cases,
        by_fit,
        snapshot.reach,
        fingerprint=snapshot.fingerprint,
        tries_dont_knows=bool(snapshot.fingerprint),
        tallies=tallies,
        scale=scale,
        points=points,
        parts=parts,
    )


def _references(entries: list[_Reference], form: Form) -> References:
    entries = sorted(entries, key=lambda entry: form.categories.position(entry.category))
    read = cache(lambda q, answer: read_cell(form.questions[q], answer))
    cells = [[read(*pair) for pair in zip(range(len(form.questions)), entry.answers, strict=True)] for entry in entries]
    priorities = [NO_PRIORITY if entry.priority is None else entry.priority for entry in entries]
    categories = [form.categories.position(entry.category) for entry in entries]
    references = References.unnamed(Descriptions.of(len(form.questions), cells, priorities), categories)
    return replace(references, names=[entry.name for entry in entries], notes=[entry.note for entry in entries])


def question_texts(data: Any) -> dict[str, str]:
    """By id. It takes far less than the whole system."""
    return {question.id: question.text for question in convert(data, _Snapshot).form.questions}


def _scorecard(entry: _Scorecard, form: Form) -> Scorecard:
    offsets, count = slot_offsets(form.questions), len(form.categories)
    sizes = dict(enumerate(np.diff(offsets).tolist()))
    for term in entry.terms:
        if not term or len(set(term)) < len(term) or not all(0 <= state < sizes.get(q, 0) for q, state in term):
            raise Error("no_such_combination")
    return Scorecard(
        offsets,
        np.array(entry.points, np.int64).reshape(offsets[-1], count),
        np.array(entry.bias, np.int64).reshape(count),
        tuple(map(tuple, entry.terms)),
        np.array(entry.term_points, np.int64).reshape(len(entry.terms), count),
        entry.scale,
        tuple(np.reshape(entry.sharpness, len(KNOTS)).tolist()) if entry.sharpness else (),
    )


def _tallies(entry: _Tallies, form: Form) -> Tallies:
    slots, count = slot_offsets(form.questions)[-1], len(form.categories)
    return Tallies(np.array(entry.seen, np.int64).reshape(slots, count), np.array(entry.cases, np.int64).reshape(count))


def _scale(entry: _Scale | None, form: Form, landmarks: References) -> Scale | None:
    """An earlier snapshot has none, and its landmarks tell."""
    if entry is None:
        return Scale.of(form, landmarks, Examples.none(form.questions)) if form.categories.ranked else None
    directions = (own * bool(question.ladder) for own, question in zip(entry.directions, form.questions, strict=True))
    return Scale(len(form.categories), entry.best_is_last, tuple(directions))


def snapshot_id(snapshot: Any) -> str:
    """A short hash of a snapshot's content, whatever its layout in a file."""
    return hashlib.sha256(json.dumps(snapshot, sort_keys=True, separators=(",", ":")).encode()).hexdigest()[:20]

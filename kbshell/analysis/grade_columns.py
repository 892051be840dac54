"""The columns that totals of points, and parts, add to a classified table."""

from collections.abc import Iterator

import numpy as np

from kbshell.model.hierarchy import Graded, Hierarchy
from kbshell.model.ranges import Cut, Range
from kbshell.model.rows import Flags, Floats
from kbshell.reasoning.doubts import Hinges, hinges, needs_search
from kbshell.tables.outputs import Coded

_OWN_HEADERS = ("verdict", "total", "tied", "possible", "also", "hinges_on", "advice", "conflict", "reason", "problem")


def totals_column(lows: Floats, highs: Floats, readable: Flags) -> Coded:
    """A range is written as in a reference's cell, which no spreadsheet takes for a date."""
    distinct, which = np.unique(np.column_stack([lows, highs]), axis=0, return_inverse=True)
    totals = [
        low if low == high else Range(Cut(low), Cut(high, above=True)).written() for low, high in distinct.tolist()
    ]
    return Coded([None, *totals], (which + 1) * readable)


def may_give_up(hierarchy: Hierarchy) -> bool:
    return needs_search(hierarchy.system) or any(map(may_give_up, hierarchy.parts.values()))


def part_headers(hierarchy: Hierarchy) -> Iterator[str]:
    """A part's id. It has "verdict" after it where that would pass for another column."""
    for id, part in hierarchy.parts.items():
        yield f"{id} verdict" if id in _OWN_HEADERS else id
        yield from [f"{id} total"] * bool(part.system.points)
        yield from (f"{id}.{header}" for header in part_headers(part))


def part_columns(hierarchy: Hierarchy, graded: Graded, wanted: Flags) -> Iterator[Coded]:
    for id, part in hierarchy.parts.items():
        decision, applies = graded.parts[id].decision, wanted & _applies(hierarchy, graded, id)
        yield Coded([None, *part.system.categories], (decision.categories + 1) * applies)
        if part.system.points:
            yield totals_column(*part.system.points.ranges(decision.situation), applies)
        yield from part_columns(part, graded.parts[id], applies)


def _applies(hierarchy: Hierarchy, graded: Graded, part: str) -> Flags:
    return ~graded.decision.situation.skipped.surely[:, hierarchy.system.questions.positions[part]]


def real_hinges(hierarchy: Hierarchy, graded: Graded, own: Hinges) -> Hinges:
    """Per real question. `own` are those of the system's own questions."""
    if not hierarchy.parts:
        return own
    found = Hinges(*np.zeros((2, len(graded.rows), len(hierarchy.questions)), bool))
    for flags, mine in zip(found, own, strict=True):
        flags[:, list(hierarchy.own.values())] = mine[:, list(hierarchy.own)]
    for id, part in hierarchy.parts.items():
        inner = graded.parts[id]
        doubts = real_hinges(part, inner, hinges(part.system, inner.rows, inner.decision.leaders))
        for flags, theirs in zip(found, doubts, strict=True):
            flags[:, hierarchy.places[id]] |= theirs & _applies(hierarchy, graded, id)[:, None]
    return Hinges(found.shown, found.suspected & ~found.shown)

"""Choosing the bands of number questions."""

import math
from dataclasses import replace
from typing import SupportsFloat

import numpy as np

from kbshell.model.cell import Cell
from kbshell.model.definition import Form
from kbshell.model.descriptions import References
from kbshell.model.questions import round_between
from kbshell.model.rows import Examples, Floats, Ints

_MOST_EVEN = 12
"""The most bands of even shares. A judgement: more would be hard to read, and have few examples each."""


def choose_bands(values: Floats, categories: Ints) -> tuple[float, ...]:
    """Cuts between the few values there are; or else where the categories clearly change, and at even shares."""
    known = ~np.isnan(values)
    distinct, which = np.unique(values[known], return_inverse=True)
    cuts = set(range(1, len(distinct)))
    if len(distinct) > _MOST_EVEN:
        counts = np.zeros((len(distinct), categories.max() + 1))
        np.add.at(counts, (which, categories[known]), 1)
        below = counts.sum(axis=1).cumsum()
        shares = int(np.clip(math.sqrt(below[-1]) / 2, 4, _MOST_EVEN))
        even = np.searchsorted(below, below[-1] * np.arange(1, shares) / shares) + 1
        cuts &= {*even.tolist(), *_clear_cuts(counts, 0, depth=4)}
    return tuple(cut_between(distinct[i - 1], distinct[i]) for i in sorted(cuts))


def cut_between(low: SupportsFloat, high: SupportsFloat) -> float:
    """A round cut that puts `low` in one band and `high` in the next. Between whole numbers it is whole."""
    low, high = float(low), float(high)
    cut = round_between(low, high)
    return high if cut == low or (low.is_integer() and high - low == 1) else cut


def _clear_cuts(counts: Floats, start: int, depth: int) -> list[int]:
    """Recursive cuts that save more bits in naming the categories than it takes to state them."""
    if len(counts) < 2 or not depth:
        return []
    left = counts.cumsum(axis=0)
    after = _bits(left[:-1]) + _bits(left[-1] - left[:-1])
    at = int(after.argmin()) + 1
    if _bits(left[-1]) - after[at - 1] <= math.log2(left[-1].sum()) + 2 * np.count_nonzero(left[-1]):
        return []
    return [*_clear_cuts(counts[:at], start, depth - 1), start + at, *_clear_cuts(counts[at:], start + at, depth - 1)]


def _bits(counts: Floats) -> Floats:
    bits: Floats = -(counts * np.log2(counts.clip(1) / counts.sum(axis=-1, keepdims=True))).sum(axis=-1)
    return bits


def with_bands(form: Form, bands: dict[int, tuple[float, ...]]) -> Form:
    return form.with_questions(
        replace(question, bands=bands.get(q, question.bands)) for q, question in enumerate(form.questions)
    )


def rebanded(form: Form, examples: Examples) -> Examples:
    """The same examples, with their numbers in the form's bands."""
    return Examples.like(examples, examples.rows.banded(form.questions))


def keeping_apart(form: Form, references: References) -> Form:
    """The form with the further cuts that it takes to tell references of different categories apart."""
    for q, values in plain_numbers(form, references).items():
        groups = np.unique(references.rows.meanings(form.questions), return_inverse=True)[1]
        sizes = np.bincount(groups)
        if (sizes == 1).all():
            break
        cuts, added = form.questions[q].cuts, set[float]()
        for group in np.flatnonzero(sizes > 1):
            members = (groups == group) & ~np.isnan(values)
            distinct = np.unique(values[members])
            held = [set(references.categories[members & (values == value)].tolist()) for value in distinct]
            for i in range(1, len(distinct)):
                if len(held[i - 1] | held[i]) > 1 and not any(
                    distinct[i - 1] < cut <= distinct[i] for cut in (*cuts, *added)
                ):
                    added.add(cut_between(distinct[i - 1], distinct[i]))
        form = with_bands(form, {q: tuple(sorted({*form.questions[q].bands, *added}))})
    return form


def plain_numbers(form: Form, references: References) -> dict[int, Floats]:
    """Per number question, each reference's number, or NaN where its cell doesn't give just one."""

    def number(cell: Cell) -> float:
        return cell.parts[0] if len(cell.parts) == 1 and isinstance(cell.parts[0], float) else math.nan

    columns = zip(form.questions, references.rows.columns, strict=True)
    return {
        q: np.array([*map(number, cells)])[which]
        for q, (question, (cells, which)) in enumerate(columns)
        if question.takes_numbers
    }


def with_range_ends(form: Form, references: References) -> Form:
    """The form whose numbers are also cut wherever a range ends."""
    numeric = (q for q, question in enumerate(form.questions) if question.takes_numbers)
    return replace(
        form, questions=form.questions.with_ends((q, cell) for q in numeric for cell in references.rows.columns[q][0])
    )


def with_chosen_bands(form: Form, references: References) -> Form:
    """With bands chosen afresh from the references' own numbers, for the questions to which they give any."""
    numbers = plain_numbers(form, references)
    return with_bands(
        form, {q: choose_bands(v, references.categories) for q, v in numbers.items() if not np.isnan(v).all()}
    )

"""Choosing the bands of number questions."""

import math
from dataclasses import replace

import numpy as np

from kbshell.model.definition import Form
from kbshell.model.questions import round_between
from kbshell.model.rows import Examples, Floats, Ints, row_keys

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


def cut_between(low: float, high: float) -> float:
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
    return replace(examples, rows=examples.rows.banded(form.questions))


def keeping_apart(form: Form, references: Examples) -> Form:
    """The form with the further cuts that it takes to tell references of different categories apart."""
    for q, values in references.rows.numbers.items():
        groups = np.unique(row_keys(rebanded(form, references).rows.states), return_inverse=True)[1]
        cuts = set(form.questions[q].bands)
        for group in np.flatnonzero(np.bincount(groups) > 1):
            members = (groups == group) & ~np.isnan(values)
            distinct = np.unique(values[members])
            held = [set(references.categories[members & (values == value)].tolist()) for value in distinct]
            for i in range(1, len(distinct)):
                if len(held[i - 1] | held[i]) > 1 and not any(distinct[i - 1] < cut <= distinct[i] for cut in cuts):
                    cuts.add(cut_between(distinct[i - 1], distinct[i]))
        form = with_bands(form, {q: tuple(sorted(cuts))})
    return form

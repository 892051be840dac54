"""The answer sets that a verdict is compared with: the references, or else each category's typical case."""

from dataclasses import replace

import numpy as np

from kbshell.model.definition import Definition
from kbshell.model.descriptions import References
from kbshell.model.distance import differences, typical
from kbshell.model.questions import UNKNOWN
from kbshell.model.rows import Examples, Flags, Ints, Rows, canonical_order
from kbshell.model.system import TYPICAL, System
from kbshell.model.tallies import CROWD

_SAMPLE = 2000
"""Cases enough for 20 to lie beyond the 99th in 100."""
_LEAST_REACH = 0.00005  # Rounds the share up, and keeps it above 0, which means that there are no cases.


def in_canonical_order(definition: Definition) -> References:
    """The references by category and then by their answers, whatever their order in the file."""
    references = definition.references
    by_cells = np.argsort(references.rows.identities(), kind="stable")
    states = definition.typical_references.rows.states[by_cells]
    return references.take(by_cells[canonical_order(states, references.categories[by_cells])])


def typical_cases(definition: Definition) -> Examples:
    """One for each category that has no reference, where its cases share anything."""
    cases, questions = definition.cases, definition.form.questions
    parts = [Examples.none(questions)]
    for c in np.setdiff1d(cases.categories, definition.references.categories).tolist():
        shared = _shared_answers(cases.rows.states[cases.categories == c])
        if (shared != UNKNOWN).any():
            parts.append(replace(Examples.unnamed(Rows.of_states(questions, shared[None]), [c]), names=[TYPICAL]))
    return Examples.joined(parts)


def reach(system: System, cases: Examples) -> float:
    """The share of its answers in which all but one case in 100 match the first landmark of its category."""
    if not len(cases):
        return 0.0
    marks, sample = system.landmarks.typical(system.questions), sampled(cases, _SAMPLE)
    sample = sample.take(np.flatnonzero(np.isin(sample.categories, marks.categories)))
    first = {c: i for i, c in reversed(list(enumerate(marks.categories.tolist())))}
    own = marks.rows.states[[first[c] for c in sample.categories.tolist()]]
    shares = differences(system.questions, sample.rows.states, own).mean(axis=1) if len(sample) else np.ones(1)
    return round(float(np.quantile(shares, 0.99, method="higher")) + _LEAST_REACH, 4)


def _shared_answers(states: Ints) -> Ints:
    """The commonest answers, less the rarest of them, until neither an answer nor the whole points to a few cases."""
    shared = typical(states)
    holders = (states == shared).sum(axis=0)
    shared[holders < CROWD] = UNKNOWN
    for q in np.argsort(holders, kind="stable"):
        if not 0 < (states == shared).all(axis=1).sum() < CROWD:
            break
        shared[q] = UNKNOWN
    return shared


def typical_example(rows: Rows, category: int) -> Examples:
    """The commonest answer to each question; for a number, the middle value of the commonest band."""
    states, numbers = typical(rows.states), {}
    for q, values in rows.numbers.items():
        in_band: Flags = rows.states[:, q] == states[q]
        numbers[q] = np.quantile(values[in_band], [0.5], method="lower") if states[q] else np.array([np.nan])
    return Examples.unnamed(Rows(states[None], numbers), [category])


def sampled(examples: Examples, most: int) -> Examples:
    """Evenly spaced examples, which don't depend on the order of their file."""
    order = canonical_order(examples.rows.states, examples.categories)
    return examples.take(order[np.linspace(0, len(order) - 1, min(most, len(order))).astype(int)])

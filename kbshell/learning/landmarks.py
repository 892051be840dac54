"""The answer sets that a verdict is compared with: the references, or else each category's typical case."""

import numpy as np

from kbshell.model.definition import Definition
from kbshell.model.distance import differences, typical
from kbshell.model.rows import Examples, Rows, canonical_order

TYPICAL = "typical case"
_SAMPLE = 2000


def landmarks(definition: Definition) -> tuple[Examples, float]:
    """The landmarks, and the share of its answers in which all but one case in 100 match one of its category."""
    references, cases = definition.references, definition.cases
    parts = [references.take(canonical_order(references.rows.states, references.categories))]
    for c in np.setdiff1d(cases.categories, references.categories).tolist():
        parts.append(typical_example(cases.rows.take(cases.categories == c), c, TYPICAL))
    marks = Examples.joined(parts)
    if not len(cases):
        return marks, 0.0
    sample = sampled(cases, _SAMPLE)
    first = {c: i for i, c in reversed(list(enumerate(marks.categories.tolist())))}
    own = marks.rows.states[[first[c] for c in sample.categories.tolist()]]
    shares = differences(definition.form.questions, sample.rows.states, own).mean(axis=1)
    return marks, round(float(np.quantile(shares, 0.99, method="higher")) + 0.00005, 4)


def typical_example(rows: Rows, category: int, name: str) -> Examples:
    """The commonest answer to each question; for a number, the middle value of the commonest band."""
    states = typical(rows.states)
    numbers = {
        q: np.quantile(values[rows.states[:, q] == states[q]], [0.5], method="lower")
        if states[q]
        else np.array([np.nan])
        for q, values in rows.numbers.items()
    }
    return Examples(Rows(states[None], numbers), np.array([category]), [name], [""], [0])


def sampled(examples: Examples, most: int) -> Examples:
    """Evenly spaced examples, which don't depend on the order of their file."""
    order = canonical_order(examples.rows.states, examples.categories)
    return examples.take(order[np.linspace(0, len(order) - 1, min(most, len(order))).astype(int)])

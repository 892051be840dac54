"""Test material for measuring accuracy: folds, wrong answers, and the uncertainty of a share."""

import math
from collections.abc import Sequence

import numpy as np

from kbshell.model.questions import UNKNOWN, Question
from kbshell.model.rows import Examples, Ints, Rows, canonical_order

FOLDS = 5
_Z = 1.96  # 95% of a normal distribution lies within this many standard deviations.


def folds(examples: Examples, seed: int = 0) -> Ints:
    """Each example's fold. Every category is spread evenly over them, whatever the order of the file."""
    order = canonical_order(examples.rows.states, examples.categories)
    order = order[np.random.default_rng(seed).permutation(len(order))]
    order = order[np.argsort(examples.categories[order], kind="stable")]
    fold = np.empty(len(order), np.intp)
    fold[order] = np.arange(len(order)) % FOLDS
    return fold


def can_cross_validate(examples: Examples) -> bool:
    """There must be 20 rows, most of them in a category that has others to learn from."""
    sizes = np.bincount(examples.categories)
    return len(examples) >= 20 and int(sizes[sizes >= 3].sum()) >= 0.75 * len(examples)


def with_wrong_answers(questions: Sequence[Question], rows: Rows, share: float, random: np.random.Generator) -> Rows:
    """A copy in which each real answer has that chance of being another real one."""
    sizes = np.array([len(question.options) for question in questions])
    wrong = (random.random(rows.states.shape) < share) & (rows.states != UNKNOWN) & (sizes > 1)
    shift = random.integers(1, sizes.clip(2), rows.states.shape)
    states = np.where(wrong, (rows.states - 1 + shift) % sizes + 1, rows.states).astype(np.int16)
    numbers = {
        q: np.where(wrong[:, q], questions[q].numbers_by_state.take(states[:, q]), values)
        for q, values in rows.numbers.items()
    }
    return Rows(states, numbers)


def wilson(right: int, total: int) -> tuple[float, float]:
    """The 95% interval for a share."""
    centre = right + _Z**2 / 2
    spread = _Z * math.sqrt(right * (total - right) / total + _Z**2 / 4)
    return max(0.0, (centre - spread) / (total + _Z**2)), min(1.0, (centre + spread) / (total + _Z**2))

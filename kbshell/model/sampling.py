"""All of a system's answer sets, or a fair sample when they are too many."""

import math
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from kbshell.model.questions import Answer, Question
from kbshell.model.rows import Ints, Rows

Domains = Sequence[Sequence[Answer]]


def answer_sets(questions: Sequence[Question], domains: Domains, most: int = 20_000) -> tuple[Rows, bool]:
    """The answer sets, and whether they are all there are. Wide questionnaires get a smaller sample."""
    sizes = [len(domain) for domain in domains]
    whole = math.prod(sizes) <= most
    if whole:
        picks = np.indices(sizes).reshape(len(sizes), -1).T
    else:
        picks = np.random.default_rng(0).integers(
            sizes, size=(max(500, min(most, 20 * most // len(sizes))), len(sizes))
        )
    return picked(questions, domains, picks), whole


def picked(questions: Sequence[Question], domains: Domains, picks: Ints) -> Rows:
    """Rows from each answer's position in its domain."""
    table = Rows.of(questions, list(zip_longest(*domains)))
    numbers = {q: values[picks[:, q]] for q, values in table.numbers.items()}
    return Rows(np.take_along_axis(table.states, picks, axis=0), numbers)

"""Which real answers are more favourable, by all the systems of a hierarchy that ask them."""

from typing import cast

import numpy as np

from kbshell.model.hierarchy import Hierarchy
from kbshell.model.questions import Answer
from kbshell.model.rows import Answers
from kbshell.model.sampling import Domains


def leanings_of(hierarchy: Hierarchy, q: int, answer: Answer) -> list[float]:
    """In each of those systems."""
    return [use.system.leanings.of_answer(use.q, answer) for use in hierarchy.uses[q]]


def gain(hierarchy: Hierarchy, q: int, before: Answer, after: Answer) -> float:
    return sum(leanings_of(hierarchy, q, after)) - sum(leanings_of(hierarchy, q, before))


def worst_first(hierarchy: Hierarchy, q: int) -> list[Answer]:
    """A question's real answers."""
    return sorted(hierarchy.domains[q][:-1], key=lambda answer: sum(leanings_of(hierarchy, q, answer)))


def leans(hierarchy: Hierarchy, q: int) -> bool:
    """Whether any of its answers is known to be better than another."""
    return any(any(leanings_of(hierarchy, q, answer)) for answer in hierarchy.domains[q])


def further(hierarchy: Hierarchy, q: int, now: Answer, way: int) -> list[Answer]:
    """The real answers that are better or, if `way` is -1, worse, and nowhere the opposite. The nearest come first.
    Where none is known to be, any may be."""
    if not leans(hierarchy, q):
        return [answer for answer in hierarchy.domains[q][:-1] if answer != now]
    before = np.array(leanings_of(hierarchy, q, now))
    gains = (
        (answer, way * (leanings_of(hierarchy, q, answer) - before)) for answer in worst_first(hierarchy, q)[::way]
    )
    return [answer for answer, each in gains if each.min() >= 0 < each.max()]


def all_further(hierarchy: Hierarchy, answers: Answers, way: int) -> Domains:
    """For each of a complete set of answers."""
    return [further(hierarchy, q, cast(Answer, answer), way) for q, answer in enumerate(answers)]


def without_fixed(hierarchy: Hierarchy, domains: Domains) -> Domains:
    return [[] if hierarchy.is_fixed(q) else answers for q, answers in enumerate(domains)]

"""The `margin` method on answer sets: a perceptron with terms for what weights alone miss."""

import hashlib
from dataclasses import replace

import numpy as np

from kbshell.learning import terms
from kbshell.learning.encoding import Encoding
from kbshell.learning.hiding import train_for_dont_know
from kbshell.learning.lesson import Lesson
from kbshell.learning.linear import Linear
from kbshell.learning.margin import margin, mend
from kbshell.learning.pruning import pruned
from kbshell.model.rows import thinned
from kbshell.model.scorecard import Scorecard

# These were set by trial on the tables of docs/benchmarks.md and ten others, for accuracy and short consultations.
ROUNDS = 5
"""How often terms are added and the perceptron is trained again, at most."""
TERMS_A_ROUND = 8
EVIDENCE = 2.0
"""The score that a term needs where no case is wrong."""
DOUBT = 40.0
"""What it needs besides, times the share of cases that are wrong."""
EVIDENCE_FROM_REFERENCES = 0.1
"""References have no noise, so almost any term that helps will do."""
FEW_REFERENCES = 0.02
"""References that are at most this share of the cases bind by fitting alone."""
_ROWS_FOR_TERMS = 40_000
"""A budget: the cases in which terms are sought."""


class CaseMemory:
    """What the last cases taught. Whoever trains again after each edit of the references keeps one."""

    def __init__(self) -> None:
        self._last: tuple[object, tuple[Scorecard, Linear]] | None = None

    def fit(self, cases: Lesson) -> tuple[Scorecard, Linear]:
        content = hashlib.sha256(cases.states.tobytes() + cases.categories.tobytes()).digest()
        key, last = (tuple(cases.questions), cases.method, content), self._last
        if last is None or last[0] != key:
            last = self._last = key, _fit(cases)
        return last[1]


def train_margin(lesson: Lesson, memory: CaseMemory | None) -> tuple[Scorecard, Linear]:
    """A few references among many cases would hardly move the weights, so they bind by fitting alone. What the
    cases teach can then be remembered while the references are edited."""
    is_case, y = ~lesson.binding, lesson.categories
    each_has_cases = np.bincount(y[is_case], minlength=lesson.count).all()
    if each_has_cases and lesson.binding.sum() <= FEW_REFERENCES * is_case.sum():
        cases = lesson if is_case.all() else lesson.take(is_case)
        return memory.fit(cases) if memory else _fit(cases)
    return _fit(lesson)


def _fit(lesson: Lesson) -> tuple[Scorecard, Linear]:
    if not lesson.binding.all():
        sample = lesson.take(thinned(len(lesson.states), _ROWS_FOR_TERMS))
        return train_for_dont_know(lesson, _with_terms(sample)[0])
    encoding, model = _with_terms(lesson)
    model = pruned(model, encoding, lesson, encoding.vectors(lesson.states))
    return encoding.scorecard(model), model


def _with_terms(lesson: Lesson) -> tuple[Encoding, Linear]:
    """Terms are added while the cases show a clear need, or until references alone can be separated."""
    encoding, y, presented = Encoding(lesson.questions, balanced=True), lesson.categories, lesson.presented
    for round_ in range(ROUNDS + 1):
        x = encoding.vectors(lesson.states)
        model = margin(x[presented], y[presented], lesson.options(x.shape[1]), lesson.count)
        if lesson.binding.all() and (mended := mend(model, x, y)):
            model = mended
            break
        if round_ == ROUNDS:
            break
        scores = model.scores(x)
        # Where many cases are wrong there is noise, and chance combinations would fit it.
        needed = (
            EVIDENCE_FROM_REFERENCES if lesson.binding.all() else EVIDENCE + DOUBT * (scores.argmax(axis=1) != y).mean()
        )
        fresh = terms.propose(lesson.states, x, scores, y, encoding.terms, TERMS_A_ROUND, needed)
        if not fresh:
            break
        encoding = replace(encoding, terms=(*encoding.terms, *fresh))
    return encoding, model

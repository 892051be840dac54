"""The default methods on answer sets: perceptrons with terms for what weights alone miss."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kbshell.learning import terms
from kbshell.learning.encoding import Encoding
from kbshell.learning.linear import Linear
from kbshell.learning.margin import Options, graded, margin, mend
from kbshell.model.definition import Method
from kbshell.model.questions import Question
from kbshell.model.rows import Flags, Floats, Ints
from kbshell.model.scorecard import Scorecard, wins

# These were set by trial on the tables of docs/benchmarks.md and ten others, for accuracy and short consultations.
ROUNDS = 5
"""How often terms are added and the perceptron is trained again, at most."""
TERMS_A_ROUND = 8
DROPOUT = 1.5
"""The share of inputs that is hidden, as a multiple of inputs per example. It is kept within the next two."""
LEAST_DROPOUT = 0.01
MOST_DROPOUT = 0.3
EVIDENCE = 2.0
"""The score that a term needs where no case is wrong."""
DOUBT = 40.0
"""What it needs besides, times the share of cases that are wrong."""
EVIDENCE_FROM_REFERENCES = 0.1
"""References have no noise, so almost any term that helps will do."""
NOISE = 0.5
"""Cases are noisy already, so pruning is tried on copies with only this much of the dropout's share swapped."""
SLACK = 0.1
"""By how much pruning may raise the share of errors, as a part of that share."""
TOLERANCE = 0.002
"""And by how much besides, so that a model with no errors can be pruned too."""
PRUNING_LIMITS = (0.33, 0.27, 0.22, 0.18, 0.14, 0.11, 0.08, 0.06, 0.04, 0.02)
"""The limits to try, as shares of the largest weight. The first that does no harm is taken."""
REFERENCE_WEIGHT = 3
"""How many cases a reference counts for."""
FEW_REFERENCES = 0.02
"""References that are at most this share of the cases bind by fitting alone."""


@dataclass(frozen=True, eq=False)
class Lesson:
    """What a method learns from. `binding` marks the references."""

    questions: Sequence[Question]
    states: Ints
    categories: Ints
    binding: Flags
    count: int
    method: Method

    def options(self, inputs: Floats) -> Options:
        """The fewer examples there are for each input, the more inputs are hidden."""
        dropout = min(MOST_DROPOUT, DROPOUT * inputs.shape[1] / len(inputs))
        return Options(
            self.method.c, self.method.passes, self.method.seed, dropout=dropout if dropout > LEAST_DROPOUT else 0.0
        )

    @property
    def presented(self) -> Ints | slice:
        """The rows of a pass. Among cases, a reference comes up several times."""
        if self.binding.all() or not self.binding.any():
            return slice(None)
        return np.repeat(np.arange(len(self.states)), np.where(self.binding, REFERENCE_WEIGHT, 1))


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
        kept = slice(None) if is_case.all() else is_case
        cases = replace(lesson, states=lesson.states[kept], categories=y[kept], binding=lesson.binding[kept])
        return memory.fit(cases) if memory else _fit(cases)
    return _fit(lesson)


def _fit(lesson: Lesson) -> tuple[Scorecard, Linear]:
    """Terms are added while the cases show a clear need, or until references alone can be separated."""
    encoding, y, presented = Encoding(lesson.questions, balanced=True), lesson.categories, lesson.presented
    for round_ in range(ROUNDS + 1):
        x = encoding.vectors(lesson.states)
        model = margin(x[presented], y[presented], lesson.options(x))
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
    model = _pruned(model, encoding, lesson, x)
    return encoding.scorecard(model), model


def _pruned(model: Linear, encoding: Encoding, lesson: Lesson, x: Floats) -> Linear:
    """Drop the weakest weights, as far as is hardly felt on noisy copies of the examples.

    A sparser scorecard settles after fewer questions, and gives shorter reasons.
    """
    random = np.random.default_rng(lesson.method.seed)
    rows = np.resize(random.permutation(len(x)), min(4000, max(1000, 8 * 10**6 // model.weights.size)))
    states, y = lesson.states[rows], lesson.categories[rows]
    swapped = random.random(states.shape) < lesson.options(x).dropout * (1 if lesson.binding.all() else NOISE)
    others = np.take_along_axis(states, random.integers(len(rows), size=states.shape), axis=0)
    trial = encoding.vectors(np.where(swapped, others, states))
    centre, size = trial.mean(axis=0), np.abs(model.weights)
    trial -= centre
    dense, level = trial @ model.weights.T.astype(np.float32), model.scores(centre)
    wrong = float(((dense + level).argmax(axis=1) != y).mean())
    allowed = wrong + min(SLACK * wrong, 0.6 * math.sqrt(wrong / len(x))) + min(TOLERANCE, 1 / len(x))
    references, own = x[lesson.binding], lesson.categories[lesson.binding]
    reproduced = wins(model.scores(references), own)
    for share in PRUNING_LIMITS:
        # Weights under the limit go, and those over three times the limit stay as they are.
        weights = np.sign(model.weights) * np.minimum(size, 1.5 * (size - share * size.max()).clip(0))
        scores = trial @ weights.T.astype(np.float32)
        stretch = float(dense.std() / scores.std()) if scores.any() else 1.0
        sparse = replace(model, weights=weights * stretch, bias=level - stretch * weights @ centre)
        accurate = ((scores * stretch + level).argmax(axis=1) != y).mean() <= allowed
        if accurate and wins(sparse.scores(references), own)[reproduced].all():
            return sparse
    return model


def train_graded(lesson: Lesson) -> tuple[Scorecard, Linear]:
    """Without cases, each answer is first held to the direction in which it goes with the grade."""
    encoding, y, binding = Encoding(lesson.questions, balanced=True), lesson.categories, lesson.binding
    x = encoding.vectors(lesson.states)
    model = graded(x[lesson.presented], y[lesson.presented], replace(lesson.options(x), dropout=0.0), lesson.count)
    if binding.any():
        ordered = np.array([bool(question.ladder) for question in lesson.questions])[encoding.owners]
        signs = np.sign(((y - y.mean()) @ x).round(4)) * ordered if binding.all() else None
        held = signs is not None and mend(model, x, y, signs)
        model = held or mend(model, x[binding], y[binding]) or model
    score = encoding.scorecard(replace(model, bias=np.sort(model.bias)[::-1]))
    # Doubled scores are even and the cuts are odd, so no score sits on a cut and grades never tie.
    grades = np.arange(lesson.count)
    bias = np.concatenate([[0], (2 * score.bias + 1).cumsum()])
    points = 2 * score.points * grades
    return replace(score, points=points, bias=bias, term_points=points[:0], scale=2 * score.scale), model

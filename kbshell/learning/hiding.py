"""Learning what don't know is worth from cases: each comes up whole, and again with some of its answers hidden."""

import math
from dataclasses import replace

import numpy as np

from kbshell.learning.calibration import fitted_sharpness
from kbshell.learning.encoding import Encoding
from kbshell.learning.lesson import Lesson
from kbshell.learning.linear import Linear
from kbshell.learning.margin import Options, margin
from kbshell.learning.pruning import pruned
from kbshell.model.questions import UNKNOWN
from kbshell.model.rows import thinned
from kbshell.model.scorecard import KNOTS, Scorecard

# These were set by trial, as those in default.py were.
WHOLE = 0.55
"""The share of the copies in which nothing is hidden."""
HIDDEN = (0.3, 0.6)
"""The least and the greatest share of its answers that any other copy loses."""
LEAD = 6
"""The margin. Copies are many, so they need less than the cases alone."""
DROPOUT = 0.7
"""Hiding answers spreads the weight too, so only this much of the usual dropout is kept."""
SHRINKAGE = 0.025
"""For a single case. Chance patterns fade with the square root of their number, and so does this."""
_MOST_COPIES = 32
_ROWS = 20_000
_INPUTS = 20_000_000
"""Budgets: the copies of all cases together, and those times their inputs. Each case comes up at least once."""

ENOUGH_FOR_CHANCES = 50
"""Fewer cases than this say too little of how often a verdict is right. A judgement."""
_FOLDS = 4
_PLENTY = 50
"""With this many cases for each input, the scores do as well on new cases as on their own, so none is held out."""
_JUDGED = 8000
"""A budget: the copies on which chances are fitted."""


def train_for_dont_know(lesson: Lesson, encoding: Encoding, options: Options) -> tuple[Scorecard, Linear]:
    """`encoding` and `options` are those that suit the whole cases."""
    counts = (
        np.bincount(column, minlength=question.state_count)[question.real_states] + 0.5
        for question, column in zip(lesson.questions, lesson.states.T, strict=True)
    )
    encoding = replace(encoding, usual=[each / each.sum() for each in counts])
    options = replace(options, dropout=options.dropout * DROPOUT, lead=LEAD)
    options = replace(options, shrinkage=SHRINKAGE / math.sqrt(len(lesson.states)))
    rows = min(_ROWS, _INPUTS // len(encoding.owners))
    copies = hidden_copies(lesson.take(lesson.presented), rows)
    x = encoding.vectors(copies.states)
    model = pruned(margin(x, copies.categories, options), encoding, copies, x)
    card = encoding.scorecard(model)
    if (~lesson.binding).sum() >= ENOUGH_FOR_CHANCES:
        card = replace(card, sharpness=_sharpness(lesson, encoding, options, model, rows))
    return card, model


def hidden_copies(lesson: Lesson, rows: int, whole: float = WHOLE, hidden: tuple[float, float] = HIDDEN) -> Lesson:
    """About this many `rows`, of which a share stays `whole`. A reference binds only there."""
    random, size = np.random.default_rng(lesson.method.seed), len(lesson.states)
    times = int(np.clip(rows // size, 1, _MOST_COPIES))
    copies = lesson.take(np.tile(np.arange(size), times))
    is_whole = (np.arange(times)[:, None] + random.random(size)).ravel() < whole * times
    shares = np.where(is_whole, 0, random.uniform(*hidden, len(is_whole))).astype(np.float32)
    copies.states[random.random(copies.states.shape, np.float32) < shares[:, None]] = UNKNOWN
    return replace(copies, binding=copies.binding & is_whole)


def _sharpness(lesson: Lesson, encoding: Encoding, options: Options, model: Linear, rows: int) -> tuple[float, ...]:
    """By cross-validation, with a smaller training run for each fold."""
    size = len(lesson.states)
    folds = 1 if size >= _PLENTY * len(encoding.owners) else _FOLDS
    parts = []
    for fold in range(folds):
        held_out = np.arange(size) % folds == fold
        if folds > 1:
            rest = hidden_copies(lesson.take(~held_out), rows // folds)
            model = margin(encoding.vectors(rest.states), rest.categories, replace(options, runs=1), lesson.count)
        cases = np.flatnonzero(held_out & ~lesson.binding)
        tests = hidden_copies(
            lesson.take(cases[thinned(len(cases), _JUDGED // folds)]), _JUDGED // folds, 1 / 4, (0, KNOTS[-1])
        )
        parts.append((model.scores(encoding.vectors(tests.states)), tests.states, tests.categories))
    scores, states, categories = map(np.concatenate, zip(*parts, strict=True))
    return fitted_sharpness(scores, states, categories, size)

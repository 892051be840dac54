"""Learning what don't know is worth from cases: each comes up whole, and again with some of its answers hidden."""

import math
from dataclasses import replace

import numpy as np

from kbshell.learning.calibration import ENOUGH_FOR_CHANCES, fitted_sharpness, sharpness_on, trial_copies
from kbshell.learning.encoding import Encoding
from kbshell.learning.lesson import Lesson
from kbshell.learning.linear import Linear
from kbshell.learning.margin import Options, margin
from kbshell.learning.pruning import pruned
from kbshell.model.scorecard import Scorecard

# These were set by trial, as those in default.py were.
WHOLE = 0.55
"""The share of the copies in which nothing is hidden."""
HIDDEN = (0.3, 0.6)
"""The least and the greatest share of its answers that any other copy loses."""
LEAD = 6
"""The margin. Copies are many, so they need less than the cases alone."""
DROPOUT = 0.7
"""Hiding answers spreads the weight too, so only this much of the usual dropout is kept."""
SHRINKAGE = 0.03
"""For a single case. Chance patterns fade with the square root of their number, and so does this."""
_ROWS = 20_000
_INPUTS = 20_000_000
"""Budgets: the copies of all cases together, and those times their inputs. Each case comes up at least once."""

_FOLDS = 4
_PLENTY = 50
"""With this many cases for each input, the scores do as well on new cases as on their own, so none is held out."""


def train_for_dont_know(lesson: Lesson, encoding: Encoding) -> tuple[Scorecard, Linear]:
    """`encoding` has the terms that the whole cases need."""
    options = lesson.options(len(encoding.owners) + len(encoding.terms))
    counts = (
        np.bincount(column, minlength=question.state_count)[question.real_states] + 0.5
        for question, column in zip(lesson.questions, lesson.states.T, strict=True)
    )
    encoding = replace(encoding, usual=[each / each.sum() for each in counts])
    options = replace(options, dropout=options.dropout * DROPOUT, lead=LEAD)
    options = replace(options, shrinkage=SHRINKAGE / math.sqrt(len(lesson.states)))
    rows = min(_ROWS, _INPUTS // len(encoding.owners))
    copies = lesson.take(lesson.presented).hidden_copies(rows, WHOLE, HIDDEN)
    x = encoding.vectors(copies.states)
    model = pruned(margin(x, copies.categories, options), encoding, copies, x)
    card = encoding.scorecard(model)
    cases = int((~lesson.binding).sum())
    if cases >= max(ENOUGH_FOR_CHANCES, _PLENTY * len(encoding.owners)):
        card = replace(card, sharpness=sharpness_on(card, lesson.take(~lesson.binding), cases))
    elif cases >= ENOUGH_FOR_CHANCES:
        card = replace(card, sharpness=_cross_validated(lesson, encoding, replace(options, runs=1), rows // _FOLDS))
    return card, model


def _cross_validated(lesson: Lesson, encoding: Encoding, options: Options, rows: int) -> tuple[float, ...]:
    """The sharpness, from a smaller training run for each fold of the cases."""
    cases, parts = np.flatnonzero(~lesson.binding), []
    for held_out in (cases[fold::_FOLDS] for fold in range(_FOLDS)):
        rest = lesson.take(np.delete(np.arange(len(lesson.states)), held_out)).hidden_copies(rows, WHOLE, HIDDEN)
        model = margin(encoding.vectors(rest.states), rest.categories, options, lesson.count)
        tests = trial_copies(lesson.take(held_out))
        parts.append((model.scores(encoding.vectors(tests.states)), tests.states, tests.categories))
    scores, states, categories = map(np.concatenate, zip(*parts, strict=True))
    return fitted_sharpness(scores, states, categories, len(cases))

"""Dropping weak weights. A sparser scorecard settles after fewer questions, and gives shorter reasons."""

import math
from dataclasses import replace

import numpy as np

from kbshell.learning.encoding import Encoding
from kbshell.learning.lesson import Lesson
from kbshell.learning.linear import Linear
from kbshell.model.rows import Floats
from kbshell.model.scorecard import wins

# These were set by trial, as those in default.py were.
NOISE = 0.5
"""Cases are noisy already, so pruning is tried on copies with only this much of the dropout's share swapped."""
SLACK = 0.1
"""By how much pruning may raise the share of errors, as a part of that share."""
TOLERANCE = 0.002
"""And by how much besides, so that a model with no errors can be pruned too."""
PRUNING_LIMITS = (0.33, 0.27, 0.22, 0.18, 0.14, 0.11, 0.08, 0.06, 0.04, 0.02)
"""The limits to try, as shares of the largest weight. The first that does no harm is taken."""


def pruned(model: Linear, encoding: Encoding, lesson: Lesson, x: Floats) -> Linear:
    """Drop the weakest weights, as far as is hardly felt on noisy copies of the examples."""
    random = np.random.default_rng(lesson.method.seed)
    rows = np.resize(random.permutation(len(x)), min(4000, max(1000, 8 * 10**6 // model.weights.size)))
    states, y = lesson.states[rows], lesson.categories[rows]
    swapped = random.random(states.shape) < lesson.options(x.shape[1]).dropout * (1 if lesson.binding.all() else NOISE)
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

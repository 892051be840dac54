"""What a lead in points is worth as a chance, judged on answer sets that the scores weren't trained on."""

import numpy as np

from kbshell.learning.lesson import Lesson
from kbshell.model.rows import Floats, Ints, thinned
from kbshell.model.scorecard import KNOTS, Scorecard, nearness_to_knots, softmax

ENOUGH_FOR_CHANCES = 50
"""Fewer cases than this say too little of how often a verdict is right. A judgement."""
_ROWS = 2000
"""A budget: the trial copies of one set of examples."""
_STEPS = 12
"""Of Newton's method, which needs about eight."""


def trial_copies(examples: Lesson) -> Lesson:
    """A quarter are whole, and the others have any share of don't-knows that the KNOTS cover."""
    return examples.take(thinned(len(examples.states), _ROWS)).hidden_copies(_ROWS, 1 / 4, (0, KNOTS[-1]))


def sharpness_on(card: Scorecard, examples: Lesson, observed: int) -> tuple[float, ...]:
    """For examples that are too many for the card to have learned them by heart."""
    tests = trial_copies(examples)
    return fitted_sharpness(card.scores(tests.states) / card.scale, tests.states, tests.categories, observed)


def fitted_sharpness(scores: Floats, states: Ints, categories: Ints, observed: int) -> tuple[float, ...]:
    """The `Scorecard.sharpness` with the least log loss. The rows are copies of this many `observed` examples.

    One more example is taken to be of any category, so that a clean record isn't taken for certainty.
    """
    spread, count = float(scores.std(axis=1).mean()) or 1.0, scores.shape[1]
    scores, nearness = scores / spread, nearness_to_knots(states)
    own = (scores[np.arange(len(scores)), categories] * observed + scores.mean(axis=1)) / (observed + 1)
    sharpness = np.zeros(len(KNOTS))
    for _ in range(_STEPS):
        chances = softmax(scores * (nearness @ sharpness)[:, None])
        expected = (chances * scores).sum(axis=1)
        variance = (chances * scores**2).sum(axis=1) - expected**2
        curvature = nearness.T @ (nearness * variance[:, None]) + np.eye(len(KNOTS)) / count
        sharpness = (sharpness + np.linalg.solve(curvature, nearness.T @ (own - expected)).clip(-2, 2)).clip(0)
    return tuple((sharpness / spread).tolist())

"""What a lead in points is worth as a chance, judged on answer sets that the scores weren't trained on."""

import numpy as np

from kbshell.model.rows import Floats, Ints
from kbshell.model.scorecard import KNOTS, nearness_to_knots, softmax

_STEPS = 12
"""Of Newton's method, which needs about eight."""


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

"""The reference nearest to an answer set, and whether even that one is far."""

from dataclasses import dataclass

import numpy as np

from kbshell.model.distance import differences
from kbshell.model.outcome import Leaders
from kbshell.model.questions import OPEN
from kbshell.model.rows import Ints, thinned
from kbshell.model.system import System

_FAR = 1 / 3
"""The share of differing answers that is far. A judgement, not a measurement."""
_SAMPLE = 40
"""A budget: this many references are compared with each other."""


@dataclass(frozen=True)
class Closest:
    """A position in the system's landmarks, and the asked questions in which it differs."""

    index: int
    distance: float
    differs: list[int]
    far: bool


def closest(system: System, states: Ints, outcome: Leaders) -> Closest | None:
    """Among equally near references, one of a leading category is preferred.

    A category with too few cases to have a typical one can't be compared with, so there is none for its verdicts.
    """
    landmarks, asked = system.landmarks, states != OPEN
    if not len(landmarks) or not asked.any():
        return None
    if system.has_cases and outcome and not np.isin(outcome, landmarks.categories).any():
        return None
    apart = differences(system.questions, states, landmarks.rows.states)
    distances = apart.sum(axis=1).round(9)
    index = int(np.lexsort((~np.isin(landmarks.categories, outcome), distances))[0])
    distance = float(distances[index])
    return Closest(index, distance, np.flatnonzero(apart[index]).tolist(), distance > _usual(system, states))


def _usual(system: System, states: Ints) -> float:
    """The greatest distance that isn't far.

    That is a third of the asked answers, or less if the references are typically closer than that to each
    other. It is never under one answer, nor under what the knowledge base's own cases show.
    """
    asked = states != OPEN
    sample = system.landmarks.rows.states[thinned(len(system.landmarks), _SAMPLE)]
    pairs = len(sample) * (len(sample) - 1)
    spread = differences(system.questions, sample[:, None], sample)[..., asked].sum() / pairs if pairs else np.inf
    return float(max(1.0, min(_FAR * asked.sum(), spread), system.reach * asked.sum()))

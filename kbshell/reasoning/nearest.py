"""The reference that an answer set fits, or else the nearest."""

from dataclasses import dataclass

import numpy as np

from kbshell.model.cell import Cell
from kbshell.model.descriptions import Descriptions
from kbshell.model.distance import differences
from kbshell.model.outcome import Leaders
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import OPEN, UNKNOWN
from kbshell.model.rows import Floats, Ints
from kbshell.model.situation import Situation
from kbshell.model.system import System


@dataclass(frozen=True)
class Closest:
    """A position in the system's landmarks, and the asked questions in which it differs."""

    index: int
    distance: float
    differs: list[int]
    fits: bool


def closest(system: System, situation: Situation, outcome: Leaders, leading_first: bool = False) -> Closest | None:
    """Where references decide by fitting, and with `leading_first`, it is one of a leading category. Otherwise such a
    one is only preferred among the equally near.

    A category with too few cases to have a typical one can't be compared with, so there is none for its verdicts.
    """
    landmarks, states = system.landmarks, situation.rows.states[0]
    leading = np.isin(landmarks.categories, outcome)
    if not len(landmarks) or (states == OPEN).all() or (system.has_cases and outcome and not leading.any()):
        return None
    apart = _differences(system.questions, landmarks.rows, states) * ~situation.skipped.surely[0]
    if system.questions.premises:  # A reference may need a premise of which its own cell says nothing.
        fit = system.all_fitting.fit
        unmet = ~fit.accepts[:, fit.offsets[:-1] + states.clip(UNKNOWN)] & situation.rows.real[0]
        apart[: len(unmet)] += unmet & (apart[: len(unmet)] == 0)
    distances = apart.sum(axis=1).round(9)
    fits = np.zeros(len(landmarks), bool)
    fits[: len(system.references)] = system.all_fitting.fit.passing(states[None], situation.skipped.surely).surely[0]
    needs = landmarks.rows.needed.sum(axis=1)
    index = int(np.lexsort((-needs, ~leading, distances, ~fits, ~leading & (system.by_fit or leading_first)))[0])
    return Closest(index, float(distances[index]), np.flatnonzero(apart[index]).tolist(), bool(fits[index]))


def closest_of(system: System, situation: Situation, category: int) -> Closest | None:
    """Among the references of one category, if it has any."""
    found = closest(system, situation, (category,), leading_first=True)
    is_own = found and found.index < len(system.references) and system.landmarks.categories[found.index] == category
    return found if is_own else None


def _differences(questions: Questionnaire, descriptions: Descriptions, states: Ints) -> Floats:
    """Per reference and question, how far the answer is from the nearest that would meet the cell."""

    def apart(q: int, cell: Cell) -> float:
        if not cell.needed or states[q] == OPEN:
            return 0.0
        meeting = np.flatnonzero(cell.states(questions[q]))
        return float(differences([questions[q]], states[[q]], meeting[:, None]).min())

    return descriptions.each(apart, float)

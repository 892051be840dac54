"""How far answer sets are from each other, counted in answers."""

from collections.abc import Sequence

import numpy as np

from kbshell.model.questions import OPEN, UNKNOWN, Question
from kbshell.model.rows import Floats, Ints


def differences(questions: Sequence[Question], these: Ints, those: Ints) -> Floats:
    """Per question: 1 for another answer, a half for don't know against an answer, and 0 where either is open.

    Bands differ by their share of the whole range. The two arrays of states broadcast.
    """
    span = np.array([max(1, len(question.cuts)) for question in questions])
    apart = np.minimum(np.abs(these - those) / span, 1.0)
    apart = np.where((these == UNKNOWN) != (those == UNKNOWN), 0.5, apart)
    return np.where((these == OPEN) | (those == OPEN), 0.0, apart)


def typical(states: Ints) -> Ints:
    """The commonest state of each question among those that were asked, or else don't know."""
    return np.array([np.bincount(column[column != OPEN], minlength=1).argmax() for column in states.T], states.dtype)

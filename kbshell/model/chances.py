"""How likely each answer is under a description, and answer sets drawn by those chances."""

from collections.abc import Sequence

import numpy as np

from kbshell.model.cell import Cell
from kbshell.model.definition import Form
from kbshell.model.descriptions import Descriptions
from kbshell.model.fitting import accepted_states
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import UNKNOWN, Question
from kbshell.model.rows import Flags, Floats, Ints, Rows
from kbshell.model.situation import applying

HOLDS = {"always": 0.999, "never": 0.999, "": 0.98, "usually": 0.82, "sometimes": 0.35, "rarely": 0.08}
"""How often a cell holds. These are the words' everyday senses; docs/learning.md states them."""
NORMAL = 0.97
"""How often the answer is normal where a reference says nothing of it."""
_OF_A_DEGREE = 0.9
"""How often a plain cell holds where the answers are degrees, whose borders people draw differently."""
_FURTHER = 0.3
"""On an ordered question, how likely an option is beside the one that is a step nearer."""


def chances(form: Form, descriptions: Descriptions) -> list[Floats]:
    """Per question, each reference's chance of each state."""
    questions = form.questions

    def given(common: Sequence[Floats]) -> list[Floats]:
        def of_cell(q: int, cell: Cell) -> Floats:
            return _chances(questions[q], cell, questions.normals.get(q), common[q], form.strict)

        return descriptions.blocks(questions, of_cell, np.float32)

    even = [(np.arange(question.state_count) != UNKNOWN) * 1.0 for question in questions]
    # An exception is more often an answer that is common among the references than one that is rare.
    blocks = given([np.sqrt(block.sum(axis=0)) * real for block, real in zip(given(even), even, strict=True)])
    if questions.premises:  # A premise that a reference implies holds as a plain cell would.
        stated, accepted = descriptions.needed, accepted_states(questions, descriptions)
        for p, block in enumerate(blocks):
            implied = ~stated[:, p] & ~accepted[p].all(axis=1)
            block[implied] *= np.where(accepted[p][implied], 1, 1 - HOLDS["always" if form.strict else ""])
            block /= block.sum(axis=1, keepdims=True)
    return blocks


def _chances(question: Question, cell: Cell, normal: Cell | None, common: Floats, strict: bool) -> Floats:
    """`common` weighs the states that the cell leaves out."""
    if cell.needed:
        share = _OF_A_DEGREE if _has_degrees(question) and not cell.frequency else HOLDS[cell.frequency]
        return _split(question, cell.states(question), HOLDS["always"] if strict else share, common)
    if normal and cell.frequency != "any":
        common = _split(question, normal.states(question), NORMAL, common)
    elif not cell.parts:
        common = np.asarray((np.arange(question.state_count) != UNKNOWN) / len(question.options))
    return _split(question, cell.states(question), HOLDS[cell.frequency], common) if cell.parts else common


def _has_degrees(question: Question) -> bool:
    return question.ordered or question.takes_numbers


def _split(question: Question, named: Flags, share: float, otherwise: Floats) -> Floats:
    """The `named` states have this share evenly, and the others the rest, as they would `otherwise`."""
    rest = otherwise * ~named
    if _has_degrees(question) and named[1:].any():
        steps = np.abs(np.arange(len(named))[:, None] - 1 - np.flatnonzero(named[1:])).min(axis=1)
        rest = rest * _FURTHER ** steps.clip(max=4)
    if not rest.any():
        return np.asarray(named / named.sum())
    return np.asarray(share * named / named.sum() + (1 - share) * rest / rest.sum())


def drawn(questions: Questionnaire, blocks: Sequence[Floats], sources: Ints, rolls: Floats) -> Rows:
    """An answer set for each of the `sources`, which are rows of the `blocks` of chances.

    `rolls` holds a random share for each question and source.
    """
    states = np.zeros(rolls.shape, np.int16)
    for column, block, roll in zip(states, blocks, rolls * np.float32(1 - 1e-6), strict=True):
        for below in (block.cumsum(axis=1) / block.sum(axis=1, keepdims=True)).T[:-1]:
            column += below.take(sources) <= roll
    return applying(questions, Rows.of_states(questions, np.ascontiguousarray(states.T)))

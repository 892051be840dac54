"""The reason for an outcome: answers that force it, with none to spare."""

from dataclasses import dataclass

import numpy as np

from kbshell.model.outcome import Leaders
from kbshell.model.plans import Plans
from kbshell.model.questions import OPEN
from kbshell.model.rows import Floats, Ints, Rows
from kbshell.model.system import System
from kbshell.reasoning.forcing import Claim


@dataclass(frozen=True, eq=False)
class Reason:
    """`minimal` is false if a search gave up, so that an answer was kept without proof that it is needed."""

    questions: list[int]
    plans: Plans
    minimal: bool


def find_reason(system: System, row: Rows, outcome: Leaders) -> Reason | None:
    """Drop each answer in turn, the least useful first, while the rest force the outcome.

    None if the row's answers don't force it to begin with.
    """
    claim = Claim(system, outcome)
    plans = claim.test(row).plans
    if plans is None:
        return None
    minimal = True
    for q in _by_usefulness(claim, row.states[0])[::-1]:
        fewer = row.without(q)
        forcing = claim.test(fewer)
        if forcing.plans:
            row, plans = fewer, forcing.plans
        elif forcing.gave_up:
            minimal = False
    return Reason(np.flatnonzero(row.states[0] != OPEN).tolist(), plans, minimal)


def _by_usefulness(claim: Claim, states: Ints) -> list[int]:
    """The answered questions, in the order in which they best make up the lead that each rival could take."""
    rest = np.flatnonzero(states != OPEN)
    if claim.leads is None:
        return list(rest.tolist())
    nothing = np.full_like(states, OPEN)
    order = cover(claim.leads.expected_gains(nothing, states[None])[rest], (1 - claim.leads.floor(nothing)).clip(0))
    return list(rest[list(dict.fromkeys([*order, *range(len(rest))]))].tolist())


def cover(gains: Floats, lacking: Ints) -> list[int]:
    """Rows of `gains`, taken greedily until they make up what is lacking against each rival, or no more can."""
    rivals = (lacking > 0) & (gains.sum(axis=0) > 0)
    left, short = gains[:, rivals].clip(0), lacking[rivals].astype(float)
    supply = left.sum(axis=0)
    order: list[int] = []
    while short.any():
        # A rival that needs most of what is left to gain weighs most.
        worth = np.minimum(left, short) @ (short / supply.clip(1) ** 2)
        if worth[best := int(worth.argmax())] <= 0:
            break
        order.append(best)
        short, supply = (short - left[best]).clip(0), supply - left[best]
        left[best] = 0
    return order

"""The reason for an outcome: answers that force it, with none to spare."""

from dataclasses import dataclass

import numpy as np

from kbshell.model.plans import Plans
from kbshell.model.questions import OPEN
from kbshell.model.rows import Ints, Rows
from kbshell.model.system import Outcome, System
from kbshell.reasoning.forcing import Claim


@dataclass(frozen=True, eq=False)
class Reason:
    """`minimal` is false if a search gave up, so that an answer was kept without proof that it is needed."""

    questions: list[int]
    plans: Plans
    minimal: bool


def find_reason(system: System, row: Rows, outcome: Outcome) -> Reason | None:
    """Drop each answer in turn, the least useful first, while the rest force the outcome.

    None if the row's answers don't force it to begin with.
    """
    claim = Claim(system, outcome)
    plans = claim.test(row).plans
    if plans is None:
        return None
    minimal = True
    for q in _by_usefulness(claim, row.states[0])[::-1]:
        fewer = row.copy()
        fewer.put(slice(None), q, system.questions[q], None)
        forcing = claim.test(fewer)
        if forcing.plans:
            row, plans = fewer, forcing.plans
        elif forcing.witness is None:
            minimal = False
    return Reason(np.flatnonzero(row.states[0] != OPEN).tolist(), plans, minimal)


def _by_usefulness(claim: Claim, states: Ints) -> list[int]:
    """The answered questions, in the order in which they best make up the lead that each rival could take."""
    rest = np.flatnonzero(states != OPEN)
    if claim.leads is None:
        return list(rest.tolist())
    card, nothing = claim.leads, np.full_like(states, OPEN)
    table = card.folded(nothing)[1]
    gains = (table[card.offsets[rest] + states[rest]] - np.minimum.reduceat(table, card.offsets[:-1])[rest]) * 1.0
    lacking = (1 - card.floor(nothing)).clip(0) * (gains.sum(axis=0) > 0)
    order: list[int] = []
    free = np.ones(len(rest), bool)
    while free.any() and lacking.any():
        # A rival that needs most of what is left to gain weighs most.
        weight = lacking / gains[free].sum(axis=0).clip(1) ** 2
        best = int(np.where(free, np.minimum(gains, lacking) @ weight, -1).argmax())
        order.append(best)
        free[best] = False
        lacking = (lacking - gains[best]).clip(0)
    return list(rest[order + np.flatnonzero(free).tolist()].tolist())

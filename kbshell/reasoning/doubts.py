"""The don't-knows on which an outcome hinges."""

import numpy as np

from kbshell.model.questions import OPEN, UNKNOWN
from kbshell.model.rows import Flags, Rows
from kbshell.model.system import System
from kbshell.reasoning.forcing import Claim


def hinges(system: System, rows: Rows, leaders: Flags) -> Flags:
    """Per row and question, whether it is a don't-know that could change the outcome, alone or with others.

    A row has none if no answers in their place could. Otherwise each is named that sways the lead over a
    rival within reach, or that an undecided rule tests.
    """
    unknown: Flags = rows.states == UNKNOWN
    some = np.flatnonzero(unknown.any(axis=1))
    named = np.zeros_like(unknown)
    if not len(some):
        return named
    opened = rows.take(some)
    opened.states[unknown[some]] = OPEN
    named[some] = _suspects(system, opened, leaders[some])
    named[~(rows.states > UNKNOWN).any(axis=1)] = True
    named &= unknown
    if system.rules.deciding or (system.scorecard and system.scorecard.terms):
        claims: dict[tuple[int, ...], Claim] = {}
        for i in np.flatnonzero(named[some].any(axis=1)).tolist():
            outcome = tuple(np.flatnonzero(leaders[some[i]]).tolist())
            if outcome not in claims:
                claims[outcome] = Claim(system, outcome)
            if claims[outcome].test(opened.take(slice(i, i + 1))).plans:
                named[some[i]] = False
    return named


def _suspects(system: System, opened: Rows, leaders: Flags) -> Flags:
    """The questions that the quick bounds don't clear."""
    situation, rules = system.situation(opened), system.rules
    suspects = np.zeros(opened.states.shape, bool)
    surely, possibly = situation.truth.holds([effect.node for effect in rules.deciding])
    for effect, undecided in zip(rules.deciding, possibly & ~surely, strict=True):
        if undecided.any():
            suspects[np.ix_(undecided, sorted(rules.premises(effect)))] = True
    count, first = leaders.sum(axis=1), leaders.argmax(axis=1)
    suspects[(count == 0) & ~situation.clash[0] & ~((opened.states > UNKNOWN) & ~situation.assumed[1]).any(axis=1)] = (
        True
    )
    if system.scorecard:
        for leader in np.unique(first[count > 0]).tolist():
            group = np.flatnonzero((first == leader) & (count > 0))
            card = system.scorecard.leads(leader)
            within_reach = (card.rough_floors(situation.rows.states[group]) <= 0) | leaders[group]
            suspects[group] |= within_reach.astype(np.float32) @ card.sways().T.astype(np.float32) > 0
    return suspects & ~situation.assumed[0]

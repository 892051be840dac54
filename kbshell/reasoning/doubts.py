"""The don't-knows on which an outcome hinges."""

from typing import NamedTuple

import numpy as np

from kbshell.model.deciding import Situation
from kbshell.model.fitting import Fitting
from kbshell.model.questions import OPEN, UNKNOWN
from kbshell.model.rows import Flags, Ints, Rows
from kbshell.model.sampling import picked
from kbshell.model.system import System
from kbshell.reasoning.contest import undecided_references
from kbshell.reasoning.forcing import Claim

_MOST_TRIED = 3**7
"""A budget: every way to answer seven yes/no don't-knows is tried outright. More are left to the search."""


class Hinges(NamedTuple):
    """Don't-knows, per row and question. A row's are `shown` if some real answers in their place were found to change
    its outcome, and `suspected` if the search gave up before it could tell. If none can, it has neither."""

    shown: Flags
    suspected: Flags


def needs_search(system: System) -> bool:
    """Whether bounds alone can't tell what a don't-know does."""
    return bool(
        system.rules.deciding
        or system.fitting
        or system.questions.premises
        or (system.scorecard and system.scorecard.terms)
    )


def hinges(system: System, rows: Rows, leaders: Flags) -> Hinges:
    """Each don't-know is named that sways the lead over a rival within reach, or that an undecided rule tests."""
    unknown: Flags = rows.states == UNKNOWN
    some = np.flatnonzero(unknown.any(axis=1))
    named = Hinges(np.zeros_like(unknown), np.zeros_like(unknown))
    if not len(some):
        return named
    rows, leaders, unknown = rows.take(some), leaders[some], unknown[some]
    opened = Rows(np.where(unknown, np.int16(OPEN), rows.states), rows.numbers)
    suspects, worst = _suspects(system, opened, leaders)
    suspects &= unknown
    if needs_search(system):
        doubted = np.flatnonzero(suspects.any(axis=1))
        found, gave_up = _borne_out(system, rows.take(doubted), leaders[doubted], suspects[doubted], worst[doubted])
        named.suspected[some[doubted]] = suspects[doubted] & gave_up[:, None]
        suspects[doubted] &= found[:, None]
    named.shown[some] = suspects
    if system.questions.premises:
        applies = ~system.situation(rows).skipped.surely
        for flags in named:
            flags[some] &= applies
    return named


def _suspects(system: System, opened: Rows, leaders: Flags) -> tuple[Flags, Ints]:
    """The questions that the quick bounds don't clear, and the states that most help each row's closest rival."""
    situation = system.situation(opened)
    suspects, worst = np.zeros(opened.states.shape, bool), np.ones_like(opened.states)
    count, first = leaders.sum(axis=1), leaders.argmax(axis=1)
    within_reach = np.ones_like(leaders)
    if system.scorecard:
        for leader in np.unique(first[count > 0]).tolist():
            group = np.flatnonzero((first == leader) & (count > 0))
            card = system.scorecard.leads(leader)
            floors = card.rough_floors(situation.rows.states[group])
            floors[:, leader] = floors.max() + 1
            if system.fitting:
                floors[~situation.eligible.possibly[group]] = floors.max() + 1
            within_reach[group] = (floors <= 0) | leaders[group]
            close = (floors <= 0).any(axis=1)
            suspects[group[close]] = (
                within_reach[group[close]].astype(np.float32) @ card.sways().T.astype(np.float32) > 0
            )
            worst[group[close]] = card.lowest_states(np.full_like(worst[0], OPEN)).T[floors[close].argmin(axis=1)]
    if system.fitting:
        _add_fit_suspects(system.fitting, situation, suspects)
    if system.rules.deciding:
        _add_rule_suspects(system, situation, leaders, within_reach, suspects)
    unanswered = (count == 0) & ~situation.clash.surely & ~(opened.real & ~situation.assumed.possibly).any(axis=1)
    suspects[unanswered] = True
    for q, premises in system.questions.premises.items():
        suspects[:, list(premises)] |= situation.skipped.undecided[:, [q]]
    return suspects & ~situation.assumed.surely, worst


def _add_fit_suspects(fitting: Fitting, situation: Situation, suspects: Flags) -> None:
    """Where it is open which categories the scores choose among, what the undecided references test."""
    for part, standing in situation.standings():
        doubtful = standing.eligible.undecided.any(axis=1, keepdims=True)
        for sieve, undecided in undecided_references(fitting, standing):
            suspects[part] |= (undecided & doubtful).astype(np.float32) @ sieve.tests.astype(np.float32) > 0
        suspects[part, fitting.with_normal] |= standing.departs.undecided & doubtful


def _add_rule_suspects(
    system: System, situation: Situation, leaders: Flags, within_reach: Flags, suspects: Flags
) -> None:
    """Once a conclusion is sure, neither scores, exclusions nor later conclusions have a say."""
    rules = system.rules
    effects = sorted(rules.deciding, key=lambda effect: effect.kind != "conclude")
    tested, decided = np.zeros_like(suspects), np.zeros(len(leaders), bool)
    for effect, surely, possibly in zip(effects, *situation.truth.holds(effects), strict=True):
        undecided = possibly & ~surely & (~decided | (effect.kind == "assume"))
        if effect.kind == "exclude" and not system.fitting:
            undecided &= within_reach[:, effect.target]
        elif effect.kind == "conclude":
            decided |= surely
        tested[np.ix_(np.flatnonzero(undecided), np.array(sorted(rules.premises(effect)), np.intp))] = True
    suspects[decided] = False
    suspects |= tested


def _borne_out(system: System, rows: Rows, leaders: Flags, suspects: Flags, worst: Ints) -> tuple[Flags, Flags]:
    """Whether some answers to each row's suspects change its outcome, and whether the search gave up.

    Complete rows try the `worst` answers, and then every combination, all rows at once. A search does the rest.
    """
    sizes = np.array([len(domain) for domain in system.domains])
    radix = np.where(suspects, sizes, 1)
    strides = np.minimum(radix.cumprod(axis=1, dtype=float), 2.0 * _MOST_TRIED).astype(int)
    combinations = strides[:, -1]
    complete = (rows.states != OPEN).all(axis=1) & ~suspects[:, list(system.rules.computed)].any(axis=1)

    def changes(which: Ints, picks: Ints) -> Flags:
        trial, given = picked(system.questions, system.domains, picks), rows.take(which)
        numbers = {q: np.where(suspects[which, q], values, given.numbers[q]) for q, values in trial.numbers.items()}
        decision = system.decide(Rows(np.where(suspects[which], trial.states, given.states), numbers))
        return np.asarray((decision.leaders != leaders[which]).any(axis=1))

    found = np.zeros(len(rows), bool)
    found[complete] = changes(np.flatnonzero(complete), (worst[complete] - 1) % sizes)
    tried, countable = 0, complete & (combinations <= _MOST_TRIED)
    while len(left := np.flatnonzero(countable & ~found & (combinations > tried))):
        step = max(1, min(3 + 2 * tried, 1_000_000 // suspects[left].size))
        which, turn = np.repeat(left, step), np.tile(np.arange(tried, tried + step), len(left))
        which, turn = which[turn < combinations[which]], turn[turn < combinations[which]]
        found[which[changes(which, turn[:, None] * radix[which] // strides[which] % radix[which])]] = True
        tried += step
    gave_up = np.zeros_like(found)
    for i in np.flatnonzero(~found & ~countable).tolist():
        opened = rows.take(np.array([i]))
        opened.states[opened.states == UNKNOWN] = OPEN
        forcing = Claim(system, tuple(np.flatnonzero(leaders[i]).tolist())).test(opened)
        found[i], gave_up[i] = forcing.witness is not None, forcing.gave_up
    return found, gave_up

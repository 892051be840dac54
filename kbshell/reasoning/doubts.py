"""The don't-knows on which an outcome hinges."""

from typing import NamedTuple

import numpy as np

from kbshell.model.questions import OPEN, UNKNOWN
from kbshell.model.rows import Flags, Ints, Rows
from kbshell.model.sampling import picked
from kbshell.model.situation import UNDECIDED, Situation
from kbshell.model.system import System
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
    """Each don't-know is named that sways the lead over a rival within reach, or that an undecided test depends on."""
    unknown: Flags = rows.states == UNKNOWN
    named, step = Hinges(np.zeros_like(unknown), np.zeros_like(unknown)), system.ways.rows_at_once
    having = np.flatnonzero(unknown.any(axis=1))
    for some in (having[at : at + step] for at in range(0, len(having), step)):
        named.shown[some], named.suspected[some] = _hinges(system, rows.take(some), leaders[some])
    return named


def _hinges(system: System, rows: Rows, leaders: Flags) -> Hinges:
    unknown = rows.states == UNKNOWN
    suspects, worst = _suspects(system, rows.opened(unknown), leaders)
    suspects &= unknown
    found, gave_up = np.ones(len(rows), bool), np.zeros(len(rows), bool)
    if needs_search(system):
        some = np.flatnonzero(suspects.any(axis=1))
        found[some], gave_up[some] = _borne_out(system, rows.take(some), leaders[some], suspects[some], worst[some])
    if system.questions.premises:
        suspects &= ~system.situation(rows).skipped.surely
    return Hinges(suspects & found[:, None], suspects & gave_up[:, None])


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
            floors[~situation.results.possibly[group, :-1]] = floors.max() + 1
            within_reach[group] = (floors <= 0) | leaders[group]
            close = (floors <= 0).any(axis=1)
            suspects[group[close]] = (
                within_reach[group[close]].astype(np.float32) @ card.sways().T.astype(np.float32) > 0
            )
            worst[group[close]] = card.lowest_states(np.full_like(worst[0], OPEN)).T[floors[close].argmin(axis=1)]
    if system.fitting or system.rules.deciding:
        suspects |= _awaited(system, situation, within_reach)
    unanswered = (count == 0) & ~situation.clash.surely & ~(opened.real & ~situation.assumed.possibly).any(axis=1)
    suspects[unanswered] = True
    if system.points:
        suspects[count == 0] |= system.points.totals.sways()[:, 0]
    for q, premises in system.questions.premises.items():
        suspects[:, list(premises)] |= situation.skipped.undecided[:, [q]]
    return suspects & ~situation.assumed.surely, worst


def _awaited(system: System, opened: Situation, within_reach: Flags) -> Flags:
    """By the undecided tests, where the results are in doubt. An assumption sways the scores too."""
    awaiting, rules, in_doubt = system.ways.awaiting, system.rules, opened.results.undecided
    in_doubt[:, UNDECIDED] &= ~opened.may_stay_undecided.surely[:, 0]
    assumes = opened.truth.holds(rules.of_kind("assume")).undecided.T
    awaited = awaiting.awaited(opened, within_reach)
    for questions in rules.dont_knows_named.values():
        awaited[:, questions] |= opened.obeyed.undecided
    return np.asarray(awaited & np.hstack([in_doubt, assumes]).any(axis=1, keepdims=True))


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
        return np.asarray((decision.leaders != leaders[which]).any(axis=1) & ~decision.too_many)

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

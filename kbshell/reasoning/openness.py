"""Where don't-knows leave the result open: what it could be, and what to find out."""

import math
from collections import Counter
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from kbshell.model.deciding import Decision
from kbshell.model.outcome import NO_CATEGORY, Leaders
from kbshell.model.questions import OPEN, UNKNOWN
from kbshell.model.rows import Flags, Ints, Rows
from kbshell.model.situation import UNDECIDED
from kbshell.model.system import System
from kbshell.model.ways import Prospects
from kbshell.reasoning.doubts import Hinges
from kbshell.reasoning.forcing import completed
from kbshell.reasoning.needs import awaited_in_any_way

_SAMPLE = 200
_MOST_SINGLES = 40
_MOST_PAIRED = 8
_MOST_ANSWERS = 60
"""Budgets: the ways that are sampled; the don't-knows that are tried alone; the best of those, which are tried in
pairs; and the real answers of each question or pair."""


def still_possible(system: System, prospects: Prospects, leaders: Flags, hinges: Hinges) -> Flags:
    """Per row, the categories that rules and references leave open.

    That is all that a strict key leaves, or that a range of points spans; with rules only, all that some way to answer
    the don't-knows gives; and with scores, the same, provided that every way is decided before the scores, and that the
    result `hinges` on any. Two faults at once leave nothing open.
    """
    has_unknown = prospects.unknown.any(axis=1) & ~prospects.situation.clash.surely
    if system.points:
        spanned = system.within_range(prospects.situation) & prospects.results.possibly[:, :-1]
        return np.asarray(spanned & ~leaders.any(axis=1, keepdims=True) & (spanned.sum(axis=1, keepdims=True) > 1))
    if system.ways.logic.is_rules_only:
        possible, some = np.zeros_like(leaders), np.flatnonzero(has_unknown & ~leaders.any(axis=1))
        named = system.prospects(prospects.given.take(some))
        possible[some] = named.results.possibly[:, :-1] & ~named.ran_out[:, None]
        return possible
    possible = leaders * system.is_key
    if system.scorecard and (system.fitting or system.rules.conclusions):
        some = np.flatnonzero(
            has_unknown & hinges.shown.any(axis=1) & leaders.any(axis=1) & ~prospects.results.surely[:, UNDECIDED]
        )
        possible[some] = always_decided(system, prospects.given.take(some))
        if possible.any():
            possible &= (possible & ~leaders & ~system.also(prospects, leaders)).any(axis=1, keepdims=True)
    return np.asarray(possible & (possible.sum(axis=1, keepdims=True) > 1))


def always_decided(system: System, rows: Rows) -> Flags:
    """The results of each row for which a rule concludes or a reference fits, however its don't-knows are answered."""
    worth = np.zeros((len(rows), len(system.categories) + 1), np.int64)
    worth[:, UNDECIDED] = 1
    prospects = system.ways.prospects(rows, system.situation(rows), worth)
    possibly = prospects.results.possibly
    return np.asarray(possibly[:, :-1] & ~(possibly[:, UNDECIDED] | prospects.ran_out)[:, None])


def other_results(system: System, row: Rows, leaders: Leaders) -> list[int]:
    """By a sample of real answers to a single row's don't-knows, and by those that most help each rival."""
    opened = row.opened(row.states == UNKNOWN)
    trials = [system.ways.guesses.at_random(opened, opened.states == OPEN, _SAMPLE)]
    if system.scorecard and leaders:
        worst = system.scorecard.leads(leaders[0]).lowest_states(opened.states[0])
        trials.append(completed(system, opened, *worst.T.clip(UNKNOWN + 1).astype(row.states.dtype)))
    return commonest_others(system.decide(Rows.joined(trials)), leaders)


def commonest_others(decision: Decision, leaders: Leaders) -> list[int]:
    """The categories that some rows got, other than the `leaders`. The commonest come first."""
    counts = Counter(decision.categories.tolist())
    return [c for c, _ in counts.most_common() if c not in (NO_CATEGORY, *leaders)]


class FindOut(NamedTuple):
    """One or two questions whose real answers would leave one result. If none are known to, `settles` is false, and it
    is the one that leaves the fewest."""

    questions: list[int]
    settles: bool


def find_out(system: System, row: Rows, unknown: list[int]) -> FindOut:
    """Among these don't-knows of a single row. One question comes before two, and a cheap one before a costly one."""
    costs = system.questions.costs
    if len(unknown) <= 2 and set(unknown) & system.rules.computed:  # No list of values can stand for such a number.
        return FindOut(unknown, settles=not _waits_for_more(system, row))

    def counts(*questions: int) -> Ints:
        if math.prod(len(system.domains[q]) - 1 for q in questions) > _MOST_ANSWERS:
            return np.array([len(system.categories) + 1])
        return np.asarray(left_after(system, row, *questions).sum(axis=1))

    left = {q: counts(q) for q in sorted(unknown, key=costs.__getitem__)[:_MOST_SINGLES]}
    exact = [q for q in left if q not in system.rules.computed]
    if settling := [q for q in exact if left[q].max() <= 1]:
        return FindOut(settling[:1], True)
    best = sorted(left, key=lambda q: left[q].mean())
    pairs = combinations([q for q in best if q in exact][:_MOST_PAIRED], 2)
    for pair in sorted(pairs, key=lambda pair: costs[list(pair)].sum()):
        if counts(*pair).max() <= 1:
            return FindOut(sorted(pair), True)
    return FindOut(best[:1], False)


def _waits_for_more(system: System, row: Rows) -> bool:
    return next(awaited_in_any_way(system, system.prospects(row)), None) is not None


def left_after(system: System, row: Rows, *questions: int) -> Flags:
    """The results that are still open, for each choice of real answers to these questions. A way that is UNDECIDED
    counts only with rules alone, where it means no verdict."""
    choices = list(product(*(system.domains[q][:-1] for q in questions)))
    rows = row.take(np.zeros(len(choices), np.intp))
    for i, answers in enumerate(choices):
        for q, answer in zip(questions, answers, strict=True):
            rows.put(slice(i, i + 1), q, system.questions[q], answer)
    prospects = system.prospects(rows)
    left = prospects.results.possibly
    left[:, :-1] &= system.within_range(prospects.situation)
    left[:, UNDECIDED] &= system.ways.logic.is_rules_only
    return left

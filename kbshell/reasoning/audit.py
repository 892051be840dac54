"""Weak spots of a trained system, each with an example."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kbshell.model.deciding import Decision
from kbshell.model.descriptions import References
from kbshell.model.questions import UNKNOWN
from kbshell.model.rows import Examples, Floats, Ints, Rows, row_keys
from kbshell.model.scale import Scale
from kbshell.model.system import System
from kbshell.reasoning.changes import find_route


def duplicates(references: References) -> Iterator[tuple[int, int]]:
    """Pairs of references with the same answers and category."""
    first: dict[bytes, int] = {}
    for i, key in enumerate(references.identities()):
        if first.setdefault(key, i) != i:
            yield first[key], i


def one_apart(references: Examples) -> Iterator[tuple[int, int, int]]:
    """For each two categories, a pair of their references that differ in one question only, and that question."""
    states, categories = references.rows.states, references.categories
    salt = np.random.default_rng(0).integers(1, 2**40, size=(states.shape[1],))
    total: Ints = (states * salt).sum(axis=1)
    seen = set()
    for q in range(states.shape[1]):
        rest = total - states[:, q] * salt[q]
        order = np.lexsort((categories, rest))
        twins = (np.diff(rest[order]) == 0) & (np.diff(categories[order]) != 0)
        for i, j in zip(order[:-1][twins].tolist(), order[1:][twins].tolist(), strict=True):
            if (states[i] != states[j]).sum() == 1 and (pair := (categories[i], categories[j])) not in seen:
                seen.add(pair)
                yield i, j, q


def unreachable(system: System, seen: Ints, whole: bool) -> Iterator[tuple[int, bool]]:
    """The categories that no answers were found to give, and whether that is proved. `seen` are known verdicts."""
    for c in sorted(set(range(len(system.categories))) - set(seen.tolist())):
        if whole and not system.rules.computed:
            yield c, True
        elif (route := find_route(system, system.blank_row(), c, system.domains)).row is None:
            yield c, route.proved


def idle_questions(system: System, decision: Decision, whole: bool) -> list[int]:
    """The questions that no rule tests and that never change an outcome. `decision` is for `answer_sets`."""
    card = system.scorecard
    tested = system.rules.premises(*system.rules.effects)
    idle = [q for q in range(len(system.questions)) if q not in tested]
    idle = [q for q in idle if not any(q in premises for premises in system.questions.premises.values())]
    if system.fitting and not (whole and card):
        idle = [q for q in idle if not system.fitting.fit.tests[:, q].any() and q not in system.questions.normals]
    if not card:
        return idle
    if not whole:
        sways = card.leads(0).sways().sum(axis=1)
        return [q for q in idle if not sways[q]]
    shape = [len(domain) for domain in system.domains]
    outcomes = np.ma.masked_array(np.unique(row_keys(decision.leaders), return_inverse=True)[1].reshape(shape))
    outcomes[(-1,) * len(shape)] = np.ma.masked  # All don't know never gives a verdict.
    return [q for q in idle if not np.ma.ptp(outcomes, axis=q).any()]


@dataclass(frozen=True, eq=False)
class Reversals:
    """Of `steps` one-step changes to a better answer, `count` lower the grade."""

    count: int
    steps: int
    example: tuple[Rows, Rows, int] | None


def reversals(system: System, scale: Scale, rows: Rows) -> Reversals:
    def levels(rows: Rows) -> Floats:
        return scale.levels_of(system.decide(rows).categories)

    count = steps = 0
    example, before = None, levels(rows)
    for q, question in enumerate(system.questions):
        better = rows.copy()
        for low, high in pairwise(scale.ladder(q, question)):
            better.put(rows.states[:, q] == question.state(low), q, question, high)
        moved = np.flatnonzero((better.states[:, q] != rows.states[:, q]) & ~np.isnan(before))
        after = levels(better.take(moved))
        worse = moved[after < before[moved]]
        count, steps = count + len(worse), steps + int((~np.isnan(after)).sum())
        if len(worse) and example is None:
            example = rows.take(worse[:1]), better.take(worse[:1]), q
    return Reversals(count, steps, example)


def worth_labelling(system: System, candidates: Rows, most: int = 5) -> Rows:
    """The candidates whose two best scores are closest, ties first, and each between other categories."""
    decision = system.decide(candidates)
    if decision.scores is None:
        return candidates.take(slice(0))
    scores = decision.contending_scores
    best = np.argsort(-scores, axis=1, kind="stable")[:, :2]
    gap: Ints = -np.diff(np.take_along_axis(scores, best, axis=1))[:, 0]
    known = np.isin(row_keys(candidates.states), row_keys(system.landmarks.rows.typical(system.questions).states))
    eligible = (
        decision.leaders.any(axis=1)
        & ~decision.situation.concluded.surely[:, 0]
        & ~known
        & (decision.situation.eligible.surely.sum(axis=1) > 1)
    )
    for part, standing in decision.situation.standings():
        eligible[part] &= ~standing.fits.surely.any(axis=1)
    order = np.lexsort(((candidates.states == UNKNOWN).sum(axis=1), gap))
    order = order[eligible.take(order)]
    _, first = np.unique(row_keys(np.sort(best[order], axis=1)), return_index=True)
    return candidates.take(order[np.sort(first)[:most]])


def blends(system: System, examples: Examples, count: int = 2000) -> Rows:
    """Plausible answer sets that lie between the examples: each answer comes from one of two of them.

    None is an example itself or has its exact numbers, since reports show them.
    """
    random, states = np.random.default_rng(0), examples.rows.states
    one, other = (states[random.integers(len(examples), size=count)] for _ in range(2))
    blended = np.where(random.random(one.shape) < 0.5, one, other)
    return Rows.of_states(system.questions, blended[~np.isin(row_keys(blended), row_keys(states))])

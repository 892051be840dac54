"""Why not another category, what other answers would give, and what each answer contributed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from kbshell.explaining.explanation import prove
from kbshell.explaining.proof_steps import Proof, proofs
from kbshell.model.outcome import Leaders, Outcome
from kbshell.model.questions import OPEN, UNKNOWN, Answer
from kbshell.model.rows import Answers
from kbshell.model.scorecard import terms_held
from kbshell.model.system import System
from kbshell.reasoning.asking import Position
from kbshell.reasoning.changes import find_route
from kbshell.reasoning.forcing import Claim
from kbshell.reasoning.nearest import closest


@dataclass(frozen=True)
class WhyNot:
    """`against` are the answers that the nearest description of `category` doesn't allow or, where the scores alone
    stand in its way, those that favour the leader over it, the weightiest first.

    `changes` reach it, if it is `reachable`; they include any unasked answers that it needs. If `proved`, no fewer
    given answers would do or, where it isn't reachable, none at all. `rules` are those that stand in its way.
    Of a provisional verdict's own category nothing is proved, and `changes` would make it certain.
    """

    category: str
    against: dict[str, Answer]
    rules: list[Proof]
    reachable: bool
    changes: dict[str, Answer]
    proved: bool


@dataclass(frozen=True)
class WhatIf(Outcome):
    """The result under one change. If that isn't settled, it `depends_on` an unasked question.

    That isn't `proved` if the search gave up before it found two results.
    """

    question: str
    answer: Answer
    depends_on: str | None = None
    proved: bool = True


@dataclass(frozen=True)
class Contribution:
    """Points for the leader over its rival. An answer's are counted from what don't know would give."""

    answers: dict[str, Answer]
    points: float


@dataclass(frozen=True)
class Contributions:
    """The lead is `start`, plus the `parts`, plus something between the two `unasked` figures."""

    leader: str
    rival: str
    start: float
    parts: list[Contribution]
    unasked: tuple[float, float]


def why_not(system: System, answers: Answers, outcome: Leaders, target: int, provisional: bool) -> WhyNot:
    questions, name = system.questions, system.categories[target]
    if outcome == (target,) and not provisional:
        return WhyNot(name, {}, [], True, {}, True)
    route, changes = find_route(system, system.row(answers), target), {}
    if route.row:
        reached = route.row.answers(questions, 0)
        prove(system, reached, (target,), Claim(system, (target,)).test(route.row).plans)
        changes = questions.by_id(tuple(None if new == old else new for new, old in zip(reached, answers, strict=True)))
    effects = [e for e in system.rules.of_kind("conclude", "exclude") if e.kind == "conclude" or e.target == target]
    found = proofs(system, answers, None, effects)
    winner = _concluded_first(found, [system.categories[c] for c in outcome], name)
    rules = winner + [
        proof for proof in found if proof.text == name and (proof.kind == "exclude") == (proof.truth == "true")
    ]
    leader = next((c for c in outcome if c != target), None)
    against: dict[str, Answer] = {}
    situation = system.situation(system.row(answers))
    if system.is_described and not winner and (nearest := closest(system, situation, (target,))):
        counted, is_own = questions.answers_in(situation.rows), system.landmarks.categories[nearest.index] == target
        against = {questions[q].id: counted[questions[q].id] for q in nearest.differs if is_own}
    if system.scorecard and leader is not None and not (winner or against):
        for part in contributions(system, answers, leader, target).parts:
            against |= part.answers if part.points > 0 else {}
    return WhyNot(name, against, rules, route.row is not None, changes, route.proved and outcome != (target,))


def _concluded_first(found: list[Proof], outcome: list[str], wanted: str) -> list[Proof]:
    """The conclusion that gave the outcome or, where one is true but didn't, the unknown ones that come before it."""
    conclusions = [proof for proof in found if proof.kind == "conclude"]
    place = next((i for i, proof in enumerate(conclusions) if proof.truth == "true"), None)
    if place is None:
        return []
    if [conclusions[place].text] == outcome:
        return [conclusions[place]]
    return [proof for proof in conclusions[:place] if proof.truth == "unknown" and proof.text != wanted]


def what_if(system: System, answers: Answers, q: int, answer: Answer) -> WhatIf:
    position = Position(system, system.row(answers).with_answer(q, system.questions[q], answer))
    found = _changed(system, q, answer, position.settled or ())
    if position.settled is not None:
        return found
    needed = position.next_question("settled")
    depends_on = None if needed is None else system.questions[needed].id
    return replace(found, depends_on=depends_on, proved=not position.settling.gave_up)


def _changed(system: System, q: int, answer: Answer, leaders: Leaders) -> WhatIf:
    return WhatIf(**vars(system.form.outcome(leaders)), question=system.questions[q].id, answer=answer)


def what_ifs(system: System, answers: Answers, outcome: Leaders) -> Iterator[WhatIf]:
    """Every change of one given answer after which this outcome is no longer certain."""
    row = system.row(answers)
    changes = [
        (q, other)
        for q, given in enumerate(answers)
        if given is not None
        for other in system.domains[q]
        if other != given
    ]
    rows = row.take(np.zeros(len(changes), np.intp))
    for i, (q, other) in enumerate(changes):
        rows.put(slice(i, i + 1), q, system.questions[q], other)
    decision = None if OPEN in row.states else system.decide(rows)
    for i, (q, other) in enumerate(changes):
        if decision is None and not Claim(system, outcome).test(rows.at(i)).plans:
            yield what_if(system, answers, q, other)
        elif decision is not None and decision.leading(i) != outcome:
            yield _changed(system, q, other, decision.leading(i))


def contributions(system: System, answers: Answers, leader: int, rival: int) -> Contributions:
    assert system.scorecard
    card, questions = system.scorecard.leads(leader, [rival]), system.questions
    row = system.counted(answers)
    states, counted = row.states[0], questions.answers_in(row)
    gains = card.gains(states)[:, 0].tolist()
    found = [([q], gains[q]) for q in np.flatnonzero(states != OPEN).tolist()]
    held = np.flatnonzero(terms_held(card.terms, row.states)[0])
    found += [([q for q, _ in card.terms[t]], int(card.term_points[t, 0])) for t in held]
    start = int(card.bias[0] + card.points_for(np.full_like(states, UNKNOWN)).sum())
    known = start + sum(gain for _, gain in found)
    parts = [
        Contribution({id: counted[id] for id in (questions[q].id for q in asked)}, gain / card.scale)
        for asked, gain in sorted(found, key=lambda each: -each[1])
    ]
    low, high = ((int(bound(states)[0]) - known) / card.scale for bound in (card.floor, card.ceiling))
    return Contributions(system.categories[leader], system.categories[rival], start / card.scale, parts, (low, high))

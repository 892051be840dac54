"""Why not another category, and what each answer contributed."""

from dataclasses import dataclass, field

import numpy as np

from kbshell.explaining.explanation import prove
from kbshell.explaining.proof_steps import Proof, proofs
from kbshell.model.outcome import Leaders
from kbshell.model.questions import OPEN, Answer
from kbshell.model.rows import Answers
from kbshell.model.scorecard import conditions_of, terms_held
from kbshell.model.system import System
from kbshell.reasoning.forcing import Claim
from kbshell.reasoning.nearest import closest_of
from kbshell.reasoning.routes import sensible_route


@dataclass(frozen=True)
class WhyNot:
    """`against` are the answers that the nearest reference of `category` doesn't allow or, where cases or the scores
    alone stand in its way, those that favour the leader over it, the weightiest first.

    `changes` reach it, if it is `reachable`; they include any unasked answers that it needs. If `proved`, no fewer
    given answers would do or, where it isn't reachable, none at all. `rules` are those that stand in its way.
    Of a provisional verdict's own category nothing is proved, and `changes` would make it certain.

    On a ranked scale, changes that go its way are preferred even if it takes more of them. Where there are none such,
    the changes reach it only by a `quirk` of the scores. `parts` has the grades of the parts that stand against it.
    """

    category: str
    against: dict[str, Answer]
    rules: list[Proof]
    reachable: bool
    changes: dict[str, Answer]
    proved: bool
    quirk: bool = False
    parts: dict[str, Answer] = field(default_factory=dict)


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
    route, quirk = sensible_route(system, answers, outcome, target)
    changes = {}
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
    against = {} if winner else _against(system, answers, outcome, target)
    return WhyNot(name, against, rules, route.row is not None, changes, route.proved and outcome != (target,), quirk)


def _against(system: System, answers: Answers, outcome: Leaders, target: int) -> dict[str, Answer]:
    questions, leader = system.questions, next((c for c in outcome if c != target), None)
    by_scores: dict[str, Answer] = {}
    if system.scorecard and leader is not None:
        for part in contributions(system, answers, leader, target).parts:
            by_scores |= part.answers if part.points > 0 else {}
    situation = system.situation(system.row(answers))
    nearest = closest_of(system, situation, target) if system.is_described or not system.has_cases else None
    if not (nearest and nearest.differs):
        return by_scores
    counted = questions.answers_in(situation.rows)
    differing = {id: counted[id] for id in (questions[q].id for q in nearest.differs)}
    return {id: answer for id, answer in by_scores.items() if id in differing} | differing


def _concluded_first(found: list[Proof], outcome: list[str], wanted: str) -> list[Proof]:
    """The conclusion that gave the outcome or, where one is true but didn't, the unknown ones that come before it."""
    conclusions = [proof for proof in found if proof.kind == "conclude"]
    place = next((i for i, proof in enumerate(conclusions) if proof.truth == "true"), None)
    if place is None:
        return []
    if [conclusions[place].text] == outcome:
        return [conclusions[place]]
    return [proof for proof in conclusions[:place] if proof.truth == "unknown" and proof.text != wanted]


def contributions(system: System, answers: Answers, leader: int, rival: int) -> Contributions:
    assert system.scorecard
    card, questions = system.scorecard.leads(leader, [rival]), system.questions
    row = system.counted(answers)
    states, counted = row.states[0], questions.answers_in(row)
    gains = card.gains(states)[:, 0].tolist()
    found = [([q], gains[q]) for q in np.flatnonzero(states != OPEN).tolist()]
    held = np.flatnonzero(terms_held(card.terms, row.states)[0])
    found += [(list(conditions_of(card.terms[t])), int(card.term_points[t, 0])) for t in held]
    start = int(card.with_nothing_known[0])
    known = start + sum(gain for _, gain in found)
    parts = [
        Contribution({id: counted[id] for id in (questions[q].id for q in asked)}, gain / card.scale)
        for asked, gain in sorted(found, key=lambda each: -each[1])
    ]
    low, high = ((int(bound(states)[0]) - known) / card.scale for bound in (card.floor, card.ceiling))
    return Contributions(system.categories[leader], system.categories[rival], start / card.scale, parts, (low, high))

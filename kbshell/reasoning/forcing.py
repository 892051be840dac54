"""The central question: given these answers, can anything still open change the outcome?

For a plain scorecard that is one bound per rival. With rules, combination terms or references that fit it is a search
over cases, which has a budget: when that runs out, the outcome counts as not forced.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from kbshell.model.deciding import Situation
from kbshell.model.ground_rules import Effect
from kbshell.model.outcome import Leaders
from kbshell.model.plans import Plans, Split
from kbshell.model.questions import OPEN, UNKNOWN
from kbshell.model.rows import Ints, Rows
from kbshell.model.scorecard import Scorecard
from kbshell.model.system import System
from kbshell.reasoning.contest import Contest
from kbshell.reasoning.needs import needs, to_ask

STEPS = 400
"""A budget: the cases that one search may open. Prolog must go through them all again."""


@dataclass(frozen=True, eq=False)
class Forcing:
    """Either `plans` show that the outcome is forced, or `witness` completes the answers to another outcome.

    With neither, the search gave up.
    """

    plans: Plans | None = None
    witness: Rows | None = None

    @property
    def gave_up(self) -> bool:
        return self.plans is None and self.witness is None


class _Stop(Exception):
    def __init__(self, witness: Rows | None = None) -> None:
        self.witness = witness


@dataclass(frozen=True, eq=False)
class _Doubt:
    """Why a case isn't closed: the ways to finish it that are most likely to break it, and the question to split on."""

    worst: list[Ints]
    question: int | None


@dataclass(eq=False)
class Claim:
    """That `outcome` is the result. One claim can be tested against many partial answer sets."""

    system: System
    outcome: Leaders
    _left: int = 0
    _cards: dict[tuple[int, int], Scorecard] = field(default_factory=dict)

    def __post_init__(self) -> None:
        card = self.system.scorecard
        self.leads = card.leads(self.outcome[0]) if card and self.outcome else None

    def test(self, row: Rows) -> Forcing:
        """Whether the given answers of a single row force the outcome."""
        self._left = STEPS
        situation = self.system.situation(row)
        try:
            duels = [
                (leader, rival, self._close(row, partial(self._duel_doubt, leader, rival), situation))
                for leader, rival in self.contested(situation)
            ]
            return Forcing(plans=Plans(self._close(row, self._rule_doubt, situation), duels))
        except _Stop as stop:
            return Forcing(witness=stop.witness)

    def contested(self, situation: Situation) -> list[tuple[int, int]]:
        """The (leader, rival) pairs that the first bound doesn't settle, the most doubtful first."""
        if self.leads is None:
            return []
        first, *tied = self.outcome
        slack = self.leads.floor(situation.rows.states[0]) - 1
        slack[list(self.outcome)] += 1
        behind = np.flatnonzero((slack < 0) & situation.eligible.possibly[0])
        return [(first, rival) for rival in behind[np.argsort(slack[behind])].tolist()] + [(t, first) for t in tied]

    def _close(
        self, row: Rows, doubt_of: Callable[[Rows, Situation], _Doubt | None], situation: Situation | None = None
    ) -> Split | None:
        doubt = doubt_of(row, situation or self.system.situation(row))
        if doubt is None:
            return None
        trials = completed(self.system, row, *doubt.worst)
        differs = (self.system.decide(trials).leaders != self.system.marked(self.outcome)).any(axis=1)
        if differs.any():
            raise _Stop(trials.at(int(differs.argmax())))
        q = doubt.question
        if q is None or self._left <= 0:
            raise _Stop
        self._left -= len(self.system.domains[q])
        cases = (row.with_answer(q, self.system.questions[q], answer) for answer in self.system.domains[q])
        return Split(q, [self._close(case, doubt_of) for case in cases])

    def _duel_doubt(self, leader: int, rival: int, row: Rows, situation: Situation) -> _Doubt | None:
        rules, truth = self.system.rules, situation.truth
        closers = [
            effect
            for effect in rules.deciding
            if effect.kind == "conclude" or (effect.kind == "exclude" and effect.target == rival)
        ]
        if any(truth.surely(effect) for effect in closers) or not situation.eligible.possibly[0, rival]:
            return None
        if (leader, rival) not in self._cards and self.system.scorecard:
            self._cards[leader, rival] = self.system.scorecard.leads(leader, [rival])
        card, states = self._cards[leader, rival], situation.rows.states[0]
        if card.floor(states)[0] >= (rival not in self.outcome):
            return None
        question = self._awaited(situation, [*closers, *rules.of_kind("assume")])
        if question is None:
            tangle = card.entanglement(states) * (row.states[0] == OPEN)
            tangle[list(rules.computed)] = 0
            question = int(tangle.argmax()) if tangle.any() else self._awaited_by_references(situation, (rival,))
        worst, contest = card.lowest_states(states)[:, 0], Contest.of(situation)
        return _Doubt([worst, *(contest.upsets(worst, self.outcome, rival) if contest else ())], question)

    def threats(self, row: Rows, situation: Situation) -> list[Effect] | None:
        """The rules on which the outcome still depends, or None if only scores can alter it.

        Where there are none, it depends on the references, or on which questions apply.
        """
        return self._threats_to_a_verdict(row, situation) if self.outcome else self._threats_to_none(row, situation)

    def _rule_doubt(self, row: Rows, situation: Situation) -> _Doubt | None:
        threats = self.threats(row, situation)
        if threats is None:
            return None
        question = self._awaited(situation, threats)
        if question is None:
            question = self._awaited_by_references(situation, self.outcome)
        if question is None and not self.outcome:
            question = next(
                iter(set(np.flatnonzero(row.states[0] == OPEN).tolist()) - self.system.rules.computed), None
            )
        worst, contest = np.full_like(row.states[0], UNKNOWN if self.outcome else 1), Contest.of(situation)
        return _Doubt([worst, *(contest.upsets(worst, self.outcome) if contest else ())], question)

    def _threats_to_a_verdict(self, row: Rows, situation: Situation) -> list[Effect] | None:
        """The rules that may still take the verdict from the leaders, or None if nothing but scores can."""
        rules, truth = self.system.rules, situation.truth
        if situation.clash.possibly[0] or not (row.real & ~situation.assumed.possibly).any():
            return rules.of_kind("assume")
        own: list[Effect] = []
        for effect in rules.of_kind("conclude"):
            if truth.possibly(effect) and (effect.target,) != self.outcome:
                return [effect, *own]
            if truth.surely(effect):
                return None
            own.append(effect)
        eligible, leaders = situation.eligible, self.system.marked(self.outcome)
        if (eligible.surely >= leaders).all() and (self.system.scorecard or (eligible.possibly <= leaders).all()):
            return None
        against = [
            e for e in rules.of_kind("exclude") if (e.target in self.outcome or situation.fitting) and truth.possibly(e)
        ]
        return [*against, *own, *(rules.of_kind("assume") if situation.fitting else ())]

    def _threats_to_none(self, row: Rows, situation: Situation) -> list[Effect] | None:
        """The rules on which there being no verdict still depends, or None if that is certain."""
        rules, truth = self.system.rules, situation.truth
        if situation.clash.surely[0] or ((row.states == UNKNOWN) | situation.assumed.surely).all():
            return None
        may_conclude = any(truth.possibly(effect) for effect in rules.of_kind("conclude"))
        return rules.deciding if may_conclude or situation.eligible.possibly.any() else None

    def _awaited(self, situation: Situation, effects: list[Effect]) -> int | None:
        return self._splittable(q for q, _ in needs(self.system, situation.truth, situation, effects))

    def _awaited_by_references(self, situation: Situation, first: Leaders) -> int | None:
        """Or else by a rule that excludes, or by `ask_if`."""
        contest = Contest.of(situation)
        wanted = [
            *(contest.questions(first) if contest else ()),
            *np.flatnonzero(situation.skipped.undecided[0]).tolist(),
        ]
        question = self._splittable(to_ask(self.system, situation, wanted))
        return (
            self._awaited(situation, self.system.rules.of_kind("exclude")) if question is None and contest else question
        )

    def _splittable(self, questions: Iterable[int]) -> int | None:
        return next((q for q in questions if q not in self.system.rules.computed), None)


def completed(system: System, row: Rows, *ways: Ints) -> Rows:
    """A single row with its open questions answered in each of these ways, which are states."""
    is_open = row.states[0] == OPEN
    states = np.where(is_open, ways, row.states)
    numbers = {
        q: system.questions[q].numbers_by_state[states[:, q]] if is_open[q] else values.repeat(len(ways))
        for q, values in row.numbers.items()
    }
    return Rows(states, numbers)


class Settling(NamedTuple):
    """The outcome that every way of finishing a row gives, or None, and then whether the search merely `gave_up`."""

    outcome: Leaders | None
    gave_up: bool = False


def settling(system: System, row: Rows) -> Settling:
    outcome = system.decide(completed(system, row, np.ones_like(row.states[0]))).leading()
    if OPEN not in row.states:
        return Settling(outcome)
    forcing = Claim(system, outcome).test(row)
    return Settling(outcome if forcing.plans else None, forcing.gave_up)

"""The central question: given these answers, can anything still open change the outcome?

For a plain scorecard that is one bound per rival. With rules, combination terms or references that fit it is a search
over cases, which has a budget: when that runs out, the outcome counts as not forced.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from kbshell.model.ground_rules import Effect
from kbshell.model.outcome import Leaders
from kbshell.model.plans import Plan, Plans, Split
from kbshell.model.questions import OPEN, UNKNOWN
from kbshell.model.rows import Ints, Rows
from kbshell.model.scorecard import Scorecard
from kbshell.model.situation import UNDECIDED, Situation
from kbshell.model.system import System
from kbshell.model.ways import Prospects
from kbshell.reasoning.contest import Contest
from kbshell.reasoning.needs import awaited_by_rules, awaited_in_any_way, to_ask

STEPS = 400
"""A budget: the cases that one search may open, with the steps that their don't-knows take. Prolog must go through them
all again."""
_STEPS_IN_ALL = 1200
_FEW_STEPS = 12
"""Once the searches for one claim have taken so many steps in all, each later one has only a few."""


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
    question: Callable[[], int | None]


@dataclass(eq=False)
class Claim:
    """That `outcome` is the result. One claim can be tested against many partial answer sets."""

    system: System
    outcome: Leaders
    _left: int = 0
    _spent: int = 0
    _worth: Ints = field(init=False)
    _cards: dict[tuple[int, int], Scorecard] = field(default_factory=dict)

    def __post_init__(self) -> None:
        card = self.system.scorecard
        self.leads = card.leads(self.outcome[0]) if card and self.outcome else None

    def test(self, row: Rows) -> Forcing:
        """Whether the given answers of a single row force the outcome."""
        situation = self.system.situation(row)
        allowed = STEPS if self._spent < _STEPS_IN_ALL else min(STEPS, _FEW_STEPS)
        self._left = allowed
        slack = self._slack(situation)
        is_in_reach = self.system.marked(self.outcome)[0] | (slack is None or slack < 0)
        self._worth = np.where(is_in_reach, 0, -1)
        prospects = self.system.prospects(row, self._worth, situation)
        try:
            duels = [
                (leader, rival, self._close(prospects, partial(self._duel_doubt, leader, rival)))
                for leader, rival in ([] if slack is None else self._contested(slack, prospects))
            ]
            return Forcing(plans=Plans(self._close(prospects, self._rule_doubt), duels, prospects.tried))
        except _Stop as stop:
            return Forcing(witness=stop.witness)
        finally:
            self._spent += allowed - self._left

    def _slack(self, situation: Situation) -> Ints | None:
        """The points that the first leader has to spare against each category, by the first bound."""
        if self.leads is None:
            return None
        slack = self.leads.floor(situation.states_for(self.leads)[0]) - 1
        slack[list(self.outcome)] += 1
        return slack

    def _contested(self, slack: Ints, prospects: Prospects) -> list[tuple[int, int]]:
        """The (leader, rival) pairs that the first bound doesn't settle, the most doubtful first."""
        first, *tied = self.outcome
        behind = np.flatnonzero((slack < 0) & prospects.results.possibly[0, :-1])
        return [(first, rival) for rival in behind[np.argsort(slack[behind])].tolist()] + [(t, first) for t in tied]

    def _close(self, prospects: Prospects, doubt_of: Callable[[Prospects], _Doubt | None]) -> Plan:
        doubt, row = doubt_of(prospects), prospects.given
        if doubt is None:
            return prospects.tried
        trials = completed(self.system, row, *doubt.worst)
        decision = self.system.decide(trials)
        differs = (decision.leaders != self.system.marked(self.outcome)).any(axis=1) & ~decision.too_many
        if differs.any():
            raise _Stop(trials.at(int(differs.argmax())))
        q = doubt.question()
        if q is None or self._left <= 0 or prospects.ran_out[0]:
            raise _Stop
        self._left -= len(self.system.domains[q]) * (1 + prospects.steps) + decision.prospects.steps
        cases = (row.with_answer(q, self.system.questions[q], answer) for answer in self.system.domains[q])
        return Split(q, [self._close(self.system.prospects(case, self._worth), doubt_of) for case in cases])

    def _duel_doubt(self, leader: int, rival: int, prospects: Prospects) -> _Doubt | None:
        if not prospects.results.possibly[0, rival]:
            return None
        if (leader, rival) not in self._cards and self.system.scorecard:
            self._cards[leader, rival] = self.system.scorecard.leads(leader, [rival])
        card = self._cards[leader, rival]
        [states] = prospects.situation.states_for(card)
        if card.floor(states)[0] >= (rival not in self.outcome):
            return None
        worst, contest = card.lowest_states(states)[:, 0], Contest.in_any_way(prospects)
        return _Doubt(
            [worst, *(contest.upsets(worst, self.outcome, rival) if contest else ())],
            partial(self._duel_question, card, rival, prospects),
        )

    def _duel_question(self, card: Scorecard, rival: int, prospects: Prospects) -> int | None:
        rules, states = self.system.rules, prospects.situation.rows.states[0]
        closers = [e for e in rules.deciding if e.kind == "conclude" or (e.kind == "exclude" and e.target == rival)]
        question = self._splittable(awaited_by_rules(self.system, prospects, [*closers, *rules.of_kind("assume")]))
        if question is None:
            tangle = card.entanglement(states) * (prospects.given.states[0] == OPEN)
            tangle[list(rules.computed)] = 0
            question = int(tangle.argmax()) if tangle.any() else self._awaited_otherwise(prospects, (rival,))
        return question

    def threats(self, prospects: Prospects) -> list[Effect] | None:
        """The rules on which the outcome still depends, or None if only scores can alter it.

        Where there are none, it depends on the references, or on which questions apply.
        """
        return self._threats_to_a_verdict(prospects) if self.outcome else self._threats_to_none(prospects)

    def _rule_doubt(self, prospects: Prospects) -> _Doubt | None:
        threats, states = self.threats(prospects), prospects.given.states[0]
        if threats is None:
            return None
        worst, contest = np.full_like(states, UNKNOWN if self.outcome else 1), Contest.in_any_way(prospects)
        return _Doubt(
            [worst, *(contest.upsets(worst, self.outcome) if contest else ())],
            partial(self._rule_question, threats, prospects),
        )

    def _rule_question(self, threats: list[Effect], prospects: Prospects) -> int | None:
        question = self._splittable(awaited_by_rules(self.system, prospects, threats))
        if question is None:
            question = self._awaited_otherwise(prospects, self.outcome)
        if question is None and not self.outcome:
            question = self._splittable(np.flatnonzero(prospects.given.states[0] == OPEN).tolist())
        return question

    def _threats_to_a_verdict(self, prospects: Prospects) -> list[Effect] | None:
        """The rules that may still take the verdict from the leaders, or None if nothing but scores can."""
        rules, situation, leaders = self.system.rules, prospects.situation, self.system.marked(self.outcome)[0]
        if situation.clash.possibly[0] or not (prospects.given.real & ~situation.assumed.possibly).any():
            return rules.of_kind("assume")
        [surely], [possibly] = prospects.results
        are_alone = self.system.scorecard or (possibly[:-1] <= leaders).all()
        is_decided = situation.may_stay_undecided.surely[0, 0] or not possibly[UNDECIDED]
        if (surely[:-1] >= leaders).all() and are_alone and is_decided:
            return None
        own: list[Effect] = []
        for effect in prospects.conclusions_in_play:
            if (effect.target,) != self.outcome and next(
                awaited_by_rules(self.system, prospects, [effect]), None
            ) is not None:
                return [effect, *own]
            own.append(effect)
        against = [e for e in rules.exclusions if e.target in self.outcome or situation.fitting]
        return [*against, *own, *(rules.of_kind("assume") if situation.fitting else ())]

    def _threats_to_none(self, prospects: Prospects) -> list[Effect] | None:
        """The rules on which there being no verdict still depends, or None if that is certain."""
        situation, results = prospects.situation, prospects.results
        is_certain = (
            situation.clash.surely[0]
            or ((prospects.given.states == UNKNOWN) | situation.assumed.surely).all()
            or not (results.possibly[:, :-1] & prospects.common).any()
            or (results.surely[0, UNDECIDED] and not situation.may_stay_undecided.possibly[0, 0])
        )
        return None if is_certain else self.system.rules.deciding

    def _awaited_otherwise(self, prospects: Prospects, first: Leaders) -> int | None:
        """By the references, by `ask_if`, or else by any rule."""
        contest, situation = Contest.in_any_way(prospects), prospects.situation
        wanted = [
            *(contest.questions(first) if contest else ()),
            *np.flatnonzero(situation.skipped.undecided[0]).tolist(),
        ]
        return self._splittable(
            chain(to_ask(self.system, situation, wanted), awaited_in_any_way(self.system, prospects))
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
    if forcing.gave_up and (system.situation(row).assumed.surely | (row.states != OPEN)).all():
        return Settling(outcome)
    return Settling(outcome if forcing.plans else None, forcing.gave_up)

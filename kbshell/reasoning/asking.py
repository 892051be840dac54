"""Which question a consultation asks next, and when it stops.

While the verdict is in doubt, the next question is the one that says most about it for its cost, over likely ways to
finish the answers. Once it is nearly certain, it is the one that does most to force it.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np

from kbshell.model.ground_rules import Effect
from kbshell.model.outcome import Leaders
from kbshell.model.prior import Basis
from kbshell.model.questions import OPEN
from kbshell.model.rows import Answers, Flags, Floats, Ints, Rows, row_keys
from kbshell.model.situation import Situation, applying
from kbshell.model.system import System
from kbshell.model.truth import Truth
from kbshell.model.ways import Prospects
from kbshell.reasoning.contest import Contest
from kbshell.reasoning.forcing import Claim, Settling, settling
from kbshell.reasoning.needs import awaited_by_rules, awaited_in_any_way, needs, to_ask
from kbshell.reasoning.reasons import cover

# These two were set by trial with benchmarks/questions.py, for few questions and high agreement.
CONFIDENT: dict[Basis, float] = {"cases": 0.96, "frequencies": 0.965, "assumption": 0.99}
"""The share of likely completions that must agree before a quick consultation stops. The less is known of how
respondents vary, the less that share is worth."""

CLOSING = 0.8
"""The share from which a settled consultation turns from finding the verdict to forcing it."""
SAMPLES = 600
"""Likely completions. A share near CONFIDENT then has a standard error of under one point."""
LIKELY = 0.3
"""The chance of changing the verdict for the better that the costliest question needs, to be asked in a quick
consultation."""
_MODERATE_COST = 20
"""A question of this cost needs half that chance. Both are judgements."""
_TELLING = 0.03
"""The bits that a question must tell for a quick consultation to go on, once it does without a costly one."""
_FEW_SIGNS = 8
"""A description that needs no more answers than this is short. A judgement."""
_FEWEST_SAMPLES = 200
_WORK = 2e7
"""A budget: completions times questions times categories."""
_MOST_RULES = 100
"""A budget: the undecided rules that have a say in the next question."""
_REMEMBERED = 100
"""A budget of memory: each position holds its likely completions."""


@dataclass(frozen=True, eq=False)
class Forecast:
    """Likely completions, each with its position in `outcomes`, which are in order of their `shares`."""

    rows: Rows
    which: Ints
    outcomes: list[Leaders]
    shares: Floats


class _Closing(NamedTuple):
    """The questions that would force the leading outcome if answered as expected, and others that bear on it."""

    forcing: list[int]
    bearing: list[int]


@dataclass(frozen=True, eq=False)
class Position:
    """A consultation's answers so far, as a single row, and all that follows from them."""

    system: System
    row: Rows

    @cached_property
    def situation(self) -> Situation:
        return self.system.situation(self.row)

    @cached_property
    def prospects(self) -> Prospects:
        return self.system.prospects(self.row, situation=self.situation)

    @cached_property
    def truth(self) -> Truth:
        """Of every rule, with the verdict open unless it is settled."""
        return self.system.truth(
            self.situation.rows, None if self.settled is None else self.system.marked(self.settled)
        )

    @cached_property
    def askable(self) -> Flags:
        askable: Flags = (self.row.states[0] == OPEN) & ~self.situation.assumed.surely[0]
        return askable

    @cached_property
    def settling(self) -> Settling:
        return settling(self.system, self.row)

    @property
    def settled(self) -> Leaders | None:
        return self.settling.outcome

    @cached_property
    def forecast(self) -> Forecast:
        system = self.system
        count = int(np.clip(_WORK // (len(system.questions) * len(system.categories)), _FEWEST_SAMPLES, SAMPLES))
        rows = system.expected.completions(system.questions, self.row, count)
        decision = system.decide(rows)
        outcomes = row_keys(np.packbits(decision.leaders, axis=1))
        _, first, which, counts = np.unique(outcomes, return_index=True, return_inverse=True, return_counts=True)
        order = np.argsort(-counts, kind="stable")
        shares = counts[order] / (count + 1)  # Never quite certain.
        return Forecast(rows, np.argsort(order)[which], [decision.leading(i) for i in first[order].tolist()], shares)

    @property
    def leading(self) -> Leaders:
        """The outcome that is settled, or else the most likely. In a strict key, that is all that is left."""
        if self.settled is not None:
            return self.settled
        return self._left if self.system.is_key else self.forecast.outcomes[0]

    @property
    def confidence(self) -> float:
        """The share of likely completions that give the leading outcome."""
        return float(dict(zip(self.forecast.outcomes, self.forecast.shares, strict=True)).get(self.leading, 0.0))

    @property
    def is_calibrated(self) -> bool:
        """Whether `confidence` can be taken at its word. That was measured where quick mode stops, given cases."""
        return self.system.expected.basis == "cases" and self.confidence >= self._enough

    @property
    def _enough(self) -> float:
        return CONFIDENT[self.system.expected.basis]

    @cached_property
    def _left(self) -> Leaders:
        """The categories that neither references nor rules have ruled out."""
        return tuple(np.flatnonzero(self.prospects.results.possibly[0, :-1]).tolist())

    @property
    def confident(self) -> bool:
        """Without examples there is nothing to base confidence on. A key goes on while it can tell any apart."""
        if not len(self.system.expected.examples) or not self.row.real.any():
            return False
        if self.system.is_key:
            contest = Contest.in_any_way(self.prospects)
            return len(self._left) == 1 or bool(contest and contest.is_stuck and not self.system.rules.deciding)
        return len(self.forecast.outcomes[0]) == 1 and bool(self.forecast.shares[0] >= self._enough)

    def next_question(self, mode: str, in_order: bool = False, put_off: Collection[int] = ()) -> int | None:
        """None when the consultation can stop. Questions that were `put_off` come last, in that order."""
        if (key := (mode, in_order, tuple(put_off))) not in self._chosen:
            self._chosen[key] = first_to_ask(to_ask(self.system, self.situation, self._wanted(mode, in_order)), put_off)
        return self._chosen[key]

    @cached_property
    def _chosen(self) -> dict[object, int | None]:
        return {}

    def remaining(self, mode: str) -> int:
        """About how many more questions it will take."""
        if mode == "all" or self._can_stop(mode):
            return len(self._wanted(mode, in_order=False))
        forecast = self.forecast
        doubt = -float(forecast.shares @ np.log2(forecast.shares))
        finding = ceil(doubt / max(0.25, float(self._information.max())))
        if mode == "quick" and (self.system.scorecard or self.system.fitting):
            return max(1, min(finding, int(self.askable.sum())))
        return max(1, min(max(finding, len(self._closing.forcing) + finding // 2), int(self.askable.sum())))

    def _awaited_by_advice(self) -> list[int]:
        """The open questions that could still add advice or a conflict to the leading outcome."""
        rules = self.system.rules
        effects = rules.of_kind("advice", "conflict")
        if not effects:
            return []
        truth = self.system.truth(self.situation.rows, self.system.marked(self.leading))
        said = {(effect.kind, effect.value) for effect in effects if truth.surely(effect)}
        unsaid = [effect for effect in effects if (effect.kind, effect.value) not in said]
        return list(dict.fromkeys(q for q, _ in needs(self.system, truth, self.situation, unsaid)))

    def _still_awaited(self, mode: str) -> list[int]:
        """What is asked even though the verdict would do."""
        if mode == "settled":
            return self._awaited_by_others() + self._awaited_by_advice()
        return [q for q in self._unconfirmed() + self._awaited_by_advice() if not self._too_costly[q]]

    def _narrowing(self) -> list[int]:
        """Where don't-knows keep the rules from a verdict, the open questions that could leave fewer possible."""
        if self.settled or not self.system.ways.logic.is_rules_only:
            return []
        if not (self.prospects.unknown.any() and self.prospects.results.undecided[:, :-1].any()):
            return []
        return list(dict.fromkeys(awaited_in_any_way(self.system, self.prospects)))

    def _awaited_by_others(self) -> list[int]:
        """The open questions that could still add a second fault to the leading outcome, the cheapest first."""
        second, situation = self.system.second_faults, self.situation
        if not (second and situation.standing and self.leading) or situation.concluded.surely[0, 0]:
            return []
        states, fitting = situation.rows.states, second.fitting
        named = second.references(
            states, situation.skipped.surely, situation.standing, self.system.marked(self.leading)
        )
        undecided = named.undecided[0] & ~fitting.by_category(named).surely[0, fitting.categories]
        # One that surely fits can only be waiting for a reference that may come before it.
        may_fit = second.may_fit(states, situation.skipped.surely, situation.standing)
        waiting = may_fit.undecided[0] if (undecided & situation.standing.fits.surely[0]).any() else undecided
        awaited = fitting.fit.tests[waiting | undecided].any(axis=0) & (states[0] == OPEN)
        by_rules = self._most_needed(self.system.rules.of_kind("conclude", "exclude")) if named.possibly.any() else []
        return self._cheapest_first([*np.flatnonzero(awaited).tolist(), *by_rules])

    def _unconfirmed(self) -> list[int]:
        """What a short description of the provisional verdict still needs. An expert would check its few signs."""
        contest = Contest.of(self.situation)
        if contest is None or self.settled is not None or self.system.form.strict:
            return []
        tests = contest.fitting.fit.tests
        own = np.isin(contest.fitting.categories, self.leading) & contest.standing.fits.possibly[0]
        short = own & (tests.sum(axis=1) <= _FEW_SIGNS) & ~self.system.references.rows.is_plain
        unasked = tests[short] & contest.is_open & ~self._too_costly
        return self._cheapest_first(np.flatnonzero(min(unasked, key=np.sum, default=[])).tolist())

    def _cheapest_first(self, questions: list[int]) -> list[int]:
        return sorted(questions, key=self._costs.tolist().__getitem__)

    @cached_property
    def _costs(self) -> Floats:
        """A question is as costly as any premise that it still waits for."""
        costs = self.system.questions.costs.copy()
        for q, premises in self.system.questions.premises.items():
            costs[q] = max([costs[q], *(costs[p] for p in premises if self.askable[p])])
        return costs

    def _can_stop(self, mode: str) -> bool:
        is_quick = mode == "quick"
        return self.settled is not None or (is_quick and (self.confident or self._only_costly_doubts))

    @cached_property
    def _too_costly(self) -> Flags:
        """The open questions whose answers are too unlikely to change the verdict for what they cost."""
        costs = self._costs
        if self.system.is_key or not len(self.system.expected.examples) or not (costs > 1)[self.askable].any():
            return np.zeros(len(costs), bool)
        changing = (self._joint.max(axis=2) - self._joint[:, :, 0]).sum(axis=1)
        return np.asarray(self.askable & (costs > 1) & (changing < LIKELY * costs / (costs + _MODERATE_COST)))

    @property
    def _only_costly_doubts(self) -> bool:
        """Whether only questions that are too costly still tell anything."""
        if not self._too_costly.any() or not self.row.real.any():
            return False
        rest = self.askable & ~self._too_costly
        return not (rest & (self._information >= _TELLING)).any()

    def _wanted(self, mode: str, in_order: bool) -> list[int]:
        """The questions worth asking, the best first."""
        everything = np.flatnonzero(self.askable).tolist()
        if mode != "all" and self._can_stop(mode):
            awaited = self._still_awaited(mode)
            return (list(everything) if awaited else []) if in_order else self._narrowing() + awaited
        if mode == "all" or in_order:
            return list(everything)
        everything = self._cheapest_first(everything)
        if not (self.system.scorecard or self.system.fitting):
            return list(dict.fromkeys(self._most_needed(self.system.rules.deciding) + everything))
        worth = self._information / self._costs
        telling = [q for q in np.argsort(-worth, kind="stable").tolist() if worth[q] > 0]
        if self.system.is_key:
            is_in_doubt = len(self._left) > 1
        else:
            is_in_doubt = self.forecast.shares[0] < (self._enough if mode == "quick" else CLOSING)
        closing = (
            [] if telling and is_in_doubt else self._cheapest_first([*self._closing.forcing, *self._closing.bearing])
        )
        wanted = list(dict.fromkeys(closing + telling + everything))
        return sorted(wanted, key=self._too_costly.__getitem__) if mode == "quick" else wanted

    @cached_property
    def _joint(self) -> Floats:
        """The share of likely completions for each open question, state and outcome."""
        forecast, questions, asked = self.forecast, self.system.questions, np.flatnonzero(self.askable)
        shape = len(questions), max(question.state_count for question in questions), len(forecast.outcomes)
        states = applying(questions, forecast.rows).states[:, asked]
        cells = (asked * shape[1] + states) * shape[2] + forecast.which[:, None]
        return np.bincount(cells.ravel(), minlength=math.prod(shape)).reshape(shape) / len(cells)

    @cached_property
    def _information(self) -> Floats:
        """Per open question, how many bits its answer tells of the outcome."""
        joint = self._joint
        if self.system.is_key and (contest := Contest.in_any_way(self.prospects)):
            return (contest.elimination(joint.sum(axis=2)) * self.askable).round(9)
        expected = joint.sum(axis=2, keepdims=True) * joint.sum(axis=1, keepdims=True)
        bits: Floats = (joint * np.log2(np.divide(joint, expected, out=np.ones_like(joint), where=joint > 0))).sum(
            axis=(1, 2)
        )
        return bits.round(9)

    @cached_property
    def _closing(self) -> _Closing:
        system, forecast, states = self.system, self.forecast, self.situation.rows.states[0]
        claim = Claim(system, forecast.outcomes[0])
        by_rules = self._most_needed(claim.threats(self.prospects) or [])
        rest, contest = np.flatnonzero(self.askable), Contest.in_any_way(self.prospects)
        likely = forecast.rows.states[forecast.which == 0][:100]
        by_fit, will_fit = contest.closing(claim.outcome, likely) if contest else ([], False)
        if claim.leads is None or (will_fit and by_fit):
            return _Closing(by_rules + by_fit, [])
        lacking = (1 - claim.leads.floor(states)).clip(0) * ~system.marked(claim.outcome)[0]
        lacking[~self.prospects.results.possibly[0, :-1]] = 0
        gains = claim.leads.expected_gains(states, likely)[rest]
        bearing = rest[np.argsort(-(gains @ (lacking > 0)), kind="stable")]
        sways = claim.leads.sways()[:, (lacking > 0) | system.marked(claim.outcome)[0]].sum(axis=1)
        return _Closing(
            list(dict.fromkeys(by_rules + rest[cover(gains, lacking)].tolist() + by_fit)),
            [q for q in bearing.tolist() if sways[q]],
        )

    def _most_needed(self, effects: list[Effect]) -> list[int]:
        """Backward chaining, from the question that the most undecided rules await. No later conclusion counts once
        one is true."""
        truth = self.prospects.opened.truth
        awaited: Counter[int] = Counter()
        concluded = False
        for effect in [e for e in effects if truth.possibly(e)][:_MOST_RULES]:
            if not (concluded and effect.kind == "conclude"):
                awaited.update(dict.fromkeys(awaited_by_rules(self.system, self.prospects, [effect]), 1))
            concluded |= effect.kind == "conclude" and truth.surely(effect)
        return sorted(awaited, key=lambda q: -awaited[q] / self.system.questions[q].cost)


def first_to_ask(wanted: Iterable[int], put_off: Collection[int]) -> int | None:
    reached = []
    for q in wanted:
        if q not in put_off:
            return q
        reached.append(q)
    return next((q for q in put_off if q in reached), None)


class Positions:
    """One system's recent positions. Consultations often start alike, so these are remembered."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._recent: dict[Answers, Position] = {}

    def after(self, answers: Answers) -> Position:
        position = self._recent.pop(answers, None) or Position(self._system, self._system.row(answers))
        self._recent[answers] = position
        for old in list(self._recent)[:-_REMEMBERED]:
            self._recent.pop(old, None)
        return position

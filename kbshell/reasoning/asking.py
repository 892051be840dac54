"""Which question a consultation asks next, and when it stops.

While the verdict is in doubt, the next question is the one that says most about it, over likely ways to finish the
answers. Once it is nearly certain, it is the one that does most to force it.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np

from kbshell.model.deciding import Situation
from kbshell.model.ground_rules import Effect
from kbshell.model.outcome import Leaders
from kbshell.model.questions import OPEN
from kbshell.model.rows import Answers, Flags, Floats, Ints, Rows, row_keys
from kbshell.model.system import System
from kbshell.model.truth import Truth
from kbshell.reasoning.forcing import Claim, Settling, settling
from kbshell.reasoning.needs import needs, undecided_assumptions
from kbshell.reasoning.reasons import cover

# These two were set by trial with benchmarks/questions.py, for few questions and high agreement.
CONFIDENT = 0.965
"""The share of likely completions that must agree before a quick consultation stops."""

CLOSING = 0.8
"""The share from which a settled consultation turns from finding the verdict to forcing it."""
SAMPLES = 600
"""Likely completions. A share near CONFIDENT then has a standard error of under one point."""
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
        return Forecast(rows, np.argsort(order)[which], [decision.leading(i) for i in first[order]], shares)

    @property
    def leading(self) -> Leaders:
        """The outcome that is settled, or else the most likely."""
        return self.forecast.outcomes[0] if self.settled is None else self.settled

    @property
    def confident(self) -> bool:
        """Without examples there is nothing to base confidence on."""
        if not len(self.system.expected.examples) or not self.row.real.any():
            return False
        return len(self.forecast.outcomes[0]) == 1 and bool(self.forecast.shares[0] >= CONFIDENT)

    def next_question(self, mode: str, in_order: bool = False, put_off: Collection[int] = ()) -> int | None:
        """None when the consultation can stop. Questions that were `put_off` come last, in that order."""
        wanted = self._wanted(mode, in_order)
        rules, truth = self.system.rules, self.situation.truth
        reached = []
        for q in wanted:
            premises = needs(rules, truth, self.situation.rows, undecided_assumptions(rules, truth, q))
            for candidate in [premise for premise, _ in premises] or [q]:
                if candidate not in put_off:
                    return candidate
                reached.append(candidate)
        return next((q for q in put_off if q in reached), None)

    def remaining(self, mode: str) -> int:
        """About how many more questions it will take."""
        if mode == "all" or self._can_stop(mode):
            return len(self._wanted(mode, in_order=False))
        forecast = self.forecast
        doubt = -float(forecast.shares @ np.log2(forecast.shares))
        finding = ceil(doubt / max(0.25, float(self._information.max())))
        if mode == "quick" and self.system.scorecard:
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
        return list(dict.fromkeys(q for q, _ in needs(rules, truth, self.situation.rows, unsaid)))

    def _can_stop(self, mode: str) -> bool:
        return self.settled is not None or (mode == "quick" and self.confident)

    def _wanted(self, mode: str, in_order: bool) -> list[int]:
        """The questions worth asking, the best first."""
        everything = np.flatnonzero(self.askable).tolist()
        if mode != "all" and self._can_stop(mode):
            awaited = self._awaited_by_advice()
            return list(everything) if awaited and in_order else awaited
        if mode == "all" or in_order:
            return list(everything)
        if not self.system.scorecard:
            return list(dict.fromkeys(self._most_needed(self.system.rules.deciding) + everything))
        information = self._information
        telling = [q for q in np.argsort(-information, kind="stable").tolist() if information[q] > 0]
        if telling and self.forecast.shares[0] < (CONFIDENT if mode == "quick" else CLOSING):
            return list(dict.fromkeys(telling + everything))
        return list(dict.fromkeys([*self._closing.forcing, *self._closing.bearing, *telling, *everything]))

    @cached_property
    def _information(self) -> Floats:
        """Per open question, how many bits its answer tells of the outcome."""
        forecast, system = self.forecast, self.system
        asked = np.flatnonzero(self.askable)
        width, kinds = max(question.state_count for question in system.questions), len(forecast.outcomes)
        cells = (np.arange(len(asked)) * width + forecast.rows.states[:, asked]) * kinds + forecast.which[:, None]
        joint = np.bincount(cells.ravel(), minlength=len(asked) * width * kinds).reshape(
            len(asked), width, kinds
        ) / len(cells)
        expected = joint.sum(axis=2, keepdims=True) * joint.sum(axis=1, keepdims=True)
        bits = np.zeros(len(self.askable))
        bits[asked] = (joint * np.log2(np.divide(joint, expected, out=np.ones_like(joint), where=joint > 0))).sum(
            axis=(1, 2)
        )
        return bits.round(9)

    @cached_property
    def _closing(self) -> _Closing:
        system, forecast, states = self.system, self.forecast, self.situation.rows.states[0]
        claim = Claim(system, forecast.outcomes[0])
        by_rules = self._most_needed(claim.threats(self.row, self.situation) or [])
        if claim.leads is None:
            return _Closing(by_rules, [])
        rest = np.flatnonzero(self.askable)
        likely = forecast.rows.states[forecast.which == 0][:100]
        lacking = (1 - claim.leads.floor(states)).clip(0) * ~system.marked(claim.outcome)[0]
        for effect in system.rules.deciding:
            if effect.kind != "assume" and self.situation.truth.surely(effect):
                lacking[effect.target if effect.kind == "exclude" else slice(None)] = 0
        gains = claim.leads.expected_gains(states, likely)[rest]
        bearing = rest[np.argsort(-(gains @ (lacking > 0)), kind="stable")]
        sways = claim.leads.sways()[:, (lacking > 0) | system.marked(claim.outcome)[0]].sum(axis=1)
        return _Closing(by_rules + rest[cover(gains, lacking)].tolist(), [q for q in bearing.tolist() if sways[q]])

    def _most_needed(self, effects: list[Effect]) -> list[int]:
        """Backward chaining, from the question that the most undecided rules await. No later conclusion counts once
        one is true."""
        rules, truth = self.system.rules, self.situation.truth
        awaited: Counter[int] = Counter()
        concluded = False
        for effect in [e for e in effects if truth.possibly(e)][:_MOST_RULES]:
            if not (concluded and effect.kind == "conclude"):
                awaited.update(dict.fromkeys((q for q, _ in needs(rules, truth, self.situation.rows, [effect])), 1))
            concluded |= effect.kind == "conclude" and truth.surely(effect)
        return [q for q, _ in awaited.most_common()]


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

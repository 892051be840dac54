"""Where references overlap, what can never decide, and which answers nothing covers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from kbshell.model.deciding import Decision
from kbshell.model.ground_rules import Effect, Rules
from kbshell.model.questions import OPEN, UNKNOWN
from kbshell.model.rows import Answers, Rows
from kbshell.model.sampling import Domains
from kbshell.model.second_faults import SecondFaults
from kbshell.model.situation import Situation
from kbshell.model.system import System
from kbshell.model.words import DONT_KNOW
from kbshell.reasoning.contest import Contest, moved_into
from kbshell.reasoning.needs import needs, to_ask

_STEPS = 2000
"""A budget: the partial answer sets that all the searches of one kind may look at."""
_MOST_COMPARED = 1000
"""A budget: the descriptions that are compared with all other references."""
_MOST_GAPS = 5


class _Sought(NamedTuple):
    """Whether what is sought holds of a partial answer set, and the rules on which that may depend."""

    surely: bool
    possibly: bool
    effects: Sequence[Effect] = ()


class _OutOfSteps(Exception):
    pass


@dataclass(eq=False)
class _Search:
    """It splits on one awaited question after another, and gives each the answers in its domain."""

    system: System
    steps: int = _STEPS

    def found(self, row: Rows, domains: Domains, judge: Callable[[Situation], _Sought]) -> Iterator[Rows]:
        """Partial answer sets of which it surely holds. Together they cover every way in which it can."""
        stack = [row]
        while stack:
            self.steps -= 1
            if self.steps < 0:
                raise _OutOfSteps
            row = stack.pop()
            situation = self.system.situation(row)
            sought = judge(situation)
            if sought.surely:
                yield row
            elif sought.possibly and (q := self._awaited(situation, sought.effects)) is not None:
                stack += [row.with_answer(q, self.system.questions[q], answer) for answer in reversed(domains[q])]

    def can_hold(self, row: Rows, domains: Domains, judge: Callable[[Situation], _Sought]) -> bool:
        """False only where that is proved."""
        try:
            return bool(self.system.rules.computed) or next(self.found(row, domains, judge), None) is not None
        except _OutOfSteps:
            return True

    def _awaited(self, situation: Situation, effects: Sequence[Effect]) -> int | None:
        system, contest = self.system, Contest.of(situation)
        by_rules = (q for q, _ in needs(system, situation.truth, situation, effects))
        others = [*(contest.questions(()) if contest else ()), *range(len(system.questions))]
        return next(chain(by_rules, to_ask(system, situation, others)), None)


def _concluding(situation: Situation, effects: Sequence[Effect]) -> tuple[bool, bool]:
    """Whether one of the effects surely fires, and whether one may."""
    return any(map(situation.truth.surely, effects)), any(map(situation.truth.possibly, effects))


def gaps(system: System) -> list[Rows]:
    """Real answers that get no verdict whatever the others are, with none to spare. The shortest come first."""
    concludes, real = system.rules.conclusions, [domain[:-1] for domain in system.domains]

    def judge(situation: Situation) -> _Sought:
        surely, possibly = _concluding(situation, concludes)
        standing = situation.standing
        covered = (
            surely
            or situation.eligible.surely.any()
            or (standing and (standing.fits.surely.any() or not standing.departs.possibly.any()))
        )
        is_normal = standing is not None and not standing.departs.surely.any()
        return _Sought(
            not (possibly or situation.eligible.possibly.any() or is_normal), not covered, system.rules.deciding
        )

    found: dict[Answers, Rows] = {}
    with suppress(_OutOfSteps):
        for row in islice(_Search(system).found(system.blank_row(), real, judge), 4 * _MOST_GAPS):
            for q in np.flatnonzero(row.states[0] != OPEN).tolist():
                row = fewer if judge(system.situation(fewer := row.without(q))).surely else row
            found[row.answers(system.questions, 0)] = row
    return sorted(found.values(), key=lambda row: int((row.states != OPEN).sum()))[:_MOST_GAPS]


def idle_rules(system: System, seen: Decision) -> Iterator[tuple[int, bool]]:
    """The lines of the rules that can never decide, and whether that is because earlier ones always come first.

    `seen` is the decision for some answer sets, which clears most of them.
    """
    effects, search = system.rules.deciding, _Search(system)
    live, taken = set(), np.zeros(len(seen.leaders), bool)
    for effect, fires in zip(effects, seen.situation.truth.holds(effects).surely, strict=True):
        if (fires & ~taken if effect.kind == "conclude" else fires).any():
            live.add(effect.line)
        taken |= fires & (effect.kind == "conclude")

    def can_fire(effect: Effect, earlier: list[Effect]) -> bool:
        def judge(situation: Situation) -> _Sought:
            surely, possibly = _concluding(situation, earlier)
            truth = situation.truth
            return _Sought(
                truth.surely(effect) and not possibly, truth.possibly(effect) and not surely, [effect, *earlier]
            )

        return search.can_hold(system.blank_row(), system.domains, judge)

    idle: dict[int, bool] = {}
    for i, effect in enumerate(effects):
        earlier = [other for other in effects[:i] if other.kind == effect.kind == "conclude"]
        if effect.line not in live and can_fire(effect, earlier):
            live.add(effect.line)
        elif effect.line not in live:
            idle[effect.line] = bool(earlier) and can_fire(effect, [])
    return ((line, is_late) for line, is_late in idle.items() if line not in live)


def idle_references(system: System) -> Iterator[tuple[int, bool]]:
    """The descriptions among the system's references that can never decide, and whether rules are the cause."""
    references, fitting = system.references, system.fitting
    if fitting is None:
        return
    described = np.flatnonzero(~references.rows.is_plain)
    own = references.take(described)
    offsets, real = fitting.fit.offsets, np.ones(fitting.fit.offsets[-1], bool)
    real[offsets[:-1] + UNKNOWN] = False
    typical = zip(own.rows.typical(system.questions).states, fitting.fit.accepts[described], strict=True)
    states = np.array([moved_into(row, accepted & real, offsets) for row, accepted in typical], np.int16)
    decision = system.decide(Rows.of_states(system.questions, states.reshape(len(own), len(system.questions))))
    unruled = replace(system, rules=Rules())
    searches = _Search(system), _Search(unruled)
    left = np.vstack([standing.left.surely & standing.fits.surely for _, standing in decision.situation.standings()])
    cleared = left[np.arange(len(own)), described] & (
        ~decision.situation.concluded.surely[:, 0] | (decision.categories == own.categories)
    )
    for r in described[~cleared].tolist():
        if not _can_decide(searches[0], r):
            yield r, bool(system.rules.deciding) and _can_decide(searches[1], r)


def _can_decide(search: _Search, r: int) -> bool:
    system = search.system
    fit, own = system.all_fitting.fit, system.references.categories[r]
    against = [effect for effect in system.rules.conclusions if effect.target != own]
    supporting = [effect for effect in system.rules.conclusions if effect.target == own]

    def judge(situation: Situation) -> _Sought:
        assert situation.standing
        surely, possibly = _concluding(situation, against)
        decides = situation.standing.left & situation.standing.fits
        supported, may_be_supported = _concluding(situation, supporting)
        holds = bool(decides.surely[0, r]) and (not possibly or supported)
        return _Sought(holds, bool(decides.possibly[0, r]) and (not surely or may_be_supported), system.rules.deciding)

    # A don't-know where it says nothing would let it slip past every other reference.
    domains = [
        [
            answer
            for answer in domain
            if fit.block(q)[r, question.state(answer)] and (answer != DONT_KNOW or not fit.block(q)[r, 1:].any())
        ]
        for q, (question, domain) in enumerate(zip(system.questions, system.domains, strict=True))
    ]
    return search.can_hold(system.row(tuple(only[0] if len(only) == 1 else None for only in domains)), domains, judge)


def overlaps(system: System) -> Iterator[tuple[int, int, Rows]]:
    """Pairs of references of different categories that fit the same answers, with neither coming first, and such
    answers. Two that each need a departure from normal of their own are just two faults at once, and don't count."""
    fitting, questions = system.fitting, system.questions
    if fitting is None:
        return
    fit, starts = fitting.fit, fitting.fit.offsets[:-1]
    signs = SecondFaults.of(questions, fitting).signs
    is_plain = system.references.rows.is_plain
    for r in np.flatnonzero(~is_plain)[:_MOST_COMPARED].tolist():
        later = (np.arange(len(is_plain)) > r) | is_plain
        others = np.flatnonzero(
            later & (fitting.categories != fitting.categories[r]) & (fitting.priorities == fitting.priorities[r])
        )
        for q in np.flatnonzero(fit.tests[r]).tolist():
            others = others[(fit.block(q)[others] & fit.block(q)[r]).any(axis=1)]
        for other in others.tolist():
            if fitting.outranked_by(r)[other] or fitting.outranked_by(other)[r]:
                continue
            if (signs[r] & ~signs[other]).any() and (signs[other] & ~signs[r]).any():
                continue
            states = moved_into(np.ones(len(starts), np.int16), fit.accepts[r] & fit.accepts[other], fit.offsets)
            yield (
                r,
                other,
                Rows.of_states(questions, states[None]).without(*np.flatnonzero(~(fit.tests[r] | fit.tests[other]))),
            )

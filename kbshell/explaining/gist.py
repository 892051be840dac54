"""The short of why: the key answers, what speaks against the verdict, and what sets it apart from the runner-up."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np

from kbshell.explaining.remarks import Remark, Remarks
from kbshell.model.grade_limits import GradeLimits
from kbshell.model.outcome import Leaders
from kbshell.model.questions import UNKNOWN, Answer
from kbshell.reasoning.evidence import Evidence
from kbshell.reasoning.key_answers import FEW, convincing, filled_up, giving_the_same, strongest_first

_MOST_FOR_A_SECOND_FAULT = 3


@dataclass(frozen=True)
class Sign:
    """An answer, with what is said of it."""

    question: str
    answer: Answer
    remarks: list[Remark]


@dataclass(frozen=True, kw_only=True)
class Gist:
    """`key` has the few answers that carry the result, the strongest first, and `signs` what is said of each.

    `against` are the answers that speak against the verdict, the strongest first. `separating` does most to set it
    apart from the `runner_up`. `also_signs` are those of each second fault.
    """

    key: dict[str, Answer] = field(default_factory=dict)
    signs: list[Sign] = field(default_factory=list)
    against: list[Sign] = field(default_factory=list)
    runner_up: str | None = None
    separating: Sign | None = None
    also_signs: dict[str, list[Sign]] = field(default_factory=dict)


def gist_of_points(answers: Mapping[str, Answer], points: Mapping[str, float]) -> Gist:
    """Every answer that earns points is a sign, and those that earn most are the key. A total of none has all."""
    earning = sorted(filter(points.get, points), key=lambda id: -abs(points[id])) or list(points)
    signs = [Sign(id, answers[id], [Remark("earns", "", points[id])]) for id in earning]
    return Gist(key={sign.question: sign.answer for sign in signs[:FEW]}, signs=signs)


class Weighing:
    """The answers that `remarks` are on, weighed `by_descriptions` or else by the scores. Where a rule decides, they
    need no weighing."""

    def __init__(self, remarks: Remarks, leaders: Leaders, by_descriptions: bool) -> None:
        self._system, self._answers, self._situation = remarks.system, remarks.answers, remarks.situation
        self._remarks, self._leaders, self._by_descriptions = remarks, leaders, by_descriptions
        self._row = self._system.row(self._answers)
        self._counting = np.flatnonzero(self._row.real[0] & ~self._situation.assumed.surely[0]).tolist()
        self._evidence = self._weighed()

    def gist(self, also: Leaders, ruled_out: Leaders) -> Gist:
        key, names = self._key(), self._system.categories
        signs = [self._sign(q, self._on_key_answer(q, key[:place])) for place, q in enumerate(key)]
        gist = Gist(key={sign.question: sign.answer for sign in signs}, signs=signs)
        if not self._evidence or len(self._leaders) != 1 or self._capping:
            return gist
        rival = self._runner_up(self._evidence, also, ruled_out)
        return replace(
            gist,
            against=self._against(self._evidence, also),
            runner_up=None if rival is None else names[rival],
            separating=None if rival is None else self._separating(self._evidence, rival),
            also_signs={names[c]: self._signs_of(self._evidence, c) for c in also},
        )

    def _weighed(self) -> Evidence | None:
        system, states = self._system, self._situation.rows.states[0]
        if not self._leaders or self._situation.concluded.surely[0, 0]:
            return None
        if self._by_descriptions or system.is_key:
            return Evidence.of_descriptions(system, states)
        return Evidence.of_scores(system.scorecard, states, self._leaders) if system.scorecard else None

    def _key(self) -> list[int]:
        evidence, leaders = self._evidence, self._leaders
        carries = giving_the_same(self._system, self._row, leaders)
        if evidence is None:
            conditions = [q for q in self._conditions if self._answers[q] is not None]
            key = filled_up(conditions, self._counting, carries)
            return key if conditions else sorted(key)
        order = strongest_first(evidence, self._counting, leaders)
        key = filled_up([] if self._system.is_key else self._telling(evidence, order), order, carries)
        return strongest_first(evidence, key or order[:1], leaders)

    def _telling(self, evidence: Evidence, order: list[int]) -> list[int]:
        """An expert names the verdict's own signs before what is absent, and all that a short description needs."""
        leaders, first = self._leaders, list(dict.fromkeys(self._holding_down + self._lifting(evidence, order)))
        if self._by_descriptions and len(leaders) == 1:
            signs = [q for q in order if (said := self._remarks.on(q, leaders[0])) and not said.is_against]
            needed = [q for q in signs if self._remarks.cells(leaders[0])[q].needed]
            first = first or (needed if len(needed) <= FEW else [])
            order = strongest_first(evidence, signs, leaders) or order[:1]
        return convincing(evidence, list(dict.fromkeys(first + order)), leaders, at_least=len(first))

    def _lifting(self, evidence: Evidence, order: list[int]) -> list[int]:
        """On a scale, the first answer that lifts the grade from the worst."""
        if not self._system.scale or self._system.scale.worst in self._leaders or self._capping:
            return []
        lifts = evidence.favouring(self._leaders[0], self._system.scale.worst) > 0
        return [q for q in order if lifts[q] and self._system.leanings.of_answer(q, self._answers[q]) > 0][:1]

    @cached_property
    def _capping(self) -> list[int]:
        """On a scale, the answers with which a reference allows no better grade than this one."""
        system, situation = self._system, self._situation
        if not system.scale or system.by_fit or self._above is None:
            return []
        references, fit = system.references, system.all_fitting.fit
        caps = GradeLimits(system.questions, system.scale, references).only_caps
        fits = fit.passing(situation.rows.states, situation.skipped.surely).surely[0]
        found = np.flatnonzero(caps & fits & np.isin(references.categories, self._leaders)).tolist()
        return [q for q in self._counting if fit.tests[found[0], q]] if found else []

    @cached_property
    def _above(self) -> int | None:
        """The next better grade, if there is one."""
        scale = self._system.scale
        better = min((scale.above(c) for c in self._leaders), key=len, default=[]) if scale else []
        return better[0] if better else None

    @cached_property
    def _holding_down(self) -> list[int]:
        """On a scale, the answer that could gain most towards the grade above. One that the reference of that grade
        objects to comes first."""
        system, above = self._system, self._above
        if above is None or not self._evidence or self._capping:
            return self._capping
        card = system.scorecard and system.scorecard.leads(above, [self._leaders[0]])

        def gain(q: int) -> float:
            leanings, state = np.nan_to_num(system.leanings.by_state[q]), self._situation.rows.states[0, q]
            points = card.points_by_state(q)[:, 0] if card else leanings
            return float((points - points[state])[leanings > leanings[state]].max(initial=0))

        improvable = [q for q in self._counting if gain(q) > 0]
        objected_to = [q for q in improvable if (said := self._remarks.on(q, above)) and said.is_against]
        return sorted(objected_to or improvable, key=lambda q: -gain(q))[:1]

    @cached_property
    def _conditions(self) -> dict[int, Remark]:
        is_concluded = len(self._leaders) == 1 and self._situation.concluded.surely[0, 0]
        return self._remarks.conditions(self._leaders[0]) if is_concluded else {}

    def _on_key_answer(self, q: int, before: list[int]) -> Remark | None:
        """What speaks for the verdict or, failing that, against a rival."""
        evidence, leaders, names = self._evidence, self._leaders, self._system.categories
        if evidence is None:
            return self._conditions.get(q) or (self._remarks.obstacle(q, leaders) if leaders else None)
        if q in self._capping:
            return Remark("caps", names[leaders[0]])
        if q in self._holding_down and self._above is not None:
            return Remark("holds below", names[self._above])
        own = self._remarks.on(q, leaders[0]) if len(leaders) == 1 else None
        if own and not own.is_against:
            return own
        by_rule = self._remarks.obstacle(q, leaders) if self._system.rules.exclusions else None
        if by_rule and by_rule.kind == "rules out":
            return by_rule
        if (scale := self._system.scale) and (leaning := self._system.leanings.of_answer(q, self._answers[q])):
            return Remark("leans", names[scale.best if leaning > 0 else scale.worst])
        rival = evidence.set_back(before, q, leaders)
        return None if rival is None else self._against_rival(q, rival, own)

    def _against_rival(self, q: int, rival: int, own: Remark | None) -> Remark:
        """`own` is what speaks against the verdict in the same answer."""
        question, other = self._system.questions[q], self._remarks.on(q, rival)
        if other and other.kind == "rules out":
            return other
        is_a_degree = question.ordered or question.takes_numbers
        if is_a_degree and own and own.kind == "differs" and other and other.kind == "unexplained":
            return replace(own, kind="nearly")
        return Remark("worse for" if own else "counts against", self._system.categories[rival])

    def _runner_up(self, evidence: Evidence, also: Leaders, ruled_out: Leaders) -> int | None:
        """None that a rule excludes. One that no reference rules out comes first."""
        card, allowed = self._system.scorecard, self._situation.allowed.possibly[0]
        if card:
            worth = card.scores(self._situation.rows.states.clip(UNKNOWN))[0]
        else:
            worth = np.bincount(evidence.owners, evidence.shares(slice(None)), len(allowed))
        rivals = [c for c in range(len(allowed)) if allowed[c] and c not in (*self._leaders, *also)]
        return max(rivals, key=lambda c: (c not in ruled_out, worth[c]), default=None)

    def _separating(self, evidence: Evidence, rival: int) -> Sign | None:
        leader = self._leaders[0]
        favouring = evidence.favouring(leader, rival)
        q = max(self._counting, key=favouring.__getitem__, default=None)
        if q is None or favouring[q] <= 0:
            return None
        own, other = self._remarks.on(q, leader), self._remarks.on(q, rival)
        if not (other and (other.is_against or other.cases)):
            other = Remark("counts against", self._system.categories[rival])
        return self._sign(q, own if own and not own.is_against else None, other)

    def _against(self, evidence: Evidence, also: Leaders) -> list[Sign]:
        """An answer that a second fault accounts for isn't among them."""
        leader, column = self._leaders[0], evidence.best_column(self._leaders[0])
        behind = evidence.added.max(axis=1) - evidence.added[:, column or 0]
        found = []
        for q in sorted(self._counting, key=lambda q: -behind[q]):
            said, by_others = self._remarks.on(q, leader), (self._remarks.on(q, c) for c in also)
            is_against = said and said.is_against and (said.kind != "seldom seen" or behind[q] > 0)
            if is_against and all(each is None or each.is_against for each in by_others):
                found.append(self._sign(q, said))
        return found

    def _signs_of(self, evidence: Evidence, category: int) -> list[Sign]:
        favouring = evidence.favouring(category, self._leaders[0])
        said = ((q, self._remarks.on(q, category)) for q in sorted(self._counting, key=lambda q: -favouring[q]))
        signs = (self._sign(q, each) for q, each in said if each and not each.is_against and favouring[q] > 0)
        return list(islice(signs, _MOST_FOR_A_SECOND_FAULT))

    def _sign(self, q: int, *remarks: Remark | None) -> Sign:
        answer = self._answers[q]
        assert answer is not None
        return Sign(self._system.questions[q].id, answer, [each for each in remarks if each])

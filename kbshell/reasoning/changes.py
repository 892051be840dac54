"""The fewest changed answers that reach a category.

The search takes the questions in turn, and keeps every partly changed answer set that bounds can't rule out.
If those become too many it keeps the most promising, and the result is no longer proved the smallest.
"""

from dataclasses import dataclass, replace

import numpy as np

from kbshell.model.questions import OPEN, UNKNOWN
from kbshell.model.rows import Flags, Floats, Ints, Rows
from kbshell.model.sampling import Domains
from kbshell.model.scorecard import Scorecard, terms_held
from kbshell.model.situation import Situation
from kbshell.model.system import System
from kbshell.model.words import DONT_KNOW
from kbshell.reasoning.forcing import Claim, completed

WORK = 600_000
"""A budget: the answer sets kept at a time, times their size. It is set to keep `why not` interactive."""
_FIRST_WIDTH = 12
"""A narrow search goes first, since any route that it finds lets the wide one drop far more."""


@dataclass(frozen=True, eq=False)
class Route:
    """`row` forces the category, or is None if no way was found. `proved` says that there is no shorter way."""

    row: Rows | None
    proved: bool


def find_route(system: System, row: Rows, target: int, domains: Domains) -> Route:
    """An answer may be changed to one in its question's domain. Unasked questions cost nothing to answer, and only
    those that are needed are answered."""
    search = _Search(system, row, target, domains)
    references = len(system.fitting.categories) if system.fitting else 0
    size = len(system.questions) * (references // 8 + len(system.categories) + len(system.rules.deciding_nodes) // 8)
    proved = search.run(_FIRST_WIDTH) or search.run(max(_FIRST_WIDTH, WORK // size))
    if computed := list(system.rules.computed):
        # Only some values of these were tried. So a route is only proved where none could be shorter.
        fewest_possible = 0 if OPEN in row.states[0, computed] else 1
        proved = proved and search.best is not None and search.cost <= fewest_possible
    if search.best is None:
        return Route(None, proved)
    found, claim = search.best, Claim(system, (target,))
    for q, question in enumerate(system.questions):
        # Leave an unasked question open if that will do, and prefer a real answer to a change to don't know.
        given, now = row.states[0, q], found.states[0, q]
        real = [answer for answer in domains[q] if answer != DONT_KNOW]
        plainer_answers = [*([None] if given == OPEN else []), *(real if now == UNKNOWN != given else [])]
        for answer in plainer_answers:
            plainer = found.with_answer(q, question, answer)
            if claim.test(plainer).plans:
                found = plainer
                break
    return Route(found, proved)


class _Search:
    def __init__(self, system: System, row: Rows, target: int, domains: Domains) -> None:
        self.system, self.target, self.rules, self.domains = system, target, system.rules, domains
        self.price = (row.states[0] != OPEN).astype(int)
        self.best: Rows | None = None
        self.cost = int(self.price.sum()) + 1
        card = system.scorecard
        self.rivals = [c for c in range(len(system.categories)) if c != target]
        self.card = card.leads(target, self.rivals) if card else None
        liked = np.ones_like(row.states[0])
        if card:
            total = card.leads(target, self.rivals).points.sum(axis=1, keepdims=True)
            liked = replace(card, points=-total, terms=()).lowest_states(row.states[0])[:, 0]
        for q, question in enumerate(system.questions):
            if liked[q] not in (allowed := list(map(question.state, domains[q]))) and allowed:
                liked[q] = allowed[0]
        self.start = completed(system, row, liked)
        self.gains: Ints = np.zeros((len(self.price), len(self.rivals)), np.int64)
        self.lead: Ints = np.zeros(len(self.rivals), np.int64)
        self.assumable = list({*self.rules.assumptions, *system.questions.premises})
        matters = np.zeros(len(self.price), bool)
        if self.card:
            now = self.card.points_for(self.start.states[0])
            self.gains = np.maximum.reduceat(self._within_reach(self.card), self.card.offsets[:-1]) - now
            # For the bounds, a question that may be assumed or may not apply is always at its best.
            self.lead = self.card.bias + now.sum(axis=0) + self.gains[self.assumable].sum(axis=0)
            self.gains[self.assumable] = 0
            matters |= self.card.sways().any(axis=1)
        own = self.rules.premises(
            *(effect for effect in self.rules.deciding if effect.kind != "assume" and effect.target == target)
        )
        matters[list(self.rules.premises(*self.rules.deciding))] = True
        matters[[p for premises in system.questions.premises.values() for p in premises]] = True
        if fitting := system.fitting:
            matters |= fitting.fit.tests.any(axis=0)
            matters[fitting.with_normal] = True
        # A real answer may be all that a verdict lacks. Any question that no rule can assume gives one equally well.
        spare = np.setdiff1d(np.flatnonzero(~matters), self.assumable)
        if not (self.start.states[0, spare] > UNKNOWN).any():
            matters[spare[:1] if len(spare) else self.assumable] = True
        usefulness = self.gains @ (1 - self.lead).clip(0).astype(float)
        self.order = sorted(
            np.flatnonzero(matters).tolist(), key=lambda q: (q not in own, -self.price[q], -usefulness[q])
        )

    def _within_reach(self, card: Scorecard) -> Ints:
        """The points, with those of the start in place of any answer outside its domain. A question that is assumed or
        doesn't apply can have any."""
        points = card.points_for(self.start.states[0]).repeat(np.diff(card.offsets), axis=0)
        for q, (question, domain) in enumerate(zip(self.system.questions, self.domains, strict=True)):
            states = range(question.state_count) if q in self.assumable else map(question.state, domain)
            slots = [card.offsets[q] + state for state in states]
            points[slots] = card.points[slots]
        return points

    def run(self, width: int) -> bool:
        """Improve on `best`. True if nothing that could be better was dropped."""
        rows, costs, leads = self.start, np.zeros(1, int), self.lead[None]
        self._note(rows, costs, leads)
        complete = True
        for step, q in enumerate(self.order):
            parents = np.flatnonzero(costs + self.price[q] < self.cost)
            question, now = (
                self.system.questions[q],
                self.start.answers(self.system.questions, 0)[q] if q in rows.numbers else None,
            )
            state = self.start.states[0, q]
            others = [a for a in self.domains[q] if (a != now if q in rows.numbers else question.state(a) != state)]
            picked = np.tile(parents, len(others))
            fresh, fresh_leads = rows.take(picked), leads[picked]
            for i, answer in enumerate(others):
                part = slice(i * len(parents), (i + 1) * len(parents))
                fresh.put(part, q, question, answer)
                if self.card and q not in self.assumable:
                    points = self.card.points_by_state(q)
                    fresh_leads[part] += points[question.state(answer)] - points[state]
            self._note(fresh, costs[picked] + self.price[q], fresh_leads)
            rows, leads = Rows.joined([rows, fresh]), np.vstack([leads, fresh_leads])
            costs = np.concatenate([costs, costs[picked] + self.price[q]])
            outlook = costs + self._still_needed(rows, leads, self.order[step + 1 :])
            keep = np.flatnonzero(outlook < self.cost)
            if len(keep) > width:
                keep, complete = keep[np.argpartition(outlook[keep], width)[:width]], False
            if not len(keep):
                break
            rows, costs, leads = rows.take(keep), costs[keep], leads[keep]
        return complete

    def _note(self, rows: Rows, costs: Ints, leads: Ints) -> None:
        """Keep the cheapest of these rows that reaches the target."""
        hopeful = costs < self.cost
        if self.card and not (self.rules.deciding or self.system.fitting):
            terms = terms_held(self.card.terms, rows.states) @ self.card.term_points if self.card.terms else 0
            hopeful &= (leads + terms > 0).all(axis=1)
        if hopeful.any():
            reached = np.flatnonzero(hopeful)[self.system.decide(rows.take(hopeful)).categories == self.target]
            if len(reached):
                cheapest = reached[[costs[reached].argmin()]]
                self.best, self.cost = rows.take(cheapest), int(costs[cheapest[0]])

    def _still_needed(self, rows: Rows, leads: Ints, rest: list[int]) -> Floats:
        """At least how many more changes each row needs, among the `rest`. A fraction ranks the rows further."""
        paid = [q for q in rest if self.price[q]]
        least = float(len(paid) == len(rest))
        situation = None
        if self.rules.deciding or self.system.fitting:
            situation = self.system.situation(rows.opened(rows.states == UNKNOWN).without(*rest))
        concluding, barred, excluded = self._rules_allow(situation, len(rows))
        needed = np.full(len(rows), np.inf)
        if self.card:
            lacking = 1 - leads - self.gains[[q for q in rest if not self.price[q]]].sum(axis=0)
            if self.card.terms:
                states = rows.states.copy()
                states[:, [*rest, *self.assumable]] = OPEN
                lacking -= terms_held(self.card.terms, states, or_open=True) @ np.maximum(self.card.term_points, 0)
                lacking -= terms_held(self.card.terms, states) @ np.minimum(self.card.term_points, 0)
            lacking = lacking.clip(0) * ~excluded
            reach = np.vstack([self.gains[:1] * 0, -np.sort(-self.gains[paid], axis=0)[: self.cost].cumsum(axis=0)])
            hardest = np.zeros(len(rows))
            for level in reach:
                short = (lacking > level).any(axis=1)
                if not short.any():
                    break
                hardest += short
            share = (lacking / reach[-1].clip(1)).sum(axis=1)
            needed = np.where((hardest == len(reach)) | barred, np.inf, hardest + share / (1 + share))
        if situation and situation.fitting:
            needed = np.where(barred, np.inf, self._with_fitting(situation, rows, paid, needed))
        return np.where(concluding, 0.0, needed).clip(least) if rest else np.full(len(rows), np.inf)

    def _with_fitting(self, situation: Situation, rows: Rows, paid: list[int], by_scores: Floats) -> Floats:
        """The target is reached by one of its references or, where no reference fits, by the scores."""
        fitting, standing = situation.fitting, situation.standing
        assert fitting and standing
        own = np.flatnonzero(fitting.categories == self.target)
        changeable = np.setdiff1d(paid, self.assumable).astype(np.intp)
        slots = np.zeros((len(rows), fitting.fit.offsets[-1]), np.float32)
        np.put_along_axis(slots, fitting.fit.offsets[changeable] + rows.states[:, changeable], 1, axis=1)
        unmet = slots @ ~fitting.fit.forgiving.accepts[own].T
        by_fit = np.where(standing.left.possibly[:, own], unmet, np.inf).min(axis=1, initial=np.inf)
        return np.asarray(np.minimum(by_fit, np.where(standing.fits.surely.any(axis=1), np.inf, by_scores)))

    def _rules_allow(self, situation: Situation | None, count: int) -> tuple[Flags, Flags, Flags]:
        """Whether a rule may yet conclude the target, whether rules surely keep scores from giving it, and which
        rivals they may exclude."""
        concluding, barred, decided = (np.zeros(count, bool) for _ in range(3))
        excluded = np.zeros((count, len(self.rivals)), bool)
        if situation:
            effects = self.rules.of_kind("conclude", "exclude")
            holds = situation.truth.holds(effects)
            for effect, surely, possibly in zip(effects, *holds, strict=True):
                if effect.kind == "conclude":
                    concluding |= possibly & ~decided & (effect.target == self.target)
                    decided |= surely
                elif effect.target == self.target:
                    barred |= surely
                else:
                    excluded[:, self.rivals.index(effect.target)] |= possibly
        if situation and situation.fitting and situation.standing:
            barred |= ~situation.standing.eligible.possibly[:, self.target]
            surviving = (
                situation.fitting.by_category(situation.standing.survives).surely | situation.fitting.unreferenced
            )
            excluded |= ~surviving[:, self.rivals]
        return concluding, barred | decided, excluded

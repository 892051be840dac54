"""The fewest changes to a complete set of real answers that give a whole, with any parts, one of some categories.

Every set of a few changes is tried outright. Beyond that, each part's routes to its other grades are combined.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from kbshell.model.deciding import Decision
from kbshell.model.hierarchy import Hierarchy
from kbshell.model.questions import Answer
from kbshell.model.rows import Answers, Flags, Ints, Rows
from kbshell.model.sampling import Domains
from kbshell.reasoning.changes import find_route

_CELLS = 1_000_000
"""A budget: the answer sets with one number of changes, times their size."""
_WIDTH = 200
_VERIFIED = 50
"""Budgets: the combinations of routes that are kept at each cost, and those that are tried on the whole at each
step."""

NewAnswers = dict[int, Answer]


class Found(NamedTuple):
    """`changes` is None if no way was found. `proved` says that there is no shorter way."""

    changes: NewAnswers | None
    proved: bool


def fewest_changes(hierarchy: Hierarchy, answers: Answers, targets: Sequence[int], domains: Domains) -> Found:
    """An answer may be changed to one in its domain, where the earlier are preferred. Among equal ways, so are the
    later targets."""
    search = _Search(hierarchy, answers, domains)
    found, fewest_possible = search.outright(targets)
    if found.changes is None and not found.proved:
        found = search.by_routes(targets)
    if found.changes is None:
        return found
    changes = search.softened(found.changes, targets)
    is_sampled = any(use.q in use.system.rules.computed for uses in hierarchy.uses for use in uses)
    return Found(changes, (found.proved or len(changes) <= fewest_possible) and (len(changes) <= 1 or not is_sampled))


@dataclass(frozen=True, eq=False)
class _Search:
    hierarchy: Hierarchy
    answers: Answers
    domains: Domains

    def outright(self, targets: Sequence[int]) -> tuple[Found, int]:
        """And the least number of changes that isn't ruled out."""
        questions = self.hierarchy.questions
        rows, last, effort = Rows.of(questions, [self.answers]), np.array([-1]), np.zeros(1, int)
        singles = [(q, answer, rank) for q in range(len(questions)) for rank, answer in enumerate(self._others(q))]
        size = 0
        while not (reached := self._reached(rows, targets)).any():
            size += 1
            starts = np.searchsorted(last, [q for q, _, _ in singles]).tolist()
            if not sum(starts) or sum(starts) * len(questions) > _CELLS:
                return Found(None, not sum(starts)), size
            extended = list(zip(singles, starts, strict=True))
            rows = Rows.joined(
                [rows.take(slice(n)).with_answer(q, questions[q], answer) for (q, answer, _), n in extended]
            )
            effort = np.concatenate([effort[:n] + rank for (_, _, rank), n in extended])
            last = np.repeat([q for q, _, _ in singles], starts)
        hits = np.flatnonzero(reached)
        grades = self.hierarchy.decide(rows.take(hits)).decision.categories.tolist()
        first = np.lexsort((-np.array([targets.index(grade) for grade in grades]), effort[hits]))[0]
        return Found(self._changes_in(rows, int(hits[first])), True), size

    def by_routes(self, targets: Sequence[int]) -> Found:
        if self.hierarchy.parts:
            return Found(self._combined(targets), False)
        system = self.hierarchy.system
        routes = [find_route(system, system.row(self.answers), target, self.domains) for target in targets]
        found = [self._changes_in(route.row, 0) for route in routes if route.row]
        return Found(min(found, key=len, default=None), all(route.proved for route in routes))

    def softened(self, changes: NewAnswers, targets: Sequence[int]) -> NewAnswers:
        """Without any that is spare, and each as early in its domain as will do."""
        for q in list(changes):
            rest = {other: answer for other, answer in changes.items() if other != q}
            trials = [rest, *(rest | {q: answer} for answer in self._others(q)), changes]
            changes = trials[int(self._reached(self._rows(trials), targets).argmax())]
        return dict(sorted(changes.items()))

    def _combined(self, targets: Sequence[int]) -> NewAnswers | None:
        """Take the system's own questions in turn, and keep the most promising choices of routes at each cost."""
        system = self.hierarchy.system
        rows, best = self.hierarchy.decide(self._rows([{}])).rows, None
        taken: list[NewAnswers] = [{}]
        for q, question in enumerate(system.questions):
            routes = list(self._routes(q, rows.answers(system.questions, 0)[q]))
            rows = Rows.joined([rows, *(rows.with_answer(q, question, answer) for answer, _ in routes)])
            taken += [before | changes for _, changes in routes for before in taken]
            costs, decision = np.array(list(map(len, taken))), system.decide(rows)
            reaching = np.flatnonzero(np.isin(decision.categories, targets)).tolist()
            trials = sorted((taken[i] for i in reaching), key=len)[:_VERIFIED]
            # A shared question may undo in one part what it does in another.
            holding = compress(trials, self._reached(self._rows(trials), targets)) if trials else ()
            best = min([*holding, *([] if best is None else [best])], key=len, default=None)
            order = np.lexsort((-_promise(decision, targets), costs))
            in_order = costs.take(order)
            is_among_first = np.arange(len(order)) - np.searchsorted(in_order, in_order) < _WIDTH
            kept = order[is_among_first & (in_order < (np.inf if best is None else max(1, len(best))))]
            rows, taken = rows.take(kept), [taken[i] for i in kept.tolist()]
        return best

    def _routes(self, q: int, now: Answer | None) -> Iterator[tuple[Answer, NewAnswers]]:
        """To each other answer that one of the system's own questions can get."""
        hierarchy, question = self.hierarchy, self.hierarchy.system.questions[q]
        if q in hierarchy.own:
            yield from ((answer, {hierarchy.own[q]: answer}) for answer in self._others(hierarchy.own[q]))
            return
        places = hierarchy.places[question.id]
        part = _Search(
            hierarchy.parts[question.id], tuple(self.answers[p] for p in places), [self.domains[p] for p in places]
        )
        for c, grade in enumerate(question.choices):
            if grade != now and (changes := part.by_routes([c]).changes):
                yield grade, {places[there]: answer for there, answer in changes.items()}

    def _changes_in(self, rows: Rows, i: int) -> NewAnswers:
        new = enumerate(rows.answers(self.hierarchy.questions, i))
        return {q: answer for q, answer in new if answer is not None and answer != self.answers[q]}

    def _others(self, q: int) -> list[Answer]:
        return [answer for answer in self.domains[q] if answer != self.answers[q]]

    def _rows(self, trials: Sequence[NewAnswers]) -> Rows:
        questions = self.hierarchy.questions
        rows = Rows.of(questions, [self.answers]).take(np.zeros(len(trials), np.intp))
        for i, changes in enumerate(trials):
            for q, answer in changes.items():
                rows.put(slice(i, i + 1), q, questions[q], answer)
        return rows

    def _reached(self, rows: Rows, targets: Sequence[int]) -> Flags:
        return np.isin(self.hierarchy.decide(rows).decision.categories, targets)


def _promise(decision: Decision, targets: Sequence[int]) -> Ints:
    """How near the best of the targets is to leading on points."""
    if decision.scores is None:
        return np.zeros(len(decision.leaders), np.int64)
    return np.asarray(decision.scores[:, list(targets)].max(axis=1) - decision.scores.max(axis=1))

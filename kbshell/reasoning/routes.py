"""Among the ways to reach a category, the one that an expert would name.

The fewest changes often work through a quirk of the scores, so changes that make sense are tried first.
"""

from collections.abc import Iterator
from itertools import chain

from kbshell.model.cell import Cell
from kbshell.model.outcome import Leaders
from kbshell.model.questions import OPEN, Answer
from kbshell.model.rows import Answers, Rows
from kbshell.model.sampling import Domains
from kbshell.model.system import System
from kbshell.model.words import DONT_KNOW
from kbshell.reasoning.changes import Route, find_route
from kbshell.reasoning.nearest import closest_of


def sensible_route(system: System, answers: Answers, outcome: Leaders, target: int) -> tuple[Route, bool]:
    """And whether, on a scale, it takes a change the wrong way. Only there may it be longer than the shortest, and it
    is then not `proved`."""
    row = system.row(answers)
    shortest = find_route(system, row, target, system.domains)
    if shortest.row is None:
        return shortest, False

    def changes(route: Rows) -> dict[int, Answer]:
        reached = enumerate(route.answers(system.questions, 0))
        return {q: new for q, new in reached if new is not None and new != answers[q]}

    def cost(route: Rows) -> int:
        return sum(answers[q] is not None for q in changes(route))

    is_scale = bool(system.scale and system.scorecard and outcome)
    preferred = _towards_the_grade(system, answers, outcome, target) if is_scale else _as_described(system, row, target)
    if is_scale and any(question.fixed for question in system.questions):
        preferred = chain(_without_fixed(system, answers, outcome, target), preferred)
    for domains in preferred:
        if all(answer in domains[q] for q, answer in changes(shortest.row).items()):
            return shortest, False
        if found := find_route(system, row, target, domains).row:
            is_as_short = cost(found) <= cost(shortest.row)
            if is_as_short or is_scale:
                return Route(found, shortest.proved and is_as_short), False
    return shortest, is_scale


def _without_fixed(system: System, answers: Answers, outcome: Leaders, target: int) -> Iterator[Domains]:
    for domains in _towards_the_grade(system, answers, outcome, target):
        yield [
            [] if question.fixed and answer is not None else [each for each in domain if each != DONT_KNOW]
            for question, answer, domain in zip(system.questions, answers, domains, strict=True)
        ]


def _towards_the_grade(system: System, answers: Answers, outcome: Leaders, target: int) -> Iterator[Domains]:
    """First as the grade is described, and then with real answers only. Then a description may ask for a step back,
    where going only forward would pass its grade. A change to don't know is the last resort."""
    in_step = [
        [answer for answer in domain if not system.is_contrary(q, answers[q], answer, outcome, (target,))]
        for q, domain in enumerate(system.domains)
    ]
    described = list(_as_described(system, system.row(answers), target))
    for domains in described:
        yield [[answer for answer in own if answer in domain] for own, domain in zip(domains, in_step, strict=True)]
    yield [[answer for answer in domain if answer != DONT_KNOW] for domain in in_step]
    yield from described
    yield in_step


def _as_described(system: System, row: Rows, target: int) -> Iterator[Domains]:
    """To what the category's nearest description says, or else to what is normal. First only where they differ."""

    def sensible(q: int, cell: Cell) -> list[Answer]:
        question, domain = system.questions[q], system.domains[q]
        named = cell.states(question) & (cell.frequency != "rarely")
        fitting = [
            a for a in domain if named[question.state(a)] or (not cell.needed and system.questions.is_normal(q, a))
        ]
        return fitting or list(domain[:-1])

    if system.is_described and system.scorecard and (nearest := closest_of(system, system.situation(row), target)):
        domains = [sensible(q, cell) for q, cell in enumerate(system.references.rows.cells(nearest.index))]
        yield [domain if q in nearest.differs or row.states[0, q] == OPEN else [] for q, domain in enumerate(domains)]
        yield domains

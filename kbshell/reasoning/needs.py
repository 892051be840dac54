"""Backward chaining: the open questions that undecided rules are waiting for."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from kbshell.model.conditions import Not, questions_in
from kbshell.model.ground_rules import Effect, Rules
from kbshell.model.questions import OPEN
from kbshell.model.situation import Situation
from kbshell.model.system import System
from kbshell.model.truth import Truth
from kbshell.model.ways import Prospects

Chain = tuple[int, ...]
"""The nodes from an effect's rule down to a test."""


def needs(system: System, truth: Truth, situation: Situation, effects: Sequence[Effect]) -> Iterator[tuple[int, Chain]]:
    """Each open question that could decide whether one of the effects fires, in the order of the rules.

    `situation` is that of a single answer set. Where a question may yet be assumed, or may not apply, what that
    depends on comes instead.
    """
    rules = system.rules
    stack: list[tuple[Chain, bool]] = [((effect.node,), True) for effect in reversed(effects)]
    seen = set()
    while stack:
        chain, wanted = stack.pop()
        n = chain[-1]
        if (n, wanted) in seen or not truth.undecided(n, wanted):
            continue
        seen.add((n, wanted))
        node = rules.nodes[n]
        stack += [((*chain, part), wanted != isinstance(node, Not)) for part in reversed(node.parts)]
        for q in _open_premises(system, situation, questions_in(node)):
            pending = _undecided_assumptions(rules, truth, q)
            stack += [((*chain, effect.node), True) for effect in reversed(pending)]
            if not pending:
                yield q, chain


def awaited_by_rules(system: System, prospects: Prospects, effects: Sequence[Effect]) -> Iterator[int]:
    """Their `needs`, where a rule that a don't-know leaves unknown is still undecided."""
    return (q for q, _ in needs(system, prospects.opened.truth, prospects.situation, effects))


def awaited_in_any_way(system: System, prospects: Prospects) -> Iterator[int]:
    """Every open question that an undecided rule or reference depends on. Those that rules need come first."""
    yield from awaited_by_rules(system, prospects, prospects.conclusions_in_play)
    [awaited] = system.ways.awaiting.awaited(prospects.opened, prospects.results.possibly)
    if prospects.situation.obeyed.undecided[0, 0]:
        awaited |= system.ways.awaiting.questions.any(axis=0)
    yield from to_ask(system, prospects.situation, np.flatnonzero(awaited).tolist())


def to_ask(system: System, situation: Situation, questions: Iterable[int]) -> Iterator[int]:
    """Those of these questions that are open or, where one can't be asked yet, what it waits for."""
    for q in _open_premises(system, situation, questions):
        pending = _undecided_assumptions(system.rules, situation.truth, q)
        yield from (premise for premise, _ in needs(system, situation.truth, situation, pending)) if pending else [q]


def _open_premises(system: System, situation: Situation, questions: Iterable[int]) -> Iterator[int]:
    """Each open question that surely applies, and of any other the first premises that do."""
    is_open, premises, seen = situation.rows.states[0] == OPEN, system.questions.premises, set()
    for question in questions:
        stack = [question]
        while stack:
            q = stack.pop()
            if is_open[q] and q not in seen:
                seen.add(q)
                if situation.skipped.possibly[0, q]:
                    stack += reversed(premises[q])
                else:
                    yield q


def _undecided_assumptions(rules: Rules, truth: Truth, q: int) -> list[Effect]:
    return [effect for effect in rules.assumptions.get(q, []) if truth.undecided(effect.node)]

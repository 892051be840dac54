"""Backward chaining: the open questions that undecided rules are waiting for."""

from collections.abc import Iterator, Sequence

from kbshell.model.conditions import Not, questions_in
from kbshell.model.ground_rules import Effect, Rules
from kbshell.model.questions import OPEN
from kbshell.model.rows import Rows
from kbshell.model.truth import Truth

Chain = tuple[int, ...]
"""The nodes from an effect's rule down to a test."""


def needs(rules: Rules, truth: Truth, row: Rows, effects: Sequence[Effect]) -> Iterator[tuple[int, Chain]]:
    """Each open question that could decide whether one of the effects fires, in the order of the rules.

    `row` is a single answer set after assumptions. Where a rule may yet assume a question, that rule's own
    needs come instead.
    """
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
        for q in questions_in(node):
            if row.states[0, q] == OPEN:
                pending = undecided_assumptions(rules, truth, q)
                stack += [((*chain, effect.node), True) for effect in reversed(pending)]
                if not pending:
                    yield q, chain


def undecided_assumptions(rules: Rules, truth: Truth, q: int) -> list[Effect]:
    return [effect for effect in rules.assumptions.get(q, []) if truth.undecided(effect.node)]

"""The expert's rules in ground form: a graph of conditions over the answers, with no variables left.

Prolog reads `rules.pl` and expands it into this graph once. Nodes come after the nodes they use.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from kbshell.model.questions import Answer

Expression = Any
"""A number, ["value", question], or [operator, operand, ...]."""

EffectKind = Literal["conclude", "exclude", "assume", "advice", "conflict", "finding"]


class Node(NamedTuple):
    """One condition.

    | op | data | holds when |
    |---|---|---|
    | answer | question, state | that option was given |
    | dont_know, known | question | the answer is, or isn't, don't know |
    | compare | operator, left, right | the comparison of two expressions holds |
    | category | category | it is the verdict |
    | all, any, not | | all, any or none of `parts` hold |
    | at_least | n | n of `parts` hold |
    | rule | line | all `parts`, the body of a clause, hold |
    | finding | term, wording | any of `parts`, its rules, holds |
    """

    op: str
    data: Sequence[Any]
    parts: Sequence[int]


class Effect(NamedTuple):
    """What happens when a node is true. `target` is the category or the question, where the kind has one."""

    kind: EffectKind
    node: int
    line: int
    target: int
    value: Answer


@dataclass(frozen=True, eq=False)
class Rules:
    """The text of `rules.pl`, its ground conditions, and its effects in file order."""

    source: str = ""
    nodes: tuple[Node, ...] = ()
    effects: tuple[Effect, ...] = ()

    def of_kind(self, *kinds: EffectKind) -> list[Effect]:
        return [effect for effect in self.effects if effect.kind in kinds]

    @cached_property
    def deciding(self) -> list[Effect]:
        """The effects that can alter a verdict."""
        return self.of_kind("conclude", "exclude", "assume")

    @cached_property
    def assumptions(self) -> dict[int, list[Effect]]:
        """The `assume` effects of each question that has any."""
        found: dict[int, list[Effect]] = {}
        for effect in self.of_kind("assume"):
            found.setdefault(effect.target, []).append(effect)
        return found

    def beneath(self, *roots: int) -> list[int]:
        """The given nodes and all that they use, in order."""
        found = set(roots)
        queue = list(found)
        while queue:
            fresh = set(self.nodes[queue.pop()].parts) - found
            found |= fresh
            queue += fresh
        return sorted(found)

    def premises(self, *effects: Effect) -> set[int]:
        """The questions that the effects' rules test, directly or through findings."""
        return {q for n in self.beneath(*(effect.node for effect in effects)) for q in questions_in(self.nodes[n])}

    @cached_property
    def deciding_nodes(self) -> list[int]:
        return self.beneath(*(effect.node for effect in self.deciding))

    @cached_property
    def thresholds(self) -> dict[int, set[float]]:
        """Per number question, the constants that deciding rules compare it with."""
        found: dict[int, set[float]] = {}
        for node in self._comparisons:
            if plain := _plain_comparison(node):
                found.setdefault(plain[0], set()).add(plain[1])
        return found

    @cached_property
    def computed(self) -> set[int]:
        """The number questions that deciding rules do arithmetic on: no list of values covers their cases."""
        return {q for node in self._comparisons if not _plain_comparison(node) for q in questions_in(node)}

    @property
    def _comparisons(self) -> list[Node]:
        return [self.nodes[n] for n in self.deciding_nodes if self.nodes[n].op == "compare"]


def questions_in(node: Node) -> list[int]:
    """The questions that a node tests itself."""
    if node.op == "compare":
        return list(dict.fromkeys(q for side in node.data[1:] for q in _values_in(side)))
    return [node.data[0]] if node.op in ("answer", "dont_know", "known") else []


def _values_in(expression: Expression) -> Iterator[int]:
    if isinstance(expression, list):
        if expression[0] == "value":
            yield expression[1]
        else:
            for operand in expression[1:]:
                yield from _values_in(operand)


def _plain_comparison(node: Node) -> tuple[int, float] | None:
    """The question and the constant, if the node compares just those."""
    _, left, right = node.data
    for value, constant in ((left, right), (right, left)):
        if isinstance(value, list) and value[0] == "value" and not isinstance(constant, list):
            return value[1], float(constant)
    return None

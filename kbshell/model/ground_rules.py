"""The expert's rules in ground form: a graph of conditions over the answers, with no variables left.

Prolog reads `rules.pl` and expands it into this graph once. Nodes come after the nodes they use.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from kbshell.model.conditions import Comparison, IsDontKnow, Node, Rule, questions_in
from kbshell.model.questions import Answer

EffectKind = Literal["conclude", "exclude", "assume", "advice", "conflict", "finding"]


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
    def conclusions(self) -> list[Effect]:
        return self.of_kind("conclude")

    @cached_property
    def exclusions(self) -> list[Effect]:
        return self.of_kind("exclude")

    @cached_property
    def dont_knows_named(self) -> dict[int, list[int]]:
        """Per position among the conclusions, the questions of which its rule tests `dont_know`, if there are any."""
        named: dict[int, set[int]] = {}
        for n in self.deciding_nodes:
            node = self.nodes[n]
            inherited = (named[part] for part in node.parts)
            named[n] = {node.question} if isinstance(node, IsDontKnow) else set().union(*inherited)
        return {place: sorted(named[e.node]) for place, e in enumerate(self.conclusions) if named[e.node]}

    @cached_property
    def assumptions(self) -> dict[int, list[Effect]]:
        """The `assume` effects of each question that has any."""
        found: dict[int, list[Effect]] = {}
        for effect in self.of_kind("assume"):
            found.setdefault(effect.target, []).append(effect)
        return found

    def line_of(self, node: int) -> int | None:
        """Where a node starts in rules.pl, if it is a rule."""
        return found.line if isinstance(found := self.nodes[node], Rule) else None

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
            if node.threshold:
                question, constant = node.threshold
                found.setdefault(question, set()).add(constant)
        return found

    @cached_property
    def computed(self) -> set[int]:
        """The number questions that deciding rules do arithmetic on: no list of values covers their cases."""
        return {q for node in self._comparisons if not node.threshold for q in questions_in(node)}

    @property
    def _comparisons(self) -> list[Comparison]:
        return [node for n in self.deciding_nodes if isinstance(node := self.nodes[n], Comparison)]

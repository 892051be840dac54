"""Three-valued truth of ground rules, for many answer sets at once and with questions still open.

Each node has two rails, "is true" and "is false"; unknown is neither. A rail is a row of packed
bits: one per answer set for "surely, however the open questions are answered", then one per answer set for "possibly".
Every connective is monotone on the rails, so the same few bit operations give both bounds.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kbshell.model.conditions import (
    AllOf,
    AtLeast,
    Comparison,
    Expression,
    IsDontKnow,
    IsOption,
    IsVerdict,
    Node,
    Not,
    Operation,
    Test,
    Value,
    questions_in,
)
from kbshell.model.ground_rules import Effect, Rules
from kbshell.model.questions import OPEN, UNKNOWN
from kbshell.model.rows import Flags, Floats, Ints, Rows

_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "min": np.minimum,
    "max": np.maximum,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "floor": np.floor,
    "truncate": np.trunc,
}
_COMPARISONS: dict[str, np.ufunc] = {"<": np.less, "=<": np.less_equal, "=:=": np.equal}
_JOINS: dict[str, np.ufunc] = {"any": np.bitwise_or, "all": np.bitwise_and}


_SURELY, _POSSIBLY = 0b01, 0b10
"""A rail's two bits, where there is a single row."""


class Bounds(NamedTuple):
    """Where something holds however the open questions are answered, and where it does for some answers to them."""

    surely: Flags
    possibly: Flags

    @classmethod
    def nowhere(cls, *shape: int) -> Bounds:
        return cls(np.zeros(shape, bool), np.zeros(shape, bool))

    def __and__(self, other: Bounds) -> Bounds:
        return Bounds(self.surely & other.surely, self.possibly & other.possibly)

    def __or__(self, other: Bounds) -> Bounds:
        return Bounds(self.surely | other.surely, self.possibly | other.possibly)

    def __invert__(self) -> Bounds:
        return Bounds(~self.possibly, ~self.surely)

    def any(self) -> Bounds:
        """Whether something in each row holds, as one column."""
        return Bounds(*(np.asarray(flags.any(axis=1, keepdims=True)) for flags in self))

    def take(self, which: Ints | slice) -> Bounds:
        return Bounds(self.surely[which], self.possibly[which])

    @property
    def undecided(self) -> Flags:
        return self.possibly & ~self.surely


@dataclass(frozen=True)
class Truth:
    """The rails of the evaluated nodes, over `size` rows. Only `holds` is for more than a single row."""

    size: int
    _rails: NDArray[np.uint8]

    def holds(self, effects: Sequence[Effect]) -> Bounds:
        """Whether each effect's rule is true, with a row of flags per effect."""
        rails = self._rails[[_rail(effect.node) for effect in effects]]
        bits = np.unpackbits(rails, axis=1, bitorder="little").view(bool)
        return Bounds(bits[:, : self.size], bits[:, self.size : 2 * self.size])

    def surely(self, effect: Effect) -> bool:
        return self._single[_rail(effect.node)] & _SURELY != 0

    def possibly(self, effect: Effect) -> bool:
        return self._single[_rail(effect.node)] & _POSSIBLY != 0

    def unknown(self, effect: Effect) -> bool:
        """Whether don't-knows keep its rule from being true, without its being false."""
        return not self.possibly(effect) and not self._single[_rail(effect.node, False)] & _SURELY

    def undecided(self, node: int, wanted: bool = True) -> bool:
        """Whether open questions still decide if the node has the wanted truth value."""
        return self._single[_rail(node, wanted)] == _POSSIBLY

    @cached_property
    def _single(self) -> bytes:
        return self._rails[:, 0].tobytes()


def _rail(node: int, value: bool = True) -> int:
    """The position of the rail that says that a node has this truth value."""
    return 2 * node + (not value)


class _Gates(NamedTuple):
    """Rails that are worked out together. Each of the `targets` holds where its `needed` number of sources do, and
    those lie from its place in `starts` to the next. Where all need every source, or all need one, `join` is
    quicker."""

    targets: Ints
    sources: Ints
    starts: Ints
    needed: Ints
    join: np.ufunc | None

    def apply(self, rails: NDArray[np.uint8]) -> None:
        sources = rails[self.sources]
        if self.join:
            rails[self.targets] = self.join.reduceat(sources, self.starts)
        else:
            counts = np.add.reduceat(np.unpackbits(sources, axis=1), self.starts, dtype=np.int32)
            rails[self.targets] = np.packbits(counts >= self.needed[:, None], axis=1)


class Circuit:
    """Some nodes of the rules, laid out so that those of one depth are evaluated at once. They must be in order, and
    include all that they use."""

    def __init__(self, rules: Rules, nodes: Sequence[int]) -> None:
        self._size = 2 * len(rules.nodes) + 1
        tests = {n: node for n in nodes if isinstance(node := rules.nodes[n], Test)}
        options = {n: node for n, node in tests.items() if isinstance(node, IsOption)}
        self._others = {n: node for n, node in tests.items() if n not in options}
        self._tests = np.array([_rail(n) for n in (*options, *self._others)], np.intp)
        self._asked = np.array([node.question for node in options.values()], np.intp)
        self._wanted = np.array([node.state for node in options.values()], np.int16)
        self._gates = _layers({n: rules.nodes[n] for n in nodes}, never=self._size - 1)

    def evaluate(self, rows: Rows, leaders: Flags | None = None, tried: Flags | None = None) -> Truth:
        """`leaders` marks each row's verdict or tied categories. Without it, the verdict counts as open. `tried` marks
        the answers that only stand in for a don't-know."""
        rails = np.zeros((self._size, math.ceil(2 * len(rows) / 8)), np.uint8)
        if len(self._tests):
            states = np.ascontiguousarray(rows.states.T).take(self._asked, axis=0)
            chosen = states == self._wanted[:, None]
            results = [
                (chosen, (states > UNKNOWN) & ~chosen, states == OPEN),
                *(_test(node, rows, leaders, tried) for node in self._others.values()),
            ]
            holds, fails, waiting = (np.vstack(part) for part in zip(*results, strict=True))
            for places, flags in ((self._tests, holds), (self._tests + 1, fails)):
                rails[places] = np.packbits(np.hstack([flags, flags | waiting]), axis=1, bitorder="little")
        for gates in self._gates:
            gates.apply(rails)
        rails[:, -1:] &= 0xFF >> (-2 * len(rows) % 8)  # What needs no source has set the spare bits too.
        return Truth(len(rows), rails)


def _layers(nodes: dict[int, Node], never: int) -> list[_Gates]:
    """Every connective is "at least so many of its parts". It is false where too many of them are."""
    depths: dict[int, int] = {}
    groups: dict[tuple[int, str], list[tuple[int, list[int], int]]] = {}
    for n, node in nodes.items():
        depths[n] = 1 + max((depths[part] for part in node.parts), default=0)
        if isinstance(node, Test):
            continue
        count, is_denial = len(node.parts), isinstance(node, Not)
        least = node.count if isinstance(node, AtLeast) else count if isinstance(node, AllOf) else 1
        for value, needed in ((True, least), (False, count - least + 1)):
            sources = [_rail(part, value != is_denial) for part in node.parts] or [never]
            kind = "any" if needed == 1 else "all" if needed == len(sources) else "some"
            groups.setdefault((depths[n], kind), []).append((_rail(n, value), sources, needed))
    layers = []
    for (_, kind), gates in sorted(groups.items()):
        targets, inputs, counts = zip(*gates, strict=True)
        starts = np.cumsum([0, *map(len, inputs[:-1])])
        layers.append(_Gates(np.array(targets), np.concatenate(inputs), starts, np.array(counts), _JOINS.get(kind)))
    return layers


def _test(node: Node, rows: Rows, leaders: Flags | None, tried: Flags | None) -> tuple[Flags, Flags, Flags]:
    """The rows in which a test holds, those in which it fails, and those in which it awaits an answer."""
    nowhere = np.zeros(len(rows), bool)
    if isinstance(node, IsVerdict):
        if leaders is None:
            return nowhere, nowhere, ~nowhere
        leading, count = leaders[:, node.category], leaders.sum(axis=1)
        return leading & (count == 1), ~leading & (count > 0), nowhere
    states = rows.states[:, questions_in(node)]
    if isinstance(node, Comparison):
        with np.errstate(all="ignore"):
            left, right = value_of(node.left, rows), value_of(node.right, rows)
            holds = _COMPARISONS[node.operator](left, right)
        waiting = (states == OPEN).any(axis=1) & (states != UNKNOWN).all(axis=1)
        return holds, ~holds & ~np.isnan(left) & ~np.isnan(right), waiting
    [state] = states.T
    if isinstance(node, IsDontKnow) and tried is not None:
        state = np.where(tried[:, node.question], UNKNOWN, state)
    real, waiting = state > UNKNOWN, state == OPEN
    return (state == UNKNOWN, real, waiting) if isinstance(node, IsDontKnow) else (real, nowhere, waiting)


def value_of(expression: Expression, rows: Rows) -> Floats:
    """An expression's value per row: NaN where a number is missing or the result isn't finite."""
    if isinstance(expression, Value):
        return rows.numbers[expression.question]
    if not isinstance(expression, Operation):
        return np.array(float(expression))
    result = _OPERATORS[expression.operator](*(value_of(operand, rows) for operand in expression.operands))
    return np.asarray(np.where(np.isfinite(result), result, np.nan))

"""Three-valued truth of ground rules, for many answer sets at once and with questions still open.

Each node has two rails, "is true" and "is false"; unknown is neither. A rail is an integer used as a set of
bits: one per row for "surely, however the open questions are answered", then one per row for "possibly".
Every connective is monotone on the rails, so the same few bit operations give both bounds.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kbshell.model.conditions import (
    AllOf,
    AnyOf,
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
_COMPARISONS = {"<": np.less, "=<": np.less_equal, "=:=": np.equal}


_SURELY, _POSSIBLY = 0b01, 0b10
"""A rail's two bits, where there is a single row."""


class Bounds(NamedTuple):
    """Where something holds however the open questions are answered, and where it does for some answers to them."""

    surely: Flags
    possibly: Flags

    @classmethod
    def nowhere(cls, *shape: int) -> "Bounds":
        return cls(np.zeros(shape, bool), np.zeros(shape, bool))

    def __and__(self, other: "Bounds") -> "Bounds":
        return Bounds(self.surely & other.surely, self.possibly & other.possibly)

    def __or__(self, other: "Bounds") -> "Bounds":
        return Bounds(self.surely | other.surely, self.possibly | other.possibly)

    def __invert__(self) -> "Bounds":
        return Bounds(~self.possibly, ~self.surely)

    def any(self) -> "Bounds":
        """Whether something in each row holds, as one column."""
        return Bounds(*(np.asarray(flags.any(axis=1, keepdims=True)) for flags in self))

    def take(self, which: Ints | slice) -> "Bounds":
        return Bounds(self.surely[which], self.possibly[which])

    @property
    def undecided(self) -> Flags:
        return self.possibly & ~self.surely


@dataclass(frozen=True)
class Truth:
    """The rails of the evaluated nodes, over `size` rows. Only `holds` is for more than a single row."""

    size: int
    _true: dict[int, int]
    _false: dict[int, int]

    def holds(self, effects: Sequence[Effect]) -> Bounds:
        """Whether each effect's rule is true, with a row of flags per effect."""
        width = math.ceil(2 * self.size / 8)
        packed = b"".join(self._true[effect.node].to_bytes(width, "little") for effect in effects)
        bytes_ = np.frombuffer(packed, np.uint8).reshape(len(effects), width)
        bits = np.unpackbits(bytes_, axis=1, bitorder="little").view(bool)
        return Bounds(bits[:, : self.size], bits[:, self.size : 2 * self.size])

    def surely(self, effect: Effect) -> bool:
        return self._true[effect.node] & _SURELY != 0

    def possibly(self, effect: Effect) -> bool:
        return self._true[effect.node] & _POSSIBLY != 0

    def unknown(self, effect: Effect) -> bool:
        """Whether don't-knows keep its rule from being true, without its being false."""
        return not self.possibly(effect) and not self._false[effect.node] & _SURELY

    def undecided(self, node: int, wanted: bool = True) -> bool:
        """Whether open questions still decide if the node has the wanted truth value."""
        return (self._true if wanted else self._false)[node] == _POSSIBLY


def evaluate(
    rules: Rules, nodes: Sequence[int], rows: Rows, leaders: Flags | None = None, tried: Flags | None = None
) -> Truth:
    """The truth of `nodes`, which must be in order and include all that they use.

    `leaders` marks each row's verdict or tied categories. Without it, the verdict counts as open. `tried` marks
    the answers that only stand in for a don't-know.
    """
    size = len(rows)
    everywhere = (1 << 2 * size) - 1
    true: dict[int, int] = {}
    false: dict[int, int] = {}
    tests = _tests(rules, nodes, rows, leaders, tried)
    for n in nodes:
        node = rules.nodes[n]
        parts = node.parts
        if n in tests:
            true[n], false[n] = tests[n] & everywhere, tests[n] >> 2 * size
        elif isinstance(node, AllOf):
            true[n], false[n] = _every(true, parts, everywhere), _some(false, parts)
        elif isinstance(node, AnyOf):
            true[n], false[n] = _some(true, parts), _every(false, parts, everywhere)
        elif isinstance(node, Not):
            true[n], false[n] = false[parts[0]], true[parts[0]]
        elif isinstance(node, AtLeast):
            true[n] = _at_least(node.count, true, parts, everywhere)
            false[n] = _at_least(len(parts) - node.count + 1, false, parts, everywhere)
    return Truth(size, true, false)


def _tests(
    rules: Rules, nodes: Sequence[int], rows: Rows, leaders: Flags | None, tried: Flags | None
) -> dict[int, int]:
    """Both rails of each test, in one integer. Tests for an option are the bulk, and are done all at once."""
    tests = {n: node for n in nodes if isinstance(node := rules.nodes[n], Test)}
    options = {n: node for n, node in tests.items() if isinstance(node, IsOption)}
    others = [n for n in tests if n not in options]
    if not tests:
        return {}
    asked, wanted = np.array([(node.question, node.state) for node in options.values()], np.int16).reshape(-1, 2).T
    states = np.ascontiguousarray(rows.states.T).take(asked, axis=0)
    chosen = states == wanted[:, None]
    results = [
        (chosen, (states > UNKNOWN) & ~chosen, states == OPEN),
        *(_test(rules.nodes[n], rows, leaders, tried) for n in others),
    ]
    holds, fails, waiting = (np.vstack(part) for part in zip(*results, strict=True))
    packed = np.packbits(np.hstack([holds, holds | waiting, fails, fails | waiting]), axis=1, bitorder="little")
    return {n: int.from_bytes(bits.tobytes(), "little") for n, bits in zip([*options, *others], packed, strict=True)}


def _every(rail: dict[int, int], parts: Sequence[int], bits: int) -> int:
    for part in parts:
        bits &= rail[part]
    return bits


def _some(rail: dict[int, int], parts: Sequence[int]) -> int:
    bits = 0
    for part in parts:
        bits |= rail[part]
    return bits


def _at_least(count: int, rail: dict[int, int], parts: Sequence[int], everywhere: int) -> int:
    if count > len(parts):
        return 0
    reached = [everywhere] + [0] * count
    for part in parts:
        for level in range(count, 0, -1):
            reached[level] |= reached[level - 1] & rail[part]
    return reached[-1]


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
    return np.where(np.isfinite(result), result, np.nan)

"""Three-valued truth of ground rules, for many answer sets at once and with questions still open.

Each node has two rails, "is true" and "is false"; unknown is neither. A rail is an integer used as a set of
bits: one per row for "surely, however the open questions are answered", then one per row for "possibly".
Every connective is monotone on the rails, so the same few bit operations give both bounds.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kbshell.model.ground_rules import Expression, Node, Rules, questions_in
from kbshell.model.questions import OPEN, UNKNOWN
from kbshell.model.rows import Flags, Floats, Rows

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


@dataclass(frozen=True)
class Truth:
    """The rails of the evaluated nodes, over `size` rows."""

    size: int
    true: dict[int, int]
    false: dict[int, int]

    def holds(self, nodes: Sequence[int]) -> tuple[Flags, Flags]:
        """Whether each node is surely true, and whether it is possibly true: a row per node."""
        width = (2 * self.size + 7) // 8
        packed = b"".join(self.true[node].to_bytes(width, "little") for node in nodes)
        bytes_ = np.frombuffer(packed, np.uint8).reshape(len(nodes), width)
        bits = np.unpackbits(bytes_, axis=1, bitorder="little").view(bool)
        return bits[:, : self.size], bits[:, self.size : 2 * self.size]

    def undecided(self, node: int, wanted: bool = True) -> bool:
        """For a single row: whether open questions still decide if the node has the wanted truth value."""
        return (self.true if wanted else self.false)[node] == 0b10

    def unknown(self, node: int) -> bool:
        """For a single row: whether don't-knows keep the node from being true, without its being false."""
        return not self.true[node] and not self.false[node] & 1


def evaluate(rules: Rules, nodes: Sequence[int], rows: Rows, leaders: Flags | None = None) -> Truth:
    """The truth of `nodes`, which must be in order and include all that they use.

    `leaders` marks each row's verdict or tied categories. Without it, the verdict counts as open.
    """
    size = len(rows)
    everywhere = (1 << 2 * size) - 1
    true: dict[int, int] = {}
    false: dict[int, int] = {}
    tests = _tests(rules, nodes, rows, leaders)
    for n in nodes:
        op, data, parts = rules.nodes[n]
        if n in tests:
            true[n], false[n] = tests[n] & everywhere, tests[n] >> 2 * size
        elif op in ("all", "rule"):
            true[n], false[n] = _every(true, parts, everywhere), _some(false, parts)
        elif op in ("any", "finding"):
            true[n], false[n] = _some(true, parts), _every(false, parts, everywhere)
        elif op == "not":
            true[n], false[n] = false[parts[0]], true[parts[0]]
        else:
            true[n] = _at_least(data[0], true, parts, everywhere)
            false[n] = _at_least(len(parts) - data[0] + 1, false, parts, everywhere)
    return Truth(size, true, false)


def _tests(rules: Rules, nodes: Sequence[int], rows: Rows, leaders: Flags | None) -> dict[int, int]:
    """Both rails of each test, in one integer. Tests for an option are the bulk, and are done all at once."""
    options = [n for n in nodes if rules.nodes[n].op == "answer"]
    others = [n for n in nodes if rules.nodes[n].op in ("dont_know", "known", "compare", "category")]
    if not options and not others:
        return {}
    asked, wanted = np.array([rules.nodes[n].data for n in options], np.int16).reshape(-1, 2).T
    states = np.ascontiguousarray(rows.states.T).take(asked, axis=0)
    chosen = states == wanted[:, None]
    results = [
        (chosen, (states > UNKNOWN) & ~chosen, states == OPEN),
        *(_test(rules.nodes[n], rows, leaders) for n in others),
    ]
    holds, fails, waiting = (np.vstack(part) for part in zip(*results, strict=True))
    packed = np.packbits(np.hstack([holds, holds | waiting, fails, fails | waiting]), axis=1, bitorder="little")
    return {n: int.from_bytes(bits.tobytes(), "little") for n, bits in zip(options + others, packed, strict=True)}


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


def _test(node: Node, rows: Rows, leaders: Flags | None) -> tuple[Flags, Flags, Flags]:
    """The rows in which a test holds, those in which it fails, and those in which it awaits an answer."""
    if node.op == "category":
        nowhere = np.zeros(len(rows), bool)
        if leaders is None:
            return nowhere, nowhere, ~nowhere
        leading, count = leaders[:, node.data[0]], leaders.sum(axis=1)
        return leading & (count == 1), ~leading & (count > 0), nowhere
    if node.op == "compare":
        with np.errstate(all="ignore"):
            left, right = (value_of(side, rows) for side in node.data[1:])
            holds = _COMPARISONS[node.data[0]](left, right)
        states = rows.states[:, questions_in(node)]
        waiting = (states == OPEN).any(axis=1) & (states != UNKNOWN).all(axis=1)
        return holds, ~holds & ~np.isnan(left) & ~np.isnan(right), waiting
    state = rows.states[:, node.data[0]]
    real, waiting = state > UNKNOWN, state == OPEN
    return (state == UNKNOWN, real, waiting) if node.op == "dont_know" else (real, np.zeros_like(real), waiting)


def value_of(expression: Expression, rows: Rows) -> Floats:
    """An expression's value per row: NaN where a number is missing or the result isn't finite."""
    if not isinstance(expression, list):
        return np.array(float(expression))
    if expression[0] == "value":
        return rows.numbers[expression[1]]
    result = _OPERATORS[expression[0]](*(value_of(operand, rows) for operand in expression[1:]))
    return np.where(np.isfinite(result), result, np.nan)

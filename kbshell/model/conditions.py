"""The nodes of ground rules: tests of the answers, and the connectives that join them.

Questions, categories and other nodes are given by their positions.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal


@dataclass(frozen=True)
class Value:
    """The number that a question was answered with."""

    question: int


@dataclass(frozen=True)
class Operation:
    operator: str
    operands: tuple[Expression, ...]


Expression = float | Value | Operation


class Test:
    """A condition that needs no other node."""

    parts: ClassVar[tuple[int, ...]] = ()


@dataclass(frozen=True)
class IsOption(Test):
    question: int
    state: int


@dataclass(frozen=True)
class IsDontKnow(Test):
    question: int


@dataclass(frozen=True)
class IsNumber(Test):
    """The answer is some number. Don't know leaves this unknown, not false."""

    question: int


@dataclass(frozen=True)
class IsVerdict(Test):
    category: int


@dataclass(frozen=True)
class Comparison(Test):
    operator: Literal["<", "=<", "=:="]
    left: Expression
    right: Expression

    @property
    def threshold(self) -> tuple[int, float] | None:
        """The question and the constant, if it compares just those."""
        for value, constant in ((self.left, self.right), (self.right, self.left)):
            if isinstance(value, Value) and isinstance(constant, int | float):
                return value.question, float(constant)
        return None


@dataclass(frozen=True)
class Connective:
    parts: tuple[int, ...]


class AllOf(Connective):
    """Every part holds."""


class AnyOf(Connective):
    """Some part holds."""


class Not(Connective):
    """Its one part is false."""


@dataclass(frozen=True)
class AtLeast(Connective):
    count: int


@dataclass(frozen=True)
class Rule(AllOf):
    """The body of the clause that starts at a line of rules.pl."""

    line: int


@dataclass(frozen=True)
class Finding(AnyOf):
    """One of the expert's own predicates, whose parts are its rules."""

    term: str
    wording: str

    @property
    def text(self) -> str:
        return str(self.wording or self.term.replace("_", " "))


Node = Test | Connective


def questions_in(node: Node) -> list[int]:
    """The questions that a node tests itself."""
    if isinstance(node, Comparison):
        return list(dict.fromkeys([*_values_in(node.left), *_values_in(node.right)]))
    return [node.question] if isinstance(node, (IsOption, IsDontKnow, IsNumber)) else []


def _values_in(expression: Expression) -> list[int]:
    if isinstance(expression, Operation):
        return [q for operand in expression.operands for q in _values_in(operand)]
    return [expression.question] if isinstance(expression, Value) else []

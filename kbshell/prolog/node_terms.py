"""Nodes as the Prolog programs have them: [Op, Data, Parts]. An expression is a number or [Operator | Operands]."""

from typing import Any

from kbshell.model import conditions
from kbshell.model.conditions import Connective, Node, Operation, Value

_KINDS: dict[str, Any] = {
    "answer": conditions.IsOption,
    "dont_know": conditions.IsDontKnow,
    "known": conditions.IsNumber,
    "category": conditions.IsVerdict,
    "compare": conditions.Comparison,
    "all": conditions.AllOf,
    "any": conditions.AnyOf,
    "not": conditions.Not,
    "at_least": conditions.AtLeast,
    "rule": conditions.Rule,
    "finding": conditions.Finding,
}
_OPS = {kind: op for op, kind in _KINDS.items()}


def node_from(op: str, data: list[Any], parts: list[int]) -> Node:
    kind, values = _KINDS[op], map(expression_from, data)
    node: Node = kind(tuple(parts), *values) if issubclass(kind, Connective) else kind(*values)
    return node


def node_term(node: Node) -> list[object]:
    data = [_expression_term(value) for name, value in vars(node).items() if name != "parts"]
    return [_OPS[type(node)], data, node.parts]


def expression_from(term: Any) -> Any:
    """Anything but a list stands for itself."""
    if not isinstance(term, list):
        return term
    operator, *operands = term
    return Value(*operands) if operator == "value" else Operation(operator, tuple(map(expression_from, operands)))


def _expression_term(value: object) -> object:
    if isinstance(value, Operation):
        return [value.operator, *map(_expression_term, value.operands)]
    return ["value", value.question] if isinstance(value, Value) else value

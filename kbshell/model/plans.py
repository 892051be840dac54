"""The case splits that show that some answers force an outcome. Search finds them, and Prolog checks them."""

from typing import NamedTuple

from kbshell.model.questions import Answer


class Split(NamedTuple):
    """A plan for each answer in one question's domain."""

    question: int
    cases: list[Plan]


class Tried(NamedTuple):
    """How one answer set's don't-knows were tried. The `cover` splits them into real answers, and so shows which
    results can't come about. The `examples` give some of them answers, and show which can."""

    cover: Plan
    examples: list[dict[int, Answer]]


Plan = Split | Tried | None
"""None needs nothing further."""


class Plans(NamedTuple):
    """The plan that rules and references need, and (leader, rival, plan) for each comparison of scores that needs one.
    The other comparisons need only the don't-knows `tried`."""

    rules: Plan
    duels: list[tuple[int, int, Plan]]
    tried: Tried | None = None

"""What Prolog proved about the rules, as steps that a person can follow."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from kbshell.errors import Message
from kbshell.model import words
from kbshell.model.conditions import (
    AllOf,
    AnyOf,
    AtLeast,
    Comparison,
    Expression,
    Finding,
    IsNumber,
    IsOption,
    IsVerdict,
    Not,
    Operation,
    Rule,
    Test,
    Value,
    questions_in,
)
from kbshell.model.ground_rules import Effect, EffectKind
from kbshell.model.outcome import Leaders
from kbshell.model.questions import Answer
from kbshell.model.rows import Answers, Rows
from kbshell.model.situation import Situation
from kbshell.model.system import System
from kbshell.prolog.proofs import Justification, Status, justify

StepKind = Literal["finding", "rule", "answer", "comparison", "category", "all", "any", "not", "at_least"]
_CONNECTIVES: dict[type, StepKind] = {Rule: "rule", AllOf: "all", AnyOf: "any", Not: "not", AtLeast: "at_least"}
_SIGNS = {"<": ("<", ">"), "=<": ("≤", "≥"), "=:=": ("=", "=")}
"""How each comparison is written, and how with its sides swapped."""


@dataclass(frozen=True)
class Step:
    """One line of a proof. It rests on the deeper steps that follow it.

    For a test, `text` is what was tested, and `answers` are the answers that it looked at. Those that are
    `not_applicable` stand as don't know.
    """

    depth: int
    kind: StepKind
    truth: Status
    text: str = ""
    line: int | None = None
    answers: dict[str, Answer | None] = field(default_factory=dict)
    shown_above: bool = False
    not_applicable: list[str] = field(default_factory=list)

    def deeper(self, levels: int = 1) -> Step:
        return replace(self, depth=self.depth + levels)


@dataclass(frozen=True)
class Proof:
    """Why a rule's effect holds, or doesn't. `text` is its advice, finding, category or assumption."""

    kind: EffectKind
    text: str
    truth: Status
    line: int
    steps: list[Step]


def effect_text(system: System, effect: Effect) -> str:
    if effect.kind in ("conclude", "exclude"):
        return system.categories[effect.target]
    if effect.kind == "assume":
        question = system.questions[effect.target]
        return f"{question.text} {question.shown(effect.value)}"
    node = system.rules.nodes[effect.node]
    return node.text if effect.kind == "finding" and isinstance(node, Finding) else str(effect.value)


def proofs(
    system: System, answers: Answers, outcome: Leaders | None, effects: Sequence[Effect], shown: set[int] | None = None
) -> list[Proof]:
    """Each effect's proof. With `shown`, a finding is proved only the first time that it comes up."""
    justification = justify(system, answers, outcome, [effect.node for effect in effects])
    situation = system.situation(system.row(answers))
    found = []
    for effect in effects:
        steps = proof_steps(system, situation, justification, effect.node, set() if shown is None else shown)
        top = steps[0]
        found.append(Proof(effect.kind, effect_text(system, effect), top.truth, top.line or effect.line, steps[1:]))
    return found


def proof_steps(
    system: System, situation: Situation, justification: Justification, root: int, shown: set[int]
) -> list[Step]:
    """Prolog's proof of a node as steps, without the trivial ones. The root has depth 0."""
    rules, nodes, steps = system.rules, system.rules.nodes, []
    stack = [(root, 0)]
    while stack:
        n, depth = stack.pop()
        node, (truth, grounds), line = nodes[n], justification[n], rules.line_of(n)
        if isinstance(node, Finding):
            if len(grounds) == 1:
                line, grounds = rules.line_of(grounds[0]), justification[grounds[0]].grounds
            steps.append(Step(depth, "finding", truth, node.text, line, shown_above=n in shown))
            grounds = [] if n in shown else grounds
            shown.add(n)
        elif type(node) in (AllOf, AnyOf) and depth and (len(grounds) == 1 or truth == "true"):
            depth -= 1
        elif isinstance(node, Not) and type(nodes[grounds[0]]) not in (AllOf, AnyOf, AtLeast):
            depth = max(0, depth - 1)  # What is denied shows by itself that it doesn't hold.
        elif isinstance(node, Test):
            not_applicable = [system.questions[q].id for q in questions_in(node) if situation.skipped.surely[0, q]]
            steps.append(replace(_test_step(system, situation.rows, node, depth, truth), not_applicable=not_applicable))
        else:
            text = (
                str(Message("some_of_all", some=node.count, all=len(node.parts))) if isinstance(node, AtLeast) else ""
            )
            steps.append(Step(depth, _CONNECTIVES[type(node)], truth, text, line))
        # A comparison shows by itself that its numbers were given.
        implied = {IsNumber(q) for g in grounds if isinstance(nodes[g], Comparison) for q in questions_in(nodes[g])}
        stack += [(ground, depth + 1) for ground in reversed(dict.fromkeys(grounds)) if nodes[ground] not in implied]
    return steps


def _test_step(system: System, row: Rows, node: Test, depth: int, truth: Status) -> Step:
    looked_at = {
        system.questions[q].id: row.select([q]).answers([system.questions[q]], 0)[0] for q in questions_in(node)
    }
    match node:
        case IsVerdict(category):
            return Step(depth, "category", truth, system.categories[category])
        case Comparison(operator, left, right):
            sign, mirrored = _SIGNS[operator]
            if isinstance(left, int | float):
                sign, left, right = mirrored, right, left
            text = f"{_formula(system, left, outermost=True)} {sign} {_formula(system, right, outermost=True)}"
            return Step(depth, "comparison", truth, text, answers=looked_at)
        case IsOption(q, state):
            return Step(depth, "answer", truth, system.questions[q].label(state), answers=looked_at)
    tested = Message("a_number") if isinstance(node, IsNumber) else Message(words.DONT_KNOW)
    return Step(depth, "answer", truth, str(tested), answers=looked_at)


def _formula(system: System, expression: Expression, outermost: bool = False) -> str:
    if isinstance(expression, Value):
        return system.questions[expression.question].id
    if not isinstance(expression, Operation):
        return words.shown_number(expression)
    operator, is_function = expression.operator, expression.operator.isalpha()
    operands = [_formula(system, operand, outermost=is_function) for operand in expression.operands]
    if is_function:
        return f"{operator}({', '.join(operands)})"
    text = f" {operator} ".join(operands)
    return text if outermost else f"({text})"

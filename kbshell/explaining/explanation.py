"""Explanations as plain data, built from what Prolog proved."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from kbshell.errors import Error
from kbshell.model import words
from kbshell.model.ground_rules import Effect, EffectKind, Expression, Node, questions_in
from kbshell.model.plans import Plans
from kbshell.model.questions import Answer
from kbshell.model.rows import Answers
from kbshell.model.system import Outcome, System
from kbshell.prolog.proofs import Justification, Status, justify, prove_forced
from kbshell.reasoning.reasons import find_reason


@dataclass(frozen=True)
class Step:
    """One line of a proof. It rests on the deeper steps that follow it.

    For a test, `text` is what was tested, and `answers` are the answers that it looked at.
    """

    depth: int
    kind: Literal["finding", "rule", "answer", "comparison", "category", "all", "any", "not", "at_least"]
    truth: Status
    text: str = ""
    line: int | None = None
    answers: dict[str, Answer | None] = field(default_factory=dict)
    shown_above: bool = False

    def deeper(self, levels: int = 1) -> "Step":
        return replace(self, depth=self.depth + levels)


@dataclass(frozen=True)
class Proof:
    """Why a rule's effect holds, or doesn't. `text` is its advice, finding, category or assumption."""

    kind: EffectKind
    text: str
    truth: Status
    line: int
    steps: list[Step]


@dataclass(frozen=True)
class Nearest:
    """The nearest reference, and its own answer wherever it differs from an asked one."""

    name: str
    category: str
    distance: float
    differences: dict[str, Answer]
    far: bool


@dataclass(frozen=True)
class LearnedRule:
    """`conditions` pairs a question's id with what its answer must be. `support` counts the rows that fit."""

    category: str
    conditions: list[tuple[str, str]]
    support: int
    prolog: str


@dataclass(frozen=True)
class Explanation:
    """Why the outcome is what it is.

    `answers` force it whatever the others are, and if `minimal`, none of them is spare. `leads` is the least
    lead that Prolog proved over each rival, or None where a rule decides. `rules` are the deciding rules that
    fire on those answers, and `findings` the findings, advice and conflicts that follow from all answers.

    A provisional verdict isn't `forced`: its `answers` only point to it. `second_opinion` is the learned rule that
    fires, which may disagree.
    """

    category: str | None
    tied: list[str]
    answers: dict[str, Answer]
    minimal: bool
    leads: dict[str, float | None]
    rules: list[Proof]
    findings: list[Proof]
    nearest: Nearest | None
    forced: bool = True
    second_opinion: LearnedRule | None = None


def explain(
    system: System, answers: Answers, outcome: Outcome, findings: list[Proof], nearest: Nearest | None
) -> Explanation:
    reason = find_reason(system, system.row(answers), outcome)
    if reason is None:
        raise Error("The answers so far don't force a verdict, so there is no reason to give yet.")
    kept = tuple(answer if q in reason.questions else None for q, answer in enumerate(answers))
    leads = prove(system, kept, outcome, reason.plans)
    names, scale = system.form.categories, system.scorecard.scale if system.scorecard else 1
    deciding = [proof for proof in proofs(system, kept, None, system.rules.deciding) if proof.truth == "true"]
    concluded = [proof for proof in deciding if proof.kind == "conclude"][:1]
    deciding = [proof for proof in deciding if proof.kind == "assume" or (proof.kind == "exclude" and not concluded)]
    return Explanation(
        *system.form.named(outcome),
        answers=system.form.by_id(kept),
        minimal=reason.minimal,
        leads={names[rival]: None if lead is None else lead / scale for rival, lead in leads.items()},
        rules=sorted(deciding, key=lambda proof: proof.kind != "assume") + concluded,
        findings=findings,
        nearest=nearest,
    )


def prove(system: System, answers: Answers, outcome: Outcome, plans: Plans | None) -> dict[int, int | None]:
    """The least leads that Prolog proves. Nothing is claimed that it rejects."""
    leads = None if plans is None else prove_forced(system, answers, outcome, plans)
    if leads is None:
        raise RuntimeError("Prolog rejected the proof of a verdict. This is a fault in kbshell.")
    return leads


def effect_text(system: System, effect: Effect) -> str:
    if effect.kind in ("conclude", "exclude"):
        return system.form.categories[effect.target]
    if effect.kind == "assume":
        question = system.questions[effect.target]
        return f"{question.text} {question.write(effect.value)}"
    return finding_text(system.rules.nodes[effect.node]) if effect.kind == "finding" else str(effect.value)


def finding_text(node: Node) -> str:
    term, wording = node.data
    return str(wording or term.replace("_", " "))


def proofs(
    system: System, answers: Answers, outcome: Outcome | None, effects: Sequence[Effect], shown: set[int] | None = None
) -> list[Proof]:
    """Each effect's proof. With `shown`, a finding is proved only the first time that it comes up."""
    justification = justify(system, answers, outcome, [effect.node for effect in effects])
    counted = system.counted(answers).answers(system.questions, 0)
    found = []
    for effect in effects:
        steps = proof_steps(system, counted, justification, effect.node, set() if shown is None else shown)
        top = steps[0]
        found.append(Proof(effect.kind, effect_text(system, effect), top.truth, top.line or effect.line, steps[1:]))
    return found


def proof_steps(
    system: System, answers: Answers, justification: Justification, root: int, shown: set[int]
) -> list[Step]:
    """Prolog's proof of a node as steps, without the trivial ones. The root has depth 0."""
    nodes, steps = system.rules.nodes, []
    stack = [(root, 0)]
    while stack:
        n, depth = stack.pop()
        node, (truth, grounds) = nodes[n], justification[n]
        line = node.data[0] if node.op == "rule" else None
        if node.op == "finding" and len(grounds) == 1:
            line, grounds = nodes[grounds[0]].data[0], justification[grounds[0]][1]
        if node.op == "finding":
            steps.append(Step(depth, "finding", truth, finding_text(node), line, shown_above=n in shown))
            grounds = [] if n in shown else grounds
            shown.add(n)
        elif node.op in ("all", "any") and depth and (len(grounds) == 1 or truth == "true"):
            depth -= 1
        elif node.op == "not" and nodes[grounds[0]].op not in ("all", "any", "at_least"):
            depth -= bool(depth)  # What is denied shows by itself that it doesn't hold.
        elif node.op in ("rule", "all", "any", "not", "at_least"):
            text = f"{node.data[0]} of {len(node.parts)}" if node.op == "at_least" else ""
            steps.append(Step(depth, node.op, truth, text, line))  # type: ignore[arg-type]
        else:
            steps.append(_test_step(system, answers, node, depth, truth))
        compared = {q for g in grounds if nodes[g].op == "compare" for q in questions_in(nodes[g])}
        useful = [g for g in dict.fromkeys(grounds) if nodes[g].op != "known" or nodes[g].data[0] not in compared]
        stack += [(ground, depth + 1) for ground in reversed(useful)]
    return steps


def _test_step(system: System, answers: Answers, node: Node, depth: int, truth: Status) -> Step:
    if node.op == "category":
        return Step(depth, "category", truth, system.form.categories[node.data[0]])
    looked_at = {system.questions[q].id: answers[q] for q in questions_in(node)}
    if node.op == "compare":
        operator, left, right = node.data
        if not isinstance(left, list):
            operator, left, right = {"<": ">", "=<": ">="}.get(operator, operator), right, left
        sign = {"=<": "≤", ">=": "≥", "=:=": "="}.get(operator, operator)
        text = f"{_formula(system, left, True)} {sign} {_formula(system, right, True)}"
        return Step(depth, "comparison", truth, text, answers=looked_at)
    question = system.questions[node.data[0]]
    tested = {"dont_know": words.DONT_KNOW, "known": "a number"}.get(node.op) or question.label(node.data[1])
    return Step(depth, "answer", truth, tested, answers=looked_at)


def _formula(system: System, expression: Expression, outermost: bool = False) -> str:
    if not isinstance(expression, list):
        return words.write_number(expression)
    operator, *operands = expression
    if operator == "value":
        return system.questions[int(operands[0])].id
    if operator.isalpha():
        return f"{operator}({', '.join(_formula(system, operand, True) for operand in operands)})"
    text = f" {operator} ".join(_formula(system, operand) for operand in operands)
    return text if outermost else f"({text})"

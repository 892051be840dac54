"""Questions to the rules, which can be put at any point of a consultation: how, prove, trace."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kbshell.errors import Error, FileError
from kbshell.explaining.proof_steps import Proof, Step, effect_text, proof_steps, proofs
from kbshell.model import words
from kbshell.model.conditions import Expression
from kbshell.model.definition import Form
from kbshell.model.ground_rules import Effect
from kbshell.model.outcome import Leaders
from kbshell.model.questions import Answer
from kbshell.model.ranges import Range
from kbshell.model.rows import Answers, Rows
from kbshell.model.spans import spans
from kbshell.model.system import System
from kbshell.model.truth import value_of
from kbshell.prolog.compiling import expand
from kbshell.prolog.node_terms import expression_from
from kbshell.prolog.proofs import Status, justify

_TRUEST_FIRST = ("true", "open", "unknown", "false")
MOST_SOLUTIONS = 100


@dataclass(frozen=True)
class Solution:
    """One way to bind a goal's variables, and why the goal then holds or doesn't."""

    bindings: dict[str, str]
    truth: Status
    steps: list[Step]


class RuleQueries:
    """`outcome` is None while the verdict is still open."""

    def __init__(self, system: System, answers: Answers, outcome: Leaders | None) -> None:
        self._system, self._answers, self._known_outcome = system, answers, outcome

    @property
    def form(self) -> Form:
        return self._system.form

    def spans(self, question: str, answers: Sequence[Answer]) -> list[Answer | Range]:
        """Answers as `what_ifs` and `why_asked` list them, with sample numbers as the ranges that they stand for."""
        return spans(self._system, self.form.questions.position(question), answers)

    def how(self, finding: str) -> list[Proof]:
        """The proof of a finding, or for one that doesn't hold, the conditions that fail or are unknown.

        It is named as in the rules, or by part of its wording. Advice and concluded categories can be named too.
        """
        wanted, effects = words.fold(finding).rstrip("."), self._system.rules.effects
        names = [
            (effect, {words.fold(text).rstrip(".") for text in (str(effect.value), effect_text(self._system, effect))})
            for effect in effects
        ]
        found = [effect for effect, texts in names if wanted in texts or wanted.replace(" ", "_") in texts]
        found = found or [effect for effect in effects if effect.kind == wanted]
        found = found or [
            effect for effect, texts in names if wanted and "(" not in wanted and any(wanted in text for text in texts)
        ]
        if wanted and found:
            proved = self._proofs(found)
            return [proof for proof in proved if proof.truth == "true"] or proved
        try:
            solutions = self.prove(finding)
        except Error:
            raise Error("no_finding", name=finding, known=self.finding_names) from None
        proved = [
            Proof("finding", finding, solution.truth, 0, [step.deeper() for step in solution.steps])
            for solution in solutions
        ]
        return proved or [Proof("finding", finding, "false", 0, [])]

    @property
    def finding_names(self) -> list[str]:
        return [str(effect.value) for effect in self._system.rules.of_kind("finding")]

    def trace(self) -> list[Proof]:
        """Every finding and then every effect of the rules, whether it holds or not, with the reason."""
        rules = self._system.rules
        findings = sorted(rules.of_kind("finding"), key=lambda effect: effect.node)
        return self._proofs([*findings, *(effect for effect in rules.effects if effect.kind != "finding")])

    def prove(self, goal: str) -> list[Solution]:
        """Solve a goal, within the same whitelist and bounds as a rule. The truest solutions come first."""
        text = goal.strip().removeprefix("?-").rstrip(". ")
        try:
            rules, solutions = expand(self._system.rules.source, self.form, "rules.pl", f"({text}\n).")
        except FileError as error:
            raise Error("bad_goal", cause=error.cause) from None
        system = replace(self._system, rules=rules)
        proved = justify(system, self._answers, self._known_outcome, [node for _, node in solutions])
        situation = system.situation(system.row(self._answers))
        found = []
        truest = sorted(solutions, key=lambda solution: _TRUEST_FIRST.index(proved[solution.node].truth))
        for bindings, node in truest[:MOST_SOLUTIONS]:
            steps = proof_steps(system, situation, proved, node, set())
            if steps[0].kind == "all":
                steps = [step.deeper(-1) for step in steps[1:]]
            values = {
                name: _shown(text, expression_from(formula), situation.rows) if formula else text
                for name, text, formula in bindings
            }
            found.append(Solution(values, proved[node].truth, steps))
        return found

    def _proofs(self, effects: list[Effect]) -> list[Proof]:
        return proofs(self._system, self._answers, self._known_outcome, effects, shown=set())


def _shown(text: str, formula: Expression, row: Rows) -> str:
    """A variable's value. One that depends on a number which isn't known stays a formula."""
    with np.errstate(all="ignore"):
        value = float(value_of(formula, row)[0])
    return text if np.isnan(value) else words.write_number(value)

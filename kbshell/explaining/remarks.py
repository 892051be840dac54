"""What the expert's references, cases and rules say of one answer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, cast, get_args

from kbshell.explaining.proof_steps import Proof, Step, proofs
from kbshell.model.cell import Cell
from kbshell.model.cell_text import cell_value
from kbshell.model.conditions import Finding
from kbshell.model.outcome import Leaders
from kbshell.model.questions import OPEN, UNKNOWN, Answer
from kbshell.model.rows import Answers
from kbshell.model.scorecard import slot_offsets
from kbshell.model.situation import Situation
from kbshell.model.system import System
from kbshell.model.tallies import CROWD
from kbshell.model.words import DONT_KNOW
from kbshell.reasoning.nearest import closest_of

RemarkKind = Literal[
    "always", "expected", "usually", "sometimes", "example", "seen", "finding", "needed", "nearly", "leans",
    "holds below", "caps", "earns", "worse for",
    "rules out", "differs", "rarely", "seldom seen", "unexplained", "fails rule", "counts against",
]  # fmt: skip
_AGAINST = get_args(RemarkKind)[get_args(RemarkKind).index("rules out") :]
_SELDOM = 0.2
"""The share of a category's cases under which an answer is unusual for it."""


@dataclass(frozen=True)
class Remark:
    """What is said of an answer, with a `category`.

    `text` is a rule's finding, or a reference's cell where that is more than the answer itself. The answer was `seen`
    in so many of the category's `cases`; 0 stands for fewer than five. It rules out so many `more`
    categories besides.
    """

    kind: RemarkKind
    category: str
    text: Answer = ""
    seen: int = 0
    cases: int = 0
    more: int = 0

    @property
    def is_against(self) -> bool:
        return self.kind in _AGAINST


class Remarks:
    """On one answer set."""

    def __init__(self, system: System, answers: Answers, situation: Situation) -> None:
        self.system, self.answers, self.situation = system, answers, situation
        self._states = situation.rows.states[0]
        self._nearest: dict[int, list[Cell]] = {}

    def on(self, q: int, category: int) -> Remark | None:
        """By the category's nearest reference or its cases. Cases say more than a complete answer set does."""
        by_reference, by_cases = self._by_reference(q, category), self._by_cases(q, category)
        return (by_reference or by_cases) if self.system.is_described else (by_cases or by_reference)

    def cells(self, category: int) -> list[Cell]:
        """Of the category's nearest reference, if it has one."""
        if category not in self._nearest:
            system, found = self.system, closest_of(self.system, self.situation, category)
            self._nearest[category] = system.references.rows.cells(found.index) if found else []
        return self._nearest[category]

    def _by_reference(self, q: int, category: int) -> Remark | None:
        system, cells, state = self.system, self.cells(category), self._states[q]
        if not cells or state == OPEN:
            return None
        question, cell, name = system.questions[q], cells[q], system.categories[category]
        named = cell.states(question)
        if cell.parts and named[state]:
            is_only = named.sum() == 1 and not question.takes_numbers
            return Remark(self._how_often(q, category), name, "" if is_only else cell_value(question, cell))
        if state == UNKNOWN or cell.answer == DONT_KNOW:
            return None
        if cell.needed:
            ruled_out = self._ruled_out_by(q)
            if category in ruled_out:
                return Remark("rules out", name, cell_value(question, cell), more=len(ruled_out) - 1)
            is_seen_elsewhere = not system.is_described and self._share_allowing(q, category)
            return None if is_seen_elsewhere else Remark("differs", name, cell_value(question, cell))
        normal = system.questions.normals.get(q)
        is_abnormal = normal and cell.frequency != "any" and not normal.states(question)[state]
        return Remark("unexplained", name) if is_abnormal else None

    def _ruled_out_by(self, q: int) -> set[int]:
        if not self.system.by_fit:
            return set()
        owners = self.system.references.categories
        spared = self.system.all_fitting.survival.block(q)[:, self._states[q]]
        return set(owners.tolist()) - set(owners[spared].tolist())

    def _how_often(self, q: int, category: int) -> RemarkKind:
        """Always and typical are said only where the category's other references bear that out."""
        cell, system = self.cells(category)[q], self.system
        if cell.frequency in ("usually", "sometimes", "rarely"):
            return cast(RemarkKind, cell.frequency)
        if not system.is_described:
            return "example" if self._share_allowing(q, category) > 1 / 2 else "sometimes"
        own_cells = system.references.rows.codes[system.references.categories == category, q]
        return "always" if (cell.rules_out or system.form.strict) and len(set(own_cells)) == 1 else "expected"

    def _share_allowing(self, q: int, category: int) -> float:
        """Of the category's references, those that the answer meets."""
        is_own = self.system.references.categories == category
        return float(self.system.all_fitting.fit.block(q)[is_own, self._states[q]].mean())

    def _by_cases(self, q: int, category: int) -> Remark | None:
        system, tallies = self.system, self.system.tallies
        if not (tallies and tallies.cases[category] and self._states[q] > UNKNOWN):
            return None
        slot = slot_offsets(system.questions)[q] + self._states[q]
        seen, cases = int(tallies.seen[slot, category]), int(tallies.cases[category])
        is_seldom = (seen or CROWD - 1) < _SELDOM * cases
        kind: RemarkKind = "seldom seen" if is_seldom else "seen"
        return Remark(kind, system.categories[category], seen=seen, cases=cases) if seen or is_seldom else None

    def conditions(self, category: int) -> dict[int, Remark]:
        """The answers on which a rule concludes the category, each with the worded finding that it shows."""
        rule = next((proof for proof in self._deciding if proof.kind == "conclude" and proof.truth == "true"), None)
        if rule is None or rule.text != self.system.categories[category]:
            return {}
        found: dict[int, Remark] = {}
        worded = {node.text for node in self.system.rules.nodes if isinstance(node, Finding) and node.wording}
        findings_above: list[Step] = []
        for step in rule.steps:
            findings_above = [each for each in findings_above if each.depth < step.depth]
            if step.kind == "finding" and step.truth == "true" and step.text in worded:
                findings_above.append(step)
            said = (
                Remark("finding", rule.text, findings_above[-1].text) if findings_above else Remark("needed", rule.text)
            )
            for id in step.answers:
                found.setdefault(self.system.questions.position(id), said)
        return found

    def obstacle(self, q: int, leaders: Leaders) -> Remark | None:
        """How an answer keeps the rules from giving another category."""
        id, own = self.system.questions[q].id, [self.system.categories[c] for c in leaders]
        kinds: dict[tuple[str, str], RemarkKind] = {
            ("exclude", "true"): "rules out",
            ("conclude", "false"): "fails rule",
        }
        for proof in self._deciding:
            kind = kinds.get((proof.kind, proof.truth))
            if kind and proof.text not in own and any(id in step.answers for step in proof.steps):
                return Remark(kind, proof.text)
        return None

    @cached_property
    def _deciding(self) -> list[Proof]:
        return proofs(self.system, self.answers, None, self.system.rules.of_kind("conclude", "exclude"))

"""What can be asked about a result."""

from dataclasses import fields, replace
from functools import cached_property

import numpy as np

from kbshell.consulting.result import Result
from kbshell.consulting.summary import Summary
from kbshell.errors import AnswerError, Error
from kbshell.explaining.alternatives import Contributions, WhyNot, contributions, why_not
from kbshell.explaining.explanation import Explanation, KeyForce, key_force, with_proof
from kbshell.explaining.gist import Gist, Weighing, gist_of_points
from kbshell.explaining.improvement import Improvement, can_improve, improvement
from kbshell.explaining.proof_steps import Proof
from kbshell.explaining.remarks import Remark, Remarks
from kbshell.explaining.what_if import Changes, WhatIf
from kbshell.model import words
from kbshell.model.conditions import Finding
from kbshell.model.hierarchy import Hierarchy
from kbshell.model.outcome import NoVerdict
from kbshell.model.questions import Answer
from kbshell.reasoning.stages import Stage, Stages

_NO_ANSWER_STANDS_OUT = (
    NoVerdict.ONLY_PARTS,
    NoVerdict.TOO_EARLY,
    NoVerdict.NOTHING_KNOWN,
    NoVerdict.NOTHING_WRONG,
    NoVerdict.TOO_MANY_UNKNOWN,
    NoVerdict.ASSUMPTIONS_CLASH,
)
NOTHING_MATCHES = (NoVerdict.NOT_CONCLUDED, NoVerdict.ALL_EXCLUDED, NoVerdict.ALL_RULED_OUT)


class Verdict(Result):
    """A result, with its reasons."""

    def __repr__(self) -> str:
        return f"Verdict(category={self.category!r}, tied={self.tied!r})"

    @property
    def parts(self) -> dict[str, Verdict]:
        """The verdict of each part that applies, by the id of the question that it answers."""
        return {}

    def part(self, name: str) -> Verdict:
        """A part at any depth, by its id, its title, or a path such as finance.cash. No name gives this verdict."""
        return self.every_part()[self.path_of(name)][1] if name.strip() else self

    def ids_in(self, part: str) -> dict[str, str]:
        """What this verdict calls each question of a part, and each part of that."""
        path, hierarchy = self.path_of(part), self._stage.hierarchy
        ids = {id: id for id in hierarchy.questions.positions}
        for step in path.split("."):
            ids, hierarchy = {own: ids[outer] for own, outer in hierarchy.ids_of(step).items()}, hierarchy.parts[step]
        return {inner: f"{path}.{inner}" for inner in self.part(path).every_part()} | ids

    def path_of(self, name: str) -> str:
        parts, wanted = self.every_part(), words.fold(name)
        named = (path for path, (title, _) in parts.items() if wanted in (path.rpartition(".")[2], words.fold(title)))
        if (path := wanted if wanted in parts else next(named, None)) is None:
            raise AnswerError("no_part" if parts else "no_parts", name=name, known=list(parts))
        return path

    def every_part(self) -> dict[str, tuple[str, Verdict]]:
        """By path, with its title. Each comes just before its own parts."""
        found = {}
        for id, part in self.parts.items():
            found[id] = self._system.questions.named(id).text, part
            found |= {f"{id}.{path}": deeper for path, deeper in part.every_part().items()}
        return found

    def summary(self) -> Summary:
        values = {field.name: getattr(self, field.name) for field in fields(Summary)}
        return replace(Summary(**values), parts={id: part.summary() for id, part in self.parts.items()})

    def improve(self) -> Improvement:
        """The fewest favourable changes that reach a better grade, and what is weakest beyond them."""
        if self.provisional:
            raise Error("not_settled")
        return self._improvement

    @property
    def can_improve(self) -> bool:
        """Whether `improve` has a grade to start from."""
        return not self.provisional and can_improve(self._stage)

    @cached_property
    def _improvement(self) -> Improvement:
        return improvement(self._stage)

    @cached_property
    def _stage(self) -> Stage:
        return Stages(Hierarchy.of(self._system)).after(self._answers)

    def why(self) -> Explanation:
        """The key answers, the answers that force this outcome, and the proofs, from SWI-Prolog."""
        return self._explanation

    @cached_property
    def gist(self) -> Gist:
        """The part of `why` that takes no search for a reason."""
        if self.no_verdict in _NO_ANSWER_STANDS_OUT:
            return Gist()
        if self._system.points and not self._situation.concluded.surely[0, 0]:
            return gist_of_points(self.counted, self.points)
        weighing = Weighing(self._remarks, self._leaders, self.by_descriptions)
        also, ruled_out = (tuple(map(self.form.categories.position, names)) for names in (self.also, self.ruled_out))
        return weighing.gist(also, ruled_out)

    @cached_property
    def key_force(self) -> KeyForce:
        if self.provisional or not self._leaders:
            return "points to"
        return key_force(self._system, self._answers, self._leaders, self.gist.key)

    @cached_property
    def proved_findings(self) -> list[Proof]:
        """The findings that the expert has worded, and then the rules' advice and conflicts."""
        nodes = {effect: self._system.rules.nodes[effect.node] for effect in self._fired if effect.kind == "finding"}
        worded = [effect for effect, node in nodes.items() if isinstance(node, Finding) and node.wording]
        worded.sort(key=lambda effect: effect.node)
        return self._proofs([*worded, *(effect for effect in self._fired if effect.kind in ("advice", "conflict"))])

    def remark_on(self, question: str, category: str) -> Remark | None:
        """What the category's reference or cases say of the answer that was given."""
        return self._remarks.on(self.form.questions.position(question), self.form.categories.position(category))

    def why_not(self, category: str) -> WhyNot:
        """What stands against a category, and the fewest changed answers that would reach it."""
        target = self.form.categories.position(category)
        return why_not(self._system, self._answers, self._leaders, target, self.provisional)

    def what_if(self, question: str, answer: object) -> WhatIf:
        """The result with one answer changed. This verdict stays as it is."""
        q = self.form.questions.position(question)
        return self._changes.one(q, self.form.questions[q].read(answer))

    def what_ifs(self) -> list[WhatIf]:
        """Every single change that alters the result, or leaves it depending on an unasked question."""
        if self.provisional:
            raise Error("not_settled")
        return list(self._changes.unsettling(range(len(self._answers))))

    @cached_property
    def turning_points(self) -> list[WhatIf]:
        """A few single changes that would break a tie, or give a verdict where there is none."""
        if self.provisional or self.possible:
            return []
        if self.tied:
            return self._changes.breaking_a_tie()
        if self.no_verdict in NOTHING_MATCHES:
            return self._changes.giving_a_verdict(list(map(self.form.questions.position, self.gist.key)))
        return []

    @property
    def computed_on(self) -> list[str]:
        """The numbers that rules do arithmetic on. `what_ifs` can only try some values of them."""
        return [self.form.questions[q].id for q in sorted(self._system.rules.computed)]

    def contributions(self, rival: str = "") -> Contributions:
        """What each answer gave the leader over a rival, by default the runner-up."""
        if not self.scores:
            raise Error("no_scores")
        middles = [np.mean(score) for score in self.scores.values()]
        leader, *others = sorted(range(len(middles)), key=lambda c: (c not in self._leaders, -middles[c]))
        chosen = self.form.categories.position(rival) if rival else others[0]
        return contributions(self._system, self._answers, leader, others[0] if chosen == leader else chosen)

    @cached_property
    def _explanation(self) -> Explanation:
        why = Explanation(
            **vars(self.outcome),
            **vars(self.gist),
            key_force=self.key_force,
            findings=self.proved_findings,
            nearest=self.nearest,
        )
        if self.provisional or self.no_verdict == NoVerdict.TOO_MANY_UNKNOWN or (self._system.points and self.possible):
            return replace(why, answers=self._pointing())
        return with_proof(why, self._system, self._answers, self._leaders)

    def _pointing(self) -> dict[str, Answer]:
        """The answers that score more for the leader than for the other categories on average."""
        card, states = self._system.scorecard, self._row.states[0]
        if card is None or not self._leaders:
            return self.answers
        gains = card.leads(self._leaders[0]).gains(states).sum(axis=1)
        return (
            self._system.questions.by_id(
                tuple(a if gain > 0 else None for a, gain in zip(self._answers, gains, strict=True))
            )
            or self.answers
        )

    @cached_property
    def _remarks(self) -> Remarks:
        return Remarks(self._system, self._answers, self._situation)

    @property
    def _changes(self) -> Changes:
        return Changes(self._system, self._answers, self._leaders)

"""The verdict on a whole that has parts."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

from kbshell.consulting.certainty import Estimate
from kbshell.consulting.verdict import Verdict
from kbshell.errors import Error
from kbshell.explaining.alternatives import WhyNot
from kbshell.explaining.remarks import Remark
from kbshell.explaining.through_parts import other_results_of_whole, what_if, what_ifs, with_real_route
from kbshell.explaining.what_if import WhatIf
from kbshell.model.definition import Form
from kbshell.model.outcome import Leaders, NoVerdict
from kbshell.model.questions import Answer
from kbshell.model.ranges import Range
from kbshell.model.spans import runs
from kbshell.model.words import DONT_KNOW
from kbshell.reasoning.key_answers import FEW
from kbshell.reasoning.stages import Stage


def verdict_at(stage: Stage, guess: tuple[Leaders, Estimate] | None = None) -> Verdict:
    """The settled verdict or else a provisional one, which is the `guess` if one was saved."""
    position, parts = stage.position, {id: verdict_at(part) for id, part in stage.parts.items()}
    estimate: Estimate | None
    if stage.settled is not None:
        leaders, estimate = stage.settled, None
    elif not position.row.real.any():
        leaders, estimate = (), Estimate(0.0)
    elif guess:
        leaders, estimate = guess
    else:
        own = position.confidence if position.settled is None else 1.0
        confidence = own * math.prod(part.confidence for part in parts.values())
        leaders, estimate = position.leading, Estimate(confidence, not parts and position.is_calibrated)
    if stage.hierarchy.parts:
        return WholeVerdict(stage, parts, leaders, estimate)
    return Verdict(stage.hierarchy.system, stage.answers, leaders, estimate)


class WholeVerdict(Verdict):
    """Its reasons name its parts' grades. Its answers, its doubts and its changes are real ones."""

    def __init__(self, stage: Stage, parts: dict[str, Verdict], leaders: Leaders, estimate: Estimate | None) -> None:
        super().__init__(stage.hierarchy.system, stage.own_answers, leaders, estimate)
        self._stage, self._hierarchy, self._parts = stage, stage.hierarchy, parts

    @property
    def parts(self) -> dict[str, Verdict]:
        return dict(self._parts)

    @cached_property
    def form(self) -> Form:
        """With its own questions first, and then those of its parts."""
        own = self._system.questions
        return self._system.form.with_questions(
            [*own, *(q for q in self._hierarchy.questions if q.id not in own.positions)]
        )

    @property
    def answers(self) -> dict[str, Answer]:
        return self._hierarchy.questions.by_id(self._stage.answers)

    @cached_property
    def no_verdict(self) -> NoVerdict | None:
        return NoVerdict.ONLY_PARTS if self._hierarchy.system.only_shows_parts else super().no_verdict

    @property
    def hinges_on(self) -> list[str]:
        """Those that could change a part's grade too."""
        return self._real(super().hinges_on, lambda part: part.hinges_on)

    @property
    def may_hinge_on(self) -> list[str]:
        return [
            id for id in self._real(super().may_hinge_on, lambda part: part.may_hinge_on) if id not in self.hinges_on
        ]

    @cached_property
    def could_become(self) -> list[str]:
        if not self.hinges_on or self.provisional:
            return []
        return [self.form.categories[c] for c in other_results_of_whole(self._stage)]

    @property
    def find_out(self) -> list[str]:
        own = super().find_out
        return own if self._hierarchy.parts.keys().isdisjoint(own) else []

    @cached_property
    def not_applicable(self) -> list[str]:
        """A shared question applies if it does anywhere."""
        own, applying = super().not_applicable, set()
        for id, part in self._parts.items():
            applying |= {real for there, real in self._hierarchy.ids_of(id).items() if there not in part.not_applicable}
        applying |= self._system.questions.positions.keys() - own
        return [id for id in self.form.questions.positions if id not in applying]

    @property
    def conflicts(self) -> list[str]:
        return list(
            dict.fromkeys([*super().conflicts, *(text for part in self._parts.values() for text in part.conflicts)])
        )

    @cached_property
    def turning_points(self) -> list[WhatIf]:
        if not self.tied or self.provisional:
            return []
        return [each for each in self.what_ifs() if each.category in self.tied and each.answer != DONT_KNOW][:FEW]

    def spans(self, question: str, answers: Sequence[Answer]) -> list[Answer | Range]:
        if question in self._hierarchy.parts:
            return list(answers)
        real = self._hierarchy.questions.named(question)
        return runs(real.edges, answers) if real.takes_numbers else list(answers)

    def remark_on(self, question: str, category: str) -> Remark | None:
        return super().remark_on(question, category) if question in self._system.questions.positions else None

    def why_not(self, category: str) -> WhyNot:
        own, target = super().why_not(category), self.form.categories.position(category)
        if not own.reachable or (self.category == own.category and not self.provisional):
            return own
        return with_real_route(own, self._stage, target)

    def what_if(self, question: str, answer: object) -> WhatIf:
        questions = self._hierarchy.questions
        return what_if(self._stage, questions.position(question), questions.named(question).read(answer))

    def what_ifs(self) -> list[WhatIf]:
        if self.provisional:
            raise Error("not_settled")
        return list(what_ifs(self._stage))

    def _real(self, own: list[str], of_part: Callable[[Verdict], list[str]]) -> list[str]:
        in_parts = (self._hierarchy.ids_of(id)[there] for id, part in self._parts.items() for there in of_part(part))
        return list(dict.fromkeys([*in_parts, *(id for id in own if id not in self._hierarchy.parts)]))

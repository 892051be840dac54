"""Consultations side by side: each subject's over time, and what changed since the one before."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.fingerprints import same_source
from kbshell.consulting.verdict import Verdict
from kbshell.errors import AnswerError
from kbshell.model import words
from kbshell.model.questions import Answer
from kbshell.model.words import DONT_KNOW
from kbshell.reasoning.favour import gain
from kbshell.storage.folders import folder_name


@dataclass(frozen=True)
class Difference:
    """An answer that changed. `way` is 1 if it is more favourable, -1 if less, and otherwise 0. It is `decisive` if
    going back on it alone would alter a grade that has moved."""

    question: str
    before: Answer
    after: Answer
    way: int
    decisive: bool


@dataclass(frozen=True, eq=False)
class History:
    """One subject's consultations on one knowledge base, the earliest first, as they may be shown to a client."""

    subject: str
    consultations: list[Consultation]

    @property
    def latest(self) -> Consultation:
        return self.consultations[-1]

    @property
    def kb_name(self) -> str:
        return folder_name(self.latest.kb.source)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return [consultation.verdict() for consultation in self.consultations]

    def verdicts_of(self, path: str) -> list[Verdict]:
        """A part's, at the dates that have it. The whole's path is empty."""
        return [each.part(path) for each in self.verdicts if not path or path in each.every_part()]

    def differences(self) -> list[Difference]:
        """Between the last two, among the questions that both had answered and that still apply."""
        kb, verdict, found = self.latest.kb, self.verdicts[-1], []
        earlier, hierarchy = self.consultations[-2].answers_for(kb.form.questions), kb.stages.hierarchy
        for id, after in verdict.answers.items():
            if (before := earlier.get(id, after)) != after and id not in verdict.not_applicable:
                undone = verdict.what_if(id, before)
                altered = {*undone.parts, *([""] if undone.leaders != verdict.outcome.leaders else [])}
                is_decisive = not undone.could_be and any(map(self._has_moved, altered))
                rise = (
                    0
                    if DONT_KNOW in (before, after)
                    else gain(hierarchy, kb.form.questions.position(id), before, after)
                )
                way = int(np.sign(rise))
                found.append(Difference(id, before, after, way, is_decisive and not verdict.provisional))
        return found

    def _has_moved(self, path: str) -> bool:
        return len({str(each.outcome.leaders) for each in self.verdicts_of(path)[-2:]}) > 1

    def regraded(self, answers: int, version: int) -> Verdict | None:
        """What the knowledge base of one consultation makes of another's answers, if they are enough for it."""
        kb = self.consultations[version].kb
        try:
            return kb.classify(self.consultations[answers].answers_for(kb.form.questions))
        except AnswerError:
            return None


def histories(consultations: Sequence[Consultation]) -> list[History]:
    """In the order in which their subjects first come. Consultations without a subject each stand alone."""
    groups: dict[object, dict[str, list[Consultation]]] = {}
    for place, consultation in enumerate(consultations):
        of_subject = groups.setdefault(words.fold(consultation.subject) or place, {})
        of_subject.setdefault(folder_name(consultation.kb.source), []).append(consultation.published())
    return [
        History(next(iter(of_subject.values()))[0].subject, sorted(own, key=lambda each: each.date))
        for of_subject in groups.values()
        for own in of_subject.values()
    ]


def differ_in_version(consultations: Sequence[Consultation]) -> bool:
    return not all(same_source(consultations[0].kb.system, other.kb.system) for other in consultations)

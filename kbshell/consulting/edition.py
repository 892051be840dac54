"""One trained version of a knowledge base, whether from its folder, from a saved snapshot, or as published."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from kbshell.consulting.publishing import published
from kbshell.consulting.verdict import Verdict
from kbshell.consulting.whole import verdict_at
from kbshell.errors import AnswerError
from kbshell.model.definition import Form
from kbshell.model.hierarchy import Hierarchy
from kbshell.model.outcome import Outcome
from kbshell.model.questionnaire import GivenAnswers
from kbshell.model.questions import Question
from kbshell.model.system import System
from kbshell.reasoning.stages import Stages
from kbshell.storage.folders import folder_name
from kbshell.storage.snapshots import snapshot_id, to_snapshot


class Edition:
    """All that a consultation needs. `source` is the shipped name or the full path by which it can be loaded again.

    An `original` was trained from the same files, and lends what a snapshot or a published copy lacks: the cases.
    """

    def __init__(self, system: System, source: str, snapshot: Any = None, original: Edition | None = None) -> None:
        self.system: System = _with_priors(system, original.system) if original else system
        self.source, self._snapshot = source, snapshot
        self._original = original  # The server shares an opened edition only while something refers to it.
        self.stages = Stages(Hierarchy.of(self.system))

    @property
    def form(self) -> Form:
        """Where it has parts, its questions are all that people answer, in place of those that the parts do."""
        return self.stages.hierarchy.form

    @property
    def title(self) -> str:
        return self.form.title or folder_name(self.source)

    @property
    def categories(self) -> list[str]:
        return list(self.form.categories)

    @property
    def questions(self) -> list[Question]:
        return list(self.form.questions)

    @cached_property
    def snapshot(self) -> Any:
        return self._snapshot or to_snapshot(self.system)

    @cached_property
    def snapshot_id(self) -> str:
        return snapshot_id(self.snapshot)

    @property
    def fingerprint(self) -> str:
        """A hash of what the questions, references, cases, method and rules say. It is the same on any computer."""
        return self.system.fingerprint or self.snapshot_id

    @cached_property
    def published(self) -> Edition:
        """As visitors, and files made to be sent, may have it."""
        copy = Edition(published(self.system), self.source, original=self)
        copy.published = copy
        return copy

    def with_snapshot(self, id: str) -> Edition | None:
        """This one or its published copy, if that is what a snapshot holds."""
        if self.snapshot_id == id:
            return self
        return self.published if self.published.snapshot_id == id else None

    def classify(self, answers: GivenAnswers) -> Verdict:
        """The verdict for answers in question order, or by id. A mapping may omit answers that can't matter."""
        given = self.form.questions.read(answers)
        if (stage := self.stages.after(given)).settled is None:
            missing = [q.id for q, answer in zip(self.questions, given, strict=True) if answer is None]
            raise AnswerError("missing_answers", questions=missing)
        return verdict_at(stage)

    def outcome_for(self, answers: Mapping[str, object]) -> Outcome | None:
        """None if these answers don't settle it. Answers to questions that it doesn't have are ignored."""
        try:
            return self.classify({q.id: answers[q.id] for q in self.questions if q.id in answers}).outcome
        except AnswerError:
            return None


def _with_priors(system: System, original: System) -> System:
    parts = {id: _with_priors(part, original.parts[id]) for id, part in system.parts.items()}
    return replace(system, prior=original.prior, parts=parts)

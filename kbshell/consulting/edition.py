"""What a knowledge base and a saved snapshot of one have in common: they give verdicts."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kbshell.consulting.publishing import published
from kbshell.consulting.verdict import Verdict
from kbshell.errors import AnswerError, listed
from kbshell.model.definition import Form
from kbshell.model.questions import Question
from kbshell.model.rows import Answers, Examples
from kbshell.model.system import System
from kbshell.reasoning.asking import Position
from kbshell.storage.folders import folder_name
from kbshell.storage.snapshots import snapshot_id, to_snapshot

if TYPE_CHECKING:
    from kbshell.analysis.classification import Classification
    from kbshell.explaining.learned_rules import LearnedRules

_REMEMBERED = 100


class Classifier:
    """`source` is the shipped name or the full path by which the knowledge base can be loaded again.

    An `original` was trained from the same files, and lends what a snapshot or a published copy lacks: the cases.
    """

    def __init__(self, system: System, source: str, snapshot: Any = None, original: "Classifier | None" = None) -> None:
        self.system: System = replace(system, prior=original.system.prior) if original else system
        self.source, self._snapshot, self._original = source, snapshot, original
        self._positions: dict[Answers, Position] = {}

    @property
    def form(self) -> Form:
        return self.system.form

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
    def published(self) -> "Classifier":
        """As visitors, and files made to be sent, may have it."""
        copy = Classifier(published(self.system), self.source, original=self)
        copy.published = copy
        return copy

    def with_snapshot(self, id: str) -> "Classifier | None":
        """This one or its published copy, if that is what a snapshot holds."""
        if self.snapshot_id == id:
            return self
        return self.published if self.published.snapshot_id == id else None

    @cached_property
    def second_opinions(self) -> "LearnedRules | None":
        """The learned rules that `why` cites. A snapshot has no cases, so it has them only if there were none."""
        from kbshell.explaining.learned_rules import learn_rules

        if self._original:
            return self._original.second_opinions
        references = self.system.landmarks
        return (
            learn_rules(self.form, references, Examples.none(self.questions))
            if len(references) and not self.system.reach
            else None
        )

    def position(self, answers: Answers) -> Position:
        """What follows from some answers. Consultations often start alike, so recent ones are remembered."""
        position = self._positions.pop(answers, None) or Position(self.system, self.system.row(answers))
        self._positions[answers] = position
        for old in list(self._positions)[:-_REMEMBERED]:
            self._positions.pop(old, None)
        return position

    def classify(self, answers: Iterable[object] | Mapping[str, object]) -> Verdict:
        """The verdict for answers in question order, or by id. A mapping may omit answers that can't matter."""
        given = self.form.read_answers(answers)
        outcome = self.position(given).settled
        if outcome is None:
            missing = [q.id for q, answer in zip(self.questions, given, strict=True) if answer is None]
            raise AnswerError(
                f"The verdict depends on answers that are missing: {listed(missing)}. Use ? for don't know."
            )
        return Verdict(self, given, outcome)

    def classify_table(
        self, table: str | PathLike[str], why: bool = False, sheet: str = "", encoding: str = ""
    ) -> "Classification":
        """The verdicts of a CSV file's or a workbook's rows, which are read as the result is used."""
        from kbshell.analysis.classification import Classification

        return Classification(self.system, Path(table), why, sheet, encoding)

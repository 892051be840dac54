"""What was answered to a knowledge base before, by itself or as a part."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kbshell.consulting.edition import Edition
from kbshell.consulting.resuming import resume
from kbshell.errors import Error
from kbshell.model.outcome import Actual
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Answer
from kbshell.reasoning.stages import Stage
from kbshell.storage import consultation_files, folders
from kbshell.storage.consultation_files import Saved
from kbshell.storage.snapshots import question_texts


class PastAnswers(NamedTuple):
    """`name` is that of the consultation's file."""

    name: str
    subject: str
    answers: dict[str, Answer]
    date: str
    finished: bool
    actual: Actual | None = None


class QuestionTexts:
    """The words of saved consultations' questions. Each snapshot is read once, and only if it is needed."""

    def __init__(self) -> None:
        self._by_snapshot: dict[str, dict[str, str]] = {}

    def of(self, path: Path, saved: Saved, id: str) -> str:
        if saved.snapshot_id not in self._by_snapshot:
            self._by_snapshot[saved.snapshot_id] = {}
            with suppress(Error):
                self._by_snapshot[saved.snapshot_id] = question_texts(consultation_files.snapshot_of(path, saved))
        return self._by_snapshot[saved.snapshot_id].get(id, "")


def past_answers(folder: Path, questions: Questionnaire) -> Iterator[PastAnswers]:
    """A knowledge base's saved consultations, with the answers that its questions take today."""
    own, opened, texts = folders.source_of(folder), dict[str, Edition](), QuestionTexts()
    wholes = {folders.source_of(whole): folder.resolve().relative_to(whole) for whole in folder.resolve().parents}
    for path, saved in consultation_files.of_knowledge_bases({own, *wholes}):
        if saved.knowledge_base != own:
            with suppress(Error):
                consultation = resume(path, opened=opened)
                stage = consultation.kb.stages.after(consultation.kb.form.questions.read(consultation.answers))
                for part in _parts_in(stage, wholes[saved.knowledge_base]):
                    asked = part.hierarchy.system.questions
                    taken = questions.take_over(
                        asked.by_id(part.own_answers), {q.id: q.text for q in asked}.__getitem__
                    )
                    yield PastAnswers(path.stem, saved.subject, taken, saved.date, bool(saved.verdict))
            continue
        given = {entry.question: entry.answer for entry in saved.answers}
        given |= saved.verdict.parts if saved.verdict else {}
        taken = questions.take_over(given, partial(texts.of, path, saved))
        yield PastAnswers(path.stem, saved.subject, taken, saved.date, bool(saved.verdict), saved.actual)


def _parts_in(stage: Stage, folder: Path) -> Iterator[Stage]:
    """The part, if any, whose folder this is, as seen from the stage's own."""
    for id, part in stage.parts.items():
        if folder.is_relative_to(of := stage.hierarchy.system.questions.named(id).of):
            yield from [part] if folder == Path(of) else _parts_in(part, folder.relative_to(of))

"""What was answered to a knowledge base before, by itself or as a part."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kbshell.consulting.edition import Edition
from kbshell.consulting.resuming import resume
from kbshell.errors import Error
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


def past_answers(folder: Path, questions: Questionnaire) -> Iterator[PastAnswers]:
    """A knowledge base's saved consultations, with the answers that its questions take today."""
    texts: dict[str, dict[str, str]] = {}  # By snapshot, which is read only if an id has gone.

    def text_of(path: Path, saved: Saved, id: str) -> str:
        if saved.snapshot_id not in texts:
            texts[saved.snapshot_id] = {}
            with suppress(Error):
                texts[saved.snapshot_id] = question_texts(consultation_files.snapshot_of(path, saved))
        return texts[saved.snapshot_id].get(id, "")

    own, opened = folders.source_of(folder), dict[str, Edition]()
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
                    yield PastAnswers(path.stem, saved.subject, taken)
            continue
        given = {entry.question: entry.answer for entry in saved.answers}
        given |= saved.verdict.parts if saved.verdict else {}
        yield PastAnswers(path.stem, saved.subject, questions.take_over(given, partial(text_of, path, saved)))


def _parts_in(stage: Stage, folder: Path) -> Iterator[Stage]:
    """The part, if any, whose folder this is, as seen from the stage's own."""
    for id, part in stage.parts.items():
        if folder.is_relative_to(of := stage.hierarchy.system.questions.named(id).of):
            yield from [part] if folder == Path(of) else _parts_in(part, folder.relative_to(of))

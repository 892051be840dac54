"""Opening saved consultations, and comparing them with today's knowledge base."""

import time
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.edition import Classifier
from kbshell.consulting.fingerprints import same_source
from kbshell.errors import AnswerError, Error, FileError
from kbshell.knowledge_base import load
from kbshell.model.definition import Form
from kbshell.model.questions import Answer
from kbshell.model.system import Outcome
from kbshell.prolog.compiling import compile_rules
from kbshell.storage import consultation_files
from kbshell.storage.consultation_files import sessions_folder as sessions_folder
from kbshell.storage.schema import Invalid
from kbshell.storage.snapshots import from_snapshot


@dataclass(frozen=True)
class Listing:
    """A saved consultation at a glance. One that can't be read has only `file` and `problem`."""

    file: str
    date: str = ""
    subject: str = ""
    knowledge_base: str = ""
    answered: int = 0
    finished: bool = False
    category: str | None = None
    tied: tuple[str, ...] = ()
    provisional: bool = False
    problem: str = ""


@dataclass(frozen=True)
class Result:
    """A verdict, a tie, or neither."""

    category: str | None
    tied: tuple[str, ...]

    @classmethod
    def of(cls, form: Form, outcome: Outcome) -> "Result":
        category, tied = form.named(outcome)
        return cls(category, tuple(tied))

    @property
    def leaders(self) -> tuple[str, ...]:
        return (self.category,) if self.category else self.tied


@dataclass(frozen=True)
class Today:
    """What a changed knowledge base makes of a consultation's answers.

    `result` is None if it would need more answers, and `problem` says why it couldn't be asked. If its files
    aren't known to have `changed`, it differs because another computer or release trained it.
    """

    differs: bool
    result: Result | None = None
    problem: str = ""
    changed: bool = True


def resume(
    file: str | PathLike[str], current: Classifier | None = None, opened: MutableMapping[str, Classifier] | None = None
) -> Consultation:
    """A saved consultation, on the knowledge base as it was. Changes are saved to the same file.

    `current` is that knowledge base as it is now. Consultations that are resumed with the same `opened` share their
    snapshots through it.
    """
    path = consultation_files.locate(file)
    saved = consultation_files.read(path)
    opened, key = {} if opened is None else opened, f"{saved.snapshot_id} {saved.knowledge_base}"
    try:
        kb = opened[key] = opened.get(key) or _as_it_was(path, saved, current)
        consultation = Consultation(kb, saved.mode, saved.subject)
        consultation.restore(saved, path)
    except (Invalid, AnswerError) as error:
        raise FileError(path, f"it is damaged: {error.cause if isinstance(error, Invalid) else error}") from None
    return consultation


def _as_it_was(path: Path, saved: consultation_files.Saved, current: Classifier | None) -> Classifier:
    """The current one serves if it is still the same, so that a lost or damaged shared snapshot does no harm."""
    carried = saved.snapshot and consultation_files.snapshot_of(path, saved)
    if current is None or current.source != saved.knowledge_base:
        current = None
        with suppress(Error):
            current = load(saved.knowledge_base)
    if current and (same := current.with_snapshot(saved.snapshot_id)):
        return same
    snapshot = carried or consultation_files.snapshot_of(path, saved)
    system = from_snapshot(snapshot, lambda source, form: compile_rules(source, form, f"{path} (rules.pl)"))
    original = current if current and same_source(system, current.system) else None
    return Classifier(system, saved.knowledge_base, snapshot, original)


def discard_unanswered(paths: list[Path], age: float = 3600) -> list[Path]:
    """Delete those of these consultations that have had no answer for `age` seconds, and return them."""
    stale = [path for path in paths if path.stat().st_mtime < time.time() - age]
    empty = [path for path in stale if not ((listing := _listing(path)).answered or listing.problem)]
    for path in empty:
        path.unlink()
    return empty


def saved_consultations() -> list[Listing]:
    """The consultations in the sessions folder, oldest first."""
    paths = sorted(sessions_folder().glob("*.json"), key=lambda path: path.lstat().st_mtime_ns)
    return sorted(map(_listing, paths), key=lambda listing: listing.date)


def _listing(path: Path) -> Listing:
    try:
        saved = consultation_files.read(path)
    except FileError as error:
        return Listing(str(path), problem=error.cause)
    verdict = saved.verdict
    category, tied = (verdict.category, tuple(verdict.tied)) if verdict else (None, ())
    return Listing(
        str(path),
        saved.date,
        saved.subject,
        saved.knowledge_base,
        len(saved.answers),
        bool(verdict),
        category,
        tied,
        bool(verdict and verdict.confidence is not None),
    )


def today(consultation: Consultation, current: Classifier | None = None) -> Today | None:
    """Compare a consultation with its knowledge base as it is now. None if there is nothing to tell."""
    try:
        current = current or load(consultation.kb.source)
    except Error as error:
        return Today(differs=False, problem=str(error))
    if current.with_snapshot(consultation.kb.snapshot_id):
        return None
    answers = carried_answers(consultation, current.form)
    changed = not same_source(consultation.kb.system, current.system)
    now: Result | None
    then: Result | None
    if consultation.next_question() is None and (verdict := consultation.verdict()).provisional:
        now = Result.of(current.form, current.position(current.form.read_answers(answers)).leading)
        then = Result(verdict.category, tuple(verdict.tied))
    else:
        now, then = result_of(current, answers), result_of(consultation.kb, consultation.answers)
    return Today(now != then, now, changed=changed) if changed or now != then else None


def carried_answers(consultation: Consultation, form: Form) -> dict[str, Answer]:
    """The answers that another form takes, for the questions with the same id or else the same words."""
    ids = {question.text: question.id for question in form.questions} | {q.id: q.id for q in form.questions}
    moved = (
        (ids.get(id) or ids.get(consultation.question(id).text), answer) for id, answer in consultation.answers.items()
    )
    return {id: answer for id, answer in moved if id and form.question(id).accepts(answer)}


def result_of(kb: Classifier, answers: Mapping[str, object]) -> Result | None:
    """None if these answers don't settle it. Answers to questions that it doesn't have are ignored."""
    try:
        verdict = kb.classify({q.id: answers[q.id] for q in kb.questions if q.id in answers})
    except AnswerError:
        return None
    return Result(verdict.category, tuple(verdict.tied))

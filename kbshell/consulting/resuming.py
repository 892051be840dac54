"""Opening saved consultations, and comparing them with today's knowledge base."""

from collections.abc import MutableMapping
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.edition import Edition
from kbshell.consulting.fingerprints import same_source
from kbshell.consulting.knowledge_base import load
from kbshell.errors import AnswerError, Error, FileError
from kbshell.model.outcome import Outcome
from kbshell.prolog.compiling import compile_rules
from kbshell.storage import consultation_files
from kbshell.storage.schema import Invalid
from kbshell.storage.snapshots import from_snapshot


@dataclass(frozen=True)
class Today:
    """What a changed knowledge base makes of a consultation's answers.

    `result` is None if it would need more answers, and `problem` says why it couldn't be asked. If its files
    aren't known to have `changed`, it differs because another computer or release trained it.
    """

    differs: bool
    result: Outcome | None = None
    problem: str = ""
    changed: bool = True


def resume(
    file: str | PathLike[str],
    current: Edition | None = None,
    opened: MutableMapping[str, Edition] | None = None,
    published: bool = False,
) -> Consultation:
    """A saved consultation, on the knowledge base as it was. Changes are saved to the same file.

    `current` is that knowledge base as it is now. Consultations that are resumed with the same `opened` share their
    snapshots through it. With `published`, it has only what visitors may see.
    """
    path = consultation_files.locate(file)
    saved = consultation_files.read(path)
    opened, key = {} if opened is None else opened, f"{saved.snapshot_id} {saved.knowledge_base}"
    try:
        kb = opened[key] = opened.get(key) or _as_it_was(path, saved, current)
        return Consultation.from_saved(kb.published if published else kb, saved, path)
    except (Invalid, AnswerError) as error:
        raise FileError(path, "damaged_consultation", cause=error) from None


def _as_it_was(path: Path, saved: consultation_files.Saved, current: Edition | None) -> Edition:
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
    return Edition(system, saved.knowledge_base, snapshot, original)


def today(consultation: Consultation, current: Edition | None = None) -> Today | None:
    """Compare a consultation with its knowledge base as it is now. None if there is nothing to tell."""
    try:
        current = current or load(consultation.kb.source)
    except Error as error:
        return Today(differs=False, problem=str(error))
    if current.with_snapshot(consultation.kb.snapshot_id):
        return None
    answers = consultation.answers_for(current.form.questions)
    changed = not same_source(consultation.kb.system, current.system)
    now: Outcome | None
    then: Outcome | None
    if consultation.next_question() is None and (verdict := consultation.verdict()).provisional:
        now = current.form.outcome(current.stages.after(current.form.questions.read(answers)).position.leading)
        then = verdict.outcome
    else:
        now, then = current.outcome_for(answers), consultation.kb.outcome_for(consultation.answers)
    return Today(now != then, now, changed=changed) if changed or now != then else None

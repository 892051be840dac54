"""The consultations in the sessions folder."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kbshell.errors import Error, FileError
from kbshell.model import words
from kbshell.model.outcome import Outcome
from kbshell.model.questions import Answer
from kbshell.storage import consultation_files
from kbshell.storage.consultation_files import sessions_folder as sessions_folder


@dataclass(frozen=True)
class Listing(Outcome):
    """A saved consultation at a glance. One that can't be read has only `file` and `problem`."""

    file: str
    date: str = ""
    subject: str = ""
    knowledge_base: str = ""
    answered: int = 0
    finished: bool = False
    provisional: bool = False
    problem: str = ""
    parts: dict[str, Answer] = field(default_factory=dict)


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


def latest_finished() -> str:
    finished = [listing.file for listing in saved_consultations() if listing.finished]
    if not finished:
        raise Error("no_finished_consultation")
    return finished[-1]


def finished_about(subjects: Sequence[str], source: str = "") -> list[str]:
    """The files of these subjects' finished consultations: on one knowledge base, if a `source` is given."""
    finished = [each for each in saved_consultations() if each.finished and source in ("", each.knowledge_base)]
    files: list[str] = []
    for subject in subjects:
        if not (own := [each.file for each in finished if words.fold(each.subject) == words.fold(subject)]):
            raise Error("no_such_subject", name=subject, known=sorted({each.subject for each in finished} - {""}))
        files += own
    return list(dict.fromkeys(files))


def _listing(path: Path) -> Listing:
    nothing = Outcome.led_by([])
    try:
        saved = consultation_files.read(path)
    except FileError as error:
        return Listing(**vars(nothing), file=str(path), problem=str(error.cause))
    return Listing(
        **vars(saved.verdict.outcome if saved.verdict else nothing),
        file=str(path),
        date=saved.date,
        subject=saved.subject,
        knowledge_base=saved.knowledge_base,
        answered=len(saved.answers),
        parts=saved.verdict.parts if saved.verdict else {},
        finished=bool(saved.verdict),
        provisional=bool(saved.verdict and saved.verdict.confidence is not None),
    )

"""The consultations in the sessions folder."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, cast, get_args

from kbshell.consulting.dates import read_date
from kbshell.errors import Error, FileError
from kbshell.model import words
from kbshell.model.categories import Categories
from kbshell.model.outcome import Actual, Outcome
from kbshell.model.questions import Answer
from kbshell.storage import consultation_files, folders
from kbshell.storage.consultation_files import sessions_folder as sessions_folder

Status = Literal["right", "wrong", "unreviewed", "suggested", "unfinished"]


@dataclass(frozen=True)
class Listing(Outcome):
    """A saved consultation at a glance. One that can't be read has only `file` and `problem`.

    It is `right` or not once it has a verdict, and the owner has recorded the `actual` outcome.
    """

    file: str
    date: str = ""
    subject: str = ""
    knowledge_base: str = ""
    answered: int = 0
    finished: bool = False
    provisional: bool = False
    problem: str = ""
    parts: dict[str, Answer] = field(default_factory=dict)
    also: list[str] = field(default_factory=list)
    actual: Actual | None = None
    suggested: Actual | None = None
    right: bool | None = None

    @property
    def name(self) -> str:
        return Path(self.file).stem

    def in_todays_names(self, categories: Categories) -> Listing:
        if not categories.formerly:
            return self
        tied, possible, also = (list(map(categories.today, names)) for names in (self.tied, self.possible, self.also))
        actual, suggested = (each and each.renamed(categories.today) for each in (self.actual, self.suggested))
        category = self.category and categories.today(self.category)
        return replace(
            self, category=category, tied=tied, possible=possible, also=also, actual=actual, suggested=suggested
        )

    def has_status(self, status: Status) -> bool:
        return {
            "right": self.right is True,
            "wrong": self.right is False,
            "unreviewed": self.finished and self.actual is None,
            "suggested": self.suggested is not None,
            "unfinished": not self.finished,
        }[status]


_NOTHING = Outcome.led_by([])
_last_listed: dict[consultation_files.Stamp, Listing] = {}


def discard_unanswered(paths: list[Path], age: float = 3600) -> list[Path]:
    """Delete those of these consultations that have had no answer for `age` seconds, and return them."""
    stale = [path for path in paths if path.stat().st_mtime < time.time() - age]
    empty = [path for path in stale if not ((listing := _listing(path)).answered or listing.problem)]
    for path in empty:
        path.unlink()
    return empty


def saved_consultations(
    kb: str | os.PathLike[str] = "",
    *,
    subject: str = "",
    since: str = "",
    until: str = "",
    verdict: str = "",
    actual: str = "",
    status: str = "",
) -> list[Listing]:
    """The consultations in the sessions folder, oldest first: all, or those that meet what is given.

    Those of one `kb` have its categories' names of today. `subject` may be a part of one. The days `since` and `until`
    both count.
    """
    found = _all_listings()
    if kb:
        source, names = folders.source_of(folders.find(kb)), categories_of(kb)
        found = [each.in_todays_names(names) for each in found if each.knowledge_base == source]
    if subject := words.fold(subject):
        found = [each for each in found if subject in words.fold(each.subject)]
    if since := since.strip() and read_date(since)[:10]:
        found = [each for each in found if each.date[:10] >= since]
    if until := until.strip() and read_date(until)[:10]:
        found = [each for each in found if each.date and each.date[:10] <= until]
    if verdict := words.fold(verdict):
        found = [each for each in found if verdict in map(words.fold, [*each.leaders, *each.also])]
    if actual := words.fold(actual):
        found = [each for each in found if each.actual and words.fold(each.actual.category or "") == actual]
    if status and status not in get_args(Status):
        raise Error("no_status", name=status, known=get_args(Status))
    return [each for each in found if each.has_status(cast(Status, status))] if status else found


def categories_of(kb: str | os.PathLike[str]) -> Categories:
    """An empty list while its settings are at fault, so that its consultations can be listed all the same."""
    from kbshell.consulting.parsing import form_in

    try:
        return form_in(folders.find(kb)).categories
    except FileError:
        return Categories(())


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


def listing_of(path: Path) -> Listing:
    """Raises FileError if it can't be read."""
    saved = consultation_files.read(path)
    verdict = saved.verdict
    outcome = verdict.outcome if verdict else _NOTHING
    return Listing(
        **vars(outcome),
        file=str(path),
        date=saved.date,
        subject=saved.subject,
        knowledge_base=saved.knowledge_base,
        answered=len(saved.answers),
        parts=verdict.parts if verdict else {},
        finished=bool(verdict),
        provisional=bool(verdict and verdict.confidence is not None),
        also=verdict.also if verdict else [],
        actual=saved.actual,
        suggested=saved.suggested,
        right=saved.actual.agrees_with(outcome, verdict.also) if saved.actual and verdict else None,
    )


def _all_listings() -> list[Listing]:
    """A server lists them again and again, so only the files that have changed are read again."""
    global _last_listed
    stamps = consultation_files.stamps()
    listed = _last_listed = {stamp: _last_listed.get(stamp) or _listing(Path(stamp.path)) for stamp in sorted(stamps)}
    return sorted(listed.values(), key=lambda listing: listing.date)


def _listing(path: Path) -> Listing:
    try:
        return listing_of(path)
    except FileError as error:
        return Listing(**vars(_NOTHING), file=str(path), problem=str(error.cause))

"""What a consultation's subject really was: the owner records it, and a respondent may only suggest it."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from kbshell.errors import Error
from kbshell.model.categories import Categories
from kbshell.model.outcome import Actual
from kbshell.storage import consultation_files
from kbshell.storage.consultation_files import Saved

LONGEST_NOTE = 2000


def actual_among(names: Iterable[str], category: str | None, note: str) -> Actual:
    """With the category spelled as one of these names. None is none of them."""
    if len(note) > LONGEST_NOTE:
        raise Error("text_too_long", text=note, most=LONGEST_NOTE)
    known = Categories(tuple(dict.fromkeys(names)))
    return Actual(None if category is None else known.spelled(category), note.strip())


def record(path: Path, actual: Actual | None) -> None:
    """This settles any suggestion too. None takes the record back."""
    consultation_files.amend(
        path,
        lambda saved: (
            replace(_finished(saved), actual=actual, suggested=None) if actual else replace(saved, actual=None)
        ),
    )


def suggest(path: Path, suggested: Actual | None) -> None:
    """None withdraws the suggestion, or turns it down."""
    consultation_files.amend(path, lambda saved: replace(_finished(saved) if suggested else saved, suggested=suggested))


def _finished(saved: Saved) -> Saved:
    if saved.verdict is None:
        raise Error("nothing_to_review")
    return saved

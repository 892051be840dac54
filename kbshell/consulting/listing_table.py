"""Saved consultations as a table, with a row for each and its answers."""

from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import IO

from kbshell.consulting.listing import Listing
from kbshell.consulting.past import QuestionTexts
from kbshell.errors import Error, FileError
from kbshell.model.outcome import Actual
from kbshell.model.questions import Answer
from kbshell.model.words import NO, YES
from kbshell.storage import consultation_files, disk, folders, results
from kbshell.tables.outputs import WRITERS, write_columns

_NONE = "(none)"


def export_consultations(listings: Sequence[Listing], output: str | PathLike[str]) -> None:
    """Write a .csv, .tsv, .xlsx or .jsonl file that only its owner can read."""
    path = Path(output).expanduser()
    if path.suffix.lower() not in WRITERS:
        raise Error("wrong_ending", path=output, endings=list(filter(None, WRITERS)))
    with results.writing(path, disk.OWNER) as stream:
        write_consultations(stream, path.suffix.lower(), listings)


def write_consultations(stream: IO[bytes], ending: str, listings: Sequence[Listing]) -> None:
    """A question's column has its latest words, and is blank where it wasn't asked."""
    texts, headers = QuestionTexts(), dict[tuple[str, str], str]()
    given: list[dict[tuple[str, str], Answer]] = [{} for _ in listings]
    for listing, answers in zip(listings, given, strict=True):
        with suppress(FileError):  # Its row says what is wrong.
            saved = consultation_files.read(path := Path(listing.file))
            for id, answer in (listing.parts | {each.question: each.answer for each in saved.answers}).items():
                answers[saved.knowledge_base, id] = answer
                headers[saved.knowledge_base, id] = texts.of(path, saved, id) or id
    own = {
        "file": [each.name for each in listings],
        "knowledge base": [folders.folder_name(each.knowledge_base) for each in listings],
        "date": [each.date[:16].replace("T", " ") for each in listings],
        "subject": [each.subject for each in listings],
        "state": list(map(_state, listings)),
        "verdict": ["; ".join(each.leaders) or _NONE * each.finished for each in listings],
        "also": ["; ".join(each.also) for each in listings],
        "actual": [_category(each.actual) for each in listings],
        "right": [{True: YES, False: NO, None: ""}[each.right] for each in listings],
        "note": [each.actual.note if each.actual else "" for each in listings],
        "suggested": [_category(each.suggested) for each in listings],
    }
    asked = [(header, [answers.get(key, "") for answers in given]) for key, header in headers.items()]
    write_columns(stream, ending, [*own.items(), *asked])


def _state(listing: Listing) -> str:
    return listing.problem or (
        "provisional" if listing.provisional else "settled" if listing.finished else "unfinished"
    )


def _category(actual: Actual | None) -> str:
    return (actual.category or _NONE) if actual else ""

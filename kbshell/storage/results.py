"""The one rule for the files that commands write: kbshell never destroys what it can't make again.

So it remembers the digest of each result that it writes, and replaces a file only while that still matches.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from kbshell.errors import FileError
from kbshell.storage import disk, folders, memos

_TOPIC = "results"


@contextmanager
def writing(path: Path, audience: int) -> Iterator[IO[bytes]]:
    """A stream that becomes the file `path` once it is whole."""
    _refuse_to_destroy(path)
    with disk.replacing(path, audience) as stream:
        yield stream
        _refuse_to_destroy(path)  # A long run leaves time to edit the earlier result.
    mark_replaceable(path)


def write_text(path: Path, text: str, made_from: Path | None) -> None:
    """For those who can read the knowledge base that it was `made_from`, or else for its owner."""
    with writing(path, folders.audience_of(made_from) if made_from else disk.OWNER) as stream:
        stream.write(text.encode())


def mark_replaceable(path: Path) -> None:
    """Note that the file, as it is now, holds nothing that kbshell can't make again."""
    with disk.reporting(path):
        if path.is_file():
            memos.remember(_TOPIC, str(path.resolve()), _digest(path))


def _refuse_to_destroy(path: Path) -> None:
    with disk.reporting(path, "cannot_write"):
        folders.refuse_own_file(path)
        if not path.is_file() or not path.stat().st_size:
            return
        written = memos.recall(_TOPIC, str(path.resolve()))
        if written != _digest(path):
            raise FileError(path, "output_changed" if written else "output_foreign")


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

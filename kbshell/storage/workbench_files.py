"""What the workbench keeps in a knowledge base's folder: the edits that aren't saved yet, and uploaded tables."""

import re
import secrets
import shutil
from pathlib import Path, PureWindowsPath

import msgspec

from kbshell.errors import Error, FileError
from kbshell.storage import disk, transactions

_JOURNAL, _UPLOADS = "unsaved.json", "uploads"
_MOST_BYTES = 200_000_000
_UPLOADS_KEPT = 5
_LONGEST_NAME = 60


def journal_stamp(folder: Path) -> object:
    with disk.reporting(folder):
        return transactions.stamp(folder, [f"{transactions.STATE}/{_JOURNAL}"])


def read_journal[T](folder: Path, shape: type[T]) -> T:
    path = folder / transactions.STATE / _JOURNAL
    try:
        return msgspec.json.decode(disk.read_bytes(path, _MOST_BYTES) if path.exists() else b"{}", type=shape)
    except ValueError:
        raise FileError(path, "damaged_history") from None


def write_journal(folder: Path, journal: object) -> None:
    disk.write_bytes(transactions.state_folder(folder) / _JOURNAL, msgspec.json.encode(journal), disk.OWNER)


def keep_upload(folder: Path, name: str, data: bytes) -> str:
    """Returns its id. Only the latest few are kept, until they are imported."""
    uploads, id = transactions.state_folder(folder) / _UPLOADS, secrets.token_hex(8)
    plain = re.sub(r"[^\w .,()-]", "_", PureWindowsPath(name).name)[-_LONGEST_NAME:].strip(". ")
    with disk.reporting(uploads, "cannot_write_folder"):
        (uploads / id).mkdir(parents=True)
        disk.write_bytes(uploads / id / (plain or "table"), data, disk.OWNER)
        for old in sorted(uploads.iterdir(), key=lambda each: each.stat().st_mtime_ns)[:-_UPLOADS_KEPT]:
            shutil.rmtree(old)
    return id


def upload_path(folder: Path, id: str) -> Path:
    found = (folder / transactions.STATE / _UPLOADS / id).glob("*") if id.isalnum() else iter(())
    if (path := next(found, None)) is None:
        raise Error("upload_gone")
    return path


def discard_upload(path: Path) -> None:
    shutil.rmtree(path.parent, ignore_errors=True)

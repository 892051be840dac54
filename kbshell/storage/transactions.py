"""Changing several files of a folder as one step, and undoing it.

A save's journal holds the old files and the digests of the new ones. Its name in `.kbshell` tells how far it got:

| name | the save |
|---|---|
| `staging` | hasn't touched anything |
| `unfinished` | is replacing the files, and hasn't happened: readers see the old ones, and recovery puts them back |
| `pending` | has happened, and its journal is about to join `history` |

Recovery only replaces a file that is still as the save left it, so whatever was written since then stays.
"""

import hashlib
import json
import shutil
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from kbshell.errors import Error, FileError, Message
from kbshell.storage import disk

STATE = ".kbshell"
KEPT = 100
_WAIT = 120
_LONGEST_RECORD = 10_000_000
_locks: dict[Path, Any] = {}  # One per folder, so that a thread may take it again while it holds it.


class Save(NamedTuple):
    """One in the history. No later one has its `id`, even if it is undone."""

    id: str
    time: datetime
    summary: str


def interrupted(folder: Path) -> list[Path]:
    """The journal of a save that is under way or was cut short, if there is one."""
    return [journal for name in ("unfinished", "pending") if (journal := folder / STATE / name).exists()]


def stamp(folder: Path, names: Collection[str]) -> object:
    """A value that differs after any change to these files."""
    paths = [*interrupted(folder), *(folder / name for name in names if (folder / name).exists())]
    return [(path, (s := path.stat()).st_ino, s.st_mtime_ns, s.st_size) for path in paths]


def read(folder: Path, limits: Mapping[str, int]) -> dict[str, bytes]:
    """The files as they were at one moment, without a lock, so that a read-only folder opens too."""
    with disk.reporting(folder):
        if interrupted(folder):
            with suppress(Error), locked(folder, limits, wait=0):
                pass
        while True:
            with suppress(FileNotFoundError):  # A save moved a file just now.
                before = stamp(folder, limits)
                try:
                    contents = _on_disk(folder, limits)
                    for journal in interrupted(folder):
                        contents |= dict(_repairs(journal, contents))
                except FileError:
                    if stamp(folder, limits) == before:
                        raise
                if stamp(folder, limits) == before:
                    return {name: data for name, data in contents.items() if data is not None}


def state_folder(folder: Path) -> Path:
    """Where kbshell keeps its own things about a knowledge base. It is made if it isn't there."""
    state = folder / STATE
    with disk.reporting(folder, "cannot_write_folder"):
        (state / "history").mkdir(parents=True, exist_ok=True)
        if not (state / ".gitignore").exists():
            disk.write_bytes(state / ".gitignore", b"*\n")
    return state


@contextmanager
def locked(folder: Path, limits: Mapping[str, int], wait: float = _WAIT) -> Iterator[None]:
    """Be the only one who changes the folder. A save that was cut short is recovered from first."""
    from filelock import FileLock, Timeout

    state = state_folder(folder)
    with disk.reporting(folder, "cannot_write_folder"):
        lock = _locks.setdefault(state.resolve(), FileLock(state.resolve() / "lock"))
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise FileError(folder, "being_saved") from None
    try:
        with disk.reporting(folder, "cannot_write_folder"):
            _recover(folder, limits)
        yield
    finally:
        lock.release()


def commit(
    folder: Path,
    old: Mapping[str, bytes],
    new: Mapping[str, bytes],
    summary: str,
    undoes: str = "",
    audience: int = disk.ANYONE,
) -> None:
    """Replace the contents `old` by `new`, or raise FileError and change nothing. The folder must be locked.

    The `audience` is that of the files that weren't there before.
    """
    changed = [name for name in {**old, **new} if old.get(name) != new.get(name)]
    if not changed:
        return
    record = {"summary": summary, "undoes": undoes, "changed": changed, "after": {n: _digest(new[n]) for n in new}}
    journal = folder / STATE / "unfinished"
    try:
        with disk.reporting(folder, "cannot_write_folder"):
            _write_journal(journal, record, {name: old[name] for name in changed if name in old})
            for name in changed:
                _put(folder / name, new.get(name), disk.ANYONE if name in old else audience)
            journal = journal.rename(journal.with_name("pending"))
    except BaseException as error:
        with suppress(OSError, Error):  # If the old files can't be put back now, the next reader does it.
            _recover(folder, dict.fromkeys(changed, sys.maxsize))
        if isinstance(error, FileError):
            error.advising(Message("close_other_program"))
        raise
    with suppress(OSError, Error):  # The save has happened. If tidying up fails, the next reader does it.
        _file_in_history(journal, folder)


def saves(folder: Path) -> list[Save]:
    """The latest first."""

    def save(entry: Path) -> Save:
        written = (entry / "change.json").stat().st_mtime_ns
        return Save(f"{entry.name}-{written}", datetime.fromtimestamp(written / 1e9), _record(entry)["summary"])

    with disk.reporting(folder):
        return list(map(save, reversed(_history(folder))))


def last_change(
    folder: Path, current: Mapping[str, bytes], names: Collection[str], aside: str
) -> tuple[str, str, dict[str, bytes]]:
    """The latest change's name in the history, its summary, and the contents from before it.

    The file that is `aside` may have been edited since, unless that change was to it too.
    """
    entry = next(reversed(_history(folder)), None)
    if entry is None:
        raise Error("no_saved_change", path=folder)
    with disk.reporting(entry):
        record = _record(entry)
        guarded = (name for name in names if name != aside or name in record["changed"])
        if edited := [name for name in guarded if _digest(current.get(name)) != record["after"].get(name)]:
            raise Error("undo_would_lose", files=edited, path=entry)
        kept = {name: data for name, data in current.items() if name not in record["changed"]}
        old = {name: (entry / f"old.{name}").read_bytes() for name in names if (entry / f"old.{name}").exists()}
    return entry.name, record["summary"], kept | old


def _write_journal(journal: Path, record: Mapping[str, Any], old: Mapping[str, bytes]) -> None:
    staging = journal.with_name("staging")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(mode=0o700)
    try:
        for name, data in old.items():
            disk.write_bytes(staging / f"old.{name}", data)
        disk.write_bytes(staging / "change.json", json.dumps(record).encode())
        staging.rename(journal)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    disk.sync_folder(journal.parent)


def _recover(folder: Path, limits: Mapping[str, int]) -> None:
    for journal in interrupted(folder):
        for name, data in _repairs(journal, _on_disk(folder, limits)):
            _put(folder / name, data, disk.ANYONE)
        if journal.name == "unfinished":
            _discard(journal, folder)
        else:
            _file_in_history(journal, folder)


def _repairs(journal: Path, on_disk: Mapping[str, bytes | None]) -> Iterator[tuple[str, bytes | None]]:
    """What the files that an interrupted save left wrong should hold. None is no file."""
    record = _record(journal)
    for name in on_disk.keys() & record["changed"]:
        old, new = (_content(journal / f"{side}.{name}") for side in ("old", "new"))
        if journal.name == "unfinished":
            if _digest(on_disk[name]) == record["after"].get(name):
                yield name, old
        # In format 1, a save could happen before its files were in place. They are still in its journal then.
        elif on_disk[name] == old and (new is not None or name not in record["after"]):
            yield name, new


def _on_disk(folder: Path, limits: Mapping[str, int]) -> dict[str, bytes | None]:
    return {name: _content(folder / name, most) for name, most in limits.items()}


def _content(path: Path, most: int = sys.maxsize) -> bytes | None:
    return disk.read_bytes(path, most) if path.exists() else None


def _put(path: Path, data: bytes | None, audience: int) -> None:
    if data is None:
        path.resolve().unlink(missing_ok=True)
    else:
        disk.write_bytes(path, data, audience)


def _file_in_history(journal: Path, folder: Path) -> None:
    """An undo takes the save that it undoes out of the history, and doesn't join it."""
    disk.sync_folder(journal.parent)
    history, undoes = _history(folder), _record(journal)["undoes"]
    if undoes:
        for entry in [*(entry for entry in history if entry.name == undoes), journal]:
            _discard(entry, folder)
    else:
        journal.rename(folder / STATE / "history" / str(int(history[-1].name) + 1 if history else 1))
        for entry in history[: 1 - KEPT]:
            _discard(entry, folder)


def _discard(entry: Path, folder: Path) -> None:
    """Rename first, so that no half-deleted entry is ever seen."""
    trash = folder / STATE / "trash"
    shutil.rmtree(trash, ignore_errors=True)
    shutil.rmtree(entry.rename(trash), ignore_errors=True)


def _history(folder: Path) -> list[Path]:
    entries = (folder / STATE / "history").glob("*")
    return sorted((entry for entry in entries if entry.name.isdecimal()), key=lambda entry: int(entry.name))


def _record(entry: Path) -> Any:
    try:
        return json.loads(disk.read_bytes(entry / "change.json", _LONGEST_RECORD))
    except ValueError:
        raise FileError(entry, "damaged_history") from None


def _digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()

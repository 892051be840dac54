"""Changing several files of a folder as one step, and undoing it.

A change is written whole to `.kbshell/staging`. Renaming that to `pending` is the moment when it happens: from
then on readers see the new files, wherever they are, and anyone may finish moving them into place. What is left
of it holds the old files, and joins `history`.
"""

import hashlib
import json
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from kbshell.errors import Error, FileError, listed
from kbshell.storage import files

STATE = ".kbshell"
KEPT = 100
_WAIT = 120
_locks: dict[Path, Any] = {}  # One per folder, so that a thread may take it again while it holds it.


def locate(folder: Path, name: str) -> Path | None:
    """Where a file's current content is, if it has any."""
    pending = folder / STATE / "pending"
    if (pending / f"removed.{name}").exists():
        return None
    return next((path for path in (pending / f"new.{name}", folder / name) if path.exists()), None)


def read(folder: Path, limits: Mapping[str, int]) -> dict[str, bytes]:
    """The files as they were at one moment, without a lock, so that a read-only folder opens too."""

    def marks() -> list[object]:
        paths = [locate(folder, name) for name in limits]
        return [path and (path, (s := path.stat()).st_ino, s.st_mtime_ns, s.st_size) for path in paths]

    with files.reporting(folder):
        if (folder / STATE / "pending").exists():
            with suppress(Error), locked(folder, limits, wait=0):
                pass
        while True:
            try:
                before = marks()
                found = {name: locate(folder, name) for name in limits}
                contents = {name: files.read_bytes(path, limits[name]) for name, path in found.items() if path}
                if marks() == before:
                    return contents
            except FileNotFoundError:  # A save moved the file just now.
                continue
            except FileError as error:
                if Path(error.path).exists():
                    raise


@contextmanager
def locked(folder: Path, names: Collection[str], wait: float = _WAIT) -> Iterator[None]:
    """Be the only one who changes the folder. A change that was interrupted is finished first."""
    from filelock import FileLock, Timeout

    state = folder / STATE
    with files.reporting(folder, "write to"):
        (state / "history").mkdir(parents=True, exist_ok=True)
        if not (state / ".gitignore").exists():
            files.write_bytes(state / ".gitignore", b"*\n")
        lock = _locks.setdefault(state.resolve(), FileLock(state.resolve() / "lock"))
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise FileError(folder, "another kbshell is saving to it. Try again when that has finished.") from None
    try:
        with files.reporting(folder, "write to"):
            _finish(folder, names)
        yield
    finally:
        lock.release()


def commit(folder: Path, old: Mapping[str, bytes], new: Mapping[str, bytes], summary: str, undoes: str = "") -> None:
    """Replace the contents `old` by `new`. The folder must be locked."""
    changed = [name for name in {**old, **new} if old.get(name) != new.get(name)]
    if not changed:
        return
    staging = folder / STATE / "staging"
    with files.reporting(folder, "write to"):
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(mode=0o700)
        try:
            for name in changed:
                files.write_bytes(staging / f"{'new' if name in new else 'removed'}.{name}", new.get(name, b""))
                if name in old:
                    files.write_bytes(staging / f"old.{name}", old[name])
                    if name in new:
                        shutil.copymode(folder / name, staging / f"new.{name}")
            record = {"summary": summary, "undoes": undoes, "after": {name: _digest(new.get(name)) for name in new}}
            files.write_bytes(staging / "change.json", json.dumps(record | {"changed": changed}).encode())
            staging.rename(staging.with_name("pending"))
        finally:
            shutil.rmtree(staging, ignore_errors=True)
    with suppress(OSError):  # The change has happened. If tidying up fails, the next reader does it.
        files.sync_folder(staging.parent)
        _finish(folder, changed)


def last_change(
    folder: Path, current: Mapping[str, bytes], names: Collection[str]
) -> tuple[str, str, dict[str, bytes]]:
    """The latest change's name in the history, its summary, and the contents from before it."""
    entry = next(reversed(_history(folder)), None)
    if entry is None:
        raise Error(f"There is no saved change of {folder} to undo.")
    with files.reporting(entry):
        record = _record(entry)
        if edited := [name for name in names if _digest(current.get(name)) != record["after"].get(name)]:
            raise Error(
                f"{listed(edited)} changed outside kbshell since the last save, and undoing would lose that. "
                f"The files from before that save are in {entry}."
            )
        kept = {name: data for name, data in current.items() if name not in record["changed"]}
        old = {name: (entry / f"old.{name}").read_bytes() for name in names if (entry / f"old.{name}").exists()}
    return entry.name, record["summary"], kept | old


def _finish(folder: Path, names: Collection[str]) -> None:
    pending = folder / STATE / "pending"
    if not pending.exists():
        return
    for name in names:
        if (pending / f"new.{name}").exists():
            (pending / f"new.{name}").replace(folder / name)
        elif (pending / f"removed.{name}").exists():
            (folder / name).unlink(missing_ok=True)
    files.sync_folder(folder)
    history, undoes = _history(folder), _record(pending)["undoes"]
    if undoes:
        for entry in [*(entry for entry in history if entry.name == undoes), pending]:
            _discard(entry, folder)
    else:
        pending.rename(folder / STATE / "history" / str(int(history[-1].name) + 1 if history else 1))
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
        return json.loads((entry / "change.json").read_bytes())
    except ValueError:
        raise FileError(entry, "this record of a change is damaged. Remove it.") from None


def _digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()

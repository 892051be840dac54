"""Saved consultations.

In the sessions folder they share snapshots, named by their content. A file saved anywhere else is made to be moved or
sent: it carries its own snapshot, and only the name of its knowledge base, whose path this computer remembers.
"""

import glob
import json
import os
import re
import secrets
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Final, Literal, NamedTuple

import msgspec

from kbshell.errors import FileError, at_line
from kbshell.model.outcome import Actual, Outcome
from kbshell.storage import disk, folders, memos
from kbshell.storage.schema import Entry, Invalid, check_format, convert, to_plain
from kbshell.storage.snapshots import snapshot_id

FORMAT: Final = 2
MOST_BYTES = 200_000_000
_SOURCES = "sources"
_Hash = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{20}\Z")]


class SavedAnswer(Entry, kw_only=True):
    question: str
    answer: str | float
    asked: bool = True


class SavedVerdict(Entry, kw_only=True):
    """Only a provisional one has a `confidence`."""

    category: str | None
    tied: list[str]
    possible: list[str] = []
    also: list[str] = []
    advice: list[str]
    parts: dict[str, str | float] = {}
    confidence: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    calibrated: bool = False

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.category, self.tied, possible=self.possible)


class Saved(Entry, kw_only=True):
    """One consultation's file. It has a `verdict` once it is finished. The `actual` outcome is the owner's word, and
    the `suggested` one a respondent's.

    Format 1 has neither `id` nor `snapshot_id`, and its `fingerprint` names the snapshot.
    """

    format: Literal[1, 2]
    id: str = ""
    date: str
    subject: str = ""
    knowledge_base: str
    title: str
    mode: Literal["settled", "quick", "all"]
    done: bool = False
    answers: list[SavedAnswer]
    notes: dict[str, str] = {}
    verdict: SavedVerdict | None = None
    actual: Actual | None = None
    suggested: Actual | None = None
    fingerprint: _Hash
    snapshot_id: _Hash = ""
    snapshot: Any = None


class Stamp(NamedTuple):
    """A file in the sessions folder. It differs after any change, and sorts by when that was."""

    changed: int
    path: str
    size: int
    inode: int


_DECODER = msgspec.json.Decoder(Saved)


def sessions_folder() -> Path:
    if chosen := os.environ.get("KBSHELL_SESSIONS"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_data_path("kbshell", appauthor=False) / "sessions"


def fresh_path() -> Path:
    return sessions_folder() / f"{datetime.now():%Y%m%d}-{secrets.token_hex(4)}.json"


def is_in_a_sessions_folder(path: Path, there: Saved | None) -> bool:
    """This user's own, or another, such as a server's, in which the consultation `there` shares its snapshot."""
    if there and there.snapshot is None and _shared(path.parent, there).exists():
        return True
    return path.parent.resolve() == sessions_folder().resolve()


def taking_turns() -> AbstractContextManager[None]:
    """Be the only one who reads a consultation in order to write it."""
    return memos.taking_turns("consultations")


def make_way(path: Path) -> Path | None:
    """Before another consultation is saved as `path`, move the one there aside, and return its new name."""
    with disk.reporting(path, "cannot_write"), taking_turns():
        folders.refuse_own_file(path)
        return path.rename(_aside(path, secrets.token_hex(3))) if _occupant(path) else None


def latest(path: Path, id: str) -> tuple[Path, Saved | None]:
    """Where a consultation is kept now, and what is there. Another may have taken its place since it was saved."""
    with disk.reporting(path, "cannot_write"):
        found = _occupant(path)
        if found is None or found.id == id:
            return path, found
        for moved in path.parent.glob(_aside(Path(glob.escape(path.name)), "*").name):
            with suppress(FileError):
                if (found := read(moved)).id == id:
                    return moved, found
    return _aside(path, secrets.token_hex(3)), None


def write(path: Path, saved: Saved, to_send: bool) -> None:
    """Save a consultation, whose `snapshot` must be filled in."""
    with disk.reporting(path, "cannot_write"):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not to_send:
            shared, snapshot = _shared(path.parent, saved), msgspec.json.encode(saved.snapshot)
            if not shared.exists() or shared.read_bytes() != snapshot:  # This mends a damaged one too.
                shared.parent.mkdir(mode=0o700, exist_ok=True)
                disk.write_bytes(shared, snapshot, disk.OWNER)
            saved = msgspec.structs.replace(saved, snapshot=None)
        elif (name := folders.folder_name(saved.knowledge_base)) != saved.knowledge_base:
            memos.remember(_SOURCES, saved.id + name, saved.knowledge_base)
            saved = msgspec.structs.replace(saved, knowledge_base=name)
    _store(path, saved)


def amend(path: Path, change: Callable[[Saved], Saved]) -> None:
    """Change what is known of a consultation, between any changes to its answers."""
    with taking_turns():
        _store(path, msgspec.structs.replace(change(_as_stored(path)), format=FORMAT))


def delete(path: Path) -> None:
    with disk.reporting(path, "cannot_write"), taking_turns():
        path.unlink(missing_ok=True)


def read(path: Path) -> Saved:
    saved = _as_stored(path)
    if saved.snapshot is not None:
        saved.knowledge_base = memos.recall(_SOURCES, saved.id + saved.knowledge_base) or saved.knowledge_base
    return saved


def stamps() -> list[Stamp]:
    found = []
    with suppress(OSError), os.scandir(sessions_folder()) as entries:
        for entry in (entry for entry in entries if entry.name.endswith(".json")):
            with suppress(FileNotFoundError):  # It was deleted just now.
                status = entry.stat(follow_symlinks=False)
                found.append(Stamp(status.st_mtime_ns, entry.path, status.st_size, status.st_ino))
    return found


def of_knowledge_bases(sources: Collection[str]) -> Iterator[tuple[Path, Saved]]:
    """Some knowledge bases' readable consultations in the sessions folder."""
    for path in map(Path, sorted(stamp.path for stamp in stamps())):
        with suppress(FileError):
            if (saved := read(path)).knowledge_base in sources:
                yield path, saved


def snapshot_of(path: Path, saved: Saved) -> Any:
    snapshot, source = saved.snapshot, path
    if snapshot is None:
        places = [_shared(folder, saved) for folder in (path.resolve().parent, sessions_folder())]
        source = next((place for place in places if place.exists()), places[0])
        if not source.exists():
            raise FileError(path, "snapshot_missing", path=source)
        with suppress(FileError):
            snapshot = _json(source)
    if snapshot_id(snapshot) != saved.snapshot_id:
        raise FileError(source, "snapshot_altered")
    return snapshot


def locate(name: str | os.PathLike[str]) -> Path:
    """A path, or the name of a file in the sessions folder."""
    path = Path(name).expanduser()
    with disk.reporting(path):
        places = (path, sessions_folder() / path, sessions_folder() / f"{path}.json")
        return next((place for place in places if place.exists()), path)


def _store(path: Path, saved: Saved) -> None:
    """One line per field keeps the file readable, and the snapshot compact."""
    fields = (
        f" {json.dumps(key)}: {json.dumps(value, ensure_ascii=False, default=asdict)}"
        for key, value in to_plain(saved).items()
    )
    text = "{\n" + ",\n".join(fields) + "\n}\n"
    disk.write_bytes(path, text.encode(errors="replace"), disk.OWNER)


def _as_stored(path: Path) -> Saved:
    try:
        saved = _DECODER.decode(disk.read_bytes(path, MOST_BYTES))
    except RecursionError, ValueError:
        saved = _read_closely(path)
    saved.id = saved.id or f"{saved.date} {saved.fingerprint}"
    saved.snapshot_id = saved.snapshot_id or saved.fingerprint
    return saved


def _read_closely(path: Path) -> Saved:
    """Several times slower, but it says what is wrong, and where."""
    data = _json(path)
    try:
        check_format(data, FORMAT)
    except Invalid as invalid:
        raise FileError.caused_by(path, invalid) from None
    try:
        return convert(data, Saved)
    except Invalid as invalid:
        raise FileError(path, "unreadable_consultation", cause=invalid) from None


def _occupant(path: Path) -> Saved | None:
    if not path.is_file() or not path.stat().st_size:
        return None
    try:
        return read(path)
    except FileError:
        raise FileError(path, "occupied") from None


def _aside(path: Path, mark: str) -> Path:
    return path.with_name(f"{path.stem}.replaced-{mark}{path.suffix}")


def _shared(folder: Path, saved: Saved) -> Path:
    return folder / "snapshots" / f"{saved.snapshot_id}.json"


def _json(path: Path) -> Any:
    try:
        return json.loads(disk.read_bytes(path, MOST_BYTES))
    except json.JSONDecodeError as error:
        cause = re.sub(" at$", "", error.msg).lower()
        raise FileError(path, "unreadable_consultation", at_line(error.lineno), cause=f"{cause}.") from None
    except RecursionError, ValueError:
        raise FileError(path, "not_a_consultation") from None

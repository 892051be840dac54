"""A knowledge base's folder: finding it, and reading its files."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path, PureWindowsPath

from kbshell.errors import Error, FileError
from kbshell.storage import disk, transactions

SETTINGS, REFERENCES, CASES, RULES, TESTS = "kb.toml", "references.csv", "cases.csv", "rules.pl", "tests.csv"
MOST_BYTES = {
    SETTINGS: 10_000_000,
    REFERENCES: 200_000_000,
    CASES: 2_000_000_000,
    RULES: 10_000_000,
    TESTS: 200_000_000,
}

Contents = Mapping[str, bytes]
"""The bytes of each of its files that is there."""

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the shipped knowledge bases inside the package; a checkout has them beside it.
SHIPPED = _PACKAGE / "knowledge" if (_PACKAGE / "knowledge").is_dir() else _PACKAGE.parent / "knowledge"


def knowledge_bases_in(folder: Path) -> list[Path]:
    return sorted(settings.parent for settings in folder.glob(f"*/{SETTINGS}"))


def shipped(name: str | PathLike[str]) -> Path | None:
    """The shipped knowledge base that a name stands for. A path, such as ./bread, stands for none, and the user's own
    knowledge base of that name comes first."""
    folder = next((folder for folder in knowledge_bases_in(SHIPPED) if folder.name == str(name)), None)
    return None if folder is None or exists(Path(name)) else folder


def find(name: str | PathLike[str]) -> Path:
    """The folder that a path or a shipped name stands for."""
    path = Path(name).expanduser()
    with disk.reporting(path):
        if path.name == SETTINGS and path.is_file():
            return path.parent
        if exists(folder := shipped(name) or path):
            return folder
        if path.is_dir():
            raise Error("no_settings", path=path)
    raise Error("no_knowledge_base", name=name, known=[folder.name for folder in knowledge_bases_in(SHIPPED)])


def read_contents(folder: Path) -> Contents:
    return transactions.read(folder, MOST_BYTES)


def source_of(folder: Path) -> str:
    """The name by which a saved consultation finds its knowledge base again."""
    return folder.name if folder.resolve().parent == SHIPPED else str(folder.resolve())


def folder_name(source: str) -> str:
    """A source without its path, which may be one of Windows."""
    return PureWindowsPath(source).name


def exists(folder: Path) -> bool:
    return SETTINGS in read_contents(folder) if transactions.interrupted(folder) else (folder / SETTINGS).exists()


def stamp(folder: Path) -> object:
    """A value that differs after any change to the knowledge base."""
    with disk.reporting(folder):
        return transactions.stamp(folder, MOST_BYTES)


def audience_of(folder: Path) -> int:
    """Those who can read the whole knowledge base."""
    return disk.audience_of(folder, *(folder / name for name in MOST_BYTES))


def refuse_own_file(path: Path) -> None:
    """No other file may be written where a knowledge base keeps one of its own, even if it has none there yet."""
    for place in (path.absolute(), path.resolve()):
        if place.name.casefold() in MOST_BYTES and exists(place.parent):
            raise FileError(path, "output_in_knowledge_base")

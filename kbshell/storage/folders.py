"""A knowledge base's folder: finding it, and reading its files."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from kbshell.errors import Error, listed, near_miss, quoted
from kbshell.model.definition import Definition, Form
from kbshell.model.rows import Examples, Rows
from kbshell.storage import files
from kbshell.storage.cells import known_names, read_examples
from kbshell.storage.grids import read_grid
from kbshell.storage.settings import parse_settings
from kbshell.storage.tables import open_table

SETTINGS, REFERENCES, CASES, RULES = "kb.toml", "references.csv", "cases.csv", "rules.pl"
MOST_BYTES = {SETTINGS: 10_000_000, REFERENCES: 200_000_000, CASES: 2_000_000_000, RULES: 10_000_000}

Contents = Mapping[str, bytes]
"""The bytes of each of the four files that is there."""

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the shipped knowledge bases inside the package; a checkout has them beside it.
SHIPPED = _PACKAGE / "knowledge" if (_PACKAGE / "knowledge").is_dir() else _PACKAGE.parent / "knowledge"


def knowledge_bases_in(folder: Path) -> list[Path]:
    return sorted(settings.parent for settings in folder.glob(f"*/{SETTINGS}"))


def find(name: str | PathLike[str]) -> Path:
    """The folder that a path or a shipped name stands for. The user's own folder comes first."""
    path = Path(name).expanduser()
    shipped = {folder.name: folder for folder in knowledge_bases_in(SHIPPED)}
    with files.reporting(path):
        if path.name == SETTINGS and path.is_file():
            return path.parent
        if (path / SETTINGS).exists():
            return path
        if str(name) in shipped:
            return shipped[str(name)]
        if path.is_dir():
            raise Error(f"{path} is not a knowledge base: it has no {SETTINGS}.")
    hint = near_miss(str(name), shipped) or f" Give a folder, or a shipped name: {listed(shipped, 'or')}."
    raise Error(f"There is no knowledge base {quoted(name)}.{hint}")


def read_contents(folder: Path) -> Contents:
    return {
        name: files.read_bytes(folder / name, most) for name, most in MOST_BYTES.items() if (folder / name).exists()
    }


def parse(folder: Path, contents: Contents) -> Definition:
    """The definition in these contents. `folder` is only named in messages."""
    form, method = parse_settings(files.decode(contents[SETTINGS], folder / SETTINGS), folder / SETTINGS)
    references, cases = (_examples(folder / name, contents.get(name), form) for name in (REFERENCES, CASES))
    return Definition(form, method, references, cases, files.decode(contents.get(RULES, b""), folder / RULES))


def _examples(path: Path, data: bytes | None, form: Form) -> Examples:
    if data is None:
        return Examples.unnamed(Rows.of(form.questions, []), [])
    return read_examples(open_table(path, read_grid(path, data), known_names(form)), form)

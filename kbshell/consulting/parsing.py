"""A definition from the bytes of its four files."""

from pathlib import Path

from kbshell.model.definition import Definition, Form
from kbshell.model.rows import Examples
from kbshell.storage import disk
from kbshell.storage.folders import CASES, MOST_BYTES, REFERENCES, RULES, SETTINGS
from kbshell.storage.open_folder import OpenFolder
from kbshell.storage.settings import parse_settings
from kbshell.tables.cells import read_examples
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table


def title_of(folder: Path) -> str:
    path = folder / SETTINGS
    return parse_settings(disk.decode(disk.read_bytes(path, MOST_BYTES[SETTINGS]), path), path)[0].title


def parse(opened: OpenFolder) -> Definition:
    folder, contents = opened.path, opened.contents
    form, method = parse_settings(disk.decode(contents[SETTINGS], folder / SETTINGS), folder / SETTINGS)
    references, cases = (_examples(folder / name, contents.get(name), form) for name in (REFERENCES, CASES))
    return Definition(form, method, references, cases, disk.decode(contents.get(RULES, b""), folder / RULES))


def _examples(path: Path, data: bytes | None, form: Form) -> Examples:
    if data is None:
        return Examples.none(form.questions)
    return read_examples(open_table(Grid(path, data), form), form)

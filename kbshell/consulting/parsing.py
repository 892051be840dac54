"""A definition from the bytes of its four files, and back."""

from collections.abc import Mapping
from pathlib import Path

from kbshell.model.definition import Definition, Form
from kbshell.model.rows import Examples
from kbshell.storage import disk
from kbshell.storage.folders import CASES, MOST_BYTES, REFERENCES, RULES, SETTINGS, Contents
from kbshell.storage.settings import parse_settings
from kbshell.tables.cells import read_examples
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table


def title_of(folder: Path) -> str:
    path = folder / SETTINGS
    return parse_settings(disk.decode(disk.read_bytes(path, MOST_BYTES[SETTINGS]), path), path)[0].title


def render(
    definition: Definition, before: Definition | None, contents: Contents, renamed: Mapping[str, str]
) -> Contents:
    """The files for a definition. What hasn't changed since `before` keeps its bytes from `contents`.

    `renamed` gives the earlier id of each question that has a new one.
    """
    from kbshell.storage.settings_writer import write_settings
    from kbshell.tables.csv_writing import examples_csv

    form, written = definition.form, dict(contents)
    if not before or (before.form, before.method) != (form, definition.method):
        text = disk.decode(contents.get(SETTINGS, b""), Path(SETTINGS))
        written[SETTINGS] = write_settings(text, before, definition, renamed).encode()
    for name, part in ((REFERENCES, "references"), (CASES, "cases")):
        examples = getattr(definition, part)
        if name in contents or len(examples) or name == REFERENCES:
            same = before and name in contents and _spelling(before.form) == _spelling(form)
            if not same or getattr(before, part) is not examples:
                written[name] = examples_csv(form, examples)
    if definition.rules != (before.rules if before else ""):
        written[RULES] = definition.rules.encode()
    return written


def _spelling(form: Form) -> object:
    """All of a form that its CSV files depend on."""
    return form.categories, [(question.id, question.choices, question.decimal) for question in form.questions]


def parse(folder: Path, contents: Contents) -> Definition:
    """The definition in these contents. `folder` is only named in messages."""
    form, method = parse_settings(disk.decode(contents[SETTINGS], folder / SETTINGS), folder / SETTINGS)
    references, cases = (_examples(folder / name, contents.get(name), form) for name in (REFERENCES, CASES))
    return Definition(form, method, references, cases, disk.decode(contents.get(RULES, b""), folder / RULES))


def _examples(path: Path, data: bytes | None, form: Form) -> Examples:
    if data is None:
        return Examples.none(form.questions)
    return read_examples(open_table(Grid(path, data), form), form)

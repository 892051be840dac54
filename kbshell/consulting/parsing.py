"""A definition from the bytes of its files."""

from dataclasses import replace
from pathlib import Path

from kbshell.errors import FileError, Message
from kbshell.model.bands import with_range_ends
from kbshell.model.cell_text import is_cell
from kbshell.model.definition import Definition, Form
from kbshell.model.descriptions import References
from kbshell.model.rows import Examples
from kbshell.model.scale import scale_of
from kbshell.storage import disk
from kbshell.storage.folders import CASES, MOST_BYTES, REFERENCES, RULES, SETTINGS, TESTS
from kbshell.storage.open_folder import OpenFolder
from kbshell.storage.schema import MOST_OPTIONS
from kbshell.storage.settings import Parsed, Part, parse_settings
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table
from kbshell.tables.labelled import read_examples, read_references
from kbshell.tables.table import Table


def form_in(folder: Path) -> Form:
    """From kb.toml alone."""
    return settings_of(OpenFolder(folder, {SETTINGS: disk.read_bytes(folder / SETTINGS, MOST_BYTES[SETTINGS])})).form


def settings_of(opened: OpenFolder, unsaved_part: OpenFolder | None = None) -> Parsed:
    def part(folder: Path) -> Part:
        return as_part(unsaved_part if unsaved_part and unsaved_part.path == folder else OpenFolder.at(folder))

    path = opened.path / SETTINGS
    return parse_settings(disk.decode(opened.contents[SETTINGS], path), path, part)


def as_part(opened: OpenFolder) -> Part:
    definition = parse(opened)
    return Part(definition.form, scale_of(definition))


def parse(opened: OpenFolder, unsaved_part: OpenFolder | None = None) -> Definition:
    """No verdict depends on the tests, so a fault in them is only noted. An `unsaved_part` stands in for its folder."""
    form, method, version = settings_of(opened, unsaved_part)
    if REFERENCES not in opened.contents:
        references = References.none(form.questions)
    elif version == 1:
        references = _complete_references(opened, form)
    else:
        references = read_references(_table(opened, REFERENCES, form), form)
    form = with_range_ends(form, references)
    if crowded := [question.id for question in form.questions if len(question.cuts) >= MOST_OPTIONS]:
        raise FileError(opened.path / REFERENCES, "too_many_ranges", question=crowded[0], most=MOST_OPTIONS)
    rules = disk.decode(opened.contents.get(RULES, b""), opened.path / RULES)
    definition = Definition(
        form, method, references, _examples(opened, CASES, form), Examples.none(form.questions), rules
    )
    try:
        return replace(definition, tests=_examples(opened, TESTS, form))
    except FileError as fault:
        return replace(definition, tests_fault=fault)


def _complete_references(opened: OpenFolder, form: Form) -> References:
    try:
        return References.plain(form.questions, _examples(opened, REFERENCES, form))
    except FileError as error:
        if error.kind == "not_an_answer" and is_cell(
            form.questions.named(error.details["question"]), error.details["text"]
        ):
            error.advising(Message("needs_format_2"))
        raise


def _examples(opened: OpenFolder, name: str, form: Form) -> Examples:
    if name not in opened.contents:
        return Examples.none(form.questions)
    return read_examples(_table(opened, name, form), form, may_be_blank=name == TESTS)


def _table(opened: OpenFolder, name: str, form: Form) -> Table:
    return open_table(Grid(opened.path / name, opened.contents[name]), form, described=name == REFERENCES)

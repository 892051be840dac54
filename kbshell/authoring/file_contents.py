"""A definition as the bytes of its files."""

from collections.abc import Mapping
from pathlib import Path

from kbshell.consulting.parsing import settings_of
from kbshell.model.definition import Definition, Form
from kbshell.storage import disk
from kbshell.storage.folders import CASES, REFERENCES, RULES, SETTINGS, TESTS, Contents
from kbshell.storage.open_folder import OpenFolder
from kbshell.storage.schema import priority_column
from kbshell.storage.settings import FORMAT
from kbshell.storage.settings_writer import write_settings
from kbshell.tables.csv_writing import examples_csv, references_csv


def render(
    definition: Definition, before: Definition | None, folder: OpenFolder, renamed: Mapping[str, str]
) -> Contents:
    """The files for a definition. What hasn't changed since `before` keeps its bytes, unless its format is old.

    `renamed` gives the earlier id of each question that has a new one.
    """
    form, contents, written = definition.form, folder.contents, dict(folder.contents)
    is_old = bool(before) and settings_of(folder).format < FORMAT
    if not before or is_old or (before.form, before.method) != (form, definition.method):
        text = disk.decode(contents.get(SETTINGS, b""), Path(SETTINGS))
        written[SETTINGS] = write_settings(text, before, definition, renamed).encode()
    old = before if before and _spelling(before.form) == _spelling(form) else None
    if is_old or not (old and REFERENCES in contents and old.references is definition.references):
        written[REFERENCES] = references_csv(form, definition.references)
    for name, examples, earlier in (
        (CASES, definition.cases, old and old.cases),
        (TESTS, definition.tests, old and old.tests),
    ):
        is_unread = name == TESTS and definition.tests_fault
        if (len(examples) or name in contents) and not (is_unread or (name in contents and earlier is examples)):
            written[name] = examples_csv(form, examples)
    if definition.rules != (before.rules if before else ""):
        written[RULES] = definition.rules.encode()
    return written


def _spelling(form: Form) -> object:
    """All of a form that its CSV files depend on."""
    return (
        form.categories.names,
        priority_column(form),
        [(q.id, q.choices, q.ordered, q.decimal, q.unit) for q in form.questions],
    )

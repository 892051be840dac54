"""A definition as the bytes of its four files."""

from collections.abc import Mapping
from pathlib import Path

from kbshell.model.definition import Definition, Form
from kbshell.storage import disk
from kbshell.storage.folders import CASES, REFERENCES, RULES, SETTINGS, Contents
from kbshell.storage.settings_writer import write_settings
from kbshell.tables.csv_writing import examples_csv


def render(
    definition: Definition, before: Definition | None, contents: Contents, renamed: Mapping[str, str]
) -> Contents:
    """The files for a definition. What hasn't changed since `before` keeps its bytes from `contents`.

    `renamed` gives the earlier id of each question that has a new one.
    """

    form, written = definition.form, dict(contents)
    if not before or (before.form, before.method) != (form, definition.method):
        text = disk.decode(contents.get(SETTINGS, b""), Path(SETTINGS))
        written[SETTINGS] = write_settings(text, before, definition, renamed).encode()
    same_spelling = before and _spelling(before.form) == _spelling(form)
    old = {REFERENCES: before.references, CASES: before.cases} if before and same_spelling else {}
    for name, examples in ((REFERENCES, definition.references), (CASES, definition.cases)):
        has_file = name in contents or len(examples) or name == REFERENCES
        if has_file and not (name in contents and old.get(name) is examples):
            written[name] = examples_csv(form, examples)
    if definition.rules != (before.rules if before else ""):
        written[RULES] = definition.rules.encode()
    return written


def _spelling(form: Form) -> object:
    """All of a form that its CSV files depend on."""
    return form.categories.names, [(question.id, question.choices, question.decimal) for question in form.questions]

"""Creating or extending a knowledge base from a table."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from kbshell.authoring.file_contents import render
from kbshell.consulting.knowledge_base import KnowledgeBase
from kbshell.consulting.parsing import parse
from kbshell.errors import Error, FileError, Message
from kbshell.model.definition import Definition, Form
from kbshell.model.edits import with_categories_of, with_examples
from kbshell.model.questions import UNKNOWN
from kbshell.model.references import reference_faults
from kbshell.model.repeats import new_cases, new_references
from kbshell.model.rows import Examples, Rows
from kbshell.storage import disk, folders, results
from kbshell.storage.open_folder import OpenFolder, exclusively
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table
from kbshell.tables.inference import CategoryUnclear as CategoryUnclear
from kbshell.tables.inference import Choices, Imported, Skipped, read_labelled
from kbshell.tables.inference import ColumnReading as ColumnReading
from kbshell.tables.inference import Skip as Skip
from kbshell.tables.roundtrip import Merge, holds_only_references, merge_edits
from kbshell.tables.table import Table


@dataclass(frozen=True, eq=False)
class ImportResult:
    """`skipped` holds the table's rows that were left out, by cause. `kb` is the result, saved or not.

    `encoding` is that of a text file that isn't Unicode.
    """

    kb: KnowledgeBase
    created: bool
    kind: str
    added: int
    updated: int
    removed: int
    columns: list[ColumnReading]
    skipped: Skipped
    encoding: str


def import_table(
    kb: str | PathLike[str],
    references: str | PathLike[str] | None = None,
    cases: str | PathLike[str] | None = None,
    *,
    sheet: str = "",
    encoding: str = "",
    transpose: bool = False,
    again: bool = False,
    dry_run: bool = False,
    **choices: Any,
) -> ImportResult:
    """Import a table of `references` or of `cases`. `choices` are the command's other options, such as `category`."""
    if (references is None) == (cases is None):
        raise Error("one_table")
    path, binding = Path(references or cases or ""), cases is None
    with nullcontext(OpenFolder.to_change(kb, create=True)) if dry_run else exclusively(kb, create=True) as folder:
        before = parse(folder) if folder.contents else None
        known = before.form if before else None
        table = open_table(Grid(path, sheet=sheet, encoding=encoding), known, transpose)
        imported = read_labelled(table, known, Choices(**choices), observed=not binding)
        if binding and (blank := imported.skipped.get(Skip.ONLY_DONT_KNOWS)):
            raise table.fault(Message("all_unknown"), blank[0])
        start = with_categories_of(before, imported.form) if before else Definition.blank(imported.form)
        if known and not again:
            _refuse_second_reading(path, known, start, imported.examples, binding)
        if binding:
            merge = _merged_references(path, start, imported, is_new=not before)
            definition = with_examples(start, merge.examples)
            _refuse_contradictions(definition, table, merge, imported.readings)
        else:
            offered = imported.examples
            merge = _appended(start.cases, offered, offered if again else new_cases(start.cases, offered))
            definition = replace(start, cases=merge.examples)
        changes = merge.added + merge.updated + merge.removed
        contents = (
            render(definition, before, folder.contents, {}) if changes or imported.form != known else folder.contents
        )
        result = KnowledgeBase(replace(folder, contents=contents))
        if not dry_run:
            summary = Message("imported_references" if binding else "imported_cases", n=changes, file=path.name)
            replace(folder, audience=disk.audience_of(path)).save(contents, str(summary))
            if binding and imported.is_whole_export and holds_only_references(path):
                results.mark_replaceable(path)
    return ImportResult(
        kb=result,
        created=not before,
        kind="reference" if binding else "case",
        added=merge.added,
        updated=merge.updated,
        removed=merge.removed,
        columns=imported.readings,
        skipped=imported.skipped | ({Skip.ALREADY_THERE: merge.repeats} if merge.repeats else {}),
        encoding=table.legacy_encoding,
    )


def _merged_references(path: Path, start: Definition, imported: Imported, is_new: bool) -> Merge:
    present, offered = start.references, imported.examples
    if imported.keys is not None and not is_new:
        return merge_edits(path, imported.form, present, offered, imported.keys)
    return _appended(present, offered, new_references(present, offered))


def _appended(present: Examples, offered: Examples, fresh: Examples) -> Merge:
    lines, repeats = dict(enumerate(fresh.lines, len(present))), sorted(set(offered.lines) - set(fresh.lines))
    return Merge(Examples.joined([present, fresh]), lines, len(fresh), repeats=repeats)


def _refuse_second_reading(path: Path, before: Form, start: Definition, offered: Examples, binding: bool) -> None:
    """Rows that were imported with NA as don't know must not be added again with it as an option."""
    states = offered.rows.states.copy()
    for q, (old, new) in enumerate(zip(before.questions, start.form.questions, strict=True)):
        kept = [new.state(option) for option in new.choices[len(old.choices) :] if old.accepts(option)]
        states[np.isin(states[:, q], kept), q] = UNKNOWN
    reread = {offered.lines[i] for i in np.flatnonzero((states != offered.rows.states).any(axis=1)).tolist()}
    if reread:
        as_before = replace(offered, rows=Rows(states, offered.rows.numbers))
        fresh = new_references(start.references, as_before) if binding else new_cases(start.cases, as_before)
        if reread - set(fresh.lines):
            raise FileError(path, "imported_with_dont_know")


def _refuse_contradictions(definition: Definition, table: Table, merge: Merge, columns: list[ColumnReading]) -> None:
    def place(i: int) -> Message:
        if i in merge.lines:
            return table.place(merge.lines[i])
        return Message("row_of_file", row=definition.references.lines[i], file=folders.REFERENCES)

    if fault := next(reference_faults(definition.form, definition.references), None):
        positions, cause = fault
        if len(positions) > 1:
            cause.advising(Message("try_as_cases"))
        if left_out := [c.column for c in columns if c.role in ("id", "timestamp", "free text")]:
            cause.advising(Message("try_keeping", columns=left_out))
        raise FileError.caused_by(table.path, cause, Message("places", places=list(map(place, positions))))

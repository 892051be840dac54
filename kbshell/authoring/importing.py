"""Creating or extending a knowledge base from a table."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from kbshell.authoring.workspace import Workspace, exclusively
from kbshell.errors import Error, FileError, counted, listed, quoted
from kbshell.knowledge_base import KnowledgeBase
from kbshell.model.definition import ALL_UNKNOWN, Definition, Form, Method, reference_faults
from kbshell.model.edits import with_categories_of, with_examples
from kbshell.model.questions import UNKNOWN
from kbshell.model.rows import Examples, Rows
from kbshell.storage import disk, results
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table
from kbshell.tables.inference import UNANSWERED, Choices, read_labelled
from kbshell.tables.inference import CategoryUnclear as CategoryUnclear
from kbshell.tables.inference import ColumnReading as ColumnReading
from kbshell.tables.roundtrip import Merge, holds_only_references, merge_edits
from kbshell.tables.table import Table

_TELLING = 20  # Fewer cases than this could start a new file by chance.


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
    skipped: dict[str, list[int]]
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
        raise Error("Give one table: either references or cases.")
    path, binding = Path(references or cases or ""), cases is None
    with nullcontext(Workspace.open(kb, create=True)) if dry_run else exclusively(kb, create=True) as workspace:
        before = workspace.definition
        table = open_table(Grid(path, sheet=sheet, encoding=encoding), before.form if before else None, transpose)
        imported = read_labelled(table, before.form if before else None, Choices(**choices), observed=not binding)
        form, skipped = imported.form, dict(imported.skipped)
        if binding and (blank := skipped.get(UNANSWERED)):
            raise FileError(path, ALL_UNKNOWN, table.place(blank[0]))
        nothing = Examples.none(form.questions)
        start = with_categories_of(before, form) if before else Definition(form, Method(), nothing, nothing)
        if before and not again:
            _refuse_second_reading(path, before.form, start, imported.examples, binding)
        if not binding:
            merge = _appended(
                start.cases,
                imported.examples,
                imported.examples if again else _new_cases(start.cases, imported.examples),
                skipped,
            )
            definition = replace(start, cases=merge.examples)
        else:
            if before and imported.keys is not None:
                merge = merge_edits(path, form, start.references, imported.examples, imported.keys)
            else:
                merge = _appended(
                    start.references, imported.examples, _new_references(start.references, imported.examples), skipped
                )
            definition = with_examples(start, merge.examples)
            _refuse_contradictions(definition, table, merge, imported.readings)
        changes = merge.added + merge.updated + merge.removed
        contents = workspace.render(definition) if changes or not before or form != before.form else workspace.contents
        result, kind = workspace.trained(contents), "reference" if binding else "case"
        if not dry_run:
            workspace = replace(workspace, audience=disk.audience_of(path))
            workspace.save(contents, f"import {counted(changes, kind)} from {path.name}")
            if binding and imported.is_whole_export and holds_only_references(path):
                results.mark_replaceable(path)
    return ImportResult(
        result,
        not before,
        kind,
        merge.added,
        merge.updated,
        merge.removed,
        imported.readings,
        skipped,
        table.legacy_encoding,
    )


def _appended(present: Examples, offered: Examples, fresh: Examples, skipped: dict[str, list[int]]) -> Merge:
    if repeats := sorted(set(offered.lines) - set(fresh.lines)):
        skipped["already there"] = repeats
    return Merge(Examples.joined([present, fresh]), dict(enumerate(fresh.lines, len(present))), len(fresh))


def _new_references(present: Examples, offered: Examples) -> Examples:
    """A reference is there already if one has its answers and category."""
    known = set(present.identities())
    return offered.take(np.flatnonzero([key not in known for key in offered.identities()]))


def _new_cases(present: Examples, offered: Examples) -> Examples:
    """Equal cases are common, so only whole files count: one imported before, or one that has grown since."""
    if not len(present):
        return offered
    old, new = (np.array(list(map(hash, part.identities()))).view(np.uint64) for part in (present, offered))
    sums = np.concatenate([np.zeros(1, np.uint64), old.cumsum()])
    if len(new) <= len(old) and (sums[len(new) :] - sums[: -len(new)] == new.sum()).any():
        return offered.take(np.arange(0))
    # The file has grown if it starts with the latest cases.
    overlap = min(len(old), len(new))
    lengths = np.flatnonzero(old[::-1][:overlap].cumsum() == new[:overlap].cumsum()) + 1
    longest = int(lengths.max(initial=0))
    return offered.take(np.arange(longest, len(new))) if longest >= min(_TELLING, max(3, len(old))) else offered


def _refuse_second_reading(path: Path, before: Form, start: Definition, offered: Examples, binding: bool) -> None:
    """Rows that were imported with NA as don't know must not be added again with it as an option."""
    states = offered.rows.states.copy()
    for q, (old, new) in enumerate(zip(before.questions, start.form.questions, strict=True)):
        kept = [new.state(option) for option in new.choices[len(old.choices) :] if old.accepts(option)]
        states[np.isin(states[:, q], kept), q] = UNKNOWN
    reread = {offered.lines[i] for i in np.flatnonzero((states != offered.rows.states).any(axis=1)).tolist()}
    if reread:
        as_before = replace(offered, rows=Rows(states, offered.rows.numbers))
        fresh = _new_references(start.references, as_before) if binding else _new_cases(start.cases, as_before)
        if reread - set(fresh.lines):
            cause = "these rows were imported before, with don't know in place of that option."
            raise FileError(path, f"{cause} Undo that with `kbshell refs undo`, or import into a new folder.")


def _refuse_contradictions(definition: Definition, table: Table, merge: Merge, columns: list[ColumnReading]) -> None:
    for positions, cause in reference_faults(definition.form, definition.references):
        places = [
            table.place(merge.lines[i]) if i in merge.lines else f"row {i + 2} of references.csv" for i in positions
        ]
        hint = " If the rows are observations, import them with --cases." if len(positions) > 1 else ""
        if left_out := [quoted(c.column) for c in columns if c.role in ("id", "timestamp", "free text")]:
            hint += f" If they differ in {listed(left_out, 'or')}, which was left out, add --keep with it."
        raise FileError(table.path, cause + hint, " and ".join(places))

"""Creating or extending a knowledge base from a table."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np

from kbshell.authoring.file_contents import render
from kbshell.authoring.ordering import with_ordered_options
from kbshell.consulting.knowledge_base import KnowledgeBase
from kbshell.consulting.parsing import parse
from kbshell.errors import Error, FileError, Message
from kbshell.model.cell import BLANK
from kbshell.model.cell_text import write_cell
from kbshell.model.definition import Definition, Form
from kbshell.model.descriptions import NO_PRIORITY, References
from kbshell.model.edits import in_step, with_categories_of, with_questions, with_references
from kbshell.model.questions import UNKNOWN
from kbshell.model.references import reference_faults
from kbshell.model.repeats import new_cases, new_references
from kbshell.model.rows import Examples, Labelled, Rows
from kbshell.storage import disk, folders, results
from kbshell.storage.open_folder import OpenFolder, exclusively
from kbshell.tables.column_questions import Choices
from kbshell.tables.described_columns import looks_like_syntax
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table
from kbshell.tables.inference import ColumnReading as ColumnReading
from kbshell.tables.inference import Imported, read_cases, read_descriptions
from kbshell.tables.layouts import CategoryUnclear as CategoryUnclear
from kbshell.tables.layouts import Skip as Skip
from kbshell.tables.layouts import Skipped
from kbshell.tables.roundtrip import KEY_COLUMN, Merge, edited_questions, holds_only_references, merge_edits
from kbshell.tables.table import Table

CellKind = Literal["blank", "any", "one of", "not", "range", "usually", "always", "never", "sometimes", "rarely"]


@dataclass(frozen=True)
class CellReading:
    """How many cells were read as one kind, and the first of them, as kbshell writes it."""

    kind: CellKind
    count: int
    question: str
    example: str


@dataclass(frozen=True, eq=False)
class ImportResult:
    """`skipped` holds the table's rows that were left out, by cause. `kb` is the result, saved or not.

    `encoding` is that of a text file that isn't Unicode. `cells` has the kinds of cell that say more than one answer,
    and `doubtful` the new options that look like such cells, each with its question.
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
    cells: list[CellReading]
    doubtful: list[tuple[str, str]]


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
        table = open_table(
            Grid(path, sheet=sheet, encoding=encoding), before.form if before else None, transpose, described=binding
        )
        merging = _with_references if binding else _with_cases
        definition, imported, merge = merging(before, table, Choices(**choices), again)
        definition = with_ordered_options(definition, before.form if before else None, Choices(**choices).ordered)
        changes = merge.added + merge.updated + merge.removed
        is_same = before and not changes and definition.form == before.form
        contents = folder.contents if is_same else render(definition, before, folder, {})
        result = KnowledgeBase(replace(folder, contents=contents))
        if not dry_run:
            summary = Message("imported_references" if binding else "imported_cases", n=changes, file=path.name)
            replace(folder, audience=disk.audience_of(path)).save(contents, summary)
            if binding and imported.is_whole_export and holds_only_references(path):
                results.mark_replaceable(path)
    return ImportResult(
        kb=result,
        created=not before,
        kind="reference" if binding else "case",
        added=merge.added,
        updated=merge.updated,
        removed=merge.removed,
        columns=[
            replace(each, questions=[definition.form.questions.named(q.id) for q in each.questions])
            for each in imported.readings
        ],
        skipped=imported.skipped | ({Skip.ALREADY_THERE: merge.repeats} if merge.repeats else {}),
        encoding=table.legacy_encoding,
        cells=_cell_readings(definition.form, imported.examples) if binding else [],
        doubtful=_doubtful_options(definition.form, before.form if before else None) if binding else [],
    )


def first_rows(table: Path, count: int, sheet: str, encoding: str, transpose: bool, described: bool) -> list[list[str]]:
    """A table's header and first rows, by which to choose how it is read."""
    opened = open_table(Grid(table, sheet=sheet, encoding=encoding), None, transpose, described=described)
    block = opened.whole()
    block = block.take(np.arange(len(block)) < count)
    return [list(opened.names), *map(list, zip(*map(block.cells, range(len(opened.names))), strict=True))]


def _with_cases(
    before: Definition | None, table: Table, choices: Choices, again: bool
) -> tuple[Definition, Imported[Any], Merge[Examples]]:
    if choices.strict or choices.first_hit:
        raise Error("only_for_references")
    imported = read_cases(table, before.form if before else None, choices)
    start, offered = _start(before, imported.form), imported.examples
    if before and not again:
        _refuse_second_reading(table.path, before.form, start.form, offered, partial(new_cases, start.cases))
    merge = _appended(start.cases, offered, offered if again else new_cases(start.cases, offered))
    return in_step(replace(start, cases=merge.examples)), imported, merge


def _with_references(
    before: Definition | None, table: Table, choices: Choices, again: bool
) -> tuple[Definition, Imported[Any], Merge[References]]:
    is_export = before is not None and table.find(KEY_COLUMN) is not None
    if before and is_export:
        before = with_questions(before, edited_questions(table.path, before.form))
    imported = read_descriptions(table, before.form if before else None, choices)
    if blank := imported.skipped.get(Skip.ONLY_DONT_KNOWS):
        raise table.fault(Message("all_unknown"), blank[0])
    start, offered = _start(before, imported.form), imported.examples
    if choices.first_hit:
        offered = _numbered_after(start.references, offered)
    if imported.keys is not None and is_export:
        merge = merge_edits(table.path, imported.form, start.references, offered, imported.keys)
    else:
        if before and not again:
            known = start.form.questions
            _refuse_second_reading(
                table.path,
                before.form,
                start.form,
                offered.typical(known),
                lambda rows: new_references(start.references, References.plain(known, rows)),
            )
        merge = _appended(start.references, offered, new_references(start.references, offered))
    definition = with_references(start, merge.examples)
    _refuse_contradictions(definition, table, merge, imported.readings)
    return definition, imported, merge


def _start(before: Definition | None, form: Form) -> Definition:
    return with_categories_of(before, form) if before else Definition.blank(form)


def _numbered_after(present: References, offered: References) -> References:
    """With priorities in the table's order, after those that are there. One that is there already keeps its own."""
    priorities = present.rows.priorities
    last = priorities[priorities != NO_PRIORITY].max(initial=0)
    keys = [
        list(zip(map(bytes, each.rows.digests), each.categories.tolist(), strict=True)) for each in (present, offered)
    ]
    own = dict(zip(keys[0], priorities.tolist(), strict=True))
    numbers = [own.get(key, last + n) for n, key in enumerate(keys[1], 1)]
    return References.like(offered, replace(offered.rows, priorities=np.array(numbers, float)))


def _cell_readings(form: Form, references: References) -> list[CellReading]:
    found: dict[CellKind, CellReading] = {}
    for question, (cells, which) in zip(form.questions, references.rows.columns, strict=True):
        for cell, count in zip(cells, np.bincount(which).tolist(), strict=True):
            shapes: dict[CellKind, object] = {
                "blank": cell == BLANK,
                "one of": cell.parts[1:] and not cell.negated,
                "not": cell.negated,
                "range": cell.ends,
            }
            for kind in [*filter(shapes.get, shapes), *([cell.frequency] if cell.frequency else [])]:
                first = found.get(kind, CellReading(kind, 0, question.id, write_cell(question, cell)))
                found[kind] = replace(first, count=first.count + count)
    return [found[kind] for kind in get_args(CellKind) if kind in found]


def _appended[AnyLabelled: Labelled[Any]](
    present: AnyLabelled, offered: AnyLabelled, fresh: AnyLabelled
) -> Merge[AnyLabelled]:
    lines, repeats = dict(enumerate(fresh.lines, len(present))), sorted(set(offered.lines) - set(fresh.lines))
    return Merge(present.joined([present, fresh]), lines, len(fresh), repeats=repeats)


def _refuse_second_reading(
    path: Path, before: Form, after: Form, offered: Examples, new_among: Callable[[Examples], Labelled[Any]]
) -> None:
    """Rows that were imported with NA as don't know must not be added again with it as an option."""
    states = offered.rows.states.copy()
    for q, (old, new) in enumerate(zip(before.questions, after.questions, strict=True)):
        kept = [new.state(option) for option in new.choices[len(old.choices) :] if old.accepts(option)]
        states[np.isin(states[:, q], kept), q] = UNKNOWN
    reread = {offered.lines[i] for i in np.flatnonzero((states != offered.rows.states).any(axis=1)).tolist()}
    if reread:
        as_before = Examples.like(offered, Rows(states, offered.rows.numbers))
        if reread - set(new_among(as_before).lines):
            raise FileError(path, "imported_with_dont_know")


def _refuse_contradictions(
    definition: Definition, table: Table, merge: Merge[References], columns: list[ColumnReading]
) -> None:
    def place(i: int) -> Message:
        if i in merge.lines:
            return table.place(merge.lines[i])
        return Message("row_of_file", row=definition.references.lines[i], file=folders.REFERENCES)

    if fault := next(reference_faults(definition), None):
        positions, cause = fault
        if len(positions) > 1:
            cause.advising(Message("try_as_cases"))
        if left_out := [c.column for c in columns if c.role in ("id", "timestamp", "free text")]:
            cause.advising(Message("try_keeping", columns=left_out))
        raise FileError.caused_by(table.path, cause, Message("places", places=list(map(place, positions))))


def _doubtful_options(form: Form, before: Form | None) -> list[tuple[str, str]]:
    known = {(question.id, option) for question in before.questions for option in question.choices} if before else ()
    options = ((question.id, option) for question in form.questions for option in question.choices)
    return [pair for pair in options if pair not in known and looks_like_syntax(pair[1])]

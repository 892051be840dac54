"""References out to a workbook and back, with the expert's edits applied to the same rows.

Each row carries its reference's id as a key, and a hidden sheet lists all the keys, so that a deleted row can be
told from one that was added to the knowledge base since.
"""

import re
import zipfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import numpy as np

from kbshell.errors import FileError, at_rows
from kbshell.model import words
from kbshell.model.definition import Form
from kbshell.model.references import each_reference, identified
from kbshell.model.rows import Examples
from kbshell.storage.schema import OWN_COLUMNS
from kbshell.tables.grids import Grid
from kbshell.tables.outputs import text_sheet, workbook

KEY_COLUMN, LISTS_SHEET = "kbshell row id", "kbshell lists"
_SHEET = "references"
_SPARE_ROWS = 500


def write_workbook(stream: IO[bytes], form: Form, references: Examples) -> None:
    from xlsxwriter.utility import xl_range_abs

    spellings = (name for q in form.questions for name in {q.id, words.fold(q.text), words.fold(q.source.column)})
    names = Counter([*OWN_COLUMNS, *spellings])
    header = [
        "name",
        *(q.text if names[words.fold(q.text)] == 1 else q.id for q in form.questions),
        "category",
        "note",
        KEY_COLUMN,
    ]
    references = identified(form, references)
    keys, last = references.ids, len(references) + _SPARE_ROWS
    offered = [*(q.offered and (*q.offered, words.DONT_KNOW) for q in form.questions), form.categories.names]
    with workbook(stream) as book:
        sheet, lists = text_sheet(book, _SHEET), text_sheet(book, LISTS_SHEET)
        lists.hide()
        sheet.set_column(0, len(header) - 3, 18)
        sheet.set_column(len(header) - 2, len(header) - 2, 40)
        sheet.set_column(len(header) - 1, len(header) - 1, 16, book.add_format({"font_color": "#999999"}))
        sheet.set_row(0, 15 * min(6, 1 + max(map(len, header)) // 16))
        sheet.write_row(0, 0, header, book.add_format({"bold": True, "text_wrap": True, "valign": "top", "bottom": 1}))
        sheet.freeze_panes(1, 1)
        for row, reference in enumerate(each_reference(form, references), 1):
            sheet.write_row(row, 0, [*reference.cells, reference.id])
        distinct = list(dict.fromkeys(filter(None, offered)))
        for row, values in enumerate([*distinct, *(["key", key] for key in keys)]):
            lists.write_row(row, 0, ["list", *values] if row < len(distinct) else values)
        for column, values in enumerate(offered, 1):
            if values:
                cells = xl_range_abs(distinct.index(values), 1, distinct.index(values), len(values))
                rule = {"validate": "list", "source": f"='{LISTS_SHEET}'!{cells}", "error_type": "warning"}
                sheet.data_validation(1, column, last, column, rule)


@dataclass(frozen=True, eq=False)
class Merge:
    """`lines` holds, for each example that the table supplied, its row there. `repeats` were there already."""

    examples: Examples
    lines: dict[int, int]
    added: int
    updated: int = 0
    removed: int = 0
    repeats: list[int] = field(default_factory=list)


def merge_edits(path: Path, form: Form, present: Examples, offered: Examples, keys: Mapping[int, str]) -> Merge:
    """Apply an exported table's edits. `keys` holds the key in each of its rows."""
    if lost := sorted(line for line, key in keys.items() if key and line not in offered.lines):
        raise FileError(path, "reference_emptied", at_rows(lost[0]))
    position = {key: i for i, key in enumerate(identified(form, present).ids)}
    contents = [key.rpartition("-")[0] for key in identified(form, offered).ids]
    source = {i: i for i in range(len(present))}
    claimed: dict[int, int] = {}
    added = []
    # A copied row has its original's key, so the unchanged rows claim theirs first.
    for j in sorted(range(len(offered)), key=lambda j: not keys[offered.lines[j]].startswith(contents[j])):
        key = keys[offered.lines[j]]
        twin = position.get(f"{contents[j]}-1")
        if key in position and position[key] not in claimed:
            claimed[position[key]] = j
        elif twin is not None:
            claimed.setdefault(twin, j)
        elif not key or key in position:
            added.append(j)
        elif not key.startswith(contents[j]):
            raise FileError(path, "changed_since_export", at_rows(offered.lines[j]))
    removed = {position[key] for key in _exported(path) if key in position} - set(claimed)
    source |= {i: len(present) + j for i, j in claimed.items()}
    order = [source[i] for i in range(len(present)) if i not in removed] + [len(present) + j for j in sorted(added)]
    old = list(position)
    updated = sum(not old[i].startswith(contents[j]) for i, j in claimed.items())
    lines = {at: offered.lines[i - len(present)] for at, i in enumerate(order) if i >= len(present)}
    return Merge(
        Examples.joined([present, offered]).take(np.array(order, np.intp)), lines, len(added), updated, len(removed)
    )


def holds_only_references(path: Path) -> bool:
    """Whether an exported workbook has gained no sheets, comments or pictures, which an import doesn't take."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as book:
        parts = book.namelist()
    sheets = [part for part in parts if re.fullmatch(r"xl/worksheets/[^/]+", part)]
    return len(sheets) == len((_SHEET, LISTS_SHEET)) and not any(re.search("comments|drawings", part) for part in parts)


def _exported(path: Path) -> list[str]:
    """The keys that were exported. A workbook saved as CSV has lost them, and then no row counts as deleted."""
    try:
        return [cells[1] for _, cells in Grid(path, sheet=LISTS_SHEET) if cells[0] == "key"]
    except FileError:
        return []

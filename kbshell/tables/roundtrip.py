"""References out to a workbook and back, with the expert's edits applied to the same rows.

Each row carries its reference's id as a key, and a hidden sheet lists all the keys, so that a deleted row can be
told from one that was added to the knowledge base since. A second sheet has the questions' keys, of which the
hidden one keeps a copy, so that only those changed in the workbook are taken.
"""

import re
import zipfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from kbshell.errors import Error, FileError, Message, at_rows
from kbshell.model import words
from kbshell.model.cell import ANY
from kbshell.model.cell_text import write_cell
from kbshell.model.definition import Form
from kbshell.model.descriptions import References
from kbshell.model.question_keys import KEYS, key_text, with_keys
from kbshell.model.references import each_reference, identified
from kbshell.model.rows import Labelled
from kbshell.storage.schema import OWN_COLUMNS, checked, priority_column
from kbshell.tables.blocks import Record
from kbshell.tables.grids import Grid
from kbshell.tables.outputs import text_sheet, workbook

KEY_COLUMN, LISTS_SHEET = "kbshell row id", "kbshell lists"
QUESTIONS_SHEET = "kbshell questions"
_SHEET = "references"
_SPARE_ROWS = 500


def write_workbook(stream: IO[bytes], form: Form, references: References) -> None:
    from xlsxwriter.utility import xl_range_abs

    spellings = (name for q in form.questions for name in {q.id, words.fold(q.text), words.fold(q.source.column)})
    names = Counter([*OWN_COLUMNS, *spellings])
    header = [
        "name",
        *(q.text if names[words.fold(q.text)] == 1 else q.id for q in form.questions),
        "category",
        "note",
        priority_column(form),
        KEY_COLUMN,
    ]
    references = identified(form, references)
    keys, last = references.ids, len(references) + _SPARE_ROWS
    offered = [
        *(q.offered and (*q.offered, words.DONT_KNOW, write_cell(q, ANY)) for q in form.questions),
        form.categories.names,
    ]
    with workbook(stream) as book:
        sheet, about, lists = (text_sheet(book, name) for name in (_SHEET, QUESTIONS_SHEET, LISTS_SHEET))
        lists.hide()
        heading = book.add_format({"bold": True, "text_wrap": True, "valign": "top", "bottom": 1})
        as_text = book.add_format({"num_format": "@"})  # Or a spreadsheet takes the range 5-12 for a date.
        sheet.set_column(0, len(header) - 4, 18, as_text)
        sheet.set_column(len(header) - 3, len(header) - 3, 40)
        sheet.set_column(len(header) - 1, len(header) - 1, 16, book.add_format({"font_color": "#999999"}))
        sheet.set_row(0, 15 * min(6, 1 + max(map(len, header)) // 16))
        sheet.write_row(0, 0, header, heading)
        sheet.freeze_panes(1, 1)
        for row, reference in enumerate(each_reference(form, references), 1):
            sheet.write_row(
                row, 0, [*reference.cells, "" if reference.priority is None else reference.priority, reference.id]
            )
        distinct = list(dict.fromkeys(filter(None, offered)))
        described = [[question.id, *(key_text(question, key) for key in KEYS)] for question in form.questions]
        about.set_column(0, len(KEYS), 14, as_text)
        about.set_column(1, 3, 40, as_text)
        about.freeze_panes(1, 1)
        for row, texts in enumerate([["id", *KEYS], *described]):
            about.write_row(row, 0, texts, None if row else heading)
        for row, values in enumerate(
            [*distinct, *(["key", key] for key in keys), *(["question", *each] for each in described)]
        ):
            lists.write_row(row, 0, ["list", *values] if row < len(distinct) else values)
        for column, values in enumerate(offered, 1):
            if values:
                cells = xl_range_abs(distinct.index(values), 1, distinct.index(values), len(values))
                rule = {"validate": "list", "source": f"='{LISTS_SHEET}'!{cells}", "show_error": False}
                sheet.data_validation(1, column, last, column, rule)


@dataclass(frozen=True, eq=False)
class Merge[AnyLabelled: Labelled[Any]]:
    """`lines` holds, for each example that the table supplied, its row there. `repeats` were there already."""

    examples: AnyLabelled
    lines: dict[int, int]
    added: int
    updated: int = 0
    removed: int = 0
    repeats: list[int] = field(default_factory=list)


def merge_edits(
    path: Path, form: Form, present: References, offered: References, keys: Mapping[int, str]
) -> Merge[References]:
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
    removed = {position[key] for key, *_ in _exported(path, "key") if key in position} - set(claimed)
    source |= {i: len(present) + j for i, j in claimed.items()}
    order = [source[i] for i in range(len(present)) if i not in removed] + [len(present) + j for j in sorted(added)]
    old = list(position)
    updated = sum(not old[i].startswith(contents[j]) for i, j in claimed.items())
    lines = {at: offered.lines[i - len(present)] for at, i in enumerate(order) if i >= len(present)}
    return Merge(
        References.joined([present, offered]).take(np.array(order, np.intp)), lines, len(added), updated, len(removed)
    )


def holds_only_references(path: Path) -> bool:
    """Whether an exported workbook has gained no sheets, comments or pictures, which an import doesn't take."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as book:
        parts = book.namelist()
    sheets = [part for part in parts if re.fullmatch(r"xl/worksheets/[^/]+", part)]
    own = (_SHEET, LISTS_SHEET, *[QUESTIONS_SHEET] * bool(_sheet(path, QUESTIONS_SHEET)))
    return len(sheets) == len(own) and not any(re.search("comments|drawings", part) for part in parts)


def edited_questions(path: Path, form: Form) -> Form:
    """The form with the keys that were changed in an exported workbook's sheet of questions."""
    (_, header), *rows = _sheet(path, QUESTIONS_SHEET) or [(1, [])]
    exported = {cells[0]: dict(zip(KEYS, cells[1:], strict=False)) for cells in _exported(path, "question")}
    for line, cells in (row for row in rows if "".join(row[1]).strip()):
        keys = dict(zip(map(words.fold, header), map(str.strip, cells), strict=True))
        id = keys.pop("id", "")
        try:
            if id not in exported:
                raise Error("question_not_exported", name=id)
            old = exported[id]
            if changed := {key: text for key, text in keys.items() if key and text != old.get(key, "").strip()}:
                q = form.questions.position(id)
                now = form.questions[q]
                new = with_keys(now, changed)
                if any(key_text(now, key) not in (old.get(key, ""), key_text(new, key)) for key in changed):
                    raise Error("question_changed_since_export")
                form = checked(replace(form, questions=form.questions.replacing(q, new)))
        except Error as error:
            raise FileError.caused_by(path, error, Message("row_of_file", row=line, file=QUESTIONS_SHEET)) from None
    return form


def _exported(path: Path, kind: str) -> list[list[str]]:
    """What was exported. A workbook saved as CSV has lost that, and then no row counts as deleted."""
    return [cells[1:] for _, cells in _sheet(path, LISTS_SHEET) if cells[0] == kind]


def _sheet(path: Path, name: str) -> list[Record]:
    try:
        return list(Grid(path, sheet=name))
    except FileError:
        return []

"""References, cases and tests as CSV, with every answer that was given spelled out."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from kbshell.errors import Error
from kbshell.model.cell_text import write_cell
from kbshell.model.definition import Form
from kbshell.model.descriptions import NO_PRIORITY, References
from kbshell.model.rows import Examples, Labelled
from kbshell.model.words import DONT_KNOW, write_number
from kbshell.storage.schema import priority_column
from kbshell.tables.blocks import LONGEST_CELL, as_literal

_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]|^ ')


class _Echo:
    """A file that gives back what is written, which csv's `writerow` then returns."""

    write = str


_QUOTING = csv.writer(_Echo(), quoting=csv.QUOTE_ALL, lineterminator="")


def csv_cell(text: str) -> str:
    """A CSV cell that stays text, whichever separator a spreadsheet expects. So it is quoted more often than csv
    alone would quote it."""
    text = as_literal(text)
    return str(_QUOTING.writerow([text])) if _NEEDS_QUOTES.search(text) else text


def csv_lines(columns: Iterable[Sequence[str]]) -> str:
    """Columns of finished cells as lines."""
    return "".join([",".join(row) + "\n" for row in zip(*columns, strict=True)])


def spread(texts: Sequence[str], which: np.typing.NDArray[np.integer]) -> list[str]:
    """Each row's CSV cell, from a column's distinct texts."""
    return list(np.array([csv_cell(text) for text in texts], object)[which].tolist())


def examples_csv(form: Form, examples: Examples) -> bytes:
    columns = {}
    for q, question in enumerate(form.questions):
        answers, which = examples.rows.distinct(q, question)
        columns[question.id] = spread(list(map(question.write, answers)), which)
    for row, ids in enumerate(examples.unasked):
        for id in (id for id in ids if id in columns and columns[id][row] == DONT_KNOW):
            columns[id][row] = ""
    return _labelled_csv(form, examples, columns)


def references_csv(form: Form, references: References) -> bytes:
    columns = {
        question.id: spread([write_cell(question, cell) for cell in cells], which)
        for question, (cells, which) in zip(form.questions, references.rows.columns, strict=True)
    }
    if (priorities := references.rows.priorities.tolist()).count(NO_PRIORITY) < len(references):
        columns[priority_column(form)] = ["" if each == NO_PRIORITY else write_number(each) for each in priorities]
    return _labelled_csv(form, references, columns)


def _labelled_csv(form: Form, rows: Labelled[Any], columns: Mapping[str, list[str]]) -> bytes:
    longest = max([*rows.names, *rows.notes], key=len, default="")
    if len(as_literal(longest)) > LONGEST_CELL:  # The file couldn't be read again.
        raise Error("text_too_long", text=longest, most=LONGEST_CELL)
    names, notes = ([text and csv_cell(text) for text in texts] for texts in (rows.names, rows.notes))
    categories = spread([*form.categories, ""], rows.categories)  # NO_CATEGORY takes the last.
    text = (
        ",".join(["name", *columns, "category", "note"])
        + "\n"
        + csv_lines([names, *columns.values(), categories, notes])
    )
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")  # Excel needs the mark to see UTF-8.

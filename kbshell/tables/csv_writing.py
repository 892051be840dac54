"""Examples as CSV, with every answer spelled out."""

import csv
import re
from collections.abc import Iterable, Sequence

import numpy as np

from kbshell.errors import Error
from kbshell.model.definition import Form
from kbshell.model.questions import Question
from kbshell.model.rows import Examples, Rows
from kbshell.model.words import DONT_KNOW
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


def answer_column(question: Question, rows: Rows, q: int) -> tuple[list[str], np.typing.NDArray[np.intp]]:
    """A question's distinct answers as text, and each row's position among them."""
    if q not in rows.numbers:
        return [DONT_KNOW, *map(str, question.options)], rows.states[:, q].astype(np.intp)
    values, which = np.unique(rows.numbers[q], return_inverse=True)
    return [DONT_KNOW if np.isnan(value) else question.write(value) for value in values.tolist()], which


def csv_lines(columns: Iterable[Sequence[str]]) -> str:
    """Columns of finished cells as lines."""
    return "".join([",".join(row) + "\n" for row in zip(*columns, strict=True)])


def spread(texts: Sequence[str], which: np.typing.NDArray[np.integer]) -> list[str]:
    """Each row's CSV cell, from a column's distinct texts."""
    return list(np.array([csv_cell(text) for text in texts], object)[which].tolist())


def examples_csv(form: Form, examples: Examples) -> bytes:
    longest = max([*examples.names, *examples.notes], key=len, default="")
    if len(as_literal(longest)) > LONGEST_CELL:  # The file couldn't be read again.
        raise Error("text_too_long", text=longest, most=LONGEST_CELL)
    answers = [spread(*answer_column(question, examples.rows, q)) for q, question in enumerate(form.questions)]
    names, notes = ([text and csv_cell(text) for text in texts] for texts in (examples.names, examples.notes))
    header = ",".join(["name", *(question.id for question in form.questions), "category", "note"])
    text = header + "\n" + csv_lines([names, *answers, spread(form.categories.names, examples.categories), notes])
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")  # Excel needs the mark to see UTF-8.

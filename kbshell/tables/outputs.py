"""Writing a table's rows with further columns, as CSV, JSON lines or a workbook."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat
from typing import IO, Any

import numpy as np

from kbshell.errors import Error
from kbshell.model import words
from kbshell.model.rows import Ints
from kbshell.tables.blocks import MOST_COLUMNS, Block, from_literal
from kbshell.tables.csv_writing import csv_cell
from kbshell.tables.table import column_letters

_SHEET_ROWS, _CELL_LENGTH = 1_048_576, 32_767
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,10})(\.[0-9]{1,4})?")


@dataclass(frozen=True, eq=False)
class Coded:
    """A column as its distinct values, each None, a number, text or a list of texts, and each row's position among
    them."""

    values: Sequence[Any]
    which: Ints

    def texts(self) -> list[str]:
        return [words.write_number(cell) if isinstance(cell, float) else cell for cell in self.cells()]

    def cells(self) -> list[str | float]:
        return [
            "; ".join(value) if isinstance(value, list) else "" if value is None else value for value in self.values
        ]


@dataclass(frozen=True, eq=False)
class Batch:
    block: Block
    added: list[Coded]

    def rows(self, own: Sequence[Any], added: Iterable[Sequence[Any]]) -> list[list[Any]]:
        """The rows, given what to put for each of the block's texts and for each added column's values."""
        parts = [own, *added]
        starts = np.cumsum([len(part) for part in parts])
        codes = np.column_stack([self.block.codes, *(c.which + at for c, at in zip(self.added, starts, strict=False))])
        return list(np.fromiter(chain(*parts), object, starts[-1]).take(codes).tolist())


def records(header: Sequence[str], batches: Iterable[Batch]) -> Iterator[dict[str, Any]]:
    keys = [name if name not in header[:i] else f"{name} ({i + 1})" for i, name in enumerate(header)]
    for batch in batches:
        for row in batch.rows(batch.block.texts, (column.values for column in batch.added)):
            yield dict(zip(keys, row, strict=True))


def write_csv(stream: IO[bytes], header: Sequence[str], batches: Iterable[Batch], separator: str = ",") -> None:
    stream.write((separator.join(map(csv_cell, header)) + "\n").encode())
    for batch in batches:
        own = [csv_cell(from_literal(text)) for text in batch.block.texts]
        added = [list(map(csv_cell, column.texts())) for column in batch.added]
        rows: Iterable[Sequence[str]]
        if batch.block.verbatim and separator == "," and own == batch.block.texts:
            ends = (
                np.array(texts, object).take(column.which).tolist()
                for texts, column in zip(added, batch.added, strict=True)
            )
            rows = zip(map(str.rstrip, batch.block.verbatim, repeat("\r\n")), *ends, strict=True)
        else:
            rows = batch.rows(own, added)
        stream.write(("\n".join(map(separator.join, rows)) + "\n").encode())


def write_jsonl(stream: IO[bytes], header: Sequence[str], batches: Iterable[Batch]) -> None:
    stream.writelines((json.dumps(record, ensure_ascii=False) + "\n").encode() for record in records(header, batches))


def write_xlsx(stream: IO[bytes], header: Sequence[str], batches: Iterable[Batch]) -> None:
    with workbook(stream) as book:
        sheet = text_sheet(book, "verdicts")
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        line = 0
        for batch in batches:
            own = [float(t) if _PLAIN_NUMBER.fullmatch(t) else from_literal(t) for t in batch.block.texts]
            for row in batch.rows(own, (column.cells() for column in batch.added)):
                sheet.write_row(line := line + 1, 0, row)


def workbook(stream: IO[bytes]) -> Any:
    import xlsxwriter

    return xlsxwriter.Workbook(stream, {"constant_memory": True})


def text_sheet(book: Any, name: str) -> Any:
    """A sheet that takes every string as text, never as a formula or a link."""
    sheet = book.add_worksheet(name)
    sheet.add_write_handler(str, _write_text)
    return sheet


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    """XlsxWriter would cut what doesn't fit, and drop the rest of its row."""
    if row >= _SHEET_ROWS or column >= MOST_COLUMNS:
        raise Error("sheet_full", rows=_SHEET_ROWS, columns=MOST_COLUMNS)
    if len(text) > _CELL_LENGTH:
        raise Error(
            "cell_too_long", row=row + 1, column=column_letters(column), length=len(text), text=text, most=_CELL_LENGTH
        )
    return int(sheet.write_string(row, column, text, *style)) if text else 0


WRITERS: dict[str, Callable[[IO[bytes], Sequence[str], Iterable[Batch]], None]] = {
    "": write_csv,
    ".csv": write_csv,
    ".tsv": partial(write_csv, separator="\t"),
    ".jsonl": write_jsonl,
    ".xlsx": write_xlsx,
}


def write_columns(stream: IO[bytes], ending: str, columns: Sequence[tuple[str, Sequence[str | float]]]) -> None:
    """A table of kbshell's own, from each column's header and cells, as the kind of file that has this `ending`."""
    rows = np.arange(len(columns[0][1]))
    nothing = Block(rows, np.empty((len(rows), 0), np.intp), [], rows * 0)
    if ending not in (".xlsx", ".jsonl"):
        stream.write(codecs.BOM_UTF8)  # Excel needs the mark to see UTF-8.
    batches = [Batch(nothing, [Coded(cells, rows) for _, cells in columns])] if len(rows) else []
    WRITERS[ending](stream, [header for header, _ in columns], batches)

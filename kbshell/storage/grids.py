"""A file as a grid of text cells, before anything is known about its header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from kbshell.errors import FileError
from kbshell.storage import files

Record = tuple[int, list[str]]
"""A row's number as a spreadsheet shows it, and its cells."""

_SEPARATORS = ",;\t|"
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LONGEST_LINE = 1 << 22


def read_grid(path: Path, data: bytes | None = None, sheet: str = "") -> Iterator[Record]:
    """The rows of a file, or of `data` if it has been read already."""
    with files.reporting(path), path.open("rb") if data is None else io.BufferedReader(io.BytesIO(data)) as stream:
        if stream.peek(4)[:4] in _WORKBOOK_MARKS:
            from kbshell.storage.workbooks import read_sheet

            yield from enumerate(read_sheet(path, stream, sheet), 1)
        elif sheet:
            raise FileError(path, "it is not a workbook, so it has no sheets. Leave out --sheet.")
        else:
            yield from _delimited(path, files.as_text(stream, newline=""))


def _delimited(path: Path, text: IO[str]) -> Iterator[Record]:
    lines = iter(lambda: text.readline(_LONGEST_LINE), "")
    head = list(islice(lines, 60))
    if any("\0" in line or len(line) == _LONGEST_LINE for line in head):
        raise FileError(path, "it is not a table. Save it as CSV, TSV, XLSX, XLS or ODS.")
    if head and (declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):
        separator, head = declared[1], head[1:]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(head, candidate))
    number, ended = 0, []

    def end() -> Iterator[str]:
        ended.append(True)
        yield from ()

    try:
        for number, cells in enumerate(
            csv.reader(chain(head, lines, end()), delimiter=separator, skipinitialspace=True), 1
        ):
            if ended:  # The reader only looks past the last line for the end of a quoted cell.
                raise FileError(path, 'a quote (") opens and never closes. Close it, or remove it.', f"row {number}")
            yield number, cells
    except csv.Error as error:
        raise FileError(path, f'{error}. Look for a quote (") that never closes.', f"row {number + 1}") from None


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines the separator splits into the same number of cells, and that number."""
    try:
        widths = Counter(len(cells) for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return 0, 0
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

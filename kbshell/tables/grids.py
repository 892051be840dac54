"""A file as a grid of text cells, before anything is known about its header."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from kbshell.errors import FileError, at_rows
from kbshell.storage import disk

if TYPE_CHECKING:
    from kbshell.tables.workbooks import Sheet

Record = tuple[int, list[str]]
"""A row's number as a spreadsheet shows it, and its cells."""

_SEPARATORS = ",;\t|"
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LONGEST_LINE = 1 << 22


class Grid:
    """The rows of a file, or of `data` if it has been read already. They can be gone through once.

    Between two rows of a text file, `borrow` gives the next raw lines, for parsing many at once.
    """

    def __init__(self, path: Path, data: bytes | None = None, sheet: str = "", encoding: str = "") -> None:
        self.path, self.separator, self.row = path, "", 0
        self.sheet: Sheet | None = None
        self._ahead: deque[str] = deque()
        self._text: io.TextIOWrapper | None = None
        self._records = self._read(data, sheet, encoding)

    def __iter__(self) -> Iterator[Record]:
        return self._records

    @property
    def legacy_encoding(self) -> str:
        """The encoding of a text file that isn't Unicode. Such a one can only be guessed, so users are told of it."""
        return "" if self._text is None or self._text.encoding.lower().startswith("utf") else self._text.encoding

    def borrow(self, characters: int) -> list[str]:
        """The next lines, which stay unread unless `skip` is called."""
        if self._text and not self._text.closed and not self._ahead:
            with disk.reporting(self.path):
                self._ahead.extend(self._text.readlines(characters))
        return list(self._ahead)

    def skip(self) -> None:
        self.row += len(self._ahead)
        self._ahead.clear()

    def _read(self, data: bytes | None, sheet: str, encoding: str) -> Iterator[Record]:
        path = self.path
        with disk.reporting(path), path.open("rb") if data is None else io.BufferedReader(io.BytesIO(data)) as stream:
            if stream.peek(4)[:4] in _WORKBOOK_MARKS:
                from kbshell.tables.workbooks import read_sheet

                self.sheet = read_sheet(path, stream, sheet)
                yield from enumerate(self.sheet.rows, 1)
            elif sheet:
                raise FileError(path, "no_sheets")
            else:
                self._text = disk.as_text(stream, "", encoding)
                yield from self._delimited(self._text)

    def _delimited(self, text: IO[str]) -> Iterator[Record]:
        head = list(islice(iter(lambda: text.readline(_LONGEST_LINE), ""), 60))
        if any("\0" in line or len(line) == _LONGEST_LINE for line in head):
            raise FileError(self.path, "not_a_table")
        if head and (declared := re.fullmatch(r'"?sep=([^"\s]|\t)"?\s*', head[0])):
            self.separator, head = declared[1], head[1:]
        else:
            self.separator = max(_SEPARATORS, key=lambda candidate: _regularity(head, candidate))
        self._ahead.extend(head)
        ended = False

        def lines() -> Iterator[str]:
            nonlocal ended
            while line := self._ahead.popleft() if self._ahead else text.readline(_LONGEST_LINE):
                yield line
            ended = True

        try:
            for cells in csv.reader(lines(), delimiter=self.separator, skipinitialspace=True):
                if ended:  # The reader only looks past the last line for the end of a quoted cell.
                    raise csv.Error("the file ends inside a cell")
                self.row += 1
                yield self.row, cells
        except csv.Error:
            raise FileError(self.path, "unclosed_quote", at_rows(self.row + 1)) from None


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines the separator splits into the same number of cells, and that number."""
    try:
        widths = Counter(len(cells) for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return 0, 0
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

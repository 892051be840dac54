"""A file as a grid of text cells, before anything is known about its header."""

import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from kbshell.errors import FileError
from kbshell.storage import disk
from kbshell.tables.blocks import Record, Rowset, records_in

if TYPE_CHECKING:
    from kbshell.tables.workbooks import Sheet

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Grid:
    """The rows of a file, or of `data` if it has been read already. They can be gone through once."""

    def __init__(self, path: Path, data: bytes | None = None, sheet: str = "", encoding: str = "") -> None:
        self.path = path
        self.sheet: Sheet | None = None
        self._encoding = "utf-8"
        self.rowsets = self._read(data, sheet, encoding)

    def __iter__(self) -> Iterator[Record]:
        return chain.from_iterable(map(records_in, self.rowsets))

    @property
    def legacy_encoding(self) -> str:
        """The encoding of a text file that isn't Unicode. Such a one can only be guessed, so users are told of it."""
        return "" if self._encoding.lower().startswith("utf") else self._encoding

    def _read(self, data: bytes | None, sheet: str, encoding: str) -> Iterator[Rowset]:
        path = self.path
        with disk.reporting(path), path.open("rb") if data is None else io.BufferedReader(io.BytesIO(data)) as stream:
            if stream.peek(4)[:4] in _WORKBOOK_MARKS:
                from kbshell.tables.workbooks import read_sheet

                self.sheet = read_sheet(path, stream, sheet)
                yield list(enumerate(self.sheet.rows, 1))
            elif sheet:
                raise FileError(path, "no_sheets")
            else:
                from kbshell.tables.delimited import read_delimited

                text = disk.as_text(stream, "", encoding)
                self._encoding = text.encoding
                yield from read_delimited(path, text)

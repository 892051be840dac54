"""A grid as a table: a header, and its rows in blocks whose cells are codes for their texts."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from kbshell.errors import FileError, Message, at_rows
from kbshell.model import words
from kbshell.model.rows import Flags
from kbshell.storage.schema import make_id
from kbshell.tables.blocks import Block, Record, Rowset, from_records, records_in

BLOCK_CELLS = 1 << 19
"""Cells read at a time: enough for numpy to pay, and few enough for any table to take little memory."""


@dataclass(frozen=True, eq=False)
class Table:
    """`header` is in row `line`, under the `groups`. The `rowsets` below it can be read once.

    `header_rows` are as the file has them. If the table was turned on its side, `turned` holds the row that
    each column was. With `all_boxes`, a ticked cell repeats its header.
    """

    path: Path
    line: int
    header: list[str]
    groups: list[str]
    header_rows: list[Record]
    rowsets: Iterator[Rowset]
    turned: list[int] | None
    all_boxes: bool
    legacy_encoding: str

    @cached_property
    def names(self) -> list[str]:
        """The header with a distinct name for each column: a repeat is numbered."""
        seen: Counter[str] = Counter()
        names = []
        for position, name in enumerate(self.header):
            seen[key := words.fold(name)] += 1
            repeat = f" ({seen[key]})" if seen[key] > 1 else ""
            names.append(name + repeat if name else f"column {column_letters(position)}")
        return names

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that the table has."""
        return next((self._positions[key] for key in map(words.fold, names) if key in self._positions), None)

    def column_named(self, name: str) -> int:
        """The column that a user means, by its header, its id or its letter."""
        others = {make_id(header, ()): at for at, header in enumerate(self.names)}
        others |= {column_letters(at): at for at in range(len(self.names))}
        position = self.find(name)
        if position is None and name not in others:
            raise FileError(self.path, "no_column", name=name, known=self.names)
        return others[name] if position is None else position

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {words.fold(name): position for position, name in enumerate(self.names)}

    def blocks(self, cells: int = BLOCK_CELLS) -> Iterator[Block]:
        """The rows, about `cells` cells at a time, without empty rows and repeated headers."""
        width = len(self.header)
        for rows in filter(None, self.rowsets):
            fits = isinstance(rows, Block) and rows.codes.shape[1] == width
            whole = rows if fits else records_in(rows)
            step = math.ceil(len(rows) / max(1, round(len(rows) * width / cells)))
            for part in (slice(start, start + step) for start in range(0, len(rows), step)):
                block = whole.take(part) if isinstance(whole, Block) else from_records(whole[part], width)
                filler = self._is_filler(block)
                yield block.take(~filler) if filler.any() else block

    def whole(self) -> Block:
        return Block.joined(list(self.blocks()) or [from_records((), len(self.header))])

    def _is_filler(self, block: Block) -> Flags:
        blank = np.array([not text.strip() for text in block.texts])
        empty: Flags = blank[block.codes[:, 0]] & (block.widths <= len(self.header))
        empty[empty] = blank[block.codes[empty]].all(axis=1)
        for _, cells in [] if self.all_boxes else self.header_rows:
            repeats = np.arange(len(block))
            for position, name in reversed(list(enumerate(cells[: len(self.header)]))):
                texts, which = (block if len(repeats) == len(block) else block.take(repeats)).column(position)
                repeats = repeats[np.array([words.fold(text) == words.fold(name) for text in texts], bool)[which]]
                if not len(repeats):
                    break
            empty[repeats] = True
        return empty

    def place(self, line: int, position: int | None = None) -> Message:
        """A row's place in the file, or a cell's."""
        if self.turned:
            column = column_letters(line - 1)
            if position is None:
                return Message("column", column=column)
            return Message("cell", row=self.turned[position], column=column)
        if position is None:
            return at_rows(line)
        name = self.header[position]
        return Message("cell", row=line, column=name if 0 < len(name) <= 60 else column_letters(position))

    def fault(self, cause: Message, line: int | None = None, position: int | None = None) -> FileError:
        """An error in a row, which is the header unless one is given, or in a cell of it."""
        return FileError.caused_by(self.path, cause, self.place(self.line if line is None else line, position))


def column_letters(position: int) -> str:
    return (column_letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)

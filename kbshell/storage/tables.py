"""A grid as a table: a header, and its rows in blocks whose cells are codes for their texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice
from pathlib import Path

import numpy as np

from kbshell.errors import FileError, counted, listed, near_miss, quoted
from kbshell.model import words
from kbshell.model.rows import Flags, Ints
from kbshell.storage.grids import Record
from kbshell.storage.schema import make_id

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def as_literal(text: str) -> str:
    """Text for a CSV cell, marked so that a spreadsheet won't run it as a formula."""
    if not _FORMULA.match(text.lstrip(" ")) or re.fullmatch(r"[-+]?[0-9.,]*([eE][-+]?[0-9]+)?", text):
        return text
    return "'" + text


def from_literal(text: str) -> str:
    """The opposite of `as_literal`."""
    return text[1:] if text[:1] == "'" and _FORMULA.match(text[1:].lstrip(" ")) else text


@dataclass(frozen=True, eq=False)
class Block:
    """Some rows of a table. `codes` index `texts`, and `widths` count the cells that each row really had."""

    lines: Ints
    codes: Ints
    texts: list[str]
    widths: Ints

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, which: Ints | Flags) -> "Block":
        return Block(self.lines[which], self.codes[which], self.texts, self.widths[which])

    def column(self, position: int) -> tuple[list[str], Ints]:
        """A column's distinct texts, and each row's position among them."""
        codes = self.codes[:, position]
        present = np.zeros(len(self.texts), bool)
        present[codes] = True
        return [from_literal(self.texts[code]) for code in np.flatnonzero(present)], (np.cumsum(present) - 1)[codes]

    def cells(self, position: int) -> list[str]:
        texts, which = self.column(position)
        return [texts[i] for i in which.tolist()]


@dataclass(frozen=True, eq=False)
class Table:
    """`header` is in row `line`, under the `groups`. The rows can be read once.

    `header_rows` are as the file has them. If the table was turned on its side, `turned` holds the row that
    each column was.
    """

    path: Path
    line: int
    header: list[str]
    groups: list[str]
    header_rows: list[Record]
    records: Iterator[Record]
    turned: list[int] | None = None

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
            hint = near_miss(name, self.names) or f" The columns are {listed(map(quoted, self.names))}."
            raise FileError(self.path, f"there is no column {quoted(name)}.{hint}")
        return others[name] if position is None else position

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {words.fold(name): position for position, name in enumerate(self.names)}

    def blocks(self, cells: int | None = None) -> Iterator[Block]:
        """The rows, about `cells` cells at a time or else all at once, without empty rows and repeated headers."""
        size = cells and max(1, cells // len(self.header))
        while len(block := self._block(islice(self.records, size))):
            yield block.take(~self._is_filler(block))

    def whole(self) -> Block:
        return next(self.blocks(), None) or self._block(iter(()))

    def _block(self, records: Iterator[Record]) -> Block:
        width = len(self.header)
        lines: list[int] = []
        widths: list[int] = []

        def fitted() -> Iterator[list[str]]:
            for line, cells in records:
                lines.append(line)
                if len(cells) == width:
                    widths.append(width)
                    yield cells
                else:
                    widths.append(len(cells) if len(cells) < width or "".join(cells[width:]).strip() else width)
                    yield cells[:width] + [""] * (width - len(cells))

        code_of: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(code_of.__getitem__, chain.from_iterable(fitted())), np.int32)
        return Block(np.array(lines, int), codes.reshape(-1, width), list(code_of), np.array(widths, int))

    def _is_filler(self, block: Block) -> Flags:
        blank = np.array([not text.strip() for text in block.texts])
        empty: Flags = blank[block.codes].all(axis=1) & (block.widths <= len(self.header))
        for _, cells in self.header_rows:
            repeats = np.arange(len(block))
            for position, name in reversed(list(enumerate(cells[: len(self.header)]))):
                texts, which = block.take(repeats).column(position)
                repeats = repeats[np.array([words.fold(text) == words.fold(name) for text in texts], bool)[which]]
                if not len(repeats):
                    break
            empty[repeats] = True
        return empty

    def place(self, line: int, position: int | None = None) -> str:
        """A cell's place in words."""
        if self.turned:
            row = "" if position is None else f"row {self.turned[position]}, "
            return f"{row}column {column_letters(line - 1)}"
        if position is None:
            return f"row {line}"
        name = self.header[position]
        return f"row {line}, column {name if 0 < len(name) <= 60 else column_letters(position)}"

    def ragged(self, width: int) -> str:
        return (
            f"it has {counted(width, 'cell')} and the header has {len(self.header)}. "
            "Look for a missing or extra separator."
        )


def column_letters(position: int) -> str:
    return (column_letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)

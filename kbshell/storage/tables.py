"""A grid as a table: a header, and its rows in blocks whose cells are codes for their texts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice
from pathlib import Path

import numpy as np

from kbshell.errors import FileError, counted
from kbshell.model import words
from kbshell.model.rows import Flags, Ints
from kbshell.storage.grids import Record

MOST_COLUMNS = 16_384
_HEADER_WITHIN = 40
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
    """`header` is in row `line`. The rows can be read once."""

    path: Path
    line: int
    header: list[str]
    records: Iterator[Record]

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """The columns under each folded header."""
        found: dict[str, list[int]] = {}
        for position, name in enumerate(self.header):
            found.setdefault(words.fold(name), []).append(position)
        return found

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
        repeats = np.arange(len(block))
        for position in reversed(range(len(self.header))):
            texts, which = block.take(repeats).column(position)
            name = words.fold(self.header[position])
            repeats = repeats[np.array([words.fold(text) == name for text in texts], bool)[which]]
            if not len(repeats):
                break
        empty[repeats] = True
        return empty

    def place(self, line: int, position: int | None = None) -> str:
        """A cell's place in words."""
        if position is None:
            return f"row {line}"
        name = self.header[position]
        return f"row {line}, column {name if 0 < len(name) <= 40 else column_letters(position)}"

    def ragged(self, width: int) -> str:
        return (
            f"it has {counted(width, 'cell')} and the header has {len(self.header)}. "
            "Look for a missing or extra separator."
        )


def column_letters(position: int) -> str:
    return (column_letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


def open_table(path: Path, records: Iterator[Record], known: Collection[str]) -> Table:
    """Find the header: the first row with the most `known` names, which are folded."""
    head = list(islice((record for record in records if "".join(record[1]).strip()), _HEADER_WITHIN))
    if not head:
        raise FileError(path, "it is empty. It needs a header row that names the columns.")
    at = max(range(len(head)), key=lambda i: len({words.fold(from_literal(c)) for c in head[i][1]} & set(known)))
    line, cells = head[at]
    if len(cells) > MOST_COLUMNS:
        raise FileError(path, f"it has more than the limit of {MOST_COLUMNS:,} columns.", f"row {line}")
    header = [words.tidy(from_literal(cell)) for cell in cells]
    return Table(path, line, header, chain(head[at + 1 :], records))

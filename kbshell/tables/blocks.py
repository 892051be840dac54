"""Rows of a table as codes for their cells' texts, so that each distinct text is read only once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from kbshell.model.rows import Flags, Ints

MOST_COLUMNS = 16_384
LONGEST_CELL = 131_072
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


Record = tuple[int, list[str]]
"""A row's number as a spreadsheet shows it, and its cells."""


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
    """`codes` index `texts`, and `widths` count the cells that each row really had.

    `verbatim` has the rows as the file does, where that is one line of comma-separated values each.
    """

    lines: Ints
    codes: Ints
    texts: list[str]
    widths: Ints
    verbatim: list[str] | None = None

    @classmethod
    def joined(cls, parts: Sequence[Block]) -> Block:
        code_of: dict[str, int] = defaultdict(count().__next__)
        recodings = [np.array([code_of[text] for text in part.texts], np.int32) for part in parts]
        kind = np.int16 if len(code_of) < 2**15 else np.int32
        codes = np.hstack(
            [recoding.astype(kind)[part.codes.T] for recoding, part in zip(recodings, parts, strict=True)]
        )
        lines, widths = (np.concatenate([getattr(part, name) for part in parts]) for name in ("lines", "widths"))
        return cls(lines, codes.T, list(code_of), widths)

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, which: Ints | Flags | slice) -> Block:
        verbatim = self.verbatim[which] if self.verbatim and isinstance(which, slice) else None
        return Block(self.lines[which], self.codes[which], self.texts, self.widths[which], verbatim)

    def records(self) -> list[Record]:
        rows = np.array(self.texts, object)[self.codes].tolist()
        return [
            (line, cells[:width])
            for line, cells, width in zip(self.lines.tolist(), rows, self.widths.tolist(), strict=True)
        ]

    def column(self, position: int) -> tuple[list[str], Ints]:
        """A column's distinct texts, and each row's position among them."""
        codes = self.codes[:, position].astype(np.intp)
        present = np.zeros(len(self.texts), bool)
        present[codes] = True
        return [from_literal(self.texts[code]) for code in np.flatnonzero(present)], (np.cumsum(present) - 1).take(
            codes
        )

    def cells(self, position: int) -> list[str]:
        texts, which = self.column(position)
        return [texts[i] for i in which.tolist()]

    def with_column(self, position: int, texts: list[str], which: Ints) -> Block:
        """With other texts in one column, given as `column` gives them."""
        codes = self.codes.astype(np.int32)
        codes[:, position] = len(self.texts) + which
        return Block(self.lines, codes, [*self.texts, *map(as_literal, texts)], self.widths)


Rowset = Block | list[Record]
"""Some rows as they were read: a block where none is longer than usual, which is much the quicker."""


def records_in(rows: Rowset) -> list[Record]:
    return rows.records() if isinstance(rows, Block) else rows


def from_records(records: Iterable[Record], width: int) -> Block:
    """Short rows are padded, and long ones cut."""
    lines: list[int] = []
    widths: list[int] = []

    def fitted() -> Iterator[list[str]]:
        for line, cells in records:
            lines.append(line)
            widths.append(len(cells) if len(cells) <= width or "".join(cells[width:]).strip() else width)
            yield cells if len(cells) == width else cells[:width] + [""] * (width - len(cells))

    code_of: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(code_of.__getitem__, chain.from_iterable(fitted())), np.int32)
    return Block(np.array(lines, int), codes.reshape(-1, width), list(code_of), np.array(widths, int))

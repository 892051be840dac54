"""Rows of a table as codes for their cells' texts, so that each distinct text is read only once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from kbshell.model.rows import Flags, Ints
from kbshell.tables.grids import Record

_WIDEST = 512
_SALT = np.arange(1, _WIDEST // 4, 2, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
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
    """`codes` index `texts`, and `widths` count the cells that each row really had.

    `verbatim` has the rows as the file does, where that is one line of comma-separated values each.
    """

    lines: Ints
    codes: Ints
    texts: list[str]
    widths: Ints
    verbatim: list[str] | None = None

    @classmethod
    def joined(cls, parts: Sequence["Block"]) -> "Block":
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

    def take(self, which: Ints | Flags) -> "Block":
        return Block(self.lines[which], self.codes[which], self.texts, self.widths[which])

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


def from_records(records: Iterable[Record], width: int) -> Block:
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


def from_lines(lines: list[str], first: int, separator: str, before: Block) -> Block | None:
    """What `from_records` would give, several times sooner, from numpy's parser. None if the lines aren't regular:
    a row each, with every cell present, and none much longer than those in the block `before`."""
    text = "".join(lines)
    lengths = np.array([len(cell.encode()) for cell in before.texts])
    sizes = (lengths[before.codes[:: 1 + len(before) // 300]].max(axis=0) * 3 // 2 + 8) // 8 * 8
    if sizes.max() > _WIDEST or ' "' in text or "\0" in text or not separator.isascii() or not text.strip():
        return None
    as_bytes = lines if text.isascii() else [line.encode().decode("latin-1") for line in lines]
    try:
        shape = np.dtype([("", f"S{size}") for size in sizes])
        parsed = np.loadtxt(as_bytes, shape, comments=None, delimiter=separator, quotechar='"', ndmin=1)
    except ValueError:
        return None
    if len(parsed) != len(lines):
        return None
    words, rows = np.ascontiguousarray(parsed.view(np.uint64).reshape(len(lines), -1).T), np.arange(len(lines))
    codes = np.empty((len(sizes), len(lines)), np.int32)
    texts: list[str] = []
    holder, code = np.empty(1 << 16, np.intp), np.empty(len(lines), np.int32)
    for position, (name, column) in enumerate(
        zip(shape.names or (), np.split(words, sizes.cumsum()[:-1] // 8), strict=True)
    ):
        # Each cell points to the last with its hash, or to itself where that turns out to be another text.
        slot = ((column * _SALT[: len(column), None]).sum(axis=0) >> np.uint64(48)).view(np.intp)
        holder[slot] = rows
        twin = holder.take(slot)
        twin = np.where((column.take(twin, axis=1) == column).all(axis=0), twin, rows)
        distinct = np.flatnonzero(twin == rows)
        code[distinct] = len(texts) + rows[: len(distinct)]
        codes[position] = code.take(twin)
        cells = parsed[name][distinct].tolist()
        if any(len(cell) == sizes[position] or b"\n" in cell or b"\r" in cell for cell in cells):
            return None
        texts += [cell.decode().lstrip(" ") for cell in cells]
    return Block(first + rows, codes.T, texts, np.full(len(lines), len(sizes)), lines if separator == "," else None)

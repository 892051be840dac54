"""Documents as terminal text."""

import math
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

import wcwidth

from kbshell.presentation.document import Bars, Block, Code, Document, Heading, Table, Text
from kbshell.presentation.document import harmless as harmless

_WIDEST = 100
_STYLES = {"plain": "", "quiet": "2", "warning": "33", "stress": "1", "main": "1;36", "leading": "36"}
_NUMBER = re.compile(r"[-+]?[\d.,]+%?( ± [\d.]+)?|")


def width_of(text: str) -> int:
    return len(text) if text.isascii() else max(0, wcwidth.wcswidth(text))


def clipped(text: str, width: int) -> str:
    """One line of text, cut to fit."""
    text = " ".join(harmless(text).split())
    if width_of(text) <= width:
        return text
    text = text[:width]
    while text and width_of(text) >= width:
        text = text[:-1]
    return text + "…"


def padded(text: str, width: int, right: bool = False) -> str:
    gap = " " * (width - width_of(text))
    return gap + text if right else text + gap


def show(document: Document, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    canvas = Canvas(min(shutil.get_terminal_size().columns, _WIDEST), colour)
    stream.writelines(line + "\n" for line in canvas.lines(document))
    stream.flush()


def tell(message: str) -> None:
    """A message on stderr, unwrapped so that its paths can be copied."""
    print(harmless(message), file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Canvas:
    width: int = 80
    colour: bool = False

    def lines(self, document: Document) -> Iterator[str]:
        for block in document:
            yield from self._block(block)

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.colour and _STYLES[style] and text else text

    def _block(self, block: Block) -> Iterator[str]:
        match block:
            case Heading(text, main):
                yield ""
                yield from self._wrapped([(text, "main" if main else "stress")], "")
            case Text(text, stress, aside, marker, depth, tone):
                indent = "  " * min(depth, self.width // 5)
                yield from self._wrapped([(text, tone), (stress, "stress"), (aside, "quiet")], indent, marker)
            case Bars():
                yield from self._balance(block, *block.sides) if block.sides else self._bars(block)
            case Code(text):
                for number, line in enumerate(harmless(text).splitlines(), 1):
                    yield f"{self._paint(f'{number:>4}', 'quiet')}  {line}"
            case Table():
                yield from self._table(block)

    def _wrapped(self, parts: list[tuple[str, str]], indent: str, marker: str = "") -> Iterator[str]:
        start = f"{indent}{marker} " if marker else indent
        room = self.width - len(start)
        line: list[str] = []
        used = 0
        for text, style in parts:
            text = " ".join(harmless(text).split())
            # A short answer or aside stays on one line.
            for word in [text] if style != parts[0][1] and 0 < width_of(text) <= min(room, 24) else text.split():
                if line and used + width_of(word) > room:
                    yield start + " ".join(line)
                    start, line, used = " " * len(start), [], 0
                line.append(self._paint(word, style))
                used += width_of(word) + 1
        yield (start + " ".join(line)).rstrip()

    def _bars(self, block: Bars) -> Iterator[str]:
        bars = block.bars
        labels = [clipped(bar.label, self.width // 3) for bar in bars]
        values = [bar.value for bar in bars]
        label_width = max(map(width_of, labels))
        room = max(4, min(40, self.width - label_width - max(map(len, values)) - 8))
        least, most = min(bar.low for bar in bars), max(bar.high for bar in bars)

        def length(value: float) -> int:
            if value == most:
                return room
            return min(room - 1, 1 + round((value - least) / (most - least) * (room - 1)))

        for bar, label, value in zip(bars, labels, values, strict=True):
            drawn = padded("█" * length(bar.low) + "░" * (length(bar.high) - length(bar.low)), room)
            line = f"{'>' if bar.leading else ' '} {padded(label, label_width)}  {drawn}  {value}"
            yield "  " + self._paint(line, "leading" if bar.leading else "plain")

    def _balance(self, block: Bars, left: str, right: str) -> Iterator[str]:
        half = max(4, self.width // 8)
        longest = max(abs(bar.low) for bar in block.bars) or 1.0
        values = [f"{'+' * (bar.low > 0)}{bar.value}" for bar in block.bars]
        yield self._paint(
            f"  {padded(clipped(left, half), half, right=True)}│{clipped(right, self.width // 2)}", "quiet"
        )
        for bar, value in zip(block.bars, values, strict=True):
            drawn = "█" * math.ceil(abs(bar.low) / longest * half)
            sides = f"{padded(drawn * (bar.low < 0), half, right=True)}│{padded(drawn * (bar.low > 0), half)}"
            yield from self._wrapped([(bar.label, "plain")], "  ", f"{sides} {value:>{max(map(len, values))}} ")

    def _table(self, table: Table) -> Iterator[str]:
        """Numbers too wide for the screen go on in further tables; text is wrapped within its column."""
        rows = [[" ".join(harmless(cell).split()) for cell in row] for row in (table.header, *table.rows)]
        columns = list(zip(*rows, strict=True))
        widths = [max(map(width_of, column)) for column in columns]
        numeric = [any(column[1:]) and all(_NUMBER.fullmatch(cell) for cell in column[1:]) for column in columns]
        groups = [list(range(len(columns)))]
        if len(columns) > 5:
            widths = [min(width, self.width // 3) for width in widths]
            groups = [[0]]
            for position in range(1, len(columns)):
                if sum(widths[p] + 2 for p in (*groups[-1], position)) > self.width and groups[-1][1:]:
                    groups.append([0])
                groups[-1].append(position)
        else:
            keep = {0} if widths[0] <= self.width // 3 else set()
            while sum(widths) + 2 * len(widths) > self.width:
                widest = max(set(groups[0]) - keep or keep, key=widths.__getitem__)
                if widths[widest] <= 8:
                    break
                widths[widest] -= 1
        for number, group in enumerate(groups):
            if number:
                yield ""
            for r, row in enumerate(rows):
                cells = [[row[p]] if width_of(row[p]) <= widths[p] else wcwidth.wrap(row[p], widths[p]) for p in group]
                for part in range(max(map(len, cells))):
                    pieces = (
                        padded(cell[part] if part < len(cell) else "", widths[p], numeric[p])
                        for p, cell in zip(group, cells, strict=True)
                    )
                    yield "  " + self._paint("  ".join(pieces).rstrip(), "plain" if r else "quiet")

"""Documents as lines for a terminal."""

import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text as RichText

from kbshell.presentation.document import Bars, Block, Code, Fold, Heading, Table, Text, Track, Tracks, bullet, harmless

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

_STYLES = {"plain": "", "quiet": "dim", "warning": "yellow", "stress": "bold", "main": "bold cyan", "leading": "cyan"}
_NUMBER = re.compile(r"[-+]?[\d.,\xa0]+%?( ± [\d.,]+)?|")
_LONGEST_UNBROKEN = 24
_GLUE = "\u2420"
"""Stands for a space while a line is wrapped, since rich would break at a no-break space too."""
_MOST_PROSE_COLUMNS = 5
_MOST_PROSE_ROWS = 1000
_GAP = "  "


def one_line(text: str) -> str:
    return " ".join(harmless(text).split())


def clipped(text: str, width: int) -> str:
    """One line of text, cut to fit."""
    line = RichText(one_line(text))
    line.truncate(max(1, width), overflow="ellipsis")
    return line.plain


def padded(text: str, width: int, right: bool = False) -> str:
    gap = " " * (width - cell_len(text))
    return gap + text if right else text + gap


class _Column:
    """A table's column, whose `cells` start with its header."""

    def __init__(self, cells: list[str]) -> None:
        self.cells, self.width = cells, max(map(cell_len, cells))
        self.numeric = any(cells[1:]) and all(map(_NUMBER.fullmatch, cells[1:]))


class Canvas:
    """Users' text reaches rich only as Text, so it is never taken for markup."""

    def __init__(self, width: int, colour: bool = False) -> None:
        self.width, self._colour = width, colour

    @cached_property
    def _console(self) -> Console:
        """A first question seldom needs it, and so comes sooner."""
        from rich.console import Console

        return Console(width=self.width, file=io.StringIO(), legacy_windows=False)

    def lines(self, document: Iterable[Block]) -> Iterator[str]:
        for block in document:
            yield from self._block(block)

    def _block(self, block: Block) -> Iterator[str]:
        match block:
            case Heading(text, main):
                yield ""
                yield from self._paragraph("", (text, "main" if main else "stress"))
            case Text(text, stress, aside, marker, depth, tone):
                start = "  " * min(depth, self.width // 5) + (marker and f"{marker} ")
                yield from self._paragraph(start, (text, tone), (stress, "stress"), (aside, "quiet"))
            case Bars():
                yield from self._balance(block, *block.sides) if block.sides else self._bars(block)
            case Code(text):
                for number, line in enumerate(harmless(text).splitlines(), 1):
                    yield f"{self._painted(f'{number:>4}', 'quiet')}  {line}"
            case Fold(line):
                yield from self._block(bullet(line))
            case Tracks(tracks):
                yield from self._tracks(tracks)
            case Table():
                yield from self._table(block)

    def _painted(self, text: str, style: str) -> str:
        return Style.parse(_STYLES[style]).render(text) if self._colour else text

    def _rendered(self, renderable: RenderableType, width: int) -> Iterator[str]:
        def drawn(segment: Segment) -> str:
            return segment.style.render(segment.text) if self._colour and segment.style else segment.text

        for line in self._console.render_lines(renderable, self._console.options.update_width(width), pad=False):
            yield "".join(map(drawn, line)).rstrip()

    def _paragraph(self, start: str, *parts: tuple[str, str]) -> Iterator[str]:
        """Texts with their styles, hanging from `start`."""
        room, texts = self.width - cell_len(start), [one_line(text) for text, _ in parts]
        styles = [style for _, style in parts]
        if cell_len(" ".join(texts)) <= room:
            lines: Iterable[str] = [" ".join(filter(None, map(self._painted, texts, styles, strict=True)))]
        else:
            lines = self._wrapped(list(map(RichText, texts, map(_STYLES.__getitem__, styles), strict=True)), room)
        for line in lines:
            yield (start + line).rstrip()
            start = " " * cell_len(start)

    def _wrapped(self, parts: list[RichText], room: int) -> Iterator[str]:
        """A short answer or aside is never broken, nor is a word that is longer than a line, such as a path."""
        for part in parts[1:]:
            if part.cell_len <= min(room, _LONGEST_UNBROKEN):
                part.plain = part.plain.replace(" ", _GLUE)
        whole = RichText(" ").join(filter(None, parts))
        overlong = (word for word in re.finditer(r"(\S+) ?", whole.plain) if cell_len(word[1]) > room)
        for piece in filter(None, whole.divide([edge for word in overlong for edge in word.span()])):
            for line in self._rendered(piece, max([1, room, *map(cell_len, piece.plain.split())])):
                yield line.replace(_GLUE, " ")

    def _bars(self, block: Bars) -> Iterator[str]:
        bars = block.bars
        labels = [clipped(bar.label, self.width // 3) for bar in bars]
        values = [bar.value for bar in bars]
        label_width = max(map(cell_len, labels))
        room = max(4, min(40, self.width - label_width - max(map(len, values)) - 8))
        least, most = block.extent

        def length(value: float) -> int:
            if value == most:
                return room
            return min(room - 1, 1 + round((value - least) / (most - least) * (room - 1)))

        for bar, label, value in zip(bars, labels, values, strict=True):
            drawn = padded("█" * length(bar.low) + "░" * (length(bar.high) - length(bar.low)), room)
            line = f"{'>' if bar.leading else ' '} {padded(label, label_width)}  {drawn}  {value}"
            yield "  " + self._painted(line, "leading" if bar.leading else "plain")

    def _tracks(self, tracks: Sequence[Track]) -> Iterator[str]:
        labels = ["  " * track.depth + clipped(track.label, self.width // 2 - 2 * track.depth) for track in tracks]
        label_width, meter_width = max(map(cell_len, labels)), max(len(track.meter) for track in tracks)
        for track, label in zip(tracks, labels, strict=True):
            yield from self._paragraph(
                f"  {padded(label, label_width)}  {track.meter:{meter_width}}  ", (track.written, "stress")
            )

    def _balance(self, block: Bars, left: str, right: str) -> Iterator[str]:
        half = max(4, self.width // 8)
        longest = max(abs(bar.low) for bar in block.bars) or 1.0
        values = [f"{'+' * (bar.low > 0)}{bar.value}" for bar in block.bars]
        yield self._painted(
            f"  {padded(clipped(left, half), half, right=True)}│{clipped(right, self.width // 2)}", "quiet"
        )
        for bar, value in zip(block.bars, values, strict=True):
            drawn = "█" * math.ceil(abs(bar.low) / longest * half)
            sides = f"{padded(drawn * (bar.low < 0), half, right=True)}│{padded(drawn * (bar.low > 0), half)}"
            yield from self._paragraph(f"  {sides} {value:>{max(map(len, values))}}  ", (bar.label, "plain"))

    def _table(self, table: Table) -> Iterator[str]:
        columns = [_Column([one_line(cell) for cell in cells]) for cells in zip(table.header, *table.rows, strict=True)]
        is_large = len(columns) > _MOST_PROSE_COLUMNS or len(table.rows) > _MOST_PROSE_ROWS
        return self._matrix(columns) if is_large else self._prose_table(columns)

    def _prose_table(self, columns: list[_Column]) -> Iterator[str]:
        """rich shares out the width. A short first column, such as one of file names, is never wrapped."""
        from rich.table import Table as RichTable

        grid = RichTable(box=None, padding=(0, 0, 0, len(_GAP)), header_style=_STYLES["quiet"])
        for column in columns:
            is_key = column is columns[0] and column.width <= self.width // 3
            grid.add_column(
                RichText(column.cells[0]),
                justify="right" if column.numeric else "left",
                overflow="fold",
                no_wrap=is_key,
            )
        for row in zip(*(column.cells[1:] for column in columns), strict=True):
            grid.add_row(*map(RichText, row))
        return self._rendered(grid, self.width)

    def _matrix(self, columns: list[_Column]) -> Iterator[str]:
        """Many columns go on in further parts below, each with the first. rich's tables can't do that, and take ten
        seconds over 1,000 references to 200 questions."""
        first, *others = (self._column_lines(column) for column in columns)
        parts = [[first]]
        for column in others:
            if sum(len(_GAP) + cell_len(each[0][0]) for each in (*parts[-1], column)) > self.width and parts[-1][1:]:
                parts.append([first])
            parts[-1].append(column)
        for part in parts:
            if part is not parts[0]:
                yield ""
            blanks = [" " * cell_len(column[0][0]) for column in part]
            for number, row in enumerate(zip(*part, strict=True)):
                for pieces in zip_longest(*row):
                    line = _GAP.join(piece or blank for piece, blank in zip(pieces, blanks, strict=True))
                    yield _GAP + self._painted(line.rstrip(), "plain" if number else "quiet")

    def _column_lines(self, column: _Column) -> list[list[str]]:
        """Each cell as lines of the column's width, which is at most a third of the whole."""
        width = min(column.width, self.width // 3)
        lines = {
            cell: [
                padded(line, width, column.numeric)
                for line in ([cell] if cell_len(cell) <= width else self._rendered(RichText(cell), width))
            ]
            for cell in set(column.cells)
        }
        return [lines[cell] for cell in column.cells]

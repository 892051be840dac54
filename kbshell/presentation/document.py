"""A document: what to say, without how to draw it."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from kbshell.presentation.language import say
from kbshell.speaking import in_local_figures

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_STEPS = 12
Tone = Literal["plain", "quiet", "warning"]


@dataclass(frozen=True)
class Heading:
    text: str
    main: bool = False


@dataclass(frozen=True)
class Text:
    """A paragraph, or with a `marker` an item of a list. `stress` ends the text, and `aside` follows it quietly.

    Where it can, an item links to the page of the question or the part whose id is its `link`.
    """

    text: str
    stress: str = ""
    aside: str = ""
    marker: str = ""
    depth: int = 0
    tone: Tone = "plain"
    link: str = ""

    @property
    def is_item(self) -> bool:
        return bool(self.marker or self.depth > 1)


@dataclass(frozen=True)
class Bar:
    """A value, or a range of them. It is `written` as that, or else in figures."""

    label: str
    low: float
    high: float
    leading: bool = False
    written: str = ""

    @property
    def value(self) -> str:
        figures = (
            figure(self.low)
            if self.low == self.high
            else say("{low} to {high}", low=figure(self.low), high=figure(self.high))
        )
        return self.written or figures


@dataclass(frozen=True)
class Bars:
    """Bars that start just below the lowest value, so that close values look different.

    With `sides`, they go left or right from zero, towards those two labels. Those that `are_chances` run from 0 to 1.
    """

    bars: Sequence[Bar]
    sides: tuple[str, str] | None = None
    are_chances: bool = False

    @property
    def extent(self) -> tuple[float, float]:
        return (0, 1) if self.are_chances else (min(bar.low for bar in self.bars), max(bar.high for bar in self.bars))


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Code:
    """Shown as it is, with line numbers."""

    text: str


@dataclass(frozen=True)
class Facts:
    facts: Mapping[str, str]


@dataclass(frozen=True)
class HeatMap:
    """The row called `apart` is on another scale, and doesn't set that of the shades."""

    columns: Sequence[str]
    rows: Mapping[str, Sequence[float]]
    apart: str = ""


@dataclass(frozen=True)
class Curve:
    label: str
    values: Sequence[int]


@dataclass(frozen=True)
class Track:
    """Grades on a scale of `count`, as levels from 0 for the worst, in the order of their dates. It has none where
    there is no grade. Its `link` is as a Text's."""

    label: str
    levels: Sequence[int]
    count: int
    written: str
    depth: int = 0
    link: str = ""

    @property
    def meter(self) -> str:
        """The latest grade in characters."""
        steps = min(self.count, _MOST_STEPS)
        filled = math.ceil((self.levels[-1] + 1) * steps / self.count) if self.levels else 0
        return "●" * filled + "○" * (steps - filled) if filled else ""


@dataclass(frozen=True)
class Tracks:
    tracks: Sequence[Track]


@dataclass(frozen=True)
class Fold:
    """A line that opens to show more. A terminal shows only the line."""

    line: str
    inside: Document


@dataclass(frozen=True)
class Contents:
    """Links to the main headings with these texts."""

    titles: Sequence[str]


Block = Heading | Text | Bars | Table | Tracks | Code | Fold | Facts | HeatMap | Curve | Contents
"""The last four are for reports only."""

Document = list[Block]


def harmless(text: str) -> str:
    """Text that can't command a terminal, or turn the writing around."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def anchor(heading: str) -> str:
    """As Markdown viewers name a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def figure(value: float) -> str:
    """A score or weight, to four decimals at most."""
    return in_local_figures(f"{round(value, 4) + 0.0:.4f}".rstrip("0").rstrip("."))


def percent(share: float, decimals: int = 1) -> str:
    return in_local_figures(f"{share:.{decimals}%}")


def bullet(text: str, aside: str = "") -> Text:
    return Text(text, aside=aside, marker="-", depth=1)


def remark(text: str, depth: int = 1) -> Text:
    """A quiet paragraph."""
    return Text(text, depth=depth, tone="quiet")


def warning(text: str, depth: int = 0) -> Text:
    return Text(text, depth=depth, tone="warning")

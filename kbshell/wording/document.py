"""A document: what to say, without how to draw it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Tone = Literal["plain", "quiet", "warning"]


@dataclass(frozen=True)
class Heading:
    text: str
    main: bool = False


@dataclass(frozen=True)
class Text:
    """A paragraph, or with a `marker` an item of a list. `stress` ends the text, and `aside` follows it quietly."""

    text: str
    stress: str = ""
    aside: str = ""
    marker: str = ""
    depth: int = 0
    tone: Tone = "plain"


@dataclass(frozen=True)
class Bar:
    """A value, or a range of them."""

    label: str
    low: float
    high: float
    leading: bool = False


@dataclass(frozen=True)
class Bars:
    """Bars that start just below the lowest value, so that close values look different.

    With `sides`, they go left or right from zero, towards those two labels.
    """

    bars: Sequence[Bar]
    sides: tuple[str, str] | None = None


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Code:
    """Shown as it is, with line numbers."""

    text: str


Block = Heading | Text | Bars | Table | Code
Document = list[Block]


def figure(value: float) -> str:
    """A score or weight, to four decimals at most."""
    return f"{round(value, 4) + 0.0:.4f}".rstrip("0").rstrip(".")


def percent(share: float, decimals: int = 1) -> str:
    return f"{share:.{decimals}%}"

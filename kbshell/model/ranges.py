"""Ranges of numbers with exact ends, and how people write them."""

import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from kbshell.errors import Message
from kbshell.model import words

_FROM = r">=|=>|≥|at least |from |от |не менее |не меньше |не ниже "
_ABOVE = r">|over |above |more than |больше |более |свыше |выше "
_UP_TO = r"<=|=<|≤|at most |up to |не более |не больше |не выше |до "
_UNDER = r"<|under |below |less than |меньше |менее |ниже "
_OR_MORE = r" ?\+| or more| or over| and over| or above| and above| (?:и|или) (?:больше|более|выше)"
_OR_LESS = r" or less| or fewer| or under| and under| or below| and below| (?:и|или) (?:меньше|менее|ниже)"
_BETWEEN = re.compile(r"\.\.\.?|…|[-–—]| to | до ")
_LONGEST = 200


class Cut(NamedTuple):
    """A place on the number line: just below a value or, with `above`, just above it."""

    value: float
    above: bool = False

    @property
    def start(self) -> float:
        """The least number past it."""
        return math.nextafter(self.value, math.inf) if self.above else self.value


class Range(NamedTuple):
    """The numbers between two cuts. One that is None leaves that side without an end."""

    low: Cut | None
    high: Cut | None

    @classmethod
    def exactly(cls, number: float) -> Range:
        return cls(Cut(number), Cut(number, above=True))

    def holds(self, number: float) -> bool:
        return (not self.low or number >= self.low.start) and (not self.high or number < self.high.start)

    def written(self, decimal: str = "") -> str:
        """As a cell has it."""
        low, high = (words.write_number(cut.value, decimal) if cut else "" for cut in self)
        if not self.low:
            return f"<={high}" if self.high and self.high.above else f"<{high}"
        if not self.high:
            return f">{low}" if self.low.above else f">={low}"
        if self.high.above and not self.low.above:
            return f"{low}..{high}"
        return f"{'(' if self.low.above else '['}{low}..{high}{']' if self.high.above else ')'}"

    def in_words(self) -> str:
        low, high = (words.shown_number(cut.value) if cut else "" for cut in self)
        takes_low, takes_high = bool(self.low and not self.low.above), bool(self.high and self.high.above)
        if low and high:
            kinds = ("band", "band_with_end") if takes_low else ("band_above", "band_above_with_end")
            return low if low == high else str(Message(kinds[takes_high], low=low, high=high))
        if low:
            return str(Message("from" if takes_low else "over", cut=low))
        return str(Message("up_to" if takes_high else "under", cut=high) if high else Message("any_number"))


class WrittenRange(NamedTuple):
    """A range's ends as text, and whether each belongs to it. A missing end is empty."""

    low: str
    high: str
    takes_low: bool = True
    takes_high: bool = True


def split_range(word: str, is_end: Callable[[str], bool]) -> WrittenRange | None:
    """The range that a folded word spells. `is_end` tells a minus sign from a dash, as in -5--1."""
    if len(word) > _LONGEST:
        return None
    for reading in _readings(word):
        ends = [end for end in (reading.low, reading.high) if end]
        if ends and all(map(is_end, ends)):
            return reading
    return None


def _readings(word: str) -> Iterator[WrittenRange]:
    if found := re.fullmatch(rf"(?:({_FROM})|{_ABOVE}) *(.+)", word):
        yield WrittenRange(found[2], "", takes_low=bool(found[1]))
    if found := re.fullmatch(rf"(?:({_UP_TO})|{_UNDER}) *(.+)", word):
        yield WrittenRange("", found[2], takes_high=bool(found[1]))
    if found := re.fullmatch(rf"(.+?)(?:({_OR_MORE})|{_OR_LESS})", word):
        yield WrittenRange(found[1], "") if found[2] else WrittenRange("", found[1])
    if found := re.fullmatch(r"(?:between|между) (.+) (?:and|и) (.+)", word):
        yield WrittenRange(found[1], found[2])
    bracketed = re.fullmatch(r"([\[\](])(.+)([\[\])])", word)
    opening, inner, closing = bracketed.groups() if bracketed else ("[", re.sub("^(from|от) ", "", word), "]")
    for between in _BETWEEN.finditer(inner):
        low, high = inner[: between.start()].strip(), inner[between.end() :].strip()
        if low and high:
            yield WrittenRange(low, high, opening == "[", closing == "]")

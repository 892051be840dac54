"""Questions, and the answers they take.

An answer is an option's text, a number, or DONT_KNOW. Its *state* is the small integer that scorecards use:
0 for don't know, then one per option or band. OPEN is the state of a question that hasn't been asked.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from kbshell.errors import AnswerError, Message
from kbshell.model import words
from kbshell.model.words import DONT_KNOW, NO, YES

Answer = str | float
Kind = Literal["yes/no", "choice", "number"]
OPEN, UNKNOWN = -1, 0


@dataclass(frozen=True)
class Source:
    """How a user's own table holds a question.

    `column` is its header there. A tick box has the value `tick` for yes, and belongs to a `group` of boxes,
    unless it has a `cross` for no. A number may be written with its `unit`.
    One `item` of a multi-select cell is yes if it is among the parts between the `separator`s.
    """

    column: str = ""
    tick: str = ""
    cross: str = ""
    group: str = ""
    item: str = ""
    separator: str = ""
    unit: str = ""

    @property
    def is_box(self) -> bool:
        """Whether a blank cell is no."""
        return bool(self.tick) and not self.cross


@dataclass(frozen=True)
class Question:
    """One question. `choices` belong to a choice; `bands`, the rising cut points, to a number."""

    id: str
    text: str
    kind: Kind = "yes/no"
    help: str = ""
    choices: tuple[str, ...] = ()
    bands: tuple[float, ...] = ()
    decimal: words.Decimal = ""
    dont_know: tuple[str, ...] = ()
    source: Source = Source()

    @property
    def takes_numbers(self) -> bool:
        return self.kind == "number"

    @property
    def is_binary(self) -> bool:
        """Whether it is one input of a vector, and one key answers it: yes or no."""
        return self.kind == "yes/no"

    @cached_property
    def options(self) -> tuple[Answer, ...]:
        """One real answer per state: for a number, a value in each band. Don't know is always allowed too."""
        return points_between(self.bands) if self.takes_numbers else self.offered

    @property
    def offered(self) -> tuple[str, ...]:
        """The real answers that can be picked from a list. A number has none."""
        return (YES, NO) if self.is_binary else self.choices

    @property
    def ladder(self) -> tuple[Answer, ...]:
        """The answers in rising order, or none if they have no order."""
        return (NO, DONT_KNOW, YES) if self.is_binary else self.options if self.takes_numbers else ()

    @property
    def real_states(self) -> range:
        return range(UNKNOWN + 1, len(self.options) + 1)

    @property
    def state_count(self) -> int:
        """With don't know."""
        return len(self.options) + 1

    @property
    def numbers_by_state(self) -> NDArray[np.floating[Any]]:
        """A number in each state's band, and NaN for don't know."""
        return np.array([np.nan, *self.options])

    @cached_property
    def _spellings(self) -> dict[str, Answer]:
        known: dict[str, Answer] = dict.fromkeys(map(words.fold, self.dont_know), DONT_KNOW)
        if self.source.tick:
            known[words.fold(self.source.tick)] = YES
        if self.source.cross:
            known |= dict.fromkeys([words.fold(self.source.cross), *words.DASHES], NO)
        for option in self.choices:
            known.setdefault(words.fold(option).rstrip("."), option)
            known[words.fold(option)] = option
        return known

    def read(self, value: object) -> Answer:
        """The answer that a typed word, a table cell or a Python value stands for."""
        word = words.fold(_as_text(value, self.decimal))
        if word in self._spellings:
            return self._spellings[word]
        if words.is_dont_know(word):
            return DONT_KNOW
        try:
            answer = self._read_word(word)
        except words.AmbiguousNumber:
            whole, fraction = word.replace(",", "").replace(".", ""), word.replace(",", ".")
            raise AnswerError("ambiguous_number", text=value, whole=whole, fraction=fraction) from None
        if answer is None and words.is_error(word):
            raise spreadsheet_error(str(value))
        if answer is None and self.takes_numbers and not self.source.unit and words.unit_of(word) == "%":
            raise AnswerError("unexpected_percentage", text=value, question=self.id)
        if answer is None:
            raise AnswerError("not_an_answer", text=value, question=self.id, expects=self.expects)
        return answer

    def read_typed(self, text: str) -> Answer:
        """An answer from a person at a prompt or a page. Unlike a blank cell, a blank one is a slip."""
        if not text.strip():
            raise AnswerError("blank_answer", expects=self.expects)
        return self.read(text)

    def accepts(self, value: object) -> bool:
        try:
            self.read(value)
        except AnswerError:
            return False
        return True

    def _read_word(self, word: str) -> Answer | None:
        if self.takes_numbers:
            return words.read_number(words.without_unit(word, self.source.unit), self.decimal)
        meaning = words.yes_or_no(word)
        if self.is_binary:
            return meaning
        # A spreadsheet may have re-saved the option 4 as 4.0, or yes as TRUE.
        number = words.read_number(word, ".")
        spelled = words.write_number(number) if number is not None else meaning or word.rstrip(".")
        return self._spellings.get(spelled) if spelled else None

    @property
    def expects(self) -> Message:
        """The answers that this question takes."""
        number = Message("a_number_in", unit=self.source.unit) if self.source.unit else Message("a_number")
        return Message("one_of", answers=[*(self.offered or [number]), DONT_KNOW])

    def write(self, answer: Answer) -> str:
        """An answer as text that `read` takes back."""
        return answer if isinstance(answer, str) else words.write_number(answer, self.decimal)

    def state(self, answer: Answer | None) -> int:
        """The state of an answer that `read` gave, or OPEN for None."""
        if answer is None:
            return OPEN
        if answer == DONT_KNOW:
            return UNKNOWN
        return 1 + (self.options.index(answer) if isinstance(answer, str) else bisect_right(self.bands, answer))

    def label(self, state: int) -> str:
        """A state in words: its option, or its band."""
        if state == UNKNOWN:
            return DONT_KNOW
        if not self.takes_numbers:
            return self.offered[state - 1]
        edges = ["", *map(words.write_number, self.bands), ""]
        low, high = edges[state - 1], edges[state]
        if low and high:
            return str(Message("band", low=low, high=high))
        return str(Message("from", cut=low) if low else Message("under", cut=high) if high else Message("any_number"))


def spreadsheet_error(text: str) -> AnswerError:
    """For a cell that holds an error in place of a value."""
    if text == words.UNCALCULATED:
        return AnswerError("uncalculated_formula")
    return AnswerError("spreadsheet_error", text=text)


def points_between(cuts: Iterable[float]) -> tuple[float, ...]:
    """A round number below the first cut, one between each two neighbours, and one above the last."""
    ordered = sorted(set(cuts))
    if not ordered:
        return (0.0,)
    first, last = ordered[0], ordered[-1]
    step = (last - first) / (len(ordered) - 1) if first < last else abs(first) / 4 or 2.0
    floor = max(first - step, 0.0) if first > 0 else first - step
    return tuple(round_between(low, high) for low, high in pairwise([floor, *ordered, last + step]))


def round_between(low: float, high: float) -> float:
    """The number with the fewest decimals strictly between two others, or `low` if there is none."""
    middle = low / 2 + high / 2
    candidates = (round(middle, digits) + 0.0 for digits in range(18))
    return next((number for number in (*candidates, middle) if low < number < high), low)


def _as_text(value: object, decimal: str) -> str:
    if value is None:
        return ""
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else words.write_number(float(value), decimal)
    return str(value)

"""Questions, and the answers they take.

An answer is an option's text, a number, or DONT_KNOW. Its *state* is the small integer that scorecards use:
0 for don't know, then one per option or band. OPEN is the state of a question that hasn't been asked.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from kbshell.errors import AnswerError, Message
from kbshell.model import words
from kbshell.model.ranges import Cut, Range
from kbshell.model.words import DONT_KNOW, NO, YES
from kbshell.speaking import in_local_figures

Answer = str | float
Kind = Literal["yes/no", "choice", "number"]
OPEN, UNKNOWN = -1, 0
DIRECTIONS = {YES: 1, "higher": 1, NO: -1, "lower": -1}
"""The values of `better`, and whether each lies up or down a question's ladder."""


@dataclass(frozen=True)
class Source:
    """How a user's own table holds a question.

    `column` is its header there. A tick box has the value `tick` for yes, and belongs to a `group` of boxes,
    unless it has a `cross` for no.
    One `item` of a multi-select cell is yes if it is among the parts between the `separator`s.
    """

    column: str = ""
    tick: str = ""
    cross: str = ""
    group: str = ""
    item: str = ""
    separator: str = ""

    @property
    def is_box(self) -> bool:
        """Whether a blank cell is no."""
        return bool(self.tick) and not self.cross


@dataclass(frozen=True)
class Question:
    """One question. `choices` belong to a choice; `bands`, the rising cut points, to a number.

    `normal` is a cell's text, and `ask_if` pairs the ids of other questions with cells' texts. `ends` are those of
    the ranges that cells give for a number. They aren't stored, and they cut its bands further.
    `better` is the favourable end of its answers, `advice` says how to get there, and a `fixed` answer can't be
    changed. `points` has one figure per option or band. A choice with `of` is answered by the part in that subfolder.
    """

    id: str
    text: str
    kind: Kind = "yes/no"
    help: str = ""
    choices: tuple[str, ...] = ()
    bands: tuple[float, ...] = ()
    decimal: words.Decimal = ""
    dont_know: tuple[str, ...] = ()
    source: Source = Source()
    normal: str = ""
    ordered: bool = False
    ask_if: tuple[tuple[str, str], ...] = ()
    cost: float = 1
    min: float | None = None
    max: float | None = None
    unit: str = ""
    ends: frozenset[Cut] = frozenset()
    better: str = ""
    advice: str = ""
    fixed: bool = False
    points: tuple[float, ...] = ()
    of: str = ""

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
        return self.numbers_between(self.cuts) if self.takes_numbers else self.offered

    @property
    def limits(self) -> Range:
        return Range(
            None if self.min is None else Cut(self.min), None if self.max is None else Cut(self.max, above=True)
        )

    @cached_property
    def edges(self) -> tuple[Cut, ...]:
        """Where a number's states meet."""
        inside = (cut for cut in {*map(Cut, self.bands), *self.ends} if self.limits.holds(cut.start))
        return tuple(sorted(cut for cut in inside if cut.start != self.min))

    @cached_property
    def cuts(self) -> tuple[float, ...]:
        """The least number of each state after the first."""
        return tuple(cut.start for cut in self.edges)

    def with_ends(self, ends: Iterable[Cut]) -> Question:
        return self if (given := frozenset(ends)) == self.ends else replace(self, ends=given)

    def with_choices(self, options: Sequence[str]) -> Question:
        """Points stay with their options."""
        points = dict(zip(self.choices, self.points, strict=False))
        return replace(self, choices=tuple(options), points=tuple(points[each] for each in options if each in points))

    def numbers_between(self, cuts: Iterable[float]) -> tuple[float, ...]:
        """A round number below the first cut, between each two and above the last, all within the limits."""
        ordered = sorted(set(cuts))
        points = list(_points_between(ordered))
        if self.min is not None and points[0] < self.min:
            points[0] = round_between(self.min, ordered[0]) if ordered else self.min
        if self.max is not None and points[-1] > self.max:
            points[-1] = round_between(ordered[-1], self.max) if ordered else self.max
        return tuple(map(float, points))

    @property
    def offered(self) -> tuple[str, ...]:
        """The real answers that can be picked from a list. A number has none."""
        return (YES, NO) if self.is_binary else self.choices

    @property
    def ladder(self) -> tuple[Answer, ...]:
        """The answers in rising order, or none if they have no order."""
        return (NO, DONT_KNOW, YES) if self.is_binary else self.options if self.takes_numbers or self.ordered else ()

    @property
    def direction(self) -> int:
        """1 if it is stated to be better up its ladder, -1 if down, and otherwise 0."""
        return DIRECTIONS.get(self.better, 0)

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
        if answer is None and self.takes_numbers and not self.unit and words.unit_of(word) == "%":
            raise AnswerError("unexpected_percentage", text=value, question=self.id)
        if answer is None:
            raise AnswerError("not_an_answer", text=value, question=self.id, expects=self.expects)
        if isinstance(answer, float) and not self.limits.holds(answer):
            raise AnswerError("out_of_range", text=value, expects=self.expects)
        return answer

    def spells(self, word: str) -> bool:
        """Whether a folded word is one of its own options or marks."""
        return word in self._spellings

    def number_in(self, word: str) -> float | None:
        """The number in a folded word, which may have the unit."""
        return words.read_number(words.without_unit(word, self.unit), self.decimal)

    def read_typed(self, text: str) -> Answer:
        """An answer from a person at a prompt or a page. Unlike a blank cell, a blank one is a slip."""
        if not text.strip():
            raise AnswerError("blank_answer", expects=self.expects)
        shown = {words.fold(self.shown(answer)): answer for answer in (DONT_KNOW, *self.offered)}
        try:
            return self.read(shown.get(words.fold(text), text))
        except AnswerError as error:
            if "question" not in error.details:
                raise
            # They have the question before them, and have never seen its id.
            raise AnswerError("not_an_answer_here", text=text, expects=self.expects) from None

    def accepts(self, value: object) -> bool:
        try:
            self.read(value)
        except AnswerError:
            return False
        return True

    def _read_word(self, word: str) -> Answer | None:
        if self.takes_numbers:
            return self.number_in(word)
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
        low, high = (None if limit is None else words.shown_number(limit) for limit in (self.min, self.max))
        number = Message("a_number_within", low=low, high=high, unit=self.unit)
        return Message(
            "one_of", answers=[*(map(self.shown, self.offered) if self.offered else [number]), self.shown(DONT_KNOW)]
        )

    def write(self, answer: Answer) -> str:
        """An answer as text that `read` takes back."""
        return answer if isinstance(answer, str) else words.write_number(answer, self.decimal)

    def shown(self, answer: Answer) -> str:
        """An answer for people, in their language. The expert's own options stay as they are written."""
        if not isinstance(answer, str):
            return in_local_figures(self.write(answer))
        return str(Message(answer)) if answer == DONT_KNOW or (self.is_binary and answer in self.offered) else answer

    def state(self, answer: Answer | None) -> int:
        """The state of an answer that `read` gave, or OPEN for None."""
        if answer is None:
            return OPEN
        if answer == DONT_KNOW:
            return UNKNOWN
        return 1 + (self.options.index(answer) if isinstance(answer, str) else bisect_right(self.cuts, answer))

    def label(self, state: int) -> str:
        """A state in words: its option, or its band."""
        if state == UNKNOWN:
            return self.shown(DONT_KNOW)
        return self.band(state).in_words() if self.takes_numbers else self.shown(self.offered[state - 1])

    def band(self, state: int) -> Range:
        edges = (None, *self.edges, None)
        return Range(edges[state - 1], edges[state])


def spreadsheet_error(text: str) -> AnswerError:
    """For a cell that holds an error in place of a value."""
    if text == words.UNCALCULATED:
        return AnswerError("uncalculated_formula")
    return AnswerError("spreadsheet_error", text=text)


def _points_between(cuts: Sequence[float]) -> tuple[float, ...]:
    if not cuts:
        return (0.0,)
    first, last = cuts[0], cuts[-1]
    spread = last > math.nextafter(first, math.inf)
    step = (last - first) / (len(cuts) - 1) if spread else abs(first) / 4 if abs(first) > math.ulp(0) else 2.0
    floor = max(first - step, 0.0) if first > math.ulp(0) else first - step
    return tuple(round_between(low, high) for low, high in pairwise([floor, *cuts, last + step]))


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

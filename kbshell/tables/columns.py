"""What a column holds, judged from its header and its values. Import asks once, and stores the answer."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np

from kbshell.model import words
from kbshell.model.questions import Kind
from kbshell.storage.schema import MOST_OPTIONS
from kbshell.tables.blocks import Block
from kbshell.tables.cells import split_items

Role = Literal[
    "yes/no", "tick box", "multi-select", "choice", "number", "name", "note", "id", "timestamp", "free text",
    "constant", "empty",
]  # fmt: skip
QUESTION_ROLES = ("yes/no", "tick box", "multi-select", "choice", "number")

_NAMES = ("name", "reference", "имя", "название", "наименование")
_NOTES = ("note", "notes", "примечание", "примечания", "notiz", "anmerkung")
_PEOPLE = re.compile(
    r"(client|customer|patient|company|клиент|заказчик|пациент|фио|kunde)('?s)?( name)?|(full|sur) ?name"
)
_PRIVATE = re.compile(r"(private|internal|confidential|my|case) (notes?|comments?|remarks?)")
_REMARKS = re.compile(r"(any |other |further |additional )*(comments?|remarks?|feedback|комментари[йи]|kommentare?)\??")
_ID = re.compile(
    r"(.*[ _.-])?(id|uuid|guid)|#|№|no\.|(.* )?nr\.?|.* no\.?"
    r"|row|index|respondent|unnamed: 0|номер|№ п/п|e-?mail( address)?"
)
_TIME = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?([ t].*)?|\d\d?([-/.])\d\d?\2(\d\d|\d{4})(,? .*)?|\d\d?:\d\d(:\d\d)?( [ap]m)?"
    r"|\d\d?[ -][^\W\d]{3,9}\.?[ -]\d{2,4}(,? .*)?|[^\W\d]{3,9}\.? \d\d?,? \d{4}(,? .*)?"
)
_DATED = re.compile(r"\b(date|timestamp|дата|datum)\b")
_DAY_NUMBER = re.compile(rf"{_TIME.pattern}|[2-6]\d{{4}}([.,]\d+)?")  # A spreadsheet counts days from 1900.
_TICKS = ("x", "х", "+", "v", "checked", "selected")
_ALL_TICKS = (*_TICKS, "✓", "✔")
_DENIALS = ("absent", "never", "none", "negative", "nil", "отсутствует", "никогда", "nie", "keine")
_MOST_ITEMS = 100
_FEWEST_NAMED = 5


@dataclass(frozen=True, eq=False)
class Column:
    """`spellings` counts each distinct cell, `real` only those that aren't don't know, by their folded form.

    In a column that `is_described`, they count the answers that the cells name, which may be `in_ranges`.
    """

    position: int
    header: str
    spellings: Counter[str]
    real: Counter[str]
    counts_up: bool
    unit: str = ""
    is_described: bool = False
    in_ranges: bool = False

    @classmethod
    def of(
        cls, block: Block, position: int, header: str, dont_know: Sequence[str] = (), options: Sequence[str] = ()
    ) -> Column:
        """`options` are real answers, even if they spell don't know."""
        texts, which = block.column(position)
        spellings: Counter[str] = Counter()
        for text, count in zip(texts, np.bincount(which).tolist(), strict=True):
            spellings[text] += count
        numbers = [text.strip() for text in block.cells(0)] if position == 0 and len(texts) == len(block) else []
        counts_up = all(n.isdecimal() and len(n) < 18 for n in numbers) and len(numbers) > 3
        counts_up = counts_up and set(np.diff(list(map(int, numbers)))) == {1}
        return cls(position, header, Counter(), Counter(), counts_up).holding(spellings, dont_know, options)

    def holding(self, spellings: Counter[str], dont_know: Sequence[str], options: Sequence[str]) -> Column:
        """The same column with these cells."""
        real: Counter[str] = Counter()
        unknowns = set(map(words.fold, dont_know))
        for text, count in spellings.items():
            word = words.fold(text)
            if word in map(words.fold, options) or not (
                words.is_dont_know(word) or words.is_error(word) or word in unknowns
            ):
                real[word] += count
        units = Counter(words.unit_of(text) for text in islice(spellings, 200) if words.fold(text) in real)
        least = 0 if self.in_ranges else max(1, units.total() / 2)  # In 10-20 cm, only one end has it.
        unit = next((unit for unit, count in units.most_common() if unit and count > least), "")
        unit = unit or (words.HOURS if any(map(words.is_long_duration, real)) else "")
        if unit:
            plain: Counter[str] = Counter()
            for word, count in real.items():
                plain[words.without_unit(word, unit)] += count
            real = plain
        return replace(self, spellings=spellings, real=real, unit=unit)

    @cached_property
    def role(self) -> Role:
        name, real = words.fold(self.header), self.real
        blanks = sum(count for text, count in self.spellings.items() if not words.tidy(text))
        if not real:
            return "empty" if blanks == self.spellings.total() or name in (*_NAMES, *_NOTES) else "yes/no"
        meanings = {words.yes_or_no(word) or word for word in real}
        if name in (*_NAMES, *_NOTES) and not meanings <= {words.YES, words.NO}:
            return "name" if name in _NAMES else "note"
        if self.in_ranges:
            return "number"
        if _PRIVATE.fullmatch(name) and self.strays("yes/no"):
            return "note"
        if _PEOPLE.fullmatch(name) and self.strays("yes/no") and len(real) > real.total() / 2:
            return "name"
        if _REMARKS.fullmatch(name) and self.strays("yes/no"):
            return "free text"
        unsaid = self.spellings.total() - blanks - real.total()
        ticked = len(meanings) == 1 and not meanings & {words.NO, words.DONT_KNOW} and not unsaid
        # A lone "absent" must not come to mean yes, unless it is the box's own label, as in "Tools: None".
        denial = all(word in _DENIALS and not name.rstrip("])").endswith(word) for word in meanings)
        if (
            self.cross
            or (len(meanings) == 1 and meanings <= set(_TICKS))
            or (ticked and blanks and not denial and not self._is_prose)
        ):
            return "tick box"
        if self._is_mostly("yes/no") and not (
            self._is_mostly("number") and self.strays("yes/no") != self.strays("number")
        ):
            return "yes/no"
        if self._is_id and not self.is_described:
            return "id"
        pattern = _DAY_NUMBER if _DATED.search(name) else _TIME
        if sum(count for word, count in real.items() if pattern.fullmatch(word)) >= 0.9 * real.total():
            return "timestamp"
        if self._is_mostly("number"):
            return "number" if len(real) > 1 or self.is_described else "constant"
        if self.is_described:
            return "free text" if len(real) > MOST_OPTIONS or self._is_prose else "choice"
        if self.separator:
            return "multi-select"
        many = len(real) > MOST_OPTIONS or len(real) > max(15, real.total() / 2)
        return "free text" if many or self._is_prose else "choice" if len(real) > 1 else "constant"

    @property
    def unusual_dont_knows(self) -> dict[str, int]:
        """How many cells count as don't know under each spelling that could also be an answer."""
        folded = ((words.tidy(text), words.fold(text), count) for text, count in self.spellings.items())
        return {text: n for text, word, n in folded if words.is_unusual_dont_know(word) and word not in self.real}

    @property
    def names_each_row(self) -> bool:
        """Whether so many rows all differ that the values are probably their own names or remarks."""
        return len(self.real) == self.real.total() >= _FEWEST_NAMED

    @property
    def holds_marks(self) -> bool:
        """Whether it has ticks such as x, or its own header as one, which say yes and leave no room for more."""
        header = words.fold(self.header).rstrip("])")
        return self.role == "tick box" and (
            bool(self.cross) or all(word in (*_ALL_TICKS, "1") or header.endswith(word) for word in self.real)
        )

    @property
    def cross(self) -> str:
        """The dash that stands for no, opposite a plus or another tick."""
        marks = set(self.real) - set(words.DASHES)
        dashes = (text.strip() for text in self.spellings if text.strip() in words.DASHES)
        return next(dashes, "") if len(marks) == 1 and marks <= set(_ALL_TICKS) else ""

    def strays(self, kind: Kind) -> list[str]:
        """The values that don't fit a yes/no or number question."""
        fits = words.yes_or_no if kind == "yes/no" else words.is_number
        return [word for word in self.real if not fits(word)]

    def _is_mostly(self, kind: Kind) -> bool:
        """A few strays are taken for mistakes, to be reported, and not for the options of a choice."""
        strays = self.strays(kind)
        count, total = sum(self.real[word] for word in strays), self.real.total()
        if kind == "yes/no" and strays:
            said = {words.yes_or_no(word) for word in self.real} - {None}
            codes = all(len(word) == 1 and word.isalpha() for word in self.real)
            if (codes and (count > 1 or len(said) < 2)) or (said == {words.NO} and count > 1):
                return False
        return count < total / 2 and count <= max(1, min(total / 20, 2 * len(strays)))

    @property
    def _is_id(self) -> bool:
        real = self.real
        if _ID.fullmatch(words.fold(re.sub("(?<=[a-z])(?=I[Dd])", " ", self.header))) and len(real) > real.total() / 2:
            return True
        serial = r"\d{9,}|[^\W\d]+[-_ ]?\d{2,}|[0-9a-f-]{20,}|\S+@\S+"
        return self.counts_up or (len(real) == real.total() > 3 and all(re.fullmatch(serial, word) for word in real))

    @property
    def _is_prose(self) -> bool:
        real = self.real
        return len(real) > 0.7 * real.total() and sum(word.count(" ") + 1 for word in real) > 4 * len(real)

    @cached_property
    def separator(self) -> str:
        """What separates the items of a multi-select column: the same items must turn up in different company."""
        for separator in (";", "|", "\n", ","):
            cells = {
                frozenset(map(words.fold, split_items(text, separator))) for text in self.spellings if separator in text
            }
            joined = {item for cell in cells if len(cell) > 1 for item in cell}
            if not 0 < len(joined) <= _MOST_ITEMS:
                continue
            appearances = Counter(item for cell in cells | {frozenset([word]) for word in self.real} for item in cell)
            recurring = sum(appearances[item] > 1 for item in joined) / len(joined)
            if recurring >= (0.6 if separator == "," else 0.3) and len(self.items(separator)) <= _MOST_ITEMS:
                return separator
        return ""

    def items(self, separator: str) -> list[str]:
        found: Counter[str] = Counter()
        for text, count in self.spellings.items():
            if words.fold(text) in self.real:
                found.update(dict.fromkeys(split_items(text, separator), count))
        return sorted(commonest_spellings(found), key=natural)

    @property
    def options(self) -> list[str]:
        """The real values in their commonest spellings, in the order of their first rows."""
        real = {t: n for t, n in self.spellings.items() if words.without_unit(words.fold(t), self.unit) in self.real}
        return commonest_spellings(Counter(real))


def commonest_spellings(counts: Counter[str]) -> list[str]:
    best: dict[str, tuple[int, int, str]] = {}
    for text, count in counts.items():
        key, spelling = words.fold(text).rstrip("."), words.tidy(text)
        best[key] = max(best.get(key, (0, 0, "")), (count, -len(spelling), spelling))
    return [spelling for *_, spelling in best.values()]


def natural(text: str) -> list[tuple[int, int, str]]:
    """A sort key that puts 9 before 10."""
    parts = re.findall(r"[0-9]{1,18}|[^0-9]+", re.sub(r"(?<=\d),(?=\d{3})", "", words.fold(text)))
    return [(0, int(part), "") if part[0] in "0123456789" else (1, 0, part) for part in parts]

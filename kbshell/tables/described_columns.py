"""A column of references' cells, read before its question is known: the answers that it names, and how."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import NamedTuple

from kbshell.model import words
from kbshell.model.cell import BLANK
from kbshell.model.cell_text import (
    ANY_WORDS,
    FREQUENCIES,
    NEAR_SYNONYMS,
    NEGATION,
    SEPARATOR,
    frequency_first,
    is_cell,
    read_cell,
    unbracketed,
    write_cell,
)
from kbshell.model.questions import Answer, Question
from kbshell.model.ranges import Cut, Range, split_range

_FREQUENCY = re.compile(rf"({'|'.join(FREQUENCIES)})[:.]?(?: (.+))?", re.IGNORECASE)
_SEPARATORS = re.compile(SEPARATOR.pattern, re.IGNORECASE)
_LONGEST = 5000
_SURELY_SYNTAX = ("usually", "обычно")
"""The other words of frequency are common as options too."""


def is_measure(word: str) -> bool:
    return words.is_number(word) or bool(words.unit_of(word))


def is_described(text: str) -> bool:
    """Whether a cell can hardly be anything but a description, in whatever column."""
    word = frequency_first(words.fold(text))
    first, _, rest = word.partition(" ")
    qualifies = first in (*FREQUENCIES, "not") and (words.yes_or_no(rest) or words.is_number(rest))
    return bool(qualifies) or word in ANY_WORDS or word.startswith((*_SURELY_SYNTAX, "anything but ")) or " | " in word


def looks_like_syntax(option: str) -> bool:
    """Whether an option has a word such as "not" or "mostly" beside others."""
    parts = re.findall(r"\w+", words.fold(option))
    return len(parts) > 1 and not {*FREQUENCIES, *NEAR_SYNONYMS, "not", "but", "не"}.isdisjoint(
        set(parts) - {"and", "и", "all", "both"}
    )


@dataclass(frozen=True, eq=False)
class Naming:
    """How to tell syntax from options in one column.

    `whole` are the texts that are options as they stand, and `plain` the column's other cells. A table that is
    `described` elsewhere is read more freely. Where `ranges` is off, `5-12` is an option.
    """

    whole: Collection[str]
    plain: Collection[str]
    described: bool
    ranges: bool
    yes_no: bool = False

    def names(self, text: str) -> list[str]:
        """The answers that a cell names: options, or the numbers at its ranges' ends."""
        text, word = words.tidy(text), words.fold(text).rstrip(".")
        if word in ANY_WORDS and word not in self.whole:
            return []
        if word in self.whole or words.is_dont_know(word) or len(word) > _LONGEST:
            return [text]
        text = self._without_frequency(text)
        if (found := NEGATION.fullmatch(text)) and self._are_answers(denied := unbracketed(found[1])):
            text = denied
        return list(map(self._without_frequency, self._items(text)))

    def _without_frequency(self, text: str) -> str:
        if words.fold(text) not in self.whole and (
            found := _FREQUENCY.fullmatch(self._respelled(frequency_first(text)))
        ):
            if self.yes_no:
                return found[2] or words.YES
            if found[2] and not _SEPARATORS.match(f" {found[2]}") and (self.described or self._are_answers(found[2])):
                return found[2]
        return text

    def _respelled(self, text: str) -> str:
        """With a slip in its first word mended, so that it makes no option. Reading the cell then reports the slip."""
        first, _, rest = text.partition(" ")
        word = words.fold(first)
        close = [each for each in get_close_matches(word, FREQUENCIES, cutoff=0.8) if each[0] == word[0]]
        close += [synonym] if (synonym := NEAR_SYNONYMS.get(word)) in FREQUENCIES else []
        if rest:
            is_slip = self._are_answers(rest) and (word not in NEAR_SYNONYMS or words.fold(rest) in self.plain)
        else:
            is_slip = any(other in _SURELY_SYNTAX or words.yes_or_no(other) for other in self.plain)
        return f"{close[0]} {rest}".strip() if close and is_slip else text

    def _are_answers(self, text: str) -> bool:
        """Whether what follows "not" or "never" is answers, and not the rest of an option such as "not at all"."""
        items = list(map(words.fold, self._items(text)))
        takes_any_word = self.described or len(items) > 1
        return all(
            word in self.plain or is_measure(word) or words.yes_or_no(word) or (takes_any_word and " " not in word)
            for word in items
        )

    def _items(self, text: str) -> list[str]:
        word = words.fold(text)
        if word in self.whole or is_measure(word):
            return [text]
        if self.ranges and (found := split_range(word, is_measure)):
            as_typed = (
                re.search(re.escape(end), text, re.IGNORECASE) or [end] for end in (found.low, found.high) if end
            )
            return [end[0] for end in as_typed]  # A unit keeps its capitals.
        if "/" in text and all(words.fold(part) in self.plain for part in text.split("/")):
            return [part.strip() for part in text.split("/")]
        for separator in (r" ?[|;] ?", r",? or |,? или ", r", ", r"(?<!\d),|,(?!\d)" if self.ranges else ","):
            items = re.split(rf"(?:{separator})(?![^()]*\))", text, flags=re.IGNORECASE)
            if len(items) > 1 and all(items):
                return [name for item in items for name in self._items(item.strip())]
        return [text.strip('"“”«»') or text]


class Named(NamedTuple):
    """How often each answer is named in a column, and whether they are numbers of which some are the ends of ranges."""

    counts: Counter[str]
    in_ranges: bool = False


def named_answers(spellings: Counter[str], described: bool, whole: Sequence[str], as_choice: bool) -> Named:
    """A blank cell names none."""
    cells = {text: count for text, count in spellings.items() if words.tidy(text)}
    folded = {words.fold(text).rstrip(".") for text in cells}
    described = described or any(map(is_described, cells))
    bare = Naming(set(map(words.fold, whole)), (), described, ranges=False)
    naming = replace(bare, plain={words.fold(name).rstrip(".") for text in cells for name in bare.names(text)})

    def counted(naming: Naming) -> Counter[str]:
        counts: Counter[str] = Counter()
        for text, count in cells.items():
            counts.update(dict.fromkeys(naming.names(text), count))
        return counts

    def real(counts: Counter[str]) -> list[str]:
        return [word for word in map(words.fold, counts) if not words.is_dont_know(word)]

    as_options = counted(naming)
    if not as_choice:
        # Always, sometimes and never alone in a complete column are the options of a scale.
        is_scale = folded <= set(FREQUENCIES) - set(_SURELY_SYNTAX) and len(cells) == len(spellings)
        as_yes_no = counted(replace(naming, yes_no=True))
        may_be_yes_no = (described or not folded & {*FREQUENCIES, *NEAR_SYNONYMS}) and not is_scale
        if may_be_yes_no and all(map(words.yes_or_no, real(as_yes_no))):
            return Named(as_yes_no)
        as_numbers = counted(replace(naming, ranges=True))
        if sum(map(is_measure, real(as_numbers))) >= len(real(as_numbers)) / 2:
            return Named(as_numbers, in_ranges=as_numbers != as_options)
    return Named(as_options)


def implied_normal(question: Question, texts: Collection[str]) -> str:
    """In a yes/no column that is otherwise blank, the answer that no reference mentions."""
    if not question.is_binary or all(map(words.tidy, texts)):
        return ""
    cells = [read_cell(question, text) for text in texts if is_cell(question, text)]
    unmentioned = [
        answer
        for answer in question.offered
        if not any(cell.states(question)[question.state(answer)] for cell in cells)
    ]
    return unmentioned[0] if len(unmentioned) == 1 else ""


def with_numbers_told_apart(question: Question, texts: list[str], strict: bool) -> list[str]:
    """The same cells, except that where `0-5` meets `5-10`, 5 belongs only to the second, as it does after `up to 5`.
    Brackets are left alone.

    A number stands for just itself where no band could stand for it: inside a range, beside lists, or in a strict
    table.
    """
    cells = [read_cell(question, text) if is_cell(question, text) else BLANK for text in texts]
    ranges = [part for cell in cells if not cell.negated for part in cell.parts if isinstance(part, Range)]
    starts = {
        part.low.value for part in ranges if part.low and not part.low.above and part != Range.exactly(part.low.value)
    }
    all_exact = strict or any(isinstance(part, float) for cell in cells if cell.parts[1:] for part in cell.parts)

    def told_apart(part: Answer | Range, text: str) -> Answer | Range:
        if isinstance(part, float) and (all_exact or any(each.holds(part) for each in ranges)):
            return Range.exactly(part)
        if isinstance(part, Range) and part.low and part.high and not re.search(r"[\[\]]|\)$", text):
            return (
                Range(part.low, Cut(part.high.value))
                if part.low.value < part.high.value and part.high.value in starts
                else part
            )
        if (
            isinstance(part, Range)
            and part.high
            and part.high.value in starts
            and words.fold(text).startswith(("up to ", "до "))
        ):
            return Range(None, Cut(part.high.value))
        return part

    changed = (
        replace(cell, parts=tuple(told_apart(part, text) for part in cell.parts))
        for cell, text in zip(cells, texts, strict=True)
    )
    return [
        text if new == old else write_cell(question, new) for text, old, new in zip(texts, cells, changed, strict=True)
    ]


def second_option(options: Sequence[str]) -> list[str]:
    """For a choice whose cells name only one."""
    return [] if options[1:] else ["something else" if words.fold(options[0]) == "other" else "other"]

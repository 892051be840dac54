"""Cells as experts write them: `usually red or white`, `not 10..20`, `any`."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import get_close_matches

from kbshell.errors import AnswerError, Message
from kbshell.model import words
from kbshell.model.cell import ANY, BLANK, Cell, Frequency
from kbshell.model.questions import Answer, Question
from kbshell.model.ranges import Cut, Range, WrittenRange, split_range
from kbshell.model.words import DONT_KNOW, YES

FREQUENCIES: dict[str, Frequency] = {
    **{"usually": "usually", "always": "always", "never": "never", "sometimes": "sometimes", "rarely": "rarely"},
    **{"обычно": "usually", "всегда": "always", "никогда": "never", "иногда": "sometimes", "редко": "rarely"},
}
ANY_WORDS = ("any", "*", *words.DASHES, "любой", "любая", "любое", "любые", "неважно", "не важно")
SEPARATOR = re.compile(r"( ?[|;/] ?|,? or |,? или | ?, ?)")
NEGATION = re.compile(r"(?:not|не|anything but|other than|except|кроме)(?: |(?=\())(.+)", re.IGNORECASE)

_NUMBER_SEPARATOR = re.compile(r"( ?[|;] ?|,? or |,? или | ?, )")  # Neither 1,5 nor 1/2 is a list.
_OR_BETTER = re.compile(r"(.+) (?:or|and|или|и) (?:(better|лучше)|worse|хуже)")
_MOST_PIECES = 12
"""An option with more separators than this in it can only stand alone in a cell."""
NEAR_SYNONYMS = {
    **dict.fromkeys(("often", "mostly", "typically", "normally", "generally", "probably"), "usually"),
    **dict.fromkeys(("maybe", "occasionally", "possibly", "perhaps"), "sometimes"),
    **{"seldom": "rarely", "and": "or", "either": "any", "both": "any", "all": "any"},
    **{"часто": "обычно", "изредка": "редко", "и": "или"},
}
_LONGEST_GUESSED = 200


def read_cell(question: Question, value: object) -> Cell:
    """The cell that a text or a Python value stands for. The question's own options come before any syntax."""
    if isinstance(value, Cell):
        return value
    if not isinstance(value, str):
        return Cell((question.read(value),))
    word = words.fold(value)
    cell = _parsed(question, word)
    if cell is None:
        raise _unreadable(question, value)
    if cell.answer is None and cell.parts and not cell.states(question.with_ends(cell.ends)).any():
        raise AnswerError("impossible_cell", text=value, expects=question.expects)
    return cell


def is_cell(question: Question, text: str) -> bool:
    return _parsed(question, words.fold(text)) is not None


def write_cell(question: Question, cell: Cell) -> str:
    """Text that `read_cell` takes back. Options are quoted where they could be taken for syntax."""
    if cell.answer is not None:
        return question.write(cell.answer)
    if not cell.parts:
        return next((word for word in ANY_WORDS if not question.spells(word)), "") if cell.frequency else ""
    parts = [part.written(question.decimal) if isinstance(part, Range) else question.write(part) for part in cell.parts]
    if cell.negated:  # There a number stands for just itself anyway.
        parts = [re.sub(r"^(.+)\.\.\1$", r"\1", part) if question.takes_numbers else part for part in parts]
    lead = " ".join(filter(None, [cell.frequency, "not" * cell.negated]))
    plain, quoted = (f"{lead} {' | '.join(each)}".strip() for each in (parts, [f'"{part}"' for part in parts]))
    return plain if not question.choices or _parsed(question, words.fold(plain)) == cell else quoted


def cell_value(question: Question, cell: Cell) -> Answer:
    """As programs get it: a plain cell's answer, or else its text."""
    return write_cell(question, cell) if cell.answer is None else cell.answer


def _items_in[T](text: str, read: Callable[[str], T | None], separator: re.Pattern[str]) -> list[T] | None:
    """The items of a list, if `read` knows them all. An item may hold separators itself, so the longest is taken."""
    pieces, items, start = separator.split(text), [], 0
    while start < len(pieces):
        stops = range(min(len(pieces), start + 2 * _MOST_PIECES - 1), start, -2)
        readings = ((stop, read("".join(pieces[start:stop]))) for stop in stops)
        stop, item = next(((stop, item) for stop, item in readings if item is not None), (0, None))
        if item is None:
            return None
        items.append(item)
        start = stop + 1
    return items


def unbracketed(text: str) -> str:
    return text[1:-1] if text[:1] + text[-1:] == "()" else text


def frequency_first(text: str) -> str:
    """So that "red (usually)" reads as "usually red"."""
    return re.sub(rf"(?i)^(.+?) ?\(({'|'.join(FREQUENCIES)})\)$", r"\2 \1", text)


def _parsed(question: Question, word: str) -> Cell | None:
    if not question.spells(word) and (not word or word.rstrip(".") in ANY_WORDS):
        return ANY if word else BLANK
    for frequency, rest in _frequency_readings(question, word):
        if parts := _parts(question, rest):
            return Cell(parts, frequency)
        denied = NEGATION.fullmatch(rest)
        # In "not (2..3)" the brackets are the range's own, and in "not (red)" they aren't.
        if denied and (parts := _parts(question, denied[1]) or _parts(question, unbracketed(denied[1]))):
            # "Not 12" can only mean that very number, and not its whole band.
            return Cell(tuple(Range.exactly(p) if isinstance(p, float) else p for p in parts), frequency, negated=True)
    return None


def _frequency_readings(question: Question, word: str) -> Iterator[tuple[Frequency, str]]:
    yield "", word
    first, _, rest = frequency_first(word).partition(" ")
    if frequency := FREQUENCIES.get(first.rstrip(":.")):
        yield frequency, ({"": YES, "not": words.NO}.get(rest, rest) if question.is_binary else rest)


def _parts(question: Question, word: str) -> tuple[Answer | Range, ...]:
    separator = _NUMBER_SEPARATOR if question.takes_numbers else SEPARATOR
    whole = _item(question, word)
    items = [whole] if whole else _items_in(word, lambda piece: _item(question, piece), separator)
    return tuple(dict.fromkeys(part for item in items or () for part in item))


def _item(question: Question, word: str) -> list[Answer | Range] | None:
    """One answer, or a range. That of an ordered choice is its options."""
    bare = word[1:-1] if len(word) > 2 and word[0] + word[-1] in ('""', "“”", "«»") else word
    for text in dict.fromkeys([word, bare]):
        if text and (question.spells(text) or text not in ANY_WORDS):
            with suppress(AnswerError):
                return [question.read(text)]
    if (graded := _OR_BETTER.fullmatch(word)) and question.direction:
        is_upward = bool(graded[2]) == (question.direction > 0)
        word = f"{'>=' if is_upward else '<='}{graded[1]}"
    if question.takes_numbers:
        found = split_range(word, lambda end: _number(question, end) is not None)
        return found and [_number_range(question, found)]
    found = split_range(word, question.spells) if question.ordered else None
    return found and list(_options_in(question, found))


def _number(question: Question, word: str) -> float | None:
    with suppress(words.AmbiguousNumber):
        return question.number_in(word)
    return None


def _number_range(question: Question, found: WrittenRange) -> Range:
    low, high = _number(question, found.low), _number(question, found.high)
    return Range(
        None if low is None else Cut(low, above=not found.takes_low),
        None if high is None else Cut(high, above=found.takes_high),
    )


def _options_in(question: Question, found: WrittenRange) -> tuple[str, ...]:
    start = question.state(question.read(found.low)) - found.takes_low if found.low else 0
    stop = question.state(question.read(found.high)) - (not found.takes_high) if found.high else None
    return question.choices[max(0, start) : stop]


def _unreadable(question: Question, text: str) -> AnswerError:
    """Why a text is no cell, with what it probably means."""
    try:
        question.read(text)
    except AnswerError as error:
        if error.kind != "not_an_answer":
            return error
    word = words.fold(text)
    for number in re.findall(r"\d[\d.,]*\d", word) if question.takes_numbers else ():
        try:
            question.read(number)
        except AnswerError as error:
            if error.kind == "ambiguous_number":
                return error
    fault = AnswerError("not_a_cell", text=text, question=question.id)
    if sum(part in FREQUENCIES and not question.spells(part) for part in re.findall(r"\w+", word)) > 1:
        return fault.advising(Message("one_frequency"))
    if _OR_BETTER.fullmatch(word) and not question.direction:
        return fault.advising(Message("needs_better"))
    if question.choices and not question.ordered and split_range(word.split(" ")[-1], question.spells):
        return fault.advising(Message("range_needs_order"))
    if len(word) <= _LONGEST_GUESSED and (likely := _parsed(question, _corrected(question, word))):
        return fault.advising(Message("likely_cell", text=write_cell(question, likely)))
    return fault.advising(Message("cell_takes", expects=question.expects, is_number=question.takes_numbers))


def _corrected(question: Question, word: str) -> str:
    """With each stray word replaced by the known one that is most like it."""
    options = map(words.fold, (*question.offered, DONT_KNOW))
    known = {*FREQUENCIES, "not", "or", "any", "не", "или", *(part for option in options for part in option.split())}

    def nearest(found: re.Match[str]) -> str:
        close = NEAR_SYNONYMS.get(found[0]) or next(iter(get_close_matches(found[0], sorted(known), n=1)), found[0])
        return found[0] if found[0] in known else close

    return re.sub(r"[^\W\d][\w']*", nearest, word.replace("&", "|").rstrip("?!"))


def read_priority(value: object) -> float:
    """A blank is none, which comes after every number."""
    word = words.fold(str(value))
    number = words.read_number(word, ".") if word else math.inf
    if number is None:
        raise AnswerError("bad_priority", text=value)
    return number

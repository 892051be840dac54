"""How people spell yes, no, don't know and numbers."""

import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import timedelta
from typing import Literal

from kbshell.speaking import in_local_figures

Decimal = Literal["", ".", ","]
YES, NO, DONT_KNOW = "yes", "no", "don't know"

YES_WORDS = frozenset(
    {"yes", "y", "true", "да", "д", "истина", "ja", "wahr", "oui", "vrai", "sí", "verdadero", "✓", "✔"}
)
NO_WORDS = frozenset({"no", "n", "false", "нет", "н", "ложь", "nein", "falsch", "non", "faux", "falso"})
DONT_KNOW_WORDS = frozenset(
    {
        *("", "?", "??", "???", "-", "--", "–", "—", "dk", "idk", "n/a", "na", "n.a", "#n/a", "nan", "null"),
        *(DONT_KNOW, "dont know", "dont_know", "do not know", "i don't know", "not sure", "unsure", "unknown"),
        *("не знаю", "незнаю", "затрудняюсь ответить", "неизвестно", "н/д", "#н/д"),
        *("weiss nicht", "unbekannt", "k.a", "keine angabe", "je ne sais pas", "no sé"),
    }
)

UNCALCULATED = "#UNCALCULATED!"
"""What a workbook's formula reads as if the file holds no result for it."""

HOURS = "h"
DASHES = ("-", "–", "—", "−")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad"))
_PLAIN = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[-+]?[0-9]+)?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([ ,.'])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
_WITH_UNIT = re.compile(
    r"([$€£¥₽]) ?[-+]?[0-9][0-9., ]*|[-+]?[0-9][0-9., ]*?(?<![ .,]) ?((?:[%°$€£₽]|[^\W\d_])[^\d\s]{0,9})"
)
_ERROR = re.compile(r"#[^\W\d][\w/ ¡¿]{1,20}[!?]|#[¡¿][\w/]+[!?]|#getting_data|#{3,}|err:\d{3}")
_DURATION = re.compile(r"(?:(\d{1,5}) days?,? )?(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}")


class AmbiguousNumber(ValueError):
    """Text such as 1,234, which is a thousand in one country and one in another."""


def tidy(text: str) -> str:
    """Text without stray or invisible spaces."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def fold(text: str) -> str:
    """The form in which two spellings of one word are equal."""
    return tidy(text).casefold().replace("’", "'").replace("`", "'")


def is_dont_know(word: str) -> bool:
    """Whether a folded word is one of the built-in spellings of don't know."""
    return word.rstrip(".") in DONT_KNOW_WORDS


def is_unusual_dont_know(word: str) -> bool:
    """Whether a folded word counts as don't know though its writer may have meant something else, as by NA."""
    return word.rstrip(".") in {"na", "n/a", "n.a", "#n/a", "nan", "null", "dk", "unknown", "н/д", "#н/д", "k.a"}


def is_error(word: str) -> bool:
    """Whether a folded word is a spreadsheet's sign of a failed formula, such as #DIV/0!."""
    return bool(_ERROR.fullmatch(word))


def is_long_duration(word: str) -> bool:
    """Whether a folded word is a length of time that can't be a time of day, such as 25:30."""
    found = _DURATION.fullmatch(word)
    return bool(found and (found[1] or int(found[2]) >= 24))


def write_hours(duration: timedelta) -> str:
    return write_number(round(duration / timedelta(hours=1), 6), ",")


def yes_or_no(word: str) -> str | None:
    """YES, NO or DONT_KNOW for a folded word that is one of them, in letters or as 1, 0 or 0.5."""
    word = word.rstrip(".!")
    if word in YES_WORDS:
        return YES
    if word in NO_WORDS:
        return NO
    if _PLAIN.fullmatch(word) and not _EITHER.fullmatch(word):
        return {1.0: YES, 0.0: NO, 0.5: DONT_KNOW}.get(float(word.replace(",", ".")))
    return None


def read_number(word: str, decimal: str = "") -> float | None:
    """The finite number that a folded word spells. `decimal` is the decimal mark, where it is known."""
    word = word.replace("−", "-")
    if either := _EITHER.fullmatch(word):
        mark = either[1]
        if (mark, decimal) in ((",", ""), (".", ",")):
            raise AmbiguousNumber(word)
        if mark != (decimal or "."):
            word = word.replace(mark, "")
    elif grouped := _GROUPED.fullmatch(word):
        word = word.replace(grouped[1], "")
    if not _PLAIN.fullmatch(word):
        return None
    number = float(word.replace(",", ".")) + 0.0
    return number if math.isfinite(number) else None


def decimal_mark(numbers: Iterable[str]) -> Decimal:
    """The decimal mark that some of these numbers show beyond doubt, if they don't disagree."""
    text = "\n".join(numbers)
    comma = re.search(r"(?m),(\d{1,2}|\d{4,}) *$|^ *[-+]?(0|\d{4,}),\d|\..*,", text)
    point = re.search(r"(?m)\.(\d{1,2}|\d{4,}) *$|^ *[-+]?(0|\d{4,})\.\d|,.*[.,]", text)
    return "" if bool(comma) == bool(point) else "," if comma else "."


def unit_of(text: str) -> str:
    """The currency sign before a number, or the unit after it."""
    found = _WITH_UNIT.fullmatch(tidy(text))
    return (found[1] or found[2]) if found else ""


def without_unit(word: str, unit: str) -> str:
    if unit == HOURS and (found := _DURATION.fullmatch(word)):
        days, hours, minutes, seconds = (float(part or 0) for part in found.groups())
        return write_hours(timedelta(days, seconds, hours=hours, minutes=minutes))
    if unit.startswith("°"):  # Few keyboards have the sign.
        return re.sub(rf" ?[°º]? ?({re.escape(fold(unit[1:]))})?$", "", word, count=1)
    return word.removeprefix(fold(unit)).removesuffix(fold(unit)).strip() if unit else word


def is_number(word: str) -> bool:
    return read_number(word, ".") is not None


def shown_number(number: float) -> str:
    """For people, in their language."""
    return in_local_figures(write_number(number))


def write_number(number: float, decimal: str = "") -> str:
    """The shortest text that `read_number` reads back as this number."""
    text = repr(float(number)).removesuffix(".0")
    return text + "0" if decimal == "," and _EITHER.fullmatch(text) else text

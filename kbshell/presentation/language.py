"""The language: every sentence that a user sees goes through `say` or `say_n`, and so through gettext.

A sentence is a whole one, with named places for its values. A place may say how its value is written: `quoted`,
`capital`, or for a list `clauses`, `and` or `or`, and the most items to show, as in {names:quoted or 6}.
"""

import difflib
import gettext
import io
import string
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from numbers import Real
from typing import Any, Literal

from kbshell.speaking import CATALOGUES, ENGLISH, in_local_figures, language, languages

_LONGEST_SHOWN = 60
_MOST_LISTED = 12


@cache
def translations(code: str) -> gettext.NullTranslations:
    """A catalogue is compiled as it is loaded, so that no compiled file can fall behind it."""
    if code == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (CATALOGUES / f"{code}.po").open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def say(sentence: str, /, **values: Any) -> str:
    return _FORMATTER.vformat(translations(language()).gettext(sentence), (), values)


def say_n(singular: str, plural: str, n: int, /, **values: Any) -> str:
    """A sentence whose form depends on the number `n`."""
    return _FORMATTER.vformat(translations(language()).ngettext(singular, plural, n), (), dict(values, n=n))


def later(sentence: str) -> str:
    """Mark a sentence in a table for translation. Whoever takes it out must `say` it."""
    return sentence


def sentences(*parts: object) -> str:
    """Whole sentences as a paragraph. Empty ones are left out."""
    return " ".join(str(part) for part in parts if part)


def shortened(text: object) -> str:
    shown = str(text)
    return shown if len(shown) <= _LONGEST_SHOWN else shown[: _LONGEST_SHOWN - 3] + "..."


def capital(text: object) -> str:
    """A first word that has a capital of its own, such as pH, stays as it is."""
    shown = str(text)
    return shown[:1].upper() + shown[1:] if shown.partition(" ")[0].islower() else shown


def quoted(text: object) -> str:
    """A user's text in quotes, cut short enough for a message."""
    return say('"{text}"', text=shortened(text))


def listed(items: Iterable[object], last: Literal["and", "or"] = "and", most: int = _MOST_LISTED) -> str:
    """Items as a phrase: "a, b and c"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], say("{n} more", n=len(words) - most + 1)]
    if len(words) < 2:
        return "".join(words)
    phrase = later("{first} and {last}") if last == "and" else later("{first} or {last}")
    return say(phrase, first=", ".join(words[:-1]), last=words[-1])


def date_words(day: str) -> str:
    """From its ISO form, which English keeps."""
    if language() == ENGLISH:
        return day
    from babel.dates import format_date

    try:
        return format_date(date.fromisoformat(day), "long", language())
    except ValueError:  # A saved file may hold any text there.
        return day


def language_names() -> dict[str, str]:
    """Each in its own words, by its code. English is the default, and so has none."""
    from babel import Locale

    return {code * (code != ENGLISH): capital(Locale.parse(code).get_display_name()) for code in languages()}


def rows_phrase(rows: Sequence[int], most: int = 8) -> str:
    return say_n("row {rows}", "rows {rows}", len(rows), rows=listed(rows, most=most))


def closest_word(word: str, known: Iterable[str]) -> str:
    """The known word most like `word`, if any is much like it."""
    folded = {name.casefold(): name for name in known}
    return next((folded[key] for key in difflib.get_close_matches(word.casefold()[:100], folded, n=1)), "")


def did_you_mean(word: str, known: Iterable[str]) -> str:
    return say("Did you mean {word}?", word=close) if (close := closest_word(word, known)) else ""


def _clauses(items: Sequence[object], most: int) -> str:
    rest = [say("and {n:,} more", n=len(items) - most)] if len(items) > most else []
    return "; ".join([*map(str, items[:most]), *rest])


class _Formatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        manner = format_spec.split()
        if {"and", "or", "clauses"} & set(manner):
            most = int(manner[-1]) if manner[-1].isdecimal() else _MOST_LISTED
            if "clauses" in manner:
                return _clauses(value, most)
            return listed(map(quoted, value) if "quoted" in manner else value, "or" if "or" in manner else "and", most)
        write = {"quoted": quoted, "capital": capital}.get(format_spec)
        if write:
            return write(value)
        return in_local_figures(format(value, format_spec)) if isinstance(value, Real) else format(value, format_spec)


_FORMATTER = _Formatter()


def asked_as(text: str) -> str:
    """A question's words, ready for an answer to follow."""
    return text if text[-1] in "?:" else f"{text}:"

"""The language that is being spoken. It is per thread and per task, and English unless it has been chosen."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

ENGLISH = "en"
LANGUAGE: ContextVar[str] = ContextVar("language", default="")
CATALOGUES = Path(__file__).parent / "presentation" / "locale"
"""A language is one file there, such as ru.po."""


def languages() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in CATALOGUES.glob("*.po"))]


def language() -> str:
    return LANGUAGE.get() or ENGLISH


def speak(code: str) -> None:
    """From here on in this context, unless a language has been chosen already."""
    LANGUAGE.set(LANGUAGE.get() or code)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Whatever is stored is put into words while speaking ENGLISH."""
    token = LANGUAGE.set(code)
    try:
        yield
    finally:
        LANGUAGE.reset(token)


def in_local_figures(number: str) -> str:
    """A number as Python writes it, with the language's own marks for decimals and thousands."""
    return number if language() == ENGLISH else number.translate(_marks(language()))


@cache
def _marks(code: str) -> dict[int, str]:
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return {ord("."): get_decimal_symbol(code), ord(","): get_group_symbol(code)}

"""What the tables of sentences hold."""

from collections.abc import Callable
from typing import Any

from kbshell.presentation.language import did_you_mean, say, say_n, sentences

Wording = str | Callable[..., str]
"""A sentence with places for a message's details, or a function from those details to one."""


def counting(singular: str, plural: str) -> Wording:
    """A sentence whose form depends on the detail `n`."""
    return lambda n, **details: say_n(singular, plural, n, **details)


def suggesting(statement: str, otherwise: str = "") -> Wording:
    """A statement that `name` is unknown, and then the one of the `known` names that is like it, or `otherwise`."""

    def words(**details: Any) -> str:
        hint = did_you_mean(str(details["name"]), details["known"]) or (otherwise and say(otherwise, **details))
        return sentences(say(statement, **details), hint)

    return words

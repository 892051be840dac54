"""Everything that kbshell raises for bad input."""

from collections.abc import Iterable, Sequence
from os import PathLike


class Error(Exception):
    """Bad input or a missing prerequisite. The message is written for the user."""


class AnswerError(Error):
    """An answer, question or category that the knowledge base doesn't have."""


class FileError(Error):
    """A fault in a file. `place` is a line, or a row and column, where one is known."""

    def __init__(self, path: str | PathLike[str], cause: str, place: str = "") -> None:
        super().__init__(f"{path}, {place}: {cause}" if place else f"{path}: {cause}")
        self.path, self.cause, self.place = path, cause, place


def near_miss(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests the known word most like `word`, or nothing."""
    import difflib

    folded = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word.casefold()[:100], folded, n=1)
    return f" Did you mean {folded[close[0]]}?" if close else ""


def quoted(text: object) -> str:
    """A user's text in quotes, cut short enough for a message."""
    shown = str(text)
    return f'"{shown}"' if len(shown) <= 60 else f'"{shown[:57]}..."'


def listed(items: Iterable[object], last: str = "and", most: int = 12) -> str:
    """Items as a phrase: "a, b and c"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: "1 row", "2,000 rows"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def rows_phrase(lines: Sequence[int], most: int = 8) -> str:
    """Row numbers as a phrase: "rows 2 and 5"."""
    return f"{'rows' if len(lines) > 1 else 'row'} {listed(lines, most=most)}"

"""Messages and errors, as data. Their sentences are in presentation/messages, under each one's kind."""

from os import PathLike
from typing import Any, Self


class Message:
    """Something to tell the user. Code looks at its `kind` and `details`, and `str` puts it into words."""

    def __init__(self, kind: str, /, **details: Any) -> None:
        self.kind, self.details = kind, details
        self.advice: list[Message] = []

    def advising(self, *advice: Message) -> Self:
        """Add what to do about it, where only the caller knows."""
        self.advice += advice
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.kind!r}, **{self.details!r})"

    def __str__(self) -> str:
        # The one import that points up: a traceback, or a program that prints an error, must show a sentence.
        from kbshell.presentation.messages.catalogue import worded

        return " ".join([worded(self.kind, self.details), *map(str, self.advice)])


class Error(Message, Exception):
    """Bad input or a missing prerequisite.

    Pickling calls the class again with the positional arguments, so a subclass must require no others.
    """


class AnswerError(Error):
    """An answer, question or category that the knowledge base doesn't have."""


class FileError(Error):
    """A fault in a file, at a `place` if one is known."""

    def __init__(self, path: str | PathLike[str], kind: str, place: Message | None = None, /, **details: Any) -> None:
        super().__init__(kind, **details)
        self.path, self.place = path, place

    @classmethod
    def caused_by(cls, path: str | PathLike[str], cause: Message, place: Message | None = None) -> Self:
        return cls(path, cause.kind, place, **cause.details).advising(*cause.advice)

    @property
    def cause(self) -> Message:
        """What is wrong, without where."""
        return Message(self.kind, **self.details).advising(*self.advice)

    @property
    def line(self) -> int | None:
        return self.place.details.get("line") if self.place else None

    def __str__(self) -> str:
        where = Message("place_in_file", path=self.path, place=self.place) if self.place else self.path
        return str(Message("located", where=where, cause=self.cause))


def at_line(line: int) -> Message:
    return Message("line", line=line)


def at_rows(*rows: int) -> Message:
    """Rows as a spreadsheet numbers them."""
    return Message("rows", rows=rows)

"""kb.toml: the form and the learning method."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec

from kbshell.errors import Error, FileError, at_line
from kbshell.model.definition import Form, Method, method_named
from kbshell.storage.schema import Entry, FormEntry, Invalid, KeyPath, QuestionEntry, check_format, convert, form_of

FORMAT = 2
"""In format 1, references are complete answer sets, in which a blank or a dash is don't know."""
_ENDLESS_KEY = re.compile(r"(?:\.[^.,\n]++){200}")


class LearningEntry(Entry, kw_only=True):
    method: str = ""
    c: Annotated[float, msgspec.Meta(ge=0.0001, le=100)] = Method.c
    passes: Annotated[int, msgspec.Meta(ge=1, le=100_000)] | None = None
    seed: Annotated[int, msgspec.Meta(ge=0)] = Method.seed


class Settings(FormEntry, kw_only=True):
    format: Literal[1, 2]
    learning: LearningEntry = msgspec.field(default_factory=LearningEntry)


_KEYS = [key for shape in (Settings, LearningEntry, QuestionEntry) for key in shape.__struct_fields__]


class Parsed(NamedTuple):
    form: Form
    method: Method
    format: int


def parse_settings(text: str, path: Path) -> Parsed:
    try:
        if _ENDLESS_KEY.search(text):  # tomllib takes quadratic time over one.
            raise RecursionError
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(error, text, path) from None
    except RecursionError, ValueError:
        raise FileError(path, "toml_too_deep") from None
    try:
        check_format(data, FORMAT)
        settings = convert(data, Settings, _KEYS)
        learning = settings.learning
        try:
            method = method_named(learning.method)
        except Error as error:
            raise Invalid(("learning", "method"), error.kind, **error.details) from None
        return Parsed(form_of(settings), Method(method, learning.c, learning.passes, learning.seed), settings.format)
    except Invalid as invalid:
        raise FileError.caused_by(path, invalid, at_line(_line_of(text, invalid.keys))) from None


def _syntax_error(error: tomllib.TOMLDecodeError, text: str, path: Path) -> FileError:
    cause, _, at = str(error).rpartition(" (at ")
    line = int(found[1]) if (found := re.match(r"line (\d+)", at)) else len(text.splitlines())
    written = text.split("\n")[line - 1].strip()
    return FileError(path, "toml_syntax", at_line(line), reason=cause[0].lower() + cause[1:], written=written[:60])


def _line_of(text: str, keys: KeyPath) -> int:
    """The line that sets a key, or its nearest parent.

    tomllib keeps no positions. So this renames each line that sets a key of that name, and sees where that lands.
    """
    if not keys:
        return 1
    *parents, last = keys
    if isinstance(last, int):
        starts = list(re.finditer(rf"(?m)^[ \t]*\[\[\s*{parents[-1]}\s*\]\]", text))
        return text.count("\n", 0, starts[last].start()) + 1 if last < len(starts) else _line_of(text, keys[:-1])
    pattern = re.compile(rf"""(^[ \t]*\[*|[{{,][ \t]*)["']?{re.escape(last)}["']?(?=[ \t]*[=\].])""")
    numbered = (pattern.sub(rf"\g<1>__{n}", line, count=1) for n, line in enumerate(text.split("\n"), 1))
    try:
        section = tomllib.loads("\n".join(numbered))
        for key in parents:
            section = section[key]  # type: ignore[index]
        return next(int(key[2:]) for key in section if re.fullmatch(r"__\d+", key))
    except tomllib.TOMLDecodeError, LookupError, StopIteration:
        return _line_of(text, keys[:-1])

"""kb.toml: the form and the learning method."""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from kbshell.errors import Error, FileError, at_line
from kbshell.model.definition import Form, Method, method_named
from kbshell.model.points import points_fault
from kbshell.model.scale import Scale
from kbshell.storage import disk
from kbshell.storage.folders import SETTINGS, exists, knowledge_bases_in
from kbshell.storage.schema import (
    Entry,
    FormEntry,
    Invalid,
    KeyPath,
    QuestionEntry,
    check_format,
    check_points,
    convert,
    form_of,
)

FORMAT = 2
"""In format 1, references are complete answer sets, in which a blank or a dash is don't know."""
_ENDLESS_KEY = re.compile(r"(?:\.[^.,\n]++){200}")


class LearningEntry(Entry, kw_only=True):
    method: str = ""
    c: Annotated[float, msgspec.Meta(ge=0.0001, le=100)] = Method.c
    passes: Annotated[int, msgspec.Meta(ge=1, le=100_000)] | None = None
    seed: Annotated[int, msgspec.Meta(ge=0)] = Method.seed
    cuts: list[float] = []


class Settings(FormEntry, kw_only=True):
    format: Literal[1, 2]
    learning: LearningEntry = msgspec.field(default_factory=LearningEntry)


_KEYS = [key for shape in (Settings, LearningEntry, QuestionEntry) for key in shape.__struct_fields__]


class Parsed(NamedTuple):
    form: Form
    method: Method
    format: int


class Part(NamedTuple):
    """What a knowledge base needs to know of one that answers a question for it."""

    form: Form
    scale: Scale | None

    def question_keys(self, folder: Path) -> dict[str, Any]:
        """What it gives that question."""
        scale = self.scale
        return {
            "text": self.form.title or folder.name,
            "options": list(self.form.categories),
            "ordered": scale is not None,
            "better": "" if scale is None else "higher" if scale.best_is_last else "lower",
        }


def parse_settings(text: str, path: Path, open_part: Callable[[Path], Part]) -> Parsed:
    with _reading(text, path) as data:
        for q, folder in _part_folders(data, path.parent).items():
            _fill_in(data, q, folder, open_part(folder))
        settings = convert(data, Settings, _KEYS)
        form = form_of(settings)
        return Parsed(form, _method(settings.learning, form), settings.format)


def part_folders(text: str, path: Path) -> list[Path]:
    """In the order of their questions."""
    with _reading(text, path) as data:
        return list(_part_folders(data, path.parent).values())


@contextmanager
def _reading(text: str, path: Path) -> Iterator[dict[str, Any]]:
    """Gives the file's data, and names the line of any fault that is found in it."""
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
        yield data
    except Invalid as invalid:
        raise FileError.caused_by(path, invalid, at_line(_line_of(text, invalid.keys))) from None


def _part_folders(data: dict[str, Any], folder: Path) -> dict[int, Path]:
    """By question. Each lies strictly inside the folder, so that no part can lead back to it."""
    found: dict[int, Path] = {}
    questions = data.get("questions")
    for q, entry in enumerate(questions if isinstance(questions, list) else ()):
        if not (isinstance(entry, dict) and entry.get("kind") == "verdict"):
            continue
        keys, name = ("questions", q, "of"), entry.get("of")
        if not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise Invalid(keys, "part_unnamed")
        with disk.reporting(folder / SETTINGS):
            part, whole = (folder / name).resolve(), folder.resolve()
            if whole.is_relative_to(part):
                raise Invalid(keys, "part_is_a_circle", name=name)
            if not part.is_relative_to(whole):
                raise Invalid(keys, "part_outside", name=name)
            if not exists(part):
                raise Invalid(keys, "part_missing", name=name, known=[each.name for each in knowledge_bases_in(folder)])
        if (inside := folder / part.relative_to(whole)) in found.values():
            raise Invalid(keys, "part_twice", name=name)
        found[q] = inside
    return found


def _fill_in(data: dict[str, Any], q: int, folder: Path, part: Part) -> None:
    """A part gives its question its options, and by default its text. The first lends its categories to a knowledge
    base that names none."""
    entry, names, scale = data["questions"][q], part.form.categories, part.scale
    if "options" in entry:
        raise Invalid(("questions", q, "options"), "part_with_options")
    data["questions"][q] = part.question_keys(folder) | entry
    if "categories" not in data:
        data["categories"] = list(names)
        if scale and data.setdefault("ranked", True):
            data.setdefault("best", names[scale.best])


def _method(entry: LearningEntry, form: Form) -> Method:
    try:
        name = method_named(entry.method)
    except Error as error:
        raise Invalid(("learning", "method"), error.kind, **error.details) from None
    check_points(entry.cuts, ("learning", "cuts"))
    if name == "points" and (fault := points_fault(form, entry.cuts)):
        raise Invalid(("learning", "cuts" if fault.kind == "bad_cuts" else "method"), fault.kind, **fault.details)
    return Method(name, entry.c, entry.passes, entry.seed, tuple(entry.cuts))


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

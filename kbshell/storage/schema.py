"""The stored shape of a form, which kb.toml and snapshots share, and the checks on it."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import asdict
from functools import cache
from itertools import chain, count, pairwise
from typing import Any, TypeVar

import msgspec

from kbshell.errors import Error, near_miss, quoted
from kbshell.model import words
from kbshell.model.definition import Form, Publishable
from kbshell.model.questions import Kind, Question, Source

MOST_QUESTIONS = 5_000
MOST_CATEGORIES = 1_000
MOST_OPTIONS = 500
OWN_COLUMNS = ("name", "category", "note")

_FILLER = frozenset(
    re.split(
        " ",
        "a an and any are at be been by can did do does ever for has have how in is it its of on or the "
        "there this to was were what when which will with would you your ли у вас вы в на и есть",
    )
)

KeyPath = tuple[str | int, ...]
T = TypeVar("T")


class Invalid(Exception):
    """A fault at some key of a stored structure. Whoever read the file adds its name and the line."""

    def __init__(self, keys: KeyPath, cause: str) -> None:
        self.keys, self.cause = keys, cause


class Entry(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class QuestionEntry(Entry, kw_only=True):
    id: str
    text: str
    help: str = ""
    kind: Kind = "yes/no"
    options: list[str | int] = []
    bands: list[float] = []
    decimal: words.Decimal = ""
    column: str = ""
    tick: str = ""
    cross: str = ""
    group: str = ""
    item: str = ""
    separator: str = ""
    unit: str = ""


class FormEntry(Entry, kw_only=True):
    title: str = ""
    categories: list[str | int]
    ranked: bool = False
    dont_know: list[str] = []
    category_column: str = ""
    publish: list[Publishable] = []
    questions: list[QuestionEntry]


def convert(data: Any, shape: type[T], keys_known: Sequence[str] = ()) -> T:
    """Plain data as `shape`, or Invalid in words for someone who doesn't program."""
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        cause, _, at = str(error).partition(" - at `$")
        keys: KeyPath = tuple(int(key) if key.isdigit() else key for key in re.findall(r"\w+", at))
        if unknown := re.search("unknown field `(.*)`", cause):
            hint = near_miss(unknown[1], keys_known) or " Remove it, or move it to the section that it belongs in."
            raise Invalid((*keys, unknown[1]), f"{quoted(unknown[1])} is not a setting here.{hint}") from None
        if missing := re.search("missing required field `(.*)`", cause):
            raise Invalid(keys, f"`{missing[1]}` is missing. Add it.") from None
        name = next((key for key in reversed(keys) if isinstance(key, str)), "the file")
        if "enum" in cause:
            hints = {"kind": 'use "yes/no", "choice" or "number"', "publish": 'list "names", "notes" or both'}
            cause = hints.get(name, cause.replace("enum ", ""))
        plain = {"str": "text in quotes", "int": "a whole number", "float": "a number", "bool": "true or false"}
        plain |= {"array": "a list in [brackets]", "object": "a section"}
        cause = re.sub(r"`(\w+)[^`]*`", lambda kind: plain.get(kind[1], kind[1]), cause.replace("int | str", "str"))
        raise Invalid(keys, f"`{name}` is wrong: {cause[0].lower()}{cause[1:]}.") from None


def to_plain(value: Any) -> Any:
    """An entry as JSON data, without the fields that have their defaults."""
    if isinstance(value, list) and value and isinstance(value[0], Entry):
        return list(map(to_plain, value))
    if not isinstance(value, Entry):
        return value
    fields = ((name, getattr(value, name), default) for name, default in _defaults(type(value)).items())
    return {name: to_plain(content) for name, content, default in fields if content != default}


@cache
def _defaults(shape: type[Entry]) -> dict[str, object]:
    fields = msgspec.structs.fields(shape)
    return {f.name: f.default if f.default_factory is msgspec.NODEFAULT else f.default_factory() for f in fields}


def check_format(data: Any, newest: int) -> None:
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > newest:
        raise Invalid(("format",), f"it has format {version}, from a newer kbshell. Upgrade kbshell to open it.")


def is_id(text: str) -> bool:
    """Whether the text can name a question in a rule without quotes, and a column in references.csv."""
    plain = bool(re.fullmatch(r"[^\W\d_]\w*", text)) and text == words.fold(text)
    return plain and text not in OWN_COLUMNS


def make_id(text: str, taken: Collection[str]) -> str:
    """A short id for a question's text, which is none of the `taken` ones."""
    if is_id(text) and text not in taken:
        return text
    spaced = re.sub(r"<[^>]*>|(?<=[a-z])(?=[A-Z])", " ", text)
    parts = re.findall(r"[^\W_]+", words.fold(spaced).replace("'", ""))
    telling = [part for part in parts if part not in _FILLER] if len(parts) > 3 else parts
    kept = (telling or parts)[:4]
    while kept[1:] and len("_".join(kept)) > 24:
        kept.pop()
    base = "_".join(kept)[:24]
    base = base if is_id(base + "_") else f"q{base}"
    candidates = chain([base], (f"{base}_{n}" for n in count(2)))
    return next(id for id in candidates if is_id(id) and id not in taken)


def form_of(entry: FormEntry) -> Form:
    categories = _names(entry.categories, ("categories",), 2, MOST_CATEGORIES)
    if not 1 <= len(entry.questions) <= MOST_QUESTIONS:
        raise Invalid(("questions",), f"there must be 1 to {MOST_QUESTIONS:,} questions.")
    questions: dict[str, Question] = {}
    for q, question in enumerate(entry.questions):
        if question.id in questions:
            raise Invalid(("questions", q, "id"), f"two questions have the id {question.id}. Rename one.")
        questions[question.id] = _question(question, ("questions", q), tuple(entry.dont_know))
    title, asked = words.tidy(entry.title), tuple(questions.values())
    return Form(title, categories, asked, entry.ranked, entry.category_column, tuple(entry.publish))


def checked(form: Form) -> Form:
    """The form as it would be after saving and loading. Raises Error if it wouldn't load."""
    try:
        return form_of(entry_of(form))
    except Invalid as invalid:
        raise Error(invalid.cause[0].upper() + invalid.cause[1:]) from None


def entry_of(form: Form) -> FormEntry:
    questions = [
        QuestionEntry(
            id=question.id,
            text=question.text,
            help=question.help,
            kind=question.kind,
            options=list(question.choices),
            bands=list(question.bands),
            decimal=question.decimal,
            **asdict(question.source),
        )
        for question in form.questions
    ]
    return FormEntry(
        title=form.title,
        categories=list(form.categories),
        ranked=form.ranked,
        category_column=form.category_column,
        publish=list(form.publish),
        dont_know=[word for question in form.questions[:1] for word in question.dont_know],
        questions=questions,
    )


def _question(entry: QuestionEntry, keys: KeyPath, dont_know: tuple[str, ...]) -> Question:
    if not is_id(entry.id):
        raise Invalid(
            (*keys, "id"),
            f"{quoted(entry.id)} can't be an id. Start with a letter, use lower-case letters, digits and _, "
            "and avoid name, category and note.",
        )
    if not entry.text.strip():
        raise Invalid((*keys, "text"), "the question has no text. Write what is asked.")
    for key, kind in (("options", "choice"), ("bands", "number")):
        if getattr(entry, key) and entry.kind != kind:
            raise Invalid((*keys, key), f'only a {kind} question has {key}. Add kind = "{kind}".')
    choices = _names(entry.options, (*keys, "options"), 2, MOST_OPTIONS) if entry.kind == "choice" else ()
    if {words.DONT_KNOW, "?"} & set(map(words.fold, choices)):
        raise Invalid((*keys, "options"), "don't know is always allowed, so it can't be an option. Remove it.")
    if (entry.tick or entry.cross or entry.item) and entry.kind != "yes/no":
        raise Invalid((*keys, "kind"), "only a yes/no question can have a `tick` or an `item`.")
    if entry.item and not entry.separator:
        raise Invalid((*keys, "item"), 'an `item` needs a `separator`, such as ";".')
    rising = all(map(math.isfinite, entry.bands)) and all(a < b for a, b in pairwise(entry.bands))
    if not rising or len(entry.bands) >= MOST_OPTIONS:
        raise Invalid((*keys, "bands"), f"`bands` must be fewer than {MOST_OPTIONS} numbers, in rising order.")
    return Question(
        id=entry.id,
        text=words.tidy(entry.text),
        kind=entry.kind,
        help=entry.help.strip(),
        choices=choices,
        bands=tuple(entry.bands),
        decimal=entry.decimal,
        dont_know=dont_know,
        source=Source(**{name: getattr(entry, name) for name in Source.__dataclass_fields__}),
    )


def _names(given: Sequence[str | int], keys: KeyPath, least: int, most: int) -> tuple[str, ...]:
    if not least <= len(given) <= most:
        raise Invalid(keys, f"there must be {least} to {most:,} {keys[-1]}.")
    names: dict[str, str] = {}
    for name in (words.tidy(str(item)) for item in given):
        if not name or "\0" in name or words.fold(name) in names:
            raise Invalid(keys, f"the {keys[-1]} must be distinct and not blank, and {quoted(name)} isn't.")
        names[words.fold(name)] = name
    return tuple(names.values())

"""The stored shape of a form, which kb.toml and snapshots share, and the checks on it."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cache
from graphlib import CycleError
from itertools import chain, count, pairwise
from typing import Any, Literal

import msgspec

from kbshell.errors import AnswerError, Error
from kbshell.model import words
from kbshell.model.categories import Categories
from kbshell.model.cell_text import read_cell
from kbshell.model.definition import Form, Mode, Publishable, language_named
from kbshell.model.points import DECIMALS
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Kind, Question, Source

MOST_QUESTIONS = 5_000
MOST_CATEGORIES = 1_000
MOST_OPTIONS = 500
MOST_POINTS = 1_000_000
OWN_COLUMNS = ("name", "category", "note")
PRIORITY = "priority"

_FILLER = frozenset(
    re.split(
        " ",
        "a an and any are at be been by can did do does ever for has have how in is it its of on or the "
        "there this to was were what when which will with would you your ли у вас вы в на и есть",
    )
)

_WRONG_WORD = {"kind": "wrong_kind", "publish": "wrong_publish", "mode": "wrong_mode"}
KEYS_OF_A_KIND = {"options": "choice", "ordered": "choice", "bands": "number", "min": "number", "max": "number"}

KeyPath = tuple[str | int, ...]
Written = str | bool | float
"""A cell in kb.toml, where it needn't be in quotes."""


class Invalid(Error):
    """A fault at some key of a stored structure. Whoever read the file adds its name and the line."""

    def __init__(self, keys: KeyPath, kind: str, /, **details: Any) -> None:
        super().__init__(kind, **details)
        self.keys = keys


class Entry(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class QuestionEntry(Entry, kw_only=True):
    id: str
    text: str
    help: str = ""
    kind: Literal["yes/no", "choice", "number", "verdict"] = "yes/no"
    of: str = ""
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
    normal: Written = ""
    ordered: bool = False
    ask_if: dict[str, Written] = {}
    cost: float = 1
    min: float | None = None
    max: float | None = None
    better: Written = ""
    advice: str = ""
    fixed: bool = False
    points: list[float] = []


_BARE_QUESTION = QuestionEntry(id="", text="")


class FormEntry(Entry, kw_only=True):
    title: str = ""
    categories: list[str | int]
    ranked: bool = False
    best: str | int = ""
    language: str = ""
    dont_know: list[str] = []
    category_column: str = ""
    publish: list[Publishable] = []
    strict: bool = False
    mode: Mode = "settled"
    hide_candidates: bool = False
    advice: dict[str, str] = {}
    formerly: dict[str, list[str]] = {}
    questions: list[QuestionEntry]


def convert[T](data: Any, shape: type[T], keys_known: Sequence[str] = ()) -> T:
    """Plain data as `shape`, or Invalid. msgspec tells what is wrong, and where, only in the text of its error."""
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        reason, _, at = str(error).partition(" - at `$")
        keys: KeyPath = tuple(int(key) if key.isdigit() else key for key in re.findall(r"\w+", at))
        if unknown := re.search("unknown field `(.*)`", reason):
            raise Invalid((*keys, unknown[1]), "no_setting", name=unknown[1], known=keys_known) from None
        if missing := re.search("missing required field `(.*)`", reason):
            raise Invalid(keys, "missing_setting", name=missing[1]) from None
        name = next((key for key in reversed(keys) if isinstance(key, str)), "")
        if "enum" in reason and name in _WRONG_WORD:
            raise Invalid(keys, _WRONG_WORD[name]) from None
        raise Invalid(keys, "wrong_setting", name=name, reason=reason) from None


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
        raise Invalid(("format",), "newer_format", format=version)


def priority_column(form: Form) -> str:
    """The header of the references' priorities, which gives way to a question of that name."""
    is_taken = any(PRIORITY in (q.id, words.fold(q.text), words.fold(q.source.column)) for q in form.questions)
    return f"row {PRIORITY}" if is_taken else PRIORITY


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
    categories = Categories(
        _names(entry.categories, ("categories",), MOST_CATEGORIES), entry.ranked, entry.category_column
    )
    formerly = ((name, tuple(earlier)) for name, earlier in entry.formerly.items() if name in categories.names)
    categories = replace(categories, formerly=tuple(formerly))
    if entry.best != "":
        with _at("best"):
            categories = replace(categories, best=categories.spelled(str(entry.best)))
        if categories.best not in (categories[0], categories[-1]):
            raise Invalid(("best",), "best_not_an_end", first=categories[0], last=categories[-1])
    if not 1 <= len(entry.questions) <= MOST_QUESTIONS:
        raise Invalid(("questions",), "question_count", most=MOST_QUESTIONS)
    questions: dict[str, Question] = {}
    for q, question in enumerate(entry.questions):
        if question.id in questions:
            raise Invalid(("questions", q, "id"), "repeated_id", id=question.id)
        questions[question.id] = _question(question, ("questions", q), tuple(entry.dont_know))
    questionnaire = Questionnaire(questions.values())
    _check_cells(questionnaire)
    advice = []
    for name, text in entry.advice.items():
        with _at("advice", name):
            advice.append((categories.spelled(name), text.strip()))
    with _at("language"):
        language = entry.language and language_named(entry.language)
    title, said = words.tidy(entry.title), tuple(pair for pair in advice if pair[1])
    return Form(
        title,
        categories,
        questionnaire.with_ends(()),
        tuple(entry.publish),
        entry.strict,
        entry.mode,
        said,
        entry.hide_candidates,
        language,
    )


@contextmanager
def _at(*keys: str | int) -> Iterator[None]:
    try:
        yield
    except AnswerError as error:
        raise Invalid(keys, error.kind, **error.details).advising(*error.advice) from None


def _check_cells(questions: Questionnaire) -> None:
    """Those that kb.toml holds: normal answers, and premises."""
    for q, question in enumerate(questions):
        cells = [("normal", question.id, question.normal)] * bool(question.normal)
        for key, id, text in [*cells, *(("ask_if", id, text) for id, text in question.ask_if)]:
            with _at("questions", q, key):
                cell = read_cell(questions.named(id), text)
                if not cell.parts or cell.frequency or words.DONT_KNOW in cell.parts:
                    raise AnswerError("not_real_answers", key=key, text=text)
    try:
        questions.conditions  # noqa: B018
    except CycleError as error:
        cycle = error.args[1][1:]
        ids = [questions[q].id for q in cycle]
        raise Invalid(("questions", cycle[0], "ask_if"), "circular_premises", questions=ids) from None


def checked(form: Form) -> Form:
    """The form as it would be after saving and loading. Raises Error if it wouldn't load."""
    try:
        return form_of(entry_of(form))
    except Invalid as invalid:
        raise Error("invalid_form", cause=invalid) from None


def entry_of(form: Form) -> FormEntry:
    questions = [
        QuestionEntry(
            id=question.id,
            text=question.text,
            help=question.help,
            kind="verdict" if question.of else question.kind,
            of=question.of,
            options=list(question.choices),
            bands=list(question.bands),
            decimal=question.decimal,
            unit=question.unit,
            normal=question.normal,
            ordered=question.ordered,
            ask_if=dict(question.ask_if),
            cost=question.cost,
            min=question.min,
            max=question.max,
            better=question.better,
            advice=question.advice,
            fixed=question.fixed,
            points=list(question.points),
            **asdict(question.source),
        )
        for question in form.questions
    ]
    return FormEntry(
        title=form.title,
        categories=list(form.categories),
        ranked=form.categories.ranked,
        best=form.categories.best,
        language=form.language,
        category_column=form.categories.column,
        publish=list(form.publish),
        strict=form.strict,
        mode=form.mode,
        hide_candidates=form.hide_candidates,
        advice=dict(form.advice),
        formerly={name: list(earlier) for name, earlier in form.categories.formerly},
        dont_know=[word for question in form.questions[:1] for word in question.dont_know],
        questions=questions,
    )


def _question(entry: QuestionEntry, keys: KeyPath, dont_know: tuple[str, ...]) -> Question:
    if not is_id(entry.id):
        raise Invalid((*keys, "id"), "bad_id", id=entry.id)
    if not entry.text.strip():
        raise Invalid((*keys, "text"), "no_question_text")
    if entry.of and entry.kind != "verdict":
        raise Invalid((*keys, "of"), "key_of_other_kind", key="of", needs="verdict")
    kind: Kind = "choice" if entry.kind == "verdict" else entry.kind
    for key, needed in KEYS_OF_A_KIND.items():
        if getattr(entry, key) != getattr(_BARE_QUESTION, key) and kind != needed:
            raise Invalid((*keys, key), "key_of_other_kind", key=key, needs=needed)
    choices = _names(entry.options, (*keys, "options"), MOST_OPTIONS) if kind == "choice" else ()
    if {words.DONT_KNOW, "?"} & set(map(words.fold, choices)):
        raise Invalid((*keys, "options"), "dont_know_as_option")
    if (entry.tick or entry.cross or entry.item) and entry.kind != "yes/no":
        raise Invalid((*keys, "kind"), "tick_of_other_kind")
    if entry.item and not entry.separator:
        raise Invalid((*keys, "item"), "item_without_separator")
    rising = all(map(math.isfinite, entry.bands)) and all(a < b for a, b in pairwise(entry.bands))
    if not rising or len(entry.bands) >= MOST_OPTIONS:
        raise Invalid((*keys, "bands"), "bad_bands", most=MOST_OPTIONS)
    if not 0 < entry.cost < math.inf:
        raise Invalid((*keys, "cost"), "bad_cost")
    limits = [limit for limit in (entry.min, entry.max) if limit is not None]
    if not all(map(math.isfinite, limits)) or limits != sorted(set(limits)):
        raise Invalid((*keys, "min" if entry.max is None else "max"), "bad_limits")
    question = Question(
        id=entry.id,
        text=words.tidy(entry.text),
        kind=kind,
        help=entry.help.strip(),
        choices=choices,
        bands=tuple(entry.bands),
        decimal=entry.decimal,
        dont_know=dont_know,
        source=Source(**{name: getattr(entry, name) for name in Source.__dataclass_fields__}),
        normal=_cell_text(entry.normal),
        ordered=entry.ordered,
        ask_if=tuple((words.fold(id), _cell_text(value)) for id, value in entry.ask_if.items()),
        cost=entry.cost,
        min=entry.min,
        max=entry.max,
        unit=entry.unit,
        better=words.fold(_cell_text(entry.better)),
        advice=entry.advice.strip(),
        fixed=entry.fixed,
        points=tuple(entry.points),
        of=entry.of,
    )
    _check_grading(question, keys)
    return question


def _check_grading(question: Question, keys: KeyPath) -> None:
    ends = (words.YES, words.NO) if question.is_binary else ("higher", "lower")
    if question.better and not question.ladder:
        raise Invalid((*keys, "better"), "better_without_order")
    if question.better not in ("", *ends):
        raise Invalid((*keys, "better"), "wrong_better", ends=ends)
    count = len(question.offered) or len(question.bands) + 1
    if question.points and len(question.points) != count:
        kind = "points_per_band" if question.takes_numbers else "points_per_option"
        raise Invalid((*keys, "points"), kind, count=count, options=question.offered)
    check_points(question.points, (*keys, "points"))


def check_points(points: Sequence[float], keys: KeyPath) -> None:
    if not all(abs(each) <= MOST_POINTS and round(each, DECIMALS) == each for each in points):
        raise Invalid(keys, "bad_figures", name=keys[-1], most=MOST_POINTS, decimals=DECIMALS)


def _cell_text(value: Written) -> str:
    if isinstance(value, bool):
        return words.YES if value else words.NO
    return words.tidy(value) if isinstance(value, str) else words.write_number(value)


def _names(given: Sequence[str | int], keys: KeyPath, most: int) -> tuple[str, ...]:
    """Categories or options."""
    are_options = keys[-1] == "options"
    if not 2 <= len(given) <= most:
        raise Invalid(keys, "option_count" if are_options else "category_count", most=most)
    names: dict[str, str] = {}
    for name in (words.tidy(str(item)) for item in given):
        if not name or "\0" in name or words.fold(name) in names:
            raise Invalid(keys, "option_not_distinct" if are_options else "category_not_distinct", name=name)
        names[words.fold(name)] = name
    return tuple(names.values())

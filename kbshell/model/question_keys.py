"""A question's keys as text, as they are typed at a prompt, on a command line or in a sheet."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, cast

from kbshell.errors import Error
from kbshell.model import words
from kbshell.model.questions import Question

KEYS = (
    "text",
    "help",
    "options",
    "normal",
    "ordered",
    "ask_if",
    "cost",
    "min",
    "max",
    "unit",
    "better",
    "advice",
    "fixed",
    "points",
)

FROM_THE_PART = ("options", "ordered", "better")
"""A verdict question has these from the knowledge base that answers it."""
_NEXT_PREMISE = re.compile(r"(?:[;,]| and) *(?=\w+ *=)")


def key_text(question: Question, key: str) -> str:
    """Empty where the key has its default."""
    if key == "options":
        return "; ".join(question.choices)
    value = getattr(question, key)
    if key == "ask_if":
        return "; ".join(f"{id} = {cell}" for id, cell in value)
    if key == "points":
        return numbers_text(value)
    if isinstance(value, bool):
        return words.YES if value else ""
    if value is None or (key, value) == ("cost", Question.cost):
        return ""
    return value if isinstance(value, str) else words.write_number(value)


def with_keys(question: Question, keys: Mapping[str, object]) -> Question:
    """Each value is its text, or a Python value. None, or no text, gives the key its default."""
    for key, value in keys.items():
        if key not in KEYS:
            raise Error("no_question_key", name=key, known=KEYS)
        if question.of and key in FROM_THE_PART:
            raise Error("key_from_the_part", key=key, part=question.of)
        given = "" if value is None else value.strip() if isinstance(value, str) else value
        if key == "options":
            question = question.with_choices(_options(question, given))
        else:
            question = replace(question, **{key: _value(question, key, given)})
    return question


def numbers_text(numbers: Iterable[float]) -> str:
    return "; ".join(map(words.write_number, numbers))


def numbers_in(key: str, given: object) -> tuple[float, ...]:
    """A list of them, or its text."""
    items = re.split(";" if ";" in given else ",", given.strip("[]")) if isinstance(given, str) else given
    return tuple(_number(key, item, "") for item in cast(Iterable[object], items) if str(item).strip())


def _value(question: Question, key: str, given: object) -> Any:
    if key == "ask_if":
        return _premises(given)
    if key == "points":
        return numbers_in(key, given)
    word = words.fold(str(given))
    if key in ("ordered", "fixed"):
        if word and words.yes_or_no(word) not in (words.YES, words.NO):
            raise Error("key_takes_yes_or_no", key=key, text=given)
        return words.yes_or_no(word) == words.YES
    if key not in ("cost", "min", "max"):
        return str(given)
    return _number(key, given, question.unit) if word else getattr(Question, key)


def _number(key: str, given: object, unit: str) -> float:
    number = words.read_number(words.without_unit(words.fold(str(given)), unit).replace(",", "."), ".")
    if number is None:
        raise Error("key_takes_a_number", key=key, text=given)
    return number


def _options(question: Question, given: object) -> tuple[str, ...]:
    """An option that the question has stays whole, whatever separators are in it."""
    if isinstance(given, str):
        own = re.compile("|".join(map(re.escape, sorted(question.choices, key=len, reverse=True))) or "$^")
        separator = ";" if ";" in own.sub("", given) else ","
        given = re.findall(rf"\s*((?:{own.pattern})(?=\s*(?:{separator}|$))|[^{separator}]+)", given)
    return tuple(filter(None, (words.tidy(str(option)) for option in cast(Iterable[object], given))))


def _premises(given: object) -> tuple[tuple[str, str], ...]:
    if isinstance(given, Mapping):
        return tuple((id, str(cell)) for id, cell in given.items())
    parts = [part.partition("=") for part in _NEXT_PREMISE.split(str(given)) if part.strip()]
    if not all(cell.strip() for *_, cell in parts):
        raise Error("bad_premises", text=given)
    return tuple((id.strip(), cell.strip()) for id, _, cell in parts)

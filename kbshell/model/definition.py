"""A knowledge base as its author wrote it, before any training."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, cast, get_args

from kbshell.errors import Error
from kbshell.model import words
from kbshell.model.categories import Categories
from kbshell.model.descriptions import References
from kbshell.model.outcome import Leaders, Outcome
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Question
from kbshell.model.rows import Examples

Publishable = Literal["names", "notes"]
Mode = Literal["settled", "quick", "all"]
TEXTBOOK_METHODS = ("classic", "absolute", "prototype", "discriminant", "bayes")
"""These take only complete answer sets, and their scores alone decide."""
METHODS = ("margin", "graded", *TEXTBOOK_METHODS)


@dataclass(frozen=True)
class Form:
    """A questionnaire, and the categories that it is asked for: all that is needed to read answers, tables and rules.

    `publish` lists which of the expert's own words visitors, and files made to be sent, may have. With `strict`, the
    references are a key, and scores never choose. `advice` pairs categories with what to do about them.
    With `hide_candidates`, respondents aren't told which categories are leading while they answer.
    """

    title: str
    categories: Categories
    questions: Questionnaire
    publish: tuple[Publishable, ...] = ()
    strict: bool = False
    mode: Mode = "settled"
    advice: tuple[tuple[str, str], ...] = ()
    hide_candidates: bool = False

    def outcome(self, leaders: Leaders) -> Outcome:
        return Outcome.led_by([self.categories[c] for c in leaders], self.strict)

    def with_questions(self, questions: Iterable[Question]) -> Form:
        return replace(self, questions=Questionnaire(questions))

    def with_categories(self, names: Iterable[str]) -> Form:
        return replace(self, categories=replace(self.categories, names=tuple(names)))


@dataclass(frozen=True)
class Method:
    """A learning method's name and parameters. None and "" stand for the defaults."""

    name: str = ""
    c: float = 0.05
    passes: int | None = None
    seed: int = 0


def method_named(name: str) -> str:
    """A method's name as kbshell spells it."""
    if name and words.fold(name) not in METHODS:
        raise Error("no_method", name=name, known=METHODS)
    return words.fold(name)


def mode_named(name: str) -> Mode:
    if name not in get_args(Mode):
        raise Error("no_mode", name=name, known=get_args(Mode))
    return cast(Mode, name)


@dataclass(frozen=True, eq=False)
class Definition:
    """All that a knowledge base's files say. `rules` is the text of rules.pl.

    A test that expects no verdict has NO_CATEGORY. Where tests.csv can't be read, there are none, and a `tests_fault`.
    """

    form: Form
    method: Method
    references: References
    cases: Examples
    tests: Examples
    rules: str = ""
    tests_fault: Error | None = None

    @classmethod
    def blank(cls, form: Form) -> Definition:
        nothing = Examples.none(form.questions)
        return cls(form, Method(), References.none(form.questions), nothing, nothing)

    def with_method(self, name: str) -> Definition:
        return replace(self, method=replace(self.method, name=name))

    @property
    def is_textbook(self) -> bool:
        return self.method.name in TEXTBOOK_METHODS and not self.form.strict

    @cached_property
    def typical_references(self) -> Examples:
        return self.references.typical(self.form.questions)

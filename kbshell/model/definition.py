"""A knowledge base as its author wrote it, before any training."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from kbshell.errors import Error
from kbshell.model import words
from kbshell.model.categories import Categories
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Question
from kbshell.model.rows import Examples

Publishable = Literal["names", "notes"]
METHODS = ("margin", "graded", "classic", "absolute", "prototype", "discriminant", "bayes")


@dataclass(frozen=True)
class Form:
    """A questionnaire, and the categories that it is asked for: all that is needed to read answers, tables and rules.

    `publish` lists which of the expert's own words visitors, and files made to be sent, may have.
    """

    title: str
    categories: Categories
    questions: Questionnaire
    publish: tuple[Publishable, ...] = ()

    def with_questions(self, questions: Iterable[Question]) -> "Form":
        return replace(self, questions=Questionnaire(questions))

    def with_categories(self, names: Iterable[str]) -> "Form":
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


@dataclass(frozen=True, eq=False)
class Definition:
    """All that a knowledge base's files say. `rules` is the text of rules.pl."""

    form: Form
    method: Method
    references: Examples
    cases: Examples
    rules: str = ""

    @classmethod
    def blank(cls, form: Form) -> "Definition":
        return cls(form, Method(), Examples.none(form.questions), Examples.none(form.questions))

    def with_method(self, name: str) -> "Definition":
        return replace(self, method=replace(self.method, name=name))

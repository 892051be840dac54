"""A knowledge base as its author wrote it, before any training."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, cast, get_args

from kbshell.errors import AnswerError, Error
from kbshell.model import words
from kbshell.model.categories import Categories
from kbshell.model.descriptions import References
from kbshell.model.outcome import Leaders, Outcome
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Question
from kbshell.model.rows import Examples
from kbshell.speaking import languages

Publishable = Literal["names", "notes"]
Mode = Literal["settled", "quick", "all"]
TEXTBOOK_METHODS = ("classic", "absolute", "prototype", "discriminant", "bayes")
"""These take only complete answer sets, and their scores alone decide."""
LEARNED_METHODS = ("margin", "graded", *TEXTBOOK_METHODS)
METHODS = (*LEARNED_METHODS, "points")


@dataclass(frozen=True)
class Form:
    """A questionnaire, and the categories that it is asked for: all that is needed to read answers, tables and rules.

    `publish` lists which of the expert's own words visitors, and files made to be sent, may have. With `strict`, the
    references are a key, and scores never choose. `advice` pairs categories with what to do about them.
    With `hide_candidates`, respondents aren't told which categories are leading while they answer.
    `language` is that of all that they see, if it isn't English.
    """

    title: str
    categories: Categories
    questions: Questionnaire
    publish: tuple[Publishable, ...] = ()
    strict: bool = False
    mode: Mode = "settled"
    advice: tuple[tuple[str, str], ...] = ()
    hide_candidates: bool = False
    language: str = ""

    def outcome(self, leaders: Leaders) -> Outcome:
        return Outcome.led_by([self.categories[c] for c in leaders], self.strict)

    @property
    def parts(self) -> list[Question]:
        """The questions that other knowledge bases answer."""
        return [question for question in self.questions if question.of]

    def with_questions(self, questions: Iterable[Question]) -> Form:
        return replace(self, questions=Questionnaire(questions))

    def with_categories(self, names: Iterable[str]) -> Form:
        """The best grade stays at its end of the scale."""
        old, new = self.categories, tuple(names)
        best = old.best and new[0 if old.best == old.names[0] else -1]
        return replace(self, categories=replace(old, names=new, best=best))


@dataclass(frozen=True)
class Method:
    """A learning method's name and parameters. None and "" stand for the defaults.

    Under `points`, each of the `cuts` is the least total of one more category.
    """

    name: str = ""
    c: float = 0.05
    passes: int | None = None
    seed: int = 0
    cuts: tuple[float, ...] = ()


def method_named(name: str) -> str:
    """A method's name as kbshell spells it."""
    if name and words.fold(name) not in METHODS:
        raise Error("no_method", name=name, known=METHODS)
    return words.fold(name)


def language_named(name: str) -> str:
    if words.fold(name) not in languages():
        raise AnswerError("no_language", name=name, known=languages())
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
        """Whether references are only complete answer sets, to check the scores against."""
        return self.is_by_points or (self.method.name in TEXTBOOK_METHODS and not self.form.strict)

    @property
    def is_by_points(self) -> bool:
        return self.method.name == "points"

    @property
    def without_examples(self) -> list[str]:
        """The categories that have neither a reference nor a case, unless points decide."""
        shown = {*self.references.categories.tolist(), *self.cases.categories.tolist()}
        return [] if self.is_by_points else [name for c, name in enumerate(self.form.categories) if c not in shown]

    @cached_property
    def typical_references(self) -> Examples:
        return self.references.typical(self.form.questions)

"""Changes to a definition that keep its form, references and cases in step."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from kbshell.model.bands import keeping_apart, rebanded
from kbshell.model.definition import Definition, Form
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.rows import Examples, Rows, lines_for
from kbshell.model.words import DONT_KNOW


def with_examples(definition: Definition, references: Examples, cases: Examples | None = None) -> Definition:
    """Other examples, numbered as their files will have them, and any further bands that they need."""
    form = keeping_apart(definition.form, references)
    references = _numbered(rebanded(form, references))
    cases = definition.cases if cases is None else _numbered(cases)
    return replace(
        definition, form=form, references=references, cases=cases if form == definition.form else rebanded(form, cases)
    )


def _numbered(examples: Examples) -> Examples:
    return replace(examples, lines=lines_for(len(examples)))


def with_categories_of(definition: Definition, form: Form) -> Definition:
    """Take a form that has the same questions, and the same categories and more, in any order."""
    position = np.array([form.categories.position(name) for name in definition.form.categories])
    references, cases = (
        part if (position == np.arange(len(position))).all() else replace(part, categories=position[part.categories])
        for part in (definition.references, definition.cases)
    )
    return replace(definition, form=form, references=references, cases=cases)


def carried(rows: Rows, before: Questionnaire, after: Questionnaire, origins: Mapping[str, str]) -> Rows:
    """The same answers under other questions. `origins` maps ids to earlier ones; a new question is don't know."""

    unknown = np.zeros(len(rows), np.intp)
    columns = [
        rows.select([before.positions[origins[question.id]]])
        if question.id in origins
        else Rows.of([question], [[DONT_KNOW]]).take(unknown)
        for question in after
    ]
    return Rows.beside(columns).banded(after)


def with_questions(definition: Definition, form: Form) -> Definition:
    """Take a form with more questions, or fewer."""
    before = definition.form.questions
    kept = {id: id for id in before.positions}
    references, cases = (
        replace(part, rows=carried(part.rows, before, form.questions, kept))
        for part in (definition.references, definition.cases)
    )
    return with_examples(replace(definition, form=form, cases=cases), references)


def without_category(definition: Definition, c: int) -> Definition:
    """Its references and cases go with it."""
    kept = [part.take(np.flatnonzero(part.categories != c)) for part in (definition.references, definition.cases)]
    references, cases = (replace(part, categories=part.categories - (part.categories > c)) for part in kept)
    names = definition.form.categories.names
    return with_examples(
        replace(definition, form=definition.form.with_categories(names[:c] + names[c + 1 :])), references, cases
    )


def spliced(examples: Examples, start: int, stop: int, *inserted: Examples) -> Examples:
    """The examples with those from `start` up to `stop` replaced."""
    positions = np.arange(len(examples))
    return Examples.joined([examples.take(positions[:start]), *inserted, examples.take(positions[stop:])])

"""Changes to a definition that keep its form, references and cases in step."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from kbshell.model.bands import keeping_apart, rebanded
from kbshell.model.definition import Definition, Form
from kbshell.model.rows import Examples, Rows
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
    return replace(examples, lines=range(2, len(examples) + 2))


def with_categories_of(definition: Definition, form: Form) -> Definition:
    """Take a form that has the same questions, and the same categories and more, in any order."""
    position = np.array([form.category_index(name) for name in definition.form.categories])
    references, cases = (
        part if (position == np.arange(len(position))).all() else replace(part, categories=position[part.categories])
        for part in (definition.references, definition.cases)
    )
    return replace(definition, form=form, references=references, cases=cases)


def carried(rows: Rows, before: Form, after: Form, origins: Mapping[str, str]) -> Rows:
    """The same answers under other questions. `origins` maps ids to earlier ones; a new question is don't know."""
    earlier = {question.id: q for q, question in enumerate(before.questions)}
    unknown = np.zeros(len(rows), np.intp)
    columns = [
        rows.select([earlier[origins[question.id]]])
        if question.id in origins
        else Rows.of([question], [[DONT_KNOW]]).take(unknown)
        for question in after.questions
    ]
    return Rows.beside(columns).banded(after.questions)


def with_questions(definition: Definition, form: Form, origins: Mapping[str, str]) -> Definition:
    references, cases = (
        replace(part, rows=carried(part.rows, definition.form, form, origins))
        for part in (definition.references, definition.cases)
    )
    return with_examples(replace(definition, form=form, cases=cases), references)


def without_category(definition: Definition, c: int) -> Definition:
    """Its references and cases go with it."""
    kept = [part.take(np.flatnonzero(part.categories != c)) for part in (definition.references, definition.cases)]
    references, cases = (replace(part, categories=part.categories - (part.categories > c)) for part in kept)
    names = definition.form.categories
    return with_examples(
        replace(definition, form=replace(definition.form, categories=names[:c] + names[c + 1 :])), references, cases
    )


def spliced(examples: Examples, start: int, stop: int, *inserted: Examples) -> Examples:
    """The examples with those from `start` up to `stop` replaced."""
    positions = np.arange(len(examples))
    return Examples.joined([examples.take(positions[:start]), *inserted, examples.take(positions[stop:])])

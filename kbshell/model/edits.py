"""Changes to a definition that keep its form, references and cases in step."""

from dataclasses import replace

import numpy as np

from kbshell.model.bands import keeping_apart, rebanded
from kbshell.model.definition import Definition, Form
from kbshell.model.rows import Examples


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

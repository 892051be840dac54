"""The overviews: categories with their references, questions, the grid, and tests."""

import numpy as np
from fastapi import Response

from kbshell.analysis.testing import run_tests
from kbshell.authoring.items.example_item import example_key
from kbshell.presentation.wording.answer_words import cell_words, outcome_words
from kbshell.presentation.wording.description_words import Describer
from kbshell.presentation.wording.editing_words import tests_sentence
from kbshell.web.workbench.desk import Desk, Handler

_CATEGORIES_A_PAGE, _QUESTIONS_A_PAGE, _EXAMPLES_A_PAGE = 100, 200, 50
_REFERENCES_A_CATEGORY = 6
_CELLS_A_PAGE = 2500
"""A budget: a browser is slow to lay out more."""


def categories(desk: Desk) -> Response:
    form, definition = desk.draft.form, desk.draft.definition
    references = definition.references
    return desk.page(
        "categories.html",
        pages=desk.paged("", list(enumerate(form.categories)), _CATEGORIES_A_PAGE),
        advice=dict(form.advice),
        references=references,
        positions_of=lambda c: np.flatnonzero(references.categories == c).tolist(),
        cases=np.bincount(definition.cases.categories, minlength=len(form.categories)).tolist(),
        describer=Describer(form.questions, references),
        most=_REFERENCES_A_CATEGORY,
        unsaved_parts=desk.workshop.unsaved_parts(desk.part),
    )


def questions(desk: Desk) -> Response:
    form = desk.draft.form
    return desk.page(
        "questions.html",
        pages=desk.paged("questions", form.questions, _QUESTIONS_A_PAGE),
        cell_words=cell_words,
        spare=desk.workshop.spare_parts(desk.part),
    )


def grid(desk: Desk) -> Response:
    """A row for each question, since those are the long texts, and a column for each reference."""
    form, references, only = desk.draft.form, desk.draft.definition.references, desk.asked("category")
    order = np.argsort(references.categories, kind="stable").tolist()
    chosen = [at for at in order if only in ("", form.categories[references.categories[at]])]
    return desk.page(
        "grid.html",
        pages=desk.paged("grid", chosen, max(5, _CELLS_A_PAGE // len(form.questions))),
        references=references,
        describer=Describer(form.questions, references),
        only=only,
    )


def tests(desk: Desk) -> Response:
    """Those that fail come first."""
    draft = desk.draft
    results = run_tests(draft.revision.system, draft.definition.tests) if len(draft.definition.tests) else []
    return desk.page(
        "tests.html",
        draft.definition.tests_fault,
        status=200,
        pages=desk.paged("tests", sorted(results, key=lambda test: test.passed), _EXAMPLES_A_PAGE),
        tally=tests_sentence(results),
        key_of=lambda test: example_key("test", draft, test.row),
        outcome_words=outcome_words,
    )


def cases(desk: Desk) -> Response:
    """Those of one category, the latest first."""
    draft, known = desk.draft, desk.draft.definition.cases
    own = np.flatnonzero(known.categories == draft.form.categories.position(desk.asked("category")))
    return desk.page(
        "cases.html",
        pages=desk.paged("cases", own[::-1].tolist(), _EXAMPLES_A_PAGE),
        cases=known,
        key_of=lambda at: example_key("case", draft, known.lines[at]),
    )


PAGES: dict[str, Handler] = {"": categories, "questions": questions, "grid": grid, "tests": tests, "cases": cases}
ACTIONS: dict[str, Handler] = {}

"""Changes to a definition that keep its form, references, cases and tests in step."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kbshell.errors import Error
from kbshell.model.bands import keeping_apart, rebanded, with_range_ends
from kbshell.model.cell import BLANK, Cell
from kbshell.model.cell_text import read_cell, write_cell
from kbshell.model.definition import Definition, Form
from kbshell.model.descriptions import Descriptions, References
from kbshell.model.outcome import NO_CATEGORY
from kbshell.model.questionnaire import GivenAnswers, Questionnaire
from kbshell.model.questions import UNKNOWN, Question
from kbshell.model.rows import Examples, Labelled, Rows, lines_for
from kbshell.model.words import DONT_KNOW


def in_step(definition: Definition) -> Definition:
    """With its numbers cut wherever its ranges end, and its cases and tests in those bands."""
    form = with_range_ends(definition.form, definition.references)
    cases, tests = (_in_bands(form, part) for part in (definition.cases, definition.tests))
    return replace(definition, form=form, cases=cases, tests=tests)


def _in_bands(form: Form, examples: Examples) -> Examples:
    """The very same object if nothing moves, so that its file isn't written again."""
    moved = rebanded(form, examples) if examples.rows.numbers else examples
    return examples if moved is examples or np.array_equal(moved.rows.states, examples.rows.states) else moved


def with_references(definition: Definition, references: References) -> Definition:
    """Other references, numbered as their file will have them, and any further bands that they need."""
    form = keeping_apart(with_range_ends(definition.form, references), references)
    return in_step(replace(definition, form=form, references=_numbered(references)))


def _numbered[AnyLabelled: Labelled[Any]](rows: AnyLabelled) -> AnyLabelled:
    return replace(rows, lines=lines_for(len(rows)))


def with_example(
    form: Form, examples: Examples, category: str | None, answers: GivenAnswers, name: str, note: str, once: bool
) -> Examples:
    """One more case or test, at the end. With `once`, those that have the same note go."""
    questions = form.questions
    given = questions.by_id(questions.read(answers))
    row = questions.rows_of([given])
    if not row.real.any():
        raise Error("nothing_answered")
    new = Examples.unnamed(row, [NO_CATEGORY if category is None else form.categories.position(category)])
    new = replace(new, names=[name.strip()], notes=[note.strip()], unasked=[questions.positions.keys() - given])
    earlier = [i for i, own in enumerate(examples.notes) if own == note] if once else []
    return without_rows(Examples.joined([examples, new]), earlier)


def without_rows[AnyLabelled: Labelled[Any]](rows: AnyLabelled, positions: Sequence[int]) -> AnyLabelled:
    return _numbered(rows.take(np.delete(np.arange(len(rows)), positions)))


def with_categories_of(definition: Definition, form: Form) -> Definition:
    """Take a form that has the same questions, and the same categories and more, in any order."""
    position = np.array([*(form.categories.position(name) for name in definition.form.categories), NO_CATEGORY])

    def moved[AnyLabelled: Labelled[Any]](part: AnyLabelled) -> AnyLabelled:
        categories = position[part.categories]
        return part if (categories == part.categories).all() else replace(part, categories=categories)

    references, cases, tests = moved(definition.references), moved(definition.cases), moved(definition.tests)
    return in_step(replace(definition, form=form, references=references, cases=cases, tests=tests))


def carried(rows: Rows, before: Questionnaire, after: Questionnaire, origins: Mapping[str, str]) -> Rows:
    """The same answers under other questions. `origins` maps ids to earlier ones; a new question is don't know.
    An option that has gone is taken to be renamed, if another has come."""

    def column(question: Question) -> Rows:
        if question.id not in origins:
            return Rows.of([question], [[DONT_KNOW]]).take(np.zeros(len(rows), np.intp))
        q = before.positions[origins[question.id]]
        kept = rows.select([q])
        if question.choices == before[q].choices:
            return kept
        come = (option for option in question.choices if option not in before[q].choices)
        known = [option if option in question.choices else next(come, DONT_KNOW) for option in before[q].choices]
        return Rows(np.array([UNKNOWN, *map(question.state, known)], np.int16)[kept.states], {})

    return Rows.beside([column(question) for question in after]).banded(after)


def with_questions(definition: Definition, form: Form, afresh: Collection[str] = ()) -> Definition:
    """Take a form with more questions, or fewer, or with other keys. References are `unsaid` on a new one, and
    on those that start `afresh`."""
    before, old = definition.form.questions, definition.references.rows
    kept = {id: id for id in before.positions if id not in afresh}
    for new in (question for question in form.questions if question.id in kept):
        if (was := before.named(new.id)).limits != new.limits or set(was.choices) - set(new.choices):
            _check_answers(definition, was, new)
    if not afresh and [(q.id, q.choices) for q in before] == [(q.id, q.choices) for q in form.questions]:
        return in_step(replace(definition, form=form))
    cases, tests = (
        Examples.like(part, carried(part.rows, before, form.questions, kept))
        for part in (definition.cases, definition.tests)
    )
    fresh = ([unsaid(definition)], np.zeros(len(old), np.intp))
    columns = [old.columns[before.positions[id]] if id in kept else fresh for id in form.questions.positions]
    references = References.like(definition.references, Descriptions.of_columns(columns, old.priorities))
    return with_references(replace(definition, form=form, cases=cases, tests=tests), references)


def with_option_renamed(definition: Definition, q: int, old: str, new: str) -> Definition:
    """In every cell too. Cases and tests hold only its position."""
    questions, rows = definition.form.questions, definition.references.rows
    before = questions[q]
    after = replace(before, choices=tuple(new if each == old else each for each in before.choices))

    def renamed(cell: Cell) -> Cell:
        return replace(cell, parts=tuple(new if part == old else part for part in cell.parts))

    def rewritten(text: str) -> str:
        return write_cell(after, renamed(read_cell(before, text)))

    def following(question: Question) -> Question:
        premises = tuple((id, rewritten(text) if id == before.id else text) for id, text in question.ask_if)
        return (
            replace(after, normal=rewritten(before.normal))
            if question is before
            else replace(question, ask_if=premises)
        )

    known = [*rows.known[:q], list(map(renamed, rows.known[q])), *rows.known[q + 1 :]]
    references = References.like(definition.references, replace(rows, known=known))
    return replace(definition, form=definition.form.with_questions(map(following, questions)), references=references)


def unsaid(definition: Definition) -> Cell:
    """The cell of which the expert has said nothing. A textbook method takes no blank."""
    return Cell((DONT_KNOW,)) if definition.is_textbook else BLANK


def without_category(definition: Definition, c: int) -> Definition:
    """Its references, cases, tests and advice go with it."""

    def rest[AnyLabelled: Labelled[Any]](part: AnyLabelled) -> AnyLabelled:
        kept = part.take(np.flatnonzero(part.categories != c))
        return _numbered(replace(kept, categories=kept.categories - (kept.categories > c)))

    names, advice = definition.form.categories.names, definition.form.advice
    form = replace(
        definition.form.with_categories(names[:c] + names[c + 1 :]),
        advice=tuple(pair for pair in advice if pair[0] != names[c]),
    )
    fewer = replace(definition, form=form, cases=rest(definition.cases), tests=rest(definition.tests))
    return with_references(fewer, rest(definition.references))


def spliced(references: References, start: int, stop: int, *inserted: References) -> References:
    """The references with those from `start` up to `stop` replaced."""
    positions = np.arange(len(references))
    return References.joined([references.take(positions[:start]), *inserted, references.take(positions[stop:])])


def _check_answers(definition: Definition, old: Question, new: Question) -> None:
    """Raises Error if a reference, case or test has an answer that the changed question doesn't take."""
    q = definition.form.questions.positions[old.id]
    cells = list(definition.references.rows.columns[q][0])
    for part in (definition.cases, definition.tests):
        answers, which = part.rows.distinct(q, old)
        cells += [Cell((answers[i],)) for i in np.unique(which)]
    for cell in cells:
        if lost := [part for part in cell.parts if part in old.choices and part not in new.choices]:
            raise Error("option_lost", option=lost[0], question=old.id)
        read_cell(new, write_cell(new, cell))

"""Checking a knowledge base for errors and weak spots."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from kbshell.errors import FileError, Message, at_rows
from kbshell.learning.assembling import assemble
from kbshell.model.definition import Definition, Form
from kbshell.model.ground_rules import Rules
from kbshell.model.questions import Answer
from kbshell.model.references import reference_faults
from kbshell.model.rows import Examples, Rows
from kbshell.model.sampling import answer_sets
from kbshell.model.system import System
from kbshell.prolog.compiling import compile_rules
from kbshell.reasoning import audit
from kbshell.storage import folders

_REVERSAL_WORK = 400_000
_FEWEST_TRIED = 20
"""A budget for the search for reversals, which changes each answer of each sampled row and scores it again."""


@dataclass(frozen=True)
class Problem:
    """`rows` are the references involved, and `example` is an answer set that shows it."""

    level: Literal["error", "warning"]
    kind: str
    cause: Message
    rows: list[int] = field(default_factory=list)
    example: dict[str, Answer] = field(default_factory=dict)

    @property
    def message(self) -> str:
        return str(self.cause)


@dataclass(frozen=True)
class Proposal:
    """An answer set worth labelling, and the categories that it lies between."""

    answers: dict[str, Answer]
    between: list[str]
    tied: bool


@dataclass(frozen=True)
class Check:
    form: Form
    errors: list[Problem]
    warnings: list[Problem]
    proposals: list[Proposal]


def check_definition(folder: Path, definition: Definition) -> Check:
    problems = []
    try:
        rules = compile_rules(definition.rules, definition.form, str(folder / folders.RULES))
    except FileError as error:
        rules = Rules()
        problems.append(Problem("error", "rules", error))
    system, examples = assemble(definition, rules), Examples.joined([definition.references, definition.cases])
    rows, whole = answer_sets(system.questions, system.domains)
    problems += [*reference_problems(definition, system), *_near_references(definition)]
    if system.scorecard or not problems:
        problems += _weak_spots(system, examples, rows, whole)
    candidates = rows if whole or not len(examples) else audit.blends(system, examples)
    return Check(
        definition.form,
        [problem for problem in problems if problem.level == "error"],
        [problem for problem in problems if problem.level == "warning"],
        list(_proposals(system, audit.worth_labelling(system, candidates))),
    )


def reference_problems(definition: Definition, system: System) -> Iterator[Problem]:
    """The references that contradict each other, or don't get their category."""
    references, questions = definition.references, system.questions
    for positions, cause in reference_faults(definition.form, references):
        rows = [references.lines[i] for i in positions]
        kind, placed = (
            "contradiction" if positions[1:] else "unanswered",
            Message("about_rows", rows=at_rows(*rows), cause=cause),
        )
        yield Problem("error", kind, placed, rows, questions.answers_in(references.rows, positions[0]))
    for miss in system.training.misses if system.training else ():
        example = questions.answers_in(references.rows, references.lines.index(miss.row))
        kind = "overridden" if miss.overridden else "not learned"
        yield Problem("error", kind, miss.message(system.method), [miss.row], example)


def _near_references(definition: Definition) -> Iterator[Problem]:
    references, form = definition.references, definition.form
    for pair in audit.duplicates(references):
        rows = [references.lines[i] for i in pair]
        yield Problem("warning", "duplicate", Message("duplicates", rows=at_rows(*rows)), rows)
    for i, j, q in audit.one_apart(references):
        rows, names = (
            [references.lines[i], references.lines[j]],
            [form.categories[c] for c in references.categories[[i, j]]],
        )
        cause = Message("one_apart", categories=names, rows=at_rows(*rows), question=form.questions[q].id)
        yield Problem("warning", "one apart", cause, rows)


def _weak_spots(system: System, examples: Examples, rows: Rows, whole: bool) -> Iterator[Problem]:
    """`rows` are all answer sets if `whole`, and otherwise a sample."""
    decision, questions = system.decide(rows), system.questions
    seen = np.concatenate([decision.categories, system.decide(system.landmarks.rows).categories])
    for c, proved in audit.unreachable(system, seen, whole):
        cause = Message("unreachable" if proved else "not_reached", name=system.categories[c])
        remedy = Message("add_a_reference" if c in examples.categories else "give_it_an_example")
        yield Problem("error" if proved else "warning", "unreachable", cause.advising(remedy))
    if idle := [questions[q].id for q in audit.idle_questions(system, decision, whole)]:
        yield Problem("warning", "idle", Message("idle", n=len(idle), questions=idle))
    if len(ties := np.flatnonzero(decision.leaders.sum(axis=1) > 1)):
        tied, exact = system.categories.outcome(decision.leading(ties[0])).tied, whole and not system.rules.computed
        cause = Message(
            "ties_of_all" if exact else "ties_of_sample",
            share=len(ties) / len(rows),
            ties=len(ties),
            total=len(rows),
            tied=tied,
        )
        yield Problem("warning", "ties", cause, example=questions.answers_in(rows, ties[0]))
    if system.categories.ranked and system.training and system.method != "graded":
        tried = rows if whole else rows.take(slice(_REVERSAL_WORK // len(questions) ** 2 + _FEWEST_TRIED))
        yield from _reversals(system, examples, tried, can_be_graded=not system.training.off_scale)


def _reversals(system: System, examples: Examples, rows: Rows, can_be_graded: bool) -> Iterator[Problem]:
    found = audit.reversals(system, examples, rows)
    if found.example:
        before, after, q = found.example
        question = system.questions[q]
        answer = question.write(system.questions.answers_in(after)[question.id])
        old, new = (system.categories[system.decide(row).categories[0]] for row in (before, after))
        cause = Message("reversals", count=found.count, steps=found.steps)
        if can_be_graded:
            cause.advising(Message("use_graded"))
        cause.advising(Message("reversal", question=question.id, answer=answer, before=old, after=new))
        yield Problem("warning", "reversal", cause, example=system.questions.answers_in(before))


def _proposals(system: System, rows: Rows) -> Iterator[Proposal]:
    decision, form = system.decide(rows), system.form
    for i, scores in enumerate([] if decision.scores is None else decision.scores):
        tied = len(decision.leading(i)) > 1
        between = decision.leading(i) if tied else np.argsort(-scores, kind="stable")[:2]
        yield Proposal(form.questions.answers_in(rows, i), [form.categories[c] for c in between], tied)

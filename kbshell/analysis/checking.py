"""Checking a knowledge base for errors and weak spots."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np

from kbshell.consulting.building import assemble
from kbshell.consulting.parsing import parse
from kbshell.errors import FileError, counted, listed, quoted, rows_phrase
from kbshell.model.definition import Definition, Form, reference_faults
from kbshell.model.ground_rules import Rules
from kbshell.model.questions import Answer
from kbshell.model.rows import Examples, Rows
from kbshell.model.sampling import answer_sets
from kbshell.model.system import System
from kbshell.model.training import Trained
from kbshell.prolog.compiling import compile_rules
from kbshell.reasoning import audit
from kbshell.storage import folders


@dataclass(frozen=True)
class Problem:
    """`rows` are the references involved, and `example` is an answer set that shows it."""

    level: Literal["error", "warning"]
    kind: str
    message: str
    rows: list[int] = field(default_factory=list)
    example: dict[str, Answer] = field(default_factory=dict)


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


def check(kb: str | PathLike[str]) -> Check:
    """Check a folder or a shipped name. It need not be fit to load."""
    folder = folders.find(kb)
    return check_definition(folder, parse(folder, folders.read_contents(folder)))


def check_definition(folder: Path, definition: Definition) -> Check:
    problems = []
    try:
        rules = compile_rules(definition.rules, definition.form, str(folder / folders.RULES))
    except FileError as error:
        rules = Rules()
        problems.append(Problem("error", "rules", str(error)))
    trained = assemble(definition, rules)
    system, examples = trained.system, Examples.joined([definition.references, definition.cases])
    rows, whole = answer_sets(system.questions, system.domains)
    problems += [*reference_problems(definition, trained), *_near_references(definition)]
    if system.scorecard or not problems:
        problems += _weak_spots(trained, examples, rows, whole)
    candidates = rows if whole or not len(examples) else audit.blends(system, examples)
    return Check(
        definition.form,
        [problem for problem in problems if problem.level == "error"],
        [problem for problem in problems if problem.level == "warning"],
        list(_proposals(system, audit.worth_labelling(system, candidates))),
    )


def reference_problems(definition: Definition, trained: Trained) -> Iterator[Problem]:
    """The references that contradict each other, or don't get their category."""
    references, form = definition.references, definition.form
    for positions, cause in reference_faults(form, references):
        lines = [references.lines[i] for i in positions]
        kind = "contradiction" if positions[1:] else "unanswered"
        yield Problem(
            "error",
            kind,
            f"{rows_phrase(lines).capitalize()}: {cause}",
            lines,
            _answers(form, references.rows, positions[0]),
        )
    method = trained.training.method if trained.training else ""
    for miss in trained.misses:
        example = _answers(form, references.rows, list(references.lines).index(miss.row))
        yield Problem(
            "error", "overridden" if miss.overridden else "not learned", miss.sentence(method), [miss.row], example
        )


def _answers(form: Form, rows: Rows, i: int = 0) -> dict[str, Answer]:
    return form.by_id(rows.answers(form.questions, i))


def _near_references(definition: Definition) -> Iterator[Problem]:
    references, form = definition.references, definition.form
    for pair in audit.duplicates(references):
        lines = [references.lines[i] for i in pair]
        yield Problem("warning", "duplicate", f"{rows_phrase(lines).capitalize()} are duplicates. Remove one.", lines)
    for i, j, q in audit.one_apart(references):
        lines, names = (
            [references.lines[i], references.lines[j]],
            [form.categories[c] for c in references.categories[[i, j]]],
        )
        message = (
            f"The categories {listed(map(quoted, names))} are one answer apart: {rows_phrase(lines)} differ only in "
            f"{form.questions[q].id}, so a single slip swaps them."
        )
        yield Problem("warning", "one apart", message, lines)


def _weak_spots(trained: Trained, examples: Examples, rows: Rows, whole: bool) -> Iterator[Problem]:
    system, form = trained.system, trained.system.form
    decision = system.decide(rows)
    seen = np.concatenate([decision.categories, system.decide(system.landmarks.rows).categories])
    for c, proved in audit.unreachable(system, seen, whole):
        said = "can never be the verdict" if proved else "was the verdict for no answers that a search tried"
        remedy = (
            "Give it a reference or a rule, or remove it." if c not in examples.categories else "Add a reference of it."
        )
        yield Problem(
            "error" if proved else "warning",
            "unreachable",
            f"The category {quoted(form.categories[c])} {said}. {remedy}",
        )
    if idle := [form.questions[q].id for q in audit.idle_questions(system, decision, whole)]:
        yield Problem(
            "warning",
            "idle",
            f"{counted(len(idle), 'question never matters', 'questions never matter')}: "
            f"{listed(idle, most=40)}. Every answer gives the same result.",
        )
    if len(ties := np.flatnonzero(decision.leaders.sum(axis=1) > 1)):
        tied = listed(form.categories[c] for c in decision.outcome(ties[0]))
        exact = whole and not system.rules.computed
        among = f"{len(ties):,} of all {len(rows):,}" if exact else f"{len(ties):,} of {len(rows):,} sampled"
        message = f"{len(ties) / len(rows):.1%} of answer sets tie ({among}). This one ties {tied}:"
        yield Problem("warning", "ties", message, example=_answers(form, rows, ties[0]))
    if form.ranked and trained.training and trained.training.method != "graded":
        found = audit.reversals(
            system, examples, rows.take(slice(None if whole else 400_000 // len(form.questions) ** 2 + 20))
        )
        if found.example:
            before, after, q = found.example
            question, grades = (
                form.questions[q],
                [form.categories[system.decide(row).categories[0]] for row in (before, after)],
            )
            remedy = (
                "" if trained.training.off_scale else " The graded method prevents this: kbshell refs method KB graded."
            )
            message = (
                f"A more favourable answer gives a worse grade in {found.count:,} "
                f"of {found.steps:,} one-step changes.{remedy} "
                f"Changing {question.id} to {question.write(_answers(form, after)[question.id])} "
                f"here turns {grades[0]} into {grades[1]}:"
            )
            yield Problem("warning", "reversal", message, example=_answers(form, before))


def _proposals(system: System, rows: Rows) -> Iterator[Proposal]:
    decision, form = system.decide(rows), system.form
    for i, scores in enumerate([] if decision.scores is None else decision.scores):
        tied = len(decision.outcome(i)) > 1
        between = decision.outcome(i) if tied else np.argsort(-scores, kind="stable")[:2]
        yield Proposal(_answers(form, rows, i), [form.categories[c] for c in between], tied)

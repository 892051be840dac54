"""Checking a knowledge base for errors and weak spots."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Literal

import numpy as np

from kbshell.analysis.testing import Tested, run_tests
from kbshell.errors import FileError, Message, at_rows
from kbshell.learning.assembling import assemble
from kbshell.learning.described import exemplars
from kbshell.model.deciding import Decision
from kbshell.model.definition import Definition, Form
from kbshell.model.grade_limits import GradeLimits
from kbshell.model.ground_rules import Rules
from kbshell.model.outcome import Outcome
from kbshell.model.questions import Answer
from kbshell.model.references import Reference, reference_faults
from kbshell.model.rows import Examples, Rows
from kbshell.model.sampling import answer_sets
from kbshell.model.scale import Scale
from kbshell.model.system import System
from kbshell.prolog.compiling import compile_rules
from kbshell.reasoning import audit, coverage
from kbshell.storage import folders

_REVERSAL_WORK = 400_000
_FEWEST_TRIED = 20
"""A budget for the search for reversals, which changes each answer of each sampled row and scores it again."""
_STRAY_TIES = 0.0005
"""In a large sample, this share of ties comes of rounding, and says nothing of the references."""
_MOST_OVERLAPS = 100


@dataclass(frozen=True)
class Problem:
    """`rows` are the references involved, and `example` is an answer set that shows it. It may be about some
    `questions`, a `category`, or the `test` in a row of tests.csv."""

    level: Literal["error", "warning"]
    kind: str
    cause: Message
    rows: list[int] = field(default_factory=list)
    example: dict[str, Answer] = field(default_factory=dict)
    questions: list[str] = field(default_factory=list)
    category: str | None = None
    test: int | None = None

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
    tests: list[Tested]

    def with_part(self, folder: str, part: Check) -> Check:
        """With the problems of a part too, whose rows are those of its own files."""

        def located(problems: list[Problem]) -> list[Problem]:
            return [
                Problem(each.level, each.kind, Message("in_part", folder=folder, cause=each.cause)) for each in problems
            ]

        return replace(self, errors=self.errors + located(part.errors), warnings=self.warnings + located(part.warnings))


def check_definition(folder: Path, definition: Definition, system: System | None = None) -> Check:
    """`system` is the definition as trained, if it has been."""
    problems = []
    if system is None:
        try:
            rules = compile_rules(definition.rules, definition.form, str(folder / folders.RULES))
        except FileError as error:
            rules = Rules()
            problems.append(Problem("error", "rules", error))
        system = assemble(definition, rules)
    examples = Examples.joined([exemplars(system, definition), definition.cases])
    tests = run_tests(system, definition.tests)
    rows, whole = answer_sets(system.questions, system.domains)
    problems += [*reference_problems(definition, system), *_near_references(definition)]
    if system.scorecard or system.fitting or not (problems or system.only_shows_parts):
        decision = system.decide(rows)
        problems += [*_gaps(system), *_overlaps(system), *_accidental_defaults(system), *_idle_rules(system, decision)]
        problems += _broken_caps(system)
        problems += _weak_spots(system, examples, rows, decision, whole)
    problems += _failed_tests(definition, tests)
    candidates = rows if whole or not len(examples) else audit.blends(system, examples)
    return Check(
        definition.form,
        [problem for problem in problems if problem.level == "error"],
        [problem for problem in problems if problem.level == "warning"],
        [] if system.points else list(_proposals(system, audit.worth_labelling(system, candidates))),
        tests,
    )


def reference_problems(definition: Definition, system: System) -> Iterator[Problem]:
    """The references that contradict each other, or don't get their category."""
    form, references = definition.form, definition.references

    def said(i: int) -> dict[str, Answer]:
        return {id: cell for id, cell in Reference.at(form, references, i).answers.items() if cell != ""}

    for positions, cause in reference_faults(definition):
        rows = [references.lines[i] for i in positions]
        kind = "contradiction" if positions[1:] else "not plain" if cause.kind == "not_plain" else "unanswered"
        yield Problem("error", kind, Message("about_rows", rows=at_rows(*rows), cause=cause), rows, said(positions[0]))
    for miss in system.misses:
        yield Problem(
            "error", miss.cause, miss.message(system.method), [miss.row], said(references.lines.index(miss.row))
        )
    for r, by_rules in coverage.idle_references(system):
        row, category = system.references.lines[r], form.categories[system.references.categories[r]]
        cause = Message("always_overridden" if by_rules else "never_decides", rows=at_rows(row), category=category)
        kind = "overridden" if by_rules else "never decides"
        yield Problem("error" if by_rules else "warning", kind, cause, [row], said(references.lines.index(row)))


def _overlaps(system: System) -> Iterator[Problem]:
    references, kind = system.references, "strict_overlap" if system.form.strict else "overlap"
    for *pair, row in islice(coverage.overlaps(system), _MOST_OVERLAPS):
        pair.sort(key=references.lines.__getitem__)
        rows, names = [references.lines[r] for r in pair], [system.categories[references.categories[r]] for r in pair]
        cause = Message(kind, rows=at_rows(*rows), categories=names, answers=_in_words(system, row))
        yield Problem("warning", "overlap", cause, rows, system.questions.answers_in(row))


def _accidental_defaults(system: System) -> Iterator[Problem]:
    references = system.references
    says = references.rows.each(lambda _, cell: bool(cell.parts))
    for r in np.flatnonzero(says.any(axis=1) & ~references.rows.needed.any(axis=1)).tolist():
        row, category = references.lines[r], system.categories[references.categories[r]]
        yield Problem("warning", "needs nothing", Message("needs_nothing", rows=at_rows(row), category=category), [row])


def _broken_caps(system: System) -> Iterator[Problem]:
    """An exception holds for all better answers too, so one that isn't meant can undo much of a cap."""
    if system.scale and not system.by_fit:
        limits, references = GradeLimits(system.questions, system.scale, system.references), system.references
        for cap, inside in limits.exceptions.items():
            if limits.only_caps[cap]:
                own, others = references.lines[cap], sorted(references.lines[r] for r in inside)
                grade = system.categories[references.categories[cap]]
                yield Problem(
                    "warning",
                    "exception",
                    Message("cap_with_exceptions", cap=at_rows(own), grade=grade, others=at_rows(*others)),
                    [own, *others],
                )


def _idle_rules(system: System, decision: Decision) -> Iterator[Problem]:
    for line, is_late in coverage.idle_rules(system, decision):
        cause = Message("rule_too_late" if is_late else "rule_never_holds", line=line)
        yield Problem("warning", "never decides", cause)


def _gaps(system: System) -> Iterator[Problem]:
    """Scores leave none. One that no answer marks out is reported as categories that can't be reached."""
    for row in () if system.scorecard else coverage.gaps(system):
        if example := system.questions.answers_in(row):
            yield Problem("warning", "gap", Message("gap", answers=_in_words(system, row)), example=example)


def _in_words(system: System, row: Rows) -> list[Message]:
    """The answers of a partial row. A number stands for its whole band, unless rules tell its values apart."""

    def said(q: int, answer: Answer) -> Message:
        question = system.questions[q]
        exact = q in system.rules.thresholds or q in system.rules.computed
        text = question.shown(answer) if exact else question.label(question.state(answer))
        return Message("question_answered", question=question.text, answer=text)

    return [said(q, answer) for q, answer in enumerate(row.answers(system.questions, 0)) if answer is not None]


def _failed_tests(definition: Definition, tests: list[Tested]) -> Iterator[Problem]:
    if definition.tests_fault:
        yield Problem("error", "tests", definition.tests_fault)
    for test in (test for test in tests if not test.passed):
        row = Message("named_row", row=test.row, name=test.name) if test.name else at_rows(test.row)
        expected = Outcome(test.expected, []).message
        yield Problem(
            "error", "test", Message("test_fails", row=row, expected=expected, gets=test.message), test=test.row
        )


def _near_references(definition: Definition) -> Iterator[Problem]:
    references, form = definition.references, definition.form
    for pair in audit.duplicates(references):
        rows = [references.lines[i] for i in pair]
        yield Problem("warning", "duplicate", Message("duplicates", rows=at_rows(*rows)), rows)
    plain = definition.typical_references.take(np.flatnonzero(references.rows.is_plain & (not form.strict)))
    for i, j, q in audit.one_apart(plain):
        rows, names = ([plain.lines[i], plain.lines[j]], [form.categories[c] for c in plain.categories[[i, j]]])
        cause = Message("one_apart", categories=names, rows=at_rows(*rows), question=form.questions[q].id)
        yield Problem("warning", "one apart", cause, rows, questions=[form.questions[q].id])


def _weak_spots(system: System, examples: Examples, rows: Rows, decision: Decision, whole: bool) -> Iterator[Problem]:
    """`rows` are all answer sets if `whole`, and otherwise a sample."""
    questions = system.questions
    seen = np.concatenate([decision.categories, system.decide(system.landmarks.rows.typical(questions)).categories])
    for c, proved in audit.unreachable(system, seen, whole):
        cause = Message("unreachable" if proved else "not_reached", name=system.categories[c])
        remedy = Message(
            "add_a_reference" if c in examples.categories or c in system.references.categories else "give_it_an_example"
        )
        yield Problem(
            "error" if proved else "warning", "unreachable", cause.advising(remedy), category=system.categories[c]
        )
    if idle := [questions[q].id for q in audit.idle_questions(system, decision, whole)]:
        yield Problem("warning", "idle", Message("idle", n=len(idle), questions=idle), questions=idle)
    ties = np.flatnonzero(decision.leaders.sum(axis=1) > 1).tolist()
    if system.scorecard and len(ties) > (0 if whole else len(rows) * _STRAY_TIES):
        tied, exact = system.form.outcome(decision.leading(ties[0])).tied, whole and not system.rules.computed
        cause = Message(
            "ties_of_all" if exact else "ties_of_sample",
            share=len(ties) / len(rows),
            ties=len(ties),
            total=len(rows),
            tied=tied,
        )
        yield Problem("warning", "ties", cause, example=questions.answers_in(rows, ties[0]))
    is_kept = system.method == "graded" and not (system.fitting or system.rules.deciding or questions.premises)
    if system.scale and not is_kept:
        tried = rows if whole else rows.take(slice(_REVERSAL_WORK // len(questions) ** 2 + _FEWEST_TRIED))
        yield from _reversals(system, system.scale, tried)


def _reversals(system: System, scale: Scale, rows: Rows) -> Iterator[Problem]:
    found = audit.reversals(system, scale, rows)
    if found.example:
        before, after, q = found.example
        question = system.questions[q]
        answer = question.shown(system.questions.answers_in(after)[question.id])
        old, new = (system.categories[system.decide(row).categories[0]] for row in (before, after))
        cause = Message("reversals", count=found.count, steps=found.steps)
        if system.training and not system.training.off_scale and system.method != "graded":
            cause.advising(Message("use_graded"))
        cause.advising(Message("reversal", question=question.id, answer=answer, before=old, after=new))
        yield Problem(
            "warning", "reversal", cause, example=system.questions.answers_in(before), questions=[question.id]
        )


def _proposals(system: System, rows: Rows) -> Iterator[Proposal]:
    decision, form = system.decide(rows), system.form
    for i, scores in enumerate([] if decision.scores is None else decision.contending_scores):
        tied = len(decision.leading(i)) > 1
        between = decision.leading(i) if tied else np.argsort(-scores, kind="stable")[:2]
        yield Proposal(form.questions.answers_in(rows, i), [form.categories[c] for c in between], tied)

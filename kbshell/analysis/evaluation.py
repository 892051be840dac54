"""How often a knowledge base's verdict is right."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from kbshell.errors import Error, FileError
from kbshell.learning.assembling import assemble, with_prior
from kbshell.learning.described import exemplars
from kbshell.learning.landmarks import sampled
from kbshell.learning.trials import FOLDS, can_cross_validate, folds, wilson, with_wrong_answers
from kbshell.model.definition import LEARNED_METHODS, TEXTBOOK_METHODS, Definition
from kbshell.model.ground_rules import Rules
from kbshell.model.questions import OPEN, Answer
from kbshell.model.rows import Answers, Examples, Ints
from kbshell.model.system import System
from kbshell.reasoning.asking import Position, Positions
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table
from kbshell.tables.inference import read_test_table

WRONG_SHARES = (0.0, 0.05, 0.1, 0.2)
NO_VERDICT = "no verdict"
_COMPARED_SHARE = 0.1
_TRIALS = 4000
"""Noisy rows enough to measure a share to about a point and a half."""
_REPLAYS = 60
_REPLAYED_ANSWERS = 2400
"""Budgets for replaying consultations: the rows, and those times the questions."""

How = Literal["cross-validation", "test table", "wrong answers"]


class Trial(NamedTuple):
    system: System
    tests: Examples


@dataclass(frozen=True)
class Accuracy:
    """The share of right verdicts, with its 95% interval. A tie counts as wrong."""

    method: str
    accuracy: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Questions:
    """The mean questions asked in each mode, over `rows` replayed ones, and how often quick gave the full verdict."""

    rows: int
    all: float
    settled: float
    quick: float
    quick_agreement: float


@dataclass(frozen=True)
class Evaluation:
    """`confusion` counts, for each true category, the verdicts that its rows got.

    With too few rows to cross-validate, `how` is "wrong answers": the figures are for the knowledge base's own
    rows with 10% of their answers wrong, and `robustness` has the accuracy at other shares.
    """

    how: How
    method: str
    rows: int
    accuracy: float
    interval: tuple[float, float]
    recall: dict[str, float]
    confusion: dict[str, dict[str, int]]
    questions: Questions
    robustness: dict[float, float] = field(default_factory=dict)
    methods: list[Accuracy] = field(default_factory=list)


def evaluate(
    system: System, definition: Definition, test: Path | None, compare: bool, sheet: str = "", encoding: str = ""
) -> Evaluation:
    form, pool = system.form, _pool(definition)
    trained = exemplars(system, definition)
    how: How = "test table" if test else "cross-validation" if can_cross_validate(pool) else "wrong answers"
    if test:
        tests = read_test_table(open_table(Grid(test, sheet=sheet, encoding=encoding), form), form)
        if not len(tests):
            raise FileError(test, "no_row_to_test")
    elif not len(pool) and not len(trained):
        raise Error("nothing_to_evaluate")
    else:
        tests = pool if how == "cross-validation" else _noisy(definition, trained, _COMPARED_SHARE)

    def trials(method: str) -> list[Trial]:
        chosen, is_own = definition.with_method(method), method == definition.method.name
        if how == "cross-validation":
            return list(_cross_validation(chosen, system.rules, for_replays=is_own))
        return [Trial(system if is_own else assemble(chosen, system.rules), tests)]

    own = trials(definition.method.name)
    counts = _confusion(own)
    names = [*form.categories, NO_VERDICT]
    usable = (
        LEARNED_METHODS
        if definition.references.rows.is_plain.all()
        else [name for name in LEARNED_METHODS if name not in TEXTBOOK_METHODS]
    )
    methods = [name for name in usable if compare and system.training and (form.categories.ranked or name != "graded")]
    result = _accuracy(system.method, counts)
    return Evaluation(
        how=how,
        method=system.method,
        rows=int(counts.sum()),
        accuracy=result.accuracy,
        interval=result.interval,
        recall={names[c]: float(row[c] / row.sum()) for c, row in enumerate(counts) if row.any()},
        confusion={
            names[c]: {names[v]: int(row[v]) for v in np.flatnonzero(row)} for c, row in enumerate(counts) if row.any()
        },
        questions=_questions(own),
        robustness={
            share: _accuracy("", _confusion([Trial(system, _noisy(definition, trained, share))])).accuracy
            for share in (WRONG_SHARES if how == "wrong answers" else ())
        },
        methods=[result if name == system.method else _accuracy(name, _confusion(trials(name))) for name in methods],
    )


def _cross_validation(definition: Definition, rules: Rules, for_replays: bool) -> Iterator[Trial]:
    """Among cases, the references bind every fold."""
    pool = _pool(definition)
    fold = folds(pool, definition.method.seed)
    for held_out in range(FOLDS):
        kept = np.flatnonzero(fold != held_out)
        if len(definition.cases):
            rest = replace(definition, cases=pool.take(kept))
        else:
            rest = replace(definition, references=definition.references.take(kept))
        system = assemble(rest, rules)
        yield Trial(with_prior(system, rest) if for_replays else system, pool.take(np.flatnonzero(fold == held_out)))


def _pool(definition: Definition) -> Examples:
    """The rows that can be held out. A description is no observation, so it can't."""
    has_only_plain = definition.references.rows.is_plain.all() and not definition.form.strict
    return definition.typical_references if has_only_plain and not len(definition.cases) else definition.cases


def _questions(trials: list[Trial]) -> Questions:
    """Long questionnaires get fewer replays."""
    counts: list[Any] = []
    for system, tests in trials:
        rows = sampled(tests, max(2, min(_REPLAYS, _REPLAYED_ANSWERS // len(system.questions)) // len(trials))).rows
        decision, positions = system.decide(rows), Positions(system)
        for i in range(len(rows)):
            answers = rows.answers(system.questions, i)
            settled, quick = (_replayed(positions, answers, mode) for mode in ("settled", "quick"))
            asked = [(end.row.states != OPEN).sum() for end in (settled, quick)]
            counts.append([(~decision.situation.assumed.surely[i]).sum(), *asked, quick.leading == decision.leading(i)])
    return Questions(len(counts), *np.mean(counts, axis=0).tolist())


def _replayed(positions: Positions, answers: Answers, mode: str) -> Position:
    """Where a consultation with these answers ends."""
    given: list[Answer | None] = [None] * len(answers)
    while (q := positions.after(tuple(given)).next_question(mode)) is not None:
        given[q] = answers[q]
    return positions.after(tuple(given))


def _noisy(definition: Definition, references: Examples, share: float) -> Examples:
    examples = sampled(Examples.joined([references, definition.cases]), _TRIALS)
    copies = examples.take(np.tile(np.arange(len(examples)), _TRIALS // len(examples)))
    random = np.random.default_rng(definition.method.seed)
    return Examples.like(copies, with_wrong_answers(definition.form.questions, copies.rows, share, random))


def _confusion(trials: list[Trial]) -> Ints:
    """A row per true category, and a column per verdict. The last column is for a tie or no verdict."""
    count = len(trials[0].system.categories)
    counts = np.zeros((count, count + 1), np.int64)
    for system, tests in trials:
        np.add.at(counts, (tests.categories, system.decide(tests.rows).categories), 1)
    return counts


def _accuracy(method: str, counts: Ints) -> Accuracy:
    right, total = int(counts.trace()), int(counts.sum())
    return Accuracy(method, right / total, wilson(right, total))

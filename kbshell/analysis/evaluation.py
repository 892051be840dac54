"""How often a knowledge base's verdict is right."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np

from kbshell.consulting.building import assemble, with_prior
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.edition import Classifier
from kbshell.errors import Error, FileError
from kbshell.knowledge_base import KnowledgeBase
from kbshell.learning.landmarks import sampled
from kbshell.learning.trials import FOLDS, can_cross_validate, folds, wilson, with_wrong_answers
from kbshell.model.definition import METHODS, Definition
from kbshell.model.rows import Examples, Ints
from kbshell.model.system import System
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table
from kbshell.tables.inference import read_test_table

WRONG_SHARES = (0.0, 0.05, 0.1, 0.2)
NO_VERDICT = "no verdict"
_TRIALS, _REPLAYS, _COMPARED_SHARE = 4000, 60, 0.1

How = Literal["cross-validation", "test table", "wrong answers"]
Trial = tuple[System, Examples]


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


def evaluate(kb: KnowledgeBase, test: Path | None, compare: bool, sheet: str = "", encoding: str = "") -> Evaluation:
    definition, form = kb.definition, kb.form
    pool = definition.cases if len(definition.cases) else definition.references
    how: How = "test table" if test else "cross-validation" if can_cross_validate(pool) else "wrong answers"
    if test:
        tests = read_test_table(open_table(Grid(test, sheet=sheet, encoding=encoding), form), form)
        if not len(tests):
            raise FileError(test, "no row has a category to test against.")
    elif not len(pool):
        raise Error("There are no references or cases to evaluate on. Give a labelled table with --test.")
    else:
        tests = pool if how == "cross-validation" else _noisy(definition, _COMPARED_SHARE)

    def trials(method: str) -> list[Trial]:
        chosen = replace(definition, method=replace(definition.method, name=method))
        if how == "cross-validation":
            return list(_cross_validation(kb, chosen))
        return [(kb.system if method == definition.method.name else assemble(chosen, kb.system.rules).system, tests)]

    own = trials(definition.method.name)
    counts = _confusion(own)
    names = [*form.categories, NO_VERDICT]
    methods = [name for name in METHODS if compare and kb.training and (form.ranked or name != "graded")]
    result = _accuracy(kb.method, counts)
    return Evaluation(
        how=how,
        method=kb.method,
        rows=int(counts.sum()),
        accuracy=result.accuracy,
        interval=result.interval,
        recall={names[c]: float(row[c] / row.sum()) for c, row in enumerate(counts) if row.any()},
        confusion={
            names[c]: {names[v]: int(row[v]) for v in np.flatnonzero(row)} for c, row in enumerate(counts) if row.any()
        },
        questions=_questions(own),
        robustness={
            share: _accuracy("", _confusion([(kb.system, _noisy(definition, share))])).accuracy
            for share in (WRONG_SHARES if how == "wrong answers" else ())
        },
        methods=[result if name == kb.method else _accuracy(name, _confusion(trials(name))) for name in methods],
    )


def _cross_validation(kb: KnowledgeBase, definition: Definition) -> Iterator[Trial]:
    """Among cases, the references bind every fold."""
    part = "cases" if len(definition.cases) else "references"
    pool: Examples = getattr(definition, part)
    fold = folds(pool, definition.method.seed)
    for held_out in range(FOLDS):
        rest = replace(definition, **{part: pool.take(np.flatnonzero(fold != held_out))})  # type: ignore[arg-type]
        trained = assemble(rest, kb.system.rules)
        yield (
            (with_prior(trained, rest) if definition.method == kb.definition.method else trained).system,
            pool.take(np.flatnonzero(fold == held_out)),
        )


def _questions(trials: list[Trial]) -> Questions:
    """Long questionnaires get fewer replays."""
    counts = []
    for system, tests in trials:
        kb, form = Classifier(system, ""), system.form
        rows = sampled(tests, max(2, min(_REPLAYS, 40 * _REPLAYS // len(form.questions)) // len(trials))).rows
        decision = system.decide(rows)
        for i in range(len(rows)):
            answers = form.by_id(rows.answers(form.questions, i))
            settled, quick = Consultation(kb), Consultation(kb, "quick")
            for consultation in (settled, quick):
                while question := consultation.next_question():
                    consultation.answer(question.id, answers[question.id])
            agrees = (quick.verdict().category, quick.verdict().tied) == form.named(decision.outcome(i))
            counts.append([(~decision.situation.assumed.surely[i]).sum(), len(settled.asked), len(quick.asked), agrees])
    return Questions(len(counts), *np.mean(counts, axis=0).tolist())


def _noisy(definition: Definition, share: float) -> Examples:
    examples = sampled(Examples.joined([definition.references, definition.cases]), _TRIALS)
    copies = examples.take(np.tile(np.arange(len(examples)), _TRIALS // len(examples)))
    random = np.random.default_rng(definition.method.seed)
    return replace(copies, rows=with_wrong_answers(definition.form.questions, copies.rows, share, random))


def _confusion(trials: list[Trial]) -> Ints:
    """A row per true category, and a column per verdict. The last column is for a tie or no verdict."""
    count = len(trials[0][0].form.categories)
    counts = np.zeros((count, count + 1), np.int64)
    for system, tests in trials:
        np.add.at(counts, (tests.categories, system.decide(tests.rows).categories), 1)
    return counts


def _accuracy(method: str, counts: Ints) -> Accuracy:
    right, total = int(counts.trace()), int(counts.sum())
    return Accuracy(method, right / total, wilson(right, total))

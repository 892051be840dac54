"""What an edit changes: the verdicts of tests, of saved consultations, of cases, and of answer sets at large."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from kbshell.analysis.testing import Tested, run_tests
from kbshell.authoring.revision import Origins, Revision
from kbshell.consulting.edition import Edition
from kbshell.consulting.past import past_answers
from kbshell.errors import at_rows
from kbshell.model.deciding import Decision
from kbshell.model.edits import carried
from kbshell.model.outcome import Actual, Outcome
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.rows import Examples, Flags
from kbshell.model.sampling import answer_sets
from kbshell.model.system import System

_LISTED = 1000


@dataclass(frozen=True)
class Shift:
    """A consultation's file or a case's row, with its result before and after. None is not settled.

    Where the `actual` outcome was recorded, the edit `mends` it or `breaks` it, or neither.
    """

    which: str
    subject: str
    before: Outcome
    after: Outcome | None
    date: str = ""
    actual: Actual | None = None
    mends: bool = False
    breaks: bool = False


@dataclass(frozen=True)
class Preview:
    """`share` of all answer sets get another result: `exact`ly, or in a sample. Up to 1,000 cases are listed.

    Of the `tests` in tests.csv, those that the edit `mends` and `breaks` are listed with their new results.
    """

    edits: list[str]
    share: float
    exact: bool
    consultations: list[Shift]
    cases_changed: int
    cases: list[Shift]
    off_scale: list[int]
    tests: int
    mends: list[Tested]
    breaks: list[Tested]
    tests_fault: str


def preview(folder: Path, edits: list[str], saved: Revision, edited: Revision) -> Preview:
    comparison = _Comparison(saved.system, edited.system, edited.origins)
    consultations, training = list(comparison.consultations(folder)), edited.system.training
    tests, fault = edited.definition.tests, edited.definition.tests_fault
    now, then = run_tests(edited.system, tests), comparison.tests_passed(saved.definition.tests)
    moved = [result for result, passed in zip(now, then, strict=True) if result.passed != passed]
    mends, breaks = [result for result in moved if result.passed], [result for result in moved if not result.passed]
    return Preview(
        edits,
        *comparison.answer_sets(),
        consultations,
        *comparison.cases(saved.definition.cases),
        training.learned_off_scale if training else [],
        len(tests),
        mends,
        breaks,
        str(fault or ""),
    )


@dataclass(frozen=True, eq=False)
class _Comparison:
    """Two systems' results, which don't differ merely because something was renamed."""

    old: System
    new: System
    origins: Origins

    def answer_sets(self) -> tuple[float, bool]:
        """The share that differs, and whether it is exact. It is taken over the questions of both versions, so that
        added and removed ones count."""
        old, new, origins = self.old, self.new, self.origins.questions
        removed = [q for q, question in enumerate(old.questions) if question.id not in origins.values()]
        both = [*new.questions, *(old.questions[q] for q in removed)]
        rows, whole = answer_sets(both, [*new.domains, *(old.domains[q] for q in removed)])
        places = {origins.get(question.id): q for q, question in enumerate(new.questions)}
        places |= {old.questions[q].id: len(new.questions) + i for i, q in enumerate(removed)}
        chosen = [places[question.id] for question in old.questions]
        as_named = Questionnaire(
            replace(both[q], id=question.id) for q, question in zip(chosen, old.questions, strict=True)
        )
        then = old.decide(carried(rows.select(chosen), as_named, old.questions, Origins.of(old.form).questions))
        share = self._differs(then, new.decide(rows.select(range(len(new.questions))))).mean()
        return float(share), whole and not (old.rules.computed or new.rules.computed)  # Arithmetic has endless cases.

    def tests_passed(self, tests: Examples) -> list[bool]:
        """Whether each passed before the edit, except those that have gone with their category."""
        results = run_tests(self.old, tests)
        return [result.passed for result in results if result.expected in (None, *self.origins.categories.values())]

    def cases(self, cases: Examples) -> tuple[int, list[Shift]]:
        """How many differ, and the first of them."""
        old, new = self.old, self.new
        then, now = (
            old.decide(cases.rows),
            new.decide(carried(cases.rows, old.questions, new.questions, self.origins.questions)),
        )
        moved = np.flatnonzero(self._differs(then, now)).tolist()

        def shift(i: int) -> Shift:
            before, after = old.form.outcome(then.leading(i)), new.form.outcome(now.leading(i))
            return Shift(str(at_rows(cases.lines[i])), cases.names[i], before, after)

        return len(moved), list(map(shift, moved[:_LISTED]))

    def consultations(self, folder: Path) -> Iterator[Shift]:
        """One that was reviewed counts even where its answers don't settle it, with its likeliest result."""
        old, new, origins = Edition(self.old, ""), Edition(self.new, ""), self.origins.questions
        for name, subject, answers, date, actual in past_answers(folder, self.old.questions):
            moved = {id: answers[origin] for id, origin in origins.items() if origin in answers}
            if actual:
                then, now = old.verdict_for(answers), new.verdict_for(moved)
                renamed = replace(actual, category=self._now_called.get(actual.category or "", actual.category))
                was_right, is_right = (
                    actual.agrees_with(then.outcome, then.also),
                    renamed.agrees_with(now.outcome, now.also),
                )
                if was_right != is_right or self._has_moved(then.outcome, now.outcome):
                    yield Shift(
                        name,
                        subject,
                        then.outcome,
                        now.outcome,
                        date,
                        renamed,
                        is_right > was_right,
                        is_right < was_right,
                    )
            elif (before := old.outcome_for(answers)) and self._has_moved(before, after := new.outcome_for(moved)):
                yield Shift(name, subject, before, after, date)

    def _has_moved(self, before: Outcome, after: Outcome | None) -> bool:
        return not after or {self._now_called[name] for name in before.leaders} != set(after.leaders)

    @cached_property
    def _now_called(self) -> dict[str, str]:
        """The new name of each old category."""
        renamed = {origin: name for name, origin in self.origins.categories.items()}
        return {category: renamed.get(category, category) for category in self.old.categories}

    def _differs(self, then: Decision, now: Decision) -> Flags:
        renamed = [self._now_called[name] for name in self.old.categories]
        same = np.array([[name == other for other in self.new.categories] for name in renamed])
        gone = then.leaders[:, ~same.any(axis=1)].any(axis=1)
        return np.asarray(gone | (then.leaders @ same != now.leaders).any(axis=1))

"""What an edit changes: the verdicts of tests, of saved consultations, of cases, and of answer sets at large."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from kbshell.analysis.testing import Tested, run_tests
from kbshell.authoring.revision import Origins, Revision
from kbshell.consulting.edition import Edition
from kbshell.consulting.past import PastAnswers, past_answers
from kbshell.errors import at_rows
from kbshell.model.deciding import Decision
from kbshell.model.edits import carried
from kbshell.model.outcome import NO_CATEGORY, Actual, Outcome
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.rows import Examples, Flags, Rows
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


def preview(folder: Path, edits: list[str], saved: Revision, edited: Revision, settling: bool) -> Preview:
    """A reviewed consultation is judged as a test is. So is every finished one, unless the others' `settling` is."""
    comparison = _Comparison(saved.system, edited.system, edited.origins)
    past, training = list(past_answers(folder, saved.system.questions)), edited.system.training
    consultations = [
        *comparison.as_tests([each for each in past if each.finished and (each.actual or not settling)]),
        *comparison.once_settled([each for each in past if settling and not (each.finished and each.actual)]),
    ]
    tests, fault = edited.definition.tests, edited.definition.tests_fault
    now, then = run_tests(edited.system, tests), comparison.tests_passed(saved.definition.tests, tests)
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

    def tests_passed(self, saved: Examples, edited: Examples) -> list[bool]:
        """Whether each of the edited tests passed before the edit or, if it is new, would have."""
        old, new, origins = self.old, self.new, self.origins
        passed = {id: result.passed for id, result in zip(saved.ids, run_tests(old, saved), strict=True)}
        added = edited.take(np.flatnonzero([id not in passed for id in edited.ids]))
        rows = carried(added.rows, new.questions, old.questions, {was: id for id, was in origins.questions.items()})
        expected = [
            NO_CATEGORY if c == NO_CATEGORY else origins.categories.get(new.categories[c])
            for c in added.categories.tolist()
        ]
        positions = [old.categories.position(name) if isinstance(name, str) else NO_CATEGORY for name in expected]
        results = run_tests(old, Examples.unnamed(rows, positions))
        would_have = (result.passed and name is not None for result, name in zip(results, expected, strict=True))
        return [passed[id] if id in passed else next(would_have) for id in edited.ids]

    def cases(self, cases: Examples) -> tuple[int, list[Shift]]:
        """How many differ, and the first of them."""
        old, new = self.old, self.new
        then, now = self._decisions(cases.rows)
        moved = np.flatnonzero(self._differs(then, now)).tolist()

        def shift(i: int) -> Shift:
            before, after = old.form.outcome(then.leading(i)), new.form.outcome(now.leading(i))
            return Shift(str(at_rows(cases.lines[i])), cases.names[i], before, after)

        return len(moved), list(map(shift, moved[:_LISTED]))

    def as_tests(self, past: list[PastAnswers]) -> Iterator[Shift]:
        """All at once, with don't know for whatever wasn't asked."""
        old, new = self.old, self.new
        rows = old.questions.rows_of([each.answers for each in past])
        then, now = self._decisions(rows)
        also_then, also_now = old.also(then.prospects, then.leaders), new.also(now.prospects, now.leaders)
        has_moved = self._differs(then, now)
        names_others = (also_then @ self._same != also_now).any(axis=1)
        for i in np.flatnonzero(has_moved | names_others).tolist():
            before, after = old.form.outcome(then.leading(i)), new.form.outcome(now.leading(i))
            shift = Shift(past[i].name, past[i].subject, before, after, past[i].date)
            if recorded := past[i].actual:
                actual, renamed = recorded.renamed(old.categories.today), recorded.renamed(new.categories.today)
                was_right = actual.agrees_with(before, list(compress(old.categories, also_then[i])))
                is_right = renamed.agrees_with(after, list(compress(new.categories, also_now[i])))
                shift = replace(shift, actual=renamed, mends=is_right > was_right, breaks=is_right < was_right)
            if has_moved[i] or shift.mends or shift.breaks:
                yield shift

    def once_settled(self, past: list[PastAnswers]) -> Iterator[Shift]:
        """Those whose answers settled a result, and now settle another or none. Each takes a search."""
        old, new, origins = Edition(self.old, ""), Edition(self.new, ""), self.origins.questions
        for each in past:
            if before := old.outcome_for(each.answers):
                after = new.outcome_for(
                    {id: each.answers[origin] for id, origin in origins.items() if origin in each.answers}
                )
                if not after or {self._now_called[name] for name in before.leaders} != set(after.leaders):
                    yield Shift(each.name, each.subject, before, after, each.date)

    def _decisions(self, rows: Rows) -> tuple[Decision, Decision]:
        """Of answers to the old questions."""
        old, new = self.old, self.new
        return old.decide(rows), new.decide(carried(rows, old.questions, new.questions, self.origins.questions))

    @cached_property
    def _now_called(self) -> dict[str, str]:
        """The new name of each old category."""
        renamed = {origin: name for name, origin in self.origins.categories.items()}
        return {category: renamed.get(category, category) for category in self.old.categories}

    @cached_property
    def _same(self) -> Flags:
        """Per old and new category, whether they are one."""
        return np.array(
            [[self._now_called[name] == other for other in self.new.categories] for name in self.old.categories]
        )

    def _differs(self, then: Decision, now: Decision) -> Flags:
        gone = then.leaders[:, ~self._same.any(axis=1)].any(axis=1)
        return np.asarray(gone | (then.leaders @ self._same != now.leaders).any(axis=1))

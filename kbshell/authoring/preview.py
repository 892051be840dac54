"""What an edit changes: the verdicts of saved consultations, of cases, and of answer sets at large."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kbshell.consulting.edition import Classifier
from kbshell.consulting.resuming import Result, result_of
from kbshell.model.edits import carried
from kbshell.model.rows import Examples, Flags
from kbshell.model.sampling import answer_sets
from kbshell.model.system import Decision, System
from kbshell.model.training import Trained
from kbshell.storage import consultation_files, folders

_LISTED = 1000


@dataclass(frozen=True, eq=False)
class Version:
    system: System
    cases: Examples


@dataclass(frozen=True)
class Shift:
    """A consultation's file or a case's row, with its result before and after. None is not settled."""

    which: str
    subject: str
    before: Result
    after: Result | None


@dataclass(frozen=True)
class Preview:
    """`share` of all answer sets get another result: `exact`ly, or in a sample. Up to 1,000 cases are listed."""

    edits: list[str]
    share: float
    exact: bool
    consultations: list[Shift]
    cases_changed: int
    cases: list[Shift]
    off_scale: list[int]


def preview(
    folder: Path,
    edits: list[str],
    before: Version,
    trained: Trained,
    questions: Mapping[str, str],
    categories: Mapping[str, str],
) -> Preview:
    """`questions` and `categories` map the new names to the old ones."""
    old, new = before.system, trained.system
    now_called = {origin: name for name, origin in categories.items()}
    renamed = [now_called.get(name, name) for name in old.form.categories]
    same = np.array([[name == other for other in new.form.categories] for name in renamed])

    def differs(one: Decision, other: Decision) -> Flags:
        gone = one.leaders[:, ~same.any(axis=1)].any(axis=1)
        return np.asarray(gone | (one.leaders @ same != other.leaders).any(axis=1))

    # Sample over the questions of both versions, so that added and removed ones count.
    removed = [q for q, question in enumerate(old.questions) if question.id not in questions.values()]
    both = [*new.questions, *(old.questions[q] for q in removed)]
    rows, exact = answer_sets(both, [*new.domains, *(old.domains[q] for q in removed)])
    places = {questions.get(question.id): q for q, question in enumerate(new.questions)}
    places |= {old.questions[q].id: len(new.questions) + i for i, q in enumerate(removed)}
    then = old.decide(rows.select([places[question.id] for question in old.questions]).banded(old.questions))
    share = differs(then, new.decide(rows.select(range(len(new.questions))))).mean()

    cases = before.cases
    one, other = old.decide(cases.rows), new.decide(carried(cases.rows, old.form, new.form, questions))
    moved = np.flatnonzero(differs(one, other)).tolist()
    shifts = [
        Shift(
            f"row {cases.lines[i]}",
            cases.names[i],
            Result.of(old.form, one.outcome(i)),
            Result.of(new.form, other.outcome(i)),
        )
        for i in moved[:_LISTED]
    ]
    consultations = list(_consultations(folder, Classifier(old, ""), Classifier(new, ""), questions, now_called))
    off_scale = trained.training.off_scale if trained.training else []
    exact = exact and not (old.rules.computed or new.rules.computed)  # Arithmetic has no finite list of cases.
    return Preview(edits, float(share), exact, consultations, len(moved), shifts, off_scale)


def _consultations(
    folder: Path, old: Classifier, new: Classifier, questions: Mapping[str, str], now_called: Mapping[str, str]
) -> Iterator[Shift]:
    for path, saved in consultation_files.of_knowledge_base(folders.source_of(folder)):
        answers = {entry.question: entry.answer for entry in saved.answers}
        before = result_of(old, answers)
        after = result_of(new, {id: answers[origin] for id, origin in questions.items() if origin in answers})
        if before and (not after or {now_called.get(name, name) for name in before.leaders} != set(after.leaders)):
            yield Shift(path.stem, saved.subject, before, after)

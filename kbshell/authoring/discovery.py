"""Finding groups in unlabelled answers, and turning the accepted ones into categories and references."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, count
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from kbshell.authoring.draft import Draft
from kbshell.authoring.workspace import Workspace
from kbshell.consulting.building import assemble
from kbshell.errors import Error, counted
from kbshell.explaining.learned_rules import described
from kbshell.learning import clustering
from kbshell.learning.birth_death import FREE, birth_and_death, is_real
from kbshell.learning.encoding import Encoding
from kbshell.learning.induction import Induced, telling_rule
from kbshell.learning.landmarks import typical_example
from kbshell.model import words
from kbshell.model.definition import Definition, Form, Method
from kbshell.model.edits import with_categories_of
from kbshell.model.questions import OPEN, UNKNOWN, Answer
from kbshell.model.rows import Examples, Floats, Ints, Rows, canonical_order, thinned
from kbshell.model.system import NO_CATEGORY, System
from kbshell.prolog.compiling import compile_rules
from kbshell.reasoning.forcing import settling
from kbshell.reasoning.nearest import closest
from kbshell.storage import consultation_files, disk, folders
from kbshell.storage.schema import checked
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table
from kbshell.tables.inference import Choices, ColumnReading, read_labelled

_CURVE_ROWS, _MATCH = 2000, 0.6


@dataclass(frozen=True)
class Group:
    """`members` are its table rows, or its consultations' files. `rule` covers a share of them, with a precision."""

    size: int
    members: list[int] | list[str]
    typical: dict[str, Answer]
    rule: list[tuple[str, str]]
    covers: float
    precision: float
    matches: str | None


@dataclass(frozen=True, eq=False)
class Discovery:
    """The groups, the largest first. `clarity` is "clear", "moderate", "weak" or "none", by the `silhouette`.

    `curve` pairs thresholds with numbers of groups, and `flat` is its flat stretch.
    """

    method: str
    groups: list[Group]
    clarity: str
    silhouette: float
    curve: list[tuple[float, int]]
    flat: list[float]
    form: Form
    columns: list[ColumnReading]
    skipped: dict[str, list[int]]
    workspace: Workspace

    def numbered(self) -> dict[int, str]:
        """A name for every group: the category that it matches, or "group 1" and so on."""
        taken = set(map(words.fold, self.form.categories))
        fresh = (name for n in count(1) if (name := f"group {n}") not in taken)
        return {i: group.matches or next(fresh) for i, group in enumerate(self.groups)}

    def draft(self, names: Mapping[int, str]) -> Draft:
        """An unsaved draft with a reference for each named group. Groups may share a name."""
        if before := self.workspace.definition:
            draft = Draft(self.workspace)
            if self.form != before.form:
                draft.apply("add the table's new options", with_categories_of(before, self.form))
        else:
            categories = tuple({words.fold(name): name for name in list(names.values())[::-1]}.values())[::-1]
            if len(categories) < 2:
                raise Error("A new knowledge base needs at least two categories, so nothing was written.")
            nothing = Examples.none(self.form.questions)
            draft = Draft(
                self.workspace,
                Definition(checked(replace(self.form, categories=categories)), Method(), nothing, nothing),
            )
        for i, name in names.items():
            if words.fold(name) not in map(words.fold, draft.form.categories):
                draft.add_category(name)
            group = self.groups[i]
            if not any(
                old.answers == group.typical and words.fold(old.category) == words.fold(name)
                for old in draft.references
            ):
                draft.add_reference(
                    name, group.typical, f"typical {name}", f"discovered in {counted(group.size, 'row')}"
                )
        return draft


def discover(
    kb: str | PathLike[str],
    table: str | PathLike[str] | None = None,
    *,
    method: str = "",
    threshold: float | None = None,
    fraction: float | None = None,
    groups: int | None = None,
    starts: Sequence[int] = (),
    seed: int = 0,
    curve: bool = False,
    sheet: str = "",
    encoding: str = "",
    **choices: Any,
) -> Discovery:
    """Group a table's rows, or else the saved consultations. Nothing is written. A parameter implies its method."""
    given = {
        "threshold": threshold is not None,
        "maximin": fraction is not None,
        "k-means": bool(starts) or groups is not None,
    }
    implied = {name for name, present in given.items() if present} | ({method} if method else set())
    if len(implied) > 1 or not implied <= {*given, "birth-and-death"} or min(threshold or 0, fraction or 0, seed) < 0:
        raise Error(
            "Choose one of threshold, maximin, k-means and birth-and-death, with its own parameter, not negative."
        )
    method = implied.pop() if implied else "birth-and-death"
    exists = table is None or folders.exists(Path(kb)) or folders.exists(folders.SHIPPED / kb)
    workspace = Workspace.read(kb) if exists else Workspace.open(kb, create=True)
    before, columns, skipped = workspace.definition, [], {}
    members: list[Any]
    if table is None and before:
        form, (members, rows) = before.form, _consultations(workspace.folder, before.form)
    else:
        path, known = Path(table or ""), before.form if before else None
        workspace = replace(workspace, audience=disk.audience_of(path))
        read = read_labelled(
            open_table(Grid(path, sheet=sheet, encoding=encoding), known), known, Choices(**choices), labels=False
        )
        form, rows, members, columns, skipped = (
            read.form,
            read.examples.rows,
            list(read.examples.lines),
            read.readings,
            read.skipped,
        )
    if len(rows) < 2:
        raise Error(
            f"There {'is only one answer set' if len(rows) else 'are no answer sets'} to group. Give a table with more."
        )
    system = assemble(with_categories_of(before, form), compile_rules(before.rules, form)).system if before else None
    points = _points(form, rows)
    steps = (
        clustering.threshold_curve(points[thinned(len(rows), _CURVE_ROWS)])
        if curve or (method == "threshold" and threshold is None)
        else []
    )
    flat = clustering.flat_stretch(steps, len(rows))
    if method == "threshold":
        labels = clustering.threshold(
            points, threshold if threshold is not None else (flat or [math.inf])[len(flat) // 2]
        ).labels
    elif method == "maximin":
        labels = clustering.maximin(points, 0.5 if fraction is None else fraction).labels
    elif method == "k-means":
        labels = clustering.k_means(points, _starts(points, members, groups, starts), seed).labels
    else:
        labels = birth_and_death(form.questions, rows.states, _anchors(system, rows) if system else None)
    order = canonical_order(rows.states)
    width = clustering.silhouette(points[order[thinned(len(order), 1500)]], labels[order[thinned(len(order), 1500)]])
    real = is_real(form.questions, rows.states, labels)
    clarity = "none" if not real else "clear" if width >= 0.25 else "moderate" if width >= 0.12 else "weak"
    found = [_group(form, system, rows, members, labels == label) for label in np.unique(labels)]
    found.sort(key=lambda group: (-group.size, str(group.typical)))
    return Discovery(method, found, clarity, width, steps, flat, form, columns, skipped, workspace)


def _consultations(folder: Path, form: Form) -> tuple[list[str], Rows]:
    """A question that wasn't asked stays open."""
    found = {}
    for path, saved in consultation_files.of_knowledge_base(folders.source_of(folder)):
        given = {entry.question: entry.answer for entry in saved.answers}
        answers = [q.read(given[q.id]) if q.id in given and q.accepts(given[q.id]) else None for q in form.questions]
        if set(answers) - {None, words.DONT_KNOW}:
            found[path.stem] = answers
    return list(found), Rows.of(form.questions, list(found.values()))


def _points(form: Form, rows: Rows) -> Floats:
    """Vectors in which another answer to any question is 1 away, and an unasked one is NaN."""
    encoding = Encoding(form.questions, balanced=True)
    points = encoding.vectors(rows.states.clip(UNKNOWN)) / np.float32(math.sqrt(2))
    points[(rows.states == OPEN)[:, encoding.owners]] = np.nan
    return points


def _starts(points: Floats, members: list[Any], groups: int | None, starts: Sequence[int]) -> int | Floats:
    if not starts:
        if groups is None:
            raise Error("K-means needs the number of groups (-k), or the rows to start from (--starts).")
        return groups
    if missing := [row for row in starts if row not in members]:
        raise Error(f"There are no answers in row {missing[0]} to start from.")
    return clustering.Points(points).at([members.index(row) for row in starts])


def _anchors(system: System, rows: Rows) -> Ints:
    """The category that a conclude rule surely gives each row, or FREE."""
    effects = system.rules.of_kind("conclude")
    anchors, open_ = np.full(len(rows), FREE), np.ones(len(rows), bool)
    holds = system.situation(rows).truth.holds(effects)
    for effect, surely, possibly in zip(effects, *holds, strict=True):
        anchors[open_ & surely] = effect.target
        open_ &= ~possibly
    return anchors


def _group(
    form: Form, system: System | None, rows: Rows, members: list[Any], inside: np.typing.NDArray[np.bool_]
) -> Group:
    own = rows.take(inside)
    typical = typical_example(own, 0).rows
    conditions, covers, precision = telling_rule(form.questions, rows.states, inside)
    rule = described(form, Induced(0, tuple(conditions), 0)).conditions if not inside.all() else []
    answers = form.by_id(typical.answers(form.questions, 0))
    return Group(
        len(own),
        list(compress(members, inside)),
        answers,
        rule,
        covers,
        precision,
        _match(system, own, typical) if system else None,
    )


def _match(system: System, own: Rows, typical: Rows) -> str | None:
    """The category that most of a group gets, unless the group is unlike that category's references."""
    decision = system.decide(typical)
    sample = own.take(canonical_order(own.states)[thinned(len(own), 100)])
    outcomes = [settling(system, sample.at(i)).outcome for i in range(len(sample))]
    if len(outcome := decision.outcome()) != 1 or outcomes.count(outcome) < _MATCH * (
        len(outcomes) - outcomes.count(None)
    ):
        return None
    nearest = closest(system, typical.states[0], outcome)
    return (
        None if decision.concluded[0] == NO_CATEGORY and nearest and nearest.far else system.form.categories[outcome[0]]
    )

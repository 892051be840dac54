"""Classifying a whole table, a block of rows at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from typing import IO, Any

import numpy as np

from kbshell.analysis.grade_columns import may_give_up, part_columns, part_headers, real_hinges, totals_column
from kbshell.errors import Error, FileError, Message
from kbshell.model.deciding import Decision
from kbshell.model.ground_rules import EffectKind
from kbshell.model.hierarchy import Hierarchy
from kbshell.model.outcome import NO_CATEGORY
from kbshell.model.rows import Flags, Ints, Rows, row_keys
from kbshell.reasoning.doubts import hinges
from kbshell.reasoning.openness import still_possible
from kbshell.reasoning.reasons import find_reason
from kbshell.storage import disk, results
from kbshell.tables import outputs
from kbshell.tables.blocks import Block
from kbshell.tables.cells import reader_for
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table
from kbshell.tables.outputs import Batch, Coded
from kbshell.tables.table import BLOCK_CELLS

_SAID: tuple[EffectKind, ...] = ("advice", "conflict")


@dataclass
class Tally:
    """Counts of the rows so far. `problems` holds the first few that couldn't be read.

    `dont_knows` counts the cells that were taken for don't know from a spelling such as NA.
    """

    rows: int = 0
    verdicts: int = 0
    ties: int = 0
    possible: int = 0
    unreadable: int = 0
    problems: list[str] = field(default_factory=list)
    dont_knows: dict[str, int] = field(default_factory=dict)


class Classification:
    """Iterate for a dict per row, or `write` it out. Either reads the table, which can be done once."""

    def __init__(
        self, hierarchy: Hierarchy, path: Path, why: bool = False, sheet: str = "", encoding: str = ""
    ) -> None:
        system = self._system = hierarchy.system
        self._hierarchy, self._why = hierarchy, why
        self._table = open_table(Grid(path, sheet=sheet, encoding=encoding), hierarchy.form)
        self._reader = reader_for(self._table, hierarchy.questions)
        self._said = [kind for kind in _SAID if system.rules.of_kind(kind) or (kind == "advice" and system.form.advice)]
        self._may_overlap = system.is_described and system.by_fit and not system.form.strict
        self._may_be_open = not system.form.strict and bool(system.fitting or system.rules.conclusions or system.points)
        doubts = ["possible"] * self._may_be_open + ["may_hinge_on"] * may_give_up(hierarchy)
        several = ["possible" if system.form.strict else "tied", *["also"] * self._may_overlap]
        added = [
            "verdict",
            *["total"] * bool(system.points),
            *part_headers(hierarchy),
            *several,
            "hinges_on",
            *self._said,
            *["reason"] * why,
            *doubts,
            "problem",
        ]
        self.header = [f"{name} (input)" if name in added else name for name in self._table.header] + added
        self.second_headers = [line for line, _ in self._table.header_rows[1:]]
        self.encoding = self._table.legacy_encoding
        self.tally = Tally()
        self.progress: Callable[[Tally], None] = lambda _: None

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return outputs.records(self.header, self._batches())

    def write(self, target: str | Path | IO[bytes]) -> None:
        """To a .csv, .tsv, .xlsx or .jsonl file, which appears once it is whole, or as CSV to a binary stream."""
        if not isinstance(target, str | Path):
            outputs.write_csv(target, self.header, self._batches())
            return
        path = Path(target).expanduser()
        if path.suffix.lower() not in outputs.WRITERS:
            raise Error("wrong_ending", path=path, endings=[ending for ending in outputs.WRITERS if ending])
        if path.exists() and path.samefile(self._table.path):
            raise Error("output_is_input", path=path)
        with results.writing(path, disk.audience_of(self._table.path)) as stream:
            outputs.WRITERS[path.suffix.lower()](stream, self.header, self._batches())

    def _batches(self) -> Iterator[Batch]:
        """Finding reasons is slow, so it takes smaller blocks, to show progress."""
        for block in self._table.blocks(BLOCK_CELLS // 50 if self._why else BLOCK_CELLS):
            if len(block):
                yield Batch(block, self._columns(block))
                self.progress(self.tally)

    def _columns(self, block: Block) -> list[Coded]:
        system, form = self._system, self._system.form
        given, faults = self._reader.rows(block)
        rows, decision, _ = graded = self._hierarchy.decide(given)
        readable = np.ones((len(block), 1), bool)
        readable[list(faults)] = False
        leaders, verdicts = decision.leaders & readable, np.where(readable[:, 0], decision.categories, NO_CATEGORY)
        tied = leaders & (verdicts == NO_CATEGORY)[:, None]
        doubts, ids = hinges(system, rows, decision.leaders), list(self._hierarchy.questions.positions)
        real_doubts = real_hinges(self._hierarchy, graded, doubts)
        also = system.also(decision.prospects, leaders)
        columns = [
            Coded([None, *form.categories], verdicts + 1),
            *([totals_column(*system.points.ranges(decision.situation), readable[:, 0])] if system.points else []),
            *part_columns(self._hierarchy, graded, readable[:, 0]),
            _named(tied, list(form.categories)),
            *([_named(also, list(form.categories))] if self._may_overlap else []),
            _named(real_doubts.shown & readable, ids),
        ]
        if self._said:
            rules = system.rules
            truth = system.truth(decision.situation.rows, decision.leaders)
            for kind in self._said:
                effects, stated = rules.of_kind(kind), form.advice if kind == "advice" else ()
                due = ((leaders & ~tied) | also)[:, [form.categories.position(name) for name, _ in stated]]
                texts = [*(text for _, text in stated), *(str(effect.value) for effect in effects)]
                columns.append(_named(np.hstack([due, truth.holds(effects).surely.T & readable]), texts))
        if self._why:
            columns.append(self._reasons(rows, decision, leaders.sum(axis=1) > 0))
        possible = still_possible(system, decision.prospects, decision.leaders, doubts) & readable
        if self._may_be_open:
            columns.append(_named(possible, list(form.categories)))
        if may_give_up(self._hierarchy):
            columns.append(_named(real_doubts.suspected & readable, ids))
        self._count(verdicts, tied, possible, faults)
        problems = decision.too_many.astype(np.intp)
        problems[list(faults)] = range(2, len(faults) + 2)
        causes = (str(Message("located", where=fault.place, cause=fault.cause)) for fault in faults.values())
        return [*columns, Coded([None, str(Message("too_many_unknown")), *causes], problems)]

    def _reasons(self, rows: Rows, decision: Decision, wanted: Flags) -> Coded:
        questions = self._system.questions
        found: dict[object, int] = {None: 0}
        values: list[Any] = [None]
        which = np.zeros(len(rows), np.intp)
        for i in np.flatnonzero(wanted).tolist():
            answers = rows.answers(questions, i)
            if answers not in found:
                reason = find_reason(self._system, rows.at(i), decision.leading(i))
                found[answers] = len(values)
                values.append(
                    [f"{questions[q].id} = {questions[q].write(answers[q] or 0.0)}" for q in reason.questions]
                    if reason
                    else None
                )
            which[i] = found[answers]
        return Coded(values, which)

    def _count(self, verdicts: Ints, tied: Flags, possible: Flags, faults: dict[int, FileError]) -> None:
        tally = self.tally
        tally.rows += len(verdicts)
        tally.verdicts += int((verdicts != NO_CATEGORY).sum())
        is_open = possible.any(axis=1) & (verdicts == NO_CATEGORY)
        tally.possible += int(is_open.sum())
        tally.ties += int((tied.any(axis=1) & ~is_open).sum())
        tally.unreadable += len(faults)
        tally.dont_knows = dict(self._reader.unusual_dont_knows)
        tally.problems = [*tally.problems, *(str(faults[i]) for i in sorted(faults)[:5])][:5]


def _named(flags: Flags, names: list[str]) -> Coded:
    """Each row's list of the names that it flags."""
    some = np.flatnonzero(flags.any(axis=1))
    _, first, kinds = np.unique(row_keys(np.packbits(flags[some], axis=1)), return_index=True, return_inverse=True)
    which = np.zeros(len(flags), np.intp)
    which[some] = kinds + 1
    lists = (list(dict.fromkeys(compress(names, row))) for row in flags[some[first]].tolist())
    return Coded([[], *lists], which)

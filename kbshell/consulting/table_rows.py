"""A table's rows as consultations, to report on."""

from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.edition import Edition
from kbshell.errors import AnswerError, FileError, Message, at_rows
from kbshell.model import words
from kbshell.speaking import LANGUAGE, speaking
from kbshell.tables.cells import reader_for
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table
from kbshell.tables.table import Table

MOST_ROWS = 200
_SUBJECT_HEADERS = ("subject", "name", "объект", "название", "имя")
_DATE_HEADERS = ("date", "дата")


def consultations_in(
    kb: Edition,
    path: Path,
    rows: Collection[int] = (),
    subjects: Collection[str] = (),
    sheet: str = "",
    encoding: str = "",
) -> list[Consultation]:
    """Of all rows that have answers, or only of these `rows` or `subjects`. They are graded afresh, and aren't
    saved."""
    table = open_table(Grid(path, sheet=sheet, encoding=encoding), kb.form)
    reader, block = reader_for(table, kb.form.questions), table.whole()
    (answers, faults), lines = reader.rows(block), block.lines.tolist()
    named, dated = _particulars(table, reader.columns)
    names, dates = (
        [""] * len(block) if at is None else list(map(words.tidy, block.cells(at))) for at in (named, dated)
    )
    answered = sorted({*np.flatnonzero(answers.real.any(axis=1)).tolist(), *faults})
    consultations = []
    for i in _chosen(path, {i: (lines[i], names[i]) for i in answered}, rows, subjects):
        if i in faults:
            raise faults[i]
        if not dates[i] and any(dates):  # Today's date would put it after all the others.
            raise table.fault(Message("no_date"), lines[i], dated)
        try:
            with speaking(LANGUAGE.get() or kb.form.language):
                consultation = Consultation(kb, "all", names[i] or str(at_rows(lines[i])), dates[i])
        except AnswerError as error:
            raise table.fault(error, lines[i], dated) from None
        consultation.answer_all(kb.form.questions.answers_in(answers, i))
        consultations.append(consultation)
    return consultations


def _particulars(table: Table, used: Collection[int]) -> tuple[int | None, int | None]:
    """The columns of the subject and of the date. Those from a verdict on were added by `classify`."""
    spare = [at for at in range(table.find("verdict") or len(table.header)) if at not in used]
    dated = next((at for at in map(table.find, _DATE_HEADERS) if at in spare), None)
    return next((at for at in (table.find(*_SUBJECT_HEADERS), *spare) if at in spare and at != dated), None), dated


def _chosen(
    path: Path, offered: Mapping[int, tuple[int, str]], rows: Collection[int], subjects: Collection[str]
) -> list[int]:
    """`offered` has the row and the subject at each position."""
    names, wanted = [name for _, name in offered.values()], set(map(words.fold, subjects))
    if missing := sorted(set(rows) - {line for line, _ in offered.values()}):
        raise FileError(path, "no_such_row", rows=at_rows(*missing))
    for subject in subjects:
        if words.fold(subject) not in map(words.fold, names):
            raise FileError(path, "no_row_about", name=subject, known=names)
    chosen = [
        i for i, (line, name) in offered.items() if line in rows or words.fold(name) in wanted or not (rows or wanted)
    ]
    if len(chosen) > MOST_ROWS:
        raise FileError(path, "too_many_to_report", most=MOST_ROWS)
    return chosen

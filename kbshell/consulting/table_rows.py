"""A table's rows as consultations, to report on."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.edition import Edition
from kbshell.errors import AnswerError, FileError, at_rows
from kbshell.model import words
from kbshell.tables.cells import reader_for
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table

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
    """Of all rows, or only of these `rows` or `subjects`. They are graded afresh, and aren't saved."""
    table = open_table(Grid(path, sheet=sheet, encoding=encoding), kb.form)
    reader, block = reader_for(table, kb.form.questions), table.whole()
    dated = table.find(*_DATE_HEADERS)
    dated = None if dated in reader.columns else dated
    # Whatever comes after a verdict column was added by `classify`.
    spare = [at for at in range(table.find("verdict") or len(table.header)) if at not in (dated, *reader.columns)]
    named = next((at for at in (table.find(*_SUBJECT_HEADERS), *spare) if at in spare), None)
    names = [""] * len(block) if named is None else list(map(words.tidy, block.cells(named)))
    lines, wanted = block.lines.tolist(), set(map(words.fold, subjects))
    if missing := sorted(set(rows) - set(lines)):
        raise FileError(path, "no_such_row", rows=at_rows(*missing))
    for subject in (subject for subject in subjects if words.fold(subject) not in map(words.fold, names)):
        raise FileError(path, "no_row_about", name=subject, known=names)
    chosen = [
        i for i, line in enumerate(lines) if line in rows or words.fold(names[i]) in wanted or not (rows or wanted)
    ]
    if len(chosen) > MOST_ROWS:
        raise FileError(path, "too_many_to_report", most=MOST_ROWS)
    block = block.take(np.array(chosen, np.intp))
    answers, faults = reader.rows(block)
    if faults:
        raise faults[min(faults)]
    consultations = []
    for place, i in enumerate(chosen):
        try:
            date = "" if dated is None else block.cells(dated)[place]
            consultation = Consultation(kb, "all", names[i] or str(at_rows(lines[i])), date)
        except AnswerError as error:
            raise table.fault(error, lines[i], dated) from None
        consultation.answer_all(kb.form.questions.answers_in(answers, place))
        consultations.append(consultation)
    return consultations

"""Reading XLSX, XLS and ODS, with each cell as text that means what the spreadsheet shows."""

import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import IO, Any

from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from kbshell.errors import Error, FileError
from kbshell.model import words
from kbshell.tables.cell_formats import Area, Formats, ods_formats, xls_formats, xlsx_formats

MOST_UNPACKED = 2_000_000_000
_ODS_DURATION = re.compile(r"PT(\d+)H(\d\d)M(\d\d(?:\.\d+)?)S")  # calamine leaves one of a day or more as this text.


@dataclass(frozen=True, eq=False)
class Sheet:
    """A cell merged downwards is in each of its `rows` already. The `wide` ones, merged sideways, may be titles."""

    rows: list[list[str]]
    wide: list[Area]

    def spread(self, first_row: int = 0, header: Sequence[str] | None = None) -> None:
        """From this row on, repeat a wide cell in each named column that it covers. One alone in its row is a title."""
        for area in self.wide:
            top, left = area.rows[0], area.columns[0]
            if top >= first_row and sum(map(bool, self.rows[top])) > 1:
                for r, c in _cells(self.rows, [area]):
                    if header is None or c == left or "".join(header[c : c + 1]):
                        self.rows[r][c] = self.rows[top][left]


def read_sheet(path: Path, stream: IO[bytes], sheet: str) -> Sheet:
    """The named sheet, or the only one with a table."""
    try:
        values, formats = _values(path, stream, sheet)
    except Error:
        raise
    except Exception as error:  # The readers raise many kinds for a damaged file.
        raise FileError(path, "unreadable_workbook", reason=str(error)) from None
    rows = [[_text(cell) for cell in row] for row in values]
    for r, c in _cells(rows, formats.percent):
        if type(values[r][c]) in (int, float):
            rows[r][c] = _text(float(f"{values[r][c] * 100:.15g}")) + "%"  # Spreadsheets keep 15 digits.
    for r, c in _uncalculated(values, formats):
        rows[r][c] = words.UNCALCULATED
    merged = [area for area in formats.merged if any(_cells(rows, [area]))]
    for area in (area for area in merged if len(area.columns) == 1):
        for r, c in _cells(rows, [area]):
            rows[r][c] = rows[area.rows[0]][c]
    return Sheet(rows, [area for area in merged if len(area.columns) > 1])


def _values(path: Path, stream: IO[bytes], sheet: str) -> tuple[list[list[Any]], Formats]:
    read_formats = _format_reader(path, stream)
    stream.seek(0)
    book = CalamineWorkbook.from_filelike(stream)
    name, tells_merges = _chosen(path, book, sheet), read_formats is not ods_formats
    found = book.get_sheet_by_name(name, load_merged_cells=tells_merges)
    stream.seek(0)
    formats = read_formats(stream, name)
    for (top, left), (bottom, right) in found.merged_cell_ranges if tells_merges else ():
        formats.merged.append(Area(range(top, bottom + 1), range(left, right + 1)))
    return found.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True), formats


def _format_reader(path: Path, stream: IO[bytes]) -> Callable[[IO[bytes], str], Formats]:
    if stream.read(2) != b"PK":
        return xls_formats
    with zipfile.ZipFile(stream) as book:
        if sum(part.file_size for part in book.infolist()) > MOST_UNPACKED:
            raise FileError(path, "workbook_too_large", gigabytes=MOST_UNPACKED // 10**9)
        if "xl/workbook.bin" in book.namelist():
            raise FileError(path, "xlsb")
        return ods_formats if "content.xml" in book.namelist() else xlsx_formats


def _cells(rows: Sequence[Sequence[object]], areas: list[Area]) -> Iterator[tuple[int, int]]:
    """The places in these areas that the rows have."""
    for area in areas:
        for r in range(area.rows.start, min(area.rows.stop, len(rows))):
            yield from ((r, c) for c in range(area.columns.start, min(area.columns.stop, len(rows[r]))))


def _uncalculated(values: list[list[Any]], formats: Formats) -> list[tuple[int, int]]:
    """The formulas with no result. Some programs write 0 for each instead, and ask for a recalculation."""
    formulas = list(_cells(values, formats.formulas))
    calculated = {c for r, c in formulas if values[r][c] is not None and _text(values[r][c]) != "0"}
    return [(r, c) for r, c in formulas if values[r][c] is None or (formats.to_recalculate and c not in calculated)]


def _chosen(path: Path, book: CalamineWorkbook, sheet: str) -> str:
    names = book.sheet_names
    if sheet:
        known = {str(number): name for number, name in enumerate(names, 1)} | {words.fold(name): name for name in names}
        if words.fold(sheet) not in known:
            raise FileError(path, "no_sheet", name=sheet, known=names)
        return known[words.fold(sheet)]
    visible = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
    visible = [name for name in visible if not name.startswith("kbshell ")] or visible  # Those come with an export.
    tables = [
        name
        for name in visible
        if not visible[1:] or min((s := book.get_sheet_by_name(name, load_merged_cells=False)).height, s.width) > 1
    ]
    if len(tables) > 1:
        raise FileError(path, "several_sheets", sheets=tables)
    return (tables or names)[0]


def _text(cell: object) -> str:
    if isinstance(cell, str):
        duration = cell.startswith("PT") and _ODS_DURATION.fullmatch(cell)
        return ":".join(duration.groups()) if duration else cell
    if isinstance(cell, float):  # 1.234 is written as 1.2340, which no decimal setting can take for a thousand.
        return words.write_number(cell, ",")
    if isinstance(cell, timedelta):
        return f"{words.write_hours(cell)} {words.HOURS}"
    if isinstance(cell, CellError):
        word = words.fold(cell.value)
        return cell.value if words.is_error(word) or (word and words.is_dont_know(word)) else "#ERROR!"
    return "" if cell is None else str(cell)

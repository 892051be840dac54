"""Reading XLSX, XLS and ODS."""

import zipfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from kbshell.errors import FileError, listed, near_miss, quoted
from kbshell.model import words

MOST_UNPACKED = 2_000_000_000


def read_sheet(path: Path, stream: IO[bytes], sheet: str) -> list[list[str]]:
    """The cells of the named sheet, or of the only one with a table."""
    try:
        if (
            zipfile.is_zipfile(stream)
            and sum(part.file_size for part in zipfile.ZipFile(stream).infolist()) > MOST_UNPACKED
        ):
            raise FileError(path, f"it unpacks to more than the limit of {MOST_UNPACKED // 10**9} GB. Save it as CSV.")
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        found = book.get_sheet_by_name(_chosen(path, book, sheet))
        rows = [[_text(cell) for cell in row] for row in found.to_python(skip_empty_area=False)]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise FileError(path, f"the workbook can't be read ({error}). Save it again, without a password.") from None
    # A cell merged downwards speaks for each of its rows. One merged across is a title, and stays single.
    with suppress(CalamineError):  # It can't tell for ODS.
        for (top, left), (bottom, right) in found.merged_cell_ranges or ():
            for row in rows[top + 1 : bottom + 1] if left == right else ():
                row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _chosen(path: Path, book: CalamineWorkbook, sheet: str) -> str:
    names = book.sheet_names
    if sheet:
        known = {str(number): name for number, name in enumerate(names, 1)} | {words.fold(name): name for name in names}
        if words.fold(sheet) not in known:
            hint = near_miss(sheet, names) or f" The sheets are {listed(map(quoted, names))}."
            raise FileError(path, f"there is no sheet {quoted(sheet)}.{hint}")
        return known[words.fold(sheet)]
    visible = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
    tables = [
        name for name in visible if not visible[1:] or min((s := book.get_sheet_by_name(name)).height, s.width) > 1
    ]
    if len(tables) > 1:
        raise FileError(path, f"it has tables on the sheets {listed(map(quoted, tables))}. Choose one with --sheet.")
    return (tables or names)[0]


def _text(cell: object) -> str:
    # 1.234 is written as 1.2340, which no decimal setting can take for a thousand.
    return words.write_number(cell, ",") if isinstance(cell, float) else str(cell)

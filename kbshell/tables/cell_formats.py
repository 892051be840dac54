"""What calamine doesn't tell about a sheet's cells: which are percentages or formulas, and in ODS, which are merged.

A second reading is several times slower than calamine's, so it is made only where a quick search finds cause.
"""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

_TABLE, _OFFICE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office"))


class Area(NamedTuple):
    """A rectangle of cells, counted from 0."""

    rows: range
    columns: range

    @classmethod
    def at(cls, row: int, column: int, height: int = 1, width: int = 1) -> Area:
        return cls(range(row, row + height), range(column, column + width))


@dataclass
class Formats:
    """With `to_recalculate`, the program that wrote the file says that it didn't calculate the formulas."""

    percent: list[Area] = field(default_factory=list)
    formulas: list[Area] = field(default_factory=list)
    merged: list[Area] = field(default_factory=list)
    to_recalculate: bool = False


def xlsx_formats(stream: IO[bytes], sheet: str) -> Formats:
    def found(parts: str, pattern: bytes) -> bool:
        return any(re.search(pattern, book.read(name)) for name in book.namelist() if re.search(parts, name))

    with ZipFile(stream) as book:
        formats = Formats(to_recalculate=found(r"workbook\.xml$", rb'fullCalcOnLoad="(1|true)"'))
        has_percent = found(r"styles\.xml$", rb'numFmtId="(9|10)"|formatCode="[^"]*%')
        if not has_percent and not found(r"worksheets/[^/]*\.xml$", rb"f(?<=[<:]f)[ >]"):
            return formats
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # They are about features that it would lose in saving.
        cells = openpyxl.load_workbook(stream, read_only=True, keep_links=False)[sheet]
        cells.reset_dimensions()  # Some programs state them wrongly.
        for cell in (cell for row in cells.iter_rows() for cell in row if cell.value is not None):
            if cell.data_type == "f":
                formats.formulas.append(Area.at(cell.row - 1, cell.column - 1))
            if has_percent and cell.data_type in "nf" and _is_percent(cell.number_format):
                formats.percent.append(Area.at(cell.row - 1, cell.column - 1))
    return formats


def xls_formats(stream: IO[bytes], sheet: str) -> Formats:
    import xlrd

    book = xlrd.open_workbook(file_contents=stream.read(), formatting_info=True, on_demand=True, logfile=io.StringIO())
    styles = {xf.xf_index for xf in book.xf_list if _is_percent(book.format_map[xf.format_key].format_str or "")}
    rows = book.sheet_by_name(sheet).get_rows() if styles else ()
    return Formats(
        [Area.at(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell.xf_index in styles]
    )


def ods_formats(stream: IO[bytes], sheet: str) -> Formats:
    formats = Formats()
    with ZipFile(stream) as book:
        content = book.read("content.xml")
    if not any(word in content for word in (b'"percentage"', b"-spanned=", b":formula=")):
        return formats
    for area, cell in _ods_cells(content, sheet):
        if cell.get(f"{_OFFICE}value-type") == "percentage":
            formats.percent.append(area)
        if cell.get(f"{_TABLE}formula") and not len(cell):  # A calculated one holds its text, even if that is empty.
            formats.formulas.append(area)
        height, width = (_count(cell, f"{lines}-spanned") for lines in ("rows", "columns"))
        if height * width > 1:
            formats.merged.append(Area.at(area.rows[0], area.columns[0], height, width))
    return formats


def _ods_cells(content: bytes, sheet: str) -> Iterator[tuple[Area, ElementTree.Element]]:
    """Each cell of a sheet, with the area over which it is repeated."""
    top, inside = 0, False
    for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
        if element.tag == f"{_TABLE}table":
            inside = element.get(f"{_TABLE}name") == sheet
        elif element.tag == f"{_TABLE}table-row" and event == "end":
            if inside:
                left, height = 0, _count(element, "rows-repeated")
                for cell in element:
                    yield Area.at(top, left, height, width := _count(cell, "columns-repeated")), cell
                    left += width
                top += height
            element.clear()


def _count(element: ElementTree.Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _is_percent(number_format: str) -> bool:
    """A % in quotes or after a backslash is only printed, and doesn't multiply the number by 100."""
    return "%" in number_format and "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^]]*\]', "", number_format)

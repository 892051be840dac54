"""Finding a table's header, among title rows, group titles and second header rows."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, zip_longest

from kbshell.errors import FileError, at_rows
from kbshell.model import words
from kbshell.model.cell_text import FREQUENCIES
from kbshell.model.definition import Form
from kbshell.model.ranges import split_range
from kbshell.storage.schema import OWN_COLUMNS
from kbshell.tables.blocks import MOST_COLUMNS, Record, from_literal, records_in
from kbshell.tables.described_columns import is_described, is_measure
from kbshell.tables.grids import Grid
from kbshell.tables.table import Table

_HEAD = 60
_JUNK = ("response", "open-ended response", "answer", "yes/no", "y/n", "ответ", "да/нет", "antwort", "ja/nein")


def open_table(source: Grid, form: Form | None = None, transpose: bool = False, described: bool = False) -> Table:
    """With a form, the header is the row that names most of its questions. Otherwise it is the first full row.

    The rows of a table that is `described` may have every kind of cell, and aren't to be taken for headers for that.
    """
    path, rowsets, turned = source.path, source.rowsets, None
    if transpose:
        upright = list(source)
        if source.sheet:
            source.sheet.spread()
        turned, records = _transposed(upright)
        rowsets = iter([list(records)])
    filled: list[Record] = []
    while len(filled) < _HEAD and (rowset := next(rowsets, None)) is not None:
        filled += (record for record in records_in(rowset) if "".join(record[1]).strip())
    head = filled[:_HEAD]
    if not head:
        raise FileError(path, "empty_table")
    width = max(len(cells) for _, cells in head)
    if width > MOST_COLUMNS:
        raise FileError(path, "too_many_columns", most=MOST_COLUMNS)
    grid = _Head(head, width, form, described)
    at = grid.header_row()
    if at is None:
        raise FileError(path, "no_header", at_rows(head[0][0]))
    end = at + 1
    while end < min(len(head), at + 3) and grid.is_second_header(end):
        end += 1
    rows = head[at:end] if end > at + 1 else head[max(0, at - 1) : end]
    upper, lower = ([], rows[0][1]) if len(rows) == 1 else (rows[0][1], rows[1][1])
    if end == at + 1:
        upper = upper[: len(lower)]
    upper, lower = ([words.tidy(from_literal(cell)) for cell in row] for row in (upper, lower))
    header, groups = _merged(upper, lower, grid.known)
    if transpose and not header[0] and "category" not in map(words.fold, header):
        header[0] = "category"
    if source.sheet and not transpose:
        source.sheet.spread(first_row=head[end - 1][0], header=header)
    rest = chain([filled[end:]], rowsets)
    return Table(
        path, head[at][0], header, groups, head[at:end], rest, turned, grid.is_all_boxes(at), source.legacy_encoding
    )


def _transposed(records: list[Record]) -> tuple[list[int], Iterator[Record]]:
    kept = [(line, cells) for line, cells in records if sum(bool(cell.strip()) for cell in cells) > 1]
    columns = zip_longest(*(cells for _, cells in kept), fillvalue="")
    return [line for line, _ in kept], enumerate(map(list, columns), 1)


class _Head:
    """The first rows, folded, and what their columns show about which of them are answers."""

    def __init__(self, head: list[Record], width: int, form: Form | None, described: bool) -> None:
        self.described = described
        folded = {cell: words.fold(from_literal(cell)) for cell in {cell for _, cells in head for cell in cells}}
        self.rows = [[*map(folded.__getitem__, cells), *[""] * (width - len(cells))] for _, cells in head]
        self.known: set[str] = set()
        self.values: set[str] = set()
        if form:
            names = (name for q in form.questions for name in (q.id, q.text, q.source.column))
            self.known = set(map(words.fold, (*names, *OWN_COLUMNS, form.categories.column))) - {""}
            self.values = set(map(words.fold, form.categories))

    def header_row(self) -> int | None:
        matches = [len(self.known.intersection(row)) for row in self.rows]
        if max(matches):
            return matches.index(max(matches))
        for i, row in enumerate(self.rows[:10]):
            if "category" in row and sum(map(bool, row)) > 1:
                return i
        filled = [sum(map(bool, row)) for row in self.rows]
        at = next(i for i, count in enumerate(filled) if count >= min(max(filled), max(2, 0.6 * max(filled))))
        fitting, foreign = self._fit(at)
        if fitting <= foreign:
            return at
        return at - 1 if at and filled[at - 1] > 1 else None

    def is_second_header(self, i: int) -> bool:
        row = self.rows[i]
        if self.values.intersection(row) - self.known:
            return False
        fitting, foreign = self._fit(i)
        junk = sum(map(_is_junk, row))
        names_a_group = any(cell and not above for above, cell in zip(self.rows[i - 1][1:], row[1:], strict=True))
        # A row of mistakes must not pass for a header: that has gaps, questions, or many different names.
        gaps = any(not cell and all(below) for cell, *below in zip(*self.rows[i : i + 4], strict=True))
        many = foreign >= 3 and (not self.known or len(set(row)) == len(row))
        headed = gaps or many or names_a_group or sum(cell.endswith("?") and len(cell) > 1 for cell in row) > 1
        return not fitting and ((foreign + names_a_group >= 2 and headed) or junk > 0 or "category" in row)

    def is_all_boxes(self, i: int) -> bool:
        """Whether each column holds only its own header or nothing, so that a row like the header is an answer."""
        return all(set(below) <= {"", name} for name, *below in zip(*self.rows[i:], strict=True))

    def _fit(self, i: int) -> tuple[int, int]:
        """In how many columns with a clear pattern the row's cell is like those below it, and in how many not."""
        fitting = foreign = 0
        for cell, *below in zip(*self.rows[i:], strict=True):
            if words.is_dont_know(cell) or words.is_error(cell):
                continue
            if i and self.described and _is_description(cell, below):
                fitting += 1
                continue
            # Further header rows may come first, so the pattern is that of the rest.
            values = Counter(value for value in below[min(2, len(below) // 3) :] if not words.is_dont_know(value))
            total = values.total()
            plain = sum(count for value, count in values.items() if words.yes_or_no(value))
            numeric = sum(count for value, count in values.items() if is_measure(value))
            if total and plain >= 0.7 * total:
                fits = bool(words.yes_or_no(cell)) or cell in values
            elif total and numeric >= 0.7 * total:
                fits = is_measure(cell)
            elif 1 < len(values) <= total / 4:
                fits = cell in below
            else:
                continue
            fitting, foreign = fitting + fits, foreign + (not fits)
        return fitting, foreign


def _is_description(word: str, below: list[str]) -> bool:
    """A range or a word such as "sometimes" may also head a column of tick boxes, but not one of other answers."""
    is_syntax = word.partition(" ")[0] in (*FREQUENCIES, "not") or split_range(word, is_measure)
    return is_described(word) or bool(is_syntax and word not in below and len(set(below) - {""}) > 1)


def _is_junk(word: str) -> bool:
    return word.strip("()") in _JUNK or word.startswith('{"importid"')


def _merged(upper: list[str], lower: list[str], known: set[str]) -> tuple[list[str], list[str]]:
    """Each column's name and group title, from two header rows."""
    pairs = [(u, "" if _is_junk(words.fold(low)) else low) for u, low in zip_longest(upper, lower, fillvalue="")]
    spans = [bool(low) and (not u or (i > 0 and u == pairs[i - 1][0])) for i, (u, low) in enumerate(pairs)]
    names = [low for _, low in pairs if low]
    distinct = len(set(names)) > 0.8 * len(names)
    # Short codes above, and the questions' own words below.
    worded = distinct and sum(" " in low and " " not in u and low.endswith("?") for u, low in pairs) > len(names) / 3
    titled = sum(map(bool, upper)) > 1 or not "".join(upper[:1])
    labelled = "category" in map(words.fold, lower) and "category" not in map(words.fold, upper)
    header, groups, title = [], [], ""
    for i, (u, low) in enumerate(pairs):
        title = u or title
        grouped = spans[i] or (bool(low) and any(spans[i + 1 : i + 2]))
        if words.fold(low) in known or words.fold(u) in known:
            name = low if words.fold(low) in known else u
        else:
            name = (
                low if low and (grouped or worded or (distinct and (any(spans) or labelled))) else u if titled else ""
            )
        header.append(name)
        groups.append(title if grouped and titled else "")
    repeated = {name for name, count in Counter(header).items() if count > 1}
    return [f"{g}: {n}" if n in repeated and g else n for n, g in zip(header, groups, strict=True)], groups

"""The one reader of CSV and its like. pyarrow parses it, a stretch of lines at a time.

pyarrow is strict where people aren't, and lenient where it matters. So rows of another length are padded and parsed
again, spaces before a cell are dropped, and a quote that never closes is found.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow
import pyarrow.csv

from kbshell.errors import FileError, at_rows
from kbshell.model.rows import Ints
from kbshell.tables.blocks import LONGEST_CELL, MOST_COLUMNS, Block, Record, Rowset, from_records

_SEPARATORS = ",;\t|"
_SNIFFED_LINES = 60
_LONGEST_LINE = 1 << 22
_FIRST_STRETCH = 1 << 16
"""Characters in which the header is sought. They are read as records, which is slow."""
_STRETCH = 1 << 21
"""Characters parsed at a time. With half as many, `classify` took 7% longer in 8% less memory."""
_CLOSING_LINE = "\0end"
_INSIDE_QUOTES = '[^"]*(?:""[^"]*)*'
_CODED_TEXT = pyarrow.dictionary(pyarrow.int32(), pyarrow.string())


class _Parsed(NamedTuple):
    """The rows with the expected number of cells, and pyarrow's notes on the others. Both are counted from 1."""

    regular: Block
    others: list[Any]
    ends_in_quotes: bool

    @property
    def rows(self) -> int:
        return len(self.regular) + len(self.others)


def read_delimited(path: Path, text: IO[str]) -> Iterator[Rowset]:
    lines = list(islice(iter(partial(text.readline, _LONGEST_LINE), ""), _SNIFFED_LINES))
    if any("\0" in line or len(line) == _LONGEST_LINE for line in lines):
        raise FileError(path, "not_a_table")
    separators = _SEPARATORS
    if lines and (declared := re.fullmatch(r'"?sep=([!#-~\t])"?\s*', lines[0])):
        separators, lines = declared[1], lines[1:]
    shapes = {separator: _commonest_width("".join(lines), separator) for separator in separators}
    separator = max(shapes, key=shapes.__getitem__)
    width, done = min(shapes[separator][1], MOST_COLUMNS), 0
    lines += text.readlines(_FIRST_STRETCH)
    while lines:
        parsed = _parsed_to_the_end_of_a_row(lines, text, separator, width)
        if parsed.ends_in_quotes:
            raise FileError(path, "unclosed_quote", at_rows(done + parsed.rows))
        if any(row.actual_columns > MOST_COLUMNS for row in parsed.others):
            raise FileError(path, "too_many_columns", most=MOST_COLUMNS)
        block = replace(parsed.regular, lines=parsed.regular.lines + done)
        yield _in_order(path, block, _records(parsed.others, separator, done), lines if separator == "," else [])
        done, lines = done + parsed.rows, text.readlines(_STRETCH)


def _commonest_width(text: str, separator: str) -> tuple[int, int]:
    """How many rows the separator splits into the same number of cells, and that number."""
    widths = Counter(row.actual_columns for row in _parse(text, separator, width=1).others)
    return max(((count, width) for width, count in widths.items()), default=(0, 1))


def _parsed_to_the_end_of_a_row(lines: list[str], rest: IO[str], separator: str, width: int) -> _Parsed:
    """Where the lines end inside quotes, they gain more of the `rest`, until that is too long for a cell."""
    allowance = _STRETCH
    while (parsed := _parse("".join(lines), separator, width)).ends_in_quotes and allowance > 0:
        before, quotes = len(lines), 1
        while quotes % 2 and allowance > 0 and (line := rest.readline()):
            lines.append(line)
            quotes, allowance = quotes + line.count('"'), allowance - len(line)
        if len(lines) == before:
            break
        allowance -= LONGEST_CELL  # Each try is slow, so there are only a few.
    return parsed


def _parse(text: str, separator: str, width: int) -> _Parsed:
    # Spaces that start a cell don't count, unless they are quoted. It is far quicker to strip the distinct texts.
    text += "" if text.endswith(("\n", "\r")) else "\n"
    if dropped := _has_space_at_a_quote(text, separator):
        text = _without_leading_spaces(text, separator)
    # The closing line is one cell too long, so that it is the last of the others unless a quote swallows it.
    closing = _CLOSING_LINE + separator * width
    data = (text + closing).encode()
    names, others = [str(position) for position in range(width)], []

    def set_aside(row: Any) -> str:
        others.append(row)
        return "skip"

    table = pyarrow.csv.read_csv(
        pyarrow.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, _CODED_TEXT)),
        pyarrow.system_memory_pool(),
    )
    closed = bool(others) and others[-1].text == closing
    others = others[:-1] if closed else others
    lines = np.delete(np.arange(1, 1 + len(table) + len(others)), [row.number - 1 for row in others])
    block = _block(table, lines)
    if not dropped:
        block = replace(block, texts=[text.lstrip(" ") for text in block.texts])
    may_span_lines = closed and '"' in text and (others or re.search(r"[\r\n]", "".join(block.texts)))
    if may_span_lines and (runaway := _runaway_quote(text, separator)) is not None:
        return _parse(text[: runaway + 1], separator, width)
    return _Parsed(block, others, ends_in_quotes=not closed)


def _starting_a_cell(character: str, separator: str) -> str:
    """A pattern. It looks behind only once the character is found, which makes a search several times quicker."""
    return rf"{character}(?<![^{re.escape(separator)}\r\n]{character})"


def _has_space_at_a_quote(text: str, separator: str) -> bool:
    """Whether a quoted cell may start with a space, or follow one."""
    space, quote = (_starting_a_cell(character, separator) for character in ' "')
    return '"' in text and " " in text and bool(re.search(f'{space} *"|{quote}"* ', text))


def _without_leading_spaces(text: str, separator: str) -> str:
    """Every quoted cell is matched whole, so that what is inside one stays."""
    space, quote = (_starting_a_cell(character, separator) for character in ' "')
    cell_start = f'{quote}{_INSIDE_QUOTES}"?|{space} *(?:"{_INSIDE_QUOTES}"?)?'
    return re.sub(cell_start, lambda found: found[0].lstrip(" "), text)


def _runaway_quote(text: str, separator: str) -> int | None:
    """Where a quote opens that only seems to close on a later line: in the middle of a cell, where another opens."""
    quote, stray = _starting_a_cell('"', separator), rf" *[^ {re.escape(separator)}\r\n]"
    for cell in re.finditer(f'{quote}{_INSIDE_QUOTES}"?(?P<stray>{stray})?', text):
        if cell["stray"] and re.search(r"[\r\n]", cell[0]):
            return cell.start()
    return None


def _block(table: Any, lines: Ints) -> Block:
    codes = np.empty((table.num_columns, len(lines)), np.int32)
    texts: list[str] = []
    for position, column in enumerate(table.columns):
        start = 0
        for chunk in column.chunks:
            codes[position, start : start + len(chunk)] = np.from_dlpack(chunk.indices) + len(texts)
            texts += chunk.dictionary.to_pylist()
            start += len(chunk)
    return Block(lines, codes.T, texts, np.full(len(lines), table.num_columns))


def _records(others: list[Any], separator: str, done: int) -> list[Record]:
    """Rows of about the same length are padded to one, and parsed together."""
    records = []
    by_length = sorted(others, key=lambda row: row.actual_columns)
    for _, alike in groupby(by_length, key=lambda row: row.actual_columns.bit_length()):
        rows = list(alike)
        width = rows[-1].actual_columns
        padded = "".join(row.text + separator * (width - row.actual_columns) + "\n" for row in rows)
        parsed = _parse(padded, separator, width).regular.records()
        records += [
            (done + row.number, cells[: row.actual_columns]) for row, (_, cells) in zip(rows, parsed, strict=True)
        ]
    return records


def _in_order(path: Path, regular: Block, others: list[Record], written: list[str]) -> Rowset:
    """All the rows: as a block, unless some are too long for it. `written` are their lines, if those can be reused."""
    width, texts = regular.codes.shape[1], chain(regular.texts, *(cells for _, cells in others))
    if max(map(len, texts)) > LONGEST_CELL:  # Most likely it is all the rows between two stray quotes.
        line = min(line for line, cells in regular.records() + others if max(map(len, cells)) > LONGEST_CELL)
        raise FileError(path, "unclosed_quote", at_rows(line))
    if not others:
        return replace(regular, verbatim=written) if len(written) == len(regular) else regular
    if any(len(cells) > width for _, cells in others):
        return sorted(regular.records() + others)
    padded = Block.joined([regular, from_records(others, width)])
    return padded.take(np.argsort(padded.lines))

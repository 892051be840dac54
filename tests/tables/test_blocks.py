import csv
import random

import pytest
from support import write_table

from kbshell.tables import table as tables
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table

ODD = ["a, b", 'say "hi"', " lead", "", "two\nlines", "да…", "x" * 90, "=1", "'@x"]


@pytest.mark.parametrize("seed", range(12))
def test_a_long_file_reads_as_the_csv_module_reads_it(seed, monkeypatch):
    rng, parsed = random.Random(seed), []
    monkeypatch.setattr(tables, "from_lines", lambda *a, real=tables.from_lines: parsed.append(real(*a)) or parsed[-1])
    rows = [
        [f"r{i}", *(rng.choice(ODD if rng.random() < 0.01 else ["yes", "no", "don't know"]) for _ in "abc")]
        for i in range(3000)
    ]
    rows[1500], rows[2000] = [], ["short", "row"]
    dialect = {"delimiter": ",;\t"[seed % 3], "quoting": seed % 2, "lineterminator": "\r\n"[seed % 4 // 2 :]}
    path = write_table("t.csv", [["id", "a", "b", "c"], *rows], **dialect)
    with path.open(newline="", encoding="utf-8") as file:
        expected = list(enumerate(csv.reader(file, delimiter=dialect["delimiter"], skipinitialspace=True), 1))[1:]
    found = [
        (line, [block.texts[code].lstrip() for code in codes[:width]])
        for block in open_table(Grid(path)).blocks(200)
        for line, codes, width in zip(block.lines, block.codes, block.widths, strict=True)
    ]
    assert found == [(line, [cell.lstrip() for cell in cells]) for line, cells in expected if cells]
    assert 10 < parsed.count(None) + 10 < len(parsed)


def test_text_after_megabytes_of_ascii_is_utf_8():
    path = write_table("t.csv", [["a", "b"], *[["yes", "n" * 100]] * 50_000, ["да", "é"]])
    assert open_table(Grid(path)).whole().cells(0)[-1] == "да"

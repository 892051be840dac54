import csv
import io
import random
from pathlib import Path

import pytest
from support import write_table

import kbshell
from kbshell.tables import delimited
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table

ODD = ["a, b", 'say "hi"', " lead", "", "two\nlines", "да…", "x" * 90, "=1", "'@x"]


@pytest.mark.parametrize("seed", range(12))
def test_a_long_file_reads_as_the_csv_module_reads_it(seed):
    rng = random.Random(seed)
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


def test_text_after_megabytes_of_ascii_is_utf_8():
    path = write_table("t.csv", [["a", "b"], *[["yes", "n" * 100]] * 50_000, ["да", "é"]])
    assert open_table(Grid(path)).whole().cells(0)[-1] == "да"


@pytest.mark.parametrize("rows", [3, 5000, 250_000])
@pytest.mark.parametrize("ending", ["", "\n"])
def test_a_file_cut_off_inside_quotes_is_refused_wherever_that_falls(rows, ending):
    whole = "a,b\n" + '"yes","no"\n' * rows + '"yes","no"' + ending
    Path("t.csv").write_text(whole)
    assert len(open_table(Grid(Path("t.csv"))).whole()) == rows + 1
    Path("t.csv").write_text(whole.rpartition('"')[0] + ending)
    with pytest.raises(kbshell.FileError, match=f"row {rows + 2}: a quote"):
        open_table(Grid(Path("t.csv"))).whole()


@pytest.mark.parametrize("seed", range(10))
def test_any_jumble_reads_as_the_csv_module_reads_it_wherever_a_stretch_ends(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(delimited, "_SNIFFED_LINES", 2)
    monkeypatch.setattr(delimited, "_FIRST_STRETCH", 1 + seed)
    line_end = ["\n", "\r\n", "\r"][seed % 3]
    for _ in range(60):
        text = f"a,b{line_end}" + "".join(
            rng.choices(["x", "я", ",", ",", '"', '""', " ", line_end], k=rng.randrange(40))
        )
        *expected, last = csv.reader([*io.StringIO(text, newline=""), "\n"], skipinitialspace=True)
        try:
            found = list(Grid(Path("t.csv"), f"sep=,\n{text}".encode(), encoding="utf-8"))
        except kbshell.FileError as error:
            [row] = error.place.details["rows"]
            assert error.kind == "unclosed_quote"
            assert (last and row == len(expected) + 1) or line_end in "".join(expected[row - 1])
            with pytest.raises(csv.Error):
                list(csv.reader(io.StringIO(text, newline=""), skipinitialspace=True, strict=True))
        else:
            assert not last
            assert [row for row in found if any(row[1])] == [row for row in enumerate(expected, 1) if any(row[1])]


@pytest.mark.parametrize("later", ['"slow"', '"slow, then fast"'])
def test_a_quote_that_runs_into_a_later_cell_swallows_no_rows(later):
    Path("t.csv").write_text(f'a, note\nyes, "two\nlines" \nno, "thorn\nyes, glass\nno, {later}\n')
    with pytest.raises(kbshell.FileError, match="row 3: a quote"):
        list(Grid(Path("t.csv")))

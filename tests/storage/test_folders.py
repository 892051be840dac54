import csv
import io
import tracemalloc

import pytest

import kbshell


def replace(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("kb.toml", "ranked = true", "ranked = yes", "invalid value in `ranked = yes`"),
        ("kb.toml", "ranked = true", 'ranked = "yes"', "expected true or false, got text in quotes"),
        ("kb.toml", "format = 1", "format = 3", "from a newer kbshell"),
        ("kb.toml", '"good", "fair"', '"good", "Good"', 'must be distinct and not blank, and "Good" isn\'t'),
        ("kb.toml", 'method = "classic"', 'method = "clasic"', "Did you mean classic?"),
        ("kb.toml", "c = 0.05", "c = 0", "`c` is wrong"),
        ("kb.toml", 'id = "queues"', 'id = "quality"', "two questions have the id quality"),
        ("kb.toml", 'id = "queues"', 'id = "Long queues"', "can't be an id"),
        ("kb.toml", 'help = "Look', 'hlep = "Look', "Did you mean help?"),
        ("kb.toml", '[[questions]]\nid = "skills"', "[[questions]]", "`id` is missing"),
        ("references.csv", "failing plant,no,", "failing plant,nope,", 'column capacity: "nope" is not an answer'),
        ("references.csv", "no,poor", "no,por", 'no category "por". Did you mean poor?'),
        ("references.csv", "queues,", "queus,", "no column for queues. Is it queus?"),
        ("references.csv", "model plant,yes,", "model plant,yes,yes,", "it has 9 cells and the header has 8"),
        ("references.csv", "Every sign is unf", '"Every sign is unf', "opens and never closes"),
        ("references.csv", "failing plant,no,yes,no,yes,no", "failing plant,?,?,?,?,?", "every answer is don't know"),
        ("rules.pl", "yes(breakdowns), no(quality)", "yes(breakdown), no(quality)", "Did you mean breakdowns?"),
    ],
)
def test_a_broken_file_gives_its_name_line_and_cause(plant, cli, file, old, new, cause):
    line = replace(plant / file, old, new)
    result = cli("consult", plant)
    assert result.status == 2
    assert f"{plant / file}, {'row' if file.endswith('csv') else 'line'} {line}" in result.err
    assert cause in result.err


def test_contradictory_references_are_refused_by_row(plant):
    replace(plant / "references.csv", "peak,don't know", "peak,yes")
    with pytest.raises(kbshell.FileError, match='rows 2 and 3: the same answers have the categories "very good" and'):
        kbshell.load(plant)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize("separator", [";", "\t"])
def test_references_saved_by_a_spreadsheet_give_the_same_system(plant, production, encoding, separator):
    path = plant / "references.csv"
    header, *rows = csv.reader(path.read_text().splitlines())
    russian = {"yes": "Да ", "no": "НЕТ", "don't know": "не знаю"}
    rows = [[russian.get(cell, cell) for cell in row] for row in rows]
    text = io.StringIO()
    grid = [["Plants, 2026"], [], [name.upper() for name in header], *rows[:3], [""] * 8, header, *rows[3:]]
    csv.writer(text, delimiter=separator).writerows(row[::-1] for row in grid)
    path.write_bytes(text.getvalue().encode(encoding))
    assert kbshell.load(plant).fingerprint == production.fingerprint


def test_an_extra_column_is_kept_as_a_note_unless_it_holds_answers(plant):
    path = plant / "references.csv"
    replace(path, "category,note", "category,Source")
    assert kbshell.load(plant).definition.references.notes[0] == "Source: Every sign is favourable."
    path.write_text(
        "".join(f"{'yes' if i else 'safety'},{line}\n" for i, line in enumerate(path.read_text().splitlines()))
    )
    with pytest.raises(kbshell.FileError, match="column safety: it holds answers, but is no question"):
        kbshell.load(plant)


def test_an_unknown_name_suggests_a_shipped_one():
    with pytest.raises(kbshell.Error, match="Did you mean production-system"):
        kbshell.load("production")


def test_a_file_over_its_limit_is_refused_without_being_read(plant):
    with (plant / "cases.csv").open("wb") as sparse:
        sparse.truncate(2_000_000_001)
    tracemalloc.start()
    with pytest.raises(kbshell.FileError, match="cases.csv: it is larger than the limit of 2,000 MB"):
        kbshell.load(plant)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000_000

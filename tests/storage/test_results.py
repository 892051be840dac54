"""kbshell never destroys what it can't make again, and shows no one more than they could read before."""

import os
from pathlib import Path

import openpyxl
import pytest
from support import imported, write_table

import kbshell

IDS = ["capacity", "breakdowns", "quality", "queues", "skills"]
COMMANDS = [
    ["classify", "plant", "t.csv", "-o", "out.csv"],
    ["classify", "plant", "t.csv", "-o", "out.xlsx"],
    ["export", "plant", "-o", "out.xlsx"],
    ["report", "plant", "-o", "out.md"],
    ["report", "c.json", "-o", "out.html"],
]


@pytest.fixture(autouse=True)
def inputs(plant, cli):
    umask = os.umask(0o022)
    write_table("t.csv", [IDS, list("ynyny")])
    cli("consult", "plant", "--answers", "y,n,y,n,y", "--save", "c.json")
    yield
    os.umask(umask)


def readers(path):
    return Path(path).stat().st_mode & 0o444


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_only_an_untouched_result_is_replaced(cli, command):
    output = Path(command[-1])
    output.write_text("my notes")
    assert "kbshell didn't write it, so it was left alone" in cli(*command).err
    assert output.read_text() == "my notes"
    output.write_text("")
    assert cli(*command).status == 0
    cli("refs", "set", "plant", 2, "--name", "other")
    assert cli(*command).status == 0
    output.write_bytes(edited := output.read_bytes() + b" ")
    assert "it was changed after kbshell wrote it" in cli(*command).err
    assert output.read_bytes() == edited


@pytest.mark.parametrize("name", ["references.csv", "cases.csv"])
def test_no_result_lands_among_a_knowledge_bases_files(cli, plant, name):
    before = kbshell.load(plant).fingerprint
    Path("link.csv").symlink_to(plant / name)
    for target in (plant / name, "link.csv"):
        assert "part of a knowledge base" in cli("classify", "production-system", "t.csv", "-o", target).err
        assert "part of a knowledge base" in cli("consult", "--answers", "y,n,y,n,y", "--save", target).err
        with pytest.raises(kbshell.FileError, match="part of a knowledge base"):
            kbshell.load(plant).classify_table("t.csv").write(target)
    assert kbshell.load(plant).fingerprint == before


def test_a_result_that_is_edited_during_a_run_is_kept(production):
    production.classify_table("t.csv").write("out.csv")
    run = production.classify_table("t.csv")
    run.progress = lambda _: Path("out.csv").write_text("edited")
    with pytest.raises(kbshell.FileError, match="left alone"):
        run.write("out.csv")
    assert Path("out.csv").read_text() == "edited"


@pytest.mark.parametrize(
    ("addition", "replaceable"),
    [
        (lambda book: None, True),
        (lambda book: book.create_sheet("Ideas").append(["mine"]), False),
        (lambda book: book.active.cell(1, 11, "Source") and book.active.cell(2, 11, "mine"), False),
        (lambda book: setattr(book.active["A2"], "comment", openpyxl.comments.Comment("mine", "me")), False),
    ],
)
def test_an_edited_export_is_replaced_only_once_all_of_it_is_imported(cli, addition, replaceable):
    export = ["export", "plant", "-o", "refs.xlsx"]
    cli(*export)
    book = openpyxl.load_workbook("refs.xlsx")
    book.active["A2"] = "renamed"
    addition(book)
    book.save("refs.xlsx")
    cli("import", "plant", "--references", "refs.xlsx", "--dry-run")
    assert cli(*export).status == 2
    assert kbshell.import_table("plant", "refs.xlsx").updated == 1
    assert (cli(*export).status == 0) == replaceable


def test_export_refuses_a_note_that_a_cell_cannot_hold(cli):
    cli("refs", "set", "plant", 3, "--note", "n" * 40_000)
    assert "Row 3, column H would hold 40,000 characters" in cli("export", "plant", "-o", "refs.xlsx").err
    assert not Path("refs.xlsx").exists()


@pytest.mark.parametrize(
    ("locked", "mode", "expected"),
    [("plant", 0o755, 0o444), ("plant", 0o750, 0o440), ("plant", 0o700, 0o400), ("plant/references.csv", 0o600, 0o400)],
)
def test_what_is_made_from_a_knowledge_base_has_no_more_readers(cli, locked, mode, expected):
    cli("report", "plant", "-o", "again.md")
    Path(locked).chmod(mode)
    cli("new", "copy", "--copy", "plant")
    cli("export", "plant", "-o", "refs.xlsx")
    cli("report", "plant", "-o", "again.md")
    cli("import", "plant", "--cases", write_table("cases.csv", [[*IDS, "category"], [*"ynyny", "very good"]]))
    made = ["copy", *Path("copy").glob("[a-z]*"), "refs.xlsx", "again.md", "plant/cases.csv"]
    assert set(map(readers, made)) == {expected}


def test_what_is_made_from_a_private_table_is_private():
    write_table("table.csv", []).chmod(0o600)
    kb = imported([["a", "category"], ["yes", "x"], ["no", "y"]], "cases")
    kb.classify_table("table.csv").write("out.csv")
    assert (readers(kb.folder / "cases.csv"), readers("out.csv")) == (0o400, 0o400)

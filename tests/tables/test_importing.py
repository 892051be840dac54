import json
import random
from pathlib import Path

import pytest
from support import DK, imported, write_table, yes_no_table

import kbshell

CLEAN = [
    ["name", "Fever?", "cough", "Colour", "Temp", "category", "note"],
    ["ann", "yes", "no", "red", "38.5", "грипп", "seen twice"],
    ["bob", "no", "yes", "none", "36.6", "cold", ""],
    ["cy", "no", "no", "green", "36.9", "well", ""],
    ["di", "?", "yes", "red", "39.25", "грипп", ""],
]
HEADER, *ROWS = CLEAN


def respelled(**spellings):
    return [HEADER, *([spellings.get(cell.replace("?", "dk"), cell) for cell in row] for row in ROWS)]


def content(kb):
    return kb.questions, kb.categories, (kb.folder / "references.csv").read_text("utf-8")


def kinds(kb):
    return {question.id: question.kind for question in kb.questions}


def test_columns_become_questions_in_their_order():
    kb = imported(CLEAN)
    assert [(q.id, q.text, q.kind) for q in kb.questions] == [
        *(("fever", "Fever?", "yes/no"), ("cough", "cough", "yes/no")),
        *(("colour", "Colour", "choice"), ("temp", "Temp", "number")),
    ]
    assert (kb.questions[2].options, kb.categories) == (("green", "none", "red"), ["грипп", "cold", "well"])
    assert "ann,yes,no,red,38.5,грипп,seen twice\n" in content(kb)[2]
    assert "di,don't know,yes" in content(kb)[2]
    assert kbshell.load(kb.folder).classify(["yes", "no", "RED", 40]).category == "грипп"


@pytest.mark.parametrize(
    ("rows", "dialect"),
    [
        (respelled(yes="Да", no="нет", dk="затрудняюсь ответить"), {"encoding": "cp1251", "delimiter": ";"}),
        (respelled(yes="TRUE", no="FALSE", dk="N/A"), {"encoding": "utf-16", "delimiter": "\t"}),
        (respelled(yes="1", no="0", dk="0,5", **{"38.5": "38,5"}), {"delimiter": ";", "lineterminator": "\r"}),
        (respelled(yes=" ja ", no="Nein", dk="not sure", red=" red"), {"encoding": "utf-8-sig"}),
        (respelled(yes="Y", no="N", dk="??"), {"delimiter": "|"}),
        ([["Clinic survey"], ["Exported", "2026-01-02"], [], *CLEAN, [""] * 7], {}),
        ([HEADER, ["", *["Response"] * 5, ""], *ROWS], {}),
        ([HEADER, ["", "tick one", "tick one", "shade", "°C", "", ""], *ROWS], {}),
        ([["", "Symptoms", "", "Measurements", "", "Result", ""], *CLEAN], {}),
        ([*CLEAN[:3], [], HEADER, *CLEAN[3:]], {}),
    ],
)
def test_an_ordinary_file_gives_what_a_clean_one_does(rows, dialect):
    result = kbshell.import_table("messy", references=write_table("messy.csv", rows, **dialect))
    assert content(result.kb) == content(imported(CLEAN))


def write_workbook(name, sheets):
    typed = {
        title: [[float(c) if c[:2].isdecimal() else c for c in row] for row in rows] for title, rows in sheets.items()
    }
    if name.endswith(".ods"):
        from odf import opendocument, table, text

        book = opendocument.OpenDocumentSpreadsheet()
        for title, rows in sheets.items():
            book.spreadsheet.addElement(sheet := table.Table(name=title))
            for row in rows:
                sheet.addElement(line := table.TableRow())
                for value in row:
                    line.addElement(cell := table.TableCell(valuetype="string"))
                    cell.addElement(text.P(text=value))
    elif name.endswith(".xls"):
        import xlwt

        book = xlwt.Workbook()
        for title, rows in typed.items():
            sheet = book.add_sheet(title)
            for r, c in ((r, c) for r, row in enumerate(rows) for c in range(len(row))):
                sheet.write(r, c, rows[r][c])
    else:
        import openpyxl

        book = openpyxl.Workbook()
        for title, rows in typed.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
    book.save(name)
    return name


@pytest.mark.parametrize("name", ["book.xlsx", "book.xls", "book.ods"])
def test_workbooks_are_read_by_sheet(name):
    write_workbook(name, {"About": [["A survey"]], "Data": CLEAN})
    assert content(kbshell.import_table("one", name).kb) == content(imported(CLEAN))
    write_workbook(name, {"Old": CLEAN[:3], "Data": CLEAN})
    with pytest.raises(kbshell.FileError, match='"Old" and "Data". Choose one with --sheet'):
        kbshell.import_table("two", name)
    assert kbshell.import_table("two", name, sheet="data").added == 4


def test_questions_may_run_down_the_side_of_a_ranked_scale():
    rows = [["Grades"], ["", "bad", "good", "fair"], ["clean", "no", "yes", "yes"], ["fast", "no", "yes", "no"]]
    kb = imported(rows, transpose=True, ranked=["good", "fair", "bad"])
    assert (kb.method, kb.categories, list(kinds(kb))) == ("graded", ["good", "fair", "bad"], ["clean", "fast"])
    assert kb.classify(["yes", "no"]).category == "fair"
    with pytest.raises(kbshell.FileError, match='row 2, column D: "fair" is not a grade'):
        imported(rows, transpose=True, ranked=["good", "bad"])


def survey():
    rng = random.Random(0)
    rows = [["ID", "Timestamp", "Why?", "Pets", "Consent", "Site", "Age", "Plan"]]
    for i in range(40):
        pets = ", ".join(rng.sample(["cat", "dog", "fish"], rng.randint(1, 2)))
        plan = "" if i == 7 else "walk" if "dog" in pets else "stay"
        rows.append(
            [
                100 + 3 * i,
                f"2026-03-{i % 28 + 1:02} 10:{i:02}",
                f"reason number {i}",
                pets,
                "yes",
                "A",
                rng.randint(18, 80),
                plan,
            ]
        )
    return rows


def test_ids_timestamps_and_free_text_are_left_out_and_counted(cli):
    result = cli("import", "kb", "--cases", write_table("t.csv", survey()), "--category", "plan")
    for reading in ("ID left out: id", "left out: timestamp", "left out: free text", "no category: 1 (row 9)"):
        assert reading in result.said
    kb = kbshell.load("kb")
    assert list(kinds(kb)) == ["pets_cat", "pets_dog", "pets_fish", "consent", "age"]
    assert all(row["verdict"] == row["Plan"] for row in kb.classify_table("t.csv") if row["Plan"])


def test_flags_override_the_reading():
    kb = imported(survey(), "cases", category="H", keep=["ID"], drop=["consent", "Age"], choice=["Pets"])
    assert kinds(kb) == {"id": "number", "pets": "choice"}


def test_blank_boxes_are_no_unless_the_whole_group_is_blank():
    rows = [
        ["Id", "How do you travel?", "", "", "Member", "category"],
        ["", "Bus", "Train", "Bike", "Response", "Response"],
        ["1", "Bus", "", "", "x", "a"],
        ["2", "", "Train", "Bike", "", "b"],
        ["3", "", "", "", "x", "c"],
        ["4", "Bus", "Train", "", "", "b"],
    ]
    kb = imported(rows)
    assert content(kb)[2].splitlines()[1:4] == [",yes,no,no,yes,a,", ",no,yes,yes,no,b,", f",{DK},{DK},{DK},yes,c,"]
    assert [row["verdict"] for row in kb.classify_table("table.csv")] == list("abcb")


def test_the_category_is_never_guessed(cli):
    table = write_table("t.csv", [["a", "Colour", "Kind"], ["yes", "red", "x"], ["no", "blue", "y"]])
    result = cli("import", "kb", "--references", table)
    assert result.status == 2
    assert 'It could be "Colour" or "Kind". Name it with --category.' in result.err
    assert cli("import", "kb", "--references", table, "--drop", "Colour").status == 0


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*CLEAN, ["ed", "yse", "no", "red", "37", "cold", ""]], 'row 6, column Fever?: "yse" is not an answer'),
        ([*CLEAN, ["ed", "no", "no", "red", "hot", "cold", ""]], 'row 6, column Temp: "hot" is not an answer'),
        ([["n", "category"], ["1,234", "x"], ["5", "y"]], 'row 2, column n: "1,234" could be 1234 or 1.234'),
        ([*CLEAN, [*ROWS[0][:5], "cold", ""]], "row 2 and row 6: the same answers have the categories"),
        ([*CLEAN, ["ed", "?", "?", "?", "?", "cold", ""]], "row 6: every answer is don't know"),
        ([*CLEAN, [*ROWS[0], "extra"]], "row 6: it has 8 cells and the header has 7"),
        (ROWS, "row 1: the header is missing"),
        ([["n", "m", "category"], ["1.200", "0,5", "x"], ["5", "7", "y"]], '"1.200" could be 1200 or 1.200'),
        ([HEADER], "it has a header and no rows"),
    ],
)
def test_what_is_unclear_is_reported_and_nothing_is_written(cli, rows, message):
    result = cli("import", "kb", "--references", write_table("t.csv", rows))
    assert result.status == 2
    assert message in result.err
    assert not Path("kb").exists()


def test_other_numbers_in_the_file_settle_a_decimal_mark():
    for other, expected in (("2,5", 1.234), ("2.5", 1234)):
        kb = imported([["n", "m", "category"], ["1,234", other, "x"], ["5", "7", "y"]])
        assert kb.definition.typical_references.rows.numbers[0][0] == expected


def test_a_dry_run_only_prints(cli):
    result = json.loads(cli("import", "kb", "--references", write_table("t.csv", CLEAN), "--dry-run", "--json").out)
    assert (result["added"], result["columns"][3]["role"]) == (4, "choice")
    assert not Path("kb").exists()


def test_an_extension_uses_the_stored_reading_and_keeps_comments():
    kb = imported(CLEAN)
    settings = kb.folder / "kb.toml"
    settings.write_text(
        "# mine\n" + settings.read_text("utf-8").replace('text = "Fever?"', 'text = "Hot?"  # why'), "utf-8"
    )
    more = [
        ["category", "temp", "COLOUR", "cough", "Fever?"],
        ["rash", "36.7", "blue", "0", "0"],
        ["cold", "38.4", "red", "0", "1"],
    ]
    kb = kbshell.import_table(kb.folder, write_table("more.csv", more)).kb
    assert (kb.categories[-1], kb.questions[2].options[-1], kb.misses) == ("rash", "blue", [])
    assert [kb.classify(["yes", "no", "red", temp]).category for temp in (38.4, 38.5)] == ["cold", "грипп"]
    assert settings.read_text("utf-8").startswith("# mine\n")
    assert '"Hot?"  # why' in settings.read_text("utf-8")
    with pytest.raises(kbshell.FileError, match='"greeen" is new. Did you mean green'):
        kbshell.import_table(kb.folder, write_table("more.csv", [more[0], ["well", "36", "greeen", "0", "0"]]))


def test_importing_twice_does_not_double(cli):
    imported(CLEAN)
    assert kbshell.import_table("kb0", "table.csv").added == 0
    cases = yes_no_table(3, 60, lambda bits: "xy"[bits[0]])
    imported(cases[:41], "cases")
    assert "imported before" in cli("import", "kb1", "--cases", "table.csv").said
    assert kbshell.import_table("kb1", cases=write_table("grown.csv", cases)).added == 20
    assert (
        kbshell.import_table(
            "kb1", cases=write_table("new.csv", yes_no_table(3, 25, lambda bits: "xy"[bits[0]], 4))
        ).added
        == 25
    )
    assert kbshell.import_table("kb1", cases="new.csv", again=True).added == 25
    assert len(kbshell.load("kb1").definition.cases) == 110


def test_formulas_stay_text_in_the_knowledge_bases_own_files():
    kb = imported([["name", "a", "category"], ["=1+1", "yes", "@x"], ["-2", "no", "+y"]])
    assert content(kb)[2].splitlines()[1:] == ["'=1+1,yes,'@x,", "-2,no,'+y,"]
    assert (kb.definition.references.names, kb.categories) == (["=1+1", "-2"], ["@x", "+y"])


def parsed(text):
    return [line.split(",") for line in text.split(" / ")]


@pytest.mark.parametrize(
    ("table", "stored"),
    [
        ("category,flies,swims / duck,+,+ / dog,-,+ / bat,+,−", "flies,swims / yes,yes / no,yes / yes,no"),
        ("category,flies,ok / duck,x,y / dog,-,y / bat,,n", "flies,ok / yes,yes / no,yes / ,no"),
        ("category,rash,fever / a,absent,yes / b,,no", "rash,fever / absent,yes / ,no"),
        ("category,mass,cost / a,57 kg,$12 / b,60.5kg,$1 200 / c,70,$3", "mass,cost / 57,12 / 60.5,1200 / 70,3"),
        ("Plant survey,2024,draft / category,a,b / x,yes,no / y,no,yes", "a,b / yes,no / no,yes"),
        ("category,a,b / x,yes,no / y,no,yes / Source: field notes,,", "a,b / yes,no / no,yes"),
    ],
)
def test_marks_units_titles_and_footers(table, stored):
    kb = imported(parsed(table))
    assert [line.split(",")[1:-2] for line in content(kb)[2].splitlines()] == parsed(stored)
    assert len(kb.categories) == len(parsed(stored)) - 1


def test_no_row_of_answers_is_taken_for_a_header():
    kb = imported(parsed("category,Bus,Car / a,Bus,Car / b,,Car / c,Bus,"))
    assert [row["verdict"] for row in kb.classify_table(write_table("t.csv", parsed("Bus,Car / ,Car / Bus,Car")))] == [
        "b",
        "a",
    ]
    legs = "category,legs,eyes / dog,4,2 / spider,8,8 / bird,2,2"
    with pytest.raises(kbshell.FileError, match='row 2, column legs: "many"'):
        imported(parsed(legs.replace(" / ", " / centipede,many,several / ", 1)))
    rows = imported(parsed(legs)).classify_table(
        write_table("t.csv", parsed("name,legs,eyes / Rex,four,two / Bob,8,8"))
    )
    assert [(row["name"], row["verdict"]) for row in rows] == [("Rex", None), ("Bob", "spider")]


def test_a_category_merged_down_counts_for_each_row():
    import openpyxl

    book = openpyxl.Workbook()
    for row in parsed("category,a,b / bird,yes,no / ,yes,yes / fish,no,no"):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save("t.xlsx")
    assert kbshell.import_table("kb", "t.xlsx").added == 3

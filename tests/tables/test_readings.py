"""A cell means what the spreadsheet shows, or kbshell says what it had to assume."""

import datetime
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table, text
from support import DK, imported, write_table

import kbshell

FORMATS = ["xlsx", "xls", "ods"]


class Percent(float):
    pass


def parsed(rows):
    return [line.split(",") for line in rows.split(" / ")]


def workbook(name, rows, merged=()):
    """`merged` holds (top, left, height, width), from 0."""
    cells = [(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row)]
    if name.endswith("xlsx"):
        sheet = (book := openpyxl.Workbook()).active
        for r, c, value in cells:
            cell = sheet.cell(r + 1, c + 1, value or None)
            cell.number_format = "0.0%" if isinstance(value, Percent) else cell.number_format
        for r, c, height, width in merged:
            sheet.merge_cells(start_row=r + 1, start_column=c + 1, end_row=r + height, end_column=c + width)
    elif name.endswith("xls"):
        sheet = (book := xlwt.Workbook()).add_sheet("one")
        for r, c, value in cells:
            sheet.write(r, c, value, xlwt.easyxf(num_format_str="0%" if isinstance(value, Percent) else "General"))
        sheet.merged_ranges.extend((r, r + height - 1, c, c + width - 1) for r, c, height, width in merged)
    else:
        book, spans = opendocument.OpenDocumentSpreadsheet(), {(r, c): size for r, c, *size in merged}
        book.spreadsheet.addElement(sheet := table.Table(name="one"))
        for r, c, value in cells:
            if not c:
                sheet.addElement(line := table.TableRow())
            kind = (
                {"valuetype": "percentage", "value": value} if isinstance(value, Percent) else {"valuetype": "string"}
            )
            height, width = spans.get((r, c), (1, 1))
            line.addElement(cell := table.TableCell(numberrowsspanned=height, numbercolumnsspanned=width, **kind))
            cell.addElement(text.P(text=str(value)))
    book.save(name)
    return name


def stored(kb):
    examples = kb.definition.typical_references
    return [list(examples.rows.answers(kb.questions, i)) for i in range(len(examples))]


@pytest.mark.parametrize("suffix", FORMATS)
def test_percentages_are_the_same_in_a_workbook_and_in_text(suffix):
    rates = [(7, "good"), (1.5, "good"), (29, "bad"), (57, "bad")]
    book = workbook(f"t.{suffix}", [["rate", "category"], *([Percent(n / 100), c] for n, c in rates)])
    csv = write_table("t.csv", [["rate", "category"], *([f"{n}%", c] for n, c in rates)])
    for source, other in ((book, csv), (csv, book)):
        kb = kbshell.import_table(f"from {source}", source).kb
        assert (stored(kb), kb.questions[0].unit) == ([[7], [1.5], [29], [57]], "%")
        assert [row["verdict"] for row in kb.classify_table(other)] == [c for _, c in rates]
    plain = imported(parsed("rate,category / 0.07,good / 0.29,bad"))
    assert "is a percentage, and rate takes plain numbers" in next(iter(plain.classify_table(book)))["problem"]


def test_a_duration_is_a_number_of_hours():
    rows = [["down", "category"], [datetime.timedelta(minutes=90), "good"], [datetime.timedelta(hours=25.5), "bad"]]
    written = ("down;category / 1:30:00;good / 1 day, 1:30:00;bad", "down;category / 01:30;good / 25:30;bad")
    tables = [write_table(f"{i}.csv", [line.split(";") for line in t.split(" / ")]) for i, t in enumerate(written)]
    for source in (workbook("t.xlsx", rows), *tables):
        kb = kbshell.import_table(f"from {source}", source).kb
        assert stored(kb) == [[1.5], [25.5]]
        assert [row["verdict"] for row in kb.classify_table(tables[1])] == ["good", "bad"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_merged_answer_counts_in_every_cell_and_a_title_in_none(suffix):
    rows = parsed("Key,,, / category,a,b,c / Birds,,, / bird,yes,,no / ,no,yes,yes / fish,no,,")
    merged = [(0, 0, 1, 4), (2, 0, 1, 4), (3, 0, 2, 1), (3, 1, 1, 2), (5, 1, 1, 3)]
    kb = kbshell.import_table("kb", workbook(f"t.{suffix}", rows, merged)).kb
    assert (kb.categories, stored(kb)) == (["bird", "fish"], parsed("yes,yes,no / no,yes,yes / no,no,no"))
    turned = workbook(f"u.{suffix}", parsed(",bird,,fish / a,yes,,no / b,no,yes,no"), [(0, 1, 1, 2), (1, 1, 1, 2)])
    assert stored(kbshell.import_table("turned", turned, transpose=True).kb) == parsed("yes,no / yes,yes / no,no")


@pytest.mark.parametrize("column", [0, 1, 2, 3])
@pytest.mark.parametrize("write", [lambda rows: workbook("t.xlsx", rows), lambda rows: write_table("t.csv", rows)])
def test_an_error_cell_is_named(cli, write, column):
    rows = parsed("a,size,colour,category / yes,1,red,x / no,2,blue,y / no,3,red,y / yes,5,blue,x")
    kb, rows[3][column] = imported(rows), "#DIV/0!"
    fault = f"row 4, column {rows[0][column]}: the cell holds the spreadsheet error #DIV/0!"
    assert fault in cli("import", "kb", "--cases", write(rows)).err
    assert (fault in cli("classify", kb.folder, write(rows)).err) == (column < 3)


def test_formulas_need_their_results(cli):
    def written(*results):
        with xlsxwriter.Workbook("t.xlsx") as book:
            sheet = book.add_worksheet()
            for r, row in enumerate(parsed("hot,leak,category / ,yes,x / ,no,y")):
                sheet.write_row(r, 0, row)
            for r, result in enumerate(results, 1):
                sheet.write_formula(r, 0, "=1>2", value=result)
        return "t.xlsx"

    unsaved = workbook("u.xlsx", parsed("hot,leak,category / =1>2,yes,x / =2>1,no,y"))
    for name in (unsaved, written(0, 0)):
        assert "row 2, column hot: this formula was never calculated" in cli("import", "kb", "--cases", name).err
    assert stored(kbshell.import_table("kb", written(0, 1)).kb) == parsed("no,yes / yes,no")


def test_a_legacy_encoding_is_named_and_can_be_overruled(cli):
    rows = [["是否有發燒", "是否咳嗽", "category"], *[["是", "否", "流感"], ["否", "是", "感冒"]] * 9]
    assert "read as Big5" in cli("import", "kb", "--cases", write_table("t.csv", rows, encoding="big5")).said
    assert set(kbshell.load("kb").categories) == {"流感", "感冒"}
    write_table("t.csv", parsed("a,category / yes,João / no,señor"), encoding="cp1252")
    cli("import", "other", "--references", "t.csv", "--encoding", "windows-1252")
    assert kbshell.load("other").categories == ["João", "señor"]
    assert "yes,João,João" in cli("classify", "other", "t.csv", "--encoding", "cp1252").out
    assert "There is no encoding" in cli("classify", "other", "t.csv", "--encoding", "klingon").err


@pytest.mark.parametrize("label", ["Tools - {}", "Tools [{}]"])
def test_a_none_box_denies_the_others(label):
    header = [*map(label.format, ["Spade", "Rake", "None"]), "shed", "category"]
    kb = imported([header, *parsed("Spade,Rake,,yes,x / ,,None,no,y / ,,,yes,y")])
    assert [row[:2] for row in stored(kb)] == [["yes", "yes"], ["no", "no"], [DK, DK]]


def test_a_lone_blank_box_is_no_answer_by_itself():
    kb = imported(parsed("a,Send it,category / yes,x,p / no,,q / yes,,p"))
    later = write_table("t.csv", parsed("id,a,Send it / 1,, / 2,N/A, / 3,no,"))
    assert [row["verdict"] for row in kb.classify_table(later)] == [None, None, "q"]


def test_na_is_counted_and_can_be_kept(cli):
    rows = parsed("Region,air,category / EU,no,road / NA,yes,air / NA,no,air / APAC,NA,sea / EU,yes,road")
    said = cli("import", "kb", "--cases", write_table("t.csv", rows)).said
    assert ("Region: NA in 2 cells" in said, "import afresh with --option NA" in said) == (True, True)
    assert "Read as don't know: NA in 3 cells" in cli("classify", "kb", "t.csv").err
    assert "imported before, with don't know" in cli("import", "kb", "--cases", "t.csv", "--option", "NA").err
    for folder, source in (("fresh", "t.csv"), ("kb", write_table("u.csv", [rows[0], ["NA", "no", "sea"]]))):
        assert "Region: NA" not in cli("import", folder, "--cases", source, "--option", "NA").said
        assert [q.options for q in kbshell.load(folder).questions] == [("APAC", "EU", "NA"), ("yes", "no")]
    assert Path("fresh/cases.csv").read_text().count(DK) == 1


def test_a_bare_fraction_does_not_pass_for_a_tiny_percentage():
    kb = imported(parsed("load,category / 0.5%,fine / 97%,worn"))
    rows = list(kb.classify_table(write_table("t.csv", parsed("id,load / 1,0.97 / 2,0.97% / 3,97"))))
    assert [row["verdict"] for row in rows] == [None, "fine", "worn"]
    assert "could mean 0.97% or 97%" in rows[0]["problem"]
    kbshell.export(kb.folder, "refs.xlsx")
    assert kbshell.import_table(kb.folder, "refs.xlsx").updated == 0


def test_a_long_duration_in_ods_is_a_number_of_hours():
    book = opendocument.load(workbook("t.ods", parsed("down,category / PT01H30M00S,good / PT47H30M00S,bad")))
    for cell in (cell for cell in book.getElementsByType(table.TableCell) if str(cell).startswith("PT")):
        cell.setAttribute("valuetype", "time")
        cell.setAttribute("timevalue", str(cell))
    book.save("t.ods")
    assert stored(kbshell.import_table("kb", "t.ods").kb) == [[1.5], [47.5]]


@pytest.mark.parametrize(
    ("kind", "header"), [("references", ["Client", "Private notes", "Job no"]), ("cases", ["Who", "About", "Job no"])]
)
def test_what_names_a_person_does_not_become_a_question(kind, header):
    people = ["Abel", "Brun", "Cole", "Diaz", "Egan", "Fox"]
    rows = [[who, f"{who} owes", 7 * i + 100, "yn"[i % 2], "xy"[i % 2]] for i, who in enumerate(people)]
    assert [question.id for question in imported([[*header, "a", "category"], *rows], kind).questions] == ["a"]

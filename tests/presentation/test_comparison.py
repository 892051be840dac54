from pathlib import Path

import pytest
from support import write_table

import kbshell

SPRING = "3,0.5,yes,yes,no,sometimes,7,yes,no,22,never,no,no"
AUTUMN = "6,2,no,yes,yes,usually,4,no,no,14,yearly,no,no"
UNSAFE = "12,4,no,no,yes,always,2,no,yes,7,quarterly,yes,yes"


@pytest.fixture
def visit(cli):
    kbshell.copy("plant", "mine")

    def consult(subject, date, answers, kb="mine"):
        assert cli("consult", kb, "--subject", subject, "--date", date, "--answers", answers).status == 0

    return consult


def test_subjects_are_compared_by_part_and_date(visit, cli):
    visit("North", "2026-10-01", AUTUMN)
    visit("north", "1.3.2026", SPRING)
    visit("South <b>", "2026-10-02", UNSAFE)
    said = cli("report", "--subject", "North", "--subject", "South <b>").said
    assert "| | 2026-03-01 | 2026-10-01 | |---|---|---| | Overall | poor | fair | | Finance | poor | fair |" in said
    assert "Are any debts overdue? **yes → no** (better, and it moved the grade)" in said
    assert "Stop that work until the danger is guarded." in said
    assert "knowledge base changed" not in said
    cli("report", *sorted(Path("sessions").glob("*.json")), "-o", "all.html")
    html = Path("all.html").read_text("utf-8")
    assert (html.count("<svg"), "South &lt;b&gt;" in html, "<b>" in html) == (8, True, False)
    assert "Did you mean South <b>?" in cli("report", "--subject", "South b").said


def test_a_changed_knowledge_base_is_not_taken_for_a_changed_subject(visit, cli):
    visit("North", "2026-03-01", AUTUMN)
    with kbshell.edit("mine/people") as draft:
        draft.set_reference("unsafe", {"hazards": "", "cover": "no"})
        draft.remove_reference("thin", "restless")
    visit("North", "2026-10-01", AUTUMN)
    said = cli("report", "--subject", "North").said
    assert (
        "The knowledge base changed between these dates. By the later version, the earlier answers would get: "
        "Overall: poor; People: very poor." in said
    )
    assert "By the earlier version, the later answers would get: Overall: fair; People: not quite good." in said
    assert "- People: **very poor** (so the grade is at best" in said
    assert "No answer that was given both times has changed." in said


def test_separate_knowledge_bases_stand_side_by_side(visit, cli):
    visit("North", "2026-03-01", SPRING)
    visit("North", "2026-03-01", "y,n,y,n,y", "production-system")
    said = cli("report", "--subject", "North").said
    assert "## North — Plant assessment" in said
    assert "It has the best grade already." in said
    assert "production system" not in cli("report", "mine", "--subject", "North").said


def test_the_rows_of_a_classified_table_get_reports(cli):
    header = ["Works", "Date", *(question.id for question in kbshell.load("plant").questions)]
    rows = [["North", "01.03.2026", *SPRING.split(",")], ["North", "2026-10-01", *AUTUMN.split(",")]]
    cli("classify", "plant", write_table("t.csv", [header, *rows]), "-o", "graded.xlsx")
    one = cli("report", "plant", "--table", "graded.xlsx", "--row", 3).said
    assert "**Subject:** North - **Date:** 2026-10-01 ## Verdict: fair" in one
    assert "## What to improve first" in one
    assert "poor → fair" in cli("report", "plant", "--table", "graded.xlsx").said
    assert "no answers in row 9" in cli("report", "plant", "--table", "t.csv", "--row", 9).said
    rows[1][1] = "10/01/2026"
    assert "row 3, column Date" in cli("report", "plant", "--table", write_table("t.csv", [header, *rows])).said
    rows[1][1] = ""
    assert "this row has no date" in cli("report", "plant", "--table", write_table("t.csv", [header, *rows])).said
    assert not Path("sessions").exists()

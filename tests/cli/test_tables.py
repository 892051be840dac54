import csv
import io
import itertools
import json
from pathlib import Path

import openpyxl
import pytest
from support import BruteForce, imported, random_references, write_table, yes_no_table

import kbshell
from kbshell.analysis import classification

IDS = ["capacity", "breakdowns", "quality", "queues", "skills"]


def test_a_table_gets_the_verdicts_of_single_answer_sets(cli, production, monkeypatch):
    monkeypatch.setattr(classification, "BLOCK_CELLS", 5000)
    sets = list(itertools.product(["yes", "no", "?"], repeat=5))
    table = write_table("t.csv", [["who", *IDS[::-1]], *([f"p{i}", *answers[::-1]] for i, answers in enumerate(sets))])
    result = cli("classify", "production-system", table, "--why")
    assert "243 rows: 212 verdicts, 30 tied, 1 without a verdict." in result.err
    rows = list(csv.DictReader(io.StringIO(result.out)))
    assert list(rows[0]) == ["who", *IDS[::-1], "verdict", "tied", "hinges_on", "advice", "reason", "problem"]
    for i, (row, verdict) in enumerate(zip(rows, map(production.classify, sets), strict=True)):
        assert (row["who"], row["verdict"]) == (f"p{i}", verdict.category or "")
        assert [row[key] for key in ("tied", "hinges_on", "advice")] == [
            "; ".join(names) for names in (verdict.tied, verdict.hinges_on, verdict.advice)
        ]
        reason = "; ".join(f"{id} = {answer}" for id, answer in verdict.why().answers.items())
        assert row["reason"] == ("" if verdict.no_verdict else reason)


@pytest.mark.parametrize("seed", range(8))
def test_a_table_respects_rules_terms_and_every_kind_of_question(seed):
    kb = kbshell.load(random_references(seed)[0])
    brute = BruteForce(kb)
    sets = brute.sets[:: 1 + len(brute.sets) // 60]
    for row, answers in zip(kb.classify_table(write_table("t.csv", [brute.ids, *sets])), sets, strict=True):
        verdict = kb.classify(answers)
        assert (row["verdict"], row["tied"], row["hinges_on"]) == (verdict.category, verdict.tied, verdict.hinges_on)
        assert set(row.get("advice", [])) == set(verdict.advice)


def test_an_unreadable_cell_stops_only_its_row(cli):
    table = write_table("t.csv", [IDS, list("ynyny"), ["y", "maybe", "y", "n", "y"], list("nyn"), list("nynyn")])
    result = cli("classify", "production-system", table, "-o", "out.jsonl")
    rows = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert result.status == 2
    assert [row["verdict"] for row in rows] == ["very good", None, None, "very poor"]
    assert rows[1]["problem"].startswith('row 3, column breakdowns: "maybe" is not an answer')
    assert "it has 3 cells and the header has 5" in rows[2]["problem"]


def test_text_never_becomes_a_formula(cli):
    table = write_table("t.csv", [["=who", "n", *IDS], ["=1+1", "-2.5", *"ynyny"], ["{=A1}", "007", *"ynyny"]])
    assert cli("classify", "production-system", table).out.splitlines()[1].startswith("'=1+1,-2.5,y")
    cli("classify", "production-system", table, "-o", "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [("=who", "s"), ("=1+1", "s"), ("{=A1}", "s")]
    assert [cell.value for cell in (*sheet["B"], sheet["H2"])] == ["n", -2.5, "007", "very good"]


def test_the_input_is_never_overwritten_and_a_failure_leaves_no_output(cli):
    table = write_table("t.csv", [IDS, list("ynyny")])
    assert cli("classify", "production-system", table, "-o", table).status == 2
    with table.open("a") as file:
        file.write("y,n,y,n,y\n" * 100 + 'y,"n\n')
    assert "row 103: a quote" in cli("classify", "production-system", table, "-o", "out.csv").err
    assert not Path("out.csv").exists()


def test_cross_validation_does_not_flatter_noise(cli):
    table = yes_no_table(30, 80, lambda bits: "xy"[hash(tuple(bits)) % 7 > 2])
    kb = imported(table, "cases")
    result = kb.evaluate()
    assert (result.how, result.rows) == ("cross-validation", 80)
    assert result.interval[0] < result.accuracy < min(0.68, result.interval[1])
    assert kb.evaluate("table.csv").accuracy > 0.72


def test_evaluate_reports_recall_confusion_and_every_method(cli):
    kb = imported(yes_no_table(5, 100, lambda bits: "xy"[bits[0]]), "cases")
    test = write_table(
        "test.csv", [[*(q.id for q in kb.questions), "category"], [*"ynnnn", "y"], [*"ynnnn", "x"], [*"nnnyy", "x"]]
    )
    result = json.loads(cli("evaluate", kb.folder, "--test", test, "--compare", "--json").out)
    assert result["recall"] == {"x": 0.5, "y": 1.0}
    assert result["confusion"] == {"x": {"x": 1, "y": 1}, "y": {"y": 1}}
    assert len(result["methods"]) == 6
    assert "over 100 rows: 100.0% (95% interval: 96.3% to 100.0%)" in cli("evaluate", kb.folder).said


def test_with_too_few_rows_robustness_is_measured(cli, production):
    assert "too few rows per category to cross-validate" in cli("evaluate", "production-system").said
    robustness = production.evaluate().robustness
    assert 1 == robustness[0] > robustness[0.1] > robustness[0.2]

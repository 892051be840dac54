import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from support import DK, BruteForce, imported, ruled, write_kb, yes_no_table

import kbshell
from kbshell.authoring.draft import Refused
from kbshell.storage.open_folder import ChangedOnDisk


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def test_references_are_added_changed_and_removed_from_scripts(plant, cli):
    assert (
        "Saved as row 8"
        in cli("refs", "add", plant, "--category", "poor", "--answers", "n,?,n,y,n", "--name", "tied").out
    )
    assert kbshell.load(plant).classify(["n", "?", "n", "y", "n"]).category == "poor"
    assert cli("refs", "set", plant, "tied", "skills=?", "--category", "very poor", "--note", "hm").status == 0
    assert cli("refs", "remove", plant, "3").status == 0
    last = json.loads(cli("refs", "list", plant, "--json").out)["references"][-1]
    assert (last["row"], last["category"], last["answers"]["skills"], last["note"]) == (7, "very poor", DK, "hm")


def test_undo_restores_every_byte_also_after_a_restart(plant, cli):
    (plant / "references.csv").write_bytes((plant / "references.csv").read_bytes().replace(b"\n", b"\r\n"))
    versions = [files(plant)]
    for change in (lambda d: d.rename_question("skills", "cover"), lambda d: d.remove_reference(2)):
        with kbshell.edit(plant) as draft:
            change(draft)
        versions.append(files(plant))
    for expected in versions[-2::-1]:
        subprocess.run([sys.executable, "-m", "kbshell", "refs", "undo", plant], check=True)
        assert files(plant) == expected
    assert "no saved change" in cli("refs", "undo", plant).err


def test_undo_does_not_discard_an_edit_by_hand(plant, cli):
    cli("refs", "remove", plant, "2")
    (plant / "rules.pl").write_text("% mine")
    assert "rules.pl changed outside kbshell" in cli("refs", "undo", plant).err


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("y,n,y,n,y", 'Rows 2 and 8: the same answers have the categories "very good" and "poor"'),
        ("n,n,n,n,n", "the classic method can't learn it. Switch to the margin method (--method margin)"),
        ("?,?,?,?,?", "every answer is don't know"),
    ],
)
def test_an_edit_that_breaks_a_reference_is_refused(plant, cli, answers, message):
    before = files(plant)
    result = cli("refs", "add", plant, "--category", "poor", "--answers", answers)
    assert (result.status, files(plant)) == (2, before)
    assert message in result.err


def test_switching_method_learns_what_classic_cannot(plant, cli):
    assert cli("refs", "add", plant, "--category", "poor", "--answers", "n,n,n,n,n", "--method", "margin").status == 0
    assert kbshell.load(plant).classify(["no"] * 5).category == "poor"


def test_a_reference_that_a_rule_overrides_is_refused():
    kb = ruled("conclude(x) :- yes(a).", "yes,no,no,red,5,x\nno,yes,no,green,5,y\n")
    with pytest.raises(Refused, match="a rule overrides it"), kbshell.edit(kb.folder) as draft:
        draft.add_reference("z", {"a": "yes"})


def test_contradictions_that_are_saved_can_be_mended_one_at_a_time(cli):
    write_kb("kb", {"a": None}, "yes,x\nyes,y\nno,y\nno,z\n")
    assert [cli("refs", "remove", "kb", "3").status for _ in range(2)] == [0, 0]
    assert kbshell.load("kb").classify(["no"]).category == "z"


def test_a_shipped_knowledge_base_is_only_changed_as_a_copy(cli):
    assert "--copy production-system" in cli("refs", "remove", "production-system", "2").err
    assert cli("new", "mine", "--copy", "production-system").status == 0
    assert kbshell.load("mine").fingerprint == kbshell.load("production-system").fingerprint
    assert "a knowledge base already" in cli("new", "mine", "--copy", "production-system").err


def test_the_preview_is_exact_and_a_dry_run_writes_nothing(plant, cli, production):
    cli("consult", plant, "--answers", "n,?,n,y,n", "--subject", "tied")
    cli("consult", plant, "--answers", "y,n,y,n", "--subject", "early")
    before = files(plant)
    arguments = ["refs", "add", plant, "--category", "good", "--answers", "y,n,y,n,n", "--method", "margin"]
    preview = json.loads(cli(*arguments, "--dry-run", "--json").out)
    assert files(plant) == before
    assert "(early): very good is no longer settled" in cli(*arguments).said

    old, new = BruteForce(production).outcomes, BruteForce(kbshell.load(plant)).outcomes
    assert (preview["share"], preview["exact"]) == (sum(old[a] != new[a] for a in old) / 243, True)
    assert {shift["subject"] for shift in preview["consultations"]} == {"tied", "early"}


def test_the_preview_lists_cases_and_sees_through_renaming():
    table = yes_no_table(3, 60, lambda bits: "xy"[bits[0]])
    draft = kbshell.draft(imported(table, "cases").folder)
    draft.rename_question("q0", "first")
    draft.rename_category("x", "ex")
    assert (draft.preview().cases_changed, draft.preview().consultations) == (0, [])
    draft.add_reference("y", ["no"] * 3)
    changed = [f"row {row}" for row, cells in enumerate(table, 1) if cells[:3] == ["no"] * 3]
    assert [shift.which for shift in draft.preview().cases] == changed


def test_renaming_keeps_rules_and_comments_in_step(plant, production):
    with kbshell.edit(plant) as draft:
        draft.rename_question("capacity", "headroom")
        draft.rename_category("very good", "it's great")
        draft.reword_question("skills", "Is there cover?")
    kb, rules = kbshell.load(plant), (plant / "rules.pl").read_text()
    verdict = kb.classify(["y", "n", "y", "n", "y"])
    assert (verdict.category, verdict.advice) == ("it's great", production.classify(["y", "n", "y", "n", "y"]).advice)
    assert "lost_capacity :- no(headroom), yes(breakdowns)." in rules
    assert "use up capacity that" in rules
    assert (plant / "kb.toml").read_text().startswith("# How well a production")
    assert kb.questions[4].text == "Is there cover?"


def test_a_name_is_renamed_in_lists_but_not_where_it_means_something_else():
    rules = "a :- member(Q, [a, b]), yes(Q).\nconclude(x) :- a.\nadvice(a) :- no(a).\nconclude(y)."
    with kbshell.edit(ruled(rules).folder) as draft:
        draft.rename_question("a", "first")
    assert Path("kb0/rules.pl").read_text() == rules.replace("[a,", "[first,").replace("no(a)", "no(first)")


def test_removing_turns_the_rules_that_needed_it_into_comments(plant):
    settings = plant / "kb.toml"
    settings.write_text(
        settings.read_text().replace('[[questions]]\nid = "quality"', '# Output\n[[questions]]\nid = "quality"')
    )
    with kbshell.edit(plant) as draft:
        assert len(draft.remove_question("breakdowns")) == 16
        draft.remove_category("good")
        draft.add_category("superb", before="very good")
        assert draft.add_question("Which shift pattern?", options=["day", "night"]) == "which_shift_pattern"
        draft.add_reference("superb", ["yes", "yes", "no", "yes", "night"])
        draft.set_method("margin")
    kb = kbshell.load(plant)
    assert (kb.categories[:3], kb.misses) == (["superb", "very good", "fair"], [])
    assert kb.classify(["no", "no", "yes", "no", "day"]).findings == ["one stage probably limits the whole plant"]
    assert "% worn_equipment :- yes(breakdowns), no(quality)." in (plant / "rules.pl").read_text()
    assert "# Output\n" in settings.read_text()


def test_a_file_changed_meanwhile_is_not_overwritten_unasked(plant):
    draft = kbshell.draft(plant)
    draft.remove_reference(2)
    (plant / "rules.pl").write_text("% theirs")
    with pytest.raises(ChangedOnDisk, match="rules.pl"):
        draft.save()
    draft.save(overwrite=True)
    kbshell.undo(plant)
    assert (plant / "rules.pl").read_text() == "% theirs"


def test_teaching_makes_the_same_answers_give_that_category(plant, cli):
    result = cli("consult", plant, stdin="y\nn\ny\nn\nteach good\nn\nwhy\n")
    assert "1 question to go" in result.said
    assert 'Why "good"?' in result.out
    assert kbshell.load(plant).classify(["y", "n", "y", "n", "n"]).category == "good"


def test_new_asks_again_until_the_categories_differ(cli):
    script = "Tea\ngreen\nblack\n\nDo you want milk?\n\nTaste\nfresh, malty\nHour\nnumber\n\n"
    result = cli(
        "new",
        "tea",
        stdin=script + "n\n" + "1 n\n3 9\n\n\n" + "1 n\n3 9\n\n" + "1\nmaybe not\ny\ntaste malty\n3 16\n\n\n",
    )
    assert "Please describe black again" in result.said
    kb = kbshell.load("tea")
    assert (kb.title, [q.kind for q in kb.questions]) == ("Tea", ["yes/no", "choice", "number"])
    assert kb.classify(["y", "malty", 17]).category == "black"


def test_new_with_rules_only_writes_a_rule_per_category(cli):
    cli("new", "key", "--rules-only", stdin="Key\nbird\nfish\n\nFeathers?\n\nGills?\n\n\n1 y\n\n\n1 n\n2 y\n\n\n")
    kb = kbshell.load("key")
    assert (kb.method, kb.classify({"feathers": "y"}).category, kb.classify(["n", "y"]).category) == (
        "rules only",
        "bird",
        "fish",
    )


def test_an_exported_workbook_comes_back_unchanged_or_with_its_edits(plant, cli):
    cli("refs", "method", plant, "margin")
    before = files(plant)
    cli("export", plant, "-o", "refs.xlsx")
    assert cli("import", plant, "--references", "refs.xlsx").status == 0
    assert files(plant) == before

    book = openpyxl.load_workbook("refs.xlsx")
    sheet = book["references"]
    assert len(sheet.data_validations.dataValidation) == 6
    sheet["A2"], sheet["F3"] = "renamed", "no"
    sheet.append(["fresh", *["no"] * 5, "poor"])
    sheet.append([cell.value for cell in sheet[6]])
    sheet["B9"] = "yes"
    sheet.delete_rows(4)
    book.save("refs.xlsx")
    cli("refs", "add", plant, "--category", "fair", "--answers", "y,y,y,y,y", "--name", "meanwhile")
    assert "2 references added, 2 changed and 1 removed" in cli("import", plant, "--references", "refs.xlsx").said
    references = kbshell.draft(plant).references
    assert [r.name for r in references] == [
        *("renamed", "untested at peak", "quality trouble", "congested plant", "failing plant"),
        *("meanwhile", "fresh", "congested plant"),
    ]
    assert references[1].answers["skills"] == "no"
    after = files(plant)
    assert cli("import", plant, "--references", "refs.xlsx").status == 0
    assert files(plant) == after

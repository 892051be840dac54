import json
import shutil
from pathlib import Path

import pytest
from assessments import by_points, part, write_scale
from support import DK, consult

import kbshell
from kbshell.consulting.following import Followed
from kbshell.storage.folders import SHIPPED

STRUGGLING = "3,0.5,yes,yes,no,usually,2,no,no,12,yearly,yes,no"


def simple(folder, id="a", **keys):
    return write_scale(folder, {id: keys}, [("good", {id: "yes"}), ("poor", {id: "no"})], categories=["good", "poor"])


def test_the_plant_example(cli):
    result = cli("consult", "plant", "--answers", STRUGGLING, "--save", "c.json")
    assert "Verdict: poor" in result.said
    assert 'Finance: poor (so the grade is at best "poor")' in result.said
    assert "Production ●●●○○○ not quite good" in result.said
    assert "Write a one-page plan" in result.said
    assert 'Finance — Why "poor"? - Are any debts overdue? yes' in cli("why", "c.json", "--part", "Finance").said
    assert "Did you mean finance?" in cli("why", "c.json", "--part", "finanse").said
    data = json.loads(cli("why", "c.json", "--improve", "--json").out)
    assert (data["parts"]["people"]["category"], data["improve"]["changes"]) == ("fair", {"plan": "yes"})
    assert [question.id for question in kbshell.load("plant").questions].count("plan") == 1
    assert not kbshell.check("plant").errors


def test_a_whole_without_references_shows_its_parts(cli):
    for name in ("one", "two"):
        simple(f"kb/{name}", id=f"{name}_ok", advice=f"Mend {name}.")
    write_scale("kb", {"one": part("one"), "two": part("two")}, categories=None, ranked=None)
    verdict = kbshell.load("kb").classify(["yes", "no"])
    assert (verdict.category, [each.category for each in verdict.parts.values()]) == (None, ["good", "poor"])
    assert (verdict.improve().of, verdict.improve().changes) == ("two", {"two_ok": "yes"})
    said = cli("consult", "kb", stdin="y\nn\nwhy\nwhat if\nimprove\nproof\nreport r.md\n").said
    assert "Verdicts by part" in said
    assert "No verdict" not in said + Path("r.md").read_text("utf-8")
    assert "if yes: Two? good" in said
    assert cli("check", "kb").status == 0
    assert "good, poor" in cli("sessions").said


def test_the_same_id_in_other_words_is_another_question():
    simple("kb/one", text="Is it cheap?")
    simple("kb/two", text="Is it safe?")
    kb = kbshell.load(write_scale("kb", {"one": part("one"), "two": part("two")}))
    verdict = kb.classify({"one.a": "yes", "two.a": "no"})
    assert [each.answers for each in verdict.parts.values()] == [{"a": "yes"}, {"a": "no"}]


def test_a_part_that_does_not_apply_is_not_asked():
    simple("kb/export")
    questions = {"export": part("export", ask_if={"abroad": "yes"}), "abroad": {}}
    kb = kbshell.load(write_scale("kb", questions, [("good", {"export": "good"}), ("poor", {"export": "poor"})]))
    at_home = consult(kb.consult("all"), {"abroad": "no"})
    assert (at_home.asked, at_home.verdict().parts, at_home.verdict().not_applicable) == (
        ["abroad"],
        {},
        ["export", "a"],
    )
    assert consult(kb.consult(), {"abroad": "yes", "a": "no"}).asked == ["abroad", "a"]


def test_a_part_that_is_surely_low_caps_the_whole_without_a_single_grade():
    write_scale("kb/risk", {id: {"points": [1, 0]} for id in "ab"}, **by_points(1, 2))
    simple("kb/sales", "c")
    references = [("poor", {"risk": "fair or worse"}), ("good", {"sales": "good"})]
    kb = kbshell.load(write_scale("kb", {"risk": part("risk"), "sales": part("sales")}, references))
    verdict = kb.classify(["yes", DK, "yes"])
    assert (verdict.parts["risk"].possible, verdict.category, verdict.hinges_on) == (["fair", "poor"], "poor", ["b"])


def test_stopping_early_is_provisional_even_if_the_whole_is_capped():
    consultation = kbshell.load("plant").consult()
    consultation.fill(STRUGGLING.split(",")[:5])
    consultation.done()
    consultation.save("c.json")
    verdict = kbshell.resume("c.json").verdict()
    assert verdict.provisional
    assert [each.provisional for each in verdict.parts.values()] == [False, True, True]


@pytest.mark.parametrize(
    ("of", "said"),
    [
        (".", "circle"),
        ("loop", "circle"),
        ("..", "circle"),
        ("../other", "outside this knowledge base"),
        ("away", "outside this knowledge base"),
        ("on", "Did you mean one"),
        ("./one", "already answers another question"),
        ("", "needs the name of a subfolder"),
    ],
)
def test_a_part_must_be_a_subfolder_of_its_own(of, said):
    simple("other")
    simple("kb/one")
    Path("kb/loop").symlink_to(Path("kb").absolute())
    Path("kb/away").symlink_to(Path("other").absolute())
    write_scale("kb", {"one": part("one"), "two": part(of)})
    with pytest.raises(kbshell.FileError, match=said) as refusal:
        kbshell.load("kb")
    assert Path("kb/kb.toml").read_text().splitlines()[refusal.value.line - 1] == f'of = "{of}"'


def test_a_change_in_a_part_reaches_the_whole_but_not_what_was_saved(cli):
    folder = kbshell.copy("plant", "mine")
    followed = Followed(folder)
    cli("consult", "mine", "--answers", STRUGGLING, "--save", "c.json")
    with kbshell.edit(folder / "people") as draft:
        draft.set_reference("adequate", category="good")
    followed.refresh()
    assert followed.kb.classify(STRUGGLING.split(",")).parts["people"].category == "good"
    assert "The knowledge base has changed since" in cli("why", "c.json").said
    shutil.rmtree(folder)
    assert kbshell.resume("c.json").verdict().parts["people"].category == "fair"
    assert "loyal and skilled" not in Path("c.json").read_text("utf-8")


def test_the_whole_is_edited_and_taught_by_its_parts_grades(cli):
    kbshell.copy("plant", "mine")
    typed = "12,4,no,no,yes,rarely,20,yes,no,7,quarterly,yes,no".replace(",", "\n")
    said = cli("consult", "mine", stdin=f"{typed}\nteach poor\n").said
    assert "Saved." in said
    assert kbshell.draft("mine").references[-1].answers == {"finance": "good", "production": "poor", "people": "good"}
    assert kbshell.load("mine").classify(typed.split()).category == "poor"
    assert Path("mine/kb.toml").read_text() == (SHIPPED / "plant/kb.toml").read_text()


def test_check_looks_into_the_parts(cli):
    write_scale("kb/one", {"a": {}}, [("good", {"a": "yes"}), ("poor", {"a": "yes"})])
    write_scale("kb", {"one": part("one")})
    result = cli("check", "kb")
    assert (result.status, "In the part one: Rows 2 and 3" in result.said) == (1, True)


def test_the_preview_of_a_parts_edit_has_the_wholes_consultations(cli):
    kbshell.copy("plant", "mine")
    cli("consult", "mine", "--answers", STRUGGLING, "--subject", "North")
    draft = kbshell.draft("mine/people")
    draft.set_reference("adequate", category="good")
    [shift] = draft.preview().consultations
    assert (shift.subject, shift.before.category, shift.after.category) == ("North", "fair", "good")


def test_a_good_grade_owns_up_to_an_unknown_knock_out(cli):
    said = cli("consult", "plant", "--answers", "20,9,no,yes,yes,always,0,no,yes,2,monthly,yes,?").said
    assert "People ●●●●●● very good (or very poor, as some answers aren't known)" in said
    assert "could make it poor" in said
    assert "if yes: poor (People: very poor)" in cli("why", "--what-if", "danger to life=yes").said


def test_why_not_keeps_off_an_answer_that_cannot_be_changed(cli):
    references = [("good", dict.fromkeys("abc", "yes")), ("poor", dict.fromkeys("abc", "no"))]
    write_scale("kb/one", {"a": {"fixed": True}, "b": {}, "c": {}}, references, categories=["good", "poor"])
    write_scale("kb", {"one": part("one")}, [("good", {"one": "good"}), ("poor", {"one": "poor"})], categories=None)
    for folder in ("kb", "kb/one"):
        assert kbshell.load(folder).classify(["no"] * 3).why_not("good").changes == {"b": "yes", "c": "yes"}


def test_borrowed_categories_are_written_once_they_are_edited():
    simple("kb/one")
    write_scale("kb", {"one": part("one")}, [("good", {"one": "good"})], categories=None, ranked=None)
    with kbshell.edit("kb") as draft:
        draft.rename_category("good", "fine")
        with pytest.raises(kbshell.Error, match="comes from its part"):
            draft.set_question("one", options=["poor", "good"])
    kb = kbshell.load("kb")
    assert (kb.categories, kb.form.categories.ranked, kb.classify(["yes"]).category) == (["fine", "poor"], True, "fine")

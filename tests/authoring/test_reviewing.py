import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest
from owners import consulted, plants
from screen import Screen
from support import ROOT

import kbshell
from kbshell.consulting import actuals
from kbshell.model.outcome import Actual

WET = {"soil_wet": "yes", "days_since_watering": 2}
DARK = {"soil_wet": "no", "leaves_crisp": "no", "light": "dark"}


@pytest.fixture
def review():
    """Four finished consultations, of which one was right and two wrong, an unfinished one, and another's."""
    review = kbshell.review(plants())
    review.confirm(consulted("plants", "Fern", "2026-10-05", **WET).path)
    for subject, date in (("Palm", "2026-11-02"), ("Пальма", "2026-11-30")):
        review.record(consulted("plants", subject, date, **DARK).path, "Too Little Water", "bone dry")
    consulted("plants", "=Ivy", "2026-12-01", **DARK)
    kbshell.load("plants").consult(subject="Cactus", date="2026-12-02").save()
    consulted("trees", "Oak")
    return review


def one(review, subject):
    [listing] = review.consultations(subject=subject)
    return listing


def rows(name):
    return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("filters", "subjects"),
    [
        ({}, "Fern Palm Пальма =Ivy Cactus"),
        ({"subject": "пальм"}, "Пальма"),
        ({"since": "2.11.2026", "until": "2026-11-30"}, "Palm Пальма"),
        ({"verdict": "TOO MUCH WATER"}, "Fern"),
        ({"actual": "too little water"}, "Palm Пальма"),
        ({"status": "right"}, "Fern"),
        ({"status": "wrong", "since": "2026-11-03"}, "Пальма"),
        ({"status": "unreviewed"}, "=Ivy"),
        ({"status": "unfinished"}, "Cactus"),
    ],
)
def test_python_and_the_commands_filter_alike(review, cli, filters, subjects):
    flags = [word for name, value in filters.items() for word in (f"--{name}", value)]
    assert [each.subject for each in review.consultations(**filters)] == subjects.split()
    for command in ("sessions", "review"):
        listed = json.loads(cli(command, "plants", *flags, "--json").out)["sessions"]
        assert [each["subject"] for each in listed] == subjects.split()


def test_accuracy_over_time_and_confusions(review, cli):
    record = review.track_record()
    assert (record.finished, record.reviewed, record.accuracy) == (4, 3, 1 / 3)
    assert [(each.name, each.right) for each in record.periods] == [
        ("2026-10-05", 1),
        ("2026-11-02", 0),
        ("2026-11-30", 0),
    ]
    said = cli("review", "plants").said
    assert "The verdict was right in 1 of 3 reviewed consultations (33%). 1 is waiting for review." in said
    assert "too little water was taken for too little light (2)" in said
    for day in range(1, 15):
        review.confirm(consulted("plants", "", f"2026-12-{day}", **WET).path)
    weeks = [(each.name, each.right, each.reviewed) for each in review.track_record().periods if each.unit == "week"]
    assert weeks[2:] == [("2026-11-30", 6, 7), ("2026-12-07", 7, 7), ("2026-12-14", 1, 1)]


def test_a_suggestion_counts_only_once_it_is_accepted(review, cli):
    ivy = one(review, "Ivy")
    actuals.suggest(Path(ivy.file), Actual(None, "just old"))
    assert (review.track_record().reviewed, review.track_record().suggested) == (3, 1)
    assert "Record what it really was first" in cli("review", "plants", ivy.name, "--keep", "test").said
    assert review.reject(ivy).suggested is None
    actuals.suggest(Path(ivy.file), Actual(None, "just old"))
    assert "It really was none of the categories just old" in cli("review", "plants", ivy.name, "--accept").said
    assert (review.find(ivy).right, review.find(ivy).suggested, review.track_record().reviewed) == (False, None, 4)
    assert review.forget(ivy).actual is None


def test_a_reviewed_consultation_keeps_its_answers_and_a_copy_has_no_record():
    consultation, review = consulted(plants(), **WET), kbshell.review("plants")
    review.record(consultation.path, "too little light", "private")
    for change in (lambda: consultation.answer("soil_wet", "no"), consultation.back, consultation.settle):
        with pytest.raises(kbshell.Error, match="has reviewed this consultation"):
            change()
    consultation.note("soil_wet", "soaking")
    assert (consultation.answers, review.find(consultation.path).actual) == (WET, Actual("too little light", "private"))
    consultation.save("sent.json")
    consultation.answer("soil_wet", "no")
    assert "private" not in Path("sent.json").read_text()


def test_reviews_follow_a_renamed_category(review):
    for old, new in (("too little light", "gloom"), ("gloom", "dark"), ("too little water", "drought")):
        with kbshell.edit("plants") as draft:
            draft.rename_category(old, new)
    assert review.record("=ivy", "dark").right
    assert [each.subject for each in review.consultations(verdict="dark", actual="drought")] == ["Palm", "Пальма"]
    draft = kbshell.draft("plants")
    review.keep("Palm", "reference", draft)
    assert [each.subject for each in draft.preview().consultations if each.breaks] == ["=Ivy"]
    assert "gloom" not in str(kbshell.load("plants").published.snapshot)


def test_a_released_consultation_can_be_reviewed_and_still_opens():
    shutil.copytree(ROOT / "sessions", "sessions")
    before = kbshell.resume("example-early-stop").verdict().summary()
    assert kbshell.review("production-system").confirm("example-early-stop").right
    assert kbshell.resume("example-early-stop").verdict().summary() == before


@pytest.mark.parametrize("kind", ["test", "case", "reference"])
def test_what_is_kept_leaves_unasked_questions_blank_through_later_saves(kind, cli):
    consultation = consulted(plants(), "Palm", soil_wet="no", leaves_crisp="?", light="dark")
    assert cli("review", "plants", consultation.path, "--really", "too little water", "--keep", kind).status == 0
    with kbshell.edit("plants") as draft:
        draft.rename_category("too little water", "drought")
    kept = rows(f"plants/{kind}s.csv")[-1]
    assert list(kept.values())[:-1] == ["Palm", "no", "don't know", "dark", "", "drought"]


def test_keeping_again_replaces_the_earlier_test(review):
    palm = one(review, "Palm")
    review.keep(palm, "test")
    review.record(palm, None)
    review.keep(palm, "test")
    assert [row["category"] for row in rows("plants/tests.csv")] == [""]
    with pytest.raises(kbshell.Error, match="only be kept as a test"):
        review.keep(palm, "reference")


@pytest.mark.parametrize("settling", [True, False])
def test_a_preview_names_the_reviewed_consultations_that_it_mends_and_breaks(review, settling):
    review.confirm(one(review, "Ivy"))
    draft = kbshell.draft("plants")
    review.keep(one(review, "Palm"), "reference", draft)
    draft.rename_category("too little water", "drought")
    shifts = {each.subject: (each.mends, each.breaks) for each in draft.preview(settling).consultations}
    assert shifts == {"Palm": (True, False), "Пальма": (True, False), "=Ivy": (False, True)}


def test_the_export_has_a_row_each_with_the_questions_words_and_no_formula(review, cli):
    assert "Wrote 5 consultations" in cli("sessions", "plants", "-o", "all.csv").said
    palm, ivy = rows("all.csv")[1], rows("all.csv")[3]
    assert [palm[name] for name in ("verdict", "actual", "right", "Light")] == [
        "too little light",
        "too little water",
        "no",
        "dark",
    ]
    assert (ivy["subject"], ivy["right"], ivy["Days since watering"]) == ("'=Ivy", "", "")
    review.export("fern.xlsx", subject="fern")
    header, fern = openpyxl.load_workbook("fern.xlsx").active.values
    assert dict(zip(header, fern, strict=True))["Days since watering"] == 2
    review.export("none.csv", subject="nobody")
    assert rows("none.csv") == []


def test_deleting_is_for_good_and_only_of_its_own(review, cli):
    palm, [oak] = one(review, "Palm"), kbshell.saved_consultations("trees")
    assert "another knowledge base, trees" in cli("review", "plants", oak.name, "--delete").said
    assert cli("review", "plants", palm.name, "--delete").status == 0
    assert (Path(oak.file).exists(), Path(palm.file).exists(), review.consultations(subject="Palm")) == (
        True,
        False,
        [],
    )


@pytest.mark.parametrize(
    ("subject", "arguments", "cause"),
    [
        ("Ivy", ["--really", "too litle water"], "Did you mean too little water?"),
        ("Cactus", ["--right"], "isn't finished"),
        ("Ivy", ["--accept"], "Nobody has suggested"),
        ("Ivy", ["--right", "--none"], "Give only one of"),
    ],
)
def test_a_slip_records_nothing(review, cli, subject, arguments, cause):
    result = cli("review", "plants", one(review, subject).name, *arguments)
    assert (result.status, cause in result.said, one(review, subject).actual) == (2, True, None)


def test_at_a_terminal_it_goes_through_those_that_are_waiting(review):
    with Screen("review", "plants", rows=60) as screen:
        screen.see("1 of 1: =Ivy", "Light: dark", "The verdict was too little light", "What was it really?")
        screen.type("too little water\r", "Keep it as")
        screen.type("t\r", "Save it?")
        screen.type("y\r", "right in 1 of 4")
    assert [row["name"] for row in rows("plants/tests.csv")] == ["'=Ivy"]

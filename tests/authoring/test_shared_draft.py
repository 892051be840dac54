"""The workbench's draft: what its forms can change, and that no edit is lost or overwritten unnoticed."""

import random
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from owners import consulted, editing, plants, save

import kbshell
from kbshell.authoring.draft import Refused
from kbshell.authoring.items.example_item import example_key
from kbshell.authoring.items.item_edits import read_item
from kbshell.authoring.saving import history
from kbshell.authoring.shared_draft import SharedDraft
from kbshell.authoring.typed_questions import questions_in
from kbshell.authoring.workshop import Workshop


@pytest.fixture
def shared():
    return SharedDraft(plants())


def first(shared):
    return shared.state.draft.references[0]


def in_a_spreadsheet(old, new):
    path = Path("plants/references.csv")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("line", "text", "kind", "more"),
    [
        ("Is it red, green or blue?", "Is it red, green or blue?", "yes/no", ""),
        ("Wet? (look, or feel)", "Wet? (look, or feel)", "yes/no", ""),
        ("Wet? Look, or feel it.", "Wet? Look, or feel it.", "yes/no", ""),
        ("Shape? flat, round or long", "Shape?", "choice", "flat+round+long"),
        ("Wet? no, yes", "Wet?", "yes/no", ""),
        ("Leaves: are they wet?", "Leaves: are they wet?", "yes/no", ""),
        ("Colour: red, dark green", "Colour", "choice", "red+dark green"),
        ("Size? 1,5; 2,5", "Size?", "choice", "1,5+2,5"),
        ("Heat? Number in °C", "Heat?", "number", "°C"),
        ("Вес? число в кг", "Вес?", "number", "кг"),
    ],
)
def test_a_typed_line_is_a_question(line, text, kind, more):
    [question] = questions_in(f"\n {line} \n")
    assert (question.text, question.kind, question.unit or "+".join(question.choices)) == (text, kind, more)


def test_a_slip_after_the_question_mark_makes_no_yes_no_question():
    with pytest.raises(kbshell.Error, match='"numbr in months" after the question mark'):
        questions_in("Age? numbr in months")


@pytest.mark.parametrize("example", ["bread", "production-system"])
def test_renaming_changes_no_verdict(example):
    shared = SharedDraft(kbshell.copy(example, "mine").absolute())
    shared.apply(editing(shared, "settings", "settings", method="margin"))
    save(shared)
    form = shared.state.draft.form
    for name, new in zip(form.categories, ("zzz", "aaa"), strict=False):
        shared.apply(editing(shared, "category", name, name=new))
    for question in (each for each in form.questions if each.choices):
        renamed = "\n".join(f"{len(option)} {option[::-1]}" for option in question.choices)
        shared.apply(editing(shared, "question", question.id, options=renamed))
    assert shared.state.draft.preview().share == 0
    before = kbshell.load("mine").training.weights
    save(shared)
    assert kbshell.load("mine").training.weights == before


def test_a_case_can_be_changed_and_removed(shared):
    [key] = shared.apply(editing(shared, "case", category="too much water", answer__light="sun")).made
    [key] = shared.apply(editing(shared, "case", key, answer__soil_wet="yes")).made
    save(shared)
    assert Path("plants/cases.csv").read_text().splitlines()[1:] == [",yes,,sun,,too much water,"]
    shared.apply(replace(editing(shared, "case", key), fields={}, removes=True))
    assert len(shared.state.draft.definition.cases) == 0


def test_two_tabs_merge_different_cells_and_ask_about_the_same_one(shared):
    id = first(shared).id
    one, other, rival = (
        editing(shared, "reference", id, **cell)
        for cell in ({"cell__light": "sun"}, {"cell__leaves_crisp": "no"}, {"cell__light": "dark"})
    )
    shared.apply(one)
    save(shared)
    shared.apply(other)
    assert shared.apply(rival) is None
    assert list(first(shared).answers.values()) == ["yes", "no", "sun", "<4"]
    restarted = SharedDraft(shared.folder)
    restarted.settle([rival.id], insist=True)
    assert (list(first(shared).answers.values()), shared.state.journal.aside) == (["yes", "no", "dark", "<4"], [])


def test_removing_a_category_asks_first_if_it_has_gained_a_reference(shared):
    removal = replace(editing(shared, "category", "too much water"), fields={}, removes=True)
    shared.apply(editing(shared, "reference", category="too much water", cell__light="sun"))
    shared.apply(removal)
    assert (len(shared.state.draft.references), len(shared.state.journal.aside)) == (4, 1)
    shared.settle([removal.id], insist=True)
    assert len(shared.state.draft.references) == 2


def test_a_double_click_counts_once(shared):
    edits = [editing(shared, "category", lines=name) for name in ("pests", "frost")]
    for edit in edits:
        assert shared.apply(edit) == shared.apply(edit)
    version = shared.state.version
    shared.undo(version)
    shared.undo(version)
    assert shared.state.draft.form.categories.names[3:] == ("pests",)
    version = shared.state.version
    for _ in range(2):
        shared.save(version, lambda files: None)
    latest, *earlier = history("plants")
    assert latest.summary == 'add the category "pests"'
    shared.undo_save(latest.id)
    with pytest.raises(kbshell.Error, match="no longer the last save"):
        shared.undo_save(latest.id)
    assert (history("plants"), shared.state.journal.aside) == (earlier, [])


def test_unsaved_edits_go_on_top_of_a_spreadsheets_unless_they_clash(shared):
    wet, dry, _ = shared.state.draft.references
    shared.apply(editing(shared, "reference", wet.id, cell__light="sun"))
    shared.apply(editing(shared, "reference", dry.id, cell__days_since_watering=">=9"))
    seen = shared.state.version
    in_a_spreadsheet("<4", "<3")
    in_a_spreadsheet(">=7", ">=8")
    with pytest.raises(kbshell.Error, match="changed after this page was shown"):
        shared.save(seen, lambda files: None)
    save(shared)
    saved = kbshell.draft("plants").references
    assert [(each.answers["light"], each.answers["days_since_watering"]) for each in saved[:2]] == [
        ("sun", "<3"),
        ("", ">=8"),
    ]
    assert [each.edit.changes for each in shared.state.journal.aside] == [{"cell.days_since_watering": ">=9"}]


def test_an_open_form_still_finds_a_reference_that_a_spreadsheet_changed(shared):
    form = editing(shared, "reference", first(shared).id, cell__light="sun")
    in_a_spreadsheet("<4", "<3")
    shared.apply(form)
    assert list(first(shared).answers.values()) == ["yes", "", "sun", "<3"]


def test_a_stale_spreadsheet_that_overwrites_a_save_is_noticed(shared):
    stale = Path("plants/references.csv").read_text()
    shared.apply(editing(shared, "reference", first(shared).id, cell__light="sun"))
    [added] = shared.apply(editing(shared, "reference", category="too little light", cell__leaves_crisp="no")).made
    shared.apply(editing(shared, "reference", added, cell__days_since_watering="<30"))
    save(shared)
    in_a_spreadsheet("<30", "<20")
    in_a_spreadsheet("sun", "shade")
    assert shared.state.journal.aside == []
    Path("plants/references.csv").write_text(stale)
    ids = [each.edit.id for each in shared.state.journal.aside]
    assert len(ids) == 2
    shared.settle(ids, insist=True)
    assert (first(shared).answers["light"], len(shared.state.draft.references)) == ("sun", 4)


def test_edits_wait_while_the_files_are_at_fault(shared):
    shared.apply(editing(shared, "category", "too much water", advice="Let it dry."))
    in_a_spreadsheet("<4", "soon")
    with pytest.raises(kbshell.FileError, match="row 2"):
        first(shared)
    in_a_spreadsheet("soon", "<4")
    assert shared.state.draft.form.advice == (("too much water", "Let it dry."),)


def test_a_questions_form_sets_all_its_keys(shared):
    keys = {"help": "At noon.", "ordered": "yes", "cost": "5", "better": "higher", "advice": "Move it.", "fixed": "yes"}
    keys |= {"text": "How bright?", "options": "dark\nshade\nsun", "points": "0; 1; 2", "position": "1"}
    cells = {"cell.light": "sun", "if.days_since_watering": "<30"}
    shared.apply(editing(shared, "question", "light", **keys, **cells))
    limits = {"min": "0", "max": "90", "unit": "days", "bands": "2; 14", "points": "1; 0; 3"}
    shared.apply(editing(shared, "question", "days_since_watering", **limits))
    save(shared)
    reopened = kbshell.draft("plants")
    assert read_item(reopened, "question", "light").items() >= (keys | cells).items()
    assert read_item(reopened, "question", "days_since_watering").items() >= limits.items()
    assert reopened.references[2].answers["light"] == "shade | dark"


def test_an_option_that_is_typed_over_is_renamed_everywhere(shared):
    shared.apply(editing(shared, "test", category="too little light", answer__light="shade"))
    shared.apply(editing(shared, "settings", "settings", rules="advice('Move it.') :- answer(light, shade)."))
    shared.apply(editing(shared, "question", "soil_wet", if__light="shade | sun"))
    shared.apply(editing(shared, "question", "light", options="dark\nhalf shade\nsun\nglare", cell__light="shade"))
    save(shared)
    draft = kbshell.draft("plants")
    assert (draft.references[2].answers["light"], draft.form.questions[2].normal) == ("half shade | dark", "half shade")
    assert "answer(light, 'half shade')" in draft.definition.rules
    assert draft.form.questions[0].ask_if == (("light", "half shade | sun"),)
    assert read_item(draft, "test", example_key("test", draft, 2))["answer.light"] == "half shade"


def test_renaming_an_option_changes_no_result(shared):
    consulted("plants", light="dark")
    shared.apply(editing(shared, "question", "light", options="black\nshade\nsun"))
    preview = shared.state.draft.preview(settling=False)
    assert (preview.share, preview.consultations) == (0, [])


def test_a_preview_tells_what_an_edit_does_to_a_test_that_came_with_it(shared):
    shared.apply(
        editing(shared, "test", category="too much water", answer__soil_wet="yes", answer__days_since_watering="1")
    )
    shared.apply(editing(shared, "category", lines="frost"))
    shared.apply(editing(shared, "question", lines="Cold?"))
    shared.apply(
        editing(shared, "test", category="frost", answer__cold="yes", answer__soil_wet="no", answer__light="sun")
    )
    shared.apply(editing(shared, "reference", category="frost", cell__cold="yes", cell__soil_wet="no"))
    preview = shared.state.draft.preview()
    assert ([test.expected for test in preview.mends], preview.breaks) == (["frost"], [])


def test_only_a_question_that_nothing_relies_on_changes_its_kind(shared):
    shared.apply(editing(shared, "question", lines="Pot?"))
    save(shared)
    shared.apply(editing(shared, "question", "pot", kind="choice", options="clay\nplastic"))
    shared.apply(editing(shared, "question", "pot", kind="number", unit="cm"))
    assert shared.state.draft.preview().consultations == []
    save(shared)
    assert (kbshell.load("plants").questions[-1].kind, kbshell.load("plants").questions[-1].unit) == ("number", "cm")
    with pytest.raises(kbshell.Error, match="its kind can't change"):
        shared.apply(editing(shared, "question", "light", kind="number"))


def test_the_settings_make_a_score_of_points():
    workshop = Workshop("falls")
    workshop.start("", "Falls", "low\nhigh", "Fell before?\nUses a stick?", "scale")
    shared = workshop.draft("")
    with pytest.raises(kbshell.Error, match="needs `points`"):
        shared.apply(editing(shared, "settings", "settings", method="points", cuts="3"))
    for id, points in (("fell_before", "3; 0"), ("uses_a_stick", "1; 0")):
        shared.apply(editing(shared, "question", id, points=points))
    shared.apply(editing(shared, "settings", "settings", method="points", cuts="3", language="ru"))
    save(shared)
    kb = kbshell.load("falls")
    assert (kb.form.categories.best, kb.form.language, kb.classify(["yes", "yes"]).total) == ("low", "ru", 4)


def test_a_whole_is_made_from_its_parts_and_no_part_breaks_it():
    workshop = Workshop("works")
    for title in ("Money", "People"):
        workshop.start(part := workshop.new_part("", title), title, "good\nbad", f"{title} enough?", "scale")
        shared = workshop.draft(part)
        for grade, answer in (("good", "yes"), ("bad", "no")):
            shared.apply(editing(shared, "reference", category=grade, **{f"cell.{part}_enough": answer}))
        workshop.save(part, shared.state.version)
    whole = workshop.draft("")
    whole.apply(editing(whole, "reference", category="good", cell__money="good", cell__people="good"))
    whole.apply(editing(whole, "reference", category="bad", cell__people="bad"))
    workshop.save("", whole.state.version)
    assert [kbshell.load("works").classify(["yes", each]).category for each in ("yes", "no")] == ["good", "bad"]
    shared.apply(editing(shared, "category", "bad", name="poor"))
    assert [each.text for each in workshop.unsaved_parts("")] == ["People"]
    with pytest.raises(kbshell.Error, match="the whole relies on"):
        workshop.save("people", shared.state.version)
    assert kbshell.load("works/people").categories == ["good", "bad"]
    for outside in ("..", "/etc", ".kbshell/history", "a\0"):
        with pytest.raises(kbshell.Error, match="outside"):
            workshop.folder(outside)


@pytest.mark.parametrize("seed", range(6))
def test_after_any_edits_a_restart_and_a_save_keep_what_the_forms_showed(shared, seed):
    rng = random.Random(seed)

    def all_forms(draft):
        items = [("reference", each.id) for each in draft.references] + [("settings", "settings")]
        items += [("question", each.id) for each in draft.form.questions] + [
            ("category", each) for each in draft.form.categories
        ]
        return {item: {name: value for name, value in read_item(draft, *item).items() if value} for item in items}

    def any_edit(draft, n):
        question, category, reference = map(
            rng.choice, (draft.form.questions, draft.form.categories.names, draft.references)
        )
        cell = {
            f"cell.{question.id}": rng.choice(["usually ", "not ", ""]) + question.write(rng.choice(question.options))
        }
        edit = rng.choice(
            [
                editing(shared, "reference", category=category, name=f"r{n}", **cell),
                editing(shared, "reference", reference.id, **cell),
                editing(shared, "question", lines=f"Q{n}? {rng.choice(['', 'a, b, c', 'number'])}"),
                editing(shared, "question", question.id, position="1", text=f"Is it {n}?"),
                editing(shared, "category", category, name=f"c{n}", position="2"),
                editing(shared, "category", lines=f"new {n}"),
            ]
        )
        return (
            replace(edit, fields={}, removes=True)
            if edit.key and len(draft.references) > 3 and rng.random() < 0.2
            else edit
        )

    for n in range(25):
        with suppress(kbshell.Error):
            shared.apply(any_edit(shared.state.draft, n))
        if n % 8 == 7:
            with suppress(Refused):
                save(shared)
        elif n % 5 == 4:
            shared.undo(shared.state.version)
        assert 0 <= shared.state.draft.preview(settling=False).share <= 1
        restarted = SharedDraft(shared.folder).state
        assert (all_forms(restarted.draft), restarted.journal.aside) == (all_forms(shared.state.draft), [])

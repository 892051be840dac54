"""References keep their identity, and the use cases of authoring need no interface."""

import pytest
from support import consult

import kbshell
from kbshell.authoring.saving import steps_to_save
from kbshell.authoring.teaching import Teaching


def test_a_reference_is_found_again_whatever_happens_around_it(plant):
    draft = kbshell.draft(plant)
    first, _, third, *_ = draft.references
    draft.remove_reference(first)
    draft.set_reference(third, note="checked")
    draft.rename_category(third.category, "middling")
    draft.rename_question("skills", "cover")
    draft.save()
    now = draft.reference(third.id)
    assert (now.row, now.name, now.category, now.note) == (third.row - 1, third.name, "middling", "checked")
    with pytest.raises(kbshell.Error, match="There is no reference"):
        draft.reference(first)


def test_twins_have_ids_of_their_own_and_the_same_files_give_the_same_ids(plant, cli):
    with kbshell.edit(plant) as draft:
        original = draft.references[0]
        twin = draft.reference(draft.add_reference(original.category, original.answers, original.name, original.note))
    assert twin.id != original.id
    assert kbshell.draft(plant).references == draft.references
    assert cli("refs", "remove", plant, original.id).status == 0
    assert [reference.row for reference in kbshell.draft(plant).references if reference.name == original.name] == [7]


def test_teaching_and_saving_in_steps(plant):
    kb, draft = kbshell.load(plant), kbshell.draft(plant)
    consultation = consult(kb.consult(), {question.id: "no" for question in kb.questions})
    teaching = Teaching(draft, consultation, "Poor")
    for question in teaching.missing:
        teaching.answer(question, "no")
    teaching.apply()
    steps = steps_to_save(draft)
    assert next(steps).switch == "margin"
    assert next(steps).edits == ["add a reference of poor", "use the margin method"]
    assert kbshell.load(plant).method == "classic"
    assert list(steps) == []
    assert kbshell.load(plant).classify(["no"] * 5).category == "poor"


def test_saved_answers_follow_a_question_that_has_been_renamed(plant, cli):
    (plant / "rules.pl").write_text("assume(skills, yes) :- yes(capacity).")
    cli("consult", plant, "--answers", "y,n,y,n")
    with kbshell.edit(plant) as draft:
        for id in ("capacity", "quality", "skills"):
            draft.rename_question(id, f"new_{id}")
    draft.set_method("margin")
    draft.set_reference(2, category="very poor")
    assert [(shift.before.category, shift.after.category) for shift in draft.preview().consultations] == [
        ("very good", "very poor")
    ]
    [saved] = kbshell.saved_consultations()
    teaching = Teaching(kbshell.draft(plant), kbshell.resume(saved.file), "poor")
    assert (teaching.missing, [reference.row for reference in teaching.contradicted()]) == ([], [2])

"""The promises, against every answer set of random hierarchies whose parts share questions."""

import csv
import io
import random

import pytest
from assessments import GRADES, POOL, every_set, random_hierarchy, reversals, some_sets
from support import DK, consult, write_table

import kbshell
from kbshell.reasoning import real_changes


@pytest.fixture(params=range(10))
def kb(request):
    return kbshell.load(random_hierarchy("whole", random.Random(request.param)))


def ladders(kb):
    return {question.id: POOL[question.id][1] for question in kb.questions}


def by_hand(folder, answers):
    """The grade, from each folder by itself."""
    kb = kbshell.load(folder)
    grades = {q.id: by_hand(folder / q.of, answers) if q.of else answers[q.id] for q in kb.system.questions}
    return kb.categories[kb.system.decide(kb.system.row(kb.system.questions.read(grades))).categories[0]]


def grades_of(verdict):
    return verdict.category, {id: grades_of(part) for id, part in verdict.parts.items()}


def distance(one, other):
    return sum(one[id] != other[id] for id in one)


def test_a_whole_is_its_parts_composed_and_never_reverses(kb):
    for answers in some_sets(kb, 0, 4):
        assert kb.classify(answers).category == by_hand(kb.folder, answers)
    assert reversals(kb, ladders(kb)) == []
    assert kb.misses == []


def test_every_way_of_asking_gives_the_same_grades(kb, cli):
    sets = some_sets(kb, 1, 8, dont_know=0.2)
    table = cli("classify", "whole", write_table("t.csv", [sets[0].keys(), *(each.values() for each in sets)])).out
    for answers, row in zip(sets, csv.DictReader(io.StringIO(table)), strict=True):
        whole = kb.classify(answers)
        for mode in ("settled", "all"):
            consultation = consult(kb.consult(mode), answers)
            consultation.save("c.json")
            assert (
                grades_of(kbshell.resume("c.json").verdict()) == grades_of(consultation.verdict()) == grades_of(whole)
            )
        assert consult(kb.consult("quick"), answers).verdict().parts.keys() == whole.parts.keys()
        assert row["verdict"] == (whole.category or "")
        assert all(row[path] == (part.category or "") for path, (_, part) in whole.every_part().items())
        assert set(filter(None, row["hinges_on"].split("; "))) == set(whole.hinges_on)
        assert all(answers[id] == DK for id in whole.hinges_on)


@pytest.mark.parametrize("outright", [True, False])
def test_a_plan_is_the_fewest_favourable_changes_and_reaches_its_grade(kb, outright, monkeypatch):
    if not outright:
        monkeypatch.setattr(real_changes, "_CELLS", 0)
    order = ladders(kb)
    graded = [(each, GRADES.index(kb.classify(each).category)) for each in every_set(order)]
    for answers, grade in random.Random(0).sample(graded, min(6, len(graded))):
        allowed = {
            id: [answer] if id == "e" else order[id][order[id].index(answer) :] for id, answer in answers.items()
        }
        ways = [other for other, better in graded if better < grade and all(other[id] in allowed[id] for id in other)]
        plan = kb.classify(answers).improve()
        assert (plan.grade is None, plan.is_best) == (not ways, grade == 0)
        if ways:
            assert kb.classify(answers | plan.changes).category == plan.grade
            assert GRADES.index(plan.grade) < grade
            assert all(new in allowed[id] or (id == "d" and new < 5) for id, new in plan.changes.items())
            assert plan.fewest or not outright
            assert not plan.fewest or len(plan.changes) == min(distance(answers, other) for other in ways)


def test_a_plan_holds_whatever_the_unasked_answers_are(kb):
    for answers in some_sets(kb, 2, 4):
        verdict = consult(kb.consult("settled"), answers).verdict()
        if (plan := verdict.improve()).grade:
            for others in every_set({id: ladder for id, ladder in ladders(kb).items() if id not in verdict.answers}):
                reached = kb.classify(others | verdict.answers | plan.changes).category
                assert GRADES.index(reached) <= GRADES.index(plan.grade)


def test_why_not_and_what_if_speak_of_real_answers_and_are_true(kb):
    graded = [(each, kb.classify(each).category) for each in every_set(ladders(kb))]
    for answers in some_sets(kb, 3, 3):
        verdict = kb.classify(answers)
        for grade in GRADES:
            why_not = verdict.why_not(grade)
            ways = [distance(answers, other) for other, got in graded if got == grade]
            assert why_not.reachable or not ways
            assert why_not.against.keys() <= answers.keys()
            if why_not.reachable:
                assert kb.classify(answers | why_not.changes).category == grade
                assert not why_not.proved or len(why_not.changes) <= min(ways, default=len(answers))
        changes = verdict.what_ifs()
        assert all(kb.classify(answers | {each.question: each.answer}).category == each.category for each in changes)
        altering = {
            id
            for other, got in graded
            if distance(answers, other) == 1 and got != verdict.category
            for id in other
            if other[id] != answers[id]
        }
        assert {each.question for each in changes} >= altering
        assert verdict.why().forced

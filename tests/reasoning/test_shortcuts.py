"""A search that was cut short, or that tried only some values, never passes for a proof."""

import random
from dataclasses import replace

import pytest
from support import DK, BruteForce, consult, outcome_of, random_classifier, without, write_kb, write_table

import kbshell
from kbshell.analysis.classification import Classification
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.edition import Edition
from kbshell.model.descriptions import References
from kbshell.model.questions import Question
from kbshell.model.rows import Examples
from kbshell.reasoning import doubts, forcing


@pytest.mark.parametrize("count", [2, 30, 31, 200])
def test_a_route_may_need_a_real_answer_to_any_other_question(count):
    rules = "conclude(x) :- dont_know(q0). conclude(y) :- yes(q0)."
    kb = kbshell.load(write_kb("kb", dict.fromkeys(f"q{q}" for q in range(count)), rules=rules))
    verdict = kb.classify(["y", *"?" * (count - 1)])
    found = verdict.why_not("x")
    assert (found.reachable, found.proved, len(found.changes)) == (True, True, 2)
    assert kb.classify(verdict.answers | found.changes).category == "x"


@pytest.mark.parametrize("seed", range(1, 180, 6))
def test_idle_questions_change_no_route_however_many_there_are(seed):
    def padded(count):
        system = random_classifier(seed).system
        form = system.form.with_questions((*system.questions, *(Question(f"p{p}", "P?") for p in range(count))))
        return Edition(
            replace(
                system, form=form, references=References.none(form.questions), typical=Examples.none(form.questions)
            ),
            "padded",
        )

    narrow, wide = padded(1), padded(40)
    brute = BruteForce(narrow)
    for answers in random.Random(seed).choices([answers for answers in brute.sets if answers[-1] == DK], k=3):
        for category in narrow.categories:
            reaching = (other for other in brute.sets if brute.outcomes[other] == (category,))
            least = min(
                (sum(map(str.__ne__, map(str, answers), map(str, other), strict=True)) for other in reaching),
                default=None,
            )
            found = wide.classify([*answers, *[DK] * 39]).why_not(category)
            assert (found.proved, len(found.changes) if found.reachable else None) == (True, least)


def test_values_that_were_not_tried_prove_nothing():
    rules = "conclude(x) :- value(n, N), N * N =:= 1369. conclude(y) :- value(n, _)."
    folder = write_kb("kb", {"n": (10,)}, rules=rules, categories="xy")
    assert not kbshell.load(folder).classify([5]).why_not("x").proved
    assert kbshell.check(folder).errors == []
    assert kbshell.load(folder).classify([37]).category == "x"
    assert not kbshell.draft(folder).preview().exact


def test_nothing_is_proved_of_a_provisional_verdict(production):
    consultation = production.consult()
    consultation.answer("capacity", "no")
    consultation.answer("quality", "?")
    consultation.done()
    verdict = consultation.verdict()
    found = verdict.why_not(verdict.category)
    assert (verdict.provisional, found.proved, bool(found.changes)) == (True, False, True)
    assert production.classify(verdict.answers | found.changes).category == verdict.category
    assert (verdict.hinges_on, verdict.may_hinge_on) == ([], ["quality"])


def test_a_search_that_gives_up_only_suspects(monkeypatch):
    monkeypatch.setattr(forcing, "STEPS", 0)
    monkeypatch.setattr(doubts, "_MOST_TRIED", 1)
    suspected = unproved = 0
    for seed in range(60):
        kb = random_classifier(seed)
        brute = BruteForce(kb)
        sets = [answers for answers in random.Random(seed).choices(brute.sets, k=8) if set(answers) != {DK}]
        for answers, row in zip(
            sets, Classification(kb.stages.hierarchy, write_table("t.csv", [brute.ids, *sets])), strict=True
        ):
            verdict = kb.classify(answers)
            known = {id: answer for id, answer in verdict.answers.items() if answer != DK}
            matters = brute.reachable(known) != {outcome_of(verdict)}
            assert bool(verdict.hinges_on) <= matters <= bool(verdict.hinges_on or verdict.may_hinge_on)
            assert (row["hinges_on"], row.get("may_hinge_on", [])) == (verdict.hinges_on, verdict.may_hinge_on)
            suspected += bool(verdict.may_hinge_on)
            early = consult(Consultation(kb), verdict.answers).verdict()
            for change in (change for change in early.what_ifs() if change.depends_on):
                given = without(early.answers, change.question) | {change.question: change.answer}
                assert change.proved <= (len(brute.reachable(given)) > 1)
                unproved += not change.proved
    assert min(suspected, unproved) > 0

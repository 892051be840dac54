"""The key answers, and what is said of each."""

import json
import random
from pathlib import Path

import pytest
from support import (
    DK,
    HEALTHY,
    BruteForce,
    consult,
    imported,
    laptop,
    outcome_of,
    random_classifier,
    ruled,
    yes_no_table,
)

import kbshell
from kbshell.presentation.renderers.html import as_html
from kbshell.presentation.wording.change_words import what_if_document, why_not_document
from kbshell.presentation.wording.explanation_words import why_document
from kbshell.presentation.wording.verdict_words import verdict_document


def remarks(signs):
    return {sign.question: [(said.kind, said.category) for said in sign.remarks] for sign in signs}


@pytest.mark.parametrize("seed", range(600, 720))
def test_key_answers_carry_the_result_and_are_said_to_force_it_only_if_they_do(seed):
    kb = random_classifier(seed)
    brute = BruteForce(kb)
    for answers in random.Random(seed).choices(brute.sets, k=6):
        given = dict(zip(brute.ids, answers, strict=True))
        verdict = kb.classify(given)
        why, outcome = verdict.why(), outcome_of(verdict)
        assert why.key.items() <= given.items()
        if outcome:
            assert outcome_of(kb.classify(dict.fromkeys(given, DK) | why.key)) == outcome
            assert why.key_force == ("forces" if brute.reachable(why.key) == {outcome} else "carries")
        documents = [
            *why_document(verdict),
            *what_if_document(verdict, verdict.what_ifs()),
            *why_not_document(verdict, verdict.why_not("x")),
            *verdict_document(verdict, in_full=True),
        ]
        page = as_html("", documents)
        assert ("What to do" in page, "rules.pl" in page) == (True, False)


def test_why_names_the_verdicts_own_signs_with_what_the_expert_said(cli):
    kb = kbshell.load(laptop())
    why = kb.classify(HEALTHY | {"vpn": "no"}).why()
    assert (why.key, remarks(why.signs), why.against) == ({"vpn": "no"}, {"vpn": [("always", "VPN down")]}, [])
    assert len(why.answers) > len(why.key)
    said = cli("consult", "laptop", "--answers", "y,y,n,never,40,n", "--why").said
    assert "Why - Is the VPN connected? no (always so with VPN down) This alone would give the same result." in said
    assert "What to do - Restart the client." in said


def test_always_is_said_only_if_every_reference_of_the_category_says_so():
    rows = [["wet", "cold", "category"], ["always", "", "rot"], ["", "always", "rot"], ["never", "never", "fine"]]
    assert remarks(imported(rows).classify(["yes", "no"]).why().signs)["wet"] == [("expected", "rot")]


def test_typical_is_said_only_of_what_most_complete_references_have():
    rows = [["yes", "yes", "x"], ["no", "yes", "x"], ["no", "no", "x"], ["yes", "no", "y"]]
    verdict = imported([["a", "b", "category"], *rows]).classify(["yes", "yes"])
    assert [verdict.remark_on(id, "x").kind for id in "ab"] == ["sometimes", "example"]


def test_what_speaks_against_it_and_what_sets_it_apart():
    why = kbshell.load(laptop()).classify(HEALTHY | {"crashes": "sometimes", "heat": 90, "memtest": "no"}).why()
    assert (why.category, why.runner_up, why.against) == ("overheating", "bad memory", [])
    assert remarks([why.separating]) == {"heat": [("expected", "overheating"), ("unexplained", "bad memory")]}
    odd = kbshell.load("laptop").classify(HEALTHY | {"vpn": "no", "heat": 75}).why()
    assert (odd.category, remarks(odd.against)) == ("VPN down", {"heat": [("unexplained", "VPN down")]})


def test_a_second_fault_has_its_own_signs_and_they_do_not_count_against_the_first():
    verdict = kbshell.load(laptop()).classify(HEALTHY | {"vpn": "no", "crashes": "sometimes", "heat": 90})
    why, [second] = verdict.why(), verdict.also
    assert ({verdict.category, second}, why.against) == ({"VPN down", "overheating"}, [])
    assert {said.category for sign in why.also_signs[second] for said in sign.remarks} == {second}


def test_cases_are_counted_but_never_fewer_than_five_and_a_snapshot_keeps_the_counts(cli):
    rows = (
        [["yes", "no", "flu"]] * 19
        + [["no", "no", "flu"]]
        + [["no", "yes", "cold"]] * 27
        + [["yes", "yes", "cold"]] * 3
    )
    kb = imported([["fever", "sneezing", "category"], *rows, *[["no", "no", "rare"]] * 2], "cases")
    verdict = kb.classify(["yes", "no"])
    assert [(said.seen, said.cases) for said in (verdict.remark_on("fever", c) for c in ("flu", "cold"))] == [
        (19, 20),
        (0, 30),
    ]
    assert verdict.remark_on("sneezing", "rare") is None
    before = cli("consult", kb.folder, "--answers", "y,n", "--save", "c.json").said
    tallies = json.loads(Path("c.json").read_text())["snapshot"]["tallies"]
    assert not {1, 2, 3, 4} & {count for row in (*tallies["seen"], tallies["cases"]) for count in row}
    kb.folder.rename("gone")
    assert "(seen in 19 of 20 cases of flu)" in before
    assert "(seen in 19 of 20 cases of flu)" in cli("why", "c.json").said


def test_few_of_many_answers_are_key():
    kb = imported(yes_no_table(30, 400, lambda row: "both" if row[3] and row[7] else "not"), "cases")
    why = kb.classify(["yes"] * 30).why()
    assert (why.category, set(why.key)) == ("both", {"q3", "q7"})


def test_a_rules_key_is_its_conditions_and_then_what_stops_earlier_rules():
    leaf = {"needles": "no", "compound": "no", "edge": "toothed", "white_bark": "no", "narrow": "no", "heart": "yes"}
    why = kbshell.load("trees").classify(leaf).why()
    assert (list(why.key), why.key_force) == (
        ["needles", "compound", "edge", "heart", "white_bark", "narrow"],
        "forces",
    )
    assert why.signs[0].remarks[0].text == "it is a broadleaved tree"
    assert remarks(why.signs)["narrow"] == [("fails rule", "willow")]


def test_a_finding_that_the_expert_has_not_worded_is_not_quoted():
    why = ruled("f1 :- yes(a).\nconclude(x) :- f1.").classify({"a": "yes"}).why()
    assert remarks(why.signs) == {"a": [("needed", "x")]}


def test_an_exclusion_that_decided_is_among_the_key_answers():
    references = "yes,no,no,red,5,x\nno,yes,no,blue,20,y\nno,no,yes,green,20,z\n"
    why = ruled("exclude(x) :- yes(c).", references).classify(["yes", "no", "yes", "red", 5]).why()
    assert (why.category, "c" in why.key) == ("z", True)


def test_a_provisional_verdict_claims_nothing():
    consultation = kbshell.load("production-system").consult("all")
    consultation.answer("capacity", "no")
    consultation.done()
    why = consult(consultation, {}).verdict().why()
    assert (why.key, why.key_force, why.forced) == ({"capacity": "no"}, "points to", False)

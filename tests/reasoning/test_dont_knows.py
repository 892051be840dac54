"""Real answers are tried in place of don't-knows, and nothing falls through to a default."""

import itertools
import json
import random
from dataclasses import replace

import pytest
from support import DK, BruteForce, consult, imported, laptop, random_classifier, ruled, write_kb, write_table

import kbshell
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.edition import Edition
from kbshell.consulting.resuming import today
from kbshell.model import ways
from kbshell.model.rows import Rows
from kbshell.prolog.compiling import compile_rules

BASE = {"a": "yes", "b": "?", "c": "?", "colour": "red", "size": 12}
EITHER_WAY = "conclude(x) :- yes(a), yes(b).\nconclude(x) :- yes(a), no(b).\nconclude(y)."
ROUTING = "conclude(x) :- no(a).\nconclude(x) :- yes(b).\nconclude(y) :- yes(c).\nconclude(z)."


def test_what_every_real_answer_gives_is_the_verdict(cli):
    kb = ruled(EITHER_WAY)
    verdict = kb.classify(BASE)
    assert (verdict.category, verdict.possible, verdict.hinges_on, verdict.ruled) == ("x", [], [], [])
    assert (verdict.why().answers, verdict.why().by_cases) == ({"a": "yes"}, [1, 2])
    assert consult(kb.consult(), BASE).asked == ["a"]
    said = cli("consult", kb.folder, "--answers", "yes,?", "--why").said
    assert "whatever the answers that aren't known may be" in said
    assert "one of the rules for x holds (rules.pl, lines 1 and 2)" in cli("why", "--proof").said


def test_an_unknown_rule_never_falls_through_to_the_default(cli):
    kb = ruled(ROUTING)
    verdict = kb.classify(BASE)
    assert (verdict.category, verdict.possible) == (None, ["x", "y", "z"])
    assert verdict.no_verdict == "it depends on answers that aren't known"
    assert (verdict.find_out, verdict.would_settle) == (["b", "c"], True)
    one = kb.classify(BASE | {"c": "no"})
    assert (one.find_out, one.left_by("b")) == (["b"], {"yes": ["x"], "no": ["z"]})
    assert "x or z What is known - C? no What to do Find this out, which would settle it: - B? yes: x no: z" in (
        cli("consult", kb.folder, "--answers", "yes,?,no").said
    )
    three = kb.classify(BASE | {"a": "?"})
    assert (three.would_settle, len(three.find_out)) == (False, 1)


def test_one_category_is_no_verdict_while_other_answers_would_give_none(cli):
    kb = ruled("conclude(x) :- yes(b).")
    assert (kb.classify(BASE).category, kb.classify(BASE).possible) == (None, ["x"])
    assert "Some answers would give x, and others no verdict." in cli("consult", kb.folder, "--answers", "y,?").said


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("conclude(x) :- yes(b).\nconclude(y) :- no(b).\nconclude(z) :- dont_know(b).", "z"),
        ("conclude(x) :- \\+ dont_know(b).\nconclude(y).", "y"),
        ("conclude(x) :- dont_know(b), yes(c).\nconclude(x) :- dont_know(b), no(c).\nconclude(y).", "x"),
        ("conclude(x) :- yes(b).\nconclude(y) :- yes(a).\nconclude(z) :- dont_know(b).", None),
        ("assume(c, no) :- dont_know(b).\nconclude(x) :- yes(c).\nconclude(y).", "y"),
    ],
)
def test_a_rule_that_names_dont_know_is_obeyed(rules, expected):
    assert ruled(rules).classify(BASE).why().category == expected


def test_a_category_that_every_real_answer_excludes_is_not_the_verdict():
    references = "yes,no,no,red,5,x\nno,yes,no,green,5,y\nno,no,yes,blue,15,z\n"
    answers = BASE | {"c": "no", "size": 5}
    assert ruled("", references).classify(answers).category == "x"
    assert ruled("exclude(x) :- yes(b).\nexclude(x) :- no(b).", references).classify(answers).why().category != "x"


def test_the_scores_choose_only_among_what_real_answers_give():
    """Boot size alone tells fair from good, and most other cars are poor."""
    sizes, rows = ("small", "medium", "large"), [["price", "seats", "boot", "category"]]
    for price, seats, boot in itertools.product(sizes, repeat=3):
        rows.append([price, seats, boot, "poor" if price != seats else "good" if boot == "large" else "fair"])
    kb = imported(rows)
    for size in sizes:
        verdict = kb.classify([size, size, "?"])
        assert verdict.why().category in verdict.possible
        assert (set(verdict.possible), verdict.find_out) == ({"fair", "good"}, ["boot"])
    assert kb.classify(["small", "large", "?"]).possible == []


def test_a_key_lists_no_row_that_no_real_answer_reaches():
    table = [["a", "b", "category"], ["yes", "yes", "x"], ["yes", "no", "y"], ["-", "-", "z"]]
    assert imported(table, strict=True).classify(["yes", "?"]).possible == ["x", "y"]


def test_an_unknown_number_in_a_formula_is_tried_at_many_values():
    rules = "conclude(x) :- value(n, N), N / 3.24 >= 30.\nconclude(y) :- value(n, N), N / 3.24 >= 25.\nconclude(z)."
    verdict = kbshell.load(write_kb("kb", {"n": (), "a": None}, rules=rules)).classify(["?", "yes"])
    assert (verdict.category, verdict.possible, verdict.find_out) == (None, ["x", "y", "z"], ["n"])


def test_a_search_that_runs_out_says_so_and_claims_nothing(monkeypatch, cli):
    kb = ruled(EITHER_WAY)
    monkeypatch.setattr(ways, "CASES", 0)
    verdict = kb.classify(BASE)
    assert (verdict.category, verdict.possible, verdict.why().forced) == (None, [], False)
    assert "too many ways" in verdict.no_verdict
    [row] = kb.classify_table(write_table("t.csv", [BASE, BASE.values()]))
    assert (row["verdict"], row["possible"], "too many ways" in row["problem"]) == (None, [], True)


def test_a_consultation_narrows_what_is_possible_but_a_script_need_not(cli):
    trees = kbshell.load("trees")
    answers = dict.fromkeys((q.id for q in trees.questions), "no") | {"needles": "?", "bundle": 2, "edge": "lobed"}
    assert consult(trees.consult(), answers).verdict().possible == ["spruce", "oak"]
    for result in (cli("consult", "trees", "--json", stdin="?\n"), cli("consult", "trees", "--json", "--answers", "?")):
        assert (result.status, json.loads(result.out)["possible"]) == (0, trees.categories)


def test_a_consultation_of_the_first_release_keeps_the_default_that_it_was_given():
    kb = ruled(ROUTING)
    released = Edition(replace(kb.system, fingerprint="", tries_dont_knows=False), kb.source)
    consult(Consultation(released), BASE).save("old.json")
    resumed = kbshell.resume("old.json")
    assert resumed.verdict().why().category == "z"
    assert today(resumed).differs


@pytest.mark.parametrize("seed", range(1, 360, 6))
def test_with_rules_only_the_result_is_that_of_all_real_answers(seed):
    kb = random_classifier(seed)
    lines = kb.system.rules.source.replace("dont_know(", "asked(").splitlines()
    naming_none = "\n".join([*(line for line in lines if "dont_know" not in line), "asked(_)."])
    kb = Edition(replace(kb.system, rules=compile_rules(naming_none, kb.form)), "random")
    brute = BruteForce(kb)
    for answers in random.Random(seed).choices(brute.sets, k=15):
        verdict = kb.classify(answers)
        if verdict.no_verdict in ("every answer is don't know", "rules assume different answers to the same question"):
            continue
        known = {id: answer for id, answer in zip(brute.ids, answers, strict=True) if answer != DK}
        results = {brute.outcomes[way] for way in brute.completions(known) if DK not in way}
        assert tuple(verdict.outcome.leaders) == (min(results) if len(results) == 1 else ())
        assert set(verdict.possible) == (set().union(*results) if len(results) > 1 else set())
        assert set(consult(Consultation(kb), verdict.answers).verdict().possible) == set(verdict.possible)


@pytest.mark.parametrize("seed", range(1, 30, 3))
def test_a_row_gets_the_same_verdict_in_any_company(seed, monkeypatch):
    kb = random_classifier(seed)
    brute = BruteForce(kb)
    monkeypatch.setattr(ways, "_CELLS_AT_ONCE", 50)
    again = random_classifier(seed).system.decide(Rows.of(kb.questions, brute.sets[::-1]))
    assert [tuple(kb.categories[c] for c in again.leading(i)) for i in range(len(brute.sets))] == [
        brute.outcomes[answers] for answers in brute.sets[::-1]
    ]


def test_why_not_cites_the_unknown_rule_and_no_verdict_that_was_not_given():
    found = ruled(ROUTING).classify(BASE | {"c": "no"}).why_not("z")
    assert ([(proof.text, proof.truth) for proof in found.rules], found.changes) == ([("x", "unknown")], {"b": "no"})


def test_a_rule_for_dont_know_rules_no_candidate_out():
    consultation = ruled("conclude(x) :- yes(b).\nconclude(y) :- dont_know(c).\nconclude(z) :- no(a).").consult()
    candidates = consult(consultation, BASE).candidates()
    assert (consultation.verdict().category, "x" in candidates.possible) == ("y", True)


def test_a_verdict_by_the_scores_says_what_real_answers_could_make_it(production, cli):
    answers = ["yes", "no", "?", "?", "?"]
    reached = {production.classify(["yes", "no", *way]).category for way in itertools.product("yn", repeat=3)}
    verdict = production.classify(answers)
    assert set(verdict.could_become) == reached - {None, verdict.category} != set()
    assert "could make it" in cli("consult", "--answers", ",".join(answers)).said


def test_unknown_answers_are_not_taken_for_normal_ones(cli):
    folder = laptop()
    assert "depends on answers" in kbshell.load(folder).classify(["?", "no", "?", "?", "?", "?"]).no_verdict
    assert "nothing that is known departs" in cli("consult", folder, "--answers", "yes,no,?,never,?,no").said


def test_the_last_one_left_in_a_key_is_not_called_the_closest(cli):
    kb = imported([["a", "b", "category"], ["yes", "yes", "x"], ["no", "no", "y"]], strict=True)
    said = cli("consult", kb.folder, "--answers", "yes,?").said
    assert ("only one that these answers leave possible" in said, "closest" in said) == (True, False)

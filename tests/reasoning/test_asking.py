import json
import random

import pytest
from screen import Screen
from support import BruteForce, consult, imported, outcome_of, random_references, yes_no_table

import kbshell


def families(rows, seed):
    """Eight categories of 30 answers, each answer wrong one time in ten."""
    typical = yes_no_table(30, 8, str)
    rng, flip = random.Random(seed), {"yes": "no", "no": "yes"}
    picks = rng.choices(range(1, 9), k=rows)
    return [typical[0], *([*(flip[a] if rng.random() < 0.1 else a for a in typical[k][:-1]), f"c{k}"] for k in picks)]


def by_id(table):
    return [dict(zip(table[0][:-1], row, strict=False)) for row in table[1:]]


def test_quick_asks_few_and_its_estimate_is_honest():
    kb = imported(families(400, 0), "cases")
    runs = [(consult(kb.consult("quick"), answers), kb.classify(answers)) for answers in by_id(families(200, 1))]
    agreement = sum(quick.verdict().category == whole.category for quick, whole in runs) / len(runs)
    stated = sum(quick.verdict().confidence for quick, _ in runs) / len(runs)
    assert sum(len(quick.asked) for quick, _ in runs) / len(runs) < 8
    assert agreement > 0.95
    assert abs(agreement - stated) < 0.025


def test_one_reference_per_category_is_enough_and_strange_answers_are_asked_more():
    typical = yes_no_table(30, 8, lambda bits: f"c{hash(tuple(bits))}")
    kb = imported(typical)

    def asked(table, mode):
        return sum(len(consult(kb.consult(mode), answers).asked) for answers in by_id(table)) / len(table[1:])

    assert asked(typical, "quick") < asked(typical, "settled") < 18
    assert asked(yes_no_table(30, 30, str, seed=3), "quick") > 1.3 * asked(typical, "quick")
    assert len(consult(kb.consult("quick"), dict.fromkeys(typical[0], "?")).asked) > 20


@pytest.mark.parametrize("seed", range(14))
def test_continuing_from_quick_gives_the_full_verdict_whatever_is_skipped(seed):
    kb, rng = kbshell.load(random_references(seed)[0]), random.Random(seed)
    brute = BruteForce(kb)
    for answers in rng.choices(brute.sets, k=8):
        given, consultation = dict(zip(brute.ids, answers, strict=True)), kb.consult("quick")
        if consultation.next_question():
            consultation.skip()
        quick = consult(consultation, given).verdict()
        assert quick.provisional == (len(brute.reachable(quick.answers)) > 1) == (not quick.why().forced)
        consultation.settle()
        verdict = consult(consultation, given).verdict()
        assert (verdict.provisional, outcome_of(verdict)) == (False, brute.outcomes[answers])


def test_skip_puts_a_question_off_without_answering_it(production):
    consultation = production.consult("all")
    consultation.skip()
    assert consult(consultation, {q.id: "yes" for q in production.questions}).asked[-1] == "capacity"


def test_done_gives_a_provisional_verdict_that_is_saved_as_it_was(cli):
    kb = imported(families(100, 0), "cases")
    result = cli("consult", kb.folder, "--save", "c.json", stdin="y\nn\ndone\nwhy\n")
    assert "Provisional verdict" in result.out
    assert "That points to it, but doesn't settle it." in result.said
    before = json.loads(cli("why", "c.json", "--json").out)
    (kb.folder / "cases.csv").unlink()
    after = json.loads(cli("why", "c.json", "--json").out)
    assert (before["provisional"], before["category"], before["confidence"]) == (
        True,
        after["category"],
        after["confidence"],
    )
    assert "Verdict: c" in cli("consult", "--resume", "c.json", stdin="continue\n" + "y\n" * 28).out


def test_stopping_before_any_answer_gives_no_verdict(production):
    assert production.consult().verdict().category is None


def test_evaluate_reports_the_questions_of_each_mode():
    asked = imported(families(100, 0), "cases").evaluate().questions
    assert asked.quick < asked.settled < asked.all == 30
    assert asked.quick_agreement > 0.9


def test_the_toolbar_shows_candidates_and_what_is_left():
    with Screen("consult", "bread", "--quick", rows=40) as screen:
        screen.see("What colour is the crust?", "to go")
        screen.type("dark\r", "1 of 25 answered", "oven too hot")
        screen.type("done\r", "Provisional verdict: oven too hot", "continue")
        screen.type("continue\r", "to go")

"""Every result says what it means, and what to do."""

import itertools

import pytest
from support import DK, imported, laptop, write_kb

import kbshell

FAVOURABLE = {"capacity": "yes", "breakdowns": "no", "quality": "yes", "queues": "no", "skills": "yes"}
ALL_SETS = [dict(zip(FAVOURABLE, answers, strict=True)) for answers in itertools.product(["yes", "no", DK], repeat=5)]


def merit(id, answer):
    return 0 if answer == DK else 1 if answer == FAVOURABLE[id] else -1


def test_a_grade_says_where_it_stands_why_and_what_would_raise_it(cli):
    said = cli("consult", "--answers", "yes,yes,yes,no,yes").said
    assert (
        "Verdict: fair It is grade 3 of 6 on the scale: very good, good, fair, not quite good, poor, very poor." in said
    )
    assert "most weeks? yes (counts most against a better grade)" in said
    assert 'raise the grade to "very good": - Do breakdowns stop production most weeks? yes → no' in said
    assert "2.775" not in said
    assert "2.775" in cli("why", "--scores").out


def test_every_tie_names_an_answer_that_breaks_it(production, cli):
    ties = [(answers, verdict) for answers in ALL_SETS if (verdict := production.classify(answers)).tied]
    assert len(ties) > 10
    for answers, verdict in ties:
        assert verdict.turning_points
        assert all(
            production.classify(answers | {c.question: c.answer}).category in verdict.tied
            for c in verdict.turning_points
        )
    said = cli("consult", "--answers", "y,y,n,n,n").said
    assert 'described is "quality trouble (not quite good)"' in said
    assert "break the tie: - Does nearly all output pass inspection first time? (answered no) if yes: fair" in said


@pytest.mark.parametrize("start", range(9))
def test_why_not_goes_the_grades_way_if_it_can_and_else_owns_up(production, start):
    grades = production.categories
    verdicts = [production.classify(answers).category for answers in ALL_SETS]
    for answers, now in list(zip(ALL_SETS, verdicts, strict=True))[start::18]:
        for target in (grade for grade in grades if now and grade != now):
            way = 1 if grades.index(target) < grades.index(now) else -1

            def in_step(other, way=way, answers=answers):
                return all(way * (merit(id, other[id]) - merit(id, answers[id])) >= 0 for id in answers)

            found = production.classify(answers).why_not(target)
            routes = [other for other, verdict in zip(ALL_SETS, verdicts, strict=True) if verdict == target]
            assert answers | found.changes in routes
            assert in_step(answers | found.changes) == any(map(in_step, routes)) != found.quirk
            fewest = min(sum(other[id] != answers[id] for id in answers) for other in routes)
            assert found.proved == (len(found.changes) == fewest)


def test_a_quirk_is_named_and_a_heading_never_says_not_not(cli):
    cli("consult", "--answers", "y,y,n,n,n")
    assert "only through a quirk of the scores" in cli("why", "--not", "good").said
    assert 'Why isn\'t it "not quite good"? It may well be' in cli("why", "--not", "not quite good").said


def test_why_not_follows_the_description_and_counts_only_changed_answers(cli):
    cli("consult", laptop(), stdin="y\nn\nsometimes\n90\nn\n")
    said = cli("why", "--not", "VPN down").said
    assert "Is the user at home? yes (instead of no)" in said
    assert "questions that weren't asked: - Is the VPN connected? no" in said


def test_no_conclusion_says_what_was_found_and_what_to_check(cli):
    said = cli("consult", "trees", "--answers", "n,?,?,?,n,?,n,toothed,n,n,n").said
    assert "Findings - It is a broadleaved tree - It has simple, toothed leaves" in said
    assert "Is the bark white and papery? (answered no) if yes: birch" in said
    assert "ask whoever gave you the questions" in said


def test_what_to_find_out_gives_ranges(cli):
    assert "in one bundle? under 6: pine 6 or more: larch" in cli("consult", "trees", stdin="y\ny\n?\n").said


def test_what_if_after_an_early_stop_names_the_possible_verdicts(cli):
    cli("consult", "trees", stdin="y\ny\n2\n")
    said = cli("why", "--what-if").said
    assert "in bundles or tufts? (answered yes) if no: could be fir or spruce" in said
    assert "depends on" not in said


def test_why_this_question_covers_every_option_and_gives_ranges(cli):
    places = [f"p{n}" for n in range(30)]
    rules = "conclude(x) :- answer(place, p2).\nconclude(y) :- value(load, L), L >= 3.\nconclude(z)."
    said = cli("consult", write_kb("kb", {"place": places, "load": (3,)}, rules=rules), stdin="why\np1\nwhy\n").said
    assert "- if p2: that settles it as x" in said
    assert "- if any other answer:" in said
    assert "- if under 3: that settles it as z - if 3 or more: that settles it as y" in said


def test_a_refusal_names_no_id_and_suggests_no_command_for_a_plain_no(cli):
    said = cli("consult", "trees", stdin="y\ny\nno\n").said
    assert '"no" is not an answer to this question. Use a number' in said
    assert "Did you mean" not in said


def test_a_question_that_does_not_apply_is_not_called_unknown_in_a_proof(cli):
    (laptop() / "rules.pl").write_text("offline :- no(vpn).")
    cli("consult", "laptop", "--answers", "y,n,?,sometimes,90,n")
    assert "Is the VPN connected? doesn't apply" in cli("why", "--how", "offline").said


KITCHEN = [
    ["pests", "fridge", "records", "category"],
    ["never yes", "<5", "complete", "excellent"],
    ["never yes", "<8", "partial | complete", "good"],
    ["no", "5..12", "none | partial", "needs work"],
    ["usually yes", ">=8", "none", "unsafe"],
]


def test_options_without_an_order_lean_as_the_grades_that_name_them():
    kb = imported(KITCHEN, ranked=[row[-1] for row in KITCHEN[1:]])
    verdict = kb.classify(["no", 3, "partial"])
    assert (verdict.improve().changes, verdict.improve().grade) == ({"records": "complete"}, "excellent")
    held = [sign.question for sign in verdict.why().signs if sign.remarks[0].kind == "holds below"]
    assert (verdict.category, held) == ("good", ["records"])
    assert kb.classify(["yes", 9, "none"]).why_not("good").changes["records"] != "none"
    overshooting = kb.classify(["yes", 3, "complete"]).why_not("good")
    assert (overshooting.changes["pests"], overshooting.quirk) == ("no", False)


def test_the_last_category_left_is_a_guess_if_it_misses_much(cli):
    rows = [["a", "b", "c", "category"], ["usually yes"] * 3 + ["x"], ["always no", "usually no", "any", "y"]]
    said = cli("consult", imported(rows).folder, "--answers", "y,n,n").said
    assert "is the closest. All the others are ruled out. Treat it as a guess." in said
    assert "Chance of being right" not in said


def test_why_not_gives_a_unit_once_and_does_not_argue_with_a_second_fault(cli):
    cli("consult", laptop(), "--answers", "y,y,y,sometimes,40,y")
    assert "How hot is it? 80 °C or more (instead of 40 °C)" in cli("why", "--not", "overheating").said
    verdict = kbshell.load("laptop").classify(["y", "y", "n", "sometimes", 90, "n"])
    assert f"and {verdict.also[0]} as well" in cli("consult", "laptop", "--answers", "y,y,n,sometimes,90,n").said
    assert "But the answers do fit" in cli("why", "--not", verdict.also[0]).said


def test_a_verdict_with_none_of_its_signs_says_so(cli):
    said = cli("consult", "bread", stdin="n\ny\ndone\n").said
    assert "too early to tell" in said
    assert "None of its own signs was seen." in said

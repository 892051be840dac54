"""Every result says what it means, and what to do."""

import itertools

import pytest
from support import DK, laptop, write_kb

FAVOURABLE = {"capacity": "yes", "breakdowns": "no", "quality": "yes", "queues": "no", "skills": "yes"}
ALL_SETS = [dict(zip(FAVOURABLE, answers, strict=True)) for answers in itertools.product(["yes", "no", DK], repeat=5)]


def merit(id, answer):
    return 0 if answer == DK else 1 if answer == FAVOURABLE[id] else -1


def test_a_grade_says_where_it_stands_why_and_what_would_raise_it(cli):
    said = cli("consult", "--answers", "yes,yes,yes,no,yes").said
    assert "Verdict: fair That is grade 3 of 6, on a scale from very good to very poor." in said
    assert "most weeks? yes (pulls towards very poor)" in said
    assert "would do: - Do breakdowns stop production most weeks? (answered yes) if no: very good" in said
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
    assert 'references is "quality trouble (not quite good)"' in said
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
    assert "ask the expert" in said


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
    assert "- if p2: x, for certain" in said
    assert "- if any other answer:" in said
    assert "- if under 3: z, for certain - if 3 or more: y, for certain" in said


def test_a_refusal_names_no_id_and_suggests_no_command_for_a_plain_no(cli):
    said = cli("consult", "trees", stdin="y\ny\nno\n").said
    assert '"no" is not an answer to this question. Use a number' in said
    assert "Did you mean" not in said


def test_a_question_that_does_not_apply_is_not_called_unknown_in_a_proof(cli):
    (laptop() / "rules.pl").write_text("offline :- no(vpn).")
    cli("consult", "laptop", "--answers", "y,n,?,sometimes,90,n")
    assert "Is the VPN connected? doesn't apply" in cli("why", "--how", "offline").said

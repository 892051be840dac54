import pytest
from support import BruteForce, random_references, write_kb

import kbshell


def found(check):
    return {problem.kind: problem for problem in check.errors + check.warnings}


def test_the_founding_example_has_its_known_weak_spots(cli, production):
    check = kbshell.check("production-system")
    problems = found(check)
    assert (cli("check", "production-system").status, set(problems)) == (0, {"one apart", "ties", "reversal"})
    assert "30 of all 243" in problems["ties"].message
    assert "graded" in problems["reversal"].message
    assert all(production.classify(each).tied for each in (problems["ties"].example, check.proposals[0].answers))


def test_errors_exit_with_1_and_name_their_rows(cli):
    references = "yes,no,no,x\nyes,no,no,y\nno,yes,no,x\nno,yes,no,x\nno,no,no,y\n"
    write_kb("kb", dict.fromkeys("abc"), references, "conclude(x) :- no(b).")
    problems = found(kbshell.check("kb"))
    assert cli("check", "kb").status == 1
    assert [problems[kind].rows for kind in ("contradiction", "overridden", "duplicate")] == [[2, 3], [6], [4, 5]]
    assert 'The category "z" can never be the verdict' in cli("check", "kb").said


def test_questions_that_never_matter_are_named():
    write_kb("kb", dict.fromkeys("abc"), "yes,no,no,x\nyes,yes,no,y\n", "conclude(x) :- no(b) ; dont_know(b).")
    assert found(kbshell.check("kb"))["idle"].message.startswith("2 questions never matter: a and c")


def test_a_rule_with_an_unknown_name_is_an_error(plant, cli):
    (plant / "rules.pl").write_text("exclude(awful) :- no(skills).")
    result = cli("check", plant)
    assert result.status == 1
    assert 'line 1: there is no category "awful"' in result.said


def test_an_unreachable_category_is_proved_on_a_long_questionnaire():
    write_kb("kb", {f"q{i}": None for i in range(40)}, "yes," * 40 + "x\n" + "no," * 40 + "y\n")
    assert [problem.kind for problem in kbshell.check("kb").errors] == ["unreachable"]


@pytest.mark.parametrize("seed", range(12))
def test_unreachable_categories_agree_with_brute_force(seed):
    kb = kbshell.load(random_references(seed)[0])
    reached = set(BruteForce(kb).outcomes.values())
    errors = [problem for problem in kbshell.check(kb.folder).errors if problem.kind == "unreachable"]
    assert len(errors) == sum((name,) not in reached for name in kb.categories)

import json
from pathlib import Path

import pytest
from support import consult, ruled, write_kb

import kbshell


@pytest.fixture
def saved(cli):
    cli("consult", "--all", "--answers", "n,?,y,y,n", "--save", "c.json")
    return "c.json"


@pytest.mark.parametrize(
    ("line", "flags", "key", "sentence"),
    [
        ("why not very poor", ["--not", "very poor"], "why_not", 'It would be "very poor" with these 2 changes'),
        ("what if queues no", ["--what-if", "queues=no"], "what_if", "between stages? (answered yes) if no: fair"),
        ("what if", ["--what-if"], "what_if", "without overtime? (answered no) if yes: fair"),
        ("proof", ["--proof"], "proof", "THEN poor Because On points, poor leads fair by 0.0625"),
        ("scores", ["--scores"], "contributions", "Points for poor over fair"),
        (
            "how bottleneck",
            ["--how", "bottleneck"],
            "how",
            "(rules.pl, line 3) because Can the plant meet peak demand without overtime? no and",
        ),
        (
            "how lost capacity",
            ["--how", "lost capacity"],
            "how",
            "can't be told (rules.pl, line 7) because Do breakdowns stop production most weeks? don't know (needs yes)",
        ),
        (
            "how worn",
            ["--how", "worn"],
            "how",
            "does not hold (rules.pl, line 5) because Does nearly all output pass inspection first time? yes (not no)",
        ),
        ("prove yes(Q), Q \\= queues.", ["--prove", "yes(Q), Q \\= queues"], "solutions", "Q = quality: holds"),
        (
            "trace",
            ["--trace"],
            "trace",
            "Advice: Start planned maintenance before you buy more equipment: can't be told",
        ),
        ("rules", ["--rules"], "rules", "3 bottleneck :- no(capacity), yes(queues)."),
    ],
    ids=lambda value: str(value)[:20],
)
def test_each_question_works_at_the_prompt_on_a_file_and_as_json(cli, saved, line, flags, key, sentence):
    before = Path(saved).read_bytes()
    assert sentence in cli("consult", "--resume", saved, stdin=f"{line}\n").said
    assert sentence in cli("why", saved, *flags).said
    assert json.loads(cli("why", saved, *flags, "--json").out)[key]
    assert Path(saved).read_bytes() == before


@pytest.mark.parametrize(
    "goal", ["shell('touch owned')", "halt", "true). :- halt. (true", "X", "open(owned, write, _)", "yes("]
)
def test_prove_keeps_to_the_whitelist(cli, saved, goal):
    result = cli("why", saved, "--prove", goal)
    assert (result.status, "can't be proved" in result.err, Path("owned").exists()) == (2, True, False)


def test_why_at_a_question_gives_its_effect_and_the_chain_of_rules(cli):
    said = cli("consult", "trees", stdin="why\n").said
    assert "a rule that would give pine if its needles are bundled if it is a conifer" in said
    assert "if no or don't know: that settles it as very good" in cli("consult", stdin="y\nn\ny\nwhy\n").said


def test_why_not_names_the_rule_that_stands_against_it():
    kb = kbshell.load("bread")
    tests = kb.definition.tests
    puddle = kb.form.questions.answers_in(tests.rows, tests.names.index("puddle"))
    found = kb.classify(puddle).why_not("dead yeast")
    assert [proof.steps[-1].answers for proof in found.rules if proof.kind == "exclude"] == [{"rose_in_bowl": "yes"}]
    assert kb.classify(puddle | found.changes).category == "dead yeast"
    conflicting = kb.classify(puddle | {"stiff": "yes"})
    assert conflicting.conflicts == ["The dough can't have been both too sticky and too stiff."]


def test_a_key_chains_backwards_and_asks_only_what_it_needs():
    consultation = consult(kbshell.load("trees").consult(), {"needles": "yes", "bundled": "yes", "bundle": 2})
    assert (consultation.asked, consultation.verdict().category) == (["needles", "bundled", "bundle"], "pine")


@pytest.mark.parametrize(("name", "warnings"), [("bread", []), ("trees", ["gap", "gap"])])
def test_the_shipped_examples_pass_their_own_check(name, warnings):
    """A key to a few trees has no name for all the others."""
    check = kbshell.check(name)
    assert (check.errors, [problem.kind for problem in check.warnings]) == ([], warnings)


def test_reload_takes_up_an_edit_and_keeps_the_answers(plant, cli):
    cli("consult", plant, "--answers", "y,n,y,n,y", "--save", "c.json")
    (plant / "rules.pl").write_text("conclude(poor) :- yes(skills).")
    assert cli("consult", "--resume", "c.json", stdin="reload\nwhy\n").out.count('Why "poor"?') == 1
    assert kbshell.resume("c.json").verdict().category == "very good"


def test_numbers_are_shown_as_numbers_and_formulas_are_owned_up_to(cli):
    kb = ruled("double(X) :- value(size, S), X is S * 2.\nconclude(x) :- double(X), X > 60.\nconclude(y).")
    assert kb.classify(["y", "y", "y", "red", 22]).prove("double(X)")[0].bindings == {"X": "44"}
    cli("consult", kb.folder, "--answers", "y,y,y,red,22")
    assert 'Only some values were tried for "Size?", so others may matter too.' in cli("why", "--what-if").said


def test_the_prompt_says_how_to_go_on_from_a_verdict_that_is_not_there_yet(cli):
    said = cli("consult", stdin="y\nscores\ndone\nwhat if\n").said
    assert "The consultation has no verdict yet. Type done to stop here with a provisional one." in said
    assert "could still change it. Type continue to settle it, or name one change." in said


@pytest.mark.parametrize(
    "arguments", [["why", "--trace", "--what-if"], ["consult", "--all", "--quick"], ["import", "kb"]]
)
def test_flags_that_exclude_each_other_are_refused(cli, saved, arguments):
    result = cli(*arguments)
    assert (result.status, result.out, "Error: Give" in result.err) == (2, "", True)


@pytest.mark.parametrize("change", ["rest 1 = never", "rest=1 = never", "1 1 = never"])
def test_what_if_takes_an_option_with_an_equals_sign(cli, change):
    write_kb("work", {"rest": ["1 = never", "2 = often"]}, "1 = never,x\n2 = often,y\n", categories="xy")
    cli("consult", "work", "--answers", "2 = often", "--save", "c.json")
    assert "if 1 = never: x" in cli("consult", "--resume", "c.json", stdin=f"what if {change}\n").said

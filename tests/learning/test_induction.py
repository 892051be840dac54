import json
import random
import subprocess
from pathlib import Path

import pytest
from support import imported, random_references, yes_no_table

import kbshell


@pytest.mark.parametrize("seed", range(0, 40, 2))
def test_learned_rules_are_complete_consistent_and_lean(seed):
    folder, references = random_references(seed)
    learned = kbshell.load(folder).learned_rules()
    (folder / "references.csv").unlink()

    def covered(text):
        """The references that the interpreter finds a rule true of."""
        (folder / "rules.pl").write_text(text)
        kb = kbshell.load(folder)
        traces = (kb.classify(answers).trace() for answers, _ in references)
        return {i: proof.text for i, trace in enumerate(traces) for proof in trace if proof.truth == "true"}

    assert covered(learned.prolog) == dict(enumerate(label for _, label in references))
    each = [covered(rule.prolog) for rule in learned.rules]
    for rule, rows in zip(learned.rules, each, strict=True):
        assert len(rows) == rule.support
        assert {references[i][1] for i in rows} == {rule.category}
        assert rows.keys() - {i for other in each if other is not rows for i in other}


def test_the_simplest_rules_are_found_and_contradictions_are_named(cli):
    table = yes_no_table(5, 200, lambda bits: "both" if bits[0] and bits[1] else "not")
    kb = imported([*table, [*["?"] * 4, "yes", "both"], [*["?"] * 4, "yes", "not"]], "cases")
    result = json.loads(cli("rules", kb.folder, "--json").out)
    assert sorted(rule["conditions"] for rule in result["rules"]) == [
        [["q0", "no"]],
        [["q0", "yes"], ["q1", "yes"]],
        [["q1", "no"]],
    ]
    assert "another category: cases.csv, rows 202 and 203" in cli("rules", kb.folder).said


def test_a_rule_that_denies_options_of_many_questions_stays_small():
    usual, rng = [f"o{n}" for n in range(7)], random.Random(0)
    rows = [rng.choices([*usual, "bad"], k=7) for _ in range(1500)]
    kb = imported([[*"abcdefg", "category"], *([*row, "no" if "bad" in row else "ok"] for row in rows)], "cases")
    rule = kb.learned_rules().rules[0]
    assert (rule.category, rule.conditions) == ("ok", [(id, "not bad") for id in "abcdefg"])


def test_plain_swipl_loads_and_runs_them(cli):
    Path("learned.pl").write_text(cli("rules", "production-system", "--prolog").out)
    goal = (
        "dynamic([yes/1, no/1, dont_know/1]), maplist(assertz, [no(capacity), yes(breakdowns)]), conclude(C), print(C)"
    )
    result = subprocess.run(["swipl", "-g", goal, "-t", "halt", "learned.pl"], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("'very poor'", "")

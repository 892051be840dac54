import json
import random
from bisect import bisect_right
from pathlib import Path

import pytest
from assessments import GRADES, by_points, every_set, write_scale
from support import DK, consult, write_kb, write_table

import kbshell

OFTEN = ["not at all", "some days", "most days", "daily"]
ITEM = {"kind": "choice", "options": OFTEN, "ordered": True, "points": [0, 1, 2, 3]}


@pytest.fixture
def checklist():
    return kbshell.load(write_scale("kb", {f"q{n}": ITEM for n in range(7)}, **by_points(5, 10)))


@pytest.mark.parametrize("seed", range(8))
def test_a_total_is_a_range_and_decides_only_within_one_category(seed):
    rng = random.Random(seed)
    answers = {"a": ["yes", "no"], "b": OFTEN[:3], "c": [1.0, 5.0]}
    points = {id: [rng.randint(-4, 8) / 2 for _ in each] for id, each in answers.items()}
    shapes = {"a": {}, "b": {"kind": "choice", "options": OFTEN[:3]}, "c": {"kind": "number", "bands": [5]}}
    cuts = sorted(rng.sample([0, 1.5, 3, 5], 2))
    kb = kbshell.load(
        write_scale("kb", {id: shapes[id] | {"points": points[id]} for id in answers}, **by_points(*cuts))
    )
    for given in every_set({id: [*each, DK] for id, each in answers.items()})[:-1]:
        earned = [
            points[id] if answer == DK else [points[id][answers[id].index(answer)]] for id, answer in given.items()
        ]
        low, high = sum(map(min, earned)), sum(map(max, earned))
        spanned = GRADES[bisect_right(cuts, low) : bisect_right(cuts, high) + 1]
        verdict, asked = kb.classify(given), consult(kb.consult(), given).verdict()
        assert verdict.total == (low if low == high else (low, high))
        assert (verdict.category, verdict.possible) == ((None, spanned) if spanned[1:] else (spanned[0], []))
        assert (asked.category, asked.why().forced) == (verdict.category, bool(verdict.category))
        assert bool(verdict.hinges_on) == (not verdict.category)


def test_it_stops_early_and_shows_the_sum(checklist, cli):
    assert len(consult(checklist.consult(), {f"q{n}": "daily" for n in range(7)}).asked) == 4
    said = cli(
        "consult", "kb", "--answers", ",".join(["daily", "most days", "some days", *OFTEN[:1] * 4]), "--save", "c.json"
    ).said
    assert 'The total is 6 points. For "fair" it must be 5 to 9.' in said
    assert "Q0? daily (3 points) - Q1? most days (2 points) - Q2? some days (1 point)" in said
    assert json.loads(cli("why", "c.json", "--json").out)["total"] == 6
    assert "good 4 or less fair 5 to 9 poor 10 or more" in cli("why", "c.json", "--scores").said
    assert kbshell.resume("c.json").verdict().improve().changes == {"q0": "some days"}


def test_a_range_across_a_cut_says_what_to_find_out(checklist, cli):
    said = cli("consult", "kb", "--answers", ",".join(["daily", "?", *OFTEN[:1] * 5])).said
    assert "The total is 3 to 6" in said
    assert "Find this out, which would settle it: - Q1? not at all or some days: good" in said


def test_classify_gives_the_total(checklist):
    table = write_table(
        "t.csv", [[f"q{n}" for n in range(7)], ["daily"] * 7, ["?", "daily", *OFTEN[:1] * 5], OFTEN[:1] * 7]
    )
    rows = list(checklist.classify_table(table))
    assert [(row["verdict"], row["total"], row["possible"]) for row in rows] == [
        ("poor", 21, []),
        (None, "3..6", ["good", "fair"]),
        ("good", 0, []),
    ]


def test_a_question_that_does_not_apply_earns_nothing_and_rules_come_first():
    questions = {"smokes": {"points": [1, 0]}, "heavily": {"points": [4, 2], "ask_if": {"smokes": "yes"}}, "pain": {}}
    folder = write_scale("kb", questions, **by_points(1, 4))
    (folder / "rules.pl").write_text("conclude(poor) :- yes(pain).")
    kb = kbshell.load(folder)
    verdicts = [kb.classify(answers) for answers in (["no", "yes", "no"], ["yes", "yes", "no"], ["no", DK, "yes"])]
    assert [(each.category, each.total, each.why().forced) for each in verdicts] == [
        ("good", 0, True),
        ("poor", 5, True),
        ("poor", 0, True),
    ]


def test_points_survive_an_edit(checklist):
    with kbshell.edit("kb") as draft:
        draft.set_question("q0", points="0; 2; 4; 6.5")
        draft.set_question("q1", options=OFTEN[::-1])
    assert "points = [0, 2, 4, 6.5]" in Path("kb/kb.toml").read_text()
    assert kbshell.load("kb").classify(["daily"] * 7).total == 24.5


@pytest.mark.parametrize(
    ("keys", "settings", "said"),
    [
        ({"points": [1]}, by_points(1, 2), "needs 2 numbers, one for each of yes and no"),
        ({"points": [1, 0.0001]}, by_points(1, 2), "at most 3 decimals"),
        ({"points": [1, 0]}, by_points(2, 1), "in rising order. Here that is 2"),
        ({}, by_points(1, 2), "needs `points` on at least one question"),
        ({"points": [1, 0]}, {}, 'put method = "points"'),
        ({"better": "higher"}, {}, 'use "yes" or "no"'),
        ({}, {"best": "fair"}, "one end of the scale"),
    ],
)
def test_what_is_wrong_with_the_keys_is_named(keys, settings, said):
    with pytest.raises(kbshell.FileError, match=said):
        kbshell.load(write_scale("kb", {"a": keys}, **settings))


def test_a_rule_that_sums_many_answers_is_pointed_to_points():
    goals = ", ".join(f"answer(q{n}, A{n})" for n in range(7))
    rules = f"conclude(x) :- {goals}, {' + '.join(f'A{n}' for n in range(7))} >= 10."
    with pytest.raises(kbshell.FileError, match="too many combinations of answers. To add up answers"):
        kbshell.load(write_kb("kb", {f"q{n}": [0, 1, 2, 3, 4, 5] for n in range(7)}, rules=rules))

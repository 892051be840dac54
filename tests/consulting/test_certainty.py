"""Nothing sounds surer than its evidence."""

import itertools
import json
import random
import shutil

import numpy as np
import pytest
from support import consult, imported, laptop

import kbshell

QUESTIONS = [f"q{q}" for q in range(12)]


def patients(count, seed, hidden=0.0):
    """Three categories, each with its own chance of each of twelve signs, most of which are rare."""
    chances, rng = np.random.default_rng(0).beta(0.6, 1.5, (3, len(QUESTIONS))), random.Random(seed)
    return [
        [*("?" if rng.random() < hidden else "yes" if rng.random() < p else "no" for p in chances[c]), f"c{c}"]
        for c in rng.choices(range(3), k=count)
    ]


def from_cases(count):
    return imported([[*QUESTIONS, "category"], *patients(count, 0)], "cases")


@pytest.mark.parametrize("hidden", [0, 0.3, 0.6])
def test_the_stated_chance_is_how_often_the_verdict_is_right(hidden):
    kb = from_cases(300)
    rows = [row for row in patients(700, 1, hidden) if set(row[:-1]) != {"?"}]
    verdicts = [kb.classify(row[:-1]) for row in rows]
    right = np.mean([verdict.category == row[-1] for verdict, row in zip(verdicts, rows, strict=True)])
    assert right == pytest.approx(np.mean([verdict.chances[verdict.category] for verdict in verdicts]), abs=0.04)
    assert sum(verdicts[0].chances.values()) == pytest.approx(1)


def test_not_knowing_a_rare_sign_is_no_evidence_for_it():
    signs = [f"s{s}" for s in range(6)]
    rows = [[*("yes" if s == sign else "no" for s in signs), sign] for sign in signs for _ in range(4)]
    rows += [[*["no"] * 6, "healthy"]] * 60
    kb = imported([[*signs, "category"], *rows], "cases")
    assert {kb.classify(["no"] * (6 - n) + ["?"] * n).category for n in range(4)} == {"healthy"}


def test_chances_stand_in_place_of_scores_and_are_saved(cli):
    kb, answers = from_cases(300), ",".join(patients(1, 5)[0][:-1])
    said = cli("consult", kb.folder, "--answers", answers, "--save", "c.json").said
    assert "Chance of being right" in said
    chances = kb.classify(answers.split(",")).chances
    shutil.rmtree(kb.folder)
    assert json.loads(cli("why", "c.json", "--json").out)["chances"] == chances


def test_a_few_cases_or_references_give_no_chances_and_no_percentage(cli, production):
    few = from_cases(30)
    assert few.classify(patients(1, 5)[0][:-1]).chances == production.classify(["yes"] * 5).chances == {}
    for kb in (few.folder, "production-system"):
        said = cli("consult", kb, stdin="y\nn\ndone\n").said
        assert ("%" in said, "The whole questionnaire" in said) == (False, True)


def test_with_cases_quick_mode_says_what_its_percentage_is_the_chance_of(cli):
    kb = from_cases(300)
    runs = (consult(kb.consult("quick"), dict(zip(QUESTIONS, row, strict=False))) for row in patients(20, 2))
    next(run for run in runs if run.verdict().provisional).save("c.json")
    said = cli("why", "c.json").said
    assert "The chance that the whole questionnaire would agree is" in said
    assert "isn't the same as being right" in said


def test_quick_mode_holds_on_a_scale_whatever_the_answers(production):
    sets = [dict(zip([q.id for q in production.questions], s, strict=True)) for s in itertools.product("yn?", repeat=5)]
    agreeing = [
        consult(production.consult("quick"), s).verdict().outcome == production.classify(s).outcome for s in sets
    ]
    assert np.mean(agreeing) >= 0.97


def test_quick_mode_holds_with_one_reference_a_category():
    first = {row[-1]: row for row in patients(20, 3)}
    kb = imported([[*QUESTIONS, "category"], *first.values()])
    sets = [dict(zip(QUESTIONS, row, strict=False)) for row in patients(150, 4)]
    assert np.mean([consult(kb.consult("quick"), s).verdict().outcome == kb.classify(s).outcome for s in sets]) >= 0.97


def test_candidates_are_shown_on_request(cli):
    key = cli("consult", "trees", stdin="y\ncandidates\n").said
    assert "Still possible: 4 of 13 - pine - larch - fir - spruce Ruled out: horse chestnut" in key
    consultation = kbshell.load(laptop()).consult()
    consultation.answer("power", "no")
    assert next(iter(consultation.candidates().leading)) == "dead charger"


def test_the_expert_can_hide_the_candidates(cli):
    folder = laptop()
    with kbshell.edit(folder) as draft:
        draft.set_hide_candidates(True)
    assert "hide_candidates = true" in (folder / "kb.toml").read_text()
    said = cli("consult", folder, stdin="y\ncandidates\nwhy\n").said
    assert "doesn't show its candidates" in said
    assert not any(name in said for name in kbshell.load(folder).categories)
    assert kbshell.load(folder).consult().outlook().candidates == {}

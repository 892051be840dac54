import json
import random
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from screen import Screen
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from support import consult, write_kb, write_table, yes_no_table

import kbshell
from kbshell import vectors
from kbshell.learning.birth_death import FREE, birth_and_death

LINE = [[0], [2], [10], [4], [11], [20]]
QUESTIONS = [kbshell.Question(f"q{q}", "") for q in range(50)]


def planted(rows=150, groups=3, size=18):
    """Each group says yes to its own share of the questions, with one answer in twelve wrong."""
    rng = np.random.default_rng(0)
    labels = rng.integers(groups, size=rows)
    yes = (np.arange(size) % groups == labels[:, None]) ^ (rng.random((rows, size)) < 1 / 12)
    return np.where(yes, 1, 2).astype(np.int16), labels


def table(states):
    return [[f"q{q}" for q in range(states.shape[1])], *np.where(states == 1, "yes", "no").tolist()]


def test_threshold_worked_by_hand():
    # 2 is within 3 of 0; 10 isn't; 4 is 4 from 0 and so starts a group; 11 joins 10. 2 stays where it joined.
    found = vectors.threshold(LINE, 3)
    assert (found.labels.tolist(), found.prototypes.ravel().tolist()) == ([0, 0, 1, 2, 1, 3], [0, 10, 4, 20])
    assert vectors.threshold(LINE[1:] + LINE[:1], 3).labels.tolist() == [0, 1, 0, 1, 2, 0]


def test_maximin_worked_by_hand():
    # 20 is farthest from 0. Then 10 is 10 away, which is over 0.4 * 20. Then 4 is 4 away, under 0.4 * 40 / 3.
    assert vectors.maximin(LINE, 0.4).labels.tolist() == [0, 0, 2, 0, 2, 1]
    assert vectors.maximin(LINE).prototypes.ravel().tolist() == [0, 20]


def test_k_means_worked_by_hand():
    # From 0 and 2: {0} and the rest, with mean 9.4; then {0, 2, 4} and {10, 11, 20}; then nothing moves.
    found = vectors.k_means(LINE, [[0], [2]])
    assert (found.labels.tolist(), found.prototypes.ravel().tolist()) == ([0, 0, 1, 0, 1, 1], [2, 41 / 3])


@pytest.mark.parametrize("seed", range(5))
def test_k_means_matches_scikit_learn(seed):
    x = np.random.default_rng(seed).normal(size=(200, 4))
    ours, theirs = vectors.k_means(x, x[:5]), KMeans(5, init=x[:5], n_init=1, tol=0).fit(x)
    assert ours.labels.tolist() == theirs.labels_.tolist()
    assert ours.prototypes == pytest.approx(theirs.cluster_centers_)


def test_a_missing_coordinate_counts_for_nothing():
    found = vectors.k_means([[0, 0], [0, 2], [9, 9], [np.nan, 8], [1, np.nan]], [[0, 0], [9, 9]])
    assert (found.labels.tolist(), found.prototypes[1].tolist()) == ([0, 0, 1, 1, 0], [9, 8.5])


def test_birth_and_death_splits_two_patterns_and_respects_anchors():
    states = np.array([[1, 1, 1, 2, 2, 2]] * 6 + [[2, 2, 2, 1, 1, 1]] * 6, np.int16)
    assert adjusted_rand_score(birth_and_death(QUESTIONS[:6], states), [0] * 6 + [1] * 6) == 1
    anchors = np.array([7, 7, 7, 3, 3, 3, *[FREE] * 6])
    assert adjusted_rand_score(birth_and_death(QUESTIONS[:6], states, anchors), [0] * 3 + [1] * 3 + [2] * 6) == 1


def test_the_default_finds_the_groups_whatever_the_order_of_the_rows():
    states, labels = planted()
    header, *rows = table(states)
    one = kbshell.discover("kb", write_table("a.csv", [header, *rows]))
    other = kbshell.discover("kb", write_table("b.csv", [header, *random.Random(0).sample(rows, len(rows))]))
    assert (one.clarity, [group.size for group in one.groups]) == ("clear", sorted(np.bincount(labels), reverse=True))
    assert [(g.size, g.typical, g.rule) for g in one.groups] == [(g.size, g.typical, g.rule) for g in other.groups]
    assert all(min(group.covers, group.precision) > 0.7 for group in one.groups)


def test_unrelated_answers_have_no_grouping(cli):
    noise = write_table("t.csv", [row[:-1] for row in yes_no_table(15, 200, str)])
    assert "No grouping" in cli("discover", "kb", noise).out
    assert "no real grouping" in cli("discover", "kb", noise, "-k", "4").said
    assert (cli("discover", "kb", noise, "--accept").status, Path("kb").exists()) == (2, False)


def test_the_curve_marks_its_flat_stretch(cli):
    states = np.repeat(np.where(np.arange(12) % 3 == np.arange(3)[:, None], 1, 2), 5, axis=0)
    result = cli("discover", "kb", write_table("t.csv", table(states)), "--method", "threshold", "--curve")
    assert "3 groups in 15 answer sets" in result.out
    assert "The flat stretch (>) runs from 0.12 to 2.72" in result.said


def test_100000_rows_need_no_matrix_of_rows_by_rows():
    states, labels = planted(100_000, 5, 50)
    tracemalloc.start()
    found = birth_and_death(QUESTIONS, states), vectors.k_means(states.astype(np.float32), 5).labels
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300e6
    assert min(adjusted_rand_score(each, labels) for each in found) > 0.7


def test_from_an_unlabelled_table_to_a_consultation(cli):
    states, labels = planted()
    path = write_table("t.csv", table(states))
    assert "Nothing was written" in cli("discover", "kb", path).err
    assert not Path("kb").exists()
    assert cli("discover", "kb", path, "--accept").status == 0
    kb, (header, *rows) = kbshell.load("kb"), table(states)
    verdicts = [consult(kb.consult(), dict(zip(header, row, strict=True))).verdict().category for row in rows[:40]]
    assert kb.categories == ["group 1", "group 2", "group 3"]
    assert adjusted_rand_score(list(map(str, verdicts)), labels[:40]) > 0.9
    again = json.loads(cli("discover", "kb", path, "--json").out)
    assert [group["matches"] for group in again["groups"]] == kb.categories


def test_rules_anchor_groups_and_unasked_questions_are_missing():
    states, _ = planted(60, 2, 12)
    header, *rows = table(states)
    write_kb("kb", dict.fromkeys(header), rules="conclude(x) :- yes(q0), yes(q2).")
    kb = kbshell.load("kb")
    for i, row in enumerate(rows):
        consultation = kb.consult()
        for id, answer in list(zip(header, row, strict=True))[: 12 if i % 3 == 0 else 7]:
            consultation.answer(id, answer)
        consultation.save()
    groups = kbshell.discover("kb").groups
    assert sorted(str(group.matches) for group in groups) == ["None", "x"]
    assert all("don't know" not in group.typical.values() for group in groups)


def test_the_expert_names_or_drops_each_group():
    with Screen("discover", "new", write_table("t.csv", table(planted()[0])), rows=50) as screen:
        screen.see("Name the groups")
        screen.type("y\rbig\r\rsmall\r", "Save it?")
        screen.type("y\r", "Saved.")
    assert kbshell.load("new").categories == ["big", "small"]

import itertools

import numpy as np
from support import write_kb

import kbshell
from kbshell.learning.classic import classic
from kbshell.model.scorecard import wins

HALVES = np.array(
    [[2, 0, 2, 0, 2], [1, 0, 2, 0, 2], [2, 1, 2, 1, 2], [1, 1, 0, 1, 1], [0, 1, 1, 2, 0], [0, 2, 0, 2, 0]]
)


def test_the_first_presentations_have_the_published_scores():
    steps = []
    classic(HALVES, 2, np.arange(6), 6, observer=steps.append)
    assert len(steps) == 66
    assert [step.scores[:3].tolist() for step in steps[:3]] == [[3, 3, 3], [2.625, 2.375, 2.375], [4.025, 3.975, 3.725]]


def test_every_order_ends_with_strict_wins_in_integers():
    for order in map(np.array, itertools.permutations(range(6))):
        run = classic(HALVES[order], 2, order, 6)
        assert run.converged
        assert wins(HALVES @ run.weights.T, np.arange(6)).all()


def test_the_order_of_the_file_does_not_matter(plant, production):
    header, *rows = (plant / "references.csv").read_text().splitlines()
    (plant / "references.csv").write_text("\n".join([header, *reversed(rows)]))
    assert kbshell.load(plant).fingerprint == production.fingerprint


def test_a_reference_that_cannot_be_learned_is_named(cli):
    write_kb("kb", {"a": None, "b": None}, "yes,no,x\nno,no,y\n", categories="xy", extra='learning.method = "classic"')
    result = cli("train", "kb")
    assert "did not converge, and stopped after 1,000 passes" in result.said
    assert "Row 3 is y but gets a tie between x and y: the classic method can't learn it" in result.said
    assert "Row 3 is y but gets" in cli("consult", "kb", "--answers", "yes,no").err

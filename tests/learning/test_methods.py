import itertools
import random

import pytest
from support import consult, imported, random_references, write_kb, yes_no_table

import kbshell
from kbshell.model.definition import LEARNED_METHODS


def accuracy(kb, table):
    return sum(kb.classify(row[:-1]).category == row[-1] for row in table[1:]) / len(table[1:])


@pytest.mark.parametrize("seed", range(0, 60, 2))
def test_margin_reproduces_any_consistent_references(seed):
    folder, references = random_references(seed)
    kb = kbshell.load(folder)
    assert kb.misses == []
    assert [kb.classify(answers).category for answers, _ in references] == [label for _, label in references]


def test_exclusive_or_needs_both_answers_and_no_others():
    rows = [[a, b, c, "same" if a == b else "differ"] for a, b, c in itertools.product(["yes", "no"], repeat=3)]
    kb = imported([["a", "b", "c", "category"], *rows])
    for row in rows:
        verdict = consult(kb.consult(), dict(zip("abc", row, strict=False))).verdict()
        assert (verdict.category, set(verdict.why().answers)) == (row[-1], {"a", "b"})


def test_references_that_a_linear_function_separates_get_no_terms():
    table = yes_no_table(12, 200, lambda bits: "high" if sum(b * w for w, b in enumerate(bits, 1)) > 39 else "low")
    kb = imported(table)
    assert (kb.misses, kb.training.inputs) == ([], table[0][:-1])


def test_cases_are_generalised_through_noise_and_combinations():
    rng = random.Random(1)

    def concept(bits):
        return "on" if bits[0] != bits[1] or (bits[2] and bits[3]) else "off"

    kb = imported(
        yes_no_table(10, 800, lambda bits: concept(bits) if rng.random() > 0.1 else rng.choice(["on", "off"])), "cases"
    )
    assert accuracy(kb, yes_no_table(10, 300, concept, seed=5)) > 0.97


def test_a_reference_holds_against_any_number_of_cases():
    table = yes_no_table(6, 500, lambda bits: "x" if bits[0] else "y")
    kb = imported(table, "cases")
    exception = ["yes"] * 6
    (kb.folder / "references.csv").write_text(",".join(table[0]) + "\n" + ",".join([*exception, "y"]))
    kb = kbshell.load(kb.folder)
    assert kb.classify(exception).category == "y"
    assert accuracy(kb, table) > 0.95


@pytest.mark.parametrize("method", sorted(set(LEARNED_METHODS) - {"classic", "graded"}))
def test_each_method_learns_whatever_the_order_of_rows_and_columns(method):
    table = yes_no_table(7, 120, lambda bits: "xyz"[bits[0] + bits[1]])
    header, *rows = table
    shuffled = [row[::-1] for row in [header, *random.Random(0).sample(rows, len(rows))]]
    one, other = (kbshell.load(imported(rows, "cases").folder, method) for rows in (table, shuffled))
    assert accuracy(one, table) > 0.8
    for row in yes_no_table(7, 20, str, seed=9)[1:]:
        answers = dict(zip(header[:-1], row, strict=False))
        assert one.classify(answers).scores == other.classify(answers).scores


def test_a_category_without_examples_is_never_the_verdict():
    kb = kbshell.load(write_kb("kb", {"a": None, "b": None}, "yes,no,x\nno,yes,z\n"))
    verdicts = [kb.classify(answers) for answers in itertools.product(["yes", "no", "?"], repeat=2)]
    assert all("y" not in [verdict.category, *verdict.tied] for verdict in verdicts)


def test_graded_fits_the_six_references_without_ties_or_reversals():
    kb = kbshell.load("production-system", "graded")
    assert (kb.method, kb.misses) == ("graded", [])
    better = [["no", "?", "yes"][:: 1 if favourable else -1] for favourable in (1, 0, 1, 0, 1)]
    grades = {
        levels: kb.categories.index(kb.classify([order[at] for order, at in zip(better, levels, strict=True)]).category)
        for levels in itertools.product(range(3), repeat=5)
        if set(levels) != {1}
    }
    for levels, q in itertools.product(grades, range(5)):
        assert grades.get((*levels[:q], levels[q] + 1, *levels[q + 1 :]), -1) <= grades[levels]


def test_margin_takes_over_where_no_single_score_fits(cli):
    write_kb("kb", {"a": None, "b": None}, "yes,no,x\nno,no,y\n?,no,z\n", extra="ranked = true")
    kb = kbshell.load("kb")
    assert (kb.method, kb.misses) == ("margin", [])
    assert kb.training.off_scale
    assert "No single score puts the references in the order of the scale: see row" in cli("train", "kb").said

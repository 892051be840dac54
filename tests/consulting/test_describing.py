"""Consulting a knowledge base of descriptions."""

import json
from pathlib import Path

import pytest
from support import HEALTHY, consult, imported, laptop, write_kb, write_table

import kbshell


@pytest.fixture
def kb():
    return kbshell.load(laptop())


def test_nothing_wrong_has_no_verdict(kb):
    verdict = kb.classify(HEALTHY)
    assert (verdict.category, verdict.no_verdict) == (None, "no answer departs from what is normal")


def test_two_faults_are_both_named_with_their_advice(kb):
    verdict = kb.classify(HEALTHY | {"vpn": "no", "crashes": "sometimes", "heat": 80})
    assert {verdict.category, *verdict.also} == {"VPN down", "overheating"}
    assert sorted(verdict.advice) == ["Clean the fan.", "Restart the client."]
    assert sorted(verdict.why().fitting) == ["VPN down", "overheating"]


def test_a_second_fault_may_be_off_by_a_degree_if_it_explains_two_signs(kb):
    assert kb.classify(HEALTHY | {"vpn": "no", "crashes": "often", "heat": 80}).also == ["overheating"]
    assert kb.classify(HEALTHY | {"vpn": "no", "heat": 80}).also == []


def test_the_closest_says_where_it_differs_and_is_never_one_that_is_ruled_out(kb, cli):
    verdict = kb.classify(HEALTHY | {"heat": 95})
    assert (verdict.category, verdict.nearest.fits, verdict.nearest.differences) == (
        "overheating",
        False,
        {"crashes": "sometimes"},
    )
    assert verdict.ruled_out == verdict.why().ruled_out == ["VPN down"]
    said = cli("consult", "laptop", "--answers", "y,y,y,never,95 °C,n").said
    assert (
        "What speaks against it - How often does it crash? never (with overheating the expert expects sometimes)"
        in said
    )


def test_a_question_that_does_not_apply_is_not_asked_and_counts_for_nothing(kb):
    off = HEALTHY | {"power": "no"}
    assert consult(kb.consult("all"), off).asked == ["power", "remote"]
    verdicts = [kb.classify(off | rest) for rest in ({}, {"vpn": "no", "heat": 99}, {"vpn": "?", "crashes": "?"})]
    assert {(verdict.category, str(verdict.scores), str(verdict.hinges_on + verdict.also)) for verdict in verdicts} == {
        ("dead charger", str(verdicts[0].scores), "[]")
    }
    assert "vpn" in consult(kb.consult("all"), HEALTHY | {"remote": "?"}).asked


@pytest.mark.parametrize("mode", ["settled", "quick"])
def test_premises_come_first_and_the_costly_question_last(kb, mode):
    asked = consult(kb.consult(mode), HEALTHY | {"crashes": "often", "memtest": "yes"}).asked
    assert asked.index("power") < asked.index("crashes")
    assert "memtest" not in asked[:-1]


def test_quick_mode_does_without_a_costly_question_that_is_unlikely_to_matter(kb):
    assert "memtest" in consult(kb.consult("settled"), HEALTHY).asked
    quick = consult(kb.consult("quick"), HEALTHY)
    assert ("memtest" in quick.asked, quick.verdict().provisional, quick.verdict().category) == (False, True, None)


def test_the_mode_in_kb_toml_is_the_default(cli):
    kb = kbshell.load(laptop('mode = "all"'))
    assert (kb.consult().mode, kb.consult("settled").mode) == ("all", "settled")
    cli("consult", "laptop", "--settled", "--answers", "n,n", "--save", "one.json")
    assert kbshell.resume("one.json").mode == "settled"


def test_a_classified_table_has_the_second_faults_and_the_advice(kb):
    Path("t.csv").write_text(",".join(HEALTHY) + "\nyes,yes,no,sometimes,80,no\nyes,yes,yes,never,200,no\n")
    both, refused = kb.classify_table("t.csv")
    assert ({both["verdict"], *both["also"]}, len(both["advice"])) == ({"VPN down", "overheating"}, 2)
    assert "out of range" in refused["problem"]


KEY = [
    ["petals", "leaf", "stem", "category"],
    ["white or pink", "toothed", "10-20", "marsh star"],
    ["blue", "smooth", "", "hill bell"],
    ["yellow; white", "smooth", ">20", "dune cup"],
]


def test_a_strict_key_gives_one_category_or_those_still_possible_or_none(cli):
    kb = imported(KEY, strict=True)
    assert (kb.method, kb.classify(["white", "toothed", 20]).category) == ("strict", "marsh star")
    assert kb.classify(["white", "toothed", 20.5]).no_verdict == "these answers rule out every category"
    verdict = kb.classify(["white", "?", "?"])
    assert (verdict.category, verdict.tied, verdict.possible, verdict.scores) == (
        None,
        [],
        ["marsh star", "dune cup"],
        {},
    )
    result = cli("consult", kb.folder, "--answers", "white,?,?", "--save", "c.json")
    assert "Still possible: marsh star or dune cup" in result.said
    assert json.loads(cli("why", "c.json", "--json").out)["possible"] == ["marsh star", "dune cup"]


def test_quick_mode_stops_when_one_is_left_in_a_key():
    quick = consult(imported(KEY, strict=True).consult("quick"), {"petals": "blue", "leaf": "smooth", "stem": 3})
    assert (quick.asked, quick.verdict().category, quick.verdict().provisional) == (["petals"], "hill bell", True)


def test_a_dont_know_never_falls_through_to_a_strict_tables_default():
    kb = imported(
        [["bankrupt", "score", "category"], ["yes", "-", "decline"], ["-", "<580", "refer"], ["-", "-", "accept"]],
        strict=True,
        first_hit=True,
    )
    assert kb.classify(["no", 580]).category == "accept"
    assert kb.classify(["?", 700]).possible == ["decline", "accept"]
    assert kb.classify(["yes", "?"]).category == "decline"


def test_a_reference_that_the_cases_outvote_binds_by_fitting_and_needs_no_term():
    folder = write_kb("kb", dict.fromkeys("abc"), "yes,yes,yes,y\n", categories="xy")
    rows = [
        f"{a},{b},{c},{'x' if a == 'yes' else 'y'}\n"
        for a in ("yes", "no")
        for b in ("yes", "no")
        for c in ("yes", "no")
    ]
    (folder / "cases.csv").write_text("a,b,c,category\n" + "".join(rows * 20))
    kb = kbshell.load(folder)
    assert (kb.classify(["yes"] * 3).category, kb.classify(["yes", "yes", "no"]).category) == ("y", "x")
    assert (kb.misses, kb.system.scorecard.terms) == ([], ())


def test_a_textbook_method_says_that_it_takes_only_plain_cells():
    with pytest.raises(kbshell.FileError, match="row 2: the classic method takes only one plain answer in every cell"):
        kbshell.load(laptop(), method="classic")


def test_no_order_of_rows_or_columns_changes_what_is_learned():
    one = imported(KEY)
    other = imported([row[::-1] for row in (KEY[0], *KEY[:0:-1])])
    answers = {"petals": "pink", "leaf": "smooth", "stem": 30}
    assert one.classify(answers).scores == other.classify(answers).scores


def test_a_reference_whose_question_does_not_apply_differs_in_the_premise(kb):
    found = kb.classify(HEALTHY | {"remote": "no", "vpn": "no"}).why_not("VPN down")
    assert (found.against, found.changes) == ({"remote": "no"}, {"remote": "yes"})


def test_cases_are_learned_beside_descriptions_even_of_a_category_with_none():
    header = [*HEALTHY, "category"]
    rows = [
        ["yes", remote, "yes", "often", heat, "no", "bad driver"] for remote in ("yes", "no") for heat in (30, 45, 60)
    ]
    kb = kbshell.import_table(laptop(), cases=write_table("cases.csv", [header, *rows])).kb
    crashing = HEALTHY | {"crashes": "often"}
    assert kb.classify(crashing).category == consult(kb.consult("quick"), crashing).verdict().category == "bad driver"
    assert kb.classify(crashing | {"memtest": "yes"}).category == "bad memory"
    assert all(test.passed for test in kbshell.check(kb.folder).tests)

"""On a scale, a better answer never lowers the grade."""

import random

import pytest
from assessments import GRADES, SIZES, every_set, reversals, write_scale
from support import DK, consult, imported, write_table

import kbshell

SIX = ["1st", "2nd", "3rd", "4th", "5th", "6th"]
SIZE = {"kind": "choice", "options": SIZES, "ordered": True}
LADDERS = {"a": ["no", DK, "yes"], "b": ["yes", DK, "no"], "c": SIZES, "d": SIZES}
QUESTIONS = {
    "a": {"better": "yes"},
    "b": {"better": "no"},
    "c": SIZE | {"better": "higher"},
    "d": SIZE | {"better": "higher"},
}


def random_cell(rng, ladder):
    real = [answer for answer in ladder if answer != DK]
    start = rng.randrange(len(real))
    return rng.choice(
        [
            "",
            "any",
            rng.choice(["", "always ", "usually "]) + " | ".join(real[start : start + 2]),
            real[start],
            real[start],
        ]
    )


@pytest.mark.parametrize("seed", range(25))
def test_no_references_at_all_can_make_a_stated_scale_reverse(seed):
    rng = random.Random(seed)
    cells = ({id: random_cell(rng, ladder) for id, ladder in LADDERS.items()} | {"c": size} for size in SIZES)
    references = [(rng.choice(SIX), each) for each in cells] + [(rng.choice(SIX), {"b": "yes"})]
    kb = kbshell.load(write_scale("kb", QUESTIONS, references, categories=SIX, best="1st"))
    assert (kb.method, reversals(kb, LADDERS)) == ("graded", [])
    for answers in rng.sample(every_set(LADDERS), 3):
        verdict = consult(kb.consult(), answers).verdict()
        assert (verdict.category, verdict.why().forced) == (kb.classify(answers).category, True)


@pytest.mark.parametrize("seed", range(10))
def test_references_in_any_true_order_all_get_their_grades(seed):
    rng = random.Random(seed)
    weights = [rng.random() for _ in LADDERS]

    def grade(answers):
        heights = [
            weight * ladder.index(answers[id]) for weight, (id, ladder) in zip(weights, LADDERS.items(), strict=True)
        ]
        return SIX[5 - min(5, int(max(heights) + 3 * min(heights) + heights[0] * heights[2]))]

    references = [(grade(each), each) for each in rng.sample(every_set(LADDERS), 30)]
    kb = kbshell.load(write_scale("kb", QUESTIONS, references, categories=SIX))
    assert (kb.method, kb.misses, reversals(kb, LADDERS)) == ("graded", [], [])


WHOLE = [
    ("1st", {"a": "yes", "b": "no", "c": "l", "d": "l"}),
    ("3rd", {"a": "yes", "b": "no", "c": "m", "d": "s"}),
    ("6th", {"a": "no", "b": "yes", "c": "s", "d": "s"}),
]


@pytest.mark.parametrize(
    ("cap", "cells"),
    [
        ("6th", {"hurt": "always yes"}),
        ("4th", {"hurt": "yes"}),
        ("5th", {"a": "no", "c": "m or worse"}),
        ("5th", {"site": "always coal"}),
    ],
)
def test_one_reference_caps_the_grade_and_changes_nothing_else(cap, cells):
    questions = QUESTIONS | {"hurt": {}, "site": {"kind": "choice", "options": ["coal", "wind"]}}
    before = kbshell.load(write_scale("before", questions, WHOLE, categories=SIX))
    after = kbshell.load(write_scale("after", questions, [*WHOLE, (cap, cells)], categories=SIX))
    capped = 0
    for answers in every_set(
        {id: [a for a in ladder if a != DK] for id, ladder in LADDERS.items()}
        | {"hurt": ["yes", "no"], "site": ["coal", "wind"]}
    ):
        applies = all(answers[id] in {"m or worse": "ms"}.get(cell, cell.split()) for id, cell in cells.items())
        usual = before.classify(answers).category
        capped += applies and usual < cap
        assert after.classify(answers).category == (max(usual, cap) if applies else usual)
    assert capped


def test_a_reference_inside_a_cap_is_an_exception_to_it():
    references = [*WHOLE, ("5th", {"c": "s"}), ("4th", {"c": "s", "d": "l", "a": "yes", "b": "no"})]
    kb = kbshell.load(write_scale("kb", QUESTIONS, references, categories=SIX))
    assert [kb.classify(["yes", "no", "s", d]).category for d in "lm"] == ["4th", "5th"]
    [warning] = [each for each in kbshell.check("kb").warnings if each.kind == "exception"]
    assert 'Row 5 allows at best "5th", but the same answers have a better grade in row 6' in warning.message


def test_an_answer_against_an_always_puts_it_below_that_grade():
    references = [
        ("good", {"a": "yes", "b": "no", "c": "l", "d": "always l"}),
        ("poor", {"a": "no", "b": "yes", "c": "s", "d": "s"}),
    ]
    plain = [(grade, cells | {"d": cells["d"].split()[-1]}) for grade, cells in references]
    grades = [
        kbshell.load(write_scale(f"kb{i}", QUESTIONS, each)).classify(["yes", "no", "l", "m"]).category
        for i, each in enumerate([plain, references])
    ]
    assert grades == ["good", "fair"]


def test_a_reference_against_better_is_named(cli):
    write_scale("kb", {"a": {"better": "yes"}}, [("good", {"a": "no"}), ("poor", {"a": "yes"})])
    assert "Row 2 is good but gets poor: another reference has answers at least as good" in cli("check", "kb").said


@pytest.mark.parametrize(
    ("categories", "settings", "keys"),
    [(GRADES[::-1], {}, {}), (list("CBA"), {"best": "A"}, {}), (list("CBA"), {}, {"better": "yes"})],
)
def test_the_best_grade_may_be_the_last(categories, settings, keys):
    references = [(categories[0], {"a": "no"}), (categories[2], {"a": "yes"})]
    kb = kbshell.load(write_scale("kb", {"a": keys}, references, categories=categories, **settings))
    assert (kb.classify(["no"]).improve().changes, kb.classify(["yes"]).improve().is_best) == ({"a": "yes"}, True)


def test_an_answer_that_is_best_in_the_middle_has_no_direction():
    questions = {"heat": {"kind": "number"}, "a": {}}
    references = [("good", {"heat": "18..22", "a": "yes"}), ("poor", {"heat": "<18 | >22", "a": "any"})]
    kb = kbshell.load(write_scale("kb", questions, references))
    assert [kb.classify([heat, "no"]).category for heat in (5, 30)] == ["poor", "poor"]
    assert [step.wanted for step in kb.classify([30, "yes"]).improve().steps] == ["18..22"]


def test_imported_ranges_do_not_reverse():
    rows = [
        ["category", "margin", "cover", "late"],
        *(
            row.split()
            for row in (
                "1st >20 >3 no",
                "2nd 12-20 2-3 no",
                "3rd 4-12 2-3 any",
                "4th 0-4 1-2 no",
                "5th <0 1-2 yes",
                "6th <0 <1 yes",
            )
        ),
    ]
    kb = imported(rows, ranked=SIX)
    assert reversals(kb, {"margin": [-1, 2, 8, 15, 25], "cover": [0.5, 1.5, 2.5, 4], "late": ["yes", DK, "no"]}) == []
    assert [kb.classify([8, 2.5, late]).category for late in ("yes", "no")] == ["3rd", "3rd"]


def test_cases_teach_answers_that_count_only_together():
    often = ["never", "rarely", "often", "always"]
    ladders = dict.fromkeys("abcd", often)

    def grade(a, b, c, d):
        return GRADES[2 - (min(a, b) + max(c, d)) // 3]

    rows = [[*each.values(), grade(*map(often.index, each.values()))] for each in every_set(ladders)]
    kb = imported([[*ladders, "category"], *rows], "cases", ranked=GRADES)
    assert sum(kb.classify(row[:4]).category == row[4] for row in rows) > 0.96 * len(rows)
    assert reversals(kb, ladders) == []


@pytest.mark.parametrize(
    "options",
    [
        ["low", "med", "high", "vhigh"],
        ["Never", "Sometimes", "Always"],
        ["Strongly disagree", "Neutral", "Agree"],
        ["низкая", "средняя", "очень высокая"],
        ["2", "4", "more"],
        ["under 18", "18-64", "65+"],
    ],
)
def test_import_knows_the_usual_orders(options):
    rows = [["x", "category"], *([option, "ab"[i % 2]] for i, option in enumerate(options[::-1] * 3))]
    [question] = imported(rows, "cases", category="category", choice=["x"]).questions
    assert (question.ordered, list(question.choices)) == (True, options)


@pytest.mark.parametrize("told", ["Metal=bronze,silver,gold", "bronze; silver; gold"])
def test_ordered_gives_any_other_order(told, cli):
    write_table("t.csv", [["Metal", "category"], ["gold", "a"], ["bronze", "b"], ["silver", "a"]])
    assert (
        "List all the options of metal"
        in cli("import", "kb", "--references", "t.csv", "--category", "category", "--ordered", "Metal").said
    )
    assert (
        "in order: bronze; silver; gold"
        in cli("import", "kb", "--references", "t.csv", "--category", "category", "--ordered", told).said
    )
    assert [kbshell.load("kb").classify([metal]).category for metal in ("bronze", "gold")] == ["b", "a"]


def test_a_later_table_puts_its_new_option_in_its_place():
    kb = imported([["x", "category"], *[["low", "a"], ["high", "b"]] * 2], "cases")
    later = kbshell.import_table(kb.folder, cases=write_table("more.csv", [["x", "category"], ["medium", "a"]])).kb
    assert (later.questions[0].choices, later.classify(["high"]).category) == (("low", "medium", "high"), "b")
    other = kbshell.import_table(kb.folder, cases=write_table("more.csv", [["x", "category"], ["broken", "a"]])).kb
    assert not other.questions[0].ordered


def test_russian_ranges_meet_without_overlap():
    kb = imported([["t", "category"], ["До\xa04", "good"], ["4-6", "fair"], ["выше 6", "poor"]], ranked=GRADES)
    assert [kb.classify([t]).category for t in (3.9, 4, 6, 6.1)] == ["good", "fair", "fair", "poor"]


def test_the_best_grade_does_not_hide_an_answer_at_its_worst(cli):
    ids = "abcdef"
    write_scale("kb", {id: {} for id in ids}, [("good", dict.fromkeys(ids, "yes")), ("poor", dict.fromkeys(ids, "no"))])
    said = cli("consult", "kb", "--answers", "y,y,y,y,y,n").said
    assert "Verdict: good" in said
    assert "Despite the grade, this answer is at its worst: - F? no → yes" in said

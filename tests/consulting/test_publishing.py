"""What leaves a knowledge base names no client, note, path or single case."""

import json
import random
from pathlib import Path

import pytest
from support import DK, imported

import kbshell

SECRETS = ("congested plant", "Overloaded", "Findings and advice for a plant manager")


def test_a_file_made_to_be_sent_has_no_names_notes_or_paths(cli, plant, tmp_path):
    settings = plant / "kb.toml"
    settings.write_text(settings.read_text().replace("title =", "# title ="))
    assert "congested plant" in cli("consult", plant, "--answers", "n,?,n,y,n", "--save", "c.json").out
    cli("consult", plant, "--answers", "n,?,n,y,n")
    assert "congested plant" in cli("why").out
    reports = cli("report").out + cli("report", "c.json").out
    assert kbshell.resume("c.json").kb.source == str(plant)
    plant.rename("moved")
    sent = Path("c.json").read_text() + reports + cli("report").out
    assert [secret for secret in (*SECRETS, str(tmp_path)) if secret in sent] == []
    assert 'described is "poor"' in reports
    assert "(rules.pl, line 3)" in cli("why", "c.json", "--proof").out


@pytest.mark.parametrize(("publish", "shown"), [(["names"], SECRETS[:1]), (["names", "notes"], SECRETS)])
def test_the_expert_may_publish_them(cli, plant, publish, shown):
    settings = plant / "kb.toml"
    settings.write_text(f"publish = {json.dumps(publish)}\n{settings.read_text()}")
    cli("refs", "method", plant, "margin")
    cli("consult", plant, "--answers", "n,?,n,y,n", "--save", "c.json")
    assert tuple(secret for secret in SECRETS if secret in Path("c.json").read_text()) == shown


@pytest.mark.parametrize("seed", range(6))
def test_no_case_shows_through_as_a_typical_one(cli, seed):
    rng, cases = random.Random(seed), []
    for size in (1, 2, 4, 5, 6, 9, 30):
        usual = rng.choices(["yes", "no"], k=10)
        for _ in range(size):
            answers = [answer if rng.random() < 0.85 else rng.choice(["yes", "no"]) for answer in usual]
            cases.append([*answers, round(size + rng.random(), 6), f"size {size}"])
    kb = imported([[*(f"q{q}" for q in range(11)), "category"], *cases], "cases")
    verdicts = [kb.classify(case[:-1]) for case in cases]
    kb.consult().save("c.json")
    typical = json.loads(Path("c.json").read_text())["snapshot"]["references"]
    assert {"size 30"} <= {each["category"] for each in typical} <= {"size 5", "size 6", "size 9", "size 30"}
    for each in typical:
        own = [case for case in cases if case[-1] == each["category"]]
        for q, answer in enumerate(each["answers"][:10]):
            assert answer == DK or sum(case[q] == answer for case in own) >= 5
    shown = str([typical, cli("report", kb.folder).out, *(verdict.why().nearest for verdict in verdicts)])
    assert [case for case in cases if str(case[10]) in shown] == []


def test_a_typical_case_is_never_one_persons_whole_answers():
    rows = [["yes" if q != i else "no" for q in range(7)] for i in range(8)]  # The last is all yes.
    kb = imported([[*"abcdefg", "category"], *([*row, "x"] for row in rows), ["no"] * 7 + ["y"]], "cases")
    [typical] = kb.snapshot["references"]
    assert sorted(typical["answers"]) == [DK, *["yes"] * 6]
    assert kb.classify(["no"] * 7).nearest is None

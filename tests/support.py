"""Knowledge bases for tests: small written ones, and seeded random ones."""

import csv
import itertools
import json
import random
from pathlib import Path

import numpy as np

import kbshell
from kbshell.consulting.edition import Edition
from kbshell.model.categories import Categories
from kbshell.model.definition import Form
from kbshell.model.descriptions import References
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Question
from kbshell.model.rows import Examples, Rows
from kbshell.model.scorecard import Scorecard, slot_offsets
from kbshell.model.system import System
from kbshell.prolog.compiling import compile_rules

ROOT = Path(__file__).resolve().parents[1]
DK = "don't know"


def write_kb(folder, questions, references="", rules="", categories=("x", "y", "z"), extra=""):
    """`questions` maps an id to None for yes/no, a list of options, or a tuple of bands."""
    folder = Path(folder)
    folder.mkdir()
    text = f"format = 1\ncategories = {json.dumps(list(categories))}\n{extra}\n"
    for id, shape in questions.items():
        text += f'[[questions]]\nid = "{id}"\ntext = "{id.capitalize()}?"\n'
        if shape is not None:
            kind, key = ("choice", "options") if isinstance(shape, list) else ("number", "bands")
            text += f'kind = "{kind}"\n{key} = {json.dumps(shape)}\n'
    (folder / "kb.toml").write_text(text)
    (folder / "references.csv").write_text(",".join([*questions, "category"]) + "\n" + references, "utf-8")
    (folder / "rules.pl").write_text(rules, "utf-8")
    return folder


def ruled(rules, references=""):
    """A knowledge base with one question of each kind, and three yes/no ones."""
    questions = {"a": None, "b": None, "c": None, "colour": ["red", "green", "blue"], "size": (10,)}
    folder = Path(f"kb{len(list(Path().glob('kb*')))}")
    return kbshell.load(write_kb(folder, questions, references, rules))


def random_form(rng):
    questions = []
    for q in range(rng.randint(2, 4)):
        kind = rng.choice(["yes/no", "yes/no", "choice", "number"])
        shape = {"choice": {"choices": ("red", "green", "blue")}, "number": {"bands": (2.0,)}}.get(kind, {})
        questions.append(Question(f"q{q}", f"Q{q}?", kind, **shape))
    return Form("random", Categories(("x", "y", "z")[: rng.randint(2, 3)]), Questionnaire(questions))


def random_test(rng, question):
    if rng.random() < 0.15:
        return f"dont_know({question.id})"
    if question.kind == "number":
        variable = f"V{rng.randrange(10**6)}"
        return (
            f"(value({question.id}, {variable}), {variable} {rng.choice(['<', '>=', '>', '=:='])} {rng.choice([2, 3])})"
        )
    option = rng.choice(question.options)
    return f"answer({question.id}, {option})" if question.kind == "choice" else f"{option}({question.id})"


def random_body(rng, questions, findings, depth=2):
    def part():
        return random_body(rng, questions, findings, depth - 1)

    roll = rng.random()
    if not depth or roll < 0.35:
        return rng.choice(findings) if findings and rng.random() < 0.4 else random_test(rng, rng.choice(questions))
    if roll < 0.6:
        return f"({part()}, {part()})"
    if roll < 0.75:
        return f"({part()} ; {part()})"
    return f"(\\+ {part()})" if roll < 0.9 else f"at_least(2, [{part()}, {part()}, {part()}])"


def random_rules(rng, form, must_conclude=False):
    questions, lines = form.questions, []
    findings = []
    for name in ("f1", "f2"):
        lines += [f"{name} :- {random_body(rng, questions, findings)}." for _ in range(rng.randint(1, 2))]
        findings.append(name)
    for kind in ["conclude"] * must_conclude + rng.choices(["conclude", "exclude", "assume", "advice"], k=4):
        body = random_body(rng, questions, findings)
        if kind == "assume":
            q = rng.randrange(1, len(questions))
            answer = rng.choice([*questions[q].options, "dont_know"])
            lines.append(f"assume(q{q}, {answer}) :- {random_body(rng, questions[:q], [], 1)}.")
        elif kind == "advice":
            verdict = rng.choice(["true", f"category({rng.choice(form.categories)})"])
            lines.append(f"advice(tip{rng.randrange(2)}) :- {verdict}, {body}.")
        else:
            lines.append(f"{kind}({rng.choice(form.categories)}) :- {body}.")
    return "\n".join(lines)


def random_scorecard(rng, form):
    """Small points, so that ties are common, and sometimes combination terms."""
    offsets, count = slot_offsets(form.questions), len(form.categories)
    terms = tuple(
        tuple(
            (q, rng.randrange(len(form.questions[q].options) + 1))
            for q in sorted(rng.sample(range(len(form.questions)), rng.randint(2, len(form.questions))))
        )
        for _ in range(rng.choice([0, 0, 3, 6]))
    )
    numbers = np.random.default_rng(rng.randrange(2**32))
    points, bias, term_points = (numbers.integers(-4, 5, (n, count)) for n in (offsets[-1], 1, len(terms)))
    return Scorecard(offsets, points, bias[0], terms, term_points, 1.0)


def random_classifier(seed):
    """A third have no rules, and a sixth have rules only."""
    rng = random.Random(seed)
    form = random_form(rng)
    rules = random_rules(rng, form, must_conclude=seed % 6 == 1) if seed % 3 else ""
    card = None if seed % 6 == 1 else random_scorecard(rng, form)
    nobody = References.none(form.questions), Examples.none(form.questions)
    return Edition(System(form, card, compile_rules(rules, form), *nobody), "random")


def possible_answers(question):
    """Every answer that the random rules and bands can tell apart."""
    return [1.0, 2.0, 2.5, 3.0, 4.0, DK] if question.kind == "number" else [*question.options, DK]


def standard(answer):
    """The one of `possible_answers` that stands for this one."""
    if isinstance(answer, str) or answer in (2, 3):
        return answer
    return 1.0 if answer < 2 else 2.5 if answer < 3 else 4.0


class BruteForce:
    """The outcome of every complete answer set, to check reasoning against."""

    def __init__(self, kb):
        self.ids = [question.id for question in kb.questions]
        self.sets = list(itertools.product(*map(possible_answers, kb.questions)))
        decision = kb.system.decide(Rows.of(kb.questions, self.sets))
        self.outcomes = {
            answers: tuple(kb.categories[c] for c in decision.leading(i)) for i, answers in enumerate(self.sets)
        }

    def completions(self, given):
        fixed = [(self.ids.index(id), standard(answer)) for id, answer in given.items()]
        return [answers for answers in self.sets if all(answers[q] == answer for q, answer in fixed)]

    def reachable(self, given):
        return {self.outcomes[answers] for answers in self.completions(given)}


def outcome_of(verdict):
    return (verdict.category,) if verdict.category else tuple(verdict.tied)


def without(answers, *ids):
    return {id: answer for id, answer in answers.items() if id not in ids}


def consult(consultation, answers):
    """Answer whatever is asked, from a mapping."""
    while question := consultation.next_question():
        consultation.answer(question.id, answers[question.id])
    return consultation


def write_table(name, rows, **dialect):
    with Path(name).open("w", newline="", encoding=dialect.pop("encoding", "utf-8")) as file:
        csv.writer(file, **dialect).writerows(rows)
    return Path(name)


def imported(rows, kind="references", **options):
    """A new knowledge base from rows, of which the first is the header."""
    folder = Path(f"kb{len(list(Path().glob('kb*')))}")
    return kbshell.import_table(folder, **{kind: write_table("table.csv", rows)}, **options).kb


def yes_no_table(count, rows, label, seed=0):
    """Random yes/no rows. `label` gives the category from a list of truth values."""
    rng = random.Random(seed)
    bits = [[rng.random() < 0.5 for _ in range(count)] for _ in range(rows)]
    return [
        [*(f"q{q}" for q in range(count)), "category"],
        *([*("yes" if b else "no" for b in row), label(row)] for row in bits),
    ]


def random_references(seed):
    """Consistent references with arbitrary categories, over questions of every kind."""
    rng = random.Random(seed)
    form = random_form(rng)
    sets = [
        s
        for s in itertools.product(*map(possible_answers, form.questions))
        if set(s) != {DK} and not {2.0, 3.0} & set(s)
    ]
    chosen = rng.sample(sets, min(len(sets), rng.randint(3, 25)))
    shapes = {q.id: {"choice": list(q.choices), "number": (2, 3)}.get(q.kind) for q in form.questions}
    labels = [form.categories[i % len(form.categories)] for i in range(len(chosen))]
    lines = "".join(",".join(map(str, [*answers, label])) + "\n" for answers, label in zip(chosen, labels, strict=True))
    rules = random_rules(rng, form) if seed % 2 else ""
    return write_kb(f"random{seed}", shapes, lines, rules, form.categories), list(zip(chosen, labels, strict=True))


LAPTOP = """\
format = 2
title = "Laptop"
categories = ["dead charger", "VPN down", "bad memory", "overheating"]

[advice]
"VPN down" = "Restart the client."
overheating = "Clean the fan."

[[questions]]
id = "power"
text = "Does it power on?"
normal = "yes"

[[questions]]
id = "remote"
text = "Is the user at home?"

[[questions]]
id = "vpn"
text = "Is the VPN connected?"
normal = "yes"
ask_if = { remote = "yes", power = true }

[[questions]]
id = "crashes"
text = "How often does it crash?"
kind = "choice"
options = ["never", "sometimes", "often"]
ordered = true
normal = "never"
ask_if = { power = "yes" }

[[questions]]
id = "heat"
text = "How hot is it?"
kind = "number"
unit = "°C"
min = 0
max = 110
normal = "<70"
ask_if = { power = "yes" }

[[questions]]
id = "memtest"
text = "Does the memory test fail?"
normal = "no"
cost = 120
ask_if = { power = "yes" }
"""
HEALTHY = {"power": "yes", "remote": "yes", "vpn": "yes", "crashes": "never", "heat": 40, "memtest": "no"}


def laptop(settings=""):
    """A small key with every kind of cell and question key, and tests that pass. `settings` go at the top."""
    folder = Path("laptop")
    folder.mkdir()
    (folder / "kb.toml").write_text(settings + "\n" + LAPTOP, "utf-8")
    header = ",".join([*HEALTHY, "category"])
    (folder / "references.csv").write_text(
        f"{header}\nno,,,,,,dead charger\n,,always no,,,,VPN down\n,,,>=sometimes,,usually yes,bad memory\n"
        ",,,sometimes,>=80,,overheating\n"
    )
    (folder / "tests.csv").write_text(
        f"name,{header}\noff,no,no,,,,,dead charger\nhot,yes,no,,sometimes,90,no,overheating\n"
        "fine,yes,no,,never,30,no,\n"
    )
    return folder

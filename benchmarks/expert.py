"""Knowledge as experts write it: verdicts from descriptions alone, the questions asked, and decision tables.

usage: python benchmarks/expert.py DATA_FOLDER
"""

import csv
import itertools
import math
import random
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from common import SCRATCH
from synthetic import IMPORTS, process

import kbshell
from kbshell.model.chances import chances
from kbshell.model.rows import thinned

FIRST_HIT = ("eligibility", "routing")
SPECIMENS = 10


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def scratch():
    return Path(tempfile.mkdtemp(dir=SCRATCH.name), "kb")


def consulted(kb, row, mode, times=None):
    consultation = kb.consult(mode)
    while True:
        start = time.perf_counter()
        question = consultation.next_question()
        if times is not None:
            times.append(time.perf_counter() - start)
        if question is None:
            return consultation
        consultation.answer(question.id, row[question.id])


def naive_bayes(kb, rows):
    """The peer: the same descriptions' chances, multiplied."""
    references = kb.system.references
    blocks = [np.log(block.clip(1e-9)) for block in chances(kb.form, references.rows)]
    right = 0
    for row in rows:
        states = [question.state(question.read(row[question.id])) for question in kb.questions]
        scores = sum(block[:, state] for block, state in zip(blocks, states, strict=True) if state)
        right += kb.categories[references.categories[np.argmax(scores)]] == row["category"]
    return right / len(rows)


def whole(kb, row):
    return kb.classify({question.id: row[question.id] for question in kb.questions})


def stated_chances(kb, rows):
    """How the chances fare, over the verdicts that have any."""
    verdicts = ((whole(kb, row), row["category"]) for row in rows)
    stated = [
        (v.chances[v.category], v.category == y, v.chances.get(y, 0)) for v, y in verdicts if v.category and v.chances
    ]
    if not stated:
        return "no chances"
    chance, right, own = np.array(stated).T
    loss = -np.log(own.clip(1e-4)).mean()
    return f"{len(stated)} chances, {chance.mean():.1%} stated and {right.mean():.1%} right, log loss {loss:.3f}"


def diagnoses(folder, floor):
    kb, rows = kbshell.load(folder), rows_of(folder / "tests.csv")
    for name in ("tests.csv", "tests-hidden.csv"):
        right = kb.evaluate(folder / name).accuracy
        print(f"{folder.name}, {name}: {right:.1%} right; naive Bayes {naive_bayes(kb, rows_of(folder / name)):.1%}")
        print(f"{folder.name}, {name}: {stated_chances(kb, rows_of(folder / name))}")
    for mode, sample in (("quick", rows), ("settled", rows[::10])):
        times = []
        ends = [consulted(kb, row, mode, times) for row in sample]
        right = np.mean([end.verdict().category == row["category"] for end, row in zip(ends, sample, strict=True)])
        asked, slowest = np.mean([len(end.answers) for end in ends]), np.quantile(times, 0.95) / floor
        agrees = np.mean(
            [end.verdict().outcome == whole(kb, row).outcome for end, row in zip(ends, sample, strict=True)]
        )
        print(
            f"{folder.name}, {mode}: {asked:.1f} questions, {right:.1%} right, {agrees:.1%} agree;",
            f"next question {slowest:.2f} F",
        )
    draft, times = kbshell.draft(shutil.copytree(folder, scratch())), []
    for question in kb.questions[:7]:
        draft.set_reference(2, {question.id: f"sometimes {question.options[0]}"})
        start = time.perf_counter()
        draft.validate()
        times.append(time.perf_counter() - start)
    print(f"{folder.name}: retraining after an edit {np.median(times) / floor:.2f} F")


def worded(answers):
    """A cell for the answers that a category's cases gave: the commonest, until they make up three quarters."""
    counts = Counter(answer for answer in answers if answer != "?")
    named, share = [], 0
    for answer, count in counts.most_common():
        if share < 0.75:
            named, share = [*named, answer], share + count / counts.total()
    return ("" if share >= 0.95 else "usually ") + " | ".join(named) if named else ""


def described_table(path):
    """Half of a table's rows are put into words, and the other half test them. No default was set by these."""
    rows = rows_of(path)
    seen, unseen, folder = rows[::2], rows[1::2], scratch()
    headers = [header for header in rows[0] if header != "category"]
    values = {header: sorted({row[header] for row in rows} - {"?"}) for header in headers}
    headers = [header for header in headers if 1 < len(values[header]) < 12]
    questions = [
        kbshell.Question(f"q{q}", header, "choice", choices=values[header]) for q, header in enumerate(headers)
    ]
    categories = sorted({row["category"] for row in seen})
    draft = kbshell.new(folder, path.stem, categories, questions)
    for category in categories:
        draft.add_reference(category, [worded(row[h] for row in seen if row["category"] == category) for h in headers])
    draft.save()
    kb = kbshell.load(folder)
    tests = [{f"q{q}": row[h] for q, h in enumerate(headers)} | {"category": row["category"]} for row in unseen]
    right = np.mean([kb.classify(list(row.values())[:-1]).category == row["category"] for row in tests])
    print(f"{path.stem}, described: {right:.1%} right; naive Bayes {naive_bayes(kb, tests):.1%}")
    agrees = np.mean([consulted(kb, row, "quick").verdict().outcome == whole(kb, row).outcome for row in tests])
    print(f"{path.stem}, described: quick agrees {agrees:.1%}; {stated_chances(kb, tests)}")


def help_desk(folder):
    kb, (*rows, healthy) = kbshell.load(folder), rows_of(folder / "tests.csv")

    def verdict(row):
        return whole(kb, row)

    def faults(row):
        return {row["category"], *re.findall("also (.*)", row["note"])}

    right = sum(verdict(row).category in faults(row) for row in rows)
    doubles = [row for row in rows if len(faults(row)) > 1]
    named = sum({verdict(row).category, *verdict(row).also} == faults(row) for row in doubles)
    print(
        f"help-desk: {right} of {len(rows)} right; {named} of {len(doubles)} double faults named;",
        f"nothing wrong gives {verdict(healthy).category}",
    )
    dearest = max(kb.questions, key=lambda question: question.cost).id
    for mode in ("quick", "settled"):
        ends = [consulted(kb, row, mode) for row in [*rows, healthy]]
        right = sum(end.verdict().category in faults(row) for end, row in zip(ends, rows, strict=False))
        asked, dear = np.mean([len(end.answers) for end in ends]), sum(dearest in end.answers for end in ends)
        print(f"help-desk, {mode}: {asked:.1f} questions, {right} right; the two-hour test asked {dear} times")


def ants(path):
    """A specimen has one of its genus's states. Where the key has none, it has any, or else is don't know."""
    kb, key, choose = kbshell.import_table(scratch(), path, strict=True).kb, rows_of(path), random.Random(0).choice
    ids = [question.id for question in kb.questions]
    for blank in ("any state", "don't know"):
        alone, exact, asked, kept = 0, 0, [], 0
        for genus in key * SPECIMENS:
            specimen = {
                q.id: choose(genus[q.id].split("; ") if genus[q.id] else q.options if blank == "any state" else ["?"])
                for q in kb.questions
            }
            candidates = {
                other["category"]
                for other in key
                if all(specimen[id] == "?" or not other[id] or specimen[id] in other[id].split("; ") for id in ids)
            }
            verdict, quick = kb.classify(specimen), consulted(kb, specimen, "quick")
            alone += verdict.category == genus["category"]
            exact += verdict.category != genus["category"] and set(verdict.possible) == candidates
            kept += genus["category"] in quick.verdict().outcome.leaders
            asked.append(len(quick.answers))
        print(
            f"ants, blanks as {blank}:",
            f"of {len(asked)}, {alone} get their genus and {exact} their exact candidates;",
            f"quick {np.mean(asked):.1f} questions, {kept} right",
        )


def holds(cell, value):
    """A direct reading of a DMN cell."""
    if cell == "-":
        return True
    if found := re.fullmatch(r"([<>]=?)(\d+)", cell):
        end = int(found[2])
        return (value < end if "<" in cell else value > end) or ("=" in cell and value == end)
    if found := re.fullmatch(r"\[(\d+)\.\.(\d+)([\])])", cell):
        return int(found[1]) <= value < int(found[2]) or (found[3] == "]" and value == int(found[2]))
    return value in cell.split(",")


def decision_table(path):
    table, folder = rows_of(path), scratch()
    kb = kbshell.import_table(folder, path, strict=True, first_hit=path.stem in FIRST_HIT).kb
    headers = [header for header in table[0] if header != "category"]

    def values(header, question):
        ends = {int(end) for row in table for end in re.findall(r"\d+", row[header])}
        numbers = [end + step for end in ends for step in (-1, -0.5, 0, 0.5, 1)]
        return numbers or (question.choices if question.choices else ["true", "false"])

    domains, right = list(map(values, headers, kb.questions, strict=True)), 0
    for answers in itertools.product(*domains):
        hits = (
            row["category"] for row in table if all(holds(row[h], a) for h, a in zip(headers, answers, strict=True))
        )
        right += kb.classify(answers).category == next(hits, None)
    gaps = [problem.message for problem in kbshell.check(folder).warnings if problem.kind == "gap"]
    print(f"{path.stem}: {right} of {math.prod(map(len, domains))} right.", *gaps)


def key_answers(folder: Path) -> None:
    """On each test with a verdict, answered in full."""
    kb = kbshell.load(folder)
    tests = kb.definition.tests
    verdicts = (
        kb.classify(kb.form.questions.answers_in(tests.rows, i)) for i in range(len(tests))[thinned(len(tests), 200)]
    )
    sizes = np.array([(len(v.why().key), len(v.why().answers)) for v in verdicts if v.category])
    (key, reason), most = sizes.mean(axis=0), sizes[:, 0].max()
    print(f"{folder.name}: {key:.1f} key answers, at most {most}; {reason:.1f} answers in the reason")


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    data, floor = Path(sys.argv[1], "expert"), np.median([process(*IMPORTS)[0] for _ in range(5)])
    print(f"F = {floor:.3f} s")
    for path in sorted((data / "decision-tables").glob("*.csv")):
        decision_table(path)
    help_desk(data / "help-desk")
    ants(data / "ants.csv")
    for name in ("child", "pathfinder"):
        diagnoses(data / name, floor)
    for name in ("help-desk", "child", "pathfinder"):
        key_answers(data / name)
    for name in ("audiology", "dermatology", "soybean", "zoo"):
        described_table(data.parent / f"{name}.csv")


if __name__ == "__main__":
    main()

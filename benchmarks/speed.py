"""Speed beside the peers, as ratios within one run: python benchmarks/speed.py DATA_FOLDER [PART ...]

F is the whole-process time of importing the three required libraries.
"""

import itertools
import pickle
import random
import sys
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
from common import tables
from sklearn.linear_model import Perceptron
from synthetic import (
    IMPORTS,
    KBSHELL,
    answers,
    first_question,
    knowledge_base,
    process,
    random_rules,
    timed,
    write_table,
)

import kbshell
from kbshell import vectors
from kbshell.learning.methods import train
from kbshell.model.definition import Method

PEERS = Path(__file__).with_name("peers.py")


def row(work: str, ours: float, theirs: float, unit: str = "s", note: str = "") -> None:
    print(f"| {work} | {ours:.3g} {unit} | {theirs:.3g} {unit} | {ours / theirs:.2f} | {note} |", flush=True)


def start() -> None:
    for name, kb in (("shipped", "production-system"), ("100,000 cases", knowledge_base(40, 6, cases=100_000))):
        first = first_question(kb)
        ours, theirs = zip(*((first_question(kb), process(*IMPORTS)[0]) for _ in range(11)), strict=True)
        row(
            f"start to first question, {name}, against F",
            median(ours),
            median(theirs),
            note=f"first start {first:.2f} s",
        )


def steps() -> None:
    floor, rng = median(process(*IMPORTS)[0] for _ in range(7)), random.Random(0)
    for data in tables("animals", "soybean"):
        kb, times = data.knowledge_base(), {name: [] for name in ("next question", "why", "why not", "retraining")}
        draft = kbshell.draft(kb.folder)
        for given in rng.sample(data.answers(kb), 40):
            consultation = kb.consult()
            while times["next question"].append(timed(consultation.next_question)) or consultation.next_question():
                consultation.answer(id := consultation.next_question().id, given[id])
            times["why"].append(timed(consultation.verdict().why))
            times["why not"].append(timed(consultation.verdict().why_not, rng.choice(kb.categories)))
            draft.add_reference(consultation.verdict().category or kb.categories[0], given | {kb.questions[0].id: "?"})
            times["retraining"].append(timed(lambda revision: revision.problems, draft.revision))
            draft.undo()
        for name, taken in times.items():
            row(f"{name}, {data.name}, 95th percentile, against F", np.percentile(taken, 95), floor)


def wide() -> None:
    kb = kbshell.load(knowledge_base(500, 100, references=100))
    given, taken = dict(zip((q.id for q in kb.questions), answers(1, 500, 100, seed=3)[0][0], strict=True)), []
    consultation = kb.consult()
    while taken.append(timed(consultation.next_question)) or consultation.next_question():
        consultation.answer(id := consultation.next_question().id, given[id])
    row(
        "next question, 500 questions and 100 categories, 95th percentile, against F",
        np.percentile(taken, 95),
        process(*IMPORTS)[0],
    )


def training() -> None:
    (x, y), (unseen, truth) = answers(100_000, 40, 6), answers(20_000, 40, 6, seed=1)
    kb, peer = kbshell.load(knowledge_base(40, 6, cases=100_000)), Perceptron(random_state=0)
    theirs = median(timed(peer.fit, x, y) for _ in range(5))
    verdicts = [each["verdict"] for each in kb.classify_table(write_table(kb.folder / "unseen.csv", unseen))]

    seeds = itertools.count(1)

    def retrain() -> None:
        train(replace(kb.definition, method=Method(seed=next(seeds))))

    for name, work, arguments, right in (
        ("from vectors", vectors.margin, (x, y), vectors.margin(x, y).classify(unseen) == truth),
        ("from answers, with terms and pruning", retrain, (), verdicts == np.char.add("c", truth.astype(str))),
    ):
        note = f"{right.mean():.1%} right, against {peer.score(unseen, truth):.1%}"
        row(
            f"training on 100,000 cases {name}, against Perceptron.fit",
            median(timed(work, *arguments) for _ in range(5)),
            theirs,
            note=note,
        )


def classify() -> None:
    folder = knowledge_base(40, 6, cases=20_000)
    table, out = write_table(folder / "table.csv", answers(1_000_000, 40, 6, seed=2)[0]), folder / "out.csv"
    (folder / "model").write_bytes(pickle.dumps(Perceptron().fit(*answers(20_000, 40, 6))))
    kbshell.load(folder)
    ours, theirs = (
        process(*KBSHELL, "classify", folder, table, "-o", out),
        process(sys.executable, PEERS, "pandas", folder / "model", table, out),
    )
    row("classify 1,000,000 rows, against pandas and scikit-learn", ours[0], theirs[0])
    row("the same, peak memory", ours[1], theirs[1], "MB")


def rules() -> None:
    folder = knowledge_base(40, 6, cases=20_000, rules=50)
    table, out = write_table(folder / "table.csv", answers(100_000, 40, 6, seed=2)[0]), folder / "out.csv"
    program = (
        f"(defglobal ?*said* = (create$))\n(deftemplate row {' '.join(f'(slot q{q})' for q in range(40))})\n"
        + "".join(
            f"(defrule r{n} (row {' '.join(f'(q{q} {answer})' for q, answer in tests)}) "
            f"=> (bind ?*said* (create$ ?*said* {kind}-{target})))\n"
            for n, (kind, target, tests) in enumerate(random_rules(50, 40, 6))
        )
    )
    (folder / "rules.clp").write_text(program)
    kbshell.load(folder)
    ours, theirs = (
        process(*KBSHELL, "classify", folder, table, "-o", out),
        process(sys.executable, PEERS, "clips", folder / "rules.clp", table, out),
    )
    row("classify 100,000 rows with 50 rules, against CLIPS", ours[0], theirs[0])


if __name__ == "__main__":
    print("| work | kbshell | peer | ratio | |\n|---|---|---|---|---|")
    for part in (start, steps, wide, training, classify, rules):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part()

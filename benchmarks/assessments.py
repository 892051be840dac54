"""Scales and parts: python benchmarks/assessments.py EXPERT_FOLDER, which has car.csv and finance-ru.csv."""

import itertools
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from common import SCRATCH, tables

import kbshell

GRADES = ["very good", "good", "fair", "not quite good", "poor", "very poor"]


def reversals(kb: kbshell.KnowledgeBase) -> str:
    """Among all real answer sets, by the direction that the knowledge base infers."""
    ladders = [[a for a in kb.system.scale.ladder(q, each) if a != "don't know"] for q, each in enumerate(kb.questions)]
    levels = [
        kb.system.scale.levels[kb.categories.index(kb.classify(answers).category)]
        for answers in itertools.product(*ladders)
    ]
    steps = [np.diff(np.reshape(levels, list(map(len, ladders))), axis=q) for q in range(len(ladders))]
    return f"{sum((each < 0).sum() for each in steps)} reversals in {sum(each.size for each in steps):,} steps"


def scales() -> None:
    [car], right, grades = tables("car"), 0, ["unacc", "acc", "good", "vgood"]

    def imported(data):
        path = data.write()
        return kbshell.import_table(path.with_name("kb"), cases=path, category="class", ranked=grades).kb

    for train, test in car.folds():
        rows = imported(train).classify_table(test.write())
        right += sum(row["verdict"] == row["class"] for row in rows)
    print(f"car: {right / len(car.rows):.1%} right, {reversals(imported(car))}")
    table = Path(sys.argv[1], "finance-ru.csv")
    column, *grades = (line.partition(";")[0] for line in table.read_text("utf-8").splitlines())
    kb = kbshell.import_table(Path(SCRATCH.name, "finance"), references=table, category=column, ranked=grades).kb
    print(f"finance-ru: {len(kb.misses)} references missed, {reversals(kb)}")


def write_whole(parts: int, size: int) -> Path:
    """Each grade's reference has one more fifth of its yes/no answers unfavourable."""
    folder, rng = Path(SCRATCH.name, f"whole-{parts}-{size}"), random.Random(0)
    settings = f"format = 2\nranked = true\ncategories = {GRADES}\n"
    for name in (f"part{p}" for p in range(parts)):
        ids = [f"{name}_{q}" for q in range(size)]
        fails_from = [rng.randint(1, 5) if q >= 5 else q + 1 for q in range(size)]
        rows = ([*("no" if c >= start else "yes" for start in fails_from), grade] for c, grade in enumerate(GRADES))
        (folder / name).mkdir(parents=True)
        (folder / name / "kb.toml").write_text(
            settings + "".join(f'[[questions]]\nid = "{id}"\ntext = "{id}?"\n' for id in ids)
        )
        (folder / name / "references.csv").write_text("\n".join(map(",".join, [[*ids, "category"], *rows])))
    names = [f"part{p}" for p in range(parts)]
    (folder / "kb.toml").write_text(
        settings + "".join(f'[[questions]]\nid = "{id}"\nkind = "verdict"\nof = "{id}"\n' for id in names)
    )
    (folder / "references.csv").write_text(
        "\n".join(map(",".join, [[*names, "category"], *([grade] * (parts + 1) for grade in GRADES)]))
    )
    return folder


def seconds(work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def speed(parts: int, size: int) -> None:
    """A step is an answer, its save, the next question and the estimate of how many are left, as at the prompt."""
    floor = statistics.median(
        seconds(lambda: subprocess.run([sys.executable, "-c", "import numpy, prompt_toolkit, pyswip"], check=True))
        for _ in range(5)
    )
    kb, rng, steps, plans = kbshell.load(write_whole(parts, size)), random.Random(0), [], []
    for share in (0.3, 0.5, 0.7):
        consultation = kb.consult()
        consultation.save(later=True)

        def step(consultation=consultation, share=share):
            consultation.answer(consultation.next_question().id, rng.random() < share)
            consultation.next_question() and consultation.outlook()

        while consultation.next_question():
            steps.append(seconds(step))
        plans.append(seconds(consultation.verdict().improve))
    slow = np.quantile(steps, 0.95)
    print(
        f"{parts} parts of {size}: next question {slow:.4f} s = {slow / floor:.2f} F at the 95th percentile, ", end=""
    )
    print(f"at worst {max(steps) / floor:.2f} F; improve at worst {max(plans):.2f} s; F = {floor:.3f} s")


if __name__ == "__main__":
    scales()
    for shape in ((3, 5), (10, 30), (2, 300)):
        speed(*shape)

"""Seeded knowledge bases of any size, and measuring whole processes."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pexpect
from common import SCRATCH

KBSHELL = [sys.executable, "-m", "kbshell"]


def answers(rows: int, questions: int, categories: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Values 0, 0.5 and 1. Each category has its own chance of a yes per question, and 5% are don't know."""
    chances = np.random.default_rng(0).beta(2, 2, (categories, questions)).astype(np.float32)
    rng = np.random.default_rng(seed + 1)
    y = rng.permutation(rows) % categories
    x = (rng.random((rows, questions), np.float32) < chances[y]).astype(np.float32)
    x[rng.random(x.shape, np.float32) < 0.05] = 0.5
    return x, y


def write_table(path: Path, x: np.ndarray, y: np.ndarray | None = None) -> Path:
    words = np.array(["no", "?", "yes"], object)
    with path.open("w") as file:
        file.write(",".join([f"q{q}" for q in range(x.shape[1])] + ["category"] * (y is not None)) + "\n")
        for start in range(0, len(x), 10_000):
            cells = words[(2 * x[start : start + 10_000]).astype(int)]
            if y is not None:
                cells = np.column_stack([cells, [f"c{c}" for c in y[start : start + 10_000]]])
            file.writelines(",".join(row) + "\n" for row in cells.tolist())
    return path


def random_rules(count: int, questions: int, categories: int) -> list[tuple[str, str, list[tuple[int, str]]]]:
    """(kind, target, tests): mostly advice, and some rules that exclude or conclude."""
    rng, rules = random.Random(0), []
    for number in range(count):
        kind = {0: "conclude", 1: "exclude", 2: "exclude"}.get(number % 10, "advice")
        size = (6 if kind == "conclude" else 4) + len(str(count)) ** 2 // 3 - 1
        tests = [(q, rng.choice(["yes", "no"])) for q in rng.sample(range(questions), size)]
        rules.append((kind, f"tip{number}" if kind == "advice" else f"c{rng.randrange(categories)}", tests))
    return rules


def knowledge_base(questions: int, categories: int, references: int = 0, cases: int = 0, rules: int = 0) -> Path:
    folder = Path(tempfile.mkdtemp(dir=SCRATCH.name))
    names = ", ".join(f'"c{c}"' for c in range(categories))
    asked = "".join(f'[[questions]]\nid = "q{q}"\ntext = "Question {q}?"\n' for q in range(questions))
    (folder / "kb.toml").write_text(f"format = 1\ncategories = [{names}]\n{asked}")
    write_table(folder / "references.csv", *answers(references, questions, categories, seed=7))
    write_table(folder / "cases.csv", *answers(cases, questions, categories))
    clauses = (
        f"{kind}({target}) :- {', '.join(f'{answer}(q{q})' for q, answer in tests)}.\n"
        for kind, target, tests in random_rules(rules, questions, categories)
    )
    (folder / "rules.pl").write_text("".join(clauses))
    return folder


_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, status)
"""


IMPORTS = (sys.executable, "-c", "import numpy, prompt_toolkit, pyswip")
"""Its whole-process time is F, the unit of the figures for speed."""


def process(*command: object) -> tuple[float, float]:
    """A whole process's seconds and peak megabytes. A small parent starts it, since a child inherits the peak."""
    result = subprocess.run([sys.executable, "-S", "-c", _MEASURE, *map(str, command)], capture_output=True, text=True)
    seconds, megabytes, status = map(float, result.stdout.split())
    if os.waitstatus_to_exitcode(int(status)) not in (0, 1) or "Traceback" in result.stderr:
        raise RuntimeError(result.stderr)
    return seconds, megabytes


def timed(work, *arguments) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def first_question(kb: object) -> float:
    start = time.perf_counter()
    child = pexpect.spawn(KBSHELL[0], [*KBSHELL[1:], "consult", str(kb)], timeout=120)
    child.expect(r"\x1b\[6n")  # The prompt is up, and asks where the cursor is.
    elapsed = time.perf_counter() - start
    child.close(force=True)
    return elapsed

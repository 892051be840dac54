"""The usual large size, and ten times each part in turn: python benchmarks/scale.py [PART ...]"""

import random
import sys

import numpy as np
from synthetic import KBSHELL, answers, first_question, knowledge_base, process, timed

import kbshell

USUAL = {"questions": 200, "categories": 50, "references": 1_000, "cases": 100_000, "rules": 1_000}


def measure(name: str, sizes: dict[str, int]) -> None:
    folder = knowledge_base(**sizes)
    (first, memory), second = process(*KBSHELL, "train", folder, "--json"), first_question(folder)
    kb = kbshell.load(folder)
    values = answers(1, sizes["questions"], sizes["categories"], seed=3)[0][0]
    given, consultation, steps = dict(zip((q.id for q in kb.questions), values, strict=True)), kb.consult(), []
    while len(steps) < 40 and (steps.append(timed(consultation.next_question)) or consultation.next_question()):
        consultation.answer(id := consultation.next_question().id, given[id])
    verdict = kb.classify(given)
    why, why_not = timed(verdict.why), timed(verdict.why_not, random.Random(0).choice(kb.categories))
    figures = [first, second, np.percentile(steps, 95), why, why_not]
    print(f"| {name} | {memory:.0f} | " + " | ".join(f"{seconds:.2f}" for seconds in figures) + " |", flush=True)


if __name__ == "__main__":
    print("| size | peak MB | train | start again | next question | why | why not |\n" + "|---" * 7 + "|")
    for name, sizes in ({"usual": USUAL} | {part: USUAL | {part: 10 * size} for part, size in USUAL.items()}).items():
        if name in sys.argv[1:] or not sys.argv[1:]:
            measure(name if name == "usual" else f"{sizes[name]:,} {name}", sizes)

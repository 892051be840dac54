"""Scales and hierarchies for tests: written ones, and seeded random ones."""

import itertools
import random
from pathlib import Path

import tomlkit
from support import DK, write_table

GRADES = ["good", "fair", "poor"]
SIZES = ["s", "m", "l"]


def write_scale(folder, questions, references=(), **settings):
    """`questions` maps ids to their keys. A reference is a category with its cells by id. A setting of None is left
    out."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    entries = [{"id": id, "text": f"{id.capitalize()}?", **keys} for id, keys in questions.items()]
    written = {"format": 2, "categories": GRADES, "ranked": True, **settings, "questions": entries}
    (folder / "kb.toml").write_text(tomlkit.dumps({k: v for k, v in written.items() if v is not None}), "utf-8")
    rows = ([*(cells.get(id, "") for id in questions), category] for category, cells in references)
    write_table(folder / "references.csv", [[*questions, "category"], *rows])
    return folder


def part(folder, **keys):
    return {"kind": "verdict", "of": folder, **keys}


def by_points(*cuts):
    return {"learning": {"method": "points", "cuts": list(cuts)}}


POOL = {
    "a": ({"better": "yes"}, ["no", "yes"]),
    "b": ({"better": "no"}, ["yes", "no"]),
    "c": ({"kind": "choice", "options": SIZES, "ordered": True, "better": "higher"}, SIZES),
    "d": ({"kind": "number", "bands": [5], "better": "lower"}, [7.0, 3.0]),
    "e": ({"better": "yes", "fixed": True}, ["no", "yes"]),
    "f": ({"better": "yes"}, ["no", "yes"]),
}
"""Questions that random parts share, each with its answers from the worst to the best."""


def random_hierarchy(folder, rng, depth=2):
    """Its references are taken from a random weighted sum, and there may be a cap. A part may have points instead."""
    ids = rng.sample(sorted(POOL), rng.randint(0, 1) if depth else rng.randint(2, 3))
    questions, ladders = {id: dict(POOL[id][0]) for id in ids}, {id: POOL[id][1] for id in ids}
    for name in ("left", "right") if depth else ():
        random_hierarchy(Path(folder, name), rng, rng.randrange(depth))
        questions[name], ladders[name] = part(name), GRADES[::-1]
    if not depth and rng.random() < 0.3:
        for id in ids:
            options = questions[id].get("options") or ([3.0, 7.0] if id == "d" else ["yes", "no"])
            questions[id]["points"] = [ladders[id][::-1].index(option) for option in options]
        return write_scale(folder, questions, **by_points(1, 2))
    weights = {id: rng.random() + 0.1 for id in ladders}

    def grade(answers):
        height = sum(weights[id] * ladders[id].index(a) / (len(ladders[id]) - 1) for id, a in answers.items())
        return GRADES[2 - min(2, int(3 * height / sum(weights.values())))]

    every = every_set(ladders)
    references = [(grade(each), each) for each in (every[0], every[-1], *rng.sample(every[1:-1], 2))]
    capped = rng.choice(sorted(ladders))
    return write_scale(folder, questions, references + [("fair", {capped: ladders[capped][0]})] * rng.randint(0, 1))


def every_set(answers_by_id):
    return [dict(zip(answers_by_id, each, strict=True)) for each in itertools.product(*answers_by_id.values())]


def some_sets(kb, seed, count, dont_know=0.0):
    rng = random.Random(seed)
    return [
        {q.id: DK if rng.random() < dont_know else rng.choice(POOL[q.id][1]) for q in kb.questions}
        for _ in range(count)
    ]


def reversals(kb, ladders):
    """The one-step changes up a ladder that lower the grade. The first grade is the best."""
    grades = {tuple(each.values()): kb.classify(each).category for each in every_set(ladders)}
    found = []
    for answers, (q, ladder) in itertools.product(grades, enumerate(ladders.values())):
        for better in ladder[ladder.index(answers[q]) + 1 :][:1]:
            before, after = grades[answers], grades[(*answers[:q], better, *answers[q + 1 :])]
            if before and after and kb.categories.index(after) > kb.categories.index(before):
                found.append((answers, q))
    return found

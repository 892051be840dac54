"""Accuracy with don't-knows, and how well the chances hold: python benchmarks/doubt.py DATA_FOLDER

The peers are trained on each row once whole, and four times with up to half of its answers hidden.
"""

import numpy as np
from common import Data, one_hot, report, tables
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

HIDDEN, DRAWS, COPIES = 0.3, 5, 4
LEAST_CHANCE = 1e-4
"""Log loss counts no chance as smaller, such as that of a category which training never saw."""
BINS = 10


def judged(chances: list[dict[str, float]], labels: np.ndarray) -> np.ndarray:
    """Per row: whether the likeliest category is right, its chance, and the log loss."""
    rows = zip(chances, labels, strict=True)
    return np.array(
        [[max(c, key=c.get) == y, max(c.values()), -np.log(max(c.get(y, 0), LEAST_CHANCE))] for c, y in rows]
    )


def calibration_error(rows: np.ndarray) -> float:
    """The mean gap in points between the stated chance and being right, over tenths of the chance."""
    bins = np.minimum(rows[:, 1] * BINS, BINS - 1).astype(int)
    return 100 * np.abs(np.bincount(bins, rows[:, 0] - rows[:, 1])).sum() / len(rows)


def measure(data: Data) -> dict[tuple[str, str], np.ndarray]:
    found: dict[tuple[str, str], list[np.ndarray]] = {}
    for train, whole in data.folds():
        kb = train.knowledge_base()
        copies = train.joined(*(train.hidden(0, seed, most=0.5) for seed in range(COPIES)))
        first, *more = (whole.hidden(HIDDEN, COPIES + seed) for seed in range(DRAWS))
        tests = whole.joined(first, *more)
        x, unseen, _ = one_hot(copies, tests)
        chances = {"kbshell": [kb.classify(answers).chances or {"": 0.0} for answers in tests.answers(kb)]}
        for name, peer in (
            ("logistic", LogisticRegression(max_iter=1000)),
            ("forest", RandomForestClassifier(random_state=0)),
        ):
            peer.fit(x, copies.labels)
            chances[name] = [dict(zip(peer.classes_, row, strict=True)) for row in peer.predict_proba(unseen)]
        for name, each in chances.items():
            rows = judged(each, tests.labels)
            found.setdefault((name, "whole"), []).append(rows[: len(whole.rows)])
            found.setdefault((name, "hidden"), []).append(rows[len(whole.rows) :])
    return {key: np.vstack(parts) for key, parts in found.items()}


if __name__ == "__main__":
    results = {data.name: measure(data) for data in tables() if not data.is_references}
    keys = [(name, rows) for rows in ("whole", "hidden") for name in ("kbshell", "logistic", "forest")]
    for title, figure, decimals in (
        ("right", lambda rows: 100 * rows[:, 0].mean(), 1),
        ("log loss", lambda rows: rows[:, 2].mean(), 3),
        ("calibration error", calibration_error, 1),
    ):
        print(f"\n{title}")
        report(list(map(", ".join, keys)), {t: [figure(r[key]) for key in keys] for t, r in results.items()}, decimals)

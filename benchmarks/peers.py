"""The peers' side of the classify benchmarks, as a data scientist would write it. speed.py runs these."""

import csv
import pickle
import sys
from pathlib import Path

import numpy as np


def with_pandas(model_file: str, table: str, output: str) -> None:
    """The same columns as kbshell's, from a trained scikit-learn model."""
    import pandas as pd

    model, frame = pickle.loads(Path(model_file).read_bytes()), pd.read_csv(table, dtype="category")
    x = np.column_stack([frame[name].map({"yes": 1.0, "no": 0.0, "?": 0.5}).to_numpy(np.float32) for name in frame])
    scores, unknown = model.decision_function(x), x == 0.5
    best, names = scores.argmax(axis=1), frame.columns.to_numpy()
    leads = scores.max(axis=1, keepdims=True) - scores
    shaky = np.zeros(len(x), bool)
    for c, weights in enumerate(model.coef_):
        swing = unknown[best == c] @ (np.abs(weights - model.coef_).T / 2)
        shaky[best == c] = ((leads[best == c] <= swing) & (swing > 0)).any(axis=1)
    hinges = np.full(len(x), "", object)
    hinges[shaky] = ["; ".join(names[row]) for row in unknown[shaky]]
    tied = np.where((leads == 0).sum(axis=1) > 1, "tie", "")
    frame.assign(verdict=model.classes_[best], tied=tied, hinges_on=hinges, problem="").to_csv(output, index=False)


def with_clips(rules_file: str, table: str, output: str) -> None:
    """Only the rules: CLIPS computes neither scores nor the don't-knows that matter."""
    import clips

    engine = clips.Environment()
    engine.load(rules_file)
    with Path(table).open() as source, Path(output).open("w", newline="") as target:
        rows, writer = csv.reader(source), csv.writer(target)
        writer.writerow([*(header := next(rows)), "fired"])
        # One call a row is the fastest of the ways tried: assert-string and clipspy's fact objects are slower.
        slots = " ".join(f"({name} (nth$ {n} ?cells))" for n, name in enumerate(header, 1))
        engine.build(
            f"(deffunction fired (?row) (reset) (bind ?cells (explode$ ?row)) (assert (row {slots})) (run) ?*said*)"
        )
        for row in rows:
            writer.writerow([*row, "; ".join(engine.call("fired", " ".join(row).replace("?", "unknown")))])


if __name__ == "__main__":
    {"pandas": with_pandas, "clips": with_clips}[sys.argv[1]](*sys.argv[2:])

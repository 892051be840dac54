"""Accuracy of the default method beside scikit-learn's: python benchmarks/accuracy.py DATA_FOLDER"""

import itertools
import random
from functools import partial

import numpy as np
from common import Data, one_hot, report, tables
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.tree import DecisionTreeClassifier

import kbshell

PEERS = {
    "Perceptron": Perceptron,
    "logistic": partial(LogisticRegression, max_iter=1000),
    "CART": DecisionTreeClassifier,
    "random forest": RandomForestClassifier,
}


def accuracies(data: Data) -> list[float]:
    right = np.zeros(1 + len(PEERS))
    for train, test in data.folds():
        kb = train.knowledge_base()
        x, unseen, _ = one_hot(train, test)
        ours = [kb.classify(answers).category for answers in test.answers(kb)]
        theirs = [peer(random_state=0).fit(x, train.labels).predict(unseen) for peer in PEERS.values()]
        right += [(np.array(verdicts) == test.labels).sum() for verdicts in (ours, *theirs)]
    return list(100 * right / len(data.rows))


def robustness(data: Data) -> None:
    kb, rng = data.knowledge_base(), random.Random(0)
    flip = {"yes": "no", "no": "yes"}
    noisy = [[flip[cell] if rng.random() < 0.1 else cell for cell in row[:-1]] + row[-1:] for row in data.rows * 200]
    results = list(kb.classify_table(Data("noisy", data.header, noisy).write()))
    right = sum(row["verdict"] == row["category"] for row in results) / len(results)
    reproduced = len(data.rows) - len(kb.misses)
    print(f"\n{data.name}: {reproduced} of {len(data.rows)} references reproduced, {right:.1%} right with 10% flipped")


def ranked_scale() -> None:
    kb = kbshell.load("production-system", method="graded")
    better = [["no", "?", "yes"] if favourable else ["yes", "?", "no"] for favourable in (1, 0, 1, 0, 1)]
    verdicts = {
        levels: kb.classify([order[level] for order, level in zip(better, levels, strict=True)])
        for levels in itertools.product(range(3), repeat=5)
    }
    grade = {levels: kb.categories.index(v.category) for levels, v in verdicts.items() if v.category}
    steps = [(low, (*low[:q], low[q] + 1, *low[q + 1 :])) for low in grade for q in range(5)]
    worse = sum(grade[high] > grade[low] for low, high in steps if high in grade)
    ties = sum(bool(verdict.tied) for verdict in verdicts.values())
    print(f"ranked scale ({kb.method}): {6 - len(kb.misses)} of 6 reproduced, {ties} ties, {worse} reversals")


if __name__ == "__main__":
    found = tables()
    report(["kbshell", *PEERS], {data.name: accuracies(data) for data in found if not data.is_references})
    for data in found:
        if data.is_references:
            robustness(data)
    ranked_scale()

"""The length of reasons, and learned rules beside CART and RIPPER: python benchmarks/explanations.py DATA_FOLDER"""

import time
import warnings
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
from common import Data, one_hot, report, tables
from sklearn.tree import DecisionTreeClassifier
from wittgenstein import RIPPER

from kbshell.model.rows import Rows
from kbshell.prolog.compiling import compile_rules

COLUMNS = [
    "reason %",
    "rules",
    "CART leaves",
    "RIPPER rules",
    "length",
    "CART depth",
    "right",
    "CART right",
    "RIPPER right",
    "ms",
    "CART ms",
    "RIPPER ms",
]


def timed(work):
    start = time.perf_counter()
    return work(), 1000 * (time.perf_counter() - start)


def ripper(train: Data) -> list[tuple[str, RIPPER]]:
    """RIPPER tells two classes apart, so as in Cohen's paper it takes them in turn, the rarest first."""
    frame, models = pd.DataFrame(train.rows, columns=train.header), []
    for name, _ in Counter(train.labels).most_common()[:0:-1]:
        models.append((name, model := RIPPER(random_state=0)))
        model.fit(frame.iloc[:, :-1], frame.iloc[:, -1] == name, pos_class=True)
        frame = frame[frame.iloc[:, -1] != name]
    return models


def first_true(kb, prolog: str, answers: list) -> list[str | None]:
    """For each answer set, the category of the first rule that is true as the answers stand."""
    rules, questions = compile_rules(prolog, kb.form), kb.form.questions
    rows = Rows.of(questions, list(map(questions.read, answers)))
    holds = replace(kb.system, rules=rules).truth(rows, None).holds(rules.conclusions).surely
    return [kb.categories[rules.conclusions[each.argmax()].target] if each.any() else None for each in holds.T]


def measure_fold(train: Data, test: Data) -> list[float]:
    kb, commonest = train.knowledge_base(), Counter(train.labels).most_common(1)[0][0]
    answers = test.answers(kb)
    assert len(kb.definition.cases) + len(kb.definition.references)  # Read now, since the peers get parsed rows too.
    learned, ours = timed(kb.learned_rules)
    reasons = [len(kb.classify(each).why().answers) for each in answers[:: 1 + len(answers) // 40]]
    by_rules = np.array([category or commonest for category in first_true(kb, learned.prolog, answers)])

    x, unseen, _ = one_hot(train, test)
    tree, cart = timed(lambda: DecisionTreeClassifier(random_state=0).fit(x, train.labels))
    leaves = np.unique(tree.apply(x), return_index=True)[1]

    # RIPPER holds out a third of the rows, so it can't learn from one row per category.
    models, theirs = ([], np.nan) if train.is_references else timed(lambda: ripper(train))
    lacking = 0 if models else np.nan
    by_ripper = np.full(len(test.rows), commonest, object)
    for name, model in reversed(models):
        by_ripper[np.array(model.predict(pd.DataFrame(test.rows, columns=test.header).iloc[:, :-1]), bool)] = name
    return [
        100 * np.mean(reasons) / (len(train.header) - 1),
        *(len(learned.rules), len(leaves), sum(len(model.ruleset_.rules) for _, model in models) + lacking),
        *(
            np.mean([len(rule.conditions) for rule in learned.rules]),
            tree.decision_path(x[leaves]).sum() / len(leaves) - 1,
        ),
        *(100 * np.mean(verdicts == test.labels) for verdicts in (by_rules, tree.predict(unseen))),
        100 * np.mean(by_ripper == test.labels) + lacking,
        *(ours, cart, theirs),
    ]


if __name__ == "__main__":
    warnings.showwarning = lambda *_, **__: None  # RIPPER calls this itself, for every rare category.
    report(
        COLUMNS, {data.name: list(np.mean([measure_fold(*fold) for fold in data.folds()], axis=0)) for data in tables()}
    )

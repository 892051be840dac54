"""Questions asked, beside CART's: python benchmarks/questions.py DATA_FOLDER

Held-out rows are replayed through the public API, at most 100 of each fold.
"""

import numpy as np
from common import Data, one_hot, report, tables
from sklearn.tree import DecisionTreeClassifier

COLUMNS = [
    "settled %",
    "quick %",
    "CART %",
    "settled agrees",
    "quick agrees",
    "quick stated",
    "quick right",
    "CART right",
]
stated: list[tuple[float, bool]] = []


def replay(kb, mode, answers):
    consultation = kb.consult(mode)
    while question := consultation.next_question():
        consultation.answer(question.id, answers[question.id])
    return len(consultation.asked), consultation.verdict()


def measure(data: Data) -> list[float]:
    results, size = [], len(data.header) - 1
    for train, test in data.folds():
        test = test.part(np.random.default_rng(0).permutation(len(test.rows))[:100])
        kb = train.knowledge_base()
        x, unseen, owners = one_hot(train, test)
        tree = DecisionTreeClassifier(random_state=0).fit(x, train.labels)
        paths = zip(tree.decision_path(unseen), tree.predict(unseen), strict=True)
        for answers, label, (path, by_tree) in zip(test.answers(kb), test.labels, paths, strict=True):
            whole = kb.classify(answers).category
            (long, settled), (short, quick) = replay(kb, "settled", answers), replay(kb, "quick", answers)
            stated.append((quick.confidence, quick.category == whole))
            by_cart = len(set(owners[tree.tree_.feature[path.indices[:-1]]]))
            shares = [long / size, short / size, by_cart / size]
            agreements = [settled.category == whole, quick.category == whole, quick.confidence]
            results.append([*shares, *agreements, quick.category == label, by_tree == label])
    return list(100 * np.mean(results, axis=0))


if __name__ == "__main__":
    report(COLUMNS, {data.name: measure(data) for data in tables()})
    confidence, agreed = np.array(stated).T
    print("\n| stated | rows | mean stated | agreed |\n|---|---|---|---|")
    for low, high in ((0, 0.98), (0.98, 0.99), (0.99, 1), (1, 2)):
        if (part := (confidence >= low) & (confidence < high)).any():
            print(f"| from {low:.0%} | {part.sum()} | {confidence[part].mean():.1%} | {agreed[part].mean():.1%} |")

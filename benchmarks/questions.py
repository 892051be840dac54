"""Questions asked, beside CART's: python benchmarks/questions.py DATA_FOLDER

Held-out rows are replayed through the public API, at most 100 of each fold.
"""

import tempfile
from pathlib import Path

import numpy as np
from common import SCRATCH, Data, one_hot, report, tables
from sklearn.tree import DecisionTreeClassifier

import kbshell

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
            if quick.calibrated:
                stated.append((quick.confidence, quick.category == whole))
            by_cart = len(set(owners[tree.tree_.feature[path.indices[:-1]]]))
            shares = [long / size, short / size, by_cart / size]
            agreements = [settled.category == whole, quick.category == whole, quick.confidence]
            results.append([*shares, *agreements, quick.category == label, by_tree == label])
    return list(100 * np.mean(results, axis=0))


def agreement(kb, answer_sets) -> np.ndarray:
    """Per answer set, whether quick mode gives the whole questionnaire's result, and the share that it asks."""
    runs = ((*replay(kb, "quick", answers), kb.classify(answers)) for answers in answer_sets)
    return np.array([[quick.outcome == whole.outcome, asked / len(kb.questions)] for asked, quick, whole in runs])


def with_references(categories, questions, references, ranked=False):
    folder = Path(tempfile.mkdtemp(dir=SCRATCH.name), "kb")
    draft = kbshell.new(folder, "references", categories, questions, ranked=ranked)
    for category, answers in references:
        draft.add_reference(str(category), answers)
    draft.save()
    return kbshell.load(folder)


def from_references(data: Data) -> list[float]:
    """With one, and then three, random training rows of each category as the only references."""
    results, random = [], np.random.default_rng(0)
    for count in (1, 3):
        runs = []
        for train, test in data.folds():
            distinct = random.permutation(np.unique([row[:-1] for row in train.rows], axis=0, return_index=True)[1])
            chosen = [distinct[train.labels[distinct] == label][:count] for label in np.unique(train.labels)]
            full, examples = train.knowledge_base(), train.part(np.concatenate(chosen))
            kb = with_references(
                full.categories, full.questions, zip(examples.labels, examples.answers(full), strict=True)
            )
            runs.append(agreement(kb, test.part(random.permutation(len(test.rows))[:100]).answers(full)))
        results += list(100 * np.vstack(runs).mean(axis=0))
    return results


def on_a_scale(questions: int, options: int, grades: int) -> list[float]:
    """One reference a grade, from all best to all worst, and evenly random answers: real ones, then with don't know."""
    random, names = np.random.default_rng(0), [f"level {o}" for o in range(options)]
    asked = [kbshell.Question(f"q{q}", f"Q{q}", "choice", choices=names, ordered=True) for q in range(questions)]
    levels = (np.linspace(0, options - 1, grades)[:, None] + np.linspace(0.01, 0.99, questions)).astype(int)
    references = {f"grade {g}": [names[level] for level in row] for g, row in enumerate(levels)}
    kb, results = with_references(list(references), asked, references.items(), ranked=True), []
    for answers in (names, [*names, "?"]):
        sets = [{q.id: str(random.choice(answers)) for q in asked} for _ in range(300)]
        results += list(100 * agreement(kb, sets).mean(axis=0))
    return results


if __name__ == "__main__":
    with_cases = [data for data in tables() if not data.is_references]
    report(COLUMNS, {data.name: measure(data) for data in with_cases})
    print()
    report(["one: agrees", "asks %", "three: agrees", "asks % "], {d.name: from_references(d) for d in with_cases})
    print()
    shapes = {
        "{} questions, {} options, {} grades".format(*s): on_a_scale(*s) for s in ((8, 3, 4), (15, 5, 6), (30, 2, 5))
    }
    report(["real answers: agrees", "asks %", "with don't know: agrees", "asks % "], shapes)
    confidence, agreed = np.array(stated).T
    print("\n| stated | rows | mean stated | agreed |\n|---|---|---|---|")
    for low, high in ((0, 0.98), (0.98, 0.99), (0.99, 1), (1, 2)):
        if (part := (confidence >= low) & (confidence < high)).any():
            print(f"| from {low:.0%} | {part.sum()} | {confidence[part].mean():.1%} | {agreed[part].mean():.1%} |")

"""Training in words."""

from collections.abc import Sequence

from kbshell.errors import counted, rows_phrase
from kbshell.knowledge_base import KnowledgeBase
from kbshell.model.training import Presentation, Training
from kbshell.presentation.document import Document, Heading, Table, Text, figure

_MOST_MISSES = 10


def training_document(kb: KnowledgeBase) -> Document:
    training = kb.training
    if training is None:
        return [Text(f"{kb.title} has rules only, so there is nothing to train.")]
    columns = [*training.inputs, *(["bias"] if any(training.bias) else [])]
    weights = [[*row, bias][: len(columns)] for row, bias in zip(training.weights, training.bias, strict=True)]
    return [
        Heading(kb.title, main=True),
        Text(summary_sentence(training), tone="plain" if training.converged else "warning"),
        Heading("Weights"),
        Table(
            ["category", *columns],
            [[name, *map(figure, row)] for name, row in zip(kb.categories, weights, strict=True)],
        ),
        *cautions_document(kb),
    ]


def summary_sentence(training: Training) -> str:
    work = f"{counted(training.passes, 'pass', 'passes')} and {counted(training.corrections, 'correction')}"
    if not training.passes:
        return f"The {training.method} method learns in one step."
    if training.method in ("margin", "graded"):
        return f"The {training.method} method made {work}."
    return (
        f"The {training.method} method {'converged' if training.converged else 'did not converge, and stopped'} "
        f"after {work}."
    )


def cautions_document(kb: KnowledgeBase) -> Document:
    """Where training couldn't do as the expert said."""
    document = off_scale_document(kb.training.off_scale if kb.training else [])
    if kb.misses:
        document.append(Heading(f"{counted(len(kb.misses), 'reference')} in references.csv not reproduced"))
    document += [
        Text(miss.sentence(kb.method), marker="-", depth=1, tone="warning") for miss in kb.misses[:_MOST_MISSES]
    ]
    if rest := [miss.row for miss in kb.misses[_MOST_MISSES:]]:
        document.append(Text(f"and {rows_phrase(rest)}", depth=2))
    if not all(miss.overridden for miss in kb.misses):
        document.append(Text("The margin method can learn any references that don't contradict each other.", depth=1))
    return document


def off_scale_document(rows: list[int]) -> Document:
    text = (
        f"No single score puts the references in the order of the scale: see {rows_phrase(rows)} of references.csv. "
        "So the margin method is used, with which a better answer may give a worse grade."
    )
    return [Text(text, tone="warning")] if rows else []


def presentation_document(step: Presentation, categories: Sequence[str], inputs: Sequence[str]) -> Document:
    """One step of classic training as the textbook prints it: weights, scores and corrections."""

    def correction(c: int) -> str:
        return "- c·x" if c in step.lowered else "+ c·x" if step.lowered and c == step.category else ""

    rows = [
        [name, *map(figure, step.weights[c]), figure(step.scores[c]), correction(c)]
        for c, name in enumerate(categories)
    ]
    result = "corrected" if step.lowered else "no correction"
    return [
        Heading(f"Pass {step.pass_number}, a reference of {categories[step.category]}: {result}"),
        Table(["", *inputs, "score", "change"], [["x", *map(figure, step.inputs), "", ""], *rows]),
    ]

"""Training in words."""

from collections.abc import Sequence

from kbshell.consulting.knowledge_base import KnowledgeBase
from kbshell.model.training import Presentation, Training
from kbshell.presentation.document import Document, Heading, Table, Text, figure, remark, warning
from kbshell.presentation.language import later, rows_phrase, say, say_n
from kbshell.presentation.wording.answer_words import and_more, asked, with_unit

_MOST_MISSES = 10
_MOST_DIRECTIONS = 30


def training_document(kb: KnowledgeBase) -> Document:
    training = kb.training
    if training is None:
        nothing = (
            later("{title} is strict, so there is nothing to train.")
            if kb.method == "strict"
            else later("{title} has points written by hand, so there is nothing to train.")
            if kb.method == "points"
            else later("{title} only shows its parts, so there is nothing to train.")
            if kb.system.only_shows_parts
            else later("{title} has rules only, so there is nothing to train.")
        )
        return [Text(say(nothing, title=kb.title)), *cautions_document(kb)]
    columns = [*training.inputs, *([say("bias")] if any(training.bias) else [])]
    weights = [[*row, bias][: len(columns)] for row, bias in zip(training.weights, training.bias, strict=True)]
    return [
        Heading(kb.title, main=True),
        Text(summary_sentence(training), tone="plain" if training.converged else "warning"),
        *scale_document(kb),
        Heading(say("Weights")),
        Table(
            [say("category"), *columns],
            [[name, *map(figure, row)] for name, row in zip(kb.categories, weights, strict=True)],
        ),
        *cautions_document(kb),
    ]


def scale_document(kb: KnowledgeBase) -> Document:
    """What is taken to be better, since the expert may have meant otherwise."""
    if (scale := kb.system.scale) is None:
        return []
    lines: Document = []
    for q, question in enumerate(kb.system.questions):
        if question.of:
            continue
        best = say("neither end") if question.ladder else say("its options have no order; import takes --ordered")
        if ladder := scale.ladder(q, question):
            best = (
                (say("more") if scale.directions[q] > 0 else say("less"))
                if question.takes_numbers
                else with_unit(question, ladder[-1])
            )
        lines.append(Text(asked(question), best, marker="-", depth=1))
    if not lines:
        return []
    return [
        Heading(say("The best grade is {grade:quoted}, and the better answers are", grade=kb.categories[scale.best])),
        *lines[:_MOST_DIRECTIONS],
        *and_more(len(lines) - _MOST_DIRECTIONS, depth=2),
        remark(say("If that is wrong, set `best`, or a question's `better`, in kb.toml.")),
    ]


def summary_sentence(training: Training) -> str:
    if not training.passes:
        summary = later("The {method} method learns in one step.")
    elif training.method in ("margin", "graded"):
        summary = later("The {method} method made {passes} and {corrections}.")
    elif training.converged:
        summary = later("The {method} method converged after {passes} and {corrections}.")
    else:
        summary = later("The {method} method did not converge, and stopped after {passes} and {corrections}.")
    passes = say_n("{n:,} pass", "{n:,} passes", training.passes)
    corrections = say_n("{n:,} correction", "{n:,} corrections", training.corrections)
    return say(summary, method=training.method, passes=passes, corrections=corrections)


def cautions_document(kb: KnowledgeBase) -> Document:
    """Where training couldn't do as the expert said."""
    document = off_scale_document(kb.training.learned_off_scale if kb.training else [])
    if kb.misses:
        document.append(
            Heading(
                say_n(
                    "{n:,} reference in references.csv not reproduced",
                    "{n:,} references in references.csv not reproduced",
                    len(kb.misses),
                )
            )
        )
    document += [
        Text(str(miss.message(kb.method)), marker="-", depth=1, tone="warning") for miss in kb.misses[:_MOST_MISSES]
    ]
    if rest := [miss.row for miss in kb.misses[_MOST_MISSES:]]:
        document.append(Text(say("and {rows}", rows=rows_phrase(rest)), depth=2))
    if kb.training and any(miss.cause == "not learned" for miss in kb.misses):
        document.append(
            Text(say("The margin method can learn any references that don't contradict each other."), depth=1)
        )
    return document


def off_scale_document(rows: list[int]) -> Document:
    text = later(
        "No single score puts the references in the order of the scale: see {rows} of references.csv. "
        "So the margin method is used, with which a better answer may give a worse grade."
    )
    return [warning(say(text, rows=rows_phrase(rows)))] if rows else []


def presentation_document(step: Presentation, categories: Sequence[str], inputs: Sequence[str]) -> Document:
    """One step of classic training as the textbook prints it: weights, scores and corrections."""

    def correction(c: int) -> str:
        return "- c·x" if c in step.lowered else "+ c·x" if step.lowered and c == step.category else ""

    rows = [
        [name, *map(figure, step.weights[c]), figure(step.scores[c]), correction(c)]
        for c, name in enumerate(categories)
    ]
    title = (
        later("Pass {number}, a reference of {category}: corrected")
        if step.lowered
        else later("Pass {number}, a reference of {category}: no correction")
    )
    return [
        Heading(say(title, number=step.pass_number, category=categories[step.category])),
        Table(["", *inputs, say("score"), say("added")], [["x", *map(figure, step.inputs), "", ""], *rows]),
    ]

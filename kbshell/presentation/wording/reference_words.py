"""References in words: the one nearest to a verdict, and all of them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from kbshell.consulting.verdict import Verdict
from kbshell.explaining.explanation import Nearest
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Answer
from kbshell.model.references import Reference
from kbshell.model.system import TYPICAL
from kbshell.presentation.document import Document, Heading, Text, remark
from kbshell.presentation.language import say, say_n, sentences
from kbshell.presentation.wording.answer_words import and_more, answered, asked, cell_words

_MOST_LISTED = 8
"""A reference that says no more than this is short, and is shown as a list."""


def reference_title(name: str, category: str) -> str:
    name = say("typical case") if name == TYPICAL else name
    return f"{name} ({category})" if name not in ("", category) else category


def nearest_document(verdict: Verdict, nearest: Nearest) -> Document:
    """The answers in bold are the respondent's."""
    name, count = reference_title(nearest.name, nearest.category), len(nearest.differences)
    if nearest.fits and verdict.by_references:
        title = say("The answers fit the reference: {name}", name=name)
        if not nearest.says:
            return [Heading(title), Text(say("It is the default, for answers that fit nothing else."), depth=1)]
        return [Heading(title), *_compared(verdict, nearest.says if len(nearest.says) <= _MOST_LISTED else {})]
    if count:
        differs = say_n("It differs in {n:,} answer:", "It differs in {n:,} answers:", count)
    elif nearest.distance:
        differs = say("None of the answers that it has differs.")
    else:
        differs = say("No answer that was given differs from it.")
    title = say("Nearest reference: {name}", name=name)
    return [Heading(title), Text(differs, depth=1), *_compared(verdict, nearest.differences)]


def _compared(verdict: Verdict, cells: Mapping[str, Answer]) -> Document:
    document: Document = []
    given = verdict.counted | verdict.answers | {each.question: each.answer for each in verdict.assumed}
    for id, cell in list(cells.items())[:_MOST_LISTED]:
        question = verdict.form.questions.named(id)
        theirs = say("(the reference says {cell})", cell=cell_words(question, cell))
        line = answered(question, given.get(id), aside=theirs)
        document.append(replace(line, stress=say("doesn't apply")) if id in verdict.not_applicable else line)
    return document + and_more(len(cells) - _MOST_LISTED, depth=2)


def references_in_words(questions: Questionnaire, references: list[Reference]) -> Document:
    """Where they are long, what most of them say is said once."""
    usual = _usual_cells(references)
    document: Document = []
    if usual:
        document += [Heading(say("Unless a reference says otherwise")), *_cells_document(questions, usual)]
    for reference in references:
        own = {id: cell for id, cell in reference.answers.items() if cell != usual.get(id, "")}
        priority = reference.priority is not None and say("Priority {number:g}.", number=reference.priority)
        document += [
            Heading(reference_title(reference.name, reference.category)),
            *_cells_document(questions, own),
            remark(sentences(say("Row {number}.", number=reference.row), priority, reference.note)),
        ]
    return document


def _usual_cells(references: list[Reference]) -> dict[str, Answer]:
    if not references or all(sum(cell != "" for cell in r.answers.values()) <= _MOST_LISTED for r in references):
        return {}
    commonest = {id: Counter(r.answers[id] for r in references).most_common(1)[0] for id in references[0].answers}
    return {id: cell for id, (cell, count) in commonest.items() if cell != "" and count > max(2, len(references) / 2)}


def _cells_document(questions: Questionnaire, cells: Mapping[str, Answer]) -> Document:
    said = [(asked(questions.named(id)), cell_words(questions.named(id), cell)) for id, cell in cells.items()]
    if len(said) > _MOST_LISTED:
        return [Text("; ".join(f"{question} {cell}" for question, cell in said), depth=1)]
    return [Text(question, cell, marker="-", depth=1) for question, cell in said]

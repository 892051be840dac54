"""The expert's report on a knowledge base."""

from dataclasses import replace

import numpy as np

from kbshell.analysis.checking import Check
from kbshell.consulting.knowledge_base import KnowledgeBase
from kbshell.model.points import points_by_state
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import UNKNOWN, Question
from kbshell.model.references import each_reference
from kbshell.model.system import System
from kbshell.model.training import Training
from kbshell.presentation.document import Contents, Curve, Document, Facts, Fold, Heading, HeatMap, Table, Text, remark
from kbshell.presentation.language import say, sentences
from kbshell.presentation.wording.answer_words import asked, cell_words, with_unit
from kbshell.presentation.wording.editing_words import check_document
from kbshell.presentation.wording.inquiry_words import source_document
from kbshell.presentation.wording.points_words import points_words
from kbshell.presentation.wording.reference_words import references_in_words
from kbshell.presentation.wording.training_words import summary_sentence

_WEIGHTIEST = 3
_MOST_UNFOLDED_WEIGHTS = 200


def knowledge_base_report(kb: KnowledgeBase, check: Check) -> Document:
    facts = {
        say("Categories, ranked") if kb.system.form.categories.ranked else say("Categories"): ", ".join(kb.categories),
        say("Method"): kb.method,
        say("Cases"): f"{len(kb.definition.cases):,}",
        say("Fingerprint"): kb.fingerprint,
    }
    source, training = kb.system.rules.source, kb.training
    sections: dict[str, Document] = {
        say("References"): references_in_words(
            kb.system.form.questions, each_reference(kb.system.form, kb.definition.references)
        ),
        say("Check"): check_document(replace(check, proposals=[])),
        say("Questions"): _questions(kb.system.form.questions),
        say("Advice"): [Table([say("Category"), say("Advice")], kb.system.form.advice)]
        if kb.system.form.advice
        else [],
        say("Rules"): source_document(source) if source.strip() else [],
        say("Weights"): [*_weightiest(kb.system), *_all_weights(training, kb.categories)] if training else [],
        say("Training"): _training(training) if training else [],
    }
    document: Document = [Facts(facts), Contents([title for title in sections if sections[title]])]
    for title, section in sections.items():
        document += [Heading(title, main=True), *section] if section else []
    return document


def _questions(questions: Questionnaire) -> Document:
    def about(question: Question) -> str:
        premises = [
            f"{asked(questions.named(id))} {cell_words(questions.named(id), cell)}" for id, cell in question.ask_if
        ]
        only_if = premises and say("Asked only after: {premises:clauses}.", premises=premises)
        return sentences(question.text, f"({question.id})", question.help, only_if)

    def takes(question: Question) -> str:
        labels = [with_unit(question, question.label(state)) for state in question.real_states]
        normal = question.normal and say("(normally {cell})", cell=cell_words(question, question.normal))
        if question.points:
            earned = points_by_state(question)[1:].tolist()
            labels = [f"{label} ({points_words(points)})" for label, points in zip(labels, earned, strict=True)]
        return sentences(say("{answers:clauses 40}", answers=labels), normal)

    return [Table([say("Question"), say("Answers")], [[about(question), takes(question)] for question in questions])]


def _weightiest(system: System) -> Document:
    """Per category, the answers that add most to its score beside the others'. On a scale that is only its ends."""
    card, questions, names = system.scorecard, system.questions, system.categories
    assert card
    answers = [(q, state) for q, question in enumerate(questions) for state in question.real_states]
    gains = np.array([card.points_by_state(q)[state] - card.points_by_state(q)[UNKNOWN] for q, state in answers])
    above_others = gains - gains.mean(axis=1, keepdims=True)
    if system.is_described and not system.has_cases:  # What the expert never named has only chance weights.
        named = system.references.rows.blocks(questions, lambda q, cell: cell.states(questions[q]))
        owners = system.references.categories[:, None] == np.arange(len(names))
        above_others *= np.array([named[q][:, state] @ owners for q, state in answers])

    def for_category(c: int) -> str:
        best = (
            answers[i] for i in np.argsort(-above_others[:, c], kind="stable")[:_WEIGHTIEST] if above_others[i, c] > 0
        )
        return "; ".join(
            f"{asked(questions[q])} {with_unit(questions[q], questions[q].label(state))}" for q, state in best
        )

    shown = (0, len(names) - 1) if names.ranked else range(len(names))
    return [Table([say("Category"), say("What counts most for it")], [[names[c], for_category(c)] for c in shown])]


def _all_weights(training: Training, categories: list[str]) -> Document:
    weights = dict(zip(training.inputs, zip(*training.weights, strict=True), strict=True))
    if any(training.bias):
        weights[say("bias")] = tuple(training.bias)
    document: Document = [
        remark(say("In each row, blue speaks more for a category than for the others, and orange less."), depth=0),
        HeatMap(categories, weights, apart=say("bias")),
    ]
    count = len(weights) * len(categories)
    return document if count <= _MOST_UNFOLDED_WEIGHTS else [Fold(say("All {n:,} weights", n=count), document)]


def _training(training: Training) -> Document:
    curve = [Curve(say("Corrections in each pass"), training.curve)] if training.curve[1:] else []
    return [Text(summary_sentence(training)), *curve]

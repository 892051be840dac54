"""The content of the two reports: on a consultation, and on a knowledge base."""

from kbshell.analysis.checking import Check
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.knowledge_base import KnowledgeBase
from kbshell.consulting.resuming import Today
from kbshell.consulting.verdict import Verdict
from kbshell.model.definition import Definition
from kbshell.model.references import each_reference
from kbshell.model.training import Training
from kbshell.presentation.document import Curve, Document, Facts, Heading, HeatMap, Table, Text, remark
from kbshell.presentation.language import listed, say, say_n
from kbshell.presentation.wording.answer_words import answer_set, with_unit
from kbshell.presentation.wording.consultation_words import today_document, when
from kbshell.presentation.wording.editing_words import check_document
from kbshell.presentation.wording.explanation_words import why_document
from kbshell.presentation.wording.inquiry_words import (
    contributions_document,
    route_document,
    source_document,
    what_if_document,
)
from kbshell.presentation.wording.training_words import summary_sentence
from kbshell.presentation.wording.verdict_words import verdict_document


def consultation_report(consultation: Consultation, changed: Today | None = None) -> Document:
    """It is made to be sent, so it has only what the knowledge base publishes."""
    verdict, kb, notes = consultation.published().verdict(), consultation.kb, consultation.notes
    facts = {
        say("Subject"): consultation.subject,
        say("Date"): when(consultation),
        say("Knowledge base"): kb.fingerprint,
    }
    answers = [
        [consultation.question(id).text, with_unit(consultation.question(id), answer), notes.get(id, "")]
        for id, answer in verdict.answers.items()
    ]
    header = [say("Question"), say("Answer"), say("Note")][: 3 if notes else 2]
    document: Document = [
        Facts({name: value for name, value in facts.items() if value}),
        *today_document(changed, for_owner=False),
        *verdict_document(verdict, with_nearest=False),
        *full_why_document(verdict),
        *_what_would_change(verdict),
        Heading(say("The answers"), main=True),
        Table(header, [row[: len(header)] for row in answers]),
    ]
    if unasked := len(kb.questions) - len(answers):
        document.append(remark(say_n("Not asked: {n:,} question.", "Not asked: {n:,} questions.", unasked), depth=0))
    return document


def full_why_document(verdict: Verdict) -> Document:
    """With the points of each answer, where there are any."""
    if not verdict.scores or verdict.no_verdict:
        return why_document(verdict)
    return why_document(verdict) + contributions_document(verdict.form.questions, verdict.contributions())


def _what_would_change(verdict: Verdict) -> Document:
    title = say("What would change the result")
    if verdict.provisional:
        return [Heading(title, main=True), Text(say("The questions that weren't asked could still change it."))]
    changes = verdict.what_ifs()
    document = what_if_document(verdict, changes, title)
    if verdict.scores and verdict.category and not changes:
        document += route_document(verdict, verdict.why_not(verdict.contributions().rival))
    return document


def knowledge_base_report(kb: KnowledgeBase, check: Check) -> Document:
    facts = {
        say("Categories, ranked") if kb.form.categories.ranked else say("Categories"): ", ".join(kb.categories),
        say("Method"): kb.method,
        say("Cases"): f"{len(kb.definition.cases):,}",
        say("Fingerprint"): kb.fingerprint,
    }
    questions = [
        [q.id, f"{q.text} {q.help}".strip(), listed(map(q.label, q.real_states), "or", most=40)] for q in kb.questions
    ]
    return [
        Facts(facts),
        Heading(say("Questions"), main=True),
        Table([say("Id"), say("Question"), say("Answers")], questions),
        *_references(kb.definition),
        *(_training(kb.training, kb.categories) if kb.training else []),
        Heading(say("Rules"), main=True),
        *source_document(kb.system.rules.source),
        Heading(say("Check"), main=True),
        *check_document(check),
    ]


def _references(definition: Definition) -> Document:
    rows = [
        [
            str(r.row),
            r.category,
            ": ".join(filter(None, [r.name, r.note])),
            answer_set(definition.form.questions, r.answers),
        ]
        for r in each_reference(definition.form, definition.references)
    ]
    header = [say("Row"), say("Category"), say("Name and note"), say("Answers")]
    return [Heading(say("References"), main=True), Table(header, rows)] if rows else []


def _training(training: Training, categories: list[str]) -> Document:
    weights = dict(zip(training.inputs, zip(*training.weights, strict=True), strict=True))
    if any(training.bias):
        weights[say("bias")] = tuple(training.bias)
    return [
        Heading(say("Weights"), main=True),
        remark(say("In each row, blue speaks more for a category than for the others, and orange less."), depth=0),
        HeatMap(categories, weights, apart=say("bias")),
        Heading(say("Training"), main=True),
        Text(summary_sentence(training)),
        *([Curve(say("Corrections in each pass"), training.curve)] if training.curve[1:] else []),
    ]

"""The content of the two reports: on a consultation, and on a knowledge base."""

from kbshell.analysis.checking import Check
from kbshell.authoring.draft import Reference
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.resuming import Today
from kbshell.consulting.verdict import Verdict
from kbshell.errors import counted, listed
from kbshell.knowledge_base import KnowledgeBase
from kbshell.model.questions import Question
from kbshell.presentation.document import Curve, Document, Facts, Heading, HeatMap, Table, Text
from kbshell.presentation.wording import inquiry_words
from kbshell.presentation.wording.editing_words import answer_set, check_document
from kbshell.presentation.wording.explanation_words import why_document
from kbshell.presentation.wording.training_words import summary_sentence
from kbshell.presentation.wording.verdict_words import today_document, verdict_document, when


def consultation_report(consultation: Consultation, changed: Today | None = None) -> Document:
    """It is made to be sent, so it has only what the knowledge base publishes."""
    verdict, kb = consultation.published().verdict(), consultation.kb
    facts = {"Subject": consultation.subject, "Date": when(consultation), "Knowledge base": kb.fingerprint}
    answers = [
        [consultation.question(id).text, consultation.question(id).write(answer), consultation.notes.get(id, "")]
        for id, answer in verdict.answers.items()
    ]
    header = ["Question", "Answer", "Note"][: 3 if consultation.notes else 2]
    unasked = len(kb.questions) - len(answers)
    return [
        Facts({name: value for name, value in facts.items() if value}),
        *today_document(changed, for_owner=False),
        *verdict_document(verdict, with_nearest=False),
        *why_document(verdict),
        *(
            inquiry_words.contributions_document(kb.form, verdict.contributions())
            if verdict.scores and not verdict.no_verdict
            else []
        ),
        *_what_would_change(verdict),
        Heading("The answers", main=True),
        Table(header, [row[: len(header)] for row in answers]),
        *([Text(f"Not asked: {counted(unasked, 'question')}.", tone="quiet")] if unasked else []),
    ]


def _what_would_change(verdict: Verdict) -> Document:
    title = "What would change the result"
    if verdict.provisional:
        return [Heading(title, main=True), Text("The questions that weren't asked could still change it.")]
    changes = verdict.what_ifs()
    document = inquiry_words.what_if_document(verdict, changes, title)
    if verdict.scores and verdict.category and not changes:
        document += inquiry_words.route_document(verdict, verdict.why_not(verdict.contributions().rival))
    return document


def knowledge_base_report(kb: KnowledgeBase, references: list[Reference], check: Check) -> Document:
    order = ", ranked" if kb.form.ranked else ""
    facts = {
        f"Categories{order}": ", ".join(kb.categories),
        "Method": kb.method,
        "Cases": f"{len(kb.definition.cases):,}",
    }
    document: Document = [
        Facts(facts | {"Fingerprint": kb.fingerprint}),
        Heading("Questions", main=True),
        Table(["Id", "Question", "Answers"], [[q.id, f"{q.text} {q.help}".strip(), _takes(q)] for q in kb.questions]),
    ]
    if references:
        rows = [
            [str(r.row), r.category, ": ".join(filter(None, [r.name, r.note])), answer_set(kb.form, r.answers)]
            for r in references
        ]
        document += [Heading("References", main=True), Table(["Row", "Category", "Name and note", "Answers"], rows)]
    if training := kb.training:
        weights = dict(zip(training.inputs, zip(*training.weights, strict=True), strict=True))
        document += [
            Heading("Weights", main=True),
            Text("In each row, blue speaks more for a category than for the others, and orange less.", tone="quiet"),
            HeatMap(kb.categories, weights | ({"bias": tuple(training.bias)} if any(training.bias) else {})),
            Heading("Training", main=True),
            Text(summary_sentence(training)),
            *([Curve("Corrections in each pass", training.curve)] if training.curve[1:] else []),
        ]
    source = kb.system.rules.source
    return [
        *document,
        Heading("Rules", main=True),
        *inquiry_words.source_document(source),
        Heading("Check", main=True),
        *check_document(check),
    ]


def _takes(question: Question) -> str:
    return listed(map(question.label, question.real_states), "or", most=40)

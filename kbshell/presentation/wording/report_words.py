"""A client's report on a consultation."""

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.resuming import Today
from kbshell.consulting.verdict import Verdict
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Document, Facts, Heading, Table, remark
from kbshell.presentation.language import say, say_n, sentences
from kbshell.presentation.wording.answer_words import and_more, with_unit
from kbshell.presentation.wording.change_words import changes_document
from kbshell.presentation.wording.consultation_words import today_document, when
from kbshell.presentation.wording.verdict_words import verdict_document

_MOST_CHANGES = 6


def consultation_report(consultation: Consultation, changed: Today | None = None) -> Document:
    """It is made to be sent, so it has only what the knowledge base publishes, and nothing that takes its files to
    understand."""
    verdict, kb, notes = consultation.published().verdict(), consultation.kb, consultation.notes
    facts = {say("Subject"): consultation.subject, say("Date"): when(consultation)}
    answers = [
        [consultation.question(id).text, with_unit(consultation.question(id), answer), notes.get(id, "")]
        for id, answer in verdict.answers.items()
        if id not in verdict.not_applicable or id in notes
    ]
    header = [say("Question"), say("Answer"), say("Note")][: 3 if notes else 2]
    unasked = len(kb.questions) - len(verdict.answers)
    small_print = sentences(
        unasked and say_n("Not asked: {n:,} question.", "Not asked: {n:,} questions.", unasked),
        say("Version of the knowledge base: {fingerprint}.", fingerprint=kb.fingerprint),
    )
    return [
        Facts({name: value for name, value in facts.items() if value}),
        *today_document(changed, for_owner=False),
        *verdict_document(verdict, in_full=True),
        *_what_would_change(verdict),
        Heading(say("The answers"), main=True),
        Table(header, [row[: len(header)] for row in answers]),
        remark(small_print, depth=0),
    ]


def _what_would_change(verdict: Verdict) -> Document:
    """Real answers that would give another verdict outright, unless the verdict has listed its turning points."""
    if verdict.provisional or verdict.turning_points or verdict.possible or not verdict.category:
        return []
    changes = [each for each in verdict.what_ifs() if each.category and each.answer != DONT_KNOW and not each.quirk]
    ids = list(dict.fromkeys(each.question for each in changes))
    shown = changes_document(verdict, [each for each in changes if each.question in ids[:_MOST_CHANGES]])
    title = Heading(say("What would change the result"), main=True)
    return [title, *shown, *and_more(len(ids) - _MOST_CHANGES, depth=2)] if changes else []

"""A client's report on a consultation."""

from collections.abc import Sequence

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.resuming import Today
from kbshell.consulting.verdict import Verdict
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Document, Facts, Heading, Table, Text, remark
from kbshell.presentation.language import say, say_n, sentences
from kbshell.presentation.wording.answer_words import and_more, with_unit
from kbshell.presentation.wording.change_words import changes_document
from kbshell.presentation.wording.consultation_words import part_path, today_document, when
from kbshell.presentation.wording.gist_words import findings_document, key_document
from kbshell.presentation.wording.improvement_words import has_plan, improvement_document, plan_document
from kbshell.presentation.wording.part_words import part_heading
from kbshell.presentation.wording.points_words import total_sentence
from kbshell.presentation.wording.verdict_words import verdict_document

_MOST_CHANGES = 6


def consultation_report(consultation: Consultation, changed: Today | None = None) -> Document:
    """It is made to be sent, so it has only what the knowledge base publishes, and nothing that takes its files to
    understand."""
    verdict, kb = consultation.published().verdict(), consultation.kb
    facts = {say("Subject"): consultation.subject, say("Date"): when(consultation)}
    unasked = len(kb.questions) - len(verdict.answers)
    small_print = sentences(
        unasked and say_n("Not asked: {n:,} question.", "Not asked: {n:,} questions.", unasked),
        say("Version of the knowledge base: {fingerprint}.", fingerprint=kb.fingerprint),
    )
    return [
        Facts({name: value for name, value in facts.items() if value}),
        *today_document(changed, for_owner=False),
        *verdict_document(verdict, in_full=True, with_plan=False),
        *(improvement_document(verdict) if has_plan(verdict) else _what_would_change(verdict)),
        *_each_part(verdict),
        Heading(say("The answers"), main=True),
        *_answers(consultation, verdict),
        remark(small_print, depth=0),
    ]


def _each_part(verdict: Verdict) -> Document:
    """Where the whole has no grade, its plan is only for one part, so the others have theirs here."""
    planned = verdict.improve().of if has_plan(verdict) else ""
    document: Document = []
    for path, (title, part) in verdict.every_part().items():
        document.append(part_heading(title, part))
        document += [Text(total_sentence(part))] if part.cuts else []
        document += [*key_document(part), *findings_document(part, with_advice=False), *map(Text, part.advice)]
        if planned not in ("", path) and has_plan(part) and part.category:
            document += plan_document(part)
    return document


def _answers(consultation: Consultation, verdict: Verdict) -> Document:
    notes, tables = consultation.notes, dict[str, list[Sequence[str]]]()
    header = [say("Question"), say("Answer"), say("Note")][: 3 if notes else 2]
    for id, answer in verdict.answers.items():
        if id not in verdict.not_applicable or id in notes:
            question = consultation.question(id)
            row = [question.text, with_unit(question, answer), notes.get(id, "")]
            tables.setdefault(part_path(consultation, question), []).append(row[: len(header)])
    return [Table([part or header[0], *header[1:]], rows) for part, rows in tables.items()]


def _what_would_change(verdict: Verdict) -> Document:
    """Real answers that would give another verdict outright, unless the verdict has listed its turning points."""
    if verdict.provisional or verdict.turning_points or verdict.possible or not verdict.category:
        return []
    changes = [each for each in verdict.what_ifs() if each.category and each.answer != DONT_KNOW and not each.quirk]
    ids = list(dict.fromkeys(each.question for each in changes))
    shown = changes_document(verdict, [each for each in changes if each.question in ids[:_MOST_CHANGES]])
    title = Heading(say("What would change the result"), main=True)
    return [title, *shown, *and_more(len(ids) - _MOST_CHANGES, depth=2)] if changes else []

"""kbshell why and rules."""

import shlex
import sys
from argparse import Namespace
from typing import Any

from kbshell.cli.common import give
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.resuming import resume, saved_consultations, today
from kbshell.consulting.verdict import Verdict
from kbshell.errors import Error
from kbshell.knowledge_base import load
from kbshell.presentation.document import Document, Heading, Text, harmless
from kbshell.presentation.wording import inquiry_words
from kbshell.presentation.wording.explanation_words import why_document
from kbshell.presentation.wording.verdict_words import answers_document, today_document, verdict_document, when
from kbshell.terminal.drawing import show, tell
from kbshell.terminal.prompt_commands import split_change


def saved(file: str | None) -> Consultation:
    """The saved consultation named, or the latest that is finished."""
    latest = [] if file else [listing.file for listing in saved_consultations() if listing.finished][-1:]
    if not file and not latest:
        raise Error("There is no finished consultation yet. Run kbshell consult first.")
    return resume(file or latest[0])


def _unfinished(consultation: Consultation) -> str:
    """What to tell the user, if it stopped short of a verdict."""
    if not (consultation.next_question() and consultation.verdict().provisional):
        return ""
    path = shlex.quote(str(consultation.path))
    return f"That consultation has no verdict yet. Finish it with: kbshell consult --resume {path}"


def finished(consultation: Consultation) -> Verdict:
    if message := _unfinished(consultation):
        raise Error(message)
    return consultation.verdict()


def why(options: Namespace) -> None:
    consultation = saved(options.file)
    changed, unfinished = today(consultation), _unfinished(consultation)
    about = ", ".join(filter(None, [consultation.subject, when(consultation)]))
    document: Document = [Heading(consultation.kb.title, main=True), Text(about), *today_document(changed)]
    document += answers_document(consultation)
    if asked := _other_question(options, consultation):
        key, data, document = asked
        show(today_document(changed), sys.stderr)
    elif unfinished:
        key, data = "why_asked", consultation.why_asked()
        document += [Heading(f"Next: {consultation.question(data.question).text}")]
        document += inquiry_words.purpose_document(consultation.kb.form, data)
        tell(unfinished)
    else:
        key, data = "why", (verdict := consultation.verdict()).why()
        document += verdict_document(verdict, with_nearest=False) + why_document(verdict)
    known = {"category": None, "answers": consultation.answers}
    give(
        options,
        lambda: (known if unfinished else consultation.as_dict()) | {key: data, "today": changed},
        lambda: document,
    )


def _other_question(options: Namespace, consultation: Consultation) -> tuple[str, Any, Document] | None:
    """The JSON key, the data and the words for a question other than plain why."""
    form, inquiry = consultation.kb.form, consultation.inquiry()
    data: Any
    if options.why_not is not None:
        data = (verdict := finished(consultation)).why_not(options.why_not)
        return "why_not", data, inquiry_words.why_not_document(verdict, data)
    if options.what_if is not None:
        verdict = finished(consultation)
        data = [verdict.what_if(*split_change(" ".join(options.what_if)))] if options.what_if else verdict.what_ifs()
        return "what_if", data, inquiry_words.what_if_document(verdict, data)
    if options.scores is not None:
        data = finished(consultation).contributions(options.scores)
        return "contributions", data, inquiry_words.contributions_document(form, data)
    if options.how is not None or options.trace:
        data = inquiry.trace() if options.trace else inquiry.how(options.how)
        return "trace" if options.trace else "how", data, inquiry_words.how_document(form, data)
    if options.prove is not None:
        return "solutions", (data := inquiry.prove(options.prove)), inquiry_words.solutions_document(form, data)
    source = consultation.kb.system.rules.source
    return ("rules", source, inquiry_words.source_document(source)) if options.rules else None


def rules(options: Namespace) -> None:
    kb = load(options.kb)
    if kb.training is None:
        raise Error(f"{options.kb} has no references or cases to learn rules from.")
    learned = kb.learned_rules()
    if options.prolog and not options.json:
        show(inquiry_words.left_out_document(learned), sys.stderr)
        print(harmless(learned.prolog), end="")
    else:
        give(
            options,
            lambda: {"rules": learned.rules, "left_out": learned.left_out},
            lambda: inquiry_words.learned_document(learned),
        )

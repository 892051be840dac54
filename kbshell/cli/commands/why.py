"""kbshell why."""

import sys
from collections.abc import Callable
from typing import Any

import click

from kbshell.cli.options import at_most_one, json_option, language_option, with_options
from kbshell.cli.output import give, unfinished
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.listing import latest_finished
from kbshell.consulting.resuming import Today, resume, today
from kbshell.errors import Error
from kbshell.presentation.document import Document, Heading, Text, remark
from kbshell.presentation.inquiry_table import INQUIRIES, WHY, WHY_ASKED, Inquiry
from kbshell.presentation.language import say, sentences
from kbshell.presentation.wording.consultation_words import answers_document, today_document, when
from kbshell.presentation.wording.verdict_words import verdict_document
from kbshell.speaking import speak
from kbshell.terminal.drawing import show, tell
from kbshell.terminal.prompts import Objection

_FLAGGED = [inquiry for inquiry in INQUIRIES if inquiry.flag]


def _inquiry_options[Decorated: Callable[..., Any]](command: Decorated) -> Decorated:
    """Each gives what was typed after its flag, or None without the flag."""

    def option(inquiry: Inquiry) -> Callable[[Decorated], Decorated]:
        shape: dict[str, Any] = {"metavar": inquiry.argument and say(inquiry.argument)}
        if not inquiry.argument or inquiry.argument.startswith("["):
            shape |= {"is_flag": not inquiry.argument, "flag_value": "", "default": None}
        return click.option(inquiry.flag, inquiry.key, help=say(inquiry.help), **shape)

    return with_options(command, list(map(option, _FLAGGED)))


@click.command(
    help=say("Explain a saved consultation.\n\nPut FILE before the flags. By default it is the latest finished one.")
)
@click.argument("file", required=False)
@_inquiry_options
@language_option
@json_option
def why(file: str | None, as_json: bool, **typed: str | None) -> None:
    at_most_one({inquiry.flag: typed[inquiry.key] for inquiry in _FLAGGED})
    consultation = resume(file or latest_finished())
    speak(consultation.kb.form.language)
    changed = today(consultation)
    flagged = next((inquiry for inquiry in _FLAGGED if typed[inquiry.key] is not None), None)
    inquiry = flagged or (WHY if consultation.has_verdict else WHY_ASKED)
    argument = typed.get(inquiry.key) or ""
    try:
        found = inquiry.answer(consultation, argument) if as_json else inquiry.answer_in_words(consultation, argument)
    except Error as error:
        raise Objection(unfinished(consultation)) if error.kind == "no_verdict_yet" else error from None
    if flagged:
        show(today_document(changed), sys.stderr)
    elif not consultation.has_verdict:
        tell(unfinished(consultation))
    give(
        as_json,
        lambda: _known(consultation) | {inquiry.key: found, "today": changed},
        lambda: found if flagged else _overview(consultation, changed, found),
    )


def _known(consultation: Consultation) -> dict[str, Any]:
    return consultation.as_dict() if consultation.has_verdict else {"category": None, "answers": consultation.answers}


def _overview(consultation: Consultation, changed: Today | None, why: Document) -> Document:
    """What it was about, its answers, and its explained verdict or its next question."""
    about = ", ".join(filter(None, [consultation.subject, when(consultation)]))
    document: Document = [
        Heading(consultation.kb.title, main=True),
        Text(about),
        *today_document(changed),
        *answers_document(consultation),
    ]
    if not consultation.has_verdict and (waiting := consultation.next_question()):
        return [*document, Heading(say("Next: {question}", question=waiting.text)), *why]
    parts = list(consultation.verdict().parts)
    more = sentences(
        say("For more, add --not CATEGORY, --what-if, --proof or --scores."),
        parts and say("For a part, add --part and its name: {parts:or}.", parts=parts),
    )
    return [*document, *verdict_document(consultation.verdict(), in_full=True), Text(""), remark(more, depth=0)]

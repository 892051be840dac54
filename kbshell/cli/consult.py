"""kbshell consult and sessions."""

import shlex
import sys
from argparse import Namespace

from kbshell.cli.arguments import DEFAULT_KB
from kbshell.cli.common import give, split_list
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.resuming import resume, saved_consultations, today
from kbshell.errors import Error, FileError, counted
from kbshell.knowledge_base import load
from kbshell.presentation.document import Heading
from kbshell.presentation.wording.explanation_words import why_document
from kbshell.presentation.wording.training_words import cautions_document
from kbshell.presentation.wording.verdict_words import listings_document, today_document, verdict_document
from kbshell.terminal.dialogue import Dialogue
from kbshell.terminal.drawing import show, tell
from kbshell.terminal.prompts import Prompter


def consult(options: Namespace) -> None:
    consultation = _open(options)
    prompter = Prompter(results_only=options.json)
    consultation.in_order = not prompter.interactive and options.answers is None  # A script can't see the questions.
    if options.answers is not None:
        consultation.fill(split_list(options.answers, "--answers"))
    if options.save and (displaced := consultation.save(options.save)):
        tell(f"The consultation that was in {options.save} is now {displaced}.")
    elif not options.save and not (options.resume and options.answers is None and not options.subject):
        try:
            consultation.save(later=not consultation.answers)
        except FileError as error:
            tell(f"Not saved. {error}")
    talks = options.answers is None or (prompter.interactive and consultation.next_question() is not None)
    dialogue = Dialogue(consultation, prompter, quiet=options.json)
    try:
        if talks:
            show([Heading(consultation.kb.title, main=True)], prompter.stream)
            dialogue.run()
    finally:
        consultation = dialogue.consultation
        _say_where(consultation)
    if waiting := consultation.next_question():
        if prompter.interactive and not options.json:
            return
        answered = counted(len(consultation.answers), "answer")
        raise Error(f"The input ended after {answered}, and {waiting.id} is still needed: {waiting.text}")
    if options.json or not talks:
        verdict = consultation.verdict()
        give(
            options,
            lambda: (
                consultation.as_dict()
                | {"why": verdict.why(), "today": today(consultation) if options.resume else None}
            ),
            lambda: (
                verdict_document(verdict, with_nearest=not options.why) + (why_document(verdict) if options.why else [])
            ),
        )


def _open(options: Namespace) -> Consultation:
    if not options.resume:
        kb = load(options.kb or DEFAULT_KB)
        show(cautions_document(kb), sys.stderr)
        return kb.consult(options.mode or "settled", options.subject or "")
    consultation = resume(options.resume)
    if options.mode and options.mode != consultation.mode:
        consultation.settle()
        consultation.mode = options.mode
    consultation.subject = options.subject or consultation.subject
    show(today_document(today(consultation, load(options.kb) if options.kb else None)), sys.stderr)
    return consultation


def _say_where(consultation: Consultation) -> None:
    if consultation.unsaved:
        tell("The last changes could not be saved.")
    elif consultation.path and consultation.path.exists():
        path = shlex.quote(str(consultation.path))
        tell(
            f"Saved. To go on: kbshell consult --resume {path}" if consultation.next_question() else f"Saved as {path}"
        )


def sessions(options: Namespace) -> None:
    listings = saved_consultations()
    give(options, lambda: {"sessions": listings}, lambda: listings_document(listings))

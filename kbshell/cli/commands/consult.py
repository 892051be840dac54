"""kbshell consult."""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path

import click

from kbshell.cli.options import at_most_one, json_option, language_option, split_list
from kbshell.cli.output import give
from kbshell.consulting import resuming
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.knowledge_base import KnowledgeBase, load
from kbshell.consulting.resuming import Today
from kbshell.errors import FileError
from kbshell.model.definition import Mode
from kbshell.model.questions import Question
from kbshell.presentation.document import Heading
from kbshell.presentation.language import later, say, say_n
from kbshell.presentation.wording.consultation_words import today_document
from kbshell.presentation.wording.training_words import cautions_document
from kbshell.presentation.wording.verdict_words import verdict_document
from kbshell.speaking import speak
from kbshell.terminal.dialogue import Dialogue, tell_unsaved
from kbshell.terminal.drawing import show, tell
from kbshell.terminal.prompt_loop import converse
from kbshell.terminal.prompts import Objection, Prompter

DEFAULT_KB = "production-system"


@click.command(help=say("Answer questions and get a verdict.\n\nKB is production-system unless you name another."))
@click.argument("kb", required=False)
@click.option("--all", "ask_all", is_flag=True, help=say("ask every question, in order"))
@click.option("--quick", is_flag=True, help=say("stop when the verdict is nearly certain"))
@click.option("--settled", is_flag=True, help=say("stop when the verdict is certain, whatever mode kb.toml names"))
@click.option("--answers", metavar="LIST", help=say('answers in question order, such as "yes,no,?"'))
@click.option("--why", is_flag=True, help=say("with --answers, print the explanation too"))
@click.option("--subject", default="", help=say("who or what the consultation is about"))
@click.option("--date", default="", help=say("the date of the answers, if it isn't today"))
@click.option("--resume", metavar="FILE", help=say("go on with a saved consultation"))
@click.option("--save", metavar="FILE", help=say("save here, and not in the sessions folder"))
@language_option
@json_option
def consult(
    kb: str | None,
    ask_all: bool,
    quick: bool,
    settled: bool,
    answers: str | None,
    why: bool,
    subject: str,
    date: str,
    resume: str | None,
    save: str | None,
    as_json: bool,
) -> None:
    at_most_one({"--all": ask_all, "--quick": quick, "--settled": settled})
    at_most_one({"--resume": resume, "--date": date or None})
    mode: Mode | None = "all" if ask_all else "quick" if quick else "settled" if settled else None
    current = load(kb) if resume and kb else None
    consultation = _resumed(resume, save, mode, current) if resume else _started(kb or DEFAULT_KB, mode, subject, date)
    prompter = Prompter(results_only=as_json)
    if answers is not None:
        consultation.fill(split_list(answers, "--answers"))
    if not prompter.interactive and (answers is None or consultation.has_verdict):
        consultation.ask_in_order()  # A script can't see the questions.
    _start_saving(consultation, save)
    if subject and subject != consultation.subject:
        consultation.set_subject(subject)
    talks = answers is None or (prompter.interactive and consultation.next_question() is not None)
    dialogue = Dialogue(consultation, prompter, quiet=as_json)
    try:
        if talks:
            dialogue.show(Heading(consultation.kb.title, main=True))
            converse(dialogue)
    finally:
        _say_where(dialogue.consultation)
    if waiting := dialogue.consultation.next_question():
        if as_json or not prompter.interactive:
            raise _cut_short(len(dialogue.consultation.answers), waiting)
    elif as_json or not talks:
        _give_verdict(dialogue.consultation, as_json, why, lambda now: resuming.today(now, current) if resume else None)


def _started(name: str, mode: Mode | None, subject: str, date: str) -> Consultation:
    kb = load(name)
    speak(kb.form.language)
    show(cautions_document(kb), sys.stderr)
    return kb.consult(mode, subject, date)


def _resumed(file: str, save: str | None, mode: Mode | None, current: KnowledgeBase | None) -> Consultation:
    """If it is to be saved elsewhere, its own file stays as it is."""
    consultation = resuming.resume(file)
    speak(consultation.kb.form.language)
    if save and consultation.path and Path(save).expanduser().resolve() != consultation.path.resolve():
        consultation = consultation.unsaved_copy()
    if mode and mode != consultation.mode:
        consultation.go_on(mode)
    show(today_document(resuming.today(consultation, current)), sys.stderr)
    return consultation


def _start_saving(consultation: Consultation, file: str | None) -> None:
    """Only a file that was asked for by name must be writable."""
    if file:
        if displaced := consultation.save(file):
            tell(say("The consultation that was in {file} is now {displaced}.", file=file, displaced=displaced))
    elif consultation.path is None:
        try:
            consultation.save(later=not consultation.answers)
        except FileError as error:
            tell_unsaved(error)


def _say_where(consultation: Consultation) -> None:
    if consultation.unsaved:
        tell(say("The last changes could not be saved."))
    elif consultation.path and consultation.path.exists():
        saved = (
            later("Saved. To go on: kbshell consult --resume {path}")
            if consultation.next_question()
            else later("Saved as {path}")
        )
        tell(say(saved, path=shlex.quote(str(consultation.path))))


def _cut_short(answered: int, waiting: Question) -> Objection:
    return Objection(
        say_n(
            "The input ended after {n:,} answer, and {id} is still needed: {text}",
            "The input ended after {n:,} answers, and {id} is still needed: {text}",
            answered,
            id=waiting.id,
            text=waiting.text,
        )
    )


def _give_verdict(
    consultation: Consultation, as_json: bool, why: bool, compare: Callable[[Consultation], Today | None]
) -> None:
    verdict = consultation.verdict()
    give(
        as_json,
        lambda: consultation.as_dict() | {"why": verdict.why(), "today": compare(consultation)},
        lambda: verdict_document(verdict, in_full=why),
    )

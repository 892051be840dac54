"""Conversations about changing a knowledge base: opening it, saving it, and teaching it."""

from collections.abc import Callable
from pathlib import Path

from kbshell.authoring import creating
from kbshell.authoring.draft import Draft, Shipped, draft
from kbshell.authoring.preview import Preview
from kbshell.authoring.saving import steps_to_save
from kbshell.authoring.teaching import Teaching
from kbshell.consulting.consultation import Consultation
from kbshell.errors import AnswerError
from kbshell.presentation.document import Text, warning
from kbshell.presentation.language import later, say, say_n, sentences
from kbshell.presentation.wording.editing_words import preview_document
from kbshell.terminal.interview import Interview
from kbshell.terminal.prompts import Objection


def editable(name: str, interview: Interview) -> Draft:
    """A draft of a knowledge base. For a shipped one, a copy is offered."""
    try:
        return draft(name)
    except Shipped:
        if not interview.agrees(say("{name} comes with kbshell and stays as it is. Work on a copy?", name=name)):
            raise
    default = f"my-{name}"
    prompt = say("Folder for the copy [{default}]:", default=default)
    return draft(interview.ask(prompt, lambda folder: creating.copy(name, folder or default)))


def save(opened: Draft, interview: Interview, approves: Callable[[Preview], bool]) -> bool:
    """Whether it was saved. Someone at a terminal is offered a method that can learn the edit, if it needs one."""
    for step in steps_to_save(opened):
        if isinstance(step, Preview):
            if not approves(step):
                return False
        elif not interview.prompter.interactive:
            raise step
        else:
            interview.show(Text(sentences(*step.details["problems"])))
            if not interview.confirm(say("Switch to the {method} method, which can?", method=step.switch)):
                raise Objection(say("Nothing was saved."))
    return True


def save_after_preview(opened: Draft, interview: Interview, ask: bool) -> bool:
    def approves(preview: Preview) -> bool:
        interview.show(*preview_document(preview))
        return not ask or interview.confirm(say("Save it?"))

    return save(opened, interview, approves)


def teach(consultation: Consultation, category: str, interview: Interview) -> Path | None:
    """Ask what is left, and add the answers as a reference. Returns the folder, if it was saved."""
    opened = editable(consultation.kb.source, interview)
    try:
        teaching = Teaching(opened, consultation, category)
    except AnswerError as error:
        raise Objection(sentences(error, say("To add a category, press C in kbshell edit."))) from None
    if missing := teaching.missing:
        rest = say_n(
            "This method needs every answer: {n:,} question to go.",
            "This method needs every answer: {n:,} questions to go.",
            len(missing),
        )
        interview.show(Text(rest))
    for question in missing:
        teaching.answer(question, interview.answer(question))
    loosening = later(
        "{category} has an always or a never for {question:quoted}, which these answers don't meet. If you save "
        "them, it won't hold of all its cases."
    )
    for question in teaching.loosened:
        interview.show(warning(say(loosening, category=teaching.category, question=question.text)))
    offer = later("Row {row} has these answers as {old}. Make it {new}?")
    twin = next(iter(teaching.contradicted()), None)
    teaching.apply(
        correct=twin is not None
        and interview.agrees(say(offer, row=twin.row, old=twin.category, new=teaching.category))
    )
    return opened.folder.path if save_after_preview(opened, interview, ask=interview.prompter.interactive) else None

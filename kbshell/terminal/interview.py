"""Line-by-line conversations that change a knowledge base: creating one, and teaching it a consultation."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from kbshell.authoring import creating
from kbshell.authoring.draft import Draft, Refused, draft
from kbshell.authoring.workspace import Shipped
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.resuming import carried_answers
from kbshell.errors import Error, counted
from kbshell.model import words
from kbshell.model.questions import Answer, Question
from kbshell.presentation.document import Heading, Text
from kbshell.presentation.wording.editing_words import preview_document
from kbshell.terminal.drawing import show
from kbshell.terminal.prompts import Prompter

T = TypeVar("T")
KINDS_PROMPT = "Its answers: Enter for yes/no, the word number, or options with commas: "


def question_from(text: str, kinds: str) -> Question:
    """A question from its text and the reply to KINDS_PROMPT."""
    if words.fold(kinds) in ("", "yes/no", "number"):
        return Question("", text, "number" if words.fold(kinds) == "number" else "yes/no")
    options = tuple(dict.fromkeys(filter(None, map(words.tidy, re.split(";" if ";" in kinds else ",", kinds)))))
    if len(set(map(words.fold, options)) - {"?", words.DONT_KNOW}) < max(2, len(options)):
        raise Error("Give two or more different options, such as: red, green, blue. Don't know is always allowed.")
    return Question("", text, "choice", choices=options)


class Interview:
    """Asks until each reply is usable."""

    def __init__(self, prompter: Prompter) -> None:
        self.prompter = prompter

    def say(self, text: str, heading: bool = False) -> None:
        show([Heading(text) if heading else Text(text)], self.prompter.stream)

    def ask(self, prompt: str, read: Callable[[str], T], options: Sequence[str] = ()) -> T:
        while True:
            try:
                return read(self.prompter.read(prompt, lambda _: [(option, "") for option in options]))
            except Error as error:
                show([Text(str(error), tone="warning")], self.prompter.stream)

    def confirm(self, question: str) -> bool:
        def read(reply: str) -> bool:
            if (meaning := words.yes_or_no(words.fold(reply))) not in (words.YES, words.NO):
                raise Error("Please answer yes or no.")
            return meaning == words.YES

        return self.ask(f"{question} (y/n) ", read)

    def agrees(self, question: str) -> bool:
        """An offer, which is only made to someone at a terminal."""
        return self.prompter.interactive and self.confirm(question)

    def answer(self, question: Question) -> Answer:
        def read(reply: str) -> Answer:
            if not reply:
                raise Error(f"Please answer {question.expects}.")
            return question.read(reply)

        hint = "" if question.is_binary else f" ({question.expects})"
        return self.ask(f"{question.text}{hint} ", read, [*question.choices, words.DONT_KNOW])

    def names(self, noun: str, least: int, each: Callable[[str], T]) -> list[T]:
        found: dict[str, T] = {}
        while (text := self.prompter.read(f"{noun.capitalize()} {len(found) + 1}: ")) or len(found) < least:
            if text and words.fold(text) not in found:
                found[words.fold(text)] = each(text)
            else:
                self.say("That one is there already." if text else f"Give at least {least}.")
        return list(found.values())


def editable(name: str, interview: Interview) -> Draft:
    """A draft of a knowledge base. For a shipped one, a copy is offered."""
    try:
        return draft(name)
    except Shipped as shipped:
        if not interview.agrees(f"{shipped.name} comes with kbshell and stays as it is. Work on a copy?"):
            raise
        default = f"my-{shipped.name}"
        return draft(
            interview.ask(f"Folder for the copy [{default}]: ", lambda folder: creating.copy(name, folder or default))
        )


def validate(opened: Draft, interview: Interview) -> None:
    """Raise Refused, unless the user takes the offer of a method that can learn the edit."""
    try:
        opened.validate()
    except Refused as refused:
        if not (refused.switch and interview.prompter.interactive):
            raise
        interview.say(" ".join(problem.message for problem in refused.problems[:5]))
        if not interview.confirm(f"Switch to the {refused.switch} method, which can?"):
            raise Error("Nothing was saved.") from None
        opened.set_method(refused.switch)
        opened.validate()


def create(folder: str, rules_only: bool, interview: Interview) -> Path:
    """The knowledge base is saved once it has its questions, and again after each category."""
    creating.vacant(folder)
    title = interview.prompter.read("Title: ") or Path(folder).name
    interview.say("The categories that a verdict can be. An empty line ends the list.", heading=True)
    categories = interview.names("category", 2, str)
    ranked = (
        not rules_only and len(categories) > 2 and interview.confirm("Are they the grades of a scale, in this order?")
    )
    interview.say("The questions. An empty line ends the list.", heading=True)
    questions = interview.names(
        "question", 1, lambda text: interview.ask(KINDS_PROMPT, lambda kinds: question_from(text, kinds))
    )
    opened = creating.new(folder, title, categories, questions, ranked)
    opened.save()
    for category in opened.form.categories:
        what = "What marks out" if rules_only else "Typical answers for"
        interview.say(
            f"{what} {category} (y, n, or ? for {'what does not matter' if rules_only else words.DONT_KNOW})",
            heading=True,
        )
        while not _describe(opened, category, rules_only, interview):
            interview.say(f"Please describe {category} again.")
    return opened.workspace.folder


def _describe(opened: Draft, category: str, rules_only: bool, interview: Interview) -> bool:
    answers = {question.id: interview.answer(question) for question in opened.form.questions}
    try:
        if rules_only:
            creating.add_conclusion(opened, category, answers)
        else:
            opened.add_reference(category, answers, f"typical {category}")
            creating.band_numbers(opened)
        opened.validate()
    except Error as error:
        interview.say(str(error).removeprefix("Nothing was saved. "))
        while opened.changed:
            opened.undo()
        return False
    opened.save()
    return True


def teach(consultation: Consultation, category: str, interview: Interview) -> Path | None:
    """Ask what is left, and add the answers as a reference. Returns the folder, if it was saved."""
    opened = editable(consultation.kb.source, interview)
    category = opened.form.categories[opened.form.category_index(category)]
    answers = {assumed.question: assumed.answer for assumed in consultation.verdict().assumed} | carried_answers(
        consultation, opened.form
    )
    if rest := [question for question in opened.form.questions if question.id not in answers]:
        interview.say(f"A reference needs every answer: {counted(len(rest), 'question')} to go.")
    for question in rest:
        answers[question.id] = interview.answer(question)
        if question in consultation.kb.questions:
            consultation.answer(question.id, answers[question.id])
    twins = [reference for reference in opened.references if reference.answers == answers]
    if twins and twins[0].category == category:
        raise Error(f"Row {twins[0].row} of the references says so already.")
    if twins and interview.agrees(f"Row {twins[0].row} has these answers as {twins[0].category}. Make it {category}?"):
        for twin in twins:
            opened.set_reference(twin.row, category=category)
    else:
        notes = "; ".join(f"{id}: {note}" for id, note in consultation.notes.items())
        opened.add_reference(category, answers, consultation.subject or f"taught {consultation.date[:10]}", notes)
    validate(opened, interview)
    show(preview_document(opened.preview()), interview.prompter.stream)
    if interview.prompter.interactive and not interview.confirm("Save it?"):
        return None
    opened.save()
    return opened.workspace.folder

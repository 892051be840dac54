"""The conversation that creates a knowledge base."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from kbshell.authoring import creating
from kbshell.authoring.draft import Draft, Refused
from kbshell.authoring.typed_questions import question_from
from kbshell.errors import Error
from kbshell.model import words
from kbshell.model.cell_text import read_cell, write_cell
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Question
from kbshell.presentation.document import Document, Heading, Text, remark, warning
from kbshell.presentation.language import later, say, sentences
from kbshell.terminal.interview import Interview, RetracedInterview
from kbshell.terminal.prompts import Objection, Prompter

KINDS_PROMPT = later("Its answers: Enter for yes/no, number, number in cm, or options with commas:")


def create(folder: str, rules_only: bool, strict: bool, prompter: Prompter) -> None:
    """The knowledge base is saved once it has its questions, and again after each category."""
    interview, keep = RetracedInterview(prompter), creating.keeper(folder)
    interview.show(remark(say("Type back at any prompt to change your last reply."), depth=0))

    def converse() -> None:
        draft = _outline(folder, rules_only, strict, interview)
        if not interview.is_retracing:
            keep(draft.definition)
        interview.show(*_help_document(draft.form.questions, rules_only))
        for category in draft.form.categories:
            interview.show(Heading(say("What marks out {category}?", category=category)))
            while not _describe(draft, category, rules_only, interview):
                interview.show(Text(say("Please describe {category} again.", category=category)))
            if advice := interview.ask(say("Advice to give with it (Enter for none):"), str):
                draft.set_advice(category, advice)
            if not interview.is_retracing:
                keep(draft.definition)

    interview.hold(converse)


def _outline(folder: str, rules_only: bool, strict: bool, interview: Interview) -> Draft:
    """All but the references."""
    title = interview.ask(say("Title:"), str) or Path(folder).name
    interview.show(Heading(say("The categories that a verdict can be. An empty line ends the list.")))
    categories = interview.names(later("Category {number}:"), 2, str)
    may_be_ranked = not (rules_only or strict) and len(categories) > 2
    ranked = may_be_ranked and interview.confirm(say("Are they the grades of a scale, in this order?"))
    interview.show(Heading(say("The questions. An empty line ends the list.")))
    questions = interview.names(
        later("Question {number}:"), 1, lambda text: interview.ask(say(KINDS_PROMPT), partial(question_from, text))
    )
    draft = creating.outline(folder, title, categories, questions, ranked, strict)
    if not (rules_only or strict or ranked) and interview.confirm(
        say("Is there a normal state, in which nothing is wrong?")
    ):
        interview.show(Heading(say("The answers when nothing is wrong. Press Enter where there is no such answer.")))
        for question in draft.form.questions:
            interview.ask(_prompt(question), partial(_set_normal, draft, question), question.offered)
    return draft


def _set_normal(draft: Draft, question: Question, reply: str) -> None:
    cell = read_cell(question, reply)
    draft.set_question(question.id, normal=write_cell(question, cell))


def _prompt(question: Question) -> str:
    hint = say("a number or a range") if question.takes_numbers else ", ".join(question.choices)
    return f"{question.text} ({hint})" if hint else question.text


def _help_document(questions: Questionnaire, rules_only: bool) -> Document:
    how = say("For each category, give only the signs that matter: a question's number, and then its answer.")
    cells = say("An answer can also be: usually yes, always no, sometimes yes, red or white, not red, 10..20, <18.")
    return [
        Heading(say("The signs")),
        Text(sentences(how, not rules_only and cells)),
        *(Text(_prompt(question), marker=f"{number}.", depth=1) for number, question in enumerate(questions, 1)),
    ]


def _describe(draft: Draft, category: str, rules_only: bool, interview: RetracedInterview) -> bool:
    start, revision, questions = interview.place, draft.revision, draft.form.questions
    read: Callable[[Question, str], Any] = Question.read_typed if rules_only else read_cell
    signs = {}
    while sign := interview.ask(
        say("Sign (Enter when done):"), partial(_sign, questions, read), list(questions.positions)
    ):
        question, answer = sign
        signs[question.id] = (
            answer
            if answer is not None
            else interview.ask(_prompt(question), partial(read, question), question.offered)
        )
    try:
        (creating.add_conclusion if rules_only else creating.add_description)(draft, category, signs)
        if not interview.is_retracing:
            draft.validate()
    except Error as error:
        interview.show(warning(sentences(*error.details["problems"]) if isinstance(error, Refused) else str(error)))
        while draft.revision is not revision:
            draft.undo()
        interview.forget_since(start)
        return False
    return True


def _sign[T](
    questions: Questionnaire, read: Callable[[Question, str], T], reply: str
) -> tuple[Question, T | None] | None:
    """A question by its number or id, and its answer if that follows."""
    if not reply:
        return None
    which, answer = [*re.split(r"[\s.:=]+", reply, maxsplit=1), ""][:2]
    numbered = {str(number): question for number, question in enumerate(questions, 1)} | {q.id: q for q in questions}
    if (question := numbered.get(words.fold(which))) is None:
        raise Objection(say("Start with a question's number, from 1 to {count}, as in: 1 yes", count=len(questions)))
    return question, read(question, answer) if answer else None

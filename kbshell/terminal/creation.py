"""The conversation that creates a knowledge base."""

from functools import partial
from pathlib import Path

from kbshell.authoring import creating
from kbshell.authoring.draft import Draft, Refused
from kbshell.errors import Error
from kbshell.model import words
from kbshell.model.questions import Question
from kbshell.presentation.document import Heading, Text
from kbshell.presentation.language import later, say, sentences
from kbshell.terminal.interview import Interview
from kbshell.terminal.prompts import Objection

KINDS_PROMPT = later("Its answers: Enter for yes/no, the word number, or options with commas:")


def question_from(text: str, kinds: str) -> Question:
    """A question from its text and the reply to KINDS_PROMPT."""
    if words.fold(kinds) in ("", "yes/no", "number"):
        return Question("", text, "number" if words.fold(kinds) == "number" else "yes/no")
    options = tuple(dict.fromkeys(filter(None, map(words.tidy, kinds.split(";" if ";" in kinds else ",")))))
    if len(set(map(words.fold, options)) - {"?", words.DONT_KNOW}) < max(2, len(options)):
        raise Objection(
            say("Give two or more different options, such as: red, green, blue. Don't know is always allowed.")
        )
    return Question("", text, "choice", choices=options)


def create(folder: str, rules_only: bool, interview: Interview) -> None:
    """The knowledge base is saved once it has its questions, and again after each category."""
    creating.vacant(folder)
    title = interview.ask(say("Title:"), str) or Path(folder).name
    interview.show(Heading(say("The categories that a verdict can be. An empty line ends the list.")))
    categories = interview.names(later("Category {number}:"), 2, str)
    ranked = (
        not rules_only
        and len(categories) > 2
        and interview.confirm(say("Are they the grades of a scale, in this order?"))
    )
    interview.show(Heading(say("The questions. An empty line ends the list.")))
    questions = interview.names(
        later("Question {number}:"), 1, lambda text: interview.ask(say(KINDS_PROMPT), partial(question_from, text))
    )
    draft = creating.new(folder, title, categories, questions, ranked)
    draft.save()
    if rules_only:
        heading = later("What marks out {category} (y, n, or ? for what does not matter)")
    else:
        heading = later("Typical answers for {category} (y, n, or ? for don't know)")
    for category in draft.form.categories:
        interview.show(Heading(say(heading, category=category)))
        while not _describe(draft, category, rules_only, interview):
            interview.show(Text(say("Please describe {category} again.", category=category)))


def _describe(draft: Draft, category: str, rules_only: bool, interview: Interview) -> bool:
    answers = {question.id: interview.answer(question) for question in draft.form.questions}
    try:
        (creating.add_conclusion if rules_only else creating.add_typical)(draft, category, answers)
        draft.validate()
    except Error as error:
        interview.show(Text(sentences(*error.details["problems"]) if isinstance(error, Refused) else str(error)))
        while draft.changed:
            draft.undo()
        return False
    draft.save()
    return True

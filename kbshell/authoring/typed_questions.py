"""New questions, as an expert types them."""

import re

from kbshell.errors import Error, Message
from kbshell.model import words
from kbshell.model.questions import Question

_NUMBER = re.compile(r"(?:(?:a )?number|число)(?: (?:in |of |в )?([^,;]+))?", re.IGNORECASE)
_WORDS_AND_ANSWERS = re.compile(r"(.*[?:]) +([^?:(][^?:]*)")


def question_from(text: str, answers: str) -> Question:
    """`answers` is nothing for yes/no, "number", "number in cm", or a list of options."""
    if words.fold(answers) in ("", "yes/no"):
        return Question("", text)
    if number := _NUMBER.fullmatch(answers):
        return Question("", text, "number", unit=number[1] or "")
    listed = answers.split(";") if ";" in answers else re.split(",| (?:or|или) (?=[^,]*$)", answers)
    options = tuple(dict.fromkeys(filter(None, map(words.tidy, listed))))
    if len(set(map(words.fold, options)) - {"?", words.DONT_KNOW}) < max(2, len(options)):
        raise Error("too_few_options")
    if sorted(words.yes_or_no(words.fold(option)) or "" for option in options) == [words.NO, words.YES]:
        return Question("", text)
    return Question("", text, "choice", choices=options)


def questions_in(text: str) -> list[Question]:
    """One a line. Its answers may follow the question mark or a colon, as in "Colour? red, white"."""
    return list(map(_question_in, lines_in(text)))


def _question_in(line: str) -> Question:
    """What follows a colon may be the rest of a statement, such as "Leaves: yellow or brown"."""
    found = _WORDS_AND_ANSWERS.fullmatch(line)
    if not found or found[2].endswith((".", "!")):
        return Question("", line)
    text, answers = found.groups()
    if text.endswith(":") and not (_NUMBER.fullmatch(answers) or re.search("[,;]", answers)):
        return Question("", line)
    try:
        return question_from(text.removesuffix(":"), answers)
    except Error:
        raise Error("about_question", question=text, cause=Message("answers_unclear", text=answers)) from None


def lines_in(text: str) -> list[str]:
    """Without the blank ones."""
    return list(filter(None, map(words.tidy, text.splitlines())))

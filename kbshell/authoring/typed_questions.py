"""New questions, as an expert types them."""

import re

from kbshell.errors import Error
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
    options = tuple(dict.fromkeys(filter(None, map(words.tidy, answers.split(";" if ";" in answers else ",")))))
    if len(set(map(words.fold, options)) - {"?", words.DONT_KNOW}) < max(2, len(options)):
        raise Error("too_few_options")
    if sorted(words.yes_or_no(words.fold(option)) or "" for option in options) == [words.NO, words.YES]:
        return Question("", text)
    return Question("", text, "choice", choices=options)


def questions_in(text: str) -> list[Question]:
    """One a line. Its answers may follow the question mark or a colon, as in "Colour? red, white"."""

    def question(line: str) -> Question:
        found = _WORDS_AND_ANSWERS.fullmatch(line)
        if not (found and (_NUMBER.fullmatch(found[2]) or re.search("[,;]|^yes/no$", found[2]))):
            return Question("", line)
        try:
            return question_from(found[1].removesuffix(":"), found[2])
        except Error as error:
            raise Error("about_question", question=found[1], cause=error) from None

    return list(map(question, lines_in(text)))


def lines_in(text: str) -> list[str]:
    """Without the blank ones."""
    return list(filter(None, map(words.tidy, text.splitlines())))

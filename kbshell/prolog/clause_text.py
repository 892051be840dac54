"""Writing rules as an expert would, for rules.pl."""

import re
from collections.abc import Iterable, Sequence

from kbshell.model.questions import Answer, Question
from kbshell.model.words import DONT_KNOW, write_number

_OPERATORS = (
    "is",
    "mod",
    "rem",
    "div",
    "xor",
    "as",
    "dynamic",
    "table",
    "public",
    "volatile",
    "multifile",
    "initialization",
)


def atom(name: str) -> str:
    """A name as people write it in a rule."""
    if re.fullmatch(r"[a-z][A-Za-z0-9_]*|0|[1-9][0-9]{0,14}", name) and name not in _OPERATORS:
        return name
    return "'" + re.sub(r"[\x00-\x1f]", " ", name).replace("\\", "\\\\").replace("'", "\\'") + "'"


def conclusion(category: str, goals: Iterable[str]) -> str:
    return f"conclude({atom(category)}) :-\n    " + ",\n    ".join(goals) + "."


def answer_goal(question: Question, answer: Answer) -> str:
    """That the question has this answer."""
    id = atom(question.id)
    if not isinstance(answer, str):
        return f"value({id}, {_number(answer)})"
    if answer == DONT_KNOW:
        return f"dont_know({id})"
    return f"{answer}({id})" if question.is_binary else f"answer({id}, {atom(answer)})"


def other_answer_goal(question: Question, options: Sequence[str]) -> str:
    """That it has a real answer, and none of these. Binding the option and comparing it would multiply out over every
    such question in the rule."""
    return ", ".join(f"\\+ {answer_goal(question, answer)}" for answer in (DONT_KNOW, *options))


def range_goal(question: Question, variable: str, limits: Sequence[tuple[str, float]]) -> str:
    """That its number is within the limits, each an operator and a number."""
    tests = [f"{variable} {operator} {_number(limit)}" for operator, limit in limits]
    return ", ".join([f"value({atom(question.id)}, {variable if tests else '_'})", *tests])


def _number(number: float) -> str:
    text = write_number(number)
    return text if "." in text else text.replace("e", ".0e")

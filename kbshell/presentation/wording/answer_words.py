"""Questions, answers and outcomes in words: the pieces that other documents are made of."""

import re
from collections.abc import Iterable, Mapping, Sequence

from kbshell.explaining.rule_queries import RuleQueries
from kbshell.model.cell import Cell
from kbshell.model.cell_text import read_cell
from kbshell.model.outcome import Outcome
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Answer, Question
from kbshell.model.ranges import Range
from kbshell.model.words import DONT_KNOW, NO
from kbshell.presentation.document import Document, Text, remark
from kbshell.presentation.language import asked_as, later, listed, say, say_n

_MANY_NOES = 8
_LONG_LIST = 6
_HOW_OFTEN = {
    "usually": later("usually {answers}"),
    "always": later("always {answers}"),
    "never": later("never {answers}"),
    "sometimes": later("sometimes {answers}"),
    "rarely": later("rarely {answers}"),
}


def outcome_words(outcome: Outcome) -> str:
    return str(outcome.message)


def asked(question: Question) -> str:
    return asked_as(question.text)


def with_unit(question: Question, answer: Answer) -> str:
    """An answer or a range, for people."""
    text = question.shown(answer)
    return (
        re.sub(r"(\d)(\D*)$", lambda found: f"{found[1]} {question.unit}{found[2]}", text)
        if question.unit and question.takes_numbers
        else text
    )


def any_of(question: Question, parts: Iterable[Answer | Range], most: int = 12) -> str:
    """Answers and ranges, as alternatives."""
    return listed((with_unit(question, p.in_words() if isinstance(p, Range) else p) for p in parts), "or", most)


def cell_words(question: Question, value: Answer | Cell) -> str:
    """A reference's cell, with its ranges and alternatives in words."""
    cell = read_cell(question, value)
    if not cell.parts:
        return say("any answer") if cell.frequency else say("nothing special")
    said = any_of(question, cell.parts)
    said = say("not {options}", options=said) if cell.negated else said
    return say(_HOW_OFTEN[cell.frequency], answers=said) if cell.frequency else said


def grouped_answers(
    queries: RuleQueries, id: str, results: Iterable[tuple[Answer, str]], are_all: bool = False
) -> list[tuple[str, str]]:
    """For each result, a question's answers that give it, with ranges in place of sample numbers. If these `are_all`
    of its answers, a long list is put last, as any other."""
    giving: dict[str, list[Answer]] = {}
    for answer, result in results:
        giving.setdefault(result, []).append(answer)
    question = queries.form.questions.named(id)
    spans = {result: queries.spans(id, answers) for result, answers in giving.items()}
    commonest = max(spans, key=lambda result: len(spans[result]), default="")
    rest = []
    if are_all and len(spans.get(commonest, ())) > _LONG_LIST:
        del spans[commonest]
        rest = [(say("any other answer") if spans else say("any answer"), commonest)]
    return [(any_of(question, parts, most=len(parts)), result) for result, parts in spans.items()] + rest


def results_words(names: Sequence[str | None]) -> str:
    """Categories as alternatives. None stands for no verdict."""
    return listed((name or say("no verdict") for name in names or [None]), "or", _LONG_LIST)


def answered(question: Question, answer: Answer | None, marker: str = "-", depth: int = 1, aside: str = "") -> Text:
    """A question in its own words, with its answer."""
    return Text(
        asked(question), say("not asked") if answer is None else with_unit(question, answer), aside, marker, depth
    )


def answer_list(questions: Questionnaire, answers: Mapping[str, Answer]) -> Document:
    return [answered(questions.named(id), answer) for id, answer in answers.items()]


def brief(question: Question, answer: Answer) -> str:
    return "?" if answer == DONT_KNOW else question.shown(answer)


def answer_set(questions: Questionnaire, answers: Mapping[str, Answer]) -> str:
    """An answer set on as few lines as can be. Many noes are summed up."""
    answers = {id: answer for id, answer in answers.items() if answer != ""}  # A reference's blank cells.
    many = len(answers) == len(questions) and sum(answer == NO for answer in answers.values()) > _MANY_NOES
    shown = [
        f"{id}={brief(questions.named(id), answer)}" for id, answer in answers.items() if not (many and answer == NO)
    ]
    return ", ".join([*shown, say("all others no")] if many else shown)


def conditions_document(questions: Questionnaire, conditions: Iterable[tuple[str, str]]) -> Document:
    """The IF of a rule: ids of questions, each with what its answer must be."""
    return [
        Text(asked(questions.named(id)), phrase, marker=_keyword(say("AND") if i else say("IF")), depth=1)
        for i, (id, phrase) in enumerate(conditions)
    ]


def conclusion_line(result: str, aside: str = "") -> Text:
    return Text("", result, aside, _keyword(say("THEN")), depth=1)


def _keyword(word: str) -> str:
    return word.ljust(max(len(say("IF")), len(say("THEN"))))


def rule_source(line: int | None) -> str:
    return say("(rules.pl, line {line})", line=line) if line else ""


def and_more(count: int, depth: int) -> Document:
    """The end of a list that was cut short, if it was."""
    return [remark(say("and {n:,} more", n=count), depth)] if count > 0 else []


def rows_count(n: int) -> str:
    return say_n("{n:,} row", "{n:,} rows", n)

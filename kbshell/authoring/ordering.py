"""Putting the options of imported choices in order."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kbshell.errors import Error
from kbshell.model import words
from kbshell.model.definition import Definition, Form
from kbshell.model.edits import with_questions
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Question
from kbshell.model.word_orders import rising
from kbshell.storage.schema import checked


def with_ordered_options(definition: Definition, before: Form | None, told: Sequence[str]) -> Definition:
    """New choices whose words have a usual order get it, and so do those that the user names.

    Each of `told` is a column, with its options from low to high after an = unless their order is a usual one; or just
    such options, for every column that has no others.
    """
    form = definition.form
    stated = {id: options for text in told for id, options in _stated_orders(form.questions, text)}
    known = {question.id: question for question in before.questions} if before else {}

    def in_order(question: Question) -> Question:
        old = known.get(question.id)
        if question.id in stated:
            return _reordered(question, stated[question.id])
        if not question.choices or (old and not (old.ordered and old.choices != question.choices)):
            return question
        options = rising(question.choices)
        if old is None:
            return _reordered(question, options) if options else question
        for candidate in (options, options[::-1]):  # The new options go between the old, whichever way those run.
            if tuple(option for option in candidate if option in old.choices) == old.choices:
                return _reordered(question, candidate)
        if old.better:
            raise Error("option_needs_place", question=old.id, option=question.choices[len(old.choices)])
        return replace(question, ordered=False)

    ordered = form.with_questions(map(in_order, form.questions))
    return definition if ordered == form else with_questions(definition, checked(ordered))


def _reordered(question: Question, options: Sequence[str]) -> Question:
    return replace(question.with_choices(options), ordered=True)


def _stated_orders(questions: Questionnaire, text: str) -> list[tuple[str, Sequence[str]]]:
    def called(name: str) -> list[Question]:
        return [q for q in questions if words.fold(name) in map(words.fold, (q.id, q.text, q.source.column or q.id))]

    splits = [(text, ""), *((text[: mark.start()], text[mark.end() :]) for mark in re.finditer("[=:]", text))]
    named, listed = next(((called(name), rest) for name, rest in splits if called(name)), ([], text))
    items = [words.tidy(item) for item in listed.split(";" if ";" in listed else ",") if item.strip()]
    given = set(map(words.fold, items))
    chosen = named or [q for q in questions if q.choices and given >= set(map(words.fold, q.choices))]
    if not chosen:
        raise Error("nothing_to_order", name=text.partition("=")[0], known=[q.id for q in questions if q.choices])
    orders: list[tuple[str, Sequence[str]]] = []
    for question in (question for question in chosen if question.choices):
        spelled = {words.fold(option): option for option in question.choices}
        options = [spelled.get(words.fold(item), item) for item in items] or rising(question.choices)
        if not set(options) >= set(question.choices):
            raise Error("order_unknown", question=question.id, options=question.choices)
        orders.append((question.id, options))
    return orders

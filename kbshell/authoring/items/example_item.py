"""A test, a case, and a consultation that is kept."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from kbshell.authoring.draft import Draft
from kbshell.authoring.items.fields import ANSWER, Fields, Gone, ItemKind, about, by_question, put
from kbshell.authoring.items.reference_item import REFERENCE, name_the_last
from kbshell.authoring.keeping import keep
from kbshell.consulting.resuming import resume
from kbshell.errors import Message
from kbshell.model import edits
from kbshell.model.outcome import NO_CATEGORY, Outcome
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Answer
from kbshell.model.rows import Examples

Table = Literal["test", "case"]


def example_key(table: Table, draft: Draft, row: int) -> str:
    """It has no lasting id, so its key is its row with a hash of what it says."""
    said = {name: value for name, value in _fields_in_row(table, draft, row).items() if value}
    return f"{row}-{hashlib.sha256(ascii(said).encode()).hexdigest()[:10]}"


def answers_in(questions: Questionnaire, fields: Fields) -> dict[str, Answer]:
    """Those that are given, to questions that are still there."""
    answers = {}
    for id, text in by_question(fields, ANSWER).items():
        if text.strip() and id in questions.positions:
            with about(question := questions.named(id)):
                answers[id] = question.read_typed(text)
    return answers


def _examples(table: Table, draft: Draft) -> Examples:
    return draft.definition.tests if table == "test" else draft.definition.cases


def _fields_in_row(table: Table, draft: Draft, row: int) -> Fields:
    examples, questions = _examples(table, draft), draft.form.questions
    at = examples.lines.index(row)
    answers = zip(questions, examples.rows.answers(questions, at), strict=True)
    return {
        "category": "" if examples.categories[at] == NO_CATEGORY else draft.form.categories[examples.categories[at]],
        "name": examples.names[at],
        "note": examples.notes[at],
        **{ANSWER + q.id: "" if each is None or q.id in examples.unasked[at] else q.write(each) for q, each in answers},
    }


def _row_of(key: str) -> int:
    return int(row) if (row := key.partition("-")[0][:9]).isdecimal() else 0


def _read(table: Table, draft: Draft, key: str) -> Fields:
    if (row := _row_of(key)) not in _examples(table, draft).lines or key != example_key(table, draft, row):
        raise Gone("item_gone")
    return _fields_in_row(table, draft, row)


def _add(table: Table, draft: Draft, fields: Fields) -> list[str]:
    add, answers = draft.add_test if table == "test" else draft.add_case, answers_in(draft.form.questions, fields)
    add(fields.get("category") or None, answers, fields.get("name", ""), fields.get("note", ""))
    return [example_key(table, draft, _examples(table, draft).lines[-1])]


def _change(table: Table, draft: Draft, key: str, changes: Fields) -> str:
    fields = {**_read(table, draft, key), **changes}
    _remove(table, draft, key)
    return _add(table, draft, fields)[0]


def _remove(table: Table, draft: Draft, key: str) -> None:
    examples, definition = _examples(table, draft), draft.definition
    rest = edits.without_rows(examples, [examples.lines.index(_row_of(key))])
    put(draft, replace(definition, tests=rest) if table == "test" else replace(definition, cases=rest))


def _kind(table: Table, name: Callable[[Fields], Message]) -> ItemKind:
    return ItemKind(partial(_read, table), name, partial(_add, table), partial(_change, table), partial(_remove, table))


def _keep(draft: Draft, fields: Fields) -> list[str]:
    """Only a reference that it adds is an item to go on with."""
    count = len(draft.definition.references)
    keep(draft, resume(fields["file"]), fields.get("category"), fields["as"])
    return [name_the_last(draft, fields)] if len(draft.definition.references) > count else []


TEST = _kind("test", lambda fields: Message("a_test_of", expected=Outcome(fields["category"] or None, []).message))
CASE = _kind("case", lambda fields: Message("a_case_of", category=fields["category"]))
KEPT = ItemKind(REFERENCE.read, REFERENCE.name, _keep)

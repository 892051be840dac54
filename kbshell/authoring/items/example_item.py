"""A test, and a consultation that is kept."""

import hashlib

from kbshell.authoring.draft import Draft
from kbshell.authoring.items.fields import ANSWER, Fields, Gone, ItemKind, about, by_question
from kbshell.authoring.keeping import keep
from kbshell.consulting.resuming import resume
from kbshell.errors import Message
from kbshell.model.outcome import NO_CATEGORY, Outcome
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Answer


def key_of_test(draft: Draft, row: int) -> str:
    """A test has no id, so its key is its row with a hash of what it says."""
    return _key(row, _fields_in_row(draft, row))


def answers_in(questions: Questionnaire, fields: Fields) -> dict[str, Answer]:
    """Those that are given, to questions that are still there."""
    answers = {}
    for id, text in by_question(fields, ANSWER).items():
        if text.strip() and id in questions.positions:
            with about(question := questions.named(id)):
                answers[id] = question.read_typed(text)
    return answers


def _key(row: int, fields: Fields) -> str:
    said = {name: value for name, value in fields.items() if value}
    return f"{row}-{hashlib.sha256(ascii(said).encode()).hexdigest()[:10]}"


def _fields_in_row(draft: Draft, row: int) -> Fields:
    tests, questions = draft.definition.tests, draft.form.questions
    at = tests.lines.index(row)
    answers = zip(questions, tests.rows.answers(questions, at), strict=True)
    return {
        "category": "" if tests.categories[at] == NO_CATEGORY else draft.form.categories[tests.categories[at]],
        "name": tests.names[at],
        "note": tests.notes[at],
        **{
            ANSWER + q.id: "" if answer is None or q.id in tests.unasked[at] else q.write(answer)
            for q, answer in answers
        },
    }


def _row_of(key: str) -> int:
    return int(row) if (row := key.partition("-")[0][:9]).isdecimal() else 0


def _read(draft: Draft, key: str) -> Fields:
    if (row := _row_of(key)) not in draft.definition.tests.lines or key != key_of_test(draft, row):
        raise Gone("item_gone")
    return _fields_in_row(draft, row)


def _add(draft: Draft, fields: Fields) -> list[str]:
    answers = answers_in(draft.form.questions, fields)
    draft.add_test(fields.get("category") or None, answers, fields.get("name", ""), fields.get("note", ""))
    return [key_of_test(draft, draft.definition.tests.lines[-1])]


def _change(draft: Draft, key: str, changes: Fields) -> str:
    fields = {**_read(draft, key), **changes}
    _remove(draft, key)
    return _add(draft, fields)[0]


def _remove(draft: Draft, key: str) -> None:
    draft.remove_test(draft.definition.tests.lines.index(_row_of(key)))


def _keep(draft: Draft, fields: Fields) -> list[str]:
    keep(draft, resume(fields["file"]), fields.get("category"), fields["as"])
    return []


TEST = ItemKind(
    _read,
    lambda fields: Message("a_test_of", expected=Outcome(fields["category"] or None, []).message),
    _add,
    _change,
    _remove,
)
KEPT = ItemKind(add=_keep)

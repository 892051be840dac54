"""The form for one item, and what is done when it is sent."""

import re
import secrets
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from fastapi import Response

from kbshell.authoring.items.fields import ANSWER, CELL, PREMISE, Fields, Gone
from kbshell.authoring.items.item_edits import Edit, read_item
from kbshell.errors import Error
from kbshell.model.definition import LEARNED_METHODS
from kbshell.presentation.language import language_names
from kbshell.presentation.wording.description_words import Describer
from kbshell.web.workbench.controls import Control, Manner, control, controls, posted_cells
from kbshell.web.workbench.desk import Desk, Handler

_LISTS = {
    "category": "",
    "reference": "",
    "question": "questions",
    "part": "questions",
    "normals": "questions",
    "test": "tests",
    "case": "",
    "settings": "settings",
}
"""The kinds of item that have a form, each with the tab that it is under."""
_ONE_OF_A_KIND = ("settings", "normals")
_NOT_FIELDS = ("edit", "seen", "then", "remove")
_IN_ONE_LOOK = 30
"""In a longer list of questions, those that have a cell come first."""


def show(kind: str, desk: Desk) -> Response:
    """A new item starts from the fields in the query, or is `like` another."""
    if kind == "part":  # It has only a button, among the questions.
        return desk.go(desk.address(_LISTS[kind]))
    key = _key(kind, desk)
    try:
        seen = read_item(desk.draft, kind, key) if key else {}
        start = read_item(desk.draft, kind, like) if (like := desk.asked("like")) else desk.query
    except Gone:
        return desk.go(desk.address(_LISTS[kind]))
    return _form(kind, desk, seen if key else start, seen)


def send(kind: str, desk: Desk) -> Response:
    """It stays on the item, unless the form says where to go `then`."""
    key, seen = _key(kind, desk), _seen(desk)
    fields = {name: desk.posted(name) for name in desk.form if name not in _NOT_FIELDS and ":" not in name}
    fields |= posted_cells(desk.form, desk.draft.form.questions, seen)
    removes = bool(desk.posted("remove"))
    edit = Edit(edit_id(desk), kind, key, {} if removes else fields, seen, removes)
    try:
        made = desk.shared.apply(edit)
    except Error as error:
        return _form(kind, desk, seen | fields, seen, error)
    keys = made.made if made else [key]
    if removes or len(keys) != 1 or (kind in ("category", "question", "part") and not key):
        return desk.go(desk.posted("then") or desk.address(_LISTS[kind], at="add" if keys else ""))
    return desk.go(desk.posted("then") or desk.address(kind, key="" if kind in _ONE_OF_A_KIND else keys[0]))


def edit_id(desk: Desk) -> str:
    """Each showing of a form has its own."""
    given = desk.posted("edit")
    return given if re.fullmatch("[0-9a-f]{16}", given) else secrets.token_hex(8)


def _key(kind: str, desk: Desk) -> str:
    return kind if kind in _ONE_OF_A_KIND else desk.asked("key")


def _seen(desk: Desk) -> dict[str, str]:
    try:
        return msgspec.json.decode(desk.posted("seen") or "{}", type=dict[str, str])
    except ValueError, RecursionError:
        raise Error("item_gone") from None


def _form(kind: str, desk: Desk, fields: Fields, seen: Fields, problem: Error | None = None) -> Response:
    key = _key(kind, desk)
    if problem and (kind == "part" or (kind == "question" and key and key not in desk.draft.form.questions.positions)):
        raise problem
    return desk.page(
        "example_form.html" if kind in ("test", "case") else f"{kind}_form.html",
        problem,
        tab=_LISTS[kind],
        kind=kind,
        key=key,
        action=desk.address(kind, **desk.query),
        fields=defaultdict(str, fields),
        seen={name: value for name, value in seen.items() if value},
        **_PARTICULARS[kind](desk, fields),
    )


def _signs(desk: Desk, fields: Fields, prefix: str, manner: Manner) -> list[Control]:
    found = controls(desk.draft.form.questions, fields, prefix, manner)
    return found if len(found) <= _IN_ONE_LOOK else sorted(found, key=lambda each: not each.text)


def _for_reference(desk: Desk, fields: Fields) -> dict[str, Any]:
    """`following` is the next category that has no reference yet."""
    definition, key = desk.draft.definition, desk.asked("key")
    references = definition.references
    waiting = (name for name in definition.without_examples if name != fields.get("category"))
    at = references.ids.index(key) if key in references.ids else None
    return {
        "signs": _signs(desk, fields, CELL, "one answer" if definition.is_textbook else "description"),
        "row": None if at is None else references.lines[at],
        "description": None if at is None else Describer(desk.draft.form.questions, references).description(at),
        "following": next(waiting, ""),
    }


def _for_question(desk: Desk, fields: Fields) -> dict[str, Any]:
    questions, id = desk.draft.form.questions, desk.asked("key")
    if not id:
        return {}
    question, after = questions.named(id), questions[questions.position(id) + 1 :]
    return {
        "question": question,
        "normal": control(CELL + id, question, fields.get(CELL + id, ""), "real answers"),
        "premises": [each for each in _signs(desk, fields, PREMISE, "real answers") if each.question.id != id],
        "following": after[0].id if after else "",
    }


def _for_example(desk: Desk, fields: Fields) -> dict[str, Any]:
    answers = {name: value for name, value in fields.items() if name.startswith(ANSWER)}
    return {"signs": _signs(desk, fields, ANSWER, "one answer"), "to_try": desk.address("try", **answers)}


_PARTICULARS: dict[str, Callable[[Desk, Fields], dict[str, Any]]] = {
    "category": lambda *_: {},
    "reference": _for_reference,
    "question": _for_question,
    "normals": lambda desk, fields: {"signs": controls(desk.draft.form.questions, fields, CELL, "real answers")},
    "test": _for_example,
    "case": _for_example,
    "settings": lambda *_: {"methods": LEARNED_METHODS, "languages": language_names()},
}
PAGES: dict[str, Handler] = {kind: partial(show, kind) for kind in _LISTS}
ACTIONS: dict[str, Handler] = {kind: partial(send, kind) for kind in _LISTS}

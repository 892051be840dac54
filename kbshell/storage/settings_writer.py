"""Writing kb.toml, with its comments and layout kept."""

from collections.abc import Mapping
from typing import Any

import tomlkit

from kbshell.model.definition import Definition, Form
from kbshell.model.question_keys import FROM_THE_PART
from kbshell.storage.schema import entry_of, to_plain
from kbshell.storage.settings import FORMAT, LearningEntry

_BORROWED_KEYS = ("categories", "ranked", "best")


def write_settings(text: str, before: Definition | None, after: Definition, renamed: Mapping[str, str]) -> str:
    """Change in `text` only the settings that differ between `before`, which it holds, and `after`."""
    old, new = _plain(before) if before else {"questions": []}, _plain(after)
    if before is None:
        return tomlkit.dumps({key: _value(value) for key, value in new.items() if value})
    document = tomlkit.parse(text)
    old_questions, new_questions = {entry["id"]: entry for entry in old.pop("questions")}, new.pop("questions")
    if "categories" not in document and _borrowed(before.form) != _borrowed(after.form):
        old = {key: value for key, value in old.items() if key in document or key not in _BORROWED_KEYS}
    _update(document, old | {"format": document["format"]}, new)
    tables: Any = document["questions"]
    kept = {renamed.get(entry["id"], entry["id"]) for entry in new_questions}
    for position in reversed(range(len(tables))):
        if tables[position]["id"] not in kept:
            _remove(tables, position)
    by_id = {str(table["id"]): table for table in tables}
    for entry in new_questions:
        id = renamed.get(entry["id"], entry["id"])
        if id in by_id:
            _update(by_id.pop(id), old_questions[id], entry)
        else:
            tables.append({key: _value(value) for key, value in entry.items()})
    _put_in_order(tables, [entry["id"] for entry in new_questions])
    return tomlkit.dumps(document)


def _put_in_order(tables: Any, ids: list[str]) -> None:
    for position, id in enumerate(ids):
        if tables[position]["id"] != id:
            found = next(at for at in range(position, len(tables)) if tables[at]["id"] == id)
            table = tables[found]
            del tables[found]
            tables.insert(position, table)


def _borrowed(form: Form) -> object:
    """A whole may have the categories of its first part. They must be written once this changes."""
    return form.categories, [question.of for question in form.parts[:1]]


def _plain(definition: Definition) -> dict[str, Any]:
    method, form = definition.method, to_plain(entry_of(definition.form))
    learning = to_plain(
        LearningEntry(
            method=method.name, c=method.c, passes=method.passes, seed=method.seed, cuts=_whole(list(method.cuts))
        )
    )
    questions = form.pop("questions")
    for entry in questions:
        entry |= {key: _whole(entry[key]) for key in ("bands", "cost", "min", "max", "points") if key in entry}
        for key in FROM_THE_PART if "of" in entry else ():
            entry.pop(key, None)
        if "ask_if" in entry:
            premises, entry["ask_if"] = entry["ask_if"], tomlkit.inline_table()
            entry["ask_if"].update(premises)
    return {
        "format": FORMAT,
        **form,
        "advice": dict(definition.form.advice),
        "learning": learning,
        "questions": questions,
    }


def _whole(value: Any) -> Any:
    """A number, or each of a list, without a needless .0."""
    if isinstance(value, list):
        return list(map(_whole, value))
    return int(value) if float(value).is_integer() and abs(value) < 2**53 else value


def _update(table: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    for key in {**old, **new}:
        if key not in new:
            table.pop(key, None)
        elif key == "learning" and key in table:
            _update(table[key], old[key], new[key])
        elif new[key] == old.get(key):
            continue
        elif isinstance(table.get(key), tomlkit.items.Table):
            # A [section] holds comments, so it stays. The file may spell the names in it in its own way.
            _update(table[key], table[key].unwrap(), new[key])
        else:
            table[key] = _value(new[key])


def _value(value: Any) -> Any:
    if isinstance(value, list) and not any(isinstance(item, dict) for item in value) and len(str(value)) > 90:
        array = tomlkit.array().multiline(True)
        array.extend(value)
        return array
    return value


def _remove(tables: Any, position: int) -> None:
    """Comments after a question's last setting introduce the next question, so they outlive it."""
    body = getattr(tables[position].value, "body", [])
    last = max((i for i, (key, _) in enumerate(body) if key), default=-1)
    comments = [item for _, item in body[last + 1 :] if isinstance(item, tomlkit.items.Comment)]
    del tables[position]
    for comment in comments:
        if position:
            tables[position - 1].add(comment)
        elif len(tables):
            tables[0].trivia.indent += comment.as_string()

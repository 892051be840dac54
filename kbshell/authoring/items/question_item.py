"""A question with all its keys, a part, and all the normal answers at once."""

from collections.abc import Collection
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import cast, get_args

import numpy as np

from kbshell.authoring.draft import Draft
from kbshell.authoring.items.fields import CELL, PREMISE, Fields, Gone, ItemKind, cell_field, cells_in, moved, put
from kbshell.authoring.typed_questions import lines_in, questions_in
from kbshell.consulting.parsing import as_part
from kbshell.errors import Error, Message
from kbshell.model import edits, words
from kbshell.model.cell import BLANK
from kbshell.model.cell_text import read_cell
from kbshell.model.question_keys import KEYS, key_text, numbers_in, numbers_text, with_keys
from kbshell.model.questions import Kind, Question
from kbshell.prolog import rewriting
from kbshell.storage.open_folder import OpenFolder
from kbshell.storage.schema import KEYS_OF_A_KIND, checked, make_id

_ONLY_FOR = KEYS_OF_A_KIND | {"unit": "number"}
_PLAIN_KEYS = [key for key in KEYS if key not in ("options", "normal", "ask_if")]


def _read(draft: Draft, id: str) -> Fields:
    """`used` counts the references, cases and tests that say something of it, and `awaited` the questions that are
    asked only after it."""
    questions, definition = draft.form.questions, draft.definition
    if (q := questions.positions.get(id)) is None:
        raise Gone("item_gone")
    question, (cells, which) = questions[q], definition.references.rows.columns[q]
    said = np.array([cell not in (BLANK, edits.unsaid(definition)) for cell in cells], bool)[which]
    used = said.sum() + sum(rows.rows.real[:, q].sum() for rows in (definition.cases, definition.tests))
    premises = questions.conditions.get(q, {})
    return {
        **{key: key_text(question, key) for key in _PLAIN_KEYS},
        "kind": question.kind,
        "options": "\n".join(question.choices),
        "bands": numbers_text(question.bands),
        "position": str(q + 1),
        "used": str(used),
        "awaited": str(sum(q in each for each in questions.conditions.values())),
        CELL + id: cell_field(question, read_cell(question, question.normal)),
        **{
            PREMISE + other.id: cell_field(other, premises.get(p, BLANK)) for p, other in enumerate(questions) if p != q
        },
    }


def _add(draft: Draft, fields: Fields) -> list[str]:
    if not (typed := questions_in(fields.get("lines", ""))):
        raise Error("nothing_typed")
    return [_add_typed(draft, question) for question in typed]


def _add_typed(draft: Draft, question: Question) -> str:
    if any(words.fold(each.text) == words.fold(question.text) for each in draft.form.questions):
        raise Error("question_is_there", question=question.text)
    return draft.add_question(question.text, question.kind, question.choices, unit=question.unit)


def _change(draft: Draft, id: str, changes: Fields) -> str:
    kind = changes.get("kind", draft.form.questions.named(id).kind)
    changes = {name: value for name, value in changes.items() if _ONLY_FOR.get(name, kind) == kind}
    if "kind" in changes:
        _change_kind(draft, id, changes)
    else:
        _change_keys(draft, id, changes)
    if "position" in changes:
        questions = draft.form.questions
        _put_questions(draft, moved(questions, questions.named(id), changes["position"]))
    return id


def _change_keys(draft: Draft, id: str, changes: Fields) -> None:
    """The normal answer is set first, since it was chosen among the options as they were."""
    _change_normals(draft, "", changes)
    keys: dict[str, object] = {key: changes[key] for key in _PLAIN_KEYS if key in changes}
    if "options" in changes:
        keys["options"] = options = lines_in(changes["options"])
        _rename_options(draft, id, options)
    questions = draft.form.questions
    question = questions.named(id)
    if premises := cells_in(draft, changes, PREMISE):
        texts = dict(question.ask_if) | {p: cell_field(questions.named(p), cell) for p, cell in premises.items()}
        keys["ask_if"] = {p: text for p, text in texts.items() if text}
    if "bands" in changes:
        question = replace(question, bands=numbers_in("bands", changes["bands"]))
    _put_questions(draft, list(questions.replacing(questions.positions[id], with_keys(question, keys))))


def _rename_options(draft: Draft, id: str, options: list[str]) -> None:
    """An option whose line was typed over has a new name, and isn't another."""
    q = draft.form.questions.positions[id]
    before = draft.form.questions[q].choices
    for step, start, stop, new_start, new_stop in SequenceMatcher(None, before, options, False).get_opcodes():
        if step == "replace" and stop - start <= new_stop - new_start:
            for old, new in zip(before[start:stop], options[new_start:new_stop], strict=False):
                if old not in options and new not in before:
                    renamed = edits.with_option_renamed(draft.definition, q, old, new)
                    form = checked(renamed.form)
                    rules = rewriting.renamed(renamed.rules, draft.form, form, "option", old, new)
                    draft.apply(Message("renamed", old=old, new=new), replace(renamed, form=form, rules=rules))


def _change_kind(draft: Draft, id: str, changes: Fields) -> None:
    """It starts afresh in the same place, with the keys that suit any kind."""
    questions = draft.form.questions
    old, now = questions.named(id), _read(draft, id)
    if changes["kind"] not in get_args(Kind) or old.of:
        raise Error("wrong_kind")
    if int(now["used"]) or int(now["awaited"]):
        raise Error("kind_in_use")
    fresh = Question(id, old.text, cast(Kind, changes["kind"]), old.help, ask_if=old.ask_if, cost=old.cost)
    fresh = with_keys(
        replace(fresh, advice=old.advice, fixed=old.fixed), {"options": lines_in(changes.get("options", ""))}
    )
    form = checked(draft.form.with_questions(questions.replacing(questions.positions[id], fresh)))
    definition = edits.with_questions(draft.definition, form, afresh=[id])
    put(draft, definition, draft.revision.origins.with_question(id, None))
    _change_keys(draft, id, {name: value for name, value in changes.items() if name != CELL + id})


def _put_questions(draft: Draft, questions: list[Question]) -> None:
    put(draft, edits.with_questions(draft.definition, checked(draft.form.with_questions(questions))))


def _read_normals(draft: Draft, _: str) -> Fields:
    questions = draft.form.questions
    return {CELL + each.id: cell_field(each, questions.normals.get(q, BLANK)) for q, each in enumerate(questions)}


def _change_normals(draft: Draft, key: str, changes: Fields) -> str:
    cells = cells_in(draft, changes, CELL)
    questions = draft.form.questions
    _put_questions(draft, [replace(q, normal=cell_field(q, cells[q.id])) if q.id in cells else q for q in questions])
    return key


def part_question(draft_folder: Path, of: str, taken: Collection[str]) -> Question:
    """The question that the knowledge base in a subfolder answers."""
    keys = as_part(OpenFolder.to_read(draft_folder / of)).question_keys(Path(of))
    return replace(with_keys(Question(make_id(of, taken), "", "choice"), keys), of=of)


def _add_part(draft: Draft, fields: Fields) -> list[str]:
    questions = draft.form.questions
    if not (of := fields.get("of")):
        raise Error("part_unnamed")
    if of in (question.of for question in questions):
        raise Error("part_twice", name=of)
    question = part_question(draft.folder.path, of, questions.positions)
    _put_questions(draft, [*questions, question])
    return [question.id]


QUESTION = ItemKind(
    _read, lambda fields: Message("the_question", text=fields["text"]), _add, _change, Draft.remove_question
)
PART = ItemKind(_read, lambda fields: Message("the_part", text=fields["text"]), _add_part)
NORMALS = ItemKind(_read_normals, lambda _: Message("the_normal_answers"), change=_change_normals)

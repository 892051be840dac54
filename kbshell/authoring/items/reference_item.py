"""A reference. Its key is its id."""

from dataclasses import replace

from kbshell.authoring.draft import Draft
from kbshell.authoring.items.fields import CELL, Fields, Gone, ItemKind, cell_field, cells_in, put
from kbshell.errors import Error, Message
from kbshell.model import words
from kbshell.model.cell import BLANK
from kbshell.model.descriptions import NO_PRIORITY


def _read(draft: Draft, id: str) -> Fields:
    references = draft.definition.references
    if id not in references.ids:
        raise Gone("item_gone")
    at = references.ids.index(id)
    priority, cells = references.rows.priorities[at], references.rows.cells(at)
    return {
        "category": draft.form.categories[references.categories[at]],
        "name": references.names[at],
        "note": references.notes[at],
        "priority": "" if priority == NO_PRIORITY else words.write_number(float(priority)),
        **{CELL + q.id: cell_field(q, cell) for q, cell in zip(draft.form.questions, cells, strict=True)},
    }


def _add(draft: Draft, fields: Fields) -> list[str]:
    cells = {id: cell for id, cell in cells_in(draft, fields, CELL).items() if cell != BLANK}
    if not cells:
        raise Error("no_signs")
    name, note, priority = (fields.get(each, "") for each in ("name", "note", "priority"))
    draft.add_reference(fields.get("category", ""), cells, name, note, priority=priority)
    return [name_the_last(draft, fields)]


def name_the_last(draft: Draft, fields: Fields) -> str:
    """A new reference's id is that of its edit, so that later edits find it whatever has changed in the files."""
    references, id = draft.definition.references, f"r{fields['edit']}"
    put(draft, replace(draft.definition, references=replace(references, ids=[*references.ids[:-1], id])))
    return id


def _change(draft: Draft, id: str, changes: Fields) -> str:
    name, note, priority = map(changes.get, ("name", "note", "priority"))
    draft.set_reference(id, cells_in(draft, changes, CELL), changes.get("category", ""), name, note, priority)
    return id


REFERENCE = ItemKind(
    _read, lambda fields: Message("a_reference_of", category=fields["category"]), _add, _change, Draft.remove_reference
)

"""An edit of one item, which knows what its author saw, and so never overwrites another's unnoticed."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace

from kbshell.authoring.draft import Draft
from kbshell.authoring.items.category_item import CATEGORY
from kbshell.authoring.items.example_item import CASE, KEPT, TEST
from kbshell.authoring.items.fields import Fields, Gone
from kbshell.authoring.items.question_item import NORMALS, PART, QUESTION
from kbshell.authoring.items.reference_item import REFERENCE
from kbshell.authoring.items.settings_item import SETTINGS_ITEM
from kbshell.errors import Error, Message

KINDS = {
    "category": CATEGORY,
    "question": QUESTION,
    "part": PART,
    "normals": NORMALS,
    "reference": REFERENCE,
    "test": TEST,
    "case": CASE,
    "kept": KEPT,
    "settings": SETTINGS_ITEM,
}


class Clash(Error):
    """Someone else has changed what the edit changes."""


@dataclass(frozen=True)
class Edit:
    """`fields` are as its author wants them, and `seen` as they were shown. With no `key`, it adds an item.

    Once it is made, it has the keys of the items that it `made` or changed, and a `summary`.
    """

    id: str
    kind: str
    key: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    seen: dict[str, str] = field(default_factory=dict)
    removes: bool = False
    made: list[str] = field(default_factory=list, compare=False)
    summary: str = field(default="", compare=False)

    @property
    def changes(self) -> dict[str, str]:
        return {name: value for name, value in self.fields.items() if value != self.seen.get(name, "")}


def read_item(draft: Draft, kind: str, key: str) -> Fields:
    return KINDS[kind].read(draft, key)


def make(draft: Draft, edit: Edit) -> Edit | None:
    """As one revision, or not at all. Returns it as made, or None if all is as it wants already."""
    kind, trial = KINDS[edit.kind], copy(draft)
    if not edit.key:
        made = list(kind.add(trial, edit.changes | {"edit": edit.id}))
        names = [kind.name(kind.read(trial, key)) for key in made]
        summary = Message("items_added", items=names) if made else trial.revision.summary
    else:
        now = kind.read(draft, edit.key)
        changes = {name: value for name, value in edit.changes.items() if value != now.get(name, "")}
        if any(now.get(name, "") != edit.seen.get(name, "") for name in (now if edit.removes else changes)):
            raise Clash("changed_meanwhile", item=kind.name(now))
        if edit.removes:
            kind.remove(trial, edit.key)
            made, summary = [], Message("item_removed", item=kind.name(now))
        elif changes:
            made = [kind.change(trial, edit.key, changes)]
            renamings = [each for each in trial.summaries[len(draft.summaries) :] if each.kind == "renamed"]
            changed = Message("item_changed", item=kind.name(kind.read(trial, made[0])))
            summary = Message("edits", edits=[changed, *renamings])
        else:
            return None
    draft.apply(summary, trial.definition, trial.revision.origins)
    return replace(edit, made=made, summary=str(summary))


def insisting(draft: Draft, edit: Edit) -> Edit:
    """The same changes, over whatever is there now. An item that has gone is added again."""
    try:
        now = dict(read_item(draft, edit.kind, edit.key))
    except Gone:
        return edit if edit.removes else replace(edit, key="", seen={})
    return replace(edit, fields=now | edit.changes, seen=now)


def as_it_stands(draft: Draft, edit: Edit) -> Iterator[Edit]:
    """For each of its items that is still there, the edit with the values that its fields have now."""
    for key in edit.made:
        with suppress(Gone):
            now = read_item(draft, edit.kind, key)
            fields = {name: now.get(name, value) for name, value in edit.fields.items()}
            yield replace(edit, key=key, fields=fields, made=[key])


def is_taken_back(draft: Draft, edit: Edit) -> bool:
    """Whether its item has gone, or has again a value that the edit changed. Any third value was meant."""
    try:
        now = read_item(draft, edit.kind, edit.key)
    except Gone:
        return True
    return bool(edit.seen) and any(now.get(name) == edit.seen.get(name, "") for name in edit.changes)


def one_for_each_item(edits: list[Edit]) -> list[Edit]:
    """Edits as they stand, joined where they are about the same item, or are one that added several."""
    joined: dict[tuple[str, str], Edit] = {}
    for edit in edits:
        first = joined.get((edit.kind, edit.key), edit)
        joined[edit.kind, edit.key] = replace(first, fields=first.fields | edit.fields)
    return list({edit.id: edit for edit in joined.values()}.values())

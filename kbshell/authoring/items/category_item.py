"""A category, with its advice."""

from kbshell.authoring.draft import Draft
from kbshell.authoring.items.fields import Fields, Gone, ItemKind, moved, put
from kbshell.authoring.typed_questions import lines_in
from kbshell.errors import Error, Message
from kbshell.model import edits, words


def _read(draft: Draft, name: str) -> Fields:
    """The counts are of what would go with it."""
    definition, names = draft.definition, draft.form.categories.names
    if name not in names:
        raise Gone("item_gone")
    c = names.index(name)
    held = {
        "references": definition.references.categories,
        "cases": definition.cases.categories,
        "tests": definition.tests.categories,
    }
    counts = {kind: str((categories == c).sum()) for kind, categories in held.items()}
    return {"name": name, "advice": dict(draft.form.advice).get(name, ""), "position": str(c + 1)} | counts


def _add(draft: Draft, fields: Fields) -> list[str]:
    if not (names := lines_in(fields.get("lines", ""))):
        raise Error("nothing_typed")
    for name in names:
        draft.add_category(name)
    return names


def _change(draft: Draft, name: str, changes: Fields) -> str:
    if "advice" in changes:
        draft.set_advice(name, changes["advice"])
    if "position" in changes:
        form = draft.form.with_categories(moved(draft.form.categories.names, name, changes["position"]))
        put(draft, edits.with_categories_of(draft.definition, form))
    if "name" in changes:
        draft.rename_category(name, changes["name"])
    return words.tidy(changes.get("name", name))


CATEGORY = ItemKind(
    _read, lambda fields: Message("the_category", name=fields["name"]), _add, _change, Draft.remove_category
)

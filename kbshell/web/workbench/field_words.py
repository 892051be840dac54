"""An item's fields in words, to show an edit that was set aside beside what is there now."""

from contextlib import suppress
from typing import NamedTuple

from kbshell.authoring.draft import Draft
from kbshell.authoring.items.fields import Fields
from kbshell.authoring.items.item_edits import Edit, read_item
from kbshell.errors import Error
from kbshell.presentation.language import later, say
from kbshell.presentation.wording.answer_words import cell_words

_LABELS = {
    "name": later("Name"),
    "note": later("Note"),
    "category": later("Category"),
    "advice": later("Advice"),
    "priority": later("Priority"),
    "position": later("Place in the list"),
    "text": later("Question"),
    "help": later("Help for the respondent"),
    "options": later("Options, one a line"),
    "title": later("Title"),
    "lines": later("To add"),
}


class Difference(NamedTuple):
    label: str
    mine: str
    theirs: str


def differences(draft: Draft, edit: Edit) -> list[Difference]:
    """Any other field goes by its key in kb.toml."""
    now: Fields = {}
    with suppress(Error):
        now = read_item(draft, edit.kind, edit.key)

    def difference(name: str, mine: str) -> Difference:
        theirs, label = now.get(name, ""), say(_LABELS[name]) if name in _LABELS else name
        with suppress(Error):
            question = draft.form.questions.named(name.partition(".")[2])
            label = question.text
            mine, theirs = cell_words(question, mine), theirs and cell_words(question, theirs)
        return Difference(label, mine, theirs)

    return [difference(name, mine) for name, mine in edit.changes.items() if name != "file"]

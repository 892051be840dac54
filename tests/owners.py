"""A small key, and what its owner and its respondents do with it."""

import secrets
from pathlib import Path

import kbshell
from kbshell.authoring.items.item_edits import Edit, read_item

PLANTS = """Problem,Soil wet?,Leaves crisp?,Light,Days since watering
too much water,yes,,,<4
too little water,no,yes,,>=7
too little light,,,shade or dark,
"""


def plants(folder="plants"):
    Path("plants.csv").write_text(PLANTS)
    kbshell.import_table(folder, "plants.csv", category="Problem")
    with kbshell.edit(folder) as draft:
        draft.add_option("light", "sun")
    return Path(folder).absolute()


def consulted(kb, subject="", date="", **answers):
    """A saved consultation that stopped after these answers."""
    consultation = kbshell.load(kb).consult("all", subject, date)
    consultation.answer_all(answers)
    consultation.done()
    consultation.save()
    return consultation


def editing(shared, kind, key="", /, **fields):
    """A form as it is opened now, and filled in. A __ in a field's name is a dot."""
    seen = dict(read_item(shared.state.draft, kind, key)) if key else {}
    typed = {name.replace("__", "."): value for name, value in fields.items()}
    return Edit(secrets.token_hex(8), kind, key, seen | typed, seen)


def save(shared):
    shared.save(shared.state.version, lambda files: None)

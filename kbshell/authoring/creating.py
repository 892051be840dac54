"""Starting a knowledge base, copying one, exporting its references, and undoing a save."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from kbshell.authoring.draft import Draft
from kbshell.authoring.workspace import Workspace, exclusively
from kbshell.consulting.parsing import parse
from kbshell.errors import Error
from kbshell.model.bands import choose_bands, with_bands
from kbshell.model.definition import Definition, Form, Method
from kbshell.model.edits import with_examples
from kbshell.model.questions import Answer, Question
from kbshell.model.rows import Examples
from kbshell.model.words import DONT_KNOW, write_number
from kbshell.prolog.rewriting import atom
from kbshell.storage import disk, folders, results, transactions
from kbshell.storage.schema import checked, make_id
from kbshell.tables import roundtrip

Folder = str | PathLike[str]


def vacant(folder: Folder) -> Workspace:
    workspace = Workspace.open(
        Path(folder).expanduser().absolute() if folders.exists(folders.SHIPPED / folder) else folder, create=True
    )
    if workspace.contents:
        raise Error(f"{folder} is a knowledge base already. Change it with: kbshell edit {folder}")
    return workspace


def new(
    folder: Folder, title: str, categories: Sequence[str], questions: Sequence[str | Question], ranked: bool = False
) -> Draft:
    """An unsaved draft with no references. A question given as text is yes/no. A missing id is made up."""
    made: list[Question] = []
    for question in (Question("", item) if isinstance(item, str) else item for item in questions):
        made.append(replace(question, id=question.id or make_id(question.text, [q.id for q in made])))
    form = checked(Form(title, tuple(categories), tuple(made), ranked))
    return Draft(
        vacant(folder), Definition(form, Method(), Examples.none(form.questions), Examples.none(form.questions))
    )


def band_numbers(draft: Draft) -> None:
    """Choose every number's bands afresh, from the references."""
    definition, references = draft.state.definition, draft.state.definition.references
    bands = {
        q: choose_bands(values, references.categories)
        for q, values in references.rows.numbers.items()
        if not np.isnan(values).all()
    }
    if bands:
        draft.apply("choose bands", with_examples(replace(definition, form=with_bands(draft.form, bands)), references))


def add_conclusion(draft: Draft, category: str, answers: Mapping[str, Answer]) -> None:
    """Append a rule that concludes the category from these answers. Don't-knows are left out."""
    tests = [
        f"{answer}({atom(id)})"
        if question.is_binary
        else f"answer({atom(id)}, {atom(answer)})"
        if isinstance(answer, str)
        else f"value({atom(id)}, {write_number(answer)})"
        for question in draft.form.questions
        if (answer := answers.get(id := question.id, DONT_KNOW)) != DONT_KNOW
    ]
    if not tests:
        raise Error("A rule needs at least one real answer.")
    definition = draft.state.definition
    rules = definition.rules or "% The first conclude rule that is true gives the verdict.\n"
    rule = f"\nconclude({atom(category)}) :-\n    " + ",\n    ".join(tests) + ".\n"
    draft.apply(f"add a rule for {category}", replace(definition, rules=rules + rule))


def copy(source: Folder, folder: Folder) -> Path:
    """Start a knowledge base as a copy of another, which may be a shipped one."""
    original = folders.find(source)
    workspace = replace(vacant(folder), audience=folders.audience_of(original))
    return workspace.save(folders.read_contents(original), f"copy {Path(source).name}").folder


def export(kb: Folder, output: Folder) -> int:
    """Write the references as a workbook that `import_table` takes back. Returns how many there are."""
    folder = folders.find(kb)
    definition = parse(folder, folders.read_contents(folder))
    if Path(output).suffix.lower() != ".xlsx":
        raise Error(
            f"Can't write {output}: give a name that ends in .xlsx. For CSV, open {folder / folders.REFERENCES}."
        )
    with results.writing(Path(output).expanduser(), folders.audience_of(folder)) as stream:
        roundtrip.write_workbook(stream, definition.form, definition.references)
    return len(definition.references)


def write_output(path: Folder, text: str, made_from: Path | None) -> None:
    """Write a result, for those who can read the knowledge base that it was `made_from`, or else for its owner."""
    audience = folders.audience_of(made_from) if made_from else disk.OWNER
    with results.writing(Path(path).expanduser(), audience) as stream:
        stream.write(text.encode())


def undo(kb: Folder, dry_run: bool = False) -> str:
    """Restore the files exactly as they were before the last save, and say what that save did."""
    with exclusively(kb) as workspace:
        entry, summary, before = transactions.last_change(workspace.folder, workspace.contents, folders.MOST_BYTES)
        if folders.SETTINGS not in before:
            raise Error(f"The last save created {workspace.folder}, so there is nothing earlier to go back to.")
        if not dry_run:
            audience = folders.audience_of(workspace.folder)
            transactions.commit(workspace.folder, workspace.contents, before, "undo", entry, audience)
    return summary

"""Starting a knowledge base: from nothing, or as a copy."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from kbshell.authoring.draft import Draft
from kbshell.authoring.file_contents import render
from kbshell.consulting.parsing import form_in
from kbshell.errors import Error, Message
from kbshell.model.bands import with_chosen_bands
from kbshell.model.categories import Categories
from kbshell.model.definition import Definition, Form
from kbshell.model.edits import with_references
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Answer, Question
from kbshell.model.words import DONT_KNOW
from kbshell.prolog.clause_text import answer_goal, conclusion
from kbshell.storage import folders
from kbshell.storage.open_folder import OpenFolder
from kbshell.storage.schema import checked, make_id

_RULES_HEAD = "% The first conclude rule that is true gives the verdict.\n"


def vacant(folder: str | PathLike[str]) -> OpenFolder:
    """A place for a new knowledge base. It may have the name of a shipped one."""
    opened = OpenFolder.to_change(Path(folder).absolute() if folders.shipped(folder) else folder, create=True)
    if opened.contents:
        raise Error("knowledge_base_exists", path=folder)
    return opened


def new(
    folder: str | PathLike[str],
    title: str,
    categories: Sequence[str],
    questions: Sequence[str | Question],
    ranked: bool = False,
    strict: bool = False,
) -> Draft:
    """An unsaved draft with no references. A question given as text is yes/no. A missing id is made up."""
    return Draft(vacant(folder), outline(folder, title, categories, questions, ranked, strict).definition)


def outline(
    folder: str | PathLike[str],
    title: str,
    categories: Sequence[str],
    questions: Sequence[str | Question],
    ranked: bool,
    strict: bool,
) -> Draft:
    """As `new`, for a `keeper` to save."""
    made: list[Question] = []
    for question in (Question("", item) if isinstance(item, str) else item for item in questions):
        made.append(replace(question, id=question.id or make_id(question.text, [q.id for q in made])))
    form = checked(Form(title, Categories(tuple(categories), ranked), Questionnaire(made), strict=strict))
    return Draft(OpenFolder(Path(folder), {}), Definition.blank(form))


def keeper(folder: str | PathLike[str]) -> Callable[[Definition], None]:
    """A function that saves each version of a new knowledge base in place of the one before."""
    opened = vacant(folder)

    def keep(definition: Definition) -> None:
        nonlocal opened
        opened = opened.save(render(definition, None, replace(opened, contents={}), {}), Message("created"))

    return keep


def copy(source: str | PathLike[str], folder: str | PathLike[str]) -> Path:
    """Start a knowledge base as a copy of another, which may be a shipped one."""
    original = OpenFolder.to_read(source)
    place = replace(vacant(folder), audience=folders.audience_of(original.path))
    saved = place.save(original.contents, Message("copied", name=Path(source).name)).path
    for part in original.part_paths:
        copy(part.absolute(), saved / part.relative_to(original.path))
    return saved


def examples() -> dict[Path, str]:
    """The shipped knowledge bases' titles, by folder."""
    return {folder: form_in(folder).title for folder in folders.knowledge_bases_in(folders.SHIPPED)}


def add_description(draft: Draft, category: str, cells: Mapping[str, object]) -> None:
    """Add a reference while a knowledge base is being created, and choose every number's bands afresh."""
    draft.add_reference(category, cells)
    references = draft.definition.references
    if (form := with_chosen_bands(draft.form, references)) != draft.form:
        draft.apply(Message("chose_bands"), with_references(replace(draft.definition, form=form), references))


def add_conclusion(draft: Draft, category: str, answers: Mapping[str, Answer]) -> None:
    """Append a rule that concludes the category from these answers. Don't-knows are left out."""
    goals = [
        answer_goal(draft.form.questions.named(id), answer) for id, answer in answers.items() if answer != DONT_KNOW
    ]
    if not goals:
        raise Error("empty_rule")
    rules = f"{draft.definition.rules or _RULES_HEAD}\n{conclusion(category, goals)}\n"
    draft.apply(Message("added_rule", category=category), replace(draft.definition, rules=rules))

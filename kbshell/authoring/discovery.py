"""Turning the groups in unlabelled answers into categories and references."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

from kbshell.analysis.grouping import Grouping, Search, find_groups
from kbshell.authoring.draft import Draft
from kbshell.consulting.parsing import parse
from kbshell.consulting.past import past_answers
from kbshell.errors import Error, Message
from kbshell.learning.assembling import assemble
from kbshell.model import words
from kbshell.model.definition import Definition, Form
from kbshell.model.edits import with_categories_of
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.rows import Rows
from kbshell.prolog.compiling import compile_rules
from kbshell.storage import disk
from kbshell.storage.open_folder import OpenFolder
from kbshell.storage.schema import checked
from kbshell.tables.column_questions import Choices
from kbshell.tables.grids import Grid
from kbshell.tables.headers import open_table
from kbshell.tables.inference import ColumnReading, read_cases
from kbshell.tables.layouts import Skipped


@dataclass(frozen=True, eq=False)
class Discovery(Grouping):
    """Groups, with how their table was read and the knowledge base that they may join."""

    form: Form
    columns: list[ColumnReading]
    skipped: Skipped
    folder: OpenFolder

    def numbered(self) -> dict[int, str]:
        """A name for every group: the category that it matches, or "group 1" and so on."""
        taken = set(map(words.fold, self.form.categories))
        fresh = (name for n in count(1) if words.fold(name := str(Message("group_number", number=n))) not in taken)
        return {i: group.matches or next(fresh) for i, group in enumerate(self.groups)}

    def draft(self, names: Mapping[int, str]) -> Draft:
        """An unsaved draft with a reference for each named group. Groups may share a name."""
        draft = Draft(self.folder, None if self.folder.contents else self._new_definition(names.values()))
        if self.folder.contents and self.form != draft.form:
            draft.apply(Message("added_options"), with_categories_of(draft.definition, self.form))
        for i, name in names.items():
            if words.fold(name) not in map(words.fold, draft.form.categories):
                draft.add_category(name)
            group, category = self.groups[i], draft.form.categories.spelled(name)
            if not any((old.answers, old.category) == (group.typical, category) for old in draft.references):
                title, note = Message("typical_of", category=name), Message("discovered_in", n=group.size)
                draft.add_reference(name, group.typical, str(title), str(note))
        return draft

    def _new_definition(self, names: Iterable[str]) -> Definition:
        categories: dict[str, str] = {}
        for name in names:
            categories.setdefault(words.fold(name), name)
        if len(categories) < 2:
            raise Error("too_few_groups")
        return Definition.blank(checked(self.form.with_categories(categories.values())))


def discover(
    kb: str | PathLike[str],
    table: str | PathLike[str] | None = None,
    *,
    method: str = "",
    threshold: float | None = None,
    fraction: float | None = None,
    groups: int | None = None,
    starts: Sequence[int] = (),
    seed: int = 0,
    curve: bool = False,
    sheet: str = "",
    encoding: str = "",
    **choices: Any,
) -> Discovery:
    """Group a table's rows, or else the saved consultations. Nothing is written. A parameter implies its method."""
    folder = OpenFolder.to_read(kb, create=table is not None)
    before = parse(folder) if folder.contents else None
    members: list[Any]
    if table is None and before:
        form, columns, skipped = before.form, [], {}
        members, rows = _consultations(folder.path, form.questions)
    else:
        path, known = Path(table or ""), before.form if before else None
        folder = replace(folder, audience=disk.audience_of(path))
        read = read_cases(
            open_table(Grid(path, sheet=sheet, encoding=encoding), known), known, Choices(**choices), labels=False
        )
        form, columns, skipped = read.form, read.readings, read.skipped
        members, rows = list(read.examples.lines), read.examples.rows
    system = assemble(with_categories_of(before, form), compile_rules(before.rules, form)) if before else None
    found = find_groups(form, system, rows, members, Search(method, threshold, fraction, groups, starts, seed, curve))
    return Discovery(**vars(found), form=form, columns=columns, skipped=skipped, folder=folder)


def _consultations(folder: Path, questions: Questionnaire) -> tuple[list[str], Rows]:
    """A question that wasn't asked stays open."""
    told = (past for past in past_answers(folder, questions) if set(past.answers.values()) - {words.DONT_KNOW})
    found = {past.name: questions.read(past.answers) for past in told}
    return list(found), Rows.of(questions, list(found.values()))

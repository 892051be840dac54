"""Editing a knowledge base: changes are made to a draft, previewed, and saved in one step."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from typing import Any

from kbshell.analysis.checking import Check, Problem
from kbshell.authoring.file_contents import render
from kbshell.authoring.preview import Preview, preview
from kbshell.authoring.revision import Origins, Revision, Trainer
from kbshell.consulting.parsing import parse
from kbshell.errors import Error, Message
from kbshell.model import edits, words
from kbshell.model.cell import Cell
from kbshell.model.cell_text import read_cell, read_priority
from kbshell.model.definition import Definition, Form, method_named, mode_named
from kbshell.model.descriptions import Descriptions, References
from kbshell.model.outcome import Outcome
from kbshell.model.question_keys import with_keys
from kbshell.model.questionnaire import GivenAnswers
from kbshell.model.questions import Kind, Question
from kbshell.model.references import Reference, Which, each_reference, identified, position_of
from kbshell.prolog import rewriting
from kbshell.speaking import ENGLISH, speaking
from kbshell.storage.open_folder import ChangedOnDisk as ChangedOnDisk
from kbshell.storage.open_folder import OpenFolder, exclusively
from kbshell.storage.open_folder import Shipped as Shipped
from kbshell.storage.schema import checked, make_id


class Refused(Error):
    """An edit that would break the expert's word. `switch` names a method that could learn it, if one would."""

    def __init__(self, problems: list[Problem], switch: str, /) -> None:
        super().__init__("refused", problems=[problem.cause for problem in problems[:5]])
        self.problems, self.switch = problems, switch
        if switch:
            self.advising(Message("switch_method", method=switch))


class Draft:
    """A reference is named by itself, its id, its row or its name, and a question by its id.

    Nothing is written until `save`. `start` is the definition to begin with, where the folder has none yet.
    A shallow copy goes its own way from there.
    """

    def __init__(self, folder: OpenFolder, start: Definition | None = None) -> None:
        self._trainer = Trainer(folder.path)
        self._open(folder, start or parse(folder))

    def _open(self, folder: OpenFolder, definition: Definition) -> None:
        self.folder = folder
        tests = replace(definition.tests, ids=list(map(str, definition.tests.lines)))  # So a preview can tell new ones.
        definition = replace(definition, tests=tests)
        self._saved = self._revision(Message("created"), definition, Origins.of(definition.form))
        self._done: tuple[Revision, ...] = ()
        self._undone: tuple[Revision, ...] = ()

    @property
    def revision(self) -> Revision:
        return self._done[-1] if self._done else self._saved

    @property
    def definition(self) -> Definition:
        return self.revision.definition

    @property
    def form(self) -> Form:
        return self.definition.form

    @property
    def changed(self) -> bool:
        return bool(self._done) or not self.folder.contents

    @property
    def summaries(self) -> list[Message]:
        """What each unsaved edit did."""
        return [revision.summary for revision in self._done]

    @property
    def references(self) -> list[Reference]:
        return each_reference(self.form, self._references)

    def reference(self, which: Which) -> Reference:
        """A reference as it is now."""
        return self.reference_at(self.position(which))

    def reference_at(self, position: int) -> Reference:
        return Reference.at(self.form, self._references, position)

    def position(self, which: Which) -> int:
        return position_of(self._references, which)

    def add_reference(
        self,
        category: str,
        answers: GivenAnswers,
        name: str = "",
        note: str = "",
        after: Which | None = None,
        priority: float | str = "",
    ) -> int:
        """Add a reference, last or `after` another, and return its row. Each answer may be any cell's text, and
        those left out are blank."""
        at = len(self._references) if after is None else self.position(after) + 1
        unsaid = [edits.unsaid(self.definition)] * len(self.form.questions)
        new = edits.spliced(
            self._references, at, at, self._reference(category, self._cells(answers, unsaid), name, note, priority)
        )
        self._replace_references(Message("added_reference", category=category), new)
        return self._references.lines[at]

    def set_reference(
        self,
        reference: Which,
        answers: GivenAnswers | None = None,
        category: str = "",
        name: str | None = None,
        note: str | None = None,
        priority: float | str | None = None,
    ) -> None:
        """Change what is given, and keep the rest. An empty `priority` is none."""
        at = self.position(reference)
        old = self.reference_at(at)
        new = self._reference(
            category or old.category,
            self._cells(answers or {}, self._references.rows.cells(at)),
            old.name if name is None else name,
            old.note if note is None else note,
            ("" if old.priority is None else old.priority) if priority is None else priority,
            old.id,
        )
        self._replace_references(
            Message("changed_reference", row=old.row), edits.spliced(self._references, at, at + 1, new)
        )

    def remove_reference(self, *references: Which) -> None:
        gone = sorted(set(map(self.position, references)))
        summary = Message("removed_references", rows=[self._references.lines[at] for at in gone])
        self._replace_references(summary, edits.without_rows(self._references, gone))

    def add_test(
        self, category: str | None, answers: GivenAnswers, name: str = "", note: str = "", once: bool = False
    ) -> None:
        """Questions that are left out stay unasked, and with no category it expects no verdict. With `once`, it takes
        the place of those that have the same note."""
        if self.definition.tests_fault:
            raise self.definition.tests_fault
        tests = edits.with_example(self.form, self.definition.tests, category, answers, name, note, once)
        self.apply(Message("added_test", expected=Outcome(category, []).message), replace(self.definition, tests=tests))

    def add_case(
        self, category: str | None, answers: GivenAnswers, name: str = "", note: str = "", once: bool = False
    ) -> None:
        """As `add_test`, but it is learned from, and so needs a category."""
        if self.form.strict or self.definition.is_by_points:
            raise Error("cases_unused")
        cases = edits.with_example(self.form, self.definition.cases, category or "", answers, name, note, once)
        self.apply(Message("added_case", category=category), replace(self.definition, cases=cases))

    def add_question(
        self, text: str, kind: Kind = "yes/no", options: Sequence[str] = (), id: str = "", **keys: object
    ) -> str:
        """Add a question, and return its id. It is blank in every reference so far, and don't know in every case."""
        questions = self.form.questions
        question = Question(
            id or make_id(text, questions.positions), text, "choice" if options else kind, choices=tuple(options)
        )
        form = checked(self.form.with_questions((*questions, with_keys(question, keys))))
        self.apply(Message("added_question", id=question.id), edits.with_questions(self.definition, form))
        return question.id

    def reword_question(self, id: str, text: str) -> None:
        self.apply(Message("reworded", id=id), self._with_keys(id, {"text": text}))

    def set_question(self, id: str, /, **keys: object) -> None:
        """Change the keys that are given, as kb.toml names them. None, or no text, gives one its default."""
        self.apply(
            Message("changed_question", id=self.form.questions.named(id).id, keys=list(keys)), self._with_keys(id, keys)
        )

    def add_option(self, id: str, option: str, before: str = "") -> None:
        """`before` places it among the others, as an ordered choice needs."""
        question = self.form.questions.named(id)
        options = list(question.choices)
        options.insert(question.state(question.read(before)) - 1 if before else len(options), option)
        self.apply(Message("added_option", id=question.id, option=option), self._with_keys(id, {"options": options}))

    def rename_question(self, id: str, new: str) -> None:
        """Give a question another id, in the rules too. Tables with the old header can still be read."""
        old = self.form.questions.named(id)
        renamed = replace(old, id=new, source=replace(old.source, column=old.source.column or old.id))
        form = self._with_successor(old, renamed)
        rules = rewriting.renamed(self.definition.rules, self.form, form, "question", old.id, new)
        origins = self.revision.origins.with_question(old.id, new)
        self.apply(Message("renamed", old=old.id, new=new), replace(self.definition, form=form, rules=rules), origins)

    def remove_question(self, id: str) -> list[int]:
        """Returns the lines of the rules that needed it, which become comments. No `ask_if` waits for it any more."""
        gone = self.form.questions.named(id)
        form = self._with_successor(gone, None)
        rules, lines = rewriting.without(self.definition.rules, self.form, form, "question", gone.id)
        definition = replace(edits.with_questions(self.definition, form), rules=rules)
        self.apply(
            Message("removed_question", id=gone.id), definition, self.revision.origins.with_question(gone.id, None)
        )
        return lines

    def add_category(self, name: str, before: str = "") -> None:
        """`before` places a new grade on a ranked scale."""
        names = list(self.form.categories)
        names.insert(self.form.categories.position(before) if before else len(names), name)
        form = checked(self.form.with_categories(names))
        self.apply(Message("added_category", name=name), edits.with_categories_of(self.definition, form))

    def rename_category(self, name: str, new: str) -> None:
        old, new = self.form.categories.spelled(name), words.tidy(new)
        advice = tuple((new if each == old else each, text) for each, text in self.form.advice)
        form = checked(replace(self.form, categories=self.form.categories.renamed(old, new), advice=advice))
        rules = rewriting.renamed(self.definition.rules, self.form, form, "category", old, new)
        origins = self.revision.origins.with_category(old, new)
        self.apply(Message("renamed", old=old, new=new), replace(self.definition, form=form, rules=rules), origins)

    def remove_category(self, name: str) -> list[int]:
        """Its references, cases and tests go too. Returns the lines of the rules that needed it, which become
        comments."""
        old = self.form.categories.spelled(name)
        definition = edits.without_category(self.definition, self.form.categories.position(name))
        rules, lines = rewriting.without(definition.rules, self.form, checked(definition.form), "category", old)
        self.apply(
            Message("removed_category", name=old),
            replace(definition, rules=rules),
            self.revision.origins.with_category(old, None),
        )
        return lines

    def set_advice(self, category: str, text: str) -> None:
        """What to do when this is the verdict. No text removes it."""
        name = self.form.categories.spelled(category)
        self._change_form(
            Message("changed_advice", name=name), advice=tuple((dict(self.form.advice) | {name: text}).items())
        )

    def set_strict(self, strict: bool) -> None:
        self._change_form(Message("made_strict" if strict else "made_lenient"), strict=strict)

    def set_mode(self, mode: str) -> None:
        self._change_form(Message("chose_mode", mode=mode), mode=mode_named(mode))

    def set_hide_candidates(self, hidden: bool) -> None:
        self._change_form(Message("hid_candidates" if hidden else "showed_candidates"), hide_candidates=hidden)

    def set_method(self, name: str) -> None:
        self.apply(Message("chose_method", method=name), self.definition.with_method(method_named(name)))

    def apply(self, summary: Message, definition: Definition, origins: Origins | None = None) -> None:
        """Any edit. One that renames or removes something must give the new `origins`."""
        self._done += (self._revision(summary, definition, origins or self.revision.origins),)
        self._undone = ()

    def undo(self) -> str:
        """Take back the last unsaved edit, and say what it was."""
        if not self._done:
            raise Error("nothing_to_undo")
        self._done, self._undone = self._done[:-1], (*self._undone, self.revision)
        return str(self._undone[-1].summary)

    def redo(self) -> str:
        if not self._undone:
            raise Error("nothing_to_redo")
        self._done, self._undone = (*self._done, self._undone[-1]), self._undone[:-1]
        return str(self.revision.summary)

    def check(self) -> Check:
        return self.revision.check

    def validate(self) -> None:
        """Raise Refused if a reference would lose its category. Faults that were saved already don't count."""
        if fresh := self.revision.problems_since(self._saved) if self.folder.contents else self.revision.problems:
            raise Refused(
                fresh,
                "margin"
                if not self.definition.is_by_points
                and all(problem.kind in ("not learned", "not plain") for problem in fresh)
                else "",
            )

    def preview(self, settling: bool = True) -> Preview:
        """What saving would change. Without `settling`, it is much quicker, and doesn't tell which consultations would
        need more answers."""
        return preview(self.folder.path, list(map(str, self.summaries)), self._saved, self.revision, settling)

    def unsaved_files(self) -> OpenFolder:
        """As a save would leave them."""
        before = self._saved.definition if self.folder.contents else None
        contents = render(self.definition, before, self.folder, self.revision.origins.questions)
        return replace(self.folder, contents=contents)

    def save(self, overwrite: bool = False) -> None:
        """Raises Refused, or ChangedOnDisk unless told to `overwrite`. Either way, nothing is written."""
        self.validate()
        contents = self.unsaved_files().contents
        with speaking(ENGLISH):
            summary = (
                Message("edits", edits=list(dict.fromkeys(map(str, self.summaries))))
                if self._done
                else Message("created")
            )
        saved = parse(replace(self.folder, contents=contents))  # Nothing is written that wouldn't open again.
        folder = self.folder.save(contents, summary, overwrite)
        self._open(folder, replace(saved, references=replace(saved.references, ids=self._references.ids)))

    @property
    def _references(self) -> References:
        return self.definition.references

    def _revision(self, summary: Message, definition: Definition, origins: Origins) -> Revision:
        references = identified(definition.form, definition.references)
        return Revision(edits.in_step(replace(definition, references=references)), origins, summary, self._trainer)

    def _cells(self, answers: GivenAnswers, others: list[Cell]) -> list[Cell]:
        questions = self.form.questions
        given = questions.by_position(answers)
        return [read_cell(questions[q], given[q]) if q in given else cell for q, cell in enumerate(others)]

    def _reference(
        self, category: str, cells: list[Cell], name: str, note: str, priority: float | str, id: str = ""
    ) -> References:
        description = Descriptions.of(len(cells), [cells], [read_priority(priority)])
        reference = References.unnamed(description, [self.form.categories.position(category)])
        return replace(reference, names=[name.strip()], notes=[note.strip()], ids=[id])

    def _replace_references(self, summary: Message, references: References) -> None:
        self.apply(summary, edits.with_references(self.definition, references))

    def _change_form(self, summary: Message, **changes: Any) -> None:
        self.apply(summary, replace(self.definition, form=checked(replace(self.form, **changes))))

    def _with_keys(self, id: str, keys: Mapping[str, object]) -> Definition:
        old = self.form.questions.named(id)
        return edits.with_questions(self.definition, self._with_successor(old, with_keys(old, keys)))

    def _with_successor(self, old: Question, new: Question | None) -> Form:
        """The form with another question in this one's place, or none, also where it is a premise."""

        def following(question: Question) -> Question:
            kept = ((id, cell) for id, cell in question.ask_if if new or id != old.id)
            return replace(question, ask_if=tuple((new.id if new and id == old.id else id, cell) for id, cell in kept))

        questions = (new if question is old else question for question in self.form.questions)
        return checked(self.form.with_questions(map(following, filter(None, questions))))


def draft(kb: str | PathLike[str]) -> Draft:
    """A draft to keep for a while. Its `save` refuses to overwrite what others saved meanwhile."""
    return Draft(OpenFolder.to_change(kb))


def draft_to_read(kb: str | PathLike[str]) -> Draft:
    """A draft that won't be saved, so that a shipped knowledge base will do too."""
    return Draft(OpenFolder.to_read(kb))


@contextmanager
def exclusive_draft(kb: str | PathLike[str]) -> Iterator[Draft]:
    """A draft for which other editors wait, so that all of their edits land."""
    with exclusively(kb) as folder:
        yield Draft(folder)


@contextmanager
def edit(kb: str | PathLike[str]) -> Iterator[Draft]:
    """A draft that is saved when the block ends. Other editors wait meanwhile."""
    with exclusive_draft(kb) as opened:
        yield opened
        if opened.changed:
            opened.save()


def check(kb: str | PathLike[str]) -> Check:
    """Check a folder or a shipped name, with its parts. It need not be fit to load."""
    opened = draft_to_read(kb)
    result = opened.check()
    for question, folder in zip(opened.form.parts, opened.folder.part_paths, strict=True):
        result = result.with_part(question.of, check(folder.absolute()))
    return result

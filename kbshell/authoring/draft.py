"""Editing a knowledge base: changes are made to a draft, previewed, and saved in one step."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from os import PathLike
from typing import Any

import numpy as np

from kbshell.analysis.checking import Check, Problem, check_definition, reference_problems
from kbshell.authoring.preview import Preview, Version, preview
from kbshell.authoring.workspace import Workspace, exclusively
from kbshell.consulting.building import assemble
from kbshell.errors import Error, listed, near_miss, quoted
from kbshell.model import edits, words
from kbshell.model.definition import Definition, Form, method_named
from kbshell.model.questions import Answer, Kind, Question
from kbshell.model.rows import Examples, Rows
from kbshell.model.training import Trained
from kbshell.prolog import rewriting
from kbshell.prolog.compiling import compile_rules
from kbshell.storage.folders import RULES
from kbshell.storage.schema import checked, make_id

Given = Iterable[object] | Mapping[str, object]
_compiled = lru_cache(maxsize=2)(compile_rules)


class Refused(Error):
    """An edit that would break the expert's word. `switch` names a method that could learn it, if one would."""

    def __init__(self, problems: list[Problem], switch: str) -> None:
        way_out = f" Switch to the {switch} method (--method {switch}), or change the answers." if switch else ""
        super().__init__("Nothing was saved. " + " ".join(problem.message for problem in problems[:5]) + way_out)
        self.problems, self.switch = problems, switch


@dataclass(frozen=True)
class Reference:
    """`row` is its row in references.csv, as a spreadsheet shows it."""

    row: int
    name: str
    category: str
    answers: dict[str, Answer]
    note: str


@dataclass(frozen=True, eq=False)
class State:
    """The draft after one edit. The origins map ids and category names to those that are saved."""

    definition: Definition
    rules_path: str
    questions: Mapping[str, str]
    categories: Mapping[str, str]
    summary: str = ""

    @cached_property
    def trained(self) -> Trained:
        definition = self.definition
        return assemble(definition, _compiled(definition.rules, definition.form, self.rules_path))

    @cached_property
    def problems(self) -> list[Problem]:
        return list(reference_problems(self.definition, self.trained))


class Draft:
    """A reference is named by its row or its name, a question by its id. Nothing is written until `save`."""

    def __init__(self, workspace: Workspace, start: Definition | None = None) -> None:
        self._open(workspace, start)

    def _open(self, workspace: Workspace, start: Definition | None = None) -> None:
        definition = workspace.definition or start
        if definition is None:
            raise Error(f"There is no knowledge base in {workspace.folder}.")
        form = definition.form
        same = [{name: name for name in names} for names in ([q.id for q in form.questions], form.categories)]
        self.workspace = workspace
        self._saved = State(definition, str(workspace.folder / RULES), same[0], same[1])
        self._done: list[State] = []
        self._undone: list[State] = []

    @property
    def state(self) -> State:
        return self._done[-1] if self._done else self._saved

    @property
    def form(self) -> Form:
        return self.state.definition.form

    @property
    def changed(self) -> bool:
        return bool(self._done) or not self.workspace.contents

    @property
    def references(self) -> list[Reference]:
        return [self.reference_at(i) for i in range(len(self._references))]

    def reference_at(self, position: int) -> Reference:
        found, form = self._references, self.form
        answers = form.by_id(found.rows.answers(form.questions, position))
        category = form.categories[found.categories[position]]
        return Reference(found.lines[position], found.names[position], category, answers, found.notes[position])

    def add_reference(
        self, category: str, answers: Given, name: str = "", note: str = "", after: int | None = None
    ) -> int:
        """Add a reference, last or `after` a row, and return its row. Answers left out of a mapping are don't know."""
        at = len(self._references) if after is None else self._position(after) + 1
        self._splice(f"add a reference of {category}", at, at, self._example(category, answers, name, note))
        return at + 2

    def set_reference(
        self,
        reference: int | str,
        answers: Given | None = None,
        category: str = "",
        name: str | None = None,
        note: str | None = None,
    ) -> None:
        """Change what is given, and keep the rest."""
        at = self._position(reference)
        old = self.reference_at(at)
        merged = old.answers | (self.form.by_id(self.form.read_answers(answers)) if answers else {})
        new = self._example(
            category or old.category, merged, old.name if name is None else name, old.note if note is None else note
        )
        self._splice(f"change row {old.row}", at, at + 1, new)

    def remove_reference(self, *references: int | str) -> None:
        gone = [self._position(reference) for reference in references]
        summary = f"remove row {listed(self._references.lines[at] for at in gone)}"
        self.replace_references(summary, self._references.take(np.delete(np.arange(len(self._references)), gone)))

    def replace_references(self, summary: str, references: Examples) -> None:
        self.apply(summary, edits.with_examples(self.state.definition, references))

    def add_question(self, text: str, kind: Kind = "yes/no", options: Sequence[str] = (), id: str = "") -> str:
        """Add a question, to which every reference and case so far answers don't know. Returns its id."""
        ids = {question.id: question.id for question in self.form.questions}
        question = Question(id or make_id(text, ids), text, "choice" if options else kind, choices=tuple(options))
        form = checked(replace(self.form, questions=(*self.form.questions, question)))
        self.apply(f"add the question {question.id}", edits.with_questions(self.state.definition, form, ids))
        return question.id

    def reword_question(self, id: str, text: str) -> None:
        self.apply(f"reword {id}", replace(self.state.definition, form=self._with_question(id, text=text)))

    def rename_question(self, id: str, new: str) -> None:
        """Give a question another id, in the rules too. Tables with the old header can still be read."""
        old = self.form.question(id)
        form = self._with_question(id, id=new, source=replace(old.source, column=old.source.column or old.id))
        definition = self.state.definition
        rules = rewriting.renamed(definition.rules, self.form, form, "question", old.id, new)
        origins = {new if now == old.id else now: saved for now, saved in self.state.questions.items()}
        self.apply(f"rename {old.id} to {new}", replace(definition, form=form, rules=rules), questions=origins)

    def remove_question(self, id: str) -> list[int]:
        """Returns the lines of the rules that needed it, which become comments."""
        gone = self.form.question(id)
        form = checked(replace(self.form, questions=tuple(q for q in self.form.questions if q is not gone)))
        rules, lines = rewriting.without(self.state.definition.rules, self.form, form, "question", gone.id)
        definition = edits.with_questions(self.state.definition, form, {q.id: q.id for q in form.questions})
        origins = {now: saved for now, saved in self.state.questions.items() if now != gone.id}
        self.apply(f"remove the question {gone.id}", replace(definition, rules=rules), questions=origins)
        return lines

    def add_category(self, name: str, before: str = "") -> None:
        """`before` places a new grade on a ranked scale."""
        names = list(self.form.categories)
        names.insert(self.form.category_index(before) if before else len(names), name)
        form = checked(replace(self.form, categories=tuple(names)))
        self.apply(f"add the category {name}", edits.with_categories_of(self.state.definition, form))

    def rename_category(self, name: str, new: str) -> None:
        old, new = self.form.categories[self.form.category_index(name)], words.tidy(new)
        form = checked(replace(self.form, categories=tuple(new if c == old else c for c in self.form.categories)))
        rules = rewriting.renamed(self.state.definition.rules, self.form, form, "category", old, new)
        origins = {new if now == old else now: saved for now, saved in self.state.categories.items()}
        self.apply(f"rename {old} to {new}", replace(self.state.definition, form=form, rules=rules), categories=origins)

    def remove_category(self, name: str) -> list[int]:
        """Its references and cases go too. Returns the lines of the rules that needed it, which become comments."""
        old = self.form.categories[c := self.form.category_index(name)]
        definition = edits.without_category(self.state.definition, c)
        rules, lines = rewriting.without(definition.rules, self.form, checked(definition.form), "category", old)
        self.apply(f"remove the category {old}", replace(definition, rules=rules))
        return lines

    def set_method(self, name: str) -> None:
        definition = self.state.definition
        self.apply(
            f"use the {name} method", replace(definition, method=replace(definition.method, name=method_named(name)))
        )

    def apply(self, summary: str, definition: Definition, **origins: Mapping[str, str]) -> None:
        self._done.append(replace(self.state, definition=definition, summary=summary, **origins))  # type: ignore[arg-type]
        self._undone.clear()

    def undo(self) -> str:
        """Take back the last unsaved edit, and say what it was."""
        if not self._done:
            raise Error("There is no unsaved edit to undo.")
        self._undone.append(self._done.pop())
        return self._undone[-1].summary

    def redo(self) -> str:
        if not self._undone:
            raise Error("There is nothing to redo.")
        self._done.append(self._undone.pop())
        return self.state.summary

    def check(self) -> Check:
        return check_definition(self.workspace.folder, self.state.definition)

    def validate(self) -> None:
        """Raise Refused if a reference would lose its category. Faults that were saved already don't count."""
        if not self.state.problems:
            return

        def sign(state: State, problem: Problem) -> object:
            return problem.kind, frozenset((state.questions.get(id), answer) for id, answer in problem.example.items())

        known = [sign(self._saved, problem) for problem in self._saved.problems] if self.workspace.contents else []
        if fresh := [problem for problem in self.state.problems if sign(self.state, problem) not in known]:
            raise Refused(fresh, "margin" if all(problem.kind == "not learned" for problem in fresh) else "")

    def preview(self) -> Preview:
        """What saving would change."""
        state, saved = self.state, self._saved
        before = Version(saved.trained.system, saved.definition.cases)
        summaries = [done.summary for done in self._done]
        return preview(self.workspace.folder, summaries, before, state.trained, state.questions, state.categories)

    def save(self, overwrite: bool = False) -> None:
        """Raises Refused, or ChangedOnDisk unless told to `overwrite`. Either way, nothing is written."""
        self.validate()
        contents = self.workspace.render(self.state.definition, self.state.questions)
        summary = listed(dict.fromkeys(state.summary for state in self._done), most=5) or "create"
        self._open(self.workspace.save(contents, summary, overwrite))

    @property
    def _references(self) -> Examples:
        return self.state.definition.references

    def _position(self, reference: int | str) -> int:
        found, word = self._references, words.fold(str(reference))
        matches = [i for i, line in enumerate(found.lines) if str(line) == word]
        matches = matches or [i for i, name in enumerate(found.names) if word and words.fold(name) == word]
        if len(matches) > 1:
            raise Error(
                f"Rows {listed(found.lines[i] for i in matches)} are all called {quoted(reference)}. Give the row."
            )
        if not matches:
            hint = near_miss(word, found.names) or " `kbshell refs list` shows their rows and names."
            raise Error(f"There is no reference {quoted(reference)}.{hint}")
        return matches[0]

    def _example(self, category: str, answers: Given, name: str, note: str) -> Examples:
        given = [words.DONT_KNOW if answer is None else answer for answer in self.form.read_answers(answers)]
        categories = np.array([self.form.category_index(category)])
        return Examples(Rows.of(self.form.questions, [given]), categories, [name.strip()], [note.strip()], [0])

    def _splice(self, summary: str, start: int, stop: int, new: Examples) -> None:
        self.replace_references(summary, edits.spliced(self._references, start, stop, new))

    def _with_question(self, which: str, **changes: Any) -> Form:
        at = self.form.question_index(which)
        questions = tuple(replace(old, **changes) if q == at else old for q, old in enumerate(self.form.questions))
        return checked(replace(self.form, questions=questions))


def draft(kb: str | PathLike[str]) -> Draft:
    """A draft to keep for a while. Its `save` refuses to overwrite what others saved meanwhile."""
    return Draft(Workspace.open(kb))


@contextmanager
def edit(kb: str | PathLike[str]) -> Iterator[Draft]:
    """A draft that is saved when the block ends. Other editors wait, so all of their edits land."""
    with exclusively(kb) as workspace:
        opened = Draft(workspace)
        yield opened
        if opened.changed:
            opened.save()

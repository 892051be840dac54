"""A knowledge base and its parts, as its owner starts them and works on them."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any

from kbshell.authoring import creating
from kbshell.authoring.importing import ImportResult, import_table
from kbshell.authoring.items.item_edits import Edit
from kbshell.authoring.items.question_item import part_question
from kbshell.authoring.shared_draft import SharedDraft
from kbshell.authoring.typed_questions import lines_in, questions_in
from kbshell.consulting.parsing import form_in, parse
from kbshell.errors import Error
from kbshell.model.definition import Definition, Form
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Question
from kbshell.speaking import ENGLISH, language
from kbshell.storage import disk, folders, transactions, workbench_files
from kbshell.storage.open_folder import OpenFolder
from kbshell.storage.schema import make_id


class Workshop:
    """A `part` is named by its folder's path inside the whole's, and the whole by ""."""

    def __init__(self, kb: str | PathLike[str]) -> None:
        """The folder is made if it isn't there."""
        self.root = OpenFolder.to_change(kb, create=True).path.resolve()
        transactions.state_folder(self.root)
        self._drafts: dict[Path, SharedDraft] = {}

    def folder(self, part: str) -> Path:
        folder = (self.root / part).resolve() if part.isprintable() else self.root.parent
        if not folder.is_relative_to(self.root) or transactions.STATE in folder.relative_to(self.root).parts:
            raise Error("part_outside", name=part)
        return folder

    def exists(self, part: str) -> bool:
        with disk.reporting(folder := self.folder(part)):
            return folders.exists(folder)

    def draft(self, part: str) -> SharedDraft:
        return self._drafts.setdefault(folder := self.folder(part), SharedDraft(folder))

    def wholes(self, part: str) -> list[str]:
        """Those that it is a part of, the nearest first."""
        above = ("/".join(each.parts) for each in PurePosixPath(part).parents)
        return [whole for whole in above if not whole or self.exists(whole)]

    def new_part(self, whole: str, title: str) -> str:
        """A name for a part that is yet to be started."""
        taken = [each.name for each in self.folder(whole).glob("*")]
        return str(PurePosixPath(whole, make_id(title, taken)))

    def spare_parts(self, whole: str) -> list[str]:
        """Its subfolders that hold a knowledge base, and answer none of its questions."""
        used = {question.of for question in self.draft(whole).state.draft.form.parts}
        return [each.name for each in folders.knowledge_bases_in(self.folder(whole)) if each.name not in used]

    def unsaved_parts(self, whole: str) -> list[Question]:
        """The questions whose parts have unsaved edits."""
        parts = self.draft(whole).state.draft.form.parts
        return [each for each in parts if self.draft(str(PurePosixPath(whole, each.of))).state.journal.edits]

    def without_paths(self, text: str) -> str:
        """For the owner, who knows where the knowledge base is, and never chose where an upload is."""
        inside = re.escape(f"{self.root}{os.sep}")
        return re.sub(rf"{inside}(?:{re.escape(transactions.STATE)}.uploads.\w+.)?", "", text)

    def start(self, part: str, title: str, categories: str, questions: str, kind: str) -> None:
        """From a line for each category and question. `kind` is "strict", "scale" with its best grade first, or ""."""
        names, asked = lines_in(categories), questions_in(questions)
        with self._starting(part) as folder:
            draft = creating.new(folder, title, names, asked, ranked=kind == "scale", strict=kind == "strict")
            grades = replace(draft.form.categories, best=names[0] if kind == "scale" else "")
            spoken = "" if language() == ENGLISH else language()
            form = replace(draft.form, categories=grades, language=spoken)
            creating.keeper(folder)(replace(draft.definition, form=form))

    def start_from_example(self, part: str, name: str) -> None:
        known = {folder.name: folder for folder in creating.examples()}
        if name not in known:
            raise Error("no_knowledge_base", name=name, known=list(known))
        with self._starting(part) as folder:
            creating.copy(known[name], folder)

    def keep_upload(self, name: str, data: bytes) -> str:
        return workbench_files.keep_upload(self.root, name, data)

    def upload(self, id: str) -> Path:
        return workbench_files.upload_path(self.root, id)

    def import_upload(self, part: str, id: str, as_cases: bool, dry_run: bool, **reading: Any) -> ImportResult:
        """`reading` is as `import_table` takes it."""
        table = self.upload(id)
        references, cases = (None, table) if as_cases else (table, None)
        is_start = not (dry_run or self.exists(part))
        with self._starting(part) if is_start else nullcontext(self.folder(part)) as folder:
            result = import_table(folder, references, cases, dry_run=dry_run, **reading)
        if not dry_run:
            workbench_files.discard_upload(table)
        return result

    def save(self, part: str, version: str) -> None:
        """A part isn't saved if its whole would then no longer open."""

        def check_whole(files: OpenFolder) -> None:
            for whole in filter(self.exists, self.wholes(part)[:1]):
                try:
                    parse(OpenFolder.at(self.folder(whole)), unsaved_part=files)
                except Error as error:
                    raise Error("whole_would_break", cause=error) from None

        self.draft(part).save(version, check_whole)

    @contextmanager
    def _starting(self, part: str) -> Iterator[Path]:
        """A new part joins its whole's draft. If there is no whole yet, it makes one, with its own categories."""
        yield (folder := self.folder(part))
        for whole in self.wholes(part)[:1]:
            of = folder.relative_to(above := self.folder(whole)).as_posix()
            if self.exists(whole):
                self.draft(whole).apply(Edit(secrets.token_hex(8), "part", fields={"of": of}))
            else:
                own = form_in(folder)
                questions = Questionnaire([part_question(above, of, ())])
                categories = replace(own.categories, column="", formerly=())
                form = Form(above.name, categories, questions, mode="all", language=own.language)
                creating.keeper(above)(Definition.blank(form))

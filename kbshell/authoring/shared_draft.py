"""One draft for all of an owner's tabs. It outlasts a restart, and follows what others save meanwhile.

Its edits are kept in the folder as they are made. Whenever the files change, the edits are made again on top of them.
One that no longer fits is set aside for the owner, and so is a saved one that another program has overwritten.
"""

import hashlib
from collections.abc import Callable, Collection
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from threading import RLock

from kbshell.authoring import saving
from kbshell.authoring.draft import Draft
from kbshell.authoring.items.fields import Gone
from kbshell.authoring.items.item_edits import (
    Clash,
    Edit,
    as_it_stands,
    insisting,
    is_taken_back,
    make,
    one_for_each_item,
)
from kbshell.consulting.following import stamp_with_parts
from kbshell.consulting.knowledge_base import KnowledgeBase
from kbshell.consulting.parsing import parse
from kbshell.errors import Error, Message
from kbshell.model.recognising import Mark, marks_of, recognised
from kbshell.storage import workbench_files
from kbshell.storage.open_folder import OpenFolder

_SAVED_WATCHED = 100


@dataclass(frozen=True)
class SetAside:
    edit: Edit
    cause: str


@dataclass(frozen=True)
class Journal:
    """`edits` aren't saved yet, and `undone` ones can be made again. `references` tells how to know the saved ones by
    the ids that edits and open pages have for them."""

    edits: list[Edit] = field(default_factory=list)
    undone: list[Edit] = field(default_factory=list)
    aside: list[SetAside] = field(default_factory=list)
    saved: list[Edit] = field(default_factory=list)
    references: dict[str, Mark] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class DraftState:
    """How things stand at one moment. Its `draft` is never edited, so any thread may look at it."""

    draft: Draft
    journal: Journal

    @cached_property
    def version(self) -> str:
        """It differs after any change to the files or the edits."""
        digest = hashlib.sha256(ascii(self.journal.edits).encode())
        for data in self.draft.folder.contents.values():
            digest.update(data)
        return digest.hexdigest()[:20]


class SharedDraft:
    def __init__(self, folder: Path) -> None:
        self.folder, self._lock = folder, RLock()
        self._state: DraftState | None = None
        self._files_stamp: object = None
        self._journal_stamp: object = None

    @property
    def state(self) -> DraftState:
        """Raises Error while the files can't be read. The edits wait meanwhile."""
        with self._lock:
            files, journal = stamp_with_parts(self.folder), workbench_files.journal_stamp(self.folder)
            state = self._state
            if (
                state is None
                or journal != self._journal_stamp
                or (files != self._files_stamp and self._is_behind(state))
            ):
                state = self._opened()
            self._state, self._files_stamp, self._journal_stamp = state, files, journal
            return state

    def apply(self, edit: Edit) -> Edit | None:
        """Returns it as made. The same edit twice counts once. One that clashes with another is set aside, and one
        that is at fault raises Error."""
        with self._lock:
            state = self.state
            draft, journal = copy(state.draft), state.journal
            if edit in journal.edits:
                return journal.edits[journal.edits.index(edit)]
            others = [each for each in journal.aside if each.edit.id != edit.id]
            try:
                made = make(draft, edit)
            except (Clash, Gone) as error:
                if edit.changes or (edit.removes and isinstance(error, Clash)):
                    self._keep(state.draft, replace(journal, aside=[*others, SetAside(edit, str(error))]))
                return None
            edits, undone = ([*journal.edits, made], []) if made else (journal.edits, journal.undone)
            self._keep(draft, replace(journal, edits=edits, undone=undone, aside=others))
            return made

    def settle(self, ids: Collection[str], insist: bool) -> None:
        """Make some edits that were set aside after all, or else drop them."""
        with self._lock:
            if insist:
                for each in (each for each in self.state.journal.aside if each.edit.id in ids):
                    self.apply(insisting(self.state.draft, each.edit))
            state = self.state
            rest = [each for each in state.journal.aside if each.edit.id not in ids]
            self._keep(state.draft, replace(state.journal, aside=rest))

    def undo(self, version: str) -> None:
        """Nothing happens if the draft has moved on from that version, as after the first half of a double click."""
        with self._lock:
            state = self.state
            draft, journal = copy(state.draft), state.journal
            if version == state.version and journal.edits:
                draft.undo()
                *edits, last = journal.edits
                self._keep(draft, replace(journal, edits=edits, undone=[*journal.undone, last]))

    def redo(self, version: str) -> None:
        with self._lock:
            state = self.state
            draft, journal = copy(state.draft), state.journal
            if version == state.version and journal.undone:
                *undone, last = journal.undone
                made = make(draft, last)
                self._keep(draft, replace(journal, edits=[*journal.edits, *filter(None, [made])], undone=undone))

    def save(self, version: str, check: Callable[[OpenFolder], object]) -> None:
        """Only the version that its author saw, and only if it loads and passes the `check` of its files."""
        with self._lock:
            state = self.state
            draft, journal = copy(state.draft), state.journal
            if not journal.edits:
                return
            if version != state.version:
                raise Error("draft_moved_on")
            draft.validate()
            check(files := draft.unsaved_files())
            KnowledgeBase(files)  # This is cached, so that no visitor has to wait for the training.
            draft.save()
            saved = [each for edit in journal.saved + journal.edits for each in as_it_stands(draft, edit)]
            references = draft.definition.references
            marks = dict(zip(references.ids, marks_of(draft.form, references), strict=True))
            self._keep(draft, Journal(aside=journal.aside, saved=saved[-_SAVED_WATCHED:], references=marks))

    def undo_save(self, id: str) -> None:
        with self._lock:
            saving.undo(self.folder, only=id)
            journal = workbench_files.read_journal(self.folder, Journal)
            workbench_files.write_journal(self.folder, replace(journal, saved=[]))

    def _is_behind(self, state: DraftState) -> bool:
        """Its own save touches the files too, and leaves nothing to catch up with."""
        return bool(state.draft.form.parts) or OpenFolder.at(self.folder).contents != state.draft.folder.contents

    def _keep(self, draft: Draft, journal: Journal) -> None:
        workbench_files.write_journal(self.folder, journal)
        self._state, self._journal_stamp = DraftState(draft, journal), workbench_files.journal_stamp(self.folder)

    def _opened(self) -> DraftState:
        journal = workbench_files.read_journal(self.folder, Journal)
        files = OpenFolder.to_change(self.folder)
        saved = parse(files)
        known = journal.references or (self._state.journal.references if self._state else {})
        ids = recognised(marks := marks_of(saved.form, saved.references), known)
        draft = Draft(files, replace(saved, references=replace(saved.references, ids=ids)))
        lost = [edit for edit in journal.saved if is_taken_back(draft, edit)]
        aside = [
            *journal.aside,
            *(SetAside(edit, str(Message("overwritten_outside"))) for edit in one_for_each_item(lost)),
        ]
        edits: list[Edit] = []
        for edit in journal.edits:
            try:
                edits += filter(None, [make(draft, edit)])
            except Error as error:
                aside.append(SetAside(edit, str(error)))
        kept = [edit for edit in journal.saved if edit not in lost]
        return DraftState(draft, Journal(edits, journal.undone, aside, kept, dict(zip(ids, marks, strict=True))))

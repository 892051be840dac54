"""A consultation: questions put one at a time, until the verdict is settled."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import asdict
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from kbshell.consulting.edition import Classifier
from kbshell.consulting.entries import Entries, merged
from kbshell.consulting.entries import Mode as Mode
from kbshell.consulting.verdict import Verdict
from kbshell.errors import AnswerError, Error, FileError, counted, listed, quoted
from kbshell.explaining.outlook import Outlook, Purpose, outlook, purpose
from kbshell.explaining.rule_queries import Inquiry
from kbshell.model.questions import Answer, Question
from kbshell.model.rows import Answers
from kbshell.model.system import Outcome
from kbshell.reasoning.asking import Position
from kbshell.storage import consultation_files
from kbshell.storage.consultation_files import Saved, SavedAnswer, SavedVerdict


class AnsweredElsewhere(Error):
    """Another writer of the same file changed an answer first. Theirs stands until it is changed again."""


class Consultation:
    """Once `save` has been called, every later change is saved to the same file, beside what others saved there.

    A change that can't be saved raises FileError and doesn't happen. If there is an `on_unsaved`, that is told
    instead, and the change stays, `unsaved` until a later save works.

    With `in_order`, questions come in the author's order, as they always do in the mode "all".
    """

    def __init__(self, kb: Classifier, mode: Mode = "settled", subject: str = "") -> None:
        if mode not in get_args(Mode):
            raise Error(f"There is no mode {quoted(mode)}. Use {listed(get_args(Mode), 'or')}.")
        self.kb, self.mode, self.subject = kb, mode, subject
        self.date = datetime.now().astimezone().isoformat(timespec="seconds")
        self.path: Path | None = None
        self.on_unsaved: Callable[[FileError], None] | None = None
        self.unsaved = False
        self._id = secrets.token_hex(8)
        self._in_file: Entries | None = None
        self.notes: dict[str, str] = {}
        self._answers: dict[str, Answer] = {}
        self._unasked: set[str] = set()
        self.in_order = self._stopped = False
        self._put_off: list[int] = []
        self._guess: tuple[Answers, Outcome, float] | None = None
        self._memo: tuple[object, Question | None] | None = None

    @property
    def answers(self) -> dict[str, Answer]:
        """The answers by question id, in the order in which they were given."""
        return dict(self._answers)

    @property
    def asked(self) -> list[str]:
        """The ids of the answered questions, without those that `fill` supplied and nothing needed."""
        return [id for id in self._answers if id not in self._unasked]

    def question(self, id: str) -> Question:
        return self.kb.form.question(id)

    def next_question(self) -> Question | None:
        """The question to ask now, or None when the consultation is finished."""
        if self._stopped or self._saved_guess:
            return None
        key = (self.mode, self.in_order, self._given, tuple(self._put_off))
        if self._memo is None or self._memo[0] != key:
            q = self._position.next_question(self.mode, self.in_order, self._put_off)
            self._memo = key, None if q is None else self.kb.form.questions[q]
        return self._memo[1]

    def why_asked(self) -> Purpose:
        """What the answer to the next question would decide, and the rules that need it."""
        return purpose(self._position, self.kb.form.question_index(self._waiting().id))

    def outlook(self) -> Outlook:
        return outlook(self._position, self.mode)

    def inquiry(self) -> Inquiry:
        """For `how`, `prove` and `trace`, also before there is a verdict."""
        return Inquiry(self.kb.system, self._given, self._position.settled) if self.next_question() else self.verdict()

    def skip(self) -> None:
        """Put the next question off. It comes back only if nothing else can do instead."""
        q = self.kb.form.question_index(self._waiting().id)
        self._put_off = [*(other for other in self._put_off if other != q), q]

    def done(self) -> None:
        """Stop asking. The verdict is provisional unless it is settled."""
        with self._saving():
            self._stopped = True

    def settle(self) -> None:
        """Go on from a provisional verdict until it is settled."""
        with self._saving():
            self.mode, self._stopped, self._guess = "settled" if self.mode == "quick" else self.mode, False, None

    def answer(self, id: str, value: object) -> None:
        """Give an answer, or change one and keep the others. It may be whatever a table cell may hold."""
        question = self.question(id)
        with self._saving():
            self._answers[question.id] = question.read(value)

    def fill(self, values: Sequence[object]) -> None:
        """Answer from a list in question order, which may stop short. Answers that aren't needed are kept too."""
        questions = self.kb.questions
        if len(values) > len(questions):
            raise AnswerError(f"There are {counted(len(questions), 'question')}, and {len(values)} answers were given.")
        supplied = {question.id: question.read(value) for question, value in zip(questions, values, strict=False)}
        with self._saving():
            self._answers |= {id: answer for id, answer in supplied.items() if id in self._answers}
            while (question := self.next_question()) and question.id in supplied:
                self._answers[question.id] = supplied[question.id]
            self._unasked |= supplied.keys() - self._answers.keys()
            self._answers |= supplied

    def back(self) -> Question:
        """Withdraw the last answer, and return its question."""
        if not self._answers:
            raise Error("There is no answer to take back.")
        with self._saving():
            id, _ = self._answers.popitem()
            self._unasked.discard(id)
            self._stopped = False
        return self.question(id)

    def note(self, id: str, text: str) -> None:
        """Attach a note to an answer, after any that it has."""
        id = self.question(id).id
        with self._saving():
            self.notes[id] = f"{self.notes[id]}; {text}" if id in self.notes else text

    def verdict(self) -> Verdict:
        """The verdict that the whole questionnaire would give or, until that is settled, a provisional one."""
        position = self._position
        if position.settled is not None:
            return Verdict(self.kb, self._given, position.settled)
        if not position.row.real.any():
            return Verdict(self.kb, self._given, (), 0.0)
        return Verdict(
            self.kb, self._given, *(self._saved_guess or (position.leading, float(position.forecast.shares[0])))
        )

    def as_dict(self) -> dict[str, Any]:
        """The verdict and the consultation's own particulars, as JSON data."""
        particulars = {"asked": self.asked, "notes": self.notes, "subject": self.subject, "date": self.date}
        return asdict(self.verdict().summary()) | particulars | {"saved": self.path and str(self.path)}

    def save(self, path: str | PathLike[str] | None = None, later: bool = False) -> Path | None:
        """Save to `path`, or else in the sessions folder, now and after every change.

        If another consultation is in the way, it is renamed and its new name is returned. With
        `later`, no file is made until the next change.
        """
        target = Path(path).expanduser() if path else self.path or consultation_files.fresh_path()
        displaced = None
        if not self.path or target.resolve() != self.path.resolve():
            displaced, self._id, self._in_file = consultation_files.make_way(target), secrets.token_hex(8), None
        self.path = target
        if not later:
            self._keep()
        return displaced

    def restore(self, saved: Saved, path: Path) -> None:
        """Take over the content of a saved consultation."""
        self._id, self.date, self.path = saved.id, saved.date, path
        self._in_file = self._entries = self._entries_in(saved)
        if saved.verdict and saved.verdict.confidence is not None:
            leaders = [saved.verdict.category] if saved.verdict.category else saved.verdict.tied
            self._guess = self._given, tuple(map(self.kb.form.category_index, leaders)), saved.verdict.confidence

    def refresh(self) -> None:
        """Take in what others have saved to its file, where nothing is unsaved here."""
        if self.path and not self.unsaved:
            path, saved = consultation_files.latest(self.path, self._id)
            if saved and self._entries_in(saved) != self._in_file:
                self.restore(saved, path)

    def published(self) -> "Consultation":
        """An unsaved copy, to be shown to people other than the expert."""
        shown = copy(self)
        shown.kb, shown.path, shown._entries = self.kb.published, None, self._entries
        return shown

    @property
    def _entries(self) -> Entries:
        return Entries(self.answers, frozenset(self._unasked), dict(self.notes), self.mode, self._stopped, self.subject)

    @_entries.setter
    def _entries(self, entries: Entries) -> None:
        self._answers, self._unasked, self.notes = dict(entries.answers), set(entries.unasked), dict(entries.notes)
        self.mode, self._stopped, self.subject = entries.mode, entries.stopped, entries.subject

    def _entries_in(self, saved: Saved) -> Entries:
        given = [(self.question(entry.question), entry) for entry in saved.answers]
        return Entries(
            {question.id: question.read(entry.answer) for question, entry in given},
            frozenset(question.id for question, entry in given if not entry.asked),
            {self.question(id).id: note for id, note in saved.notes.items()},
            saved.mode,
            saved.done,
            saved.subject,
        )

    @property
    def _given(self) -> Answers:
        return tuple(self._answers.get(question.id) for question in self.kb.form.questions)

    @property
    def _position(self) -> Position:
        return self.kb.position(self._given)

    @property
    def _saved_guess(self) -> tuple[Outcome, float] | None:
        """A provisional verdict rests on cases that its snapshot lacks, so it stands until an answer changes."""
        return self._guess[1:] if self._guess and self._guess[0] == self._given else None

    def _waiting(self) -> Question:
        if (question := self.next_question()) is None:
            raise Error("No question is waiting for an answer.")
        return question

    @contextmanager
    def _saving(self) -> Iterator[None]:
        before = self._entries
        yield
        try:
            self._keep()
        except FileError as error:
            if self.on_unsaved is None:
                self._entries = before
                raise
            self.unsaved = True
            self.on_unsaved(error)

    def _keep(self) -> None:
        if self.path is None:
            return
        disputed: list[str] = []
        self.next_question()  # The slow part is remembered, so others needn't wait for it.
        with consultation_files.taking_turns():
            self.path, saved = consultation_files.latest(self.path, self._id)
            if saved and self._in_file and (theirs := self._entries_in(saved)) != self._in_file:
                self._entries, disputed = merged(self._in_file, self._entries, theirs)
            to_send = not consultation_files.is_in_a_sessions_folder(self.path, saved)
            consultation_files.write(self.path, self._as_saved(self.kb.published if to_send else self.kb), to_send)
        self._in_file, self.unsaved = self._entries, False
        if disputed:
            question, answer = self.question(disputed[0]), self._answers.get(disputed[0])
            now = "taken back" if answer is None else f"answered {quoted(question.write(answer))}"
            raise AnsweredElsewhere(
                f"{quoted(question.text)} was {now} in another window meanwhile, and that stands. You can change it."
            )

    def _as_saved(self, kb: Classifier) -> Saved:
        verdict = None if self.next_question() else self.verdict()
        return Saved(
            format=consultation_files.FORMAT,
            id=self._id,
            date=self.date,
            subject=self.subject,
            knowledge_base=self.kb.source,
            title=self.kb.title,
            mode=self.mode,
            done=self._stopped,
            answers=[
                SavedAnswer(question=id, answer=answer, asked=id not in self._unasked)
                for id, answer in self._answers.items()
            ],
            notes=self.notes,
            verdict=None
            if verdict is None
            else SavedVerdict(
                category=verdict.category,
                tied=verdict.tied,
                advice=verdict.advice,
                confidence=verdict.confidence if verdict.provisional else None,
            ),
            fingerprint=self.kb.fingerprint,
            snapshot_id=kb.snapshot_id,
            snapshot=kb.snapshot,
        )

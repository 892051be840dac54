"""A consultation: questions put one at a time, until the verdict is settled."""

from collections.abc import Sequence
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, Literal, get_args

from kbshell.api.classifier import Classifier
from kbshell.api.verdict import Verdict
from kbshell.errors import AnswerError, Error, counted, listed, quoted
from kbshell.model.questions import Answer, Question
from kbshell.reasoning.asking import next_question
from kbshell.storage import sessions
from kbshell.storage.sessions import Saved, SavedAnswer, SavedVerdict

Mode = Literal["settled", "all"]


class Consultation:
    """Once `save` has been called, every later change is saved to the same file."""

    def __init__(self, kb: Classifier, mode: Mode = "settled", subject: str = "") -> None:
        if mode not in get_args(Mode):
            raise Error(f"There is no mode {quoted(mode)}. Use {listed(get_args(Mode), 'or')}.")
        self.kb, self.mode, self.subject = kb, mode, subject
        self.date = datetime.now().astimezone().isoformat(timespec="seconds")
        self.path: Path | None = None
        self.notes: dict[str, str] = {}
        self._answers: dict[str, Answer] = {}
        self._unasked: set[str] = set()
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
        key = (self.mode, tuple(self._answers.items()))
        if self._memo is None or self._memo[0] != key:
            system = self.kb.system
            q = next_question(system, system.row(self.kb.form.read_answers(self._answers)), self.mode == "all")
            self._memo = key, None if q is None else system.questions[q]
        return self._memo[1]

    def answer(self, id: str, value: object) -> None:
        """Give an answer, or change one and keep the others. It may be whatever a table cell may hold."""
        question = self.question(id)
        self._answers[question.id] = question.read(value)
        self._keep()

    def fill(self, values: Sequence[object]) -> None:
        """Answer from a list in question order, which may stop short. Answers that aren't needed are kept too."""
        questions = self.kb.questions
        if len(values) > len(questions):
            raise AnswerError(f"There are {counted(len(questions), 'question')}, and {len(values)} answers were given.")
        supplied = {question.id: question.read(value) for question, value in zip(questions, values, strict=False)}
        self._answers |= {id: answer for id, answer in supplied.items() if id in self._answers}
        while (question := self.next_question()) and question.id in supplied:
            self._answers[question.id] = supplied[question.id]
        self._unasked |= supplied.keys() - self._answers.keys()
        self._answers |= supplied
        self._keep()

    def back(self) -> Question:
        """Withdraw the last answer, and return its question."""
        if not self._answers:
            raise Error("There is no answer to take back.")
        id, _ = self._answers.popitem()
        self._unasked.discard(id)
        self._keep()
        return self.question(id)

    def note(self, id: str, text: str) -> None:
        """Attach a note to an answer, after any that it has."""
        id = self.question(id).id
        self.notes[id] = f"{self.notes[id]}; {text}" if id in self.notes else text
        self._keep()

    def verdict(self) -> Verdict:
        """The verdict, which is the one that the whole questionnaire would give."""
        return self.kb.classify(self._answers)

    def as_dict(self) -> dict[str, Any]:
        """The verdict and the consultation's own particulars, as JSON data."""
        particulars = {"asked": self.asked, "notes": self.notes, "subject": self.subject, "date": self.date}
        return self.verdict().as_dict() | particulars | {"saved": self.path and str(self.path)}

    def save(self, path: str | PathLike[str] | None = None, when_answered: bool = False) -> Path | None:
        """Save to `path`, or else in the sessions folder, now and after every change.

        If another consultation is in the way, it is renamed and its new name is returned. With
        `when_answered`, no file is made for a consultation that has no answers yet.
        """
        target = Path(path).expanduser() if path else self.path or sessions.fresh_path()
        displaced = None if self.path and target.resolve() == self.path.resolve() else sessions.make_way(target)
        self.path = target
        if self._answers or not when_answered:
            self._keep()
        return displaced

    def restore(self, saved: Saved, path: Path) -> None:
        """Take over the content of a saved consultation."""
        for entry in saved.answers:
            self.answer(entry.question, entry.answer)
        self._unasked = {entry.question for entry in saved.answers if not entry.asked}
        self.notes = {self.question(id).id: note for id, note in saved.notes.items()}
        self.date, self.path = saved.date, path

    def _keep(self) -> None:
        if self.path is None:
            return
        verdict = None if self.next_question() else self.verdict()
        saved = Saved(
            format=1,
            date=self.date,
            subject=self.subject,
            knowledge_base=self.kb.source,
            title=self.kb.title,
            mode=self.mode,
            answers=[
                SavedAnswer(question=id, answer=answer, asked=id not in self._unasked)
                for id, answer in self._answers.items()
            ],
            notes=self.notes,
            verdict=None
            if verdict is None
            else SavedVerdict(category=verdict.category, tied=verdict.tied, advice=verdict.advice),
            fingerprint=self.kb.fingerprint,
            snapshot=self.kb.snapshot,
        )
        sessions.write(self.path, saved)

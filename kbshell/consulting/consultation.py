"""A consultation: questions put one at a time, until the verdict is settled."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import asdict, replace
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from kbshell.consulting.certainty import Estimate
from kbshell.consulting.dates import read_date
from kbshell.consulting.edition import Edition
from kbshell.consulting.entries import AnsweredElsewhere, Entries, Reviewed, merged, saved_verdict
from kbshell.consulting.verdict import Verdict
from kbshell.consulting.whole import verdict_at
from kbshell.errors import AnswerError, Error, FileError
from kbshell.explaining.outlook import Candidates, Outlook, Purpose, candidates, outlook, purpose
from kbshell.explaining.rule_queries import RuleQueries
from kbshell.model import words
from kbshell.model.definition import Mode, mode_named
from kbshell.model.outcome import Leaders
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Answer, Question
from kbshell.model.rows import Answers
from kbshell.reasoning.stages import Stage
from kbshell.storage import consultation_files
from kbshell.storage.consultation_files import Saved, SavedVerdict


class _Guess(NamedTuple):
    """A saved provisional verdict. It rests on cases that its snapshot lacks, so it stands until an answer changes."""

    answers: Answers
    leaders: Leaders
    estimate: Estimate


class Consultation:
    """Once `save` has been called, every later change is saved to the same file, beside what others saved there.

    A change that can't be saved raises FileError and doesn't happen. If there is an `on_unsaved`, that is told
    instead, and the change stays, `unsaved` until a later save works. All else changes only through its methods.
    """

    def __init__(self, kb: Edition, mode: Mode | None = None, subject: str = "", date: str = "") -> None:
        """`date` is that of the answers, if it isn't now."""
        mode = mode_named(kb.form.mode if mode is None else mode)
        self.on_unsaved: Callable[[FileError], None] | None = None
        self._kb, self._id = kb, secrets.token_hex(8)
        self._date = read_date(date) if date.strip() else datetime.now().astimezone().isoformat(timespec="seconds")
        self._entries = Entries({}, frozenset(), {}, mode, False, subject)
        self._path: Path | None = None
        self._in_file: Entries | None = None
        self._unsaved = self._in_order = False
        self._put_off: tuple[int, ...] = ()
        self._guess: _Guess | None = None
        self._last_stage: Stage | None = None
        self._last_verdict: tuple[object, Verdict] | None = None

    @classmethod
    def from_saved(cls, kb: Edition, saved: Saved, path: Path) -> Consultation:
        consultation = cls(kb)
        consultation._restore(saved, path)
        return consultation

    @property
    def kb(self) -> Edition:
        return self._kb

    @property
    def mode(self) -> Mode:
        return self._entries.mode

    @property
    def subject(self) -> str:
        return self._entries.subject

    @property
    def date(self) -> str:
        return self._date

    @property
    def path(self) -> Path | None:
        return self._path

    @property
    def unsaved(self) -> bool:
        return self._unsaved

    @property
    def notes(self) -> dict[str, str]:
        return dict(self._entries.notes)

    @property
    def answers(self) -> dict[str, Answer]:
        """The answers by question id, in the order in which they were given."""
        return dict(self._entries.answers)

    @property
    def asked(self) -> list[str]:
        """The ids of the answered questions, without those that `fill` supplied and nothing needed."""
        return [id for id in self._entries.answers if id not in self._entries.unasked]

    def question(self, id: str) -> Question:
        return self._questions.named(id)

    def listed_question(self, word: str) -> Question:
        """A question by its id, by its number in the list of answers, or by words that only it has."""
        numbered, folded = {str(number): id for number, id in enumerate(self._entries.answers, 1)}, words.fold(word)
        if word.isdecimal() and word not in numbered:
            raise AnswerError("no_such_answer", number=word)
        if word in numbered or folded in self._questions.positions:
            return self.question(numbered.get(word, word))
        worded = [each for each in self._questions if f" {folded}" in f" {words.fold(each.text)}"]
        return worded[0] if len(worded) == 1 and len(folded) > 2 else self.question(word)

    def next_question(self) -> Question | None:
        """The question to ask now, or None when the consultation is finished."""
        if self._entries.stopped or self._standing_guess:
            return None
        q = self._stage.next_question(self.mode, self._in_order, self._put_off)
        return None if q is None else self._questions[q]

    @property
    def has_verdict(self) -> bool:
        """Whether it is finished, or what is left to ask can't alter the verdict."""
        return self.next_question() is None or self._stage.settled is not None

    def verdict(self) -> Verdict:
        """The verdict that the whole questionnaire would give or, until that is settled, a provisional one."""
        key = (self.kb, self._given, self._standing_guess)
        if self._last_verdict is None or self._last_verdict[0] != key:  # A verdict remembers its explanation.
            guess = self._standing_guess
            self._last_verdict = key, verdict_at(self._stage, (guess.leaders, guess.estimate) if guess else None)
        return self._last_verdict[1]

    def reached_verdict(self) -> Verdict:
        """The verdict, for questions that make no sense before there is one."""
        if not self.has_verdict:
            raise Error("no_verdict_yet")
        return self.verdict()

    def why_asked(self) -> Purpose:
        """What the answer to the next question would decide, and the rules that need it."""
        stage, q = self._stage.asking(self._waiting(), self.mode)
        return purpose(stage.position, q, hidden=not self.shows_candidates)

    def outlook(self) -> Outlook:
        return outlook(self._being_asked.position, self._stage.remaining(self.mode), hidden=not self.shows_candidates)

    def candidates(self) -> Candidates:
        """Which categories lead, and which are left, in the part that is being asked. Raises Error if kb.toml hides
        them."""
        if not self.shows_candidates:
            raise Error("candidates_hidden")
        return candidates(self._being_asked.position)

    @property
    def shows_candidates(self) -> bool:
        return not (self.kb.form.hide_candidates or self._being_asked.hierarchy.form.hide_candidates)

    def parts_asking(self, question: Question) -> list[str]:
        """The titles of the part that has a question, and of any part of that which does."""
        return self._stage.hierarchy.titles_of(self._questions.position(question.id))

    def rule_queries(self) -> RuleQueries:
        """For `how`, `prove` and `trace`, also before there is a verdict. They go to the part that is being asked."""
        stage = self._being_asked
        if self.has_verdict and stage is self._stage:
            return self.verdict()
        return RuleQueries(stage.hierarchy.system, stage.own_answers, None)

    def as_dict(self) -> dict[str, Any]:
        """The verdict and the consultation's own particulars, as JSON data."""
        particulars = {"asked": self.asked, "notes": self.notes, "subject": self.subject, "date": self.date}
        return asdict(self.verdict().summary()) | particulars | {"saved": self.path and str(self.path)}

    def answer(self, id: str, value: object) -> None:
        """Give an answer, or change one and keep the others. It may be whatever a table cell may hold."""
        self.answer_all({id: value})

    def answer_all(self, values: Mapping[str, object]) -> None:
        questions = {self.question(id): value for id, value in values.items()}
        self._change(
            answers=self.answers | {question.id: question.read(value) for question, value in questions.items()}
        )

    def fill(self, values: Sequence[object]) -> None:
        """Answer from a list in question order, which may stop short. Answers that aren't needed are kept too."""
        if len(values) > len(self._questions):
            raise AnswerError("wrong_answer_count", n=len(self._questions), given=len(values))
        supplied = {question.id: question.read(value) for question, value in zip(self._questions, values, strict=False)}
        trial = self.unsaved_copy()
        trial._change(answers={id: supplied.get(id, answer) for id, answer in self.answers.items()})
        while (question := trial.next_question()) and question.id in supplied:
            trial.answer(question.id, supplied[question.id])
        self._change(
            answers=trial.answers | supplied, unasked=self._entries.unasked | (supplied.keys() - trial.answers.keys())
        )

    def back(self) -> Question:
        """Withdraw the last answer, and return its question."""
        if not (answers := self.answers):
            raise Error("nothing_to_take_back")
        id, _ = answers.popitem()
        self._change(answers=answers, unasked=self._entries.unasked - {id}, stopped=False)
        return self.question(id)

    def note(self, id: str, text: str) -> None:
        """Attach a note to an answer, after any that it has."""
        id, notes = self.question(id).id, self.notes
        self._change(notes=notes | {id: f"{notes[id]}; {text}" if id in notes else text})

    def skip(self) -> None:
        """Put the next question off. It comes back only if nothing else can do instead."""
        q = self._waiting()
        self._put_off = (*(other for other in self._put_off if other != q), q)

    def done(self) -> None:
        """Stop asking. The verdict is provisional unless it is settled."""
        self._change(stopped=True)

    def settle(self) -> None:
        """Go on from a provisional verdict until it is settled."""
        self.go_on("settled" if self.mode == "quick" else self.mode)

    def go_on(self, mode: Mode) -> None:
        """Ask on in this mode, even after a stop."""
        self._guess = None
        self._change(mode=mode, stopped=False)

    def set_subject(self, subject: str) -> None:
        self._change(subject=subject)

    def ask_in_order(self) -> None:
        """Put the questions in their author's order, as the mode "all" always does. None is then put only to narrow
        down what is possible."""
        self._in_order = True

    def answers_for(self, questions: Questionnaire, with_assumed: bool = False) -> dict[str, Answer]:
        """The answers that a changed questionnaire takes, with the parts' grades if it asks for those."""
        assumed = {each.question: each.answer for each in self.verdict().assumed} if with_assumed else {}
        grades = {id: grade for id, grade in self._grades().items() if id in questions.positions}
        return questions.take_over(assumed | self.answers | grades, lambda id: self.question(id).text)

    def moved_to(self, kb: Edition) -> Consultation:
        """A new, unsaved consultation with the same answers and notes, on a changed knowledge base."""
        moved, answers = Consultation(kb, self.mode, self.subject), self.answers_for(kb.form.questions)
        moved._in_order = self._in_order
        moved._change(answers=answers, notes={id: note for id, note in self.notes.items() if id in answers})
        return moved

    def unsaved_copy(self) -> Consultation:
        twin = copy(self)
        twin._path = None
        return twin

    def published(self) -> Consultation:
        """An unsaved copy, to be shown to people other than the expert."""
        shown = self.unsaved_copy()
        shown._kb = self.kb.published
        return shown

    def save(self, path: str | PathLike[str] | None = None, later: bool = False) -> Path | None:
        """Save to `path`, or else in the sessions folder, now and after every change.

        If another consultation is in the way, it is renamed and its new name is returned. With
        `later`, no file is made until the next change.
        """
        target = Path(path).expanduser() if path else self.path or consultation_files.fresh_path()
        displaced, before = None, (self._path, self._id, self._in_file)
        if not self.path or target.resolve() != self.path.resolve():
            displaced, self._id, self._in_file = consultation_files.make_way(target), secrets.token_hex(8), None
        self._path = target
        try:
            if not later:
                self._keep()
        except FileError:
            if before[0]:  # It goes on being saved where it was.
                self._path, self._id, self._in_file = before
            raise
        return displaced

    def refresh(self) -> None:
        """Take in what others have saved to its file, where nothing is unsaved here."""
        if self.path and not self.unsaved:
            path, saved = consultation_files.latest(self.path, self._id)
            if saved and Entries.from_saved(saved, self._questions) != self._in_file:
                self._restore(saved, path)

    @property
    def _questions(self) -> Questionnaire:
        return self.kb.form.questions

    @property
    def _given(self) -> Answers:
        return tuple(map(self._entries.answers.get, self._questions.positions))

    @property
    def _stage(self) -> Stage:
        last = self._last_stage
        if last is None or last.stages is not self.kb.stages or last.answers != self._given:
            last = self._last_stage = self.kb.stages.after(self._given)
        return last

    @property
    def _being_asked(self) -> Stage:
        """The whole or, while one of its questions is waiting, a part."""
        is_in_a_part = self._stage.hierarchy.parts and self.next_question()
        return self._stage.asking(self._waiting(), self.mode)[0] if is_in_a_part else self._stage

    def _grades(self) -> dict[str, Answer]:
        """Of the parts that are finished."""
        own = self.kb.system.questions.by_id(self._stage.own_answers)
        return {
            id: own[id] for id, part in self._stage.parts.items() if id in own and part.next_question(self.mode) is None
        }

    @property
    def _standing_guess(self) -> _Guess | None:
        return self._guess if self._guess and self._guess.answers == self._given else None

    def _waiting(self) -> int:
        if (question := self.next_question()) is None:
            raise Error("nothing_waiting")
        return self._questions.position(question.id)

    def _restore(self, saved: Saved, path: Path) -> None:
        self._id, self._date, self._path = saved.id, saved.date, path
        self._in_file = self._entries = Entries.from_saved(saved, self._questions)
        if saved.verdict and saved.verdict.confidence is not None:
            leaders = tuple(map(self.kb.form.categories.position, saved.verdict.outcome.leaders))
            self._guess = _Guess(self._given, leaders, Estimate(saved.verdict.confidence, saved.verdict.calibrated))

    def _change(self, **changes: Any) -> None:
        """Every change to the entries comes through here, and so is saved."""
        before = self._entries
        self._entries = replace(before, **changes)
        try:
            self._keep()
        except Reviewed:
            self._entries = before
            raise
        except FileError as error:
            if self.on_unsaved is None:
                self._entries = before
                raise
            self._unsaved = True
            self.on_unsaved(error)

    def _keep(self) -> None:
        if self._path is None:
            return
        disputed: list[str] = []
        self._saved_verdict()  # The slow part is remembered, so others needn't wait for it.
        with consultation_files.taking_turns():
            self._path, saved = consultation_files.latest(self._path, self._id)
            if saved and self._in_file:
                theirs = Entries.from_saved(saved, self._questions)
                if saved.actual and not theirs.has_result_of(self._entries):
                    raise Reviewed("reviewed")
                if theirs != self._in_file:
                    self._entries, disputed = merged(self._in_file, self._entries, theirs)
            to_send = not consultation_files.is_in_a_sessions_folder(self._path, saved)
            consultation_files.write(
                self._path, self._as_saved(self.kb.published if to_send else self.kb, saved), to_send
            )
        self._in_file, self._unsaved = self._entries, False
        if disputed:
            question, answer = self.question(disputed[0]), self.answers.get(disputed[0])
            if answer is None:
                raise AnsweredElsewhere("taken_back_elsewhere", question=question.text)
            raise AnsweredElsewhere("answered_elsewhere", question=question.text, answer=question.shown(answer))

    def _saved_verdict(self) -> SavedVerdict | None:
        return None if self.next_question() else saved_verdict(self.verdict(), self._grades())

    def _as_saved(self, kb: Edition, earlier: Saved | None) -> Saved:
        """What the `earlier` file says of the real outcome stays."""
        entries = self._entries
        return Saved(
            format=consultation_files.FORMAT,
            id=self._id,
            date=self.date,
            subject=entries.subject,
            knowledge_base=self.kb.source,
            title=self.kb.title,
            mode=entries.mode,
            done=entries.stopped,
            answers=entries.saved_answers,
            notes=self.notes,
            verdict=self._saved_verdict(),
            actual=earlier.actual if earlier else None,
            suggested=earlier.suggested if earlier else None,
            fingerprint=self.kb.fingerprint,
            snapshot_id=kb.snapshot_id,
            snapshot=kb.snapshot,
        )

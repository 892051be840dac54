"""What has been entered in a consultation, as it is saved, and joining what two writers entered at the same time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from kbshell.consulting.verdict import Verdict
from kbshell.errors import Error
from kbshell.model.definition import Mode
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Answer
from kbshell.storage.consultation_files import Saved, SavedAnswer, SavedVerdict


class AnsweredElsewhere(Error):
    """Another writer of the same file changed an answer first. Theirs stands until it is changed again."""


class Reviewed(Error):
    """The owner has judged its verdict, so what led to that can't change."""


@dataclass(frozen=True)
class Entries:
    """`unasked` are the answers that were supplied and that nothing needed."""

    answers: Mapping[str, Answer]
    unasked: frozenset[str]
    notes: Mapping[str, str]
    mode: Mode
    stopped: bool
    subject: str

    @property
    def saved_answers(self) -> list[SavedAnswer]:
        return [
            SavedAnswer(question=id, answer=each, asked=id not in self.unasked) for id, each in self.answers.items()
        ]

    def has_result_of(self, other: Entries) -> bool:
        return (self.answers, self.mode, self.stopped) == (other.answers, other.mode, other.stopped)

    @classmethod
    def from_saved(cls, saved: Saved, questions: Questionnaire) -> Entries:
        given = [(questions.named(entry.question), entry) for entry in saved.answers]
        return cls(
            {question.id: question.read(entry.answer) for question, entry in given},
            frozenset(question.id for question, entry in given if not entry.asked),
            {questions.named(id).id: note for id, note in saved.notes.items()},
            saved.mode,
            saved.done,
            saved.subject,
        )


def saved_verdict(verdict: Verdict, grades: dict[str, Answer]) -> SavedVerdict:
    """`grades` are those of its parts."""
    return SavedVerdict(
        category=verdict.category,
        tied=verdict.tied,
        possible=verdict.outcome.possible,
        also=verdict.also,
        advice=verdict.advice,
        parts=grades,
        confidence=verdict.confidence if verdict.provisional else None,
        calibrated=verdict.provisional and verdict.calibrated,
    )


def merged(base: Entries, mine: Entries, theirs: Entries) -> tuple[Entries, list[str]]:
    """What both changed since `base`, and the questions that they answered differently, where theirs stands."""
    answers, disputed = dict(theirs.answers), []
    for id in _changed(base.answers, mine.answers):
        if theirs.answers.get(id) not in (base.answers.get(id), mine.answers.get(id)):
            disputed.append(id)
        elif id in mine.answers:
            answers[id] = mine.answers[id]
        else:
            answers.pop(id, None)
    notes = dict(theirs.notes)
    for id in set(_changed(base.notes, mine.notes)) & mine.notes.keys():
        added = mine.notes[id].removeprefix(base.notes.get(id, "")).removeprefix("; ")
        only_mine = notes.get(id) in (None, base.notes.get(id), mine.notes[id])
        notes[id] = mine.notes[id] if only_mine else f"{notes[id]}; {added}"
    entries = Entries(
        answers,
        frozenset((mine.unasked | theirs.unasked) & answers.keys()),
        notes,
        _either(base.mode, mine.mode, theirs.mode),
        _either(base.stopped, mine.stopped, theirs.stopped),
        _either(base.subject, mine.subject, theirs.subject),
    )
    return entries, disputed


def _changed(base: Mapping[str, object], mine: Mapping[str, object]) -> Iterator[str]:
    return (id for id in {**base, **mine} if base.get(id) != mine.get(id))


def _either[T](base: T, mine: T, theirs: T) -> T:
    return theirs if mine == base else mine

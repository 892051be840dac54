"""A consultation's answers, and saved consultations, in words."""

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.resuming import Today
from kbshell.model.outcome import Outcome
from kbshell.model.questions import Question
from kbshell.presentation.document import Document, Heading, Text, remark, warning
from kbshell.presentation.language import date_words, later, say, sentences
from kbshell.presentation.wording.answer_words import answered, outcome_words


def when(consultation: Consultation, with_time: bool = True) -> str:
    """Its date and, if it has one, its time to the minute."""
    day, time = consultation.date[:10], consultation.date[11:16]
    return sentences(date_words(day), with_time and time)


def part_path(consultation: Consultation, question: Question) -> str:
    """The part in which a question is asked, if any."""
    return " / ".join(consultation.parts_asking(question))


def state_words(outcome: Outcome, provisional: bool) -> str:
    result = outcome_words(outcome)
    return say("{result} (provisional)", result=result) if provisional else result


def answers_document(consultation: Consultation) -> Document:
    """The answers so far, numbered as `change` takes them."""
    document: Document = [Heading(say("Answers"))]
    notes = consultation.notes
    for number, (id, answer) in enumerate(consultation.answers.items(), 1):
        document.append(answered(consultation.question(id), answer, f"{number}.", aside=f"({id})"))
        if id in notes:
            document.append(remark(say("Note: {note}", note=notes[id]), depth=3))
    return document if consultation.answers else [Text(say("There are no answers yet."))]


def today_document(today: Today | None, for_owner: bool = True) -> Document:
    """Only the owner is told what is wrong with today's knowledge base, since that names files and quotes them."""
    if today is None:
        return []
    if today.problem:
        unknown = say("Today's knowledge base can't be compared with this snapshot.")
        return [Text(sentences(unknown, for_owner and today.problem), tone="quiet")]
    snapshot = say("This uses the snapshot saved at the time.")
    if not today.differs:
        return [Text(sentences(say("The knowledge base has changed since."), snapshot), tone="quiet")]
    if today.changed and today.result:
        now = later("The knowledge base has changed since, and today's would give {result}.")
    elif today.changed:
        now = later("The knowledge base has changed since, and today's would need other answers first.")
    elif today.result:
        now = later("Today's knowledge base would give {result}.")
    else:
        now = later("Today's knowledge base would need other answers first.")
    return [warning(sentences(say(now, result=today.result and outcome_words(today.result)), snapshot))]

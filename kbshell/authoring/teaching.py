"""Teaching: a consultation's answers become a reference of the right category."""

from collections.abc import Sequence

import numpy as np

from kbshell.authoring.draft import Draft
from kbshell.consulting.consultation import Consultation
from kbshell.errors import Error, Message
from kbshell.model.cell import BLANK, Cell
from kbshell.model.descriptions import NO_PRIORITY, Descriptions
from kbshell.model.fitting import accepted_states
from kbshell.model.questions import Answer, Question
from kbshell.model.references import Reference
from kbshell.model.words import DONT_KNOW
from kbshell.speaking import ENGLISH, speaking


class Teaching:
    """Answer what is `missing`, and then `apply` it to the draft. Saving is up to the caller."""

    def __init__(self, draft: Draft, consultation: Consultation, category: str) -> None:
        self._draft, self._consultation = draft, consultation
        self.category = draft.form.categories.spelled(category)
        self._answers = consultation.answers_for(draft.form.questions, with_assumed=True)
        if not draft.definition.is_textbook:
            idle = consultation.verdict().not_applicable
            self._answers = {id: answer for id, answer in self._answers.items() if id not in idle}

    @property
    def missing(self) -> list[Question]:
        """Only a textbook method needs every answer. For the others, one that wasn't asked is left blank."""
        questions = self._draft.form.questions if self._draft.definition.is_textbook else ()
        return [question for question in questions if question.id not in self._answers]

    def answer(self, question: Question, answer: Answer) -> None:
        """The consultation keeps it too, so that it is never asked twice."""
        self._answers[question.id] = answer
        if question in self._consultation.kb.questions:
            self._consultation.answer(question.id, answer)

    def contradicted(self) -> list[Reference]:
        """The references that need just these answers, and have another category.

        Raises Error if there is nothing to teach.
        """
        questions, descriptions = self._draft.form.questions, self._draft.definition.references.rows
        both = Descriptions.joined([descriptions, Descriptions.of(len(questions), [self._cells()])])
        accepted = np.hstack(accepted_states(questions, both))
        twins = list(
            map(self._draft.reference_at, np.flatnonzero((accepted[:-1] == accepted[-1]).all(axis=1)).tolist())
        )
        if twins and all(twin.category == self.category for twin in twins):
            raise Error("taught_already", row=twins[0].row)
        return [twin for twin in twins if twin.category != self.category]

    def apply(self, correct: bool = False) -> None:
        """Add the reference. With `correct`, those that it would contradict get its category instead.

        It has the first priority that there is, so that no wider reference outranks it.
        """
        consultation, twins = self._consultation, self.contradicted()
        if correct and twins:
            for twin in twins:
                self._draft.set_reference(twin, category=self.category)
        else:
            with speaking(ENGLISH):
                name = consultation.subject or str(Message("taught_on", date=consultation.date[:10]))
            notes = "; ".join(f"{id}: {note}" for id, note in consultation.notes.items())
            first = float(self._draft.definition.references.rows.priorities.min(initial=NO_PRIORITY))
            self._draft.add_reference(
                self.category, self._cells(), name, notes, priority="" if first == NO_PRIORITY else first
            )

    @property
    def loosened(self) -> list[Question]:
        """The questions whose `always` or `never` would no longer hold of the whole category: the taught answer goes
        against it, or there is none."""
        return [
            question
            for question, said in self._firm.items()
            if self._answers.get(question.id, DONT_KNOW) == DONT_KNOW
            or not any(cell.states(question)[question.state(self._answers[question.id])] for cell in said)
        ]

    @property
    def _firm(self) -> dict[Question, Sequence[Cell]]:
        """The questions on which every reference of the category can be ruled out, with their cells."""
        form, references = self._draft.form, self._draft.definition.references
        own = references.rows.take(np.flatnonzero(references.categories == form.categories.position(self.category)))
        columns = zip(form.questions, own.columns, strict=True)
        return {question: said for question, (said, _) in columns if said and all(cell.rules_out for cell in said)}

    def _cells(self) -> list[Cell]:
        """The answers. A firm one is `always`, or this reference would keep the category from ever being ruled out."""
        firm = self._firm

        def cell(question: Question) -> Cell:
            answer = self._answers.get(question.id)
            return (
                BLANK
                if answer is None
                else Cell((answer,), "always" if question in firm and answer != DONT_KNOW else "")
            )

        return list(map(cell, self._draft.form.questions))

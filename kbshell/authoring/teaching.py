"""Teaching: a consultation's answers become a reference of the right category."""

from kbshell.authoring.draft import Draft
from kbshell.consulting.consultation import Consultation
from kbshell.errors import Error, Message
from kbshell.model.questions import Answer, Question
from kbshell.model.references import Reference


class Teaching:
    """Answer what is `missing`, and then `apply` it to the draft. Saving is up to the caller."""

    def __init__(self, draft: Draft, consultation: Consultation, category: str) -> None:
        self._draft, self._consultation = draft, consultation
        self.category = draft.form.categories.spelled(category)
        self._answers = consultation.answers_for(draft.form.questions, with_assumed=True)

    @property
    def missing(self) -> list[Question]:
        """A reference needs every answer."""
        return [question for question in self._draft.form.questions if question.id not in self._answers]

    def answer(self, question: Question, answer: Answer) -> None:
        """The consultation keeps it too, so that it is never asked twice."""
        self._answers[question.id] = answer
        if question in self._consultation.kb.questions:
            self._consultation.answer(question.id, answer)

    def contradicted(self) -> list[Reference]:
        """The references that give these answers another category. Raises Error if there is nothing to teach."""
        twins = [reference for reference in self._draft.references if reference.answers == self._answers]
        if twins and twins[0].category == self.category:
            raise Error("taught_already", row=twins[0].row)
        return twins

    def apply(self, correct: bool = False) -> None:
        """Add the reference. With `correct`, those that it would contradict get its category instead."""
        consultation, twins = self._consultation, self.contradicted()
        if correct and twins:
            for twin in twins:
                self._draft.set_reference(twin, category=self.category)
        else:
            name = consultation.subject or str(Message("taught_on", date=consultation.date[:10]))
            notes = "; ".join(f"{id}: {note}" for id, note in consultation.notes.items())
            self._draft.add_reference(self.category, self._answers, name, notes)

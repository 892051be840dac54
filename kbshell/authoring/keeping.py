"""Keeping a consultation as a test, a case or a reference."""

from kbshell.authoring.draft import Draft
from kbshell.authoring.teaching import Teaching
from kbshell.consulting.consultation import Consultation
from kbshell.errors import Error, Message
from kbshell.speaking import ENGLISH, speaking

KEPT_AS = ("test", "case", "reference")


def keep(draft: Draft, consultation: Consultation, category: str | None, kind: str) -> None:
    """No answer is made up for a question that wasn't asked. Only a test can be of no category.

    A consultation that is kept again takes the place of its earlier test or case.
    """
    if kind not in KEPT_AS:
        raise Error("not_kept_as", name=kind, known=KEPT_AS)
    if category is None and kind != "test":
        raise Error("kept_without_category")
    if kind == "reference":
        teaching = Teaching(draft, consultation, category or "")
        if teaching.missing:
            raise Error("method_needs_all", method=draft.definition.method.name, n=len(teaching.missing))
        return teaching.apply(correct=True)
    idle = consultation.verdict().not_applicable
    answers = {id: answer for id, answer in consultation.answers_for(draft.form.questions).items() if id not in idle}
    origin = _origin(consultation.path.stem if consultation.path else consultation.date)
    add = draft.add_test if kind == "test" else draft.add_case
    return add(category, answers, consultation.subject, origin, once=True)


def kept_as(draft: Draft, name: str) -> list[str]:
    """Whether the draft has the consultation of this name as a test, and as a case."""
    held = {"test": draft.definition.tests, "case": draft.definition.cases}
    return [kind for kind, examples in held.items() if _origin(name) in examples.notes]


def _origin(name: str) -> str:
    with speaking(ENGLISH):
        return str(Message("kept_from", name=name))

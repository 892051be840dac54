"""Proofs in words."""

from kbshell.explaining.proof_steps import Proof, Step
from kbshell.model.questionnaire import Questionnaire
from kbshell.presentation.document import Document, Text
from kbshell.presentation.language import capital, later, say
from kbshell.presentation.wording.answer_words import answered, rule_source

_EFFECTS = {
    "conclude": later("The verdict is {text}"),
    "exclude": later("It can't be {text}"),
    "assume": later("Assumed: {text}"),
    "advice": later("Advice: {text}"),
    "conflict": later("Contradiction: {text}"),
}
_FALLS_SHORT = {
    "false": later("does not hold"),
    "unknown": later("can't be told"),
    "open": later("depends on unasked questions"),
}
_HOLDING = {
    "rule": later("one rule for it"),
    "all": later("a group of conditions"),
    "any": later("a choice of conditions"),
    "not": later("what follows is not so"),
    "at_least": later("at least {text} conditions hold"),
}
_NOT_HOLDING = _HOLDING | {
    "not": later("the opposite of what follows"),
    "at_least": later("the need for at least {text} conditions"),
}
_TESTED = {"false": later("(not {text})"), "unknown": later("(needs {text})"), "open": later("(needs {text})")}
_COMPARED = {
    "true": later("(so {text})"),
    "false": later("(so {text} does not hold)"),
    "unknown": later("(so {text} can't be told)"),
    "open": later("(so {text} depends on unasked questions)"),
}
_VERDICT_IS = {"true": later("the verdict is"), "false": later("the verdict is not")}


def shortfall(truth: str) -> str:
    """How a condition falls short of being true, if it does."""
    return "" if truth == "true" else say(_FALLS_SHORT[truth])


def proofs_document(questions: Questionnaire, proofs: list[Proof]) -> Document:
    document: Document = []
    for proof in proofs:
        text = capital(proof.text if proof.kind == "finding" else say(_EFFECTS[proof.kind], text=proof.text))
        text = text if proof.truth == "true" else f"{text.rstrip('.')}:"
        document.append(Text(text, shortfall(proof.truth), rule_source(proof.line), marker="-", depth=1))
        document += steps_document(questions, proof.steps)
    return document


def steps_document(questions: Questionnaire, steps: list[Step]) -> Document:
    document: Document = []
    depth_before = 0
    for step in steps:
        document += _step(questions, step, say("because") if step.depth > depth_before else say("and"))
        depth_before = step.depth
    return document


def _step(questions: Questionnaire, step: Step, marker: str) -> Document:
    depth, holds = 2 * step.depth, step.truth == "true"
    if step.kind in ("answer", "comparison"):
        sentence = (_TESTED if step.kind == "answer" else _COMPARED).get(step.truth)
        aside, last = say(sentence, text=step.text) if sentence else "", list(step.answers)[-1]
        return [
            answered(questions.named(id), answer, say("and") if i else marker, depth, aside if id == last else "")
            for i, (id, answer) in enumerate(step.answers.items())
        ]
    if step.kind == "category":
        claim = say(_VERDICT_IS.get(step.truth, later("the verdict may or may not be")))
        return [Text(claim, step.text, marker=marker, depth=depth)]
    text = (
        step.text if step.kind == "finding" else say((_HOLDING if holds else _NOT_HOLDING)[step.kind], text=step.text)
    )
    aside = say("(shown above)") if step.shown_above else rule_source(step.line)
    return [Text(text if holds else f"{text}:", shortfall(step.truth), aside, marker, depth)]

"""Proofs in words."""

from dataclasses import replace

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
_RULES_FOR = {"conclude": later("The rule for {text}"), "exclude": later("The rule against {text}")}
"""In place of what a rule would say, where it doesn't hold."""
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
    "at_least": later("that at least {text} conditions hold"),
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


def effect_words(proof: Proof) -> str:
    said = _EFFECTS if proof.truth == "true" else _EFFECTS | _RULES_FOR
    return capital(proof.text if proof.kind == "finding" else say(said[proof.kind], text=proof.text))


def _effect_line(proof: Proof, aside: str = "") -> Text:
    text = (
        effect_words(proof)
        if proof.truth == "true" or proof.kind in _RULES_FOR
        else f"{effect_words(proof).rstrip('.')}:"
    )
    return Text(text, shortfall(proof.truth), aside, marker="-", depth=1)


def proofs_document(questions: Questionnaire, proofs: list[Proof]) -> Document:
    """Step by step, with the rules' lines."""
    document: Document = []
    for proof in proofs:
        document += [_effect_line(proof, rule_source(proof.line)), *steps_document(questions, proof.steps)]
    return document


def brief_proofs_document(questions: Questionnaire, proofs: list[Proof]) -> Document:
    return [block for proof in proofs for block in (_effect_line(proof), *grounds_document(questions, proof))]


def grounds_document(questions: Questionnaire, proof: Proof) -> Document:
    """Only what a proof starts from, for a reader who doesn't know the rules."""
    grounds: list[Text] = []
    for step in proof.steps:
        if step.answers:
            grounds += [_answer_line(questions, step, id) for id in step.answers]
        elif step.kind == "category" or step.shown_above:
            grounds += _step(questions, step, "")
    lines = dict.fromkeys(replace(line, aside="", marker="", depth=2) for line in grounds)
    return [replace(line, marker=say("and") if i else say("because")) for i, line in enumerate(lines)]


def _answer_line(questions: Questionnaire, step: Step, id: str) -> Text:
    line = answered(questions.named(id), step.answers[id], depth=2 * step.depth)
    return replace(line, stress=say("doesn't apply")) if id in step.not_applicable else line


def steps_document(questions: Questionnaire, steps: list[Step]) -> Document:
    document: Document = []
    depth_before = 0
    for step in steps:
        document += _step(questions, step, say("because") if step.depth > depth_before else say("and"))
        depth_before = step.depth
    return document


def _step(questions: Questionnaire, step: Step, marker: str) -> list[Text]:
    depth, holds = 2 * step.depth, step.truth == "true"
    if step.kind in ("answer", "comparison"):
        sentence = (_TESTED if step.kind == "answer" else _COMPARED).get(step.truth)
        aside, last = say(sentence, text=step.text) if sentence else "", list(step.answers)[-1]
        return [
            replace(
                _answer_line(questions, step, id), marker=say("and") if i else marker, aside=aside if id == last else ""
            )
            for i, id in enumerate(step.answers)
        ]
    if step.kind == "category":
        claim = say(_VERDICT_IS[step.truth]) if step.truth in _VERDICT_IS else say("the verdict may or may not be")
        return [Text(claim, step.text, marker=marker, depth=depth)]
    if step.kind == "at_least" and step.truth == "false":
        return [Text(say("fewer than {text} conditions hold", text=step.text), marker=marker, depth=depth)]
    text = (
        step.text if step.kind == "finding" else say((_HOLDING if holds else _NOT_HOLDING)[step.kind], text=step.text)
    )
    aside = say("(shown above)") if step.shown_above else rule_source(step.line)
    return [Text(text if holds else f"{text}:", shortfall(step.truth), aside, marker, depth)]

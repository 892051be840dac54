"""Explanations and proofs in words."""

from kbshell.consulting.verdict import Verdict
from kbshell.errors import counted, listed
from kbshell.explaining.explanation import Explanation, LearnedRule
from kbshell.explaining.proof_steps import Proof, Step
from kbshell.model.definition import Form
from kbshell.presentation.document import Document, Heading, Text, figure
from kbshell.presentation.wording.verdict_words import answered, asked, at_line, nearest_document, outcome

_MOST_RIVALS = 5
EFFECTS = {
    "conclude": "The verdict is {}",
    "exclude": "It can't be {}",
    "assume": "Assumed: {}",
    "advice": "Advice: {}",
    "conflict": "Contradiction: {}",
    "finding": "{}",
}
TRUTH = {"true": "", "false": "does not hold", "unknown": "can't be told", "open": "depends on unasked questions"}


def why_document(verdict: Verdict) -> Document:
    why, form = verdict.why(), verdict.form
    result = outcome(why.category, why.tied)
    document: Document = [Heading(f"Why {result}?", main=True)]
    if not why.forced:
        document += [answered(form, id, answer) for id, answer in why.answers.items()]
        return [
            *document,
            Text(f"These answers point to {result}, but they don't force it.", depth=1),
            *_background(verdict),
        ]
    for i, (id, answer) in enumerate(why.answers.items()):
        document.append(answered(form, id, answer, "AND " if i else "IF  "))
    rest = ", whatever the other answers are" if len(why.answers) < len(form.questions) else ""
    document.append(Text("", f"{result}{rest}", f"({verdict.no_verdict})" if verdict.no_verdict else "", "THEN", 1))
    if not why.minimal:
        document.append(Text("The search was cut short, so some of these answers may be spare.", depth=1, tone="quiet"))
    if why.rules or any(lead is not None for lead in why.leads.values()):
        document += [Heading("Proof"), *proofs_document(form, why.rules), *_leads(why, bool(rest))]
    return document + _background(verdict)


def _background(verdict: Verdict) -> Document:
    why, form = verdict.why(), verdict.form
    document: Document = []
    if why.findings:
        document += [Heading("Findings and advice"), *proofs_document(form, why.findings)]
    if rule := why.second_opinion:
        stance = "agrees" if rule.category == why.category else f"disagrees, and says {rule.category}"
        document += [Heading(f"Second opinion: a learned rule {stance}"), *learned_rule_document(form, rule)]
    if why.nearest:
        document += nearest_document(form, verdict.answers, why.nearest)
    return document


def learned_rule_document(form: Form, rule: LearnedRule) -> Document:
    conditions = [
        Text(asked(form, id), phrase, marker="AND " if i else "IF  ", depth=1)
        for i, (id, phrase) in enumerate(rule.conditions)
    ]
    return [*conditions, Text("", rule.category, f"(true of {counted(rule.support, 'row')})", "THEN", 1)]


def _leads(why: Explanation, others_open: bool) -> Document:
    leads = sorted(
        ((lead, rival) for rival, lead in why.leads.items() if lead is not None and rival not in why.tied),
        key=lambda pair: pair[0],
    )
    sentences = [f"The scores of {listed(why.tied)} are equal."] if why.tied else []
    if leads:
        margins = [f"{rival} by {figure(lead) if lead >= 0.0001 else 'a hair'}" for lead, rival in leads[:_MOST_RIVALS]]
        margins += ["every other category by as much or more"] if len(leads) > _MOST_RIVALS else []
        start = "With the other answers as much against {} as they can be, {} still" if others_open else "{1}"
        who = ("them", "they") if why.tied else ("it", why.category)
        sentence = f"{start.format(*who)} {'lead' if why.tied else 'leads'} {listed(margins)}."
        sentences.append(sentence if others_open else f"On points, {sentence}")
    return [Text(" ".join(sentences), depth=1)] if sentences else []


def proofs_document(form: Form, proofs: list[Proof]) -> Document:
    document: Document = []
    for proof in proofs:
        text = EFFECTS[proof.kind].format(proof.text)
        document.append(
            Text(
                text[:1].upper()
                + text[1:].rstrip("." if proof.truth != "true" else "")
                + ":" * (proof.truth != "true"),
                TRUTH[proof.truth],
                at_line(proof.line),
                "-",
                1,
            )
        )
        document += steps_document(form, proof.steps, 1)
    return document


def steps_document(form: Form, steps: list[Step], indent: int) -> Document:
    document: Document = []
    depth_before = 0
    for step in steps:
        document += _step(form, step, "because" if step.depth > depth_before else "and", 2 * step.depth + indent - 1)
        depth_before = step.depth
    return document


def _step(form: Form, step: Step, marker: str, depth: int) -> Document:
    truth = TRUTH[step.truth]
    if step.kind == "answer":
        [(id, answer)] = step.answers.items()
        tested = (
            "" if step.truth == "true" else f"(not {step.text})" if step.truth == "false" else f"(needs {step.text})"
        )
        return [answered(form, id, answer, marker, depth, tested)]
    if step.kind == "comparison":
        so = f"(so {step.text}{' ' + truth if truth else ''})"
        last = list(step.answers)[-1]
        return [
            answered(form, id, answer, "and" if i else marker, depth, so if id == last else "")
            for i, (id, answer) in enumerate(step.answers.items())
        ]
    if step.kind == "category":
        verb = {"true": "is", "false": "is not"}.get(step.truth, "may or may not be")
        return [Text(f"the verdict {verb}", step.text, marker=marker, depth=depth)]
    text = {
        "finding": step.text,
        "rule": "one rule for it",
        "all": "a group of conditions",
        "any": "a choice of conditions",
        "not": "the opposite of what follows" if truth else "what follows is not so",
        "at_least": f"{'the need for ' if truth else ''}at least {step.text} conditions{'' if truth else ' hold'}",
    }[step.kind]
    aside = "(shown above)" if step.shown_above else at_line(step.line)
    return [Text(f"{text}:" if truth else text, truth, aside, marker, depth)]

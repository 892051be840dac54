"""Why not, and what if, in words."""

from dataclasses import replace
from itertools import groupby

from kbshell.consulting.verdict import Verdict
from kbshell.explaining.alternatives import WhyNot
from kbshell.explaining.gist import Sign
from kbshell.explaining.what_if import WhatIf
from kbshell.model.outcome import NoVerdict
from kbshell.model.questions import Answer
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Document, Heading, Text, bullet, remark, warning
from kbshell.presentation.language import later, say, say_n, sentences
from kbshell.presentation.wording.answer_words import (
    and_more,
    answered,
    any_of,
    asked,
    grouped_answers,
    outcome_words,
    results_words,
    with_unit,
)
from kbshell.presentation.wording.gist_words import signs_document
from kbshell.presentation.wording.proof_words import brief_proofs_document

_MOST_AGAINST = 4
_MOST_UNASKED = 6


def why_not_document(verdict: Verdict, why_not: WhyNot) -> Document:
    questions, name = verdict.form.questions, why_not.category
    if verdict.category == name and not verdict.provisional:
        return [Text(say("But {name} is the verdict.", name=name))]
    if name in verdict.also:
        return [
            Text(
                say(
                    "But the answers do fit {name}: it is named beside {verdict}.",
                    name=name,
                    verdict=outcome_words(verdict.outcome),
                )
            )
        ]
    if verdict.category == name:
        return [
            Text(say("{name} is the provisional verdict. It isn't certain yet.", name=name)),
            *_route(verdict, why_not),
        ]
    document: Document = [
        Heading(say("Why isn't it {name:quoted}?", name=name), main=True),
        *brief_proofs_document(questions, why_not.rules),
    ]
    if name in (*verdict.possible, *verdict.tied):
        document.append(Text(say("It may well be: these answers leave it possible."), depth=1))
    against = why_not.parts | why_not.against
    if said := {id: verdict.remark_on(id, name) for id, answer in against.items() if answer != DONT_KNOW}:
        signs = [Sign(id, against[id], [each] if each and each.is_against else []) for id, each in said.items()]
        signs = [sign for sign in signs if sign.remarks or sign.question in why_not.parts] or signs
        document.append(Text(say_n("This counts against it:", "These count against it:", len(signs)), depth=1))
        document += signs_document(questions, signs, _MOST_AGAINST)
    return document + _route(verdict, why_not)


def _route(verdict: Verdict, why_not: WhyNot) -> Document:
    name, given = why_not.category, verdict.answers
    if not why_not.reachable:
        none = (
            later("No answers at all would give {name}.")
            if why_not.proved
            else later("A bounded search found no answers that give {name}.")
        )
        return [Heading(say(none, name=name))]
    changed = [_new_answer(verdict, id, new) for id, new in why_not.changes.items() if id in given]
    unasked = _unasked(verdict, {id: new for id, new in why_not.changes.items() if id not in given})
    if not changed:
        return [Heading(say("It could still be {name:quoted}, with these further answers", name=name)), *unasked]
    title = say_n(
        "It would be {name:quoted} with this change",
        "It would be {name:quoted} with these {n:,} changes",
        len(changed),
        name=name,
    )
    document: Document = [Heading(title), *changed]
    if unasked:
        document += [Text(say("It would also need these answers, to questions that weren't asked:"), depth=1), *unasked]
    if why_not.quirk:
        quirk = later(
            "This works only through a quirk of the scores: an answer goes the wrong way for that grade. Don't act "
            "on it."
        )
        document.append(warning(say(quirk), depth=1))
    elif not (why_not.proved or verdict.form.categories.ranked) and changed[1:]:
        document.append(remark(say("Fewer changes may do.")))
    return document


def _unasked(verdict: Verdict, answers: dict[str, Answer]) -> Document:
    """Normal answers are summed up."""
    questions = verdict.form.questions
    unusual = [id for id, answer in answers.items() if not questions.is_normal(questions.position(id), answer)]
    shown = [_new_answer(verdict, id, answers[id]) for id in unusual[:_MOST_UNASKED]]
    usual = len(answers) - len(unusual)
    rest = say_n("Nothing unusual in {n:,} further answer", "Nothing unusual in {n:,} further answers", usual)
    return [*shown, *and_more(len(unusual) - _MOST_UNASKED, depth=2), *([bullet(rest)] if usual else [])]


def _new_answer(verdict: Verdict, id: str, answer: Answer) -> Text:
    question, given = verdict.form.questions.named(id), verdict.answers.get(id)
    instead = say("(not asked)") if given is None else say("(instead of {answer})", answer=with_unit(question, given))
    if question.fixed and given is not None:
        instead = say("(instead of {answer}, which can't be changed)", answer=with_unit(question, given))
    return replace(
        answered(question, answer, aside=instead), stress=any_of(question, verdict.spans(id, [answer])), link=id
    )


def what_if_document(verdict: Verdict, changes: list[WhatIf]) -> Document:
    """One change, or all that matter: those to real answers that are likely to alter the result."""
    document: Document = [Heading(say("What if an answer were different?"), main=True)]
    if verdict.computed_on:
        numbers = [verdict.form.questions.named(id).text for id in verdict.computed_on]
        untried = later("Only some values were tried for {numbers:quoted and}, so others may matter too.")
        document.append(remark(say(untried, numbers=numbers), depth=0))
    if len(changes) == 1:
        return document + changes_document(verdict, changes)
    real = [each for each in changes if each.answer != DONT_KNOW]
    telling = [each for each in real if not verdict.scores or each.could_be[:1] != [verdict.category]]
    closing = sentences(
        not real and say("No single change to another real answer was found to alter the result."),
        real and not telling and say("No single change is likely to alter the result."),
        0 < len(telling) < len(real) and say("Other changes would probably leave the result as it is."),
        any(each.could_be for each in real) and say("After some changes, more questions would follow."),
    )
    return [*document, *changes_document(verdict, telling), *([Text(closing)] if closing else [])]


def changes_document(verdict: Verdict, changes: list[WhatIf]) -> Document:
    document: Document = []
    given = verdict.answers
    for id, own in groupby(changes, key=lambda change: change.question):
        question = verdict.form.questions.named(id)
        now = say("(answered {answer})", answer=with_unit(question, given[id])) if id in given else say("(not asked)")
        results = [(change.answer, _result_words(verdict, change)) for change in own]
        lines = grouped_answers(verdict, id, results)
        document.append(replace(bullet(question.text, now), link=id))
        document += [Text(say("if {answer}:", answer=answer), result, depth=3) for answer, result in lines]
    return document


def _result_words(verdict: Verdict, change: WhatIf) -> str:
    moved = [
        f"{asked(verdict.form.questions.named(id))} {results_words([grade])}" for id, grade in change.parts.items()
    ]
    if verdict.no_verdict == NoVerdict.ONLY_PARTS:
        return "; ".join(moved) or say("no change")
    return sentences(_own_result_words(verdict, change), moved and say("({remarks:clauses})", remarks=moved))


def _own_result_words(verdict: Verdict, change: WhatIf) -> str:
    if change.could_be:
        said = later("probably {results}") if verdict.scores else later("could be {results}")
        return say(said, results=results_words(change.could_be))
    if change.leaders == verdict.outcome.leaders:
        return say("{result} (no change)", result=outcome_words(change))
    return (
        say("{result} (a quirk of the scores, and no advice)", result=outcome_words(change))
        if change.quirk
        else outcome_words(change)
    )

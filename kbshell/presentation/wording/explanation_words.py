"""Why a verdict is what it is, in words."""

from kbshell.consulting.verdict import Verdict
from kbshell.explaining.explanation import Explanation
from kbshell.model.outcome import NoVerdict
from kbshell.presentation.document import Document, Heading, Text, bullet, figure, remark
from kbshell.presentation.language import later, say, sentences
from kbshell.presentation.wording.answer_words import (
    answer_list,
    conclusion_line,
    conditions_document,
    outcome_words,
    rule_source,
    with_unit,
)
from kbshell.presentation.wording.gist_words import (
    against_document,
    also_document,
    findings_document,
    key_document,
    key_force_document,
    runner_up_document,
)
from kbshell.presentation.wording.part_words import parts_document
from kbshell.presentation.wording.points_words import total_sentence
from kbshell.presentation.wording.proof_words import proofs_document
from kbshell.presentation.wording.reference_words import nearest_document
from kbshell.presentation.wording.verdict_words import headline, no_verdict_words

_MOST_RIVALS = 5
_LEAST_SHOWN_LEAD = 0.0001


def why_title(verdict: Verdict) -> str:
    if verdict.outcome.possible:
        return say("Why are only these left?")
    if verdict.category:
        return say("Why {name:quoted}?", name=verdict.category)
    return say("Why {result}?", result=outcome_words(verdict.outcome))


def why_document(verdict: Verdict) -> Document:
    """For a reader who has never seen a weight or a rule."""
    if verdict.no_verdict == NoVerdict.ONLY_PARTS:
        return [
            Heading(headline(verdict), main=True),
            *parts_document(verdict),
            *findings_document(verdict, with_advice=True),
        ]
    document: Document = [Heading(why_title(verdict), main=True), *key_document(verdict)]
    document += [Text(total_sentence(verdict), depth=1)] if verdict.cuts else []
    if verdict.no_verdict:
        document.append(Text(say("{cause:capital}.", cause=no_verdict_words(verdict.no_verdict)), depth=1))
    elif verdict.provisional or (verdict.possible and verdict.category):
        document.append(remark(say("That points to it, but doesn't settle it.")))
    return [
        *document,
        *key_force_document(verdict),
        *also_document(verdict),
        *against_document(verdict),
        *runner_up_document(verdict),
        *([Heading(say("Its parts")), *parts_document(verdict)] if verdict.parts else []),
        *findings_document(verdict, with_advice=True),
    ]


def proof_document(verdict: Verdict) -> Document:
    """For the expert: the answers that force the result, and what Prolog proved from them."""
    why, questions = verdict.why(), verdict.form.questions
    result = outcome_words(why)
    document: Document = [Heading(say("Proof"), main=True)]
    if not why.forced:
        said = (
            later("These answers point to {result}, but they don't force it.")
            if why.leaders
            else later("These answers don't settle it.")
        )
        pointing = Text(say(said, result=result), depth=1)
        return [*document, *answer_list(questions, why.answers), pointing, *_background(verdict)]
    others_open = len(why.answers) < len(questions)
    document += conditions_document(
        questions, ((id, with_unit(questions.named(id), answer)) for id, answer in why.answers.items())
    )
    if verdict.possible and verdict.category:
        then = say("{result} is the best guess, while those don't-knows stand", result=result)
    else:
        then = say("{result}, whatever the other answers are", result=result) if others_open else result
    document.append(conclusion_line(then, f"({no_verdict_words(verdict.no_verdict)})" if verdict.no_verdict else ""))
    if not why.minimal:
        document.append(remark(say("The search was cut short, so some of these answers may be spare.")))
    if steps := [
        *proofs_document(questions, why.rules),
        *_other_exclusions(verdict),
        *_by_cases(why),
        *_by_fitting(verdict),
        *_leads(why, others_open),
    ]:
        document += [Heading(say("Because")), *steps]
    return document + _background(verdict)


def _other_exclusions(verdict: Verdict) -> Document:
    """Those that hold, though the reason can do without them."""
    shown = {proof.text for proof in verdict.why().rules if proof.kind == "exclude"}
    notes = (note for note in verdict.ruled if note.kind == "exclude" and note.category not in shown)
    return [
        bullet(say("A rule rules out {category}.", category=note.category), rule_source(note.line)) for note in notes
    ]


def _by_cases(why: Explanation) -> Document:
    said = later("However the rest is answered, one of the rules for {category} holds (rules.pl, lines {lines:and 8}).")
    return [Text(say(said, category=why.category, lines=list(map(str, why.by_cases))), depth=1)] if why.by_cases else []


def _by_fitting(verdict: Verdict) -> Document:
    why = verdict.why()
    ruled_out = [name for name in why.ruled_out if name in verdict.ruled_out]  # What a rule excludes has its own proof.
    said = sentences(
        why.fitting[1:] and say("The answers fit references of {categories:and}.", categories=why.fitting),
        ruled_out and say("Ruled out: {categories:and 8}.", categories=ruled_out),
    )
    return [Text(said, depth=1)] if said and verdict.by_references else []


def _background(verdict: Verdict) -> Document:
    why, questions = verdict.why(), verdict.form.questions
    document: Document = []
    if why.findings:
        document += [Heading(say("Findings and advice")), *proofs_document(questions, why.findings)]
    if why.nearest and verdict.no_verdict != NoVerdict.NOTHING_WRONG and not verdict.possible:
        document += nearest_document(verdict, why.nearest)
    return document


def _leads(why: Explanation, others_open: bool) -> Document:
    leads = {
        rival: lead
        for rival, lead in why.leads.items()
        if lead is not None and rival not in (*why.tied, *why.ruled_out)
    }
    margins = [_margin(rival, leads[rival]) for rival in sorted(leads, key=leads.__getitem__)[:_MOST_RIVALS]]
    if len(leads) > _MOST_RIVALS:
        margins.append(say("every other category by as much or more"))
    if why.tied and others_open:
        leading = later("With the other answers as much against them as they can be, they still lead {margins:and}.")
    elif why.tied:
        leading = later("On points, they lead {margins:and}.")
    elif others_open:
        leading = later("With the other answers as much against it as they can be, {leader} still leads {margins:and}.")
    else:
        leading = later("On points, {leader} leads {margins:and}.")
    equal = why.tied and say("The scores of {tied:and} are equal.", tied=why.tied)
    text = sentences(equal, margins and say(leading, leader=why.category, margins=margins))
    return [Text(text, depth=1)] if text else []


def _margin(rival: str, lead: float) -> str:
    if lead < _LEAST_SHOWN_LEAD:
        return say("{rival} by a hair", rival=rival)
    return say("{rival} by {lead}", rival=rival, lead=figure(lead))

"""A verdict in words."""

from kbshell.consulting.verdict import NOTHING_MATCHES, Verdict
from kbshell.model.outcome import NoVerdict
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Document, Heading, Text, bullet, warning
from kbshell.presentation.language import later, say, sentences
from kbshell.presentation.wording.answer_words import answered, outcome_words
from kbshell.presentation.wording.doubt_words import (
    chances_document,
    could_become_document,
    estimate_document,
    possible_document,
)
from kbshell.presentation.wording.gist_words import (
    against_document,
    also_document,
    findings_document,
    key_document,
    key_force_document,
    runner_up_document,
)
from kbshell.presentation.wording.next_step_words import is_a_poor_match, misses_much, next_steps_document
from kbshell.presentation.wording.part_words import parts_document
from kbshell.presentation.wording.points_words import total_sentence
from kbshell.presentation.wording.reference_words import reference_title

# Programs get the same words as fixed values. These are for people, and so can be translated.
_NO_VERDICT = {
    NoVerdict.ONLY_PARTS: later("only its parts are graded"),
    NoVerdict.TOO_EARLY: later("the answers so far don't point to any category"),
    NoVerdict.ASSUMPTIONS_CLASH: later("rules assume different answers to the same question"),
    NoVerdict.NOTHING_KNOWN: later("every answer is don't know"),
    NoVerdict.ALL_EXCLUDED: later("the rules exclude every category"),
    NoVerdict.NOT_CONCLUDED: later("no rule reaches a conclusion"),
    NoVerdict.DEPENDS: later("it depends on answers that aren't known"),
    NoVerdict.TOO_MANY_UNKNOWN: later("the don't-knows could be answered in too many ways to try them all"),
    NoVerdict.ALL_RULED_OUT: later("these answers rule out every category"),
    NoVerdict.NOTHING_WRONG: later("no answer departs from what is normal"),
}


_MOST_GRADES = 8
_MEANS = dict.fromkeys(NOTHING_MATCHES, later("The answers match nothing that the expert has described.")) | {
    NoVerdict.NOTHING_WRONG: later("No answer that was given departs from what is normal.")
}


def no_verdict_words(cause: NoVerdict) -> str:
    return say(_NO_VERDICT[cause])


def headline(verdict: Verdict) -> str:
    if verdict.no_verdict == NoVerdict.ONLY_PARTS:
        return say("Provisional verdicts by part") if verdict.provisional else say("Verdicts by part")
    if verdict.no_verdict == NoVerdict.NOTHING_WRONG and verdict.hinges_on:
        return say("No verdict: nothing that is known departs from what is normal")
    if verdict.no_verdict == NoVerdict.NOTHING_WRONG:
        return say("No verdict: nothing wrong was found")
    if verdict.no_verdict:
        return say("No verdict: {cause}", cause=no_verdict_words(verdict.no_verdict))
    if verdict.outcome.possible:
        return say("Still possible: {result}", result=outcome_words(verdict.outcome))
    if verdict.possible:
        return say("Best guess: {result}", result=outcome_words(verdict.outcome))
    sentence = later("Provisional verdict: {result}") if verdict.provisional else later("Verdict: {result}")
    result = outcome_words(verdict.outcome)
    both = say("{result}, and {others:and 3} as well", result=result, others=verdict.also)
    return say(sentence, result=both if verdict.also else result)


def verdict_document(verdict: Verdict, in_full: bool = False, with_plan: bool = True) -> Document:
    """What the result is, what it means, why, and what to do. `in_full`, it has all that `why` says."""
    document: Document = [Heading(headline(verdict), main=True), *_meaning(verdict), *parts_document(verdict)]
    if verdict.conflicts:
        document += [Heading(say("These answers contradict each other")), *map(bullet, verdict.conflicts)]
    if verdict.gist.signs:
        document += [Heading(say("Why") if verdict.outcome.leaders else say("What is known"))]
        document += key_document(verdict) + (key_force_document(verdict) if in_full else [])
    document += also_document(verdict) + against_document(verdict, in_full)
    if in_full:
        document += runner_up_document(verdict)
    if in_full or verdict.no_verdict:
        document += findings_document(verdict, with_advice=False)
    return document + _assumptions(verdict) + next_steps_document(verdict, with_plan) + _chances(verdict)


def brief_verdict_document(verdict: Verdict) -> Document:
    """For the expert, who needs to know what it is and why, and not what to do."""
    meaning = possible_document(verdict) if verdict.provisional else _meaning(verdict)
    reasons = key_document(verdict) if verdict.gist.signs else []
    return [
        Heading(headline(verdict), main=True),
        *meaning,
        *parts_document(verdict),
        *reasons,
        *also_document(verdict),
        *against_document(verdict, False),
    ]


def _meaning(verdict: Verdict) -> Document:
    document: Document = []
    if said := sentences(total_sentence(verdict), _basis(verdict), _grade(verdict)):
        document.append(warning(said) if is_a_poor_match(verdict) else Text(said))
    if verdict.also:
        both = say(
            "These answers also fit {others:and}, so more than one thing may be true at once.", others=verdict.also
        )
        document.append(warning(both))
    if verdict.provisional and verdict.outcome.leaders and not (verdict.possible or verdict.form.strict):
        document += estimate_document(verdict)
    if verdict.provisional and verdict.no_verdict == NoVerdict.NOTHING_WRONG:
        document.append(warning(say("That is so far: the questions that weren't asked could still show something.")))
    return document + possible_document(verdict) + could_become_document(verdict)


def _grade(verdict: Verdict) -> str:
    if not (verdict.form.categories.ranked and verdict.scale and verdict.outcome.leaders):
        return ""
    grades = list(verdict.form.categories)
    scale = ", ".join(grades if len(grades) <= _MOST_GRADES else [grades[0], "…", grades[-1]])
    if verdict.category is None:
        return say("The scale is: {scale}.", scale=scale)
    place = grades.index(verdict.category) + 1
    return say("It is grade {place} of {count} on the scale: {scale}.", place=place, count=len(grades), scale=scale)


def _basis(verdict: Verdict) -> str:
    nearest, category = verdict.nearest, verdict.category
    if verdict.no_verdict:
        return say(_MEANS[verdict.no_verdict]) if verdict.no_verdict in _MEANS and not verdict.provisional else ""
    if verdict.tied:
        return sentences(
            say("The answers speak equally for {tied:quoted and}.", tied=verdict.tied),
            nearest
            and say(
                "The nearest that the expert has described is {name:quoted}.",
                name=reference_title(nearest.name, nearest.category),
            ),
        )
    if verdict.outcome.possible:
        return say("The answers rule out everything else, but don't tell these apart.")
    if verdict.possible or not category:
        return ""
    if verdict.in_every_way:
        return say("That is so whatever the answers that aren't known may be.")
    if any(note.kind == "conclude" for note in verdict.ruled):
        return say("It follows from one of the expert's rules.")
    if verdict.form.strict and nearest and not nearest.fits:
        return say("It is the only one that these answers leave possible.")
    if verdict.provisional:
        is_early = verdict.confidence < 1 / 2
        return say(
            later("It is too early to tell: this is only one of several that are still likely.")
            if is_early
            else later("It is the likeliest so far, with questions left to ask.")
        )
    if verdict.cuts or verdict.parts:
        return ""
    if verdict.has_cases and not verdict.by_descriptions:
        return say("These answers are most like the past cases of {category:quoted}.", category=category)
    if not nearest:
        return ""
    if nearest.fits and not nearest.says:
        return say("It is the default, for answers that fit nothing else.")
    if nearest.category == category and not nearest.differences:
        return say("The answers fit what the expert says of {category:quoted}.", category=category)
    if verdict.by_descriptions and all(verdict.answers.get(id) == DONT_KNOW for id in nearest.differences):
        return say(
            "As far as they are known, the answers fit what the expert says of {category:quoted}.", category=category
        )
    if verdict.scale and not verdict.by_references:  # Most answers lie between two grades' references.
        return ""
    return sentences(
        say(
            "Nothing that the expert has described fits exactly, and {category:quoted} is the closest.",
            category=category,
        ),
        len(verdict.ruled_out) + 1 == len(verdict.form.categories) and say("All the others are ruled out."),
        is_a_poor_match(verdict) and say("Treat it as a guess."),
    )


def _chances(verdict: Verdict) -> Document:
    """Where the answers are as a description says, they add nothing. They assume that some category is right, so they
    mislead where even the best misses much."""
    agrees = verdict.by_descriptions and verdict.nearest and not verdict.nearest.differences
    return chances_document(verdict) if verdict.chances and not (agrees or misses_much(verdict)) else []


def _assumptions(verdict: Verdict) -> Document:
    document: Document = [Heading(say("Assumed by the rules"))] if verdict.assumed else []
    for assumed in verdict.assumed:
        aside = (
            ""
            if assumed.given is None
            else say(
                "(in place of the answer {given})",
                given=verdict.form.questions.named(assumed.question).shown(assumed.given),
            )
        )
        document.append(answered(verdict.form.questions.named(assumed.question), assumed.answer, aside=aside))
    return document

"""What to do about a result, in words."""

from dataclasses import replace

from kbshell.consulting.verdict import NOTHING_MATCHES, Verdict
from kbshell.model.outcome import NoVerdict
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Document, Heading, Text, bullet
from kbshell.presentation.language import later, say, say_n
from kbshell.presentation.wording.answer_words import and_more, grouped_answers, results_words
from kbshell.presentation.wording.change_words import changes_document
from kbshell.presentation.wording.improvement_words import has_plan, plan_document, worst_answers_document
from kbshell.presentation.wording.part_words import parts_advice

_MOST_LISTED = 8
_MOST_DONT_KNOWS = 4
_MUCH = 0.25
_LIKELY = 0.8
"""Judgements: the share of its needed cells that a verdict may miss, and the chance of being right that it must have,
to need no warning."""
_NOT_COVERED = later("If the answers are right, it may not be covered here: ask whoever gave you the questions.")
_NO_ADVICE = later("No advice comes with this result. If you need help, show it to whoever gave you the questions.")
_WITHOUT_A_VERDICT = dict.fromkeys(NOTHING_MATCHES, _NOT_COVERED) | {
    NoVerdict.NOTHING_KNOWN: later("Find out some of the answers, and give them in place of don't know."),
    NoVerdict.ASSUMPTIONS_CLASH: later("Tell whoever gave you the questions: the fault is in their rules."),
    NoVerdict.NOTHING_WRONG: later(
        "Nothing, unless there is a problem all the same. Then ask whoever gave you the questions."
    ),
}


def misses_much(verdict: Verdict) -> bool:
    """Whether real answers go against a good part of what the verdict's description needs."""
    return bool(
        verdict.by_descriptions and verdict.nearest and len(_misses(verdict)) > _MUCH * len(verdict.nearest.says)
    )


def is_a_poor_match(verdict: Verdict) -> bool:
    """Whether it misses much, or misses anything and isn't likely all the same. A grade lies between descriptions."""
    if not (verdict.category and verdict.by_descriptions) or verdict.possible or verdict.form.categories.ranked:
        return False
    return misses_much(verdict) or (bool(_misses(verdict)) and verdict.chances.get(verdict.category, 0) < _LIKELY)


def _misses(verdict: Verdict) -> list[str]:
    return [sign.question for sign in verdict.gist.against for said in sign.remarks if said.kind == "differs"]


def _is_sure(verdict: Verdict) -> bool:
    return bool(verdict.category) and not (verdict.possible or verdict.provisional or is_a_poor_match(verdict))


def next_steps_document(verdict: Verdict, with_plan: bool) -> Document:
    """The expert's advice comes first if the result is sure, and else after what would make it so. Not
    `with_plan`, it leaves out the plan and the parts' advice, for which a report has sections."""
    steps = [*_finding_out(verdict), *_turning_points(verdict), *_checking(verdict)]
    is_planned = has_plan(verdict) and not verdict.improve().is_best
    steps += plan_document(verdict) if is_planned and with_plan else []
    steps += worst_answers_document(verdict) if has_plan(verdict) and with_plan else []
    advice: Document = [*map(bullet, verdict.advice), *(parts_advice(verdict) if with_plan else ())]
    is_sure = _is_sure(verdict)
    if advice and (is_sure or verdict.no_verdict == NoVerdict.ONLY_PARTS):
        steps = advice + steps
    elif advice:
        lead = (
            say("If it is {category}:", category=verdict.category) if verdict.category else say("The expert advises:")
        )
        steps += [Text(lead, depth=1), *advice]
    elif not (steps or is_planned) or (is_sure and verdict.also):
        steps.append(Text(say(_NO_ADVICE), depth=1))
    return [Heading(say("What to do")), *steps] if steps else []


def _checking(verdict: Verdict) -> Document:
    if verdict.provisional:
        said = later("To be sure, go on with the remaining questions.")
    elif verdict.conflicts:
        said = later("Check the answers that contradict each other.")
    elif verdict.no_verdict in _WITHOUT_A_VERDICT and not verdict.find_out:
        said = _WITHOUT_A_VERDICT[verdict.no_verdict]
    elif verdict.outcome.possible and not verdict.find_out:
        said = later("These questions can't tell them apart, so ask whoever gave them to you.")
    elif verdict.tied:
        said = later("If the answers are right, ask whoever gave you the questions to choose.")
    elif is_a_poor_match(verdict):
        misses = _misses(verdict)
        lead = say_n("Check this answer, which doesn't fit:", "Check these answers, which don't fit:", len(misses))
        return [*_questions(verdict, lead, misses), Text(say(_NOT_COVERED), depth=1)]
    elif verdict.also:
        said = later("Deal with each of them: mending one may leave the other.")
    else:
        return []
    return [Text(say(said), depth=1)]


def _turning_points(verdict: Verdict) -> Document:
    changes = verdict.turning_points
    count = len({change.question for change in changes})
    if verdict.tied:
        lead = say_n(
            "Check this answer, since another would break the tie:",
            "Check these answers, since another would break the tie:",
            count,
        )
    else:
        lead = say_n(
            "Check this answer, since another would match:", "Check these answers, since another would match:", count
        )
    return [Text(lead, depth=1), *changes_document(verdict, changes)] if changes else []


def _finding_out(verdict: Verdict) -> Document:
    if verdict.find_out:
        return _what_settles(verdict)
    if set(verdict.answers.values()) == {DONT_KNOW} or (verdict.turning_points and verdict.tied):
        return []
    if verdict.no_verdict == NoVerdict.TOO_MANY_UNKNOWN:
        unknown = verdict.hinges_on + verdict.may_hinge_on
        return _questions(verdict, say_n("Find this out:", "Find out some of these:", len(unknown)), unknown)
    hinges, suspects = verdict.hinges_on, verdict.may_hinge_on
    shown = say_n(
        "Find this out, since it could change the result:",
        "Find these out, since they could change the result:",
        len(hinges),
    )
    if verdict.parts and not verdict.could_become:
        shown = say_n(
            "Find this out, since it could change a part's result:",
            "Find these out, since they could change a part's result:",
            len(hinges),
        )
    suspected = say_n(
        "This don't-know may or may not matter:", "These don't-knows may or may not matter:", len(suspects)
    )
    return _questions(verdict, shown, hinges) + _questions(verdict, suspected, suspects)


def _what_settles(verdict: Verdict) -> Document:
    ids = verdict.find_out
    settling = say_n("Find this out, which would settle it:", "Find out these two, which would settle it:", len(ids))
    document = _questions(verdict, settling if verdict.would_settle else say("Find this out first:"), ids)
    question = verdict.form.questions.named(ids[0])
    if len(ids) == 1 and len(question.options) <= _MOST_LISTED and question.id not in verdict.computed_on:
        left = ((answer, results_words(names)) for answer, names in verdict.left_by(question.id).items())
        document += [Text(f"{said}:", result, depth=3) for said, result in grouped_answers(verdict, question.id, left)]
    return document


def _questions(verdict: Verdict, lead: str, ids: list[str]) -> Document:
    shown = [replace(bullet(verdict.form.questions.named(id).text), link=id) for id in ids[:_MOST_DONT_KNOWS]]
    return [Text(lead, depth=1), *shown, *and_more(len(ids) - _MOST_DONT_KNOWS, depth=2)] if ids else []

"""What to improve first, in words."""

from kbshell.consulting.verdict import Verdict
from kbshell.explaining.improvement import Improvement, Remedy
from kbshell.model.outcome import NoVerdict
from kbshell.model.questions import Question
from kbshell.presentation.document import Document, Heading, Text, remark
from kbshell.presentation.language import later, say, say_n, sentences
from kbshell.presentation.wording.answer_words import and_more, answer_list, asked, cell_words, with_unit
from kbshell.presentation.wording.part_words import result_words

_MOST_STEPS = 12


def has_plan(verdict: Verdict) -> bool:
    """Whether to offer one unasked. Points alone don't say that one category is better than another."""
    is_graded = verdict.form.categories.ranked and verdict.category
    return bool(is_graded or verdict.no_verdict == NoVerdict.ONLY_PARTS) and verdict.can_improve


def improvement_document(verdict: Verdict) -> Document:
    return [Heading(say("What to improve first"), main=True), *plan_document(verdict), *weakest_document(verdict)]


def plan_document(verdict: Verdict) -> Document:
    plan, questions = verdict.improve(), verdict.form.questions
    document: Document = []
    if plan.of:
        title, part = verdict.every_part()[plan.of]
        document.append(
            Text(say("The weakest part is {part:quoted}: {result}.", part=title, result=result_words(part)), depth=1)
        )
    if plan.grade is None:
        return document + _no_plan(verdict, plan)
    lead = say_n(
        "This change would raise the grade to {grade:quoted}:",
        "Together, these {n:,} changes would raise the grade to {grade:quoted}:",
        len(plan.steps),
        grade=plan.grade,
    )
    document.append(Text(lead, depth=1))
    for number, step in enumerate(plan.steps[:_MOST_STEPS], 1):
        document += _remedy(questions.named(step.question), step, f"{number}." if plan.steps[1:] else "-")
    moved = [
        say("{part:quoted} would become {grade:quoted}.", part=questions.named(id).text, grade=grade)
        for id, grade in plan.parts.items()
    ]
    said = sentences(
        *moved,
        not plan.fewest and say("Fewer changes may do."),
        plan.assumed
        and say_n(
            "That takes the {n:,} question that wasn't asked at its worst.",
            "That takes the {n:,} questions that weren't asked at their worst.",
            len(plan.assumed),
        ),
    )
    return [*document, *and_more(len(plan.steps) - _MOST_STEPS, depth=2), *([remark(said)] if said else [])]


def weakest_document(verdict: Verdict, most: int | None = None) -> Document:
    plan = verdict.improve()
    lines = _bulleted(verdict, plan.weakest[:most])
    return [Heading(say("Weakest beyond those") if plan.steps else say("Weakest answers")), *lines] if lines else []


def worst_answers_document(verdict: Verdict) -> Document:
    """A grade in the upper half mustn't hide them."""
    scale, names = verdict.scale, verdict.form.categories
    if not (scale and verdict.category and 2 * scale.levels[names.position(verdict.category)] >= scale.count):
        return []
    worst = [each for each in verdict.improve().weakest if each.is_worst]
    lead = say_n(
        "Despite the grade, this answer is at its worst:",
        "Despite the grade, these answers are at their worst:",
        len(worst),
    )
    return [Text(lead, depth=1), *_bulleted(verdict, worst)] if worst else []


def _no_plan(verdict: Verdict, plan: Improvement) -> Document:
    if plan.is_best:
        return [Text(say("It has the best grade already."), depth=1)]
    none = (
        later("No favourable changes would raise the grade.")
        if plan.fewest
        else later("A bounded search found no favourable changes that raise the grade.")
    )
    held = plan.fixed and say_n("This answer can't be changed:", "These answers can't be changed:", len(plan.fixed))
    return [Text(sentences(say(none), held), depth=1), *answer_list(verdict.form.questions, plan.fixed)]


def _bulleted(verdict: Verdict, remedies: list[Remedy]) -> Document:
    return [line for each in remedies for line in _remedy(verdict.form.questions.named(each.question), each, "-")]


def _remedy(question: Question, remedy: Remedy, marker: str) -> Document:
    """The expert's advice is under the change."""
    now = say("not asked") if remedy.given is None else with_unit(question, remedy.given)
    line = Text(
        asked(question),
        say("{now}\xa0→\xa0{wanted}", now=now, wanted=cell_words(question, remedy.wanted)),
        "",
        marker,
        depth=1,
        link=question.id,
    )
    return [line, *([Text(remedy.advice, depth=3)] if remedy.advice else [])]

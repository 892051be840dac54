"""What isn't certain about a verdict, in words: estimates, chances, and don't-knows."""

from kbshell.consulting.verdict import Verdict
from kbshell.model.outcome import NoVerdict
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Bar, Bars, Document, Heading, Text, bullet, remark, warning
from kbshell.presentation.language import later, listed, say, say_n
from kbshell.presentation.wording.answer_words import and_more

_MOST_IN_A_LINE = 6
_MOST_LISTED = 8
_MOST_CHANCES = 5
_LEAST_CHANCE = 0.01
_FROM_CASES = 0.99, later("That goes by the past cases.")
_FROM_FREQUENCIES = 0.95, later("That goes by the references, and takes all categories to be equally common.")
"""The highest chance that is written out, and what it rests on."""
_PROBABLE = 0.85
_WOULD_AGREE = (
    (0.96, later("The whole questionnaire would very likely agree.")),
    (_PROBABLE, later("The whole questionnaire would probably agree, but it may not.")),
    (0.3, later("The whole questionnaire could well give another result.")),
    (0.0, later("The whole questionnaire would probably give another result.")),
)
"""From each estimate up."""


def estimate_document(verdict: Verdict) -> Document:
    """How a provisional verdict may fare. It is a figure only where that has been checked."""
    said = next(say(sentence) for least, sentence in _WOULD_AGREE if verdict.confidence >= least)
    if verdict.calibrated:
        share = say("over 99%") if verdict.confidence > 0.99 else say("about {share:.0%}", share=verdict.confidence)
        said = say("The chance that the whole questionnaire would agree is {chance}.", chance=share)
    caution = remark(say("That isn't the same as being right."), depth=0)
    return [warning(said), caution] if verdict.confidence >= _PROBABLE else [warning(said)]


def chances_document(verdict: Verdict) -> Document:
    surest, basis = _FROM_CASES if verdict.has_cases else _FROM_FREQUENCIES

    def bar(name: str, chance: float) -> Bar:
        written = say("over {share:.0%}", share=surest) if chance > surest else f"{chance:.0%}"
        return Bar(name, chance, chance, name in verdict.outcome.leaders, written)

    shown = [bar(*each) for each in list(verdict.chances.items())[:_MOST_CHANCES] if each[1] >= _LEAST_CHANCE]
    rest = 1 - sum(each.low for each in shown)
    if verdict.form.categories.ranked:
        shown.sort(key=lambda each: verdict.form.categories.position(each.label))
    others = [bar(say("all others"), rest)] if rest >= _LEAST_CHANCE else []
    return [Heading(say("Chance of being right")), Bars([*shown, *others], are_chances=True), remark(say(basis))]


def possible_document(verdict: Verdict) -> Document:
    """What the result could be, unless the headline has said so, and what to find out."""
    possible = verdict.possible
    document: Document = []
    if verdict.no_verdict and len(possible) == 1:
        document.append(Text(say("Some answers would give {category}, and others no verdict.", category=possible[0])))
    elif len(possible) > _MOST_IN_A_LINE:
        document += [*([] if verdict.outcome.possible else [Heading(say("Still possible"))]), *map(bullet, possible)]
    elif verdict.no_verdict:
        document.append(Text(say("It could be:"), listed(possible, "or")))
    elif not verdict.outcome.possible:
        document.append(
            warning(say("It depends on answers that aren't known, and could be {results:or}.", results=possible))
        )
    return [*document, *_find_out(verdict)]


def could_become_document(verdict: Verdict) -> Document:
    """Where nothing else shows what the don't-knows leave open."""
    results = [] if verdict.possible or verdict.chances else verdict.could_become
    said = later("Real answers in place of the don't-knows could make it {results:or 4}.")
    return [warning(say(said, results=results))] if results else []


def _find_out(verdict: Verdict) -> Document:
    questions = [verdict.form.questions.named(id) for id in verdict.find_out]
    if not questions:
        return []
    title = say_n("Knowing this would settle it", "Knowing these two would settle it", len(questions))
    document: Document = [Heading(title if verdict.would_settle else say("Find this out first"))]
    document += [bullet(question.text) for question in questions]
    if len(questions) == 1 and len(questions[0].offered) <= _MOST_LISTED:
        for answer, left in verdict.left_by(questions[0].id).items():
            results = [name or say("no verdict") for name in left or [None]]
            document.append(Text(f"{answer}:", say("{results:or 6}", results=results), depth=3))
    return document


def dont_knows_document(verdict: Verdict) -> Document:
    """The don't-knows that matter, beside those that are to be found out."""

    def texts(ids: list[str]) -> Document:
        shown = [bullet(verdict.form.questions.named(id).text) for id in ids[:_MOST_LISTED]]
        return [*shown, *and_more(len(ids) - _MOST_LISTED, depth=2)]

    if verdict.find_out or set(verdict.answers.values()) == {DONT_KNOW}:
        return []
    if verdict.no_verdict == NoVerdict.TOO_MANY_UNKNOWN:
        unknown = verdict.hinges_on + verdict.may_hinge_on
        return [Heading(say_n("Find this out", "Find out some of these", len(unknown))), *texts(unknown)]
    document: Document = []
    if hinges := verdict.hinges_on:
        title = say_n(
            "Knowing this could change the result",
            "Knowing these, alone or together, could change the result",
            len(hinges),
        )
        document += [Heading(title), *texts(hinges)]
    if verdict.may_hinge_on:
        document += [Heading(say("These don't-knows may or may not matter")), *texts(verdict.may_hinge_on)]
        if not verdict.provisional:
            document.append(remark(say("There were too many ways to answer them to try them all.")))
    return document

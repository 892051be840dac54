"""What isn't certain about a verdict, in words: estimates, chances, and don't-knows."""

from kbshell.consulting.verdict import Verdict
from kbshell.presentation.document import Bar, Bars, Document, Heading, Text, remark, warning
from kbshell.presentation.language import later, listed, say

_MOST_IN_A_HEADLINE = 6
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
    """What the result could be, unless the headline has said so."""
    possible = verdict.possible
    if verdict.no_verdict and len(possible) == 1:
        return [Text(say("Some answers would give {category}, and others no verdict.", category=possible[0]))]
    if not possible or (verdict.outcome.possible and len(possible) <= _MOST_IN_A_HEADLINE):
        return []
    if verdict.no_verdict or verdict.outcome.possible:
        return [Text(say("It could be:"), listed(possible, "or", most=len(possible)))]
    return [warning(say("It depends on answers that aren't known, and could be {results:or}.", results=possible))]


def could_become_document(verdict: Verdict) -> Document:
    """Where nothing else shows what the don't-knows leave open."""
    results = [] if verdict.possible or verdict.chances else verdict.could_become
    said = later("Real answers in place of the don't-knows could make it {results:or 4}.")
    return [warning(say(said, results=results))] if results else []

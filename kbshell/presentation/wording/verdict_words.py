"""A verdict in words."""

from kbshell.consulting.verdict import Verdict
from kbshell.explaining.explanation import Nearest
from kbshell.model.outcome import NoVerdict
from kbshell.model.system import TYPICAL
from kbshell.presentation.document import Bar, Bars, Document, Heading, Text, bullet, remark, warning
from kbshell.presentation.language import later, listed, say, say_n, sentences
from kbshell.presentation.wording.answer_words import and_more, answered, asked, cell_words, outcome_words, rule_source
from kbshell.presentation.wording.doubt_words import (
    chances_document,
    could_become_document,
    dont_knows_document,
    estimate_document,
    possible_document,
)

_MOST_BARS = 8
_MOST_DIFFERENCES = 8
# Programs get the same words as fixed values. These are for people, and so can be translated.
_NO_VERDICT = {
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
_RULED = {"conclude": later("A rule gives {category}."), "exclude": later("A rule rules out {category}.")}
_RULED_OVER_SCORES = {
    "conclude": later("A rule gives {category}, whatever the scores say."),
    "exclude": later("A rule rules out {category}, whatever the scores say."),
}


def no_verdict_words(cause: NoVerdict) -> str:
    return say(_NO_VERDICT[cause])


def headline(verdict: Verdict) -> str:
    if verdict.no_verdict == NoVerdict.NOTHING_WRONG and verdict.hinges_on:
        return say("No verdict: nothing that is known departs from what is normal")
    if verdict.no_verdict:
        return say("No verdict: {cause}", cause=no_verdict_words(verdict.no_verdict))
    if verdict.outcome.possible:
        return say("Still possible: {result}", result=outcome_words(verdict.outcome))
    if verdict.possible:
        return say("Best guess: {result}", result=outcome_words(verdict.outcome))
    sentence = later("Provisional verdict: {result}") if verdict.provisional else later("Verdict: {result}")
    return say(sentence, result=outcome_words(verdict.outcome))


def verdict_document(verdict: Verdict, with_nearest: bool = True) -> Document:
    """Without the nearest reference, it suits being followed by the explanation, which has that too."""
    document: Document = [Heading(headline(verdict), main=True)]
    document += _basis(verdict) + could_become_document(verdict)
    if not verdict.no_verdict:
        if verdict.also:
            document.append(Text(say("These answers also fit:"), listed(verdict.also)))
        if verdict.provisional and not verdict.possible:
            document += estimate_document(verdict)
        document += _scores(verdict)
    if verdict.provisional and verdict.no_verdict == NoVerdict.NOTHING_WRONG:
        document.append(warning(say("That is so far: the questions that weren't asked could still show something.")))
    if verdict.possible:
        document += possible_document(verdict)
    ruled = _RULED_OVER_SCORES if verdict.scores else _RULED
    document += [
        Text(say(ruled[note.kind], category=note.category), aside=rule_source(note.line)) for note in verdict.ruled
    ]
    if verdict.conflicts:
        document += [Heading(say("These answers contradict each other")), *map(bullet, verdict.conflicts)]
    if verdict.advice:
        document += [Heading(say("Advice")), *map(bullet, verdict.advice)]
    document += _assumptions(verdict) + dont_knows_document(verdict)
    if with_nearest and verdict.nearest and (verdict.tied or _is_only_closest(verdict, verdict.nearest)):
        document += nearest_document(verdict, verdict.nearest)
    return document


def _basis(verdict: Verdict) -> Document:
    """What a verdict rests on, where that isn't simply a rule or a reference that the answers meet."""
    nearest = verdict.nearest
    if not verdict.category or verdict.possible:
        return []
    if verdict.in_every_way:
        return [Text(say("That is so whatever the answers that aren't known may be."))]
    if verdict.form.strict and verdict.by_references and nearest and nearest.differences:
        return [Text(say("It is the only one that these answers leave possible."))]
    if verdict.by_descriptions and nearest and _is_only_closest(verdict, nearest):
        return [warning(say("No reference fits these answers. This is only the closest."))]
    return []


def _scores(verdict: Verdict) -> Document:
    if verdict.possible or verdict.in_every_way or _agrees(verdict):
        return []
    if verdict.chances:
        return chances_document(verdict)
    bars = [
        Bar(name, *(score if isinstance(score, tuple) else (score, score)), leading=name in verdict.outcome.leaders)
        for name, score in verdict.scores.items()
        if name not in verdict.ruled_out or name == verdict.category
    ]
    if not bars:
        return []
    best_first = sorted(bars, key=lambda bar: (not bar.leading, -bar.low - bar.high))
    document: Document = [
        Bars(bars if verdict.form.categories.ranked and len(bars) <= _MOST_BARS else best_first[:_MOST_BARS])
    ]
    if len(bars) > _MOST_BARS:
        document.append(remark(say("and {n} more with lower scores", n=len(bars) - _MOST_BARS)))
    if any(bar.low < bar.high for bar in bars):
        unasked = len(verdict.form.questions) - len({*verdict.answers, *verdict.not_applicable})
        ranges = say_n(
            "Scores are ranges, with {n:,} question not asked.",
            "Scores are ranges, with {n:,} questions not asked.",
            unasked,
        )
        document.append(
            remark(sentences(ranges, not verdict.provisional and say("Asking on couldn't alter the result.")))
        )
    return document


def _assumptions(verdict: Verdict) -> Document:
    document: Document = [Heading(say("Assumed by the rules"))] if verdict.assumed else []
    for assumed in verdict.assumed:
        aside = rule_source(assumed.line)
        if assumed.given is not None:
            aside = say(
                "(rules.pl, line {line}, in place of the answer {given})", line=assumed.line, given=assumed.given
            )
        document.append(answered(verdict.form.questions.named(assumed.question), assumed.answer, aside=aside))
    return document


def _agrees(verdict: Verdict) -> bool:
    """Whether the answers are as a description of the verdict says. The scores then add nothing for a reader."""
    return bool(verdict.by_descriptions and verdict.nearest and not verdict.nearest.differences)


def _is_only_closest(verdict: Verdict, nearest: Nearest) -> bool:
    """Whether the verdict rests on references, and the answers differ from its own."""
    rests_on_references = verdict.by_descriptions or (verdict.by_references and not verdict.has_cases)
    is_decided = verdict.possible or verdict.in_every_way or (verdict.form.strict and verdict.category)
    return (
        rests_on_references
        and bool(nearest.differences)
        and not is_decided
        and verdict.no_verdict in (None, NoVerdict.ALL_RULED_OUT)
    )


def nearest_document(verdict: Verdict, nearest: Nearest, in_full: bool = False) -> Document:
    """`in_full`, a short description is shown too."""
    name = say("typical case") if nearest.name == TYPICAL else nearest.name
    name = f"{name} ({nearest.category})" if name not in ("", nearest.category) else nearest.category
    count, answers, questions = len(nearest.differences), verdict.answers, verdict.form.questions
    if nearest.fits and verdict.by_references:
        document: Document = [Heading(say("The answers fit the reference: {name}", name=name))]
        if not nearest.says:
            document.append(Text(say("It is the default, for answers that no other reference fits."), depth=1))
        says = nearest.says if in_full and len(nearest.says) <= _MOST_DIFFERENCES else {}
        shown = ((questions.named(id), cell) for id, cell in says.items())
        return document + [
            Text(asked(question), cell_words(question, cell), marker="-", depth=1) for question, cell in shown
        ]
    if count and verdict.category and _is_only_closest(verdict, nearest) and not verdict.by_descriptions:
        differs = say_n(
            "It is the closest, and differs in {n:,} answer:", "It is the closest, and differs in {n:,} answers:", count
        )
    elif count:
        differs = say_n("It differs in {n:,} answer:", "It differs in {n:,} answers:", count)
    elif nearest.distance:
        differs = say("None of the answers that it has differs.")
    else:
        differs = say("No answer that was given differs from it.")
    document = [Heading(say("Nearest reference: {name}", name=name)), Text(differs, depth=1)]
    for id, theirs in list(nearest.differences.items())[:_MOST_DIFFERENCES]:
        question = questions.named(id)
        expected = say("(the reference says {cell})", cell=cell_words(question, theirs))
        document.append(
            answered(question, answers[id], aside=expected) if id in answers else bullet(question.text, expected)
        )
    return document + and_more(count - _MOST_DIFFERENCES, depth=2)

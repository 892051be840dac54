"""A verdict in words."""

from kbshell.consulting.verdict import Verdict
from kbshell.explaining.explanation import Nearest
from kbshell.model.outcome import NoVerdict
from kbshell.model.system import TYPICAL
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Bar, Bars, Document, Heading, Text, bullet, remark, warning
from kbshell.presentation.language import later, say, say_n, sentences
from kbshell.presentation.wording.answer_words import and_more, answered, chance, outcome_words, rule_source

_MOST_BARS = 8
_MOST_DIFFERENCES = 8
# Programs get the same words as fixed values. These are for people, and so can be translated.
_NO_VERDICT = {
    NoVerdict.TOO_EARLY: later("the answers so far don't point to any category"),
    NoVerdict.ASSUMPTIONS_CLASH: later("rules assume different answers to the same question"),
    NoVerdict.NOTHING_KNOWN: later("every answer is don't know"),
    NoVerdict.ALL_EXCLUDED: later("the rules exclude every category"),
    NoVerdict.NOT_CONCLUDED: later("no rule reaches a conclusion"),
}
_RULED = {"conclude": later("A rule gives {category}."), "exclude": later("A rule rules out {category}.")}
_RULED_OVER_SCORES = {
    "conclude": later("A rule gives {category}, whatever the scores say."),
    "exclude": later("A rule rules out {category}, whatever the scores say."),
}
_UNDECIDED = {
    "conclude": later("One that would give {category}"),
    "exclude": later("One that would rule out {category}"),
}


def no_verdict_words(cause: NoVerdict) -> str:
    return say(_NO_VERDICT[cause])


def headline(verdict: Verdict) -> str:
    if verdict.no_verdict:
        return say("No verdict: {cause}", cause=no_verdict_words(verdict.no_verdict))
    sentence = later("Provisional verdict: {result}") if verdict.provisional else later("Verdict: {result}")
    return say(sentence, result=outcome_words(verdict.outcome))


def verdict_document(verdict: Verdict, with_nearest: bool = True) -> Document:
    """Without the nearest reference, it suits being followed by the explanation, which has that too."""
    document: Document = [Heading(headline(verdict), main=True)]
    if not verdict.no_verdict:
        if verdict.provisional:
            document.append(
                warning(
                    say(
                        "The chance that the whole questionnaire would agree is {chance}.",
                        chance=chance(verdict.confidence),
                    )
                )
            )
        document += _scores(verdict)
    ruled = _RULED_OVER_SCORES if verdict.scores else _RULED
    document += [
        Text(say(ruled[note.kind], category=note.category), aside=rule_source(note.line)) for note in verdict.ruled
    ]
    if verdict.conflicts:
        document += [Heading(say("These answers contradict each other")), *map(bullet, verdict.conflicts)]
    if verdict.advice:
        document += [Heading(say("Advice")), *map(bullet, verdict.advice)]
    document += _assumptions(verdict) + _dont_knows(verdict)
    if with_nearest and verdict.nearest and (verdict.tied or verdict.nearest.far):
        document += nearest_document(verdict, verdict.nearest)
    return document


def _scores(verdict: Verdict) -> Document:
    bars = [
        Bar(name, *(score if isinstance(score, tuple) else (score, score)), leading=name in verdict.outcome.leaders)
        for name, score in verdict.scores.items()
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
        unasked = len(verdict.form.questions) - len(verdict.answers)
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


def _dont_knows(verdict: Verdict) -> Document:
    def texts(ids: list[str]) -> Document:
        return [bullet(verdict.form.questions.named(id).text) for id in ids]

    document: Document = []
    knows_something = set(verdict.answers.values()) != {DONT_KNOW}
    if knows_something and (hinges := verdict.hinges_on):
        title = say_n(
            "Knowing this could change the result",
            "Knowing these, alone or together, could change the result",
            len(hinges),
        )
        document += [Heading(title), *texts(hinges)]
    if knows_something and verdict.may_hinge_on:
        document += [Heading(say("These don't-knows may or may not matter")), *texts(verdict.may_hinge_on)]
        if not verdict.provisional:
            document.append(remark(say("There were too many ways to answer them to try them all.")))
    if undecided := verdict.unknown_rules:
        document.append(Heading(say("Rules that a don't-know left undecided")))
        document += [
            bullet(say(_UNDECIDED[note.kind], category=note.category), rule_source(note.line)) for note in undecided
        ]
    return document


def nearest_document(verdict: Verdict, nearest: Nearest) -> Document:
    name = say("typical case") if nearest.name == TYPICAL else nearest.name
    name = f"{name} ({nearest.category})" if name not in ("", nearest.category) else nearest.category
    document: Document = [Heading(say("Nearest reference: {name}", name=name))]
    if nearest.far:
        document.append(
            warning(say("These answers are far from every reference, so treat the result with care."), depth=1)
        )
    count, answers = len(nearest.differences), verdict.answers
    if count:
        differs = say_n("It differs in {n:,} answer:", "It differs in {n:,} answers:", count)
    elif nearest.distance:
        differs = say("None of the answers that it has differs.")
    else:
        differs = say("It has the same answer to every question that was asked.")
    document.append(Text(differs, depth=1))
    for id, theirs in list(nearest.differences.items())[:_MOST_DIFFERENCES]:
        question = verdict.form.questions.named(id)
        mine = say("(here: {answer})", answer=question.write(answers[id])) if id in answers else ""
        document.append(answered(question, theirs, aside=mine))
    return document + and_more(count - _MOST_DIFFERENCES, depth=2)

"""The scores in words and bars."""

from kbshell.consulting.verdict import Verdict
from kbshell.explaining.alternatives import Contribution, Contributions
from kbshell.model.questionnaire import Questionnaire
from kbshell.presentation.document import Bar, Bars, Document, Heading, Text, figure, remark
from kbshell.presentation.language import later, say, say_n, sentences
from kbshell.presentation.wording.answer_words import asked
from kbshell.presentation.wording.points_words import points_document

_MOST_SCORES = 8
_MOST_BARS = 16


def scores_document(verdict: Verdict, found: Contributions) -> Document:
    if verdict.cuts:
        return points_document(verdict)
    return [Heading(say("Scores"), main=True), *_totals(verdict), *_contributions(verdict.form.questions, found)]


def _totals(verdict: Verdict) -> Document:
    out = {*verdict.ruled_out, *(note.category for note in verdict.ruled if note.kind == "exclude")} - {
        verdict.category
    }
    bars = [
        Bar(
            say("{name} (ruled out)", name=name) if name in out else name,
            *(score if isinstance(score, tuple) else (score, score)),
            leading=name in verdict.outcome.leaders,
        )
        for name, score in verdict.scores.items()
    ]
    best_first = sorted(bars, key=lambda bar: (not bar.leading, -bar.low - bar.high))
    is_scale = verdict.form.categories.ranked and len(bars) <= _MOST_SCORES
    document: Document = [Bars(bars if is_scale else best_first[:_MOST_SCORES])]
    if len(bars) > _MOST_SCORES:
        document.append(remark(say("and {n} more with lower scores", n=len(bars) - _MOST_SCORES)))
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
    if verdict.ruled or verdict.ruled_out or verdict.by_descriptions:
        document.append(remark(say("Rules, and references that fit or are ruled out, come before the scores.")))
    return document


def _contributions(questions: Questionnaire, found: Contributions) -> Document:
    def label(part: Contribution) -> str:
        given = ((questions.named(id), answer) for id, answer in part.answers.items())
        return say(" and ").join(f"{asked(question)} {question.shown(answer)}" for question, answer in given)

    weightiest = sorted((part for part in found.parts if part.points), key=lambda part: -abs(part.points))
    bars = [Bar(label(part), part.points, part.points) for part in found.parts if part in weightiest[:_MOST_BARS]]
    if rest := weightiest[_MOST_BARS:]:
        total = sum(part.points for part in rest)
        bars.append(Bar(say("{n} smaller ones together", n=len(rest)), total, total))
    bars.append(Bar(say("The start, with nothing known"), found.start, found.start))
    lead = found.start + sum(part.points for part in found.parts)
    low, high = (figure(lead + bound) for bound in found.unasked)
    in_all = (
        later("In all: {low}.")
        if low == high
        else later("In all: {low} to {high}, depending on the unasked questions.")
    )
    return [
        Heading(say("Points for {leader} over {rival}", leader=found.leader, rival=found.rival), main=True),
        Bars(bars, (found.rival, found.leader)),
        Text(say(in_all, low=low, high=high), depth=1),
    ]

"""A total of points in words."""

from kbshell.consulting.verdict import Verdict
from kbshell.model.points import Total
from kbshell.model.ranges import Cut, Range
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Document, Heading, Table, Text, figure
from kbshell.presentation.language import later, say, say_n, sentences
from kbshell.presentation.wording.answer_words import with_unit


def points_words(points: float) -> str:
    if points.is_integer():
        return say_n("{points} point", "{points} points", abs(int(points)), points=figure(points))
    return say("{fraction} points", fraction=figure(points))


def total_words(total: Total) -> str:
    return (
        say("{low} to {high}", low=figure(total[0]), high=figure(total[1]))
        if isinstance(total, tuple)
        else figure(total)
    )


def total_sentence(verdict: Verdict) -> str:
    """With the totals that give its category."""
    total, names = verdict.total, verdict.form.categories
    if total is None:
        return ""
    if isinstance(total, tuple):
        has_unknown = DONT_KNOW in verdict.answers.values()
        said = say(
            later("The total is {total}, depending on the answers that aren't known.")
            if has_unknown
            else later("The total is {total}, depending on the questions that weren't asked."),
            total=total_words(total),
        )
    else:
        said = say("The total is {points}.", points=points_words(total))
    if not verdict.category or verdict.provisional or verdict.ruled:
        return said
    span = _span(verdict, names.position(verdict.category))
    return sentences(said, say("For {category:quoted} it must be {span}.", category=verdict.category, span=span))


def _span(verdict: Verdict, c: int) -> str:
    """Where all points are whole, "5 to 9" is plainer than "5 to under 10"."""
    low, high = (None, *verdict.cuts, None)[c : c + 2]
    figures = [*verdict.cuts, *(each for question in verdict.form.questions for each in question.points)]
    end = None if high is None else Cut(high - 1, above=True) if all(each % 1 == 0 for each in figures) else Cut(high)
    return Range(None if low is None else Cut(low), end).in_words()


def points_document(verdict: Verdict) -> Document:
    """The whole sum, and the totals of every category."""
    questions, answers = verdict.form.questions, verdict.counted
    sums = [
        [questions.named(id).text, with_unit(questions.named(id), answers[id]), figure(points)]
        for id, points in verdict.points.items()
    ]
    spans = [[name, _span(verdict, c)] for c, name in enumerate(verdict.form.categories)]
    return [
        Heading(say("Points"), main=True),
        Table([say("Question"), say("Answer"), say("Points")], sums),
        Text(total_sentence(verdict)),
        Table([say("Category"), say("Total")], spans),
    ]

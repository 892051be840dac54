"""Discovered groups in words."""

from kbshell.authoring.discovery import Discovery
from kbshell.presentation.document import Bar, Bars, Document, Heading, Text, remark, warning
from kbshell.presentation.language import later, say, say_n
from kbshell.presentation.wording.answer_words import answer_set, conditions_document

_CLARITY = {
    "clear": later("The grouping is clear."),
    "moderate": later("The grouping is moderately clear."),
    "weak": later("The grouping is weak: the groups overlap a good deal."),
}


def discovery_document(found: Discovery) -> Document:
    total = _answer_sets(sum(group.size for group in found.groups))
    if len(found.groups) == 1:
        none = say("The {total} don't fall into groups ({method}).", total=total, method=found.method)
        return [Heading(say("No grouping"), main=True), Text(none)]
    title = say_n(
        "{n:,} group in {total}, by {method}",
        "{n:,} groups in {total}, by {method}",
        len(found.groups),
        total=total,
        method=found.method,
    )
    if found.clarity == "none":
        clarity = warning(say("There is no real grouping: these groups explain the answers no better than chance."))
    else:
        clarity = Text(say(_CLARITY[found.clarity]), aside=say("(silhouette {width:.2f})", width=found.silhouette))
    groups = (block for i in range(len(found.groups)) for block in group_document(found, i))
    return [Heading(title, main=True), clarity, *groups]


def group_document(found: Discovery, i: int) -> Document:
    group, questions = found.groups[i], found.form.questions
    title = (
        later("Group {number}: {size}, which match {category}") if group.matches else later("Group {number}: {size}")
    )
    fit = later("That is true of {covers:.0%} of the group, and {precision:.0%} of those it is true of are in it.")
    return [
        Heading(say(title, number=i + 1, size=_answer_sets(group.size), category=group.matches)),
        *conditions_document(questions, group.rule),
        remark(say(fit, covers=group.covers, precision=group.precision)),
        Text(say("Typical: {answers}", answers=answer_set(questions, group.typical)), depth=1),
    ]


def curve_document(found: Discovery) -> Document:
    bars = [Bar(f"{limit:.2f}", groups, groups, limit in found.flat) for limit, groups in found.curve]
    said = say("The curve has no flat stretch, so no threshold stands out.")
    if found.flat[1:]:
        said = say(
            "The flat stretch (>) runs from {low:.2f} to {high:.2f}. Try a threshold within it.",
            low=found.flat[0],
            high=found.flat[-1],
        )
    return [Heading(say("Groups at each threshold")), Bars(bars), Text(said, depth=1)]


def _answer_sets(n: int) -> str:
    return say_n("{n:,} answer set", "{n:,} answer sets", n)

"""Discovered groups in words."""

from kbshell.authoring.discovery import Discovery
from kbshell.errors import counted
from kbshell.presentation.document import Bar, Bars, Document, Heading, Text, percent
from kbshell.presentation.wording.editing_words import answer_set
from kbshell.presentation.wording.verdict_words import asked

_CLARITY = {
    "clear": "The grouping is clear",
    "moderate": "The grouping is moderately clear",
    "weak": "The grouping is weak: the groups overlap a good deal",
}


def discovery_document(found: Discovery) -> Document:
    total = counted(sum(group.size for group in found.groups), "answer set")
    if len(found.groups) == 1:
        return [Heading("No grouping", main=True), Text(f"The {total} don't fall into groups ({found.method}).")]
    document: Document = [Heading(f"{counted(len(found.groups), 'group')} in {total}, by {found.method}", main=True)]
    if found.clarity == "none":
        document.append(
            Text("There is no real grouping: these groups explain the answers no better than chance.", tone="warning")
        )
    else:
        document.append(Text(f"{_CLARITY[found.clarity]}.", aside=f"(silhouette {found.silhouette:.2f})"))
    return document + [block for i in range(len(found.groups)) for block in group_document(found, i)]


def group_document(found: Discovery, i: int) -> Document:
    group = found.groups[i]
    matches = f", which match {group.matches}" if group.matches else ""
    document: Document = [Heading(f"Group {i + 1}: {counted(group.size, 'answer set')}{matches}")]
    document += [
        Text(asked(found.form, id), phrase, marker="AND" if n else "IF ", depth=1)
        for n, (id, phrase) in enumerate(group.rule)
    ]
    fit = (
        f"That is true of {percent(group.covers, 0)} of the group, "
        f"and {percent(group.precision, 0)} of those it is true of are in it."
    )
    return [
        *document,
        Text(fit, depth=1, tone="quiet"),
        Text(f"Typical: {answer_set(found.form, group.typical)}", depth=1),
    ]


def curve_document(found: Discovery) -> Document:
    bars = [Bar(f"{limit:.2f}", groups, groups, limit in found.flat) for limit, groups in found.curve]
    said = (
        f"The flat stretch (>) runs from {found.flat[0]:.2f} to {found.flat[-1]:.2f}. Try a threshold within it."
        if found.flat[1:]
        else "The curve has no flat stretch, so no threshold stands out."
    )
    return [Heading("Groups at each threshold"), Bars(bars), Text(said, depth=1)]

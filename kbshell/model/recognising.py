"""Knowing references again after their file has been saved, or changed by another program."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from kbshell.model.definition import Form
from kbshell.model.descriptions import References
from kbshell.model.references import identified


class Mark(NamedTuple):
    """`content` is the id that a reference would get afresh, and `label` its category and its name."""

    content: str
    label: tuple[str, str]


def marks_of(form: Form, references: References) -> list[Mark]:
    contents = identified(form, replace(references, ids=[""] * len(references))).ids
    labels = zip((form.categories[c] for c in references.categories), references.names, strict=True)
    return list(map(Mark, contents, labels, strict=True))


def recognised(marks: list[Mark], known: Mapping[str, Mark]) -> list[str]:
    """An id for each: that of a known one with the same content, or else of the only one left that has its label, or
    else a new one."""
    by_content, contents = {mark.content: id for id, mark in known.items()}, {mark.content for mark in marks}
    missing = {id: mark.label for id, mark in known.items() if mark.content not in contents}
    gone, come = Counter(missing.values()), Counter(mark.label for mark in marks if mark.content not in by_content)
    by_label = {label: id for id, label in missing.items() if gone[label] == come[label] == 1}
    return [
        by_content.get(mark.content) or by_label.get(mark.label) or mark.content + "+" * (mark.content in known)
        for mark in marks
    ]

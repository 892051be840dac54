"""kbshell discover."""

from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

import click

from kbshell.analysis.grouping import GROUPING_METHODS, Grouping
from kbshell.authoring import discovery
from kbshell.authoring.discovery import Discovery
from kbshell.cli.options import column_options, file_options, json_option, kb_argument, split_list
from kbshell.cli.output import give
from kbshell.presentation.document import Document
from kbshell.presentation.language import later, say, sentences
from kbshell.presentation.wording.discovery_words import curve_document, discovery_document, group_document
from kbshell.presentation.wording.import_words import columns_document, consult_hint
from kbshell.terminal.changing import editable, save_after_preview
from kbshell.terminal.drawing import tell
from kbshell.terminal.interview import Interview
from kbshell.terminal.prompts import Objection, Prompter


@click.command(
    help=say("Group unlabelled answers, and propose categories.\n\nWithout TABLE, it groups the saved consultations.")
)
@kb_argument
@click.argument("table", required=False)
@click.option("--method", type=click.Choice(GROUPING_METHODS), help=say("the default needs no parameter"))
@click.option("--threshold", type=float, metavar="T", help=say("threshold: the greatest distance to a prototype"))
@click.option("--fraction", type=float, metavar="F", help=say("maximin: of the mean distance between prototypes"))
@click.option("-k", "--groups", type=int, metavar="K", help=say("k-means: this many groups, from random starts"))
@click.option("--starts", metavar="ROW,ROW,...", default="", help=say("k-means: start from these rows"))
@click.option("--seed", default=0, help=say("k-means: the seed of the random starts"))
@click.option("--curve", is_flag=True, help=say("plot the number of groups against the threshold"))
@click.option("--accept", is_flag=True, help=say("save every group, and number the new ones"))
@file_options
@column_options
@json_option
def discover(
    kb: str,
    table: str | None,
    method: str | None,
    starts: str,
    curve: bool,
    accept: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    rows = split_list(starts, "--starts")
    if not all(row.isdecimal() for row in rows):
        raise Objection(say("--starts takes the numbers of rows in the table, such as 2,15,40."))
    found = discovery.discover(kb, table, method=method or "", starts=list(map(int, rows)), curve=curve, **settings)
    give(
        as_json,
        lambda: {field.name: getattr(found, field.name) for field in fields(Grouping)},
        lambda: _document(found, curve),
    )
    interview, several = Interview(Prompter(results_only=as_json)), len(found.groups) > 1
    if accept and found.clarity == "none" and not several:
        raise Objection(say("There are no groups to accept."))
    with suppress(EOFError):
        if accept:
            return _save(found, found.numbered(), kb, interview, ask=False)
        if several and not as_json and interview.agrees("\n" + say("Name the groups, to make them categories?")):
            return _save(found, _names(found, interview), kb, interview, ask=True)
    return tell(sentences(say("Nothing was written."), several and say("To save the groups, add --accept.")))


def _document(found: Discovery, curve: bool) -> Document:
    left_out = [column for column in found.columns if not column.questions or column.dont_knows]
    reading = columns_document(left_out, found.skipped) if left_out or found.skipped else []
    return reading + discovery_document(found) + (curve_document(found) if curve else [])


def _names(found: Discovery, interview: Interview) -> dict[int, str]:
    names, known = {}, found.form.categories.names if found.folder.contents else ()
    for i, group in enumerate(found.groups):
        interview.show(*group_document(found, i))
        prompt = (
            later("Its name (Enter for {category}, - to drop it):")
            if group.matches
            else later("Its name (Enter to drop it):")
        )
        name = interview.ask(say(prompt, category=group.matches), str, known) or group.matches
        if name and name != "-":
            names[i] = name
    return names


def _save(found: Discovery, names: dict[int, str], kb: str, interview: Interview, ask: bool) -> None:
    if found.folder.contents and (folder := editable(kb, interview).folder).path != found.folder.path:
        found = replace(found, folder=folder)
    draft = found.draft(names)
    if not draft.changed:
        tell(say("The knowledge base has those references already, so nothing was written."))
    elif save_after_preview(draft, interview, ask):
        tell(sentences(say("Saved."), consult_hint(draft.folder.path)))
    else:
        tell(say("Nothing was written."))

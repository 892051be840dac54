"""kbshell discover."""

import shlex
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace

from kbshell.authoring import discovery
from kbshell.authoring.discovery import Discovery
from kbshell.cli.classify import column_choices
from kbshell.cli.common import give, split_list
from kbshell.errors import Error
from kbshell.presentation.document import Document
from kbshell.presentation.wording.discovery_words import curve_document, discovery_document, group_document
from kbshell.presentation.wording.editing_words import preview_document
from kbshell.presentation.wording.import_words import columns_document
from kbshell.terminal.drawing import show, tell
from kbshell.terminal.interview import Interview, editable, validate
from kbshell.terminal.prompts import Prompter


def discover(options: Namespace) -> None:
    starts = split_list(options.starts, "--starts")
    if not all(row.isdecimal() for row in starts):
        raise Error("--starts takes the numbers of rows in the table, such as 2,15,40.")
    settings = {
        name: getattr(options, name)
        for name in ("method", "threshold", "fraction", "groups", "seed", "curve", "sheet", "encoding")
    }
    found = discovery.discover(
        options.kb, options.table, starts=list(map(int, starts)), **settings, **column_choices(options)
    )

    def document() -> Document:
        left_out = [column for column in found.columns if not column.questions or column.dont_knows]
        reading = columns_document(left_out, found.skipped) if left_out or found.skipped else []
        return reading + discovery_document(found) + (curve_document(found) if options.curve else [])

    keys = ("method", "clarity", "silhouette", "groups", "curve", "flat")
    give(options, lambda: {key: getattr(found, key) for key in keys}, document)
    interview = Interview(Prompter(results_only=options.json))
    if options.accept and found.clarity == "none" and len(found.groups) == 1:
        raise Error("There are no groups to accept.")
    with suppress(EOFError):
        if options.accept:
            return _save(found, found.numbered(), options.kb, interview, ask=False)
        if (
            len(found.groups) > 1
            and not options.json
            and interview.agrees("\nName the groups, to make them categories?")
        ):
            return _save(found, _names(found, interview), options.kb, interview, ask=True)
    return tell("Nothing was written." + " To save the groups, add --accept." * (len(found.groups) > 1))


def _names(found: Discovery, interview: Interview) -> dict[int, str]:
    names = {}
    for i, group in enumerate(found.groups):
        show(group_document(found, i), interview.prompter.stream)
        hint = f"Enter for {group.matches}, - to drop it" if group.matches else "Enter to drop it"
        name = (
            interview.ask(f"Its name ({hint}): ", str, found.form.categories if found.workspace.contents else ())
            or group.matches
        )
        if name and name != "-":
            names[i] = name
    return names


def _save(found: Discovery, names: dict[int, str], kb: str, interview: Interview, ask: bool) -> None:
    if found.workspace.contents and (opened := editable(kb, interview).workspace).folder != found.workspace.folder:
        found = replace(found, workspace=opened)
    draft = found.draft(names)
    if not draft.changed:
        return tell("The knowledge base has those references already, so nothing was written.")
    validate(draft, interview)
    show(preview_document(draft.preview()), interview.prompter.stream)
    if ask and not interview.confirm("Save it?"):
        return tell("Nothing was written.")
    draft.save()
    return tell(f"Saved. Next: kbshell consult {shlex.quote(str(draft.workspace.folder))}")

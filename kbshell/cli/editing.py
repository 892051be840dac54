"""kbshell new, edit, refs, check and export."""

import shlex
from argparse import Namespace
from contextlib import nullcontext

from kbshell.analysis import checking
from kbshell.authoring import creating
from kbshell.authoring.draft import Draft
from kbshell.authoring.workspace import Workspace, exclusively
from kbshell.cli.common import give, split_list
from kbshell.errors import Error, counted, quoted
from kbshell.presentation.document import Heading, Text
from kbshell.presentation.wording.editing_words import check_document, preview_document, references_document
from kbshell.terminal import interview
from kbshell.terminal.drawing import show, tell
from kbshell.terminal.prompts import Prompter


def new(options: Namespace) -> None:
    name = shlex.quote(options.kb)
    try:
        if options.copy:
            creating.copy(options.copy, options.kb)
        else:
            interview.create(options.kb, options.rules_only, interview.Interview(Prompter()))
    except EOFError:
        raise Error(
            f"The input ended before it was complete. If it had its questions, go on with: kbshell edit {name}"
        ) from None
    change = f"edit {name}/rules.pl" if options.rules_only else f"kbshell edit {name}"
    show([Heading(f"Created {options.kb}", main=True), Text(f"Next: kbshell consult {name}, or {change}")])


def edit(options: Namespace) -> None:
    from kbshell.terminal.editor import Editor

    prompter = Prompter()
    if not prompter.interactive:
        raise Error("The editor needs a terminal. In a script, use kbshell refs.")
    try:
        Editor(interview.editable(options.kb, interview.Interview(prompter))).run()
    except EOFError:
        return


def refs_list(options: Namespace) -> None:
    opened = Draft(Workspace.read(options.kb))
    give(
        options, lambda: {"references": opened.references}, lambda: references_document(opened.form, opened.references)
    )


def refs_change(options: Namespace) -> None:
    with nullcontext(Workspace.read(options.kb)) if options.dry_run else exclusively(options.kb) as workspace:
        opened = Draft(workspace)
        row = _apply(opened, options)
        interview.validate(opened, interview.Interview(Prompter(results_only=options.json)))
        preview = opened.preview()
        if not options.dry_run:
            opened.save()
    saved = f"Saved{f' as row {row}' if row else ''}. To take it back: kbshell refs undo {shlex.quote(options.kb)}"
    give(
        options,
        lambda: vars(preview) | {"row": row, "saved": not options.dry_run},
        lambda: [*preview_document(preview), Text("Nothing was written." if options.dry_run else saved)],
    )


def _apply(opened: Draft, options: Namespace) -> int | None:
    row = None
    if options.action == "add":
        answers = split_list(options.answers, "--answers")
        row = opened.add_reference(options.category, answers, options.name or "", options.note or "")
    elif options.action == "remove":
        opened.remove_reference(*options.rows)
    elif options.action == "set":
        changes = (
            opened.form.by_id(opened.form.read_answers(split_list(options.answers, "--answers")))
            if options.answers
            else {}
        )
        for id, _, answer in (pair.partition("=") for pair in options.pairs):
            if not answer.strip():
                raise Error(f"Write {quoted(id)} with its answer, as QUESTION=ANSWER.")
            changes[opened.form.question(id).id] = answer
        if not (changes or options.category) and options.name is None and options.note is None:
            raise Error("Say what to change: QUESTION=ANSWER, --answers, --category, --name or --note.")
        opened.set_reference(options.rows[0], changes, options.category, options.name, options.note)
    if options.method:
        opened.set_method(options.method)
    return row


def refs_undo(options: Namespace) -> None:
    summary = creating.undo(options.kb, options.dry_run)
    said = f"{'This would undo' if options.dry_run else 'Undone'}: {summary}."
    give(options, lambda: {"undone": summary, "saved": not options.dry_run}, lambda: [Text(said)])


def check(options: Namespace) -> int:
    result = checking.check(options.kb)
    give(
        options,
        lambda: {key: getattr(result, key) for key in ("errors", "warnings", "proposals")},
        lambda: check_document(result),
    )
    return 1 if result.errors else 0


def export(options: Namespace) -> None:
    count = creating.export(options.kb, options.output)
    back = f"kbshell import {shlex.quote(options.kb)} --references {shlex.quote(options.output)}"
    tell(f"Wrote {counted(count, 'reference')}. After editing, bring them back with: {back}")

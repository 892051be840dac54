"""kbshell refs."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

import click

from kbshell.authoring.draft import Draft, draft_to_read, exclusive_draft
from kbshell.authoring.preview import Preview
from kbshell.authoring.saving import undo
from kbshell.cli.options import dry_run_option, json_option, kb_argument, split_list, with_options
from kbshell.cli.output import give
from kbshell.model.question_keys import KEYS
from kbshell.presentation.document import Text
from kbshell.presentation.language import later, say, sentences
from kbshell.presentation.wording.editing_words import preview_document, references_document, undo_hint
from kbshell.terminal.changing import save
from kbshell.terminal.interview import Interview
from kbshell.terminal.prompts import Objection, Prompter

_method_option = click.option("--method", help=say("the learning method to switch to"))


def _reference_options[Decorated: Callable[..., Any]](command: Decorated) -> Decorated:
    """What a reference holds besides its category."""
    options = [
        click.argument("pairs", metavar="[QUESTION=CELL]...", nargs=-1),
        click.option("--answers", metavar="LIST", help=say('all cells in order, such as "yes,usually no,any"')),
        click.option("--priority", metavar="N", help=say("where several references fit, the lower number wins")),
        click.option("--name", help=say("its name")),
        click.option("--note", help=say("a note on it")),
    ]
    return with_options(command, options)


@click.group(help=say("List or change references from a script.\n\nROW is a reference's row, name or id."))
def refs() -> None:
    pass


@refs.command("list", help=say("Show the references and their rows."))
@kb_argument
@json_option
def list_references(kb: str, as_json: bool) -> None:
    draft = draft_to_read(kb)
    give(
        as_json,
        lambda: {"references": draft.references},
        lambda: references_document(draft.form.questions, draft.references),
    )


@refs.command("add", help=say("Add a reference."))
@kb_argument
@click.option("--category", required=True, help=say("its category"))
@_reference_options
@_method_option
@dry_run_option
@json_option
def add_reference(
    category: str,
    pairs: Sequence[str],
    answers: str | None,
    priority: str | None,
    name: str | None,
    note: str | None,
    **saving: Any,
) -> None:
    if not (pairs or answers):
        raise Objection(say("Say what marks it out: QUESTION=CELL for each sign, or --answers for all."))

    def edit(draft: Draft) -> int:
        return draft.add_reference(
            category, _cells(draft, answers, pairs), name or "", note or "", priority=priority or ""
        )

    _change(edit, **saving)


@refs.command("set", help=say("Change a reference."))
@kb_argument
@click.argument("row")
@click.option("--category", default="", help=say("its category"))
@_reference_options
@_method_option
@dry_run_option
@json_option
def set_reference(
    row: str,
    pairs: Sequence[str],
    category: str,
    answers: str | None,
    priority: str | None,
    name: str | None,
    note: str | None,
    **saving: Any,
) -> None:
    if not (pairs or answers or category) and (name, note, priority) == (None, None, None):
        raise Objection(say("Say what to change: QUESTION=CELL, --answers, --category, --priority, --name or --note."))

    _change(
        lambda draft: draft.set_reference(row, _cells(draft, answers, pairs), category, name, note, priority), **saving
    )


def _cells(draft: Draft, answers: str | None, pairs: Sequence[str]) -> dict[str, object]:
    questions = draft.form.questions
    listed = questions.by_position(split_list(answers, "--answers")) if answers else {}
    named = questions.by_position(_split_pairs(pairs, "QUESTION=CELL"))
    return {questions[q].id: cell for q, cell in (listed | named).items()}


def _split_pairs(pairs: Sequence[str], shape: str) -> dict[str, str]:
    """Nothing after the = clears it."""
    for pair in pairs:
        if "=" not in pair:
            raise Objection(say("Write {pair:quoted} as {shape}, in quotes if it has spaces.", pair=pair, shape=shape))
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in pairs)}


@refs.command("question", help=say("Change a question's keys: {keys:and}.\n\nKEY= alone clears a key.", keys=KEYS))
@kb_argument
@click.argument("question")
@click.argument("pairs", metavar="KEY=VALUE...", nargs=-1, required=True)
@dry_run_option
@json_option
def set_question(question: str, pairs: Sequence[str], **saving: Any) -> None:
    _change(lambda draft: draft.set_question(question, **_split_pairs(pairs, "KEY=VALUE")), method=None, **saving)


@refs.command("option", help=say("Add an option to a choice."))
@kb_argument
@click.argument("question")
@click.argument("option")
@click.option("--before", metavar="OPTION", default="", help=say("put it before this one, and not last"))
@dry_run_option
@json_option
def add_option(question: str, option: str, before: str, **saving: Any) -> None:
    _change(lambda draft: draft.add_option(question, option, before), method=None, **saving)


@refs.command("advice", help=say("Set the advice that comes with a category."))
@kb_argument
@click.argument("category")
@click.argument("text")
@dry_run_option
@json_option
def set_advice(category: str, text: str, **saving: Any) -> None:
    _change(lambda draft: draft.set_advice(category, text), method=None, **saving)


@refs.command("remove", help=say("Remove references."))
@kb_argument
@click.argument("rows", metavar="ROW...", nargs=-1, required=True)
@_method_option
@dry_run_option
@json_option
def remove_references(rows: Sequence[str], **saving: Any) -> None:
    _change(lambda draft: draft.remove_reference(*rows), **saving)


@refs.command("method", help=say("Choose the learning method."))
@kb_argument
@click.argument("method")
@dry_run_option
@json_option
def choose_method(method: str, **saving: Any) -> None:
    _change(lambda draft: draft.set_method(method), method=None, **saving)


@refs.command("undo", help=say("Restore the files as they were before the last save."))
@kb_argument
@dry_run_option
@json_option
def undo_save(kb: str, dry_run: bool, as_json: bool) -> None:
    summary = undo(kb, dry_run)
    said = say(later("This would undo: {edit}.") if dry_run else later("Undone: {edit}."), edit=summary)
    give(as_json, lambda: {"undone": summary, "saved": not dry_run}, lambda: [Text(said)])


def _change(edit: Callable[[Draft], int | None], kb: str, method: str | None, dry_run: bool, as_json: bool) -> None:
    """`edit` returns the row that it added, if any. The preview is shown once the save has worked."""
    previews = []

    def approves(preview: Preview) -> bool:
        previews.append(preview)
        return not dry_run

    with nullcontext(draft_to_read(kb)) if dry_run else exclusive_draft(kb) as draft:
        row = edit(draft)
        if method:
            draft.set_method(method)
        saved = save(draft, Interview(Prompter(results_only=as_json)), approves)
    done = say("Saved as row {row}.", row=row) if row else say("Saved.")
    ending = Text(sentences(done, undo_hint(kb)) if saved else say("Nothing was written."))
    [preview] = previews
    give(as_json, lambda: vars(preview) | {"row": row, "saved": saved}, lambda: [*preview_document(preview), ending])

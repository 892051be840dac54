"""kbshell import."""

from contextlib import suppress
from functools import partial
from typing import Any

import click

from kbshell.authoring.importing import CategoryUnclear, ImportResult, import_table
from kbshell.cli.options import column_options, file_options, json_option, kb_argument, split_list
from kbshell.cli.output import give
from kbshell.errors import Message
from kbshell.presentation.language import say
from kbshell.presentation.wording.import_words import import_document
from kbshell.terminal.prompts import Prompter


@click.command("import", help=say("Create or extend a knowledge base from a table."))
@kb_argument
@click.option("--references", metavar="TABLE", help=say("the expert's descriptions of the categories"))
@click.option("--cases", metavar="TABLE", help=say("observed cases, which may be noisy"))
@click.option("--category", metavar="COLUMN", default="", help=say("the column with the categories"))
@click.option("--ranked", metavar="A,B,...", default="", help=say("the categories are these grades, in order"))
@click.option(
    "--ordered", metavar="COLUMN=A,B,...", multiple=True, help=say("its options, from low to high (may be repeated)")
)
@click.option("--strict", is_flag=True, help=say("a key or decision table: one wrong answer rules a row out"))
@click.option("--first-hit", is_flag=True, help=say("where several rows fit, the first wins"))
@click.option("--transpose", is_flag=True, help=say("the questions run down the side"))
@click.option("--again", is_flag=True, help=say("add cases even if they were imported before"))
@click.option("--dry-run", is_flag=True, help=say("only show how the table would be read"))
@file_options
@column_options
@json_option
def import_(
    kb: str,
    references: str | None,
    cases: str | None,
    category: str,
    ranked: str,
    dry_run: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    if (references is None) == (cases is None):
        raise click.UsageError(say("Give one table: either --references or --cases."), click.get_current_context())
    attempt = partial(
        import_table, kb, references, cases, ranked=split_list(ranked, "--ranked"), dry_run=dry_run, **reading
    )
    try:
        result = attempt(category=category)
    except CategoryUnclear as unclear:
        if not (category := _ask_for_category(unclear)):
            raise
        result = attempt(category=category)
    give(as_json, lambda: _data(result), lambda: import_document(result, dry_run))


def _ask_for_category(unclear: CategoryUnclear) -> str:
    """With nobody at a terminal, or on Ctrl-D, it is empty."""
    prompter, question = Prompter(results_only=True), Message(unclear.kind, **unclear.details)
    if prompter.interactive:
        with suppress(EOFError):
            return prompter.read(f"{question}\n> ", lambda _: [(name, "") for name in unclear.details["candidates"]])
    return ""


def _data(result: ImportResult) -> dict[str, Any]:
    kb = result.kb
    columns = [
        vars(column) | {"questions": [question.id for question in column.questions]} for column in result.columns
    ]
    return vars(result) | {"kb": str(kb.folder), "columns": columns, "categories": kb.categories, "misses": kb.misses}

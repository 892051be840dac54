"""kbshell new."""

import shlex

import click

from kbshell.authoring import creating
from kbshell.cli.options import at_most_one, kb_argument
from kbshell.presentation.document import Heading, Text
from kbshell.presentation.language import later, say
from kbshell.terminal.creation import create
from kbshell.terminal.drawing import show
from kbshell.terminal.prompts import Objection, Prompter


@click.command(help=say("Create a knowledge base by answering questions.\n\nKB is the folder to create."))
@kb_argument
@click.option("--copy", metavar="FROM", help=say("start as a copy of another knowledge base"))
@click.option("--rules-only", is_flag=True, help=say("write a rule for each category, and no references"))
@click.option("--strict", is_flag=True, help=say("a key or decision table: one wrong answer rules a category out"))
def new(kb: str, copy: str | None, rules_only: bool, strict: bool) -> None:
    at_most_one({"--copy": copy, "--rules-only": rules_only, "--strict": strict})
    name = shlex.quote(kb)
    try:
        if copy:
            creating.copy(copy, kb)
        else:
            create(kb, rules_only, strict, Prompter())
    except EOFError:
        ended = say(
            "The input ended before it was complete. If it had its questions, go on with: kbshell edit {kb}", kb=name
        )
        raise Objection(ended) from None
    hint = (
        later("Next: kbshell consult {kb}, or edit {kb}/rules.pl")
        if rules_only
        else later("Next: kbshell consult {kb}, or kbshell edit {kb}")
    )
    show([Heading(say("Created {kb}", kb=kb), main=True), Text(say(hint, kb=name))])

"""kbshell edit."""

from contextlib import suppress

import click

from kbshell.cli.options import kb_argument
from kbshell.presentation.language import say
from kbshell.terminal.changing import editable
from kbshell.terminal.interview import Interview
from kbshell.terminal.prompts import Objection, Prompter


@click.command(help=say("Edit the references, questions and categories in a grid."))
@kb_argument
def edit(kb: str) -> None:
    from kbshell.terminal.editor import Editor

    prompter = Prompter()
    if not prompter.interactive:
        raise Objection(say("The editor needs a terminal. In a script, use kbshell refs."))
    with suppress(EOFError):
        Editor(editable(kb, Interview(prompter))).run()

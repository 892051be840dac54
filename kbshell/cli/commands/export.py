"""kbshell export."""

import shlex

import click

from kbshell.authoring import exporting
from kbshell.cli.options import kb_argument
from kbshell.presentation.language import say, say_n
from kbshell.terminal.drawing import tell


@click.command(help=say("Write the references as a workbook to edit and import."))
@kb_argument
@click.option("-o", "--output", metavar="OUT.xlsx", required=True, help=say("the workbook to write"))
def export(kb: str, output: str) -> None:
    count = exporting.export(kb, output)
    back = f"kbshell import {shlex.quote(kb)} --references {shlex.quote(output)}"
    tell(
        say_n(
            "Wrote {n:,} reference. After editing, bring it back with: {command}",
            "Wrote {n:,} references. After editing, bring them back with: {command}",
            count,
            command=back,
        )
    )

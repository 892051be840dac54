"""The kbshell command, whose subcommands are the modules of cli/commands."""

from importlib import import_module
from keyword import iskeyword

import click

COMMAND_NAMES = (
    "consult", "why", "rules", "sessions", "train", "import", "classify", "evaluate", "discover",
    "new", "edit", "refs", "check", "export", "report", "serve",
)  # fmt: skip


class LazyGroup(click.Group):
    """Imports only the command that is run, since importing them all would slow every start."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMAND_NAMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMAND_NAMES:
            return None
        name = f"{cmd_name}_" if iskeyword(cmd_name) else cmd_name
        command: click.Command = getattr(import_module(f"kbshell.cli.commands.{name}"), name)
        return command

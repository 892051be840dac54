"""The kbshell command, whose subcommands are the modules of cli/commands."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from keyword import iskeyword

import click

COMMAND_NAMES = (
    "consult", "why", "rules", "sessions", "review", "train", "import", "classify", "evaluate", "discover",
    "new", "edit", "refs", "check", "export", "report", "serve",
)  # fmt: skip


class LazyCommands(Mapping[str, click.Command]):
    """Imports only the command that is run, since importing them all would slow every start."""

    def __getitem__(self, name: str) -> click.Command:
        if name not in COMMAND_NAMES:
            raise KeyError(name)
        module = f"{name}_" if iskeyword(name) else name
        command: click.Command = getattr(import_module(f"kbshell.cli.commands.{module}"), module)
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(COMMAND_NAMES)

    def __len__(self) -> int:
        return len(COMMAND_NAMES)


class CommandGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In their own order, and not the alphabet's."""
        return list(self.commands)

"""The entry point: parse the arguments, run a command, and turn faults into messages and exit codes."""

import gc
import io
import os
import sys
from collections.abc import Sequence

import click

from kbshell.cli.command_group import CommandGroup, LazyCommands
from kbshell.cli.options import language_option
from kbshell.errors import Error
from kbshell.presentation.language import say
from kbshell.speaking import LANGUAGE, speaking
from kbshell.terminal.drawing import tell

BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


@click.group(
    cls=CommandGroup,
    commands=LazyCommands(),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    help=say(
        "An expert-system shell that learns. With no command, it opens a shell.\n\n"
        "KB is a knowledge base: a folder, or a shipped name."
    ),
)
@language_option
@click.pass_context
def kbshell(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        from kbshell.cli.shell import shell

        shell({name: command.get_short_help_str(100) for name, command in kbshell.commands.items()}, run)


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status. The language that it chooses ends with it."""
    with speaking(LANGUAGE.get()):
        return _run(arguments)


def _run(arguments: Sequence[str]) -> int:
    try:
        with kbshell.make_context("kbshell", list(arguments)) as context:
            return kbshell.invoke(context) or 0
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as misuse:
        misuse.show()
    except Error as error:
        tell(f"kbshell: {error}")
    except KeyboardInterrupt:
        return INTERRUPTED
    return BAD_INPUT


def main() -> int:
    # The matrices are small, and starting BLAS's threads costs more than they save. Collecting garbage is
    # put off, since imports and tables make many objects and few cycles.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if stream.encoding == "ascii" else None, errors="replace")
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except OSError as error:
        # Python flushes stdout again at exit, which must not fail a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        print(f"kbshell: {error.filename or say('the output')}: {error.strerror}.", file=sys.stderr)
        return BAD_INPUT
    return status

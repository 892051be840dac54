"""Bare kbshell: a shell that lists the knowledge bases and takes the same commands as the command line."""

import shlex
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from kbshell.cli.main import run
from kbshell.consulting.resuming import saved_consultations
from kbshell.errors import near_miss, quoted
from kbshell.knowledge_base import available
from kbshell.presentation.document import Document, Heading, Table, Text
from kbshell.terminal.drawing import show, tell
from kbshell.terminal.prompts import Prompter

_OWN = {"list": "list the knowledge bases", "help": "show this list, or help COMMAND for its options", "quit": "leave"}


def shell(options: Namespace) -> None:
    commands: dict[str, str] = options.summaries | _OWN
    prompter = Prompter()
    show(_listing())
    while True:
        try:
            line = prompter.read(
                "kbshell> ", lambda typed: _completions(commands, typed), " a number or a name consults | help, quit"
            )
            first, *rest = shlex.split(line.removeprefix("kbshell ")) or [""]
        except EOFError:
            return
        except KeyboardInterrupt:
            continue
        except ValueError:
            tell("A quote is not closed. Put an answer such as don't know in double quotes.")
            continue
        names = list(available())
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        word = first.casefold()
        if word in ("quit", "exit", "q"):
            return
        if word == "list":
            show(_listing())
        elif word == "help" and not rest:
            show([Heading("Commands"), Table(["type", "to"], list(commands.items()))])
        elif word in commands:
            _run([rest[0], "--help"] if word == "help" else [word, *rest])
        elif first in names or first in by_number:
            _run(["consult", by_number.get(first, first), *rest])
        elif first:
            tell(f"{quoted(first)} is not a command.{near_miss(first, [*commands, *names]) or ' Type help.'}")


def _run(arguments: list[str]) -> None:
    try:
        run(arguments)
    except SystemExit:  # argparse has printed its help or its complaint.
        return


def _listing() -> Document:
    rows = [[str(number), name, title] for number, (name, title) in enumerate(available().items(), 1)]
    return [
        Heading("Knowledge bases", main=True),
        Table(["", "name", "title"], rows),
        Text(""),
        Text("Type a number to start a consultation, or help for the commands.", tone="quiet"),
    ]


def _completions(commands: dict[str, str], typed: str) -> Iterator[tuple[str, str]]:
    before = typed[: typed.rfind(" ") + 1]
    if not before:
        yield from commands.items()
    if before.endswith(("why ", "--resume ", "report ")):
        yield from ((before + Path(saved.file).stem, saved.subject) for saved in reversed(saved_consultations()))
    else:
        yield from ((before + shlex.quote(name), title) for name, title in available().items())

"""Bare kbshell: a shell that lists the knowledge bases and takes the same commands as the command line."""

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from kbshell.consulting.knowledge_base import available
from kbshell.consulting.listing import saved_consultations
from kbshell.presentation.document import Document, Heading, Table, Text
from kbshell.presentation.language import did_you_mean, say
from kbshell.terminal.drawing import show, tell
from kbshell.terminal.prompt_loop import not_a_command
from kbshell.terminal.prompts import Prompter


def shell(summaries: Mapping[str, str], run: Callable[[Sequence[str]], int]) -> None:
    """`summaries` describe the commands that `run` takes."""
    own = {
        "list": say("List the knowledge bases."),
        "help": say("Show this list, or help COMMAND for its options."),
        "quit": say("Leave."),
    }
    commands, prompter = {**summaries, **own}, Prompter()
    show(_listing())
    while True:
        try:
            line = prompter.read(
                "kbshell> ", partial(_completions, commands), say("a number or a name consults | help, quit")
            )
            first, *rest = shlex.split(line.removeprefix("kbshell ")) or [""]
        except EOFError:
            return
        except KeyboardInterrupt:
            continue
        except ValueError:
            tell(say("A quote is not closed. Put an answer such as don't know in double quotes."))
            continue
        names = list(available())
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        word = first.casefold()
        if word in ("quit", "exit", "q"):
            return
        if word == "list":
            show(_listing())
        elif word == "help" and not rest:
            show([Heading(say("Commands")), Table([say("type"), say("to")], list(commands.items()))])
        elif word in commands:
            run([rest[0], "--help"] if word == "help" else [word, *rest])
        elif first in names or first in by_number:
            run(["consult", by_number.get(first, first), *rest])
        elif first:
            tell(not_a_command(first, did_you_mean(first, [*commands, *names])))


def _listing() -> Document:
    rows = [[str(number), name, title] for number, (name, title) in enumerate(available().items(), 1)]
    return [
        Heading(say("Knowledge bases"), main=True),
        Table(["", say("name"), say("title")], rows),
        Text(""),
        Text(say("Type a number to start a consultation, or help for the commands."), tone="quiet"),
    ]


def _completions(commands: dict[str, str], typed: str) -> Iterator[tuple[str, str]]:
    before = typed[: typed.rfind(" ") + 1]
    if not before:
        yield from commands.items()
    if before.endswith(("why ", "--resume ", "report ")):
        yield from ((before + Path(saved.file).stem, saved.subject) for saved in reversed(saved_consultations()))
    else:
        yield from ((before + shlex.quote(name), title) for name, title in available().items())

"""What commands share in taking their input and giving their results."""

import csv
import json
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from kbshell.errors import Error
from kbshell.presentation.document import Document
from kbshell.terminal.drawing import show
from kbshell.terminal.prompts import Prompter


def give(options: Namespace, data: Callable[[], Any], document: Callable[[], Document]) -> None:
    """Print a result as JSON or as text. Dataclasses become objects."""
    if options.json:
        print(json.dumps(data(), default=asdict))
    else:
        show(document())


def split_list(text: str, flag: str) -> list[str]:
    """A list as typed on a command line. Semicolons separate its items if there are any."""
    separator = ";" if ";" in text else ","
    items = next(csv.reader([" ".join(text.splitlines())], delimiter=separator, skipinitialspace=True), [])
    for number, item in enumerate(items, 1):
        if not item.strip():
            raise Error(f"Item {number} in {flag} is blank. For don't know, write ?")
    return [item.strip() for item in items]


def ask(question: str, options: Sequence[str] = ()) -> str:
    """A line from the user at a terminal. With nobody there, or on Ctrl-D, it is empty."""
    prompter = Prompter(results_only=True)
    try:
        return prompter.read(question, lambda _: [(option, "") for option in options]) if prompter.interactive else ""
    except EOFError:
        return ""

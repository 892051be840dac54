"""Showing documents, messages and progress on the terminal."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from kbshell.presentation.document import Document, harmless
from kbshell.presentation.renderers.text import Canvas

_WIDEST = 100
_SECONDS_BETWEEN_LOGS = 3


def show(document: Document, stream: TextIO | None = None) -> None:
    if not document:
        return
    stream = stream or sys.stdout
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    canvas = Canvas(min(shutil.get_terminal_size().columns, _WIDEST), colour)
    stream.writelines(line + "\n" for line in canvas.lines(document))
    stream.flush()


def tell(message: object) -> None:
    """A message on stderr, unwrapped so that its paths can be copied."""
    print(harmless(str(message)), file=sys.stderr, flush=True)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Gives a function that shows how far the work is: in a line that updates itself on a terminal, or else in one
    every few seconds."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        with Live(console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False) as line:
            yield lambda text: line.update(Text(text))
        return
    logged = time.monotonic()

    def log(text: str) -> None:
        nonlocal logged
        if time.monotonic() >= logged + _SECONDS_BETWEEN_LOGS:
            tell(text)
            logged = time.monotonic()

    yield log

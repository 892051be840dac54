"""Reading a line: with prompt_toolkit on a terminal, and plainly from a pipe, where it would misbehave."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, TextIO

from kbshell.errors import Error
from kbshell.presentation.document import harmless
from kbshell.presentation.renderers.text import clipped

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

Complete = Callable[[str], Iterable[tuple[str, str]]]
"""From the text before the cursor to the whole lines that it could become, each with a description."""


class Objection(Error):
    """A slip in using a prompt or a command. The interface words it itself, so all of them share one kind."""

    def __init__(self, sentence: str, /) -> None:
        super().__init__("objection", sentence=sentence)


def is_interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty()) and (sys.stdout.isatty() or sys.stderr.isatty())


class Prompter:
    """Questions go to `stream`, which is stderr unless stdout is the terminal that the user is looking at."""

    def __init__(self, results_only: bool = False) -> None:
        self.interactive = is_interactive()
        self.stream: TextIO = (
            sys.stdout if self.interactive and sys.stdout.isatty() and not results_only else sys.stderr
        )

    def read(self, prompt: str, complete: Complete = lambda _: (), toolbar: str = "", default: str = "") -> str:
        """One line. Raises EOFError at the end of the input, and KeyboardInterrupt on Ctrl-C."""
        if self.interactive:
            width = self._session.output.get_size().columns
            lines = [" " + clipped(line, width - 2) for line in toolbar.splitlines()]
            self._complete, self._session.bottom_toolbar = complete, "\n".join(lines) or None
            return self._session.prompt(harmless(prompt), default=default).strip()
        line = sys.stdin.readline() if sys.stdin else ""
        if not line:
            raise EOFError
        text = line.strip().removeprefix("\ufeff")
        print(harmless(prompt + text), file=self.stream, flush=True)
        return text

    @cached_property
    def _session(self) -> PromptSession[str]:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import Completer, Completion
        from prompt_toolkit.document import Document
        from prompt_toolkit.output import ColorDepth, create_output

        def completions(typed: str) -> Iterator[Completion]:
            start = typed.rfind(" ") + 1
            for line, description in self._complete(typed):
                if line.casefold().startswith(typed.casefold()):
                    yield Completion(harmless(line[start:]), start - len(typed), display_meta=harmless(description))

        class LineCompleter(Completer):
            def get_completions(self, document: Document, complete_event: Any) -> Iterator[Completion]:
                return completions(document.text_before_cursor.lstrip())

        return PromptSession(
            completer=LineCompleter(),
            complete_while_typing=False,
            reserve_space_for_menu=4,
            output=create_output(self.stream),
            color_depth=ColorDepth.DEPTH_1_BIT if os.environ.get("NO_COLOR") else None,
        )

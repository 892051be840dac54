"""The full-screen editor: its screen, its input line and its pages. What the keys do is in `actions`."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import BufferControl, ConditionalContainer, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

from kbshell.authoring.draft import Draft
from kbshell.errors import Error
from kbshell.presentation.document import Text, harmless
from kbshell.presentation.language import say
from kbshell.presentation.renderers.text import Canvas, clipped
from kbshell.terminal import editor_actions
from kbshell.terminal.editor_actions import Ask, Menu, Script
from kbshell.terminal.editor_grid import EditorGrid, Line

_STYLE = {
    "title": "reverse",
    "header": "bold underline",
    "cursor": "reverse",
    "row": "bold",
    "conflict": "ansiyellow",
    "key": "bold ansicyan",
    "quiet": "ansibrightblack",
}
_FOOTER = 3


class Editor:
    """An action is a script that yields what it wants to ask, and is resumed with the reply."""

    def __init__(self, draft: Draft) -> None:
        self.grid = EditorGrid(draft)
        self._script: Script | None = None
        self._waiting: Ask | Menu | None = None
        self._scroll = 0
        self._edited = asyncio.Event()
        self._input = Buffer(multiline=False)
        typing = Condition(lambda: isinstance(self._waiting, Ask))
        self._main = Window(FormattedTextControl(self._screen, focusable=True, show_cursor=False))
        self._line = Window(BufferControl(self._input, [BeforeInput("> ")]), height=1)
        self.app: Application[None] = Application(
            Layout(HSplit([self._main, ConditionalContainer(self._line, typing)])),
            key_bindings=self._bindings(typing),
            style=Style.from_dict(_STYLE),
            full_screen=True,
            color_depth=ColorDepth.DEPTH_1_BIT if os.environ.get("NO_COLOR") else None,
        )
        self.app.ttimeoutlen = self.app.timeoutlen = 0.05

    def run(self) -> None:
        self._judge()  # A fault in the rules can't be mended here, so it is raised before the screen opens.

        def start() -> None:
            self.app.create_background_task(self._retrain())

        self.app.run(pre_run=start)

    async def _retrain(self) -> None:
        """Train off the main thread, so that typing never waits."""
        while await self._edited.wait():
            self._edited.clear()
            await asyncio.to_thread(self._judge)
            self.app.invalidate()

    def _judge(self) -> None:
        revision = self.grid.draft.revision
        self.grid.judged = revision, {row: problem.message for problem in revision.problems for row in problem.rows}

    def _bindings(self, typing: Condition) -> KeyBindings:
        keys = KeyBindings()
        in_grid, in_menu = Condition(lambda: self._waiting is None), Condition(lambda: isinstance(self._waiting, Menu))

        def bind(key: str, action: editor_actions.Action) -> None:
            keys.add(key, filter=in_grid)(lambda _: self._start(action, key))

        for action in editor_actions.ACTIONS:
            for key in action.keys:
                bind(key, action)
        keys.add("enter", filter=typing)(lambda _: self._resume(self._input.text.strip()))
        for key in ("escape", "c-c"):
            keys.add(key, filter=~in_grid, eager=True)(lambda _: self._resume(None))

        @keys.add("<any>", filter=in_menu)
        @keys.add("enter", filter=in_menu)
        @keys.add("up", filter=in_menu)
        @keys.add("down", filter=in_menu)
        @keys.add("pageup", filter=in_menu)
        @keys.add("pagedown", filter=in_menu)
        def _(event: KeyPressEvent) -> None:
            key = event.key_sequence[0].key
            name = "Enter" if key == "c-m" else event.data.lower()
            self._scroll += {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}.get(key, 0)
            if isinstance(self._waiting, Menu) and name in self._waiting.choices:
                self._resume(name)

        return keys

    def _start(self, action: editor_actions.Action, key: str) -> None:
        self.grid.message = ""
        self._script = action.script(self.grid, key)
        self._resume("", starting=True)

    def _resume(self, reply: str | None, starting: bool = False) -> None:
        """A reply of None cancels the action."""
        self._waiting = None
        try:
            if self._script and reply is not None:
                with suppress(StopIteration):
                    self._waiting = next(self._script) if starting else self._script.send(reply)
        except editor_actions.Leave:
            self.app.exit()
        except Error as error:
            self.grid.message = str(error)
        self._scroll = 0
        if isinstance(self._waiting, Ask):
            self._input.reset()
            self._input.insert_text(harmless(self._waiting.default))
            self._input.completer = WordCompleter(list(self._waiting.options), ignore_case=True, sentence=True)
        self.app.layout.focus(self._line if isinstance(self._waiting, Ask) else self._main)
        self._edited.set()

    def _screen(self) -> StyleAndTextTuples:
        height, width = self.app.output.get_size()
        waiting = self._waiting
        if isinstance(waiting, Menu) and waiting.document:
            page = list(Canvas(width).lines(list(waiting.document)))
            room = height - _FOOTER
            self._scroll = max(0, min(self._scroll, len(page) - room))
            lines: list[Line] = [[("", text)] for text in [*page[self._scroll :], *[""] * room][:room]]
            lines.append([("class:quiet", say("more below: ↓") if self._scroll + room < len(page) else "")])
        else:
            lines = self.grid.lines(width, height - _FOOTER)
        if isinstance(waiting, Ask):
            hint = clipped(
                say("Tab completes: {options}", options=", ".join(waiting.options))
                if waiting.options
                else say("Esc cancels."),
                width,
            )
            lines += [[("class:key", text)] for text in [*Canvas(width).lines([Text(waiting.prompt)])][:1]] + [
                [("class:quiet", hint)]
            ]
        else:
            shown = [(action.label, say(action.help)) for action in editor_actions.ACTIONS if action.label]
            lines += _key_lines([*waiting.choices.items(), ("Esc", say("back"))] if waiting else shown, width)
        return [part for i, line in enumerate(lines) for part in (("", "\n" if i else ""), *line)]


def _key_lines(keys: Sequence[tuple[str, str]], width: int) -> list[Line]:
    lines: list[Line] = [[]]
    for label, help in keys:
        if sum(len(text) for _, text in lines[-1]) + len(label) + len(help) + 1 > width:
            lines.append([])
        lines[-1] += [("class:key", label), ("", f" {harmless(help)}  ")]
    return lines

"""kbshell in a real pseudo-terminal, seen through a terminal emulator."""

import os
import sys
import time

import pexpect
import pyte


class Screen:
    def __init__(self, *arguments, rows=24, **environment):
        self.raw = ""
        self.screen = pyte.Screen(80, rows)
        self.stream = pyte.Stream(self.screen)
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "kbshell", *map(str, arguments)],
            env=os.environ | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | environment,
            dimensions=(rows, 80),
            encoding="utf-8",
        )
        self.screen.write_process_input = self.child.send

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def see(self, *wanted):
        """Wait until all of this is on the screen."""
        deadline = time.monotonic() + 30
        while not all(text in self.text for text in wanted):
            assert time.monotonic() < deadline, f"{wanted} never appeared in:\n{self.text}"
            try:
                data = self.child.read_nonblocking(65536, 0.05)
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                raise AssertionError(f"it ended without {wanted}:\n{self.text}") from None
            self.raw += data
            self.stream.feed(data)

    def type(self, keys, *then):
        self.child.send(keys)
        self.see(*then)

    def exit_status(self):
        self.child.expect(pexpect.EOF)
        self.child.close()
        return self.child.exitstatus

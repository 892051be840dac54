"""The entry point: parse the arguments, run a command, and turn faults into messages and exit codes."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from kbshell.cli.arguments import build_parser
from kbshell.errors import Error

INTERRUPTED, PIPE_CLOSED = 130, 141


def run(arguments: Sequence[str]) -> int:
    """Run one command line. Each command's module is imported only when it is used."""
    from kbshell.terminal.drawing import tell

    options = build_parser().parse_args(arguments)
    module, function = options.handler.split(":")
    try:
        return getattr(import_module(f"kbshell.cli.{module}"), function)(options) or 0
    except Error as error:
        tell(f"kbshell: {error}")
        return 2
    except KeyboardInterrupt:
        return INTERRUPTED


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
        print(f"kbshell: {error.filename or 'the output'}: {error.strerror}.", file=sys.stderr)
        return 2
    return status

"""The one place that touches pyswip.

pyswip escapes nothing, returns nested terms as lossy text and allows one open query. So every argument is
quoted here, every result comes back as one JSON atom, and queries run to their end under a lock.
"""

import atexit
import json
import os
import re
import shutil
import sys
import threading
from functools import cache
from importlib import resources
from typing import Any

import numpy as np

from kbshell.errors import Error

_LOCK = threading.Lock()
_UNSAFE = re.compile(r"[^ -&(-\[\]-~]")
_INSTALL = {
    "apt-get": "sudo apt-get install swi-prolog-nox",
    "dnf": "sudo dnf install pl",
    "pacman": "sudo pacman -S swi-prolog",
    "zypper": "sudo zypper install swipl",
    "brew": "brew install swi-prolog",
    "winget": "winget install SWI-Prolog.SWI-Prolog",
}
_DOWNLOAD = "https://www.swi-prolog.org/download/stable"
_PROGRAMS = {
    "expand": ("letters", "clauses", "numbers", "expand"),
    "mentions": ("letters", "mentions"),
    "prove": ("numbers", "truth", "fitting", "results", "prove"),
}


class PrologMissing(Error):
    """SWI-Prolog isn't installed, or won't start."""


def term(value: object) -> str:
    """Prolog text for a Python value. A string is an atom, whatever it holds, and any sequence is a list."""
    if isinstance(value, str):
        if "\0" in value:
            raise Error("nul_for_prolog")
        return "'" + _UNSAFE.sub(lambda match: f"\\x{ord(match[0]):x}\\", value) + "'"
    if isinstance(value, np.ndarray) and value.dtype.kind == "i":
        return str(value.tolist())
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(term, value)) + "]"
    if isinstance(value, float):
        return f"{value:.17e}"
    if isinstance(value, int):
        return hex(value) if value >= 2**64 else str(int(value))  # Python limits the decimal digits of an integer.
    if value is None:
        return "none"
    raise TypeError(f"no Prolog form for {type(value).__name__}")


def letters(*texts: str) -> list[list[str]]:
    """How the letters of these texts fold, for letters.pl."""
    return [[letter, letter.casefold()] for letter in set().union(*texts) if letter != letter.casefold()]


def call(program: str, predicate: str, *arguments: object) -> Any:
    """Call a predicate of one of kbshell's programs, and return its last argument. Failure gives None."""
    goal = f"kb_{program}:{predicate}({','.join(map(term, arguments))})"
    with _LOCK:
        for module in ("reply", *_PROGRAMS[program]):
            _load(module)
        return json.loads(_query(f"kb_reply:reply({goal}, Json)")[0]["Json"])


def _query(goal: str) -> list[dict[str, Any]]:
    return list(_prolog().query(goal))


@cache
def _load(module: str) -> None:
    """Load a program from its text, since Prolog can't open every path that Python can."""
    text = resources.files(__package__).joinpath(f"{module}.pl").read_text("ascii")
    _query(f"\\+ \\+ (open_string({term(text)}, In), load_files(kb_{module}, [stream(In), optimise(true)]), close(In))")


@cache
def _prolog() -> Any:
    """Start the engine, without the user's own init.pl and packs, and without pyswip's exit hooks."""
    homes = {name: os.environ.get(name) for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")}
    exit_, arguments = sys.exit, sys.argv
    sys.argv = []  # pyswip encodes them as it is imported, and fails on any that the locale couldn't decode.
    os.environ.update(dict.fromkeys(homes, os.devnull))
    try:
        from pyswip import Prolog, core
    except Exception as error:  # pyswip's own error classes are out of reach when its import fails.
        command = next((line for tool, line in _INSTALL.items() if shutil.which(tool)), None)
        if command:
            raise PrologMissing("prolog_missing", reason=str(error), command=command) from error
        raise PrologMissing("prolog_missing_here", reason=str(error), address=_DOWNLOAD) from error
    finally:
        sys.exit, sys.argv = exit_, arguments
        for name, value in homes.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
    # Prolog holds nothing that needs flushing, and its clean-up complains of threads that have used it.
    atexit.unregister(core.cleanupProlog)
    list(Prolog.query("set_prolog_gc_thread(false)"))
    return Prolog

"""A command's result, on stdout."""

import json
import shlex
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from kbshell.consulting.consultation import Consultation
from kbshell.presentation.document import Document
from kbshell.presentation.language import say
from kbshell.terminal.drawing import show


def give(as_json: bool, data: Callable[[], Any], document: Callable[[], Document]) -> None:
    """Print a result as JSON or as text. Dataclasses become objects."""
    if as_json:
        print(json.dumps(data(), default=asdict))
    else:
        show(document())


def unfinished(consultation: Consultation) -> str:
    """What to tell of a saved consultation that stopped short of a verdict."""
    path = shlex.quote(str(consultation.path))
    return say("That consultation has no verdict yet. Finish it with: kbshell consult --resume {path}", path=path)

"""What commands share in giving their results."""

import json
from argparse import Namespace
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from kbshell.terminal.drawing import show
from kbshell.wording.document import Document


def give(options: Namespace, data: Callable[[], Any], document: Callable[[], Document]) -> None:
    """Print a result as JSON or as text. Dataclasses become objects."""
    if options.json:
        print(json.dumps(data(), default=asdict))
    else:
        show(document())

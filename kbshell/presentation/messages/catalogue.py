"""Finding a message's sentence."""

from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

from kbshell.presentation.language import say
from kbshell.presentation.messages import (
    about_answers,
    about_editing,
    about_files,
    about_learning,
    about_reviewing,
    about_rules,
    about_settings,
    about_tables,
    about_workbench,
    in_the_browser,
)

TOPICS = (
    about_answers,
    about_editing,
    about_files,
    about_learning,
    about_reviewing,
    about_rules,
    about_settings,
    about_tables,
    about_workbench,
)
SENTENCES = {kind: entry for topic in TOPICS for kind, entry in topic.SENTENCES.items()}
IN_WORKBENCH: ContextVar[bool] = ContextVar("in workbench", default=False)
"""Whether the reader has the workbench's pages before them, and no files or commands."""


def worded(kind: str, details: Mapping[str, Any]) -> str:
    entry = in_the_browser.SENTENCES.get(kind, SENTENCES[kind]) if IN_WORKBENCH.get() else SENTENCES[kind]
    return say(entry, **details) if isinstance(entry, str) else entry(**details)

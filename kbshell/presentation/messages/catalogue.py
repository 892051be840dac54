"""Finding a message's sentence."""

from collections.abc import Mapping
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
)
SENTENCES = {kind: entry for topic in TOPICS for kind, entry in topic.SENTENCES.items()}


def worded(kind: str, details: Mapping[str, Any]) -> str:
    entry = SENTENCES[kind]
    return say(entry, **details) if isinstance(entry, str) else entry(**details)

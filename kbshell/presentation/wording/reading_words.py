"""What kbshell had to assume in reading a table."""

from collections.abc import Mapping

from kbshell.errors import counted, listed
from kbshell.presentation.document import Document, Text


def encoding_document(encoding: str) -> Document:
    said = f"The text was read as {encoding}. If letters look wrong, name the right encoding with --encoding."
    return [Text(said, tone="warning")] if encoding else []


def spellings_phrase(counts: Mapping[str, int]) -> str:
    return listed(f"{text} in {counted(count, 'cell')}" for text, count in counts.items())

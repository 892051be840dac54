"""How a table was read, and what classifying it gave, in words."""

from collections.abc import Mapping

from kbshell.analysis.classification import Tally
from kbshell.presentation.document import Document, warning
from kbshell.presentation.language import later, listed, say, say_n
from kbshell.presentation.wording.answer_words import rows_count


def encoding_document(encoding: str) -> Document:
    said = say(
        "The text was read as {encoding}. If letters look wrong, name the right encoding with --encoding.",
        encoding=encoding,
    )
    return [warning(said)] if encoding else []


def spellings_phrase(counts: Mapping[str, int]) -> str:
    return listed(
        say_n("{text} in {n:,} cell", "{text} in {n:,} cells", count, text=text) for text, count in counts.items()
    )


def tally_sentence(tally: Tally) -> str:
    others = {
        later("{n:,} tied"): tally.ties,
        later("{n:,} left open"): tally.possible,
        later("{n:,} unreadable"): tally.unreadable,
        later("{n:,} without a verdict"): tally.rows - tally.verdicts - tally.ties - tally.possible - tally.unreadable,
    }
    counts = [
        say_n("{n:,} verdict", "{n:,} verdicts", tally.verdicts),
        *(say(what, n=n) for what, n in others.items() if n),
    ]
    return say("{rows}: {counts}.", rows=rows_count(tally.rows), counts=", ".join(counts))

"""The ranges that sample values of a number stand for."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby

from kbshell.model.questions import Answer
from kbshell.model.ranges import Cut, Range
from kbshell.model.system import System


def spans(system: System, q: int, answers: Sequence[Answer]) -> list[Answer | Range]:
    """Some answers from a question's domain, with its numbers as the fewest ranges.

    A number that rules do arithmetic on stands only for itself.
    """
    question = system.questions[q]
    if not question.takes_numbers or q in system.rules.computed:
        return list(answers)
    return runs(system.edges(q), answers)


def runs(cuts: Sequence[Cut], answers: Sequence[Answer]) -> list[Answer | Range]:
    """The numbers among some answers as the fewest ranges between these cuts, and then the other answers."""
    starts, edges = [cut.start for cut in cuts], [None, *cuts, None]
    bands = sorted({bisect_right(starts, answer) for answer in answers if not isinstance(answer, str)})
    joined = ([band for _, band in run] for _, run in groupby(enumerate(bands), lambda pair: pair[1] - pair[0]))
    return [*(Range(edges[run[0]], edges[run[-1] + 1]) for run in joined), *(a for a in answers if isinstance(a, str))]

"""The chance that each category is the right one."""

from kbshell.model.questions import OPEN
from kbshell.model.rows import Flags, Floats, Rows
from kbshell.model.system import System

_COMPLETIONS = 300


def category_chances(system: System, row: Rows, among: Flags) -> Floats | None:
    """For a single row, given that it is one of those `among` which to choose and that no rule excludes it.

    With questions open, it is the mean over likely ways to finish. A snapshot lacks the cases that tell those.
    """
    card, situation = system.scorecard, system.situation(row)
    among = among & situation.allowed.possibly[0]
    if card is None or not card.sharpness or not among.any():
        return None
    if OPEN in situation.rows.states:
        if system.has_cases and not system.prior:
            return None
        situation = system.situation(system.expected.completions(system.questions, row, _COMPLETIONS))
    chances: Floats = card.chances(situation.rows.states, among).mean(axis=0)
    return chances

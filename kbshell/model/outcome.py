"""The result of deciding an answer set."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

Leaders = tuple[int, ...]
"""The positions of the leading categories: one for a verdict, several for a tie, none when there is no verdict."""


@dataclass(frozen=True)
class Outcome:
    """A verdict's `category`, the `tied` categories, or neither. Whatever reports a result extends this."""

    category: str | None
    tied: list[str]

    @classmethod
    def led_by(cls, names: Sequence[str]) -> "Outcome":
        return Outcome(names[0], []) if len(names) == 1 else Outcome(None, list(names))

    @property
    def leaders(self) -> list[str]:
        return [self.category] if self.category else self.tied


class NoVerdict(StrEnum):
    """Why there is neither a verdict nor a tie. Programs see these values, so they stay as they are."""

    TOO_EARLY = "the answers so far don't point to any category"
    ASSUMPTIONS_CLASH = "rules assume different answers to the same question"
    NOTHING_KNOWN = "every answer is don't know"
    ALL_EXCLUDED = "the rules exclude every category"
    NOT_CONCLUDED = "no rule reaches a conclusion"

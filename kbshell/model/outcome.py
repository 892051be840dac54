"""The result of deciding an answer set."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from kbshell.errors import Message

Leaders = tuple[int, ...]
"""The positions of the leading categories: one for a verdict, several for a tie, none when there is no verdict."""
NO_CATEGORY = -1


@dataclass(frozen=True)
class Outcome:
    """A verdict's `category`, the `tied` ones, those that a strict key leaves `possible`, or none of these.

    Whatever reports a result extends this.
    """

    category: str | None
    tied: list[str]
    possible: list[str] = field(default_factory=list, kw_only=True)

    @classmethod
    def led_by(cls, names: Sequence[str], strict: bool = False) -> Outcome:
        if len(names) == 1:
            return Outcome(names[0], [])
        return Outcome(None, [], possible=list(names)) if strict else Outcome(None, list(names))

    @property
    def leaders(self) -> list[str]:
        return [self.category] if self.category else self.tied or self.possible

    @property
    def message(self) -> Message:
        """To stand inside a sentence."""
        return Message("possible" if self.possible else "outcome", leaders=self.leaders)


@dataclass(frozen=True)
class Actual:
    """What a consultation's subject really was. With no `category`, it was none of them."""

    category: str | None
    note: str = ""

    def renamed(self, name_now: Callable[[str], str]) -> Actual:
        return Actual(self.category and name_now(self.category), self.note)

    def agrees_with(self, outcome: Outcome, also: Collection[str] = ()) -> bool:
        """As for a test: the category is the verdict or is named too, or there is neither."""
        return self.category in (outcome.category, *also) if self.category else not outcome.leaders


class NoVerdict(StrEnum):
    """Why there is neither a verdict nor a tie. Programs see these values, so they stay as they are."""

    ONLY_PARTS = "only its parts are graded"
    TOO_EARLY = "the answers so far don't point to any category"
    ASSUMPTIONS_CLASH = "rules assume different answers to the same question"
    NOTHING_KNOWN = "every answer is don't know"
    ALL_EXCLUDED = "the rules exclude every category"
    NOT_CONCLUDED = "no rule reaches a conclusion"
    DEPENDS = "it depends on answers that aren't known"
    TOO_MANY_UNKNOWN = "the don't-knows could be answered in too many ways to try them all"
    ALL_RULED_OUT = "these answers rule out every category"
    NOTHING_WRONG = "no answer departs from what is normal"

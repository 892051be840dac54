"""A cell: what a reference says of one question."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kbshell.model.questions import UNKNOWN, Answer, Question
from kbshell.model.ranges import Cut, Range
from kbshell.model.rows import Flags

Frequency = Literal["", "usually", "always", "never", "sometimes", "rarely", "any"]


@dataclass(frozen=True)
class Cell:
    """One of the `parts` is the answer or, if `negated`, none of them is. A blank cell and `any` have no parts."""

    parts: tuple[Answer | Range, ...] = ()
    frequency: Frequency = ""
    negated: bool = False

    @property
    def needed(self) -> bool:
        """Whether answers must meet it to fit the reference."""
        return bool(self.parts) and self.frequency not in ("sometimes", "rarely")

    @property
    def rules_out(self) -> bool:
        """Whether a real answer against it rules the reference out."""
        return self.frequency in ("always", "never")

    @property
    def answer(self) -> Answer | None:
        """The answer of a plain cell, which has one and says no more."""
        is_plain = len(self.parts) == 1 and not self.frequency and not self.negated
        return self.parts[0] if is_plain and not isinstance(self.parts[0], Range) else None

    @property
    def ends(self) -> list[Cut]:
        return [cut for part in self.parts if isinstance(part, Range) for cut in part if cut]

    def states(self, question: Question) -> Flags:
        """Which states it speaks for. The question must have its `ends`."""
        named = np.zeros(question.state_count, bool)
        for part in self.parts:
            if isinstance(part, Range):
                named[question.real_states] |= [part.holds(float(number)) for number in question.options]
            else:
                named[question.state(part)] = True
        if self.negated != (self.frequency == "never"):
            named = ~named
            named[UNKNOWN] = False
        return named


BLANK, ANY = Cell(), Cell(frequency="any")

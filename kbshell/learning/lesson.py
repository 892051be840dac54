"""What a method learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kbshell.learning.margin import Options
from kbshell.model.definition import Method
from kbshell.model.questions import UNKNOWN, Question
from kbshell.model.rows import Flags, Ints

# These were set by trial, as those in default.py were.
DROPOUT = 1.5
"""The share of inputs that is hidden, as a multiple of inputs per example. It is kept within the next two."""
LEAST_DROPOUT = 0.01
MOST_DROPOUT = 0.3
REFERENCE_WEIGHT = 3
"""How many cases a reference counts for."""
_MOST_COPIES = 32


@dataclass(frozen=True, eq=False)
class Lesson:
    """Answer sets with their categories, of which there are `count`. `binding` marks the references."""

    questions: Sequence[Question]
    states: Ints
    categories: Ints
    binding: Flags
    count: int
    method: Method

    def take(self, which: Ints | Flags | slice) -> Lesson:
        return replace(self, states=self.states[which], categories=self.categories[which], binding=self.binding[which])

    def hidden_copies(self, rows: int, whole: float, hidden: tuple[float, float]) -> Lesson:
        """About this many `rows`, and each at least once. A share of them stays `whole`, and a reference binds only
        there. In each of the others, a share of the answers within the `hidden` range is turned to don't know."""
        random, size = np.random.default_rng(self.method.seed), len(self.states)
        times = int(np.clip(rows // size, 1, _MOST_COPIES))
        copies = self.take(np.tile(np.arange(size), times))
        is_whole = (np.arange(times)[:, None] + random.random(size)).ravel() < whole * times
        shares = np.where(is_whole, 0, random.uniform(*hidden, len(is_whole))).astype(np.float32)
        copies.states[random.random(copies.states.shape, np.float32) < shares[:, None]] = UNKNOWN
        return replace(copies, binding=copies.binding & is_whole)

    def options(self, inputs: int) -> Options:
        """The fewer examples there are for each input, the more inputs are hidden."""
        dropout = min(MOST_DROPOUT, DROPOUT * inputs / len(self.states))
        return Options(
            self.method.c, self.method.passes, self.method.seed, dropout=dropout if dropout > LEAST_DROPOUT else 0.0
        )

    @property
    def presented(self) -> Ints | slice:
        """The rows of a pass. Among cases, a reference comes up several times."""
        if self.binding.all() or not self.binding.any():
            return slice(None)
        return np.repeat(np.arange(len(self.states)), np.where(self.binding, REFERENCE_WEIGHT, 1))

"""Answers as the input vectors that trainers see, and their weights back as a scorecard."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbshell.model.questions import Question
from kbshell.model.rows import Floats, Ints
from kbshell.model.scorecard import Scorecard, Term, slot_offsets

_FINEST = 840  # Divisible by 1 to 8, so the even mix of that many options is exact.


@dataclass(frozen=True, eq=False)
class Encoding:
    """A yes/no question is one input: 1, 0 or 0.5. Any other has an indicator per option or band, and its
    don't know is their even mix."""

    questions: Sequence[Question]

    @cached_property
    def offsets(self) -> Ints:
        return slot_offsets(self.questions)

    @cached_property
    def resolution(self) -> int:
        """The integer that stands for an input of 1."""
        return min(math.lcm(*(len(question.options) for question in self.questions)), _FINEST)

    @cached_property
    def blocks(self) -> list[Ints]:
        """Per question, its inputs for each state, times `resolution`."""

        def block(question: Question) -> Ints:
            count = len(question.options)
            indicators = np.eye(count, 1 if question.kind == "yes/no" else count, dtype=np.int64)
            mix = np.full(indicators.shape[1], round(self.resolution / count))
            return np.vstack([mix, indicators * self.resolution])

        return [block(question) for question in self.questions]

    @cached_property
    def names(self) -> list[str]:
        """What each input stands for."""
        return [
            question.id if question.kind == "yes/no" else f"{question.id}={question.label(state)}"
            for question, block in zip(self.questions, self.blocks, strict=True)
            for state in range(1, block.shape[1] + 1)
        ]

    def whole(self, states: Ints) -> Ints:
        """Input vectors times `resolution`, a row per answer set."""
        return np.hstack([block[states[:, q]] for q, block in enumerate(self.blocks)])

    def vectors(self, states: Ints) -> Floats:
        return self.whole(states) / self.resolution

    def scorecard(self, weights: Ints, bias: Ints, scale: float, terms: Sequence[Term] = ()) -> Scorecard:
        """The card for integer weights, `scale` to the unit: a row per category, a column per input or term."""
        edges = np.cumsum([block.shape[1] for block in self.blocks])
        *parts, term_weights = np.split(weights.T, edges)
        points = np.vstack([block @ part for block, part in zip(self.blocks, parts, strict=True)])
        one = self.resolution
        return Scorecard(self.offsets, points, bias * one, tuple(terms), term_weights * one, scale * one)

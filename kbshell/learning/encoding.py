"""Answers as the input vectors that trainers see, and their weights back as a scorecard."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbshell.learning.linear import Linear
from kbshell.model.questions import UNKNOWN, Question
from kbshell.model.rows import Floats, Ints
from kbshell.model.scorecard import Scorecard, Term, conditions_of, slot_offsets, terms_held
from kbshell.model.words import DONT_KNOW, NO, YES

_FINEST = 840  # Divisible by 1 to 8, so the even mix of that many options is exact.
_SWITCH = math.sqrt(2)
_DONT_KNOW = 0.5
"""The size of don't know's own input. It is small, so that its points leave the usual mix only on good evidence."""


@dataclass(frozen=True, eq=False)
class Encoding:
    """A yes/no question is one input: 1, 0 or 0.5. Any other has an indicator per option or band, and its
    don't know is their even mix. Each of the `terms` is one more input.

    A `balanced` encoding makes a change of answer as large for yes/no as for a choice, and gives a number or an ordered
    choice a step per cut, so that neighbouring bands share what is learned. `with_dont_know`, every state has an
    indicator, and so don't know earns points of its own. It does too with the `usual` shares of each question's real
    answers: it then starts as that mix of them, and has one more input to itself.
    """

    questions: Sequence[Question]
    balanced: bool = False
    terms: tuple[Term, ...] = ()
    with_dont_know: bool = False
    usual: Sequence[Floats] = ()

    @cached_property
    def blocks(self) -> list[Floats]:
        """Per question, its inputs for each state."""
        if self.with_dont_know:
            return [np.eye(question.state_count) for question in self.questions]
        real = list(map(self._block, self.questions))
        if not self.usual:
            return [np.vstack([block.mean(axis=0), block]) for block in real]
        mixed = (np.vstack([shares @ block, block]) for shares, block in zip(self.usual, real, strict=True))
        return [np.column_stack([block, np.eye(len(block), 1) * _DONT_KNOW]) for block in mixed]

    def _block(self, question: Question) -> Floats:
        count = len(question.options)
        if question.is_binary:
            return np.eye(2, 1) * (_SWITCH if self.balanced else 1)
        if question.ladder and self.balanced and count > 1:
            return np.tri(count, count - 1, -1) * min(1.0, math.sqrt(2 / (count - 1)))
        return np.eye(count)

    @cached_property
    def owners(self) -> Ints:
        """The question of each input that isn't a term."""
        return np.repeat(np.arange(len(self.blocks)), [block.shape[1] for block in self.blocks])

    def vectors(self, states: Ints) -> Floats:
        """A row of inputs per answer set."""
        sizes = np.array([block.shape[1] for block in self.blocks])
        table = np.zeros((len(self.owners), max(map(len, self.blocks))), np.float32)
        for block, end in zip(self.blocks, sizes.cumsum(), strict=True):
            table[end - block.shape[1] : end, : len(block)] = block.T
        starts = np.arange(len(table), dtype=np.int32) * table.shape[1]
        inputs = np.empty((len(states), len(table) + len(self.terms)), np.float32)
        for at in range(0, len(states), 2048):
            part = states[at : at + 2048]
            spread = part if sizes.max() == 1 else part.repeat(sizes, axis=1)
            inputs[at : at + 2048, : len(table)] = table.take(spread + starts)
        inputs[:, len(table) :] = terms_held(self.terms, states) * _SWITCH
        return inputs

    @cached_property
    def resolution(self) -> int:
        """The integer that stands for an input of 1 in `whole`."""
        return min(math.lcm(*(len(question.options) for question in self.questions)), _FINEST)

    def whole(self, states: Ints) -> Ints:
        """The inputs as exact integers."""
        return np.rint(self.vectors(states) * self.resolution).astype(np.int64)

    def exact_scorecard(self, weights: Ints, scale: int) -> Scorecard:
        """The card for integer weights on `whole` inputs, `scale` to the unit."""
        blocks = [np.rint(block * self.resolution).astype(np.int64) for block in self.blocks]
        points = np.vstack([block @ weights.T[self.owners == q] for q, block in enumerate(blocks)])
        bias = np.zeros(len(weights), np.int64)
        return Scorecard(slot_offsets(self.questions), points, bias, (), points[:0], scale * self.resolution)

    def scorecard(self, model: Linear) -> Scorecard:
        """A model rounded to points. Unless it has points of its own, don't know lies exactly between yes and no."""
        edges = np.cumsum([block.shape[1] for block in self.blocks])
        *parts, term_weights = np.split(model.weights.T, edges)
        real = [block[1:] @ part for block, part in zip(self.blocks, parts, strict=True)]
        largest = max(np.abs(values).max(initial=1e-6) for values in (*real, term_weights))
        scale = 10.0 ** (5 - math.floor(math.log10(largest)))

        def even(values: Floats) -> Ints:
            return 2 * np.rint(values * scale / 2).astype(np.int64)

        points = np.vstack([part for values in map(even, real) for part in (values.sum(axis=0) // len(values), values)])
        if self.with_dont_know or self.usual:
            unknown = [block[UNKNOWN] @ part for block, part in zip(self.blocks, parts, strict=True)]
            points[slot_offsets(self.questions)[:-1]] = even(np.array(unknown))
        term_points = even(term_weights * _SWITCH)
        used = np.flatnonzero(term_points.any(axis=1))
        terms = tuple(self.terms[t] for t in used.tolist())
        return Scorecard(slot_offsets(self.questions), points, even(model.bias), terms, term_points[used], scale)


def weight_table(
    questions: Sequence[Question], card: Scorecard, with_dont_know: bool
) -> tuple[list[str], Floats, Floats]:
    """A card as weights on the plain inputs and the terms: their names, a row per category, and the bias.

    `with_dont_know`, what that answer earns beyond the even mix is a term of one answer.
    """
    inputs, unknowns, bias = {}, {}, card.bias.copy()
    for q, question in enumerate(questions):
        points = card.points_by_state(q)
        if question.is_binary:
            inputs[question.id] = points[question.state(YES)] - points[question.state(NO)]
            bias += points[question.state(NO)]
        else:
            inputs |= {f"{question.id}={question.label(state)}": points[state] for state in question.real_states}
        if with_dont_know and (beyond := points[UNKNOWN] - points[question.real_states].mean(axis=0)).any():
            unknowns[f"{question.id}={DONT_KNOW}"] = beyond
    terms = [
        " & ".join(
            f"{questions[q].id}={' | '.join(map(questions[q].label, states))}" for q, states in conditions.items()
        )
        for conditions in map(conditions_of, card.terms)
    ]
    weights = np.vstack([*inputs.values(), *unknowns.values(), card.term_points]).T
    return [*inputs, *unknowns, *terms], weights / card.scale, bias / card.scale

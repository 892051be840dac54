"""On a scale, how favourable each answer is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kbshell.model.descriptions import References
from kbshell.model.questions import Answer, Question
from kbshell.model.rows import Floats
from kbshell.model.scale import Scale
from kbshell.model.scorecard import Scorecard
from kbshell.model.words import DONT_KNOW


@dataclass(frozen=True, eq=False)
class Leanings:
    """Per question and state, from 1 for an answer that goes with the best grade to -1 for the worst. It is NaN for an
    option that has no order, and that no reference names."""

    questions: Sequence[Question]
    by_state: Sequence[Floats]

    @classmethod
    def none(cls, questions: Sequence[Question]) -> Leanings:
        return cls(questions, [np.zeros(question.state_count) for question in questions])

    @classmethod
    def of(
        cls, questions: Sequence[Question], scale: Scale, references: References, card: Scorecard | None
    ) -> Leanings:
        """Answers with no direction go by the points of a `card` that is one score, or else by the grades whose
        references name them."""
        found, heights = cls.none(questions), np.linspace(-1, 1, scale.count)[scale.levels[references.categories]]
        named = references.rows.blocks(questions, lambda q, cell: cell.states(questions[q]) & cell.needed)
        gains = card and card.leads(scale.best, [scale.worst])
        for q, (question, leaning) in enumerate(zip(questions, found.by_state, strict=True)):
            if ladder := scale.ladder(q, question):
                leaning[[question.state(answer) for answer in ladder]] = np.linspace(-1, 1, len(ladder))
            elif gains and np.ptp(points := gains.points_by_state(q)[1:, 0]):
                leaning[1:] = 2 * (points - points.min()) / np.ptp(points) - 1
            elif not question.is_binary:
                with np.errstate(invalid="ignore"):
                    leaning[1:] = (heights @ named[q] / named[q].sum(axis=0))[1:].round(9)
        return found

    def of_answer(self, q: int, answer: Answer | None) -> float:
        return self.of_change(q, DONT_KNOW, answer)

    def of_change(self, q: int, before: Answer | None, after: Answer | None) -> float:
        """An answer to a question that wasn't asked leans nowhere."""
        if before is None or after is None:
            return 0.0
        old, new = (self.by_state[q][self.questions[q].state(answer)] for answer in (before, after))
        return 0.0 if math.isnan(new - old) else float(new - old)

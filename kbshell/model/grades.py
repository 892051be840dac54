"""On a ranked scale, which answers lead towards which end."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kbshell.model.outcome import Leaders
from kbshell.model.questions import Answer, Question
from kbshell.model.rows import Examples, Floats, Ints


def favourable_last(question: Question, states: Ints, grades: Ints) -> tuple[Answer, ...]:
    """A question's answers in the order in which, among some examples, they go with ever earlier grades. There are
    none if they have no order, or go with neither end."""
    ladder = question.ladder
    rung = np.full(question.state_count, np.nan)
    rung[[question.state(answer) for answer in ladder]] = range(len(ladder))
    known = ~np.isnan(heights := rung[states])
    trend = round(float(heights[known] @ (grades[known] - grades[known].mean())), 6) if known.any() else 0
    return ladder[:: -1 if trend > 0 else 1] if trend else ()


@dataclass(frozen=True, eq=False)
class Leanings:
    """Per question and state, from 1 for the answer that goes most with the first grade to -1 for the last."""

    questions: Sequence[Question]
    by_state: Sequence[Floats]

    @classmethod
    def of(cls, questions: Sequence[Question], examples: Examples) -> "Leanings":
        by_state = [np.zeros(question.state_count) for question in questions]
        for question, leaning, states in zip(questions, by_state, examples.rows.states.T, strict=True):
            ladder = favourable_last(question, states, examples.categories)
            leaning[[question.state(answer) for answer in ladder]] = np.linspace(-1, 1, len(ladder))
        return cls(questions, by_state)

    def of_answer(self, q: int, answer: Answer | None) -> float:
        return 0.0 if answer is None else float(self.by_state[q][self.questions[q].state(answer)])

    def of_change(self, q: int, before: Answer | None, after: Answer) -> float:
        """An answer to a question that wasn't asked leans nowhere."""
        return 0.0 if before is None else self.of_answer(q, after) - self.of_answer(q, before)

    def is_contrary(self, q: int, before: Answer | None, after: Answer, old: Leaders, new: Leaders) -> bool:
        """Whether a change leans one way while the grade goes the other."""
        return bool(old and new and self.of_change(q, before, after) * (np.mean(old) - np.mean(new)) < 0)

"""On a ranked scale, which answers lead towards which end."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kbshell.model.definition import Form
from kbshell.model.descriptions import References
from kbshell.model.outcome import Leaders
from kbshell.model.questions import Answer, Question
from kbshell.model.rows import Examples, Floats, Ints
from kbshell.model.words import DONT_KNOW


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
    """Per question and state, from 1 for an answer that goes with the first grade to -1 for the last. It is NaN for an
    option that has no order, and that no reference names."""

    questions: Sequence[Question]
    by_state: Sequence[Floats]

    @classmethod
    def none(cls, questions: Sequence[Question]) -> Leanings:
        return cls(questions, [np.zeros(question.state_count) for question in questions])

    @classmethod
    def of(cls, form: Form, references: References, examples: Examples) -> Leanings:
        """Answers with an order follow their trend among the `examples`, and others the grades that name them."""
        questions, found = form.questions, cls.none(form.questions)
        heights = np.linspace(1, -1, len(form.categories))[references.categories]
        named = references.rows.blocks(questions, lambda q, cell: cell.states(questions[q]) & cell.needed)
        for q, (question, leaning) in enumerate(zip(questions, found.by_state, strict=True)):
            if question.ladder:
                ladder = favourable_last(question, examples.rows.states[:, q], examples.categories)
                leaning[[question.state(answer) for answer in ladder]] = np.linspace(-1, 1, len(ladder))
            else:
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

    def is_contrary(self, q: int, before: Answer | None, after: Answer, old: Leaders, new: Leaders) -> bool:
        """Whether a change leans one way while the grade goes the other."""
        return bool(old and new and self.of_change(q, before, after) * (np.mean(old) - np.mean(new)) < 0)

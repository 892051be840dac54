"""How often each answer was seen among the cases of each category."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kbshell.model.questions import Question
from kbshell.model.rows import Examples, Ints

CROWD = 5
"""Nothing is shown of fewer cases than this, since it would point to individuals. Five is the usual smallest cell in
published statistics."""


@dataclass(frozen=True, eq=False)
class Tallies:
    """`seen` has a row per slot and a column per category, and `cases` the size of each category. A count below CROWD
    is kept as 0."""

    seen: Ints
    cases: Ints

    @classmethod
    def of(cls, questions: Sequence[Question], cases: Examples, categories: int) -> Tallies:
        seen = np.concatenate(
            [
                np.bincount(
                    states.astype(np.intp) * categories + cases.categories, minlength=q.state_count * categories
                )
                for q, states in zip(questions, cases.rows.states.T, strict=True)
            ]
        ).reshape(-1, categories)
        sizes = np.bincount(cases.categories, minlength=categories)
        return cls(seen * (seen >= CROWD), sizes * (sizes >= CROWD))

"""What other answers would give."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from kbshell.model.outcome import Leaders, Outcome
from kbshell.model.questions import OPEN, Answer
from kbshell.model.rows import Answers
from kbshell.model.system import System
from kbshell.model.words import DONT_KNOW
from kbshell.reasoning.asking import Position
from kbshell.reasoning.forcing import Claim

_WORTH_NAMING = 0.1
"""The share of likely ways to finish from which a result is named."""
_MOST_TRIED = 4
"""A budget: the questions that are tried in looking for a turning point."""


@dataclass(frozen=True)
class WhatIf(Outcome):
    """The result under one change. If that isn't settled, it `depends_on` an unasked question, and `could_be` has the
    likely results, or with no scores all that are possible. None stands for no verdict.

    It isn't `proved` to be unsettled if the search gave up before it found two results. It is a `quirk` of the scores
    if the grade moves against the way that the answer leans. `parts` has the new grade of each part that moves.
    """

    question: str
    answer: Answer
    depends_on: str | None = None
    proved: bool = True
    could_be: list[str | None] = field(default_factory=list)
    quirk: bool = False
    parts: dict[str, str | None] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Changes:
    """Of single answers, from these `answers` and their `outcome`."""

    system: System
    answers: Answers
    outcome: Leaders

    def one(self, q: int, answer: Answer) -> WhatIf:
        system = self.system
        position = Position(system, system.row(self.answers).with_answer(q, system.questions[q], answer))
        found = self._giving(q, answer, position.settled or ())
        if position.settled is not None:
            return found
        needed = position.next_question("settled")
        depends_on = None if needed is None else system.questions[needed].id
        return replace(found, depends_on=depends_on, proved=not position.settling.gave_up, could_be=could_be(position))

    def unsettling(self, questions: Iterable[int]) -> Iterator[WhatIf]:
        """Every change to one of these, if it was answered, after which the outcome is no longer certain."""
        system, answers = self.system, self.answers
        row = system.row(answers)
        changes = [
            (q, other)
            for q in questions
            if answers[q] is not None
            for other in system.domains[q]
            if other != answers[q]
        ]
        rows = row.take(np.zeros(len(changes), np.intp))
        for i, (q, other) in enumerate(changes):
            rows.put(slice(i, i + 1), q, system.questions[q], other)
        decision = None if OPEN in row.states or not changes else system.decide(rows)
        for i, (q, other) in enumerate(changes):
            if decision is None and not Claim(system, self.outcome).test(rows.at(i)).plans:
                yield self.one(q, other)
            elif decision is not None and decision.leading(i) != self.outcome:
                yield self._giving(q, other, decision.leading(i))

    def breaking_a_tie(self) -> list[WhatIf]:
        """Real answers that give one of the tied. Don't-knows are tried first, and then what sways them most."""
        assert self.system.scorecard
        card = self.system.scorecard.leads(self.outcome[0], list(self.outcome))
        sway = {q: int(np.ptp(card.points_by_state(q), axis=0).max()) for q in self._answered}
        order = sorted(sway, key=lambda q: (not sway[q], self.answers[q] != DONT_KNOW, -sway[q]))
        tied = self.system.form.outcome(self.outcome).leaders
        found = [each for each in self._to_real_answers(order[:_MOST_TRIED]) if each.category in tied]
        return [each for each in found if not each.quirk] or found

    def giving_a_verdict(self, questions: Sequence[int]) -> list[WhatIf]:
        """Among the last of these questions, which in a key are the most particular."""
        found = self._to_real_answers(questions[-_MOST_TRIED:])
        return [each for each in found if each.leaders or any(each.could_be)]

    @property
    def _answered(self) -> dict[int, Answer]:
        return {q: answer for q, answer in enumerate(self.answers) if answer is not None}

    def _to_real_answers(self, questions: Iterable[int]) -> Iterator[WhatIf]:
        return (each for each in self.unsettling(questions) if each.answer != DONT_KNOW)

    def _giving(self, q: int, answer: Answer, leaders: Leaders) -> WhatIf:
        system = self.system
        quirk = system.scorecard is not None and system.is_contrary(q, self.answers[q], answer, self.outcome, leaders)
        return WhatIf(**vars(system.form.outcome(leaders)), question=system.questions[q].id, answer=answer, quirk=quirk)


def could_be(position: Position) -> list[str | None]:
    names = position.system.categories
    if not position.system.scorecard:
        return list(compress(names, position.prospects.results.possibly[0, :-1])) or [None]
    forecast = position.forecast
    likely = forecast.outcomes[: max(1, int((forecast.shares >= _WORTH_NAMING).sum()))]
    return list(dict.fromkeys(None if c is None else names[c] for leaders in likely for c in leaders or (None,)))

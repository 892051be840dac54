"""Real answers to put in place of don't-knows."""

from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import numpy as np

from kbshell.model.fitting import Sieve
from kbshell.model.questions import Answer, Question
from kbshell.model.rows import Flags, Ints, Rows
from kbshell.model.situation import Logic

_MAGNITUDES = np.geomspace(0.01, 1e6, 140)
"""Numbers to try where nothing says how large one may be. Each is about a seventh more than the last."""
_BETWEEN_LIMITS = 50


@dataclass(frozen=True, eq=False)
class Guesses:
    """Each question's real answers. For a number that rules do arithmetic on, they are only a wide choice."""

    logic: Logic

    @cached_property
    def sizes(self) -> Ints:
        return np.array(list(map(len, self._answers)))

    def with_picks(self, rows: Rows, i: Ints, q: Ints, picks: Ints) -> Rows:
        """Give each row `i` the picked answer to its question `q`, in place."""
        rows.states[i, q] = self._table.states[picks, q]
        for number, values in rows.numbers.items():
            values[i[q == number]] = self._table.numbers[number][picks[q == number]]
        return rows

    def at_random(self, rows: Rows, unfilled: Flags, times: int) -> Rows:
        """This many guesses for each row in turn, which depend on that row alone. Each second one differs from the one
        before in every answer that it can."""
        source, turn = np.divmod(np.arange(len(rows) * times), times)
        i, q = np.nonzero(unfilled[source])
        seeds = (rows.states @ self._salts)[source] + turn // 2 * self._salts[0]
        mixed = (seeds[i] * self._salts[q]) >> 32
        return self.with_picks(rows.take(source), i, q, (mixed + turn[i]) % self.sizes[q])

    def fitting(self, rows: Rows, unfilled: Flags, fit: Sieve, references: Ints) -> Rows:
        """A guess for each row that meets its reference as far as it can."""
        guessed = self.at_random(rows, unfilled, 1)
        examples = fit.examples[references]
        unmet = unfilled & ~fit.accepts[references[:, None], fit.offsets[:-1] + guessed.states] & (examples > 0)
        guessed.states[unmet] = examples[unmet]
        for q, values in guessed.numbers.items():
            values[unmet[:, q]] = self.logic.form.questions[q].numbers_by_state[examples[unmet[:, q], q]]
        return guessed

    @cached_property
    def _answers(self) -> list[tuple[Answer, ...]]:
        questions, computed = self.logic.form.questions, self.logic.rules.computed
        return [
            (*domain[:-1], *(_spread(questions[q]) if q in computed else ()))
            for q, domain in enumerate(self.logic.domains)
        ]

    @cached_property
    def _table(self) -> Rows:
        return Rows.of(self.logic.form.questions, list(zip_longest(*self._answers)))

    @cached_property
    def _salts(self) -> Ints:
        return np.random.default_rng(0).integers(2**62, size=len(self.sizes)) * 2 + 1


def _spread(question: Question) -> list[float]:
    if question.min is not None and question.max is not None:
        return list(np.linspace(question.min, question.max, _BETWEEN_LIMITS).tolist())
    return list(filter(question.limits.holds, [*(-_MAGNITUDES[::10]).tolist(), *_MAGNITUDES.tolist()]))

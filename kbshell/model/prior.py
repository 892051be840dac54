"""What respondents are expected to answer.

A respondent is taken to be one of the examples, with some answers drawn afresh: from its category's answers, or from
anyone's. How many differs from one respondent to the next, so unusual answers make all the rest less certain.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from kbshell.model.questions import OPEN, UNKNOWN, Question
from kbshell.model.rows import Examples, Floats, Ints, Rows, thinned

LEVELS = np.array(
    [(0, 0.005), (0.05, 0.02), (0.2, 0.02), (0.5, 0.03), (0.9, 0.05), (0, 0.1), (0.3, 0.2), (0, 0.5), (0, 1)]
)
"""The shares of answers drawn from the category and from anyone."""

USUAL = np.array([0.25, 0.25, 0.04, 0.02, 0.02, 0.27, 0.1, 0.04, 0.01])
"""How many respondents are at each level, where no cases tell. Set by trial, so that quick mode's estimate holds on
the tables of docs/benchmarks.md."""
_PROBES = 100
_WORK = 4_000_000
"""Budgets for fitting the levels: the examples that are predicted, and those times all the examples' answers."""


@dataclass(frozen=True, eq=False)
class Prior:
    """`own` and `anyone` hold the chance of each question's states, per category and in all."""

    examples: Examples
    own: Floats
    anyone: Floats
    levels: Floats

    @classmethod
    def of(cls, questions: Sequence[Question], examples: Examples) -> "Prior":
        sizes = np.array([question.state_count for question in questions])
        even = (np.arange(sizes.max()) < sizes[:, None]) * np.where(np.arange(sizes.max()) == UNKNOWN, 0.1, 1.0)
        even = even / even.sum(axis=1, keepdims=True)
        counts = np.zeros((examples.categories.max(initial=0) + 1, *even.shape))
        np.add.at(counts, (examples.categories[:, None], np.arange(len(sizes)), examples.rows.states), 1)
        anyone = 0.8 * (counts.sum(axis=0) + even) / (len(examples) + 1) + 0.2 * even
        own = (counts + 0.3 * anyone) / (counts.sum(axis=2, keepdims=True) + 0.3)
        return cls(examples, own, anyone, USUAL if len(examples) else np.eye(len(LEVELS))[-1])

    def fitted(self) -> "Prior":
        """With the levels that best predict each of some examples from the others."""
        states, n = self.examples.rows.states, len(self.examples)
        sizes = np.bincount(self.examples.categories)
        probes = np.flatnonzero(sizes[self.examples.categories] >= 3)
        if len(probes) < 20:
            return self
        most = int(np.clip(_WORK // states.size, 20, _PROBES))
        fits = []
        for i in probes[thinned(len(probes), most)]:
            chances = self.log_chances(states[i])
            chances[:, i] = -np.inf
            fits.append(np.exp(chances - chances.max()).sum(axis=1) / n)
        levels = self.levels
        for _ in range(20):
            shares = fits * levels
            levels = 0.95 * (shares / shares.sum(axis=1, keepdims=True)).mean(axis=0) + 0.05 * USUAL
        return replace(self, levels=levels)

    def log_chances(self, states: Ints) -> Floats:
        """Of the given answers, for each level and example."""
        asked = np.flatnonzero(states != OPEN)
        drawn = (
            LEVELS[:, :1, None] * self.own[:, asked, states[asked]]
            + LEVELS[:, 1:, None] * self.anyone[asked, states[asked]]
        )
        bonus = np.log1p((1 - LEVELS.sum(axis=1))[:, None, None] / drawn).astype(np.float32)
        same = (self.examples.rows.states[:, asked] == states[asked]).astype(np.float32)
        categories = self.examples.categories
        chances: Floats = np.log(drawn).sum(axis=2)[:, categories]
        starts = np.flatnonzero(np.diff(categories, prepend=-1, append=-1)).tolist()
        for start, stop in pairwise(starts):
            chances[:, start:stop] += bonus[:, categories[start]] @ same[start:stop].T
        return chances

    def completions(self, questions: Sequence[Question], row: Rows, count: int) -> Rows:
        """Likely ways to finish a single row. The same answers always give the same ones."""
        random, given = np.random.default_rng(0), row.states[0]
        examples, sources = self.examples, np.zeros(count, np.intp)
        if len(examples):
            chances = self.log_chances(given) + np.log(self.levels)[:, None]
            total = np.exp(chances - chances.max()).cumsum()
            level, sources = np.divmod(
                np.searchsorted(total, (np.arange(count) + 0.5) / count * total[-1]), len(examples)
            )
            rows, categories = examples.rows.take(sources), examples.categories[sources]
        else:
            level, categories = np.full(count, len(LEVELS) - 1), sources
            rows = row.take(sources)
        roll = random.random((count, len(given)), np.float32)
        i, q = np.nonzero((roll < LEVELS.sum(axis=1)[level, None]) & (given == OPEN))
        odds = np.where((roll[i, q] < LEVELS[level[i], 0])[:, None], self.own[categories[i], q], self.anyone[q])
        rows.states[i, q] = (odds.cumsum(axis=1) < random.random((len(i), 1)) * (1 - 1e-9)).sum(axis=1)
        rows.states[:, given != OPEN] = given[given != OPEN]
        for number, values in rows.numbers.items():
            fresh = i[q == number]
            values[fresh] = questions[number].numbers_by_state[rows.states[fresh, number]]
            if given[number] != OPEN:
                values[:] = row.numbers[number][0]
        return rows

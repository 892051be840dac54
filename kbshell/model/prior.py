"""What respondents are expected to answer.

A respondent is taken to be one of the examples, with some answers drawn afresh: from its category's answers, or from
anyone's. How many differs from one respondent to the next, so unusual answers make all the rest less certain.

Where the references are descriptions, a respondent is drawn afresh from one of those. On a ranked scale, references
only mark out the grades, and respondents lie anywhere between them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

import numpy as np

from kbshell.model.cell import BLANK
from kbshell.model.chances import chances
from kbshell.model.definition import Form
from kbshell.model.descriptions import Descriptions, References
from kbshell.model.outcome import NO_CATEGORY
from kbshell.model.questions import OPEN, UNKNOWN, Question
from kbshell.model.rows import Examples, Floats, Ints, Rows, thinned

LEVELS = np.array(
    [(0, 0.005), (0.05, 0.02), (0.2, 0.02), (0.5, 0.03), (0.9, 0.05), (0, 0.1), (0.3, 0.2), (0, 0.5), (0, 1)]
)
"""The shares of answers drawn from the category and from anyone."""

USUAL = np.array([0.25, 0.25, 0.04, 0.02, 0.02, 0.27, 0.1, 0.04, 0.01])
"""How many respondents are at each level, before the cases have had their say."""
CAUTIOUS = np.array([0.01, 0.02, 0.02, 0.05, 0.05, 0.1, 0.25, 0.35, 0.15])
"""And where there are too few cases to tell. Real respondents are far less like a reference than one would think. Both
were set by trial with benchmarks/questions.py."""
DESCRIBED_LEVELS = np.array([(63 / 64, 1 / 64)])
"""A description's chances allow for exceptions already, so only a little comes from anyone."""
_STRAYING = np.array([(63 / 64, 1 / 64), (7 / 8, 1 / 8), (1 / 2, 1 / 2), (0, 1)])
_STRAYERS = np.array([0.25, 0.35, 0.3, 0.1])
"""The levels, and how many are at each, where the descriptions don't say how often their signs hold."""
_DONT_KNOW = 0.01
"""How often any respondent doesn't know. It is the same under every description, and so says nothing of them."""

Basis = Literal["cases", "frequencies", "assumption"]
"""What tells how respondents vary."""

_PROBES = 100
_WORK = 4_000_000
"""Budgets for fitting the levels: the examples that are predicted, and those times all the examples' answers."""


@dataclass(frozen=True, eq=False)
class Prior:
    """`own` and `anyone` hold the chance of each question's states, per category and in all.

    `levels` says how many respondents are at each of the levels of `noise`, and `weights` how common each example is.
    """

    examples: Examples
    own: Floats
    anyone: Floats
    levels: Floats
    noise: Floats = field(default_factory=lambda: LEVELS)
    weights: Floats = field(default_factory=lambda: np.ones(1))
    basis: Basis = "assumption"

    @classmethod
    def of(cls, questions: Sequence[Question], examples: Examples) -> Prior:
        sizes = np.array([question.state_count for question in questions])
        even = (np.arange(sizes.max()) < sizes[:, None]) * np.where(np.arange(sizes.max()) == UNKNOWN, 0.1, 1.0)
        even = even / even.sum(axis=1, keepdims=True)
        counts = np.zeros((examples.categories.max(initial=0) + 1, *even.shape))
        np.add.at(counts, (examples.categories[:, None], np.arange(len(sizes)), examples.rows.states), 1)
        anyone = 0.8 * (counts.sum(axis=0) + even) / (len(examples) + 1) + 0.2 * even
        own = (counts + 0.3 * anyone) / (counts.sum(axis=2, keepdims=True) + 0.3)
        return cls(examples, own, anyone, CAUTIOUS if len(examples) else np.eye(len(LEVELS))[-1])

    @classmethod
    def described(cls, form: Form, references: References, cases: Examples) -> Prior:
        """Each description is a category of its own here. So are each category's cases, and having nothing wrong."""
        questions, categories = form.questions, references.categories.tolist()
        descriptions = references.rows
        if questions.normals:
            descriptions = Descriptions.joined(
                [descriptions, Descriptions.of(len(questions), [[BLANK] * len(questions)])]
            )
            categories.append(NO_CATEGORY)
        observed = cls.of(questions, cases)
        own = np.zeros((len(descriptions), *observed.anyone.shape), np.float32)
        for q, block in enumerate(chances(form, descriptions)):
            own[:, q, : block.shape[1]] = block * (1 - _DONT_KNOW)
        if form.strict:  # What a key leaves blank often can't be seen.
            blank = descriptions.each(lambda _, cell: cell == BLANK)
            own[blank] /= 2
            own[blank, UNKNOWN] += 1 / 2
        own[:, :, UNKNOWN] += _DONT_KNOW
        with_cases = np.unique(cases.categories)
        own = np.vstack([own, observed.own[with_cases]])
        _, which, counts = np.unique([*categories, *with_cases], return_inverse=True, return_counts=True)
        examples = Examples.unnamed(Rows.of_states(questions, own.argmax(axis=2).astype(np.int16)), np.arange(len(own)))
        stated = cls(examples, own, own.mean(axis=0), np.ones(1), DESCRIBED_LEVELS, 1 / counts[which], "frequencies")
        if form.strict or references.rows.state_frequencies:
            return stated
        return replace(stated, noise=_STRAYING, levels=_STRAYERS, basis="assumption")

    @classmethod
    def even(cls, questions: Sequence[Question]) -> Prior:
        """Any real answer is as likely as another. For half of the respondents, so is don't know."""
        sizes = np.array([question.state_count for question in questions])
        own = np.stack([np.arange(sizes.max()) < sizes[:, None]] * 2).astype(float)
        own[0, :, UNKNOWN] = _DONT_KNOW
        own /= own.sum(axis=2, keepdims=True)
        examples = Examples.unnamed(Rows.of_states(questions, np.ones((2, len(sizes)), np.int16)), [0, 1])
        return cls(examples, own, own.mean(axis=0), np.ones(1), DESCRIBED_LEVELS)

    def fitted(self) -> Prior:
        """With the levels that best predict each of some examples from the others."""
        states, n = self.examples.rows.states, len(self.examples)
        sizes = np.bincount(self.examples.categories)
        probes = np.flatnonzero(sizes[self.examples.categories] >= 3)
        most = int(np.clip(_WORK // states.size, 20, _PROBES))
        fits = []
        for i in probes[thinned(len(probes), most)]:
            likelihoods = self.log_chances(states[i])
            likelihoods[:, i] = -np.inf
            fits.append(np.exp(likelihoods - likelihoods.max()).sum(axis=1) / n)
        levels = USUAL
        for _ in range(20):
            shares = np.array(fits) * levels
            levels = 0.95 * (shares / shares.sum(axis=1, keepdims=True)).mean(axis=0) + 0.05 * USUAL
        return replace(self, levels=levels, basis="cases")

    def log_chances(self, states: Ints) -> Floats:
        """Of the given answers, for each level and example."""
        asked = np.flatnonzero(states != OPEN)
        drawn = (
            self.noise[:, :1, None] * self.own[:, asked, states[asked]]
            + self.noise[:, 1:, None] * self.anyone[asked, states[asked]]
        )
        categories, copied = self.examples.categories, 1 - self.noise.sum(axis=1)
        likelihoods: Floats = np.log(drawn).sum(axis=2)[:, categories] + np.log(self.weights)
        if not copied.any():
            return likelihoods
        bonus = np.log1p(copied[:, None, None] / drawn).astype(np.float32)
        same = (self.examples.rows.states[:, asked] == states[asked]).astype(np.float32)
        starts = np.flatnonzero(np.diff(categories, prepend=-1, append=-1)).tolist()
        for start, stop in pairwise(starts):
            likelihoods[:, start:stop] += bonus[:, categories[start]] @ same[start:stop].T
        return likelihoods

    def completions(self, questions: Sequence[Question], row: Rows, count: int) -> Rows:
        """Likely ways to finish a single row. The same answers always give the same ones."""
        random, given = np.random.default_rng(0), row.states[0]
        examples, sources = self.examples, np.zeros(count, np.intp)
        if len(examples):
            likelihoods = self.log_chances(given) + np.log(self.levels)[:, None]
            total = np.exp(likelihoods - likelihoods.max()).cumsum()
            level, sources = np.divmod(
                np.searchsorted(total, (np.arange(count) + 0.5) / count * total[-1]), len(examples)
            )
            rows, categories = examples.rows.take(sources), examples.categories[sources]
        else:
            level, categories = np.full(count, len(LEVELS) - 1), sources
            rows = row.take(sources)
        roll = random.random((count, len(given)), np.float32)
        i, q = np.nonzero((roll < self.noise.sum(axis=1)[level, None]) & (given == OPEN))
        odds = np.where((roll[i, q] < self.noise[level[i], 0])[:, None], self.own[categories[i], q], self.anyone[q])
        rows.states[i, q] = (odds.cumsum(axis=1) < random.random((len(i), 1)) * (1 - 1e-9)).sum(axis=1)
        rows.states[:, given != OPEN] = given[given != OPEN]
        for number, values in rows.numbers.items():
            fresh = i[q == number]
            values[fresh] = questions[number].numbers_by_state[rows.states[fresh, number]]
            if given[number] != OPEN:
                values[:] = row.numbers[number][0]
        return rows

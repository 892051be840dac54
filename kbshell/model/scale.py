"""A scale: which of its ends is the best, and in which direction each question's answers get better."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbshell.model.cell import Cell
from kbshell.model.definition import Definition, Form
from kbshell.model.descriptions import References
from kbshell.model.outcome import Leaders
from kbshell.model.points import points_by_state
from kbshell.model.questions import UNKNOWN, Answer, Question
from kbshell.model.rows import Examples, Flags, Floats, Ints
from kbshell.model.word_orders import better_by_name
from kbshell.model.words import DONT_KNOW

_CLEAR = 3
"""The standard errors by which grades must both rise and fall along a question's answers, for it to have no
direction."""


@dataclass(frozen=True)
class Scale:
    """Of `count` grades. A question's direction is 1 if its answers get better up its ladder, -1 if down, and 0 if
    they have no order or are best in the middle. A grade's *level* is 0 for the worst."""

    count: int
    best_is_last: bool
    directions: tuple[int, ...]

    @classmethod
    def of(cls, form: Form, references: References, cases: Examples, by_points: bool = False) -> Scale:
        """What kb.toml doesn't state follows from the points, or from the grades that the answers go with."""
        trends = [
            _trend_of_points(question) if by_points else _trend(form, q, references, cases)
            for q, question in enumerate(form.questions)
        ]
        best_is_last = _best_is_last(form, trends)
        inferred = (trend if best_is_last else -trend for trend in trends)
        directions = (question.direction or own for question, own in zip(form.questions, inferred, strict=True))
        return cls(len(form.categories), best_is_last, tuple(directions))

    @cached_property
    def levels(self) -> Ints:
        """Of each grade. It also gives the grade of each level."""
        return np.arange(self.count)[:: 1 if self.best_is_last else -1]

    @property
    def best(self) -> int:
        return int(self.levels[-1])

    @property
    def worst(self) -> int:
        return int(self.levels[0])

    def above(self, grade: int) -> list[int]:
        """The better grades, the nearest first."""
        return list(self.levels[self.levels[grade] + 1 :].tolist())

    def rise(self, old: Leaders, new: Leaders) -> float:
        """In levels, from one outcome to another."""
        return float(self.levels.take(new).mean() - self.levels.take(old).mean())

    def levels_of(self, grades: Ints) -> Floats:
        """NaN for NO_CATEGORY."""
        return np.asarray(np.append(self.levels, np.nan).take(grades))

    def ladder(self, q: int, question: Question) -> tuple[Answer, ...]:
        """A question's answers from the worst to the best, or none if it has no direction."""
        return question.ladder[:: self.directions[q]] if self.directions[q] else ()

    def rungs(self, q: int, question: Question) -> list[int]:
        """The states of its real answers, in that order."""
        return [question.state(answer) for answer in self.ladder(q, question) if answer != DONT_KNOW]

    def order(self, q: int, question: Question) -> Flags:
        """For each two states, whether the second is at least as good as the first. All that is known of don't know is
        that it lies between the worst and the best."""
        order = np.eye(question.state_count, dtype=bool)
        if rungs := self.rungs(q, question):
            order[np.ix_(rungs, rungs)] = np.tri(len(rungs), dtype=bool).T
            order[rungs[0], UNKNOWN] = order[UNKNOWN, rungs[-1]] = True
        return order


def scale_of(definition: Definition) -> Scale | None:
    """Points always make one."""
    form, by_points = definition.form, definition.is_by_points
    return (
        Scale.of(form, definition.references, definition.cases, by_points)
        if form.categories.ranked or by_points
        else None
    )


def _best_is_last(form: Form, trends: list[int]) -> bool:
    """By `best`; or by the grades' names; or if every stated `better` goes with the later grades."""
    names = form.categories
    if names.best:
        return names.best == names[-1]
    if by_name := better_by_name(names[0], names[-1]):
        return by_name > 0
    return {question.direction * trend for question, trend in zip(form.questions, trends, strict=True)} - {0} == {1}


def _trend_of_points(question: Question) -> int:
    real = [question.state(answer) for answer in question.ladder if answer != DONT_KNOW]
    steps = np.diff(points_by_state(question)[real])
    return int((steps > 0).any()) - int((steps < 0).any())


def _trend(form: Form, q: int, references: References, cases: Examples) -> int:
    """1 if a question's higher answers go with later grades, -1 if with earlier ones, and 0 if with neither."""
    question = form.questions[q]
    if len(question.ladder) < 2:
        return 0
    heights = np.full(question.state_count, np.nan)
    heights[[question.state(answer) for answer in question.ladder]] = np.linspace(-1, 1, len(question.ladder))
    cells, which = references.rows.columns[q]
    observed = heights[cases.rows.states[:, q]]
    if any(_skips_the_middle(question, cell) for cell in cells) or _turns(observed, cases.categories):
        return 0
    said = np.array([_height(question, cell, heights) for cell in cells], float)[which]
    height, grade = np.concatenate([said, observed]), np.concatenate([references.categories, cases.categories])
    known = ~np.isnan(height)
    trend = height[known] @ (grade[known] - grade[known].mean()) if known.any() else 0
    if not round(trend, 6) and not known.all():  # Only one answer is spoken of, so its grade's side of the scale tells.
        trend = height[known] @ (grade[known] - (len(form.categories) - 1) / 2)
    return int(np.sign(round(trend, 6)))


def _height(question: Question, cell: Cell, heights: Floats) -> float:
    named = heights[cell.states(question) & ~np.isnan(heights)]
    return float(named.mean()) if len(named) and cell.frequency != "rarely" else np.nan


def _skips_the_middle(question: Question, cell: Cell) -> bool:
    named = np.flatnonzero(cell.states(question)[1:])
    return cell.needed and bool((np.diff(named) > 1).any())


def _turns(heights: Floats, grades: Ints) -> bool:
    """Whether the cases' grades clearly both rise and fall along these answers."""
    known = ~np.isnan(heights)
    if not known.any():
        return False
    _, rung, counts = np.unique(heights[known], return_inverse=True, return_counts=True)
    means = np.bincount(rung, grades[known]) / counts
    errors = max(grades.std(), 0.1) * np.sqrt(1 / counts + 1 / counts[:, None])
    rises = np.triu((means - means[:, None]) / errors)
    return bool(rises.max() > _CLEAR and rises.min() < -_CLEAR)

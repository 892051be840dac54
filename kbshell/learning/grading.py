"""The `graded` method: a scorecard that keeps the references' limits, and in which no better answer lowers a grade."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kbshell.learning.calibration import ENOUGH_FOR_CHANCES, sharpness_on
from kbshell.learning.cut_card import LEVEL, CutCard
from kbshell.learning.lesson import Lesson
from kbshell.learning.ordinal import PASSES, ROUNDS, Combination, Cuts, corrected, telling
from kbshell.model.definition import Definition
from kbshell.model.grade_limits import GradeLimits
from kbshell.model.questions import UNKNOWN, Question
from kbshell.model.rows import Flags, Floats, Ints, canonical_order
from kbshell.model.scale import Scale
from kbshell.model.scorecard import Scorecard, slot_offsets
from kbshell.model.situation import applying

_MOST_INPUTS = 2_000_000
_MOST_COMBINED = 400
"""Budgets: the cases times their inputs; and the inputs among which combinations are sought."""


class _Input(NamedTuple):
    """It is 1 where a question has one of these states. A step up a ladder has all from there on."""

    question: int
    states: list[int]


def train_graded(definition: Definition, limits: GradeLimits) -> tuple[Scorecard, Sequence[int]]:
    """And the corrections of each pass. References with priorities bind by fitting, and so set no limits."""
    lesson = _lesson(definition, limits)
    curve: Sequence[int]
    defaults = limits.levels[limits.is_default]
    if len(defaults) and not len(definition.cases):
        card, curve = _constant(definition.form.questions, limits.scale, int(defaults.min())), ()
    else:
        card, curve = _learned(lesson, limits.scale)
    for limit in () if definition.references.rows.has_priorities else limits.in_order():
        card.keep(limit)
    scorecard, cases = card.scorecard(limits.scale), lesson.take(~lesson.binding)
    if len(cases.states) >= ENOUGH_FOR_CHANCES:  # So few weights can't learn the cases by heart.
        by_grade = replace(cases, categories=limits.scale.levels[cases.categories])
        scorecard = replace(scorecard, sharpness=sharpness_on(scorecard, by_grade, len(cases.states)))
    return scorecard, curve


def _lesson(definition: Definition, limits: GradeLimits) -> Lesson:
    """Its categories are levels. A reference comes up as its worst and its best answers, if it speaks of most."""
    questions, cases = definition.form.questions, definition.cases
    taught = limits.describes & (2 * definition.references.rows.needed.sum(axis=1) > len(questions))
    corners = [corner[taught] for corner in limits.corners(if_unsaid=False)]
    states = np.vstack([*corners, applying(questions, cases.rows).states])
    levels = np.concatenate([limits.levels[taught], limits.levels[taught], limits.scale.levels[cases.categories]])
    binding = np.arange(len(states)) < 2 * taught.sum()
    order = canonical_order(states, 2 * levels + ~binding)
    room = _MOST_INPUTS // int(slot_offsets(questions)[-1])
    order = order[binding[order] | (np.random.default_rng(definition.method.seed).permutation(len(order)) < room)]
    return Lesson(questions, states, levels, binding, limits.scale.count, definition.method).take(order)


def _constant(questions: Sequence[Question], scale: Scale, level: int) -> CutCard:
    offsets, cuts = slot_offsets(questions), np.arange(scale.count - 1)
    return CutCard(offsets, np.zeros((offsets[-1], len(cuts)), np.int64), (level - cuts) * LEVEL - LEVEL // 2)


def _learned(lesson: Lesson, scale: Scale) -> tuple[CutCard, tuple[int, ...]]:
    """A question of which no example speaks counts for nothing."""
    questions, offsets = lesson.questions, slot_offsets(lesson.questions)
    spoken_of = (lesson.states != UNKNOWN).any(axis=0) | (not len(lesson.states))
    inputs = [each for q in np.flatnonzero(spoken_of).tolist() for each in _inputs(q, questions[q], scale)]
    owners = np.array([each.question for each in inputs], np.intp)
    is_step = np.array(scale.directions, bool)[owners]
    if not is_step.any() and not (inputs and len(lesson.states)):
        return _constant(questions, scale, (scale.count - 1) // 2), ()
    table = np.zeros((offsets[-1], len(inputs)))
    for i, (q, states) in enumerate(inputs):
        table[offsets[q] + np.array(states), i] = 1
        table[offsets[q] + UNKNOWN, i] = len(states) / len(questions[q].options)
    model = _equal_weights(lesson, scale, np.unique(owners).tolist())
    terms: list[Combination] = []
    if len(lesson.states):
        x = table[offsets[owners] + lesson.states[:, owners], np.arange(len(inputs))]
        model, terms = _with_terms(model, x, lesson, is_step, owners)
    weights = np.rint(model.weights * LEVEL)
    card = CutCard(
        offsets, (table @ weights[: len(inputs)]).astype(np.int64), np.rint(model.bias * LEVEL).astype(np.int64)
    )
    for term, points in zip(terms, weights[len(inputs) :].astype(np.int64), strict=True):
        zone = np.ones(offsets[-1], bool)
        for i in term.steps:
            own = slice(offsets[owners[i]], offsets[owners[i] + 1])
            zone[own] = table[own, i] == term.reached
        card.add(zone, points if term.reached else -points)
    return card, model.curve


def _inputs(q: int, question: Question, scale: Scale) -> list[_Input]:
    if rungs := scale.rungs(q, question):
        return [_Input(q, rungs[start:]) for start in range(1, len(rungs))]
    return [_Input(q, [state]) for state in question.real_states]


def _equal_weights(lesson: Lesson, scale: Scale, questions: list[int]) -> Cuts:
    """The level is the mean of the answers' heights, each from 0 to 1. Options with no direction are as high as the
    levels of the examples that have them."""

    def heights(q: int) -> Floats:
        question, states = lesson.questions[q], lesson.states[:, q]
        if steps := scale.rungs(q, question)[1:]:
            return np.full(len(steps), 1 / len(steps))
        counts = np.bincount(states, minlength=question.state_count)[1:]
        means = np.bincount(states, lesson.categories, question.state_count)[1:] / counts.clip(1)
        if not counts.any() or not np.ptp(seen := means[counts > 0]):
            return np.zeros(len(counts))
        return np.where(counts > 0, (means - seen.min()) / np.ptp(seen), 0.5)

    each, cuts = list(map(heights, questions)), np.arange(scale.count - 1)
    shares = np.concatenate(each) / max(1, sum(map(np.any, each)))
    return Cuts(np.outer(shares, np.full(len(cuts), len(cuts))), -0.5 - cuts)


def _with_terms(start: Cuts, x: Floats, lesson: Lesson, is_step: Flags, owners: Ints) -> tuple[Cuts, list[Combination]]:
    """Combinations of answers are added while the cases show a clear need."""
    may_join = np.outer(is_step, is_step) & (owners[:, None] != owners)
    rounds = ROUNDS if not lesson.binding.all() and len(owners) <= _MOST_COMBINED else 0
    terms: list[Combination] = []
    for round_ in range(rounds + 1):
        inputs = np.column_stack([x, *(term.inputs(x) for term in terms)])
        wider = replace(start, weights=np.pad(start.weights, ((0, len(terms)), (0, 0))))
        signed = np.pad(~is_step, (0, len(terms)))
        model = corrected(wider, inputs, lesson.categories, signed, lesson.method.passes or PASSES)
        if round_ == rounds or not (fresh := telling(x, model.shortfalls(inputs, lesson.categories), may_join, terms)):
            break
        terms += fresh
    return model, terms


def off_scale(limits: GradeLimits, card: Scorecard) -> list[int]:
    """The positions of the references that never get their grade, since others with better answers have a worse one."""
    worst, best = (limits.scale.levels[card.scores(states).argmax(axis=1)] for states in limits.corners())
    return list(np.flatnonzero(limits.describes & ((best < limits.levels) | (worst > limits.levels))).tolist())

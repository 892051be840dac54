"""From a knowledge base's examples to its scorecard, by the method that it names."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kbshell.learning import statistical, textbook
from kbshell.learning.classic import classic
from kbshell.learning.default import CaseMemory, train_margin
from kbshell.learning.described import HIDDEN, drawn_examples, rests_on_descriptions, train_described
from kbshell.learning.encoding import Encoding, weight_table
from kbshell.learning.grading import off_scale, train_graded
from kbshell.learning.lesson import Lesson
from kbshell.learning.linear import Linear
from kbshell.model.definition import Definition
from kbshell.model.grade_limits import GradeLimits
from kbshell.model.rows import Examples, Ints, canonical_order
from kbshell.model.scale import Scale, scale_of
from kbshell.model.scorecard import Scorecard, slot_offsets
from kbshell.model.situation import applying
from kbshell.model.training import Observer, Training

MOST_INPUTS = 60_000_000
"""Cases beyond this many inputs in all are left out of training, by a seeded draw. They take 240 MB."""


class Trained(NamedTuple):
    """Under `graded`, the scale may have lost the inferred directions that references go against."""

    card: Scorecard
    training: Training
    scale: Scale | None


def train(definition: Definition, memory: CaseMemory | None = None, observer: Observer | None = None) -> Trained:
    """Where references don't fit one scale, `margin` takes over, unless the expert has said which answers are
    better."""
    form, references, scale = definition.form, definition.references, scale_of(definition)
    name, converged = definition.method.name or ("graded" if form.categories.ranked else "margin"), True
    missed: list[int] = []
    if name == "graded":
        card, curve, missed, scale = _graded(definition, scale or Scale.of(form, references, definition.cases))
        if missed and not any(question.better for question in form.questions):
            name = "margin"
    if name != "graded":
        card, model = _train(definition, name, memory, observer)
        curve, converged = model.curve, model.converged
    with_dont_know = name == "margin" and (rests_on_descriptions(definition) or len(definition.cases) > 0)
    inputs, weights, bias = weight_table(form.questions, card, with_dont_know)
    lines, examples = [references.lines[r] for r in missed], len(references) + len(definition.cases)
    training = Training(name, list(curve), converged, inputs, weights.tolist(), bias.tolist(), lines, examples)
    return Trained(card, training, scale)


def _graded(definition: Definition, scale: Scale) -> tuple[Scorecard, Sequence[int], list[int], Scale]:
    """With the references that are missed. Where some directions are stated, the inferred ones give way to them."""
    questions, references = definition.form.questions, definition.references

    def attempt(scale: Scale) -> tuple[Scorecard, Sequence[int], list[int], Scale]:
        card, curve = train_graded(definition, limits := GradeLimits(questions, scale, references))
        return card, curve, [] if references.rows.has_priorities else off_scale(limits, card), scale

    _, _, missed, _ = first = attempt(scale)
    stated = tuple(question.direction for question in questions)
    if missed and any(stated) and stated != scale.directions:
        return min(first, attempt(replace(scale, directions=stated)), key=lambda result: len(result[2]))
    return first


def _train(
    definition: Definition, name: str, memory: CaseMemory | None, observer: Observer | None
) -> tuple[Scorecard, Linear]:
    """Train on questions, categories and rows in a canonical order, and put the card back in the author's.

    `classic` keeps the author's order of questions and categories, as the textbook does.
    """
    form, described = definition.form, rests_on_descriptions(definition)
    references, cases = definition.typical_references, definition.cases
    if described:
        references, cases = Examples.none(form.questions), drawn_examples(definition, HIDDEN if name == "margin" else 0)
    parts = (references, cases)
    categories = np.concatenate([part.categories for part in parts])
    asked, named = list(range(len(form.questions))), list(range(len(form.categories)))
    if name != "classic":
        asked.sort(key=lambda q: form.questions[q].id)
        named = sorted(np.flatnonzero(np.bincount(categories)).tolist(), key=form.categories.sort_key)
    place = np.zeros(len(form.categories), np.intp)
    place[named] = range(len(named))
    states = np.concatenate([applying(form.questions, part.rows).states for part in parts]).take(asked, axis=1)
    binding = np.arange(len(states)) < len(references)
    order = canonical_order(states, 2 * place[categories] + ~binding)
    questions = [form.questions[q] for q in asked]
    room = MOST_INPUTS // len(Encoding(questions).owners)
    if len(order) > room:
        order = order[binding[order] | (np.random.default_rng(definition.method.seed).permutation(len(order)) < room)]
    lesson = Lesson(
        questions, states.take(order, axis=0), place[categories[order]], binding[order], len(named), definition.method
    )
    if described and name == "margin":
        card, model = train_described(lesson, definition.references.rows.state_frequencies)
    else:
        card, model = _by_method(lesson, name, memory, observer)
    return _in_authors_order(card, definition, asked, named), model


def _by_method(
    lesson: Lesson, name: str, memory: CaseMemory | None, observer: Observer | None
) -> tuple[Scorecard, Linear]:
    encoding, method, y = Encoding(lesson.questions), lesson.method, lesson.categories
    if name == "classic":
        run = classic(
            encoding.whole(lesson.states), encoding.resolution, y, lesson.count, method.c, method.passes, observer
        )
        model = Linear(run.weights / run.scale, np.zeros(lesson.count), run.curve, run.converged)
        return encoding.exact_scorecard(run.weights, run.scale), model
    if name == "margin" and lesson.count > 1:
        return train_margin(lesson, memory)
    x = encoding.vectors(lesson.states)
    if name == "absolute":
        model = textbook.absolute(x, y, method.c, method.passes)
    else:
        one_step = {"discriminant": statistical.discriminant, "bayes": statistical.bayes}
        model = one_step.get(name, statistical.prototype)(x, y)
    # What all categories share says nothing about the verdict, and would only widen the ranges of scores.
    return encoding.scorecard(
        replace(model, weights=model.weights - model.weights.mean(axis=0), bias=model.bias - model.bias.mean())
    ), model


def _in_authors_order(card: Scorecard, definition: Definition, asked: list[int], named: list[int]) -> Scorecard:
    """A category with no examples gets the least points of any for each answer, so that it never wins."""
    count = len(definition.form.categories)

    def columns(points: Ints, less: int = 0) -> Ints:
        spread = np.repeat(points.min(axis=-1, keepdims=True) - less, count, axis=-1)
        spread[..., named] = points
        return spread

    blocks = dict(zip(asked, np.split(card.points, card.offsets[1:-1]), strict=True))
    return Scorecard(
        slot_offsets(definition.form.questions),
        columns(np.vstack([blocks[q] for q in sorted(blocks)])),
        columns(card.bias, less=max(1, int(np.abs(card.points).max()))),
        tuple(tuple(sorted((asked[q], state) for q, state in term)) for term in card.terms),
        columns(card.term_points),
        card.scale,
        card.sharpness,
    )

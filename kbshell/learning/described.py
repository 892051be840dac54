"""Learning from descriptions: the perceptron is trained on answer sets that are drawn from them."""

from dataclasses import replace

import numpy as np

from kbshell.learning.calibration import sharpness_on
from kbshell.learning.encoding import Encoding
from kbshell.learning.lesson import Lesson
from kbshell.learning.linear import Linear
from kbshell.learning.margin import Options, margin
from kbshell.model.chances import chances, drawn
from kbshell.model.definition import Definition
from kbshell.model.questions import UNKNOWN
from kbshell.model.rows import Examples, Floats, Rows, canonical_order, row_keys
from kbshell.model.scorecard import Scorecard, slot_offsets
from kbshell.model.situation import applying
from kbshell.model.system import System

DRAWS = 24_000
"""A budget: the answer sets that are drawn in all."""
_MOST_PER_CATEGORY = 1000
_MOST_INPUTS = 16_000_000
"""A budget of memory and time: answer sets times inputs."""
_WORTH = 20
"""A description counts for about this many complete answer sets, in telling which of the two a definition rests on."""
_MOST_REPEATS = 20
"""How often a case may come up among the drawn answer sets."""
HIDDEN = 0.5
"""The greatest share of a drawn answer set that is hidden, so that the weights learn what don't know is worth."""

# These four were set by trial with benchmarks/expert.py. Drawn answer sets are many, so they need no wide margin.
PASSES = 6
LEAD = 1
BATCH = 256
CAUTION = 0.75
"""Real signs go together, as drawn ones don't, and so prove less. A lead is worth only this much of what it seems."""


def rests_on_descriptions(definition: Definition) -> bool:
    """Whether it rests on descriptions, and not on complete answer sets with a few descriptions beside them."""
    references, plain = definition.references, definition.references.rows.is_plain
    complete = np.concatenate([references.categories[plain], definition.cases.categories])
    described = references.categories[~plain]
    return bool(len(described)) and (_WORTH * len(described) >= len(complete) or not np.isin(described, complete).all())


def drawn_examples(definition: Definition, hidden: float) -> Examples:
    """As many answer sets for each category, from its descriptions and its cases, with up to a `hidden` share of each
    turned to don't know. No order of rows, questions or categories has a bearing on them."""
    form, references, cases = definition.form, definition.references, definition.cases
    random = np.random.default_rng(definition.method.seed)
    by_id = np.argsort(list(form.questions.positions))
    present = sorted(np.union1d(references.categories, cases.categories).tolist(), key=form.categories.sort_key)
    budget = min(DRAWS, _MOST_INPUTS // int(slot_offsets(form.questions)[-1]))
    each = int(np.clip(budget // len(present), 10, _MOST_PER_CATEGORY))
    likely = chances(form, references.rows)
    said = np.hstack([likely[q] for q in by_id])  # Unlike the cells' own words, this stays when an option is renamed.
    reference_order = np.argsort(row_keys(np.rint(1000 * said).astype(">u2")))
    case_order = canonical_order(cases.rows.states[:, by_id])
    sources, observed = [], []
    for c in present:
        own = reference_order[references.categories[reference_order] == c]
        seen = case_order[cases.categories[case_order] == c]
        from_cases = min(_MOST_REPEATS * len(seen), each * 3 // 4) if len(own) else each
        observed.append(np.resize(random.permutation(seen), from_cases))
        sources.append(np.resize(random.permutation(own), each - from_cases))
    chosen, repeated = np.concatenate(sources), np.concatenate(observed)

    def rolls(count: int) -> Floats:
        return random.random((len(by_id), count), np.float32)[np.argsort(by_id)]

    rows = drawn(form.questions, likely, chosen, rolls(len(chosen)))
    states = np.vstack([rows.states, applying(form.questions, cases.rows.take(repeated)).states])
    states[(rolls(len(states)) < hidden * random.random(len(states))).T] = UNKNOWN
    categories = np.concatenate([references.categories[chosen], cases.categories[repeated]])
    return Examples.unnamed(Rows.of_states(form.questions, states), categories)


def train_described(lesson: Lesson, with_chances: bool) -> tuple[Scorecard, Linear]:
    """Drawn answer sets are noisy by design, so there are no terms to find."""
    encoding, method = Encoding(lesson.questions, with_dont_know=True), lesson.method
    options = Options(method.c, method.passes or PASSES, method.seed, runs=1, lead=LEAD, batch=BATCH)
    model = margin(encoding.vectors(lesson.states), lesson.categories, options)
    card = encoding.scorecard(model)
    seeming = sharpness_on(card, lesson, _WORTH * lesson.count) if with_chances else ()
    return replace(card, sharpness=tuple(CAUTION * each for each in seeming)), model


def exemplars(system: System, definition: Definition) -> Examples:
    """The references as answer sets. A description gives several: those drawn from it that get its category."""
    references, plain = definition.references, definition.references.rows.is_plain
    described = references.take(np.flatnonzero(~plain))
    sources = np.repeat(np.arange(len(described)), _WORTH)
    rolls = np.random.default_rng(definition.method.seed).random((len(system.questions), len(sources)))
    rows = drawn(system.questions, chances(system.form, described.rows), sources, rolls)
    examples = Examples.like(described.take(sources), rows)
    agreeing = examples.take(np.flatnonzero(system.decide(rows).categories == examples.categories))
    return Examples.joined([definition.typical_references.take(np.flatnonzero(plain)), agreeing])

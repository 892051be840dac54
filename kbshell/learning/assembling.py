"""From a definition and its ground rules to a system."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kbshell.learning.calibration import ENOUGH_FOR_CHANCES
from kbshell.learning.default import CaseMemory
from kbshell.learning.described import rests_on_descriptions
from kbshell.learning.landmarks import in_canonical_order, reach, sampled, typical_cases, typical_example
from kbshell.learning.methods import train
from kbshell.model.definition import Definition
from kbshell.model.ground_rules import Rules
from kbshell.model.points import Points
from kbshell.model.prior import Prior
from kbshell.model.references import reference_faults
from kbshell.model.rows import Examples
from kbshell.model.scale import scale_of
from kbshell.model.system import System
from kbshell.model.training import Miss, MissCause

_MOST_EXAMPLES = 3000
"""A budget: the references, and the cases, that stand for respondents in choosing a question."""
_ENOUGH_A_CATEGORY = 5
"""It takes this many cases to show how respondents vary. With half as many, quick mode's estimate was 8 points high."""


def assemble(definition: Definition, rules: Rules, memory: CaseMemory | None = None) -> System:
    """Train on all but the references that are at fault."""
    if faulty := [i for positions, _ in reference_faults(definition) for i in positions]:
        sound = definition.references.take(np.delete(np.arange(len(definition.references)), faulty))
        definition = replace(definition, references=sound)
    form, references, cases = definition.form, in_canonical_order(definition), definition.cases
    system = System(form, None, rules, references, typical_cases(definition), by_fit=not definition.is_textbook)
    if definition.is_by_points:
        points = Points.of(form, definition.method.cuts)
        system = replace(system, scorecard=points.scorecard, points=points, scale=scale_of(definition))
    elif (len(references) or len(cases)) and not form.strict:
        card, training, scale = train(definition, memory)
        keeps_limits = training.method == "graded" and not references.rows.has_priorities
        system = replace(
            system, scorecard=card, training=training, scale=scale, by_fit=system.by_fit and not keeps_limits
        )
    else:
        system = replace(system, scale=scale_of(definition))
    system = replace(system, reach=reach(system, cases))
    return replace(system, misses=tuple(_misses(system, definition)))


def _misses(system: System, definition: Definition) -> Iterator[Miss]:
    """Of the complete answer sets, and those that are off the scale. What becomes of any other description takes a
    search, which is the check's work."""
    references = definition.references
    off_scale = system.training.off_scale if system.training and system.method == "graded" else []
    plain = definition.typical_references.take(
        np.flatnonzero(references.rows.is_plain | np.isin(references.lines, off_scale))
    )
    decision = system.decide(plain.rows)
    missed = np.flatnonzero(decision.categories != plain.categories)
    unruled = replace(system, rules=Rules()).decide(plain.rows.take(missed)).categories if len(missed) else missed
    for i, without_rules in zip(missed.tolist(), unruled.tolist(), strict=True):
        own, gets = plain.categories[i], system.form.outcome(decision.leading(i))
        cause: MissCause = "overridden" if without_rules == own else "outranked" if system.by_fit else "not learned"
        if plain.lines[i] in off_scale:
            cause = "off scale"
        yield Miss(plain.lines[i], plain.names[i], system.categories[own], gets.leaders, cause == "overridden", cause)


def with_prior(system: System, definition: Definition) -> System:
    """Add what it takes to choose questions well. Every category is among the examples, however rare."""
    references, cases = definition.typical_references, definition.cases
    are_enough = len(cases) >= max(ENOUGH_FOR_CHANCES, _ENOUGH_A_CATEGORY * len(system.categories))
    if system.scale and system.scorecard and not are_enough:
        return replace(system, prior=Prior.even(system.questions))
    if rests_on_descriptions(definition) or (len(references) and system.form.strict):
        return replace(system, prior=Prior.described(system.form, system.references, sampled(cases, _MOST_EXAMPLES)))
    unreferenced = np.setdiff1d(cases.categories, references.categories).tolist()
    of_each = Examples.joined(
        [references, *(typical_example(cases.rows.take(cases.categories == c), c) for c in unreferenced)]
    )
    examples = Examples.joined([sampled(of_each, _MOST_EXAMPLES), sampled(cases, _MOST_EXAMPLES)])
    examples = examples.take(np.argsort(examples.categories, kind="stable"))
    nameless = Examples.unnamed(examples.rows, examples.categories)
    prior = Prior.of(system.questions, nameless)
    return replace(system, prior=prior.fitted() if are_enough else prior)

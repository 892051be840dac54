"""From a definition and its ground rules to a system."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kbshell.learning.default import CaseMemory
from kbshell.learning.landmarks import landmarks, sampled, typical_example
from kbshell.learning.linear import wins
from kbshell.learning.methods import train
from kbshell.model.definition import Definition
from kbshell.model.ground_rules import Rules
from kbshell.model.prior import Prior
from kbshell.model.references import reference_faults
from kbshell.model.rows import Examples
from kbshell.model.scorecard import Scorecard
from kbshell.model.system import System
from kbshell.model.training import Miss

_MOST_EXAMPLES = 3000
"""A budget: the references, and the cases, that stand for respondents in choosing a question."""


def assemble(definition: Definition, rules: Rules, memory: CaseMemory | None = None) -> System:
    """Train on all but the references that are at fault."""
    faulty = [i for positions, _ in reference_faults(definition.form, definition.references) for i in positions]
    if faulty:
        sound = definition.references.take(np.delete(np.arange(len(definition.references)), faulty))
        definition = replace(definition, references=sound)
    system = System(definition.form, None, rules, *landmarks(definition))
    if not len(definition.references) and not len(definition.cases):
        return system
    card, training = train(definition, memory)
    system = replace(system, scorecard=card)
    return replace(system, training=replace(training, misses=list(_misses(system, card, definition.references))))


def _misses(system: System, card: Scorecard, references: Examples) -> Iterator[Miss]:
    decision = system.decide(references.rows)
    learned = wins(card.scores(references.rows.states), references.categories)
    for i in np.flatnonzero(decision.categories != references.categories).tolist():
        own, gets = system.categories[references.categories[i]], system.categories.outcome(decision.leading(i))
        yield Miss(references.lines[i], references.names[i], own, gets.leaders, overridden=bool(learned[i]))


def with_prior(system: System, definition: Definition) -> System:
    """Add what it takes to choose questions well. Every category is among the examples, however rare."""
    references, cases = definition.references, definition.cases
    unreferenced = np.setdiff1d(cases.categories, references.categories).tolist()
    of_each = Examples.joined(
        [references, *(typical_example(cases.rows.take(cases.categories == c), c) for c in unreferenced)]
    )
    examples = Examples.joined([sampled(of_each, _MOST_EXAMPLES), sampled(cases, _MOST_EXAMPLES)])
    examples = examples.take(np.argsort(examples.categories, kind="stable"))
    nameless = Examples.unnamed(examples.rows, examples.categories)
    return replace(system, prior=Prior.of(system.questions, nameless).fitted())

"""From a definition to a trained system: the slow part of loading, whose result is cached."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from kbshell.consulting.fingerprints import fingerprint
from kbshell.errors import FileError, rows_phrase
from kbshell.learning.default import CaseMemory
from kbshell.learning.landmarks import landmarks, sampled, typical_example
from kbshell.learning.linear import wins
from kbshell.learning.methods import train
from kbshell.model.definition import Definition, reference_faults
from kbshell.model.ground_rules import Rules
from kbshell.model.prior import Prior
from kbshell.model.rows import Examples
from kbshell.model.system import System
from kbshell.model.training import Miss, Trained
from kbshell.prolog.compiling import compile_rules
from kbshell.storage.folders import REFERENCES, RULES

MOST_EXAMPLES = 3000


def build(folder: Path, definition: Definition) -> Trained:
    """Check and train. `folder` is only named in messages."""
    references = definition.references
    for positions, cause in reference_faults(definition.form, references):
        raise FileError(folder / REFERENCES, cause, rows_phrase([references.lines[i] for i in positions]))
    rules = compile_rules(definition.rules, definition.form, str(folder / RULES))
    if not (len(references) or len(definition.cases) or rules.of_kind("conclude")):
        cause = "there are no references, cases or conclude rules to give a verdict from. Add one."
        raise FileError(folder / REFERENCES, cause)
    trained = with_prior(assemble(definition, rules), definition)
    return replace(trained, system=replace(trained.system, fingerprint=fingerprint(definition)))


def with_prior(trained: Trained, definition: Definition) -> Trained:
    """Add what it takes to choose questions well. Every category is among the examples, however rare."""
    system, references, cases = trained.system, definition.references, definition.cases
    typical = (
        typical_example(cases.rows.take(cases.categories == c), c)
        for c in np.setdiff1d(cases.categories, references.categories).tolist()
    )
    of_each = Examples.joined([references, *typical])
    examples = Examples.joined([sampled(of_each, MOST_EXAMPLES), sampled(cases, MOST_EXAMPLES)])
    examples = examples.take(np.argsort(examples.categories, kind="stable"))
    nameless = Examples.unnamed(examples.rows, examples.categories)
    return replace(trained, system=replace(system, prior=Prior.of(system.questions, nameless).fitted()))


def assemble(definition: Definition, rules: Rules, memory: CaseMemory | None = None) -> Trained:
    """Train on all but the references that are at fault."""
    faulty = [i for positions, _ in reference_faults(definition.form, definition.references) for i in positions]
    if faulty:
        sound = definition.references.take(np.delete(np.arange(len(definition.references)), faulty))
        definition = replace(definition, references=sound)
    references, names = definition.references, definition.form.categories
    card, training = train(definition, memory) if len(references) or len(definition.cases) else (None, None)
    system = System(definition.form, card, rules, *landmarks(definition))
    misses = []
    if card:
        decision = system.decide(references.rows)
        learned = wins(card.scores(references.rows.states), references.categories)
        for i in np.flatnonzero(decision.categories != references.categories).tolist():
            own, gets = names[references.categories[i]], [names[c] for c in decision.outcome(i)]
            misses.append(Miss(references.lines[i], references.names[i], own, gets, bool(learned[i])))
    return Trained(system, training, misses, len(references) + len(definition.cases))

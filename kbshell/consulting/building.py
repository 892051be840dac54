"""From a definition to a trained system: the slow part of loading, whose result is cached."""

from dataclasses import replace
from pathlib import Path

from kbshell.consulting.fingerprints import fingerprint
from kbshell.errors import FileError, Message, at_rows
from kbshell.learning.assembling import assemble, with_prior
from kbshell.model.definition import Definition
from kbshell.model.references import reference_faults
from kbshell.model.system import System
from kbshell.model.tallies import Tallies
from kbshell.prolog.compiling import compile_rules
from kbshell.storage.folders import REFERENCES, RULES


def build(folder: Path, definition: Definition) -> System:
    """Check and train. `folder` is only named in messages."""
    references = definition.references
    if fault := next(reference_faults(definition), None):
        positions, cause = fault
        raise FileError.caused_by(folder / REFERENCES, cause, at_rows(*(references.lines[i] for i in positions)))
    rules = compile_rules(definition.rules, definition.form, str(folder / RULES))
    if not (
        definition.is_by_points
        or definition.form.parts
        or len(references)
        or (len(definition.cases) and not definition.form.strict)
        or rules.conclusions
    ):
        nothing = FileError(folder / REFERENCES, "nothing_to_decide_from")
        has_points = any(question.points for question in definition.form.questions)
        raise nothing.advising(Message("choose_points")) if has_points else nothing
    tallies = (
        Tallies.of(definition.form.questions, definition.cases, len(definition.form.categories))
        if len(definition.cases)
        else None
    )
    system = with_prior(assemble(definition, rules), definition)
    return replace(system, fingerprint=fingerprint(definition), tallies=tallies)

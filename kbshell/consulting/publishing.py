"""What visitors, and files made to be sent, may have of a system."""

from dataclasses import replace

from kbshell.model.rows import Examples
from kbshell.model.system import System
from kbshell.prolog.compiling import without_comments


def published(system: System) -> System:
    """The same verdicts and explanations, with only those of the expert's names and notes that kb.toml publishes."""
    references, typical, rules = system.references, system.typical, system.rules
    if not system.fingerprint:  # In a snapshot of format 1, a typical case may be one person's answers.
        typical = Examples.none(system.questions)
    if "names" not in system.form.publish:
        references = replace(references, names=[""] * len(references))
    if "notes" not in system.form.publish:
        references = replace(references, notes=[""] * len(references))
        rules = replace(rules, source=without_comments(rules.source))
    parts = {id: published(part) for id, part in system.parts.items()}
    form = replace(system.form, categories=replace(system.categories, formerly=()))
    return replace(
        system, form=form, references=references, typical=typical, rules=rules, training=None, misses=(), parts=parts
    )

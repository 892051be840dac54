"""What visitors, and files made to be sent, may have of a system."""

from dataclasses import replace

from kbshell.model.system import TYPICAL, System
from kbshell.prolog.compiling import without_comments


def published(system: System) -> System:
    """The same verdicts and explanations, with only those of the expert's names and notes that kb.toml publishes."""
    marks, rules = system.landmarks, system.rules
    if not system.fingerprint:  # In a snapshot of format 1, a typical case may be one person's answers.
        marks = system.references
    if "names" not in system.form.publish:
        marks = replace(marks, names=[name if name == TYPICAL else "" for name in marks.names])
    if "notes" not in system.form.publish:
        marks = replace(marks, notes=[""] * len(marks))
        rules = replace(rules, source=without_comments(rules.source))
    return replace(system, landmarks=marks, rules=rules, training=None)

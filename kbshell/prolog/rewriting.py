"""Keeping the text of rules.pl in step when a question, a category or an option is renamed or removed."""

from contextlib import suppress
from typing import Literal, NamedTuple

from kbshell.errors import Error, FileError
from kbshell.model.conditions import AnyOf, Finding
from kbshell.model.definition import Form
from kbshell.model.ground_rules import Rules
from kbshell.prolog import engine
from kbshell.prolog.clause_text import atom
from kbshell.prolog.compiling import compile_rules

What = Literal["question", "category", "option"]


class _Mention(NamedTuple):
    """Where the name stands in the text. It is `sure` in a place that only a question, or a category, can have."""

    start: int
    end: int
    sure: bool


class _Clause(NamedTuple):
    line: int
    start: int
    end: int
    mentions: list[_Mention]


def renamed(source: str, before: Form, after: Form, what: What, old: str, new: str) -> str:
    """The rules with the new name, checked to mean what they did. Every mention is tried, and then the sure ones."""
    meaning = _meaning(compile_rules(source, before))
    mentions = [mention for clause in _clauses(source, what, old) for mention in clause.mentions]
    for chosen in (mentions, [mention for mention in mentions if mention.sure]):
        text = source
        for start, end, _ in sorted(chosen, reverse=True):
            text = text[:start] + atom(new) + text[end:]
        with suppress(FileError):
            if _meaning(compile_rules(text, after)) == meaning:
                return text
    kinds = {"question": "question_name_shared", "category": "category_name_shared", "option": "option_name_shared"}
    raise Error(kinds[what], name=old)


def without(source: str, before: Form, after: Form, what: What, name: str) -> tuple[str, list[int]]:
    """The rules with those that need the name turned into comments, and their lines. No text is lost."""
    compile_rules(source, before)
    lines: list[int] = []
    doomed = [clause for clause in _clauses(source, what, name) if any(mention.sure for mention in clause.mentions)]
    while True:
        for line, start, end, _ in reversed(doomed):
            rest_of_line = source[end:].partition("\n")[0]
            comment = "% " + source[start:end].replace("\n", "\n% ") + f"  % off since {atom(name)} was removed"
            source = source[:start] + comment + ("\n" if rest_of_line.strip() else "") + source[end:]
            lines.append(line)
        try:
            compile_rules(source, after)
        except FileError as fault:
            if not (doomed := _to_blame(fault, _clauses(source, what, name))):
                raise
        else:
            return source, sorted(lines)


def _to_blame(fault: FileError, clauses: list[_Clause]) -> list[_Clause]:
    """The clauses at the fault, unless the name has reached them from others, as from a list in a fact."""
    at_fault = [clause for clause in clauses if clause.line == fault.line]
    if fault.kind == "rules_unknown_predicate" or any(clause.mentions for clause in at_fault):
        return at_fault
    return [clause for clause in clauses if clause.mentions] or at_fault


def _clauses(source: str, what: What, name: str) -> list[_Clause]:
    if not source.strip():
        return []
    found = engine.call("mentions", "mentions", source, engine.letters(source, name), what, name)
    return [_Clause(line, start, end, [_Mention(*each) for each in mentions]) for line, start, end, mentions in found]


def _meaning(rules: Rules) -> object:
    """All but the names of findings, which may hold the old name."""
    nodes = [AnyOf(node.parts) if isinstance(node, Finding) else node for node in rules.nodes]
    return nodes, [(effect.kind, effect.node, effect.target) for effect in rules.effects]

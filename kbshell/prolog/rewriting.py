"""Keeping the text of rules.pl in step when a question or a category is renamed or removed."""

import re
from typing import Literal

from kbshell.errors import Error, FileError
from kbshell.model.conditions import AnyOf, Finding
from kbshell.model.definition import Form
from kbshell.model.ground_rules import Rules
from kbshell.prolog import engine
from kbshell.prolog.compiling import compile_rules

What = Literal["question", "category"]


def atom(name: str) -> str:
    """A name as people write it in a rule."""
    if re.fullmatch(r"[a-z][A-Za-z0-9_]*|0|[1-9][0-9]{0,14}", name) and name not in _OPERATORS:
        return name
    return "'" + re.sub(r"[\x00-\x1f]", " ", name).replace("\\", "\\\\").replace("'", "\\'") + "'"


_OPERATORS = (
    "is",
    "mod",
    "rem",
    "div",
    "xor",
    "as",
    "dynamic",
    "table",
    "public",
    "volatile",
    "multifile",
    "initialization",
)


def renamed(source: str, before: Form, after: Form, what: What, old: str, new: str) -> str:
    """The rules with the new name, checked to mean what they did."""
    meaning = _meaning(compile_rules(source, before))
    places = [place for *_, found in _mentions(source, what, old) for place in found]
    for least in (0, 1):
        text = source
        for start, end, _ in sorted((place for place in places if place[2] >= least), reverse=True):
            text = text[:start] + atom(new) + text[end:]
        try:
            if _meaning(compile_rules(text, after)) == meaning:
                return text
        except FileError:
            continue
    raise Error(f"rules.pl uses {old} for more than the {what}, so it must be renamed there by hand.")


def without(source: str, before: Form, after: Form, what: What, name: str) -> tuple[str, list[int]]:
    """The rules with those that need the name turned into comments, and their lines. No text is lost."""
    compile_rules(source, before)
    lines: list[int] = []
    faulty = cause = ""
    while True:
        clauses = _mentions(source, what, name)
        doomed = [clause for clause in clauses if any(sure for *_, sure in clause[3])]
        if faulty:
            at_fault = [clause for clause in clauses if f"line {clause[0]}" == faulty]
            doomed = (
                at_fault
                if "no rule defines" in cause or any(c[3] for c in at_fault)
                else [c for c in clauses if c[3]] or at_fault
            )
        for line, start, end, _ in reversed(doomed):
            rest_of_line = source[end:].partition("\n")[0]
            comment = "% " + source[start:end].replace("\n", "\n% ") + f"  % off since {atom(name)} was removed"
            source = source[:start] + comment + ("\n" if rest_of_line.strip() else "") + source[end:]
            lines.append(line)
        try:
            compile_rules(source, after)
        except FileError as error:
            if faulty and not doomed:
                raise
            faulty, cause = error.place or "?", error.cause
        else:
            return source, sorted(lines)


def _mentions(source: str, what: What, name: str) -> list[tuple[int, int, int, list[list[int]]]]:
    if not source.strip():
        return []
    return list(map(tuple, engine.call("mentions", "mentions", source, engine.letters(source, name), what, name)))


def _meaning(rules: Rules) -> object:
    """All but the names of findings, which may hold the old name."""
    nodes = [AnyOf(node.parts) if isinstance(node, Finding) else node for node in rules.nodes]
    return nodes, [(effect.kind, effect.node, effect.target) for effect in rules.effects]

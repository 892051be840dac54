"""From the text of rules.pl to ground rules."""

import graphlib
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from kbshell.errors import AnswerError, FileError, Message, at_line
from kbshell.model.conditions import IsVerdict
from kbshell.model.definition import Form
from kbshell.model.ground_rules import Effect, Rules
from kbshell.prolog import engine
from kbshell.prolog.node_terms import node_from

MOST_CHARACTERS = 5_000_000
MOST_NESTING = 200
_QUOTED = "|".join(rf"{mark}(?:\\x[0-9a-fA-F]+\\|\\.|[^{mark}\\])*+{mark}?" for mark in "'\"`")
_COMMENT = r"%[^\n]*|/\*.*?(?:\*/|\Z)"
_LITERAL = rf"\b0'(?:\\.|''|.)|{_QUOTED}"
_BRACKETS = re.compile(rf"{_COMMENT}|{_LITERAL}|(?P<opening>[(\[{{])|(?P<closing>[)\]}}])", re.DOTALL)
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")


class Candidate(NamedTuple):
    """A way to solve a goal, if its `node` is true. Each binding is a variable's name, its text and any formula."""

    bindings: list[tuple[str, str, Any]]
    node: int


def compile_rules(source: str, form: Form, path: str = "rules.pl") -> Rules:
    """Read, check and expand a rule file. A fault raises FileError with its line."""
    return expand(source, form, path)[0] if source.strip() else Rules(source)


def expand(source: str, form: Form, path: str, query: str | None = None) -> tuple[Rules, list[Candidate]]:
    """The ground rules, and for a `query` the ways in which it might hold."""
    _check_size(source, path)
    _check_size(query or "", path)
    questions = [
        [question.id, q, question.kind, _numbered(question.offered, 1)] for q, question in enumerate(form.questions)
    ]
    options = (option for question in form.questions for option in question.choices)
    letters = engine.letters(source, query or "", *form.categories, *options)
    status, *result = engine.call(
        "expand", "expand", source, letters, questions, _numbered(form.categories.names, 0), query
    )
    if status == "fault":
        line, kind, details = result
        written = "".join(source.split("\n")[line - 1 : line])
        raise FileError(path, f"rules_{kind}", at_line(line) if line else None, **_named(kind, details, written))
    nodes, effects, solutions = result
    distinct: dict[tuple[object, ...], Effect] = {}
    for effect in (_effect(Effect(*fields), form, path) for fields in effects):
        distinct.setdefault((effect.kind, effect.node, effect.target, effect.value), effect)
    rules = Rules(source, tuple(node_from(*node) for node in nodes), tuple(distinct.values()))
    _check_order(rules, form, path)
    return rules, [Candidate(*solution) for solution in solutions]


def without_comments(source: str) -> str:
    """The same rules on the same lines."""

    def blanked(found: re.Match[str]) -> str:
        return found[1] or "\n" * found[0].count("\n") or " " * found[0].startswith("/")

    return re.sub(rf"({_LITERAL})|{_COMMENT}", blanked, source, flags=re.DOTALL)


def without_layout(source: str) -> str:
    """Text that is equal for rules that differ only in their comments, indents and line breaks."""
    bare = without_comments(source)
    return re.sub(rf"({_LITERAL})|\s+", lambda found: found[1] or " ", bare, flags=re.DOTALL).strip()


def _numbered(names: Sequence[str], first: int) -> list[list[object]]:
    """Names with their positions. One that is a whole number is a number to the rules too."""
    return [[int(name) if _WHOLE.fullmatch(name) else name, i] for i, name in enumerate(names, first)]


def _effect(effect: Effect, form: Form, path: str) -> Effect:
    if effect.kind != "assume":
        return effect._replace(value=str(effect.value))
    try:
        return effect._replace(value=form.questions[effect.target].read(effect.value))
    except AnswerError as error:
        raise FileError.caused_by(path, error, at_line(effect.line)) from None


def _named(kind: str, details: list[str], written: str) -> dict[str, Any]:
    """A fault's details by name. `written` is its line."""
    match kind, details:
        case "syntax", [what]:
            return {"what": what, "written": written}
        case "unknown_predicate", [name, *known]:
            return {"name": name, "known": known}
        case "unknown_name", [what, owner, name, *known]:
            return {"what": what, "owner": owner, "name": name, "known": known}
    return dict(zip(("term", "other"), details, strict=False))


def _check_size(text: str, path: str) -> None:
    """Prolog's reader recurses in C, so it must not meet deep nesting."""

    def line_of(position: int) -> Message:
        return at_line(text.count("\n", 0, position) + 1)

    if len(text) > MOST_CHARACTERS:
        raise FileError(path, "too_much_text", most=MOST_CHARACTERS)
    if "\0" in text:
        raise FileError(path, "nul_in_rules", line_of(text.index("\0")))
    depth = 0
    for mark in _BRACKETS.finditer(text):
        depth += bool(mark["opening"]) - bool(mark["closing"])
        if depth > MOST_NESTING:
            raise FileError(path, "too_many_brackets", line_of(mark.start()), most=MOST_NESTING)


def _check_order(rules: Rules, form: Form, path: str) -> None:
    """Refuse rules that need their own result: the verdict, or an answer that they assume."""
    needs_verdict: set[int] = set()
    for n in rules.deciding_nodes:
        if isinstance(rules.nodes[n], IsVerdict) or not needs_verdict.isdisjoint(rules.nodes[n].parts):
            needs_verdict.add(n)
    for effect in rules.deciding:
        if effect.node in needs_verdict:
            raise FileError(path, "needs_verdict", at_line(effect.line), effect=effect.kind)
    premises = {q: rules.premises(*effects) for q, effects in rules.assumptions.items()}
    for q, conditions in form.questions.conditions.items():
        premises[q] = {*premises.get(q, ()), *conditions}
    try:
        graphlib.TopologicalSorter(premises).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1][1:]
        ids = [form.questions[q].id for q in cycle]
        line = next(rules.assumptions[q][0].line for q in cycle if q in rules.assumptions)
        raise FileError(path, "circular_assumptions", at_line(line), questions=ids) from None

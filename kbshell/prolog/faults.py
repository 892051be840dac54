"""The words for each fault that Prolog finds in a rule file."""

from kbshell.errors import listed, near_miss, quoted

_ALLOWED = (
    "A rule may use yes, no, dont_know, answer, value, category, at_least, member, length, comparison, "
    "arithmetic and the file's own predicates."
)
_IF_THEN = "Write one rule for the condition and one for its negation, with \\+."
_INSTEAD = {
    "!": "Make the rules' conditions exclude each other, or rely on the first true conclude winning.",
    "->": _IF_THEN,
    "*->": _IF_THEN,
    "not": "Write \\+ Goal.",
    "findall": "To count conditions, write at_least(N, [Goal, ...]).",
    "forall": "Write \\+ (Condition, \\+ Goal).",
    "memberchk": "Write member.",
    "call": "Write the goal itself.",
    **dict.fromkeys(("write", "writeln", "print", "format", "nl"), "To tell the user something, write advice(Text)."),
    **dict.fromkeys(("assert", "asserta", "assertz", "retract"), "Write a rule for the finding instead."),
}
_TESTS = {"yes/no": "yes({0}) or no({0})", "choice": "answer({0}, Option)", "number": "value({0}, Number)"}
_PLAIN = {
    "directive": "a rule file holds only facts and rules, so a directive can't run. Remove it.",
    "forbidden": "{0} can't be used in a rule. Use atoms, numbers, lists and plain terms.",
    "too_deep": "this rule is longer or more deeply nested than the limit of 1,000 steps. Split it into findings.",
    "huge_number": "a number is too large.",
    "capital": "{0} starts with a capital, so it is a variable and matches anything. Write {1}.",
    "not_a_rule": "{0} is not a rule. Start a rule with a lower-case name.",
    "not_a_goal": "a variable or a number can't be a condition. Write the goal itself, in lower case.",
    "redefined": "{0} is built in and can't be the head of a rule. Choose another name.",
    "arity": "{0} takes {1} argument(s). Put text with commas in quotes.",
    "goal_list": "at_least needs its goals written out in a list: at_least(2, [yes(a), yes(b), no(c)]).",
    "count": "at_least needs a whole number first, not {0}.",
    "bare_question": "{0} is a question. Test its answer, as in yes({0}).",
    "unbound_head": "{0} has a variable that the rule doesn't bind. Put text and names with capitals in quotes.",
    "not_text": "{0} is not fixed text. Write the text in double quotes; it can't hold an answer's number.",
    "not_a_list": "member and length need a complete list, not {0}.",
    "unbound_number": "a variable is used in arithmetic before it has a value. Put value(Question, X) first.",
    "not_arithmetic": "{0} is not arithmetic that rules allow. Use numbers with + - * / // mod, min, max, abs, "
    "sqrt, round, floor, ceiling, truncate, and ** up to 8.",
    "no_result": "{0} has no finite result.",
    "long_formula": "this rule computes on an answer's number without end, or at too great a length. "
    "Recursion can't count on an answer.",
    "loop": "{0} is needed in order to prove itself, so the recursion never ends. Remove the circle.",
    "endless": "this rule's recursion never ends, or takes too many steps. Give it a case that stops.",
}
_SLIPS = {"<=": "=<", "!=": "\\=", " and ": "a comma", " or ": "a semicolon", "“": "straight quotes"}
_SYNTAX = {
    "operator_expected": "a comma, full stop or operator is missing",
    "operator_clash": "operators clash, so brackets are needed",
    "end_of_file": "the last rule has no full stop",
    "end_of_clause": "the rule ends too early",
    "cannot_start_term": "a bracket or comma is out of place",
    "end_of_clause_expected": "a bracket is unmatched, or a full stop is missing",
}


def describe(kind: str, details: list[str], line: str) -> str:
    """A fault's cause, and what to write instead."""
    match kind, details:
        case "syntax", [what]:
            cause = "a quote is never closed" if what.startswith("end_of_file_in_quoted") else what
            hints = "".join(f" For {slip}, write {right}." for slip, right in _SLIPS.items() if slip in line)
            return f"syntax error: {_SYNTAX.get(cause, cause.replace('_', ' '))}.{hints}"
        case "built_in", [name, arity]:
            shown = "the cut (!)" if name == "!" else f"{name}/{arity}"
            return f"{shown} is not allowed in rules. {_INSTEAD.get(name, _ALLOWED)}"
        case "unknown_predicate", [name, *known]:
            return f"no rule defines {name}.{near_miss(name, known) or ' ' + _ALLOWED}"
        case "question_kind", [name, question_kind]:
            return f"{name} is a {question_kind} question. Write {_TESTS[question_kind].format(name)}."
        case "unknown_name", [what, owner, name, *known]:
            lack = f"{owner} has no option" if owner else f"there is no {what}"
            hint = near_miss(name, known) or (f" Use {listed(known, 'or')}." if known else "")
            return f"{lack} {quoted(name)}.{hint}"
    return _PLAIN[kind].format(*details)

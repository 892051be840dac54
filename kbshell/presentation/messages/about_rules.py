"""Messages about rules.pl. The kinds that start with rules_ are the faults that the Prolog programs find."""

from collections.abc import Sequence

from kbshell.presentation.language import did_you_mean, later, say, sentences
from kbshell.presentation.messages.entry import Wording, suggesting

_ALLOWED = later(
    "A rule may use yes, no, dont_know, answer, value, category, at_least, member, length, comparison, "
    "arithmetic and the file's own predicates."
)
_INSTEAD = {
    "!": later("Make the rules' conditions exclude each other, or rely on the first true conclude winning."),
    **dict.fromkeys(("->", "*->"), later("Write one rule for the condition and one for its negation, with \\+.")),
    "not": later("Write \\+ Goal."),
    "findall": later("To count conditions, write at_least(N, [Goal, ...])."),
    "forall": later("Write \\+ (Condition, \\+ Goal)."),
    "memberchk": later("Write member."),
    "call": later("Write the goal itself."),
    **dict.fromkeys(
        ("write", "writeln", "print", "format", "nl"), later("To tell the user something, write advice(Text).")
    ),
    **dict.fromkeys(("assert", "asserta", "assertz", "retract"), later("Write a rule for the finding instead.")),
}
_TESTS = {
    "yes/no": later("{name} is a yes/no question. Write yes({name}) or no({name})."),
    "choice": later("{name} is a choice question. Write answer({name}, Option)."),
    "number": later("{name} is a number question. Write value({name}, Number)."),
}
_SLIPS = {
    "<=": later("For <=, write =<."),
    "!=": later("For !=, write \\=."),
    " and ": later("For  and , write a comma."),
    " or ": later("For  or , write a semicolon."),
    "“": later("For “, write straight quotes."),
}
_SYNTAX = {
    "operator_expected": later("a comma, full stop or operator is missing"),
    "operator_clash": later("operators clash, so brackets are needed"),
    "end_of_file": later("the last rule has no full stop"),
    "end_of_clause": later("the rule ends too early"),
    "cannot_start_term": later("a bracket or comma is out of place"),
    "end_of_clause_expected": later("a bracket is unmatched, or a full stop is missing"),
    "end_of_file_in_quoted": later("a quote is never closed"),
}


def _syntax(what: str, written: str) -> str:
    """`what` is SWI-Prolog's name for the error, and `written` is the line."""
    known = _SYNTAX.get("end_of_file_in_quoted" if what.startswith("end_of_file_in_quoted") else what)
    cause = say("syntax error: {cause}.", cause=say(known) if known else what.replace("_", " "))
    return sentences(cause, *(say(hint) for slip, hint in _SLIPS.items() if slip in written))


def _built_in(term: str, other: str) -> str:
    predicate = say("the cut (!)") if term == "!" else f"{term}/{other}"
    return sentences(
        say("{predicate} is not allowed in rules.", predicate=predicate), say(_INSTEAD.get(term, _ALLOWED))
    )


def _question_kind(term: str, other: str) -> str:
    return say(_TESTS[other], name=term)


def _unknown_name(what: str, owner: str, name: str, known: Sequence[str]) -> str:
    lacks = {
        "question": later("there is no question {name:quoted}."),
        "category": later("there is no category {name:quoted}."),
    }
    otherwise = later("{owner} has no option {name:quoted}.")
    lack = say(lacks.get(what, otherwise), owner=owner, name=name)
    return sentences(lack, did_you_mean(name, known) or (known and say("Use {known:or}.", known=known)))


SENTENCES: dict[str, Wording] = {
    "prolog_missing": later("kbshell needs SWI-Prolog and can't start it ({reason}). Install it with: {command}"),
    "prolog_missing_here": later("kbshell needs SWI-Prolog and can't start it ({reason}). Install it from {address}"),
    "nul_for_prolog": later("Text with a NUL character can't be given to Prolog."),
    "nul_in_rules": later("there is a NUL character, so this isn't a text file."),
    "too_much_text": later("the rules are longer than the limit of {most:,} characters."),
    "too_many_brackets": later("brackets are nested deeper than the limit of {most}."),
    "needs_verdict": later(
        "{effect} helps to make the verdict, so it can't depend on category(...). Test the answers."
    ),
    "circular_assumptions": later("assume rules go in a circle through {questions:and}. Remove one."),
    "question_name_shared": later(
        "rules.pl uses {name} for more than the question, so it must be renamed there by hand."
    ),
    "option_name_shared": later("The rules use {name:quoted} for other things too, so this option can't be renamed."),
    "category_name_shared": later(
        "rules.pl uses {name} for more than the category, so it must be renamed there by hand."
    ),
    "rules_syntax": _syntax,
    "rules_built_in": _built_in,
    "rules_unknown_predicate": suggesting(later("no rule defines {name}."), _ALLOWED),
    "rules_question_kind": _question_kind,
    "rules_unknown_name": _unknown_name,
    "rules_directive": later("a rule file holds only facts and rules, so a directive can't run. Remove it."),
    "rules_forbidden": later("{term} can't be used in a rule. Use atoms, numbers, lists and plain terms."),
    "rules_too_deep": later(
        "this rule is longer or more deeply nested than the limit of 1,000 steps. Split it into findings."
    ),
    "rules_huge_number": later("a number is too large."),
    "rules_capital": later("{term} starts with a capital, so it is a variable and matches anything. Write {other}."),
    "rules_not_a_rule": later("{term} is not a rule. Start a rule with a lower-case name."),
    "rules_not_a_goal": later("a variable or a number can't be a condition. Write the goal itself, in lower case."),
    "rules_redefined": later("{term} is built in and can't be the head of a rule. Choose another name."),
    "rules_arity": later("{term} takes {other} argument(s). Put text with commas in quotes."),
    "rules_goal_list": later("at_least needs its goals written out in a list: at_least(2, [yes(a), yes(b), no(c)])."),
    "rules_count": later("at_least needs a whole number first, not {term}."),
    "rules_bare_question": later("{term} is a question. Test its answer, as in yes({term})."),
    "rules_unbound_head": later(
        "{term} has a variable that the rule doesn't bind. Put text and names with capitals in quotes."
    ),
    "rules_not_text": later(
        "{term} is not fixed text. Write the text in double quotes; it can't hold an answer's number."
    ),
    "rules_not_a_list": later("member and length need a complete list, not {term}."),
    "rules_unbound_number": later(
        "a variable is used in arithmetic before it has a value. Put value(Question, X) first."
    ),
    "rules_not_arithmetic": later(
        "{term} is not arithmetic that rules allow. Use numbers with + - * / // mod, min, max, abs, sqrt, round, "
        "floor, ceiling, truncate, and ** up to 8."
    ),
    "rules_no_result": later("{term} has no finite result."),
    "rules_long_formula": later(
        "this rule computes on an answer's number without end, or at too great a length. Recursion can't count on "
        "an answer."
    ),
    "rules_loop": later("{term} is needed in order to prove itself, so the recursion never ends. Remove the circle."),
    "rules_endless": later("this rule's recursion never ends, or builds too long a term. Give it a case that stops."),
    "rules_too_many_steps": later(
        "this rule takes too many steps. Either it calls itself with no case that stops, or it goes through too many "
        'combinations of answers. To add up answers, give the questions `points`, and use method = "points".'
    ),
}

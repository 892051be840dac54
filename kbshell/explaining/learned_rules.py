"""Rules learned from the references and cases, in the same language as the expert's rules."""

from dataclasses import dataclass

import numpy as np

from kbshell.errors import Message
from kbshell.learning.induction import Condition, Induced, contradictory, induce
from kbshell.model import words
from kbshell.model.definition import Form
from kbshell.model.questions import UNKNOWN, Question
from kbshell.model.ranges import Range
from kbshell.model.rows import Examples
from kbshell.prolog.clause_text import answer_goal, conclusion, other_answer_goal, range_goal

_PREAMBLE = """\
% Rules learned by kbshell. Each is true only of rows of its own category.
% In plain Prolog, assert the answers, and then ask conclude(Category):
%   ?- dynamic([yes/1, no/1, dont_know/1, answer/2, value/2]), assertz(yes(some_question)).
"""
_OPERATORS = {(True, False): ">=", (True, True): ">", (False, False): "<", (False, True): "=<"}
"""By whether a cut is the lower end of a range, and whether it lies above its value."""


@dataclass(frozen=True)
class LearnedRule:
    """`conditions` pairs a question's id with what its answer must be. `support` counts the rows that fit."""

    category: str
    conditions: list[tuple[str, str]]
    support: int
    prolog: str


@dataclass(frozen=True, eq=False)
class LearnedRules:
    """The rules, the best supported first. `left_out` holds the contradictory rows of each file."""

    form: Form
    rules: list[LearnedRule]
    left_out: dict[str, list[int]]

    @property
    def prolog(self) -> str:
        """A file that plain swipl loads, and that kbshell takes as rules.pl."""
        return _PREAMBLE + "".join(f"\n% support: {rule.support}\n{rule.prolog}\n" for rule in self.rules)


def learn_rules(form: Form, references: Examples, cases: Examples) -> LearnedRules:
    examples = Examples.joined([references, cases])
    states, binding = examples.rows.states, np.arange(len(examples)) < len(references)
    clash = contradictory(states, examples.categories, binding)
    usable = ~clash & (states != UNKNOWN).any(axis=1)
    induced = sorted(
        induce(form.questions, states[usable], examples.categories[usable]), key=lambda rule: -rule.support
    )
    lines = np.array(examples.lines, int)
    left_out = {"references.csv": lines[clash & binding].tolist(), "cases.csv": lines[clash & ~binding].tolist()}
    return LearnedRules(
        form, [described(form, rule) for rule in induced], {f: rows for f, rows in left_out.items() if rows}
    )


def described(form: Form, rule: Induced) -> LearnedRule:
    by_question: dict[int, list[Condition]] = {}
    for condition in rule.conditions:
        by_question.setdefault(condition.question, []).append(condition)
    parts = [_phrased(form.questions[q], q, conditions) for q, conditions in by_question.items()]
    category = form.categories[rule.category]
    prolog = conclusion(category, (goal for _, goal in parts))
    said = [(form.questions[q].id, str(phrase)) for q, (phrase, _) in zip(by_question, parts, strict=True)]
    return LearnedRule(category, said, rule.support, prolog)


def _phrased(question: Question, q: int, conditions: list[Condition]) -> tuple[Message | str, str]:
    """All that a rule asks of one question, in words and in Prolog."""
    if exact := next((condition for condition in conditions if condition.test == "is"), None):
        answer = (words.DONT_KNOW, *question.offered)[exact.state]
        return question.shown(answer), answer_goal(question, answer)
    if not question.takes_numbers:
        options = [question.label(condition.state) for condition in conditions]
        return Message("none_of", options=options), other_answer_goal(question, options)
    # The band of state 1 has no lower edge, and each later one starts at a cut.
    edges = [(c.test == "from", question.edges[c.state - 2]) for c in sorted(conditions, reverse=True) if c.state > 1]
    ranges = [Range(cut, None) if is_lower else Range(None, cut) for is_lower, cut in edges]
    limits = [(_OPERATORS[is_lower, cut.above], cut.value) for is_lower, cut in edges]
    phrase = Message("all_of", phrases=[each.in_words() for each in ranges]) if edges else Message("any_number")
    return phrase, range_goal(question, f"A{q + 1}", limits)

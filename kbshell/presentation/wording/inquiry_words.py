"""The answers to why not, what if, how and the other questions, in words."""

from typing import TYPE_CHECKING

from kbshell.consulting.verdict import Verdict
from kbshell.errors import counted, listed, rows_phrase
from kbshell.explaining.alternatives import Contributions, WhatIf, WhyNot
from kbshell.explaining.outlook import Purpose
from kbshell.explaining.proof_steps import Proof
from kbshell.explaining.rule_queries import Solution
from kbshell.model.definition import Form
from kbshell.presentation.document import Bar, Bars, Code, Document, Heading, Text, figure
from kbshell.presentation.wording.explanation_words import TRUTH, learned_rule_document, proofs_document, steps_document
from kbshell.presentation.wording.verdict_words import answered, asked, at_line, chance, outcome

if TYPE_CHECKING:
    from kbshell.explaining.learned_rules import LearnedRules

_MOST_AGAINST, _MOST_BARS = 6, 16
_AIMS = {
    "conclude": "would give {}",
    "exclude": "would rule out {}",
    "assume": "would assume: {}",
    "advice": "would advise: {}",
    "conflict": "would point out a contradiction: {}",
}


def purpose_document(form: Form, purpose: Purpose) -> Document:
    question = form.question(purpose.question)
    document: Document = [Heading("Why this question?")]
    for each in purpose.consequences:
        result = outcome(each.category, each.tied)
        if each.settles:
            said = f"settles it: {result}"
        else:
            said = f"makes {result} the likeliest ({chance(each.chance)})" if each.category else "leaves it open"
        document.append(Text(f"{question.write(each.answer).capitalize()} {said}.", marker="-", depth=1))
    for chain in purpose.rules:
        document.append(
            Text(
                f"It is needed by a rule that {_AIMS[chain.kind].format(chain.text)}",
                aside=at_line(chain.line),
                marker="-",
                depth=1,
            )
        )
        document += [
            Text(text, aside=at_line(line), marker="if", depth=2 + i) for i, (text, line) in enumerate(chain.findings)
        ]
    return (
        document
        if document[1:]
        else [*document, Text("The verdict is settled, but every question is being asked.", depth=1)]
    )


def why_not_document(verdict: Verdict, why_not: WhyNot) -> Document:
    form, name = verdict.form, why_not.category
    if verdict.category == name and not verdict.provisional:
        return [Text(f"But {name} is the verdict. Type why for the reason.")]
    if verdict.category == name:
        return [Text(f"{name} is the provisional verdict. It isn't certain yet."), *route_document(verdict, why_not)]
    document: Document = [Heading(f"Why not {name}?", main=True), *proofs_document(form, why_not.rules)]
    if why_not.against:
        leader = next(other for other in [*verdict.tied, verdict.category] if other != name)
        document.append(Text(f"These answers count for {leader} and against {name}:", depth=1))
        document += [answered(form, id, answer) for id, answer in list(why_not.against.items())[:_MOST_AGAINST]]
        document += [Text(f"and {len(why_not.against) - _MOST_AGAINST} more", depth=2)] * (
            len(why_not.against) > _MOST_AGAINST
        )
    return document + route_document(verdict, why_not)


def route_document(verdict: Verdict, why_not: WhyNot) -> Document:
    form, name = verdict.form, why_not.category
    document: Document = []
    if not why_not.reachable:
        said = (
            f"No answers at all would give {name}."
            if why_not.proved
            else f"A bounded search found no answers that give {name}."
        )
        return [Heading(said)]
    given = verdict.answers
    changed = {id: answer for id, answer in why_not.changes.items() if id in given}
    document.append(
        Heading(
            f"It would be {name} with {counted(len(changed), 'change')}" if changed else f"It could still be {name}"
        )
    )
    document += [
        answered(form, id, new, aside=f"(instead of {form.question(id).write(given[id])})")
        for id, new in changed.items()
    ]
    document += [
        answered(form, id, new, aside="(not asked yet)") for id, new in why_not.changes.items() if id not in given
    ]
    if changed and not why_not.proved:
        document.append(Text("The search was bounded, so fewer changes may do.", depth=1, tone="quiet"))
    return document


def what_if_document(verdict: Verdict, changes: list[WhatIf], title: str = "What if") -> Document:
    form = verdict.form
    document: Document = [Heading(title, main=True)]
    if verdict.computed_on:
        document.append(
            Text(
                f"Rules compute with {listed(verdict.computed_on)}, so values that aren't listed may matter too.",
                tone="quiet",
            )
        )
    if not changes:
        return [
            *document,
            Text(f"No {'other ' * bool(verdict.computed_on)}single change of an answer alters the result."),
        ]
    for id in dict.fromkeys(change.question for change in changes):
        question, now = form.question(id), verdict.answers.get(id)
        document.append(
            Text(
                question.text,
                aside="(not asked)" if now is None else f"(answered {question.write(now)})",
                marker="-",
                depth=1,
            )
        )
        for change in (change for change in changes if change.question == id):
            answer = question.write(change.answer)
            if change.depends_on:
                said = "that depends on" if change.proved else "that may depend on"
                document.append(Text(f"{answer}: {said}", aside=form.question(change.depends_on).text, depth=3))
            else:
                same = "(no change)" if (change.category, change.tied) == (verdict.category, verdict.tied) else ""
                document.append(Text(f"{answer}:", outcome(change.category, change.tied), same, depth=3))
    return document


def contributions_document(form: Form, found: Contributions) -> Document:
    weightiest = sorted((part for part in found.parts if part.points), key=lambda part: -abs(part.points))
    bars = [
        Bar(
            " and ".join(f"{asked(form, id)} {form.question(id).write(answer)}" for id, answer in part.answers.items()),
            part.points,
            part.points,
        )
        for part in found.parts
        if part in weightiest[:_MOST_BARS]
    ]
    if rest := weightiest[_MOST_BARS:]:
        total = sum(part.points for part in rest)
        bars.append(Bar(f"{len(rest)} smaller ones together", total, total))
    bars.append(Bar("The start, with nothing known", found.start, found.start))
    lead = found.start + sum(part.points for part in found.parts)
    low, high = (figure(lead + bound) for bound in found.unasked)
    total_text = f"In all: {low}." if low == high else f"In all: {low} to {high}, depending on the unasked questions."
    return [
        Heading(f"Points for {found.leader} over {found.rival}", main=True),
        Bars(bars, (found.rival, found.leader)),
        Text(total_text, depth=1),
    ]


def how_document(form: Form, proofs: list[Proof]) -> Document:
    return [Text(""), *proofs_document(form, proofs)] if proofs else [Text("This knowledge base has no rules.")]


def solutions_document(form: Form, solutions: list[Solution]) -> Document:
    """The true solutions or, if there are none, why the others fall short."""
    document: Document = []
    for solution in [each for each in solutions if each.truth == "true"] or solutions:
        bindings = ", ".join(f"{name} = {value}" for name, value in solution.bindings.items())
        document.append(
            Text(f"{bindings}:" if bindings else "It", TRUTH[solution.truth] or "holds", marker="-", depth=1)
        )
        document += steps_document(form, [step.deeper() for step in solution.steps], 1)
    return document or [Text("It does not hold, whatever the answers are.")]


def source_document(source: str) -> Document:
    return [Heading("rules.pl"), Code(source)] if source.strip() else [Text("This knowledge base has no rules.")]


def learned_document(learned: "LearnedRules") -> Document:
    document: Document = [Heading(f"{counted(len(learned.rules), 'learned rule')}", main=True)]
    document.append(Text("Together they cover every row, and none is true of a row of another category."))
    document += left_out_document(learned)
    for category in learned.form.categories:
        for number, rule in enumerate((rule for rule in learned.rules if rule.category == category), 1):
            document += [Heading(f"{category}, rule {number}"), *learned_rule_document(learned.form, rule)]
    return document


def left_out_document(learned: "LearnedRules") -> Document:
    return [
        Text(
            f"Left out, since the same answers also have another category: {file}, {rows_phrase(rows, most=200)}.",
            tone="warning",
        )
        for file, rows in learned.left_out.items()
    ]

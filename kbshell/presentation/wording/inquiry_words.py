"""The answers to why not, what if, how and the other inquiries, in words."""

from itertools import groupby

from kbshell.consulting.verdict import Verdict
from kbshell.explaining.alternatives import Contribution, Contributions, WhatIf, WhyNot
from kbshell.explaining.outlook import Candidates, Purpose
from kbshell.explaining.proof_steps import Proof
from kbshell.explaining.rule_queries import Solution
from kbshell.model.questionnaire import Questionnaire
from kbshell.presentation.document import Bar, Bars, Code, Document, Heading, Text, bullet, figure, remark
from kbshell.presentation.language import later, say, say_n
from kbshell.presentation.wording.answer_words import and_more, answer_list, answered, asked, outcome_words, rule_source
from kbshell.presentation.wording.proof_words import proofs_document, shortfall, steps_document

_MOST_AGAINST = 6
_MOST_BARS = 16
_MOST_LEADING = 5
_MOST_POSSIBLE = 40
_NO_RULES = later("This knowledge base has no rules.")
_NEEDED = {
    "conclude": later("It is needed by a rule that would give {text}"),
    "exclude": later("It is needed by a rule that would rule out {text}"),
    "assume": later("It is needed by a rule that would assume: {text}"),
    "advice": later("It is needed by a rule that would advise: {text}"),
    "conflict": later("It is needed by a rule that would point out a contradiction: {text}"),
}


def purpose_document(questions: Questionnaire, purpose: Purpose) -> Document:
    question = questions.named(purpose.question)
    document: Document = []
    for each in purpose.consequences:
        if each.settles:
            does = later("{answer} settles it: {result}.")
        else:
            does = (
                later("{answer} makes {result} the likeliest.") if each.category else later("{answer} leaves it open.")
            )
        document.append(bullet(say(does, answer=question.write(each.answer).capitalize(), result=outcome_words(each))))
    for chain in purpose.rules:
        document.append(bullet(say(_NEEDED[chain.kind], text=chain.text), rule_source(chain.line)))
        document += [
            Text(text, aside=rule_source(line), marker=say("if"), depth=depth)
            for depth, (text, line) in enumerate(chain.findings, 2)
        ]
    otherwise = (
        later("Its answer may bear on the result, which is shown only at the end.")
        if purpose.hidden
        else later("The verdict is settled, but every question is being asked.")
    )
    return [Heading(say("Why this question?")), *(document or [Text(say(otherwise), depth=1)])]


def candidates_document(candidates: Candidates) -> Document:
    possible, leading = candidates.possible, list(candidates.leading)[:_MOST_LEADING]
    document: Document
    if leading:
        document = [Heading(say("Leading so far"))]
        document += [Text(name, marker=f"{place}.", depth=1) for place, name in enumerate(leading, 1)]
        if others := [name for name in possible if name not in leading]:
            document.append(remark(say("Not ruled out either: {names:and 8}.", names=others)))
    else:
        total = len(possible) + len(candidates.ruled_out)
        document = [Heading(say("Still possible: {n:,} of {total:,}", n=len(possible), total=total))]
        document += [*map(bullet, possible[:_MOST_POSSIBLE]), *and_more(len(possible) - _MOST_POSSIBLE, depth=2)]
    if candidates.ruled_out:
        document.append(remark(say("Ruled out: {categories:and 8}.", categories=candidates.ruled_out)))
    return document


def why_not_document(verdict: Verdict, why_not: WhyNot) -> Document:
    questions, name = verdict.form.questions, why_not.category
    if verdict.category == name and not verdict.provisional:
        return [Text(say("But {name} is the verdict. Ask why for the reason.", name=name))]
    if verdict.category == name:
        return [
            Text(say("{name} is the provisional verdict. It isn't certain yet.", name=name)),
            *route_document(verdict, why_not),
        ]
    document: Document = [
        Heading(say("Why not {name}?", name=name), main=True),
        *proofs_document(questions, why_not.rules),
    ]
    if why_not.against:
        document.append(Text(say("These answers count against {name}:", name=name), depth=1))
        document += answer_list(questions, why_not.against)[:_MOST_AGAINST]
        document += and_more(len(why_not.against) - _MOST_AGAINST, depth=2)
    return document + route_document(verdict, why_not)


def route_document(verdict: Verdict, why_not: WhyNot) -> Document:
    name, given = why_not.category, verdict.answers
    if not why_not.reachable:
        none = (
            later("No answers at all would give {name}.")
            if why_not.proved
            else later("A bounded search found no answers that give {name}.")
        )
        return [Heading(say(none, name=name))]
    changed: Document = []
    unasked: Document = []
    for id, new in why_not.changes.items():
        question = verdict.form.questions.named(id)
        if id in given:
            changed.append(
                answered(question, new, aside=say("(instead of {answer})", answer=question.write(given[id])))
            )
        else:
            unasked.append(answered(question, new, aside=say("(not asked yet)")))
    if not changed:
        return [Heading(say("It could still be {name}", name=name)), *unasked]
    title = say_n(
        "It would be {name} with {n:,} change", "It would be {name} with {n:,} changes", len(changed), name=name
    )
    bounded = [] if why_not.proved else [remark(say("The search was bounded, so fewer changes may do."))]
    return [Heading(title), *changed, *unasked, *bounded]


def what_if_document(verdict: Verdict, changes: list[WhatIf], title: str = "") -> Document:
    document: Document = [Heading(title or say("What if"), main=True)]
    if verdict.computed_on:
        untried = say(
            "Rules compute with {numbers:and}, so values that aren't listed may matter too.",
            numbers=verdict.computed_on,
        )
        document.append(remark(untried, depth=0))
        nothing = say("No other single change of an answer alters the result.")
    else:
        nothing = say("No single change of an answer alters the result.")
    given = verdict.answers
    for id, alike in groupby(changes, key=lambda change: change.question):
        question = verdict.form.questions.named(id)
        now = say("(answered {answer})", answer=question.write(given[id])) if id in given else say("(not asked)")
        document += [
            bullet(question.text, now),
            *(_changed(verdict, change, question.write(change.answer)) for change in alike),
        ]
    return document if changes else [*document, Text(nothing)]


def _changed(verdict: Verdict, change: WhatIf, answer: str) -> Text:
    if change.depends_on:
        depends = later("{answer}: that depends on") if change.proved else later("{answer}: that may depend on")
        return Text(say(depends, answer=answer), aside=verdict.form.questions.named(change.depends_on).text, depth=3)
    same = say("(no change)") if change.leaders == verdict.outcome.leaders else ""
    return Text(f"{answer}:", outcome_words(change), same, depth=3)


def contributions_document(questions: Questionnaire, found: Contributions) -> Document:
    def label(part: Contribution) -> str:
        given = ((questions.named(id), answer) for id, answer in part.answers.items())
        return say(" and ").join(f"{asked(question)} {question.write(answer)}" for question, answer in given)

    weightiest = sorted((part for part in found.parts if part.points), key=lambda part: -abs(part.points))
    bars = [Bar(label(part), part.points, part.points) for part in found.parts if part in weightiest[:_MOST_BARS]]
    if rest := weightiest[_MOST_BARS:]:
        total = sum(part.points for part in rest)
        bars.append(Bar(say("{n} smaller ones together", n=len(rest)), total, total))
    bars.append(Bar(say("The start, with nothing known"), found.start, found.start))
    lead = found.start + sum(part.points for part in found.parts)
    low, high = (figure(lead + bound) for bound in found.unasked)
    in_all = (
        later("In all: {low}.")
        if low == high
        else later("In all: {low} to {high}, depending on the unasked questions.")
    )
    return [
        Heading(say("Points for {leader} over {rival}", leader=found.leader, rival=found.rival), main=True),
        Bars(bars, (found.rival, found.leader)),
        Text(say(in_all, low=low, high=high), depth=1),
    ]


def how_document(questions: Questionnaire, proofs: list[Proof]) -> Document:
    return [Text(""), *proofs_document(questions, proofs)] if proofs else [Text(say(_NO_RULES))]


def solutions_document(questions: Questionnaire, solutions: list[Solution]) -> Document:
    """The true solutions or, if there are none, why the others fall short."""
    document: Document = []
    for solution in [each for each in solutions if each.truth == "true"] or solutions:
        bindings = ", ".join(f"{name} = {value}" for name, value in solution.bindings.items())
        document.append(
            Text(
                f"{bindings}:" if bindings else say("It"),
                shortfall(solution.truth) or say("holds"),
                marker="-",
                depth=1,
            )
        )
        document += steps_document(questions, [step.deeper() for step in solution.steps])
    return document or [Text(say("It does not hold, whatever the answers are."))]


def source_document(source: str) -> Document:
    return [Heading("rules.pl"), Code(source)] if source.strip() else [Text(say(_NO_RULES))]

"""The answers to why not, what if, how and the other inquiries, in words."""

from kbshell.explaining.outlook import Candidates, Consequence, Purpose
from kbshell.explaining.proof_steps import Proof
from kbshell.explaining.rule_queries import RuleQueries, Solution
from kbshell.model.questionnaire import Questionnaire
from kbshell.presentation.document import Code, Document, Heading, Text, bullet, remark
from kbshell.presentation.language import later, say, say_n
from kbshell.presentation.wording.answer_words import and_more, grouped_answers, outcome_words
from kbshell.presentation.wording.proof_words import proofs_document, shortfall, steps_document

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


def purpose_document(queries: RuleQueries, purpose: Purpose) -> Document:
    def result(each: Consequence) -> str:
        if each.settles:
            return say("that settles it as {result}", result=outcome_words(each))
        return say("most likely {result}", result=each.category) if each.category else say("it stays open")

    results = ((each.answer, result(each)) for each in purpose.consequences)
    document: Document = [
        Text(say("if {answer}:", answer=answers), said, marker="-", depth=1)
        for answers, said in grouped_answers(queries, purpose.question, results, are_all=not purpose.untried)
    ]
    if purpose.untried:
        document.append(
            remark(say_n("{n:,} more answer wasn't tried.", "{n:,} more answers weren't tried.", purpose.untried))
        )
    for chain in purpose.rules:
        document.append(bullet(say(_NEEDED[chain.kind], text=chain.text)))
        document += [Text(text, marker=say("if"), depth=depth) for depth, (text, _) in enumerate(chain.findings, 2)]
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

"""The short of why, in words: answers, each with what the expert said of it."""

from dataclasses import replace

from kbshell.consulting.verdict import Verdict
from kbshell.explaining.gist import Sign
from kbshell.explaining.remarks import Remark
from kbshell.model.cell_text import read_cell
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Question
from kbshell.model.tallies import CROWD
from kbshell.presentation.document import Document, Fold, Heading, Text, bullet, remark
from kbshell.presentation.language import later, say, say_n
from kbshell.presentation.wording.answer_words import and_more, answered, cell_words
from kbshell.presentation.wording.points_words import points_words
from kbshell.presentation.wording.proof_words import effect_words, grounds_document

_MOST_SIGNS = 8
_MOST_AGAINST = 3
_MOST_POINTS = 20
_OF_THE_ANSWER = {
    "always": later("always so with {category}"),
    "expected": later("expected with {category}"),
    "usually": later("usually so with {category}"),
    "sometimes": later("sometimes so with {category}"),
    "rarely": later("rarely so with {category}"),
    "example": later("typical of {category}"),
    "needed": later("a condition for {category}"),
    "leans": later("pulls towards {category}"),
    "holds below": later("counts most against a better grade"),
    "caps": later("so the grade is at best {category:quoted}"),
    "worse for": later("counts even more against {category}"),
    "rules out": later("rules out {category}"),
    "unexplained": later("not explained by {category}"),
    "fails rule": later("so the rule for {category} doesn't hold"),
    "counts against": later("counts against {category}"),
}


def remark_words(question: Question, said: Remark) -> str:
    if said.kind == "finding":
        return say("so {finding}", finding=said.text)
    if said.kind == "earns":
        return points_words(float(said.text))
    if said.cases:
        seen = said.seen or say("fewer than {n}", n=CROWD)
        return say("seen in {seen} of {n:,} cases of {category}", seen=seen, n=said.cases, category=said.category)
    if said.kind == "nearly":
        cell = cell_words(question, said.text)
        return say("partly fits {category}, where the expert expects {cell}", category=said.category, cell=cell)
    if said.more:
        return say_n(
            "rules out {category} and {n:,} other",
            "rules out {category} and {n:,} others",
            said.more,
            category=said.category,
        )
    if said.text == "" or said.kind in ("rules out", "example"):
        return say(_OF_THE_ANSWER[said.kind], category=said.category)
    has_frequency = read_cell(question, said.text).frequency
    quoting = (
        later("with {category} it is {cell}") if has_frequency else later("with {category} the expert expects {cell}")
    )
    return say(quoting, category=said.category, cell=cell_words(question, said.text))


def sign_line(questions: Questionnaire, sign: Sign) -> Text:
    question = questions.named(sign.question)
    remarks = [remark_words(question, each) for each in sign.remarks]
    return answered(question, sign.answer, aside=say("({remarks:clauses})", remarks=remarks) if remarks else "")


def signs_document(questions: Questionnaire, signs: list[Sign], most: int = _MOST_SIGNS) -> Document:
    return [*(sign_line(questions, sign) for sign in signs[:most]), *and_more(len(signs) - most, depth=2)]


def key_document(verdict: Verdict) -> Document:
    """Under a part that holds the grade down is what does that to the part."""
    questions, signs = verdict.form.questions, verdict.gist.signs
    document = signs_document(questions, signs, _MOST_POINTS if verdict.cuts else _MOST_SIGNS)
    for place, sign in reversed(list(enumerate(signs[:_MOST_SIGNS]))):
        if _holds_down(sign) and sign.question in verdict.parts:
            document[place + 1 : place + 1] = _causes(verdict.parts[sign.question], depth=3)
    if _leads_by_elimination(verdict):
        document.append(remark(say("None of its own signs was seen. It leads only because others fit worse.")))
    return document


def _holds_down(sign: Sign) -> bool:
    return any(said.kind in ("caps", "holds below") for said in sign.remarks)


def _causes(part: Verdict, depth: int) -> Document:
    document: Document = []
    for sign in filter(_holds_down, part.gist.signs):
        document.append(replace(sign_line(part.form.questions, sign), depth=depth))
        document += _causes(part.parts[sign.question], depth + 2) if sign.question in part.parts else []
    return document


def _leads_by_elimination(verdict: Verdict) -> bool:
    """A strict key always works so, and says that itself."""
    if not (verdict.category and verdict.by_descriptions and verdict.nearest) or verdict.form.strict:
        return False
    remarks = [said for sign in verdict.gist.signs for said in sign.remarks]
    return bool(remarks) and not verdict.nearest.fits and all(said.is_against for said in remarks)


def key_force_document(verdict: Verdict) -> Document:
    count = len(verdict.gist.key)
    if (
        verdict.possible
        or verdict.cuts
        or verdict.parts
        or verdict.key_force == "points to"
        or count == len(verdict.form.questions)
    ):
        return []
    if verdict.key_force == "forces":
        return [remark(say("That settles it, whatever the other answers are."))]
    return [remark(say_n("This alone would give the same result.", "These alone would give the same result.", count))]


def also_document(verdict: Verdict) -> Document:
    document: Document = []
    for name, signs in verdict.gist.also_signs.items():
        if signs:
            document += [
                Heading(say("Why {name:quoted} too", name=name)),
                *signs_document(verdict.form.questions, signs),
            ]
    return document


def against_document(verdict: Verdict, in_full: bool = False) -> Document:
    """A key answer that partly fits, or holds the grade down, has said so already."""
    if verdict.parts and verdict.scale:  # Its parts' grades are shown, and speak for themselves.
        return []
    gist = verdict.gist
    partly = {sign.question for sign in gist.signs for said in sign.remarks if said.kind in ("nearly", "holds below")}
    signs = [sign for sign in gist.against if sign.question not in partly]
    against = signs_document(verdict.form.questions, signs, _MOST_SIGNS if in_full else _MOST_AGAINST)
    return [Heading(say("What speaks against it")), *against] if against else []


def runner_up_document(verdict: Verdict) -> Document:
    gist = verdict.gist
    if not gist.separating or verdict.possible or (verdict.parts and verdict.scale):
        return []
    title = say("What sets it apart from the runner-up, {name:quoted}", name=gist.runner_up)
    return [Heading(title), sign_line(verdict.form.questions, gist.separating)]


def findings_document(verdict: Verdict, with_advice: bool) -> Document:
    """What a rule says opens to the answers that it rests on."""
    proofs = [proof for proof in verdict.proved_findings if with_advice or proof.kind == "finding"]
    stated = [text for text in verdict.advice if with_advice and text not in (proof.text for proof in proofs)]
    lines: Document = [Fold(effect_words(proof), grounds_document(verdict.form.questions, proof)) for proof in proofs]
    lines += [bullet(say("Advice: {text}", text=text)) for text in stated]
    title = say("Findings and advice") if with_advice and verdict.advice else say("Findings")
    return [Heading(title), *lines] if lines else []

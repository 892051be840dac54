"""What can be asked about a consultation: one table for the prompt, `kbshell why`, the pages and the JSON API."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kbshell.consulting import inquiries
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.verdict import Verdict
from kbshell.errors import AnswerError, Error
from kbshell.model.questionnaire import Questionnaire
from kbshell.presentation.document import Document, Heading
from kbshell.presentation.language import later
from kbshell.presentation.wording import inquiry_words
from kbshell.presentation.wording.change_words import what_if_document, why_not_document
from kbshell.presentation.wording.explanation_words import proof_document, why_document
from kbshell.presentation.wording.improvement_words import improvement_document
from kbshell.presentation.wording.score_words import scores_document

Completions = Iterable[tuple[str, str]]
"""What could be typed, each with a description."""


@dataclass(frozen=True)
class Inquiry:
    """`ask` takes a consultation and any arguments, and gives data, which `document` puts into words.

    Its `name` is the command at the prompt, where plain `why` also stands for "why asked". With hyphens, it is the
    address on the server, if it is `for_visitors`.
    `kbshell why` takes it as `flag`, and gives its data under `key`. An `argument` in [brackets] may be left out.
    Where the words need less than all the data, they come from `ask_briefly`.
    """

    name: str
    help: str
    ask: Callable[..., Any]
    document: Callable[[Consultation, Any], Document]
    key: str
    flag: str = ""
    argument: str = ""
    for_visitors: bool = False
    needs_verdict: bool = False
    choices: Callable[[Consultation], Completions] = lambda _: ()
    split: Callable[[Consultation, str], Sequence[str]] = lambda _, typed: [typed]
    ask_briefly: Callable[..., Any] | None = None

    @property
    def path(self) -> str:
        return "/" + self.name.replace(" ", "-")

    def answer(self, consultation: Consultation, typed: str = "") -> Any:
        """The data for an argument as a person typed it."""
        return self.ask(consultation, *self._arguments(consultation, typed))

    def _arguments(self, consultation: Consultation, typed: str) -> Sequence[str]:
        return self.split(consultation, typed) if self.argument else ()

    def answer_in_words(self, consultation: Consultation, typed: str = "") -> Document:
        data = (self.ask_briefly or self.ask)(consultation, *self._arguments(consultation, typed))
        return self.document(consultation, data)


def category_choices(consultation: Consultation) -> Completions:
    return ((name, "") for name in consultation.kb.categories)


def part_choices(consultation: Consultation) -> Completions:
    parts = consultation.verdict().every_part() if consultation.has_verdict else {}
    return ((path, title) for path, (title, _) in parts.items())


def answered_choices(consultation: Consultation) -> Completions:
    return ((id, consultation.question(id).text) for id in consultation.answers)


def _split_change(consultation: Consultation, typed: str) -> Sequence[str]:
    """A question and an answer, from "q yes", "q=yes" or "some of its words=yes". An option may have = in it."""
    if not typed:
        return []
    question, _, answer = re.sub(r"^([\w.]+)\s*=?\s*", r"\1 ", typed.strip()).partition(" ")
    if re.search("[^<>=]=", typed) and not _is_an_answer(consultation, question, answer):
        question, _, answer = map(str.strip, typed.partition("="))
    if not answer:
        raise Error("change_lacks_answer", question=question)
    return [question, answer]


def _is_an_answer(consultation: Consultation, question: str, answer: str) -> bool:
    try:
        consultation.listed_question(question).read(answer)
    except AnswerError:
        return False
    return True


def _on_verdict(word: Callable[[Verdict, Any], Document]) -> Callable[[Consultation, Any], Document]:
    return lambda consultation, data: word(consultation.verdict(), data)


def _on_part(word: Callable[[Verdict], Document]) -> Callable[[Consultation, Verdict], Document]:
    """A part's document has that part's title before its own."""

    def document(consultation: Consultation, verdict: Verdict) -> Document:
        first, *rest = word(verdict)
        title = next((title for title, part in consultation.verdict().every_part().values() if part is verdict), "")
        return [
            replace(first, text=f"{title} — {first.text}") if title and isinstance(first, Heading) else first,
            *rest,
        ]

    return document


def _on_questions(word: Callable[[Questionnaire, Any], Document]) -> Callable[[Consultation, Any], Document]:
    return lambda consultation, data: word(consultation.rule_queries().form.questions, data)


WHY_ASKED = Inquiry(
    "why asked",
    later("why this question is asked"),
    inquiries.why_asked,
    lambda consultation, purpose: inquiry_words.purpose_document(consultation.rule_queries(), purpose),
    key="why_asked",
    for_visitors=True,
)
CANDIDATES = Inquiry(
    "candidates",
    later("which categories lead so far, and which are left"),
    inquiries.candidates,
    lambda _, candidates: inquiry_words.candidates_document(candidates),
    key="candidates",
    flag="--candidates",
    for_visitors=True,
)
WHY = Inquiry(
    "why",
    later("why this is the verdict, or that of a part"),
    inquiries.why,
    _on_part(why_document),
    key="why",
    needs_verdict=True,
    for_visitors=True,
    flag="--part",
    argument=later("[PART]"),
    choices=part_choices,
    ask_briefly=inquiries.verdict,
)
PROOF = Inquiry(
    "proof",
    later("the answers that force the verdict, and each step from them"),
    inquiries.why,
    _on_part(proof_document),
    key="proof",
    needs_verdict=True,
    flag="--proof",
    argument=later("[PART]"),
    choices=part_choices,
    ask_briefly=inquiries.verdict,
)
IMPROVE = Inquiry(
    "improve",
    later("the fewest changes that reach a better grade, and what else is weak"),
    inquiries.improve,
    _on_part(improvement_document),
    key="improve",
    needs_verdict=True,
    flag="--improve",
    argument=later("[PART]"),
    for_visitors=True,
    choices=part_choices,
    ask_briefly=inquiries.verdict,
)
WHY_NOT = Inquiry(
    "why not",
    later("what stands against it, and the fewest changes that reach it"),
    inquiries.why_not,
    _on_verdict(why_not_document),
    key="why_not",
    needs_verdict=True,
    flag="--not",
    argument=later("CATEGORY"),
    for_visitors=True,
    choices=category_choices,
)
WHAT_IF = Inquiry(
    "what if",
    later("the verdict under that change, or every change that alters it"),
    inquiries.what_if,
    _on_verdict(what_if_document),
    key="what_if",
    needs_verdict=True,
    flag="--what-if",
    argument=later("[QUESTION=ANSWER]"),
    for_visitors=True,
    choices=answered_choices,
    split=_split_change,
)
SCORES = Inquiry(
    "scores",
    later("the scores, and what each answer counted against the runner-up"),
    inquiries.scores,
    _on_verdict(scores_document),
    key="contributions",
    needs_verdict=True,
    flag="--scores",
    argument=later("[CATEGORY]"),
    for_visitors=True,
    choices=category_choices,
)
INQUIRIES = (
    WHY_ASKED,
    CANDIDATES,
    WHY,
    WHY_NOT,
    WHAT_IF,
    IMPROVE,
    PROOF,
    SCORES,
    Inquiry(
        "how",
        later("a finding's proof, or the condition that it lacks"),
        inquiries.how,
        _on_questions(inquiry_words.how_document),
        key="how",
        flag="--how",
        argument=later("FINDING"),
        choices=lambda consultation: ((name, "") for name in consultation.rule_queries().finding_names),
    ),
    Inquiry(
        "trace",
        later("every rule, whether it holds, and why"),
        inquiries.trace,
        _on_questions(inquiry_words.how_document),
        key="trace",
        flag="--trace",
        for_visitors=True,
    ),
    Inquiry(
        "prove",
        later("solve a Prolog goal against these answers"),
        inquiries.prove,
        _on_questions(inquiry_words.solutions_document),
        key="solutions",
        flag="--prove",
        argument=later("GOAL"),
    ),
    Inquiry(
        "rules",
        later("list the expert's rules"),
        inquiries.rules,
        lambda _, source: inquiry_words.source_document(source),
        key="rules",
        flag="--rules",
    ),
)

"""The JSON API. Its OpenAPI description comes from these signatures."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from kbshell.consulting.resuming import Today, today
from kbshell.consulting.summary import Summary
from kbshell.explaining.explanation import Explanation
from kbshell.explaining.outlook import Outlook
from kbshell.model.definition import Mode
from kbshell.model.questions import Answer, Kind, Question
from kbshell.presentation.inquiry_table import INQUIRIES, Inquiry
from kbshell.presentation.language import capital, say
from kbshell.web.refusals import described
from kbshell.web.store import LONGEST_SUBJECT, Store
from kbshell.web.turns import in_turn

Cell = bool | float | str | None


class Answers(BaseModel):
    answers: list[Cell] | dict[str, Cell] = Field(description="In question order, or by question id.")


class OneAnswer(BaseModel):
    answer: Cell = Field(description='One of its options, or any number for a number. "?" or null is don\'t know.')


class Start(BaseModel):
    mode: Mode | None = Field(default=None, description="By default, the knowledge base's own.")
    subject: Annotated[str, Field(max_length=LONGEST_SUBJECT)] = ""


@dataclass(frozen=True)
class Asked:
    """Don't know is always allowed besides its `options`. A number question takes any number from `min` to `max`: its
    `options` are only examples, one from each of its `ranges`."""

    id: str
    text: str
    help: str
    kind: Kind
    options: tuple[Answer, ...]
    unit: str
    min: float | None
    max: float | None
    ranges: list[str]

    @classmethod
    def of(cls, question: Question) -> Asked:
        return cls(
            question.id,
            question.text,
            question.help,
            question.kind,
            question.options,
            question.unit,
            question.min,
            question.max,
            [question.label(state) for state in question.real_states if question.takes_numbers],
        )


@dataclass(frozen=True)
class About:
    title: str
    fingerprint: str
    categories: list[str]
    questions: list[Asked]


@dataclass(frozen=True)
class Classified(Summary):
    why: Explanation


@dataclass(frozen=True)
class Progress:
    """It has either a `question` to answer, with the `outlook`, or a `verdict`.

    With a verdict, `today` is set if the knowledge base has changed since the consultation began.
    """

    id: str
    answers: dict[str, Answer]
    question: Asked | None
    outlook: Outlook | None
    verdict: Summary | None
    today: Today | None = None


def json_api(store: Store) -> APIRouter:
    router, one = APIRouter(prefix="/api", responses=described(400)), "/consultations/{id}"

    def progress(id: str) -> Progress:
        consultation = store[id]
        if question := consultation.next_question():
            return Progress(id, consultation.answers, Asked.of(question), consultation.outlook(), None)
        summary = consultation.verdict().summary()
        return Progress(id, consultation.answers, None, None, summary, today(consultation, store.kb))

    @router.get("/knowledge-base")
    @in_turn
    def describe() -> About:
        kb = store.kb
        return About(kb.title, kb.fingerprint, kb.categories, list(map(Asked.of, kb.questions)))

    @router.post("/classify", responses=described(403, 413, 422))
    @in_turn
    def classify(body: Answers) -> Classified:
        """The verdict for one answer set, and its explanation. Nothing is stored."""
        verdict = store.latest().classify(body.answers)
        return Classified(**vars(verdict.summary()), why=verdict.why())

    @router.post("/consultations", status_code=201, responses=described(403, 413, 422, 503))
    @in_turn
    def start(body: Start | None = None) -> Progress:
        """Keep the id: it is the only way to reach the consultation."""
        body = body or Start()
        return progress(store.start(body.mode, body.subject))

    @router.get(one, responses=described(404, 422, 503))
    @in_turn
    def look(id: str) -> Progress:
        return progress(id)

    @router.put(one + "/answers/{question}", responses=described(403, 404, 413, 422, 503))
    @in_turn
    def answer(id: str, question: str, body: OneAnswer) -> Progress:
        """Give an answer, or change one."""
        store[id].answer(question, body.answer)
        return progress(id)

    @router.post(one + "/{step}", responses=described(403, 404, 413, 422, 503))
    @in_turn
    def step(id: str, step: Literal["back", "skip", "done", "settle"]) -> Progress:
        """Withdraw the last answer, put the question off, stop early, or go on from a provisional verdict."""
        getattr(store[id], step)()
        return progress(id)

    for inquiry in INQUIRIES:
        if inquiry.for_visitors:
            router.add_api_route(
                one + inquiry.path,
                in_turn(_handler(inquiry, store)),
                name=inquiry.ask.__name__,
                description=capital(say(inquiry.help)),
                responses=described(404, *[409] * inquiry.needs_verdict, 422, 503),
            )

    return router


def _handler(inquiry: Inquiry, store: Store) -> Callable[..., Any]:
    """It has the signature of the inquiry's own function, with an id in place of the consultation."""

    def ask(id: str, **arguments: Any) -> Any:
        return inquiry.ask(store[id], **arguments)

    signature = inspect.signature(inquiry.ask)
    consultation, *arguments = signature.parameters.values()
    parameters = [consultation.replace(name="id", annotation=str), *arguments]
    ask.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return ask

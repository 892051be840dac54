"""The pages. Each question has its own address, and a post answers that question and no other, so reloading,
going back and posting twice are all harmless."""

from typing import Annotated, Any
from urllib.parse import parse_qsl, quote

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from kbshell.api.consultation import Consultation
from kbshell.api.verdict import Verdict
from kbshell.errors import AnswerError
from kbshell.model.words import DONT_KNOW
from kbshell.report.html import as_html, environment
from kbshell.web.store import LONGEST_SUBJECT, Store, in_turn
from kbshell.wording import inquiries
from kbshell.wording.document import Document, Text
from kbshell.wording.explanations import why_document
from kbshell.wording.reports import consultation_report
from kbshell.wording.verdicts import headline, verdict_document

TABS = {
    "": "Verdict",
    "/why": "Why",
    "/why-not": "Why not",
    "/what-if": "What if",
    "/answers": "Answers",
    "/report": "Report",
}


async def _fields(request: Request) -> dict[str, str]:
    return dict(parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True))


Fields = Annotated[dict[str, str], Depends(_fields)]


def page(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(environment("kbshell.web").get_template(template).render(values), status)


def pages(store: Store) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.get("/")
    async def home() -> Response:
        return page("start.html", title=store.kb.title, questions=len(store.kb.questions), longest=LONGEST_SUBJECT)

    @router.get("/keys.js")
    async def script() -> Response:
        return Response(environment("kbshell.web").get_template("keys.js").render(), media_type="text/javascript")

    @router.post("/start")
    @in_turn
    def start(fields: Fields) -> Response:
        mode: Any = fields.get("mode", "settled")
        id = store.start(mode, fields.get("subject", "")[:LONGEST_SUBJECT])
        return _onward(id, store[id])

    @router.get("/c/{id}/q/{question}")
    @in_turn
    def ask(id: str, question: str, why: bool = False) -> Response:
        return _question_page(id, store[id], question, why)

    @router.post("/c/{id}/q/{question}")
    @in_turn
    def answer(id: str, question: str, fields: Fields) -> Response:
        consultation = store[id]
        asked, typed = consultation.question(question), fields.get("answer", fields.get("number", ""))
        if fields.get("action") == "done":
            consultation.done()
        elif fields.get("action") == "skip":
            if consultation.next_question() == asked:
                consultation.skip()
            if consultation.next_question() == asked:
                return _question_page(id, consultation, question, problem="Only this question is left.")
        elif not typed.strip():
            return _question_page(id, consultation, question, problem=f"Please answer {asked.expects}.")
        else:
            try:
                consultation.answer(question, typed)
            except AnswerError as error:
                return _question_page(id, consultation, question, problem=str(error))
        return _onward(id, consultation)

    @router.post("/c/{id}")
    @in_turn
    def settle(id: str) -> Response:
        store[id].settle()
        return _onward(id, store[id])

    @router.get("/c/{id}{tab:path}")
    @in_turn
    def result(id: str, tab: str, category: str = "") -> Response:
        consultation = store[id]
        if tab not in TABS:
            raise HTTPException(404, "There is no such page.")
        verdict = None if consultation.next_question() else consultation.verdict()
        if verdict is None and tab != "/answers":
            return _onward(id, consultation)
        if tab == "/report":
            return HTMLResponse(as_html(consultation.kb.title, consultation_report(consultation)))
        if verdict and tab == "/why-not" and not category:
            others = (name for name in consultation.kb.categories if name != verdict.category)
            category = verdict.contributions().rival if verdict.scores else next(others)
        return page(
            "result.html",
            title=consultation.kb.title,
            base=f"/c/{id}",
            consultation=consultation,
            verdict=verdict,
            headline=headline(verdict) if verdict else "Your answers so far",
            tabs=TABS,
            tab=tab,
            chosen=category,
            document=_tab_document(verdict, tab, category) if verdict else [],
        )

    return router


def _onward(id: str, consultation: Consultation) -> Response:
    question = consultation.next_question()
    return RedirectResponse(f"/c/{id}/q/{quote(question.id)}" if question else f"/c/{id}", 303)


def _question_page(
    id: str, consultation: Consultation, question_id: str, why: bool = False, problem: str = ""
) -> Response:
    question, answers, waiting = consultation.question(question_id), consultation.answers, consultation.next_question()
    earlier = list(answers)[: list(answers).index(question.id)] if question.id in answers else list(answers)
    options = [] if question.kind == "number" else list(map(str, question.options))
    keys = ["y", "n"] if question.kind == "yes/no" else [str(n) if n < 10 else "" for n in range(1, len(options) + 1)]
    given = answers.get(question.id)
    return page(
        "question.html",
        422 if problem else 200,
        title=consultation.kb.title,
        base=f"/c/{id}",
        question=question,
        buttons=[*zip(options, keys, strict=True), (DONT_KNOW, "?")],
        given=given,
        typed=question.write(given) if isinstance(given, float) else "",
        number=len(earlier) + 1,
        previous=earlier[-1] if earlier else None,
        answered=len(answers),
        remaining=consultation.outlook().remaining if waiting else 0,
        current=question == waiting,
        problem=problem,
        document=inquiries.purpose_document(consultation.kb.form, consultation.why_asked())
        if why and question == waiting
        else [],
    )


def _tab_document(verdict: Verdict, tab: str, category: str) -> Document:
    if tab == "/why":
        scored = verdict.scores and not verdict.no_verdict
        return why_document(verdict) + (
            inquiries.contributions_document(verdict.form, verdict.contributions()) if scored else []
        )
    if tab == "/why-not":
        return inquiries.why_not_document(verdict, verdict.why_not(category))
    if tab == "/what-if":
        if verdict.provisional:
            return [Text("The verdict is provisional, so the questions that weren't asked could still change it.")]
        return inquiries.what_if_document(verdict, verdict.what_ifs())
    return [] if tab else verdict_document(verdict)[1:]

"""The pages. Each question has its own address, a post answers that question and no other, and every post ends in
a redirect, so reloading, going back and posting twice are all harmless. Addresses are relative, for proxies."""

import re
from collections import Counter
from typing import Annotated, Any
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment

from kbshell.consulting.actuals import LONGEST_NOTE
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.resuming import Today, today
from kbshell.consulting.verdict import Verdict
from kbshell.errors import AnswerError, Message
from kbshell.model.definition import Mode
from kbshell.model.outcome import NoVerdict
from kbshell.model.questions import Question
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Document, Heading, Text
from kbshell.presentation.inquiry_table import (
    CANDIDATES,
    IMPROVE,
    INQUIRIES,
    PROOF,
    SCORES,
    WHAT_IF,
    WHY,
    WHY_ASKED,
    WHY_NOT,
    Inquiry,
)
from kbshell.presentation.language import capital, later, say
from kbshell.presentation.renderers.html import as_html, environment
from kbshell.presentation.wording.answer_words import with_unit
from kbshell.presentation.wording.consultation_words import part_path, today_document
from kbshell.presentation.wording.improvement_words import has_plan, plan_document
from kbshell.presentation.wording.part_words import linked_from, part_heading
from kbshell.presentation.wording.report_words import consultation_report
from kbshell.presentation.wording.verdict_words import headline, verdict_document
from kbshell.web.store import LONGEST_SUBJECT, Store
from kbshell.web.turns import in_turn

TABS = {
    "": later("Verdict"),
    WHY.path: later("Why"),
    WHY_NOT.path: later("Why not"),
    WHAT_IF.path: later("What if"),
    IMPROVE.path: later("Improve"),
    "/answers": later("Answers"),
    "/report": later("Report"),
}
_DETAILS = {PROOF.path: later("The full proof"), SCORES.path: later("The scores")}
"""Pages that are reached from Why."""
Field = Annotated[str, Form()]
_NUMBER = re.compile(r"(?:(?<!\w)[-−])?\d+(?:[.,]\d+)?")
_LONGEST_SHOWN = 100
_LONG_LIST = 12


def templates() -> Environment:
    return environment("kbshell.web", "kbshell.web.workbench")


def page(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(templates().get_template(template).render(values, root=_root(request)), status)


def pages(store: Store) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.get("/")
    @in_turn
    def home(request: Request) -> Response:
        kb = store.kb
        return page(
            request,
            "start.html",
            title=kb.title,
            questions=len(kb.questions),
            mode=kb.form.mode,
            longest=LONGEST_SUBJECT,
        )

    @router.get("/keys.js")
    @router.get("/aids.js")
    async def script(request: Request) -> Response:
        name = request.url.path.rpartition("/")[2]
        return Response(templates().get_template(name).render(), media_type="text/javascript")

    @router.post("/start")
    @in_turn
    def start(request: Request, mode: Annotated[Mode | None, Form()] = None, subject: Field = "") -> Response:
        id = store.start(mode, subject[:LONGEST_SUBJECT])
        return _onward(request, id, store[id])

    @router.get("/c/{id}/q/{question}")
    @in_turn
    def ask(
        request: Request,
        id: str,
        question: str,
        why: bool = False,
        candidates: bool = False,
        refused: str | None = None,
        last: bool = False,
    ) -> Response:
        consultation = store[id]
        is_real = question in consultation.kb.form.questions.positions
        if not is_real and consultation.has_verdict and question in consultation.verdict().every_part():
            return RedirectResponse(f"{_address(request, id)}{WHY.path}?{urlencode({'part': question})}", 303)
        asked = consultation.question(question)
        problem = say("Only this question is left.") if last else "" if refused is None else _refusal(asked, refused)
        inquiry = WHY_ASKED if why else CANDIDATES if candidates else None
        return _question_page(request, id, consultation, asked, inquiry, problem, refused)

    @router.post("/c/{id}/q/{question}")
    @in_turn
    def answer(
        request: Request, id: str, question: str, answer: Field = "", number: Field = "", action: Field = ""
    ) -> Response:
        """Keeping an answer and finishing early both take a number that has been typed."""
        consultation = store[id]
        asked, typed = consultation.question(question), answer or number
        if action == "skip":
            if consultation.next_question() == asked:
                consultation.skip()
            if consultation.next_question() == asked:
                return _redirect(request, id, asked, last=1)
        elif typed.strip() or not action:
            if _refusal(asked, typed):
                return _redirect(request, id, asked, refused=typed[:_LONGEST_SHOWN])
            consultation.answer(question, asked.read_typed(typed))
        if action == "done":
            consultation.done()
        return _onward(request, id, consultation)

    @router.post("/c/{id}")
    @in_turn
    def settle(request: Request, id: str) -> Response:
        store[id].settle()
        return _onward(request, id, store[id])

    @router.post("/c/{id}/really")
    @in_turn
    def suggest(request: Request, id: str, category: Field = "", note: Field = "") -> Response:
        store.suggest(id, category.strip() or None, note)
        return RedirectResponse(f"{_address(request, id)}#really", 303)

    @router.get("/c/{id}{tab:path}")
    @in_turn
    def result(
        request: Request, id: str, tab: str, category: str = "", part: str = "", download: bool = False
    ) -> Response:
        consultation = store[id]
        if tab not in TABS | _DETAILS:
            raise HTTPException(404, say("There is no such page."))
        verdict = None if consultation.next_question() else consultation.verdict()
        if verdict is None and tab != "/answers":
            return _onward(request, id, consultation)
        changed = today(consultation, store.kb) if verdict else None
        if tab == "/report":
            return _report(request, id, consultation, changed, download)
        part = part if verdict and tab in (WHY.path, PROOF.path, IMPROVE.path) else ""
        if verdict and tab == WHY_NOT.path and not category:
            others = (name for name in consultation.kb.categories if name != verdict.category)
            category = verdict.gist.runner_up or _next_grade(verdict) or next(others)
        return page(
            request,
            "result.html",
            title=consultation.kb.title,
            base=_address(request, id),
            consultation=consultation,
            verdict=verdict,
            headline=headline(verdict) if verdict else say("Your answers so far"),
            notice=today_document(changed, for_owner=False),
            tabs={path: say(name) for path, name in TABS.items() if verdict and _offers(verdict, path)},
            part=part,
            details={
                path: say(name)
                for path, name in _DETAILS.items()
                if verdict and _offers(verdict, path) and not (part and path == SCORES.path)
            },
            tab=tab,
            chosen=category,
            with_unit=with_unit,
            address_of=lambda link: f"{_address(request, id)}/q/{quote(link)}",
            suggested=store.suggestion(id) if verdict and not tab else None,
            longest_note=LONGEST_NOTE,
            document=_tab_document(consultation, tab, category, part) if verdict else [],
        )

    return router


def _root(request: Request) -> str:
    """The start page's address, as seen from this one."""
    return "../" * (request.scope["raw_path"].count(b"/") - 1) or "./"


def _address(request: Request, id: str, question: Question | None = None) -> str:
    return f"{_root(request)}c/{id}" + (f"/q/{quote(question.id)}" if question else "")


def _redirect(request: Request, id: str, question: Question | None, **query: object) -> Response:
    return RedirectResponse(_address(request, id, question) + (f"?{urlencode(query)}" if query else ""), 303)


def _onward(request: Request, id: str, consultation: Consultation) -> Response:
    return _redirect(request, id, consultation.next_question())


def _refusal(question: Question, typed: str) -> str:
    """Why the text is no answer, or nothing if it is one."""
    try:
        question.read_typed(typed)
    except AnswerError as error:
        return str(error)
    return ""


def _question_page(
    request: Request,
    id: str,
    consultation: Consultation,
    question: Question,
    inquiry: Inquiry | None,
    problem: str,
    refused: str | None,
) -> Response:
    answers, waiting = consultation.answers, consultation.next_question()
    earlier = list(answers)[: list(answers).index(question.id)] if question.id in answers else list(answers)
    options = list(question.offered)
    labels = [capital(question.shown(each)) for each in options] if question.is_binary else options
    keys = [label[0].lower() for label in labels] if question.is_binary else _digit_keys(options)
    given = answers.get(question.id)
    return page(
        request,
        "question.html",
        title=consultation.kb.title,
        base=_address(request, id),
        question=question,
        buttons=[*zip(options, labels, keys, strict=True), (DONT_KNOW, capital(question.shown(DONT_KNOW)), "?")],
        may_be_negative=question.takes_numbers and min(float(question.options[0]), question.min or 0) < 0,
        has_long_list=len(options) > _LONG_LIST,
        given=given,
        takes=say("Answer {expects}.", expects=question.expects)
        if question.min is not None or question.max is not None
        else "",
        typed=refused or (question.write(given) if isinstance(given, float) else ""),
        number=len(earlier) + 1,
        part=part_path(consultation, question),
        previous=earlier[-1] if earlier else None,
        answered=len(answers),
        remaining=consultation.outlook().remaining if waiting else 0,
        current=question == waiting,
        problem=problem,
        shows_candidates=consultation.shows_candidates,
        document=inquiry.answer_in_words(consultation) if inquiry and question == waiting else [],
    )


def _digit_keys(options: list[str]) -> list[str]:
    """Each option's key, where one digit can't mean two things: its own number or, if none has any, its position."""
    numbers = [_NUMBER.findall(option) for option in options]
    if not any(numbers):
        return [str(position) if len(options) < 10 else "" for position in range(1, len(options) + 1)]
    starts = Counter(number[0] for own in numbers for number in own)
    sole = (own[0] if len(own) == 1 else "" for own in numbers)
    return [number if number.isdecimal() and starts[number] == 1 else "" for number in sole]


def _report(request: Request, id: str, consultation: Consultation, changed: Today | None, download: bool) -> Response:
    title, document = consultation.kb.title, consultation_report(consultation, changed)
    if download:
        attachment = f'attachment; filename="report-{consultation.date[:10]}.html"'
        return HTMLResponse(as_html(title, document), headers={"Content-Disposition": attachment})
    return page(request, "report_page.html", title=title, document=document, base=_address(request, id))


def _next_grade(verdict: Verdict) -> str:
    names = verdict.form.categories
    better = verdict.scale.above(names.position(verdict.category)) if verdict.scale and verdict.category else []
    return names[better[0]] if better else ""


def _offers(verdict: Verdict, path: str) -> bool:
    if path == IMPROVE.path:
        return has_plan(verdict)
    if path == SCORES.path:
        return bool(verdict.scores)
    return path not in (WHY_NOT.path, PROOF.path) or verdict.no_verdict != NoVerdict.ONLY_PARTS


def _tab_document(consultation: Consultation, tab: str, category: str, part: str) -> Document:
    """The page's own headings say what the first of the verdict's, and of why's, would."""
    verdict, inquiry = consultation.verdict(), next((each for each in INQUIRIES if each.path == tab), None)
    if inquiry is None:
        return [] if tab else verdict_document(verdict)[1:]
    if inquiry in (WHAT_IF, IMPROVE) and verdict.provisional:
        return [Text(str(Message("not_settled")))]
    document = inquiry.answer_in_words(consultation, category if inquiry is WHY_NOT else part)
    if part:
        title = part_heading(*verdict.every_part()[verdict.path_of(part)])
        plan = (
            [Heading(say("What to improve first")), *plan_document(verdict.part(part))]
            if inquiry is WHY and has_plan(verdict.part(part))
            else []
        )
        return [title, *linked_from(verdict, part, document[1:] + plan)]
    return document[1:] if inquiry is WHY else document

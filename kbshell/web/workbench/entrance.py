"""The workbench's addresses, and the one door to them."""

from contextlib import suppress
from functools import partial

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from kbshell.authoring.workshop import Workshop
from kbshell.consulting.listing import saved_consultations
from kbshell.errors import Error
from kbshell.presentation.language import say
from kbshell.presentation.messages.catalogue import IN_WORKBENCH
from kbshell.web.guard import MOST_OWNER_BYTES
from kbshell.web.owner import Owner
from kbshell.web.pages import templates
from kbshell.web.store import Store
from kbshell.web.turns import beside_visitors
from kbshell.web.workbench import draft_pages, item_pages, list_pages, review_pages, start_pages
from kbshell.web.workbench.desk import Desk, Handler

_MODULES = (start_pages, list_pages, item_pages, draft_pages, review_pages)
_PAGES: dict[str, Handler] = {name: handler for module in _MODULES for name, handler in module.PAGES.items()}
_ACTIONS: dict[str, Handler] = {name: handler for module in _MODULES for name, handler in module.ACTIONS.items()}
_MOST_FIELDS = 100_000


def workbench_routes(workshop: Workshop, store: Store, owner: Owner) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    _warm_up(workshop)

    def admitted(request: Request) -> None:
        if not owner.has_cookie(request.headers.get("cookie", "")):
            raise HTTPException(
                403,
                say(
                    "This page is for the owner. Open the link that kbshell printed when it last started. "
                    "Then come back and reload this page, and nothing that you typed is lost."
                ),
            )

    @router.get("/edit")
    async def enter(request: Request, token: str = "") -> Response:
        response = RedirectResponse("edit/", 303)
        if owner.has_token(token):
            owner.admit(response)
        return response

    @router.get("/edit/workbench.js")
    async def script(request: Request) -> Response:
        admitted(request)
        return Response(templates().get_template("workbench.js").render(), media_type="text/javascript")

    @router.api_route("/edit/{name:path}", methods=["GET", "POST"])
    async def handle(request: Request, name: str) -> Response:
        """Changes take turns, and so do the pages that train, each of which then shows the latest draft."""
        admitted(request)
        is_post = request.method == "POST"
        if (handler := (_ACTIONS if is_post else _PAGES).get(name)) is None:
            raise HTTPException(404, say("There is no such page."))
        queue = "changes" if is_post else "training" if name in draft_pages.THAT_TRAIN else None
        async with request.form(max_files=1, max_fields=_MOST_FIELDS, max_part_size=MOST_OWNER_BYTES) as form:
            return await beside_visitors(partial(_answer, handler, name, Desk(workshop, store, request, form)), queue)

    return router


def _warm_up(workshop: Workshop) -> None:
    """So that the first pages open as quickly as the rest."""
    for name in templates().list_templates():
        templates().get_template(name)
    with suppress(Error):
        workshop.draft("").state  # noqa: B018
        saved_consultations()


def _answer(handler: Handler, name: str, desk: Desk) -> Response:
    IN_WORKBENCH.set(True)
    try:
        if not (desk.workshop.exists(desk.part) or name in start_pages.PAGES | start_pages.ACTIONS):
            return desk.go(desk.address("start"))
        return handler(desk)
    except Error as error:
        return desk.page("trouble.html", error)

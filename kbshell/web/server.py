"""The application, and serving it."""

import ipaddress
import socket
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from kbshell.consulting.following import Followed
from kbshell.errors import Error, FileError
from kbshell.presentation.language import say
from kbshell.speaking import LANGUAGE, speaking
from kbshell.web import refusals
from kbshell.web.guard import Guard
from kbshell.web.json_api import json_api
from kbshell.web.owner import Owner
from kbshell.web.pages import page, pages
from kbshell.web.store import LOG, Store

if TYPE_CHECKING:
    from kbshell.authoring.workshop import Workshop

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_STATUSES = {"no_verdict_yet": 409, "not_ready": 503}
_TURN_OF_A_THREAD = 0.0005
"""In seconds. With Python's own 5 ms, a quick request that often lets go of the interpreter crawls beside a slow
one."""


@dataclass(frozen=True)
class Serving:
    """Port 0 takes a free one. `names` are further ones to answer to, and `most` is the consultations that are
    stored."""

    host: str
    port: int
    names: Collection[str]
    most: int


def application(followed: Followed, store: Store, workbench: APIRouter | None) -> FastAPI:
    def title() -> str:
        return followed.loaded.title if followed.loaded else "kbshell"

    app = FastAPI(
        title=f"kbshell: {title()}",
        version="1",
        docs_url=None,  # FastAPI's own documentation pages load scripts from other hosts.
        redoc_url=None,
        servers=[{"url": "."}],  # Only a proxy knows the public address, so every address is relative.
        redirect_slashes=False,
    )
    app.include_router(json_api(store))
    app.include_router(pages(store))
    if workbench:
        app.include_router(workbench)

    async def refuse(request: Request, error: Exception) -> Response:
        status, message = _status_and_cause(error)
        message = message.encode(errors="replace").decode()
        if refusals.is_for_programs(request.url.path):
            return refusals.refusal(status, message)
        again = "?" if status == 503 and request.url.path.startswith("/c/") else ""
        return page(request, "problem.html", status, title=title(), problem=message, again=again, is_gone=status == 404)

    for kind in (Error, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, refuse)
    return app


def serve(followed: Followed, how: Serving, workshop: Workshop | None, ready: Callable[[str, str], None]) -> None:
    """With a `workshop`, it has the workbench. Once it takes connections, `ready` is told its address and any owner's
    link."""
    host, store = how.host, Store(followed, how.most)
    try:
        listener = socket.create_server(
            (host, how.port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=512
        )
    except (OSError, OverflowError) as error:
        raise Error("cannot_listen", host=host, port=how.port, reason=str(error)) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address, port = listener.getsockname()[:2]
    owner = workbench = None
    if workshop:
        from kbshell.web.workbench.entrance import workbench_routes

        workbench = workbench_routes(workshop, store, owner := Owner(port))
    guard = Guard(
        application(followed, store, workbench),
        {*LOOPBACK, host.lower()},
        {name.lower() for name in how.names},
        not ipaddress.ip_address(address).is_loopback,
        owner,
    )
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    ready(url, f"{url}edit?token={owner.token}" if owner else "")
    sys.setswitchinterval(_TURN_OF_A_THREAD)
    # An access log would hold the consultations' ids, and the token.
    config = uvicorn.Config(
        _in_its_language(guard, followed),
        log_level="warning",
        access_log=False,
        server_header=False,
        limit_concurrency=1000,
        ws="none",
    )
    uvicorn.Server(config).run([listener])


def _in_its_language(app: ASGIApp, followed: Followed) -> ASGIApp:
    """That of the knowledge base as it is now, unless one was chosen for the server."""
    chosen = LANGUAGE.get()

    async def speak_it(scope: Scope, receive: Receive, send: Send) -> None:
        with speaking(chosen or followed.language):
            await app(scope, receive, send)

    return speak_it


def _status_and_cause(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        return 422, "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3])
    if isinstance(error, FileError):  # Its path is for whoever runs the server.
        LOG.error(str(error))
        return 503, say("The consultation couldn't be saved or read, so it is as it was. Please try again.")
    return _STATUSES.get(error.kind, 422) if isinstance(error, Error) else 422, str(error)

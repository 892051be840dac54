"""The application, and serving it."""

import ipaddress
import socket
from collections.abc import Callable, Collection

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from kbshell.consulting.knowledge_base import Followed
from kbshell.errors import Error, FileError
from kbshell.presentation.language import say
from kbshell.web import refusals
from kbshell.web.guard import Guard
from kbshell.web.json_api import json_api
from kbshell.web.pages import page, pages
from kbshell.web.store import LOG, Store

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def application(followed: Followed, host: str, names: Collection[str], any_address: bool, most: int) -> Guard:
    app = FastAPI(
        title=f"kbshell: {followed.kb.title}",
        version="1",
        docs_url=None,  # FastAPI's own documentation pages load scripts from other hosts.
        redoc_url=None,
        servers=[{"url": "."}],  # Only a proxy knows the public address, so every address is relative.
        redirect_slashes=False,
    )
    store = Store(followed, most)
    app.include_router(json_api(store))
    app.include_router(pages(store))

    async def refuse(request: Request, error: Exception) -> Response:
        status, message = 422, str(error)
        if isinstance(error, HTTPException):
            status, message = error.status_code, error.detail
        elif isinstance(error, RequestValidationError):
            message = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3])
        elif isinstance(error, FileError):  # Its path is for whoever runs the server.
            LOG.error(message)
            status, message = (
                503,
                say("The consultation couldn't be saved or read, so it is as it was. Please try again."),
            )
        elif isinstance(error, Error) and error.kind == "no_verdict_yet":
            status = 409
        message = message.encode(errors="replace").decode()
        if refusals.is_for_programs(request.url.path):
            return refusals.refusal(status, message)
        again = "?" if status == 503 and request.url.path.startswith("/c/") else ""
        return page(
            request,
            "problem.html",
            status,
            title=followed.kb.title,
            problem=message,
            again=again,
            is_gone=status == 404,
        )

    for kind in (Error, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, refuse)
    return Guard(app, {*LOOPBACK, host.lower()}, {name.lower() for name in names}, any_address)


def serve(
    followed: Followed, host: str, port: int, names: Collection[str], most: int, ready: Callable[[str], None]
) -> None:
    """`ready` is told the address once it takes connections. Port 0 takes a free one."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=512
        )
    except (OSError, OverflowError) as error:
        raise Error("cannot_listen", host=host, port=port, reason=str(error)) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address, port = listener.getsockname()[:2]
    app = application(followed, host, names, not ipaddress.ip_address(address).is_loopback, most)
    ready(f"http://{f'[{host}]' if ':' in host else host}:{port}/")
    # An access log would hold the consultations' ids.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, limit_concurrency=1000, ws="none"
    )
    uvicorn.Server(config).run([listener])

"""How the JSON API refuses a request: one shape for the handlers, the guard and /openapi.json."""

from dataclasses import asdict, dataclass
from typing import Any

from starlette.responses import JSONResponse

_MEANINGS = {
    400: "The server doesn't answer to the name in the Host header.",
    403: "The request comes from another site's page.",
    404: "There is no consultation with this id.",
    409: "It asks about a verdict before there is one.",
    413: "The body is too large.",
    422: "The request is malformed, names no question, answer or category, or can't be met at this point.",
    503: "The consultation couldn't be saved or read, or the server holds as many as it may.",
}


@dataclass(frozen=True)
class Refusal:
    """`detail` says why, for people."""

    detail: str


def is_for_programs(path: str) -> bool:
    return path.startswith("/api/")


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse(asdict(Refusal(message)), status)


def described(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """As a route's `responses`."""
    return {status: {"model": Refusal, "description": _MEANINGS[status]} for status in statuses}

"""What every request must pass: a known Host, no cross-site change, and a bounded body."""

import ipaddress
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 256_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; img-src data:; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Guard:
    """With `any_address`, a Host that is an IP address passes too: no other site's name can stand for one."""

    app: ASGIApp
    hosts: Collection[str]
    any_address: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        body, more = b"", True
        refusal = self._refusal(scope["method"], Headers(scope=scope))
        while more and not refusal:
            message = await receive()
            body, more = body + message.get("body", b""), message.get("more_body", False)
            if len(body) > MOST_BYTES:
                refusal = 413, f"The request is larger than the limit of {MOST_BYTES:,} bytes."
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        return await (PlainTextResponse(refusal[1], refusal[0]) if refusal else self.app)(scope, replay, send_guarded)

    def _refusal(self, method: str, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        name = (name if port.isdecimal() else host).strip("[]")
        if name not in self.hosts and not (self.any_address and _is_address(name)):
            return 400, "This server doesn't answer to that name. Whoever runs it can add one with --allow-host."
        site, origin = headers.get("sec-fetch-site", "none"), headers.get("origin", f"//{host}").lower()
        if method not in ("GET", "HEAD") and (site not in ("same-origin", "none") or origin.partition("//")[2] != host):
            return 403, "Another site can't act on this one."
        return None


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True

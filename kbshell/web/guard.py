"""What every request must pass: a known Host, no cross-site change, and a bounded body."""

import ipaddress
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import cookie_parser
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kbshell.presentation.language import say
from kbshell.web import refusals
from kbshell.web.owner import Owner

MOST_BYTES = 256_000
MOST_OWNER_BYTES = 20_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; img-src data:; "
    "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Guard:
    """The server listens as one of its `own_names`, and visitors may know it by its `public_names`.

    With `any_address`, a Host that is an IP address passes too: no other site's name can stand for one.
    Only the `owner` may send as much as an upload takes.
    """

    app: ASGIApp
    own_names: Collection[str]
    public_names: Collection[str]
    any_address: bool
    owner: Owner | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        body, more, headers = bytearray(), True, Headers(scope=scope)
        refusal = self._refusal(scope["method"], headers)
        most = MOST_OWNER_BYTES if self.owner and self.owner.has_cookie(headers.get("cookie", "")) else MOST_BYTES
        while more and not refusal:
            message = await receive()
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > most:
                refusal = 413, say("The request is larger than the limit of {most:,} bytes.", most=most)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if refusal is None:
            return await self.app(scope, replay, send_guarded)
        status, cause = refusal
        is_json = refusals.is_for_programs(scope["path"])
        response = refusals.refusal(status, cause) if is_json else PlainTextResponse(cause, status)
        return await response(scope, replay, send_guarded)

    def _refusal(self, method: str, headers: Headers) -> tuple[int, str] | None:
        name = _name_in(headers.get("host", ""))
        if name not in (*self.own_names, *self.public_names) and not (self.any_address and _is_address(name)):
            return 400, say("This server doesn't answer to that name. Whoever runs it can add one with --allow-host.")
        if method not in ("GET", "HEAD") and not self._is_from_own_page(headers):
            return 403, say(
                "Another site can't act on this one. Behind a proxy, its public name may need --allow-host."
            )
        return None

    def _is_from_own_page(self, headers: Headers) -> bool:
        """Browsers say so themselves, except over plain HTTP. Then Origin tells, but a proxy may have replaced the
        Host to compare it with. So our pages also keep their origin in a cookie, which other sites can't set."""
        site, origin, host = (headers.get(name, "").lower() for name in ("sec-fetch-site", "origin", "host"))
        if site not in ("", "none"):
            return site == "same-origin"
        address = origin.partition("//")[2]
        if not origin or address == host or origin == cookie_parser(headers.get("cookie", "")).get("kbshell-origin"):
            return True
        other_port = host.startswith(f"{_name_in(address)}:")
        return _name_in(address) in self.public_names and not other_port


def _name_in(address: str) -> str:
    name, _, port = address.lower().rpartition(":")
    return (name if port.isdecimal() else address.lower()).strip("[]")


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True

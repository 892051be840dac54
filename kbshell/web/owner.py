"""Who may use the workbench: whoever has opened the link that this run of the server printed."""

import hashlib
import secrets

from starlette.requests import cookie_parser
from starlette.responses import Response


class Owner:
    def __init__(self, port: int) -> None:
        self.token = secrets.token_urlsafe(32)
        self._cookie = f"kbshell-owner-{port}"  # Browsers share cookies between ports.
        self._proof = hashlib.sha256(self.token.encode()).hexdigest()

    def has_token(self, token: str) -> bool:
        return _are_equal(token, self.token)

    def has_cookie(self, header: str) -> bool:
        return _are_equal(cookie_parser(header).get(self._cookie, ""), self._proof)

    def admit(self, response: Response) -> None:
        """The cookie has no path, so the browser takes that of the link, also behind a proxy. A strict one wouldn't be
        sent on from a link that was clicked in another site's page."""
        response.set_cookie(self._cookie, self._proof, path=None, httponly=True, samesite="lax")


def _are_equal(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())

"""One request to the workbench: what it is about, and how it is answered."""

import hashlib
import os
import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData

from kbshell.authoring.draft import Draft
from kbshell.authoring.shared_draft import DraftState, SharedDraft
from kbshell.authoring.workshop import Workshop
from kbshell.errors import Error, FileError
from kbshell.presentation.language import capital, later, say
from kbshell.web.pages import page
from kbshell.web.store import Store
from kbshell.web.workbench.field_words import differences

TABS = {
    "": later("Categories"),
    "questions": later("Questions"),
    "grid": later("Grid"),
    "tests": later("Tests"),
    "consultations": later("Consultations"),
    "upload": later("Import"),
    "settings": later("Settings"),
    "history": later("History"),
}
_NOTICES = {
    "saved": later("Saved. New consultations use this version."),
    "imported": later("The table was imported and saved."),
    "undone": later("The last save was taken back."),
    "deleted": later("The consultation was deleted for good."),
    "narrow": later(
        "This reference now decides such answers, whatever they gave before. Add the sign that really told this "
        "category apart, and blank the answers that didn't matter. Then save."
    ),
    "reread": later("Nothing is saved yet. This is how it is read with your corrections."),
    "added": later("It is in the draft. Save to put it to use."),
}


class Pages[T](NamedTuple):
    """One page of a long list, and the addresses of its neighbours."""

    items: Sequence[T]
    first: int
    total: int
    earlier: str
    later: str


@dataclass(frozen=True)
class Desk:
    """All pages lie side by side under /edit/, so their addresses are relative. The query names the `part`."""

    workshop: Workshop
    store: Store
    request: Request
    form: FormData

    @property
    def part(self) -> str:
        return self.asked("part")

    @property
    def shared(self) -> SharedDraft:
        return self.workshop.draft(self.part)

    @cached_property
    def state(self) -> DraftState:
        """As it was when first looked at, so that a page shows one version."""
        return self.shared.state

    @property
    def draft(self) -> Draft:
        return self.state.draft

    @property
    def query(self) -> dict[str, str]:
        return {name: value for name, value in self.request.query_params.items() if name not in ("notice", "sent")}

    def asked(self, name: str) -> str:
        return self.request.query_params.get(name, "")

    def posted(self, name: str) -> str:
        """The last of that name, so that a ticked box outweighs the hidden blank before it."""
        value = self.form.get(name, "")
        return value.replace("\r\n", "\n").strip() if isinstance(value, str) else ""

    def address(self, name: str = "", /, at: str = "", **query: object) -> str:
        """Of a page about the same part, unless the `query` names another."""
        given = urlencode({key: value for key, value in ({"part": self.part} | query).items() if value})
        return (name or "./") + f"?{given}" * bool(given) + f"#{quote(at)}" * bool(at)

    def address_of_part(self, subfolder: str, name: str = "") -> str:
        return self.address(name, part=PurePosixPath(self.part, subfolder))

    def go(self, address: str, **more: str) -> Response:
        """`sent` tells the next page which form's typing need no longer be kept in the browser."""
        then = urlsplit(address if re.fullmatch(r"(\./|[a-z-]+)([?#][!-~]*)?", address) else self.address())
        further = urlencode({key: value for key, value in ({"sent": self.posted("edit")} | more).items() if value})
        return RedirectResponse(then._replace(query="&".join(filter(None, [then.query, further]))).geturl(), 303)

    def paged[T](self, name: str, items: Sequence[T], size: int) -> Pages[T]:
        wanted = self.asked("from")
        first = min(int(wanted[:9]) if wanted.isdecimal() else 0, max(0, len(items) - 1))

        def starting(at: int) -> str:
            return self.address(name, **self.query | {"from": str(at)})

        earlier = starting(max(0, first - size)) if first else ""
        following = starting(first + size) if first + size < len(items) else ""
        return Pages(items[first : first + size], first, len(items), earlier, following)

    def worded(self, error: Error) -> str:
        """With only the names of files."""
        text = self.workshop.without_paths(str(error))
        return text if isinstance(error, FileError) else capital(text)

    def page(self, template: str, problem: Error | None = None, status: int | None = None, **values: Any) -> Response:
        """By default, a page with a `problem` has status 422."""
        state = None
        with suppress(Error):
            state = self.state if self.workshop.exists(self.part) else None
        frame = {
            "desk": self,
            "url": self.address,
            "state": state,
            "title": (state and state.draft.form.title) or self.part or self.workshop.root.name,
            "tabs": TABS,
            "notice": say(_NOTICES[self.asked("notice")]) if self.asked("notice") in _NOTICES else "",
            "problem": self.worded(problem) if problem else "",
            "edit_id": (problem and self.posted("edit")) or secrets.token_hex(8),
            "scope": hashlib.sha256(os.fsencode(self.workshop.root / self.part)).hexdigest()[:12],
            "differences": differences,
            "capital": capital,
        }
        return page(self.request, template, status or (422 if problem else 200), **frame | values)


Handler = Callable[[Desk], Response]

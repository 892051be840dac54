"""The server's consultations, and the one thread that works on them."""

import asyncio
import hashlib
import logging
import secrets
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial, wraps
from pathlib import Path
from weakref import WeakValueDictionary

from fastapi import HTTPException

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.edition import Edition
from kbshell.consulting.knowledge_base import Followed
from kbshell.consulting.listing import discard_unanswered, sessions_folder
from kbshell.consulting.resuming import resume
from kbshell.errors import Error
from kbshell.model.definition import Mode
from kbshell.presentation.language import say

LOG = logging.getLogger("uvicorn.error")
LONGEST_SUBJECT = 200
_IN_MEMORY = 500
_THREAD = ThreadPoolExecutor(1, "kbshell")


def in_turn[**P, T](handler: Callable[P, T]) -> Callable[P, Awaitable[T]]:
    """Run a request's handler on the one thread, so that Prolog has a single engine and no changes interleave."""

    @wraps(handler)
    async def queued(*arguments: P.args, **options: P.kwargs) -> T:
        return await asyncio.wrap_future(_THREAD.submit(copy_context().run, partial(handler, *arguments, **options)))

    return queued


class Store:
    """Each consultation is a saved file, named by a hash of its id so that a listing doesn't give the ids away.

    Whatever leaves here is on the published copy of its knowledge base.
    """

    def __init__(self, followed: Followed, most: int) -> None:
        self._followed, self._most = followed, most
        self._open: dict[Path, Consultation] = {}
        self._snapshots: WeakValueDictionary[str, Edition] = WeakValueDictionary()
        self._count = len(self._files())

    @property
    def kb(self) -> Edition:
        """The knowledge base as it is now."""
        try:
            self._followed.refresh()
        except Error as error:
            LOG.error(say("Still serving the knowledge base as it was. {cause}", cause=error))
        return self._followed.kb.published

    def start(self, mode: Mode | None, subject: str) -> str:
        if self._count >= self._most:
            for path in discard_unanswered(self._files()):
                self._open.pop(path, None)
            self._count = len(self._files())
        if self._count >= self._most:
            raise HTTPException(
                503, say("This server holds as many consultations as it may. Please tell whoever runs it.")
            )
        id = secrets.token_urlsafe(18)
        consultation = Consultation(self.kb, mode, subject.strip())
        consultation.save(self._path(id))
        self._count += 1
        self._remember(self._path(id), consultation)
        return id

    def __getitem__(self, id: str) -> Consultation:
        path = self._path(id)
        consultation = (self._open.pop(path, None) or self._reopened(path)) if path.exists() else None
        if consultation is None or consultation.kb.source != self._followed.kb.source:
            raise HTTPException(404, say("There is no consultation at this address."))
        consultation.refresh()
        self._remember(path, consultation)
        return consultation

    def _reopened(self, path: Path) -> Consultation:
        return resume(path, self._followed.kb, self._snapshots, published=True)

    def _remember(self, path: Path, consultation: Consultation) -> None:
        self._open[path] = consultation
        if len(self._open) > _IN_MEMORY:
            del self._open[next(iter(self._open))]

    def _path(self, id: str) -> Path:
        return sessions_folder() / f"web-{hashlib.sha256(id.encode(errors='replace')).hexdigest()[:24]}.json"

    def _files(self) -> list[Path]:
        return list(sessions_folder().glob("web-*.json"))

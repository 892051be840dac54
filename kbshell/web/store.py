"""The server's consultations, and the knowledge base that it starts them on."""

import hashlib
import logging
import secrets
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from pathlib import Path
from threading import Lock
from time import monotonic
from weakref import WeakValueDictionary

from fastapi import HTTPException

from kbshell.consulting import actuals
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.edition import Edition
from kbshell.consulting.following import Followed
from kbshell.consulting.listing import discard_unanswered, listing_of, sessions_folder
from kbshell.consulting.resuming import resume
from kbshell.errors import Error
from kbshell.model.definition import Mode
from kbshell.model.outcome import Actual
from kbshell.presentation.language import say

LOG = logging.getLogger("uvicorn.error")
LONGEST_SUBJECT = 200
_IN_MEMORY = 500
_PATIENCE = 1.5
"""For this many seconds after a change is noticed, visitors wait for it. Then they go on while it is trained."""


class Store:
    """Each consultation is a saved file, named by a hash of its id so that a listing doesn't give the ids away.

    Whatever leaves here is on the published copy of its knowledge base.
    """

    def __init__(self, followed: Followed, most: int) -> None:
        self._followed, self._most = followed, most
        self._open: dict[Path, Consultation] = {}
        self._snapshots: WeakValueDictionary[str, Edition] = WeakValueDictionary()
        self._count = len(self._files())
        self._bookkeeping, self._loader = Lock(), ThreadPoolExecutor(1, "kbshell-loader")
        self._loading: Future[None] | None = None
        self._loading_since = 0.0

    @property
    def kb(self) -> Edition:
        """The knowledge base as it is now, or as it last was while a change takes long to train."""
        loading = self._load_any_change()
        wait([loading], max(0, self._loading_since + _PATIENCE - monotonic()) if self._followed.loaded else None)
        return self._followed.kb.published

    def latest(self) -> Edition:
        """As it was last saved, however long that takes to train."""
        self._loader.submit(copy_context().run, self._refresh).result()
        return self._followed.kb.published

    def suggest(self, id: str, category: str | None, note: str) -> None:
        """What the subject really was, for the owner to accept or not."""
        actuals.suggest(self._path(id), actuals.actual_among(self[id].kb.categories, category, note))

    def suggestion(self, id: str) -> Actual | None:
        return listing_of(self._path(id)).suggested

    def start(self, mode: Mode | None, subject: str) -> str:
        consultation, id = Consultation(self.latest(), mode, subject.strip()), secrets.token_urlsafe(18)
        consultation.next_question()  # The slow part is remembered, so others needn't wait for it.
        with self._bookkeeping:
            if self._count >= self._most:
                for path in discard_unanswered(self._files()):
                    self._open.pop(path, None)
                self._count = len(self._files())
            if self._count >= self._most:
                raise HTTPException(
                    503, say("This server holds as many consultations as it may. Please tell whoever runs it.")
                )
            consultation.save(self._path(id))
            self._count += 1
        self._remember(self._path(id), consultation)
        return id

    def __getitem__(self, id: str) -> Consultation:
        path = self._path(id)
        consultation = (self._open.get(path) or self._reopened(path)) if path.exists() else None
        if consultation is None or consultation.kb.source != self._followed.source:
            raise HTTPException(404, say("There is no consultation at this address."))
        consultation.refresh()
        self._remember(path, consultation)
        return consultation

    def _reopened(self, path: Path) -> Consultation:
        return resume(path, self._followed.loaded, self._snapshots, published=True)

    def _remember(self, path: Path, consultation: Consultation) -> None:
        with self._bookkeeping:
            self._open.pop(path, None)
            self._open[path] = consultation
            if len(self._open) > _IN_MEMORY:
                del self._open[next(iter(self._open))]

    def _load_any_change(self) -> Future[None]:
        with self._bookkeeping:
            if self._loading is None or self._loading.done():
                self._loading, self._loading_since = self._loader.submit(copy_context().run, self._refresh), monotonic()
            return self._loading

    def _refresh(self) -> None:
        try:
            self._followed.refresh()
        except Error as error:
            if self._followed.loaded:
                LOG.error(say("Still serving the knowledge base as it was. {cause}", cause=error))

    def _path(self, id: str) -> Path:
        return sessions_folder() / f"web-{hashlib.sha256(id.encode(errors='replace')).hexdigest()[:24]}.json"

    def _files(self) -> list[Path]:
        return list(sessions_folder().glob("web-*.json"))

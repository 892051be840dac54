"""Running handlers on threads, so that a slow one holds up only what must wait for it."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext
from contextvars import copy_context
from functools import partial, wraps
from weakref import WeakValueDictionary

_THREADS = ThreadPoolExecutor(32, "kbshell")
"""They last as long as the server, since each that uses Prolog gets an engine of its own."""
_HEAD_START = 0.25
"""The seconds that a visitor's request runs before the next may start beside it. Threads that share the interpreter get
less done than one would: with no head start, 24 consultations at once took 1.8 times as long."""
_queues: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()


def in_turn[**P, T](handler: Callable[P, T]) -> Callable[P, Awaitable[T]]:
    """A visitor's handler. It runs after earlier requests about the same consultation's `id`."""

    @wraps(handler)
    async def queued(*arguments: P.args, **options: P.kwargs) -> T:
        async with _queue(("id", options["id"]) if "id" in options else None):
            async with _queue("visitors"):
                work = _start(partial(handler, *arguments, **options))
                await asyncio.wait([work], timeout=_HEAD_START)
            return await work

    return queued


async def beside_visitors[T](work: Callable[[], T], queue: str | None) -> T:
    """It runs after earlier work in the same `queue`."""
    async with _queue(queue):
        return await _start(work)


def _queue(key: object) -> AbstractAsyncContextManager[None]:
    return nullcontext() if key is None else _queues.setdefault(key, asyncio.Lock())


def _start[T](work: Callable[[], T]) -> asyncio.Future[T]:
    return asyncio.wrap_future(_THREADS.submit(copy_context().run, work))

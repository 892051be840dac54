"""Running handlers side by side, so that a slow one holds up only what must wait for it."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import copy_context
from functools import partial, wraps
from weakref import WeakValueDictionary

_THREADS = ThreadPoolExecutor(32, "kbshell")
"""They last as long as the server, since each that uses Prolog gets an engine of its own."""
_queues: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()


def in_turn[**P, T](handler: Callable[P, T], queue: str = "") -> Callable[P, Awaitable[T]]:
    """Run a handler on a thread, after earlier requests in the same `queue`, or about the same consultation's `id`."""

    @wraps(handler)
    async def queued(*arguments: P.args, **options: P.kwargs) -> T:
        key = queue or ("id" in options and ("id", options["id"]))
        async with _queues.setdefault(key, asyncio.Lock()) if key else nullcontext():
            work = _THREADS.submit(copy_context().run, partial(handler, *arguments, **options))
            return await asyncio.wrap_future(work)

    return queued

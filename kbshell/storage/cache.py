"""Results that are slow to derive, kept in the user's cache folder.

The key covers the content that they came from and kbshell's own code, so an entry can't go stale. Entries are
pickles, so only the user's own private files are ever read, and each starts with a checksum of its key and the rest.
"""

import hashlib
import os
import pickle
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from kbshell.errors import Error
from kbshell.speaking import ENGLISH, speaking
from kbshell.storage import disk

KEPT = 40
"""The newest entries that stay: enough for a dozen knowledge bases, each with its learned rules and an edit."""
_DERIVING = ("model", "learning", "reasoning", "prolog", "storage", "tables", "explaining", "consulting")


def cached[T](content: Iterable[bytes], derive: Callable[[], T]) -> T:
    digest = hashlib.sha256(_code())
    for part in content:
        digest.update(b"%d:" % len(part))
        digest.update(part)
    key = digest.hexdigest()[:32]
    path = _folder() / f"{key}.pickle"
    with suppress(Exception), path.open("rb") as stream:  # Missing or damaged, it is derived again.
        status = os.fstat(stream.fileno())
        if os.name != "posix" or (status.st_uid == os.getuid() and not status.st_mode & 0o022):
            checksum, pickled = stream.read(digest.digest_size), stream.read()
            if checksum == _checksum(key, pickled):
                found: T = pickle.loads(pickled)
                return found
    with speaking(ENGLISH):
        value = derive()
    with suppress(OSError, Error):  # A cache that can't be written only costs time.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        disk.write_bytes(path, _checksum(key, pickled) + pickled, disk.OWNER)
        for old in sorted(path.parent.glob(f"{'?' * 32}.pickle"), key=lambda entry: entry.stat().st_mtime)[:-KEPT]:
            old.unlink()
    return value


def _checksum(key: str, pickled: bytes) -> bytes:
    digest = hashlib.sha256(key.encode())
    digest.update(pickled)
    return digest.digest()


def _folder() -> Path:
    if chosen := os.environ.get("KBSHELL_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("kbshell", appauthor=False)


@cache
def _code() -> bytes:
    """A value that differs after any change to the code that derives an entry."""
    packages = (Path(__file__).parents[1] / name for name in _DERIVING)
    sources = sorted((entry.path, entry.stat()) for each in packages for entry in os.scandir(each) if entry.is_file())
    return repr([np.__version__, *((name, s.st_size, s.st_mtime_ns) for name, s in sources)]).encode()

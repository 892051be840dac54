"""Small facts that belong to this user and this computer, kept in the user's state folder.

Losing one is never harmful, so a folder that can't be written is no fault.
"""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kbshell.errors import Error
from kbshell.storage import disk

_WAIT = 60
_ONE_THREAD = threading.Lock()
"""A file lock is waited for by polling, which would leave a server's threads asleep for most of the time."""


def remember(topic: str, key: str, value: str) -> None:
    if recall(topic, key) != value:
        with suppress(OSError, Error):
            path = _path(topic, key)
            path.parent.mkdir(mode=disk.OWNER, parents=True, exist_ok=True)
            disk.write_bytes(path, value.encode(errors="surrogatepass"), disk.OWNER)


def recall(topic: str, key: str) -> str | None:
    with suppress(OSError, UnicodeDecodeError):
        return _path(topic, key).read_bytes().decode(errors="surrogatepass")
    return None


@contextmanager
def taking_turns(topic: str) -> Iterator[None]:
    """Wait for this user's other kbshells. The lock is kept here, so that none is left among the user's files."""
    from filelock import FileLock

    with _ONE_THREAD, ExitStack() as held:
        with suppress(OSError):
            held.enter_context(FileLock(_folder() / f"{topic}.lock", timeout=_WAIT))
        yield


def _path(topic: str, key: str) -> Path:
    return _folder() / topic / hashlib.sha256(ascii(key).encode()).hexdigest()[:32]


def _folder() -> Path:
    import platformdirs

    return platformdirs.user_state_path("kbshell", appauthor=False)

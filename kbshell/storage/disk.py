"""Reading text, and writing files so that a crash leaves the old one or the new one."""

import codecs
import io
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from kbshell.errors import Error, FileError

ANYONE, GROUP, OWNER = 0o777, 0o770, 0o700
"""Audiences: the permissions that a written file may have at most."""

_SAMPLE = 1 << 22


@contextmanager
def reporting(path: Path, kind: str = "cannot_read") -> Iterator[None]:
    """Turn the system's complaints about a file into a FileError of this kind."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FileError(path, kind, reason=error.strerror or str(error)) from None
    except UnicodeDecodeError as error:
        around = error.object[max(0, error.start - 20) : error.end + 20].decode(error.encoding, "replace")
        raise FileError(path, "wrong_encoding", text=around, encoding=error.encoding) from None
    except UnicodeError as error:
        raise FileError(path, "not_text", reason=str(error)) from None


def as_text(stream: IO[bytes], newline: str | None = None, encoding: str = "") -> io.TextIOWrapper:
    """A binary file as text, in the encoding that it was saved in."""
    import chardet

    buffered = io.BufferedReader(stream, _SAMPLE)  # type: ignore[type-var]
    encoding = encoding or chardet.detect(buffered.peek(), max_bytes=_SAMPLE)["encoding"] or "utf-8"
    try:
        # What starts as ASCII most likely goes on as UTF-8, and UTF-8 may start with a mark.
        is_utf8 = codecs.lookup(encoding).name in ("ascii", "utf-8")
        return io.TextIOWrapper(buffered, "utf-8-sig" if is_utf8 else encoding, newline=newline)
    except LookupError:
        raise Error("no_encoding", name=encoding) from None


def read_bytes(path: Path, most: int) -> bytes:
    with reporting(path), path.open("rb") as stream:
        size = os.fstat(stream.fileno()).st_size  # A pipe has none.
        data = b"" if size > most else stream.read((size or most) + 1)
    check_size(path, max(size, len(data)), most)
    return data


def check_size(path: Path, size: int, most: int) -> None:
    if size > most:
        raise FileError(path, "file_too_large", megabytes=most // 1_000_000)


def decode(data: bytes, path: Path) -> str:
    with reporting(path):
        return as_text(io.BytesIO(data)).read()


def audience_of(*sources: Path) -> int:
    """Those who can read all of these files and enter all of these folders. What is made from them is theirs too."""
    audience = ANYONE
    for source in (path for path in sources if path.is_dir() or path.is_file()):
        readers = source.stat().st_mode & (0o011 if source.is_dir() else 0o044)
        audience &= ANYONE if readers & 0o007 else GROUP if readers else OWNER
    return audience


@contextmanager
def replacing(path: Path, audience: int = ANYONE) -> Iterator[IO[bytes]]:
    """A stream whose content replaces `path` in one step, once it is whole and on the disk.

    A link stays a link, and a file keeps those of its permissions that the `audience` allows.
    """
    with reporting(path, "cannot_write"):
        if path.exists() and not path.is_file():  # A pipe or a device must not be renamed over.
            with path.open("wb") as device:
                yield device
            return
        target = path.resolve()
        mode = audience & (target.stat().st_mode if target.exists() else 0o666)
        scratch = target.with_name(f".{secrets.token_hex(6)}.tmp")
        try:
            with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists() and scratch.stat().st_mode & 0o777 != mode:  # The umask is for new files only.
                scratch.chmod(mode)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    with suppress(OSError):  # The file has been replaced, so this must not be reported as a failed write.
        sync_folder(target.parent)


def write_bytes(path: Path, data: bytes, audience: int = ANYONE) -> None:
    with replacing(path, audience) as stream:
        stream.write(data)


def sync_folder(folder: Path) -> None:
    """Make the renames in a folder durable. Windows has no way to ask for that."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

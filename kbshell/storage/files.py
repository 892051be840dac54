"""Reading text, and writing files so that a crash leaves the old one or the new one."""

import io
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from kbshell.errors import FileError

_SAMPLE = 1 << 22
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "koi8-r", "cp866", "mac-roman"),
    *("cp932", "gb18030", "cp949"),
)


@contextmanager
def reporting(path: Path, action: str = "read") -> Iterator[None]:
    """Turn the system's complaints about a file into FileError."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FileError(path, f"can't {action} it: {error.strerror or error}.") from None
    except UnicodeDecodeError as error:
        around = error.object[max(0, error.start - 20) : error.end + 20].decode(error.encoding, "replace")
        raise FileError(path, f"the text near {around!r} isn't {error.encoding}. Save it as UTF-8.") from None


def as_text(stream: IO[bytes], newline: str | None = None) -> IO[str]:
    """A binary file as text, in the encoding that it was saved in."""
    import chardet

    buffered = io.BufferedReader(stream, _SAMPLE)  # type: ignore[type-var]
    found = chardet.detect(buffered.peek(), max_bytes=_SAMPLE, include_encodings=_ENCODINGS)
    return io.TextIOWrapper(buffered, (found["encoding"] or "ascii").replace("ascii", "utf-8"), newline=newline)


def read_bytes(path: Path, most: int) -> bytes:
    with reporting(path), path.open("rb") as stream:
        data = stream.read(min(most, os.fstat(stream.fileno()).st_size or most) + 1)
    if len(data) > most:
        raise FileError(path, f"it is larger than the limit of {most // 1_000_000:,} MB.")
    return data


def decode(data: bytes, path: Path) -> str:
    with reporting(path):
        return as_text(io.BytesIO(data)).read()


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[IO[bytes]]:
    """A stream whose content replaces `path` in one step, once it is whole and on the disk.

    A `private` file is readable only by its owner. Any other keeps the permissions that it had.
    """
    with reporting(path, "write"):
        if path.exists() and not path.is_file():  # A pipe or a device must not be renamed over.
            with path.open("wb") as device:
                yield device
            return
        target = path.resolve()
        mode = 0o600 if private else target.stat().st_mode & 0o777 if target.exists() else 0o666
        scratch = target.with_name(f".{secrets.token_hex(6)}.tmp")
        try:
            with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
        sync_folder(target.parent)


def write_bytes(path: Path, data: bytes, private: bool = False) -> None:
    with replacing(path, private) as stream:
        stream.write(data)


def sync_folder(folder: Path) -> None:
    """Make the renames in a folder durable. Windows has no way to ask for that."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

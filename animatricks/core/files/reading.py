"""Reading files, and noting which were read."""

from __future__ import annotations

import hashlib
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from animatricks.core.errors import InputError, Source, suggest
from animatricks.core.limits import MOST_DATA

Trace = dict[str, str | None]  # by absolute path: the SHA-256 of a file that was read, or None if it was not there

_TRACE = ContextVar[Trace | None]("trace", default=None)


@contextmanager
def tracing() -> Iterator[Trace]:
    """Notes each file that is read or missed in this block, and passes that on to any block round it."""
    found: Trace = {}
    token = _TRACE.set(found)
    try:
        yield found
    finally:
        _TRACE.reset(token)
        note(found)


def note(trace: Trace) -> None:
    if (current := _TRACE.get()) is not None:
        current.update(trace)


def traced() -> Trace:
    """What the innermost block has read so far."""
    return _TRACE.get() or {}


def digest_of(path: Path) -> str | None:
    try:
        if not path.is_file():  # reading a pipe might never end
            return None
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def exists(path: Path) -> bool:
    """For a file whose absence matters."""
    if not (is_there := path.is_file()):
        note({str(path.absolute()): None})
    return is_there


def read_bytes(path: Path, source: Source | None = None, most: int = MOST_DATA) -> bytes:
    """An ordinary file of at `most` so many bytes. `source` is the place that named it, for a message."""
    try:
        found = path.stat()
        if not (stat.S_ISREG(found.st_mode) or stat.S_ISDIR(found.st_mode)):  # reading it might never end
            raise InputError(f"{path} is a device or a pipe", "Name an ordinary file.", source)
        if found.st_size > most:
            raise InputError(f"this file is larger than {most // 10**6:,} MB", "Split it up.", Source(str(path)))
        data = path.read_bytes()
        if _TRACE.get() is not None:
            note({str(path.absolute()): hashlib.sha256(data).hexdigest()})
        return data
    except FileNotFoundError:
        beside = [p.name for p in path.parent.glob("*") if p.suffix == path.suffix] if path.parent.is_dir() else []
        remedy = suggest(path.name, beside) if beside else "Check the path."
        raise InputError(f"there is no file {path}", remedy, source) from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", "Name a file that you may read.", source) from None

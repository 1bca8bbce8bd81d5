"""Reading files and noting which were read, naming them safely, and writing them whole or not at all."""

from __future__ import annotations

import codecs
import errno
import hashlib
import os
import re
import stat
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path

from animatricks.errors import InputError, Source, suggest
from animatricks.limits import MOST_DATA, MOST_TEXT

Trace = dict[str, str | None]  # by absolute path: the SHA-256 of a file that was read, or None if it was not there

_LONGEST_NAME = 80  # bytes of a file's name that may come from a character's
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


def digest_of(path: Path) -> str | None:
    try:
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


def read_text(path: Path, source: Source | None = None, most: int = MOST_TEXT) -> str:
    """UTF-8, UTF-16 with a byte-order mark, or Windows-1252; every kind of line end becomes a newline."""
    data = read_bytes(path, source, most)
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if utf16 else ("utf-8-sig", "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError("this is not a text file", "Save it as UTF-8 text.", Source(str(path)))


def read_typed(path: Path, source: Source | None = None, most: int = MOST_TEXT) -> str:
    """Text that a person may have typed or pasted: with accents composed, and without marks that cannot be seen."""
    text = read_text(path, source, most).rstrip("\x1a").replace("\ufeff", "").replace("\u200b", "")
    return unicodedata.normalize("NFC", text)


def located(folder: Path, written: str) -> Path:
    """A path as it is written in a file of this folder. As on Windows and macOS, case and Unicode form may differ."""
    path = Path()
    for part in (folder / os.path.expanduser(written.strip().replace("\\", "/"))).parts:  # noqa: PTH111 - it never raises
        alike = []
        if not os.path.lexists(path / part):
            with suppress(OSError, ValueError):
                alike = [each.name for each in path.iterdir() if _folded(each.name) == _folded(part)]
        path /= alike[0] if len(alike) == 1 else part
    return path


def write_files(contents: Mapping[Path, bytes], drafting: Path | None = None) -> None:
    """Draft every file first, beside its place or in `drafting`, so that a failure leaves earlier output intact."""
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for path, data in contents.items():
            if path.is_dir():
                raise InputError(f"cannot write {path}: it is a folder", "Name a file.")
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = (drafting or path.parent) / f".{path.name}.{os.getpid()}.{len(drafts)}.part"
            drafts[path].write_bytes(data)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "Make room on the disk, or choose another." if is_full else "Choose a folder that you may write to."
        raise InputError(f"cannot write {path}: {error.strerror}", remedy) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def distinct(names: Iterable[str], key: Callable[[str], str] = str) -> list[str]:
    """The names, with `_2`, `_3`… after those whose `key` came before. A name that was unique never changes."""
    names = list(names)
    reserved, result = {key(name) for name in names}, dict[str, str]()
    for name in names:
        free = name
        if key(name) in result:
            free = next(each for n in count(2) if key(each := f"{name}_{n}") not in reserved)
            reserved.add(key(free))
        result[key(free)] = free
    return list(result.values())


def file_name(name: str) -> str:
    """Letters and digits of any script, `-` and `_`. With no dots, one file's companions cannot be another's."""
    safe = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", name)).strip("_")
    return safe.encode()[:_LONGEST_NAME].decode(errors="ignore") or "unnamed"


def _folded(name: str) -> str:
    """What a disk that ignores case and Unicode form sees."""
    return unicodedata.normalize("NFKD", name.upper()).casefold()


def file_names(names: Iterable[str]) -> list[str]:
    """A name for each that is safe, and is not another's on any disk."""
    return distinct(map(file_name, names), _folded)

"""Writing files whole or not at all, and never over anything that the user would miss."""

from __future__ import annotations

import errno
import hashlib
import os
import platform
import re
import shutil
import stat
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from animatricks.core.errors import InputError
from animatricks.core.files.names import is_content_name
from animatricks.core.files.reading import digest_of, traced

_HOST = hashlib.sha256(platform.node().encode(errors="replace")).hexdigest()[:8]
_DRAFT = re.compile(r"\..+?(?:\.(?P<host>[0-9a-f]{8}))?\.(?P<pid>\d{1,9})\.\d+\.part")
_ABANDONED = 3600  # seconds after which a draft is nobody's, wherever its writer ran


@dataclass(frozen=True)
class Permit:
    """Which files may be replaced. By default none may."""

    named: Collection[Path] = ()  # by the user, as outputs
    is_ours: Callable[[Path], bool] = lambda _: False  # whether animatricks wrote it; asked of all the others
    revised: Collection[Path] = ()  # what the command reads in order to write it back changed
    inputs: Collection[str] = ()  # never replaced, and nor is anything else that the command has read

    def wrote(self, path: Path) -> bool:
        # The file may hold anything.
        with suppress(OSError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
            return path.is_file() and self.is_ours(path)
        return False


def check_replaceable(paths: Iterable[Path], permit: Permit, contents: Mapping[Path, bytes] | None = None) -> None:
    """Refuses what `write_files` would, so that a command can do so before its long work."""
    if not (there := [path for path in paths if os.path.lexists(path)]):
        return
    inputs = {_identity(Path(path)) for path in {*permit.inputs, *traced()}} - {None}
    for path in there:
        is_same = contents is not None and digest_of(path) == hashlib.sha256(contents[path]).hexdigest()
        if refusal := _refusal(path, permit, _identity(path) in inputs, is_same):
            raise InputError(f"cannot write {path}: {refusal[0]}", refusal[1])


def write_files(contents: Mapping[Path, bytes], permit: Permit = Permit(), drafting: Path | None = None) -> None:
    """Drafts every file first, beside its place or in `drafting`, so that a failure leaves earlier output intact."""
    check_replaceable(contents, permit, contents)
    targets = {path: Path(os.path.realpath(path)) for path in contents}  # a link stays a link
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for folder in {drafting or target.parent for target in targets.values()}:
            sweep_drafts(folder)
        for path, target in targets.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = (drafting or target.parent) / f".{path.name}.{_HOST}.{os.getpid()}.{len(drafts)}.part"
            drafts[path].write_bytes(contents[path])
            with suppress(OSError):  # it may be new, or on a disk with no permissions
                shutil.copymode(target, drafts[path])
        for path, draft in drafts.items():
            draft.replace(targets[path])
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "Make room on the disk, or choose another." if is_full else "Choose a folder that you may write to."
        raise InputError(f"cannot write {path}: {error.strerror}", remedy) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def still_to_write(contents: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """Without the shared files that are there already: they may be read-only by now, or open in a renderer."""
    return {
        path: data
        for path, data in contents.items()
        if not (is_content_name(path) and digest_of(path) == hashlib.sha256(data).hexdigest())
    }


def write_file(path: Path, data: bytes, inputs: Collection[str] = ()) -> None:
    """One file that the user named."""
    write_files({path: data}, Permit(named=[path], inputs=inputs))


def sweep_drafts(folder: Path) -> None:
    """Removes those that killed runs left. One of a run that is still going, here or on another machine, stays."""
    with suppress(OSError):
        for draft in folder.glob(".*.part"):
            with suppress(OSError):
                if (found := _DRAFT.fullmatch(draft.name)) and _is_abandoned(draft, found["host"], int(found["pid"])):
                    draft.unlink()


@contextmanager
def exclusive(lock: Path, what: Path, patience: float) -> Iterator[None]:
    """Keeps other runs from writing to `what` in this block. It waits `patience` seconds for one that is at it."""
    from filelock import FileLock, Timeout

    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        (held := FileLock(lock)).acquire(timeout=patience)
    except Timeout:
        raise InputError(f"another run is writing to {what}", "Wait for it to end, and try again.") from None
    except OSError as error:
        raise InputError(f"cannot write to {what}: {error.strerror}", "Name a folder that you may write to.") from None
    try:
        yield
    finally:
        held.release()


def _refusal(path: Path, permit: Permit, is_input: bool, is_same: bool) -> tuple[str, str] | None:
    """The cause and the remedy."""
    if path.is_dir():
        return "it is a folder", "Name a file."
    if is_input and path not in permit.revised:
        return "it is also an input", "Choose another name or folder for the output."
    if path.exists() and not path.is_file():
        return "it is a device or a pipe", "Name an ordinary file."
    # The bits count too, since root may write to anything.
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        return "it is read-only", "Choose another name, or make the file writable."
    if path in permit.named or path in permit.revised or is_same or permit.wrote(path):
        return None
    cause = "a file is there that animatricks did not write, or that was changed since"
    return cause, "Move it away, or choose another name or folder for the output."


def _identity(path: Path) -> object:
    """The same for any way of reaching one file: links, `..`, or another case on a disk that ignores it."""
    with suppress(OSError):
        found = path.stat()
        return (found.st_dev, found.st_ino) if found.st_ino else path.resolve()
    return None


def _is_abandoned(draft: Path, host: str | None, pid: int) -> bool:
    import psutil

    return (host in (None, _HOST) and not psutil.pid_exists(pid)) or time.time() - draft.stat().st_mtime > _ABANDONED

"""Paths, which are relative to the document that holds them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, ValidationInfo

from animatricks.core.errors import suggest
from animatricks.core.files import located
from animatricks.library.documents import BACKSLASHES, Refusal, describe

_CHECKING_PATHS = ContextVar("checking_paths", default=True)


@contextmanager
def unchecked_paths() -> Iterator[None]:
    """In this block, what a path names need not be there."""
    token = _CHECKING_PATHS.set(False)
    try:
        yield
    finally:
        _CHECKING_PATHS.reset(token)


def _path(noun: str, exists: Callable[[Path], bool], value: object, info: ValidationInfo) -> Path:
    """An absolute path from one that is relative to the document."""
    if not isinstance(value, str) or not value.strip():
        raise Refusal(f"expected the path of a {noun}, found {describe(value)}", "Write it, or delete the key.")
    try:
        path = located(Path(info.context or ""), value).resolve()
        if not _CHECKING_PATHS.get() or exists(path):
            return path
        beside = [p.name for p in path.parent.glob("*") if exists(p) and p.suffix.lower() == path.suffix.lower()]
    except (OSError, RuntimeError, ValueError):
        raise Refusal(f"cannot look for the {noun} {describe(value)}", "Check the path.") from None
    remedy = suggest(path.name, beside) if beside else "Paths are relative to the file that holds them."
    raise Refusal(f"there is no {noun} {path}", remedy if value.isprintable() else BACKSLASHES)


def _file(value: object, info: ValidationInfo) -> Path:
    return _path("file", Path.is_file, value, info)


def _folder(value: object, info: ValidationInfo) -> Path:
    return _path("folder", Path.is_dir, value, info)


File = Annotated[Path, BeforeValidator(_file)]
Folder = Annotated[Path, BeforeValidator(_folder)]

"""The files that a model refers to. They stay in its folder unless the user allows otherwise, and off the network."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from animatricks.core import files
from animatricks.core.errors import InputError, Source

_OUTSIDE = ContextVar("outside_files", default=False)
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:|//")  # a URL or a network share, but not a drive letter


@contextmanager
def outside_files(allowed: bool) -> Iterator[None]:
    """In this block models may refer to files anywhere on this machine, if that is or already was allowed."""
    token = _OUTSIDE.set(allowed or _OUTSIDE.get())
    try:
        yield
    finally:
        _OUTSIDE.reset(token)


def outside_files_allowed() -> bool:
    return _OUTSIDE.get()


def locate(model: Path, reference: str) -> Path:
    """The path that a reference stands for, which need not exist."""
    written, source = reference.replace("\\", "/"), Source(str(model))
    if _ADDRESS.match(written) or "\0" in written:
        cause = f"it refers to {reference}, which is not a file in its folder"
        raise InputError(cause, "Addresses are never fetched: put the file beside the model, or embed it.", source)
    path = model.parent / written
    if not (_OUTSIDE.get() or path.resolve().is_relative_to(model.parent.resolve())):
        remedy = "Put the file beside the model, or pass --allow-outside-files if you trust the model."
        raise InputError(f"it refers to {reference}, which is outside its folder", remedy, source)
    return path


def find_moved(model: Path, *references: str) -> Path | None:
    """For formats that record where a picture was on its maker's machine: there if allowed, or near the model."""
    names = [re.split(r"[/\\]", reference)[-1] for reference in references]
    near = [f"{folder}/{name}" for name in names for folder in (".", f"{model.stem}.fbm", "textures", "Textures")]
    for reference in (*references, *near):
        try:
            if files.exists(path := locate(model, reference)):
                return path
        except (InputError, OSError, ValueError):
            continue
    return None

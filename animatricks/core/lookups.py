"""Noting what planning and laying out look up in a scene, so that a lock knows what a performance depends on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

# A name, or a question to the facts: the start of a fact, with None for any item.
Lookup = str | tuple[Any, ...]

_NOTED = ContextVar[set[Any] | None]("lookups", default=None)


@contextmanager
def noting(found: set[Any]) -> Iterator[None]:
    """Adds each Lookup of this block to `found`, and to no block round it."""
    token = _NOTED.set(found)
    try:
        yield
    finally:
        _NOTED.reset(token)


def note(lookup: Lookup) -> None:
    if (found := _NOTED.get()) is not None:
        found.add(lookup)

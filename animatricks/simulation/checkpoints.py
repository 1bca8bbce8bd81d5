"""Going back: to try a way through a crowd, or to begin a timed directive earlier."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

from animatricks.world import People

# The metadata of a dataclass field that a rollback leaves alone. Every other field is rolled back. It must hold
# an immutable value, or a list, dict or set of immutable values and of records that are in the checkpoint themselves.
KEPT = {"kept": True}
_FIELDS: dict[type, tuple[str, ...]] = {}


class Checkpoint:
    """The declared fields of some mutable dataclasses. They are restored in place, so references to them stay good."""

    def __init__(self, records: Iterable[Any]) -> None:
        self._saved: dict[Any, list[Any]] = {}
        self.add(records)

    def __contains__(self, record: object) -> bool:
        return record in self._saved

    def __iter__(self) -> Iterator[Any]:
        return iter(self._saved)

    def add(self, records: Iterable[Any]) -> None:
        """More that have not changed since it was made."""
        for record in (each for each in records if each not in self._saved):
            self._saved[record] = [_copy(getattr(record, name)) for name in _rolled_back(record)]

    def restore(self) -> None:
        """May be called any number of times."""
        for record, values in self._saved.items():
            for name, value in zip(_rolled_back(record), values, strict=True):
                setattr(record, name, _copy(value))


def _rolled_back(record: Any) -> tuple[str, ...]:
    if (kind := type(record)) not in _FIELDS:
        _FIELDS[kind] = tuple(each.name for each in fields(record) if each.metadata != KEPT)
    return _FIELDS[kind]


def _copy(value: Any) -> Any:
    return value.copy() if isinstance(value, list | dict | set | People) else value

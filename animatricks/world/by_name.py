"""A mapping whose subclasses keep an index of it up to date."""

from __future__ import annotations

from collections.abc import ItemsView, Iterator, MutableMapping, ValuesView
from typing import TypeVar

_Value = TypeVar("_Value")


class ByName(MutableMapping[str, _Value]):
    """Reads go straight to the dict, which is far quicker than the views that a Mapping would make."""

    _by_name: dict[str, _Value]

    def __getitem__(self, name: str) -> _Value:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def items(self) -> ItemsView[str, _Value]:
        return self._by_name.items()

    def values(self) -> ValuesView[_Value]:
        return self._by_name.values()

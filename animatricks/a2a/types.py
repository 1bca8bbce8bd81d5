"""A2A's types, and which of them convert to which."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    name: str
    item: Type | None = None  # of a List

    def __str__(self) -> str:
        return f"{self.name}<{self.item}>" if self.item else self.name


STRING, FLOAT, INT, BOOL = Type("String"), Type("float"), Type("int"), Type("bool")
POINT, ROTATION, ANIM = Type("Point"), Type("Rotation"), Type("Anim")
NOTHING = Type("nothing")  # the items of an empty list
NAMED = {kind.name: kind for kind in (STRING, FLOAT, INT, BOOL, POINT, ROTATION, ANIM)}


def list_of(item: Type) -> Type:
    return Type("List", item)


def innermost(kind: Type) -> Type:
    return innermost(kind.item) if kind.item else kind


def converts(given: Type, wanted: Type) -> bool:
    if given.item and wanted.item:
        return converts(given.item, wanted.item)
    return given in (wanted, NOTHING) or (given, wanted) in ((INT, FLOAT), (STRING, POINT))


def common(first: Type, second: Type) -> Type | None:
    """The one of the two that the other converts to."""
    if converts(first, second):
        return second
    return first if converts(second, first) else None

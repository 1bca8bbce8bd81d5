"""The checked tree: every name is resolved, every node has a type, and conversions are spelt out."""

from __future__ import annotations

from dataclasses import dataclass

from animatricks.a2a.table import Primitive, Signature
from animatricks.a2a.types import Type
from animatricks.a2a.values import Scalar
from animatricks.animation.timeline import Point
from animatricks.core.errors import Source


@dataclass(frozen=True, eq=False)
class _Node:
    type: Type
    source: Source


@dataclass(frozen=True, eq=False)
class Literal(_Node):
    value: Scalar | Point


@dataclass(frozen=True, eq=False)
class LocalName(_Node):
    name: str


@dataclass(frozen=True, eq=False)
class ListOf(_Node):
    items: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class ToFloat(_Node):
    """Of an int, or of each one in a list."""

    operand: Node


@dataclass(frozen=True, eq=False)
class ToPoint(_Node):
    """Of a String, or of each one in a list."""

    operand: Node
    location_of: Primitive


@dataclass(frozen=True, eq=False)
class Operation(_Node):
    symbol: str
    left: Node
    right: Node


@dataclass(frozen=True, eq=False)
class If(_Node):
    """Also stands for `and`, `or` and `not`."""

    condition: Node
    then: Node
    otherwise: Node


@dataclass(frozen=True, eq=False)
class PrimitiveCall(_Node):
    primitive: Primitive
    arguments: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class DefinitionCall(_Node):
    definition: Definition
    arguments: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Constant(_Node):
    value: Node


Node = Literal | LocalName | ListOf | ToFloat | ToPoint | Operation | If | PrimitiveCall | DefinitionCall | Constant


@dataclass(frozen=True, eq=False)
class Definition:
    signature: Signature
    defaults: tuple[tuple[str, Node], ...]  # of the optional parameters, which come last
    lets: tuple[tuple[str, Node], ...]
    result: Node
    source: Source
    built_in: bool = False  # it stands for a primitive, so its errors point at the call

    def bindings(self, given: int) -> tuple[tuple[str, Node], ...]:
        """What a call with this many arguments has still to evaluate, in order, before the result."""
        return self.defaults[given - self.signature.required :] + self.lets

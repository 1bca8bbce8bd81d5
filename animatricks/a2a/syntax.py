"""The syntax tree: what a file says, with names not yet looked up."""

from __future__ import annotations

from dataclasses import dataclass

from animatricks.a2a.types import Type
from animatricks.a2a.values import Scalar
from animatricks.core.errors import Source


@dataclass(frozen=True)
class Literal:
    value: Scalar
    source: Source


@dataclass(frozen=True)
class Name:
    name: str
    source: Source


@dataclass(frozen=True)
class Call:
    name: str
    arguments: tuple[Expression, ...]
    source: Source


@dataclass(frozen=True)
class ListOf:
    items: tuple[Expression, ...]
    source: Source


@dataclass(frozen=True)
class Unary:
    symbol: str
    operand: Expression
    source: Source


@dataclass(frozen=True)
class Binary:
    symbol: str
    left: Expression
    right: Expression
    source: Source  # of the operator


@dataclass(frozen=True)
class If:
    condition: Expression
    then: Expression
    otherwise: Expression
    source: Source


Expression = Literal | Name | Call | ListOf | Unary | Binary | If


@dataclass(frozen=True)
class Binding:
    """A constant, or a `let`."""

    name: str
    type: Type | None
    value: Expression
    source: Source


@dataclass(frozen=True)
class Block:
    lets: tuple[Binding, ...]
    result: Expression


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    default: Expression | None
    source: Source


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[Parameter, ...]
    returns: Type
    body: Block
    source: Source


@dataclass(frozen=True)
class Module:
    constants: tuple[Binding, ...]
    definitions: tuple[Definition, ...]
    called: frozenset[str]  # the key of every name that the file calls


def key(name: str) -> str:
    """What the spellings of one definition share: `!grab_one_hand` is `Grab-one-hand`."""
    return name.lstrip("!").casefold().replace("_", "-")

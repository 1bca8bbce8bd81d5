"""The built-ins: primitives, which are Python functions typed by their annotations, and what A2A derives from them."""

from __future__ import annotations

import inspect
import json
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, TypeVar

from animatricks.a2a import types
from animatricks.a2a.entries import Outlined, read_outline
from animatricks.a2a.types import Type
from animatricks.animation.anims import Anim
from animatricks.animation.timeline import Point, Rotation

_Function = TypeVar("_Function", bound=Callable[..., Any])
_PLAIN = {
    str: types.STRING,
    float: types.FLOAT,
    int: types.INT,
    bool: types.BOOL,
    Point: types.POINT,
    Rotation: types.ROTATION,
}


@dataclass(frozen=True)
class FormalParameter:
    """One parameter of a primitive or a definition."""

    name: str
    type: Type
    optional: bool = False
    default: Any = None  # if it is a plain value
    vocabulary: str | None = None  # the kind of name that its strings must be

    def __str__(self) -> str:
        if isinstance(self.default, str | int | float):
            return f"{self.name}:{self.type} = {json.dumps(self.default, ensure_ascii=False)}"
        return f"[{self.name}:{self.type}]" if self.optional else f"{self.name}:{self.type}"


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: tuple[FormalParameter, ...]
    returns: Type

    @property
    def required(self) -> int:
        return sum(not formal.optional for formal in self.parameters)

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.parameters))}) -> {self.returns}"


@dataclass(frozen=True, eq=False)
class Primitive:
    signature: Signature
    function: Callable[..., Any]  # takes the character's state, then the arguments
    help: str
    aliases: tuple[str, ...]
    bounds: bool  # it ends even when an animation given to it does not


class PrimitiveTable:
    def __init__(self, reserved: Iterable[str] | None = None) -> None:
        """A built-in that is not `reserved` gives way to a user's definition of its name. By default, all are."""
        self.by_name: dict[str, Primitive] = {}  # aliases too
        self.derived: dict[str, Outlined] = {}
        self.constants: dict[str, Outlined] = {}  # which only the derived can see
        self._reserved = None if reserved is None else frozenset(reserved)

    def get(self, name: str) -> Primitive | Outlined | None:
        return self.by_name.get(name) or self.derived.get(name)

    def is_reserved(self, name: str) -> bool:
        return self._reserved is None or name in self._reserved

    def derive(self, path: Path) -> None:
        """Adds the definitions of an A2A file. They are called as primitives are, and no library can change them."""
        for entry in read_outline(path):
            if self.get(entry.name) or entry.name in self.constants:
                raise ValueError(f"two primitives are named {entry.name}")
            (self.constants if entry.is_constant else self.derived)[entry.name] = entry

    def add(
        self,
        *,
        name: str | None = None,
        aliases: Iterable[str] = (),
        names: Mapping[str, str] | None = None,
        bounds: bool = False,
    ) -> Callable[[_Function], _Function]:
        """A decorator. `names` gives the vocabulary of each String parameter whose literals are checked at load."""

        def register(function: _Function) -> _Function:
            signature = _signature(name or function.__name__, function, names or {})
            summary = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
            primitive = Primitive(signature, function, summary, tuple(aliases), bounds)
            for spelling in (signature.name, *primitive.aliases):
                if self.get(spelling):
                    raise ValueError(f"two primitives are named {spelling}")
                self.by_name[spelling] = primitive
            return function

        return register


def _signature(name: str, function: Callable[..., Any], vocabularies: Mapping[str, str]) -> Signature:
    state, *parameters = inspect.signature(function).parameters.values()
    # The state's type may be imported for the type checker only, so its annotation must not be evaluated.
    written = {key: annotation for key, annotation in function.__annotations__.items() if key != state.name}
    hints = typing.get_type_hints(SimpleNamespace(__annotations__=written), inspect.unwrap(function).__globals__)
    formals = []
    for parameter in parameters:
        if parameter.kind not in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            raise TypeError(f"{name}: A2A passes arguments by position, which {parameter.name} does not allow")
        optional = parameter.default is not parameter.empty
        kind = _type_of(hints.get(parameter.name), f"{name}'s {parameter.name}")
        default = parameter.default if optional else None
        formals.append(FormalParameter(parameter.name, kind, optional, default, vocabularies.get(parameter.name)))
    strings = {formal.name for formal in formals if types.innermost(formal.type) == types.STRING}
    if strays := set(vocabularies) - strings:
        raise TypeError(f"{name} has no String parameter named {', '.join(sorted(strays))}")
    return Signature(name, tuple(formals), _type_of(hints.get("return"), f"{name}'s result"))


def _type_of(hint: Any, owner: str) -> Type:
    origin, inner = typing.get_origin(hint), [part for part in typing.get_args(hint) if part is not NoneType]
    if origin in (UnionType, typing.Union) and len(inner) == 1:
        return _type_of(inner[0], owner)
    if origin in (list, Sequence):
        return types.list_of(_type_of(inner[0], owner))
    if hint in _PLAIN:
        return _PLAIN[hint]
    if origin is None and isinstance(hint, type) and issubclass(hint, Anim):
        return types.ANIM
    raise TypeError(f"{owner} is annotated {hint}, which is no A2A type")

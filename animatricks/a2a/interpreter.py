"""Evaluate the typed tree.

An Anim is not built until it starts: it evaluates to a `Later`, so that each child of a `seq` works out its
arguments from the state that the one before left. Everything else is evaluated where it stands, once.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from animatricks.a2a import typed
from animatricks.a2a.table import Primitive
from animatricks.a2a.types import ANIM
from animatricks.a2a.values import Value, calculate
from animatricks.animation.anims import Anim, Later
from animatricks.core.errors import AnimatricksError, Source
from animatricks.core.lookups import note

_Variables = Mapping[str, Value]
_OF_THE_SCENE = ("place", "object", "character")  # vocabularies whose names a lock depends on
_DEFERRED = (typed.PrimitiveCall, typed.DefinitionCall, typed.If)


def animation(call: typed.DefinitionCall) -> Anim:
    return Later(lambda state: _now(call, {}, state, None), call.source)


def _evaluate(node: typed.Node, variables: _Variables, state: object, caller: Source | None) -> Any:
    """Inside a built-in, `caller` is where it was called, which its errors point at."""
    if type(node) is typed.Literal:  # most nodes are of these two kinds
        return node.value
    if type(node) is typed.LocalName:
        return variables[node.name]
    if type(node) in _DEFERRED and node.type == ANIM:
        return Later(partial(_now, node, variables, caller=caller), caller or node.source)
    return _now(node, variables, state, caller)


def _now(node: typed.Node, variables: _Variables, state: object, caller: Source | None) -> Any:
    scope, source = (variables, state, caller), caller or node.source
    if type(node) is typed.PrimitiveCall:  # most are, and `match` is slower
        return _apply(node.primitive, _arguments(node.arguments, variables, state, caller), state, source)
    match node:
        case typed.DefinitionCall():
            arguments = _arguments(node.arguments, variables, state, caller)
            return _enter(node.definition, arguments, state, source if node.definition.built_in else None)
        case typed.Operation():
            left = _evaluate(node.left, variables, state, caller)
            return calculate(node.symbol, left, _evaluate(node.right, variables, state, caller), source)
        case typed.ToFloat():
            return _each(float, _evaluate(node.operand, *scope))
        case typed.ListOf():
            return [_evaluate(item, *scope) for item in node.items]
        case typed.If():
            return _evaluate(node.then if _evaluate(node.condition, *scope) else node.otherwise, *scope)
        case typed.Constant():
            return _evaluate(node.value, {}, state, caller)
        case typed.ToPoint():
            return _each(partial(_located, node.location_of, state, source), _evaluate(node.operand, *scope))


def _arguments(nodes: Sequence[typed.Node], variables: _Variables, state: object, caller: Source | None) -> list[Any]:
    return [x.value if type(x) is typed.Literal else _evaluate(x, variables, state, caller) for x in nodes]


def _located(location_of: Primitive, state: object, source: Source, name: str) -> Any:
    return _apply(location_of, [name], state, source)


def _each(convert: Callable[[Any], Value], value: Value) -> Value:
    return [_each(convert, item) for item in value] if isinstance(value, list) else convert(value)


def _enter(definition: typed.Definition, arguments: Sequence[Value], state: object, caller: Source | None) -> Any:
    variables = {formal.name: argument for formal, argument in zip(definition.signature.parameters, arguments)}
    for name, node in definition.bindings(len(arguments)):
        # A new mapping each time: an Anim made earlier must not see a later `let` of the same name.
        variables = {**variables, name: _evaluate(node, variables, state, caller)}
    return _evaluate(definition.result, variables, state, caller)


@cache
def _naming_the_scene(primitive: Primitive) -> list[int]:
    return [index for index, formal in enumerate(primitive.signature.parameters) if formal.vocabulary in _OF_THE_SCENE]


def _apply(primitive: Primitive, arguments: Sequence[Value], state: object, source: Source) -> Any:
    for index in _naming_the_scene(primitive):
        if index < len(arguments) and isinstance(argument := arguments[index], str):
            note(argument.lower())
    try:
        return primitive.function(state, *arguments)
    except AnimatricksError as error:
        error.source = error.source or source
        raise

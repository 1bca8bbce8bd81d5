"""The values that A2A computes with, and its operators on them."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from animatricks.animation.anims import Anim
from animatricks.animation.timeline import Point, Rotation
from animatricks.core.errors import InputError, Source
from animatricks.core.maths import vec

__all__ = ["Anim", "Point", "Rotation", "Scalar", "Value", "calculate", "in_range"]

Scalar = str | float | int | bool
Value = Scalar | Point | Rotation | Anim | list["Value"]

_LARGEST = 1e15  # whole numbers up to here are exact as floats
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def in_range(number: float, source: Source) -> float:
    if not abs(number) <= _LARGEST:
        raise InputError("this number is too large", f"Keep numbers within ±{_LARGEST:g}.", source)
    return number


def calculate(symbol: str, left: Any, right: Any, source: Source) -> Any:
    """Apply an operator to operands whose types the checker has accepted. A Point keeps the left Point's frame."""
    if symbol == "/" and right == 0:
        raise InputError("division by zero", "Guard it: if x == 0 then ... else ... / x.", source)
    if isinstance(right, Point) and not isinstance(left, Point):
        left, right = right, left  # number * Point
    if isinstance(left, Point):
        others = right.position if isinstance(right, Point) else (right,) * 3
        position = tuple(calculate(symbol, a, b, source) for a, b in zip(left.position, others))
        return Point(vec.as_tuple(position), left.frame)
    return in_range(_OPERATORS[symbol](left, right), source)

"""What `call` can call: JSHOP2's standard functions, and the user's own."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import pairwise

from animatricks.core.errors import InputError, Source
from animatricks.planning.terms import NIL, Fact, Term, as_term, describe
from animatricks.planning.user_code import to_python, user_code

External = Callable[..., object]
_TRUE = 1.0


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _power(a: float, b: float) -> float:
    try:
        return math.pow(a, b)
    except (OverflowError, ValueError):
        if a < 0 and not b.is_integer():
            return math.nan
        return math.copysign(math.inf, a) if b % 2 == 1 else math.inf


_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "^": _power,
}
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_EQUALITY = {"=": operator.eq, "!=": operator.ne}
_STANDARD = (*_ARITHMETIC, *_ORDER, *_EQUALITY, "member")


def _key(name: str) -> str:
    """CheckNull, check-null and check_null are one function."""
    return name.lower().replace("-", "").replace("_", "")


class Functions:
    def __init__(self, external: Mapping[str, External] | None = None) -> None:
        self.names = (*_STANDARD, *(external or {}))
        self._external = {_key(name): function for name, function in (external or {}).items()}

    def __contains__(self, name: str) -> bool:
        return name in _STANDARD or _key(name) in self._external

    def call(self, name: str, args: Fact, hole: str | None, source: Source) -> Term:
        """`hole` is a variable among the arguments that has no value. Such a variable equals nothing."""
        if name in _EQUALITY:
            holds = name == "!=" if hole else all(_EQUALITY[name](a, b) for a, b in pairwise(args))
            return _TRUE if holds else NIL
        if hole:
            raise _misuse(name, args, f"{hole} has no value yet", source)
        if name == "member":
            if len(args) != 2 or not isinstance(args[1], tuple):
                raise _misuse(name, args, "it needs an item and a list", source)
            return _TRUE if args[0] in args[1] else NIL
        if name not in _STANDARD:
            function = self._external[_key(name)]
            with user_code(function, source):
                return as_term(function(*map(to_python, args)))
        numbers = [arg for arg in args if isinstance(arg, float)]
        if not args or len(numbers) < len(args):
            raise _misuse(name, args, "it needs numbers", source)
        if name in _ARITHMETIC:
            return reduce(_ARITHMETIC[name], numbers)
        return _TRUE if all(_ORDER[name](a, b) for a, b in pairwise(numbers)) else NIL


def _misuse(name: str, args: Fact, why: str, source: Source) -> InputError:
    remedy = "Check the values that the task and the earlier conditions give to it."
    return InputError(f"cannot work out {describe(('call', name, *args))}: {why}", remedy, source)

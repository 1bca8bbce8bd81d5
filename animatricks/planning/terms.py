"""Terms and facts, and how JSHOP2 prints them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from decimal import Decimal
from numbers import Real
from typing import TypeAlias

Term: TypeAlias = "str | float | tuple[Term, ...]"
"""A symbol in lower case, a number, or a list."""

Fact: TypeAlias = tuple[Term, ...]
"""A name and its arguments. A task has the same form; a primitive task's name starts with `!`."""

NIL: Term = ()
"""The empty list, which is also false."""


def as_term(value: object) -> Term:
    """A Python value as the planner holds it. Raises TypeError for one that has no such form."""
    if isinstance(value, str):
        return value.lower()
    if value is None or value is False:
        return NIL
    if isinstance(value, tuple | list):
        return as_fact(value)
    if isinstance(value, Real):
        return float(value)
    raise TypeError(f"the planner holds names, numbers and lists of them, not a {type(value).__name__}")


def as_fact(values: Iterable[object]) -> Fact:
    return tuple([x if type(x) is float else x.lower() if type(x) is str else as_term(x) for x in values])


def format_term(term: Term) -> str:
    if isinstance(term, tuple):
        return "(" + " ".join(format_term(item) for item in term) + ")" if term else "NIL"
    return term if isinstance(term, str) else _java_double(float(term))


def describe(term: object, most: int = 12) -> str:
    """A term for a message: numbers as people write them, and long or deep lists cut short."""
    if isinstance(term, tuple):
        items = [describe(item, most // 2) for item in term[:most]]
        return "(" + " ".join(items + ["..."] * (len(term) > most)) + ")"
    return f"{term:.10g}" if isinstance(term, float) else str(term)


def _java_double(number: float) -> str:
    if math.isnan(number):
        return "NaN"
    if math.isinf(number):
        return "Infinity" if number > 0 else "-Infinity"
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    shortest = Decimal(repr(number))
    digits = "".join(map(str, shortest.as_tuple().digits)).rstrip("0")
    return f"{'-' if number < 0 else ''}{digits[0]}.{digits[1:] or '0'}E{shortest.adjusted()}"

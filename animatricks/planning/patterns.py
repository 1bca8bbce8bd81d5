"""Terms with variables in them: filling them in, and matching them against values.

As in JSHOP2, bindings flow down only. A variable that has no value when it is handed to a subtask
stays in that task as a hole, which matches anything and is never filled in the caller.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import TypeAlias, cast

from animatricks.core.errors import Source
from animatricks.planning.functions import Functions
from animatricks.planning.terms import Fact, Term

DOT = "."  # stands before the last item of a list whose tail is not a list


class Variable(str):
    """Its text is its name, so that a hole reads as `?name` in messages."""

    slot: int  # its place in the bindings
    source: Source

    @staticmethod
    def at(name: str, slot: int, source: Source) -> Variable:
        variable = Variable(name)
        variable.slot, variable.source = slot, source
        return variable


@dataclass(frozen=True, slots=True)
class ListPattern:
    items: tuple[Pattern, ...]
    tail: Pattern | None = None
    computed: bool = field(init=False)  # there is a call in it
    flat: Callable[[Bindings], Fact] | None = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "computed", any(isinstance(part, CallTerm) for part in parts(self)))
        object.__setattr__(self, "flat", flat_filler(self.items) if self.tail is None else None)


@dataclass(frozen=True, slots=True)
class CallTerm:
    function: str
    args: tuple[Pattern, ...]
    source: Source


Pattern: TypeAlias = "Term | ListPattern | CallTerm"
Bindings: TypeAlias = "list[Term | None]"
"""One place for each variable of a definition."""


def flat_filler(items: tuple[Pattern, ...]) -> Callable[[Bindings], Fact] | None:
    """Nearly every pattern is only names, numbers and variables. This fills one in a tenth of the time of `fill`.

    It gives None, not a hole, for a variable that has no value.
    """
    plain = [item for item in items if isinstance(item, str | float)]
    if not 1 < len(plain) == len(items):
        return None
    constants: Bindings = [item for item in plain if type(item) is not Variable]
    pick = itemgetter(*(len(constants) + x.slot if type(x) is Variable else constants.index(x) for x in plain))
    return lambda bindings: pick(constants + bindings)


def fill(pattern: Pattern, bindings: Bindings, functions: Functions) -> Term:
    if type(pattern) is Variable:
        value = bindings[pattern.slot]
        return pattern if value is None else value
    if isinstance(pattern, ListPattern):
        if pattern.flat:
            if None in (items := pattern.flat(bindings)):  # a variable with no value stays as a hole
                return cast(Fact, tuple([own if item is None else item for item, own in zip(items, pattern.items)]))
            return items
        items = fill_all(pattern.items, bindings, functions)
        if pattern.tail is None:
            return items
        tail = fill(pattern.tail, bindings, functions)
        return items + tail if isinstance(tail, tuple) else (*items, DOT, tail)
    if isinstance(pattern, CallTerm):
        args = fill_all(pattern.args, bindings, functions)
        return functions.call(pattern.function, args, first_hole(args), pattern.source)
    return pattern


def fill_all(patterns: Sequence[Pattern], bindings: Bindings, functions: Functions) -> Fact:
    return tuple([fill(pattern, bindings, functions) for pattern in patterns])


def match(pattern: Pattern, value: Term, bindings: Bindings) -> bool:
    """Adds to `bindings` as it goes, also when it fails. A call matches anything: compare its result afterwards."""
    if type(value) is Variable:
        return True
    if type(pattern) is Variable:
        known = bindings[pattern.slot]
        if known is None or (type(known) is tuple and first_hole(known) and fits(known, value)):
            bindings[pattern.slot] = value
            return True
        return known == value or (type(known) is tuple and fits(known, value))
    if isinstance(pattern, ListPattern):
        return isinstance(value, tuple) and _match_list(pattern, value, bindings)
    return isinstance(pattern, CallTerm) or pattern == value or (isinstance(pattern, tuple) and fits(pattern, value))


def _match_list(pattern: ListPattern, value: Fact, bindings: Bindings) -> bool:
    count = len(pattern.items)
    if _open_ended(value) and len(value) - 2 <= count:
        value = value[:-2]
    elif pattern.tail is None:
        if len(value) != count:
            return False
    else:
        rest = value[count:]
        if len(value) < count or not match(
            pattern.tail, rest[1] if len(rest) == 2 and rest[0] == DOT else rest, bindings
        ):
            return False
    for item, part in zip(pattern.items, value):  # noqa: SIM110 (the hottest loop: a generator doubles its cost)
        if not match(item, part, bindings):
            return False
    return True


def fits(a: Term, b: Term) -> bool:
    """Whether two values are the same apart from their holes."""
    if type(a) is Variable or type(b) is Variable:
        return True
    if not (isinstance(a, tuple) and isinstance(b, tuple)):
        return a == b
    for shorter, longer in ((a, b), (b, a)):
        if _open_ended(shorter) and len(shorter) - 2 <= len(longer):
            return all(map(fits, shorter[:-2], longer))
    return len(a) == len(b) and all(map(fits, a, b))


def _open_ended(value: Fact) -> bool:
    return len(value) > 2 and value[-2] == DOT and type(value[-1]) is Variable


def first_hole(value: Fact) -> Variable | None:
    for item in value:
        if type(item) is Variable:
            return item
        if type(item) is tuple and (hole := first_hole(item)):
            return hole
    return None


def parts(pattern: Pattern) -> Iterator[Pattern]:
    """The pattern and everything inside it."""
    yield pattern
    if isinstance(pattern, ListPattern):
        for item in pattern.items if pattern.tail is None else (*pattern.items, pattern.tail):
            yield from parts(item)
    elif isinstance(pattern, CallTerm):
        for item in pattern.args:
            yield from parts(item)

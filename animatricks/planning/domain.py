"""A JSHOP2 domain as plain data."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias, TypeVar

from animatricks.core.errors import Source
from animatricks.planning.functions import Functions
from animatricks.planning.patterns import Bindings, CallTerm, ListPattern, Pattern, Variable
from animatricks.planning.reader import Form
from animatricks.planning.terms import Fact, Term

# Every condition keeps the form that it was written as, to quote in explanations.


@dataclass(frozen=True, slots=True)
class Atom:
    form: Form
    pattern: ListPattern | Variable


@dataclass(frozen=True, slots=True)
class And:
    form: Form
    parts: tuple[Condition, ...]


@dataclass(frozen=True, slots=True)
class Or:
    form: Form
    parts: tuple[Condition, ...]


@dataclass(frozen=True, slots=True)
class Not:
    form: Form
    inner: Condition


@dataclass(frozen=True, slots=True)
class CallTest:
    form: Form
    call: CallTerm


@dataclass(frozen=True, slots=True)
class Assign:
    form: Form
    variable: Variable
    value: Pattern


@dataclass(frozen=True, slots=True)
class First:
    form: Form
    inner: Condition


@dataclass(frozen=True, slots=True)
class SortBy:
    form: Form
    variable: Variable
    order: str  # "<", ">" or an external function
    inner: Condition


Condition: TypeAlias = Atom | And | Or | Not | CallTest | Assign | First | SortBy


@dataclass(frozen=True, slots=True)
class Effect:
    """Facts to delete or add, or with `protection`, to release or protect."""

    facts: ListPattern | Variable  # a list of facts
    source: Source
    each: Condition | None = None  # forall: once for each way in which this holds
    protection: bool = False
    fillers: tuple[Callable[[Bindings], Fact], ...] = field(init=False, compare=False, repr=False)  # if all are flat

    def __post_init__(self) -> None:
        items = self.facts.items if isinstance(self.facts, ListPattern) and not self.facts.tail else ()
        flat = [x.flat for x in items if isinstance(x, ListPattern) and x.flat and type(x.items[0]) is str]
        object.__setattr__(self, "fillers", tuple(flat) if len(flat) == len(items) and not self.each else ())


@dataclass(frozen=True, slots=True)
class Subtask:
    name: str
    args: tuple[Pattern, ...]
    immediate: bool
    source: Source
    pattern: ListPattern = field(init=False)  # the name and the arguments

    def __post_init__(self) -> None:
        object.__setattr__(self, "pattern", ListPattern((self.name, *self.args)))


@dataclass(frozen=True, slots=True)
class TaskList:
    items: tuple[Subtask | TaskList, ...]  # never an empty list
    ordered: bool = True

    def subtasks(self) -> Iterator[Subtask]:
        for item in self.items:
            yield from item.subtasks() if isinstance(item, TaskList) else (item,)


@dataclass(frozen=True, slots=True)
class Branch:
    label: str | None
    condition: Condition
    tasks: TaskList = TaskList(())  # an axiom's branches have none


@dataclass(frozen=True, slots=True)
class DomainItem:
    name: str  # an operator's keeps its "!"
    head: ListPattern  # the name and the parameters
    variables: tuple[str, ...]  # by slot
    source: Source
    branches: tuple[Branch, ...]  # if-then-else; an operator has one
    # Where the parameters are just its first variables: a None for each of the others.
    unbound: tuple[None, ...] | None = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        slots = [item.slot if type(item) is Variable else None for item in self.head.items[1:]]
        is_plain = slots == list(range(len(slots))) and self.head.tail is None
        object.__setattr__(self, "unbound", (None,) * (len(self.variables) - len(slots)) if is_plain else None)

    @property
    def arity(self) -> int:
        return len(self.head.items) - 1


@dataclass(frozen=True, slots=True)
class Method(DomainItem):
    pass


@dataclass(frozen=True, slots=True)
class Axiom(DomainItem):
    pass


@dataclass(frozen=True, slots=True)
class Operator(DomainItem):
    deletes: tuple[Effect, ...]
    adds: tuple[Effect, ...]
    cost: Pattern


class Lookup(NamedTuple):
    fill: Callable[[Bindings], Fact]
    slots: tuple[tuple[int, int], ...]  # each variable's place in the fact, and in the bindings
    wanted: bool


_Kind = TypeVar("_Kind", bound=DomainItem)


class Domain:
    """Definitions by name, in the order written."""

    def __init__(self, definitions: Sequence[DomainItem], functions: Functions) -> None:
        self.definitions = tuple(definitions)
        self.functions = functions
        self.axioms = _by_name(item for item in definitions if isinstance(item, Axiom))
        self.ways = _by_name(item for item in definitions if not isinstance(item, Axiom))  # methods and operators
        conditions = (branch.condition for each in definitions for branch in each.branches)
        self.lookups = {id(each): found for each in conditions if (found := self._lookups(each)) is not None}

    def _lookups(self, condition: Condition) -> tuple[Lookup, ...] | None:
        """If the condition only asks that some stored facts be there, and that others not be."""
        if isinstance(condition, And):
            parts = [self._lookups(part) for part in condition.parts]
            return None if None in parts else tuple(lookup for part in parts for lookup in part or ())
        atom = condition.inner if isinstance(condition, Not) else condition
        if not (isinstance(atom, Atom) and isinstance(pattern := atom.pattern, ListPattern) and pattern.flat):
            return None
        if type(pattern.items[0]) is not str or pattern.items[0] in self.axioms:
            return None
        slots = tuple((place, item.slot) for place, item in enumerate(pattern.items) if type(item) is Variable)
        return (Lookup(pattern.flat, slots, wanted=atom is condition),)


def _by_name(definitions: Iterable[_Kind]) -> dict[Term, list[_Kind]]:
    named: dict[Term, list[_Kind]] = {}
    for definition in definitions:
        named.setdefault(definition.name, []).append(definition)
    return named


def merge_libraries(libraries: Iterable[Sequence[DomainItem]]) -> list[DomainItem]:
    """A later library's definitions replace all earlier ones of the same kind, name and arity."""
    merged: list[DomainItem] = []
    for library in libraries:
        replaced = {(type(item), item.name, item.arity) for item in library}
        merged = [item for item in merged if (type(item), item.name, item.arity) not in replaced] + list(library)
    return merged

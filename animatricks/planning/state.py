"""What is true at one moment."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, cast

from animatricks.planning.terms import Fact, Term, as_fact, describe


class _Group:
    """The facts of one predicate, each with when it became true. An argument is indexed once it is asked for."""

    __slots__ = ("_indexes", "times")

    def __init__(self) -> None:
        self.times: dict[Fact, int] = {}
        self._indexes: dict[int, dict[Term, tuple[Fact, ...]]] = {}

    def having(self, place: int, value: Term) -> tuple[Fact, ...]:
        if (index := self._indexes.get(place)) is None:
            found: dict[Term, list[Fact]] = {}
            for fact in self.times:
                if len(fact) > place:
                    found.setdefault(fact[place], []).append(fact)
            index = self._indexes[place] = {key: tuple(facts) for key, facts in found.items()}
        return index.get(value, ())

    def copy(self) -> _Group:
        group = _Group()
        group.times, group._indexes = self.times.copy(), {place: x.copy() for place, x in self._indexes.items()}
        return group

    def add(self, fact: Fact, time: int) -> None:
        if fact not in self.times:
            self.times[fact] = time
            for place, index in self._indexes.items():
                if len(fact) > place:
                    index[fact[place]] = (*index.get(fact[place], ()), fact)

    def delete(self, fact: Fact) -> None:
        if self.times.pop(fact, None) is not None:
            for place, index in self._indexes.items():
                if len(fact) > place:
                    index[fact[place]] = tuple(each for each in index[fact[place]] if each != fact)


_NONE = _Group()


def names_in(pattern: Sequence[Term | None]) -> list[tuple[int, Term]]:
    """Its arguments that are names or numbers, each with its place."""
    return [(place, x) for place, x in enumerate(pattern) if place and (type(x) is str or type(x) is float)]


def agreeing(facts: Iterable[Fact], names: Iterable[tuple[int, Term]]) -> list[Fact]:
    for place, value in names:
        facts = [fact for fact in facts if len(fact) > place and fact[place] == value]
    return list(facts)


class Computed(Protocol):
    """The facts of one predicate, which are worked out only when they are asked for."""

    @property
    def predicate(self) -> str: ...

    def fitting(self, pattern: Fact) -> list[Fact]:
        """Those that agree with the names in a pattern, and maybe others. A pattern may be short."""


class State:
    """Facts in the order in which they became true, and the protections on them. It never changes.

    Two states are equal when they hold the same facts and protections, in whatever order. A changed state shares with
    the one before it the facts of every predicate that the change leaves alone.
    """

    __slots__ = ("_clock", "_computed", "_groups", "_hidden", "_protections")

    def __init__(self, facts: Iterable[Fact] = (), protections: Iterable[Fact] = ()) -> None:
        self._groups: dict[Term, _Group] = {}  # by predicate
        self._protections, self._clock = tuple(map(as_fact, protections)), 0
        self._computed: Computed | None = None
        self._hidden: frozenset[Fact] = frozenset()  # the computed facts that have been deleted
        self._change(facts, ())

    @property
    def protections(self) -> tuple[Fact, ...]:
        """The facts that no operator may delete, each listed as often as it has been protected."""
        return self._protections

    def matching(self, predicate: Term, *arguments: Term | None) -> list[Fact]:
        """Its facts whose first arguments are these names and numbers. Anything else, such as None, stands for any."""
        group = self._groups.get(predicate)
        if self._computed is not None and predicate == self._computed.predicate:
            pattern = cast(Fact, (predicate, *arguments))
            return agreeing((*(group or _NONE).times, *self._computed_facts(pattern)), names_in(pattern))
        if group is None or not (names := names_in((predicate, *arguments))):
            return list(group.times) if group else []
        return agreeing(group.having(*names[0]), names[1:])

    def knows(self, predicate: Term) -> bool:
        """Whether it may have any facts of that predicate."""
        return predicate in self._groups or (self._computed is not None and predicate == self._computed.predicate)

    def with_computed(self, computed: Computed | None) -> State:
        """In place of those that it had. They come after the predicate's other facts."""
        state = self.changed()
        state._computed, state._hidden = computed, frozenset()
        return state

    def _computed_facts(self, pattern: Fact) -> list[Fact]:
        if self._computed is None or pattern[0] != self._computed.predicate:
            return []
        stated = self._groups.get(pattern[0], _NONE).times
        return [fact for fact in self._computed.fitting(pattern) if fact not in self._hidden and fact not in stated]

    def changed(
        self, add: Iterable[Fact] = (), delete: Iterable[Fact] = (), protections: Iterable[Fact] | None = None
    ) -> State:
        """Delete, then add, so a fact in both moves to the end. Protections bind operators, not this call."""
        state = State((), self._protections if protections is None else protections)
        state._groups, state._clock = self._groups.copy(), self._clock
        state._computed, state._hidden = self._computed, self._hidden
        state._change(add, delete)
        return state

    def _change(self, add: Iterable[Fact], delete: Iterable[Fact]) -> None:
        added, deleted = (list(map(as_fact, facts)) for facts in (add, delete))
        own = {name: self._groups.pop(name, _NONE).copy() for name in {fact[0]: None for fact in added + deleted}}
        for fact in deleted:
            own[fact[0]].delete(fact)
        if self._computed:
            self._hidden |= {fact for fact in deleted if fact[0] == self._computed.predicate}
        for time, fact in enumerate(added, self._clock):
            own[fact[0]].add(fact, time)
        self._clock += len(added)
        self._groups.update((name, group) for name, group in own.items() if group.times)

    def since(self, earlier: State) -> list[Fact]:
        """The facts that the other lacks."""
        facts: list[Fact] = []
        for name, group in self._groups.items():
            if group is not (old := earlier._groups.get(name, _NONE)):
                facts += sorted(group.times.keys() - old.times.keys(), key=group.times.__getitem__)
        return [fact for fact in facts if fact not in earlier]

    def __iter__(self) -> Iterator[Fact]:
        times = {time: fact for group in self._groups.values() for fact, time in group.times.items()}
        computed = self._computed_facts((self._computed.predicate,)) if self._computed else []
        return iter([*map(times.__getitem__, sorted(times)), *computed])

    def __len__(self) -> int:
        return len(list(iter(self))) if self._computed else sum(len(x.times) for x in self._groups.values())

    def __bool__(self) -> bool:
        return bool(self._groups or self._computed)

    def __contains__(self, fact: object) -> bool:
        if not (isinstance(fact, tuple) and fact):
            return False
        return fact in self._groups.get(fact[0], _NONE).times or fact in self._computed_facts(fact)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        if self is other:
            return True
        if (self._computed, self._hidden) != (other._computed, other._hidden):
            return set(self) == set(other) and self._protects_as(other)
        if self._groups.keys() != other._groups.keys() or not self._protects_as(other):
            return False
        return all(
            x is other._groups[name] or x.times.keys() == other._groups[name].times.keys()
            for name, x in self._groups.items()
        )

    def _protects_as(self, other: State) -> bool:
        return self._protections == other._protections or Counter(self._protections) == Counter(other._protections)

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __repr__(self) -> str:
        return "State(" + " ".join(map(describe, self)) + ")"

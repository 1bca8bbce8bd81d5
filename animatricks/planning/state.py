"""What is true at one moment."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from animatricks.planning.terms import Fact, Term, as_fact, describe

_NONE: dict[Fact, int] = {}


class State:
    """Facts in the order in which they became true, and the protections on them. It never changes.

    Two states are equal when they hold the same facts and protections, in whatever order. A changed state shares with
    the one before it the facts of every predicate that the change leaves alone.
    """

    __slots__ = ("_clock", "_groups", "_protections")

    def __init__(self, facts: Iterable[Fact] = (), protections: Iterable[Fact] = ()) -> None:
        self._groups: dict[Term, dict[Fact, int]] = {}  # by predicate, each with when it became true
        self._protections, self._clock = tuple(map(as_fact, protections)), 0
        self._change(facts, ())

    @property
    def protections(self) -> tuple[Fact, ...]:
        """The facts that no operator may delete, each listed as often as it has been protected."""
        return self._protections

    def matching(self, predicate: Term) -> list[Fact]:
        return list(self._groups.get(predicate, ()))

    def changed(
        self, add: Iterable[Fact] = (), delete: Iterable[Fact] = (), protections: Iterable[Fact] | None = None
    ) -> State:
        """Delete, then add, so a fact in both moves to the end. Protections bind operators, not this call."""
        state = State((), self._protections if protections is None else protections)
        state._groups, state._clock = self._groups.copy(), self._clock
        state._change(add, delete)
        return state

    def _change(self, add: Iterable[Fact], delete: Iterable[Fact]) -> None:
        added, deleted = (list(map(as_fact, facts)) for facts in (add, delete))
        own = {name: self._groups.pop(name, _NONE).copy() for name in {fact[0]: None for fact in added + deleted}}
        for fact in deleted:
            own[fact[0]].pop(fact, None)
        for time, fact in enumerate(added, self._clock):
            own[fact[0]].setdefault(fact, time)
        self._clock += len(added)
        self._groups.update((name, group) for name, group in own.items() if group)

    def since(self, earlier: State) -> list[Fact]:
        """The facts that the other lacks."""
        changed = (group for name, group in self._groups.items() if group is not earlier._groups.get(name))
        return [fact for group in changed for fact in group if fact not in earlier]

    def __iter__(self) -> Iterator[Fact]:
        times = {time: fact for group in self._groups.values() for fact, time in group.items()}
        return map(times.__getitem__, sorted(times))

    def __len__(self) -> int:
        return sum(map(len, self._groups.values()))

    def __contains__(self, fact: object) -> bool:
        return isinstance(fact, tuple) and bool(fact) and fact in self._groups.get(fact[0], _NONE)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        if self._groups.keys() != other._groups.keys() or Counter(self._protections) != Counter(other._protections):
            return False
        return all(
            x is other._groups[name] or x.keys() == other._groups[name].keys() for name, x in self._groups.items()
        )

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __repr__(self) -> str:
        return "State(" + " ".join(map(describe, self)) + ")"

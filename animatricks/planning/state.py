"""What is true at one moment."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from animatricks.planning.terms import Fact, Term, as_fact, describe


class State:
    """Facts in the order in which they became true, and the protections on them. It never changes.

    Two states are equal when they hold the same facts and protections, in whatever order.
    """

    __slots__ = ("_by_predicate", "_facts", "_protections")

    def __init__(self, facts: Iterable[Fact] = (), protections: Iterable[Fact] = ()) -> None:
        self._facts = dict.fromkeys(map(as_fact, facts))
        self._protections = tuple(map(as_fact, protections))
        self._by_predicate: dict[Term, list[Fact]] | None = None

    @property
    def protections(self) -> tuple[Fact, ...]:
        """The facts that no operator may delete, each listed as often as it has been protected."""
        return self._protections

    def matching(self, predicate: Term) -> list[Fact]:
        if self._by_predicate is None:
            index: dict[Term, list[Fact]] = {}
            for fact in self._facts:
                index.setdefault(fact[0], []).append(fact)
            self._by_predicate = index
        return list(self._by_predicate.get(predicate, ()))

    def changed(
        self, add: Iterable[Fact] = (), delete: Iterable[Fact] = (), protections: Iterable[Fact] | None = None
    ) -> State:
        """Delete, then add, so a fact in both moves to the end. Protections bind operators, not this call."""
        state = State((), self._protections if protections is None else protections)
        state._facts = self._facts.copy()
        for fact in delete:
            state._facts.pop(as_fact(fact), None)
        state._facts.update(dict.fromkeys(map(as_fact, add)))
        return state

    def __iter__(self) -> Iterator[Fact]:
        return iter(self._facts)

    def __len__(self) -> int:
        return len(self._facts)

    def __contains__(self, fact: object) -> bool:
        return fact in self._facts

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        return self._facts == other._facts and Counter(self._protections) == Counter(other._protections)

    def __hash__(self) -> int:
        return hash(frozenset(self._facts))

    def __repr__(self) -> str:
        return "State(" + " ".join(map(describe, self._facts)) + ")"

"""The facts during a search: indexed, and quick to change and to change back.

Each index is a ring of links in the order in which the facts became true. A link that is taken out
remembers its neighbours, so undoing a change puts a fact back in its old place in constant time.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from animatricks.planning.patterns import DOT, Variable
from animatricks.planning.state import State
from animatricks.planning.terms import Fact, Term

_INDEXED_ITEMS = 4  # of a list inside a fact, as in (goal (on a b))


class _Ring:
    __slots__ = ("after", "before", "size")

    def __init__(self) -> None:
        self.before: _Ring | _Link = self
        self.after: _Ring | _Link = self
        self.size = 0


@dataclass(slots=True, eq=False)
class _Link:
    fact: Fact
    ring: _Ring
    before: _Ring | _Link
    after: _Ring | _Link


@dataclass(slots=True, eq=False)
class _Change:
    fact: Fact
    added: bool
    links: list[_Link] | None  # None for a protection


@dataclass(slots=True, eq=False)
class Version:
    """One state of the store, as changes to an earlier one."""

    parent: Version | None = None
    depth: int = 0
    changes: list[_Change] = field(default_factory=list)


class Store:
    def __init__(self, state: State) -> None:
        self.initial = state
        self.version = Version()
        self.protections = Counter(state.protections)
        self._facts: dict[Fact, list[_Link]] = {}
        self._rings: dict[Fact, _Ring] = {}
        self._loaded: set[Term] = set()

    def holds(self, fact: Fact) -> bool:
        self._load(fact[0])
        return fact in self._facts

    def candidates(self, goal: Fact) -> Iterator[Fact]:
        """The facts that may fit a goal with holes. Resume it only in the version in which it began."""
        self._load(goal[0])
        smallest = None
        for key in _keys(goal):
            ring = self._rings.get(key)
            if ring is None:
                return
            if smallest is None or ring.size < smallest.size:
                smallest = ring
        link = smallest.after if smallest else None
        while isinstance(link, _Link):
            yield link.fact
            link = link.after

    def branch(self) -> None:
        """Start a new version, to which the next changes belong."""
        self.version = Version(self.version, self.version.depth + 1)

    def add(self, fact: Fact) -> None:
        if not self.holds(fact):
            self._record(_Change(fact, True, self._new_links(fact)))

    def delete(self, fact: Fact) -> None:
        if self.holds(fact):
            self._record(_Change(fact, False, self._facts[fact]))

    def protect(self, fact: Fact) -> None:
        self._record(_Change(fact, True, None))

    def release(self, fact: Fact) -> None:
        if self.protections[fact]:
            self._record(_Change(fact, False, None))

    def go_to(self, target: Version) -> None:
        """Undo back to the common ancestor, then redo."""
        here, there = self.version, target
        redo = []
        while here is not there:
            if here.depth >= there.depth and here.parent:
                for change in reversed(here.changes):
                    self._make(change, not change.added)
                here = here.parent
            elif there.parent:
                redo.append(there)
                there = there.parent
        for version in reversed(redo):
            for change in version.changes:
                self._make(change, change.added)
        self.version = target

    def snapshot(self) -> State:
        history: list[_Change] = []
        version: Version | None = self.version
        while version:
            history.extend(reversed(version.changes))
            version = version.parent
        last = {}  # the last change to each fact, latest first
        for change in history:
            if change.links is not None and change.fact not in last:
                last[change.fact] = change.added
        added = [fact for fact in reversed(last) if last[fact]]
        return self.initial.changed(added, last, self.protections.elements())

    def _load(self, predicate: Term) -> None:
        if predicate not in self._loaded:
            self._loaded.add(predicate)
            for fact in self.initial.matching(predicate):
                self._make(_Change(fact, True, self._new_links(fact)), True)

    def _new_links(self, fact: Fact) -> list[_Link]:
        rings = [self._rings.get(key) or self._rings.setdefault(key, _Ring()) for key in _keys(fact)]
        return [_Link(fact, ring, ring.before, ring) for ring in rings]

    def _record(self, change: _Change) -> None:
        self.version.changes.append(change)
        self._make(change, change.added)

    def _make(self, change: _Change, present: bool) -> None:
        if change.links is None:
            self.protections[change.fact] += 1 if present else -1
        elif present:
            self._facts[change.fact] = change.links
            for link in change.links:
                link.before.after = link.after.before = link
                link.ring.size += 1
        else:
            del self._facts[change.fact]
            for link in change.links:
                link.before.after, link.after.before = link.after, link.before
                link.ring.size -= 1


def _keys(fact: Fact) -> list[Fact]:
    """The indexes that a fact is in: one for its predicate, and one for each name or number in it."""
    predicate = fact[0]
    keys: list[Fact] = [(predicate,)]
    for place in range(1, len(fact)):
        value = fact[place]
        if isinstance(value, tuple):
            for inner, item in enumerate(value[:_INDEXED_ITEMS]):
                if item == DOT:
                    break
                if not isinstance(item, tuple | Variable):
                    keys.append((predicate, place, inner, item))
        elif type(value) is not Variable:
            keys.append((predicate, place, value))
    return keys

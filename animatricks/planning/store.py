"""The facts during a search: indexed, and quick to change and to change back.

Each index is a ring of links in the order in which the facts became true. A link that is taken out
remembers its neighbours, so undoing a change puts a fact back in its old place in constant time.
A predicate gets its rings only once it has changed much: most plans touch few of a crowd's facts.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from animatricks.core.lookups import note
from animatricks.planning.patterns import DOT, Variable
from animatricks.planning.state import State, agreeing, names_in
from animatricks.planning.terms import Fact, Term

_INDEXED_ITEMS = 4  # of a list inside a fact, as in (goal (on a b))
_FEW_CHANGES = 12  # to a predicate, which are replayed for each question until it has indexes
_SCANS = 8  # through all of a predicate's facts, which cost about as much as indexing them


class _Ring:
    __slots__ = ("after", "before", "size")

    def __init__(self) -> None:
        self.before: _Ring | _RingLink = self
        self.after: _Ring | _RingLink = self
        self.size = 0


@dataclass(slots=True, eq=False)
class _RingLink:
    fact: Fact
    ring: _Ring
    before: _Ring | _RingLink
    after: _Ring | _RingLink


@dataclass(slots=True, eq=False)
class _FactChange:
    fact: Fact
    added: bool
    is_protection: bool = False
    links: list[_RingLink] | None = None  # once its predicate has an index


@dataclass(slots=True, eq=False)
class Version:
    """One state of the store, as changes to an earlier one."""

    parent: Version | None = None
    depth: int = 0
    changes: list[_FactChange] = field(default_factory=list)


class Store:
    def __init__(self, state: State) -> None:
        self.initial = state
        self.version = self._root = Version()
        self.protections = Counter(state.protections)
        self._facts: dict[Fact, list[_RingLink]] = {}  # of the predicates that have indexes
        self._rings: dict[Fact, _Ring] = {}
        self._indexed: set[Term] = set()
        self._changed: dict[Fact, bool] = {}  # of the others: whether each now holds
        self._changes: dict[Term, list[_FactChange]] = {}  # and what has led to that, by predicate
        self._scans: dict[Term, int] = {}

    def holds(self, fact: Fact) -> bool:
        note(fact)
        if fact[0] in self._indexed:
            return fact in self._facts
        return self._changed.get(fact, fact in self.initial)

    def candidates(self, goal: Fact) -> Iterator[Fact]:
        """The facts that may fit a goal with holes, or with Nones. Resume it only in the version in which it began."""
        note(tuple([item if type(item) in (str, float) else None for item in goal]))
        if goal[0] not in self._indexed:
            if goal[0] not in self._changes and not self.initial.knows(goal[0]):  # as with most axioms
                return
            changes = self._changes.get(goal[0], ())
            if tuple in map(type, goal):  # the first state has no index of what is inside a list
                self._scans[goal[0]] = self._scans.get(goal[0], 0) + 1
            if len(changes) <= _FEW_CHANGES and self._scans.get(goal[0], 0) <= _SCANS:
                yield from self._unindexed(goal, changes)
                return
            self._index(goal[0])
        smallest = None
        for key in _keys(goal):
            ring = self._rings.get(key)
            if ring is None:
                return
            if smallest is None or ring.size < smallest.size:
                smallest = ring
        link = smallest.after if smallest else None
        while type(link) is _RingLink:
            yield link.fact
            link = link.after

    def _unindexed(self, goal: Fact, changes: Sequence[_FactChange]) -> list[Fact]:
        """From the first state's own indexes, with the changes since then replayed."""
        facts = self.initial.matching(*goal)
        if not changes:
            return facts
        found = dict.fromkeys(facts)
        for change in changes:
            if change.added:
                found.update(dict.fromkeys(agreeing([change.fact], names_in(goal))))
            else:
                found.pop(change.fact, None)
        return list(found)

    def branch(self) -> None:
        """Start a new version, to which the next changes belong."""
        self.version = Version(self.version, self.version.depth + 1)

    def add(self, fact: Fact) -> None:
        if not self.holds(fact):
            self._record(_FactChange(fact, True))

    def delete(self, fact: Fact) -> None:
        if self.holds(fact):
            self._record(_FactChange(fact, False))

    def protect(self, fact: Fact) -> None:
        self._record(_FactChange(fact, True, is_protection=True))

    def release(self, fact: Fact) -> None:
        if self.protections[fact]:
            self._record(_FactChange(fact, False, is_protection=True))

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
        history: list[_FactChange] = []
        version: Version | None = self.version
        while version:
            history.extend(reversed(version.changes))
            version = version.parent
        if not history:
            return self.initial
        last = {}  # the last change to each fact, latest first
        for change in history:
            if not change.is_protection and change.fact not in last:
                last[change.fact] = change.added
        added = [fact for fact in reversed(last) if last[fact]]
        return self.initial.changed(added, last, self.protections.elements())

    def _index(self, predicate: Term) -> None:
        """From the first version, so that the changes since then find their links."""
        here = self.version
        self.go_to(self._root)
        self._indexed.add(predicate)
        for fact in self.initial.matching(predicate):
            self._make(_FactChange(fact, True), True)
        self.go_to(here)

    def _record(self, change: _FactChange) -> None:
        self.version.changes.append(change)
        self._make(change, change.added)

    def _make(self, change: _FactChange, present: bool) -> None:
        fact = change.fact
        if change.is_protection:
            self.protections[fact] += 1 if present else -1
        elif fact[0] not in self._indexed:
            self._changed[fact] = present
            if present == change.added:
                self._changes.setdefault(fact[0], []).append(change)
            else:
                self._changes[fact[0]].pop()
        elif present:
            if change.links is None:
                change.links = []
                for key in _keys(fact):
                    ring = self._rings.get(key) or self._rings.setdefault(key, _Ring())
                    change.links.append(_RingLink(fact, ring, ring.before, ring))
            self._facts[fact] = change.links
            for link in change.links:
                link.before.after = link.after.before = link
                link.ring.size += 1
        else:
            change.links = self._facts.pop(fact)
            for link in change.links:
                link.before.after, link.after.before = link.after, link.before
                link.ring.size -= 1


def _keys(fact: Fact) -> list[Fact]:
    """The indexes that a fact is in: one for its predicate, and one for each name or number in it."""
    predicate = fact[0]
    keys: list[Fact] = [(predicate,)]
    for place in range(1, len(fact)):
        value = fact[place]
        if type(value) is tuple:
            for inner, item in enumerate(value[:_INDEXED_ITEMS]):
                if item == DOT:
                    break
                if not isinstance(item, tuple | Variable):
                    keys.append((predicate, place, inner, item))
        elif value is not None and type(value) is not Variable:
            keys.append((predicate, place, value))
    return keys

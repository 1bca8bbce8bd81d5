"""Spatial indexes of the people and the furniture, so that a step looks only at what is near it."""

from __future__ import annotations

import operator
from collections import deque
from collections.abc import Callable, Collection, ItemsView, Iterator, Mapping, MutableMapping, ValuesView
from itertools import compress
from typing import TYPE_CHECKING

from animatricks.animation.anims import Solid, Solids
from animatricks.animation.timeline import Place
from animatricks.core.maths import Array
from animatricks.core.maths.spatial import SpatialHash, box_round
from animatricks.world.navigation import FloorPlan
from animatricks.world.people import Person

if TYPE_CHECKING:
    from animatricks.world.things import Thing

_FLOORS = 8  # plans that are remembered


class People(MutableMapping[str, Person]):
    """By name, and indexed by the bounds of their tracks."""

    def __init__(self) -> None:
        self._by_name: dict[str, Person] = {}
        self._index = SpatialHash[str]()
        self._leavers: frozenset[str] = frozenset()  # whose tracks have them out of the scene at some time
        self._down: frozenset[str] = frozenset()  # who lie, kneel or the like

    def __getitem__(self, name: str) -> Person:
        return self._by_name[name]

    def __setitem__(self, name: str, person: Person) -> None:
        self._by_name[name] = person
        self._index.put(name, person.track.bounds)
        if (person.track.absent is not None) != (name in self._leavers):
            self._leavers ^= {name}
        if bool(person.sprawl) != (name in self._down):
            self._down ^= {name}

    def __delitem__(self, name: str) -> None:
        del self._by_name[name]
        self._index.remove(name)
        self._leavers, self._down = self._leavers - {name}, self._down - {name}

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def items(self) -> ItemsView[str, Person]:
        return self._by_name.items()

    def values(self) -> ValuesView[Person]:
        return self._by_name.values()

    def copy(self) -> People:
        other = People()
        other._by_name, other._index = self._by_name.copy(), self._index.copy()
        other._leavers, other._down = self._leavers, self._down
        return other

    def others(self, name: str, now: float) -> People:
        """Without that one, and without those who have left the scene by then."""
        others = self.copy()
        for each in {name, *(x for x in self._leavers if self[x].has_left(now))} & self._by_name.keys():
            del others[each]
        return others

    def down(self) -> dict[str, Person]:
        return {name: self._by_name[name] for name in sorted(self._down)}

    def near(self, points: Array, reach: float) -> dict[str, Person]:
        return {name: self._by_name[name] for name in self._index.touching(box_round(points, reach))}


def with_people(people: Mapping[str, Person], changed: Mapping[str, Person]) -> MutableMapping[str, Person]:
    """A copy, with these added or replaced. An index is kept."""
    result = people.copy() if isinstance(people, People) else dict(people)
    result.update(changed)
    return result


def people_near(people: Mapping[str, Person], points: Array, reach: float) -> Mapping[str, Person]:
    """All whose bulk ever comes within so many metres of the box round some points (2, N), and maybe others."""
    return people.near(points, reach) if isinstance(people, People) else people


def people_down(people: Mapping[str, Person]) -> Mapping[str, Person]:
    """All who take up floor beyond where they stand, and maybe others."""
    return people.down() if isinstance(people, People) else people


class FurnitureIndex:
    """Shared by all the Worlds of one set. Each asks for its own Solids, and only what has moved is indexed again."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._places: list[Place] = []
        self._solids = Solids()
        self._floors: deque[tuple[object, FloorPlan]] = deque(maxlen=_FLOORS)  # the latest first

    def floor(
        self, places: Mapping[str, Place], carried: Collection[str], asked: object, make: Callable[[], FloorPlan]
    ) -> FloorPlan:
        """The plan made last time that this was `asked`, if nothing has moved since but what is carried."""
        key = asked, list({**places, **dict.fromkeys(carried)}.values())
        plan = next((plan for known, plan in self._floors if known == key), None)
        if plan is None:
            self._floors.appendleft((key, plan := make()))
        return plan

    def solids(self, things: Mapping[str, Thing], places: Mapping[str, Place]) -> Solids:
        names, now = list(places), list(places.values())
        if names == self._names:
            moved = list(compress(names, map(operator.is_not, now, self._places)))
        else:
            moved, self._solids = [name for name in things if name in places], Solids()
        fixtures = ((name, things[name], places[name]) for name in moved if not things[name].spec.portable)
        if changed := {name: Solid(at.position, at.rotation, x.boxes, x.radius) for name, x, at in fixtures}:
            self._solids = self._solids.updated(changed)
        self._names, self._places = names, now
        return self._solids

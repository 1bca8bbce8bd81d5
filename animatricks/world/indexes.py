"""Spatial indexes of the people and the furniture, so that a step looks only at what is near it."""

from __future__ import annotations

import math
from collections.abc import (
    Hashable,
    Iterable,
    Mapping,
    MutableMapping,
)
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING

from animatricks.animation.anims import Solid, Solids
from animatricks.core.maths import Array
from animatricks.core.maths.spatial import SpatialHash, box_round
from animatricks.library.objects import Compartment, Surface
from animatricks.world.by_name import ByName
from animatricks.world.graph import Places
from animatricks.world.navigation import FloorPlan, Obstacle
from animatricks.world.people import Person

if TYPE_CHECKING:
    from animatricks.world.state import World
    from animatricks.world.things import Thing


class People(ByName[Person]):
    """By name, and indexed by the bounds of their tracks."""

    def __init__(self) -> None:
        self._by_name: dict[str, Person] = {}
        self._index = SpatialHash[str]()
        self._leavers: frozenset[str] = frozenset()  # whose tracks have them out of the scene at some time
        self._down: frozenset[str] = frozenset()  # who lie, kneel or the like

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


@dataclass
class _Floor:
    """The floor as it was last asked for."""

    plan: FloorPlan
    barriers: tuple[Obstacle, ...]  # kept, since it is filed under their id
    places: Places = field(default_factory=Places)
    carried: frozenset[str] = frozenset()
    obstacles: dict[str, tuple[Obstacle, ...]] = field(default_factory=dict)  # of each thing


class FurnitureIndex:
    """Shared by all the Worlds of one set. Each question is for one World, and only what has moved is indexed again."""

    def __init__(self) -> None:
        self._solids, self._solids_at = Solids(), Places()
        self._surfaces, self._surfaces_at = SpatialHash[str](), Places()
        self._floors: dict[Hashable, _Floor] = {}
        self._doors: tuple[int, list[str]] = 0, []  # among so many things

    def doors(self, things: Mapping[str, Thing]) -> list[str]:
        if self._doors[0] != len(things):
            self._doors = len(things), [name for name, thing in things.items() if thing.part and thing.part.is_door]
        return self._doors[1]

    def floor(self, world: World, without: Iterable[str], others: Iterable[Obstacle]) -> FloorPlan:
        """Of the world's barriers, its things but for some, and some other obstacles."""
        kind = world.barred, world.level, world.terrain, id(world.barriers)
        if (floor := self._floors.get(kind)) is None or (moved := world.places.moved_since(floor.places)) is None:
            ledges = world.levels[world.level].barriers if world.levels else ()
            floor = self._floors[kind] = _Floor(FloorPlan([*world.barriers, *ledges]), world.barriers)
            moved = list(world.places)
        changed = {*moved, *(world.carried ^ floor.carried)}
        # One leaf of a double door has a say in whether the other is in the way.
        changed.update(*(world.places.on(owner) for name in list(changed) if (owner := world.things[name].owner)))
        now = {name: tuple(world.obstacles(name)) if world.is_in_the_way(name) else () for name in changed}
        floor.plan = floor.plan.changed(chain(*now.values()), chain(*(floor.obstacles.get(name, ()) for name in now)))
        floor.obstacles.update(now)
        if changed:
            floor.places, floor.carried = world.places.copy(), world.carried
        return floor.plan.changed(others, chain(*(floor.obstacles.get(name, ()) for name in without)))

    def solids(self, things: Mapping[str, Thing], places: Places) -> Solids:
        if (moved := places.moved_since(self._solids_at)) is None:
            moved, self._solids = [name for name in things if name in places], Solids()
        fixtures = ((name, things[name], places[name]) for name in moved if not things[name].spec.portable)
        if changed := {name: Solid(at.position, at.rotation, x.boxes, x.radius) for name, x, at in fixtures}:
            self._solids = self._solids.updated(changed)
        self._solids_at = places.copy()
        return self._solids

    def surfaces_near(self, things: Mapping[str, Thing], places: Places, x: float, z: float) -> list[str]:
        """The things that may have a surface or a compartment over or under a place."""
        if (moved := places.moved_since(self._surfaces_at)) is None:
            moved, self._surfaces = [name for name in things if name in places], SpatialHash()
        for name in moved:
            spec, (own_x, _, own_z) = things[name].spec, places[name].position
            own: list[Surface | Compartment] = [*spec.surfaces, *spec.inside]
            if extent := max((math.hypot(*each.at) + math.hypot(*each.size[:2]) for each in own), default=0.0):
                self._surfaces.put(name, (own_x - extent, own_z - extent, own_x + extent, own_z + extent))
        self._surfaces_at = places.copy()
        return self._surfaces.touching((x, z, x, z))

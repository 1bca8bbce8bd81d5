"""The set and the other people, as one character finds them."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import shapely

from animatricks.animation.anims import CharacterState, Solids
from animatricks.animation.ik import Frame, compose, relative
from animatricks.animation.timeline import PROP, WORLD, Place
from animatricks.core.errors import InputError, NoPlanError, unknown_name
from animatricks.core.maths import Array, Vec2, Vec3, quat, vec
from animatricks.core.model.mesh import Mesh
from animatricks.core.model.terrain import STOREY, Terrain
from animatricks.world.graph import Places, as_frame, at_frame, move, offset_frame
from animatricks.world.indexes import FurnitureIndex, people_down, with_people
from animatricks.world.navigation import FloorPlan, Levels, Obstacle, Track
from animatricks.world.obstacles import obstacles_of
from animatricks.world.people import Blocked, Person, person_after
from animatricks.world.reservation import FLOOR, Purpose, Reservation, Reservations
from animatricks.world.sweeps import Sweep
from animatricks.world.things import SPOT, Thing, flat

_TOES = 0.14, 0.16  # metres to each side of a sitter's root, and ahead of it
OFFSTAGE = "offstage"  # the way in and out of a scene that has no other: just beyond everything in it
_FLUSH = 0.1  # radians or metres from shut, within which a door stands out no more than its handle
_PASSABLE = 0.72  # of what a door is opened by to pass
_PERSON = 0.33  # radius, with the room that one leaves a person
_RING = [(_PERSON * math.sin(turn), _PERSON * math.cos(turn)) for turn in np.arange(8) * math.pi / 4]


def _with_legs(outline: list[Vec2], sitter: Person) -> list[Vec2]:
    """An outline about a sitter's middle, drawn out to its toes."""
    aside, ahead = _TOES
    toes = [flat(vec.turn((x, 0.0, sitter.setback + ahead), sitter.heading)) for x in (-aside, aside)]
    return [(x, z) for x, z in shapely.MultiPoint([*outline, *toes]).convex_hull.exterior.coords[:-1]]


@lru_cache(maxsize=4096)
def _joint_value(thing: Thing, place: Place, owner: Place) -> float:
    assert thing.part is not None
    return round(thing.part.value_at(*relative(as_frame(owner), as_frame(place))), 4) + 0.0


@lru_cache(maxsize=64)
def _as_partner(state: CharacterState, began: float, before: Person) -> Person:
    return person_after(state, began, before)


@dataclass(frozen=True, eq=False)
class World:
    """As one character finds it. Keys are names in lower case."""

    things: Mapping[str, Thing]
    places: Places  # all in the world's frame; a carried thing is where it was last seen
    locations: Mapping[str, Vec3]
    carried: frozenset[str] = frozenset()
    areas: Mapping[str, tuple[Vec2, ...]] = field(default_factory=dict)  # outlines
    barriers: tuple[Obstacle, ...] = ()  # keep-out areas, and drops in the ground
    ground: tuple[Mesh, ...] = ()  # where it is not flat
    terrain: Terrain | None = None  # of those; where they have several levels, of the one that it is turned to
    levels: Levels | None = None
    level: int = 0  # which of them
    focus: float = 0.0  # the height of the floor that is in question on it
    feet: float = 0.0  # the height at which the actor stands
    sweeps: tuple[Sweep, ...] = ()  # of doors that are on their way to their places
    bound_for: Callable[[str], list[str]] | None = None  # the names in what one of the people will do next
    # Whether another is due to come in or leave by this door, by this time.
    is_way_wanted: Callable[[str, float], bool] | None = None
    pushed: tuple[Track, ...] = ()  # of furniture that is on its way to its place
    people: Mapping[str, Person] = field(default_factory=dict)  # the others
    actor: str = ""
    here: frozenset[str] = frozenset()  # names of the location that the actor is at
    now: float = 0.0  # when the action that is being laid out begins
    until: float = math.inf  # when the shot is over
    impatience: float = 0.0  # once the actor is held up: the metres of detour that getting round someone is worth
    barred: bool = False  # whether they go round shut doors too, for one who has no hands
    reservations: Reservations = field(default_factory=dict)
    index: FurnitureIndex = field(default_factory=FurnitureIndex)

    def but(self, **changes: Any) -> World:
        """As `dataclasses.replace`, but far quicker."""
        world, known = object.__new__(World), vars(self)
        vars(world).update({name: known[name] for name in self.__dataclass_fields__}, **changes)
        return world

    @property
    def names(self) -> list[str]:
        return [*self.locations, *self.areas, *self.things, *self.people]

    def thing(self, name: str) -> Thing:
        if name.lower() not in self.things:
            raise unknown_name("object", name, (thing.name for thing in self.things.values()))
        return self.things[name.lower()]

    def holders(self, name: str) -> dict[str, Reservation]:
        """The slots of a thing that are taken, or kept for a locked character. One that is being left is free."""
        own = self.reservations.get(name.lower(), ())
        held = (x for x in own if x.is_open or (x.purpose is Purpose.LOCK and x.binds(self.actor, self.now)))
        return {each.slot: each for each in held if each.slot and each.slot in self.thing(name).slots}

    @cached_property
    def reserved(self) -> tuple[Track, ...]:
        """The floor that groups have."""
        return tuple(each.floor for each in self.reservations.get(FLOOR, ()) if each.floor)

    @property
    def shared_seats(self) -> list[str]:
        """Those for several, that somebody has used or is going to."""
        return [name for name in self.reservations if name in self.things and self.things[name].is_shared]

    def frame(self, name: str) -> Frame:
        return as_frame(self.places[self.thing(name).name.lower()])

    def point_on(self, name: str, local: Vec3 | Array) -> Array:
        """Points of a thing's own space, in the world, (3, N)."""
        return compose(self.frame(name), (np.reshape(local, (3, -1)), quat.identity(1)))[0]

    def at(self, state: CharacterState) -> World:
        """With the things that this character has moved, or is carrying, where they are by that moment."""
        return _world_at(self, state)

    def _at(self, state: CharacterState) -> World:
        movers = (state, *state.partners.values())
        placings = [(each, x, x.drive) for each in movers for x in each.latest.values() if type(x.drive) is Place]
        if not (self.levels or state.partners or placings):
            return self
        places, carried = self.places.copy(), set(self.carried)
        for mover, span, place in sorted(placings, key=lambda placing: placing[1].start):
            name = span.channels[0].removeprefix(PROP)
            if place.offset and place.support:
                move(places, name, _on_its_support(places[place.support], place))
            elif place.frame == WORLD:
                move(places, name, Place(WORLD, place.position, place.rotation, 0.0, place.support))
            else:
                move(places, name, at_frame(compose(mover.frame(place.frame), as_frame(place)), place.support))
            (carried.discard if place.frame == WORLD else carried.add)(name)
        known = [name for name in state.partners if name in self.people]
        partners = {name: _as_partner(state.partners[name], self.now, self.people[name]) for name in known}
        people = with_people(self.people, partners) if partners else self.people
        return self.but(places=places, carried=frozenset(carried), people=people).under(state.root[0])

    def under(self, root: Vec3) -> World:
        """With the actor there, and turned to its level."""
        return replace(self, feet=root[1]).on_level_at(root) if self.levels else self

    def on_level(self, level: int) -> World:
        """Floor plans, places to stand and the goals of routes are on one level at a time."""
        return replace(self, level=level, terrain=self.levels[level].terrain) if self.levels else self

    def on_level_at(self, position: Vec3 | Array) -> World:
        """Turned to the floor that a point is on or over."""
        if self.levels is None:
            return self
        x, y, z = vec.as_tuple(position)
        floor = self.levels.floor_at(x, z, y)
        return replace(self, focus=floor).on_level(self.levels.level_of((x, floor, z)))

    def on_level_of(self, name: str) -> World:
        position = self.position_of(name) if self.levels else None
        if self.levels and position is None and name.lower() == OFFSTAGE:
            return replace(self, focus=0.0).on_level(0)
        return self if position is None else self.on_level_at(position)

    def is_on_level(self, places: Array) -> Array:
        """Which places (2, N) are on the floor in question, and not beyond its edge or under a low ceiling."""
        if self.levels is None:
            return np.ones(places.shape[1], bool)
        level = self.levels[self.level]
        return np.asarray(level.can_stand(*places) & (np.abs(level.terrain.heights(*places) - self.focus) < STOREY))

    @cached_property
    def company(self) -> Mapping[str, Person]:
        """Those of the others who end up on this level, near the height that is in question."""
        return (
            {key: x for key, x in self.people.items() if x.track.is_level_with(self.focus)}
            if self.levels
            else self.people
        )

    def position_of(self, name: str) -> Vec3 | None:
        """Of a location, an area, an object or a character, or of the spot at one. None for any other name."""
        key = name.lower()
        for each in (key, key.removesuffix(SPOT)):
            if each in self.locations:
                return self.locations[each]
            if each in self.places:
                return self.places[each].position
            if each in self.people:
                (x, z), heights = self.people[each].track.last, self.people[each].track.heights
                return x, self.level_at((x, 0.0, z)) if heights is None else float(heights[-1]), z
            if each in self.areas:
                x, z = shapely.Polygon(self.areas[each]).representative_point().coords[0]
                return x, self.levels.floor_at(x, z) if self.levels else self.level_at((x, 0.0, z)), z
        return None

    def middle_of(self, name: str) -> Array:
        return self.point_on(name, self.thing(name).middle)

    def level_at(self, position: Vec3 | Array) -> float:
        """The ground's height. Of several levels, a point at y = 0 means the world's own, and any other its own."""
        x, y, z = vec.as_tuple(position)
        if self.levels and y:
            return self.levels.floor_at(x, z, y)
        return self.terrain.under(position) if self.terrain else 0.0

    def person(self, name: str) -> Person:
        if name.lower() not in self.people:
            if name.lower() == self.actor:
                raise InputError(f"{name} cannot do this with {name}", "Name someone else.")
            raise unknown_name("character", name, self.people)
        return self.people[name.lower()]

    def partner(self, state: CharacterState, name: str) -> CharacterState:
        settled = self.person(name).state
        if settled is None:
            raise NoPlanError(f"{name}'s animation comes from a file", "Choose someone who can be directed.")
        if name not in state.partners and settled.time > self.now + 1e-6:
            raise Blocked(partner=name)
        world = self.at(state)
        people = with_people(world.people, {self.actor: person_after(state, self.now)})
        del people[name]
        setting = replace(world, people=people, actor=name, here=frozenset())
        own = state.partners.get(name, settled)
        return replace(own, setting=setting, time=state.time, tempo=state.tempo, horizon=state.horizon)

    def heights_along(self, path: Array) -> Array | None:
        """(N,) on a path (2, N) that sets off from the actor's level; None where the ground has only one."""
        return (
            self.levels.terrain.followed(np.insert(path, 1, 0.0, 0), self.feet) if self.levels and path.size else None
        )

    def obstacles(self, name: str) -> list[Obstacle]:
        """What a thing keeps people out of."""
        return list(obstacles_of(self.things[name], self.places[name], self.terrain))

    @property
    def doors(self) -> list[str]:
        """The moving parts that close a way through."""
        return self.index.doors(self.things)

    def joint_value(self, name: str) -> float:
        """Of a moving part, in radians or metres."""
        thing = self.things[name]
        return _joint_value(thing, self.places[name], self.places[thing.owner or name])

    def is_shut(self, name: str) -> bool:
        """Whether it is a door that is not open enough to pass."""
        part = self.things[name].part
        return bool(part and part.is_door and abs(self.joint_value(name)) < _PASSABLE * part.passing)

    @cached_property
    def half_open(self) -> tuple[str, ...]:
        """The doors that stand out into a room, but would have to be opened further to pass."""
        return tuple(name for name in self.doors if self.is_shut(name) and abs(self.joint_value(name)) > _FLUSH)

    def is_in_the_way(self, name: str) -> bool:
        """Its object's footprint covers a drawer or a lid that is shut."""
        if not (part := self.things[name].part):
            return self.places[name].support is None and name not in self.carried
        if self.is_shut(name) and name not in self.half_open:  # of a double door, one leaf is enough
            return self.barred or any(
                not self.is_shut(x) for x in self.doors if self.things[x].owner == self.things[name].owner
            )
        return bool(part.handholds and not self.things[name].spec.portable and self.joint_value(name))

    @cached_property
    def _sprawled(self) -> list[Obstacle]:
        """Those who lie, kneel or the like on this level."""
        return [
            Obstacle(name, each.sprawl)
            for name, each in people_down(self.people).items()
            if each.sprawl and each.sprawled_until > self.now
            if not self.levels or each.track.is_level_with(self.level_at((each.track.last[0], 0.0, each.track.last[1])))
        ]

    def floor(self, without: tuple[str, ...] = (), people: bool = True, sitters: Collection[str] = ()) -> FloorPlan:
        """What routes go round. They lead through shut doors, and through all people but the sprawled and `sitters`."""
        obstacles = list(self._sprawled) if people else []
        for name in sorted(sitters):
            x, z = self.people[name].track.last
            if self.levels and not self.people[name].track.is_level_with(self.level_at((x, 0.0, z))):
                continue
            outline = _with_legs(_RING, self.people[name])
            obstacles.append(Obstacle(name, tuple((round(x + dx, 4), round(z + dz, 4)) for dx, dz in outline)))
        return self.index.floor(self, without, obstacles)

    @cached_property
    def solids(self) -> Solids:
        """All but the portable things."""
        return self.index.solids(self.things, self.places)

    def clearance(self, points: Array, reach: float = 0.1) -> Array:
        """Each point's (3, N) distance from the furniture, negative inside it, and at most `reach`."""
        return self.solids.clearance(points, reach)


@lru_cache(maxsize=256)
def _on_its_support(support: Place, place: Place) -> Place:
    offset = offset_frame(place)
    assert offset is not None
    return at_frame(compose(as_frame(support), offset), place.support)


_world_at = lru_cache(maxsize=8)(World._at)  # each argument of a primitive asks for it again

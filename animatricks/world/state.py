"""The set and the other people, as one character finds them."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
import shapely

from animatricks.animation.anims import CharacterState, Solids
from animatricks.animation.ik import Frame, compose, relative
from animatricks.animation.locomotion import ground_path, slow_stretches, slowed, top_speed
from animatricks.animation.quadruped import HIGHEST, JUMPING_SPEED
from animatricks.animation.timeline import PRESENCE, PROP, SITTING, WORLD, Place, Travel
from animatricks.core.errors import InputError, NoPlanError, unknown_name
from animatricks.core.maths import Array, Vec2, Vec3, quat, vec
from animatricks.core.model.body import QUADRUPED, Body
from animatricks.core.model.gait import GRAVITY
from animatricks.core.model.mesh import Mesh
from animatricks.core.model.terrain import STOREY, Terrain
from animatricks.world.graph import as_frame, at_frame, move, offset_frame
from animatricks.world.hurdles import Hurdles, crossings, hurried_stretches
from animatricks.world.indexes import FurnitureIndex, people_down, people_near, with_people
from animatricks.world.navigation import Crowd, FloorPlan, Levels, Obstacle, Track
from animatricks.world.obstacles import obstacles_of
from animatricks.world.people import Blocked, Person, bulk_of, girth, person_after
from animatricks.world.reservation import Purpose, Reservation, Reservations
from animatricks.world.sweeps import Sweep
from animatricks.world.things import SPOT, Thing, flat
from animatricks.world.traffic import NEIGHBOURHOOD, Footing, give_way

_TOES = 0.14, 0.16  # metres to each side of a sitter's root, and ahead of it
OFFSTAGE = "offstage"  # the way in and out of a scene that has no other: just beyond everything in it
_ON_TIME = 1.75  # seconds for which one who is coming into sight keeps its pace, and gives way only afterwards
_PASSABLE = 0.72  # of what a door is opened by to pass
_OTHER_WAYS = 8.0  # metres from a route, within which people may be met on a detour
_PERSON = 0.33  # radius, with the room that one leaves a person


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


@lru_cache(maxsize=64)
def _floor_plan(obstacles: tuple[Obstacle, ...]) -> FloorPlan:
    return FloorPlan(obstacles)


@dataclass(frozen=True, eq=False)
class World:
    """As one character finds it. Keys are names in lower case."""

    things: Mapping[str, Thing]
    places: Mapping[str, Place]  # all in the world's frame; a carried thing is where it was last seen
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
    reserved: tuple[Track, ...] = ()  # by groups: their members' places, and with a bulk, the floor between them
    barred: bool = False  # whether they go round shut doors too, for one who has no hands
    reservations: Reservations = field(default_factory=dict)
    index: FurnitureIndex = field(default_factory=FurnitureIndex)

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

    def frame(self, name: str) -> Frame:
        return as_frame(self.places[self.thing(name).name.lower()])

    def point_on(self, name: str, local: Vec3 | Array) -> Array:
        """Points of a thing's own space, in the world, (3, N)."""
        return compose(self.frame(name), (np.reshape(local, (3, -1)), quat.identity(1)))[0]

    def at(self, state: CharacterState) -> World:
        """With the things that this character has moved, or is carrying, where they are by that moment."""
        if not (self.levels or state.partners or any(channel.startswith(PROP) for channel in state.latest)):
            return self
        places, carried = dict(self.places), set(self.carried)
        movers = (state, *state.partners.values())
        placings = [(each, x, x.drive) for each in movers for x in each.latest.values() if isinstance(x.drive, Place)]
        for mover, span, place in sorted(placings, key=lambda placing: placing[1].start):
            name = span.channels[0].removeprefix(PROP)
            if (offset := offset_frame(place)) and place.support:
                move(places, name, at_frame(compose(as_frame(places[place.support]), offset), place.support))
            else:
                move(places, name, at_frame(compose(mover.frame(place.frame), as_frame(place)), place.support))
            (carried.discard if place.frame == WORLD else carried.add)(name)
        known = [name for name in state.partners if name in self.people]
        partners = {name: _as_partner(state.partners[name], self.now, self.people[name]) for name in known}
        people = with_people(self.people, partners) if partners else self.people
        return replace(self, places=places, carried=frozenset(carried), people=people).under(state.root[0])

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

    def paced(self, state: CharacterState, travel: Travel) -> Travel:
        if travel.sidling or state.posture == SITTING or not travel.duration:
            return travel  # a step or two, which staging holds back until there is room
        if self.terrain and not travel.giving_way:  # one with a timetable has been paced for the ground already
            speed = top_speed(travel)
            travel = slowed(travel, slow_stretches(self.terrain, ground_path(self.terrain, travel), speed), speed)
        travel = travel if travel.giving_way else self._with_jumps(state.body, travel)
        if not self.people:
            return travel
        world = self.at(state)
        doors = {
            f"{x.door} {x.actor}": x.track
            for x in self.sweeps
            if x.actor != self.actor and x.holds_up(travel.began, travel.began + travel.duration)
        }
        near = people_near(world.people, np.array(travel.points).T, NEIGHBOURHOOD + bulk_of(state.body))
        tracks = {name: person.track for name, person in near.items()} | doors
        tracks |= {f"cart {index}": track for index, track in enumerate(self.pushed) if track.gone > state.time}
        is_running_up = not state.is_present and state.time < state.latest[PRESENCE].start + _ON_TIME
        return give_way(
            travel,
            tracks,
            world.footing(),
            girth(state.body),
            self.until,
            bulk_of(state.body),
            _ON_TIME * is_running_up,
        )

    def heights_along(self, path: Array) -> Array | None:
        """(N,) on a path (2, N) that sets off from the actor's level; None where the ground has only one."""
        return (
            self.levels.terrain.followed(np.insert(path, 1, 0.0, 0), self.feet) if self.levels and path.size else None
        )

    def crowd(self, body: Body, way: list[Vec2]) -> Crowd:
        """Those on this level who may weigh on a route, or on another in its place."""
        near = people_near(self.company, np.array(way).T, _OTHER_WAYS + self.impatience / 2)
        tracks = [tuple(x.track for _, x in sorted(near.items()) if x.seated == seated) for seated in (False, True)]
        gatherings = tuple(x for x in self.reserved if x.bulk and x.is_level_with(self.focus))
        return Crowd(self.now, self.until, tracks[0], tracks[1], gatherings, bulk_of(body), self.impatience)

    def footing(self) -> Footing:
        levels = range(len(self.levels.levels)) if self.levels else (0,)
        return Footing(tuple(self.on_level(level).floor() for level in levels), self.levels)

    def hurdles(self, body: Body) -> Hurdles:
        """What is low enough for it to jump."""
        names = (x for x in self._fixtures if self.places[x].support is None) if body.plan is QUADRUPED else ()
        tops = {
            x: self.places[x].position[1] - self.level_at(self.places[x].position) + float(self.things[x].bounds[1][1])
            for x in names
        }
        return {
            x: (self.obstacles(x), top) for x, top in tops.items() if top <= HIGHEST * body.leg and self.obstacles(x)
        }

    def _with_jumps(self, body: Body, travel: Travel) -> Travel:
        """It gathers speed for each, if it is not going fast enough."""
        hurdles = self.hurdles(body)
        jumps = crossings(travel.points, hurdles, body.leg, girth(body))[0] if hurdles else []
        if not jumps:
            return travel
        speed = top_speed(travel)
        factor = speed / (JUMPING_SPEED * math.sqrt(GRAVITY * body.leg))
        hurried = hurried_stretches(travel.points, jumps, body.leg, factor) if factor < 1 else ()
        return replace(slowed(travel, (*travel.slow, *hurried), speed) if hurried else travel, jumps=tuple(jumps))

    @cached_property
    def _fixtures(self) -> list[str]:
        return [name for name, thing in self.things.items() if not thing.spec.portable]

    def obstacles(self, name: str) -> list[Obstacle]:
        """What a thing keeps people out of."""
        return list(obstacles_of(self.things[name], self.places[name], self.terrain))

    @cached_property
    def doors(self) -> list[str]:
        """The moving parts that close a way through."""
        return [name for name, thing in self.things.items() if thing.part and thing.part.is_door]

    def joint_value(self, name: str) -> float:
        """Of a moving part, in radians or metres."""
        thing = self.things[name]
        return _joint_value(thing, self.places[name], self.places[thing.owner or name])

    def is_shut(self, name: str) -> bool:
        """Whether it is a door that is not open enough to pass."""
        part = self.things[name].part
        return bool(part and part.is_door and abs(self.joint_value(name)) < _PASSABLE * part.passing)

    def _is_in_the_way(self, name: str) -> bool:
        """Its object's footprint covers a drawer or a lid that is shut."""
        if not (part := self.things[name].part):
            return self.places[name].support is None and name not in self.carried
        if self.is_shut(name):  # of a double door, one leaf is enough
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

    def _set(self, without: tuple[str, ...]) -> list[Obstacle]:
        solid = (name for name in self.things if name not in without and self._is_in_the_way(name))
        ledges = self.levels[self.level].barriers if self.levels else ()
        return [*self.barriers, *ledges, *(each for name in solid for each in self.obstacles(name))]

    def floor(self, without: tuple[str, ...] = (), people: bool = True, sitters: Collection[str] = ()) -> FloorPlan:
        """What routes go round. They lead through shut doors, and through all people but the sprawled and `sitters`."""
        if not (sitters or (people and self._sprawled)):
            asked = without, self.barred, self.level, self.terrain, self.barriers, self.carried
            return self.index.floor(self.places, self.carried, asked, lambda: _floor_plan(tuple(self._set(without))))
        obstacles = self._set(without) + (self._sprawled if people else [])
        ring = [(_PERSON * math.sin(turn), _PERSON * math.cos(turn)) for turn in np.arange(8) * math.pi / 4]
        for name in sorted(sitters):
            x, z = self.people[name].track.last
            if self.levels and not self.people[name].track.is_level_with(self.level_at((x, 0.0, z))):
                continue
            outline = _with_legs(ring, self.people[name])
            obstacles.append(Obstacle(name, tuple((round(x + dx, 4), round(z + dz, 4)) for dx, dz in outline)))
        return _floor_plan(tuple(obstacles))

    @cached_property
    def solids(self) -> Solids:
        """All but the portable things."""
        return self.index.solids(self.things, self.places)

    def clearance(self, points: Array, reach: float = 0.1) -> Array:
        """Each point's (3, N) distance from the furniture, negative inside it, and at most `reach`."""
        return self.solids.clearance(points, reach)

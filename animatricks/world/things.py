"""The objects of a scene and where each one is."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import product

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
from animatricks.library import (
    HEADROOM,
    PUSH,
    SIT,
    UNDERFOOT,
    MeasuredType,
    MovingPart,
    ObjectType,
    Slot,
    corners,
    fixed_boxes,
    fixed_triangles,
    footprint,
    part_boxes,
    parts_that_move,
)
from animatricks.world.graph import as_frame, at_frame, move, offset_frame
from animatricks.world.hurdles import Hurdles, crossings, hurried_stretches
from animatricks.world.indexes import FurnitureIndex, people_down, people_near, with_people
from animatricks.world.navigation import Crowd, FloorPlan, Levels, Obstacle, Track, obstacles_from
from animatricks.world.people import Blocked, Person, bulk_of, girth, person_after
from animatricks.world.reservation import Purpose, Reservation, Reservations
from animatricks.world.sweeps import Sweep
from animatricks.world.traffic import NEIGHBOURHOOD, Footing, give_way

SPOT = "-loc"  # after a name: the location where one stands to use that object or meet that character
_FEET = 0.4  # metres ahead of a seat's `at`
_TOES = 0.14, 0.16  # metres to each side of a sitter's root, and ahead of it
OFFSTAGE = "offstage"  # the way in and out of a scene that has no other: just beyond everything in it
_ON_TIME = 1.75  # seconds for which one who is coming into sight keeps its pace, and gives way only afterwards
_SAMPLED = 0.15  # metres between the places at which the ground under a thing is looked at
_PASSABLE = 0.72  # of what a door is opened by to pass
_OTHER_WAYS = 8.0  # metres from a route, within which people may be met on a detour
_PERSON = 0.33  # radius, with the room that one leaves a person


@dataclass(frozen=True, eq=False)
class Thing:
    name: str  # as the scene spells it
    spec: ObjectType
    colour: str | None = None
    holder: str | None = None  # the stand that it rests on
    station: tuple[str, Place] | None = None  # of a seat: the furniture it belongs to, and its pose when drawn in
    owner: str | None = None  # of a moving part: the key of its object
    part: MovingPart | None = None

    @cached_property
    def moving_parts(self) -> list[MovingPart]:
        return parts_that_move(self.spec)

    @property
    def has_door(self) -> bool:
        return any(part.is_door for part in self.moving_parts)

    @cached_property
    def boxes(self) -> Array:
        """(2, 3, N): the lowest and highest corners of boxes that fill it, but for its moving parts."""
        if not self.spec.joints:
            return self.all_boxes
        return fixed if (fixed := fixed_boxes(self.spec)).size else np.zeros((2, 3, 1))

    @cached_property
    def all_boxes(self) -> Array:
        """The same with its moving parts, shut."""
        if self.part:
            return self.part.boxes
        return np.array(part_boxes(self.spec) or [((0, 0, 0), (0, 0, 0))], float).transpose(1, 2, 0).copy()

    @cached_property
    def slots(self) -> dict[str, Slot]:
        """One for each user."""
        return self.spec.all_slots()

    @cached_property
    def is_shared(self) -> bool:
        """Whether it seats several."""
        return self.spec.seats > 1

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        return self.all_boxes[0].min(1), self.all_boxes[1].max(1)

    @property
    def is_movable(self) -> bool:
        return self.spec.portable or self.spec.offers(PUSH)

    @cached_property
    def middle(self) -> Array:
        return np.asarray((self.bounds[0] + self.bounds[1]) / 2)

    @cached_property
    def radius(self) -> float:
        """From its origin."""
        return float(vec.length(np.abs(self.bounds).max(0)))


def upright(position: Vec3, heading: float, support: str | None = None, blend: float = 0.0) -> Place:
    return Place(WORLD, position, quat.as_tuple(quat.about(vec.Y, heading)), blend, support)


def heading_of(rotation: Array | tuple[float, ...]) -> float:
    return float(quat.twist_angle(np.ravel(rotation), vec.Y))


def flat(position: Array | Vec3) -> Vec2:
    x, _, z = vec.as_tuple(position)
    return x, z


def _is_walked_into(thing: Thing) -> bool:
    """Whether a sitter's feet are within its bounds, as they are at a corner sofa or under a swing's frame."""
    seats = [slot for slot in thing.slots.values() if slot.use == SIT] if thing.is_shared else []
    feet = (vec.turn((0.0, 0.0, _FEET), math.radians(slot.facing or 0.0)) + slot.at for slot in seats)
    return any(((thing.bounds[0] < each) & (each < thing.bounds[1]))[::2].all() for each in feet)


@lru_cache(maxsize=4096)
def _footprint(thing: Thing, level: float) -> tuple[tuple[Vec2, ...], ...]:
    """In its own space, when it stands at this height: a rectangle, or a large model's true outlines."""
    is_entered = thing.has_door or _is_walked_into(thing)
    low, high = thing.boxes if thing.has_door else thing.all_boxes
    blocking = (low[1] + level < HEADROOM) & (high[1] + level > UNDERFOOT)
    if not blocking.any():
        return ()
    if isinstance(thing.spec, MeasuredType) and (is_entered or not (thing.spec.seats or thing.spec.portable)):
        return footprint(fixed_triangles(thing.spec) if thing.has_door else corners(thing.spec.shape.meshes), level)
    low, high = low[:, blocking], high[:, blocking]
    boxes = zip(low.T, high.T) if thing.spec.hollow or is_entered else [(low.min(1), high.max(1))]
    return tuple(((x0, z0), (x1, z0), (x1, z1), (x0, z1)) for (x0, _, z0), (x1, _, z1) in boxes)


@lru_cache(maxsize=8192)
def _obstacles(thing: Thing, place: Place, terrain: Terrain | None) -> tuple[Obstacle, ...]:
    if terrain and terrain.layered:
        return _obstacles_on_a_level(thing, place, terrain)
    return _outlines(thing, place, terrain.under(place.position) if terrain else 0.0)


def _obstacles_on_a_level(thing: Thing, place: Place, terrain: Terrain) -> tuple[Obstacle, ...]:
    """A wall that runs from the open floor to under a gallery is only partly in the way on the gallery's level."""
    low, high = thing.bounds
    box = compose(as_frame(place), (np.array(list(product(*zip(low, high)))).T, quat.identity(1)))[0][::2]
    cell = max(_SAMPLED, float(np.ptp(box, axis=1).max()) / 200)
    x, z = np.meshgrid(*(np.arange(row.min(), row.max() + cell, cell) for row in box))
    heights, found = terrain.heights(x, z), list[Obstacle]()
    bands = (heights - heights.min()) // STOREY
    for band in np.unique(bands):
        inside = bands == band
        outlines = _outlines(thing, place, float(np.median(heights[inside])))
        if outlines and not inside.all():
            cells = shapely.box(*(each[inside] + side * cell for side in (-0.51, 0.51) for each in (x, z)))
            whole = shapely.union_all([shapely.make_valid(shapely.Polygon(each.outline)) for each in outlines])
            outlines = tuple(obstacles_from((whole & shapely.union_all(cells)).simplify(0.01), thing.name))
        found += outlines
    return tuple(found)


def _outlines(thing: Thing, place: Place, ground: float) -> tuple[Obstacle, ...]:
    level = place.position[1] - ground
    if thing.part:  # which may be tilted
        points = compose(as_frame(place), (np.reshape(np.meshgrid(*thing.part.slab.T), (3, -1)), quat.identity(1)))[0]
        hull = shapely.MultiPoint(points[::2].T.astype(float).round(4)).convex_hull.buffer(1e-3, 1, join_style="mitre")
        blocks = points[1].min() - ground < HEADROOM and points[1].max() - ground > UNDERFOOT
        return (Obstacle(thing.name.rpartition("/")[0], tuple(hull.exterior.coords[:-1])),) if blocks else ()
    own = (np.array(outline).T for outline in _footprint(thing, round(level, 3)))
    placed = (compose(as_frame(place), (vec.stack(x, 0.0, z), quat.identity(1)))[0] for x, z in own)
    outlines = (points[::2].T.astype(float).round(4).tolist() for points in placed)
    return tuple(Obstacle(thing.name, tuple(map(tuple, outline))) for outline in outlines)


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
        return list(_obstacles(self.things[name], self.places[name], self.terrain))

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

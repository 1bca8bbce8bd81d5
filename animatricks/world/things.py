"""The objects of a scene and where each one is."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from animatricks.errors import unknown_name
from animatricks.library import ObjectType
from animatricks.library.features import footprint
from animatricks.library.modelled import corners
from animatricks.library.objects import HEADROOM, UNDERFOOT, Measured
from animatricks.library.shapes import part_boxes
from animatricks.maths import Array, Vec2, Vec3, quat, vec
from animatricks.motion.channels import PROP
from animatricks.motion.moment import Moment
from animatricks.motion.rig import Frame, compose, relative
from animatricks.motion.spans import Place
from animatricks.motion.values import WORLD
from animatricks.navigation import FloorPlan, Obstacle

SPOT = "-loc"  # after a name: the location where one stands to use that object or meet that character
_PERSON = 0.22  # radius


@dataclass(frozen=True, eq=False)
class Thing:
    name: str  # as the scene spells it
    spec: ObjectType
    colour: str | None = None
    holder: str | None = None  # the stand that it rests on
    station: tuple[str, Place] | None = None  # of a seat: the furniture it belongs to, and its pose when drawn in

    @cached_property
    def boxes(self) -> Array:
        """(2, 3, parts): each part's lowest and highest corner."""
        return np.array(part_boxes(self.spec) or [((0, 0, 0), (0, 0, 0))], float).transpose(1, 2, 0)

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        return self.boxes[0].min(1), self.boxes[1].max(1)


def upright(position: Vec3, heading: float, support: str | None = None, blend: float = 0.0) -> Place:
    return Place(WORLD, position, quat.as_tuple(quat.about(vec.Y, heading)), blend, support)


def as_frame(place: Place) -> Frame:
    return np.array(place.position)[:, None], np.array(place.rotation)[:, None]


def heading_of(rotation: Array | tuple[float, ...]) -> float:
    return float(quat.twist_angle(np.ravel(rotation), vec.Y))


def flat(position: Array | Vec3) -> Vec2:
    x, _, z = vec.as_tuple(position)
    return x, z


@lru_cache(maxsize=4096)
def _footprint(thing: Thing, level: float) -> tuple[tuple[Vec2, ...], ...]:
    """In its own space, when it stands at this height: a rectangle, or a large model's true outlines."""
    low, high = thing.boxes
    blocking = (low[1] + level < HEADROOM) & (high[1] + level > UNDERFOOT)
    if not blocking.any():
        return ()
    if isinstance(thing.spec, Measured) and not (thing.spec.seat or thing.spec.portable):
        return footprint(corners(thing.spec.shape.meshes), level)
    (x0, _, z0), (x1, _, z1) = low[:, blocking].min(1), high[:, blocking].max(1)
    return (((x0, z0), (x1, z0), (x1, z1), (x0, z1)),)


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
    people: Mapping[str, tuple[Vec3, Vec3]] = field(default_factory=dict)  # the others' feet and eyes
    actor: str = ""
    here: frozenset[str] = frozenset()  # names of the location that the actor is at

    @property
    def names(self) -> list[str]:
        return [*self.locations, *self.things, *self.people]

    def thing(self, name: str) -> Thing:
        if name.lower() not in self.things:
            raise unknown_name("object", name, (thing.name for thing in self.things.values()))
        return self.things[name.lower()]

    def frame(self, name: str) -> Frame:
        return as_frame(self.places[self.thing(name).name.lower()])

    def point_on(self, name: str, local: Vec3 | Array) -> Array:
        """Points of a thing's own space, in the world, (3, N)."""
        return compose(self.frame(name), (np.reshape(local, (3, -1)), quat.identity(1)))[0]

    def at(self, moment: Moment) -> World:
        """With the things that this character has moved, or is carrying, where they are by that moment."""
        places, carried = dict(self.places), set(self.carried)
        for channel, span in moment.latest.items():
            if isinstance(place := span.drive, Place):
                name = channel.removeprefix(PROP)
                position, rotation = compose(moment.frame(place.frame), as_frame(place))
                places[name] = Place(WORLD, vec.as_tuple(position), quat.as_tuple(rotation), 0.0, place.support)
                (carried.discard if place.frame == WORLD else carried.add)(name)
        return replace(self, places=places, carried=frozenset(carried))

    @cached_property
    def _fixtures(self) -> list[str]:
        return [name for name, thing in self.things.items() if not thing.spec.portable]

    def obstacles(self, name: str) -> list[Obstacle]:
        """What a thing keeps people out of."""
        thing = self.things[name]
        own = (np.array(outline).T for outline in _footprint(thing, round(self.places[name].position[1], 3)))
        placed = (self.point_on(name, vec.stack(x, 0.0, z))[::2].T.astype(float).round(4) for x, z in own)
        return [Obstacle(thing.name, tuple(map(tuple, outline.tolist()))) for outline in placed]

    def floor(self, without: tuple[str, ...] = (), people: bool = True) -> FloorPlan:
        standing = (name for name in self.things if self.places[name].support is None and name not in self.carried)
        obstacles = [each for name in standing if name not in without for each in self.obstacles(name)]
        ring = [(_PERSON * math.sin(turn), _PERSON * math.cos(turn)) for turn in np.arange(8) * math.pi / 4]
        for name, ((x, _, z), _) in self.people.items() if people else ():
            obstacles.append(Obstacle(name, tuple((round(x + dx, 4), round(z + dz, 4)) for dx, dz in ring)))
        return _floor_plan(tuple(obstacles))

    def clearance(self, points: Array) -> Array:
        """Each point's (3, N) distance from the furniture, negative inside it; exact up to 10 cm."""
        gaps, middle = np.full(points.shape[1], 1.0), points.mean(1, keepdims=True)
        spread = float(vec.length(points - middle).max())
        for name in self._fixtures:
            thing = self.things[name]
            size = float(vec.length(np.abs(thing.bounds).max(0)))
            if math.dist(middle[:, 0], self.places[name].position) > spread + size + 0.1:
                continue
            local = relative(self.frame(name), (points, quat.identity(1)))[0]
            near = ((local > thing.bounds[0][:, None] - 0.1) & (local < thing.bounds[1][:, None] + 0.1)).all(0)
            if not near.any():
                continue
            inner, (low, high) = local[:, near].astype(np.float32), thing.boxes.astype(np.float32)
            close = ((high > inner.min(1)[:, None] - 0.1) & (low < inner.max(1)[:, None] + 0.1)).all(0)
            x, y, z = np.maximum(low[:, close, None] - inner[:, None], inner[:, None] - high[:, close, None])
            outside = np.sqrt(np.maximum(x, 0) ** 2 + np.maximum(y, 0) ** 2 + np.maximum(z, 0) ** 2)
            distance = outside + np.minimum(np.maximum(np.maximum(x, y), z), 0)
            gaps[near] = np.minimum(gaps[near], distance.min(0, initial=1.0))
        return gaps

"""The floor that a standing body covers, and the nearest place where that is free."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from animatricks.core.maths import Array, Vec2, vec
from animatricks.core.model.body import QUADRUPED, Body
from animatricks.world.navigation import FloorPlan
from animatricks.world.people import APART, Person, bulk_of, girth
from animatricks.world.state import World

_TRUNK = 0.07  # heights; half a person's depth
_TOUCHING = 0.41  # metres centre to centre, at which two people's starts overlap
_ROOMY = APART + 0.22  # the same, for a start that we choose
_ELBOW_ROOM = 0.12  # metres between the furniture and a footprint that we place
_FINE, _COARSE = 0.05, 0.25  # metres between the places that are tried: within a metre, and beyond
_WIDEST = 30.0  # metres within which a free place must be on the same level
_LARGEST = 6.0  # metres, beyond which two footprints cannot meet


@dataclass(frozen=True, eq=False)
class BodyOutline:
    """A row of discs: across a person's shoulders, or from an animal's rump to its muzzle."""

    centres: Array  # (2, discs), from the root, in the world's directions
    radius: float
    bulk: float = 0.0  # see `bulk_of`

    @staticmethod
    def of(body: Body, heading: float) -> BodyOutline:
        if body.plan is QUADRUPED:
            radius = body.marks["leftHip"][0]
            back, front = body.marks["rump"][2], body.marks["leftToeTip"][2]
            local = vec.stack(0.0, 0.0, np.linspace(back + radius, front - radius, 9))
        else:
            radius = _TRUNK * body.height
            side, toes = max(girth(body) - radius, 0.0), body.marks["leftToeTip"][2] - radius
            local = vec.stack(np.array([-side, 0, side, 0]), 0.0, np.array([0, 0, 0, toes]))
        return BodyOutline(vec.turn(local, heading)[::2], radius, bulk_of(body))

    def at(self, places: Array) -> Array:
        """Its centres (2, N, discs) with the root at each of some places (2, N)."""
        return np.asarray(places[:, :, None] + self.centres[:, None])


def _floor(world: World) -> FloorPlan:
    return replace(world, barred=True).floor(people=False)


def _clear_of_set(floor: FloorPlan, footprint: BodyOutline, places: Array, margin: float) -> Array:
    gaps = floor.clearance(footprint.at(places).reshape(2, -1)).reshape(places.shape[1], -1)
    return np.asarray(gaps.min(1) > footprint.radius + margin)


def _clear_of(person: Person, footprint: BodyOutline, places: Array, apart: float) -> Array:
    """Which places (2, N) leave room for someone where that one starts."""
    start = person.track.at(person.track.times[:1])
    clear = vec.length(places - start) - person.track.bulk - footprint.bulk > apart
    if person.state and (person.track.bulk or footprint.bulk):  # a head reaches beyond the room that traffic keeps
        other = BodyOutline.of(person.state.body, person.heading)
        gaps = vec.length(footprint.at(places)[..., None] - other.at(start)[:, :, None]).min((1, 2))
        clear &= gaps > footprint.radius + other.radius
    return np.asarray(clear)


def obstacle_at(world: World, footprint: BodyOutline, spot: Vec2) -> str | None:
    """The name of the furniture, wall or keep-out area that it would overlap there."""
    floor, here = _floor(world), np.array(spot)[:, None]
    if _clear_of_set(floor, footprint, here, 0.0)[0]:
        return None
    centres = footprint.at(here)[:, 0]
    x, z = centres[:, floor.clearance(centres).argmin()]
    return floor.nearest((float(x), float(z)))


def person_at(world: World, footprint: BodyOutline, spot: Vec2) -> str | None:
    """The key of someone whose start it would overlap there."""
    near = (key for key, each in world.company.items() if math.dist(each.track.points[:, 0], spot) < _LARGEST)
    here = np.array(spot)[:, None]
    return next((key for key in near if not _clear_of(world.people[key], footprint, here, _TOUCHING)[0]), None)


def _radii() -> Iterator[float]:
    yield from np.arange(_FINE, 1.0, _FINE).tolist()
    yield from itertools.count(1.0, _COARSE)


def nearest_free(world: World, footprint: BodyOutline, spot: Vec2) -> Vec2:
    """Clear of the set and of everyone's start. The floor has no edge, so there is always such a place."""
    floor, people, centre = _floor(world), list(world.company.values()), np.array(spot)[:, None]
    distances = np.array([math.dist(each.track.points[:, 0], spot) for each in people])
    reaches = np.array([_ROOMY + 2 * (each.track.bulk + footprint.bulk) for each in people])
    for radius in _radii():
        turns = np.linspace(0, math.tau, max(48, int(math.tau * radius / _COARSE)), endpoint=False)
        places = centre + radius * np.array([np.sin(turns), np.cos(turns)])
        for index in np.flatnonzero(np.abs(distances - radius) < reaches):
            places = places[:, _clear_of(people[index], footprint, places, _ROOMY)]
            if not places.size:
                break
        if not places.size:
            continue
        free = _clear_of_set(floor, footprint, places, _ELBOW_ROOM) & (world.is_on_level(places) | (radius > _WIDEST))
        if free.any():
            x, z = places[:, free.argmax()]
            return float(x), float(z)
    raise AssertionError("the radii have no end")

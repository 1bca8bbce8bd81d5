"""Doors in motion. The world shows each where its latest action leaves it, and a Sweep covers the time until then."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from animatricks.core.maths import Vec2
from animatricks.world.navigation import TICK, Track
from animatricks.world.people import APART, FURNITURE_ROOM

_PASSING = 7.0  # seconds that it takes to open a door, go through and shut it


@dataclass(frozen=True, eq=False)
class Sweep:
    """One action's use of one door."""

    door: str
    actor: str
    since: float  # when that action begins, and the world shows its outcome
    start: float
    end: float
    values: Vec2  # of its joint, before and after
    area: shapely.Polygon
    level: float  # the height of the floor there

    @property
    def restores(self) -> bool:
        """Whether it leaves the door as it found it, so that others may use that first."""
        return math.isclose(*self.values, abs_tol=1e-3)

    @cached_property
    def track(self) -> Track:
        """As someone who stands there until it is over, for walkers to give way to."""
        middle = shapely.minimum_bounding_circle(self.area).centroid
        bulk = float(shapely.minimum_bounding_radius(self.area)) + FURNITURE_ROOM - APART
        return Track(self.since, np.array(middle.coords).T, self.end, bulk, heights=np.array([self.level]))

    def holds_up(self, began: float, arrival: float) -> bool:
        """Whether a walk between these times must wait. One far ahead that changes nothing leaves time to go first."""
        is_far_ahead = self.restores and self.start > arrival + _PASSING
        return self.since <= began < self.end and not is_far_ahead

    def hits(self, track: Track, now: float) -> bool:
        """Whether someone is in its way, or comes to the door before it is as the world shows it."""
        times = np.arange(max(now, self.since), self.end, 2 * TICK)
        inside = (
            shapely.distance(self.area, shapely.points(track.at(times, self.level).T)) < FURNITURE_ROOM + track.bulk
        )
        has_come = inside & ~np.logical_and.accumulate(inside)
        return bool(inside[times >= self.start].any() or (has_come.any() and not self.restores))

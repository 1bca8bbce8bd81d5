"""A thing that is pushed stands on the ground under it, whatever the height of whoever pushes it."""

from __future__ import annotations

import numpy as np

from animatricks.animation.ik import Frame, compose
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.library.objects import PUSH
from animatricks.world.state import World

_PIVOT = 0.55  # share of its height that keeps its distance from the pusher, so that hands and feet both have room
_WHEELS = 0.05  # metres above its underside, below which its parts bear it
_SETTLING = 0.5  # seconds in which one that was placed upright on a slope comes down on its wheels
_SPREAD = np.linspace(-0.06, 0.06, 5)  # metres along which a wheel feels the ground, so that it rolls over an edge


def rolls(world: World, name: str) -> bool:
    """Whether it has ground to follow."""
    return world.terrain is not None and world.thing(name).spec.offers(PUSH)


def on_its_wheels(world: World, name: str, path: Frame, elapsed: Array | float = _SETTLING) -> Frame:
    """Raised, pitched and rolled to the ground, along a path (3, T), (4, T) that began `elapsed` seconds before."""
    if not rolls(world, name):
        return path
    assert world.terrain is not None
    thing, terrain = world.thing(name), world.levels.terrain if world.levels else world.terrain
    (low, high), base = thing.all_boxes, float(thing.bounds[0][1])
    bearing = low[1] < base + _WHEELS
    (x0, _, z0), (x1, _, z1) = low[:, bearing].min(1), high[:, bearing].max(1)
    under = vec.column(((x0 + x1) / 2, base, (z0 + z1) / 2))
    rise = _PIVOT * (float(thing.bounds[1][1]) - base)
    pivot = compose(path, (under + vec.column((0.0, rise, 0.0)), quat.identity(1)))[0]
    heading, ground = quat.twist_angle(path[1], vec.Y), terrain.near(path[0][1])

    corners = np.array([(x, 0.0, z) for x in (x0 - x1, x1 - x0) for z in (z0 - z1, z1 - z0)]).T / 2
    wheels = corners[..., None] + vec.stack(0.0, 0.0, _SPREAD)[:, None]
    up = vec.column(vec.Y)
    for _ in range(2):  # tilting moves the wheels
        foot = pivot - up * rise
        points = foot[:, None, None] + vec.turn(wheels[..., None], heading)
        heights = ground.heights(points[0], points[2]).mean(1).reshape(2, 2, -1)  # by side, and by end
        across, along = np.diff(heights.mean(1), axis=0)[0] / (x1 - x0), np.diff(heights.mean(0), axis=0)[0] / (z1 - z0)
        up = vec.unit(vec.turn(vec.stack(-across, 1.0, -along), heading))
    rotation = quat.multiply(quat.between(vec.column(vec.Y), up), quat.about(vec.Y, heading))
    position = vec.stack(foot[0], heights.mean((0, 1)), foot[2]) - quat.rotate(rotation, under)
    share = curves.ramp(np.asarray(elapsed), 0.0, _SETTLING)
    return path[0] + (position - path[0]) * share, quat.slerp(path[1], rotation, share)

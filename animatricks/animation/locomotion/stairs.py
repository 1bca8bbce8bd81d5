"""Fitting a walk to ground that is not flat: the body's height, the steps' timing, and where a foot can lie."""

from __future__ import annotations

import math

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.core.maths import Array, Vec3, curves
from animatricks.core.model.body import Body
from animatricks.core.model.terrain import RISER, Terrain, travelled_along

_DEEPEST_TREAD = 0.6  # metres; between risers further apart, the walker takes steps of its own
_LOOK_UP, _LOOK_DOWN = 0.15, 0.07  # metres
_SETTLING = 12  # samples
_STAIR_RATE = 1.6  # treads a second
_TOE_ROOM, _HEEL_ROOM = 0.075, 0.07  # metres between a foot and the riser before or behind it
_SHIFTS = np.array(sorted(np.linspace(-0.3, 0.3, 41), key=abs))


def carried_height(terrain: Terrain, root: Array) -> Array:
    """The height (N,) at which a root's path (3, N) carries the body: stairs are smoothed into a slope."""
    metres, heights = terrain.along(root)
    # It rises early, so that the standing knee straightens, and sinks early, so that the lower foot can be reached.
    up, down = (np.interp(metres + ahead, metres, heights) - heights for ahead in (_LOOK_UP, _LOOK_DOWN))
    led = heights + (up.clip(0) + down.clip(None, 0)) * (np.maximum(up, -down) > RISER[0])
    return np.asarray(np.interp(travelled_along(root), metres, gaussian_filter1d(led, 16, mode="nearest")))


def _risers(metres: Array, heights: Array) -> tuple[Array, Array]:
    """Metres along the way to each, and its rise, which is negative on the way down."""
    at = np.flatnonzero(np.abs(np.diff(heights)) > RISER[0])
    return metres[at] + 0.005, np.diff(heights)[at]


def slow_stretches(terrain: Terrain, path: Array, speed: float) -> tuple[Vec3, ...]:
    """For a Travel's `slow`: stairs are taken a tread at a step, and slopes a little slower than the flat."""
    metres, heights = terrain.along(path)
    at, _ = _risers(metres, heights)
    slow = [(place - 0.2, place + 0.2, max(speed / 0.85, 1.0)) for place in at.tolist()]
    for first, second in zip(at.tolist(), at[1:].tolist()):
        if second - first < _DEEPEST_TREAD:
            slow.append((first - 0.2, second + 0.2, max(speed / (_STAIR_RATE * max(second - first, 0.25)), 1.0)))
    slopes = np.abs(np.diff(heights)) / 0.01
    for first, after in curves.runs((slopes > 0.05) & (slopes < RISER[0] / 0.01)):
        slow.append((float(metres[first]), float(metres[after]), 1 + 2 * float(slopes[first:after].mean())))
    return tuple(slow)


def _foot_span(body: Body) -> tuple[float, float]:
    """Metres from the ankle back to the heel, and forward to the tip of the toes."""
    ankle = body.joints["leftFoot"][2]
    return ankle - body.marks["leftHeel"][2], body.marks["leftToeTip"][2] - ankle


def on_treads(terrain: Terrain, body: Body, root: Array, beats: Array, over_print: float) -> tuple[Array, float]:
    """The beats (N,) of a walk, bent so that one print falls on each tread, and the last beat that this fixes.

    `over_print` is the fraction of a beat at which the root passes over a print.
    """
    at, rises = _risers(*terrain.along(root))
    travelled, (heel, toe) = travelled_along(root), _foot_span(body)
    prints = np.where(rises > 0, at - toe - _TOE_ROOM, at + heel + _HEEL_ROOM)
    own, fixed, previous = [0.0], [0.0], -math.inf
    for place in prints[(prints > 0.15) & (prints < travelled[-1] - 0.15)]:
        beat = float(np.interp(place, travelled, beats))
        if beat > own[-1] and place - previous > 0.12:
            nearest = max(math.ceil(fixed[-1] + beat - own[-1] - over_print - 0.3), 1) + over_print
            fixed.append(fixed[-1] + 1 if place - previous < _DEEPEST_TREAD else max(nearest, fixed[-1] + 1))
            own.append(beat)
            previous = place
    rest = max(beats[-1] - own[-1], 1.2) if len(own) > 1 else beats[-1]
    bent = np.interp(beats, [*own, beats[-1] + 1e-9], [*fixed, fixed[-1] + rest])
    # A sudden change of cadence would jerk the arms.
    return np.r_[0, gaussian_filter1d(np.diff(bent), _SETTLING).cumsum()], fixed[-1]


def foothold(terrain: Terrain, body: Body, x: float, z: float, yaw: float, free: bool) -> tuple[float, float, float]:
    """How far ahead of a place a foot can lie flat, the height under its ankle there, and its radians uphill.

    It may overhang an edge, but no part of it is inside a riser. Unless it is `free` to, it does not shift.
    """
    heel, toe = _foot_span(body)
    # Three points that bear the weight, under the heel or else under the ball, and then the foot's two ends.
    ends = [-heel - 0.5 * _HEEL_ROOM, toe + 0.7 * _TOE_ROOM]
    stances = np.array([[*(toe * np.array(shares)), *ends] for shares in ((0.0, 0.22, 0.45), (0.3, 0.5, 0.7))])
    shifts = np.repeat(_SHIFTS if free else _SHIFTS[:1], len(stances))
    parts = np.tile(stances, (len(shifts) // len(stances), 1))
    ahead = shifts[:, None] + parts
    heights = terrain.heights(x + ahead * math.sin(yaw), z + ahead * math.cos(yaw))
    slopes = (heights[:, 2] - heights[:, 0]) / (parts[:, 2] - parts[:, 0])
    levels = heights[:, 0] - slopes * parts[:, 0]
    above = heights - levels[:, None] - slopes[:, None] * parts
    flat = np.abs(above[:, 1]) < 0.015
    best = int(np.argmax(flat & (above[:, 3:].max(1) < RISER[0])))
    if not flat[best]:
        return 0.0, float(heights[best, :3].max()), 0.0
    return float(shifts[best]), float(levels[best]), math.atan(slopes[best])

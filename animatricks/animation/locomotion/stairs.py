"""Fitting a walk to ground that is not flat: the body's height, the steps' timing, and where a foot can lie."""

from __future__ import annotations

import math

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.animation.locomotion.profiles import CADENCE, STAIRS
from animatricks.core.maths import Array, Vec3, curves
from animatricks.core.model.body import Body
from animatricks.core.model.terrain import RISER, Terrain, travelled_along

_SHIFTS = np.array(sorted(np.linspace(-0.3, 0.3, 41), key=abs))


def carried_height(terrain: Terrain, root: Array) -> Array:
    """The height (N,) at which a root's path (3, N) carries the body: stairs are smoothed into a slope."""
    metres, heights = terrain.along(root)
    # It rises early, so that the standing knee straightens, and sinks early, so that the lower foot can be reached.
    up, down = (np.interp(metres + ahead, metres, heights) - heights for ahead in (STAIRS.look_up, STAIRS.look_down))
    led = heights + (up.clip(0) + down.clip(None, 0)) * (np.maximum(up, -down) > RISER[0])
    smooth = gaussian_filter1d(led, STAIRS.height_blur, mode="nearest")
    return np.asarray(np.interp(travelled_along(root), metres, smooth))


def _risers(metres: Array, heights: Array) -> tuple[Array, Array]:
    """Metres along the way to each, and its rise, which is negative on the way down."""
    at = np.flatnonzero(np.abs(np.diff(heights)) > RISER[0])
    return metres[at] + 0.005, np.diff(heights)[at]


def slow_stretches(terrain: Terrain, path: Array, speed: float) -> tuple[Vec3, ...]:
    """For a Travel's `slow`: stairs are taken a tread at a step, and slopes a little slower than the flat."""
    metres, heights = terrain.along(path)
    at, _ = _risers(metres, heights)
    margin = STAIRS.slow_margin
    slow = [(place - margin, place + margin, max(speed / STAIRS.riser_speed, 1.0)) for place in at.tolist()]
    for first, second in zip(at.tolist(), at[1:].tolist()):
        if second - first < STAIRS.deepest_tread:
            climbing = STAIRS.rate * max(second - first, STAIRS.least_tread)
            slow.append((first - margin, second + margin, max(speed / climbing, 1.0)))
    slopes = np.abs(np.diff(heights)) / 0.01
    for first, after in curves.runs((slopes > STAIRS.least_slope) & (slopes < RISER[0] / 0.01)):
        if metres[after] - metres[first] < STAIRS.least_tread:  # a lip, such as the edge of a rug
            continue
        toil = 1 + STAIRS.slope_toil * float(slopes[first:after].mean())
        slow.append((float(metres[first]), float(metres[after]), toil))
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
    prints = np.where(rises > 0, at - toe - STAIRS.toe_room, at + heel + STAIRS.heel_room)
    own, fixed, previous = [0.0], [0.0], -math.inf
    for place in prints[(prints > STAIRS.end_margin) & (prints < travelled[-1] - STAIRS.end_margin)]:
        beat = float(np.interp(place, travelled, beats))
        if beat > own[-1] and place - previous > STAIRS.least_print_gap:
            nearest = max(math.ceil(fixed[-1] + beat - own[-1] - over_print - CADENCE.spare_step), 1) + over_print
            fixed.append(fixed[-1] + 1 if place - previous < STAIRS.deepest_tread else max(nearest, fixed[-1] + 1))
            own.append(beat)
            previous = place
    rest = max(beats[-1] - own[-1], STAIRS.least_run_out) if len(own) > 1 else beats[-1]
    bent = np.interp(beats, [*own, beats[-1] + 1e-9], [*fixed, fixed[-1] + rest])
    # A sudden change of cadence would jerk the arms.
    return np.r_[0, gaussian_filter1d(np.diff(bent), STAIRS.cadence_blur).cumsum()], fixed[-1]


def foothold(terrain: Terrain, body: Body, x: float, z: float, yaw: float, free: bool) -> tuple[float, float, float]:
    """How far ahead of a place a foot can lie flat, the height under its ankle there, and its radians uphill.

    It may overhang an edge, but no part of it is inside a riser. Unless it is `free` to, it does not shift.
    """
    heel, toe = _foot_span(body)
    # Three points that bear the weight, under the heel or else under the ball, and then the foot's two ends.
    ends = [-heel - 0.5 * STAIRS.heel_room, toe + 0.7 * STAIRS.toe_room]
    stances = np.array([[*(toe * np.array(shares)), *ends] for shares in STAIRS.bearing_points])
    shifts = np.repeat(_SHIFTS if free else _SHIFTS[:1], len(stances))
    parts = np.tile(stances, (len(shifts) // len(stances), 1))
    ahead = shifts[:, None] + parts
    heights = terrain.heights(x + ahead * math.sin(yaw), z + ahead * math.cos(yaw))
    slopes = (heights[:, 2] - heights[:, 0]) / (parts[:, 2] - parts[:, 0])
    levels = heights[:, 0] - slopes * parts[:, 0]
    above = heights - levels[:, None] - slopes[:, None] * parts
    flat = np.abs(above[:, 1]) < STAIRS.flatness
    best = int(np.argmax(flat & (above[:, 3:].max(1) < RISER[0])))
    if not flat[best]:
        return 0.0, float(heights[best, :3].max()), 0.0
    return float(shifts[best]), float(levels[best]), math.atan(slopes[best])

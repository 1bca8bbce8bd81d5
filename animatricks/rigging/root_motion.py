"""Splits the hips' motion into a smooth root on the floor and the sway about it. Lengths in legs, Y up."""

from __future__ import annotations

import math

import numpy as np

from animatricks.maths import Array, vec
from animatricks.maths.curves import interpolate, ramp, wrap_angle
from animatricks.model.body import SIDES
from animatricks.rigging.t_pose import ByRole

_RATE = 30  # of the grid that smoothing works on, a second
_TRAVEL_SMOOTHING = 0.3  # seconds, a Gaussian's deviation
_HEADING_SMOOTHING = 0.45
_ON_THE_SPOT = 0.3  # legs that feet or hips may wander
_LEAST_TURN = math.radians(35)  # on the spot, less is a twist of the hips
_AIRBORNE = 0.03  # legs
_TIPTOE = 0.07  # legs by which toes must be lower than flat feet would have them


def find_root(times: Array, places: ByRole, hips: Array, stage: Array | None) -> tuple[Array, Array]:
    """The root's position (3, T) at y = 0 and its heading (T,). `hips` is their world rotation (4, T).

    A clip animated in place, on a rig that stands at `stage` facing +Z, keeps that origin and facing.
    """
    flat = np.array([[1.0], [0.0], [1.0]])
    ground = _smooth(times, flat * (places["leftUpperLeg"] + places["rightUpperLeg"]) / 2, _TRAVEL_SMOOTHING)
    heading = _heading(times, hips)
    feet = [flat * places[f"{side}Foot"] for side in SIDES]
    planted = min(_wander(foot) for foot in feet) < _ON_THE_SPOT
    stays = planted or _wander(ground) < _ON_THE_SPOT
    staged = stage is not None and vec.length(ground - flat * stage[:, None]).min() < 2 * _ON_THE_SPOT

    if np.ptp(heading) < _LEAST_TURN and (stays or staged):
        heading = np.full(len(times), 0.0 if staged else np.median(heading))
    elif staged and stays and abs(heading[-1] - heading[0]) < _LEAST_TURN:
        heading = np.zeros(len(times))
    if stays:
        spot = (feet[0] + feet[1]) / 2 if planted else ground
        centre = stage if stage is not None and staged else np.median(spot, axis=1)
        ground = np.repeat(flat * centre[:, None], len(times), 1)
    elif not staged or np.ptp(heading) > 0:
        heading = _along_the_path(times, ground, heading)
    return ground, heading


def _along_the_path(times: Array, ground: Array, heading: Array) -> Array:
    """Whoever walks forwards heads where they are going, however their hips are turned."""
    velocity = _smooth(times, np.gradient(ground, times, axis=1), _TRAVEL_SMOOTHING)
    aside = wrap_angle(vec.heading_of(velocity) - heading)
    trust = ramp(vec.length(velocity), 0.3, 0.7) * ramp(np.degrees(np.abs(aside)), 40, 20)
    return np.asarray(_smooth(times, (heading + trust * aside)[None], 0.15)[0])


def ankle_level(places: ByRole, t_pose: ByRole, stage: Array | None) -> float:
    """The height of the ankle of a foot that is flat on the floor."""
    ankles = np.minimum(places["leftFoot"][1], places["rightFoot"][1])
    toes = [
        places[f"{side}Toes"][1] + t_pose[f"{side}Foot"][1] - t_pose[f"{side}Toes"][1]
        for side in SIDES
        if f"{side}Toes" in places
    ]
    shins = [vec.unit(places[f"{side}LowerLeg"] - places[f"{side}Foot"])[1] for side in SIDES]
    standing = np.maximum(*shins) > math.cos(math.radians(35))
    if standing.any():
        level, by_toes = (float(np.percentile(low[standing], 10)) for low in (ankles, np.min([ankles, *toes], 0)))
        level = by_toes if by_toes < level - _TIPTOE else level
    else:  # lying or kneeling: whatever is lowest is about as far above the floor as an ankle
        level = float(np.median(np.min([place[1] for place in places.values()], 0)))
    if stage is not None and (level > stage[1] - _AIRBORNE or not standing.any()):
        return float(stage[1])
    return level


def _wander(path: Array) -> float:
    return float(vec.length(np.ptp(path, axis=1)))


def _heading(times: Array, hips: Array) -> Array:
    """The hips' twist about Y, which holds through a bow or a fall. It counts for nothing when they are upside down."""
    _, y, _, w = hips
    sin, cos = _smooth(times, np.stack([2 * y * w, w * w - y * y]) * (w * w + y * y), 0.1)
    return np.asarray(_smooth(times, np.unwrap(np.arctan2(sin, cos))[None], _HEADING_SMOOTHING)[0])


def _smooth(times: Array, values: Array, seconds: float) -> Array:
    """A straight line fitted round each instant of (C, T), so that a steady pace lasts to both ends of the take."""
    if times[-1] <= 0:
        return values
    grid = np.linspace(0, times[-1], 2 + int(times[-1] * _RATE))
    reach = min(len(grid), math.ceil(4 * seconds / grid[1]))
    lag = np.arange(-reach, reach + 1) * grid[1]
    bell = np.exp(-0.5 * (lag / seconds) ** 2)

    def moment(rows: Array, power: int) -> Array:
        return np.array([np.convolve(row, bell * lag**power)[reach:-reach] for row in rows])

    samples = interpolate(times, values, grid)
    s0, s1, s2 = (moment(np.ones((1, len(grid))), power) for power in range(3))
    fitted = (s2 * moment(samples, 0) - s1 * moment(samples, 1)) / (s0 * s2 - s1 * s1)
    return interpolate(grid, fitted, times)

"""Splits the hips' motion into a smooth root on the floor and the sway about it. Lengths in legs, Y up."""

from __future__ import annotations

import math

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.maths.curves import interpolate, ramp, wrap_angle
from animatricks.core.model.body import SIDES
from animatricks.rigging.skeleton import ByRole, snap

_RATE = 30  # of the grid that smoothing works on, a second
_TRAVEL_SMOOTHING = 0.3  # seconds, a Gaussian's deviation
_HEADING_SMOOTHING = 0.45
_ON_THE_SPOT = 0.3  # legs that feet or hips may wander
_LEAST_TURN = math.radians(35)  # on the spot, less is a twist of the hips
_AIRBORNE = 0.03  # legs
_TOUCHING = 0.05  # legs above a joint's own lowest
_SLOWEST_CYCLE, _SLOWEST_GALLOP = 0.25, 1.2  # legs a second
_STANCE_RATE = 240  # a second; a sprinter's foot is down for a frame or two
_ONE_WAY = 0.8  # of the distance that a foot slides
_LOWEST_HIPS = 0.3  # legs above a foot that bears weight, as a swimmer's does not
_LONGEST_FLIGHT, _MOST_DRIFT = 0.9, 0.3  # seconds; legs
_TIPTOE = 0.07  # legs by which toes must be lower than flat feet would have them


def find_root(times: Array, places: ByRole, hips: Array, stage: Array | None) -> tuple[Array, Array]:
    """The root's position (3, T) at y = 0 and its heading (T,). `hips` is their world rotation (4, T).

    A clip animated in place, on a rig that stands at `stage` facing +Z, keeps that origin and facing.
    """
    flat = np.array([[1.0], [0.0], [1.0]])
    ground = smooth(times, flat * (places["leftUpperLeg"] + places["rightUpperLeg"]) / 2, _TRAVEL_SMOOTHING)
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
    velocity = smooth(times, np.gradient(ground, times, axis=1), _TRAVEL_SMOOTHING)
    aside = wrap_angle(vec.heading_of(velocity) - heading)
    trust = ramp(vec.length(velocity), 0.3, 0.7) * ramp(np.degrees(np.abs(aside)), 40, 20)
    return np.asarray(smooth(times, (heading + trust * aside)[None], 0.15)[0])


def treadmill_velocity(times: Array, places: ByRole, root: Array) -> Array:
    """Legs a second (3,) at which a cycle on the spot would go: against its feet, as they take turns on the floor.

    Each foot must sweep one way while it is down. Marking time, it stands still when down.
    """
    if len(times) < 4 or _wander(root) > _ON_THE_SPOT:
        return np.zeros(3)
    slides, down = _stances(times, places)
    if not down.any(1).all():
        return np.zeros(3)
    # The median ignores a swing that skims the floor, and the mean a keyed foot that hovers before it lands.
    usual = max(np.median(slides[:, down], axis=1), slides[:, down].mean(1), key=lambda each: float(vec.length(each)))
    speed, way = float(vec.length(usual)), vec.unit(usual)
    along = np.tensordot(way, slides, 1)
    sweeping = down & (along > 0.3 * speed)
    if speed < _SLOWEST_CYCLE:
        return np.zeros(3)
    for side in range(2):
        share = sweeping[side].sum() / down[side].sum()
        one_way = along[side, down[side]].sum() > _ONE_WAY * vec.length(slides[:, side, down[side]]).sum()
        if share < (0.4 if one_way else 0.65):
            return np.zeros(3)
    left, right = (way @ places[f"{side}Foot"] for side in SIDES)
    # In a gallop, such as a run sideways, one foot follows close on the other.
    if np.ptp(left - right) <= (0.35 if speed > _SLOWEST_GALLOP else 1.0) * max(np.ptp(left), np.ptp(right)):
        return np.zeros(3)
    # The mean of the stance leaves the least for the feet to be held against. A near miss of an axis is that axis.
    return np.asarray(-snap(way, 10) * along[sweeping].mean())


def _stances(times: Array, places: ByRole) -> tuple[Array, Array]:
    """On a fine grid: the level velocity (3, side, N) of each foot's lower end, and whether it is down (side, N)."""
    grid = np.linspace(0, times[-1], 2 + int(times[-1] * _STANCE_RATE))
    joints = [joint for joint in ("Foot", "Toes") if all(side + joint in places for side in SIDES)]
    feet = np.array([[interpolate(times, places[side + joint], grid) for joint in joints] for side in SIDES])
    feet = feet.transpose(2, 0, 1, 3)  # (3, side, joint, N)
    heights = feet[1] - feet[1].min((0, 2), keepdims=True)
    soles = heights.min(1)
    # In a sprint, one foot's lowest instant may fall between two keys.
    floors = np.minimum(soles.min(1, keepdims=True), 2 * _TOUCHING)
    below_hips = np.interp(grid, times, places["hips"][1]) - feet[1].min(1) > _LOWEST_HIPS
    velocities = np.gradient(feet, grid, axis=-1) * np.array([1, 0, 1])[:, None, None, None]
    slides = np.take_along_axis(velocities, heights.argmin(1)[None, :, None], 2)[:, :, 0]
    return slides, (soles <= soles.min(0)) & (soles < floors + _TOUCHING) & below_hips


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


def floor_drift(times: Array, places: ByRole, t_pose: ByRole, level: float) -> Array:
    """How far (T,) a capture's floor has strayed from the `level` of its ankles. No jump outlasts `_LONGEST_FLIGHT`."""
    from scipy.ndimage import grey_opening

    if times[-1] < 2 * _LONGEST_FLIGHT:
        return np.zeros(len(times))
    below_ankle = {role: min(place[1] - t_pose["leftFoot"][1], 0.0) for role, place in t_pose.items()}
    lowest = np.min([place[1] - below_ankle[role] for role, place in places.items()], 0) - level
    grid = np.linspace(0, times[-1], 2 + int(times[-1] * _RATE))
    floor = grey_opening(np.interp(grid, times, lowest), round(_LONGEST_FLIGHT * _RATE), mode="reflect")
    drift = np.interp(times, grid, smooth(grid, floor[None], 0.25)[0])
    if np.abs(drift).max() > _MOST_DRIFT:  # stairs, a ladder or a seat
        return np.zeros(len(times))
    return np.asarray(drift * ramp(np.abs(drift), 0.01, 0.04))


def _wander(path: Array) -> float:
    return float(vec.length(np.ptp(path, axis=1)))


def _heading(times: Array, hips: Array) -> Array:
    """The hips' twist about Y, which holds through a bow or a fall. It counts for nothing when they are upside down."""
    _, y, _, w = hips
    sin, cos = smooth(times, np.stack([2 * y * w, w * w - y * y]) * (w * w + y * y), 0.1)
    return np.asarray(smooth(times, np.unwrap(np.arctan2(sin, cos))[None], _HEADING_SMOOTHING)[0])


def smooth(times: Array, values: Array, seconds: float) -> Array:
    """A straight line fitted round each instant of (C, T), so that a steady pace lasts to both ends of the take."""
    if times[-1] <= 0:
        return values
    grid = np.linspace(0, times[-1], 2 + int(times[-1] * _RATE))
    reach = min(len(grid), math.ceil(4 * seconds / grid[1]))
    lag = np.arange(-reach, reach + 1) * grid[1]
    bell = np.exp(-0.5 * (lag / seconds) ** 2)

    def state(rows: Array, power: int) -> Array:
        return np.array([np.convolve(row, bell * lag**power)[reach:-reach] for row in rows])

    samples = interpolate(times, values, grid)
    s0, s1, s2 = (state(np.ones((1, len(grid))), power) for power in range(3))
    fitted = (s2 * state(samples, 0) - s1 * state(samples, 1)) / (s0 * s2 - s1 * s1)
    return interpolate(grid, fitted, times)

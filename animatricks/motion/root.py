"""Where a character stands and which way it faces."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.maths import Array, Vec2, Vec3, curves, vec
from animatricks.motion.channels import ROOT_HEADING, ROOT_POSITION
from animatricks.motion.performer import Performer
from animatricks.motion.spans import Play, Span, Travel, Turn
from animatricks.motion.tracks import follow, same_lap

_SPACING = 0.02  # metres between the points of a rounded path
_ROUNDING = 0.15  # metres; cuts a right angle by about 8 cm
_CORNER_COST = 0.22  # turning one radian takes as long as walking this many metres
_RATE = 120  # samples a second in a travel's table


def path_length(points: Sequence[Vec2]) -> float:
    return sum(math.dist(a, b) for a, b in itertools.pairwise(points))


def _smoothed(values: Array, sigma: float) -> Array:
    """Gaussian smoothing along the last axis that leaves both ends where they are."""
    margin = int(4 * sigma) + 1
    padded = np.pad(values, [(0, 0)] * (values.ndim - 1) + [(margin, margin)], "reflect", reflect_type="odd")
    return np.asarray(gaussian_filter1d(padded, sigma)[..., margin:-margin])


@functools.lru_cache(maxsize=256)
def _course(points: tuple[Vec2, ...]) -> tuple[Array, Array, Array]:
    """The path with round corners (2, N), its direction, and the effort so far: metres, with corners counting extra."""
    corners = np.array(points).T
    along = np.r_[0, vec.length(np.diff(corners)).cumsum()]
    count = max(3, round(along[-1] / _SPACING) + 1)
    even = curves.interpolate(along, corners, np.linspace(0, along[-1], count))
    rounded = _smoothed(even, _ROUNDING / _SPACING)
    tangent = np.gradient(rounded, axis=1)
    direction = np.unwrap(np.arctan2(tangent[0], tangent[1]))
    turning = gaussian_filter1d(np.abs(np.diff(direction)), _ROUNDING / _SPACING)
    return rounded, direction, np.r_[0, (vec.length(np.diff(rounded)) + _CORNER_COST * turning).cumsum()]


def _ramp(speed: float) -> float:
    """Seconds to get up to a speed, and to stop from it."""
    return 0.9 + 0.6 * min(max(speed - 1.4, 0.0), 3.0)


def travel_time(points: tuple[Vec2, ...], cruising_speed: float) -> float:
    """Seconds that the path takes when starting, stopping and slowing for corners are added to the cruise."""
    cruise = float(_course(points)[2][-1]) / cruising_speed
    ramp = _ramp(cruising_speed)
    return cruise + ramp if cruise > ramp else 2 * math.sqrt(cruise * ramp)


def _ease_heading(offset: float, seconds: Array, available: float) -> Array:
    return np.asarray(offset * (1 - curves.ramp(seconds, 0, min(0.5 + 0.3 * abs(offset), available))))


@functools.lru_cache(maxsize=256)
def _timetable(travel: Travel) -> tuple[Array, Array, Array]:
    """Seconds since it began, position (3, N) and heading (N,)."""
    duration = max(travel.duration, 1e-3)
    seconds = np.linspace(0, duration, max(8, round(duration * _RATE)))
    rounded, direction, effort = _course(travel.points)
    ramp = 0.0
    for _ in range(12):  # the ramps depend on the cruise, and the cruise on the time that they leave
        ramp = min(_ramp(effort[-1] / (duration - ramp)), duration / 2)
    speed = curves.ramp(seconds, 0, ramp) * curves.ramp(seconds, duration, duration - ramp)
    covered = np.r_[0, (speed[1:] + speed[:-1]).cumsum()]
    spent = covered / covered[-1] * effort[-1]
    x, z = curves.interpolate(effort, rounded, spent)
    start, end = travel.start_heading, travel.end_heading
    if travel.sidling or effort[-1] < 1e-6:
        turn = 0.0 if end is None else float(curves.wrap_angle(end - start))
        turning = curves.ramp(seconds, 0, min(duration, 0.6 + 0.55 * abs(turn)))
        return seconds, vec.stack(x, 0.0, z), start + turn * turning
    heading = _smoothed(np.interp(spent, effort, direction), 0.1 * _RATE)
    setting_off = float(curves.wrap_angle(start - heading[0]))
    arriving = 0.0 if end is None else float(curves.wrap_angle(end - heading[-1]))
    heading = heading + _ease_heading(setting_off, seconds, duration) + (start - setting_off - heading[0])
    return seconds, vec.stack(x, 0.0, z), heading + _ease_heading(arriving, duration - seconds, duration)


def position_in(performer: Performer, span: Span, times: Array) -> Array:
    """(3, T) as the span alone has it."""
    drive, times = span.drive, np.minimum(times, span.end)
    if isinstance(drive, Travel):
        seconds, positions, _ = _timetable(drive)
        return curves.interpolate(seconds, positions, times - drive.began)
    assert isinstance(drive, Play)
    return vec.column(drive.origin) + vec.turn(performer.played(drive, ROOT_POSITION, times), drive.heading)


def heading_in(performer: Performer, span: Span, times: Array) -> Array:
    """(1, T) as the span alone has it."""
    drive, times = span.drive, np.minimum(times, span.end)
    if isinstance(drive, Travel):
        seconds, _, headings = _timetable(drive)
        return np.asarray(np.interp(times - drive.began, seconds, headings)[None])
    if isinstance(drive, Turn):
        done = curves.ramp(times, drive.began, drive.began + drive.duration)
        return np.asarray((drive.start + (drive.end - drive.start) * done)[None])
    assert isinstance(drive, Play)
    return drive.heading + performer.played(drive, ROOT_HEADING, times)


def sample_root(
    performer: Performer, origin: Vec3, heading: float, tracks: dict[str, list[Span]], times: Array
) -> tuple[Array, Array]:
    """Position (3, T) and heading (T,)."""

    def blend(_: Span, offset: Array) -> float:
        return 0.3 + float(vec.length(offset)[0])  # about a metre, or a radian, a second

    positions = functools.partial(position_in, performer)
    headings = functools.partial(heading_in, performer)
    return (
        follow(tracks.get(ROOT_POSITION, []), positions, vec.column(origin), times, blend),
        follow(tracks.get(ROOT_HEADING, []), headings, vec.column(heading), times, blend, same_lap)[0],
    )

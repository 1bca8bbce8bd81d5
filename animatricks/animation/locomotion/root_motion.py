"""Where a character stands and which way it faces."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import convolve1d, gaussian_filter1d

from animatricks.animation.clips import Performer
from animatricks.animation.locomotion.profiles import ROOT_MOTION
from animatricks.animation.locomotion.rides import ride_heading, ride_position
from animatricks.animation.timeline import (
    BEAT,
    ROOT_HEADING,
    ROOT_POSITION,
    Join,
    Play,
    Ride,
    Span,
    Travel,
    Turn,
    follow,
    same_lap,
)
from animatricks.core.maths import Array, Vec2, Vec3, curves, vec
from animatricks.core.model.body import BIPED, Body
from animatricks.core.model.terrain import Terrain

_SPACING = 0.02  # metres between the points of a rounded path
JOIN_KEY = 0.08  # seconds, at most, between the keys of a Join
_RATE = 120  # samples a second in a travel's table


def polyline_length(points: Sequence[Vec2]) -> float:
    return sum(math.dist(a, b) for a, b in itertools.pairwise(points))


def _extended(values: Array, margin: int) -> Array:
    """Mirrored through both ends of the last axis, so that smoothing leaves the ends where they are."""
    return np.pad(values, [(0, 0)] * (values.ndim - 1) + [(margin, margin)], "reflect", reflect_type="odd")


def _smoothed(values: Array, sigma: float) -> Array:
    margin = int(4 * sigma) + 1
    return np.asarray(gaussian_filter1d(_extended(values, margin), sigma)[..., margin:-margin])


@functools.lru_cache(maxsize=256)
def _course(points: tuple[Vec2, ...], rounding: float, slow: tuple[Vec3, ...] = ()) -> tuple[Array, Array, Array]:
    """The path with round corners (2, N), its direction, and the effort so far: metres, with corners counting extra."""
    corners = np.array(points).T
    along = np.r_[0, vec.length(np.diff(corners)).cumsum()]
    count = max(3, round(along[-1] / _SPACING) + 1)
    even = curves.interpolate(along, corners, np.linspace(0, along[-1], count))
    rounded = _smoothed(even, rounding / _SPACING)
    tangent = np.gradient(rounded, axis=1)
    direction = np.unwrap(np.arctan2(tangent[0], tangent[1]))
    turning = gaussian_filter1d(np.abs(np.diff(direction)), rounding / _SPACING)
    metres, toil = np.linspace(0, along[-1], count - 1), np.ones(count - 1)
    for start, end, factor in slow:
        braking = max(ROOT_MOTION.braking_distance, 0.5 * factor) if factor >= 1 else end - start  # metres
        inside = curves.ramp(metres, start - braking, start) * curves.ramp(metres, end + braking, end)
        own = 1 / (1 + (1 / factor - 1) * inside)
        toil = np.maximum(toil, own) if factor >= 1 else np.minimum(toil, np.where(inside > 0, own, np.inf))
    efforts = toil * vec.length(np.diff(rounded)) + ROOT_MOTION.corner_cost * rounding * turning
    return rounded, direction, np.r_[0, efforts.cumsum()]


def slowed(travel: Travel, slow: tuple[Vec3, ...], speed: float) -> Travel:
    """With more time for these stretches, and the same cruising speed elsewhere."""
    more = _course(travel.points, travel.rounding, slow)[2][-1] - _course(travel.points, travel.rounding)[2][-1]
    return replace(travel, slow=slow, duration=travel.duration + float(more) / speed)


def ramp_time(speed: float) -> float:
    """Seconds to get up to a speed, and to stop from it."""
    extra = min(max(speed - ROOT_MOTION.walking_speed, 0.0), ROOT_MOTION.most_extra_speed)
    return ROOT_MOTION.ramp + ROOT_MOTION.ramp_per_speed * extra


def rounding_for(body: Body) -> float:
    """A long body cannot take a sharp corner."""
    return Travel.rounding if body.plan is BIPED else round(ROOT_MOTION.quadruped_rounding * body.leg, 2)


def travel_time(points: tuple[Vec2, ...], cruising_speed: float, rounding: float = Travel.rounding) -> float:
    """Seconds that the path takes when starting, stopping and slowing for corners are added to the cruise."""
    cruise = float(_course(points, rounding)[2][-1]) / cruising_speed
    ramp = ramp_time(cruising_speed)
    return cruise + ramp if cruise > ramp else 2 * math.sqrt(cruise * ramp)


def pivot_time(turn: float) -> float:
    """Seconds for which a walk that sets off so many radians from its heading only turns."""
    return ROOT_MOTION.pivot_time * max(abs(float(curves.wrap_angle(turn))) - ROOT_MOTION.unpivoted, 0.0)


def _ease_heading(offset: float, seconds: Array, available: float) -> Array:
    needed = ROOT_MOTION.turn_time + ROOT_MOTION.turn_time_per_radian * abs(offset)
    return np.asarray(offset * (1 - curves.ramp(seconds, 0, min(needed, available))))


def leftwards(positions: Array, headings: Array) -> Array:
    """The direction (3, N) of a swerve along a timetable. It comes round slowly, or corners would fling the walker."""
    along = np.r_[0, vec.length(np.diff(positions)).cumsum()]
    even = np.arange(0, along[-1] + 0.1, 0.1)
    gradual = gaussian_filter1d(np.interp(even, along, headings), 7, mode="nearest")
    return vec.turn(vec.column(vec.X), np.interp(along, even, gradual))


@functools.lru_cache(maxsize=512)
def timetable(travel: Travel) -> tuple[Array, Array, Array]:
    """Seconds since it began, position (3, N) and heading (N,)."""
    if travel.revision:
        return timetable(replace(travel, revision=None))
    if travel.braking:
        planned, positions, headings = timetable(replace(travel, braking=None))
        seconds = np.linspace(0, travel.seconds, round(travel.seconds * _RATE) + 2)
        done = np.r_[0, curves.ramp(seconds[1:], travel.seconds, travel.braking[0]).cumsum()] * seconds[1]
        return seconds, curves.interpolate(planned, positions, done), np.interp(done, planned, headings)
    if travel.join:
        return _joining(travel.join, *timetable(replace(travel, join=None)))
    if not travel.giving_way:
        return _undisturbed(travel)
    planned, positions, headings = timetable(replace(travel, giving_way=()))
    seconds = np.linspace(0, travel.seconds, round(travel.seconds * _RATE) + 1)
    decided = curves.interpolate(BEAT * np.arange(len(travel.giving_way)), np.array(travel.giving_way).T, seconds)
    # Unlike a Gaussian this window ends, so a halt is a true standstill.
    window = np.hanning(round(ROOT_MOTION.reaction * _RATE) | 1)
    done, aside = convolve1d(_extended(decided, _RATE), window / window.sum())[:, _RATE:-_RATE]
    central = curves.interpolate(planned, positions, done)
    speed = vec.length(np.gradient(central, seconds, axis=1))
    veering = np.arctan2(np.gradient(aside, seconds), speed + ROOT_MOTION.veer_damping)
    fade_in, fade_out = (curves.ramp(x, 0, ROOT_MOTION.veer_fade) for x in (seconds, seconds[::-1]))
    veering = _smoothed(veering * fade_in * fade_out, ROOT_MOTION.veer_blur * _RATE)
    swerve = curves.interpolate(planned, leftwards(positions, headings), done) * aside
    return seconds, central + swerve, np.interp(done, planned, headings) + veering


def ground_path(terrain: Terrain | None, travel: Travel) -> Array:
    """Its timetable's positions (3, N). Where the ground has several levels, they have the heights of its own."""
    return _followed(terrain, travel) if terrain and terrain.layered else timetable(travel)[1]


@functools.lru_cache(maxsize=256)
def _followed(terrain: Terrain, travel: Travel) -> Array:
    path = timetable(travel)[1]
    return vec.stack(path[0], terrain.followed(path, travel.level), path[2])


def _joining(join: Join, own: Array, positions: Array, headings: Array) -> tuple[Array, Array, Array]:
    seconds = np.r_[np.linspace(0, join.delay, round(join.delay * _RATE), endpoint=False), own + join.delay]
    seconds[0] = 0.0  # also after a delay of under a sample, or it would seem to begin at rest
    keys, short = np.linspace(0, join.arrival, len(join.short)), np.array(join.short).T
    slopes = np.gradient(short, keys, axis=1, edge_order=2) * (keys < keys[-1])
    x, z = curves.hermite(keys, short, slopes, np.minimum(seconds, join.arrival))
    corner = curves.wrap_angle(headings[0] - join.heading) * curves.ramp(seconds, min(join.turning, seconds[-1]), 0)
    position = curves.interpolate(own, positions, seconds - join.delay) + vec.stack(x, 0.0, z)
    return seconds, position, np.interp(seconds - join.delay, own, headings) - corner


def top_speed(travel: Travel) -> float:
    seconds, positions, _ = timetable(travel)
    return float(vec.length(np.gradient(positions, seconds, axis=1)).max())


def halts(travel: Travel) -> list[Vec2]:
    """From when to when it stands and waits."""
    if not travel.giving_way:
        return []
    seconds, positions, _ = timetable(travel)
    still = curves.runs(vec.length(np.gradient(positions, seconds, axis=1)) < ROOT_MOTION.halt_speed)
    found = [(travel.began + seconds[first], travel.began + seconds[after - 1]) for first, after in still]
    return [(start, end) for start, end in found if end - start > ROOT_MOTION.least_halt]


def _undisturbed(travel: Travel) -> tuple[Array, Array, Array]:
    duration = max(travel.duration, 1e-3)
    seconds = np.linspace(0, duration, max(8, round(duration * _RATE)))
    rounded, direction, effort = _course(travel.points, travel.rounding, travel.slow)
    ramp, moving = 0.0, max(duration - travel.pivot, 1e-3)
    for _ in range(12):  # the ramps depend on the cruise, and the cruise on the time that they leave
        ramp = min(ramp_time(effort[-1] / (moving - ramp)), moving / 2)
    speed = curves.ramp(seconds - travel.pivot, 0, ramp) * curves.ramp(seconds, duration, duration - ramp)
    if travel.gathering:
        least, gained = ROOT_MOTION.gathering_start, (seconds / travel.gathering).clip(0, 1)
        speed = curves.ramp(seconds, 0, 1.0) * (least + (1 - least) * gained**ROOT_MOTION.gathering_power)
        speed *= curves.ramp(seconds, duration, duration - min(ramp_time(math.inf), duration / 3))
    covered = np.r_[0, (speed[1:] + speed[:-1]).cumsum()]
    spent = covered / covered[-1] * effort[-1]
    x, z = curves.interpolate(effort, rounded, spent)
    start, end = travel.start_heading, travel.end_heading
    if travel.sidling or effort[-1] < 1e-6:
        turn = 0.0 if end is None else float(curves.wrap_angle(end - start))
        needed = ROOT_MOTION.sidling_turn_time + ROOT_MOTION.sidling_turn_time_per_radian * abs(turn)
        turning = curves.ramp(seconds, 0, min(duration, needed))
        return seconds, vec.stack(x, 0.0, z), start + turn * turning
    heading = _smoothed(np.interp(spent, effort, direction), ROOT_MOTION.heading_blur * _RATE)
    setting_off = float(curves.wrap_angle(start - heading[0]))
    arriving = 0.0 if end is None else float(curves.wrap_angle(end - heading[-1]))
    heading = heading + _ease_heading(setting_off, seconds, duration) + (start - setting_off - heading[0])
    return seconds, vec.stack(x, 0.0, z), heading + _ease_heading(arriving, duration - seconds, duration)


def root_position(performer: Performer | None, span: Span, times: Array) -> Array:
    """(3, T) as the span alone has it. With no performer, the ground and a clip's own travel are left out."""
    drive, times = span.drive, np.minimum(times, span.end)
    if isinstance(drive, Travel):
        path = ground_path(performer.terrain if performer else None, drive)
        return curves.interpolate(timetable(drive)[0], path, times - drive.began)
    if isinstance(drive, Ride):
        return ride_position(drive, times)
    assert isinstance(drive, Play)
    travel = performer.played(drive, ROOT_POSITION, times) if performer else np.zeros((3, len(times)))
    return vec.column(drive.origin) + vec.turn(travel, drive.heading)


def root_heading(performer: Performer | None, span: Span, times: Array) -> Array:
    """(1, T) as the span alone has it. With no performer, a clip's own turning is left out."""
    drive, times = span.drive, np.minimum(times, span.end)
    if isinstance(drive, Travel):
        seconds, _, headings = timetable(drive)
        return np.asarray(np.interp(times - drive.began, seconds, headings)[None])
    if isinstance(drive, Turn):
        is_twitch = drive.duration < ROOT_MOTION.twitch[0] and abs(drive.end - drive.start) < ROOT_MOTION.twitch[1]
        done = np.ones(len(times)) if is_twitch else curves.ramp(times, drive.began, drive.began + drive.duration)
        return np.asarray((drive.start + (drive.end - drive.start) * done)[None])
    if isinstance(drive, Ride):
        return ride_heading(drive, times)[None]
    assert isinstance(drive, Play)
    return drive.heading + (performer.played(drive, ROOT_HEADING, times) if performer else np.zeros((1, len(times))))


def sample_root(
    performer: Performer, origin: Vec3, heading: float, tracks: dict[str, list[Span]], times: Array
) -> tuple[Array, Array]:
    """Position (3, T) and heading (T,)."""

    def blend(_: Span, offset: Array) -> float:
        return ROOT_MOTION.least_blend + float(vec.length(offset)[0])

    positions = functools.partial(root_position, performer)
    headings = functools.partial(root_heading, performer)
    return (
        follow(tracks.get(ROOT_POSITION, []), positions, vec.column(origin), times, blend),
        follow(tracks.get(ROOT_HEADING, []), headings, vec.column(heading), times, blend, same_lap)[0],
    )

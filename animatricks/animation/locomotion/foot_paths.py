"""A foot's path through its steps: landing on the heel, rolling, leaving from the toe and clearing the floor."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from animatricks.animation.clips import SWING_SHARES
from animatricks.animation.locomotion.footsteps import Footprint, Footstep, is_stair, time_for
from animatricks.animation.locomotion.profiles import OWN_STEP, RUN_STEP, STAIRS, STEP, SWING, WALK_STEP, StepShape
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIGN, Body
from animatricks.core.model.terrain import Terrain

RATE = 120  # samples a second for everything that has state; 24, 30 and 60 fps fall on them
_AXES = np.eye(3, dtype=np.float32)[..., None]


def _shape(step: Footstep) -> StepShape:
    shape = _between(WALK_STEP, RUN_STEP, step.flight)
    if (own := step.own) is None:
        return shape
    strike, push = math.degrees(own.strike), math.degrees(own.push)
    return _between(
        shape, replace(shape, strike=strike, push=push, rising=own.rising, flattening=own.flattening), step.steady
    )


def _between(one: StepShape, other: StepShape, share: float) -> StepShape:
    return StepShape(*(x + (y - x) * share for x, y in zip(vars(one).values(), vars(other).values())))


@lru_cache(maxsize=256)
def _bases(count: int) -> tuple[Array, Array, Array]:
    """For a swing of so many samples, what is added by each of a gait's keys, each end's offset, and its speed."""
    share, keys = np.arange(count) / count, np.eye(len(SWING_SHARES))
    ends = np.stack([share, 1 - share])
    return (
        curves.hermite(SWING_SHARES, keys, np.gradient(keys, SWING_SHARES, axis=-1), share),
        curves.ramp(ends, OWN_STEP.end_offset, 0),
        count * ends * (1 - ends / OWN_STEP.joining).clip(0) ** 2,
    )


def _from_ends(own: Array, start: float, end: float, count: int) -> Array:
    """A curve (SWING_SHARES,) as (count,), moved to the ends that this body's roll has and left alone between them."""
    keys, offsets, _ = _bases(count)
    return np.asarray(own @ keys + (start - own[0], end - own[-1]) @ offsets)


def _towards_own(step: Footstep, plain: Array, own: Array) -> Array:
    """What takes a swing (..., n) to the gait's. It keeps the plain one's speed at both ends, which meets the roll."""
    gap = own - plain
    return np.asarray(step.steady * (gap - (gap[..., [1, -2]] - gap[..., [0, -1]]) @ _bases(gap.shape[-1])[2]))


@dataclass(frozen=True, eq=False)
class FootPath:
    """One foot at RATE."""

    ankle: Array  # (3, N)
    rotation: Array  # (4, N)
    toe_bend: Array  # (N,) radians, upwards

    def overwrite(self, where: slice, other: FootPath) -> None:
        self.ankle[:, where], self.rotation[:, where] = other.ankle, other.rotation
        self.toe_bend[where] = other.toe_bend


def sole_factors(body: Body, side: str, path: FootPath) -> tuple[Array, Array]:
    """(points, 8) and (3, 8, N), whose product is the sole: its points in the frames of foot and toes, and those."""
    ankle, ball = (vec.column(body.joints[side + joint]) for joint in ("Foot", "Toes"))
    foot, toes = body.soles[f"{side}Foot"] - ankle, body.soles[f"{side}Toes"] - ball
    points, split = np.zeros((foot.shape[1] + toes.shape[1], 8), np.float32), foot.shape[1]
    points[:split, :3], points[:split, 3], points[split:, 4:7], points[split:, 7] = foot.T, 1, toes.T, 1
    bent = quat.multiply(path.rotation, quat.about(vec.X, -path.toe_bend))
    frames = np.empty((3, 8, bent.shape[1]), np.result_type(path.ankle, bent))
    frames[:, :3], frames[:, 4:7] = (quat.rotate(each[:, None], _AXES) for each in (path.rotation, bent))
    frames[:, 3], frames[:, 7] = path.ankle, quat.carry(path.ankle, path.rotation, ball - ankle)
    return points, frames


def sole_points(body: Body, side: str, path: FootPath) -> Array:
    """The sole in the world, (3, points, N)."""
    return np.asarray(np.matmul(*sole_factors(body, side, path)))


def print_under(body: Body, side: str, foot: FootPath) -> Footprint:
    """Where a foot of one sample comes to lie if it rolls flat about its lowest point."""
    yaw, sole = float(quat.twist_angle(foot.rotation[:, 0], vec.Y)), sole_points(body, side, foot)[..., 0]
    flat = np.c_[body.soles[f"{side}Foot"], body.soles[f"{side}Toes"]] - vec.column(body.joints[f"{side}Foot"])
    lowest = sole[1].argmin()
    x, _, z = vec.as_tuple(sole[:, lowest] - vec.turn(flat[:, lowest], yaw))
    return Footprint(x, z, yaw)


def heel_rise(step: Footstep) -> float:
    """Seconds before its foot lifts for which the heel rises, given the time."""
    return _shape(step).rising * step.beat * (SWING.least_rising + (1 - SWING.least_rising) * step.push)


def _pitch(steps: list[Footstep], times: Array) -> Array:
    """Radians that the heel is raised; negative with the toes up."""
    keys = [(times[0] - 1.0, 0.0, 0.0)]  # time, pitch, and its rate
    for step in steps:
        shape, swing = _shape(step), step.land - step.lift
        usual = heel_rise(leaving := step.leaving)
        rising = max(min(usual, step.lift - max(keys[-1][0] + 0.01, times[0])), 1e-3)
        # The heel rises ever faster, so that the knee is already bending when the toes leave.
        push = math.radians(_shape(leaving).push) * leaving.push * min(1.0, SWING.hurried_push * rising / usual)
        rate = min(SWING.whip * push / max(rising, SWING.hurried_rising * usual), SWING.quickest)
        coasting = shape.coasting * swing
        keys += [(step.lift - rising, 0.0, 0.0), (step.lift, push, rate)]
        keys.append((step.lift + coasting, min(push + SWING.coasting_speed * rate * coasting, SWING.steepest), 0.0))
        keys.append((step.land - SWING.strike_early * swing, -math.radians(shape.strike) * step.strike, 0.0))
        keys.append((step.land + shape.flattening * step.beat, 0.0, 0.0))
    keys.append((max(keys[-1][0], times[-1]) + 1.0, 0.0, 0.0))
    at, pitches, rates = np.array(keys).T
    pitch = curves.hermite(np.maximum.accumulate(at) + 1e-6 * np.arange(len(at)), pitches, rates, times)
    for step in steps:
        first, last = np.searchsorted(times, [step.lift, step.land])
        if step.own and 0 < first < last - 2 and last < len(times):
            own = _from_ends(step.own.pitch, pitch[first], pitch[last], last - first)
            pitch[first:last] += _towards_own(step, pitch[first:last], own)
    return pitch


def _rolled(body: Body, side: str, pitch: Array) -> Array:
    """The ankle (3, N) above a print at the origin, as the foot rocks on its heel or its ball."""
    ankle = np.array(body.joints[f"{side}Foot"])
    pivot = np.where(pitch > 0, vec.column(body.ball(side)), vec.column(body.marks[f"{side}Heel"]))
    return np.asarray(
        pivot + quat.rotate(quat.about(vec.X, pitch), ankle[:, None] - pivot) - (ankle * (1, 0, 1))[:, None]
    )


def _tiptoe(body: Body, side: str, steps: list[Footstep], times: Array, pitch: Array) -> tuple[Array, Array]:
    """Late in a full push-off the ball leaves the ground too: the toes' pitch (N,), and the ball's offset (3, N)."""
    steady = np.array([*(x.leaving.steady for x in steps), 0.0])[np.searchsorted([x.land for x in steps], times)]
    beyond = (pitch - OWN_STEP.tiptoe_from).clip(0)
    angle = steady * OWN_STEP.tiptoe * beyond**2 / (beyond + OWN_STEP.tiptoe_ease)
    _, height, z = body.ball(side)
    ball = vec.column((0.0, height, OWN_STEP.toe_pad * (z - body.marks[f"{side}ToeTip"][2])))  # from the toes' pad
    angle = angle * (f"{side}Toes" in body.roles)
    return angle, np.asarray(quat.rotate(quat.about(vec.X, angle), ball) - ball)


def _swing(body: Body, step: Footstep, times: Array, planted: Array, first: int, last: int) -> Array:
    """The ankle between two samples of `planted`, leaving and arriving at the speed of its roll."""
    start, end, seconds = planted[:, first], planted[:, last], times[last] - times[first]
    leaving = (start - planted[:, max(first - 1, 0)]) * RATE * seconds
    arriving = (planted[:, min(last + 1, len(times) - 1)] - end) * RATE * seconds
    share = (times[first:last] - times[first]) / seconds
    arriving[::2] += _shape(step).arrival * step.strike * (end - start)[::2]
    path = curves.hermite([0, 1], np.c_[start, end], np.c_[leaving, arriving], share)
    if is_stair(step.start, step.end):  # the toes must clear the edge ahead, or the heel the one behind
        late = curves.ramp(share, *(STAIRS.forward_up if step.end.y > step.start.y else STAIRS.forward_down))
        path[::2] += np.outer((end - start)[::2], late - curves.smoothstep(share))
    path[1] = _swing_height(body, step, (start, end), (leaving[1], arriving[1]), share)
    if step.own and first > 0:
        path += _towards_own(step, path, _own_swing(body, step, start, end, last - first))
    along = curves.smoothstep(share)
    path[::2] += np.outer(step.curve, 4 * along * (1 - along))
    return np.asarray(path)


def _own_swing(body: Body, step: Footstep, start: Array, end: Array, count: int) -> Array:
    """The ankle (3, count) on the gait's own path, warped to go between two places (3,)."""
    assert step.own
    along, aside = np.stack([step.own.along, step.own.aside]) @ _bases(count)[0]
    outward = SIGN[step.side] * vec.turn(vec.X, (step.start.yaw + step.end.yaw) / 2)
    path = start[:, None] + np.outer(end - start, along) + np.outer(outward, body.leg * aside)
    path[1] = _from_ends(body.joints[f"{step.side}Foot"][1] + body.leg * step.own.height, start[1], end[1], count)
    return np.asarray(path)


def _swing_height(
    body: Body, step: Footstep, ends: tuple[Array, Array], rates: tuple[float, float], share: Array
) -> Array:
    """The ankle's height through shares of a swing between two places (3,), which it leaves and meets at `rates`."""
    (start, end), (leaving, arriving) = ends, rates
    shape, flat = _shape(step), body.joints[f"{step.side}Foot"][1]
    size = float(np.clip(math.dist(start, end) / (SWING.full_step * body.leg), SWING.least_size, 1))
    # Rolling off its toes hardly raises a heeled foot's ankle, so the knee must lift it.
    lift = SWING.heeled_lift * math.sqrt(body.heeled) * max(SWING.long_foot - body.foot_lever, 0.0) * (1 - step.flight)
    pushed = start[1] + (shape.peak * step.push + lift * min(1.5 * step.push, 1)) * body.leg
    peak = max(pushed, flat + SWING.peak * body.leg * size * time_for(body, step.land - step.lift, STEP.unhurried))
    if is_stair(step.start, step.end):  # the stair gives it all the height that it needs
        peak = start[1] + STAIRS.peak * body.leg
    when = SWING.peak_at + (shape.peak_at + lift - SWING.peak_at) * step.push
    low = end[1] + (peak - end[1]) * (SWING.low + (shape.low - SWING.low) * step.strike)
    heights = [start[1], peak, low, end[1]]
    slopes = [min(leaving, 2.5 * (peak - start[1]) / when), 0, 1.6 * (end[1] - low) / 0.25, min(arriving, 0) / 2]
    return curves.hermite([0, when, 0.75, 1], heights, slopes, share)


def _around_other_foot(body: Body, step: Footstep, other: FootPath, path: Array, where: slice) -> Array:
    """A sideways bulge (3, n) that keeps the swinging ankle off the standing one."""
    outward = SIGN[step.side] * vec.column(vec.turn(vec.X, (step.start.yaw + step.end.yaw) / 2))
    apart = (path - other.ankle[:, where]) * vec.column((1, 0, 1))
    aside = vec.dot(apart, outward)
    passing = vec.length(apart - outward * aside) < SWING.passing * body.leg
    bulge = np.sin(np.linspace(0, np.pi, path.shape[1])) ** 2
    lacking = np.where(passing, (SWING.passing_gap * body.leg - aside) / np.maximum(bulge, 0.6), 0).max(initial=0)
    return np.asarray(outward * bulge * min(lacking, SWING.most_bulge * body.leg))


def _turns(steps: list[Footstep], times: Array) -> Iterator[tuple[Footstep, slice]]:
    """Each step of one foot, with the samples from its lift to the next one's."""
    lifts = np.searchsorted(times, [step.lift for step in steps]).tolist()
    return zip(steps, map(slice, lifts, [*lifts[1:], None]))


def standing_prints(start: Footprint, steps: list[Footstep], times: Array) -> Array:
    """x, z and yaw (3, N) of the foot's print, which changes to the next in mid-swing."""
    prints = np.tile(np.array([[start.x], [start.z], [steps[0].start.yaw if steps else start.yaw]]), len(times))
    for step, during in _turns(steps, times):
        share = curves.ramp(times[during], step.lift + 1 / RATE, step.land - 1 / RATE)
        begin, end = (np.array([[foot.x], [foot.z], [foot.yaw]]) for foot in (step.start, step.end))
        prints[:, during] = begin + (end - begin) * share
    return prints


def _climbed(start: Footprint, steps: list[Footstep], times: Array) -> Array:
    """Height and slope (2, N) under the foot. On stairs it rises before it goes forward, and comes down after."""
    ground = np.tile(np.array([[start.y], [start.slope]]), len(times))
    for step, during in _turns(steps, times):
        share = (times[during] - step.lift) / (step.land - step.lift)
        on_stair = STAIRS.rising if step.end.y > step.start.y else STAIRS.sinking
        early, late = on_stair if is_stair(step.start, step.end) else (0, 1)
        begin, end = (np.array([[foot.y], [foot.slope]]) for foot in (step.start, step.end))
        ground[:, during] = begin + (end - begin) * curves.ramp(share, early, late)
    return ground


def foot_path(
    body: Body,
    side: str,
    start: Footprint,
    steps: list[Footstep],
    times: Array,
    other: FootPath | None,
    terrain: Terrain | None = None,
) -> FootPath:
    """One foot through its own steps. `other` is the foot to swing clear of."""
    x, z, yaw = standing_prints(start, steps, times)
    pitch = _pitch(steps, times) / max(body.foot_lever / SWING.long_foot, 1.0)
    sole = (body.marks["leftToeTip"][2] - body.marks["leftHeel"][2]) / body.leg
    pitch = np.where(pitch < 0, pitch / max(sole / SWING.long_sole, 1.0), pitch)
    pitch = pitch / (1 + body.heeled * np.where(pitch < 0, SWING.heeled_strike, STEP.heeled_roll))
    height, slope = _climbed(start, steps, times)
    toes_down, lifted = _tiptoe(body, side, steps, times, pitch)
    rolled = _rolled(body, side, pitch) + lifted
    planted = vec.stack(x, 0.0, z) + vec.turn(quat.rotate(quat.about(vec.X, -slope), rolled), yaw)
    ankle, toe_bend, clearance = planted.copy(), np.maximum(pitch, 0) - toes_down, np.zeros(len(times))
    for step in steps:
        first, last = np.searchsorted(times, [step.lift, step.land]).clip(0, len(times) - 1)
        if last - first < 3:
            continue
        where, share = slice(first, last), np.linspace(0, 1, last - first, endpoint=False)
        ankle[:, where] = _swing(body, step, times, planted, first, last)
        if other is not None:
            ankle[:, where] += _around_other_foot(body, step, other, ankle[:, where], where)
        toe_bend[where] *= curves.ramp(share, *SWING.toes_straighten)
        # A heel that strikes is still moving, so it stays up until late; a flat foot is set down gently.
        striking, flat = np.minimum(4 * (1 - share), 1), curves.ramp(share, 1, SWING.set_down)
        landing = step.strike * striking + (1 - step.strike) * flat
        usual = SWING.clearance + (OWN_STEP.clearance - SWING.clearance) * step.steady
        usual *= time_for(body, step.land - step.lift, STEP.unhurried) ** 0.5
        clearance[where] = usual * body.leg * np.minimum(5 * share, landing)
    ankle[1] += height
    rotation = quat.from_euler([yaw, pitch - slope], "YX")
    path = FootPath(*(values.astype(np.float32) for values in (ankle, rotation, toe_bend)))
    if steps:
        x, y, z = sole_points(body, side, path)
        path.ankle[1] += _lift(
            clearance - (y - terrain.near(height).heights(x, z) if terrain else y).min(0), clearance > 0
        )
    return path


def _lift(lacking: Array, swinging: Array) -> Array:
    """How far to raise the ankle: smoothly in a swing, and by no more than is lacking on the ground."""
    lacking = lacking.clip(0)
    spread = gaussian_filter1d(maximum_filter1d(lacking * swinging, RATE // 12), RATE / 40)
    inside = curves.ramp(gaussian_filter1d(swinging.astype(float), RATE / 30), 0.5, 1.0)
    return np.asarray(np.maximum(spread * inside, lacking - 0.003))

"""Footprints for any movement of the root: walking, running, turning on the spot and stepping aside."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.locomotion import stairs
from animatricks.core.maths import Array, Vec2, curves, vec
from animatricks.core.model.body import SIDES, SIGN, Body, opposite
from animatricks.core.model.gait import GRAVITY, Gait
from animatricks.core.model.terrain import RISER, Terrain

SHORTEST_BOUT = 0.85  # seconds that two steps need; after a quicker turn the feet catch up
_LANDING = 0.86  # where in each step its foot comes down
_WALK_DUTY, _LEAST_WALK_DUTY, _LEAST_DUTY = 0.595, 0.53, 0.28
_LEAD = 0.84  # a print lies where the pelvis will be this many duties, counted in steps, after it lands
_RUN_LEAD = 0.82
_OPENING = 0.8  # steps of further lead for the foot that opens a side step
_UNHURRIED = 0.6  # steps a second, times √(leg / g): about 125 a minute
_HEEL_UP, _DIP = math.radians(60), 0.01  # as a foot leaves the ground; legs that the hips may come down by then
# A foot in a heel is half way through its roll already, so it rolls less and its steps are shorter.
HEELED_ROLL, _HEELED_STRIDE = 0.6, 0.16  # each is divided by 1 + this, times `Body.heeled`
_TOE_OUT = math.radians(7)
_YAW_RANGE = math.radians(-8), math.radians(85)  # how far one foot may point in towards, and out from, the other


@dataclass(frozen=True)
class Footprint:
    """Where a flat foot's ankle is, seen from above, and which way it points."""

    x: float
    z: float
    yaw: float
    y: float = 0.0  # the ground's height there
    slope: float = 0.0  # radians uphill


@dataclass(frozen=True)
class Footstep:
    side: str
    lift: float
    land: float
    start: Footprint
    end: Footprint
    beat: float  # seconds from one landing to the other foot's
    push: float  # 0 to 1: how much the foot rolls off its toes
    strike: float  # 0 to 1: how much it lands on its heel
    flight: float  # 0 walking to 1 running
    curve: Vec2  # how far its way lies from straight at the middle, so that it goes round a corner with the body


@dataclass(frozen=True, eq=False)
class StepSequence:
    """The root, evenly sampled, from one standstill to the next."""

    times: Array
    root: Array  # (3, N)
    heading: Array  # (N,) unwrapped
    gait: Gait | None
    stride_scale: float
    seated: bool  # the feet shuffle, and stay out from under the hips
    terrain: Terrain | None = None
    earlier_gait: Gait | None = None  # of a run that it may still be coming out of


def local_velocity(times: Array, root: Array, heading: Array) -> Array:
    """(3, N) in the root's own frame."""
    return vec.turn(np.gradient(root, times, axis=1), -heading)


def home_print(body: Body, side: str, x: float, z: float, heading: float, walking: float = 0.0) -> Footprint:
    """Where a foot stands beside the root. Feet come nearer the midline as `walking` goes from 0 to 1."""
    half_width = max(abs(body.joints[f"{side}UpperLeg"][0]), 0.1 * body.leg) * (1.18 - 0.42 * walking)
    aside = SIGN[side] * half_width
    return Footprint(x + aside * math.cos(heading), z - aside * math.sin(heading), heading + SIGN[side] * _TOE_OUT)


def grounded(terrain: Terrain | None, body: Body, foot: Footprint, free: bool = False) -> Footprint:
    """The print on the ground. One that is `free` moves to where the foot fits."""
    if terrain is None:
        return foot
    shift, y, slope = stairs.foothold(terrain, body, foot.x, foot.z, foot.yaw, free)
    return Footprint(foot.x + shift * math.sin(foot.yaw), foot.z + shift * math.cos(foot.yaw), foot.yaw, y, slope)


def is_stair(start: Footprint, end: Footprint) -> bool:
    """Whether more of the rise or fall between two prints is in steps than the slope under them explains."""
    run = math.hypot(end.x - start.x, end.z - start.z)
    return abs(end.y - start.y) - run * math.tan(max(abs(start.slope), abs(end.slope))) > 2 * RISER[0]


def _usual_stride(speed: Array) -> Array:
    """In legs, at v / √(g · leg); fitted to walks and runs."""
    return np.asarray(2.35 * np.maximum(speed, 1e-3) ** 0.43)


def _cadence(body: Body, bout: StepSequence, velocity: Array) -> Array:
    """Steps a second. By distance alone, starts and stops would be slow lunges, so there is a floor."""
    if bout.seated:
        return np.clip(vec.length(velocity) / (0.11 * body.leg), 2.6, 3.8)
    forward = np.maximum(velocity[2], 0)
    speed, gait = forward / math.sqrt(GRAVITY * body.leg), bout.gait
    stride = _usual_stride(speed) * bout.stride_scale / (1 + _HEELED_STRIDE * body.heeled)
    stride = stride * np.interp(body.foot_lever, (0.0, 0.14), (0.82, 1.0))  # a short foot adds little to the reach
    if gait is not None and gait.strides.all():
        stride = stride * np.interp(speed, gait.speeds, gait.strides / _usual_stride(gait.speeds))
    walking = 2 * forward / (stride * body.leg)
    brisk = 2.3 * math.sqrt(0.82 / body.leg)
    turning = np.abs(np.gradient(bout.heading, bout.times)) / math.radians(50)
    shuffling = np.abs(velocity[0]) / (0.13 * body.leg) + np.maximum(-velocity[2], 0) / (0.4 * body.leg)
    floor = max(0.9 * min(walking.max(), brisk), 0.55 * brisk)
    # A turn that is faster than a brisk cadence allows gets quick steps, and not crossed legs.
    hurried = np.minimum(turning / 1.5, 2.2 * brisk)
    return np.asarray(np.max([walking, hurried, np.maximum(turning, shuffling).clip(floor, max(floor, brisk))], axis=0))


def _beside(body: Body, side: str, wanted: Footprint, other: Footprint) -> Footprint:
    """The nearest print to `wanted` that neither crosses the other foot nor twists too far from it."""
    sign = SIGN[side]
    yaw = other.yaw + sign * float(np.clip(sign * (wanted.yaw - other.yaw), *_YAW_RANGE))
    dx, dz, way = wanted.x - other.x, wanted.z - other.z, (yaw + other.yaw) / 2
    # A long step round a corner may cross the way that the other foot still points, or it would land far off the path.
    way += (wanted.yaw - way) * float(curves.ramp(math.hypot(dx, dz), 0.4 * body.leg, 0.65 * body.leg))
    across, along = math.cos(way), math.sin(way)
    near = curves.ramp(abs(dx * along + dz * across), 0.55 * body.leg, 0.3 * body.leg)
    lacking = sign * max(0.0, body.leg * (0.06 + 0.11 * float(near)) - sign * (dx * across - dz * along))
    return Footprint(wanted.x + lacking * across, wanted.z - lacking * along, yaw)


def _apart(one: Footprint, other: Footprint) -> float:
    """Metres, counting a radian as the length of a foot."""
    return math.hypot(one.x - other.x, one.z - other.z) + 0.2 * abs(one.yaw - other.yaw)


def _curve(start: Footprint, end: Footprint, passing: Footprint, leg: float) -> Vec2:
    """The sideways offset from the straight line that takes a long step over `passing`."""
    dx, dz = end.x - start.x, end.z - start.z
    length = max(math.hypot(dx, dz), 1e-6)
    aside = ((passing.x - start.x) * dz - (passing.z - start.z) * dx) / length
    aside = float(np.clip(aside, -0.3 * leg, 0.3 * leg) * curves.ramp(length, 0.4 * leg, 0.8 * leg))
    return aside * dz / length, -aside * dx / length


def _trailing(body: Body) -> float:
    """Legs behind the pelvis at which a foot leaves the ground, at the latest. A short foot lifts its ankle less."""
    lever, height = body.foot_lever, (body.joints["leftFoot"][1] - body.ball("left")[1]) / body.leg
    heel_up = _HEEL_UP / (1 + HEELED_ROLL * body.heeled)
    sine, fall = math.sin(heel_up), 1 - math.cos(heel_up)
    rise, advance = max(lever * sine - height * fall, 0.0), lever * fall + height * sine
    return float(np.clip(advance + math.sqrt(max(1 - (1 - rise - _DIP) ** 2, 0.0)), 0.56 - 0.1 * body.heeled, 0.64))


def _steps(
    body: Body, bout: StepSequence, beats: Array, speed: Array, first: str, prints: dict[str, Footprint], taken: int = 0
) -> tuple[list[Footstep], float]:
    """A step for each whole number of `beats` but the first so many `taken`, and how awkward they are."""
    count, prints, steps, awkwardness = round(beats[-1]), dict(prints), [], 0.0
    table = np.stack([bout.times, bout.root[0], bout.root[2], bout.heading, speed])
    travelled = np.r_[0, (vec.length(np.diff(bout.root)) + 1e-9).cumsum()]

    def at(beat: float) -> list[float]:
        return list(curves.interpolate(beats, table, np.array(beat)).tolist())

    def ahead(foot: Footprint, beat: float) -> float:
        _, x, z, heading, _ = at(beat)
        return ((foot.x - x) * math.sin(heading) + (foot.z - z) * math.cos(heading)) / body.leg

    run = next((gait for gait in (bout.gait, bout.earlier_gait) if gait is not None and gait.duties.min() < 0.5), None)
    is_run = run is not None
    trailing, longest_swing = _trailing(body), 2 * (1 - (_LEAST_DUTY if is_run else _LEAST_WALK_DUTY))
    for index in range(taken, count):
        side, land = first if index % 2 == 0 else opposite(first), index + _LANDING
        pace, on_mark = at(index + 0.4)[4], index >= count - 2
        flight = float(curves.ramp(pace, 0.62, 0.9)) * is_run
        running = 0.0 if run is None else max(float(np.interp(pace, run.speeds, run.duties)), _LEAST_DUTY)
        duty = _WALK_DUTY + flight * (running - _WALK_DUTY)
        lead = (1.5 if pace > 0 else -0.1) if bout.seated else (_LEAD + (_RUN_LEAD - _LEAD) * flight) * duty
        # Speeding up, the pelvis covers most of a stance's ground late, and would leave the foot too far behind.
        landed, left = np.interp([land, land + 2 * duty], beats, travelled)
        by_ground = float(np.interp(landed + lead / (2 * duty) * (left - landed), travelled, beats)) - land
        lead += max(by_ground - lead, 0.0) * float(curves.ramp(at(land)[4], 0.1, 0.2)) * (not bout.seated)
        # Going sideways, the foot on that side opens the way and the other closes up.
        before, after = (home_print(body, side, *at(land + shift)[1:4]) for shift in (-0.3, 0.3))
        way = math.atan2(after.x - before.x, after.z - before.z) - at(land)[3]
        opening = _OPENING * max(0.0, SIGN[side] * math.sin(way)) ** 3 * (not bout.seated)
        # A walk that sets off with a turn is soon at full pace, and a foot put so far along it would be a lunge.
        lead += opening * float(curves.ramp(max(pace, at(land + lead + opening)[4]), 0.15, 0.05))
        _, x, z, heading, later_pace = at(count if on_mark else land + lead)
        wanted = home_print(
            body, side, x, z, heading, 0.0 if bout.seated else float(curves.ramp(later_pace, 0.0, 0.35))
        )
        allowed = _beside(body, side, wanted, prints[opposite(side)])
        awkwardness += _apart(wanted, allowed) * (3 if on_mark else 1)
        terrain = bout.terrain and bout.terrain.near(float(np.interp(land + lead, beats, bout.root[1])))
        start, end = prints[side], grounded(terrain, body, wanted if on_mark else allowed, free=True)
        lift = max(land - 2 * (1 - duty), 0.05)
        if -ahead(start, lift) > trailing:  # the hips would dive to reach a foot so far behind
            sooner = np.linspace(max(min(land - longest_swing, lift), 0.05), lift, 5)
            lift = float(np.interp(trailing, np.maximum.accumulate([-ahead(start, x) for x in sooner]), sooner))
        push = float(np.clip(-ahead(start, lift) / 0.5, 0.15, 1))
        strike = float(np.clip((ahead(end, land) - 0.08) / (0.3 - 0.15 * flight), 0, 1))
        lunge = max(ahead(end, land) - 0.46, -ahead(start, lift) - trailing - 0.02, 0.0) * (1 - flight)
        awkwardness += 4 * body.leg * lunge
        if bout.seated:
            push = strike = 0.15
        if is_stair(start, end):
            push, strike = 0.45 if end.y > start.y else 0.6, 0.0
        if _apart(start, end) > 0.02:
            _, x, z, heading, _ = at(land + lead - 1)
            curve = _curve(start, end, home_print(body, side, x, z, heading, 1.0), body.leg)
            beat = at(index + 1)[0] - at(index)[0]
            steps.append(Footstep(side, at(lift)[0], at(land)[0], start, end, beat, push, strike, flight, curve))
            prints[side] = end
    return steps, awkwardness


def _in_lap(prints: dict[str, Footprint], heading: float) -> dict[str, Footprint]:
    laps = {side: round((heading - prints[side].yaw) / math.tau) * math.tau for side in SIDES}
    return {side: replace(foot, yaw=foot.yaw + laps[side]) for side, foot in prints.items()}


def plan_steps(body: Body, bout: StepSequence, prints: dict[str, Footprint]) -> tuple[list[Footstep], Array]:
    """The steps that take the feet from `prints` to their places at the bout's end, and the gait's phase (N,)."""
    prints = _in_lap(prints, bout.heading[0])
    x, _, z = vec.as_tuple(bout.root[:, -1])
    if np.ptp(bout.root, axis=1).max() < 0.1 and all(
        _apart(prints[side], home_print(body, side, x, z, float(bout.heading[-1]))) < 0.075 * body.leg for side in SIDES
    ):
        return [], np.zeros(len(bout.times))

    velocity = local_velocity(bout.times, bout.root, bout.heading)
    speed = np.maximum(velocity[2], 0) / math.sqrt(GRAVITY * body.leg)
    cadence = _cadence(body, bout, velocity)
    beats = np.r_[0, ((cadence[1:] + cadence[:-1]) / 2 * np.diff(bout.times)).cumsum()]
    fixed = 0.0
    if bout.terrain is not None:
        beats, fixed = stairs.on_treads(bout.terrain, body, bout.root, beats, (_LANDING + _LEAD * _WALK_DUTY) % 1)
    fewest = max(2, math.ceil(beats[-1] - 0.3))
    options = []
    # In a short walk, one more step is a much quicker cadence.
    quickest = max(float(cadence.max()), _UNHURRIED * math.sqrt(GRAVITY / body.leg))
    hurry = float(cadence.max() / quickest / beats[-1]) * (0.3 < speed.max() < 0.62)
    for count in (fewest, fewest + 1):
        for first in SIDES:
            scaled = np.where(beats < fixed, beats, fixed + (beats - fixed) * (count - fixed) / (beats[-1] - fixed))
            steps, awkwardness = _steps(body, bout, scaled, speed, first, prints)
            phase = (scaled - _LANDING) / 2 + (0.0 if first == "left" else 0.5)
            awkwardness += body.leg * (count - fewest) * (0.2 + 4 * max(count * hurry - 1, 0.0))
            options.append((awkwardness, steps, phase))
    _, steps, phase = min(options, key=lambda option: round(option[0], 3))
    return steps, phase


def plan_further_steps(
    body: Body, bout: StepSequence, prints: dict[str, Footprint], phase: Array, in_the_air: list[Footstep]
) -> tuple[list[Footstep], Array]:
    """As `plan_steps`, from mid-stride. The `phase` (N,) stands until the feet `in_the_air` are on their `prints`."""
    velocity = local_velocity(bout.times, bout.root, bout.heading)
    speed = np.maximum(velocity[2], 0) / math.sqrt(GRAVITY * body.leg)
    down = int(np.searchsorted(bout.times, max((step.land for step in in_the_air), default=0.0)))
    old = np.maximum.accumulate(2 * phase[: down + 1] + _LANDING)  # the left foot's steps are the even ones
    taken = math.floor(old[-1] - _LANDING + 0.5) + 1
    if in_the_air and SIDES[taken % 2] == in_the_air[-1].side:
        taken += 1
    cadence = _cadence(body, bout, velocity)[down:]
    beats = np.r_[0, ((cadence[1:] + cadence[:-1]) / 2 * np.diff(bout.times[down:])).cumsum()]
    fixed = 0.0
    if bout.terrain is not None:
        over_print = (_LANDING + _LEAD * _WALK_DUTY - old[-1]) % 1
        beats, fixed = stairs.on_treads(bout.terrain, body, bout.root[:, down:], beats, over_print)
    fewest, options = max(taken + 2, math.ceil(old[-1] + beats[-1] - 0.3)), []
    for count in (fewest, fewest + 1):
        stretch = (count - old[-1] - fixed) / (beats[-1] - fixed)
        scaled = np.r_[old[:-1], old[-1] + np.where(beats < fixed, beats, fixed + (beats - fixed) * stretch)]
        steps, awkwardness = _steps(body, bout, scaled, speed, "left", _in_lap(prints, bout.heading[0]), taken)
        options.append((awkwardness + body.leg * abs(math.log(stretch)), steps, (scaled - _LANDING) / 2))
    _, steps, phase = min(options, key=lambda option: round(option[0], 3))
    return steps, phase

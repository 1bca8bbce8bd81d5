"""Footprints for any movement of the root: walking, running, turning on the spot and stepping aside."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from animatricks.animation.clips import NOMINAL_LEG, Footwork, usual_stride
from animatricks.animation.locomotion import stairs
from animatricks.animation.locomotion.profiles import CADENCE, COSTS, OWN_STEP, STAIRS, STEP
from animatricks.animation.locomotion.walker import Walker
from animatricks.core.maths import Array, Vec2, curves, vec
from animatricks.core.model.body import SIDES, SIGN, Body, opposite
from animatricks.core.model.gait import GRAVITY, Gait
from animatricks.core.model.terrain import RISER, Terrain

SHORTEST_BOUT = 0.85  # seconds that two steps need; after a quicker turn the feet catch up
_OVER_PRINT = STEP.landing + STEP.walk_lead * STEP.walk_duty  # beats into a step, with the pelvis over its print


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
    own: Footwork | None = field(default=None, compare=False)  # the gait's legs
    steady: float = 0.0  # 0 to 1: how far it follows those. First and last steps, sharp turns and stairs do not
    foreseen: Footstep | None = field(default=None, compare=False)  # what it replaces, whose heel was already rising

    @property
    def leaving(self) -> Footstep:
        """The step whose push-off it has."""
        return self.foreseen or self


@dataclass(frozen=True, eq=False)
class StepSequence:
    """The root, evenly sampled, from one standstill to the next."""

    times: Array
    root: Array  # (3, N)
    heading: Array  # (N,) unwrapped
    gait: Gait | None
    walker: Walker
    stride_scale: float
    seated: bool  # the feet shuffle, and stay out from under the hips
    terrain: Terrain | None = None
    earlier_gait: Gait | None = None  # of a run that it may still be coming out of
    stagger: float = 0.0  # legs by which the left foot ends ahead of the right
    sits: bool = False  # then neither foot is drawn back, which would lower its thigh into the seat's edge


def local_velocity(times: Array, root: Array, heading: Array) -> Array:
    """(3, N) in the root's own frame."""
    return vec.turn(np.gradient(root, times, axis=1), -heading)


def _ramp_in_legs(metres: float, ends: tuple[float, float], leg: float) -> float:
    return float(curves.ramp(metres, ends[0] * leg, ends[1] * leg))


def home_print(body: Body, side: str, x: float, z: float, heading: float, walking: float = 0.0) -> Footprint:
    """Where a foot stands beside the root. Feet come nearer the midline as `walking` goes from 0 to 1."""
    hip = max(abs(body.joints[f"{side}UpperLeg"][0]), STEP.least_hip_width * body.leg)
    aside = SIGN[side] * hip * (STEP.standing_width - STEP.narrowing * walking)
    return Footprint(x + aside * math.cos(heading), z - aside * math.sin(heading), heading + SIGN[side] * STEP.toe_out)


def _moved_ahead(foot: Footprint, metres: float, heading: float) -> Footprint:
    return replace(foot, x=foot.x + metres * math.sin(heading), z=foot.z + metres * math.cos(heading))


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


def _runs(gait: Gait | None) -> bool:
    return gait is not None and bool(gait.duties.min() < 0.5)


def _stride(body: Body, bout: StepSequence, times: Array, speed: Array) -> Array:
    """In legs, at Froude speeds."""
    stride = usual_stride(speed) * bout.walker.strides(bout.gait, times, speed) * bout.stride_scale
    if bout.gait is not None and bout.gait.space and not _runs(bout.gait):
        # Whoever hurries lengthens a short stride, since a walk's cadence can rise only so far.
        needed = np.minimum(2 * speed / CADENCE.scurrying, CADENCE.hurrying_stride * usual_stride(speed))
        stride = stride + (needed - stride).clip(0) * np.interp(speed, CADENCE.hurrying_speeds, (0, 1, 1, 0))
    stride = stride * np.interp(body.foot_lever, CADENCE.foot_levers, CADENCE.lever_strides)
    return np.asarray(stride / (1 + CADENCE.heeled_stride * body.heeled))


def _cadence(body: Body, bout: StepSequence, velocity: Array) -> Array:
    """Steps a second. By distance alone, starts and stops would be slow lunges, so there is a floor."""
    if bout.seated:
        return np.clip(vec.length(velocity) / (CADENCE.seated_step * body.leg), *CADENCE.seated)
    forward = np.maximum(velocity[2], 0)
    stride = _stride(body, bout, bout.times, forward / math.sqrt(GRAVITY * body.leg))
    walking = 2 * forward / (stride * body.leg)
    brisk = CADENCE.brisk * math.sqrt(NOMINAL_LEG / body.leg)
    turning = np.abs(np.gradient(bout.heading, bout.times)) / CADENCE.turn_step
    aside, back = np.abs(velocity[0]), np.maximum(-velocity[2], 0)
    shuffling = aside / (CADENCE.side_step * body.leg) + back / (CADENCE.back_step * body.leg)
    floor = max(CADENCE.least_of_cruise * min(walking.max(), brisk), CADENCE.slowest * brisk)
    if _runs(bout.gait):  # a run gathers and loses pace with quick steps
        under_way = curves.ramp(forward / math.sqrt(GRAVITY * body.leg), *CADENCE.run_speeds)
        walking = np.maximum(walking, floor + (CADENCE.least_of_run * walking.max() - floor) * under_way)
    # A turn that is faster than a brisk cadence allows gets quick steps, and not crossed legs.
    hurried = np.minimum(turning / CADENCE.hurried_turn_step, CADENCE.quickest * brisk)
    walking = np.maximum(walking, _closing_cadence(body, bout))
    manoeuvring = np.maximum(hurried, np.maximum(turning, shuffling).clip(floor, max(floor, brisk)))
    return np.asarray(np.maximum(walking, _evened(bout.times, manoeuvring, forward / math.sqrt(GRAVITY * body.leg))))


def _closing_cadence(body: Body, bout: StepSequence) -> Array:
    """The least (N,) with which the first foot on the mark lands after the mark has come within its reach."""
    left = np.r_[vec.length(np.diff(bout.root))[::-1].cumsum()[::-1], 0.0]
    is_near = left < CADENCE.closing_reach * body.leg
    cadence = (2 - STEP.landing) / max(float(np.ptp(bout.times[is_near])), 1e-3)
    return np.asarray(is_near * min(cadence, CADENCE.unhurried * math.sqrt(GRAVITY / body.leg)))


def _evened(times: Array, cadence: Array, speed: Array) -> Array:
    """A turn's steps share its haste. They stay quick as a walk sets off, or the last would be left far behind."""
    interval = (times[-1] - times[0]) / (len(times) - 1)
    count = max(round(CADENCE.lingering / interval), 1)
    recent = maximum_filter1d(cadence, count, origin=(count - 1) // 2, mode="nearest")
    before = np.interp(times - CADENCE.lingering, times, speed)
    setting_off = curves.ramp(speed - before, *CADENCE.gathering) * curves.ramp(before, *CADENCE.from_rest)
    cadence = cadence + (recent - cadence) * setting_off
    blur = float(np.interp(speed.max(), CADENCE.gathering, CADENCE.blurs))
    return np.asarray(gaussian_filter1d(cadence, blur / interval, mode="nearest"))


def _beside(body: Body, side: str, wanted: Footprint, other: Footprint) -> Footprint:
    """The nearest print to `wanted` that neither crosses the other foot nor twists too far from it."""
    sign = SIGN[side]
    yaw = other.yaw + sign * float(np.clip(sign * (wanted.yaw - other.yaw), *STEP.yaw_range))
    dx, dz, way = wanted.x - other.x, wanted.z - other.z, (yaw + other.yaw) / 2
    # A long step round a corner may cross the way that the other foot still points, or it would land far off the path.
    way += (wanted.yaw - way) * _ramp_in_legs(math.hypot(dx, dz), STEP.crossing, body.leg)
    across, along = math.cos(way), math.sin(way)
    near = _ramp_in_legs(abs(dx * along + dz * across), STEP.abreast, body.leg)
    gap = body.leg * (STEP.least_gap + STEP.abreast_gap * near)
    lacking = sign * max(0.0, gap - sign * (dx * across - dz * along))
    return Footprint(wanted.x + lacking * across, wanted.z - lacking * along, yaw)


def _apart(one: Footprint, other: Footprint) -> float:
    """Metres, counting a radian as the length of a foot."""
    return math.hypot(one.x - other.x, one.z - other.z) + COSTS.yaw * abs(one.yaw - other.yaw)


def _curve(start: Footprint, end: Footprint, passing: Footprint, leg: float) -> Vec2:
    """The sideways offset from the straight line that takes a long step over `passing`."""
    dx, dz = end.x - start.x, end.z - start.z
    length = max(math.hypot(dx, dz), 1e-6)
    aside = ((passing.x - start.x) * dz - (passing.z - start.z) * dx) / length
    most = STEP.most_curve * leg
    aside = float(np.clip(aside, -most, most)) * _ramp_in_legs(length, STEP.curving, leg)
    return aside * dz / length, -aside * dx / length


def _trailing(body: Body) -> float:
    """Legs behind the pelvis at which a foot leaves the ground, at the latest. A short foot lifts its ankle less."""
    lever, height = body.foot_lever, (body.joints["leftFoot"][1] - body.ball("left")[1]) / body.leg
    heel_up = STEP.heel_up / (1 + STEP.heeled_roll * body.heeled)
    sine, fall = math.sin(heel_up), 1 - math.cos(heel_up)
    rise, advance = max(lever * sine - height * fall, 0.0), lever * fall + height * sine
    behind = advance + math.sqrt(max(1 - (1 - rise - STEP.hip_dip) ** 2, 0.0))
    return float(np.clip(behind, STEP.least_trailing - STEP.heeled_trailing * body.heeled, STEP.most_trailing))


class _Course:
    """The root along a bout, looked up by beat: the number of steps since the bout began."""

    def __init__(self, body: Body, bout: StepSequence, beats: Array, speed: Array) -> None:
        self.body, self.seated, self._beats = body, bout.seated, beats
        self._table = np.stack([bout.times, bout.root[0], bout.root[2], bout.heading, speed])
        self._travelled = np.r_[0, (vec.length(np.diff(bout.root)) + 1e-9).cumsum()]

    def at(self, beat: float) -> _RootSample:
        return _RootSample(*curves.interpolate(self._beats, self._table, np.array(beat)).tolist())

    def home(self, side: str, beat: float, walking: float = 0.0) -> Footprint:
        root = self.at(beat)
        return home_print(self.body, side, root.x, root.z, root.heading, walking)

    def ahead(self, foot: Footprint, beat: float) -> float:
        """Legs by which a print is ahead of the root."""
        _, x, z, heading, _ = self.at(beat)
        return ((foot.x - x) * math.sin(heading) + (foot.z - z) * math.cos(heading)) / self.body.leg

    def from_hip(self, side: str, foot: Footprint, beat: float) -> float:
        """Legs from a print to where that foot would stand, seen from above."""
        home = self.home(side, beat)
        return math.hypot(foot.x - home.x, foot.z - home.z) / self.body.leg

    def lead(self, side: str, land: float, pace: float, share: float, duty: float) -> float:
        """Beats from a foot's landing until the root is over its print: `share` times the duty, at an even pace."""
        if self.seated:
            return STEP.seated_lead if pace > 0 else STEP.seated_back_lead
        lead, landing = share * duty, self.at(land)
        # Speeding up, the pelvis covers most of a stance's ground late, and would leave the foot too far behind.
        landed, left = np.interp([land, land + 2 * duty], self._beats, self._travelled)
        ground = min(lead / (2 * duty) * (left - landed), STEP.most_catch_up * self.body.leg)
        by_ground = float(np.interp(landed + ground, self._travelled, self._beats)) - land
        lead += max(by_ground - lead, 0.0) * float(curves.ramp(landing.pace, *STEP.catch_up_speeds))
        # Going sideways, the foot on that side opens the way and the other closes up.
        before, after = (self.home(side, land + shift) for shift in (-0.3, 0.3))
        way = math.atan2(after.x - before.x, after.z - before.z) - landing.heading
        opening = STEP.opening_lead * max(0.0, SIGN[side] * math.sin(way)) ** 3
        # A walk that sets off with a turn is soon at full pace, and a foot put so far along it would be a lunge.
        fastest = max(pace, self.at(land + lead + opening).pace)
        return lead + opening * float(curves.ramp(fastest, *STEP.opening_speeds))

    def lift(self, foot: Footprint, land: float, duty: float, least_duty: float, trailing: float) -> float:
        """The beat at which a foot leaves its print: early, if the hips would dive to reach it so far behind."""
        lift = max(land - 2 * (1 - duty), STEP.first_lift)
        if -self.ahead(foot, lift) <= trailing:
            return lift
        sooner = np.linspace(max(min(land - 2 * (1 - least_duty), lift), STEP.first_lift), lift, 5)
        return float(np.interp(trailing, np.maximum.accumulate([-self.ahead(foot, x) for x in sooner]), sooner))


class _RootSample(NamedTuple):
    time: float
    x: float
    z: float
    heading: float
    pace: float  # a Froude speed


def _roll(behind: float, ahead: float, length: float, flight: float) -> tuple[float, float]:
    """A step's push and strike, from the legs by which it leaves behind the pelvis, lands ahead of it, and travels."""
    least = float(np.interp(length, STEP.peeling_lengths, STEP.least_pushes))  # or a long one would be stiff-kneed
    strike = (ahead - STEP.strike_from) / (STEP.strike_range - STEP.run_strike_range * flight)
    return float(np.clip(behind / STEP.full_push, least, 1)), float(np.clip(strike, 0, 1))


def time_for(body: Body, seconds: float, usual: float) -> float:
    """The share of a move that fits in so many seconds, at the acceleration that it has in the `usual` ones."""
    return min(seconds / (usual * math.sqrt(body.leg / NOMINAL_LEG)), 1.0) ** 2


def _steadiness(body: Body, bout: StepSequence, beats: Array, speed: Array, times: Array, paces: Array) -> Array:
    """How far each step, at these times and Froude speeds, is a whole stride ahead on fairly level ground."""
    index = np.arange(len(times))
    before, after = (curves.interpolate(beats, np.r_[bout.root, bout.heading[None]], index + x) for x in (-0.6, 1.4))
    _, up, ahead = vec.turn((after - before)[:3], -(before[3] + after[3]) / 2)
    steady = curves.ramp(ahead / (body.leg * _stride(body, bout, times, paces)), *OWN_STEP.lengths)
    steady *= curves.ramp(paces, *OWN_STEP.speeds) * curves.ramp(np.abs(after[3] - before[3]), *OWN_STEP.turns)
    lifting, landing = (np.interp(index + x, beats, speed) + 1e-6 for x in (0.0, STEP.landing))
    steady *= curves.ramp(np.minimum(lifting / landing, landing / lifting), *OWN_STEP.evenness)
    steady *= curves.ramp(np.abs(up) / ahead.clip(1e-3), *OWN_STEP.climbs)
    return np.asarray(steady * (index > 0) * (index < len(times) - 1) * (not bout.seated))


def _on_own_track(body: Body, side: str, foot: Footprint, root: _RootSample, own: Footwork, steady: float) -> Footprint:
    """A print beside the root, moved towards the gait's own width and toe-out."""
    wider = max(abs(body.joints[f"{side}UpperLeg"][0]) - OWN_STEP.nominal_hip * body.leg, 0.0)
    aside = SIGN[side] * ((own.width + OWN_STEP.clothed) * body.leg + OWN_STEP.track * wider)
    x, z = root.x + aside * math.cos(root.heading), root.z - aside * math.sin(root.heading)
    yaw = root.heading + SIGN[side] * own.toe_out
    return Footprint(*(old + (new - old) * steady for old, new in ((foot.x, x), (foot.z, z), (foot.yaw, yaw))))


def _steps(
    body: Body, bout: StepSequence, beats: Array, speed: Array, first: str, prints: dict[str, Footprint], taken: int = 0
) -> tuple[list[Footstep], float]:
    """A step for each whole number of `beats` but the first so many `taken`, and how awkward they are."""
    count, prints, steps, awkwardness = round(beats[-1]), dict(prints), [], 0.0
    course, trailing = _Course(body, bout, beats, speed), _trailing(body)
    run = next(filter(_runs, (bout.gait, bout.earlier_gait)), None)
    least_duty = STEP.least_walk_duty if run is None else STEP.least_run_duty
    times, paces = curves.interpolate(beats, np.stack([bout.times, speed]), np.arange(count) + 0.4)
    legs = bout.walker.steps(bout.gait, times, paces)
    steadiness = _steadiness(body, bout, beats, speed, times, paces) if legs else np.zeros(count)
    for index in range(taken, count):
        side, land = first if index % 2 == 0 else opposite(first), index + STEP.landing
        pace, on_mark = course.at(index + 0.4).pace, index >= count - 2
        flight = 0.0 if run is None else float(curves.ramp(pace, *STEP.running_speeds))
        running = 0.0 if run is None else max(float(np.interp(pace, run.speeds, run.duties)), least_duty)
        duty = STEP.walk_duty + flight * (running - STEP.walk_duty)
        lead = STEP.walk_lead + (STEP.run_lead - STEP.walk_lead) * flight
        # A run's legs are no use at a walking pace, nor a walk's in what is left of a run.
        steady = float(steadiness[index]) * (flight if run is bout.gait else 1 - flight)
        own = legs.footwork(index, side) if legs and steady else None
        if own:
            land += 2 * own.landing * steady * (not on_mark)
            lead += (2 * own.lead - lead) * steady
            duty += (own.duty - duty) * steady

        over_print = land + course.lead(side, land, pace, lead, duty)
        root = course.at(count if on_mark else over_print)
        walking = 0.0 if bout.seated else float(curves.ramp(root.pace, *STEP.narrowing_speeds))
        wanted = home_print(body, side, root.x, root.z, root.heading, walking)
        wanted = _on_own_track(body, side, wanted, root, own, steady) if own and not on_mark else wanted
        staggered = (SIGN[side] * bout.stagger + bout.sits * abs(bout.stagger)) / 2
        wanted = _moved_ahead(wanted, on_mark * staggered * body.leg, root.heading)
        allowed = _beside(body, side, wanted, prints[opposite(side)])
        awkwardness += _apart(wanted, allowed) * (COSTS.on_mark if on_mark else 1)
        terrain = bout.terrain and bout.terrain.near(float(np.interp(over_print, beats, bout.root[1])))
        start, end = prints[side], grounded(terrain, body, wanted if on_mark else allowed, free=True)

        lift = course.lift(start, land, duty, min(least_duty, duty), trailing)
        behind, ahead = -course.ahead(start, lift), course.ahead(end, land)
        # In a turn, a foot overreaches sideways too.
        reach, left = course.from_hip(side, end, land), course.from_hip(side, start, lift)
        lunge = max(reach - COSTS.lunge_ahead, left - trailing - COSTS.lunge_behind, 0.0) * (1 - flight)
        lunge *= 1 + lunge / COSTS.deep_lunge  # the hips dive ever faster
        as_captured = steady * (count > 3)  # the one whole stride of three steps goes from rest to the mark
        awkwardness += COSTS.lunge * body.leg * lunge * (1 - COSTS.own_lunge * as_captured)
        length = math.hypot(end.x - start.x, end.z - start.z) / body.leg
        push, strike = (STEP.seated_roll, STEP.seated_roll) if bout.seated else _roll(behind, ahead, length, flight)
        if is_stair(start, end):
            push, strike = STAIRS.push_up if end.y > start.y else STAIRS.push_down, 0.0
            steady = 0.0
        if _apart(start, end) > CADENCE.least_step:
            curve = _curve(start, end, course.home(side, over_print - 1, walking=1.0), body.leg)
            lifts, lands, begins, ends = (course.at(beat).time for beat in (lift, land, index, index + 1))
            # The quick steps that end a run, or make a hurried turn, have no time for a whole roll.
            push *= time_for(body, lands - lifts, STEP.whole_roll if run else STEP.unhurried)
            push, strike = push + (1 - push) * steady, strike + (1 - strike) * steady
            steps.append(
                Footstep(side, lifts, lands, start, end, ends - begins, push, strike, flight, curve, own, steady)
            )
            prints[side] = end
    return steps, awkwardness


def _in_lap(prints: dict[str, Footprint], heading: float) -> dict[str, Footprint]:
    laps = {side: round((heading - prints[side].yaw) / math.tau) * math.tau for side in SIDES}
    return {side: replace(foot, yaw=foot.yaw + laps[side]) for side, foot in prints.items()}


def _is_wrong_footed(bout: StepSequence, phase: Array) -> bool:
    """Whether setting off, unseen, with the other foot would have it nearer its own phase as the shot opens."""
    if (opening := bout.walker.performer.opening_phase) is None:
        return False
    time, wanted = opening
    is_under_way = bout.times[0] + SHORTEST_BOUT < time < bout.times[-1]
    return bool(is_under_way and math.cos(math.tau * (np.interp(time, bout.times, phase) - wanted)) < 0)


def plan_steps(body: Body, bout: StepSequence, prints: dict[str, Footprint]) -> tuple[list[Footstep], Array]:
    """The steps that take the feet from `prints` to their places at the bout's end, and the gait's phase (N,)."""
    prints = _in_lap(prints, bout.heading[0])
    x, _, z = vec.as_tuple(bout.root[:, -1])
    errors = (_apart(prints[side], home_print(body, side, x, z, float(bout.heading[-1]))) for side in SIDES)
    if np.ptp(bout.root, axis=1).max() < CADENCE.still_travel and max(errors) < CADENCE.still_error * body.leg:
        return [], np.zeros(len(bout.times))

    velocity = local_velocity(bout.times, bout.root, bout.heading)
    speed = np.maximum(velocity[2], 0) / math.sqrt(GRAVITY * body.leg)
    cadence = _cadence(body, bout, velocity)
    beats = np.r_[0, ((cadence[1:] + cadence[:-1]) / 2 * np.diff(bout.times)).cumsum()]
    fixed = 0.0
    if bout.terrain is not None:
        beats, fixed = stairs.on_treads(bout.terrain, body, bout.root, beats, _OVER_PRINT % 1)
    fewest = max(2, math.ceil(beats[-1] - CADENCE.spare_step))
    options: list[tuple[float, list[Footstep], Array]] = []
    # In a short walk, one more step is a much quicker cadence.
    quickest = max(float(cadence.max()), CADENCE.unhurried * math.sqrt(GRAVITY / body.leg))
    slow, fast = COSTS.hurry_speeds
    hurry = float(cadence.max() / quickest / beats[-1]) * (slow < speed.max() < fast)
    for count in range(fewest, fewest + 1 + CADENCE.most_extra_steps):
        if count > fewest + 1 and min(option[0] for option in options) < COSTS.bearable * body.leg:
            break
        for first in SIDES:
            scaled = np.where(beats < fixed, beats, fixed + (beats - fixed) * (count - fixed) / (beats[-1] - fixed))
            steps, awkwardness = _steps(body, bout, scaled, speed, first, prints)
            phase = (scaled - STEP.landing) / 2 + (0.0 if first == "left" else 0.5)
            awkwardness += body.leg * (count - fewest) * (COSTS.extra_step + COSTS.hurry * max(count * hurry - 1, 0.0))
            options.append((awkwardness, steps, phase))
    _, steps, phase = min(options, key=lambda option: (_is_wrong_footed(bout, option[2]), round(option[0], 3)))
    return steps, phase


def plan_further_steps(
    body: Body, bout: StepSequence, prints: dict[str, Footprint], phase: Array, in_the_air: list[Footstep]
) -> tuple[list[Footstep], Array]:
    """As `plan_steps`, from mid-stride. The `phase` (N,) stands until the feet `in_the_air` are on their `prints`."""
    velocity = local_velocity(bout.times, bout.root, bout.heading)
    speed = np.maximum(velocity[2], 0) / math.sqrt(GRAVITY * body.leg)
    down = int(np.searchsorted(bout.times, max((step.land for step in in_the_air), default=0.0)))
    old = np.maximum.accumulate(2 * phase[: down + 1] + STEP.landing)  # the left foot's steps are the even ones
    taken = math.floor(old[-1] - STEP.landing + 0.5) + 1
    if in_the_air and SIDES[taken % 2] == in_the_air[-1].side:
        taken += 1
    cadence = _cadence(body, bout, velocity)[down:]
    beats = np.r_[0, ((cadence[1:] + cadence[:-1]) / 2 * np.diff(bout.times[down:])).cumsum()]
    fixed = 0.0
    if bout.terrain is not None:
        over_print = (_OVER_PRINT - old[-1]) % 1
        beats, fixed = stairs.on_treads(bout.terrain, body, bout.root[:, down:], beats, over_print)
    fewest, options = max(taken + 2, math.ceil(old[-1] + beats[-1] - CADENCE.spare_step)), []
    slow, fast = COSTS.hurry_speeds
    for count in (fewest, fewest + 1):
        stretch = (count - old[-1] - fixed) / (beats[-1] - fixed)
        scaled = np.r_[old[:-1], old[-1] + np.where(beats < fixed, beats, fixed + (beats - fixed) * stretch)]
        steps, awkwardness = _steps(body, bout, scaled, speed, "left", _in_lap(prints, bout.heading[0]), taken)
        hurry = COSTS.hurry * max(stretch - COSTS.scurrying, 0.0) * (slow < speed[down:].max() < fast)
        options.append((awkwardness + body.leg * (abs(math.log(stretch)) + hurry), steps, (scaled - STEP.landing) / 2))
    _, steps, phase = min(options, key=lambda option: round(option[0], 3))
    return steps, phase

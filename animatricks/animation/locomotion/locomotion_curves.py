"""Everything below the waist that depends on what came before or comes next, worked out once at a fixed rate."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d, grey_closing, maximum_filter1d

from animatricks.animation.clips import Performer, usual_stride
from animatricks.animation.ik import Frame, compose, relative, root_frame
from animatricks.animation.locomotion.foot_lock import lock_foot, step_into, step_waits
from animatricks.animation.locomotion.foot_paths import RATE, FootPath, foot_path, print_under
from animatricks.animation.locomotion.footsteps import (
    SHORTEST_BOUT,
    Footprint,
    Footstep,
    StepSequence,
    grounded,
    home_print,
    local_velocity,
)
from animatricks.animation.locomotion.profiles import (
    BRAKING,
    CADENCE,
    KNEE,
    LOCK,
    OWN_STEP,
    PELVIS,
    STAIRS,
    SWING,
    TRANSITION,
)
from animatricks.animation.locomotion.replanning import plan_revised_steps
from animatricks.animation.locomotion.resuming import ShownSteps
from animatricks.animation.locomotion.rides import rides_in
from animatricks.animation.locomotion.root_motion import halts
from animatricks.animation.locomotion.transitions import stagger
from animatricks.animation.locomotion.walker import Walker
from animatricks.animation.timeline import LEG, ROOT_HEADING, ROOT_POSITION, Move, Span, Stride, Travel, position_of
from animatricks.core.maths import Array, Vec2, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN, Body, opposite
from animatricks.core.model.gait import GRAVITY, Gait

ClipLeg = Callable[[str, Array], tuple[FootPath, Array]]  # a side's foot and knee hinge as clips have them


@dataclass(frozen=True, eq=False)
class LocomotionCurves:
    """Curves at RATE."""

    times: Array
    feet: dict[str, FootPath]
    hinges: dict[str, Array]  # (3, N) knee axis of a leg that a clip drives, scaled by how far it does
    swinging: dict[str, Array]  # (N,) 1 in mid-swing, 0 on the ground
    phase: Array  # (N,) cycles
    speed: Array  # (N,) forwards, as v / √(g · leg)
    sway: Array  # (N,) metres to the left, over the standing foot
    lean: Array  # (3, N) rotation vector in the root's frame, into turns and changes of speed
    glance: Array  # (N,) radians that the head is ahead of a turn
    busy: Array  # (N,) 1 while the legs are at work, 0 standing still
    steps: tuple[Footstep, ...]  # in order, of both feet
    course: Array  # (4, N) the root's position and heading
    bouts: tuple[Vec2, ...]  # from when to when it steps
    walker: Walker
    steady: Array  # (N,) how far the steps follow the gait's own legs
    knees: dict[str, Array]  # (N,) radians to the left by which the gait turns a knee

    @cached_property
    def cycle(self) -> tuple[Array, Array]:
        """The phase (N,) of the trunk and arms, and their share (N,) of a full swing.

        Arms have inertia: they do not follow a sudden change of cadence at once, nor swing fully with hurried steps.
        """
        phase, vigour = self.phase.copy(), np.ones(len(self.times))
        scale = math.sqrt(GRAVITY / self.walker.performer.body.leg)
        for bout in (slice(*np.searchsorted(self.times, [start, end + 0.5 / RATE])) for start, end in self.bouts):
            rate = gaussian_filter1d(np.gradient(phase[bout]), OWN_STEP.cadence_blur * RATE, mode="nearest")
            phase[bout] = phase[bout.start] + np.r_[0, ((rate[1:] + rate[:-1]) / 2).cumsum()]
            easy = np.maximum(OWN_STEP.hurried * self.speed[bout] / usual_stride(self.speed[bout]), OWN_STEP.easy_rate)
            vigour[bout] = (scale * easy / np.maximum(rate * RATE, 1e-6)).clip(0, 1) ** 3
        return phase, gaussian_filter1d(vigour, 2 * OWN_STEP.cadence_blur * RATE, mode="nearest")

    def at(self, values: Array, times: Array) -> Array:
        return curves.interpolate(self.times, values, times)


def _covered(spans: list[Span], times: Array) -> Array:
    flags = np.zeros(len(times), bool)
    for span in spans:
        first, after = np.searchsorted(times, [span.start, span.end])
        flags[first : max(after, first + 1)] |= span.end >= times[0]
    return flags


def _bouts(tracks: dict[str, list[Span]], played: Array, times: Array, root: Array) -> list[slice]:
    """Stretches when the root (4, N with its heading) moves, if only in a blend, and no clip moves the legs."""
    driven = _covered([*tracks.get(ROOT_POSITION, []), *tracks.get(ROOT_HEADING, [])], times)
    travels = [span for span in tracks.get(ROOT_POSITION, []) if isinstance(span.drive, Travel)]
    for start, end in (halt for span in travels if isinstance(span.drive, Travel) for halt in halts(span.drive)):
        driven[slice(*np.searchsorted(times, [start, end]))] = False
    for span in (each for each in travels if isinstance(each.drive, Travel) and each.drive.braking):
        if not any(span.start < later.start < span.end for later in travels):
            driven[slice(*np.searchsorted(times, [span.end, span.end + BRAKING.catching_up]))] = True
    settling = maximum_filter1d(played, RATE, origin=RATE // 2 - 1)  # a clip's own root coming to rest
    moving = (driven & ~played) | ((vec.length(np.gradient(root, axis=1)) * RATE > CADENCE.least_speed) & ~settling)
    moving &= ~_covered([span for span, _ in rides_in(tracks)], times)
    bouts: list[slice] = []
    for first, after in curves.runs(moving):
        if bouts and first - bouts[-1].stop < CADENCE.pause * RATE and not played[bouts[-1].stop : first].any():
            first = bouts.pop().start
        *moves, turn = np.ptp(root[:, first:after], axis=1).tolist()
        beyond = max(turn - CADENCE.two_step_turn, 0.0) * (max(moves) < CADENCE.still_travel)
        least = SHORTEST_BOUT + CADENCE.turn_catching_up * min(beyond, math.pi / 2)
        stop = min(max(after + 1, first + round(least * RATE)), len(times))
        interrupted = np.flatnonzero(played[after:stop])
        bouts.append(slice(first, after + int(interrupted[0]) if len(interrupted) else stop))
    return [part for bout in bouts if bout.stop - bout.start > 2 for part in _split(bout, travels, times[0])]


def _split(bout: slice, travels: list[Span], since: float) -> Iterator[slice]:
    """Each path that is walked to its end has both feet on its mark there, even when the next follows at once."""
    first, least = bout.start, SHORTEST_BOUT * RATE
    for span, following in itertools.pairwise(travels):
        stop = round((span.end - since) * RATE)
        if following.start < span.end - 1e-6 or (isinstance(span.drive, Travel) and span.drive.braking):
            continue
        if first + least <= stop <= bout.stop - least and (following.start - since) * RATE < bout.stop:
            yield slice(first, stop)
            first = stop
    yield slice(first, bout.stop)


def _gait(performer: Performer, tracks: dict[str, list[Span]], start: float, end: float) -> Gait | None:
    strides = (
        span.drive.clip
        for spans in tracks.values()
        for span in spans
        if isinstance(span.drive, Stride) and span.start < end and span.end > start + CADENCE.pause
    )
    name = next(strides, None)
    return performer.clip(name).cycle if name else None


def _revised(tracks: dict[str, list[Span]], start: float, end: float) -> Iterator[tuple[Span, Travel]]:
    """The travels that were changed between two times."""
    for span in tracks.get(ROOT_POSITION, []):
        if isinstance(travel := span.drive, Travel) and travel.revision and start < travel.revision.time < end:
            yield span, travel


def _stride_from(tracks: dict[str, list[Span]], time: float) -> float:
    """Of the path that is being walked then, or is next."""
    paths = (span.drive for span in tracks.get(ROOT_POSITION, []) if span.end > time)
    return next((drive.stride for drive in paths if isinstance(drive, Travel)), 1.0)


def _gaits(
    performer: Performer, tracks: dict[str, list[Span]], start: float, end: float
) -> tuple[Gait | None, list[tuple[Travel, Gait | None]]]:
    """The gait in which a bout ends, and each travel that was changed during it, with its own."""
    revised = []
    for span, travel in _revised(tracks, start, end):
        revised.append((travel, _gait(performer, tracks, start, span.end)))
        start = span.end
    return _gait(performer, tracks, start, end) or (revised[-1][1] if revised else None), revised


def _stagger(performer: Performer, tracks: dict[str, list[Span]], bout: StepSequence) -> float:
    """None on uneven ground, or where a foot's handle is about to take it from its usual place."""
    end, x, z = float(bout.times[-1]), float(bout.root[0, -1]), float(bout.root[2, -1])
    held = (x for side in SIDES for x in tracks.get(position_of(f"{side}_foot"), ()) if isinstance(x.drive, Move))
    is_level = np.ptp(bout.root[1, -RATE:]) < 1e-3
    if not is_level or any(bout.times[0] <= span.start < end + TRANSITION.foot_taken for span in held):
        return 0.0
    return stagger(performer, bout.sits, (x, z))


def _walk(
    performer: Performer, feet: dict[str, FootPath], steps: list[Footstep], times: Array, first: int, stop: int
) -> None:
    """Rewrite the feet from sample `first` on. One that a clip left in the air or askew eases onto its print."""
    body, window = performer.body, slice(first, min(stop + RATE, len(times)))
    starts = _prints(performer, feet, first)
    own = {side: [step for step in steps if step.side == side] for side in SIDES}
    plain = {side: [replace(step, own=None) for step in own[side]] for side in SIDES}  # enough to swing clear of
    rough = {side: foot_path(body, side, starts[side], plain[side], times[window], None) for side in SIDES}
    for side in SIDES:
        path = foot_path(body, side, starts[side], own[side], times[window], rough[opposite(side)], performer.terrain)
        old = feet[side]
        remaining = curves.ramp(times[window], times[first] + SWING.settling, times[first]).astype(np.float32)
        gap = old.ankle[:, first, None] - path.ankle[:, :1]
        twist = quat.to_rotvec(quat.multiply(old.rotation[:, first, None], quat.inverse(path.rotation[:, :1])))
        rotation = quat.multiply(quat.from_rotvec(twist * remaining), path.rotation)
        toe_bend = path.toe_bend + (old.toe_bend[first] - path.toe_bend[0]) * remaining
        old.overwrite(window, FootPath(path.ankle + gap * remaining, rotation, toe_bend))
        old.overwrite(slice(window.stop, None), _sample(old, window.stop - 1))


def _carry(feet: dict[str, FootPath], root: Frame, first: int, last: int) -> None:
    """From sample `first` on, the feet go as the root goes until `last`."""
    later = np.arange(first, root[0].shape[1])
    start, moved = (tuple(part[:, index] for part in root) for index in ([first], np.minimum(later, last)))
    for path in feet.values():
        own = relative((start[0], start[1]), (path.ankle[:, later], path.rotation[:, later]))
        path.overwrite(slice(first, None), FootPath(*compose((moved[0], moved[1]), own), path.toe_bend[later]))


def _set_down(
    performer: Performer, feet: dict[str, FootPath], times: Array, root: Array, first: int, last: int
) -> None:
    """From when a ride between two samples comes to rest, the feet lie on the ground there, which may slope."""
    moving = np.flatnonzero(vec.length(root[:, first:last] - root[:, last, None]) > CADENCE.least_speed / RATE)
    if len(moving):
        rest = first + int(moving[-1]) + 1
        for side, foot in _prints(performer, feet, last).items():
            feet[side].overwrite(slice(rest, None), foot_path(performer.body, side, foot, [], times[rest:], None))


def _prints(performer: Performer, feet: dict[str, FootPath], index: int) -> dict[str, Footprint]:
    body, lowest = performer.body, min(float(feet[side].ankle[1, index]) for side in SIDES)
    terrain = performer.terrain and performer.terrain.near(lowest)
    return {side: grounded(terrain, body, print_under(body, side, _sample(feet[side], index))) for side in SIDES}


def _raised(path: FootPath, heights: Array) -> FootPath:
    return replace(path, ankle=path.ankle + vec.stack(0.0, heights, 0.0).astype(np.float32))


def _sample(path: FootPath, index: int) -> FootPath:
    return FootPath(path.ankle[:, index, None], path.rotation[:, index, None], path.toe_bend[index, None])


def _swinging(steps: list[Footstep], times: Array) -> Array:
    swinging = np.zeros(len(times), np.float32)
    for step in steps:
        during = slice(*np.searchsorted(times, [step.lift, step.land]))
        share = (times[during] - step.lift) / (step.land - step.lift)
        swinging[during] = curves.ramp(share, 0, SWING.exact_ends) * curves.ramp(share, 1, 1 - SWING.exact_ends)
    return swinging


def _through_swings(steps: list[Footstep], values: list[float], times: Array) -> Array:
    """(N,) that takes on each step's value during its swing, so that no step counts before it has begun."""
    curve = np.zeros(len(times), np.float32)
    for step, value, before in zip(steps, values, [0.0, *values]):
        if value != before:
            first, last = np.searchsorted(times, [step.lift, step.land])
            curve[first:last] += (value - before) * curves.ramp(times[first:last], step.lift, step.land)
            curve[last:] += value - before
    return curve


def _knee_turns(side: str, steps: list[Footstep], times: Array) -> Array:
    own = [step for step in steps if step.side == side]
    return _through_swings(own, [SIGN[side] * x.steady * x.own.knee_out if x.own else 0.0 for x in own], times)


def _sway(body: Body, steps: list[Footstep], times: Array) -> Array:
    sway = np.zeros(len(times))
    for step in steps:
        during = np.searchsorted(times, [step.lift - PELVIS.sway_lead, step.land - PELVIS.sway_lead])
        sway[slice(*during)] -= SIGN[step.side] * PELVIS.sway * body.leg
    return np.asarray(gaussian_filter1d(sway, PELVIS.sway_blur * RATE) * curves.ramp(times, 0, PELVIS.sway_fade_in))


def _lean(times: Array, root: Array, heading: Array, stepping: Array) -> Array:
    """A rotation vector (3, N) into turns, changes of speed and climbs."""
    if not stepping.any():
        return np.zeros(root.shape)
    velocity = gaussian_filter1d(np.gradient(root.astype(float), times, axis=1) * stepping, PELVIS.lean_blur * RATE)
    push = vec.turn(np.gradient(velocity, times, axis=1), -heading) / GRAVITY
    forwards = PELVIS.lean_forwards * push[2] + STAIRS.lean * velocity[1].clip(0)
    lean = vec.stack(forwards, 0.0, -PELVIS.lean_inwards * push[0])
    return np.asarray(PELVIS.most_lean * np.tanh(lean / PELVIS.most_lean) * curves.ramp(times, 0, PELVIS.fade_in))


def _glance(times: Array, heading: Array, stepping: Array) -> Array:
    """Radians (N,) that the head is ahead of a turn."""
    if not stepping.any():
        return np.zeros(len(times))
    coming = np.interp(times + PELVIS.glance_ahead, times, heading) - heading
    glance = PELVIS.most_glance * np.tanh(PELVIS.glance * coming / PELVIS.most_glance)
    moving = gaussian_filter1d(maximum_filter1d(stepping, RATE), PELVIS.glance_blur * RATE)
    return np.asarray(glance * moving * curves.ramp(times, 0, PELVIS.fade_in))


def solve_curves(
    performer: Performer,
    tracks: dict[str, list[Span]],
    times: Array,
    root: Array,
    heading: Array,
    seated: Array,
    clip_leg: ClipLeg,
    shown: ShownSteps | None = None,
) -> LocomotionCurves:
    """`root`, `heading` and whether it is `seated` are sampled at `times`, which run at RATE."""
    body, count, heading = performer.body, len(times), np.unwrap(heading.astype(float))
    played = {side: _covered([s for role in LEG[side][:3] for s in tracks.get(role, [])], times) for side in SIDES}
    course, either = np.r_[root, heading[None]], played["left"] | played["right"]
    bouts = _bouts(tracks, either, times, course)
    feet, hinges = {}, {side: np.zeros((3, count), np.float32) for side in SIDES}
    for side in SIDES:
        home = home_print(body, side, float(root[0, 0]), float(root[2, 0]), float(heading[0]))
        terrain = performer.terrain and performer.terrain.near(float(root[1, 0]))
        feet[side] = foot_path(body, side, grounded(terrain, body, home, free=True), [], times, None)
    if shown:
        bouts, feet = shown.bouts(bouts, either, times, course), {side: shown.foot(side, times) for side in SIDES}
        for side in SIDES:
            played[side][0] |= shown.clip_has(side, times[0])
    phase, steps, walker = np.zeros(count), [], Walker(performer, tracks)
    pace = gaussian_filter1d(vec.length(np.gradient(root, axis=1)) * RATE, LOCK.pace_blur * RATE, mode="nearest")

    for previous, bout in zip([slice(0, 0), *bouts], [*bouts, slice(count, count)]):
        for span, _ in rides_in(tracks):
            first, last = np.searchsorted(times, [span.start, span.end]).clip(
                shown.index(times) if shown else 0, count - 1
            )
            if previous.start <= first < bout.start:
                _carry(feet, root_frame(root, heading), first, last)
                if performer.terrain:
                    _set_down(performer, feet, times, root, first, last)
        for turn, side in enumerate(SIDES):
            # A clip's pose holds after it ends, so it has the leg until the next steps.
            if len(driven := np.flatnonzero(played[side][previous.stop : bout.start])):
                episode = slice(previous.stop + int(driven[0]), min(bout.start + 1, count))
                raw, hinges[side][:, episode] = clip_leg(side, times[episode])
                level = root[1, episode] * bool(performer.terrain)  # a clip's feet are held as on a floor at 0
                raw, before = _raised(raw, -level), _raised(_sample(feet[side], episode.start), -level[:1])
                path, down = lock_foot(body, side, raw, pace[episode])
                if episode.start or all(span.start >= 0 for span in tracks.get(LEG[side][0], [])):
                    wait = step_waits(raw.ankle, root[:, episode], down, turn)
                    path = step_into(body, side, path, down, before, wait)
                path = _raised(path, level)
                feet[side].overwrite(episode, shown.joined(side, path, times[episode]) if shown else path)
        if bout.start < count:
            gait, revised = _gaits(performer, tracks, times[bout.start], times[bout.stop - 1])
            path_of_root, is_seated = root[:, bout].astype(float), bool(seated[bout].all())
            stride = _stride_from(tracks, times[bout.start])
            moving = StepSequence(
                times[bout], path_of_root, heading[bout], gait, walker, stride, is_seated, performer.terrain
            )
            moving = replace(moving, sits=bool(seated[bout.stop - 1]))
            moving = replace(moving, stagger=_stagger(performer, tracks, moving))
            prints = _prints(performer, feet, bout.start)
            new, phase[bout] = (
                shown.steps(body, moving, prints, revised)
                if shown
                else plan_revised_steps(body, moving, prints, revised)
            )
            phase[bout.stop :] = phase[bout.stop - 1]
            _walk(performer, feet, new, times, bout.start, bout.stop)
            steps += new

    stepping = np.zeros(count)
    for bout in bouts:
        stepping[bout] = 1
    busy = maximum_filter1d(np.maximum(stepping, either), RATE, origin=round(PELVIS.busy_lag * RATE))
    hinges = {
        side: gaussian_filter1d(hinge, KNEE.hinge_blur * RATE, mode="nearest") if hinge.any() else hinge
        for side, hinge in hinges.items()
    }
    return LocomotionCurves(
        times,
        {side: FootPath(foot.ankle, quat.unroll(foot.rotation), foot.toe_bend) for side, foot in feet.items()},
        hinges,
        {side: _swinging([step for step in steps if step.side == side], times) for side in SIDES},
        phase,
        np.maximum(local_velocity(times, root.astype(float), heading)[2], 0) * stepping / math.sqrt(GRAVITY * body.leg),
        _sway(body, steps, times),
        _lean(times, root, heading, stepping),
        _glance(times, heading, stepping),
        gaussian_filter1d(busy, PELVIS.busy_blur * RATE),
        tuple(steps),
        course,
        tuple((float(times[bout.start]), float(times[bout.stop - 1])) for bout in bouts),
        walker,
        _through_swings(steps, [step.steady for step in steps], times),
        {side: _knee_turns(side, steps, times) for side in SIDES},
    )


def _leg_reach(body: Body, motion: LocomotionCurves, hips: Frame, side: str) -> Array:
    """From the ankle to the hip joint, (3, N)."""
    offset = vec.column(np.subtract(body.joints[f"{side}UpperLeg"], body.joints["hips"]))
    return np.asarray(hips[0] + quat.rotate(hips[1], offset) - motion.feet[side].ankle)


def knee_relief(body: Body, motion: LocomotionCurves, hips: Frame, side: str) -> Array:
    """An offset (3, N) for a foot in the air that keeps its knee from flicking straight just before it lands."""
    reach = _leg_reach(body, motion, hips, side)
    bend = 2 * np.arccos((vec.length(reach) / body.leg).clip(0, 1))
    filled = gaussian_filter1d(grey_closing(bend, round(KNEE.flick * RATE)), 1.5, mode="nearest")
    shortening = (vec.length(reach) - body.leg * np.cos(filled / 2)).clip(0, KNEE.most_relief * body.leg)
    # A gait's own knee is smooth, unless the foot gets ahead of hips that are still gathering pace.
    beyond = (vec.length(reach) / body.leg - math.cos(KNEE.own_least / 2)) / KNEE.own_ease
    swinging, own = motion.swinging[side], body.leg * KNEE.own_ease * np.logaddexp(0, beyond)
    shortening += (own.clip(0, KNEE.most_own_relief * body.leg) - shortening) * motion.steady
    shortening *= curves.ramp(swinging / np.where(np.gradient(swinging) < 0, 0.2, 0.04), 0, 1)  # gone before it lands
    return np.asarray(vec.unit(reach) * shortening, np.float32)


def pelvis_drop(body: Body, motion: LocomotionCurves, hips: Frame, free: dict[str, Array]) -> Array:
    """Metres (N,) that the hips must come down for both legs to reach. `free` (N,) excuses a leg that a handle has."""
    drop = np.zeros(len(motion.times))
    for side in SIDES:
        reach = _leg_reach(body, motion, hips, side)
        # The knee gives as the heel lands. Starting from nearly straight, that would be a flick.
        ahead = -vec.dot(reach, quat.rotate(hips[1], vec.Z)) / body.leg
        landing = np.interp(motion.speed, KNEE.landing_speeds, KNEE.landing)
        landing *= curves.ramp(ahead, *KNEE.landing_ahead) * curves.ramp(motion.speed, *KNEE.landing_fade_in)
        # A heel cannot rise much further to bend the knee before the foot leaves, so the knee stays bent for it.
        leaving = KNEE.heeled_bend * math.sqrt(body.heeled) * curves.ramp(motion.busy, 0.5, 1.0)
        leaving = leaving * curves.ramp(ahead, *KNEE.trailing)
        needed = 1 - (1 - np.interp(motion.speed, KNEE.reserve_speeds, KNEE.own_steps)) * motion.steady
        least = needed * np.interp(motion.speed, KNEE.reserve_speeds, KNEE.reserve) + leaving
        longest = body.leg * np.cos(np.maximum(least, (1 + needed) / 2 * landing) / 2)
        level = np.minimum(np.hypot(reach[0], reach[2]), PELVIS.widest_reach * longest)
        drop = np.maximum(
            drop, (reach[1] - np.sqrt(longest**2 - level**2)) * (1 - free[side]) * (1 - motion.swinging[side])
        )
    # Smoothing alone would cut the dips short, and the knees would snap straight in them.
    held = maximum_filter1d(drop, round(PELVIS.dip * RATE))
    return np.asarray(gaussian_filter1d(held, PELVIS.dip_blur * RATE, mode="nearest"))

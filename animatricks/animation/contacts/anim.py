"""A contact clip as an Anim. It is solved from the present pose as it is laid out, and played as a recording."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from animatricks.animation.anims import Anim, CharacterState, Solids
from animatricks.animation.clips import Performer
from animatricks.animation.contacts.carrying import Load
from animatricks.animation.contacts.ground import Ground
from animatricks.animation.contacts.profiles import (
    PLAYBACK,
    RATE,
    SURFACE,
)
from animatricks.animation.contacts.solving import solved
from animatricks.animation.contacts.tracks import Staging, frames_for
from animatricks.animation.ik import TRUNK, Frame, Rig, relative, root_frame, shifted_hips
from animatricks.animation.playback import solver_for
from animatricks.animation.quadruped import QuadrupedSolver
from animatricks.animation.timeline import (
    ARM,
    BOTH_HANDS,
    HIPS_SHIFT,
    LEG,
    NO_ASSIST,
    ROOT,
    ROOT_HEADING,
    ROOT_POSITION,
    WEIGHT,
    Move,
    Place,
    Play,
    Point,
    Recording,
    Release,
    Rotation,
    Span,
    Swivel,
    Timeline,
    WeightShift,
    is_simulated,
    position_of,
    recordings,
    rotation_of,
)
from animatricks.core.errors import NoPlanError, unknown_name
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import BIPED, SIDES
from animatricks.core.model.contact_clip import END

_LIMBS = tuple(role for side in SIDES for role in (*ARM[side], *LEG[side]))


@dataclass(frozen=True)
class PlayContactClip(Anim):
    """It waits for any step that is still under way, since the legs are its own from its first frame."""

    name: str
    solids: Solids
    place: Point | None = None  # its goal; by default where it starts
    facing: Rotation | None = None
    loads: tuple[Load, ...] = ()  # a hand that holds anything else is left as it is

    def lay_out(self, state: CharacterState) -> Timeline:
        clips = state.performer.contact_clips
        if self.name not in clips:
            raise unknown_name("contact clip", self.name, clips)
        if state.body.plan is not BIPED:
            raise NoPlanError(f"the clip '{self.name}' is not for a quadruped", "Give it something else to do.")
        clip = clips[self.name].mirrored() if state.mirrored else clips[self.name]
        now, start = _pose_at_rest(state)
        state = state.but(time=now)
        ground = Ground(state.performer.terrain, self.solids.within(state.root[0], SURFACE.reach), state.root[0])
        position, rotation = state.frame(ROOT)
        if state.support:
            position = vec.stack(position[0], ground.under(position, float(start.positions["hips"][1, 0])), position[2])
        goal = state.locate(self.place) if self.place else position
        frames = frames_for(
            clip, state.body.leg, (position, rotation), (goal, state.orient(self.facing) if self.facing else rotation)
        )
        staging = Staging(clip, start, frames, ground, np.arange(round(clip.duration * RATE) + 1) / RATE)
        busy = {span.drive.frame for span in state.latest.values() if isinstance(span.drive, Place)}
        free = [side for side in SIDES if not busy & {f"{side}_hand", BOTH_HANDS}]
        carrying = [side for load in self.loads for side in load.sides]
        arms = [side for side in SIDES if side in (*free, *carrying)]
        rig = solved(staging, state.performer, free, self.loads, state.setting.solids.clearance)
        recording = _recorded(state, rig, arms, frames[END])
        play = Play(self.name, now, state.tempo, False, *state.root, 0.0, recording=recording)
        end = now + recording.clip.duration / state.tempo
        played = Timeline((*_letting_go(state, arms), Span(tuple(recording.keys), now, end, play)), end)
        return Timeline((*played.spans, *_taking_back(state.after(played), carrying)), end) if carrying else played


@dataclass(frozen=True)
class RestingPose(Anim):
    """The trunk and arms back to where the latest contact clip left them."""

    seconds: float

    def lay_out(self, state: CharacterState) -> Timeline:
        span = state.latest.get(HIPS_SHIFT)
        if not (span and isinstance(play := span.drive, Play) and play.recording):
            return Timeline((), state.time)
        seconds, keys = self.seconds / state.tempo, play.recording.keys
        still = Recording(1.0, {channel: tuple((row[-1],) * 2 for row in rows) for channel, rows in keys.items()}, ())
        channels = tuple(role for role in (*TRUNK, *ARM["left"], *ARM["right"]) if role in keys)
        play = replace(play, began=state.time, blend=seconds, recording=still)
        return Timeline((Span(channels, state.time, state.time + seconds, play),), state.time + seconds)


def joints_at(state: CharacterState, times: Array) -> Array:
    """(3, N) in the world: the joints, the crown and the toes, at some times in its latest clips."""
    rig, marks = state.posed(vec.column(NO_ASSIST), times), state.body.marks
    rig.place(_LIMBS)
    tips = [rig.carried("head", marks["crown"]), *(rig.carried(f"{x}Foot", marks[f"{x}ToeTip"]) for x in SIDES)]
    return np.concatenate([*rig.positions.values(), *tips, *(rig.palm(side)[0] for side in SIDES)], 1)


def swept_joints(state: CharacterState, timeline: Timeline) -> Array:
    """The same all through a timeline's clips."""
    found = [vec.column(state.root[0])]
    for span in (x for x in timeline.spans if isinstance(x.drive, Play) and HIPS_SHIFT in x.channels):
        state = state.after(Timeline((span,), span.end))
        found.append(
            joints_at(state, np.linspace(span.start, span.end, 2 + round(PLAYBACK.sweeps * (span.end - span.start))))
        )
    return np.concatenate(found, 1)


def _pose_at_rest(state: CharacterState) -> tuple[float, Rig]:
    """The first time from now at which the feet have stopped, and the pose then.

    Straight after another contact clip it is that one's last, and the whole past need not be solved.
    """
    span = state.latest.get(HIPS_SHIFT)
    if span and recordings([span]) and not is_simulated(span) and abs(span.end - state.time) < 1e-9:
        (rig := state.posed(vec.column(NO_ASSIST), np.array([span.end]))).place(_LIMBS)
        return state.time, rig
    # A handle that rides on the trunk would take the jump at the clip's start for the speed at which it arrived.
    soonest = state.time + PLAYBACK.after_a_reach * any(handle.endswith("_hand") for handle in state.points)
    return _pose_after(state.performer, state.origin, state.first_heading, state.past, state.past_since, soonest)


@lru_cache(maxsize=16)  # a clip is tried for room before it is played
def _pose_after(
    performer: Performer, origin: Vec3, heading: float, spans: tuple[Span, ...], since: float, soonest: float
) -> tuple[float, Rig]:
    solver = solver_for(performer, origin, heading, spans, since)
    assert not isinstance(solver, QuadrupedSolver)
    time = max([soonest, *(step.land + PLAYBACK.settling for step in solver.steps)])
    pose, parents = solver.sample(np.array([time])), performer.body.plan.parents
    turns = {role: rotation.astype(float) for role, rotation in pose.rotations.items()}
    local = {role: quat.multiply(quat.inverse(turns[above]), turns[role]) for role, above in parents.items() if above}
    rig = Rig(performer.body, local, (pose.positions["hips"].astype(float), turns["hips"]))
    rig.place(local)
    return time, rig


def _letting_go(state: CharacterState, arms: list[str]) -> list[Span]:
    """At once, since the first pose already has what the handles did."""
    now, handles = state.time, ("hips", "left_foot", "right_foot", "gaze", *(f"{side}_hand" for side in arms))
    spans = [Span((position_of(x), rotation_of(x)), now, now, Release(0.0)) for x in handles]
    return spans + [Span((WEIGHT,), now, now, WeightShift(now, 0.0, state.weight, None))] * (state.weight is not None)


def _taking_back(state: CharacterState, sides: list[str]) -> Iterator[Span]:
    """Their handles have these hands again, where they are, so that what they hold stays level."""
    now = state.time
    for handle in (f"{side}_hand" for side in sides):
        position, rotation = state.frame(handle)
        point, turn = state.point_in("hips", position), state.rotation_in(ROOT, rotation)
        yield Span((position_of(handle),), now, now, Move(now, 0.0, point, point))
        yield Span((rotation_of(handle),), now, now, Swivel(now, 0.0, turn, turn))


def _recorded(state: CharacterState, rig: Rig, arms: list[str], end: Frame) -> Recording:
    """The solved rig as a clip. Its root goes evenly to the floor under the `end`."""
    body, (origin, heading), count = state.body, state.root, rig.positions["hips"].shape[1]
    done, terrain = curves.smoothstep(np.linspace(0, 1, count)), state.performer.terrain
    way = end[0] - vec.column(origin)
    way[1] = (
        terrain.near(origin[1]).under((float(end[0][0, 0]), origin[1], float(end[0][2, 0]))) - origin[1]
        if terrain
        else 0.0
    )
    turn = curves.wrap_angle(quat.twist_angle(end[1], vec.Y) - heading) * done
    position, hips = relative(root_frame(vec.column(origin) + way * done, heading + turn), rig.frame("hips"))
    shift = position - shifted_hips(body, np.zeros((3, 1)), hips)[0]
    for role, own in state.performer.style.posture.items():  # the solver adds these to every pose
        rig.bend(role, quat.inverse(vec.column(own)))
    roles = (*TRUNK, *LEG["left"], *LEG["right"], *(role for side in arms for role in ARM[side]))
    keys = {"hips": hips} | {role: rig.local[role] * np.ones(count) for role in roles}
    keys = {role: quat.unroll(values) for role, values in keys.items()}
    keys |= {HIPS_SHIFT: shift / body.leg, ROOT_POSITION: vec.turn(way * done, -heading) / body.leg}
    keys[ROOT_HEADING] = turn[None]
    rows = {x: tuple(map(tuple, values.astype(float).round(5).tolist())) for x, values in _unhurried(keys).items()}
    return Recording(RATE, rows, ())


def _unhurried(keys: dict[str, Array]) -> dict[str, Array]:
    """Slowed wherever a joint would turn too fast, as a short arm may on the way between the same two places."""
    turns = np.stack([values for values in keys.values() if len(values) == 4], 1)
    haste = quat.angle_between(turns[..., 1:], turns[..., :-1]).max(0) * RATE / PLAYBACK.fastest
    lengths = gaussian_filter1d(
        maximum_filter1d(haste.clip(1, PLAYBACK.most_slowing), RATE // 6), RATE / 20, mode="nearest"
    )
    times = np.r_[0, lengths.cumsum()]
    even = np.linspace(0, times[-1], round(times[-1]) + 1)
    slowed = {channel: curves.interpolate(times, values, even) for channel, values in keys.items()}
    return {channel: vec.unit(values) if len(values) == 4 else values for channel, values in slowed.items()}

"""Clips fitted to a scene: played between markers, and bent so that a hand or the hips meet a target.

A warp is a handle's Move that follows the clip's own way, plus an offset that grows as that way is covered.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.composition import Anim
from animatricks.animation.anims.moves import whole_clip
from animatricks.animation.anims.profiles import WARP
from animatricks.animation.anims.reach_clearance import SHARES, plan_bows, plan_elbow
from animatricks.animation.anims.reach_planning import plan_assist
from animatricks.animation.ik import Frame, from_palm
from animatricks.animation.timeline import (
    ARM,
    ELBOW,
    HIPS_SHIFT,
    LEG,
    NO_ASSIST,
    ROOT_HEADING,
    ROOT_POSITION,
    Move,
    Play,
    Point,
    Rotation,
    Span,
    Swivel,
    Timeline,
    position_of,
    rotation_of,
)
from animatricks.core.errors import InputError, unknown_name
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import SIDES
from animatricks.core.model.clip import RoleClip

_RATE = 60  # samples a second of a detour
_MOST_POSES = 40


def marker_time(clip: RoleClip, marker: str) -> float:
    if marker.lower() not in clip.markers:
        raise unknown_name(f"marker of the clip {clip.name}", marker, clip.markers)
    return clip.markers[marker.lower()]


@dataclass(frozen=True)
class PlayBetween(Anim):
    """From one marker to another; "" is the clip's start or end. Its contact hand is the working one."""

    name: str
    first: str
    last: str

    def lay_out(self, state: CharacterState) -> Timeline:
        clip = state.performer.clip(self.name)
        start = marker_time(clip, self.first) if self.first else 0.0
        end = marker_time(clip, self.last) if self.last else clip.duration
        if end < start:
            raise InputError(f"in {self.name}, '{self.last}' comes before '{self.first}'", "Swap the two.")
        whole = whole_clip(state, clip, state.side != clip.hand if clip.hand else None)
        assert isinstance(whole.drive, Play)
        play, now = replace(whole.drive, began=state.time - start / state.tempo), np.array([state.time])
        # The root is where the clip would have left it by now.
        if ROOT_HEADING in whole.channels:
            play = replace(play, heading=play.heading - float(state.performer.played(play, ROOT_HEADING, now)[0, 0]))
        if ROOT_POSITION in whole.channels:
            gone = vec.turn(state.performer.played(play, ROOT_POSITION, now), play.heading)
            play = replace(play, origin=vec.as_tuple(vec.column(play.origin) - gone))
        span = Span(whole.channels, state.time, state.time + (end - start) / state.tempo, play)
        return Timeline((span,) if span.channels else (), span.end)


@dataclass(frozen=True)
class Beneath(Anim):
    """A pose's joints, under the handles that hold them. It takes no time itself."""

    child: Anim

    def lay_out(self, state: CharacterState) -> Timeline:
        spans = [
            Span(span.channels, state.time, state.time, replace(span.drive, beneath=True, blend=WARP.settling))
            for span in self.child.lay_out(state).spans
            if isinstance(span.drive, Play)
        ]
        return Timeline(tuple(spans), state.time)


def _one_clip(timeline: Timeline) -> Span:
    plays = [span for span in timeline.spans if isinstance(span.drive, Play)]
    if len(plays) != 1 or len(timeline.spans) != 1:
        raise InputError("only a single clip can be fitted", "Give clip_between or clip_animation, masked or not.")
    return plays[0]


def _times(start: float, end: float) -> Array:
    return np.linspace(start, end, max(round((end - start) * _RATE), 2) + 1)


def _own_way(state: CharacterState, span: Span, handle: str, times: Array) -> Frame:
    """Where the clip alone puts a hand or the hips, in the world."""
    assert isinstance(span.drive, Play)
    if handle == "hips" and state.performer.clip_of(span.drive).hips_shift is not None:
        span = replace(span, channels=(*span.channels, HIPS_SHIFT))
    rig = state.after(Timeline((span,), span.end)).letting_go(handle).posed(vec.column(NO_ASSIST), times)
    if handle == "hips":
        return rig.frame("hips")
    side = handle.removesuffix("_hand")
    rig.place(ARM[side])
    return rig.palm(side)


def swept_points(state: CharacterState, name: str) -> Array:
    """The joints (3, N) of a body that plays a clip from here, a few times a second."""
    span = whole_clip(state, state.performer.clip(name))
    times = np.linspace(span.start, span.end, min(2 + round(4 * (span.end - span.start)), _MOST_POSES))
    rig = state.after(Timeline((span,), span.end)).posed(vec.column(NO_ASSIST), times)
    rig.place(role for side in SIDES for role in (*ARM[side], *LEG[side]))
    return np.concatenate([*rig.positions.values(), *(rig.palm(side)[0] for side in SIDES)], 1)


def _bent(way: Array, start: Array, target: Array) -> Array:
    """A way (3, N) that leaves from `start` and ends on `target`."""
    clock = curves.minimum_jerk(np.linspace(0, 1, way.shape[1]))
    covered = np.r_[0, vec.length(np.diff(way)).cumsum()] + WARP.by_the_clock * clock
    share = covered / covered[-1]
    return np.asarray(way + (start - way[:, :1]) * (1 - share) + (target - way[:, -1:]) * share)


def _points(way: Array) -> tuple[Vec3, ...]:
    return tuple((x, y, z) for x, y, z in way.T.round(5).tolist())


def _along(state: CharacterState, way: Array, times: Array) -> Move:
    straight = way[:, :1] + (way[:, -1:] - way[:, :1]) * curves.minimum_jerk(np.linspace(0, 1, len(times)))
    detour = _points(way - straight)
    start, target = (Point(vec.as_tuple(way[:, end])) for end in (0, -1))
    return Move(float(times[0]), float(times[-1] - times[0]), start, target, source=state.source, detour=detour)


def _span(handle: str, move: Move) -> Span:
    return Span((position_of(handle),), move.began, move.began + move.duration, move)


@dataclass(frozen=True)
class Warped(Anim):
    """A clip at whose end a hand or the hips are on a target, and hold it. With none, they end where they are free."""

    child: Anim
    handle: str  # its full name
    position: Point | None
    rotation: Rotation | None

    def lay_out(self, state: CharacterState) -> Timeline:
        span = _one_clip(self.child.lay_out(state))
        target = state.locate(self.position) if self.position else state.letting_go(self.handle).frame(self.handle)[0]
        miss = float(vec.length(target - _own_way(state, span, self.handle, np.array([span.end]))[0])[0])
        needed, seconds = max(WARP.quickest, miss / WARP.haste), span.end - span.start
        if 0 < seconds < needed:
            span = _one_clip(self.child.lay_out(state.but(tempo=state.tempo * seconds / needed)))
        end = max(span.end, span.start + needed)
        late = end - max(WARP.approach, needed)
        times = _times(span.start if self.handle == "hips" or late < span.start + WARP.settling else late, end)
        way, turns = _own_way(state, span, self.handle, times)
        start = state.frame(self.handle) if times[0] == span.start else (way[:, :1], turns[:, :1])
        way = _bent(way, start[0], target)
        way[1] = np.maximum(way[1], min(way[1, 0], way[1, -1], state.root[0][1] + WARP.off_the_floor))
        move = _along(state, way, times)
        if self.handle == "hips":
            return Timeline((span, _span("hips", move)), end)
        arrived = state.after(Timeline((span,), end))
        turn = state.orient(self.rotation) if self.rotation else turns[:, -1:]
        swivel = Swivel(move.began, move.duration, Rotation(quat.as_tuple(start[1])), Rotation(quat.as_tuple(turn)))
        move = self._as_reach(move, state, arrived, start, (target, turn))
        turning = replace(_span(self.handle, move), channels=(rotation_of(self.handle),), drive=swivel)
        return Timeline((span, _span(self.handle, move), turning), end)

    def _as_reach(
        self, move: Move, state: CharacterState, arrived: CharacterState, start: Frame, target: Frame
    ) -> Move:
        # A clip may sweep through its contact, but the hand must come to rest there, and from above a table.
        share = min(WARP.arriving / move.duration, WARP.most_arriving)
        arriving = curves.ramp(np.linspace(0, 1, len(move.detour)), 1.0, 1 - share)
        side, detour = self.handle.removesuffix("_hand"), np.array(move.detour).T * arriving
        assist = plan_assist(arrived, side, *target)
        assist = (*assist[:ELBOW], plan_elbow(arrived, side, target, assist))
        at_shares = curves.interpolate(curves.minimum_jerk(np.linspace(0, 1, len(move.detour))), detour, SHARES)
        bows = plan_bows(arrived, side, start, target, 0.0, at_shares)
        before = state.assists.get(self.handle, NO_ASSIST) if move.began == state.time else NO_ASSIST
        return replace(move, assists=(before, assist), bows=bows, detour=_points(detour))


@dataclass(frozen=True)
class HandsAbove(Anim):
    """A clip whose hands are raised until they stay above this height, and out of the furniture."""

    child: Anim
    height: float

    def lay_out(self, state: CharacterState) -> Timeline:
        timeline = self.child.lay_out(state)
        if not timeline.spans or timeline.end == state.time:
            return timeline
        span, moves = _one_clip(timeline), []
        times = _times(span.start, span.end)
        for handle in (f"{side}_hand" for side in SIDES if ARM[side][1] in span.channels):
            way, turns = _own_way(state, span, handle, times)
            lift = _lift(state, handle.removesuffix("_hand"), (way, turns), max(self.height - way[1].min(), 0.0))
            if not (lift or self.height):
                continue
            way[1] += lift
            leaving = curves.ramp(times, span.start + min(WARP.settling, span.end - span.start), span.start)
            way += (state.frame(handle)[0] - way[:, :1]) * leaving
            lowest = int(way[1].argmin())
            palm = way[:, lowest, None], turns[:, lowest, None]
            assist = (*NO_ASSIST[:ELBOW], plan_elbow(state, handle.removesuffix("_hand"), palm, NO_ASSIST))
            move = replace(_along(state, way, times), assists=(state.assists.get(handle, NO_ASSIST), assist))
            moves.append(_span(handle, move))
        return Timeline((span, *moves), timeline.end)


def _lift(state: CharacterState, side: str, palm: Frame, least: float) -> float:
    """The least that keeps the whole hand clear; or if none does, `least`."""
    position, rotation = (values[:, :: 1 + values.shape[1] // _MOST_POSES] for values in palm)
    ends = (state.body.joints[f"{side}Hand"], state.body.marks[f"{side}Palm"], state.body.marks[f"{side}Fingertip"])
    hand = np.concatenate([position + quat.rotate(rotation, from_palm(state.body, side, end)) for end in ends], 1)
    lifts = (least + np.linspace(0, 0.3, 11)).tolist()
    return next(
        (x for x in lifts if state.setting.solids.clearance(hand + vec.column((0, x, 0))).min() > WARP.hand_room), least
    )

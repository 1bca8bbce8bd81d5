"""Anims that move handles, and let them go."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.composition import Anim
from animatricks.animation.anims.profiles import CLEARANCE, REACH
from animatricks.animation.anims.reach_clearance import past_the_knees, plan_bows, plan_elbow, with_elbow
from animatricks.animation.anims.reach_planning import plan_assist
from animatricks.animation.ik import Frame, reach_skew
from animatricks.animation.timeline import (
    ELBOW,
    HANDLE_OF,
    NO_ASSIST,
    ROOT,
    STANDING,
    THIGHS,
    WORLD,
    Move,
    Point,
    Release,
    Rotation,
    Span,
    Swivel,
    Timeline,
    position_of,
    resolve_handle,
    rotation_of,
)
from animatricks.core.maths import quat, vec


@dataclass(frozen=True)
class MoveHandle(Anim):
    """A handle to a position, a rotation or both. It takes the longer of distance and angle over their speeds."""

    handle: str
    position: Point | None = None
    rotation: Rotation | None = None
    speed: float = 1.0  # metres a second
    angular_speed: float = 1.0  # radians a second
    overhead: float = 0.0  # seconds added
    arc: float | None = 0.0  # how high a hand's way bows, as a share of its length; None for dead straight
    assisted: bool = True  # whether the trunk and the hips help a hand to get there

    def lay_out(self, state: CharacterState) -> Timeline:
        handle = resolve_handle(self.handle, state.side)
        if handle == "gaze" and self.rotation:
            return self._turn_gaze(state, self.rotation)
        position, rotation = self._anchored(state, handle)
        start = state.frame(handle)
        target = (
            state.locate(position) if position else start[0],
            state.orient(rotation) if rotation else start[1],
        )
        distance, angle = float(vec.length(target[0] - start[0])[0]), float(quat.angle_between(target[1], start[1])[0])
        duration = (self.overhead + max(distance / self.speed, angle / self.angular_speed)) / state.tempo
        began, end = state.time, state.time + duration
        spans, skew = [], 0.0
        if position and handle.endswith("_hand") and self.arc and distance > REACH.least_skewed:
            skew = _skew(state, handle, position, start, target)
        if position:
            move = Move(began, duration, state.start_point(handle, start), position, source=state.source, skew=skew)
            if handle.endswith("_hand"):
                move = self._as_reach(move, state, handle, start, target, distance)
            spans.append(Span((position_of(handle),), began, end, move))
        if rotation and handle.endswith("_hand") and _is_low(state, start) != _is_low(state, target):
            spans += _swivels_in_a_stoop(state, handle, start, rotation, duration, -skew)  # it turns clear of the floor
        elif rotation:
            swivel = Swivel(began, duration, state.start_rotation(handle, start), rotation, skew=skew)
            spans.append(Span((rotation_of(handle),), began, end, swivel))
        return Timeline(tuple(spans), end)

    def _turn_gaze(self, state: CharacterState, rotation: Rotation) -> Timeline:
        """The gaze is a place, so turning it means looking far along the rotation's +Z."""
        eyes, ahead = state.rig.carried("head", state.body.marks["eyes"]), quat.rotate(state.orient(rotation), vec.Z)
        angle = quat.angle_between(quat.between(state.frame("gaze")[0] - eyes, ahead), quat.IDENTITY)
        seconds = self.overhead + float(angle[0]) / self.angular_speed
        return MoveHandle("gaze", Point(vec.as_tuple(eyes + 2 * ahead)), speed=math.inf, overhead=seconds).lay_out(
            state
        )

    def _anchored(self, state: CharacterState, handle: str) -> tuple[Point | None, Rotation | None]:
        """A handle cannot ride on a part of the body that it helps to place."""
        position, rotation = self.position, self.rotation
        if not handle.endswith("_hand"):
            if position and position.frame not in (WORLD, ROOT) and (handle != "gaze" or position.frame in THIGHS):
                position = state.point_in(ROOT, state.locate(position))
            if rotation and rotation.frame not in (WORLD, ROOT):
                rotation = state.rotation_in(ROOT, state.orient(rotation))
        return position, rotation

    def _as_reach(
        self, move: Move, state: CharacterState, handle: str, start: Frame, target: Frame, length: float
    ) -> Move:
        side, before = handle.removesuffix("_hand"), state.assists.get(handle, NO_ASSIST)
        is_assisted = self.assisted and move.target.frame in (WORLD, ROOT)
        # A place on the trunk ends a stoop or a squat, however near the hand already is to it.
        if length < REACH.nudge and handle in state.assists and (is_assisted or not any(before[:ELBOW])):
            return replace(move, assists=(before, before))
        arrived, held = state.but(time=move.began + move.duration), self.rotation or state.rotations.get(handle)
        palm, turn = arrived.locate(move.target), arrived.orient(held) if held else None
        assist = plan_assist(arrived, side, palm, turn) if is_assisted else NO_ASSIST
        is_seen = state.shown[0] < arrived.time and state.time < state.shown[1] and not state.rough
        if self.arc is not None and length >= CLEARANCE.least_bowed and is_seen:
            move = replace(
                move, assists=(before, assist), bows=plan_bows(state, side, start, target, self.arc * length)
            )
            move = past_the_knees(state, move, start, target)
            return move if turn is None else with_elbow(move, state, arrived, side, (start, target), (palm, turn))
        if turn is not None and not state.rough:
            assist = (*assist[:ELBOW], plan_elbow(arrived, side, (palm, turn), assist))
        return replace(move, assists=(before, assist))


def _is_low(state: CharacterState, palm: Frame) -> bool:
    height = float(palm[0][1, 0]) - state.root[0][1]
    return state.posture == STANDING and height < REACH.near_floor * state.body.leg


def _swivels_in_a_stoop(
    state: CharacterState, handle: str, start: Frame, rotation: Rotation, duration: float, skew: float
) -> list[Span]:
    """In the root's frame. An end that tipped with the trunk could change which way round is shorter, half-way."""
    channels, end, first = (rotation_of(handle),), state.time + duration, state.start_rotation(handle, start)
    first = first if first.frame == WORLD else state.rotation_in(ROOT, start[1])
    if rotation.frame in (WORLD, ROOT):
        return [Span(channels, state.time, end, Swivel(state.time, duration, first, rotation, skew=skew))]
    upright = state.rotation_in(ROOT, state.letting_go(handle).orient(rotation))
    return [
        Span(channels, state.time, end, Swivel(state.time, duration, first, upright, skew=skew)),
        Span(channels, end, end, Swivel(end, 0.0, rotation, rotation)),
    ]


def _skew(state: CharacterState, handle: str, position: Point, start: Frame, target: Frame) -> float:
    """A reach sets out quickly and homes in. A stoop is quickest near the bottom, both down and up."""
    if (was_low := _is_low(state, start)) != _is_low(state, target):
        return REACH.stoop_skews[was_low]
    if state.assists.get(handle, NO_ASSIST)[3] > 0:  # the legs set that pace
        return 0.0
    # Away from the head the wrist passes close by the shoulder, and a quick start would whip the elbow round.
    is_folded = position.frame == WORLD and state.start_point(handle, start).frame == "head"
    return 0.0 if is_folded else reach_skew(state.performer, state.time, position.frame == WORLD)


@dataclass(frozen=True)
class AtRest(Anim):
    """Marks its child's moves as only putting a hand out of the way."""

    child: Anim

    def lay_out(self, state: CharacterState) -> Timeline:
        timeline = self.child.lay_out(state)
        spans = (
            replace(span, drive=replace(span.drive, rests=True))
            if isinstance(span.drive, Move | Swivel) and HANDLE_OF[span.channels[0]].endswith("_hand")
            else span
            for span in timeline.spans
        )
        return Timeline(tuple(spans), timeline.end)


@dataclass(frozen=True)
class ReleaseHandle(Anim):
    """Takes no time itself; the limb needs `seconds` to go back to its joints' own pose."""

    handle: str
    seconds: float

    def lay_out(self, state: CharacterState) -> Timeline:
        handle = resolve_handle(self.handle, state.side)
        channels = (position_of(handle), rotation_of(handle))
        release = Release(self.seconds / state.tempo)
        return Timeline((Span(channels, state.time, state.time, release),), state.time)

"""Anims that move handles, and let them go."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from animatricks.maths import quat, vec
from animatricks.motion.anim import Anim
from animatricks.motion.channels import position_of, resolve_handle, rotation_of
from animatricks.motion.moment import Moment
from animatricks.motion.reach_planning import plan_bows, plan_elbow, plan_elbow_bow, plan_help
from animatricks.motion.rig import Frame
from animatricks.motion.spans import ELBOW, NO_HELP, Move, Passage, Release, Span, Swivel
from animatricks.motion.values import ROOT, THIGHS, WORLD, Point, Rotation

_NUDGE = 0.025  # metres; the body stays as it is for a move this small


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

    def lay_out(self, moment: Moment) -> Passage:
        handle = resolve_handle(self.handle, moment.side)
        if handle == "gaze" and self.rotation:
            return self._turn_gaze(moment, self.rotation)
        position, rotation = self._anchored(moment, handle)
        start = moment.frame(handle)
        target = (
            moment.locate(position) if position else start[0],
            moment.orient(rotation) if rotation else start[1],
        )
        distance, angle = float(vec.length(target[0] - start[0])[0]), float(quat.angle_between(target[1], start[1])[0])
        duration = (self.overhead + max(distance / self.speed, angle / self.angular_speed)) / moment.tempo
        began, end = moment.time, moment.time + duration
        spans = []
        if position:
            move = Move(began, duration, moment.start_point(handle), position, source=moment.source)
            if handle.endswith("_hand"):
                move = self._as_reach(move, moment, handle, start, target, distance)
            spans.append(Span((position_of(handle),), began, end, move))
        if rotation:
            swivel = Swivel(began, duration, moment.start_rotation(handle), rotation)
            spans.append(Span((rotation_of(handle),), began, end, swivel))
        return Passage(tuple(spans), end)

    def _turn_gaze(self, moment: Moment, rotation: Rotation) -> Passage:
        """The gaze is a place, so turning it means looking far along the rotation's +Z."""
        eyes, ahead = moment.rig.carried("head", moment.body.marks["eyes"]), quat.rotate(moment.orient(rotation), vec.Z)
        angle = quat.angle_between(quat.between(moment.frame("gaze")[0] - eyes, ahead), quat.IDENTITY)
        seconds = self.overhead + float(angle[0]) / self.angular_speed
        return MoveHandle("gaze", Point(vec.as_tuple(eyes + 2 * ahead)), speed=math.inf, overhead=seconds).lay_out(
            moment
        )

    def _anchored(self, moment: Moment, handle: str) -> tuple[Point | None, Rotation | None]:
        """A handle cannot ride on a part of the body that it helps to place."""
        position, rotation = self.position, self.rotation
        if not handle.endswith("_hand"):
            if position and position.frame not in (WORLD, ROOT) and (handle != "gaze" or position.frame in THIGHS):
                position = moment.point_in(ROOT, moment.locate(position))
            if rotation and rotation.frame not in (WORLD, ROOT):
                rotation = moment.rotation_in(ROOT, moment.orient(rotation))
        return position, rotation

    def _as_reach(self, move: Move, moment: Moment, handle: str, start: Frame, target: Frame, length: float) -> Move:
        side, before = handle.removesuffix("_hand"), moment.helps.get(handle, NO_HELP)
        if length < _NUDGE and handle in moment.helps:
            return replace(move, helps=(before, before))
        arrived, held = replace(moment, time=move.began + move.duration), self.rotation or moment.rotations.get(handle)
        palm, turn = arrived.locate(move.target), arrived.orient(held) if held else None
        help = plan_help(arrived, side, palm, turn) if move.target.frame in (WORLD, ROOT) else NO_HELP
        if turn is not None and not moment.rough:
            help = (*help[:ELBOW], plan_elbow(arrived, side, (palm, turn), help))
        move = replace(move, helps=(before, help))
        is_seen = moment.shown[0] < arrived.time and moment.time < moment.shown[1] and not moment.rough
        if self.arc is None or length < 0.05 or not is_seen:
            return move
        move = replace(move, bows=plan_bows(moment, side, start, target, self.arc * length))
        return move if turn is None else replace(move, elbow_bow=plan_elbow_bow(moment, side, move, start, target))


@dataclass(frozen=True)
class ReleaseHandle(Anim):
    """Takes no time itself; the limb needs `seconds` to go back to its joints' own pose."""

    handle: str
    seconds: float

    def lay_out(self, moment: Moment) -> Passage:
        handle = resolve_handle(self.handle, moment.side)
        channels = (position_of(handle), rotation_of(handle))
        release = Release(self.seconds / moment.tempo)
        return Passage((Span(channels, moment.time, moment.time, release),), moment.time)

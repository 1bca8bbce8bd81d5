"""Moving hands, feet, hips, head and gaze."""

from __future__ import annotations

import math
from dataclasses import replace

from animatricks.a2a.primitives.common import TABLE, positive, world_point, world_rotation
from animatricks.animation.anims import Anim, AtRest, CharacterState, Lasting, MoveHandle, ReleaseHandle, Seq
from animatricks.animation.timeline import NO_ASSIST, ROOT, Point, Rotation, resolve_handle
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIGN, opposite

_HANDLE = {"handle": "handle"}
_REACTION = 0.3  # seconds that even the shortest reach takes
_WITH_HAND = math.radians(30)
_POINTING = math.radians(-45), math.radians(105)  # across the body, and out to the side
_OUTSTRETCHED, _BENT = 1.03, 0.5  # arms from the shoulder to a pointing palm, at most and at least
_SHORT_OF, _POINTING_ROLL = 0.25, 0.8  # metres from what it points at; and radians
_RELEASE, _RELEASE_AT_REST = 0.5, 0.35  # seconds to blend back to FK, from anywhere and from the FK pose
_WITHDRAWING_ARC = 0.05
_WRIST_SPEED = math.radians(260)  # for each metre a second of the hand


def natural_reach(handle: str, position: Point, rotation: Rotation, speed: float, arc: float = 0.2) -> MoveHandle:
    return MoveHandle(handle, position, rotation, positive(speed, "speed"), _WRIST_SPEED * speed, _REACTION, arc)


@TABLE.add(names=_HANDLE)
def move_handle_to(state: CharacterState, handle: str, position: Point, speed: float, straight: bool = False) -> Anim:
    """Moves a handle in distance over speed. The trunk leans to help; unless `straight`, a hand curves round things."""
    return MoveHandle(handle, position, speed=positive(speed, "speed"), arc=None if straight else 0.0)


@TABLE.add(names=_HANDLE)
def rotate_handle_to(state: CharacterState, handle: str, rotation: Rotation, angular_speed: float) -> Anim:
    """Turns a handle in angle over speed, which is in degrees a second."""
    return MoveHandle(handle, rotation=rotation, angular_speed=math.radians(positive(angular_speed, "speed")))


@TABLE.add(names=_HANDLE)
def reach(
    state: CharacterState, handle: str, position: Point, rotation: Rotation, speed: float, assisted: bool = True
) -> Anim:
    """Moves and turns a handle together, in an arc, taking 0.3 s more than distance over speed.
    Unless `assisted`, the trunk is left to whatever else moves it."""
    return replace(natural_reach(handle, position, rotation, speed), assisted=assisted)


@TABLE.add(names=_HANDLE)
def release_handle(state: CharacterState, handle: str, seconds: float = 0.5) -> Anim:
    """Blends the limb from IK back to FK over `seconds`, without delaying what follows."""
    return ReleaseHandle(handle, positive(seconds, "time"))


@TABLE.add(names=_HANDLE)
def withdraw(state: CharacterState, handle: str, speed: float) -> Anim:
    """Returns a hand or the hips to the FK pose, avoiding furniture, and releases the handle."""
    name = resolve_handle(handle, state.side)
    if name not in state.points:
        return ReleaseHandle(name, _RELEASE)
    free = state.letting_go(name).letting_go(opposite(name) if state.square else name)
    frame, (position, rotation) = "hips" if name.endswith("_hand") else ROOT, free.frame(name)
    turned = free.rotation_in(frame, rotation) if name in state.rotations else None
    move = replace(
        natural_reach(name, free.point_in(frame, position), Rotation(quat.IDENTITY), speed, _WITHDRAWING_ARC),
        rotation=turned,
    )
    return Seq((move, ReleaseHandle(name, _RELEASE_AT_REST)))


@TABLE.add()
def at_rest(state: CharacterState, moves: Anim) -> Anim:
    """Marks hand moves that only put a hand out of the way. An idle pose may take the hand instead."""
    return AtRest(moves)


def _swung_within(state: CharacterState, line: Array, inwards: float, outwards: float) -> Array:
    """A direction turned until its bearing, positive on the working side, is within these radians."""
    bearing = SIGN[state.side] * curves.wrap_angle(vec.heading_of(line) - state.root[1])
    return vec.turn(line, SIGN[state.side] * (bearing.clip(inwards, outwards) - bearing))


@TABLE.add()
def look_at(state: CharacterState, target: Point, seconds: float = 0.6) -> Anim:
    """Turns the eyes, and after them the head, to a place."""
    if any(point.frame == "head" for point in state.points.values()):
        # The head carries a hand along, and that arm cannot follow it far round.
        eyes = state.frame("head")[0]
        target = world_point(eyes + _swung_within(state, state.locate(target) - eyes, -_WITH_HAND, _WITH_HAND))
    return Lasting(MoveHandle("gaze", target, overhead=1.0), positive(seconds, "time"))


@TABLE.add(names=_HANDLE)
def handle_position(state: CharacterState, handle: str) -> Point:
    """Where a handle is in the world."""
    return world_point(state.frame(resolve_handle(handle, state.side))[0])


@TABLE.add(names=_HANDLE)
def is_held(state: CharacterState, handle: str) -> bool:
    """Whether a handle holds a position."""
    return resolve_handle(handle, state.side) in state.points


@TABLE.add()
def crouch(state: CharacterState) -> float:
    """How far the hips have dropped to help a reach, in leg lengths."""
    return float((state.assisted(NO_ASSIST).positions["hips"] - state.rig.positions["hips"])[1, 0]) / state.body.leg


@TABLE.add()
def pointing(state: CharacterState, target: Point, speed: float, share: float = 1.0) -> Anim:
    """Stretches the working arm towards a place, or a `share` of the way, with the fingers along the line to it."""
    body, side = state.body, state.side
    shoulder = state.rig.carried("upperChest", body.joints[f"{side}UpperArm"])
    line = _swung_within(state, state.locate(target) - shoulder, *_POINTING)
    length = min(_OUTSTRETCHED * body.arm, max(float(vec.length(line)[0]) - _SHORT_OF, _BENT * body.arm))
    pitch = -math.asin(float(vec.unit(line)[1, 0]))
    turn = quat.from_euler([vec.heading_of(line), pitch, -SIGN[side] * _POINTING_ROLL], "YXZ")
    # In the root's frame, since it is no error if a trunk that leans away leaves the hand short of thin air.
    palm = vec.turn(shoulder + vec.unit(line) * share * length - vec.column(state.root[0]), -state.root[1])
    return natural_reach("hand", Point(vec.as_tuple(palm), ROOT), world_rotation(turn), speed)

"""The character itself: where it is, its size and style, and points that fit its body and working hand."""

from __future__ import annotations

import numpy as np

from animatricks.a2a.primitives.common import TABLE, facing, world_point
from animatricks.animation.anims import CharacterState
from animatricks.animation.timeline import ROOT, WORLD, Point, Rotation
from animatricks.core.errors import unknown_name
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import BIPED, SIGN

FRAMES = {"root": ROOT, "hips": "hips", "chest": "upperChest", "head": "head", "thigh": "{side}UpperLeg"}
MARKS = {  # the joint that carries each, and its name on the Body
    "ear": ("head", "{side}Ear"),
    "mouth": ("head", "mouth"),
    "eyes": ("head", "eyes"),
    "chest": ("upperChest", "chestFront"),
    "belly": ("hips", "belly"),
    "hip": ("hips", "{side}Hip"),
    "thigh": ("{side}UpperLeg", "{side}Thigh"),
}
_ARM = 0.545  # metres, of the 1.75 m figure for which own points are written


def _own(state: CharacterState, x: float, y: float, z: float) -> Array:
    return np.asarray(np.array([-SIGN[state.side] * x, y, z]) * state.body.arm / _ARM)


def _frame(state: CharacterState, name: str) -> str:
    if name not in FRAMES:
        raise unknown_name("frame", name, FRAMES)
    return FRAMES[name].format(side=state.side)


@TABLE.add(names={"frame": "frame"})
def own_point(state: CharacterState, frame: str, x: float, y: float, z: float) -> Point:
    """A point parented to "root", "hips", "chest", "head" or "thigh", for a right-handed 1.75 m figure."""
    return Point(vec.as_tuple(_own(state, x, y, z)), _frame(state, frame))


@TABLE.add(names={"frame": "frame"})
def own_rotation(state: CharacterState, frame: str, x: float, y: float, z: float) -> Rotation:
    """A rotation in one of `own_point`'s frames, written for the right hand."""
    turn = quat.from_degrees(x, y, z)
    return Rotation(quat.as_tuple(quat.mirror(turn) if state.side == "left" else turn), _frame(state, frame))


@TABLE.add(names={"mark": "body mark"})
def body_point(state: CharacterState, mark: str, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Point:
    """A landmark on the skin ("ear", "mouth", "eyes", "chest", "belly", "hip", "thigh"), plus an offset."""
    if mark not in MARKS:
        raise unknown_name("body mark", mark, MARKS)
    joint, name = (each.format(side=state.side) for each in MARKS[mark])
    offset = np.subtract(state.body.marks[name], state.body.joints[joint])
    return Point(vec.as_tuple(offset + _own(state, x, y, z)), joint)


@TABLE.add(names={"frame": "parent"})
def parented(state: CharacterState, place: Point, frame: str) -> Point:
    """The same position, parented from now on to the "world" or to one of `own_point`'s frames."""
    if frame == "world":
        return place if place.frame == WORLD else world_point(state.locate(place))
    return state.point_in(_frame(state, frame), state.locate(place))


@TABLE.add()
def working_side(state: CharacterState) -> str:
    """The side of the working hand: "left" or "right"."""
    return state.side


@TABLE.add()
def here(state: CharacterState) -> Point:
    """The floor under the character."""
    return Point(state.root[0])


@TABLE.add()
def heading(state: CharacterState) -> Rotation:
    """The way that the character faces."""
    return facing(state.root[1])


@TABLE.add()
def legs(state: CharacterState) -> int:
    """The character's number of legs: 2 or 4."""
    return 2 if state.body.plan is BIPED else 4


@TABLE.add()
def leg_length(state: CharacterState) -> float:
    """Metres; on four legs, the height of the hips."""
    return state.body.leg


@TABLE.add()
def rest_position(state: CharacterState, joint: str) -> Point:
    """Where a joint, such as "leftLowerLeg", is in this body's rest pose, shoes included; parented to the root."""
    if joint not in state.body.joints:
        raise unknown_name("joint", joint, state.body.joints)
    return Point(state.body.joints[joint], ROOT)


@TABLE.add()
def tempo(state: CharacterState) -> float:
    """The character's speed factor for reaching, sitting and gestures; about 1."""
    return state.style.tempo


@TABLE.add()
def pace(state: CharacterState) -> float:
    """The character's walking speed factor, from its legs and style; about 1."""
    return state.style.pace


@TABLE.add()
def chance(state: CharacterState, low: float, high: float) -> float:
    """A number in this range that depends only on the character's seed, the time and the range."""
    stream = [state.performer.style.seed, round(abs(state.time) * 1000), round(abs(low + 7 * high) * 1000)]
    return low + (high - low) * float(np.random.default_rng(stream).random())

"""Points and rotations: literals, and those that fit the character's own size and working hand."""

from __future__ import annotations

import numpy as np

from animatricks.a2a.primitives.common import TABLE, facing, world_point
from animatricks.errors import unknown_name
from animatricks.maths import Array, quat, vec
from animatricks.model.body import BIPED, SIGN
from animatricks.model.gait import GRAVITY
from animatricks.motion.moment import Moment
from animatricks.motion.values import ROOT, Point, Rotation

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


def _own(moment: Moment, x: float, y: float, z: float) -> Array:
    return np.asarray(np.array([-SIGN[moment.side] * x, y, z]) * moment.body.arm / _ARM)


def _frame(moment: Moment, name: str) -> str:
    if name not in FRAMES:
        raise unknown_name("frame", name, FRAMES)
    return FRAMES[name].format(side=moment.side)


@TABLE.add()
def point(moment: Moment, x: float, y: float, z: float) -> Point:
    """A place in the world, in metres."""
    return Point((x, y, z))


@TABLE.add()
def rotation(moment: Moment, x: float, y: float, z: float) -> Rotation:
    """Degrees in the world: roll about Z, then pitch about X, then yaw about Y."""
    return Rotation(quat.as_tuple(quat.from_degrees(x, y, z)))


@TABLE.add(names={"frame": "frame"})
def own_point(moment: Moment, frame: str, x: float, y: float, z: float) -> Point:
    """A place that "root", "hips", "chest", "head" or "thigh" carries, for the right hand of a 1.75 m figure."""
    return Point(vec.as_tuple(_own(moment, x, y, z)), _frame(moment, frame))


@TABLE.add(names={"frame": "frame"})
def own_rotation(moment: Moment, frame: str, x: float, y: float, z: float) -> Rotation:
    """A rotation in such a frame, written for the right hand."""
    turn = quat.from_degrees(x, y, z)
    return Rotation(quat.as_tuple(quat.mirror(turn) if moment.side == "left" else turn), _frame(moment, frame))


@TABLE.add()
def own_offset(moment: Moment, x: float, y: float, z: float) -> Point:
    """A step to add to a place in the world: to the left, up and ahead of a right-handed character."""
    return world_point(vec.turn(_own(moment, x, y, z), moment.root[1]))


@TABLE.add(names={"mark": "body mark"})
def body_point(moment: Moment, mark: str, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Point:
    """A place on the skin ("ear", "mouth", "eyes", "chest", "belly", "hip", "thigh"), offset as an own point is."""
    if mark not in MARKS:
        raise unknown_name("body mark", mark, MARKS)
    joint, name = (each.format(side=moment.side) for each in MARKS[mark])
    offset = np.subtract(moment.body.marks[name], moment.body.joints[joint])
    return Point(vec.as_tuple(offset + _own(moment, x, y, z)), joint)


@TABLE.add()
def fixed(moment: Moment, place: Point) -> Point:
    """Where a place is in the world right now."""
    return world_point(moment.locate(place))


@TABLE.add()
def carried_along(moment: Moment, place: Point) -> Point:
    """The same place, travelling with the root from now on."""
    return moment.point_in(ROOT, moment.locate(place))


@TABLE.add()
def here(moment: Moment) -> Point:
    """The floor under the character."""
    return Point(moment.root[0])


@TABLE.add()
def heading(moment: Moment) -> Rotation:
    """The way that the character faces."""
    return facing(moment.root[1])


@TABLE.add()
def distance(moment: Moment, one: Point, other: Point) -> float:
    """Metres between two places."""
    return float(vec.length(moment.locate(one) - moment.locate(other))[0])


@TABLE.add()
def bearing(moment: Moment, place: Point) -> float:
    """Degrees from straight ahead to a place; positive on the side of the working hand."""
    origin, ahead = moment.root
    return float(SIGN[moment.side] * np.degrees(vec.heading_of(vec.turn(moment.locate(place)[:, 0] - origin, -ahead))))


@TABLE.add()
def legs(moment: Moment) -> int:
    """How many it walks on: 2 or 4."""
    return 2 if moment.body.plan is BIPED else 4


@TABLE.add()
def leg_length(moment: Moment) -> float:
    """Metres; on four legs, the height of the hips."""
    return moment.body.leg


@TABLE.add()
def knee_height(moment: Moment) -> float:
    """Of a standing person's knees, shoes included. On a lower seat the thighs slope up."""
    return moment.body.joints["leftLowerLeg"][1]


@TABLE.add()
def leg_speed(moment: Moment) -> float:
    """The speed at which its Froude number is 1."""
    return float(np.sqrt(GRAVITY * moment.body.leg))


@TABLE.add()
def tempo(moment: Moment) -> float:
    """How quick this character is about things; about 1."""
    return moment.performer.manner.tempo


@TABLE.add()
def pace(moment: Moment) -> float:
    """How fast this character walks, given its legs and its style; about 1."""
    return moment.performer.manner.pace


@TABLE.add()
def chance(moment: Moment, low: float, high: float) -> float:
    """A number in this range that depends only on the character's seed, the time and the range."""
    stream = [moment.performer.manner.seed, round(abs(moment.time) * 1000), round(abs(low + 7 * high) * 1000)]
    return low + (high - low) * float(np.random.default_rng(stream).random())

"""How a thing is carried in one hand: the ways that suit its shape, and how it lies in the hand for each."""

from __future__ import annotations

import math
import zlib
from functools import lru_cache

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.animation.ik import Frame, compose, from_palm, relative
from animatricks.animation.timeline import STANDING
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import SIGN, Body
from animatricks.library.objects import MeasuredType
from animatricks.world.holding.grips import grips_of, held_pose, is_slender
from animatricks.world.holding.surfaces import on_surface, surface_of
from animatricks.world.things import Thing

FLAT_WAYS = ("side", "chest", "forearm")
_ORIGIN: Frame = np.zeros((3, 1)), quat.identity(1)
# Sizes in metres.
_THICKEST, _FLATNESS, _NARROWEST = 0.08, 0.4, 0.09  # of a flat thing; its flatness is thickness over width
_LIMP = 0.005  # a thinner one is pinched
_WIDEST_CRADLED = 0.52  # arms
_BULKY = 0.22  # a taller thing hangs from its top
_ROUND = 1.12  # half widths from its middle to its furthest point
_LONG = 1.8  # widths
_CRADLE_TILT = 9.0  # degrees by which a cradled thing leans off the forearm
_HOOKED = 0.008  # metres from the fingers' middle joints back to the edge that they hook round
# The right palm at the edge of a thing that is being read: metres out from the edge and below the back, then degrees.
_EDGE_AT, _EDGE_TURN, _EDGE_DOWN = (0.014, -0.004), (6.0, 232.0, 158.0), 0.22  # and lengths from the middle
_POSES = {"cradle": "hand_cradling", "hook": "hand_hooked", "pinch": "hand_pinch", "edge": "hand_pinch"}
_TRUNK = ("hips", "spine", "chest", "upperChest")
_BAND = 0.07  # metres above and below a thing in which the body counts


@lru_cache(maxsize=256)
def _lying(thing: Thing) -> tuple[Array, Array]:
    """Its size (3,) when laid flat, and the rotation (4, 1) from those axes to its own. Y is then the thinnest."""
    size = thing.bounds[1] - thing.bounds[0]
    degrees = [(0, 0, 90), (0, 0, 0), (90, 0, 0)][int(size.argmin())]
    turn = quat.from_degrees(*degrees)[:, None]
    return np.abs(quat.rotate(quat.inverse(turn), size[:, None]))[:, 0], turn


def is_flat(thing: Thing) -> bool:
    (x, thickness, z), _ = _lying(thing)
    return bool(thickness < min(_THICKEST, _FLATNESS * min(x, z)) and min(x, z) > _NARROWEST)


def ways_of(thing: Thing) -> tuple[str, ...]:
    """Those that its type lists, or else that suit its shape."""
    spec, size = thing.spec, thing.bounds[1] - thing.bounds[0]
    if spec.carried:
        return spec.carried
    if "carry" in spec.holds:
        return ("close",)
    if spec.surfaces or spec.is_container or "rim" in spec.points or is_slender(thing):
        return ("level",)
    spread = vec.length((surface_of(thing).points - thing.middle[:, None])[::2]).max()
    if size[::2].min() > max(_NARROWEST, 1.2 * size[1]) and spread < _ROUND * size[::2].min() / 2:
        return ("level",)  # a plate or a bowl
    return FLAT_WAYS if is_flat(thing) else ("hanging",) if size[1] > _BULKY else ("low",)


def way_for(state: CharacterState, thing: Thing) -> str:
    """A character keeps to one of the ways for all things that have the same ones."""
    ways = ways_of(thing)
    if hold_for(state.body, thing) == "pinch" and "side" in ways:
        return "side"
    return ways[np.random.default_rng([state.performer.style.seed, zlib.crc32(b"carry")]).integers(len(ways))]


def hold_for(body: Body, thing: Thing) -> str:
    """The hold in which someone standing carries it."""
    ways, ((x, thickness, z), _) = ways_of(thing), _lying(thing)
    if "hanging" in ways:
        return "hook"
    if set(ways) & set(FLAT_WAYS):
        return "cradle" if thickness > _LIMP and min(x, z) < _WIDEST_CRADLED * body.arm else "pinch"
    return "carry"


def in_hold(thing: Thing, name: str, side: str, body: Body, present: Frame) -> tuple[Frame, str | None] | None:
    """Its pose in the hand and the fingers' clip for a hold: its type's, or else one worked out from its shape.

    Of poses that are alike, it is the one that needs least turning from the `present` one.
    """
    if own := thing.spec.holds.get(name):
        pose = held_pose(own, side, body)
        if isinstance(thing.spec, MeasuredType):  # the hold was written for another shape
            is_pinched = hold_for(body, thing) in ("cradle", "pinch")
            pose = _flat_hold(thing, "pinch", side, body, pose) if is_pinched else _against_palm(thing, pose)
        return pose, own.pose
    if name == "carry":
        return _carry_hold(thing, side, body, present)
    if name == "edge":
        return relative(edge_palm(thing, side), _ORIGIN), _POSES[name]
    if name == "hook":
        return _hooked(thing, side, body, present), _POSES[name]
    return (_flat_hold(thing, name, side, body, present), _POSES[name]) if name in _POSES else None


def _nearest(poses: Frame, present: Frame) -> int:
    return int(quat.angle_between(poses[1], present[1]).argmin())


def _against_palm(thing: Thing, pose: Frame) -> Frame:
    return relative(on_surface(surface_of(thing), relative(pose, _ORIGIN)), _ORIGIN)


def _carry_hold(thing: Thing, side: str, body: Body, present: Frame) -> tuple[Frame, str | None]:
    """For a type that lists none. A long thing lies across the palm."""
    if is_flat(thing) and not thing.spec.grips:
        return _flat_hold(thing, "pinch", side, body, present), _POSES["pinch"]
    grips, (x, _, z) = grips_of(thing, side), thing.bounds[1] - thing.bounds[0]
    poses = relative(grips.palms, _ORIGIN)
    costs = quat.angle_between(poses[1], present[1])
    if max(x, z) > _LONG * min(x, z):
        costs = costs + 10 * np.abs(quat.rotate(poses[1], vec.X if x > z else vec.Z)[2])
    index = int(costs.argmin())
    return grips.in_hand(index), grips.poses[index]


def _middle_joints(body: Body, side: str) -> float:
    """Metres along the fingers from the palm."""
    return float(from_palm(body, side, body.joints[f"{side}MiddleIntermediate"])[2, 0])


def _flat_hold(thing: Thing, name: str, side: str, body: Body, present: Frame) -> Frame:
    """A face is to the palm. Cradled, the fingers hook round the far long edge; pinched, it sticks out past them."""
    (x, thickness, z), lying = _lying(thing)
    quarters = np.arange(4) if name == "pinch" else np.array([0, 2]) + (x < z)
    turns = quat.from_degrees(0.0, np.tile(90.0 * quarters, 2), np.repeat([0.0, 180.0], len(quarters)))
    turns = quat.multiply(turns, quat.inverse(lying))
    index = _nearest((turns[:3], turns), present)
    half = (x if quarters[index % len(quarters)] % 2 else z) / 2
    if name == "pinch":
        edge, tilt, middle = (0.0, -0.007, 0.004), 0.0, (0.0, -thickness / 2, half)
    else:
        edge, tilt, middle = (0, 0.001, _middle_joints(body, side) - _HOOKED), _CRADLE_TILT, (0, -thickness / 2, -half)
    centred = compose(
        (vec.column(edge), quat.from_degrees(-tilt, 0, 0)[:, None]), (vec.column(middle), turns[:, [index]])
    )
    return compose(centred, (-thing.middle[:, None], quat.identity(1)))


def _hooked(thing: Thing, side: str, body: Body, present: Frame) -> Frame:
    """Hanging from the fingers by its top, with its long side across the palm."""
    points, (x, _, z) = surface_of(thing).points, thing.bounds[1] - thing.bounds[0]
    top = points[:, points[1] > points[1].max() - 0.015]
    turns = quat.multiply(
        quat.from_degrees(-90, 0, 0)[:, None], quat.about(vec.Y, np.array([0, math.pi]) + math.pi / 2 * (z > x))
    )
    turn = turns[:, [_nearest((turns[:3], turns), present)]]
    rim = quat.rotate(turn, top)
    # The palm lies on the near side of the handle, or of the top if it has none.
    at = vec.column((-rim[0].mean(), -0.002 - rim[1].max(), _middle_joints(body, side) - 0.03 - rim[2].min()))
    return at, turn


def edge_palm(thing: Thing, side: str) -> Frame:
    """In a flat thing's space, a palm under its own side's edge, for a reader who is at its +Z."""
    x, thickness, z = _lying(thing)[0]
    at = vec.column((-SIGN[side] * (x / 2 + _EDGE_AT[0]), _EDGE_AT[1] - thickness / 2, _EDGE_DOWN * z))
    turn = quat.from_degrees(*_EDGE_TURN)[:, None]
    return compose(page_of(thing), (at, quat.mirror(turn) if side == "left" else turn))


def page_of(thing: Thing) -> Frame:
    """In a flat thing's space, the frame at its middle with Y out of its face."""
    return thing.middle[:, None], _lying(thing)[1]


def box_of(thing: Thing) -> Array:
    """(3, 27) in its own space: the corners of its box, and the middles between them."""
    return np.array(np.meshgrid(*np.linspace(*thing.bounds, 3).T)).reshape(3, -1)


def gap_to_body(state: CharacterState, points: Array, away: Array) -> float:
    """Metres along a direction (3, 1) from the trunk, and a skirt or standing thighs, to points (3, N) in the world."""
    body, rig = state.body, state.rig
    skin = {role: body.hulls[role] for role in _TRUNK}
    marks = ["belly", *(f"{side}Skirt" for side in SIGN if state.posture == STANDING)]
    skin["hips"] = np.c_[skin["hips"], np.transpose([body.marks[name] for name in marks])]
    skin["upperChest"] = np.c_[skin["upperChest"], body.marks["chestFront"]]
    posed = np.concatenate(
        [quat.carry(*rig.frame(role), own - vec.column(body.joints[role])) for role, own in skin.items()], 1
    )
    outside = np.maximum(points[1].min() - posed[1], posed[1] - points[1].max()) - _BAND
    return float(vec.dot(points, away).min() - (vec.dot(posed, away) - outside.clip(0)).max())

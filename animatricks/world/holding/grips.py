"""Which way a hand takes a thing, and how the thing then lies in the hand."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.animation.ik import Frame, compose, relative
from animatricks.animation.timeline import STANDING
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import SIGN, Body
from animatricks.library.objects import Grip, Hold, MeasuredType
from animatricks.world.holding.surfaces import on_surface, surface_of
from animatricks.world.holding.two_handed import easiest_two_handed
from animatricks.world.things import Thing

_TURNS = {"none": 1, "half": 2, "any": 24}
_BEHIND = np.linspace(0.15, 0.6, 7)[:, None]  # arms from the palm, along a straight wrist and forearm
_OVER = 0.04  # metres that those are above the palm, and that they need round them
_WIDEST_IN_HAND, _LOWEST_SIDE_GRIP = 0.115, 0.075  # metres across and tall, of what is taken from the side
_SLENDER = 1.2  # its height over its width
_PALM_DOWN = 0.9  # the upward part of the back of a hand that lies on top of a thing
_ON_THE_FLOOR, _LOW_THING = 0.03, 0.1  # metres above the feet, and tall
_STEEP = math.radians(52)  # of a hand that picks such a thing up, down from level
_PINCH = 0.0, -0.45, 0.64  # from the palm to between the pinched tips, in lengths from there to a straight fingertip
_SPANNED = 0.09  # metres; a thing that is longer, the way that the fingers point, is pinched by its near edge
_STRIP, _INSET = 0.02, 0.006  # metres each side of the hand's line in which that edge is sought, and in from it
_LOWEST_PINCH = 0.018  # metres above the floor
_ORIGIN: Frame = np.zeros((3, 1)), quat.identity(1)


@dataclass(frozen=True, eq=False)
class Grips:
    """Every way that one hand can take a thing."""

    palms: Frame  # (3, N) and (4, N) in the thing's own space
    poses: list[str | None]

    def palm(self, index: int) -> Frame:
        return self.palms[0][:, index, None], self.palms[1][:, index, None]

    def in_hand(self, index: int) -> Frame:
        """The thing's pose in the hand's frame."""
        return relative(self.palm(index), _ORIGIN)


def _for_side(at: tuple[float, ...], degrees: tuple[float, ...], side: str, mirror: bool = True) -> Frame:
    position, rotation = np.array(at)[:, None], quat.from_degrees(*degrees)[:, None]
    if side == "left":
        return position * vec.column((-1 if mirror else 1, 1, 1)), quat.mirror(rotation)
    return position, rotation


def is_slender(thing: Thing) -> bool:
    """Whether it stands upright and a hand goes round it, as with a glass or a bottle."""
    x, height, z = thing.bounds[1] - thing.bounds[0]
    return bool(max(x, z) < _WIDEST_IN_HAND and height > max(_SLENDER * min(x, z), _LOWEST_SIDE_GRIP))


def _default_grip(thing: Thing) -> Grip:
    """From any direction: round a slender thing, and otherwise from above."""
    low, high = thing.bounds
    if is_slender(thing):
        at = float(low[0]), float(low[1] + max(0.45 * (high[1] - low[1]), _LOWEST_SIDE_GRIP - 0.015)), -0.012
        return Grip.model_construct(at=at, rotation=(8.0, 0.0, 90.0), turns="any", pose="hand_on_cup")
    return Grip.model_construct(at=(0.0, float(high[1]) + 0.005, 0.0), turns="any", pose="hand_round")


@lru_cache(maxsize=256)
def grips_of(thing: Thing, side: str) -> Grips:
    """Those that were not written for this very shape are moved onto its mesh."""
    palms, poses = list[Frame](), list[str | None]()
    for grip in thing.spec.grips or [_default_grip(thing)]:
        count, palm = _TURNS[grip.turns], _for_side(grip.at, grip.rotation, side, grip.mirror)
        palms.append(compose((np.zeros((3, 1)), quat.about(vec.Y, np.arange(count) * math.tau / count)), palm))
        poses += [grip.pose] * count
    positions, rotations = (np.concatenate(parts, 1) for parts in zip(*palms))
    is_written = thing.spec.grips and not isinstance(thing.spec, MeasuredType)
    if is_written or not thing.spec.portable or thing.spec.hands == 2:
        return Grips((positions, rotations), poses)
    return Grips(on_surface(surface_of(thing), (positions, rotations)), poses)


def grips_at(state: CharacterState, thing: Thing, side: str, frame: Frame) -> Grips:
    """For the thing at `frame` in the world. A palm laid on one that is on the floor would bend the wrist square."""
    is_down = state.posture == STANDING and abs(float(frame[0][1, 0]) - state.root[0][1]) < _ON_THE_FLOOR
    can_pinch = f"{side}MiddleProximal" in state.body.roles
    if is_down and can_pinch and thing.spec.portable and thing.bounds[1][1] < _LOW_THING:
        return _by_fingertips(thing, side, math.dist(*(state.body.marks[side + x] for x in ("Palm", "Fingertip"))))
    return grips_of(thing, side)


@lru_cache(maxsize=256)
def _by_fingertips(thing: Thing, side: str, fingers: float) -> Grips:
    """Each grip from above becomes a pinch with the hand pointing down. `fingers` is metres from palm to tip."""
    grips, points = grips_of(thing, side), surface_of(thing).points
    (positions, rotations), poses = (each.copy() for each in grips.palms), list(grips.poses)
    for index in np.flatnonzero(quat.rotate(rotations, vec.Y)[1] > _PALM_DOWN):
        heading = float(vec.heading_of(quat.rotate(rotations[:, index], vec.Z)))
        across, up, along = vec.turn(points - positions[:, [index]], -heading)
        strip = np.abs(across) <= np.abs(across).min() + _STRIP
        near, far = along[strip].min(), along[strip].max()
        ahead = near + _INSET if far - near > _SPANNED else (near + far) / 2
        top = up[strip & (np.abs(along - ahead) < _SPANNED / 2)].max()
        pinch = positions[:, index] + vec.turn((0.0, top, ahead), heading)
        pinch[1] = max(pinch[1], _LOWEST_PINCH)
        rotations[:, index] = quat.from_euler([heading, _STEEP, 0.0], "YXZ")
        positions[:, index] = pinch - fingers * quat.rotate(rotations[:, index], _PINCH)
        poses[index] = "hand_tip_pinch"
    return Grips((positions, rotations), poses)


def held_pose(hold: Hold, side: str, body: Body) -> Frame:
    """A hand with no fingers to curl round a thing has it nearer the palm."""
    x, below, z = hold.at
    has_fingers = f"{side}IndexProximal" in body.roles
    return _for_side(hold.at if has_fingers else (0.6 * x, 0.4 * below, z), hold.rotation, side)


def strain(state: CharacterState, side: str, palms: Frame) -> Array:
    """How awkward hand poses (3, N), (4, N) in the world are.

    It is in radians of bent wrist, plus a little for distance, and much for furniture where the forearm would be.
    """
    body, heading = state.body, state.root[1]
    hips = state.frame("hips")[0]
    # The forearm comes from an elbow a little outside the shoulder.
    elbow = hips + vec.turn((1.35 * body.joints[f"{side}UpperArm"][0], 0.3 * body.arm, -0.05), heading)[:, None]
    reach, fingers = palms[0] - elbow, quat.rotate(palms[1], vec.Z)
    bend = (vec.heading_of(fingers) - vec.heading_of(reach) + math.pi) % math.tau - math.pi
    tilt = np.abs(fingers[1] - vec.unit(reach)[1])
    forearm = (palms[0] + vec.column((0, _OVER, 0)))[:, None] - fingers[:, None] * (body.arm * _BEHIND)
    blocked = (_OVER - state.setting.solids.clearance(forearm.reshape(3, -1))).clip(0).reshape(forearm.shape[1:]).max(0)
    return np.asarray(np.abs(bend + 0.1 * SIGN[side]) + tilt + 2.0 * np.hypot(reach[0], reach[2]) + 30 * blocked)


def easiest_grip(state: CharacterState, thing: Thing, side: str, frame: Frame) -> tuple[Grips, int]:
    """For the thing at `frame` in the world."""
    if thing.spec.hands == 2:
        both = easiest_two_handed(state, thing, frame)
        return Grips(both.palms[side], [both.pose]), 0
    grips = grips_at(state, thing, side, frame)
    return grips, int(strain(state, side, compose(frame, grips.palms)).argmin())

"""Which way a hand takes a thing, and how the thing then lies in the hand."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.animation.ik import Frame, compose, relative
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
    grips = grips_of(thing, side)
    return grips, int(strain(state, side, compose(frame, grips.palms)).argmin())

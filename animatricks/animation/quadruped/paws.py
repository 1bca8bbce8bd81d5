"""A paw's way from print to print, or as a clip has it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from animatricks.animation.locomotion import RATE, holding
from animatricks.animation.quadruped.blending import Blend
from animatricks.animation.quadruped.limbs import Limb
from animatricks.animation.quadruped.stepping import PawStep
from animatricks.core.maths import Array, curves, quat, vec

Ground = Callable[[Array], Array]  # heights under places (3, ...)

_ROLL = math.radians(38)  # over the toe, of a paw that is left behind
_CURL = {True: math.radians(62), False: math.radians(30)}  # in the swing; front and hind
_FOLD = {True: math.radians(58), False: math.radians(-22)}  # of the cannon, likewise
_USUAL_LIFT, _FULL_STEP = 0.13, 0.6  # legs
_LOW, _SLOW = 0.07, 0.25  # a clip's paw is down below so many legs, and this share of √(g · leg)


@dataclass(frozen=True, eq=False)
class PawPath:
    """At AVOIDANCE_RATE."""

    toe: Array  # (3, N)
    rotation: Array  # (4, N)
    fold: Array  # (N,) radians more of the cannon's slant
    swinging: Array  # (N,) 1 well clear of the ground, 0 on it
    phase: Array  # (N,) of its own stride, from its landing
    given: Array  # (N,) how far curves shape the leg

    def foot(self, limb: Limb) -> Array:
        """The foot joint, (3, N)."""
        return np.asarray(self.toe + quat.rotate(self.rotation, limb.rest[:, -1:] - limb.toe))


def stepped_path(
    limb: Limb,
    leg: float,
    times: Array,
    home: Array,
    heading: Array,
    steps: list[PawStep],
    prints: Array,
    blend: Blend,
    ground: Ground,
) -> PawPath:
    places, yaws = prints[:3].copy(), prints[3]
    lifts, lands = (
        np.array([-2.0 + (name == "land"), *(getattr(step, name) for step in steps), times[-1] + 9])
        for name in ("lift", "land")
    )
    places[1] = np.interp(lands[:-1], times, home[1])  # roughly, which tells the levels of the ground apart
    places[1] = ground(places)
    index = np.searchsorted(lifts, times, "right") - 1  # of the step under way or last made, and so of its print
    before = (index - 1).clip(0)
    swing = ((times - lifts[index]) / (lands - lifts)[index]).clip(0, 1)
    stance = ((times - lands[index]) / (np.minimum(lifts[index + 1], lands[index] + 2) - lands[index])).clip(0, 1)
    duty = blend.duty
    phase = np.where(swing < 1, duty + (1 - duty) * swing, duty * stance)
    over = np.array([0.0, *(step.over for step in steps)])[index]
    size = (vec.length(places[:, index] - places[:, before]) / (_FULL_STEP * leg)).clip(0.3, 1)
    arc = np.sin(np.pi * swing**0.8) * curves.ramp(swing, 1.0, 0.75) ** 0.35 * curves.ramp(swing, -0.08, 0.16)
    share, height = curves.smoothstep(swing), blend.lift * leg * size * arc

    given = (
        blend.share_with(f"left{limb.name.removeprefix('left').removeprefix('right')}UpperLeg")
        * curves.ramp(blend.speed, 0.05, 0.25)
        * (over == 0)
    )
    if given.any():
        own_share, own_height = _curved_swing(limb, blend, swing, duty, phase)
        weight = given * curves.ramp(swing, 0, 0.25) * curves.ramp(swing, 1, 0.75)
        share, height = (
            share + weight * (own_share - share),
            height + weight * (np.maximum(own_height, 0.5 * height) - height),
        )
    # In a jump the paws are tucked up, and go along with the body.
    share = np.where(over > 0, swing + (share - swing) * (1 - np.sin(np.pi * swing)), share)
    height = np.where(over > 0, (over + 0.14 * leg) * (1 - np.abs(2 * swing - 1) ** 2.6), height)

    toe = places[:, before] + (places[:, index] - places[:, before]) * share
    floor = ground(toe)
    toe[1] = np.where(swing < 1, np.maximum(toe[1], floor), toe[1]) + height
    slopes = _slopes(limb, places, yaws, ground)
    lying = quat.slerp(slopes[:, before], slopes[:, index], share)
    behind = vec.turn(home - toe, -heading)[2] / leg
    tucking = (
        np.sin(np.pi * swing**0.7) ** 2 * size * np.maximum((blend.lift / _USUAL_LIFT).clip(0, 1.5), 1.5 * (over > 0))
    )
    pitch = (
        _ROLL * curves.ramp(behind, 0.1, 0.45) * curves.ramp(blend.speed, -0.1, 0.15) + _CURL[limb.is_front] * tucking
    )
    if given.any():  # curves turn the paw once it is off the ground
        own = sum(leg_curve(blend, limb, role, phase) for role in limb.roles)
        pitch = pitch + given * curves.ramp(swing, 0, 0.3) * curves.ramp(swing, 1, 0.7) * (own - pitch)
    rotation = quat.multiply(lying, quat.about(vec.X, pitch))
    toe[1] -= quat.rotate(quat.about(vec.X, pitch)[:, None], limb.sole[..., None])[1].min(0)
    swinging = curves.ramp(swing, 0, 0.22) * curves.ramp(swing, 1, 0.8)
    return PawPath(toe, quat.unroll(rotation), _FOLD[limb.is_front] * tucking, swinging, phase, given)


def leg_curve(blend: Blend, limb: Limb, role: str, phase: Array) -> Array:
    """Radians (N,) backwards. A leg without a cannon has that joint's curve in its foot."""
    left = role.replace("right", "left")
    folded = [left.replace("Foot", "Cannon")] if role == limb.roles[-1] and len(limb.roles) == 3 else []
    share = np.maximum(blend.share_with(limb.roles[0].replace("right", "left")), 1e-3)
    return np.asarray(sum(blend.values(each, phase)[0] for each in (left, *folded)) / share)


def _curved_swing(limb: Limb, blend: Blend, swing: Array, duty: Array, phase: Array) -> tuple[Array, Array]:
    """How far along its step, and how high, the gait's curves would have the foot."""

    def foot(at: Array) -> Array:
        turns = np.cumsum([leg_curve(blend, limb, role, at) for role in limb.roles[:-1]], 0)
        return np.asarray(quat.rotate(quat.about(vec.X, turns), np.diff(limb.rest)[..., None]).sum(1))

    start, now, end = foot(duty), foot(phase), foot(np.ones(len(duty)))
    progress = ((now[2] - start[2]) / np.maximum(end[2] - start[2], 0.1 * limb.standing)).clip(-0.3, 1.3)
    return (1 - duty) * swing + duty * progress, now[1] - start[1] - (end[1] - start[1]) * swing


def _slopes(limb: Limb, places: Array, yaws: Array, ground: Ground) -> Array:
    """How a paw lies on each print, (4, prints)."""
    size, level = max(float(np.ptp(limb.sole[2])), 0.02), quat.about(vec.Y, yaws)
    heel = places - vec.turn((0.0, 0.0, size), yaws)
    sides = [ground(places + vec.turn((x * size, 0.0, -size / 2), yaws)) for x in (0.5, -0.5)]
    pitch, roll = (np.arctan(rise / size) for rise in (ground(heel) - places[1], sides[0] - sides[1]))
    pitch, roll = (np.where(np.abs(angle) < 0.7, angle, 0.0) for angle in (pitch, roll))  # a step's edge is no slope
    return quat.unroll(quat.multiply(level, quat.from_euler([pitch, roll], "XZ")))


def played_path(
    limb: Limb, leg: float, toe: Array, rotation: Array, heading: Array, pace: Array, ground: Ground
) -> PawPath:
    """A clip's paw, held still while it is down. `toe` (3, N) has its height above the ground."""
    speed = vec.length(gaussian_filter1d(np.gradient(toe[::2], axis=1), RATE / 60, mode="nearest")) * RATE
    slow = speed < np.maximum(_SLOW * math.sqrt(9.81 * leg), 0.6 * pace)
    down = median_filter((toe[1] < _LOW * leg) & slow, RATE // 24 | 1, mode="nearest")
    grounded = gaussian_filter1d(down.astype(float), RATE / 60, mode="nearest")
    ahead = quat.rotate(rotation, vec.Z)
    pitch = np.arctan2(-ahead[1], vec.dot(ahead, vec.turn(vec.column(vec.Z), heading)))
    planted = quat.multiply(
        quat.about(vec.Y, heading), quat.about(vec.X, pitch.clip(0, 1.2) * curves.ramp(pitch, 0.1, 0.5))
    )
    rotation = vec.unit(
        gaussian_filter1d(quat.unroll(quat.slerp(rotation, planted, grounded)), RATE / 48, mode="nearest")
    )
    slip = np.diff(toe, prepend=toe[:, :1]) * vec.column((1, 0, 1))
    held = toe + holding(slip, down)
    clear = np.maximum(toe[1], 0.03 * leg) * curves.ramp(grounded, 0.75, 0.0)
    held[1] = ground(held) + clear - quat.rotate(rotation[:, None], limb.sole[..., None])[1].min(0)
    return PawPath(held, rotation, 0 * pace, 1 - grounded, 0 * pace, np.ones(len(pace)))


def mixed(stepped: PawPath, played: PawPath, weight: Array, leg: float) -> PawPath:
    """From one to the other is a step, not a slide."""
    toe = stepped.toe + (played.toe - stepped.toe) * curves.ramp(weight, 0.12, 0.88)
    hop = 4 * weight * (1 - weight) * np.minimum(0.5 * vec.length(played.toe - stepped.toe), 0.08 * leg)
    rotation = quat.unroll(quat.slerp(stepped.rotation, played.rotation, weight))
    fold, swinging, given = (
        a + (b - a) * weight for a, b in ((stepped.fold, 0), (stepped.swinging, played.swinging), (stepped.given, 1))
    )
    return PawPath(toe + vec.stack(0.0, hop, 0.0), rotation, fold, swinging, stepped.phase, given)

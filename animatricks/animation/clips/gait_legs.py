"""A gait's leg curves as the figures of a step, which footprints can follow on any body. Lengths are in legs."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from animatricks.animation.clips.profiles import FOOTWORK
from animatricks.animation.clips.stride_detection import BONE, HIP, SOLE
from animatricks.animation.timeline import HIPS_SHIFT, LEG
from animatricks.core.maths import Array, curves, fourier, quat, vec
from animatricks.core.model.body import SIDES, SIGN
from animatricks.core.model.gait import Gait

SWING_SHARES = np.linspace(0, 1, 17)  # of a swing, at which its curves are kept
_SAMPLES = 128  # of a stride
_PHASES = np.arange(_SAMPLES) / _SAMPLES


class Footwork(NamedTuple):
    """One foot's stride. Angles are in radians, and outwards is positive on either side."""

    landing: float  # cycles late: after 0 for the left foot, and after a half for the right
    duty: float
    lead: float  # share of its stance after which the root is over its print
    width: float  # from the root's path to its print
    toe_out: float
    knee_out: float  # in mid-swing
    strike: float  # toes up, as it lands
    push: float  # heel up, as it lifts
    rising: float  # steps that the heel takes to rise
    flattening: float  # steps that the toes take to come down
    # Through the swing, at SWING_SHARES.
    along: Array  # the ankle's share of its way
    height: Array  # of the ankle, above a flat foot's
    aside: Array  # from a straight way
    pitch: Array  # heel up

    @staticmethod
    def of(figures: Array) -> Footwork:
        """Each number is kept within what footprints can follow. The curves are views."""
        limits = (getattr(FOOTWORK, name) for name in Footwork._fields[:_NUMBERS])
        numbers = (min(max(x, low), high) for x, (low, high) in zip(figures[:_NUMBERS].tolist(), limits))
        return Footwork(*numbers, *figures[_NUMBERS:].reshape(4, -1))


_NUMBERS = Footwork._fields.index("along")
LEG_FIGURES = _NUMBERS + 4 * len(SWING_SHARES)


def with_legs(gait: Gait) -> Gait:
    """With its `legs` measured, if its curves show a person's steps.

    Phase 0 is then the instant at which the left foot comes to rest, and the hips are at the height that puts a flat
    foot on the floor, wherever the capture had its floor.
    """
    if gait.footfalls is not None or not gait.strides.all() or any(x not in gait.series for x in LEG["left"][:2]):
        return gait
    series, legs = {channel: each.astype(complex) for channel, each in gait.series.items()}, []
    for index, stride in enumerate(gait.strides):
        values = {channel: fourier.evaluate(each[:, index], _PHASES) for channel, each in series.items()}
        left, right = (_measured(values, side, float(stride), float(gait.speeds[index])) for side in SIDES)
        if left is None or right is None:
            return gait
        start = left[0][0]
        left[0][0], right[0][0] = 0.0, (right[0][0] - start) % 1 - 0.5
        legs.append([left[0], right[0]])
        for each in series.values():
            each[:, index] = fourier.advanced(each[:, index], start)
        if HIPS_SHIFT in series:
            series[HIPS_SHIFT][1, index, 0] -= 1 + (left[1] + right[1]) / 2
    return replace(gait, series=series, legs=np.array(legs))


def _leg(values: dict[str, Array], side: str) -> tuple[Array, Array]:
    """The ankle, heel and ball (3, 3, samples) from the root's hips, and the knee's axis, as if on the left."""
    hips, *joints = (quat.from_rotvec(values.get(role, np.zeros((3, 1)))) for role in ("hips", *LEG[side][:3]))
    thigh = quat.multiply(hips, joints[0])
    shin = quat.multiply(thigh, joints[1])
    bones, foot = (quat.rotate(thigh, BONE), quat.rotate(shin, BONE)), quat.multiply(shin, joints[2])
    ankle = quat.rotate(hips, (SIGN[side] * HIP, 0.0, 0.0)) + sum(bones)
    points = np.stack([ankle + quat.rotate(foot, point) for point in SOLE], 1)
    points = points + values[HIPS_SHIFT][:, None] if HIPS_SHIFT in values else points
    points[0] *= SIGN[side]
    return points, vec.cross(*bones) * vec.column((1, SIGN[side], SIGN[side]))


def _contact(sole: Array, stride: float, speed: float) -> tuple[float, float] | None:
    """The phases at which heel and ball (3, 2, samples) land and lift. The second is the greater."""
    velocity = (np.roll(sole, -1, -1) - np.roll(sole, 1, -1)) * _SAMPLES / 2
    # Captured feet slide, so the floor goes by at their own speed, and not quite at the root's.
    floor = np.percentile(-velocity[2].min(0), 80)
    if floor < 0.3 * stride:
        return None
    moving = vec.length(velocity + np.array([0, 0, floor])[:, None, None]).min(0) / floor
    fastest = int(moving.argmax())
    landed, leaving = (np.interp(speed, FOOTWORK.paces, each) for each in (FOOTWORK.landed, FOOTWORK.leaving))
    moving = np.roll(moving, -fastest) - np.where(_PHASES < 0.5, landed, leaving)
    down = np.flatnonzero(moving < 0)
    if not 0.15 * _SAMPLES < len(down) < 0.9 * _SAMPLES:
        return None
    first, last, after = down[0], down[-1], moving[(down[-1] + 1) % _SAMPLES]
    land = first - moving[first] / (moving[first] - moving[first - 1])
    return (fastest + land) / _SAMPLES, (fastest + last + moving[last] / (moving[last] - after)) / _SAMPLES


def _measured(values: dict[str, Array], side: str, stride: float, speed: float) -> tuple[Array, float] | None:
    """The figures of a `Footwork`, with the landing as a phase, and the height of the flat foot's ankle."""
    points, hinge = _leg(values, side)
    if (contact := _contact(points[:, 1:], stride, speed)) is None:
        return None
    land, duty = contact[0], contact[1] - contact[0]

    def at(curve: Array, since_landing: Array | float) -> Array:
        return np.asarray(np.interp(land + since_landing, _PHASES, curve, period=1))

    (x, y, z), toes, flat = points[:, 0], points[:, 2] - points[:, 1], FOOTWORK.flat_at * duty
    toe_out = float(np.arctan2(at(toes[0], flat), at(toes[2], flat)))
    pitch = np.arctan2(-toes[1], toes[0] * np.sin(toe_out) + toes[2] * np.cos(toe_out))
    pitch = curves.wrap_angle(pitch - at(pitch, flat) - 1) + 1  # a sprinter's sole turns well past upright
    strike, push = -float(at(pitch, 0.0)), float(at(pitch, duty))
    early, late = np.linspace(0, flat, 16), np.linspace(flat, duty, 24)
    # A heel rises as the cube of the time, so it is an eighth of the way up at half time.
    rising = 4 * (duty - np.interp(push / 8, np.maximum.accumulate(at(pitch, late)), late))
    flattening = 2.6 * np.interp(-0.15 * strike, np.maximum.accumulate(at(pitch, early)), early)
    swing = duty + (1 - duty) * SWING_SHARES
    ahead, aside = at(z, swing) + stride * swing, at(x, swing)
    numbers = (
        land,
        duty,
        (flat + at(z, flat) / stride) / duty,
        at(x, np.linspace(0, duty, 8)).mean(),
        toe_out,
        np.arctan2(-at(hinge[2], swing[5]), at(hinge[0], swing[5])),
        strike,
        push,
        rising,
        flattening,
    )
    along = (ahead - ahead[0]) / max(ahead[-1] - ahead[0], 1e-3)
    aside = aside - aside[0] - (aside[-1] - aside[0]) * SWING_SHARES
    height = at(y, swing) - at(y, flat)
    return np.r_[numbers, along, height, aside, at(pitch, swing)], float(at(y, flat))

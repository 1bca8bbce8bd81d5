"""The gait that one character plays: its own point in a space, moved along the axes of its style."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from animatricks.animation.clips.arm_room import calmed, clear_of_body
from animatricks.animation.clips.gait_legs import SWING_SHARES, Footwork, with_legs
from animatricks.animation.clips.gait_space import (
    SWING_BACK,
    arm_swing,
    gait_of_vectors,
    mirrored_vector,
    usual_stride,
    vector_parts,
)
from animatricks.animation.clips.performer import Style
from animatricks.animation.clips.profiles import OWN_GAIT
from animatricks.animation.timeline import ARM, HIPS_SHIFT
from animatricks.core.maths import Array, curves, fourier
from animatricks.core.model.body import SIDES, SIGN, Body
from animatricks.core.model.gait import Gait, GaitSpace

_STREAM = 190  # of random numbers
_PHASES = np.arange(16) / 16
_DAWDLE = 0.26  # a Froude speed, below which a walk may be as odd as it likes


def own_gait(gait: Gait, body: Body, style: Style) -> Gait:
    """A gait with no space is played as it is, legs included, with its arms' swing scaled and kept off the body."""
    if gait.space is None:
        return _as_given(gait, body, style.swing)
    return _drawn(
        gait, body, style.identity or style.seed, tuple(axis_weights(style).items()), style.swing, style.stride
    )


def axis_weights(style: Style) -> dict[str, float]:
    """How far along each of GAIT_AXES. The limp's is negative for the right leg."""
    return {
        "child": float(curves.ramp(style.age, *OWN_GAIT.child)),
        "old": float(curves.ramp(style.age, *OWN_GAIT.old)),
        "heavy": max(style.girth, OWN_GAIT.slight * style.girth),
        "feminine": style.feminine - 0.5,
        "sad": max(-style.mood, 0.0),
        "happy": max(style.mood, 0.0),
        "brisk": max(style.energy, 0.0),
        "weary": max(-style.energy, 0.0),
        "tense": style.tension,
        "angry": style.anger,
        "drunk": style.drunk,
        "limp": style.limp,
    }


@lru_cache(maxsize=256)
def _as_given(gait: Gait, body: Body, swing: float) -> Gait:
    gait = with_legs(gait)
    arms = {x: np.concatenate([y[..., :1], swing * y[..., 1:]], -1) for x, y in gait.series.items() if "Arm" in x}
    series = gait.series | arms
    whole = [side for side in SIDES if series.keys() >= {*ARM[side][1:3]} and gait.footfalls is None]
    still = {ARM[side][0]: np.zeros((3, len(gait.speeds), 1)) for side in whole}
    return replace(gait, series=series | {ARM[x][1]: clear_of_body(body, still | series, x) for x in whole})


@lru_cache(maxsize=512)
def _drawn(
    mean: Gait, body: Body, seed: int, weights: tuple[tuple[str, float], ...], swing: float, striding: float
) -> Gait:
    space, runs = mean.space, bool(mean.duties.mean() < 0.5)
    assert space is not None
    random = np.random.default_rng([seed, _STREAM])
    lopsided, *draws = random.normal(size=1 + len(space.components)).clip(-OWN_GAIT.furthest, OWN_GAIT.furthest)
    vectors = space.means + OWN_GAIT.spread * np.array(draws) @ space.components + _along_axes(space, weights, runs)
    least = OWN_GAIT.least_swing * min(swing / OWN_GAIT.stillest_swing, 1)
    for speed, vector, usual in zip(space.speeds, vectors, space.means):
        series, _, stride = vector_parts(vector)
        for side in SIDES:
            share = math.exp(SIGN[side] * OWN_GAIT.spread * lopsided * space.asymmetry / 2)
            _swing_arm(series, vector_parts(usual)[0], side, swing * share, least)
        stride[:] = np.clip(stride, *np.log(OWN_GAIT.strides))
        if runs:
            _drive_knees(vector)
        elif speed > _DAWDLE:
            _keep_ordinary(vector, usual, float(speed), striding)
    gait = gait_of_vectors(space.speeds, vectors)
    for side in SIDES:
        gait.series.update(calmed(gait.series, side, OWN_GAIT.most_swing[runs]))
        gait.series[ARM[side][1]] = clear_of_body(body, gait.series, side, OWN_GAIT.hanging)
    return gait


def _along_axes(space: GaitSpace, weights: tuple[tuple[str, float], ...], runs: bool) -> Array:
    """(S, F). Several strong axes would make a caricature, so all but the limp share a length of 1."""
    change, whole = np.zeros(space.means.shape), dict(weights)
    limp = whole.pop("limp")
    for axis in sorted(whole.keys() & space.axes.keys()):
        change += whole[axis] * space.axes[axis] / max(math.hypot(*whole.values()), 1.0)
    if limp and "limp" in space.axes:
        lame = space.axes["limp"] if limp > 0 else mirrored_vector(space.axes["limp"])
        change += np.outer(abs(limp) * np.interp(space.speeds, *OWN_GAIT.limping), lame)
    for vector in change if runs else ():  # a walk's posture and timing carry over to a run, but not its curves
        series, legs, _ = vector_parts(vector)
        for channel, each in series.items():
            each[:, int(channel != HIPS_SHIFT) :] = 0
        legs[:, Footwork._fields.index("strike") :] = 0
        vector *= OWN_GAIT.running
    return change


def _swing_arm(series: dict[str, Array], usual: dict[str, Array], side: str, scale: float, least: float) -> None:
    """Scale an arm's swing, and keep it in time with the legs, and its elbow bent the right way."""
    _, upper, lower, _ = ARM[side]
    for role in (upper, lower):
        series[role][:, 1:] *= scale
    timing = np.exp(1j * np.angle(arm_swing(usual, side)))
    in_time = (arm_swing(series, side) / timing).real
    series[upper][:, 1] += SWING_BACK[side] * timing * max(least - in_time, 0.0)
    bend = -SIGN[side] * fourier.evaluate(series[lower][1], _PHASES)
    series[lower][1, 0] -= SIGN[side] * max(OWN_GAIT.least_elbow - bend.min(), 0.0)


def _drive_knees(vector: Array) -> None:
    """Runners' knees peak at different moments, so their average is blunt. This gives back what it loses."""
    late = np.sin(np.pi * SWING_SHARES**1.2) ** 2
    for side in vector_parts(vector)[1]:
        own = Footwork.of(side)
        own.height[:] += OWN_GAIT.knee_drive[0] * late
        own.along[:] += OWN_GAIT.knee_drive[1] * late


def _keep_ordinary(vector: Array, usual: Array, speed: float, striding: float) -> None:
    """People amble in many ways, but at an ordinary pace all take about as many steps, bob, and bend their knees.

    The stride will be multiplied by `striding`, which is left to have its way if it asks for an unusual one.
    """
    (series, legs, stride), asked = vector_parts(vector), math.log(max(striding, 1e-3))
    longest, shortest = np.log(2 * speed / np.array(OWN_GAIT.cadences) / usual_stride(np.array(speed)))
    longest = min(longest, math.log(OWN_GAIT.strides[1]))
    stride[:] = np.clip(stride, min(shortest - asked, OWN_GAIT.making_up), max(longest - asked, -OWN_GAIT.making_up))
    height = series[HIPS_SHIFT][1]
    timing = np.exp(1j * np.angle(vector_parts(usual)[0][HIPS_SHIFT][1, 2]))
    height[2] += timing * max(OWN_GAIT.bob[0] - (height[2] / timing).real, 0.0)
    bob = min(abs(height[2]), OWN_GAIT.bob[1])
    height[2] *= bob / abs(height[2])
    height[0] = min(height[0].real, OWN_GAIT.highest - bob)
    for side in legs:
        lift = Footwork.of(side).height
        lift += max(OWN_GAIT.least_lift - lift.max(), 0.0) * lift.clip(0) / max(lift.max(), 1e-3)

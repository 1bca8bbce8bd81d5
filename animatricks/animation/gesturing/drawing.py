"""One performance of a gesture, drawn from its distribution by a seed."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from animatricks.animation.clips import Style
from animatricks.animation.gesturing.features import (
    CLAVICLE,
    LEAD,
    OTHER,
    PITCH,
    TRUNK,
    TRUNK_MIRROR,
    TURNS,
    WRIST,
    YAW,
)
from animatricks.animation.gesturing.models import KNOT_COUNT, KNOTS, Movement
from animatricks.animation.gesturing.profiles import DRAW
from animatricks.animation.timeline import Gesture
from animatricks.core.maths import Array, curves, vec

_TIMING, _SHAPE = range(2)  # random streams
_PHASE_KNOTS = np.cumsum((0, *KNOTS))


@dataclass(frozen=True, eq=False)
class DrawnArm:
    """The arm is to be `pose` + (1 - `weight`) * whatever it would have been, with its wrist moved by `sway`."""

    pose: Array  # (ARM_ROWS, T)
    weight: Array  # (T,)
    sway: Array | float = 0.0  # (3, T)
    shrug: Array | float = 0.0  # (3, T) added to the clavicle, before any contact of the arm is solved
    presence: Array | float = 1.0  # (T,) by which the pose and its weight fade, as the hand cuts across to another pose


@dataclass(frozen=True, eq=False)
class Drawn:
    """At some times, with the right side leading."""

    trunk: Array  # (TRUNK_ROWS, T)
    arms: tuple[DrawnArm | None, DrawnArm | None]  # the leading one first
    face: dict[str, Array] = field(default_factory=dict)  # (T,) by expression
    sitting_up: Array | float = 0.0  # (T,) the share of a stoop that it undoes


def size_in(style: Style) -> float:
    aged = DRAW.per_year * max(style.age - DRAW.old, 0.0)
    return max(1 + aged + sum(getattr(style, axis) * gain for axis, gain in DRAW.sizes), 0.5)


def rate_in(style: Style) -> float:
    return style.tempo * float(1 + sum(getattr(style, axis) * gain for axis, gain in DRAW.rates))


def deviates(random: np.random.Generator, *shape: int) -> Array:
    """Normal, but never far out."""
    return np.asarray(random.standard_normal(shape).clip(-DRAW.deviations, DRAW.deviations))


def natural_phases(model: Movement, seed: int) -> Array:
    """Seconds (3,) of this performance's rise, hold and fall."""
    return np.asarray(model.phases * np.exp(DRAW.time_spread * deviates(np.random.default_rng([seed, _TIMING]), 3)))


def draw_movement(model: Movement, gesture: Gesture, elapsed: Array) -> Drawn:
    """A longer or shorter performance has a longer or shorter hold."""
    random = np.random.default_rng([gesture.seed, _SHAPE])
    rise, _, fall = natural_phases(model, gesture.seed) / gesture.rate
    haste = min(DRAW.most_transit * gesture.duration / (rise + fall), 1.0)
    marks = np.array([0.0, haste * rise, gesture.duration - haste * fall, gesture.duration])
    size = min(gesture.size * np.exp(DRAW.size_spread * deviates(random, 1)[0]), DRAW.largest)
    knots = model.mean + np.tensordot(deviates(random, len(model.components)), model.components, 1)
    knots[TRUNK] *= size
    swing = _oscillation(model, gesture, marks, elapsed, random) * size
    times = np.interp(np.arange(KNOT_COUNT), _PHASE_KNOTS, marks)
    lag = min(random.uniform(*DRAW.lag), marks[1] / 3)
    # The other arm sets off later, and is back as soon.
    late = np.interp(elapsed, [lag, marks[2], marks[3]], [0.0, marks[2], marks[3]])
    ends = curves.ramp(elapsed, 0.0, marks[1] / 3) * curves.ramp(elapsed, marks[3], (marks[2] + 2 * marks[3]) / 3)
    trunk, arms = _through(times, knots[TRUNK], elapsed) * ends + swing[TRUNK], []
    for index, (rows, own) in enumerate(((LEAD, elapsed), (OTHER, late))):
        pose = _through(times, knots[rows], own) + swing[rows]
        engaged = 1.0 if index < model.arms[0] else _engagement(model.mean[rows])
        arm = _arm(knots[rows], pose, marks, own, engaged, 1.0 if gesture.touch else min(size, 1.0) ** DRAW.reach_power)
        arms.append(replace(arm, sway=arm.sway + (1 - engaged) * _hanging(trunk * TRUNK_MIRROR**index)))
    under_way = curves.ramp(elapsed, 0.0, marks[1]) * curves.ramp(elapsed, marks[3], marks[2])
    return Drawn(trunk, (arms[0], arms[1]), sitting_up=DRAW.sitting_up[int(model.arms[0])] * under_way)


def on_a_seat(drawn: Drawn) -> Drawn:
    """The spine makes up for the pelvis, and keeps out of a backrest: it arches higher up, and leans out to twist."""
    trunk = drawn.trunk.copy()
    spine, chest = trunk[TURNS["spine"]], trunk[TURNS["chest"]]
    spine += DRAW.seated_share * trunk[TURNS["hips"]]
    trunk[: TURNS["hips"].stop] = 0.0
    twist = np.hypot(spine[YAW] + chest[YAW], DRAW.backrest) - DRAW.backrest
    back = spine[PITCH] + np.minimum(chest[PITCH], 0.0) / 2
    spine[PITCH] += DRAW.twist_lean * twist - np.minimum(back - curves.soft_limit(back, DRAW.backrest), 0.0)
    return replace(drawn, trunk=trunk)


def _hanging(trunk: Array) -> Array:
    """How a right wrist moves from the chest, (3, T), to stay plumb under a trunk that tips, and clears the hip."""
    tilt = sum(trunk[TURNS[role]] for role in ("hips", "spine", "chest"))
    twist = np.hypot(trunk[TURNS["spine"]][YAW] + trunk[TURNS["chest"]][YAW], DRAW.backrest) - DRAW.backrest
    return np.asarray(
        DRAW.plumb * vec.cross(np.asarray(tilt), vec.Y) - DRAW.twist_clearance * twist * vec.column(vec.X)
    )


def _through(times: Array, knots: Array, elapsed: Array) -> Array:
    slopes = np.gradient(knots, times, axis=1)
    slopes[:, [0, -1]] = 0.0
    return curves.hermite(times, knots, slopes, elapsed.clip(0, times[-1]))


def _engagement(mean: Array) -> float:
    """Whether an arm makes part of the gesture, as one that props the other's elbow does, or only goes along."""
    return float(curves.ramp(vec.length(mean[WRIST] - mean[WRIST, :1]).max(), *DRAW.engaged))


def _arm(knots: Array, pose: Array, marks: Array, elapsed: Array, engaged: float, extent: float) -> DrawnArm:
    """The difference between the actors' rest and this character's dies away as the arm rises."""
    rest = knots[:, :1] + (knots[:, -1:] - knots[:, :1]) * curves.ramp(elapsed, marks[1], marks[2])
    weight = curves.ramp(elapsed, 0.0, marks[1]) * curves.ramp(elapsed, marks[3], marks[2])
    change = extent * (pose - rest)
    along = (1 - engaged) * change
    return DrawnArm(engaged * (change + weight * rest), engaged * weight, along[WRIST], along[CLAVICLE])


def _oscillation(model: Movement, gesture: Gesture, marks: Array, elapsed: Array, random: np.random.Generator) -> Array:
    """(ROWS, T). Its rate drifts a little, as a hand's does."""
    haste = np.exp(model.frequency[1] * deviates(random, 1)[0] / 2) * gesture.rate
    frequency, since = model.frequency[0] * min(haste, DRAW.fastest_swing), elapsed - marks[1]
    phase = 2 * np.pi * frequency * since + 0.4 * np.sin(2.3 * since + random.uniform(0, 2 * np.pi)) + np.pi / 2
    first, last = max(marks[1] - DRAW.swing_in, 0.0), min(marks[2] + DRAW.swing_in, marks[3])
    strength = np.interp(elapsed, np.linspace(marks[1], marks[2], len(model.swell)), model.swell.clip(0, 1))
    strength *= curves.ramp(elapsed, first, first + 2 * DRAW.swing_in) * curves.ramp(
        elapsed, last, last - 2 * DRAW.swing_in
    )
    return np.asarray(model.swing.T @ (strength * np.array([np.cos(phase), -np.sin(phase)])))

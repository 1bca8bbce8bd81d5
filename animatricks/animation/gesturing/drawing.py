"""One performance of a gesture, drawn from its distribution by a seed."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from animatricks.animation.clips import Style
from animatricks.animation.gesturing.features import (
    CLAVICLE,
    FINGERS,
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
from animatricks.animation.gesturing.profiles import DRAW, TALK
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


def varied(random: np.random.Generator, *shape: int) -> Array:
    """As `deviates`, but further out: for what lasts only a moment."""
    return np.asarray(random.standard_normal(shape).clip(-TALK.deviations, TALK.deviations))


def keyed(times: Array, keys: Array, elapsed: Array) -> Array:
    """Keys (C, K), with a stop at each."""
    place = np.interp(elapsed, times, np.arange(len(times)))
    left = np.minimum(place.astype(int), len(times) - 2)
    return np.asarray(keys[:, left] + np.diff(keys)[:, left] * curves.smoothstep(place - left))


def natural_phases(model: Movement, seed: int) -> Array:
    """Seconds (3,) of this performance's rise, hold and fall."""
    steps, (up, down) = vec.length(np.diff(model.mean[LEAD][WRIST])), DRAW.fastest_transit
    phases = np.maximum(model.phases, (steps[: KNOTS[0]].sum() / up, 0.0, steps[-KNOTS[2] :].sum() / down))
    return np.asarray(phases * np.exp(DRAW.time_spread * deviates(np.random.default_rng([seed, _TIMING]), 3)))


def draw_movement(model: Movement, gesture: Gesture, elapsed: Array) -> Drawn:
    """A longer or shorter performance has a longer or shorter hold."""
    random = np.random.default_rng([gesture.seed, _SHAPE])
    rise, _, fall = natural_phases(model, gesture.seed) / min(gesture.rate, DRAW.fastest_swing)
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
    under_way = curves.ramp(elapsed, 0.0, marks[1]) * curves.ramp(elapsed, marks[3], marks[2])
    if not model.swing.any():
        scan = _scanning(gesture, elapsed, random) * under_way / 2
        trunk[TURNS["neck"]] += scan
        trunk[TURNS["head"]] += scan
    at_table = (
        gesture.seated and gesture.table is not None and gesture.table[1] < gesture.room
    )  # a spare arm stays on it
    for index, (rows, own) in enumerate(((LEAD, elapsed), (OTHER, late))):
        pose = _through(times, knots[rows], own) + swing[rows]
        if gesture.seated:
            pose += DRAW.seated_shortcut * (_directly(times, knots[rows], marks, own) + swing[rows] - pose)
        engaged = 1.0 if index < model.arms[0] else _engagement(model.mean[rows]) * (not at_table)
        arm = _arm(knots[rows], pose, marks, own, engaged, 1.0 if gesture.touch else min(size, 1.0) ** DRAW.reach_power)
        arms.append(replace(arm, sway=arm.sway + (1 - engaged) * _hanging(trunk * TRUNK_MIRROR**index)))
    return Drawn(trunk, (arms[0], arms[1]), sitting_up=DRAW.sitting_up[int(model.arms[0])] * under_way)


def _scanning(gesture: Gesture, elapsed: Array, random: np.random.Generator) -> Array:
    """The head's turn, (3, T), from one fixation to the next. Averaging over performances has left none of that."""
    count = int(gesture.duration / DRAW.fixation[0]) + 2
    ends = np.cumsum(random.uniform(*DRAW.fixation, count))
    turns = vec.column(DRAW.scanning) * varied(random, 3, count + 1) * (0.5 if gesture.touch else 1.0)
    return keyed(np.c_[ends - DRAW.refixing, ends].ravel(), turns.repeat(2, 1)[:, 1:-1], elapsed)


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


def _directly(times: Array, knots: Array, marks: Array, elapsed: Array) -> Array:
    """Straight to the hold and back. The way from a hanging arm would be a detour from a table or a lap."""
    rest = np.where(elapsed < marks[1], knots[:, :1], knots[:, -1:])
    weight = curves.ramp(elapsed, 0.0, marks[1]) * curves.ramp(elapsed, marks[3], marks[2])
    held = marks[1] + (marks[2] - marks[1]) * curves.ramp(elapsed, marks[1] / 2, (marks[2] + marks[3]) / 2)
    return np.asarray(rest + weight * (_through(times, knots, held) - rest))


def _engagement(mean: Array) -> float:
    """Whether an arm makes part of the gesture, as one that props the other's elbow does, or only goes along."""
    return float(curves.ramp(vec.length(mean[WRIST] - mean[WRIST, :1]).max(), *DRAW.engaged))


def _arm(knots: Array, pose: Array, marks: Array, elapsed: Array, engaged: float, extent: float) -> DrawnArm:
    """The difference between the actors' rest and this character's dies away as the arm rises."""
    rest = knots[:, :1] + (knots[:, -1:] - knots[:, :1]) * curves.ramp(elapsed, marks[1], marks[2])
    weight = curves.ramp(elapsed, 0.0, marks[1]) * curves.ramp(elapsed, marks[3], marks[2])
    change = extent * (pose - rest)
    along = (1 - engaged) * change
    change[FINGERS] = weight * (pose - rest)[FINGERS]  # these are blended as rotations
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

"""Fits starts, stops, turns, sitting down and standing up, as probabilistic movement primitives.

Each is found in the takes as a step in the speed, the heading or the height of the hips. The examples are aligned on
that step and mirrored to one side. What is kept is their mean, how it changes with the angle turned, and a few
principal components.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.authoring.catalogue import Movement
from animatricks.authoring.learning.statistics import actor_weights, principal_components
from animatricks.authoring.learning.takes import RATE, Take
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.fit import Fit
from animatricks.core.model.transition import (
    KEYS,
    PHASES,
    RISE,
    ROLES,
    SIT,
    START,
    STOP,
    TRANSITIONS,
    TURN,
    fit_name,
    mirrored,
)

# Speeds are in legs a second, and heights in legs from standing.
_STILL, _WALKING, _RUNNING = 0.2, 0.75, 2.5
_TRIMMED = 0.42  # a take that opens slower than this, and is soon walking, was cut just after its start
_UPRIGHT, _SEATED = -0.12, (-0.62, -0.3)
_TURNING, _LEAST_TURN, _MOST_TURN = math.radians(25), math.radians(45), math.radians(200)  # the first is a second
_SECONDS = 0.3, 1.7  # the least and the most from phase 0 to 1
_ON_THE_SPOT = 0.7  # legs of travel in a turn
_LONG_STEP = 0.25  # legs between the feet
_FEET_AHEAD = 0.25  # legs from the hips to the ankles of a sitter, which a squat lacks
_HANGING = -0.28  # metres from shoulder to wrist, upwards, of an arm that is not busy
_STOOPED = math.radians(30)  # of the trunk, before or after
_FORWARDS = 0.85  # cosine between a walker's heading and its way
_FEWEST, _MOST_COMPONENTS, _TAKES_A_COMPONENT = 4, 4, 3
_RIDGE = 0.05  # radians squared, added to the variance of the turns, so that takes of one angle give no slope
_OUTLIER = 2.0  # times the median distance from the median example
_BLUR = 0.12 * RATE  # frames
_LIMBS = [row for row, role in enumerate(ROLES) if role.endswith("Arm")]
_BUSY_ARMS = 0.15  # what the arms count for in telling two sits or rises apart, since they do all sorts


@dataclass(frozen=True)
class _Step:
    """In frames."""

    kind: str
    first: float  # phase 0
    last: float  # phase 1

    def frames(self, phases: Array | float) -> Array:
        return np.asarray(self.first + (self.last - self.first) * phases)


@dataclass(frozen=True, eq=False)
class _Example:
    take: Take
    curves: Array
    turn: float
    seconds: float
    stagger: float


class _Signals:
    """Of one take, (T,) each. Only `movement` is costly."""

    def __init__(self, take: Take) -> None:
        clip = take.clip
        assert clip.travel is not None and clip.heading is not None and clip.hips_shift is not None
        self.take, self.shift, self.count = take, clip.hips_shift, len(clip.times)
        self.place = clip.travel + vec.turn(clip.hips_shift * vec.column((1, 0, 1)), clip.heading)
        self.velocity = gaussian_filter1d(np.gradient(self.place[::2], axis=1) * RATE, _BLUR, mode="nearest")
        self.speed, self.height = vec.length(self.velocity), clip.hips_shift[1]
        self.heading = np.unwrap(clip.heading + quat.twist_angle(clip.rotations["hips"], vec.Y))

    @cached_property
    def movement(self) -> Movement:
        return self.take.movement()

    def at(self, values: Array, frames: Array) -> Array:
        return curves.interpolate(np.arange(self.count), values, frames)


def fit_transitions(takes: Sequence[Take]) -> dict[str, Fit]:
    found: dict[str, list[_Example]] = {kind: [] for kind in TRANSITIONS}
    for signals in map(_Signals, takes):
        for step in (*_starts_and_stops(signals), *_turns(signals), *_sits_and_rises(signals)):
            if _SECONDS[0] < (step.last - step.first) / RATE < _SECONDS[1] and _is_plain(signals, step):
                found[step.kind].append(_example(signals, step))
    typical = {kind: _typical(examples, _scales(kind)) for kind, examples in found.items() if examples}
    return {fit_name(kind): _fitted(own, _scales(kind)) for kind, own in typical.items() if _takes_in(own) >= _FEWEST}


# Finding them


def _crossings(values: Array, first: int, last: int) -> tuple[float, float]:
    """The frames at which a tenth and nine tenths of the change between two frames are made."""
    share = (values[first : last + 1] - values[first]) / (values[last] - values[first])
    early, late = np.interp([0.1, 0.9], np.maximum.accumulate(share), np.arange(first, last + 1))
    return float(early), float(late)


def _passages(before: Array, after: Array) -> Iterator[tuple[int, int]]:
    """The last frame of one state and the first of another, wherever the one leads to the other."""
    known = np.flatnonzero(before | after)
    return ((int(known[i]), int(known[i + 1])) for i in np.flatnonzero(before[known[:-1]] & after[known[1:]]))


def _starts_and_stops(signals: _Signals) -> Iterator[_Step]:
    end, half = signals.count - 1, RATE // 2
    for kind, order in ((START, 1), (STOP, -1)):  # a stop is a start backwards
        speed, upright = signals.speed[::order], signals.height[::order] > _UPRIGHT
        is_still = speed < _STILL
        is_still[0] = speed[0] < _TRIMMED
        for still, walking in _passages(is_still, speed > _WALKING):
            rest = max(still - half, 0)
            top = walking + int(speed[walking : walking + half].argmax())
            is_from_rest = speed[rest : still + 1].max() < (1.5 * _STILL if rest else _TRIMMED)
            walks_on = speed[top] < _RUNNING and speed[top:][:half].min() > 0.8 * _WALKING
            if is_from_rest and upright[rest:top].all() and walks_on:
                first, last = _crossings(speed, rest, top)
                frame = top if order > 0 else end - top
                way = float(np.arctan2(*signals.velocity[:, frame]))
                if math.cos(way - signals.heading[frame]) > _FORWARDS:
                    yield _Step(kind, first, last) if order > 0 else _Step(kind, end - last, end - first)


def _turns(signals: _Signals) -> Iterator[_Step]:
    rate = gaussian_filter1d(np.gradient(signals.heading) * RATE, _BLUR, mode="nearest")
    for first, after in (*curves.runs(rate > _TURNING), *curves.runs(rate < -_TURNING)):
        first, last = max(first - 3, 0), min(after + 3, signals.count - 1)
        is_from_rest = max(signals.speed[first], signals.speed[last]) < 1.5 * _STILL
        stays = math.dist(signals.place[:, first], signals.place[:, last]) < _ON_THE_SPOT
        is_turn = _LEAST_TURN < abs(signals.heading[last] - signals.heading[first]) < _MOST_TURN
        if is_turn and is_from_rest and stays and signals.height[first:last].min() > _UPRIGHT:
            yield _Step(TURN, *_crossings(signals.heading, first, last))


def _sits_and_rises(signals: _Signals) -> Iterator[_Step]:
    end = signals.count - 1
    for kind, order in ((SIT, 1), (RISE, -1)):
        height = signals.height[::order]
        is_level = np.abs(np.gradient(height)) * RATE < 0.1
        for up, down in _passages(height > _UPRIGHT, (height > _SEATED[0]) & (height < _SEATED[1]) & is_level):
            if np.ptp(height[down : down + RATE]) < 0.08:  # it stays there
                first, last = _crossings(height, max(up - RATE // 2, 0), down)
                yield _Step(kind, first, last) if order > 0 else _Step(kind, end - last, end - first)


def _is_plain(signals: _Signals, step: _Step) -> bool:
    """Whether it is upright at both ends, and either on a seat at one, or with arms that have nothing else to do."""
    own, frames = signals.movement.own, step.frames(np.linspace(*PHASES[step.kind], KEYS))
    trunk = vec.unit(signals.at(own["neck"] - own["hips"], frames[[0, -1]]))
    if trunk[1].min() < math.cos(_STOOPED):
        return False
    if step.kind in (SIT, RISE):
        ahead = signals.at(own["leftFoot"] + own["rightFoot"] - 2 * own["hips"], frames[[-(step.kind == SIT)]])
        return bool(ahead[2, 0] / 2 > _FEET_AHEAD * signals.movement.leg)
    arms = (signals.at(own[f"{side}Hand"] - own[f"{side}UpperArm"], frames) for side in ("left", "right"))
    return all(arm[1].max() < _HANGING for arm in arms)


# Aligning them


def _example(signals: _Signals, step: _Step) -> _Example:
    phases = np.linspace(*PHASES[step.kind], KEYS)
    frames, rotations = step.frames(phases), signals.take.clip.rotations
    still = quat.identity(signals.count)
    turns = [quat.unroll(rotations.get(role, still)) for role in ROLES]
    turns[0] = quat.multiply(quat.about(vec.Y, -quat.twist_angle(turns[0], vec.Y)), turns[0])  # the root has its yaw
    poses = vec.unit(signals.at(np.stack(turns, 1), frames))
    shift = signals.at(signals.shift, frames)
    # Where an end is in mid-stride, the pose there is the mean of the stride.
    before, after = slice(KEYS // 3 if step.kind == STOP else 1), slice(-(KEYS // 2 if step.kind == START else 1), None)
    ends = [vec.unit(poses[..., end].mean(-1, keepdims=True)) for end in (before, after)]
    share = curves.ramp(phases, *((phases[0], phases[-1]) if step.kind in (SIT, RISE) else (-0.3, 1.3)))
    plain = quat.slerp(ends[0], ends[1], share)
    if step.kind in (SIT, RISE):  # a sitter's hands are put in place by IK, over arms that still hang
        plain[:, _LIMBS] = ends[step.kind == RISE][:, _LIMBS]
    offsets = quat.to_rotvec(quat.multiply(poses, quat.inverse(plain)))
    shift = shift - shift[:, before].mean(1)[:, None] * (1 - share) - shift[:, after].mean(1)[:, None] * share
    own = np.concatenate([offsets, shift[:, None]], 1)
    turn = float(np.diff(signals.at(signals.heading, frames[[0, -1]]))[0])
    ahead = (signals.movement.own["leftFoot"][2] - signals.movement.own["rightFoot"][2]) / signals.movement.leg
    is_left = _is_left(signals, step, own, turn, ahead)
    stagger = abs(float(signals.at(ahead, step.frames(np.array([1.0 if step.kind == SIT else phases[-1]])))[0]))
    own = _tapered(own if is_left else mirrored(own), step.kind, phases)
    return _Example(signals.take, own, abs(turn), (step.last - step.first) / RATE, stagger)


def _is_left(signals: _Signals, step: _Step, own: Array, turn: float, ahead: Array) -> bool:
    if abs(turn) > _LEAST_TURN and step.kind != STOP:
        return turn > 0
    if step.kind in (SIT, RISE):  # by its look: a sitter who turns left looks back, and a riser looks left
        return bool(own[1, 1 : ROLES.index("head") + 1].sum() > 0) == (step.kind == RISE)
    if step.kind == STOP:  # the foot that the other closes up to, in the last step of any length
        lead = signals.at(ahead, step.frames(np.linspace(0.0, 1.3, KEYS)))
        return bool(lead[np.r_[KEYS // 2, np.flatnonzero(np.abs(lead) > _LONG_STEP)][-1]] > 0)
    return bool(signals.at(ahead, step.frames(np.array([0.5])))[0] > 0)


def _tapered(own: Array, kind: str, phases: Array) -> Array:
    """What alternates with the steps is left to the gait, wherever that is in full swing. Both ends are zero."""
    even, low, high = (own + mirrored(own)) / 2, phases[0], phases[-1]
    if kind == START:
        own = even * curves.ramp(phases, high, 0.9) + (own - even) * curves.ramp(phases, 1.1, 0.3)
    elif kind == STOP:
        own = even * curves.ramp(phases, low, 0.4) + (own - even) * curves.ramp(phases, 0.5, 1.0)
    own = gaussian_filter1d(own, 0.7, mode="nearest")
    return np.asarray(own * curves.ramp(phases, low, low + 0.35) * curves.ramp(phases, high, high - 0.45))


# Fitting them


def _takes_in(examples: list[_Example]) -> int:
    return len({each.take.name for each in examples})


def _scales(kind: str) -> Array:
    """What each figure of an example's curves counts for."""
    scales = np.ones((3, len(ROLES) + 1, KEYS))
    scales[:, _LIMBS] = _BUSY_ARMS if kind in (SIT, RISE) else 1
    return scales.ravel()


def _typical(examples: list[_Example], scales: Array) -> list[_Example]:
    """Without the dances and the mimes."""
    stacked = np.stack([each.curves.ravel() for each in examples]) * scales
    distances = np.linalg.norm(stacked - np.median(stacked, 0), axis=1)
    return [each for each, far in zip(examples, distances > _OUTLIER * np.median(distances)) if not far]


def _fitted(examples: list[_Example], scales: Array) -> Fit:
    weights = actor_weights([each.take.actor for each in examples], _FEWEST)
    turns = np.array([each.turn for each in examples])

    def regressed(values: Array) -> tuple[Array, Array, Array]:
        """Of (examples, N): the value with no turn, the slope, and what is left of each example."""
        mean, spread = weights @ values, turns - weights @ turns
        slope = (weights * spread) @ (values - mean) / (weights @ spread**2 + _RIDGE)
        return mean - slope * (weights @ turns), slope, values - mean - np.outer(spread, slope)

    shape, takes = examples[0].curves.shape, _takes_in(examples)
    mean, slope, left = regressed(np.stack([each.curves.ravel() for each in examples]))
    components = principal_components(left, weights, min(takes // _TAKES_A_COMPONENT, _MOST_COMPONENTS), scales)
    components *= np.sign(components.sum(1, keepdims=True))  # which the SVD leaves open
    seconds, staggers = np.array([[each.seconds, each.stagger] for each in examples]).T
    least, more, late = regressed(seconds[:, None])
    figures = {
        "mean": mean.reshape(shape),
        "per_radian": slope.reshape(shape),
        "components": components.reshape(-1, *shape),
        "seconds": np.r_[least, more, np.sqrt(weights @ late[:, 0] ** 2) / (weights @ seconds)],
        "stagger": np.r_[weights @ staggers, np.sqrt(weights @ (staggers - weights @ staggers) ** 2)],
        "turns": np.quantile(turns, [0.1, 0.9]),
    }
    return Fit({name: np.asarray(x, np.float32).round(4) for name, x in figures.items()}, takes, {"roles": ROLES})

"""A speaker's hands: phrases of strokes from pose to pose, with a rest between two phrases."""

from __future__ import annotations

import math

import numpy as np

from animatricks.animation.clips import Style
from animatricks.animation.gesturing.drawing import DrawnArm, deviates, varied
from animatricks.animation.gesturing.features import (
    ELBOW,
    HAND,
    LEAD,
    OTHER,
    PITCH,
    SHOULDER,
    TRUNK,
    TURNS,
    UPPER_ARM,
    WRIST,
    reach_of,
    swung,
)
from animatricks.animation.gesturing.models import Beats
from animatricks.animation.gesturing.profiles import ARMS, TALK
from animatricks.animation.timeline import Gesture
from animatricks.core.maths import Array, curves, quat, vec

_HABIT = 19  # the random stream of what a person always does


def draw_strokes(
    model: Beats, gesture: Gesture, style: Style, elapsed: Array, random: np.random.Generator
) -> tuple[tuple[DrawnArm, DrawnArm | None], Array]:
    """Both arms, and what the trunk does with them, (TRUNK_ROWS, T)."""
    until = gesture.duration + TALK.lingering[1] + TALK.lowering
    count = math.ceil(until * gesture.rate / TALK.quickest_stroke) + 2
    habit = TALK.habit * deviates(np.random.default_rng([style.seed, _HABIT]), len(model.poses), 1)
    scores = habit + min(gesture.size, TALK.boldest) * _wandering(model, count, random)
    keys = model.home[:, None] + model.poses.T @ scores
    for arm in (keys[LEAD], keys[OTHER]):
        _bring_in_bounds(arm, TALK.elbow_out[gesture.seated])
    # The head dips as the hand comes down.
    keys[TURNS["head"].start + PITCH, 1:] -= TALK.accent * np.diff(keys[LEAD][WRIST][1])
    times, slopes = _rhythm(model, gesture, keys, random)

    def flowing(rows: slice, lag: float) -> Array:
        return curves.hermite(times, keys[rows], slopes[rows], np.maximum(elapsed - lag, 0.0))

    def drawn(rows: slice, lag: float, up: Array) -> DrawnArm:
        pose = flowing(slice(rows.start, rows.start + HAND.start), lag)
        trailing = flowing(slice(rows.start + HAND.start, rows.stop), lag + TALK.hand_lag)
        return DrawnArm(np.concatenate([pose, trailing]), np.ones(len(elapsed)), presence=up)

    lead, other = _phrases(gesture, float(model.both[0]), elapsed, random)
    second = drawn(OTHER, TALK.second_lag, other) if other.any() else None
    return (drawn(LEAD, 0.0, lead), second), flowing(TRUNK, 0.0) * lead


def _phrases(gesture: Gesture, both: float, elapsed: Array, random: np.random.Generator) -> Array:
    """(2, T) how far each hand is up. The second one joins some phrases, a little late, and may leave early."""
    up, start = np.zeros((2, len(elapsed))), 0.0
    while start < gesture.duration:
        end = start + random.uniform(*TALK.phrase)
        following = end + TALK.lowering + random.uniform(*TALK.rest)
        if following + TALK.phrase[0] / 2 > gesture.duration:
            end, following = gesture.duration + random.uniform(*TALK.lingering), math.inf
        late, early = random.uniform(0, min(TALK.second_delay, (end - start) / 4), 2)
        is_joined = random.random() < TALK.joining * both * gesture.size
        for hand, (first, last) in enumerate([(start, end), (start + late, end - early)][: 1 + is_joined]):
            up[hand] += curves.ramp(elapsed, first, first + TALK.raising) * curves.ramp(
                elapsed, last + TALK.lowering, last
            )
        start = following
    return up


def _wandering(model: Beats, count: int, random: np.random.Generator) -> Array:
    """(K, count) along the components: a second-order autoregression, so that strokes may go to and fro."""
    first, second = model.persistence.T
    back = ((second - first**2) / (1 - first**2)).clip(-TALK.most_persistence, TALK.most_persistence)
    noise, steps = np.sqrt((1 - first**2) * (1 - back**2)), varied(random, len(first), count)
    steps[:, 1] = first * steps[:, 0] + np.sqrt(1 - first**2) * steps[:, 1]
    for index in range(2, count):
        steps[:, index] = (
            first * (1 - back) * steps[:, index - 1] + back * steps[:, index - 2] + noise * steps[:, index]
        )
    return np.asarray(math.sqrt(1 - TALK.habit**2) * steps.clip(-TALK.deviations, TALK.deviations))


def _bring_in_bounds(arm: Array, elbow_out: float) -> None:
    """The elbow is clear of the belly and of a backrest. The hand is below the face, and short of the other one."""
    tucked = np.maximum(elbow_out - np.arcsin(reach_of(arm)[1][1].clip(-1, 1)), 0.0)
    arm[SHOULDER] = swung(arm, quat.about(vec.Z, -tucked))
    behind = np.maximum(-reach_of(arm, 1.0)[0][2] - TALK.elbow_back / UPPER_ARM, 0.0)
    arm[SHOULDER] = swung(arm, quat.about(vec.X, -behind))
    wrist = reach_of(arm)[0]
    arm[ELBOW] -= np.maximum(wrist[1] - TALK.highest, 0.0) / TALK.forearm
    wrist, _, forearm = reach_of(arm)
    tip = wrist + ARMS.hand * forearm
    excess = np.maximum(tip[0] - (ARMS.half_shoulders - TALK.from_the_middle), 0.0)
    arm[SHOULDER] = swung(arm, quat.about(vec.Y, -excess / np.maximum(tip[2], TALK.forearm)))
    arm[HAND] = curves.soft_limit(arm[HAND], TALK.most_hand_turn)
    arm[WRIST] = reach_of(arm)[0]


def _rhythm(model: Beats, gesture: Gesture, keys: Array, random: np.random.Generator) -> tuple[Array, Array]:
    """The time of each key, and the slopes there. A hand slows at a pose and flows on, unless that is held."""
    count = keys.shape[1]
    steps = model.stroke_seconds[0] * np.exp(model.stroke_seconds[1] * deviates(random, count - 1))
    is_held = random.random(count - 1) < model.holds[0]
    steps = steps.clip(TALK.quickest_stroke, TALK.slowest_stroke) + is_held * model.holds[1]
    for arm in (np.diff(keys[LEAD]), np.diff(keys[OTHER])):
        turn = np.maximum(vec.length(arm[HAND]), vec.length(arm[SHOULDER]) + np.abs(arm[ELBOW]))
        steps = np.maximum.reduce([steps, vec.length(arm[WRIST]) / TALK.fastest, turn / TALK.fastest_turn])
    times = np.r_[0.0, np.cumsum(steps)] / gesture.rate
    return times, TALK.flow * np.gradient(keys, times, axis=1) * np.r_[~is_held, False]

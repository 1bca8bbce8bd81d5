"""A stretch of talk, drawn by a seed: strokes of the hands, the bearing of head and trunk, and the face."""

from __future__ import annotations

import math

import numpy as np

from animatricks.animation.clips import Style
from animatricks.animation.gesturing.drawing import Drawn, keyed, varied
from animatricks.animation.gesturing.features import PITCH, TURNS, YAW
from animatricks.animation.gesturing.models import Bearing, Talk
from animatricks.animation.gesturing.profiles import TALK
from animatricks.animation.gesturing.strokes import draw_strokes
from animatricks.animation.timeline import Gesture
from animatricks.core.maths import Array, curves

_NECK, _HEAD = TURNS["neck"].start, TURNS["head"].start
_NECK_SHARE = 0.35  # of a nod or a glance
LINGERING = max(TALK.lingering[1] + TALK.lowering, TALK.attending + TALK.settling)  # seconds, after its span


def draw_talk(model: Talk, gesture: Gesture, style: Style, elapsed: Array) -> Drawn:
    random = np.random.default_rng(gesture.seed)
    until = gesture.duration + (0.0 if model.beats else TALK.attending)
    trunk = _bearing(model.bearing, gesture, until + TALK.settling, elapsed, random, nods=model.beats is None)
    face, arms = _expressions(style, until, elapsed, random, model.beats is not None), None
    if model.beats:
        arms, accents = draw_strokes(model.beats, gesture, style, elapsed, random)
        trunk += accents
        face |= _mouth(gesture, elapsed, random)
    trunk *= gesture.size * curves.ramp(elapsed, until + TALK.settling, until)
    if arms is None:
        return Drawn(trunk, (None, None), face)
    return Drawn(trunk, arms, face, TALK.sitting_up * np.asarray(arms[0].presence))


def _bouts(rate: float, seconds: float, until: float, random: np.random.Generator) -> list[tuple[float, float]]:
    """Starts and ends, at random with this many a second, and never overlapping."""
    found, time = [], 0.0
    while rate > 0 and (time := time + random.exponential(max(1 / rate - seconds, 0.3))) < until - seconds / 2:
        found.append((time, time := time + seconds * random.uniform(0.6, 1.3)))
    return found


def _swell(elapsed: Array, start: float, end: float, easing: float) -> Array:
    return np.asarray(curves.ramp(elapsed, start, start + easing) * curves.ramp(elapsed, end + easing, end))


def _bearing(
    model: Bearing, gesture: Gesture, until: float, elapsed: Array, random: np.random.Generator, nods: bool
) -> Array:
    """(TRUNK_ROWS, T). It holds a pose, and then moves to another."""
    period = float(model.drift_seconds[0]) / gesture.rate
    count = math.ceil(until / period / 0.5) + 1
    lengths = period * random.uniform(0.5, 1.1, count)
    starts = np.cumsum(lengths) - lengths
    times = np.c_[starts, starts + TALK.pose_change * lengths].ravel()
    poses = TALK.drift * model.drift.T @ np.c_[np.zeros(len(model.drift)), varied(random, len(model.drift), count)]
    trunk = keyed(times, poses.repeat(2, 1)[:, 1:-1], elapsed)
    turn = np.zeros((3, len(elapsed)))
    for start, end in _bouts(float(model.nods[0]) * nods, min(float(model.nods[1]), 2.0), until, random):
        angle = 2 * np.pi * model.nod_frequency[0] * random.uniform(0.9, 1.4) * gesture.rate * (elapsed - start)
        depth = min(model.nods[2] * random.uniform(1.0, 2.0), TALK.most_nod)
        turn[PITCH] += depth * (0.6 - np.cos(angle)) * _swell(elapsed, start, (start + end) / 2, (end - start) / 2)
    rate, seconds, angle = model.glances
    for start, end in _bouts(max(rate, TALK.least_glances), seconds + TALK.turning_away, until, random):
        away = angle * random.uniform(0.9, 1.8) * _swell(elapsed, start, end, TALK.turning_away)
        turn[YAW] += random.choice((-1, 1)) * away
        turn[PITCH] += random.uniform(-0.1, 0.5) * away
    trunk[_NECK : _NECK + 3] += _NECK_SHARE * turn
    trunk[_HEAD : _HEAD + 3] += (1 - _NECK_SHARE) * turn
    return trunk


def _mouth(gesture: Gesture, elapsed: Array, random: np.random.Generator) -> dict[str, Array]:
    """Syllables of uneven length and stress, on vowels between two shapes, in phrases."""
    count = math.ceil(gesture.duration * gesture.rate / TALK.syllable[0]) + 1
    lengths = random.uniform(*TALK.syllable, count) / gesture.rate
    pauses = (random.random(count) < TALK.pauses) * random.uniform(*TALK.pause, count)
    ends = np.cumsum(lengths + pauses) - pauses
    opened = random.uniform(0.25, 0.85, count) * min(gesture.size, 1.15) * (ends <= gesture.duration)
    rounded, between = curves.ramp(random.random(count), 0.45, 0.9), random.uniform(0, 0.35, count) * (pauses == 0)
    between *= np.r_[opened[1:] > 0, False]
    times = np.r_[0.0, np.c_[ends - 0.55 * lengths, ends, ends + pauses + 1e-3].ravel()]
    vowels = opened * np.array([1 - rounded, rounded])
    keys = np.stack([vowels, vowels * between, vowels * between], 2).reshape(2, -1)
    return dict(zip(("aa", "oh"), keyed(times, np.c_[np.zeros(2), keys], elapsed)))


def _expressions(
    style: Style, until: float, elapsed: Array, random: np.random.Generator, speaks: bool
) -> dict[str, Array]:
    """Smiles and raised brows, now and then."""
    cheer = max(1 + style.mood - 1.5 * style.anger - 0.5 * style.tension, 0.0)
    smile, brows = np.zeros(len(elapsed)), np.zeros(len(elapsed))
    for start, end in _bouts(TALK.smiles * cheer, 1.8, until, random):
        smile += random.uniform(0.35, 0.75) * _swell(elapsed, start, min(end, until), 0.5)
    for start, end in _bouts(TALK.brows * (1 + speaks) / 2 * (1 - style.anger), 0.6, until, random):
        brows += random.uniform(0.18, 0.35) * _swell(elapsed, start, min(end, until), 0.22)
    return {"happy": smile, "surprised": brows}

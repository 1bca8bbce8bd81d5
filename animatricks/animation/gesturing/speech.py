"""A stretch of talk, drawn by a seed: beats of the hands, the bearing of head and trunk, and the face."""

from __future__ import annotations

import math

import numpy as np

from animatricks.animation.clips import Style
from animatricks.animation.gesturing.drawing import Drawn, DrawnArm, deviates
from animatricks.animation.gesturing.features import HINGE, PITCH, TURNS, WRIST, YAW
from animatricks.animation.gesturing.models import Bearing, Beats, Talk
from animatricks.animation.gesturing.profiles import ARMS, TALK
from animatricks.animation.timeline import Gesture
from animatricks.core.maths import Array, curves, vec

_HABIT = 19  # the random stream of what a person always does
_NECK, _HEAD = TURNS["neck"].start, TURNS["head"].start
_NECK_SHARE = 0.35  # of a nod or a glance
LINGERING = max(TALK.lingering[1] + TALK.lowering, TALK.attending + TALK.settling)  # seconds, after its span


def draw_talk(model: Talk, gesture: Gesture, style: Style, elapsed: Array) -> Drawn:
    random = np.random.default_rng(gesture.seed)
    until = gesture.duration + (0.0 if model.beats else TALK.attending)
    trunk = _bearing(model.bearing, gesture, until + TALK.settling, elapsed, random, nods=model.beats is None)
    face, arms = _expressions(style, until, elapsed, random, model.beats is not None), None
    if model.beats:
        arms, strokes = _hands(model.beats, gesture, style, elapsed, random)
        trunk += model.beats.accent[:, None] * strokes
        trunk[_HEAD + PITCH] += TALK.accent * strokes
        face |= _mouth(gesture, elapsed, random)
    trunk *= gesture.size * curves.ramp(elapsed, until + TALK.settling, until)
    return Drawn(trunk, arms or (None, None), face)


def _varied(random: np.random.Generator, *shape: int) -> Array:
    return np.asarray(random.standard_normal(shape).clip(-TALK.deviations, TALK.deviations))


def _keyed(times: Array, keys: Array, elapsed: Array) -> Array:
    """Keys (C, K), with a stop at each."""
    place = np.interp(elapsed, times, np.arange(len(times)))
    left = np.minimum(place.astype(int), len(times) - 2)
    return np.asarray(keys[:, left] + np.diff(keys)[:, left] * curves.smoothstep(place - left))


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
    poses = TALK.drift * model.drift.T @ np.c_[np.zeros(len(model.drift)), _varied(random, len(model.drift), count)]
    trunk = _keyed(times, poses.repeat(2, 1)[:, 1:-1], elapsed)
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


def _hands(
    model: Beats, gesture: Gesture, style: Style, elapsed: Array, random: np.random.Generator
) -> tuple[tuple[DrawnArm, DrawnArm | None], Array]:
    """Both arms, and (T,) how far down the stroke is, from about -1 to 1."""
    count = math.ceil(gesture.duration * gesture.rate / TALK.quickest_stroke / 2) + 2
    habit = TALK.habit * deviates(np.random.default_rng([style.seed, _HABIT]), 2, len(model.places), 1)
    places = [model.home[:, None] + model.places.T @ (own + _wandering(model, count, random)) for own in habit]
    force = np.exp(TALK.force_spread * deviates(random, count)) * gesture.size
    ways = force * (
        model.stroke[:, None] + TALK.variation * model.strokes.T @ _varied(random, len(model.strokes), count)
    )
    # Each beat has three keys: its top, its bottom, and the end of its hold.
    beats = np.tile([-0.5, 0.5, 0.5], count)
    keys = _in_bounds(places[0].repeat(3, 1) + ways.repeat(3, 1) * beats)
    times = _rhythm(model, gesture, keys, random)
    last = times[max(int(np.searchsorted(times, gesture.duration)) - 1, 1)]
    strokes = _keyed(times, (2 * force.repeat(3) * beats)[None], np.minimum(elapsed, last))[0]
    strokes *= curves.ramp(elapsed, 0.0, TALK.raising)

    def arm(keys: Array, delay: float, lag: float) -> DrawnArm:
        down = gesture.duration + random.uniform(*TALK.lingering)
        up = curves.ramp(elapsed, delay, delay + TALK.raising) * curves.ramp(elapsed, down + TALK.lowering, down)
        return DrawnArm(_keyed(times, keys, np.minimum(elapsed - lag, last)), np.ones(len(elapsed)), presence=up)

    lead = arm(keys, 0.0, 0.0)
    if random.random() > model.both[0] * gesture.size:
        return (lead, None), strokes
    shares = random.uniform(*TALK.second_hand, count)
    second = ((places[0] + 2 * places[1]) / 3).repeat(3, 1) + (ways * shares).repeat(3, 1) * beats
    return (
        lead,
        arm(_in_bounds(second), random.uniform(0, min(1.0, gesture.duration / 3)), TALK.second_lag),
    ), strokes


def _in_bounds(keys: Array) -> Array:
    """Below the face, and short of the body's middle, where the other hand may be, or what that holds."""
    inwards = keys[WRIST][0] + ARMS.hand * keys[HINGE][2]  # the elbow's axis turns with the forearm
    excess = np.maximum(inwards - (ARMS.half_shoulders - TALK.from_the_middle), 0.0)
    keys[WRIST][0] -= 0.6 * excess
    keys[HINGE][2] -= 0.4 * excess / ARMS.hand
    keys[WRIST][1] = np.minimum(keys[WRIST][1], TALK.highest)
    return keys


def _wandering(model: Beats, count: int, random: np.random.Generator) -> Array:
    """(K, count) along the components of gesture space. A beat is two of the fitted strokes, and a hold."""
    kept, steps = float(model.persistence[0]) ** 3, _varied(random, len(model.places), count)
    for index in range(1, count):
        steps[:, index] = kept * steps[:, index - 1] + math.sqrt(1 - kept**2) * steps[:, index]
    return np.asarray(math.sqrt(1 - TALK.habit**2) * steps)


def _rhythm(model: Beats, gesture: Gesture, keys: Array, random: np.random.Generator) -> Array:
    """The time of each key."""
    count = keys.shape[1] // 3
    usual = model.stroke_seconds[0] * np.exp(model.stroke_seconds[1] * deviates(random, count))
    held = (random.random(count) < 2 * model.holds[0]) * model.holds[1] * random.uniform(0.6, 1.8, count)
    moves = np.c_[usual / TALK.downstroke, usual * TALK.downstroke].clip(TALK.quickest_stroke, TALK.slowest_stroke)
    steps = np.c_[moves, held + 1e-3].ravel()
    steps[1:] = np.maximum(steps[1:], vec.length(np.diff(keys[WRIST])) / TALK.fastest)
    steps[0] = TALK.raising * 0.8
    return np.asarray(np.cumsum(steps) / gesture.rate)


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
    return dict(zip(("aa", "oh"), _keyed(times, np.c_[np.zeros(2), keys], elapsed)))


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

"""Talk as statistics: a speaker's strokes, and how a speaker's or a listener's head and trunk move."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise

import numpy as np

from animatricks.animation.gesturing import Bearing, Beats, features
from animatricks.animation.gesturing.features import LEAD, OTHER, PITCH, TRUNK, TRUNK_MIRROR, WRIST, YAW
from animatricks.authoring.learning.gestures.measuring import components_of, mean_of, rows_of, smoothed, speed_of
from animatricks.authoring.learning.statistics import actor_weights
from animatricks.authoring.learning.takes import RATE, Take
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.fit import Fit

_SHORTEST = 6.0  # seconds of a take
_ROAMING = 0.8  # legs; whoever goes further is not standing and talking
_POSTURE, _DRIFT, _NOD = 5.0, 0.3, 0.05  # seconds of smoothing that leave the posture, its drift, and the nods
_NODDING, _AWAY, _TURNED_ROUND = np.radians((1.0, 10.0, 35.0))  # of the head
_GESTURE_SPACE = -0.8, 0.0  # the wrist's height, in arms from the shoulder
_BUSY, _STILL = 0.25, 0.25  # arms a second: of a hand that gestures, on average; and of one at a hold
_LEAST_STROKE, _LEAST_HOLD, _FEWEST_STROKES = 0.1, 0.12, 20  # arms, seconds
_COMPONENTS = 6
_USUAL = 85  # per cent of the time; the rest is turning to point at something, and the like
_WRIST_SAY = 3.0  # an arm's length of the wrist counts as this many radians of anything else


@dataclass(frozen=True, eq=False)
class _Stroke:
    actor: str
    top: Array  # (ARM_ROWS,) at its higher end
    bottom: Array
    accent: Array  # (TRUNK_ROWS,) from top to bottom
    seconds: float
    held: float  # seconds, after it
    is_joined: bool  # by the other hand
    is_next: bool  # after the stroke before it


def fit_talk(takes: Sequence[Take], speaks: bool) -> Fit | None:
    measured = ((take.actor, rows_of(take)) for take in takes if take.clip.duration >= _SHORTEST)
    usable = [(actor, rows) for actor, rows in measured if np.ptp(rows[features.SHIFT], axis=1).max() < _ROAMING]
    strokes = [
        x for actor, rows in usable * speaks for own in (rows, features.mirrored(rows)) for x in _strokes(actor, own)
    ]
    if not usable or (speaks and len(strokes) < _FEWEST_STROKES):
        return None
    return Fit(asdict(_bearing(usable)) | (asdict(_beats(strokes)) if speaks else {}), len(usable))


def _bearing(takes: Sequence[tuple[str, Array]]) -> Bearing:
    weights, poses, shares, periods = actor_weights([actor for actor, _ in takes]), [], [], []
    nods, hertz, glances = [], [], []
    for weight, (_, rows) in zip(weights, takes):
        slow = smoothed(rows[TRUNK], _DRIFT)
        drift = slow - smoothed(rows[TRUNK], _POSTURE)
        usual = np.percentile(np.abs(drift), _USUAL, axis=1, keepdims=True)
        drift = drift.clip(-usual, usual)
        yaw = features.head_turn(slow)[YAW]
        away = np.abs(yaw - np.median(yaw))
        facing = drift[:, away <= max(_TURNED_ROUND, away.min())][:, :: RATE // 5]
        poses += [facing.T, (facing * TRUNK_MIRROR).T]
        shares += [np.full(2 * facing.shape[1], weight / 2 / facing.shape[1])]
        periods += [np.pi * np.sqrt((drift**2).sum(0).mean() / max((speed_of(drift) ** 2).mean(), 1e-12))]
        nod = features.head_turn(smoothed(rows[TRUNK], _NOD) - slow)[PITCH]
        strength = np.sqrt(2 * smoothed(nod**2, _DRIFT))
        nods += [_bouts(strength, max(_NODDING, float(np.median(strength))))]
        hertz += [np.sqrt((speed_of(nod[None]) ** 2).mean() / max((nod**2).mean(), 1e-12)) / (2 * np.pi)]
        glances += [_bouts(away.clip(0, _TURNED_ROUND), _AWAY)]
    return Bearing(
        components_of(np.concatenate(poses), np.concatenate(shares), _COMPONENTS),
        np.array([max(weights @ periods, 2 * _DRIFT)]),
        mean_of(np.array(nods), weights, 0.0),
        np.array([weights @ hertz]),
        mean_of(np.array(glances), weights, 0.0),
    )


def _bouts(strength: Array, least: float) -> tuple[float, float, float]:
    """How many there are a second, and their usual length and peak."""
    runs = curves.runs(strength > least)
    if not runs:
        return 0.0, np.nan, np.nan
    lengths, peaks = np.array([((after - first) / RATE, strength[first:after].max()) for first, after in runs]).T
    return len(runs) * RATE / len(strength), float(np.median(lengths)), float(np.median(peaks))


def _is_gesturing(arm: Array) -> Array:
    """A hand that holds something up is in gesture space too, but it keeps still."""
    low, high = _GESTURE_SPACE
    return np.asarray((arm[WRIST][1] > low) & (arm[WRIST][1] < high) & (smoothed(speed_of(arm[WRIST]), 1.0) > _BUSY))


def _strokes(actor: str, rows: Array) -> Iterator[_Stroke]:
    """Of the leading hand, each from one low in its speed to the next."""
    rows = smoothed(rows, _NOD)
    arm, speed, is_joined = rows[LEAD], speed_of(rows[LEAD][WRIST]), _is_gesturing(rows[OTHER])
    lows = 1 + np.flatnonzero((speed[1:-1] <= speed[:-2]) & (speed[1:-1] < speed[2:]))
    for first, after in curves.runs(_is_gesturing(arm)):
        ways = pairwise(lows[(lows >= first) & (lows < after)])
        made = [way for way in ways if vec.length(np.diff(arm[WRIST][:, way]))[0] > _LEAST_STROKE]
        for index, ((start, end), (following, _)) in enumerate(zip(made, [*made[1:], *((x[1], 0) for x in made[-1:])])):
            top, bottom = (start, end) if arm[WRIST][1, start] > arm[WRIST][1, end] else (end, start)
            accent, held = rows[TRUNK, bottom] - rows[TRUNK, top], (speed[end:following] < _STILL).sum() / RATE
            seconds = (end - start) / RATE
            yield _Stroke(actor, arm[:, top], arm[:, bottom], accent, seconds, held, is_joined[end], index > 0)


def _beats(strokes: Sequence[_Stroke]) -> Beats:
    weights, scales = actor_weights([x.actor for x in strokes]), np.ones(features.ARM_ROWS)
    scales[WRIST] = _WRIST_SAY
    tops, bottoms = np.array([x.top for x in strokes]), np.array([x.bottom for x in strokes])
    places, ways = (tops + bottoms) / 2, bottoms - tops
    home, lengths = mean_of(places, weights), np.log([x.seconds for x in strokes])
    off = (places - home)[:, WRIST]
    pairs = weights[1:] * [x.is_next for x in strokes[1:]]
    held = np.array([x.held for x in strokes])
    is_held = weights * (held > _LEAST_HOLD)
    return Beats(
        home,
        components_of(places, weights, _COMPONENTS, scales),
        np.array([pairs @ (off[1:] * off[:-1]).sum(1) / max(pairs @ (off[1:] ** 2).sum(1), 1e-9)]).clip(0, 0.95),
        mean_of(ways, weights, 0.0),
        components_of(ways, weights, _COMPONENTS, scales),
        weights @ np.array([x.accent for x in strokes]),
        np.array([np.exp(weights @ lengths), np.sqrt(weights @ (lengths - weights @ lengths) ** 2)]),
        np.array([is_held.sum(), is_held @ held / max(is_held.sum(), 1e-9)]),
        np.array([weights @ [x.is_joined for x in strokes]]),
    )

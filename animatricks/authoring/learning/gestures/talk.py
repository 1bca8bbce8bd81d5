"""Talk as statistics: a speaker's strokes, and how a speaker's or a listener's head and trunk move."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from animatricks.animation.gesturing import Bearing, Beats, features
from animatricks.animation.gesturing.features import FINGERS, HAND, LEAD, OTHER, PITCH, TRUNK, TRUNK_MIRROR, WRIST, YAW
from animatricks.authoring.learning.gestures.measuring import (
    AT_A_LOSS,
    components_of,
    mean_of,
    rows_of,
    smoothed,
    speed_of,
    with_best_hands,
)
from animatricks.authoring.learning.statistics import actor_weights, largest_positive
from animatricks.authoring.learning.takes import RATE, Take
from animatricks.core.maths import Array, curves
from animatricks.core.model.fit import Fit

_SHORTEST = 6.0  # seconds of a take
_ROAMING = 0.8  # legs; whoever goes further is not standing and talking
_POSTURE, _DRIFT, _NOD = 5.0, 0.3, 0.05  # seconds of smoothing that leave the posture, its drift, and the nods
_NODDING, _AWAY, _TURNED_ROUND = np.radians((1.0, 10.0, 35.0))  # of the head
_GESTURE_SPACE = -0.8, 0.0  # the wrist's height, in arms from the shoulder
_BUSY, _STILL = 0.25, 0.25  # arms a second: of a hand that gestures, on average; and of one at a hold
_LEAST_STROKE, _LEAST_HOLD, _FEWEST_STROKES = 0.1, 0.12, 20  # arms, seconds
_COMPONENTS, _POSE_COMPONENTS = 6, 14
_ACCENT = 0.8  # seconds of smoothing that leave none of what the trunk does with a stroke
_ENOUGH = 30  # strokes, from which an actor counts in full
_SHORTEST_PHRASE = 1.0  # seconds
_USUAL = 85  # per cent of the time; the rest is turning to point at something, and the like
# Radians that each unit of these rows counts as, among the components.
_WRIST_SAY, _HAND_SAY, _FINGER_SAY = 2.0, 0.7, 0.5


@dataclass(frozen=True, eq=False)
class _Stroke:
    actor: str
    pose: Array  # (ROWS,) at its end; NaN for an arm that is not gesturing, and for a walker's trunk
    seconds: float
    held: float  # seconds, after it
    count: int  # of the strokes before it in its phrase


def fit_talk(takes: Sequence[Take], speaks: bool) -> Fit | None:
    """Someone who walks about shows only what the arms do."""
    measured = [(take.actor, rows_of(take)) for take in takes if take.clip.duration >= _SHORTEST]
    standing = [(actor, rows) for actor, rows in measured if not _roams(rows)]
    strokes = [x for actor, rows in measured * speaks for x in _strokes(actor, rows)]
    if not standing or (speaks and len(strokes) < _FEWEST_STROKES):
        return None
    return Fit(
        asdict(_bearing(standing)) | (asdict(_beats(strokes)) if speaks else {}), len(measured if speaks else standing)
    )


def _roams(rows: Array) -> bool:
    return bool(np.ptp(rows[features.SHIFT], axis=1).max() >= _ROAMING)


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
    """Phrase by phrase, with the busier hand leading. Each goes from one low in that hand's speed to the next."""
    rows = smoothed(rows, _NOD)
    rows[TRUNK] = np.nan if _roams(rows) else rows[TRUNK] - smoothed(rows[TRUNK], _ACCENT)
    for arm in (rows[LEAD], rows[OTHER]):
        arm[:, ~_is_gesturing(arm)] = np.nan
    for first, after in curves.runs(np.isfinite(rows[LEAD.start]) | np.isfinite(rows[OTHER.start])):
        if after - first < _SHORTEST_PHRASE * RATE:
            continue
        sides = rows[:, first:after], features.mirrored(rows[:, first:after])
        phrase = max(sides, key=lambda each: np.nansum(speed_of(each[LEAD][WRIST])))
        wrist, speed = phrase[LEAD][WRIST], speed_of(phrase[LEAD][WRIST])
        lows = 1 + np.flatnonzero((speed[1:-1] <= speed[:-2]) & (speed[1:-1] < speed[2:]))
        start, count = lows[0] if len(lows) else 0, 0
        for end in lows:
            if np.linalg.norm(wrist[:, end] - wrist[:, start]) > _LEAST_STROKE:
                held = float((speed[start:end] < _STILL).sum()) / RATE
                yield _Stroke(actor, phrase[:, end], max((end - start) / RATE - held, _LEAST_HOLD), held, count)
                start, count = end, count + 1


def _beats(strokes: Sequence[_Stroke]) -> Beats:
    weights, poses = (
        actor_weights([x.actor for x in strokes], _ENOUGH),
        with_best_hands(np.array([x.pose for x in strokes])),
    )
    home, lengths = mean_of(poses, weights, AT_A_LOSS), np.log([x.seconds for x in strokes])
    is_joined = np.isfinite(poses[:, OTHER.start])
    home[OTHER] = np.where(np.isfinite(poses[:, OTHER]).any(0), home[OTHER], home[LEAD])
    components, scores = _pose_components(poses - home, weights)
    counts, held = np.array([x.count for x in strokes]), np.array([x.held for x in strokes])
    is_held = weights * (held > _LEAST_HOLD)

    def correlation(lag: int) -> Array:
        pairs, later, earlier = (weights * (counts >= lag))[lag:], scores[lag:], scores[:-lag]
        return np.asarray(pairs @ (later * earlier) / np.maximum(pairs @ (later**2 + earlier**2) / 2, 1e-9))

    return Beats(
        home,
        components,
        np.c_[correlation(1), correlation(2)].clip(-0.9, 0.9),
        np.array([np.exp(weights @ lengths), np.sqrt(weights @ (lengths - weights @ lengths) ** 2)]),
        np.array([is_held.sum(), is_held @ held / max(is_held.sum(), 1e-9)]),
        np.array([weights @ is_joined]),
    )


def _pose_components(centred: Array, weights: Array) -> tuple[Array, Array]:
    """The components (K, ROWS) of poses (N, ROWS), and each pose's scores (N, K).

    Each covariance is over the poses that have both rows, so that hands vary fully though few takes have them.
    """
    scales = np.ones(features.ROWS)
    for arm in (scales[LEAD], scales[OTHER]):
        arm[WRIST], arm[HAND], arm[FINGERS] = _WRIST_SAY, _HAND_SAY, _FINGER_SAY
    values, known = np.nan_to_num(centred) * scales, np.isfinite(centred).astype(float)
    covariance = (values.T * weights) @ values / np.maximum((known.T * weights) @ known, 1e-9)
    variances, axes = np.linalg.eigh(covariance)
    axes = largest_positive(axes.T[::-1][:_POSE_COMPONENTS])
    return axes * np.sqrt(variances[::-1][:_POSE_COMPONENTS, None].clip(0)) / scales, values @ axes.T

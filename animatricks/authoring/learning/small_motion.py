"""What people do about a held posture, and how their bodies follow the gaze and a working hand.

`animation.secondary.models` says what each figure is. Every stretch is also used mirrored.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.optimize import nnls

from animatricks.animation import secondary
from animatricks.animation.secondary import ARMS, CLAVICLES, CURLS, HEAD, RATE, gaze_terms, hand_terms, tapped
from animatricks.animation.timeline import SITTING, STANDING
from animatricks.authoring.learning.statistics import quantiles
from animatricks.authoring.learning.staying import Stay, even_weights, parts, stays_in, travel
from animatricks.authoring.learning.takes import Take
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.fit import Fit

_QUIET = 0.3  # arms that an idle hand travels in 1.5 s, at most
_WORKING = 0.4  # arms that a working hand travels in 3 s, at least
_OTHER_HAND = 0.5  # share of that which the other may
_LEAST_SECONDS, _LEAST_SHIFTS = 30.0, 15  # for a fit
_SHIFTING = np.radians(14)  # a second: a head that turns faster is between two fixations
_LEAST_SHIFT = np.radians(5)
_QUANTILES = (np.arange(16) + 0.5) / 16
_COMPONENTS = 18
_PERIODS = np.array([1.5, 3.0, 6.0, 12.0])  # seconds: the middles of the spectrum's octaves
_LAGS = np.array([2, 4, 7, 10, 15, 20, 30])  # samples, at which the variogram is taken
_LIMB_SCALE = 0.5  # a radian of an arm or a finger counts for so much of one of the trunk, in the components
_KEYED = np.radians(0.5)  # a joint that strays less in a stretch was probably not captured
_OUTLIER = 3.0  # times the median size, beyond which a stretch's weight falls
_RIDGE = 0.03  # of each term's variance


def fit_small_motion(takes: Sequence[Take]) -> dict[str, Fit]:
    stays, fits = [stay for take in takes for stay in stays_in(take)], {}
    for posture in (STANDING, SITTING):
        own = [stay for stay in stays if stay.posture == posture]
        idle = parts(own, lambda stay: np.maximum(*(travel(wrist, 1.5) for wrist in stay.wrists)) < _QUIET)
        working = parts([*own, *(stay.mirrored() for stay in own)], _left_hand_works)
        if _is_enough(idle) and sum(len(_shifts(stay)) for stay in idle) >= _LEAST_SHIFTS:
            both = [*idle, *(stay.mirrored() for stay in idle)]
            fits[f"idle-{posture}"] = Fit(_fixations(both) | _sway(both), _takes(idle))
        if _is_enough(working) and idle:
            fits[f"following-{posture}"] = Fit(_following(working, idle), _takes(working))
    return fits


def _takes(stays: Sequence[Stay]) -> int:
    return len({stay.take.name for stay in stays})


def _is_enough(stays: Sequence[Stay]) -> bool:
    return sum(map(len, stays)) >= _LEAST_SECONDS * RATE


def _left_hand_works(stay: Stay) -> Array:
    left, right = (travel(wrist, 3.0) for wrist in stay.wrists)
    return np.asarray((left > _WORKING) & (right < _OTHER_HAND * left))


def _weights(stays: Sequence[Stay]) -> Array:
    """Of a sample in each. A few wild stretches would otherwise outweigh all the rest in a sum of squares."""
    sizes = np.array([stay.offsets[: HEAD.start].var(1).sum() for stay in stays]) + 1e-12
    return np.asarray(even_weights(stays) * np.minimum(1, _OUTLIER**2 * np.median(sizes) / sizes))


def _regression(terms: Sequence[Array], targets: Sequence[Array], weights: Array) -> Array:
    """(targets, terms), by ridge regression about each stretch's own means."""
    centred = [x - x.mean(1, keepdims=True) for x in terms]
    gram = sum(w * x @ x.T for w, x in zip(weights, centred))
    cross = sum(w * x @ y.T for w, x, y in zip(weights, centred, targets))
    return np.linalg.solve(gram + np.diag(_RIDGE * np.diag(gram) + 1e-9), cross).T


def _shifts(stay: Stay) -> list[tuple[int, int]]:
    """The samples at which each shift of the gaze begins and ends."""
    head = stay.offsets[HEAD]
    runs = curves.runs(vec.length(np.diff(head)) * RATE > _SHIFTING)
    return [(first, last) for first, last in runs if vec.length(head[:, last] - head[:, first]) > _LEAST_SHIFT]


def _fixations(stays: Sequence[Stay]) -> dict[str, Array]:
    rows, dwells, evenly = [], [], even_weights(stays)
    for stay, weight in zip(stays, evenly):
        head, shifts = stay.offsets[HEAD] - np.median(stay.offsets[HEAD], 1, keepdims=True), _shifts(stay)
        rows += [(weight, (last - first) / RATE, *head[:, first], *head[:, last]) for first, last in shifts]
        dwells += [(weight, (later[0] - shift[1]) / RATE) for shift, later in pairwise(shifts)]
    table = np.array(rows).T
    weights, seconds, before, after = table[0], table[1], table[2:5], table[5:]
    tilt = (after[1] * after[2]) @ weights / (after[1] ** 2 @ weights + 1e-12)
    aims = after - vec.column((0, 0, tilt)) * after[1]
    # A long fixation is seldom seen whole, so the whole ones give the spread, and the count of shifts the mean.
    shares, lengths = np.array(dwells or [(1.0, 1.0)]).T
    whole = quantiles(lengths, shares, _QUANTILES)
    fixed = np.dot(evenly, [len(stay) for stay in stays]) / RATE - seconds @ weights
    return {
        "dwells": whole * fixed / weights.sum() / whole.mean(),
        "aims": np.array([quantiles(axis, weights, _QUANTILES) for axis in aims]),
        "tilt": np.array([tilt]),
        "shift_seconds": np.polyfit(vec.length(after - before), seconds, 1, w=np.sqrt(weights))[::-1].clip(0),
    }


def _sway(stays: Sequence[Stay]) -> dict[str, Array]:
    weights = _weights(stays)
    terms = [tapped(gaze_terms(stay.offsets[HEAD]), secondary.GAZE_TAPS) for stay in stays]
    follows = _regression(terms, [stay.offsets for stay in stays], weights)
    follows[HEAD] = 0
    rests = [_without_shifts(stay) - follows @ x for stay, x in zip(stays, terms)]
    units = np.where(np.arange(secondary.ROWS) < HEAD.stop, 1.0, _LIMB_SCALE)[:, None]
    scale = units * _limb_gains(rests, weights)
    changes = [(x[:, RATE:] - x[:, :-RATE]) * scale for x in rests]
    axes = np.linalg.eigh(sum(w * x @ x.T for w, x in zip(weights, changes)))[1][:, : -_COMPONENTS - 1 : -1]
    axes *= np.sign(axes[np.abs(axes).round(6).argmax(0), np.arange(_COMPONENTS)])
    scores = [axes.T @ (x * scale) for x in rests]
    speeds = np.concatenate([vec.length(np.diff(x)) for x in scores])
    each = np.repeat(weights, [len(stay) - 1 for stay in stays])
    return {
        "follows_gaze": follows,
        "components": axes / units,
        "periods": _PERIODS,
        "spectra": _spectra(scores, weights),
        "holding": np.array([quantiles(speeds, each, 0.25) / np.average(speeds, weights=each)]),
    }


def _limb_gains(offsets: Sequence[Array], weights: Array) -> Array:
    """(ROWS, 1) that bring a limb's spread to its median's, among the takes that captured it.

    The odd fidget would otherwise make a hand seem restless, and takes with no fingers would make them seem still.
    """
    changes = np.abs(np.hstack([x[:, RATE:] - x[:, :-RATE] for x in offsets]))
    each, gains = np.repeat(weights, [x.shape[1] - RATE for x in offsets]), np.ones((secondary.ROWS, 1))
    for row in range(HEAD.stop, secondary.ROWS):
        if (moves := changes[row] > 1e-4).any():
            usual = quantiles(changes[row, moves], each[moves], 0.68)  # a normal distribution's standard deviation
            gains[row] = min(usual / np.sqrt(np.average(changes[row] ** 2, weights=each)), 2.0)
    return gains


def _without_shifts(stay: Stay) -> Array:
    """The offsets, with only what the head drifts by during fixations."""
    offsets, steps = stay.offsets.copy(), np.diff(stay.offsets[HEAD], prepend=stay.offsets[HEAD, :1])
    for first, last in _shifts(stay):
        steps[:, max(first, 1) : last + 2] = 0
    offsets[HEAD] = steps.cumsum(1)
    return offsets


def _spectra(scores: Sequence[Array], weights: Array) -> Array:
    """(components, octaves) of standard deviations, from the variogram, which short stretches do not bias."""
    lags, variogram = [lag for lag in _LAGS if any(x.shape[1] > lag for x in scores)], []
    for lag in lags:
        changes = [x[:, lag:] - x[:, :-lag] for x in scores]
        total = sum(w * np.square(x).sum(1) for w, x in zip(weights, changes))
        variogram.append(total / (2 * weights @ [x.shape[1] for x in changes]))
    periods = _PERIODS[:, None] * 2 ** np.linspace(-0.5, 0.5, 9)
    of_octaves = 1 - np.cos(2 * np.pi * np.array(lags)[:, None, None] / RATE / periods).mean(2)
    relative = [nnls(of_octaves / (each[:, None] + 1e-12), np.ones(len(lags)))[0] for each in np.array(variogram).T]
    return np.sqrt(relative)


def _following(working: Sequence[Stay], idle: Sequence[Stay]) -> dict[str, Array]:
    weights = _weights(working)
    terms = [tapped(hand_terms(stay.wrists[0]), secondary.HAND_TAPS) for stay in working]
    follows = _regression(terms, [stay.offsets for stay in working], weights)
    clavicle = CLAVICLES["left"]
    if (keyed := np.array([stay.offsets[clavicle].std(1).max() > _KEYED for stay in working])).any():
        follows[clavicle] = _regression(terms, [stay.offsets[clavicle] for stay in working], weights * keyed)
    follows[ARMS["left"].start + 3 : CURLS["left"].stop] = 0  # the working arm is given
    unexplained = [stay.offsets - follows @ x for stay, x in zip(working, terms)]
    stir = _restlessness(unexplained, weights) / _restlessness([stay.offsets for stay in idle], _weights(idle))
    wrists, each = np.hstack([x for stay in idle for x in stay.wrists]), [2 * len(stay) for stay in idle]
    rest = [quantiles(axis, np.repeat(even_weights(idle), each), 0.5) for axis in wrists]
    return {"follows_hand": follows, "rest": np.array(rest), "stir": np.array([stir])}


def _restlessness(offsets: Sequence[Array], weights: Array) -> float:
    """The root mean square of what the pelvis and the trunk change by in a second."""
    changes = [x[: HEAD.start, RATE:] - x[: HEAD.start, :-RATE] for x in offsets]
    return float(np.sqrt(weights @ [np.square(x).sum() for x in changes] / (weights @ [x.shape[1] for x in changes])))

"""Periodic signals as Fourier series.

Time is the last axis. A series is complex, (..., 1 + harmonics) with the mean first, and its value at a phase p, in
cycles, is the real part of Σ series[k] · exp(2πi·k·p): each harmonic is amplitude · cos(2π·k·p + angle).
"""

from __future__ import annotations

import math

import numpy as np

from animatricks.core.maths import Array, curves

_LEAST_OVERLAP = 0.15  # of a period, that must come round again for the period to be seen
_WORST_MISMATCH = 0.35  # between one period and the next: 0 is a perfect repeat, 1 is unrelated
_AS_GOOD = 0.08  # a shorter period wins over a multiple whose mismatch is less by no more than this
_SHORTEST = 3  # frames
_REFINING_HARMONICS = 6


def find_period(samples: Array) -> float | None:
    """In frames, with its fraction, of evenly spaced samples (..., T); None unless they are seen to repeat.

    Signals count by their size, so give them in one unit.
    """
    signals = np.asarray(samples, float).reshape(-1, samples.shape[-1])
    longest = min(int(signals.shape[1] / (1 + _LEAST_OVERLAP)), signals.shape[1] - 3)
    if longest <= _SHORTEST or not np.ptp(signals, axis=1).any():
        return None
    mismatch = _mismatch(signals - signals.mean(1, keepdims=True), longest + 1)
    lags = np.arange(_SHORTEST, longest + 1)
    dips = lags[(mismatch[lags] <= mismatch[lags - 1]) & (mismatch[lags] < mismatch[lags + 1])]
    if not len(dips):
        return None
    before, at, after = mismatch[dips - 1], mismatch[dips], mismatch[dips + 1]
    depths = at - (before - after) ** 2 / (8 * (before - 2 * at + after))  # between frames, by a parabola
    if depths.min() > _WORST_MISMATCH:
        return None
    first = dips[np.argmax(depths <= depths.min() + _AS_GOOD)]
    valley = (dips >= first) & (dips < 1.4 * first)  # noise leaves small dips on the way down
    return _refined(signals, float(dips[valley][depths[valley].argmin()]))


def _mismatch(signals: Array, longest: int) -> Array:
    """By lag: the mean squared difference from the delayed signals, over its average at all shorter lags."""
    count, lags = signals.shape[1], np.arange(longest + 1)
    products = np.fft.irfft((np.abs(np.fft.rfft(signals, 2 * count)) ** 2).sum(0))[lags]
    energy = np.r_[0, (signals**2).sum(0).cumsum()]
    difference = (energy[count - lags] + energy[-1] - energy[lags] - 2 * products) / (count - lags)
    return np.asarray(np.r_[1, difference[1:] * lags[1:] / np.maximum(difference[1:].cumsum(), 1e-300)])


def _refined(signals: Array, period: float) -> float:
    """The period nearby at which a few harmonics fit best. More cycles sharpen it, so they are taken in by stages."""

    def misfit(candidate: float, count: int) -> float:
        return float((_unexplained(signals[:, :count], candidate, _harmonics_in(period)) ** 2).sum())

    reach = max(0.6, 0.05 * period)
    for stage in range(6):
        count = min(signals.shape[1], round(3 * period * 4**stage))
        period = float(min(period + np.linspace(-reach, reach, 9), key=lambda each: misfit(each, count)))
        reach /= 4
    return period


def fundamental(signals: Array, period: float) -> float:
    """The period, or twice or three times it if what repeats at `period` is a harmonic above a weaker fundamental.

    Signals are (C, T). The result is infinite when they are too short to show the longer period repeat.
    """
    count, harmonics = signals.shape[1], _harmonics_in(period)
    variance, left = signals.var(1).sum(), _unexplained(signals, period, harmonics)
    for longer in (2 * period, 3 * period):
        if longer > count + 1 and longer > 2 * period:
            break
        gain = left.var(1).sum() - _unexplained(left, longer, 1).var(1).sum()
        # Strides differ slowly, so the noise to stand out from is that at low frequencies.
        noise = _unexplained(signals, longer, round(harmonics * longer / period))
        low = np.fft.rfft(noise)[:, 1 : 2 + round(2 * count / period)]
        floor = max(2 * (np.abs(low) ** 2).sum(0).mean() / count**2, 2 * noise.var(1).sum() / count)
        # A longer period that hardly comes round again would explain any drift.
        if gain > max(10 * floor, variance * (0.002 if count > 1.9 * longer else 0.03)):
            return _refined(signals, longer) if count > (1 + _LEAST_OVERLAP) * longer else math.inf
    return period


def _harmonics_in(period: float) -> int:
    return max(1, min(_REFINING_HARMONICS, int(period / 3)))


def _unexplained(signals: Array, period: float, harmonics: int) -> Array:
    """What the best fit of those harmonics leaves of signals (C, T)."""
    angles = 2 * np.pi * np.arange(1, harmonics + 1)[:, None] * np.arange(signals.shape[1]) / period
    basis = np.vstack([np.ones(signals.shape[1]), np.cos(angles), np.sin(angles)]).T
    return np.asarray(signals - (basis @ np.linalg.lstsq(basis, signals.T)[0]).T)


def resample(times: Array, values: Array, bounds: Array, count: int) -> Array:
    """Values (..., T) through each of the cycles `bounds` (N, 2), as (..., N, count + 1) with both ends included."""
    return curves.interpolate(times, values, np.linspace(bounds[:, 0], bounds[:, 1], count + 1, axis=1))


def close_cycle(samples: Array) -> Array:
    """A cycle with both ends (..., count + 1) as (..., count), its gap spread evenly about the middle."""
    share = np.linspace(-0.5, 0.5, samples.shape[-1])
    return np.asarray(samples - (samples[..., -1:] - samples[..., :1]) * share)[..., :-1]


def to_series(cycle: Array, harmonics: int) -> Array:
    """Of one closed cycle (..., count). Harmonics that so few samples cannot hold are zero."""
    count = cycle.shape[-1]
    spectrum = np.fft.rfft(np.asarray(cycle, float)) / count
    spectrum[..., 1 : (count + 1) // 2] *= 2
    series = np.zeros((*cycle.shape[:-1], harmonics + 1), complex)
    series[..., : spectrum.shape[-1]] = spectrum[..., : harmonics + 1]
    return series


def evaluate(series: Array, phases: Array) -> Array:
    """(..., T) at phases (T,)."""
    return np.asarray((series @ np.exp(2j * np.pi * np.arange(series.shape[-1])[:, None] * phases)).real)


def advanced(series: Array, cycles: float) -> Array:
    """The same curve, with what was at phase `cycles` now at phase 0."""
    return np.asarray(series * np.exp(2j * np.pi * np.arange(series.shape[-1]) * cycles))


def residual(cycle: Array, series: Array) -> Array:
    """The root mean square (...) of what the series leaves of a closed cycle (..., count)."""
    count = cycle.shape[-1]
    return np.asarray(np.sqrt(((cycle - evaluate(series, np.arange(count) / count)) ** 2).mean(-1)))

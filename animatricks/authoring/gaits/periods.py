"""The stride in sampled curves: how long it is, and its harmonics. Curves are (C, T), with NaN where unknown."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from animatricks.core.errors import InputError, Source, warn
from animatricks.core.maths import Array, fourier

SPECTRUM = 12  # harmonics that are shown, at least
_FEWEST_SAMPLES = 8  # in a lone stride
_MOST_STEPS = 1_000_000
_WIDEST_GAP = 0.25  # between a closed curve's ends, over its range
# The shares of a lone stride's variance in curves that jump between its ends, and that jump or turn sharply there.
_MOST_JUMPING, _MOST_OPEN = 0.1, 0.45
_MOST_UNSEEN = 0.25  # the share of a stride that a curve may be filled in across
_SMOOTH_SEAM = 1.5  # its roughness, over the worst within the stride
_MOST_ROUGH = 0.5  # the share of a lone stride's variance that may lie above its fourth harmonic


@dataclass(frozen=True, eq=False)
class FittedCurve:
    name: str
    units: str
    phases: Array  # (T,) of the samples, in cycles
    samples: Array  # (T,)
    series: Array  # (1 + harmonics,) what is kept
    spectrum: Array  # the amplitude of each harmonic from the first, kept or not

    @property
    def residual(self) -> float:
        """Root mean square."""
        return float(np.sqrt(np.mean((self.samples - fourier.evaluate(self.series, self.phases)) ** 2)))


def stride_period(frames: Array, curves: Array, stated: float | None, source: Source) -> tuple[float, str]:
    """In frames, and how it is known."""
    step = _step(frames)
    held = frames[-1] + step
    if stated is not None:
        if not math.isfinite(stated) or stated < 3 * step:
            raise InputError(f"a stride cannot be {stated:g} frames long", f"Give {3 * step:g} or more.", source)
        if stated >= held + step:
            cause = f"these {held:g} frames are less than one stride of {stated:g}"
            raise InputError(cause, "Give at least one whole stride.", source)
        return stated, "as stated"
    if held / step > _MOST_STEPS:
        raise InputError(f"{len(frames)} rows are spread over {held:g} frames", "Check the frame numbers.", source)
    grid = np.arange(round(held / step)) * step
    even = np.stack([np.interp(grid, frames[known], each[known]) for each, known in zip(curves, np.isfinite(curves))])
    if not np.ptp(even, axis=1).max() > 1e-12:
        raise InputError("nothing moves, so there is no stride", "Give the joints of a walk or a run.", source)
    period = fourier.find_period(even)
    if period is not None and (period := fourier.fundamental(even, period)) < len(grid) + 1:
        return period * step, "from its repeats"
    if len(grid) >= _FEWEST_SAMPLES and _is_wavelike(even):
        lone = _lone_period(even)
        if _seam_roughness(even, lone) < _SMOOTH_SEAM * _inner_roughness(even) and _closes(even[:, : round(lone)], 2):
            return lone * step, "it ends where it began"
        if _closes(even[:, : round(lone)]):
            warn("taken as one stride, though its ends meet only roughly; --period states the true length", source)
            return lone * step, "it ends about where it began"
    cause = (
        f"these {held:g} frames are less than one stride, or no steady gait: they neither repeat nor end as they began"
    )
    raise InputError(cause, "Give at least one whole stride. If it is one, state its frames with --period.", source)


def check_coverage(frames: Array, curves: Mapping[str, Array], period: float, source: Source) -> None:
    """Refuses a gap that no other stride fills, and that is wide enough to hide a swing."""
    for name, values in curves.items():
        phases = np.sort(frames[np.isfinite(values)] / period % 1)
        unseen = np.diff(phases, append=phases[0] + 1).max()
        if unseen > max(_MOST_UNSEEN, 2.5 * _step(frames) / period):
            cause = f"'{name}' has no value through {unseen:.0%} of the stride"
            raise InputError(cause, "Fill in the missing cells or rows, or give more strides.", source)


def stride_series(frames: Array, curves: Array, period: float, harmonics: int, source: Source) -> tuple[Array, Array]:
    """The series (C, 1 + harmonics) of the average stride from frame 0, and the amplitudes of a longer one."""
    most = math.ceil(period / _step(frames) / 2) - 1
    if harmonics > most:
        warn(f"so few samples in a stride hold only {most} harmonics; the rest are zero", source)
    count = 2 ** math.ceil(math.log2(8 * (most + 1)))
    cycles = np.stack([_average_cycle(frames, each, period, count) for each in curves])
    series = fourier.to_series(cycles, max(harmonics, SPECTRUM))
    series[:, most + 1 :] = 0
    return series[:, : harmonics + 1], np.abs(series[:, 1:])


def _step(frames: Array) -> float:
    return float(np.median(np.diff(frames)))


def _average_cycle(frames: Array, values: Array, period: float, count: int) -> Array:
    """(count,) through one stride. Each phase is the average of every stride that was sampled near it."""
    from scipy.interpolate import CubicSpline

    step, known = _step(frames), np.isfinite(values)
    frames, values = frames[known], values[known]
    if frames[-1] - frames[0] < period - 0.25 * step:  # closed, by leading its last sample into its first
        spline = CubicSpline(np.r_[frames, frames[0] + period], np.r_[values, values[0]], bc_type="periodic")
        return np.asarray(spline(np.arange(count) / count * period))
    times = np.arange(-count, count * math.ceil(frames[-1] / period + 1)).reshape(-1, count) / count * period
    spaces = np.diff(frames)[np.clip(np.searchsorted(frames, times) - 1, 0, len(frames) - 2)]
    weights = np.where(spaces > 1.5 * step, (step / spaces) ** 4, 1.0)
    weights *= (times >= frames[0] - step / 4) & (times <= frames[-1] + step / 4)
    return np.asarray((CubicSpline(frames, values)(times) * weights).sum(0) / weights.sum(0))


def _is_wavelike(even: Array) -> bool:
    left = fourier.residual(even, fourier.to_series(even, min(4, even.shape[1] // 4)))
    return bool((left**2).sum() < _MOST_ROUGH * even.var(1).sum())


def _lone_period(even: Array) -> float:
    """Of samples too few to repeat: their count, unless the ends join much more smoothly at another period."""
    count = even.shape[1]
    if np.abs(even[:, -1] - even[:, 0]).max() < 1e-6 * np.ptp(even, axis=1).max():
        return float(count - 1.0)
    best = float(min(np.linspace(0.83 * count, count + 0.99, 400), key=lambda each: _seam_roughness(even, each)))
    is_better = _seam_roughness(even, best) < 0.5 * _seam_roughness(even, count)
    return best if is_better and abs(best - count) > 0.1 else float(count)


def _seam_width(even: Array) -> int:
    """The samples on each side of a seam that show how smooth it is."""
    return max(4, int(even.shape[1]) // 6)


def _roughness(times: Array, samples: Array) -> float:
    """What a polynomial through a short stretch leaves of it."""
    basis = np.vander((times - times.mean()) / len(times), 5)
    return float(((basis @ np.linalg.lstsq(basis, samples.T)[0] - samples.T) ** 2).sum())


def _seam_roughness(even: Array, period: float) -> float:
    """Where the last samples run into the first ones, a period later."""
    count, width = even.shape[1], _seam_width(even)
    times = np.r_[np.arange(count - width, count) - period, np.arange(width)]
    return _roughness(times, np.c_[even[:, -width:], even[:, :width]])


def _inner_roughness(even: Array) -> float:
    """Of the roughest stretch as long as a seam."""
    times = np.arange(2 * _seam_width(even))
    starts = np.linspace(0, even.shape[1] - len(times), 12).astype(int)
    return float(max(_roughness(times, even[:, start + times]) for start in starts))


def _closes(even: Array, slack: float = 1.0) -> bool:
    """Whether the samples would loop. Traced curves close only roughly, so the larger ones outvote the rest."""
    count = even.shape[1]
    ends = max(2, count // 12)
    slope_in, start = np.polyfit(np.arange(ends), even[:, :ends].T, 1)
    slope_out, end = np.polyfit(np.arange(1 - ends, 1), even[:, -ends:].T, 1)
    ranges, shares = np.ptp(even, axis=1), even.var(1) / even.var(1).sum()
    jumps = np.abs(start - end) - np.maximum(np.abs(slope_in), np.abs(slope_out)) > slack * _WIDEST_GAP * ranges
    turns = (slope_in * slope_out < 0) & (np.minimum(np.abs(slope_in), np.abs(slope_out)) > slack * ranges / count)
    return bool(shares[jumps].sum() < _MOST_JUMPING and shares[jumps | turns].sum() < _MOST_OPEN)

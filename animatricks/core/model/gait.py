"""A locomotion cycle as a few harmonics of each channel, at one speed or several."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animatricks.core.maths import Array, fourier

GRAVITY = 9.81


@dataclass(frozen=True, eq=False)
class GaitSpace:
    """The walks, or the runs, of many people. Each is a vector of F figures: see `animation.clips.gait_space`."""

    speeds: Array  # (S,) rising
    means: Array  # (S, F)
    components: Array  # (K, F) the principal ways in which people differ, one standard deviation each
    axes: dict[str, Array]  # (F,) what a way of walking adds, by its name
    asymmetry: float  # standard deviation of the logarithm of one arm's swing over the other's


@dataclass(frozen=True, eq=False)
class Gait:
    """Free of size: speeds are v / √(g · leg) and lengths are in legs. Phase 0 is the left heel strike."""

    speeds: Array  # (S,) rising
    strides: Array  # (S,) one full cycle, two steps
    duties: Array  # (S,) the share of the cycle that each foot is on the ground
    # By role (a rotation vector in radians) or "hips.shift": complex (3, S, 1 + harmonics), the mean first.
    series: dict[str, Array]
    # Of a quadruped: (3, S) when the right hind, left fore and right fore land, after the left hind at phase 0.
    # Its legs' series are the left ones', each from that leg's own landing.
    footfalls: Array | None = None
    lifts: Array | None = None  # (S,) how high its paws swing
    legs: Array | None = None  # (S, side, figures) a person's steps, as `animation.clips.gait_legs` measures them
    space: GaitSpace | None = None  # of which it is the mean; each character plays a point of its own instead

    def values(self, channel: str, phase: Array, speed: Array) -> Array:
        """The channel (3, T) at each phase (in cycles) and speed."""
        return np.asarray((fourier.evaluate(self.series[channel], phase) * self.speed_shares(speed)).sum(1), np.float32)

    def means_and_waves(self, channels: tuple[str, ...], phase: Array, speed: Array) -> tuple[Array, Array]:
        """Two parts (3, channels, T), whose sum is the `values` of each channel."""
        shares, width = self.speed_shares(speed), max(self.series[channel].shape[-1] for channel in channels)
        series = np.zeros((3, len(channels), len(self.speeds), width), complex)
        for index, channel in enumerate(channels):
            series[:, index, :, : self.series[channel].shape[-1]] = self.series[channel]
        turns = shares[:, None] * np.exp(2j * np.pi * np.arange(1, width)[:, None] * phase)
        return series[..., 0].real @ shares, np.tensordot(series[..., 1:], turns).real

    def speed_shares(self, speed: Array) -> Array:
        """How much (S, T) each of the gait's speeds counts at these."""
        return np.stack([np.interp(speed, self.speeds, row) for row in np.eye(len(self.speeds))])

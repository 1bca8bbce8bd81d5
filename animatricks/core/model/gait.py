"""A locomotion cycle as a few harmonics of each channel, at one speed or several."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animatricks.core.maths import Array, fourier

GRAVITY = 9.81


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

    def values(self, channel: str, phase: Array, speed: Array) -> Array:
        """The channel (3, T) at each phase (in cycles) and speed."""
        shares = np.stack([np.interp(speed, self.speeds, row) for row in np.eye(len(self.speeds))])
        return np.asarray((fourier.evaluate(self.series[channel], phase) * shares).sum(1), np.float32)

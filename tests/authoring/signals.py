"""Known curves, and tables of them."""

import numpy as np

# In degrees: the mean, then each harmonic's amplitude and its phase in radians. Phase 0 is the heel strike.
WALK = {
    "hip": (10, [22, 4, 1], [0.1, 2.9, -0.5]),
    "knee": (24, [20, 16, 4], [1.8, -2.6, -1.6]),
    "ankle": (0, [6, 8, 3], [-1.5, 1.6, -2.7]),
    "shoulder": (-3, [18, 2, 0], [3.1, 0.0, 0.0]),
    "elbow": (30, [12, 2, 0], [2.9, 0.0, 0.0]),
}


def wave(curve, phases):
    mean, amplitudes, angles = curve
    return mean + sum(a * np.cos(2 * np.pi * k * phases + p) for k, (a, p) in enumerate(zip(amplitudes, angles), 1))


def walk(period, rows, start=0.0, joints=tuple(WALK)):
    return {joint: wave(WALK[joint], start + np.arange(rows) / period) for joint in joints}


def write_table(path, columns):
    rows = [",".join(f"{value:.6f}" for value in row) for row in zip(*columns.values())]
    path.write_text("\n".join([",".join(columns), *rows]) + "\n")
    return path

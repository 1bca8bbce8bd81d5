"""The shape of the head, with its neck, ears and eyeballs."""

from __future__ import annotations

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.maths.curves import ramp
from animatricks.rigging.figure.lofting import (
    MeshPart,
    both_sides,
    bound_to,
    bump,
    chain,
    join,
    level_rings,
    loft,
    mix,
    points,
    profile,
    turns,
)
from animatricks.rigging.figure.skeleton import EYE

# y, half width, front z, back z.
SKULL = np.array(
    [
        (1.517, 0.000, 0.060, 0.060),
        (1.520, 0.020, 0.079, 0.028),
        (1.527, 0.034, 0.088, 0.000),
        (1.539, 0.048, 0.091, -0.026),
        (1.552, 0.058, 0.092, -0.045),
        (1.567, 0.065, 0.094, -0.061),
        (1.590, 0.071, 0.093, -0.078),
        (1.615, 0.074, 0.091, -0.090),
        (1.635, 0.075, 0.090, -0.096),
        (1.655, 0.076, 0.093, -0.098),
        (1.680, 0.074, 0.090, -0.095),
        (1.703, 0.066, 0.079, -0.084),
        (1.722, 0.049, 0.056, -0.064),
        (1.733, 0.028, 0.028, -0.039),
        (1.738, 0.000, -0.005, -0.005),
    ]
)
SQUARENESS = 2.2
CROWN_Y = float(SKULL[-1, 0])
FEMININE_JAW = 0.86  # of the masculine jaw's width
# y, height above the face, half width.
NOSE = (
    (1.581, 0.000, 0.012),
    (1.586, 0.003, 0.013),
    (1.591, 0.015, 0.0155),
    (1.597, 0.020, 0.015),
    (1.606, 0.016, 0.012),
    (1.620, 0.009, 0.010),
    (1.636, 0.003, 0.009),
    (1.652, 0.000, 0.011),
)
NECK = (
    (1.440, 0.060, 0.034, -0.075),
    (1.480, 0.054, 0.033, -0.070),
    (1.515, 0.051, 0.035, -0.066),
    (1.545, 0.053, 0.044, -0.067),
    (1.575, 0.057, 0.045, -0.071),
    (1.610, 0.060, 0.040, -0.080),
)
NECK_GIRTH = (1.0, 0.87)
EAR_CENTRE, EAR_HALF_SIZE = (0.0725, 1.617, -0.008), (0.015, 0.027)
# From the root, over the rim, into the bowl: share of the ear's size, and height above the head.
EAR = ((0.7, -0.008), (0.95, 0.003), (1.0, 0.008), (0.82, 0.0095), (0.62, 0.005), (0.0, 0.002))
EYE_RADIUS = 0.0185
# Degrees from the line of sight, and the material from there inwards.
EYEBALL = ((95, "white"), (68, "white"), (44, "white"), (24, "iris"), (12, "dark"), (0, ""))


def _skull_table(build: float) -> Array:
    table = SKULL.copy()
    table[:, 1] *= mix(1, FEMININE_JAW, build * ramp(table[:, 0], 1.62, 1.53))
    return table


def skull(build: float, y: Array, angles: Array) -> Array:
    """Points on the head without its features."""
    return level_rings(_skull_table(build), y, angles, SQUARENESS)


def relief(build: float, x: Array, y: Array) -> Array:
    """How far the nose, cheeks, chin and eye sockets stand out from the skull, along z."""
    height, half_width = profile(NOSE, y)
    nose = height * np.exp(-(np.abs(x / (half_width * mix(1, 0.88, build))) ** 2.4)) * mix(1, 0.85, build)
    sockets = -0.0055 * bump(x, EYE[0] - 0.004, 0.019) * bump(y, EYE[1], 0.014)
    cheeks = 0.005 * bump(x, 0.042, 0.02) * bump(y, 1.596, 0.022)
    chin = 0.003 * bump(x, 0, 0.02) * bump(y, 1.533, 0.01)
    return np.asarray(nose + sockets + cheeks + chin)


def on_face(build: float, x: Array, y: Array) -> Array:
    """The points on the skin that are seen at (x, y) from the front."""
    half_width, front, back = profile(_skull_table(build), y)
    forward = (1 - np.abs(x / half_width) ** SQUARENESS) ** (1 / SQUARENESS)
    return points(x, y, mix(back, front, (1 + forward) / 2) + relief(build, x, y))


def neck_and_ears(build: float) -> MeshPart:
    return join(_neck(build), both_sides(_ear()))


def eyeballs() -> MeshPart:
    return both_sides(_eyeball())


def _neck(build: float) -> MeshPart:
    rings = level_rings(NECK, np.array(NECK)[:, :1], turns(16))
    rings = mix(points(0, rings[..., 1], -0.02), rings, mix(*NECK_GIRTH, build))
    slanted = rings[..., 1] + 0.3 * rings[..., 2]  # the head begins lower at the throat than at the nape
    return loft(rings, chain(slanted, "upperChest", ("neck", 1.46, 1.52), ("head", 1.5, 1.575)), "skin")


def _ear() -> MeshPart:
    size, height = np.array(EAR).T[..., None]
    back, up = np.cos(turns(12)), np.sin(turns(12))
    y = EAR_HALF_SIZE[1] * size * up
    z = -EAR_HALF_SIZE[0] * size * back * (1 + 0.2 * up) - 0.2 * y
    return loft(EAR_CENTRE + points(height - 0.4 * z * (height > 0), y, z), bound_to("head"), "skin")


def _eyeball() -> MeshPart:
    off_axis = np.radians([angle for angle, _ in EYEBALL])[:, None]
    ball = points(np.sin(off_axis) * np.cos(turns(14)), np.sin(off_axis) * np.sin(turns(14)), np.cos(off_axis))
    return loft(EYE + EYE_RADIUS * ball, bound_to("leftEye"), [material for _, material in EYEBALL[:-1]])

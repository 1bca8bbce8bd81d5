"""The lower body: trousers or shorts, belt, bare legs and shoes."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.maths.curves import ramp
from animatricks.rigging.figure.lofting import (
    MeshPart,
    both_sides,
    bound_to,
    chain,
    handed_on,
    join,
    level_rings,
    loft,
    mix,
    oval,
    points,
    profile,
    relaxed,
    turns,
)
from animatricks.rigging.figure.skeleton import BALL_Z, KNEE_Y, LEG_X

# y, half width, front z, back z; masculine, then feminine.
PELVIS = (
    (
        (0.865, 0.175, 0.084, -0.108),
        (0.910, 0.173, 0.096, -0.118),
        (0.960, 0.164, 0.103, -0.110),
        (1.000, 0.154, 0.103, -0.097),
        (1.036, 0.148, 0.102, -0.091),
    ),
    (
        (0.865, 0.184, 0.078, -0.112),
        (0.910, 0.181, 0.087, -0.122),
        (0.960, 0.167, 0.093, -0.111),
        (1.000, 0.150, 0.092, -0.093),
        (1.036, 0.136, 0.090, -0.083),
    ),
)
PELVIS_ROWS = (0.865, 0.89, 0.915, 0.945, 0.975, 1.005)
PELVIS_COLUMNS = 13  # on each half
CROTCH_Y, CROTCH_POINTS = 0.822, 5
# y, half width, front z, back z, centre x.
LEG = (
    (
        (0.062, 0.047, 0.062, -0.062, 0.087),
        (0.160, 0.048, 0.052, -0.060, 0.087),
        (0.360, 0.056, 0.052, -0.071, 0.088),
        (0.490, 0.058, 0.062, -0.061, 0.087),
        (0.620, 0.070, 0.076, -0.073, 0.089),
        (0.750, 0.081, 0.085, -0.086, 0.091),
        (0.825, 0.084, 0.085, -0.096, 0.091),
    ),
    (
        (0.062, 0.042, 0.058, -0.060, 0.087),
        (0.160, 0.042, 0.046, -0.054, 0.087),
        (0.360, 0.051, 0.046, -0.067, 0.087),
        (0.490, 0.052, 0.056, -0.055, 0.085),
        (0.620, 0.068, 0.072, -0.070, 0.089),
        (0.750, 0.083, 0.081, -0.086, 0.094),
        (0.825, 0.088, 0.080, -0.097, 0.095),
    ),
)
LEG_ROWS = (0.062, 0.11, 0.18, 0.27, 0.36, 0.425, 0.462, 0.49, 0.518, 0.555, 0.62, 0.69, 0.745, 0.785, 0.818)
SHORTS_HEM = 0.555
# y, half width, front z, back z; masculine, then feminine.
BARE_LEG = (
    (
        *((0.06, 0.030, 0.040, -0.040), (0.12, 0.028, 0.030, -0.036), (0.2, 0.034, 0.032, -0.044)),
        *((0.35, 0.051, 0.042, -0.069), (0.44, 0.047, 0.046, -0.052), (0.49, 0.050, 0.056, -0.048)),
        *((0.56, 0.055, 0.059, -0.055), (0.69, 0.064, 0.066, -0.066)),
    ),
    (
        *((0.06, 0.026, 0.036, -0.038), (0.12, 0.025, 0.027, -0.033), (0.2, 0.030, 0.029, -0.040)),
        *((0.35, 0.047, 0.039, -0.064), (0.44, 0.044, 0.043, -0.048), (0.49, 0.047, 0.052, -0.046)),
        *((0.56, 0.053, 0.055, -0.053), (0.69, 0.064, 0.063, -0.064)),
    ),
)
# y, and how far the belt stands off the trousers.
BELT = ((1.0, -0.003), (1.001, 0.004), (1.031, 0.004), (1.033, -0.014))
BUCKLE_HALF_SIZE = (0.022, 0.017)

# z, half width, height of the upper, centre x from the ankle.
SHOE = (
    (-0.066, 0.010, 0.050, 0.000),
    (-0.060, 0.022, 0.072, 0.000),
    (-0.040, 0.034, 0.088, 0.000),
    (0.000, 0.037, 0.094, 0.000),
    (0.040, 0.039, 0.090, 0.001),
    (0.075, 0.044, 0.068, 0.002),
    (0.108, 0.047, 0.052, 0.002),
    (0.130, 0.047, 0.045, 0.001),
    (0.152, 0.043, 0.041, -0.001),
    (0.176, 0.033, 0.036, -0.004),
    (0.192, 0.020, 0.029, -0.006),
    (0.198, 0.009, 0.022, -0.007),
)
SHOE_WIDTH = (1.0, 0.88)
SOLE_THICKNESS = 0.014


def bare_legs(build: float, top: float) -> MeshPart:
    """From inside the shoes up to a height, which clothes hide."""
    y, table = np.array([y for y in LEG_ROWS if y <= top])[:, None], mix(*BARE_LEG, build)
    rings = level_rings(table, y, turns(12)) + points(LEG_X, 0, 0)
    weights = handed_on(_leg_weights(rings), "leftFoot", ramp(rings[..., 1], 0.11, 0.06))
    return both_sides(loft(rings, weights, "skin"))


def _pelvis(build: float, y: Array, angles: Array) -> Array:
    return level_rings(mix(*PELVIS, build), y, angles, 2.35)


def thigh_weights(places: Array) -> Array:
    """The fold of the hip runs high in front and low behind, so that the buttocks keep their shape in a chair."""
    _, y, z = np.moveaxis(places, -1, 0)
    behind = ramp(z, 0.04, -0.09)
    top, bottom = mix(0.98, 0.94, behind), mix(0.82, 0.76, behind)
    thigh = ramp((top - y) / (top - bottom), 0, 1)
    return handed_on(bound_to("hips"), "leftUpperLeg", thigh)


def _leg_weights(places: Array) -> Array:
    x, y, weights = places[..., 0], places[..., 1], thigh_weights(places)
    thigh = weights @ bound_to("leftUpperLeg")
    across = 0.5 * ramp(x, 0.05, 0.0) * ramp(y, 0.76, CROTCH_Y) * thigh  # the middle seam follows both thighs alike
    weights += across[..., None] * (bound_to("rightUpperLeg") - bound_to("leftUpperLeg"))
    weights = handed_on(weights, "leftLowerLeg", ramp(y, KNEE_Y + 0.06, KNEE_Y - 0.06))
    return handed_on(weights, "leftFoot", 0.6 * ramp(y, 0.15, 0.05))


@lru_cache(maxsize=8)
def trousers(build: float, are_short: bool) -> MeshPart:
    seat = _pelvis(build, np.array(PELVIS_ROWS)[:, None], np.linspace(0, np.pi, PELVIS_COLUMNS))
    under = np.linspace(0, np.pi, CROTCH_POINTS + 2)[1:-1]
    crotch_z = mix(seat[0, 0, 2], seat[0, -1, 2], (1 + np.cos(under)) / 2)
    crotch = points(0, mix(PELVIS_ROWS[0], CROTCH_Y, np.sin(under)), crotch_z)

    # The leg's ring starts beside the front of the middle seam, and goes round the outside and back under the crotch.
    angles = turns(PELVIS_COLUMNS + CROTCH_POINTS) - np.pi / 6
    y = np.array([y for y in LEG_ROWS if y >= SHORTS_HEM * are_short])[:, None]
    table = mix(*LEG, build)
    leg = level_rings(table[:, :4], y, angles, 2.1)
    leg[..., 0] += profile(table, y)[3]
    leg[..., 1] -= 0.018 * ramp(y, 0.7, 0.82) * np.maximum(-np.sin(angles), 0)
    leg[0, :, 1] += 0.016 * ramp(np.cos(angles), -0.2, 1.0) * (not are_short)  # the hem rests on the instep
    turned_in = mix(leg[0], (LEG_X, y[0, 0] + 0.013, 0), 0.5)
    rings = np.concatenate([leg, np.concatenate([seat[0], crotch])[None]])

    whole = both_sides(loft(rings, _leg_weights(rings), "trousers"), loft(seat, _leg_weights(seat), "trousers", False))
    fork = ramp(np.abs(whole.positions[:, 1] - 0.84), 0.07, 0.02)
    hem = np.stack([turned_in, leg[0]])
    return join(
        replace(whole, positions=relaxed(whole, whole.positions, 0.25 * fork, 3)),
        both_sides(loft(hem, _leg_weights(hem), "trousers")),
    )


def belt(build: float) -> MeshPart:
    y, proud = np.array(BELT).T[..., None]
    angles = turns(2 * PELVIS_COLUMNS - 2)
    rings = _pelvis(build, y, angles) + points(proud * np.sin(angles), 0, proud * np.cos(angles))
    hips = bound_to("hips")
    bands = [loft(rings[row : row + 2], hips, "belt") for row in range(len(BELT) - 1)]
    size, lift = np.array([(1, -0.003), (1, 0.003), (0.7, 0.004), (0.62, 0.001)]).T[..., None]
    cos, sin = oval(turns(8), 8)
    frame = points(BUCKLE_HALF_SIZE[0] * size * cos, BUCKLE_HALF_SIZE[1] * size * sin, lift)
    return join(*bands, loft(frame + rings[1:3, 0].mean(0), hips, "metal"))


def _shoe_weights(places: Array) -> Array:
    return chain(places[..., 2], "leftFoot", ("leftToes", BALL_Z - 0.025, BALL_Z + 0.02))


@lru_cache(maxsize=8)
def shoes(build: float, has_socks: bool) -> MeshPart:
    z, half_width, height, centre = np.array(SHOE).T[..., None]
    half_width, centre = half_width * mix(*SHOE_WIDTH, build), centre + LEG_X
    cos, sin = oval(np.linspace(0, np.pi, 9), 2.2)
    upper = points(centre + half_width * cos, mix(SOLE_THICKNESS, height, sin), z)
    ends = points(centre[[0, -1]] + 0 * cos, SOLE_THICKNESS, z[[0, -1]])
    upper = np.concatenate([ends[:1], upper, ends[1:]])

    outline = np.concatenate([upper[-2:0:-1, 0], upper[1:-1, -1]])
    middle = np.concatenate([upper[-2:0:-1, 4], upper[1:-1, 4]]) * (1, 0, 1)
    welt = outline + (outline - (LEG_X, SOLE_THICKNESS, 0.065)) * (0.05, 0, 0.012)
    tread = welt * (1, 0, 1)
    sole = [np.stack(band) for band in ((middle, tread), (tread, welt), (welt, outline))]

    sock = points(LEG_X + 0.029 * np.sin(turns(8)), [[0.05], [0.1], [0.15]], 0.035 * np.cos(turns(8)) - 0.004)
    return join(
        both_sides(loft(upper, _shoe_weights(upper), "shoes", closed=False)),
        *(both_sides(loft(band, _shoe_weights(band), "soles")) for band in sole),
        *[both_sides(loft(sock, chain(sock[..., 1], "leftFoot", ("leftLowerLeg", 0.05, 0.13)), "soles"))] * has_socks,
    )

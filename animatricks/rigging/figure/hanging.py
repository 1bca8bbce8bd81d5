"""Cloth that hangs from the waist round both legs: skirts, and the hems of jackets and coats."""

from __future__ import annotations

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.maths.curves import ramp
from animatricks.rigging.figure.legs import PELVIS, PELVIS_COLUMNS, thigh_weights
from animatricks.rigging.figure.lofting import MeshPart, both_sides, bound_to, join, level_rings, loft, mix

# Below the pelvis's table, and likewise: y, half width, front z, back z.
ROUND_THE_THIGHS = (
    ((0.52, 0.170, 0.080, -0.082), (0.62, 0.172, 0.085, -0.086), (0.75, 0.177, 0.090, -0.096)),
    ((0.52, 0.176, 0.078, -0.080), (0.62, 0.180, 0.081, -0.084), (0.75, 0.185, 0.085, -0.097)),
)
SQUARENESS = 2.35, 3.6  # at the waist, and round the thighs
SHARED = 0.05  # metres from the middle, within which cloth follows both thighs
SKIRT_ROWS = (0.545, 0.6, 0.66, 0.72, 0.77, 0.82, 0.865, 0.89, 0.915, 0.945, 0.975, 1.005, 1.036)
SKIRT_EASE = 0.003


def hip_table(build: float) -> Array:
    return np.concatenate([mix(*ROUND_THE_THIGHS, build), mix(*PELVIS, build)])


def squareness_at(y: Array) -> Array:
    return mix(*SQUARENESS, ramp(y, 0.93, 0.76))


def hanging_weights(places: Array) -> Array:
    """As the trousers beneath have them, so that a leg never overtakes its cloth."""
    x = places[..., 0]
    weights = thigh_weights(places)
    thigh = weights @ bound_to("leftUpperLeg")
    across = thigh * ramp(x, SHARED, -SHARED)
    return np.asarray(weights + across[..., None] * (bound_to("rightUpperLeg") - bound_to("leftUpperLeg")))


def skirt(build: float, material: str) -> MeshPart:
    """It ends above the knee, and is closed a little way up inside."""
    y, angles = np.array(SKIRT_ROWS)[:, None], np.linspace(0, np.pi, PELVIS_COLUMNS + 2)
    table = hip_table(build) + SKIRT_EASE * np.array([0, 1, 1, -1])
    rings = level_rings(table, y, angles, squareness_at(y))
    rings[-1] = mix(rings[-1], (0, rings[-1, 0, 1], 0), 0.08)  # in under the top
    lining = np.stack([rings[2] * (0.6, 1, 0), rings[1] * (0.93, 1, 0.9), rings[0]])
    pieces = (rings, material), (lining, "lining")
    return join(*(both_sides(loft(piece, hanging_weights(piece), name, closed=False)) for piece, name in pieces))

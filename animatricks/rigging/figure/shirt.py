"""The upper body: a top with sleeves, and a shirt's cuffs, collar and buttons."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.maths.curves import ramp
from animatricks.rigging.figure.hanging import SKIRT_ROWS, hanging_weights, hip_table, squareness_at
from animatricks.rigging.figure.lofting import (
    MeshPart,
    both_sides,
    bound_to,
    bump,
    chain,
    handed_on,
    hole,
    join,
    level_rings,
    loft,
    mix,
    points,
    quads_outside,
    relaxed,
    turns,
    weld,
)
from animatricks.rigging.figure.skeleton import FOREARM, ROLES, UPPER_ARM, joint_positions

# y, half width, front z, back z; masculine, then feminine.
TORSO = (
    (
        (1.010, 0.140, 0.094, -0.084),
        (1.050, 0.154, 0.108, -0.097),
        (1.120, 0.151, 0.108, -0.093),
        (1.220, 0.156, 0.114, -0.103),
        (1.310, 0.163, 0.117, -0.115),
        (1.380, 0.167, 0.102, -0.118),
        (1.430, 0.170, 0.077, -0.109),
        (1.465, 0.160, 0.056, -0.095),
        (1.487, 0.108, 0.044, -0.081),
        (1.508, 0.056, 0.036, -0.072),
    ),
    (
        (1.010, 0.130, 0.083, -0.078),
        (1.050, 0.137, 0.094, -0.085),
        (1.120, 0.125, 0.090, -0.076),
        (1.220, 0.135, 0.096, -0.086),
        (1.310, 0.147, 0.100, -0.099),
        (1.380, 0.153, 0.088, -0.104),
        (1.430, 0.157, 0.066, -0.098),
        (1.463, 0.142, 0.046, -0.086),
        (1.485, 0.092, 0.035, -0.074),
        (1.508, 0.049, 0.029, -0.066),
    ),
)
TORSO_ROWS = (1.01, 1.04, 1.06, 1.11, 1.16, 1.21, 1.255, 1.295, 1.335, 1.368, 1.402, 1.435, 1.463, 1.478, 1.492, 1.508)
TORSO_COLUMNS = 15  # on each half, from the breastbone to the spine
ARMHOLE = ((8, 12), (5, 9))  # rows and columns
NECKLINE_DROP = 0.042  # how much lower the neckline is in front

# The shoulder is modelled with the arm lowered, as it is nearly always seen, and then skinned back to the T-pose.
ARM_LOWERED = np.radians(62)
# Rings that fan round the armpit, from the shoulder joint: outer x, y, inner x, y, half depth, the arm's weight.
SHOULDER_CAP = (
    (0.016, 0.041, -0.011, -0.086, 0.057, 0.45),
    (0.044, 0.017, -0.008, -0.090, 0.058, 0.8),
    (0.070, -0.022, -0.003, -0.105, 0.056, 1.0),
)
# Distance from the shoulder joint, and radius.
LONG_SLEEVE = (
    *((0.125, 0.053), (0.19, 0.051), (0.24, 0.048), (0.268, 0.047), (0.29, 0.047), (0.312, 0.046), (0.34, 0.046)),
    *((0.40, 0.043), (0.455, 0.038), (0.482, 0.035), (0.487, 0.030)),
)
CUFF = ((0.478, 0.028), (0.481, 0.034), (0.527, 0.033), (0.529, 0.031), (0.52, 0.018))
CUFF_HOLD = 0.524  # the cuff follows the hand no more than the skin does at this distance
SHORT_SLEEVE = ((0.125, 0.053), (0.16, 0.052), (0.175, 0.051))
SHORT_CUFF = ((0.168, 0.048), (0.17, 0.054), (0.194, 0.053), (0.196, 0.05), (0.185, 0.03))
ARM_GIRTH = (1.0, 0.86)

# From the inside of the stand, over the fold, to the leaf's edge: offset from the neckline, outwards and up.
COLLAR = ((-0.012, 0.002), (-0.001, 0.022), (0.004, 0.023), (0.015, 0.002), (0.020, -0.007), (0.006, -0.009))
BUTTON_HEIGHTS = (1.09, 1.17, 1.25, 1.33, 1.41)
WAIST_EASE, ARM_EASE = (
    0.006,
    6.0,
)  # of a loose top: metres more at the waist, and the share more of the sleeve for each metre


@dataclass(frozen=True)
class Fit:
    hem: float  # y
    ease: float  # metres by which it stands off the shirt and the trousers

    @property
    def rows(self) -> tuple[float, ...]:
        return (*(y for y in SKIRT_ROWS if self.hem <= y < 1.0), *TORSO_ROWS)


TUCKED = Fit(TORSO_ROWS[0], 0.0)


def spine_weights(y: Array) -> Array:
    return chain(y, "hips", ("spine", 1.03, 1.13), ("chest", 1.11, 1.25), ("upperChest", 1.24, 1.38))


def arm_weights(along: Array) -> Array:
    """By distance from the shoulder joint."""
    wrist = UPPER_ARM + FOREARM
    elbow_link = ("leftLowerArm", UPPER_ARM - 0.045, UPPER_ARM + 0.045)
    return chain(along, "leftUpperArm", elbow_link, ("leftHand", wrist - 0.028, wrist + 0.018))


def cuffs(build: float, fit: Fit, sleeves: str, material: str) -> MeshPart:
    rings = _arm_rings(CUFF if sleeves == "long" else SHORT_CUFF, turns(16), _arm_girth(build, fit))
    shoulder = joint_positions(build)["leftUpperArm"]
    return both_sides(loft(shoulder + rings, arm_weights(np.minimum(rings[..., 0], CUFF_HOLD)), material))


def _arm_girth(build: float, fit: Fit) -> float:
    return float(mix(*ARM_GIRTH, build)) + ARM_EASE * fit.ease


def _table(build: float, fit: Fit) -> Array:
    """Cloth that is not tucked in hangs past the waist, and lies close again over the shoulders."""
    own = mix(*TORSO, build)
    if fit == TUCKED:
        return own
    table = np.concatenate([hip_table(build)[:-1], own[1:]])
    y, outwards = table[:, :1], np.array([0, 1, 1, -1])
    return np.asarray(table + outwards * (fit.ease * ramp(y, 1.5, 1.3) + WAIST_EASE * bump(y, 1.1, 0.07)))


def torso(build: float, fit: Fit, y: Array, angles: Array) -> Array:
    """Points on the top, at what would be heights `y` before its neckline is lowered."""
    rings = level_rings(_table(build, fit), y, angles, squareness_at(y))
    facing = np.maximum(np.cos(angles), 0)
    bust = bump(rings[..., 1], 1.295, 0.058) * bump(np.maximum(rings[..., 0], 0.035), 0.062, 0.058)
    rings[..., 2] += (0.036 - fit.ease) * build * bust * facing
    rings[..., 1] -= NECKLINE_DROP * ramp(y, 1.38, 1.54) * ((1 + np.cos(angles)) / 2) ** 2
    return rings


def torso_weights(places: Array) -> Array:
    x, y = places[..., 0], places[..., 1]
    weights = spine_weights(y) + hanging_weights(places) - bound_to("hips")
    return handed_on(weights, "leftShoulder", ramp(x, 0.05, 0.17) * ramp(y, 1.26, 1.42))


def _arm_rings(table: tuple[tuple[float, float], ...], angles: Array, girth: float) -> Array:
    along, radius = np.array(table).T[..., None]
    return points(along, girth * radius * np.sin(angles), -girth * radius * np.cos(angles))


@lru_cache(maxsize=32)
def body_and_sleeves(build: float, fit: Fit, sleeves: str) -> MeshPart:
    shoulder, girth = joint_positions(build)["leftUpperArm"], _arm_girth(build, fit)
    sleeve = LONG_SLEEVE if sleeves == "long" else SHORT_SLEEVE
    grid = torso(build, fit, np.array(fit.rows)[:, None], np.linspace(0, np.pi, TORSO_COLUMNS))
    below = len(fit.rows) - len(TORSO_ROWS)
    block = (ARMHOLE[0][0] + below, ARMHOLE[0][1] + below), ARMHOLE[1]
    row, column, angles = hole(*block)
    armhole = grid[row, column]
    lowering = quat.to_matrix(quat.about(vec.Z, -ARM_LOWERED))

    outer_x, outer_y, inner_x, inner_y, depth, share = np.array(SHOULDER_CAP).T[..., None]
    outer_y = outer_y - 0.045 * (1 - girth)
    outer = (1 + np.sin(angles)) / 2
    cap = points(mix(inner_x, outer_x * girth, outer), mix(inner_y, outer_y, outer), -girth * depth * np.cos(angles))
    tube = _arm_rings(sleeve, angles, girth)
    rings = np.concatenate([armhole[None], shoulder + cap, shoulder + tube @ lowering.T])
    seam = torso_weights(armhole)
    weights = np.concatenate([seam[None], handed_on(seam, "leftUpperArm", share), arm_weights(tube[..., 0])])

    body = loft(grid, torso_weights(grid), "top", closed=False, keep=quads_outside(grid, block))
    half = weld(body, loft(rings, weights, "top"))
    near_seam = ramp(np.linalg.norm(half.positions[:, None] - armhole, axis=-1).min(1), 0.06, 0.0)
    half = replace(
        half,
        positions=relaxed(half, half.positions, 0.3 * near_seam, 2),
        weights=relaxed(half, half.weights, 0.6 * near_seam, 2),
    )
    whole = both_sides(_arm_raised(half, shoulder, lowering))
    hem = np.stack([grid[0] * (0.8, 1, 0.7) + (0, 0.01, 0), grid[0]])  # turned in, so that there is no seeing inside
    return join(whole, both_sides(loft(hem, torso_weights(grid[0]), "trim", closed=False))) if below else whole


def _arm_raised(part: MeshPart, shoulder: Array, lowering: Array) -> MeshPart:
    """The T-pose shape that skinning turns into `part` when the left arm is lowered."""
    share = part.weights[:, [ROLES.index(role) for role in ("leftUpperArm", "leftLowerArm", "leftHand")]].sum(1)
    skinning = mix(np.eye(3), lowering, share[:, None, None])
    return replace(part, positions=shoulder + np.linalg.solve(skinning, (part.positions - shoulder)[..., None])[..., 0])


def collar(build: float, material: str) -> MeshPart:
    """In front its fold sinks into the neckline and its leaf spreads to a point on the chest."""
    out, up = np.array(COLLAR).T[..., None]
    leaf = np.array([0, 0, 0, 0.72, 1, 1])[:, None]
    around = np.radians([1, 16, 32, 50, 72, 96, 124, 152, 180])
    front = ramp(around, 1.3, -0.3)
    angles = around + leaf * 0.42 * front
    rings = torso(build, TUCKED, np.array(TORSO_ROWS[-1]), angles)
    reach = out + leaf * 0.012 * front
    rise = up * mix(1, 0.1, ramp(around, 0.9, -0.2) * (up > 0)) - leaf * 0.03 * front
    rings += points(reach * np.sin(angles), rise, reach * np.cos(angles))
    rings = rings[::-1]
    end = np.stack([np.broadcast_to(rings[:, 0].mean(0) - (0, 0, 0.004), rings[:, 0].shape), rings[:, 0]], 1)
    pieces = (rings, end)
    return join(*(both_sides(loft(piece, torso_weights(piece), material, closed=False)) for piece in pieces))


def placket(build: float) -> MeshPart:
    """The strip down the front, with its buttons."""
    centre = torso(build, TUCKED, np.array(TORSO_ROWS), np.zeros(1))
    centre[-1, 1] += 0.004  # up between the ends of the collar
    strip = centre[:, None] + [(-0.014, 0, -0.002), (-0.012, 0, 0.002), (0.012, 0, 0.002), (0.014, 0, -0.002)]
    parts = [loft(strip, spine_weights(strip[..., 1]), "trim", closed=False)]
    radius, lift = np.array([(0.0055, 0.001), (0.005, 0.0045), (0.0, 0.005)]).T[..., None]
    for height in BUTTON_HEIGHTS:
        y = height + radius * np.sin(turns(6))
        button = points(radius * np.cos(turns(6)), y, np.interp(y, centre[:, 1], centre[:, 2]) + lift)
        parts.append(weld(loft(button, spine_weights(y), "buttons")))
    return join(*parts)

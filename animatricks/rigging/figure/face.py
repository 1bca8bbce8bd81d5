"""The skin of the head, with eyelids, brows and a mouth. Each morph is the same face built with another expression."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.maths.curves import ramp
from animatricks.rigging.figure.head import CROWN_Y, EYE_RADIUS, on_face, relief, skull
from animatricks.rigging.figure.lofting import (
    MeshPart,
    both_sides,
    bound_to,
    bump,
    handed_on,
    hole,
    join,
    loft,
    mix,
    points,
    quads_outside,
)
from animatricks.rigging.figure.skeleton import EYE


@dataclass(frozen=True)
class Expression:
    """Metres from the neutral face, upwards or outwards."""

    upper_lid: float = 0.0
    lower_lid: float = 0.0
    inner_brow: float = 0.0
    outer_brow: float = 0.0
    jaw_drop: float = 0.0
    lips_apart: float = 0.0
    corners_up: float = 0.0
    corners_out: float = 0.0
    pout: float = 0.0


UPPER_LID, LOWER_LID = 0.0070, -0.0056  # each one's height above the corners of the eye
EXPRESSIONS = {
    "blink": Expression(upper_lid=-UPPER_LID - 0.0035, lower_lid=-LOWER_LID - 0.0033, inner_brow=-0.001),
    "aa": Expression(jaw_drop=0.016, lips_apart=0.002, corners_out=-0.002),
    "oh": Expression(jaw_drop=0.012, lips_apart=0.003, corners_out=-0.01, pout=0.005),
    "happy": Expression(
        lower_lid=0.0028, outer_brow=0.002, jaw_drop=0.004, lips_apart=0.002, corners_up=0.0095, corners_out=0.007
    ),
    "sad": Expression(upper_lid=-0.002, inner_brow=0.007, outer_brow=-0.004, corners_up=-0.009, pout=0.001),
    "angry": Expression(upper_lid=-0.002, lower_lid=0.002, inner_brow=-0.007, outer_brow=0.003, corners_up=-0.006),
    "surprised": Expression(
        upper_lid=0.003, lower_lid=-0.0015, inner_brow=0.01, outer_brow=0.008, jaw_drop=0.013, corners_out=-0.006
    ),
}

ROWS = (
    *(1.517, 1.520, 1.527, 1.536, 1.547, 1.557, 1.566, 1.574, 1.581, 1.586, 1.591, 1.597, 1.606),
    *(1.616, 1.624, 1.632, 1.640, 1.648, 1.660, 1.680, 1.703, 1.725, CROWN_Y),
)
COLUMNS = (0, 4, 8, 12, 17, 23, 30, 37, 44, 53, 64, 78, 94, 112, 133, 156, 180)  # degrees from the nose
EYE_HOLE = ((13, 17), (2, 9))  # rows and columns
MOUTH_HOLE = ((4, 8), (-6, 6))
EYE_HALF_WIDTH = 0.0148
MOUTH_Y, MOUTH_HALF_WIDTH = 1.565, 0.025
# From the lips' outline into the mouth: share of the width, share of the lips' height, z from the face.
LIPS = ((1.02, 1.0, 0.0012), (1.0, 0.55, 0.0034), (0.98, 0.04, 0.0012), (1.0, -0.03, -0.002), (0.9, 0.1, -0.025))
RESTING_SMILE = 0.0036
THROAT = (0.0, MOUTH_Y, 0.052)
LIP_HEIGHTS = ((0.0052, 0.0066), (0.0066, 0.0084))  # upper and lower; masculine, then feminine
# x, y, half thickness.
BROW = (
    (0.014, 1.6535, 0.0012),
    (0.018, 1.6545, 0.0026),
    (0.027, 1.6562, 0.0027),
    (0.037, 1.6563, 0.0024),
    (0.046, 1.6542, 0.0018),
    (0.054, 1.6495, 0.0005),
)


@lru_cache(maxsize=8)
def face(build: float) -> MeshPart:
    neutral = _left_half(build, Expression())
    morphs = {name: _left_half(build, pose).positions - neutral.positions for name, pose in EXPRESSIONS.items()}
    whole = both_sides(replace(neutral, morphs=morphs))
    blink, on_left = whole.morphs["blink"], whole.positions[:, :1] > 0
    return replace(whole, morphs=whole.morphs | {"blinkLeft": blink * on_left, "blinkRight": blink * ~on_left})


def _left_half(build: float, pose: Expression) -> MeshPart:
    angles = np.radians(COLUMNS)
    grid = skull(build, np.array(ROWS)[:, None], angles)
    jaw = jaw_share(grid)
    grid[..., 2] += relief(build, grid[..., 0], grid[..., 1]) * (np.cos(angles) > 0)
    moved = pulled(grid, jaw, pose)
    return join(
        loft(moved, jaw_weights(jaw), "face", closed=False, keep=quads_outside(grid, EYE_HOLE, MOUTH_HOLE)),
        _eyelids(build, moved, pose),
        _mouth(build, grid, jaw, pose),
        _teeth(build),
        _brow(build, pose),
    )


def jaw_share(places: Array) -> Array:
    return np.asarray(ramp(places[..., 1], MOUTH_Y + 0.02, MOUTH_Y - 0.02) * ramp(places[..., 2], 0.0, 0.075))


def jaw_weights(jaw: Array) -> Array:
    return handed_on(bound_to("head"), "jaw", jaw)


def pulled(places: Array, jaw: Array, pose: Expression) -> Array:
    """Skin as the jaw and the corners of the mouth pull it."""
    x, y, z = np.moveaxis(places, -1, 0)
    near = bump(y, MOUTH_Y, 0.026) * ramp(x, 0.075, MOUTH_HALF_WIDTH) * ramp(z, 0.02, 0.06)
    side = np.minimum(x / MOUTH_HALF_WIDTH, 1)
    out = near * side * pose.corners_out
    up = near * (side**2 - 0.15) * pose.corners_up - jaw * pose.jaw_drop
    forward = pose.pout * near * bump(y, MOUTH_Y, 0.016) - 0.5 * out * side - 0.35 * jaw * pose.jaw_drop
    return np.asarray(places + points(out, up, forward))


def _eyelids(build: float, grid: Array, pose: Expression) -> MeshPart:
    """Rings that close in from the socket to the lashes, lying on the eyeball."""
    row, column, angles = hole(*EYE_HOLE)
    socket, across, up = grid[row, column], np.cos(angles), np.sin(angles)
    arch = np.abs(up) ** 1.25

    def edge(upper: float, lower: float) -> Array:
        y = EYE[1] + arch * np.where(up > 0, upper, lower) + 0.0008 * across
        return points(EYE[0] + EYE_HALF_WIDTH * across, y, 0)

    def draped(ring: Array, clearance: Array | float, on_skin: float) -> Array:
        x, y = ring[:, 0], ring[:, 1]
        ball = EYE[2] + np.sqrt(np.maximum((EYE_RADIUS + clearance) ** 2 - (x - EYE[0]) ** 2 - (y - EYE[1]) ** 2, 0))
        return points(x, y, np.maximum(ball, mix(ball, on_face(build, x, y)[:, 2], on_skin)))

    opening = edge(UPPER_LID + pose.upper_lid, LOWER_LID + pose.lower_lid)
    lash = mix(0.001, 0.002, build) * ramp(up, -0.3, 0.4) + 0.0001
    lashes = opening + points(lash * across, lash * np.sign(up) * arch**0.3, 0)
    fold = mix(mix(edge(UPPER_LID, LOWER_LID), opening, 0.6), socket, 0.45)
    lid = 0.0014 + 0.0006 * np.sign(up) * arch**0.3  # the upper one closes over the lower
    rings = [socket, draped(fold, 0.0022, 0.9), draped(lashes, lid + 0.0003, 0.3), draped(opening, lid, 0.2)]
    return loft([*rings, draped(opening, -0.001, 0)], bound_to("head"), ["face", "face", "dark", "lips"])


def _mouth(build: float, grid: Array, jaw: Array, pose: Expression) -> MeshPart:
    """Rings from the middle of the chin round to below the nose, which close in over the lips and into the mouth."""
    row, column, _ = hole(*MOUTH_HOLE)
    row, column = row[column >= 0], column[column >= 0]
    border, border_jaw = grid[row, column], jaw[row, column]
    height_in_hole = np.interp(row, MOUTH_HOLE[0], (-1, 1))
    across = border[:, 0] / border[:, 0].max() * mix(1, 0.84, height_in_hole**2)
    across = np.where(height_in_hole == 0, 1, across)  # the corner
    up = np.sign(height_in_hole) * np.sqrt(1 - across**2)

    width, height, depth = np.array(LIPS).T[..., None]
    upper, lower = mix(*LIP_HEIGHTS, build)
    x = MOUTH_HALF_WIDTH * width * across
    fullness = np.where(up > 0, upper * (1 - 0.22 * bump(x, 0, 0.004)), lower) * up * np.abs(up) ** 0.4
    lips = on_face(build, x, MOUTH_Y + height * fullness + RESTING_SMILE * (across**2.5 - 0.3))
    around = on_face(build, *mix(lips[0], border, 0.35).T[:2])
    lips[..., 2] += depth * np.where(depth > 0, np.abs(up), 1)
    lips[..., 1] += pose.lips_apart * up

    lip_jaw = np.broadcast_to(0.5 - 0.5 * up, x.shape)
    share = np.array([border_jaw, mix(lip_jaw[0], border_jaw, 0.35), *lip_jaw])
    rings = pulled(np.array([border, around, *lips]), share, pose)
    skin = loft(rings[:5], jaw_weights(share[:5]), ["face", "face", "lips", "lips"], closed=False)
    rings, share = np.array([*rings[4:], np.broadcast_to(THROAT, border.shape)]), np.array([*share[4:], 0 * up])
    return join(skin, loft(rings, jaw_weights(share), "dark", closed=False))


def _teeth(build: float) -> MeshPart:
    row = on_face(build, np.linspace(0, 0.024, 5), np.full(5, MOUTH_Y))
    rings = row + np.array([(0, -0.0025, -0.005), (0, 0.008, -0.006)])[:, None]
    rings[0, :, 1] += 0.005 * np.linspace(0, 1, 5) ** 2
    return loft(rings, bound_to("head"), "white", closed=False)


def _brow(build: float, pose: Expression) -> MeshPart:
    x, y, half_thickness = np.array(BROW).T
    y = y + mix(pose.inner_brow + 0.0018 * build, pose.outer_brow, ramp(x, x[0], x[-1]))
    rings = on_face(build, x, y + half_thickness * mix(1.1, 0.7, build) * np.array([[-1.1], [0], [1.1]]))
    rings[..., 2] += [[0.0006], [0.002], [0.0006]]
    return loft(rings, bound_to("head"), "brows", closed=False)

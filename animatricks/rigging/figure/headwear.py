"""Hats, glasses and beards."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.maths.curves import ramp
from animatricks.rigging.figure.face import EXPRESSIONS, Expression, jaw_share, jaw_weights, pulled
from animatricks.rigging.figure.head import CROWN_Y, on_face, relief, skull
from animatricks.rigging.figure.lofting import (
    MeshPart,
    both_sides,
    bound_to,
    join,
    loft,
    mix,
    oval,
    points,
    turns,
    weld,
)
from animatricks.rigging.figure.skeleton import EYE

HAT_LINE = 1.672, 0.014  # y at the ears, and how much higher it is in front
# From inside the rim to the crown: the y on the skull that a ring follows, and how far out and up it is from there.
_DOME = ((1.69, 0.013, 0.003), (1.708, 0.013, 0.006), (1.724, 0.012, 0.011), (1.734, 0.009, 0.015), (CROWN_Y, 0, 0.017))
HATS = {
    "cap": ((1.672, 0.0, 0.0), (1.672, 0.011, 0.0), *_DOME),
    "beanie": (
        *((1.672, 0.0, -0.008), (1.672, 0.016, -0.01), (1.685, 0.018, 0.008), (1.685, 0.013, 0.009)),
        *((y, out, 2 * up) for y, out, up in _DOME[1:]),
    ),
    "brimmed": (
        *((1.672, 0.0, 0.0), (1.672, 0.055, -0.003), (1.672, 0.056, 0.001), (1.672, 0.013, 0.005)),
        *(
            (1.672, 0.012, 0.028),
            (1.685, 0.004, 0.068),
            (1.703, -0.002, 0.06),
            (1.724, -0.01, 0.032),
            (CROWN_Y, 0, 0.014),
        ),
    ),
}
PEAK = 0.07  # metres, of a cap
GLASSES = ("round", "dark")
LENS, LENS_Z, WIRE = (0.0235, 0.0175), 0.1025, 0.0017  # half size; z at the nose; the frame's half thickness
TEMPLE = ((0.074, 1.638, 0.075), (0.081, 1.639, 0.03), (0.081, 1.64, -0.012), (0.077, 1.625, -0.026))
BEARDS = ("full", "moustache")
BEARD_LINE = ((0, 1.552), (12, 1.552), (21, 1.558), (28, 1.574), (44, 1.578), (60, 1.592), (72, 1.62), (82, 1.62))
BEARD_DEPTH = 0.008
MOUSTACHE = ((0.0, 1.577, 0.004), (0.008, 1.577, 0.0046), (0.018, 1.5755, 0.0042), (0.029, 1.569, 0.002))  # x, y, half


def hat(style: str, build: float) -> MeshPart:
    angles = turns(24)
    y, out, up = np.array(HATS[style]).T[..., None]
    rings = skull(build, y, angles) + points(out * np.sin(angles), up, out * np.cos(angles))
    rings[..., 1] += HAT_LINE[1] * rings[..., 2] / 0.1 * ramp(y, 1.73, 1.68)
    parts = [weld(loft(rings, bound_to("head"), "hat"))]
    if style == "cap":
        root = np.roll(rings[1], 5, 0)[:11]
        reach = PEAK * np.sin(np.linspace(0, np.pi, 11)) ** 0.8
        tip = root + points(0, -0.18 * reach, reach)
        parts.append(
            loft(
                [root - (0, 0.002, 0), tip - (0, 0.003, 0), tip, root + points(0, 0.006, 0)],
                bound_to("head"),
                "hat",
                False,
            )
        )
    return join(*parts)


def _wire(path: Array, across: Array) -> MeshPart:
    """A square bar along points (N, 3). `across` is a direction that never runs along it."""
    ahead = np.gradient(path, axis=0)
    side = np.cross(ahead, across)
    side /= np.linalg.norm(side, axis=1, keepdims=True)
    up = np.cross(ahead / np.linalg.norm(ahead, axis=1, keepdims=True), side)
    rings = path[:, None] + WIRE * (side[:, None] * np.cos(turns(4))[:, None] + up[:, None] * np.sin(turns(4))[:, None])
    return loft(rings, bound_to("head"), "frames")


def glasses(style: str) -> MeshPart:
    """Clear lenses are left out."""
    cos, sin = oval(np.linspace(0, 2 * np.pi, 17), 2.8)
    rim = points(EYE[0] + LENS[0] * cos, EYE[1] + LENS[1] * sin, LENS_Z - 0.005 * (1 + cos))
    bridge = np.array([(0, EYE[1] + 0.008, LENS_Z + 0.002), rim[7]])
    parts = [
        _wire(rim, np.array([0, 0, 1])),
        *(_wire(x, np.array([0, 1, 0])) for x in (bridge, np.array([rim[1], *TEMPLE]))),
    ]
    lens = loft(
        [rim[:-1], np.broadcast_to(rim[:-1].mean(0) + points(0, 0, 0.002), (16, 3))], bound_to("head"), "lenses"
    )
    return both_sides(*parts, *[lens] * (style == "dark"))


def beard(style: str, build: float) -> MeshPart:
    """It has the face's morphs."""
    pieces = [_moustache(build), *[_on_the_jaw(build)] * (style == "full")]

    def shaped(pose: Expression) -> MeshPart:
        return join(*(loft(pulled(x, jaw, pose), jaw_weights(jaw), "beard", closed=False) for x, jaw in pieces))

    neutral = shaped(Expression())
    return both_sides(
        replace(neutral, morphs={k: shaped(x).positions - neutral.positions for k, x in EXPRESSIONS.items()})
    )


def _moustache(build: float) -> tuple[Array, Array]:
    x, y, half = np.array(MOUSTACHE).T
    rings = on_face(build, x, y + half * np.array([[-1.1], [-0.6], [0.4], [1.1]]))
    rings[..., 2] += [[0.0], [0.005], [0.004], [-0.0005]]
    return rings, np.zeros(rings.shape[:2])


def _on_the_jaw(build: float) -> tuple[Array, Array]:
    degrees, edge = np.array(BEARD_LINE).T
    angles, rows = np.radians(degrees), np.array([0, 0.04, 0.15, 0.35, 0.6, 0.85, 1])[:, None]
    rings = skull(build, mix(1.517, edge, rows), angles)
    rings[..., 2] += relief(build, rings[..., 0], rings[..., 1])
    depth = BEARD_DEPTH * ramp(rows, 1.02, 0.5) * ramp(degrees, 83, 60)
    below = ramp(rings[..., 1], 1.545, 1.517)
    out = depth * np.minimum(rows * 25, 1)
    return rings + points(out * np.sin(angles), -1.4 * depth * below, out * np.cos(angles)), jaw_share(rings)

"""Hair: a shell over the skull, from a hairline up to the crown."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animatricks.maths import Array
from animatricks.maths.curves import ramp
from animatricks.rigging.figure.head import CROWN_Y, skull
from animatricks.rigging.figure.lofting import Part, bound_to, bump, join, loft, mix, points, turns, weld


@dataclass(frozen=True)
class Cut:
    hairline: tuple[tuple[float, float], ...]  # degrees from the nose, and the y at which the hair ends there
    sides: float  # thickness, metres
    top: float
    quiff: float = 0.0  # more of it above the forehead
    sweep: float = 0.0  # how much lower the fringe hangs away from the parting
    hangs: bool = False  # falls straight from the widest part of the head
    bun: bool = False


_BARBERED = (
    *((0, 1.693), (30, 1.695), (46, 1.69), (58, 1.664), (68, 1.648), (74, 1.618), (82, 1.618), (89, 1.644)),
    *((104, 1.644), (118, 1.605), (140, 1.578), (180, 1.57)),
)
_TIED_BACK = (
    *((0, 1.696), (20, 1.692), (46, 1.674), (66, 1.648), (78, 1.63), (89, 1.64), (104, 1.638), (118, 1.603)),
    *((140, 1.58), (180, 1.572)),
)
_BOBBED = ((0, 1.684), (30, 1.678), (46, 1.662), (55, 1.63), (62, 1.56), (70, 1.545), (120, 1.545), (180, 1.553))
CUTS = {
    "short": Cut(_BARBERED, sides=0.007, top=0.013, quiff=0.013, sweep=0.005),
    "cropped": Cut(_BARBERED, sides=0.004, top=0.009),
    "bob": Cut(_BOBBED, sides=0.018, top=0.013, sweep=0.014, hangs=True),
    "bun": Cut(_TIED_BACK, sides=0.008, top=0.012, quiff=0.003, sweep=0.007, bun=True),
}
COLUMNS = (0, 10, 20, 28, 36, 46, 52, 57, 62, 68, 74, 82, 89, 104, 118, 133, 148, 164)  # degrees from the nose
ROWS = (0.0, 0.05, 0.17, 0.32, 0.48, 0.63, 0.77, 0.88, 0.96, 1.0)  # share of the way from hairline to crown
PARTING = 28.0  # degrees from the nose
HEAD_CENTRE = (0.0, 1.645, -0.003)
BUN_CENTRE, BUN_RADII = (0.0, 1.675, -0.122), (0.04, 0.038, 0.034)


def hair(style: str, build: float) -> Part:
    cut = CUTS[style]
    degrees = np.array([*COLUMNS, 180, *(-column for column in COLUMNS[:0:-1])])
    angles = np.radians(degrees)
    edge = np.interp(np.abs(degrees), *np.array(cut.hairline).T)
    edge += cut.sweep * (0.7 * bump(degrees, PARTING, 12) - bump(degrees, -22, 30))
    y = mix(edge, CROWN_Y, np.sin(np.array(ROWS)[:, None] * np.pi / 2) ** 1.1)

    scalp = skull(build, y, angles)
    roots = mix(scalp[0], points(0, edge, 0), 0.06)
    if cut.hangs:
        widest = skull(build, np.maximum(y, HEAD_CENTRE[1]), angles)
        scalp = mix(scalp, widest, 0.8 * ramp(y, 1.49, 1.6)[..., None])
        scalp[..., 1] = y
    outwards = (scalp - HEAD_CENTRE) * points(1, y > HEAD_CENTRE[1], 1)
    outwards /= np.linalg.norm(outwards, axis=-1, keepdims=True)
    shell = scalp + outwards * _thickness(cut, scalp, degrees)[..., None]
    cap = weld(loft([roots, *shell], bound_to("head"), "hair"))
    return join(cap, _bun()) if cut.bun else cap


def _thickness(cut: Cut, scalp: Array, degrees: Array) -> Array:
    x, y, z = np.moveaxis(scalp, -1, 0)
    rows = np.array(ROWS)[:, None]
    full = mix(cut.sides, cut.top, ramp(y, 1.64, 1.72)) + cut.quiff * bump(y, 1.71, 0.025) * ramp(z, 0.0, 0.08) * bump(
        x, -0.01, 0.055
    )
    parting = 0.45 * bump(degrees, PARTING, 5) * ramp(rows, 0.9, 0.5) * (cut.sweep > 0)
    return np.asarray(full * (1 - parting) * mix(0.45, 1, ramp(rows, 0, 0.1)))


def _bun() -> Part:
    off_axis = np.linspace(0, np.pi, 7)[:, None]
    radius = np.round(np.sin(off_axis), 6)
    ball = points(radius * np.cos(turns(12)), radius * np.sin(turns(12)), -np.cos(off_axis))
    return weld(loft(BUN_CENTRE + ball * BUN_RADII, bound_to("head"), "hair"))

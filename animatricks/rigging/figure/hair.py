"""Hair: a shell over the skull, from a hairline up to the crown."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.maths.curves import ramp
from animatricks.rigging.figure.head import CROWN_Y, skull
from animatricks.rigging.figure.lofting import MeshPart, bound_to, bump, chain, join, loft, mix, points, turns, weld


@dataclass(frozen=True)
class Haircut:
    hairline: tuple[tuple[float, float], ...]  # degrees from the nose, and the y at which the hair ends there
    sides: float  # thickness, metres
    top: float
    quiff: float = 0.0  # more of it above the forehead
    sweep: float = 0.0  # how much lower the fringe hangs away from the parting
    locks: float = 0.18  # depth of the ridges, as a share of the thickness
    hangs: bool = False  # falls straight from the widest part of the head
    bun: bool = False
    tail: bool = False
    length: float = 0.0  # metres more down the back
    curls: float = 0.0  # their depth, as a share of the thickness
    pate: float = CROWN_Y  # the y above which it is bald


_BARBERED = (
    *((0, 1.693), (30, 1.695), (46, 1.69), (58, 1.664), (68, 1.648), (74, 1.618), (82, 1.618), (89, 1.644)),
    *((97, 1.647), (106, 1.638), (118, 1.605), (140, 1.578), (180, 1.57)),
)
_TIED_BACK = (
    *((0, 1.696), (20, 1.692), (46, 1.674), (66, 1.648), (78, 1.63), (89, 1.64), (104, 1.638), (118, 1.603)),
    *((140, 1.58), (180, 1.572)),
)
_BOBBED = (
    (0, 1.688),
    (30, 1.683),
    (46, 1.67),
    (57, 1.642),
    (62, 1.61),
    (68, 1.556),
    (76, 1.545),
    (120, 1.545),
    (180, 1.553),
)
CUTS = {
    "short": Haircut(_BARBERED, sides=0.007, top=0.013, quiff=0.013, sweep=0.005),
    "cropped": Haircut(_BARBERED, sides=0.004, top=0.009),
    "bob": Haircut(_BOBBED, sides=0.017, top=0.013, sweep=0.012, hangs=True),
    "bun": Haircut(_TIED_BACK, sides=0.008, top=0.012, quiff=0.003, sweep=0.007, bun=True),
    "long": Haircut(_BOBBED, sides=0.017, top=0.013, sweep=0.012, hangs=True, length=0.13),
    "ponytail": Haircut(_TIED_BACK, sides=0.007, top=0.011, quiff=0.003, sweep=0.009, tail=True),
    "curly": Haircut(_TIED_BACK, sides=0.026, top=0.024, locks=0.0, curls=0.17),
    "balding": Haircut(_BARBERED, sides=0.008, top=0.006, pate=1.684),
}
COLUMNS = (0, 9, 19, 28, 37, 46, 52, 57, 62, 68, 74, 82, 89, 97, 106, 118, 130, 142, 155, 168)  # degrees from the nose
ROWS = (0.0, 0.04, 0.13, 0.24, 0.36, 0.48, 0.59, 0.69, 0.78, 0.86, 0.93, 1.0)  # from hairline to crown
PARTING = 28.0  # degrees from the nose
HEAD_CENTRE = (0.0, 1.645, -0.003)
BUN_CENTRE, BUN_RADII = (0.0, 1.672, -0.113), (0.042, 0.04, 0.036)
# y, z and radius, from its tip up to the tie.
TAIL = (
    (1.5, -0.128, 0.0),
    (1.53, -0.131, 0.014),
    (1.58, -0.134, 0.023),
    (1.625, -0.132, 0.024),
    (1.658, -0.118, 0.016),
    (1.668, -0.09, 0.012),
)
BACK_Z = -0.124, -0.112  # by build: where long hair lies, just clear of a coat, so that one can lie down on it
BALD_TO = 68  # degrees from the nose
UNDER_A_HAT = 1.635, 1.665, 0.004  # the heights between which hair is pressed down, and to what thickness


@lru_cache(maxsize=32)
def hair(style: str, build: float, has_hat: bool) -> MeshPart:
    cut = CUTS[style]
    degrees = np.array([*COLUMNS, 180, *(-column for column in COLUMNS[:0:-1])])
    angles = np.radians(degrees)
    edge = np.interp(np.abs(degrees), *np.array(cut.hairline).T)
    edge += cut.sweep * (0.7 * bump(degrees, PARTING, 12) - bump(degrees, -22, 30))
    y = mix(edge, np.maximum(_pate(cut, degrees), edge), np.sin(np.array(ROWS)[:, None] * np.pi / 2) ** 1.1)

    scalp = skull(build, y, angles)
    roots = mix(scalp[0], points(0, edge, 0), 0.06)
    if cut.hangs:
        widest = skull(build, np.maximum(y, HEAD_CENTRE[1]), angles)
        scalp = mix(scalp, widest, (mix(0.85, 0.55, ramp(np.abs(degrees), 90, 170)) * ramp(y, 1.49, 1.6))[..., None])
        scalp[..., 1] = y
    outwards = (scalp - HEAD_CENTRE) * points(1, y > HEAD_CENTRE[1], 1)
    outwards /= np.linalg.norm(outwards, axis=-1, keepdims=True)
    thickness = _thickness(cut, scalp, degrees)
    if has_hat:
        thickness = mix(thickness, np.minimum(thickness, UNDER_A_HAT[2]), ramp(y, *UNDER_A_HAT[:2]))
    rings = np.array([roots, *scalp + outwards * thickness[..., None]])
    if cut.length:
        back = mix(*BACK_Z, build)
        falling = ramp(rings[1:, :, 1], 1.64, 1.54) ** 1.5 * ramp(np.abs(degrees), 85, 130)
        rings[1:] += points(
            0, -cut.length * falling, (back - rings[1:, :, 2]) * falling * ramp(np.abs(degrees), 60, 150)
        )
    weights = chain(rings[..., 1], "head", ("upperChest", 1.545, 1.42)) if cut.length else bound_to("head")
    keep = np.minimum(np.abs(degrees), np.abs(np.roll(degrees, -1))) >= BALD_TO * (cut.pate < CROWN_Y)
    cap = weld(loft(rings, weights, "hair", keep=np.broadcast_to(keep, (len(ROWS), len(keep)))))
    return join(cap, *[_bun()] * (cut.bun and not has_hat), *[_tail()] * cut.tail)


def _pate(cut: Haircut, degrees: Array) -> Array:
    """The y up to which there is hair."""
    return mix(1.65, cut.pate, ramp(np.abs(degrees), 60, 90)) if cut.pate < CROWN_Y else np.full(len(degrees), CROWN_Y)


def _tail() -> MeshPart:
    y, z, radius = np.array(TAIL).T[..., None]
    return weld(loft(points(radius * np.sin(turns(8)), y, z + radius * np.cos(turns(8))), bound_to("head"), "hair"))


def _thickness(cut: Haircut, scalp: Array, degrees: Array) -> Array:
    x, y, z = np.moveaxis(scalp, -1, 0)
    rows = np.array(ROWS)[:, None]
    sides = cut.sides * mix(1, 0.6, ramp(np.abs(degrees), 100, 170))
    quiff = cut.quiff * bump(y, 1.714, 0.022) * ramp(z, 0.0, 0.08) * bump(x, -0.012, 0.05)
    parting = 0.45 * bump(degrees, PARTING, 6) * (cut.sweep > 0)
    locks = cut.locks * np.sin(2.4 * np.arange(len(degrees)))  # never in step with the columns, so no two are alike
    full = mix(sides, cut.top, ramp(y, 1.64, 1.72)) + quiff
    full *= 1 + cut.curls * np.sin(2.4 * np.arange(len(degrees)) + 37 * rows) * ramp(rows, 1.0, 0.85)
    if cut.pate < CROWN_Y:
        full *= ramp(rows, 1.0, 0.45) * ramp(np.abs(degrees), BALD_TO - 1, BALD_TO + 8)
    return np.asarray(full * (1 + (locks - parting) * ramp(rows, 0.95, 0.5)) * mix(0.45, 1, ramp(rows, 0, 0.12)))


def _bun() -> MeshPart:
    off_axis = np.linspace(0, np.pi, 7)[:, None]
    radius = np.round(np.sin(off_axis), 6)
    ball = points(radius * np.cos(turns(12)), radius * np.sin(turns(12)), -np.cos(off_axis))
    return weld(loft(BUN_CENTRE + ball * BUN_RADII, bound_to("head"), "hair"))

"""What is worn above the waist: a top, with its neck, its cuffs and whatever lies on its front."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.maths.curves import ramp
from animatricks.rigging.figure.hanging import SKIRT_ROWS
from animatricks.rigging.figure.lofting import MeshPart, both_sides, flipped, join, loft, mix, points, turns, weld
from animatricks.rigging.figure.shirt import (
    TORSO_ROWS,
    TUCKED,
    Fit,
    body_and_sleeves,
    collar,
    cuffs,
    placket,
    torso,
    torso_weights,
)


@dataclass(frozen=True)
class Outfit:
    fit: Fit
    neck: str  # collar, crew or lapels
    sleeves: str | None = None  # that it always has
    tie: bool = False
    apron: bool = False
    skirt: bool = False  # of its own cloth


OUTFITS = {
    "shirt": Outfit(TUCKED, "collar"),
    "t-shirt": Outfit(Fit(0.945, 0.006), "crew"),
    "jumper": Outfit(Fit(0.945, 0.009), "crew", "long"),
    "jacket": Outfit(Fit(0.865, 0.011), "lapels", "long"),
    "suit": Outfit(Fit(0.82, 0.011), "lapels", "long", tie=True),
    "coat": Outfit(Fit(0.6, 0.014), "lapels", "long"),
    "dress": Outfit(TUCKED, "crew", skirt=True),
    "apron": Outfit(TUCKED, "collar", apron=True),
}
CREW_NECK = ((0.013, -0.008), (0.009, 0.003), (0.002, 0.007), (-0.012, 0.0))  # from the neckline, outwards and up
# y, and the radians from the middle at which a lapel begins and ends.
LAPEL = (
    *((1.16, 0.0, 0.03), (1.21, 0.05, 0.17), (1.255, 0.1, 0.3), (1.295, 0.14, 0.39), (1.335, 0.18, 0.48)),
    *((1.368, 0.21, 0.56), (1.402, 0.25, 0.62), (1.435, 0.29, 0.52), (1.463, 0.35, 0.66), (1.478, 0.46, 0.8)),
    *((1.492, 0.68, 1.1), (1.508, 1.3, 1.7)),
)
TIE = ((1.21, 0.05), (1.255, 0.1), (1.295, 0.12), (1.335, 0.11), (1.368, 0.1), (1.402, 0.08), (1.435, 0.06))
TIE_KNOT = ((1.463, 0.05), (1.478, 0.06), (1.492, 0.16), (1.508, 0.24))  # y, and radians either side
BUTTONS, BUTTON_RADIUS = (1.14, 1.05), 0.009
APRON = Fit(0.6, 0.013)
BIB = ((0.6, 1.0), (1.01, 1.3), (1.06, 1.25), (1.11, 0.85), (1.21, 0.6), (1.368, 0.5))  # y, and radians either side
STRAP = ((1.368, 0.42), (1.402, 0.42), (1.435, 0.43), (1.463, 0.5), (1.478, 0.66), (1.492, 1.0))


@lru_cache(maxsize=64)
def top(build: float, outfit: str, sleeves: str) -> MeshPart:
    cut = OUTFITS[outfit]
    parts = [body_and_sleeves(build, cut.fit, sleeves)]
    if cut.neck == "lapels":
        parts += [cuffs(build, cut.fit, sleeves, "top"), collar(build, "under"), *_lapels(build, cut)]
    elif cut.neck == "collar":
        parts += [cuffs(build, cut.fit, sleeves, "trim"), collar(build, "trim"), placket(build)]
    else:
        parts += [cuffs(build, cut.fit, sleeves, "top"), _crew_neck(build, cut.fit)]
    return join(*parts, *(_apron(build) if cut.apron else ()))


def _patch(build: float, fit: Fit, rows: Array, lift: float, material: str, columns: int = 5) -> MeshPart:
    """Cloth that lies on the top, from rows of (y, first angle, last angle). Its edges turn down."""
    y, first, last = rows.T[..., None]
    angles = mix(first, last, np.r_[0, np.linspace(0, 1, columns), 1])
    rings = torso(build, fit, y, angles)
    proud = np.full(angles.shape, lift)
    proud[first[:, 0] > 0, 0] = proud[:, -1] = -0.002  # it has no edge in the middle, where it meets its mirror image
    rings += points(proud * np.sin(angles), proud * ramp(y, 1.43, 1.49), proud * np.cos(angles))
    return both_sides(loft(rings, torso_weights(rings), material, closed=False))


def _from_the_middle(table: tuple[tuple[float, float], ...] | Array) -> Array:
    return np.insert(np.array(table), 1, 0.0, 1)


def _crew_neck(build: float, fit: Fit) -> MeshPart:
    out, up = np.array(CREW_NECK).T[..., None]
    angles = np.linspace(0, np.pi, 11)
    rings = torso(build, fit, np.array(TORSO_ROWS[-1]), angles) + points(out * np.sin(angles), up, out * np.cos(angles))
    return both_sides(loft(rings, torso_weights(rings), "trim", closed=False))


def _lapels(build: float, cut: Outfit) -> list[MeshPart]:
    """With the shirt between them, and the buttons and the seam below."""
    lapel = np.array(LAPEL)
    seam = [(y, 0.012) for y in cut.fit.rows if y <= lapel[0, 0]]
    parts = [
        _patch(build, cut.fit, lapel, 0.007, "trim"),
        _patch(build, cut.fit, _from_the_middle(lapel[:, :2] + (0, 0.02)), 0.003, "under"),
        _patch(build, cut.fit, _from_the_middle(tuple(seam)), 0.0015, "seam", 2),
    ]
    radius, lift = np.array([(BUTTON_RADIUS, 0.0), (0.9 * BUTTON_RADIUS, 0.005), (0.0, 0.006)]).T[..., None]
    for height in BUTTONS:
        centre = torso(build, cut.fit, np.array([height]), np.zeros(1))[0]
        button = centre + points(radius * np.cos(turns(8)), radius * np.sin(turns(8)), lift)
        parts.append(weld(loft(button, torso_weights(button), "seam")))
    return parts + [_patch(build, cut.fit, _from_the_middle((*TIE, *TIE_KNOT)), 0.006, "tie", 2)] * cut.tie


def _apron(build: float) -> list[MeshPart]:
    heights = np.array([y for y in (*SKIRT_ROWS[:-2], *TORSO_ROWS) if BIB[0][0] <= y <= BIB[-1][0]])
    bib = np.c_[heights, np.interp(heights, *np.array(BIB).T)]
    strap, string = np.array(STRAP), np.array([(1.04, 1.2, 3.12), (1.06, 1.2, 3.12)])
    return [
        _patch(build, APRON, _from_the_middle(bib), 0.002, "apron", 8),
        flipped(_patch(build, APRON, _from_the_middle(bib[bib[:, 0] < 0.9]), 0.0, "apron", 8)),  # seen past the legs
        _patch(build, Fit(APRON.hem, 0.004), np.c_[strap, strap[:, 1] + 0.1] - (0, 0.04, 0), 0.008, "apron", 2),
        _patch(build, TUCKED, string, 0.005, "apron", 10),
    ]

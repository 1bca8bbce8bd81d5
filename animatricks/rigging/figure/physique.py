"""Age and girth. Each bone is stretched from the tables' adult, and takes its skin and clothes along."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from animatricks.core.maths import Array, Vec3
from animatricks.core.maths.curves import ramp
from animatricks.core.model.body import BIPED, FINGERS
from animatricks.rigging.figure.lofting import MeshPart, bump, points
from animatricks.rigging.figure.skeleton import ANKLE_Y, EYE, ROLES, joint_positions

GROWN_UP = 16  # years
# From each age on, how far the proportions are from an adult's: 1 is a child of seven. A crowd shares these few.
YOUTH = ((0, 1.7), (4, 1.3), (6, 1.0), (9, 0.7), (12, 0.35), (GROWN_UP, 0.0))
# Age, and height as a share of a grown man's or woman's.
GROWTH = (
    (2, 0.5),
    (3, 0.555),
    (5, 0.64),
    (7, 0.715),
    (10, 0.81),
    (12, 0.875),
    (14, 0.945),
    (17, 1),
    (60, 1),
    (90, 0.96),
)
SLIGHT = 0.42  # how far a girth of -1 goes, as a share of what 1 does
BELLY, JOWLS = 0.04, 0.16  # at a girth of 1: metres forwards, and the share by which the jaw widens
SHORT_FACE, SMALL_NOSE = 0.15, 0.35  # what a child lacks of the face below the eyes, and of the nose
FACE_Z = 0.094  # the nose is what lies in front of this

_HEAD = ("head", "jaw", "Eye")
_HAND = ("Hand", *(finger + bone for finger, bones in FINGERS.items() for bone in bones))
# How much more than 1 each bone's scale is along x, y and z of the T-pose: in a child, and at a girth of 1.
STRETCHES: dict[tuple[str, ...], tuple[Vec3, Vec3]] = {
    ("hips",): ((-0.04, 0.02, 0.04), (0.19, 0, 0.22)),
    ("spine",): ((0.0, 0.03, 0.1), (0.33, 0, 0.36)),
    ("chest",): ((-0.03, 0.02, 0.04), (0.27, 0, 0.31)),
    ("upperChest",): ((-0.06, -0.03, 0.0), (0.14, 0, 0.19)),
    ("neck",): ((0.0, -0.08, 0.0), (0.2, 0, 0.2)),
    _HEAD: ((0.33, 0.33, 0.3), (0.02, 0, 0.02)),
    ("Shoulder",): ((-0.05, -0.03, 0.0), (0.14, 0.04, 0.19)),
    ("UpperArm",): ((-0.05, -0.03, -0.03), (0, 0.24, 0.26)),
    ("LowerArm",): ((-0.05, 0.03, 0.03), (0, 0.15, 0.15)),
    _HAND: ((0.0, 0.03, 0.03), (0, 0.03, 0.03)),
    ("UpperLeg",): ((-0.03, -0.09, 0.0), (0.2, 0, 0.22)),
    ("LowerLeg",): ((0.03, -0.09, 0.03), (0.15, 0, 0.15)),
    ("Foot", "Toes"): ((0.06, 0.0, 0.0), (0.05, 0, 0)),
}


@dataclass(frozen=True)
class Physique:
    """All that the skeleton and the measurements depend on."""

    build: float = 0.0
    girth: float = 0.0
    youth: float = 0.0

    @property
    def face(self) -> float:
        """The build of the head, which is softer in a child."""
        return max(self.build, min(self.youth, 1.0))

    @property
    def fullness(self) -> float:
        return self.girth * (SLIGHT if self.girth < 0 else 1.0)


def physique_of(build: float, girth: float, age: float) -> Physique:
    """Boys and girls have one shape."""
    youth = next(youth for since, youth in reversed(YOUTH) if age >= since)
    return Physique(build if not youth else 0.0 if youth > 0.5 else build / 2, girth, youth)


def growth(age: float) -> float:
    return float(np.interp(age, *np.array(GROWTH).T))


@lru_cache(maxsize=32)
def _bones(physique: Physique) -> tuple[Array, Array]:
    """Each role's scale and shift, (roles, 3), from the tables' adult."""
    by_part = {part: np.array(both) for parts, both in STRETCHES.items() for part in parts}
    amounts, usual = np.array([physique.youth, physique.fullness]), joint_positions(physique.build)
    scales = {role: 1 + amounts @ by_part[role.removeprefix("left").removeprefix("right")] for role in ROLES}
    places: dict[str, Array] = {}
    for role, parent in BIPED.parents.items():
        places[role] = places[parent] + scales[parent] * (usual[role] - usual[parent]) if parent else usual[role]
    down = np.array([0, places["leftFoot"][1] - ANKLE_Y, 0])
    return np.array([scales[x] for x in ROLES]), np.array([places[x] - down - scales[x] * usual[x] for x in ROLES])


def _moved(physique: Physique, places: Array, weights: Array) -> Array:
    scales, shifts = _bones(physique)
    x, y, z = places.T
    head = weights[:, [ROLES.index(role) for role in ("head", "jaw")]].sum(1)
    trunk = 1 - weights[:, [ROLES.index(side + "UpperArm") for side in ("left", "right")]].sum(1)
    young, full = min(physique.youth, 1.2), physique.fullness
    belly = BELLY * max(full, 0) * (1 - 0.5 * physique.build) * bump(y, 1.08, 0.13) * ramp(z, 0.0, 0.1) * trunk
    jowls = JOWLS * full * x * bump(y, 1.55, 0.05) * ramp(np.abs(x), 0.02, 0.06)
    chin = SHORT_FACE * young * (EYE[1] - 0.012 - y).clip(0, 0.11)
    nose = SMALL_NOSE * young * (z - FACE_Z).clip(0) * bump(y, 1.6, 0.025)
    places = places + points(head * jowls, head * chin, belly - head * nose)
    return np.asarray(places * (weights @ scales) + weights @ shifts)


def joints_of(physique: Physique) -> dict[str, Array]:
    usual = joint_positions(physique.build)
    if not (physique.youth or physique.girth):
        return usual
    return {role: scale * usual[role] + shift for role, scale, shift in zip(ROLES, *_bones(physique))}


def fitted(part: MeshPart, physique: Physique) -> MeshPart:
    """A part of the tables' adult, on this physique."""
    if not (physique.youth or physique.girth):
        return part
    weights = part.weights.astype(float)
    weights /= weights.sum(1, keepdims=True)
    positions = _moved(physique, part.positions, weights)
    positions[part.positions[:, 1] == 0, 1] = 0  # soles stay exactly on the floor
    morphs = {name: _moved(physique, part.positions + x, weights) - positions for name, x in part.morphs.items()}
    return replace(part, positions=positions, morphs=morphs)

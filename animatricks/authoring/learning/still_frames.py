"""Every take a few times a second, with its mirror image, as one table: what idle poses are found in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from animatricks.authoring.catalogue import of_clip
from animatricks.authoring.learning.takes import RATE, Take
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import BIPED, FINGERS, SIDES, opposite
from animatricks.core.model.clip import RoleClip

_EVERY = 10  # frames of a take
SECONDS = _EVERY / RATE  # that a row stands for
_ROLES = [x for x in BIPED.parents if not x.endswith(("Eye", "jaw"))]
_STILL = 0.06  # metres a second of the pelvis; twice that of a hand
_PLANTED = 0.04  # likewise of an ankle


@dataclass(frozen=True, eq=False)
class Frames:
    """N rows, on a 1.75 m figure. The second half mirrors the first, so that only left limbs need be looked at."""

    take: Array  # (N,) its number, which a mirror image shares
    actor: Array  # (N,)
    follows: Array  # (N,) whether the row before it is the moment before
    has_fingers: Array  # (N,)
    local: dict[str, Array]  # (4, N) by role
    turned: dict[str, Array]  # (4, N) in the heading's frame
    places: dict[str, Array]  # (3, N) in that frame, from midway between the hip joints
    speeds: dict[str, Array]  # (N,) metres a second
    standing: Array  # (N,) upright, with both feet planted
    seated: Array  # (N,)

    def is_still(self, role: str) -> Array:
        return np.asarray(self.speeds[role] < 2 * _STILL)


def _joined(takes: Sequence[Take]) -> RoleClip:
    def rows(values: Sequence[Array | None], mirror: tuple[int, ...]) -> Array:
        whole = np.concatenate([np.atleast_2d(x)[:, ::_EVERY] for x in values if x is not None], 1)
        return np.concatenate([whole, whole * vec.column(mirror)], 1)

    clips = [take.clip for take in takes]
    own = {
        role: np.concatenate([x.rotations.get(role, quat.identity(len(x.times)))[:, ::_EVERY] for x in clips], 1)
        for role in _ROLES
    }
    rotations = {role: np.c_[own[role], quat.mirror(own[opposite(role)])] for role in _ROLES}
    shift, travel = rows([x.hips_shift for x in clips], (-1, 1, 1)), rows([x.travel for x in clips], (-1, 1, 1))
    heading = rows([x.heading for x in clips], (-1,))[0]
    return RoleClip("takes", np.arange(len(heading)) * SECONDS, rotations, shift, travel, heading)


def frames_of(takes: Sequence[Take]) -> Frames:
    clip = _joined(takes)
    take = np.tile(np.repeat(np.arange(len(takes)), [len(x.clip.times[::_EVERY]) for x in takes]), 2)
    follows = np.r_[False, np.diff(take) == 0]
    follows[len(take) // 2] = False
    movement = of_clip(clip)
    at = movement.places
    steps = {x: np.r_[0, vec.length(np.diff(at[x]))] * follows / SECONDS for x in at}
    speeds = {
        x: np.where(follows | np.roll(follows, -1), np.maximum(y, np.roll(y, -1)), np.inf) for x, y in steps.items()
    }
    across = at["leftUpperLeg"] - at["rightUpperLeg"] + at["leftUpperArm"] - at["rightUpperArm"]
    heading = np.arctan2(-across[2], across[0])
    pelvis = (at["leftUpperLeg"] + at["rightUpperLeg"]) / 2
    places = {role: vec.turn(place - pelvis, -heading) for role, place in at.items()}
    turned = {"hips": quat.multiply(quat.about(vec.Y, movement.heading - heading), clip.rotations["hips"])}
    for role in (x for x in _ROLES[1:] if not any(finger in x for finger in FINGERS)):
        turned[role] = quat.multiply(turned[BIPED.parents[role] or role], clip.rotations[role])

    ankles, knees = (np.stack([places[side + joint] for side in SIDES], 1) for joint in ("Foot", "LowerLeg"))
    upright = vec.unit(places["neck"])[1]
    settled = (speeds["hips"] < _STILL) & (np.maximum(speeds["leftFoot"], speeds["rightFoot"]) < _PLANTED)
    # Lengths are metres from the hip joints. Both legs are nearly straight; or the thighs are level and the feet ahead.
    standing = (ankles[1] < -0.76).all(0) & (upright > 0.96) & (np.hypot(*np.diff(ankles[::2], axis=1)[:, 0]) < 0.48)
    seated = (np.abs(knees[1]) < 0.2).all(0) & (ankles[1].min(0) < -0.33) & (ankles[2].mean(0) > 0.2) & (upright > 0.75)
    actors = np.unique([x.actor for x in takes], return_inverse=True)[1]
    fingers = np.array(["leftMiddleIntermediate" in x.clip.rotations for x in takes])
    return Frames(
        take,
        actors[take],
        follows,
        fingers[take],
        clip.rotations,
        turned,
        places,
        speeds,
        standing & settled,
        seated & settled,
    )

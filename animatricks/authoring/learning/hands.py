"""The hand's synergies: how the joints of each digit move together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from animatricks.animation.grasping import HAND_FIT, angles_of
from animatricks.authoring.learning.takes import Take
from animatricks.core.maths import Array, quat
from animatricks.core.model.body import FINGERS, SIDES
from animatricks.core.model.fit import Fit

_EVERY = 6  # frames
_CAPTURED = np.radians(2.0)  # a hand whose fingers all vary by less was posed once, not captured


def _angles(take: Take, side: str) -> Array | None:
    """(3 angles, 5 digits, N), if the take has captured this hand."""
    roles = [[side + name + bones[joint] for name, bones in FINGERS.items()] for joint in range(3)]
    if not all(role in take.clip.rotations for row in roles for role in row):
        return None
    rotations = np.array([[take.clip.rotations[role][:, ::_EVERY] for role in row] for row in roles])
    angles = angles_of(side, quat.to_rotvec(np.moveaxis(rotations, 2, 0)))
    return angles if angles.std(2).max() > _CAPTURED else None


def fit_hands(takes: Sequence[Take]) -> dict[str, Fit]:
    """`covariance` (5 digits, 3, 3) is of each digit's angles in radians, with the thumb first."""
    by_actor, used = defaultdict[str, list[Array]](list), set[str]()
    for take in takes:
        for side in SIDES:
            if (angles := _angles(take, side)) is not None:
                by_actor[take.actor].append(angles)
                used.add(take.name)
    if not used:
        return {}
    actors = [np.concatenate(own, 2).swapaxes(0, 1) for own in by_actor.values()]
    covariance = np.mean([[np.cov(digit) for digit in actor] for actor in actors], 0)
    return {HAND_FIT: Fit({"covariance": covariance}, len(used), {"digits": tuple(FINGERS)})}

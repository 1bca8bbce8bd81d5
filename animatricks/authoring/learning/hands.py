"""The hand: how the joints of each digit move together, and its shape when it hangs free."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from animatricks.animation.clips import HAND_ROLES, RELAXED_FIT
from animatricks.animation.grasping import HAND_FIT, angles_of
from animatricks.animation.timeline import ARM
from animatricks.authoring.learning.statistics import actor_weights, largest_positive, principal_components
from animatricks.authoring.learning.takes import Take
from animatricks.core.maths import Array, quat
from animatricks.core.model.body import FINGERS, SIDES, SIGN
from animatricks.core.model.fit import Fit

_EVERY = 6  # frames
_CAPTURED = np.radians(2.0)  # a hand whose fingers all vary by less was posed once, not captured
_HANGING = np.cos(np.radians(30))  # of the upper arm and the forearm, from straight down the chest
_LEAST_FRAMES = 3  # of those looked at, in which an arm must hang
_ODD = 2.0  # times the median distance from the usual hand, beyond which one is a fist or holds something
_HANDS_A_COMPONENT, _MOST_COMPONENTS = 6, 5


def _angles(take: Take, side: str) -> Array | None:
    """(3 angles, 5 digits, N), if the take has captured this hand."""
    roles = [[side + name + bones[joint] for name, bones in FINGERS.items()] for joint in range(3)]
    if not all(role in take.clip.rotations for row in roles for role in row):
        return None
    rotations = np.array([[take.clip.rotations[role][:, ::_EVERY] for role in row] for row in roles])
    angles = angles_of(side, quat.to_rotvec(np.moveaxis(rotations, 2, 0)))
    return angles if angles.std(2).max() > _CAPTURED else None


def _hanging_hand(take: Take, side: str) -> Array | None:
    """Median rotation vectors (3, 16) while the arm hangs, as for a right hand."""
    if not take.clip.rotations.keys() >= {*ARM[side], *HAND_ROLES[side]}:
        return None
    clavicle, upper, lower = (take.clip.rotations[role][:, ::_EVERY] for role in ARM[side][:3])
    bones = quat.multiply(clavicle, upper), quat.multiply(clavicle, upper, lower)
    hangs = np.all([quat.rotate(bone, (SIGN[side], 0.0, 0.0))[1] < -_HANGING for bone in bones], 0)
    if hangs.sum() < _LEAST_FRAMES:
        return None
    rotations = np.stack([take.clip.rotations[role][:, ::_EVERY][:, hangs] for role in HAND_ROLES[side]], 1)
    return np.asarray(np.median(quat.to_rotvec(rotations if side == "right" else quat.mirror(rotations)), -1))


def fit_hands(takes: Sequence[Take]) -> dict[str, Fit]:
    return _fit_synergies(takes) | _fit_relaxed(takes)


def _fit_relaxed(takes: Sequence[Take]) -> dict[str, Fit]:
    found = [(take, hand) for take in takes for side in SIDES if (hand := _hanging_hand(take, side)) is not None]
    if len(found) < _HANDS_A_COMPONENT:
        return {}
    hands = np.array([hand.ravel() for _, hand in found], float)
    distances = np.linalg.norm(hands - actor_weights([take.actor for take, _ in found]) @ hands, axis=1)
    usual = distances <= _ODD * np.median(distances)
    hands, used = hands[usual], [take for (take, _), keep in zip(found, usual) if keep]
    weights = actor_weights([take.actor for take in used])
    mean, count = weights @ hands, int(np.clip(len(hands) // _HANDS_A_COMPONENT, 1, _MOST_COMPONENTS))
    components = largest_positive(principal_components(hands - mean, weights, count))
    figures = {"mean": mean.reshape(3, -1), "components": components.reshape(count, 3, -1)}
    return {RELAXED_FIT: Fit(figures, len({take.name for take in used}))}


def _fit_synergies(takes: Sequence[Take]) -> dict[str, Fit]:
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

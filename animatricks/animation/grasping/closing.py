"""The angles at which each digit lies on a thing, by a search from the grip's own pose."""

from __future__ import annotations

from functools import lru_cache
from itertools import product

import numpy as np

from animatricks.animation.grasping.digits import LEAST, MOST, angles_of, digits_of, turns_of
from animatricks.animation.grasping.distance_field import Surface
from animatricks.animation.grasping.profiles import CLOSING
from animatricks.animation.grasping.synergies import Synergies
from animatricks.animation.ik import compose, from_palm, handle_to_hand
from animatricks.core.maths import Array, Quat, Vec3, quat, vec
from animatricks.core.model.body import Body

# Shares of each angle's range, and then steps from the best so far.
_COARSE = np.array(list(product(*(np.linspace(0, 1, count) for count in (6, 5, 4)))), np.float32).T[:, None]
_FINE = np.array(list(product((0, -1, 1), repeat=3)), np.float32).T[:, None]
# How much each sphere (7, digits, 1) counts. The ball of the thumb is soft, and lies in the palm.
_FIRMNESS = np.ones((7, 5, 1), np.float32)
_FIRMNESS[:2, 0] = 0.1


@lru_cache(maxsize=1024)
def closed_on(
    body: Body,
    side: str,
    synergies: Synergies,
    surface: Surface,
    palm: tuple[Vec3, Quat],
    pose: tuple[float, ...],
    is_resting: bool,
) -> Array:
    """Rotation vectors (3, joints, digits, 1), for a palm in the thing's space. `pose` is the grip's own, flattened.

    No digit goes under a thing that `is_resting` on something.
    """
    digits, own = digits_of(body, side), np.array(pose, np.float32).reshape(3, 3, 5, 1)
    field = surface.field_near(np.array(palm[0]))
    to_wrist = from_palm(body, side, body.joints[f"{side}Hand"]), handle_to_hand(side)
    wrist = compose((vec.column(palm[0]), vec.unit(vec.column(palm[1]))), to_wrist)
    start, touching = angles_of(side, own), vec.column(CLOSING.touching)[..., None]
    least, most = np.minimum(LEAST[..., None] - start, 0), np.maximum(MOST[..., None] - start, 0)

    def costs(changes: Array) -> Array:
        joints = digits.chained(wrist, quat.from_rotvec(own + turns_of(side, changes)))
        spheres = digits.spheres(joints)
        gaps = field.at(spheres) / digits.radii - 1
        sunk = np.minimum(gaps, (spheres[1] - surface.bounds[0][1]) / digits.radii - 1) if is_resting else gaps
        contact = CLOSING.sinking * sunk.clip(None, 0) ** 2 + touching * gaps.clip(0, CLOSING.out_of_reach)
        by_digit = changes.swapaxes(0, 1)
        strayed = (by_digit * (synergies.precision @ by_digit)).sum(1)
        return np.asarray((_FIRMNESS * contact).sum(0) + CLOSING.straying * strayed)

    def cheapest(tried: Array) -> Array:
        return np.take_along_axis(tried, costs(tried.astype(np.float32)).argmin(1)[None, :, None], 2)

    best = cheapest(np.concatenate([np.zeros((3, 5, 1)), least + (most - least) * _COARSE], 2))
    for step in np.radians(CLOSING.steps):
        best = cheapest(np.clip(best + step * _FINE, least, most))
    return np.asarray(own + turns_of(side, best))

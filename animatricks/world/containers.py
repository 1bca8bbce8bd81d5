"""Compartments: where things lie inside an object, and what must stay off its lid."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animatricks.animation.ik import relative
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, Vec3, vec
from animatricks.library import Compartment
from animatricks.world.joints import owner_of, part_key, part_named
from animatricks.world.surfaces import find_free_spot
from animatricks.world.things import World

_RESTING = 0.03  # metres between a lid and what stands on it


def compartments_of(world: World, container: str) -> dict[str, tuple[str, tuple[Compartment, ...]]]:
    """By the key of the joint that closes them, or the container's if none does: what they are part of, and they."""
    key, spec = container.lower(), world.thing(container).spec
    found = {}
    for joint in (None, *spec.joints):
        part = part_key(key, joint) if joint else key
        if joint and (own := world.things[part].spec.inside):
            found[part] = part, own
        elif floors := tuple(each for each in spec.inside if each.behind == joint):
            found[part] = key, floors
    return found


def spot_in(world: World, name: str, support: str, floors: Sequence[Compartment], across: bool = False) -> Vec3:
    """A place for a thing on one of some floors. The middle leaves the most room for a hand."""
    middles = world.point_on(support, np.array([each.at for each in floors]).T)

    def effort(places: Array) -> Array:
        return np.asarray(vec.length(places[:, None] - middles[..., None]).min(0).clip(0, 1))

    return find_free_spot(world, name, support, effort, (), across, floors)[0]


def check_uncovered(world: World, name: str) -> None:
    """Refuses a lid that something stands on."""
    key, part = part_named(world, name)
    if not part.is_hinged or world.joint_value(key):
        return
    for other, place in world.places.items():
        if place.support == owner_of(world, key) and not world.things[other].part and other not in world.carried:
            at = relative(world.frame(key), world.frame(other))[0][:, 0]
            if np.array_equal(at.clip(*part.slab)[::2], at[::2]) and abs(at[1] - part.slab[1, 1]) < _RESTING:
                cause = f"{world.things[other].name} stands on {world.things[key].name}"
                raise NoPlanError(cause, "Have it put somewhere else first.")

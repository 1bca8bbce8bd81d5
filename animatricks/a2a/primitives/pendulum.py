"""Swinging a part that hangs from a hinge."""

from __future__ import annotations

import math

import numpy as np

from animatricks.a2a.primitives.common import TABLE, positive, world_of
from animatricks.animation.anims import Anim, CharacterState, PlaceObject, Seq
from animatricks.core.errors import InputError
from animatricks.core.model.gait import GRAVITY
from animatricks.world import joint_place, part_key, part_named, slot_for

_SHORTEST = 0.6  # metres; a seat that is nearer its hinge, as a rocking chair is, swings as if it hung this far below
_ABOVE_SEAT = 0.2  # metres to a sitter's centre of mass


@TABLE.add(names={"thing": "object"})
def pendulum(state: CharacterState, thing: str, use: str, degrees: float, seconds: float) -> Anim:
    """Swings the hinge that a slot is on, at its natural pace and within its range, from rest to rest."""
    world = world_of(state)
    slot = slot_for(world, state, thing, use).spec
    if slot.joint is None or not part_named(world, key := part_key(thing, slot.joint))[1].is_hinged:
        raise InputError(f"{world.thing(thing).name} does not swing", "Give its slot a `joint` that is a hinge.")
    part = part_named(world, key)[1]
    length = max(part.joint.at[1] - slot.at[1] - _ABOVE_SEAT, _SHORTEST)
    count = max(round(positive(seconds, "time") / (math.pi * math.sqrt(length / GRAVITY))), 2)
    beats = np.arange(1, count + 1)
    sizes = np.minimum(np.minimum(beats, count - beats) / 2.5, 1)  # it takes a few beats to build up and to die down
    angles = (math.radians(degrees) * sizes * (-1.0) ** beats).clip(*part.limits).tolist()
    return Seq(tuple(PlaceObject(key, joint_place(world, key, x, seconds / count), takes_time=True) for x in angles))

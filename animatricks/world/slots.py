"""Objects' slots where they are in the world, and which of them is a character's own."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.animation.ik import Frame, compose
from animatricks.core.errors import InputError, unknown_name
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.library.objects import Slot
from animatricks.world.joints import part_key
from animatricks.world.state import World
from animatricks.world.things import flat, heading_of


@dataclass(frozen=True, eq=False)
class PlacedSlot:
    """One person's place on a thing. A slot that is a row gives several, named `NAME_1`, `NAME_2` and so on."""

    thing: str  # its key in the world
    name: str
    spec: Slot  # with its points moved to this place of the row
    frame: Frame  # takes the spec's points to the world

    def point(self, local: Vec3 | Array) -> Array:
        """Points of the spec's space, in the world, (3, N)."""
        return compose(self.frame, (np.reshape(local, (3, -1)), quat.identity(1)))[0]

    @cached_property
    def at(self) -> Vec3:
        return vec.as_tuple(self.point(self.spec.at))

    @property
    def heading(self) -> float:
        """Of whoever is on it."""
        return heading_of(self.frame[1]) + math.radians(self.spec.facing or 0.0)

    def contact(self, name: str) -> Vec3:
        if name.lower() not in self.spec.contacts:
            raise unknown_name(f"contact of {self.thing}'s slot {self.name}", name, self.spec.contacts)
        return vec.as_tuple(self.point(self.spec.contacts[name.lower()]))


def slots_of(world: World, thing: str, use: str | None = None) -> list[PlacedSlot]:
    """For one use or for any, in the order that its type lists them."""
    own = ((name, slot) for name, slot in world.thing(thing).slots.items() if use in (None, slot.use))
    return [PlacedSlot(thing.lower(), name, slot, _frame(world, thing, slot.joint)) for name, slot in own]


def _frame(world: World, thing: str, joint: str | None) -> Frame:
    """A thing's own, or where one of its moving parts has taken that."""
    joints = world.thing(thing).spec.joints
    if joint is None or joint not in joints:
        return world.frame(thing)
    return compose(world.frame(part_key(thing, joint)), (-vec.column(joints[joint].at), quat.identity(1)))


def reserved_slot(world: World, thing: str, use: str | None = None) -> PlacedSlot | None:
    """The one that the character whose world this is has reserved there."""
    own = {name for name, each in world.holders(thing).items() if each.holder == world.actor}
    return next((slot for slot in slots_of(world, thing, use) if slot.name in own), None) if own else None


def slot_for(world: World, state: CharacterState, thing: str, use: str) -> PlacedSlot:
    """The slot that this character has reserved, or else the nearest free one. `use` may also be a slot's name."""
    use = use.lower()
    slots = slots_of(world, thing, use) or [slot for slot in slots_of(world, thing) if slot.name == use]
    if not slots:
        cause = f"{world.thing(thing).name} has no slot to {use}"
        raise InputError(cause, f"Choose something that has, or give its type a slot with `use: {use}`.")
    if len(slots) == 1:
        return slots[0]
    taken, here = world.holders(thing), flat(state.root[0])
    return reserved_slot(world, thing, use) or min(slots, key=lambda x: (x.name in taken, math.dist(flat(x.at), here)))

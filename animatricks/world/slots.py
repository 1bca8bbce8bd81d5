"""Objects' slots where they are in the world, and which of them is a character's own."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.animation.ik import Frame, compose
from animatricks.core.errors import InputError, unknown_name
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.library import Slot
from animatricks.world.things import World, flat, heading_of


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

    @property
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


def _places_of(name: str, slot: Slot) -> dict[str, Slot]:
    if not slot.row or slot.capacity == 1:
        return {name: slot}
    places = {}
    for index in range(slot.capacity):
        aside = slot.row * ((index + 0.5) / slot.capacity - 0.5)
        shift = vec.turn((aside, 0.0, 0.0), math.radians(slot.facing or 0.0))
        changes = {
            "at": vec.as_tuple(shift + slot.at),
            "contacts": {key: vec.as_tuple(shift + point) for key, point in slot.contacts.items()},
            "capacity": 1,
            "width": slot.row / slot.capacity,
        }
        places[f"{name}_{index + 1}"] = slot.model_copy(update=changes)
    return places


def slots_of(world: World, thing: str, use: str | None = None) -> list[PlacedSlot]:
    """For one use or for any, in the order that its type lists them."""
    written = ((name, slot) for name, slot in world.thing(thing).spec.slots.items() if use in (None, slot.use))
    places = (place for name, slot in written for place in _places_of(name, slot).items())
    return [PlacedSlot(thing.lower(), name, slot, world.frame(thing)) for name, slot in places]


def slot_for(world: World, state: CharacterState, thing: str, use: str) -> PlacedSlot:
    """The slot that this character has, or would take. `use` may also be a slot's name."""
    use = use.lower()
    slots = slots_of(world, thing, use) or [slot for slot in slots_of(world, thing) if slot.name == use]
    if not slots:
        cause = f"{world.thing(thing).name} has no slot to {use}"
        raise InputError(cause, f"Choose something that has, or give its type a slot with `use: {use}`.")
    return min(slots, key=lambda slot: math.dist(flat(slot.at), flat(state.root[0])))

"""The slots of objects. Each primitive takes a use, such as "sit", and answers for this character's slot."""

from __future__ import annotations

from animatricks.a2a.primitives.common import TABLE, facing, world_of
from animatricks.a2a.primitives.walking import way_through
from animatricks.animation.anims import CharacterState
from animatricks.animation.timeline import Point, Rotation
from animatricks.core.errors import InputError
from animatricks.library.objects import SIT
from animatricks.world import slot_for
from animatricks.world.seating import SEAT_CONTACTS, sitting, squeezed_parts
from animatricks.world.standing import stand_for_slot

_THING = {"thing": "object"}


@TABLE.add(names=_THING)
def offers(state: CharacterState, thing: str, use: str) -> bool:
    """Whether a thing has a slot for a use, such as "sit"."""
    return world_of(state).thing(thing).spec.offers(use.lower())


@TABLE.add(names=_THING)
def my_slot(state: CharacterState, thing: str, use: str) -> str:
    """The name of the slot that this character has there, or would take. The `slot_` primitives take it as a `use`."""
    return slot_for(world_of(state), state, thing, use).name


@TABLE.add(names=_THING)
def slot_point(state: CharacterState, thing: str, use: str, contact: str = "") -> Point:
    """That slot's `at`, or one of its `contacts`.
    A seat also has "hips", "hips_leaning", "feet" and "feet_seated", fitted to this body."""
    world = world_of(state)
    slot = slot_for(world, state, thing, use)
    if slot.spec.use == SIT and contact.lower() in SEAT_CONTACTS:
        return Point(getattr(sitting(world, state.body, slot), contact.lower()))
    return Point(slot.contact(contact) if contact else slot.at)


@TABLE.add(names=_THING)
def slot_has(state: CharacterState, thing: str, use: str, contact: str) -> bool:
    """Whether that slot has a contact of this name."""
    slot = slot_for(world_of(state), state, thing, use).spec
    return contact.lower() in (*slot.contacts, *(SEAT_CONTACTS if slot.use == SIT else ()))


@TABLE.add(names=_THING)
def slot_facing(state: CharacterState, thing: str, use: str) -> Rotation:
    """The way that someone on that slot faces."""
    return facing(slot_for(world_of(state), state, thing, use).heading)


@TABLE.add(names=_THING)
def slot_way_in(state: CharacterState, thing: str, use: str) -> Point:
    """Where this character stands to begin using that slot."""
    world = world_of(state)
    x, z = stand_for_slot(world, state, slot_for(world, state, thing, use)).position
    return Point((x, world.level_at((x, 0.0, z)), z))


@TABLE.add(names=_THING)
def slot_way_in_facing(state: CharacterState, thing: str, use: str) -> Rotation:
    """The heading at `slot_way_in`."""
    world = world_of(state)
    heading = stand_for_slot(world, state, slot_for(world, state, thing, use)).heading
    return facing(state.root[1] if heading is None else heading)


@TABLE.add()
def is_squeezed(state: CharacterState, points: list[Point]) -> bool:
    """Whether a path begins or ends in a gap, before a row of seats, that is too tight to stride along."""
    return squeezed_parts(world_of(state), state.body, way_through(state, points)) is not None


@TABLE.add()
def squeezed_part(state: CharacterState, points: list[Point], part: int) -> list[Point]:
    """One part of a path that `is_squeezed`: 1, out of the gap; 2, in the open; 3, into the gap."""
    if part not in (1, 2, 3):
        raise InputError(f"a path has no part {part}", "Ask for 1, 2 or 3.")
    way = way_through(state, points)
    parts = squeezed_parts(world_of(state), state.body, way) or [[way[0]], list(way), [way[-1]]]
    return [Point((x, 0.0, z)) for x, z in parts[part - 1]]

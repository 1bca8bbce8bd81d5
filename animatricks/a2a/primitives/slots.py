"""The slots of objects. Each primitive takes a use, such as "sit", and answers for this character's slot."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import NamedTuple

from animatricks.a2a.primitives.common import TABLE, facing, on_floor, world_of
from animatricks.a2a.primitives.walking import way_through
from animatricks.animation.anims import CharacterState
from animatricks.animation.timeline import Point, Rotation
from animatricks.core.errors import InputError
from animatricks.core.maths import Vec3, vec
from animatricks.library.objects import LIE, PUSH, SIT
from animatricks.world import World, slot_for
from animatricks.world.holding import occupants, pushing_place
from animatricks.world.resting import LEAN, RIDE, berth, lean, saddle
from animatricks.world.seating import SEAT_CONTACTS, sitting, squeezed_parts
from animatricks.world.standing import stand_for_slot

_THING = {"thing": "object"}
_WAY_IN = "way_in"


class _Contact(NamedTuple):
    at: Vec3
    heading: float  # of the body, while it is there


_Contacts = dict[str, _Contact]


def _seated(world: World, state: CharacterState, thing: str, use: str) -> _Contacts:
    slot = slot_for(world, state, thing, use)
    fitted = sitting(world, state.body, slot)
    return {name: _Contact(getattr(fitted, name), slot.heading) for name in SEAT_CONTACTS}


def _lying(world: World, state: CharacterState, thing: str, use: str) -> _Contacts:
    rests = berth(world, state, thing)
    found = {"hips" if name == "lie" else name: _Contact(rest.at, rest.heading) for name, rest in rests.items()}
    return {**found, "feet": _Contact(rests["edge"].feet, rests["edge"].heading)}


def _leaning(world: World, state: CharacterState, thing: str, use: str) -> _Contacts:
    rest = lean(world, state, thing)
    bearing = _Contact(rest.at, rest.heading)
    return {"weight": bearing, rest.part: bearing, "feet": _Contact(rest.feet, rest.heading)}


def _astride(world: World, state: CharacterState, thing: str, use: str) -> _Contacts:
    rest = saddle(world, state, thing)
    return {"feet": _Contact(rest.feet, rest.heading)}


def _pushing(world: World, state: CharacterState, thing: str, use: str) -> _Contacts:
    place = pushing_place(world, state, thing)
    (x, z), palm = place.stand, vec.as_tuple(place.palms[state.side])
    return {"feet": _Contact((x, 0.0, z), place.heading), "hand": _Contact(palm, place.heading)}


# By use, the contacts that are worked out for each body, and what does so.
_FITTED: dict[str, tuple[Collection[str], Callable[[World, CharacterState, str, str], _Contacts]]] = {
    SIT: (SEAT_CONTACTS, _seated),
    LIE: (("hips", "head", "inside", "edge", "feet"), _lying),
    LEAN: (("weight", "back", "forearms", "hands", "feet"), _leaning),
    RIDE: (("feet",), _astride),
    PUSH: (("feet", "hand"), _pushing),
}


def _fitted(state: CharacterState, thing: str, use: str, name: str) -> _Contact | None:
    """A thing needs no slot to be leant or lain on, so those uses are not looked for among its slots."""
    world = world_of(state)
    if name == _WAY_IN:
        stand = stand_for_slot(world, state, slot_for(world, state, thing, use))
        (x, z), heading = stand.position, state.root[1] if stand.heading is None else stand.heading
        return _Contact((x, world.level_at((x, 0.0, z)), z), heading)
    kind = use.lower() if use.lower() in _FITTED else slot_for(world, state, thing, use).spec.use
    if kind not in _FITTED or name not in _FITTED[kind][0]:
        return None
    return _FITTED[kind][1](world, state, thing, use).get(name)


def _contact(state: CharacterState, thing: str, use: str, name: str) -> _Contact:
    if fitted := _fitted(state, thing, use, name.lower()):
        return fitted
    slot = slot_for(world_of(state), state, thing, use)
    return _Contact(slot.contact(name) if name else slot.at, slot.heading)


@TABLE.add(names=_THING)
def offers(state: CharacterState, thing: str, use: str) -> bool:
    """Whether a thing has a slot for a use, such as "sit"."""
    return world_of(state).thing(thing).spec.offers(use.lower())


@TABLE.add(names=_THING)
def is_occupied(state: CharacterState, thing: str) -> bool:
    """Whether someone else sits, lies or leans on a thing."""
    return bool(occupants(world_of(state), thing))


@TABLE.add(names=_THING)
def my_slot(state: CharacterState, thing: str, use: str) -> str:
    """The name of the slot that this character has there, or would take. The `slot_` primitives take it as a `use`."""
    return slot_for(world_of(state), state, thing, use).name


@TABLE.add(names=_THING)
def slot_point(state: CharacterState, thing: str, use: str, contact: str = "") -> Point:
    """That slot's `at`, one of its `contacts`, or a [fitted contact](#fitted-contacts)."""
    return Point(_contact(state, thing, use, contact).at)


@TABLE.add(names=_THING)
def slot_facing(state: CharacterState, thing: str, use: str, contact: str = "") -> Rotation:
    """The way that someone faces on that slot, or at one of its contacts."""
    return facing(_contact(state, thing, use, contact).heading)


@TABLE.add(names=_THING)
def slot_has(state: CharacterState, thing: str, use: str, contact: str) -> bool:
    """Whether that slot has a contact of this name."""
    world, name = world_of(state), contact.lower()
    if _fitted(state, thing, use, name):
        return True
    is_slotless = use.lower() in (LIE, LEAN) and not offers(state, thing, use)
    return not is_slotless and name in slot_for(world, state, thing, use).spec.contacts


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
    return [on_floor(place) for place in parts[part - 1]]

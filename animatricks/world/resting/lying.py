"""Where a body lies on a bed or a long seat, and the edge that it sits on first.

A slot says roughly where. The rest is measured on the thing's shape and on the body, so any model will do.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.animation.contacts import PILLOW, STEEPEST_THIGH, Ground, thigh_fall
from animatricks.animation.timeline import LYING, SITTING
from animatricks.core.errors import InputError, NoPlanError
from animatricks.core.maths import Array, vec
from animatricks.core.model.body import Body
from animatricks.library.objects import LIE, SIT, ObjectType, Slot
from animatricks.world.people import APART
from animatricks.world.resting.rests import STEP, Rest, on_floor
from animatricks.world.slots import PlacedSlot, reserved_slot, slots_of
from animatricks.world.state import World
from animatricks.world.things import flat

_LONG_SEAT = 1.35  # metres of a row of seats that can be lain on
_EVEN = 0.07  # metres by which a top may be uneven
_FEET_AHEAD = 0.44  # legs from the hips of one who sits on an edge to its ankles, as in the stock clips
_ONTO_THE_FLOOR = (-0.3, 0.0, -0.52), math.radians(27)  # where the stock clip for sitting on it ends, in legs
_HEADREST, _ARM_ROOM = 0.16, 0.22  # metres that a head may be raised; arms beside a shoulder, from a backrest
_PERCH = 0.15, 0.2  # legs from the edge back to the hips, at the least and at the most
_THIGH_GIVE = 0.018  # metres by which a sloping thigh may press into the edge
_ONE_LIFT = 0.36, 0.46  # legs that the hips go in as the legs swing up: usually, and to save a shuffle
_EDGE_COST = 6.0  # metres of walking that a metre of shuffling across is worth
_HIGHEST = 1.25  # legs; a higher bed would have to be climbed
_WAITING = 5.0  # metres of walking that a side is worth where someone else stands


def _ground_of(world: World, thing: str) -> Ground:
    frame = world.frame(thing)
    return Ground(world.terrain, [(frame, world.thing(thing).boxes)], vec.as_tuple(frame[0]))


def _hips_of(state: CharacterState) -> Array:
    return np.asarray(state.frame("hips")[0][:, 0] if state.posture == SITTING else state.root[0])


def berth(world: World, state: CharacterState, thing: str) -> dict[str, Rest]:
    """The places "lie" and "head"; "edge", where one sits first; and "inside", as far in as the legs' swing goes."""
    name, slots = world.thing(thing).name, slots_of(world, thing, LIE) or _along_a_seat(world, thing)
    if not slots:
        raise InputError(f"{name} is nothing to lie on", "Choose a bed, or give its type a slot with `use: lie`.")
    free = [own] if (own := reserved_slot(world, thing, LIE)) else slots
    if state.support == thing.lower() and state.posture in (LYING, "long-sitting"):
        alike = [slot for slot in slots if math.cos(slot.heading - state.root[1]) > 0] or slots
        free = [min(alike, key=lambda slot: math.dist(flat(slot.at), flat(state.root[0])))]
    elif not own:
        others = (x.track.last for x in world.people.values() if x.state and x.state.support == thing.lower())
        taken = [min(slots, key=lambda slot: math.dist(flat(slot.at), place)) for place in others]
        free = [slot for slot in slots if slot not in taken] or slots
    ways = [way for slot in free for way in _ways_onto(world, state, slot)]
    if not ways:
        remedy = "Leave half a metre of floor along a side that is no higher than a table and has no rail."
        raise NoPlanError(f"there is no side from which to get onto {name}", remedy)
    return min(ways, key=lambda way: way[0])[1]


def is_long_seat(spec: ObjectType) -> bool:
    return any(slot.row >= _LONG_SEAT for slot in spec.slots_for(SIT))


def _along_a_seat(world: World, thing: str) -> list[PlacedSlot]:
    """A sofa or a bench needs no slot to be lain on, with the head at either end."""
    if not is_long_seat(spec := world.thing(thing).spec):
        return []
    row, found = max(spec.slots_for(SIT), key=lambda slot: slot.row), []
    for turn in (-90.0, 90.0):
        facing = (row.facing or 0.0) + turn
        head = vec.as_tuple(row.at - vec.turn((0.0, 0.0, row.row / 2 - 0.15), math.radians(facing)))
        slot = Slot.model_construct(use=LIE, at=row.at, facing=facing, contacts={"head": head})
        found.append(PlacedSlot(thing.lower(), LIE, slot, world.frame(thing)))
    return found


def _lying_place(ground: Ground, body: Body, slot: PlacedSlot) -> tuple[Array, float]:
    """Under the hip joints, (3,): with the head on the slot's `head`, and clear of a headboard or a backrest."""
    hips, along, across = np.array(slot.at), *(vec.turn(axis, slot.heading) for axis in (vec.Z, vec.X))
    to_skull, to_crown = (body.marks[mark][1] - body.joints["leftUpperLeg"][1] for mark in ("leftEar", "crown"))
    tops = ground.under(hips[:, None] + np.outer(along, np.linspace(-0.3, 0.7, 11)), hips[1] + PILLOW)
    hips[1] = np.median(tops) if np.median(tops) > ground.floor(hips[:, None])[0] else hips[1]
    if "head" in slot.spec.contacts:
        hips += along * (np.subtract(slot.contact("head"), hips) @ along + to_skull)

    def lacking(way: Array, room: float, low: float, high: float) -> float:
        """Of so many metres that way, in which the top should stay between these heights from its level."""
        distances = np.arange(0, room, STEP)
        rises = ground.rise(hips[:, None] + np.outer(way, distances), hips[1])
        return room - float(distances[(rises < low) | (rises > high)].min(initial=room))

    hips += along * lacking(-along, to_crown + _EVEN / 2, -PILLOW, _HEADREST)
    for way in (across, -across):
        hips -= way * lacking(way, body.joints["leftUpperArm"][0] + _ARM_ROOM * body.arm, -math.inf, _EVEN)
        hips += way * lacking(-way, 0.9 * body.marks["leftHip"][0], -PILLOW, math.inf)
    return hips, to_skull


def _ways_onto(world: World, state: CharacterState, slot: PlacedSlot) -> Iterator[tuple[float, dict[str, Rest]]]:
    """From each side that is open, with its cost in metres."""
    body, ground = state.body, _ground_of(world, slot.thing)
    hips, to_skull = _lying_place(ground, body, slot)
    height, floor = hips[1] - world.level_at(hips), world.floor(without=(slot.thing,), people=False)
    if height < _EVEN:
        heading = slot.heading - _ONTO_THE_FLOOR[1]
        feet = on_floor(world, hips - vec.turn(_ONTO_THE_FLOOR[0], heading) * body.leg)
        lying = Rest(vec.as_tuple(hips), slot.heading, feet)
        yield 0.0, {LIE: lying, "head": lying, "inside": lying, "edge": replace(lying, heading=heading)}
        return
    fall = thigh_fall(body, height)
    perch = float(np.clip(_THIGH_GIVE / max(fall, 1e-3), *np.multiply(_PERCH, body.leg)))
    perch = _PERCH[1] * body.leg if fall > STEEPEST_THIGH else perch
    for heading in (slot.heading - math.pi / 2, slot.heading + math.pi / 2) if height < _HIGHEST * body.leg else ():
        out, distances = vec.turn(vec.Z, heading), np.arange(0, 3.0, STEP)
        rises = ground.rise(hips[:, None] + np.outer(out, distances), hips[1])
        beyond = int((rises < min(_EVEN, height / 2) - height).argmax())
        if rises[: beyond + 1].max() > 2 * _EVEN:
            continue
        edge = hips + out * (distances[beyond] - STEP / 2 - perch)
        feet, shuffle = edge + out * _FEET_AHEAD * body.leg, float((edge - hips) @ out)
        if floor.clearance((feet + out * 0.1 * body.leg)[::2, None])[0] < 0.2 * body.leg:
            continue
        places = {
            LIE: (hips, slot.heading),
            "head": (hips - vec.turn(vec.Z, slot.heading) * to_skull, slot.heading),
            "inside": (
                hips + out * (shuffle - _ONE_LIFT[0] * body.leg) * (shuffle > _ONE_LIFT[1] * body.leg),
                slot.heading,
            ),
            "edge": (edge, heading),
        }
        cost = math.dist(flat(_hips_of(state)), flat(feet)) + _EDGE_COST * shuffle
        if not state.support:
            cost += sum(_WAITING for each in world.people.values() if math.dist(each.track.last, flat(feet)) < APART)
            ways_in = (flat(slot.point((x, 0.0, z))) for x, z in slot.spec.ways_in)
            cost += _EDGE_COST * min((math.dist(way, flat(feet)) for way in ways_in), default=0.0)
        standing = on_floor(world, feet)
        yield cost, {name: Rest(vec.as_tuple(at), facing, standing) for name, (at, facing) in places.items()}

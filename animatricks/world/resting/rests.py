"""Where a body lies on a bed, sits on its edge, leans on something, or finds room on the floor.

A slot says roughly where. The rest is measured on the thing's shape and on the body, so any model will do.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.anims import CharacterState, plan_assist
from animatricks.animation.contacts import PILLOW, STEEPEST_THIGH, Ground, shoulder_rise, thigh_fall
from animatricks.animation.ik import relative
from animatricks.animation.timeline import LYING, SITTING
from animatricks.core.errors import InputError, NoPlanError
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import Body
from animatricks.library.objects import LIE, SIT, ObjectType, Slot
from animatricks.world.people import APART
from animatricks.world.slots import PlacedSlot, reserved_slot, slots_of
from animatricks.world.standing import best_stand
from animatricks.world.state import World
from animatricks.world.things import flat, heading_of

LEAN = "lean"
_LONG_SEAT = 1.35  # metres of a row of seats that can be lain on
_STEP, _EVEN = 0.02, 0.07  # metres: between the places that are measured, and by which a top may be uneven
_FEET_AHEAD = 0.44  # legs from the hips of one who sits on an edge to its ankles, as in the stock clips
_ONTO_THE_FLOOR = (-0.3, 0.0, -0.52), math.radians(27)  # where the stock clip for sitting on it ends, in legs
_HEADREST, _ARM_ROOM = 0.16, 0.22  # metres that a head may be raised; arms beside a shoulder, from a backrest
_PERCH = 0.15, 0.2  # legs from the edge back to the hips, at the least and at the most
_THIGH_GIVE = 0.018  # metres by which a sloping thigh may press into the edge
_ONE_LIFT = 0.36, 0.46  # legs that the hips go in as the legs swing up: usually, and to save a shuffle
_EDGE_COST = 6.0  # metres of walking that a metre of shuffling across is worth
_HIGHEST = 1.25  # legs; a higher bed would have to be climbed
_STOOPS = {"forearms": np.radians((14, 60)), "hands": np.radians((12, 62))}  # of the trunk, leaning on a top
_SHOULDERS_OVER = {"forearms": 0.0, "hands": 0.06}  # legs in from the edge
_OFF_THE_WALL = 0.17  # legs by which the hips go back to it, as in the stock clip
_SHIFTS = np.r_[0.0, 0.15, 0.3, 0.5, 0.75, 1.0, 1.4, 1.9, 2.5, 3.2]  # metres that one may go to find room
_LIMB, _OFF_PEOPLE, _CELL = 0.085, 0.3, 0.08  # metres: round a joint, from it to another's middle, between joints
_TURN_COST = 0.25  # metres that a radian is worth
_BEHIND, _EASY = 0.15, 1.13  # legs behind or beside the hips; arms from a shoulder to what its hand can take


@dataclass(frozen=True)
class Rest:
    """A place on a thing, the way that one faces there, and the floor where one stands to take it."""

    at: Vec3
    heading: float
    feet: Vec3
    part: str = "back"  # that bears on it: "back", "forearms" or "hands"


def _ground_of(world: World, thing: str) -> Ground:
    frame = world.frame(thing)
    return Ground(world.terrain, [(frame, world.thing(thing).boxes)], vec.as_tuple(frame[0]))


def _on_floor(world: World, position: Array) -> Vec3:
    x, y, z = vec.as_tuple(position)
    return x, world.level_at((x, y, z)), z


def _trunk(body: Body) -> float:
    return body.joints["leftUpperArm"][1] - body.joints["leftUpperLeg"][1]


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
        distances = np.arange(0, room, _STEP)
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
        feet = _on_floor(world, hips - vec.turn(_ONTO_THE_FLOOR[0], heading) * body.leg)
        lying = Rest(vec.as_tuple(hips), slot.heading, feet)
        yield 0.0, {LIE: lying, "head": lying, "inside": lying, "edge": replace(lying, heading=heading)}
        return
    fall = thigh_fall(body, height)
    perch = float(np.clip(_THIGH_GIVE / max(fall, 1e-3), *np.multiply(_PERCH, body.leg)))
    perch = _PERCH[1] * body.leg if fall > STEEPEST_THIGH else perch
    for heading in (slot.heading - math.pi / 2, slot.heading + math.pi / 2) if height < _HIGHEST * body.leg else ():
        out, distances = vec.turn(vec.Z, heading), np.arange(0, 3.0, _STEP)
        rises = ground.rise(hips[:, None] + np.outer(out, distances), hips[1])
        beyond = int((rises < min(_EVEN, height / 2) - height).argmax())
        if rises[: beyond + 1].max() > 2 * _EVEN:
            continue
        edge = hips + out * (distances[beyond] - _STEP / 2 - perch)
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
            cost += sum(5.0 for each in world.people.values() if math.dist(each.track.last, flat(feet)) < APART)
            ways_in = (flat(slot.point((x, 0.0, z))) for x, z in slot.spec.ways_in)
            cost += _EDGE_COST * min((math.dist(way, flat(feet)) for way in ways_in), default=0.0)
        standing = _on_floor(world, feet)
        yield cost, {name: Rest(vec.as_tuple(at), facing, standing) for name, (at, facing) in places.items()}


def lean(world: World, state: CharacterState, thing: str) -> Rest:
    """At a slot to lean on, or failing that at the nearest flat side."""
    slots, name = slots_of(world, thing, LEAN), world.thing(thing).name
    rests = list(_leans(world, state.body, thing, slots))
    if not rests:
        raise NoPlanError(f"{name} is too low or too narrow to lean on", "Choose a table, a counter or a wall.")
    places = np.array([flat(rest.feet) for rest in rests]).T
    cost = vec.length(places - np.array(flat(state.root[0]))[:, None])
    if cost.min() < _STEP or state.support == thing.lower():
        return rests[cost.argmin()]
    clutter = [place.position for place in world.places.values() if place.support == thing.lower()]
    has_top = any(rest.part != "back" for rest in rests)
    for index, rest in enumerate(rests):
        cost[index] += 20 * min((math.dist(flat(rest.at), flat(slot.at)) for slot in slots), default=0.0)
        cost[index] += 2.0 * (has_top and rest.part == "back") + 2.0 * any(
            math.dist(rest.at, x) < 0.45 for x in clutter
        )
    # Whoever leans stands nearer than a walker may come, so the room is judged a step out.
    places += 0.2 * vec.unit(places - np.array([flat(rest.at) for rest in rests]).T)
    headings = np.array([rest.heading for rest in rests])
    chosen = best_stand(world, state, places, headings, cost, name).position
    return rests[vec.length(places - np.array(chosen)[:, None]).argmin()]


def _leans(world: World, body: Body, thing: str, slots: list[PlacedSlot]) -> Iterator[Rest]:
    frame, boxes = world.frame(thing), world.thing(thing).boxes
    base = float(frame[0][1, 0]) - world.level_at(frame[0][:, 0])
    hip, half = body.joints["leftUpperLeg"][1], 1.5 * body.joints["leftUpperArm"][0]
    for turn in np.arange(4) * math.pi / 2:  # each side in turn is +Z
        low, high = np.sort([vec.turn(corner, -turn) for corner in boxes], 0)
        out = heading_of(frame[1]) + turn
        own = [vec.turn(relative(frame, (vec.column(x.at), quat.identity(1)))[0], -turn)[0, 0] for x in slots]
        left, right = low[0].min(), high[0].max()
        inset = min(half, (right - left) / 2)
        for x in (*own, *np.linspace(left + inset, right - inset, 1 + 2 * int((right - left - 2 * inset) / 0.3))):
            solid = (
                (low[0] < x + half)
                & (high[0] > x - half)
                & (low[1] + base < body.height)
                & (high[1] + base > 0.6 * hip)
            )
            if not solid.any() or right - left < half:
                continue
            face = high[2, solid].max()
            top = high[1, solid & (high[2] > face - 0.4 * body.leg)].max() + base
            faces_out = any(x.spec.facing is not None and math.cos(x.heading - out) > 0.7 for x in slots)
            if (stance := _stance(body, math.inf if faces_out and top > 0.8 * hip else top)) is None:
                continue
            part, distance = stance
            at, feet = (world.point_on(thing, vec.turn((x, top - base, face + each), turn)) for each in (0, distance))
            if part == "back":
                yield Rest(_on_floor(world, at), out, _on_floor(world, feet))
            else:
                yield Rest(vec.as_tuple(at), out + math.pi, _on_floor(world, feet), part)


def _stance(body: Body, top: float) -> tuple[str, float] | None:
    """What bears on something so high, and the metres from its face to the ankles. None if it is too low."""
    hip, trunk = body.joints["leftUpperLeg"][1] - 0.02 * body.leg, _trunk(body)
    for part, (least, most) in _STOOPS.items():
        stoop = math.acos(np.clip((top + shoulder_rise(body, part) - hip) / trunk, -1, 1))
        if part == "forearms" and stoop < least:
            return "back", _OFF_THE_WALL * body.leg - body.marks["back"][2]
        if stoop <= most:
            distance = trunk * math.sin(stoop) - (0.06 + _SHOULDERS_OVER[part]) * body.leg
            return part, max(distance, body.marks["leftToeTip"][2] + 0.03, body.marks["belly"][2] + 0.08)
    return None


def has_room_for(world: World, state: CharacterState, joints: Array) -> bool:
    return bool(_lacking_room(world, state, joints, np.zeros((3, 1)), 0.0)[0] < _STEP)


def _lacking_room(world: World, state: CharacterState, joints: Array, shifts: Array, turn: float) -> Array:
    """Metres (N,) by which joints (3, P) come too near things or people, turned about the root and shifted (3, N)."""
    root = vec.column(state.root[0])
    cells = np.unique(np.round((joints - root) / _CELL), axis=1) * _CELL
    cells[1] = np.maximum(cells[1], _LIMB)
    points = root[..., None] + vec.turn(cells, turn)[..., None] + shifts[:, None]
    every = points.reshape(3, -1)
    lacking = _LIMB - world.clearance(every, _LIMB)
    for person in (x for x in world.people.values() if not world.levels or x.track.is_level_with(state.root[0][1])):
        apart = vec.length(every[::2] - np.array(person.track.last)[:, None]) - person.track.bulk
        lacking = np.maximum(lacking, (_OFF_PEOPLE - apart) * (person.track.gone == math.inf))
    for name, thing in world.things.items():
        if thing.spec.portable and name not in world.carried and world.places[name].support is None:
            gaps = vec.length(every - world.middle_of(name)) - thing.radius / 2
            lacking = np.maximum(lacking, _LIMB - gaps)
    if world.barriers:
        lacking = np.maximum(lacking, _LIMB - world.floor(tuple(world.things), people=False).clearance(every[::2]))
    return np.asarray(lacking.reshape(points.shape[1:]).max(0))


def room_on_floor(world: World, state: CharacterState, joints: Array, headings: list[float]) -> Rest:
    """The nearest place, and one of these headings, at which joints (3, P) that go with the root touch nothing."""
    ways, far = (each.ravel() for each in np.meshgrid(np.arange(12) * math.tau / 12, _SHIFTS))
    shifts, count = far * vec.stack(np.sin(ways), 0.0, np.cos(ways)), len(headings)
    turns = curves.wrap_angle(np.array(headings) - state.root[1])
    lacking = np.concatenate([_lacking_room(world, state, joints, shifts, turn) for turn in turns])
    if not (fits := lacking < _STEP).any():
        raise NoPlanError("there is no room for that on the floor nearby", "Have it go somewhere more open first.")
    cost = np.where(fits, np.tile(far, count) + _TURN_COST * np.abs(turns).repeat(len(far)), np.inf)
    places = np.tile((vec.column(state.root[0]) + shifts)[::2], count)
    stand = best_stand(world, state, places, np.repeat(headings, len(far)), cost, "where it is")
    feet = _on_floor(world, np.array([stand.position[0], state.root[0][1], stand.position[1]]))
    return Rest(feet, stand.heading or 0.0, feet)


def is_within_reach(world: World, state: CharacterState, thing: str) -> bool:
    """By leaning, with the legs where they are. It must not be behind."""
    body, place = state.body, world.middle_of(thing)
    offset = vec.turn(place - state.frame("hips")[0], -state.root[1])
    if offset[2, 0] < -_BEHIND * body.leg or vec.length(offset)[0] > _trunk(body) + body.arm:
        return False
    side = (
        "left" if offset[0, 0] > _BEHIND * body.leg else "right" if offset[0, 0] < -_BEHIND * body.leg else state.side
    )
    rig = state.assisted(plan_assist(state, side, place, None))
    return bool(vec.length(place - rig.carried("upperChest", body.joints[f"{side}UpperArm"]))[0] < _EASY * body.arm)

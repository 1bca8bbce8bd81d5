"""Where a body leans on a table, a counter or a wall. It is measured on the thing's shape, so any model will do."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.animation.contacts import shoulder_rise
from animatricks.animation.ik import relative
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import quat, vec
from animatricks.core.model.body import Body
from animatricks.world.resting.rests import STEP, Rest, on_floor, trunk_length
from animatricks.world.slots import PlacedSlot, slots_of
from animatricks.world.standing import best_stand
from animatricks.world.state import World
from animatricks.world.things import flat, heading_of

LEAN = "lean"
_STOOPS = {"forearms": np.radians((14, 60)), "hands": np.radians((12, 62))}  # of the trunk, leaning on a top
_SHOULDERS_OVER = {"forearms": 0.0, "hands": 0.06}  # legs in from the edge
_OFF_THE_WALL = 0.17  # legs by which the hips go back to it, as in the stock clip
_STEP_OUT = 0.2  # metres behind the feet at which the room is judged, since a leaner stands nearer than a walker may
# Costs in metres of walking: for each metre from a slot, for a back where there is a top, and for things within reach.
_OFF_THE_SLOT, _BY_THE_BACK, _CLUTTERED = 20.0, 2.0, 2.0
_CLUTTER = 0.45  # metres
_ALONG_A_SIDE = 0.3  # metres between the places that are tried


def lean(world: World, state: CharacterState, thing: str) -> Rest:
    """At a slot to lean on, or failing that at the nearest flat side."""
    slots, name = slots_of(world, thing, LEAN), world.thing(thing).name
    rests = list(_leans(world, state.body, thing, slots))
    if not rests:
        raise NoPlanError(f"{name} is too low or too narrow to lean on", "Choose a table, a counter or a wall.")
    places = np.array([flat(rest.feet) for rest in rests]).T
    cost = vec.length(places - np.array(flat(state.root[0]))[:, None])
    if cost.min() < STEP or state.support == thing.lower():
        return rests[cost.argmin()]
    clutter = [world.places[name].position for name in world.places.on(thing.lower())]
    has_top = any(rest.part != "back" for rest in rests)
    for index, rest in enumerate(rests):
        cost[index] += _OFF_THE_SLOT * min((math.dist(flat(rest.at), flat(slot.at)) for slot in slots), default=0.0)
        is_cluttered = any(math.dist(rest.at, x) < _CLUTTER for x in clutter)
        cost[index] += _BY_THE_BACK * (has_top and rest.part == "back") + _CLUTTERED * is_cluttered
    places += _STEP_OUT * vec.unit(places - np.array([flat(rest.at) for rest in rests]).T)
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
        for x in (
            *own,
            *np.linspace(left + inset, right - inset, 1 + 2 * int((right - left - 2 * inset) / _ALONG_A_SIDE)),
        ):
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
                yield Rest(on_floor(world, at), out, on_floor(world, feet))
            else:
                yield Rest(vec.as_tuple(at), out + math.pi, on_floor(world, feet), part)


def _stance(body: Body, top: float) -> tuple[str, float] | None:
    """What bears on something so high, and the metres from its face to the ankles. None if it is too low."""
    hip, trunk = body.joints["leftUpperLeg"][1] - 0.02 * body.leg, trunk_length(body)
    for part, (least, most) in _STOOPS.items():
        stoop = math.acos(np.clip((top + shoulder_rise(body, part) - hip) / trunk, -1, 1))
        if part == "forearms" and stoop < least:
            return "back", _OFF_THE_WALL * body.leg - body.marks["back"][2]
        if stoop <= most:
            distance = trunk * math.sin(stoop) - (0.06 + _SHOULDERS_OVER[part]) * body.leg
            return part, max(distance, body.marks["leftToeTip"][2] + 0.03, body.marks["belly"][2] + 0.08)
    return None

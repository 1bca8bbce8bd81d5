"""Where to stand to use a thing, or to meet someone."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely

from animatricks.animation.anims import CharacterState
from animatricks.animation.timeline import SITTING
from animatricks.core.errors import NoPlanError, unknown_name
from animatricks.core.maths import Array, Vec2, curves, vec
from animatricks.core.model.body import QUADRUPED, Body
from animatricks.library.objects import HOLD, PUT, SIT, STAND, Slot
from animatricks.world.indexes import people_near
from animatricks.world.people import APART, bulk_of, girth
from animatricks.world.seating import handhold, is_tucked, pull_for, sitting
from animatricks.world.slots import PlacedSlot, reserved_slot, slot_for
from animatricks.world.standing.profiles import AT_SLOT, COSTS, IN_AREA, MEETING, REACHING
from animatricks.world.state import World
from animatricks.world.things import SPOT, flat, heading_of
from animatricks.world.walking import find_route

_TURNS = np.arange(48) * math.tau / 48
_TURNING_ROOM = np.array([0.16, 0.08, 0.0])  # metres to try, beyond where a sitter's feet go
_PASSING_ROOM = np.array([0.09, 0.06, 0.02])  # metres to try, from toes or belly to a seat that is drawn past them
_STEPS_BACK = np.array([0.1, 0.18, 0.26, 0.34])  # metres to try
_SWEPT = 0.04  # metres between the circles that are tried for it
CONVERSATION = 0.95  # metres between two who talk


@dataclass(frozen=True)
class Stand:
    position: Vec2
    heading: float | None  # None where any will do


def room_from_people(world: World, body: Body, places: Array) -> Array:
    """Metres (N,) from places (2, N) to the nearest place where another stays or is to, less the bulk of both.

    Anyone who is well out of the way may be left out.
    """
    near = people_near(world.company, places, COSTS.out_of_the_way + bulk_of(body)) if places.size else {}
    staying = [person.track for person in near.values() if person.track.gone == math.inf]
    staying += [track for track in world.reserved if track.is_level_with(world.focus)]
    gaps = vec.length(places[:, :, None] - np.reshape([x.last for x in staying], (-1, 2)).T[:, None])
    return np.asarray((gaps - [x.bulk for x in staying]).min(1, initial=np.inf) - bulk_of(body))


def best_stand(world: World, state: CharacterState, places: Array, headings: Array, cost: Array, what: str) -> Stand:
    """The cheapest of some places (2, N) that has room for the body and its feet, and a way to it.

    One where somebody stays is the last choice, and has to be waited for.
    """
    body, here = state.body, flat(state.root[0])
    front = max(body.marks[mark][2] for mark in ("leftToeTip", "belly") if mark in body.marks)
    floor, toes = world.floor(), places + front * np.array([np.sin(headings), np.cos(headings)])
    room = floor.clearance(places)
    lacking, wanted = ((girth(body) + metres - room).clip(0) for metres in (COSTS.room, COSTS.comfortable_room))
    cramped = lacking + COSTS.discomfort * wanted + (COSTS.toe_room - floor.clearance(toes)).clip(0)
    company = room_from_people(world, state.body, places)
    crowded, is_taken = (APART + COSTS.personal_room - company).clip(0), company < APART + COSTS.taken_room
    cost = cost + COSTS.cramped * cramped + COSTS.crowded * crowded + (COSTS.taken + world.impatience) * is_taken
    cost = np.where((room > COSTS.least_room * girth(body)) & world.is_on_level(places), cost, np.inf)
    refusal = NoPlanError(f"there is no room to stand by {what}", "Leave some free floor beside it.")
    for _ in range(COSTS.tries):
        best = int(cost.argmin())
        if not np.isfinite(cost[best]):
            break
        position = float(places[0, best]), float(places[1, best])
        try:
            find_route(world, body, here, position, alone=True)
            return Stand(position, float(headings[best]))
        except NoPlanError as error:
            is_near = vec.length(places - places[:, best, None]) < COSTS.unreachable
            refusal, cost = error, np.where(is_near, np.inf, cost)
    raise refusal


def _ring(centre: Array, radii: Array) -> tuple[Array, Array, Array]:
    """Places (2, N) round a point, the heading from each towards it, and their distances."""
    turns, distances = (grid.ravel() for grid in np.meshgrid(_TURNS, radii))
    return centre[::2] - distances * np.array([np.sin(turns), np.cos(turns)]), turns, distances


def _cramped_carrying(world: World, body: Body, places: Array, headings: Array, level: float) -> Array:
    """Metres (N,) by which a hand held before the belly would sweep into tall furniture as its owner turns away."""
    _, waist, belly = body.marks["belly"]
    radii = belly + REACHING.carrying * body.arm - _SWEPT * np.arange(5)[:, None, None]
    turns = headings + np.radians([-40, 0, 40])[:, None]
    hands = vec.stack(places[0] + radii * np.sin(turns), level + waist - 0.05, places[1] + radii * np.cos(turns))
    gaps = world.clearance(hands.reshape(3, -1)).reshape(hands.shape[1:]).min(1)
    return np.asarray(_SWEPT * (gaps < 0.01).sum(0))


def _obstructed(world: World, body: Body, middles: Array, target: Array) -> Array:
    """The cost (N,) of furniture in the way of either arm, from between the shoulders (3, N) to the target."""
    ahead = (target - middles) * vec.column((1, 0, 1))
    aside = vec.turn((REACHING.elbows * body.joints["leftUpperArm"][0], 0.0, 0.0), vec.heading_of(ahead))
    sides, shares = np.stack([middles - aside, middles + aside], 1), np.linspace(0.1, 0.92, 20)[:, None]
    lines = (target + vec.column((0, 0.05, 0)))[:, None, None] * (1 - shares) + sides[:, :, None] * shares
    gaps = world.clearance(lines.reshape(3, -1)).reshape(2 * len(shares), -1).min(0)
    leant = sides + (vec.unit(ahead) * (vec.length(ahead) - REACHING.upright * body.arm).clip(0))[:, None]
    room = world.clearance(leant.reshape(3, -1), REACHING.shoulder_room).reshape(2, -1).min(0)
    blocked, tight = (REACHING.arm_room - gaps).clip(0), (REACHING.comfortable_arm_room - gaps).clip(0)
    shoulders = REACHING.blocked_shoulders * (REACHING.shoulder_room - room)
    return np.asarray(REACHING.blocked * blocked + REACHING.tight * tight + shoulders)


def _cramped_knees(world: World, body: Body, places: Array, headings: Array, level: float) -> Array:
    """The cost (N,) of furniture where the knees go in a squat."""
    apart, ahead = body.joints["leftUpperLeg"][0], body.leg * REACHING.knees_ahead
    own = np.array([(x, body.leg * y, ahead) for x in (-apart, apart) for y in REACHING.knee_levels]).T
    knees = vec.stack(places[0], level, places[1])[:, None] + vec.turn(own[..., None], headings)
    gaps = world.clearance(knees.reshape(3, -1)).reshape(knees.shape[1:]).min(0)
    return np.asarray(REACHING.blocked_knees * (REACHING.knee_room - gaps).clip(0, REACHING.knee_room))


def stand_within_reach(world: World, state: CharacterState, target: Array, what: str) -> Stand:
    """For a hand at `target` (3, 1), with nothing in the way. Where the character already is has the advantage."""
    body, here = state.body, np.array(flat(state.root[0]))[:, None]
    places, headings, distances = _ring(target, body.arm * np.linspace(0.62, 1.9, 17))
    offset = target[::2] - here
    places, headings = np.c_[places, here], np.r_[headings, np.arctan2(offset[0], offset[1])]
    distances = np.r_[distances, vec.length(offset)]
    walk = vec.length(places - here)
    level = world.level_at(target)
    height = float(target[1, 0]) - level
    ideal = np.interp(height / body.height, REACHING.heights, REACHING.distances)
    further = (walk - walk[:-1].min()).clip(0, REACHING.longest_walk)
    cost = REACHING.off_ideal * np.abs(distances / body.arm - ideal) + REACHING.walk * further
    cost[-1] -= REACHING.staying
    high = curves.ramp(height / body.height, *REACHING.high)  # then only the reach counts
    cost += REACHING.blocked_carry * (1 - high) * _cramped_carrying(world, body, places, headings, level)
    squatting = curves.ramp(height / body.height, *REACHING.squatting)
    cost += squatting * _cramped_knees(world, body, places, headings, level)
    shoulder_height = min(body.joints["leftUpperArm"][1], height + REACHING.above_target)
    shoulders = vec.stack(places[0], level + shoulder_height, places[1])
    return best_stand(world, state, places, headings, cost + _obstructed(world, body, shoulders, target), what)


def stand_to_carry(world: World, state: CharacterState, name: str) -> Vec2:
    """Here, or a step back if a thing just taken would be held into furniture that rises above it."""
    body, thing, (origin, heading) = state.body, world.thing(name), state.root
    ahead, here = vec.turn(vec.column(vec.Z), heading), vec.column(origin)
    length = body.marks["belly"][2] + REACHING.held * body.arm + float(np.ptp(thing.bounds, axis=0)[::2].max())
    levels = world.frame(name)[0][1] - origin[1] + np.linspace(0.15, 0.6, 10)[:, None]
    distances = np.arange(length - _STEPS_BACK[-1], length, _SWEPT)
    probes = (here[..., None] + ahead[..., None] * distances) + vec.stack(0.0, levels, 0.0)
    blocked = (world.clearance(probes.reshape(3, -1)).reshape(len(levels), -1) < REACHING.held_room).any(0)
    if state.posture == SITTING or not blocked.any():
        return flat(origin)
    places = (here - ahead * np.minimum(_STEPS_BACK, length - distances[blocked.argmax()]))[::2]
    is_free = world.floor().clearance(places) > girth(body)
    is_free &= room_from_people(world, body, places) > APART + COSTS.personal_room
    count = int(np.logical_and.accumulate(is_free).sum())
    return (float(places[0, count - 1]), float(places[1, count - 1])) if count else flat(origin)


def _standing_on(slot: Slot) -> list[Vec2]:
    """A slot to stand at is its own way in."""
    return [flat(slot.at)] if slot.use == STAND and any(slot.at) else []


def _stand_by(world: World, state: CharacterState, slot: PlacedSlot) -> Stand:
    """At one of a slot's ways in, or failing those, on any free floor beside the thing."""
    thing, spec, here = world.things[slot.thing], slot.spec, np.array(flat(state.root[0]))[:, None]
    low, high = thing.bounds
    middle, half = (low + high)[:, None] / 2, (high - low)[:, None] / 2
    ring = vec.stack(np.sin(_TURNS), 0.0, np.cos(_TURNS))
    around = middle + ring / (np.abs(ring) / (half + AT_SLOT.beside))[::2].max(0)
    listed = np.reshape([(x, 0.0, z) for x, z in spec.ways_in or _standing_on(spec)], (-1, 3)).T
    local = np.c_[listed, around]
    facing = vec.heading_of(np.clip(local, low[:, None], high[:, None]) - local)
    facing += heading_of(world.frame(slot.thing)[1])
    if spec.facing is not None and spec.use != SIT:
        facing[: listed.shape[1]] = slot.heading
    places = world.point_on(slot.thing, local)[::2]
    if spec.queue:
        return Stand((float(places[0, 0]), float(places[1, 0])), float(facing[0]))
    cost = np.r_[AT_SLOT.later_way_in * np.arange(listed.shape[1]), np.full(around.shape[1], AT_SLOT.unlisted)]
    cost += COSTS.walk * vec.length(places - here)
    if spec.use != STAND:
        cost += AT_SLOT.from_slot * vec.length(places - np.array(flat(slot.at))[:, None])
    return best_stand(world, state, places, facing, cost, thing.name)


def _stand_to_hold(world: World, state: CharacterState, slot: PlacedSlot) -> Stand:
    """A prop is reached for over its top, whichever grip is then taken."""
    thing = world.things[slot.thing]
    if slot.spec.ways_in:
        return _stand_by(world, state, slot)
    target = (0.0, float(thing.bounds[1][1]), 0.0) if thing.spec.portable else slot.spec.at
    return stand_within_reach(world, state, slot.point(target), thing.name)


def _stand_to_put(world: World, state: CharacterState, slot: PlacedSlot) -> Stand:
    return stand_within_reach(world, state, vec.column(slot.at), world.things[slot.thing].name)


def _stand_to_sit(world: World, state: CharacterState, slot: PlacedSlot) -> Stand:
    """With its back to the seat, unless that must first be drawn out or has its own ways in."""
    if is_tucked(world, slot.thing):
        return _stand_to_draw_out(world, state, slot.thing)
    if slot.spec.ways_in:
        return _stand_by(world, state, slot)
    seat = sitting(world, state.body, slot)
    # Turning round needs more room from the seat than sitting down does.
    ahead = np.outer((math.sin(seat.heading), math.cos(seat.heading)), _TURNING_ROOM)
    further = np.array(flat(seat.feet))[:, None] + ahead
    clear = world.floor(without=(slot.thing,)).clearance(further) > girth(state.body) + AT_SLOT.turning_room
    x, z = further[:, int(np.argmax(clear | (_TURNING_ROOM == 0)))]
    return Stand((float(x), float(z)), seat.heading)


# The uses whose way in depends on the body. Any other begins at the slot's `ways_in`.
_BY_USE: dict[str, Callable[[World, CharacterState, PlacedSlot], Stand]] = {
    SIT: _stand_to_sit,
    HOLD: _stand_to_hold,
    PUT: _stand_to_put,
}


def stand_for_slot(world: World, state: CharacterState, slot: PlacedSlot) -> Stand:
    """Where this character stands to begin using a slot. An animal only puts its nose to what hands or hips use."""
    if state.body.plan is QUADRUPED and slot.spec.use in _BY_USE:
        return _stand_nose_to(world, state, slot.thing)
    return _BY_USE.get(slot.spec.use, _stand_by)(world, state, slot)


def _visited_slot(world: World, state: CharacterState, name: str) -> PlacedSlot:
    """The slot that going to a thing leads to: the character's own, or else one for the thing's main use."""
    spec = world.things[name].spec
    if own := reserved_slot(world, name):
        return own
    uses = [HOLD] * spec.portable + [SIT, STAND] + [slot.use for slot in spec.slots.values() if slot.ways_in]
    if use := next(filter(spec.offers, uses), None):
        return slot_for(world, state, name, use)
    return PlacedSlot(name, STAND, Slot.model_construct(use=STAND), world.frame(name))


def _stand_nose_to(world: World, state: CharacterState, name: str) -> Stand:
    reach = state.body.marks["leftToeTip"][2]
    places, headings, distances = _ring(world.middle_of(name), reach + np.geomspace(0.1, 2, 8))
    cost = distances + COSTS.walk * vec.length(places - np.array(flat(state.root[0]))[:, None])
    return best_stand(world, state, places, headings, cost, world.thing(name).name)


def _stand_to_draw_out(world: World, state: CharacterState, name: str) -> Stand:
    """Beside the way that the seat's handhold will go, facing it."""
    thing, here = world.thing(name), np.array(flat(state.root[0]))[:, None]
    body = state.body
    front = max(body.marks["leftToeTip"][2], body.marks["belly"][2])
    aside = np.outer((1, -1), thing.bounds[1][0] + front + _PASSING_ROOM).ravel()
    along = handhold(world, name)[2] - AT_SLOT.along_pull * pull_for(world, body, name)
    local = vec.stack(aside, 0.0, along)
    places = world.point_on(name, local)[::2]
    facing = heading_of(world.frame(name)[1]) - np.sign(aside) * math.pi / 2
    cost = COSTS.walk * vec.length(places - here) - AT_SLOT.clear_of_seat * np.abs(aside)
    return best_stand(world, state, places, facing, cost, thing.name)


def _stand_at_location(world: World, state: CharacterState, name: str) -> Stand:
    """On it, or as near as can be if furniture covers it or somebody has it for good."""
    spot = flat(world.locations[name])
    if barrier := next((x for x in world.barriers if shapely.contains_xy(shapely.Polygon(x.outline), *spot)), None):
        raise NoPlanError(f"{name} is inside {barrier.name}, where nobody may go", "Move one of them.")
    if world.floor(people=False).clearance(np.array(spot))[0] == 0:  # it lies inside furniture
        return stand_near(world, state, spot)
    tracks = (x.track for x in world.company.values() if world.impatience and x.track.gone == math.inf)
    if all(math.dist(spot, x.last) - x.bulk - bulk_of(state.body) > APART + COSTS.location_room for x in tracks):
        return Stand(spot, None)
    return stand_beside(world, state, spot, name)


def stand_beside(world: World, state: CharacterState, spot: Vec2, what: str) -> Stand:
    """The nearest floor to a spot that is clear of everyone."""
    places, headings, distances = _ring(
        vec.column((spot[0], 0.0, spot[1])), bulk_of(state.body) + np.geomspace(0.75, 20, 28)
    )
    cost = distances + COSTS.walk * vec.length(places - np.array(flat(state.root[0]))[:, None])
    cost += COSTS.occupied * (room_from_people(world, state.body, places) < APART + COSTS.beside_room)
    return Stand(best_stand(world, state, places, headings, cost, what).position, None)


def stand_near(world: World, state: CharacterState, spot: Vec2) -> Stand:
    """The spot itself if there is room on it, and otherwise as near as there is."""
    places, _, distances = _ring(vec.column((spot[0], 0.0, spot[1])), np.r_[0, np.geomspace(0.2, 12, 14)])
    arriving = np.arctan2(*(places - np.array(flat(state.root[0]))[:, None]))
    cost = distances + COSTS.occupied * (room_from_people(world, state.body, places) < APART + COSTS.near_room)
    return Stand(best_stand(world, state, places, arriving, cost, "where it is to go").position, None)


def stand_in_area(world: World, state: CharacterState, name: str, walk: float | None) -> Stand:
    """Free floor in an area, by the character's seed: about `walk` metres from here, or with None, anywhere."""
    outline, here = shapely.Polygon(world.areas[name]), np.array(flat(state.root[0]))[:, None]
    random = np.random.default_rng([state.performer.style.seed, round(abs(world.now) * 1000)])
    places = random.uniform(outline.bounds[:2], outline.bounds[2:], (256, 2)).T
    places = places[:, shapely.contains_xy(outline, *places)][:, :48]
    cost = random.random((places.shape[1],))
    if walk is not None:
        cost += IN_AREA.off_walk * np.abs(vec.length(places - here) - walk)
    is_cramped = world.floor().clearance(places) < IN_AREA.room
    is_crowded = room_from_people(world, state.body, places) < IN_AREA.personal_room
    cost += IN_AREA.cramped * is_cramped + IN_AREA.crowded * is_crowded
    return Stand(best_stand(world, state, places, np.arctan2(*(places - here)), cost, name).position, None)


def stand_facing(world: World, state: CharacterState, name: str, ideal: float = CONVERSATION) -> Stand:
    """Facing someone from about `ideal` metres, and for a sitter, where it can be seen. Here has the advantage."""
    person, here = world.people[name], np.array(flat(state.root[0]))[:, None]
    (x, z), ideal = person.track.last, ideal + person.track.bulk + bulk_of(state.body)
    places, headings, distances = _ring(vec.column((x, 0.0, z)), ideal + np.array([-0.15, 0, 0.15, 0.3, 0.45, 0.7]))
    offset = np.array([[x], [z]]) - here
    places, headings = np.c_[places, here], np.r_[headings, np.arctan2(offset[0], offset[1])]
    walk = vec.length(places - here)
    off_ideal = np.abs(np.r_[distances, vec.length(offset)] - ideal)
    cost = MEETING.off_ideal * off_ideal + MEETING.walk * (walk - walk[:-1].min())
    cost[-1] -= MEETING.staying
    if person.seated:
        bearings = np.abs(curves.wrap_angle(headings + math.pi - person.heading))
        cost += MEETING.out_of_view * (bearings - MEETING.sitter_view).clip(0)
    between = here[..., None] + (places - here)[..., None] * np.array([0.25, 0.5, 0.75])
    cost += MEETING.round_furniture * ~world.floor().has_room(between, 0.0).all(1) * (walk < MEETING.near)
    # A counter or a desk may be between them, but not a wall.
    shares = np.linspace(0.2, 0.8, 13)[:, None]
    line = vec.stack(x + (places[0] - x) * shares, person.eyes[1] - 0.05, z + (places[1] - z) * shares)
    cost += MEETING.hidden * (world.clearance(line.reshape(3, -1)).reshape(len(shares), -1).min(0) < 0.03)
    return best_stand(world, state, places, headings, cost, name)


def stand_for(world: World, state: CharacterState, name: str) -> Stand:
    """Where a location is, or where this character stands to use an object or to meet someone."""
    key, world = name.lower(), world.on_level_of(name)
    if key in world.locations:
        return _stand_at_location(world, state, key)
    if key in world.areas:
        return stand_in_area(world, state, key, 0.0)
    key = key if key in world.names else key.removesuffix(SPOT)
    if key in world.people:
        return stand_facing(world, state, key)
    if key == world.actor:
        return Stand(flat(state.root[0]), None)
    if key not in world.things:
        raise unknown_name("place", name, world.names)
    return stand_for_slot(world, state, _visited_slot(world, state, key))

"""Doing things with another character."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from animatricks.a2a.primitives.common import TABLE, facing, floor_point, path_on, positive, world_of, world_point
from animatricks.a2a.primitives.handles import natural_reach
from animatricks.a2a.primitives.objects import held
from animatricks.animation.anims import Anim, CharacterState
from animatricks.animation.ik import Frame, compose, relative
from animatricks.animation.timeline import SITTING, Point, Rotation
from animatricks.core.errors import InputError
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.terrain import STOREY, travelled_along
from animatricks.world import Directing, World, as_frame, bulk_of, flat, girth
from animatricks.world.holding import grips_of, held_pose
from animatricks.world.standing import CONVERSATION, best_stand, stand_facing
from animatricks.world.walking import Footing, find_route

_OTHER = {"other": "character"}
_THING = {"thing": "object"}
_WALKING_COST = 0.3  # for each metre
_ORIGIN: Frame = np.zeros((3, 1)), quat.identity(1)


@TABLE.add(names=_OTHER)
def directing(state: CharacterState, other: str, anim: Anim) -> Anim:
    """Has another character play the Anim, timed by the enclosing `par` or `seq`."""
    world_of(state).person(other)
    return Directing(anim, other.lower())


@TABLE.add()
def me(state: CharacterState) -> str:
    """The name of the character who is playing this."""
    return world_of(state).actor


@TABLE.add(names=_OTHER)
def heading_of(state: CharacterState, other: str) -> Rotation:
    """The way that someone faces."""
    return facing(world_of(state).person(other).heading)


@TABLE.add(names=_OTHER)
def destination_of(state: CharacterState, other: str) -> Point:
    """The floor where someone's present action leaves them."""
    x, z = world_of(state).person(other).track.last
    return floor_point(world_of(state).on_level_of(other), (float(x), float(z)))


@TABLE.add(name="bulk_of", names=_OTHER)
def extra_room(state: CharacterState, other: str | None = None) -> float:
    """Metres by which someone, by default this character, needs more room than a standing person does."""
    return bulk_of(state.body) if other is None else world_of(state).person(other).track.bulk


@TABLE.add(names=_OTHER)
def stand_around(
    state: CharacterState, other: str, metres: float, bearings: list[float], costs: list[float], facing_them: bool
) -> Point:
    """The best free floor `metres` from someone, at one of these degrees to the left of the way that they face.
    Each has a cost, to which 0.3 is added for each metre from here."""
    if not bearings or len(bearings) != len(costs):
        cause = f"there are {len(bearings)} bearings and {len(costs)} costs"
        raise InputError(cause, "Give one or more bearings, and a cost for each.")
    person, here = world_of(state).person(other), np.array(flat(state.root[0]))[:, None]
    world, turns = world_of(state).on_level_of(other), person.heading + np.radians(bearings)
    places = np.array(person.track.last)[:, None] + metres * np.array([np.sin(turns), np.cos(turns)])
    headings = turns + math.pi if facing_them else np.full(len(turns), person.heading)
    cost = _WALKING_COST * vec.length(places - here) + costs
    return floor_point(world, best_stand(world, state, places, headings, cost, other).position)


@TABLE.add(names=_OTHER)
def stand_with(state: CharacterState, other: str, metres: float) -> Point:
    """Free floor about this far from someone and in their sight; here, if already suitable."""
    world = world_of(state)
    world.person(other)
    world = world.on_level_of(other)
    return floor_point(world, stand_facing(world, state, other.lower(), positive(metres, "distance")).position)


@TABLE.add(names=_OTHER)
def between(state: CharacterState, other: str, drop: float) -> Point:
    """A place for two hands to meet: half-way to someone, this far below their shoulders, and above any furniture."""
    world = world_of(state)
    pair = state, world.partner(state, other.lower())
    first, second = (each.rig.carried("upperChest", (0.0, *each.body.joints["leftUpperArm"][1:])) for each in pair)
    reaches = [each.body.arm * (0.85 if each.posture == SITTING else 1.0) for each in pair]
    middle = first + (second - first) * reaches[0] / sum(reaches)
    middle[1] = min(0.6 * min(first[1], second[1]) + 0.4 * max(first[1], second[1]) - drop, min(first[1], second[1]))
    higher = middle + vec.stack(0.0, np.arange(0, 0.5, 0.02), 0.0)
    return world_point(higher[:, np.argmax(world.clearance(higher - vec.column((0, 0.1, 0))) > 0.06)])


def _reach_for(state: CharacterState, world: World, thing: str, in_hand: Frame, centre: Array, speed: float) -> Anim:
    """To where the hand would be if it had the thing upright at `centre`, coming at it from the body."""
    palm = relative(in_hand, _ORIGIN)
    middle = vec.column(world.thing(thing).middle)
    wanted = vec.heading_of(centre - state.rig.carried("upperChest", state.body.joints[f"{state.side}UpperArm"]))
    turn = quat.about(vec.Y, wanted - vec.heading_of(quat.rotate(palm[1], vec.Z)))
    position, rotation = compose((centre - quat.rotate(turn, middle), turn), palm)
    return natural_reach("hand", world_point(position), Rotation(quat.as_tuple(rotation)), speed, arc=0.08)


@TABLE.add(names=_THING)
def hold_out(state: CharacterState, thing: str, place: Point, speed: float) -> Anim:
    """Reaches until the middle of a held thing is at a place, the right way up."""
    return _reach_for(state, world_of(state), thing, as_frame(held(state, thing)), state.locate(place), speed)


@TABLE.add(names=_THING)
def reach_for_offered(state: CharacterState, thing: str, speed: float) -> Anim:
    """Brings the working hand to a thing that someone is holding out, on the near side of it."""
    world = world_of(state)
    own, frame = world.thing(thing), world.frame(thing)
    hold = own.spec.holds.get("carry")
    in_hand = held_pose(hold, state.side, state.body) if hold else grips_of(own, state.side).in_hand(0)
    if own.spec.grips and all(grip.turns != "any" for grip in own.spec.grips):  # it has ends, and one must be taken
        middle = vec.column(own.middle)
        half_turn = quat.about(vec.Y, np.array([0.0, math.pi]))
        palms = compose(
            frame, compose((middle - quat.rotate(half_turn, middle), half_turn), relative(in_hand, _ORIGIN))
        )
        nearer = int(vec.length(palms[0] - state.frame("hips")[0]).argmin())
        turn = Rotation(quat.as_tuple(palms[1][:, nearer]))
        return natural_reach("hand", world_point(palms[0][:, nearer]), turn, speed, arc=0.08)
    return _reach_for(state, world, thing, in_hand, world.middle_of(thing), speed)


def _remaining(state: CharacterState, other: str) -> tuple[Array, Array]:
    """The times, and the places (3, N), from now until someone comes to rest."""
    track = replace(world_of(state).person(other).track, gone=math.inf, absent=None)
    times = np.r_[state.time, track.times[track.times > state.time]]
    x, z = track.at(times)
    return times, vec.stack(x, 0.0 if track.heights is None else np.interp(times, track.times, track.heights), z)


@TABLE.add(names=_OTHER)
def still_to_go(state: CharacterState, other: str) -> float:
    """Seconds until someone's present walk ends."""
    times, path = _remaining(state, other)
    travelled = travelled_along(path)
    return float(times[np.argmax(travelled > travelled[-1] - 0.01)] - state.time)


@TABLE.add(names=_OTHER)
def trail_of(state: CharacterState, other: str, behind: float, aside: float) -> list[Point]:
    """A path alongside someone's walk: `behind` metres back and, where there is room, `aside` to the side."""
    world, here = world_of(state).on_level_of(other), flat(state.root[0])
    path, room = _remaining(state, other)[1], girth(state.body) + 0.08
    travelled, bulk = travelled_along(path), world.person(other).track.bulk + bulk_of(state.body)
    behind, aside = behind + bulk * bool(behind), aside + bulk * bool(aside)
    if travelled[-1] < behind + 0.8:
        if math.dist(here, flat(path[:, -1])) < behind + aside + 0.7 and abs(world.focus - world.feet) < STOREY:
            return path_on(world_of(state), [here, here])
        goal = stand_facing(world, state, other.lower(), behind + aside).position
        return path_on(world, find_route(world, state.body, here, goal))
    metres = np.linspace(0, travelled[-1] - behind, max(round(travelled[-1] / 0.5), 2) + 1)
    middles, later, earlier = (curves.interpolate(travelled, path, metres + shift)[::2] for shift in (0, 0.8, -0.8))
    across = vec.unit(np.array([[0, 1], [-1, 0]]) @ (later - earlier))
    side = math.copysign(aside, float(across[:, 0] @ (np.array(here) - middles[:, 0])))
    shares = np.linspace(0, 1, 8)[:, None]
    heights = np.interp(metres, travelled, path[1]) * bool(world.levels)
    fits = Footing.of(world).has_room(middles[..., None] + side * across[..., None] * shares.T, heights, room, 0)
    fits = fits.cumprod(1).sum(1)
    way = middles + side * across * np.maximum(fits - 1, 0) / (len(shares) - 1)
    if fits[-1] < len(shares) and behind < CONVERSATION:  # there is no room beside, so it ends behind
        way = way[:, : max(int(np.searchsorted(metres, metres[-1] - CONVERSATION)), 1)]
    # It joins the way a little further on than the nearest point, so as not to go back first.
    gaps = vec.length(way - np.array(here)[:, None]) + 10 * np.abs(heights[: way.shape[1]] - world.feet)
    first = min(int(gaps.argmin()) + 3, way.shape[1] - 1)
    (x, z), y = way[:, first].tolist(), float(heights[first])
    joining = find_route(world.on_level_at((x, y, z)), state.body, here, (x, z))
    return [Point((x, 0.0, z)) for x, z in (*joining, *way.T[first + 1 :].tolist())]

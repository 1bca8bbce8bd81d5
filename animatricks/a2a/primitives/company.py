"""Doing things with another character."""

from __future__ import annotations

import math

import numpy as np

from animatricks.a2a.primitives.common import (
    TABLE,
    duration,
    facing,
    floor_point,
    positive,
    world_of,
    world_point,
    world_rotation,
)
from animatricks.a2a.primitives.handles import natural_reach
from animatricks.a2a.primitives.objects import hold, pose_in
from animatricks.a2a.primitives.putting_down import REGRIP_SHARE
from animatricks.animation.anims import Anim, CharacterState, Par
from animatricks.animation.ik import Frame, compose, relative
from animatricks.animation.timeline import SITTING, Point, Rotation
from animatricks.core.errors import InputError
from animatricks.core.maths import Array, quat, vec
from animatricks.world import Directing, World, bulk_of, flat
from animatricks.world.holding import grips_of, in_hold
from animatricks.world.standing import best_stand, stand_facing

_OTHER = {"other": "character"}
_THING = {"thing": "object"}
_WALKING_COST = 0.3  # for each metre
_SEATED_SHARE = 0.85  # of its arm, that a sitter reaches with
_ARC = 0.08  # of a reach to or with an offered thing
_RISES = np.arange(0, 0.5, 0.02)  # metres by which a meeting of hands may be raised
_HANGING, _CLEAR = 0.1, 0.06  # metres that a thing hangs below the hands, and keeps from the furniture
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
    reaches = [each.body.arm * (_SEATED_SHARE if each.posture == SITTING else 1.0) for each in pair]
    middle = first + (second - first) * reaches[0] / sum(reaches)
    middle[1] = min(0.6 * min(first[1], second[1]) + 0.4 * max(first[1], second[1]) - drop, min(first[1], second[1]))
    higher = middle + vec.stack(0.0, _RISES, 0.0)
    return world_point(higher[:, np.argmax(world.clearance(higher - vec.column((0, _HANGING, 0))) > _CLEAR)])


def _reach_for(state: CharacterState, world: World, thing: str, in_hand: Frame, centre: Array, speed: float) -> Anim:
    """To where the hand would be if it had the thing upright at `centre`, coming at it from the body."""
    palm = relative(in_hand, _ORIGIN)
    middle = vec.column(world.thing(thing).middle)
    wanted = vec.heading_of(centre - state.rig.carried("upperChest", state.body.joints[f"{state.side}UpperArm"]))
    turn = quat.about(vec.Y, wanted - vec.heading_of(quat.rotate(palm[1], vec.Z)))
    position, rotation = compose((centre - quat.rotate(turn, middle), turn), palm)
    return natural_reach("hand", world_point(position), world_rotation(rotation), speed, arc=_ARC)


@TABLE.add(names=_THING)
def hold_out(state: CharacterState, thing: str, place: Point, speed: float) -> Anim:
    """Reaches until the middle of a held thing is at a place, the right way up."""
    move = _reach_for(state, world_of(state), thing, pose_in(state, thing, "carry"), state.locate(place), speed)
    return Par((move, hold(state, thing, "carry", REGRIP_SHARE * duration(move, state))))


@TABLE.add(names=_THING)
def reach_for_offered(state: CharacterState, thing: str, speed: float) -> Anim:
    """Brings the working hand to a thing that someone is holding out, on the near side of it."""
    world = world_of(state)
    own, frame = world.thing(thing), world.frame(thing)
    carried = in_hold(own, "carry", state.side, state.body, grips_of(own, state.side).in_hand(0))
    assert carried is not None
    in_hand = carried[0]
    if own.spec.grips and all(grip.turns != "any" for grip in own.spec.grips):  # it has ends, and one must be taken
        middle = vec.column(own.middle)
        half_turn = quat.about(vec.Y, np.array([0.0, math.pi]))
        palms = compose(
            frame, compose((middle - quat.rotate(half_turn, middle), half_turn), relative(in_hand, _ORIGIN))
        )
        nearer = int(vec.length(palms[0] - state.frame("hips")[0]).argmin())
        turn = world_rotation(palms[1][:, nearer])
        return natural_reach("hand", world_point(palms[0][:, nearer]), turn, speed, arc=_ARC)
    return _reach_for(state, world, thing, in_hand, world.middle_of(thing), speed)

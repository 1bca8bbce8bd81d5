"""Choosing where a thing is put down, and lowering it there."""

from __future__ import annotations

import math

import numpy as np

from animatricks.a2a.primitives.common import (
    TABLE,
    duration,
    facing,
    world_of,
    world_point,
    world_rotation,
)
from animatricks.a2a.primitives.handles import natural_reach
from animatricks.a2a.primitives.objects import held, in_both_hands, placed
from animatricks.animation.anims import Anim, CharacterState, Lasting, Par, PlayClip, Wait
from animatricks.animation.ik import Frame, compose
from animatricks.animation.timeline import (
    BOTH_HANDS,
    SITTING,
    Point,
    Rotation,
)
from animatricks.core.maths import Array, quat, vec
from animatricks.world import as_frame, heading_of
from animatricks.world.holding import find_floor_spot, grips_at, strain
from animatricks.world.placing import Effort, find_free_spot

_THING = {"thing": "object"}
_EASY = 0.7  # arms ahead of the hips, where putting something down is easiest
_SEATED_REACH = 1.15  # arms from there, at most, for a sitter, who cannot step closer
_SAME_AXIS = 0.004  # metres
_REGRIP_COST = 0.5  # for each radian that a thing turns in the hand, against the strain of a grip
REGRIP_SHARE = 0.85  # of a reach, in which the thing has settled in its new grip


def _effort(state: CharacterState) -> Effort:
    body, seated = state.body, state.posture == SITTING
    easy = state.frame("hips")[0] + vec.turn((0.0, 0.0, _EASY * body.arm), state.root[1])[:, None]
    furthest = (_SEATED_REACH if seated else _EASY) * body.arm

    def effort(places: Array) -> Array:
        return np.asarray(np.hypot(places[0] - easy[0], places[2] - easy[2]) / furthest)

    return effort


def _home(state: CharacterState, thing: str, support: str) -> Frame | None:
    """Its pose on its own stand, if that is on this support."""
    world = world_of(state)
    own = world.thing(thing)
    if own.holder and own.spec.holder and world.places[own.holder].support == support.lower():
        return world.point_on(own.holder, own.spec.holder.at), world.frame(own.holder)[1]
    return None


def _squared_up(state: CharacterState, thing: str, support: str) -> float:
    """The heading, square to the support, that turns a thing's front to the character, or that two hands have it at."""
    world = world_of(state)
    base, is_fixed = heading_of(world.frame(support)[1]), world.thing(thing).spec.hands == 2
    wanted = heading_of(world.frame(thing)[1]) if is_fixed else state.root[1] + math.pi
    return base + round((wanted - base) / (math.pi / 2)) * math.pi / 2


def lies_across(state: CharacterState, thing: str, support: str) -> bool:
    """Whether it will be put down at right angles to the support."""
    return abs(math.sin(_squared_up(state, thing, support) - heading_of(world_of(state).frame(support)[1]))) > 0.5


@TABLE.add(names={**_THING, "support": "object"})
def free_spot(state: CharacterState, thing: str, support: str | None = None, spot: str = "") -> Point:
    """Where to put a thing on some furniture: its own stand, the named spot, one it prefers, or the nearest room.
    With no `support`, it is free floor in reach, and ahead if there is any."""
    if support is None:
        return Point(find_floor_spot(world_of(state), state, thing))
    if home := _home(state, thing, support):
        return world_point(home[0])
    world = world_of(state)
    wanted = (spot,) if spot else world.thing(thing).spec.prefers
    return Point(find_free_spot(world, thing, support, _effort(state), wanted, lies_across(state, thing, support))[0])


@TABLE.add(names={**_THING, "support": "object"})
def resting_rotation(state: CharacterState, thing: str, support: str) -> Rotation:
    """How a thing is turned when it is put there."""
    home = _home(state, thing, support)
    return world_rotation(home[1]) if home else facing(_squared_up(state, thing, support))


def _share_an_axis(one: Frame, other: Frame) -> bool:
    """Whether two poses differ only by a turn about their Y axis."""
    axis = np.array([[0.0, 0.0], [0.0, 0.1], [0.0, 0.0]])
    return bool(vec.length(quat.carry(*one, axis) - quat.carry(*other, axis)).max() < _SAME_AXIS)


@TABLE.add(names=_THING)
def lower_onto(state: CharacterState, thing: str, position: Point, rotation: Rotation, speed: float) -> Anim:
    """Reaches until a held thing rests at this pose, going back to one of its grips on the way."""
    place, own = held(state, thing), world_of(state).thing(thing)
    side, goal = place.frame.removesuffix("_hand"), (state.locate(position), state.orient(rotation))
    if place.frame == BOTH_HANDS:
        return in_both_hands(state, thing, goal, speed)
    grips = grips_at(state, own, side, goal)
    change = quat.angle_between(quat.inverse(grips.palms[1]), vec.column(place.rotation))
    index = int((strain(state, side, compose(goal, grips.palms)) + _REGRIP_COST * change).argmin())
    in_hand = grips.in_hand(index)
    palm = compose(goal, grips.palm(index))
    may_turn = not own.spec.holds and own.holder is None and all(grip.turns == "any" for grip in own.spec.grips)
    if may_turn and _share_an_axis(as_frame(place), in_hand):
        in_hand = as_frame(place)  # it may lie turned any way, so it need not turn in the hand
    move = natural_reach(place.frame, world_point(palm[0]), world_rotation(palm[1]), speed)
    seconds, pose = duration(move, state), grips.poses[index]
    fingers = Lasting(PlayClip(pose), seconds) if pose else Wait(0.0)
    return Par((move, placed(thing, place.frame, in_hand, REGRIP_SHARE * seconds), fingers))

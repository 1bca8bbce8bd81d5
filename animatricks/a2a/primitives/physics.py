"""Simulation, and balance."""

from __future__ import annotations

import math

import numpy as np

from animatricks.a2a.primitives.common import (
    TABLE,
    facing,
    positive,
    world_of,
    world_point,
)
from animatricks.animation.anims import Anim, CharacterState, ShiftWeight
from animatricks.animation.physics import Physical
from animatricks.animation.timeline import Point, Rotation
from animatricks.core.errors import InputError
from animatricks.core.maths import vec
from animatricks.core.model.body import SIGN
from animatricks.world import flat
from animatricks.world.standing import room_from_people

_SETTLING = 0.3  # seconds after the root stops, in which the last foot lands
_NEAREST, _FALL_ROOM = 0.5, 0.55  # metres ahead from which a fall needs room, and how much to each side
_PERSON = 0.3  # metres round another's centre
_TURN_COST = 0.02  # metres of room for each radian
_HARDEST_PUSH = 10.0  # metres a second


@TABLE.add(names={"controllers": "controller"})
def simulate(
    state: CharacterState,
    controllers: list[str],
    seconds: float = 0.0,
    velocity: Point | None = None,
    following: Anim | None = None,
) -> Anim:
    """Simulates the body under the first controller that applies, for `seconds`, or with 0 until it ends.
    `velocity` is as in `pushed`, and `following` as in `balancing`."""
    if not controllers:
        raise InputError("the list of controllers is empty", 'Name one, as in ["balance"].')
    push = velocity.position if velocity else (0.0, 0.0, 0.0)
    if (speed := math.hypot(*push)) > _HARDEST_PUSH:
        remedy = f"Keep within {_HARDEST_PUSH:g}; 2 knocks anyone down."
        raise InputError(f"a push of {speed:g} m/s is too hard", remedy)
    return Physical(world_of(state).solids, tuple(controllers), seconds or None, push, following)


@TABLE.add()
def shift_weight(state: CharacterState, share: float, seconds: float) -> Anim:
    """Moves the centre of mass between the feet: 1 is over the working side's foot, and -1 over the other."""
    if not -1 <= share <= 1:
        raise InputError(f"the weight cannot be at {share:g}", "Give a share from -1 to 1.")
    return ShiftWeight(SIGN[state.side] * share, positive(seconds, "time"))


@TABLE.add()
def release_weight(state: CharacterState, seconds: float) -> Anim:
    """Ends `shift_weight`, blending back to the pose's own balance."""
    return ShiftWeight(None, positive(seconds, "time"))


@TABLE.add()
def is_stepping(state: CharacterState) -> bool:
    """Whether a walk or a turn has only just ended, so that a foot may still be coming down."""
    return any(span.end > state.time - _SETTLING and span.end > span.start for span in state.root_spans[-2:])


@TABLE.add()
def open_heading(state: CharacterState, metres: float) -> Rotation:
    """The nearest heading with `metres` of room to fall, clear of furniture and people."""
    world, here = world_of(state), np.array(flat(state.root[0]))[:, None, None]
    turns = np.radians([0, *(sign * angle for angle in range(15, 181, 15) for sign in (1, -1))])
    along = np.array([np.sin(state.root[1] + turns), np.cos(state.root[1] + turns)])[..., None]
    places = (here + along * np.linspace(_NEAREST, positive(metres, "distance"), 8)).reshape(2, -1)
    room = np.minimum(world.floor().clearance(places), room_from_people(world, state.body, places) - _PERSON)
    lacking = (_FALL_ROOM - room).clip(0).reshape(len(turns), -1).sum(1)
    return facing(state.root[1] + float(turns[(lacking + _TURN_COST * np.abs(turns)).argmin()]))


@TABLE.add(names={"other": "character"})
def chest_of(state: CharacterState, other: str, aside: float) -> Point:
    """A point on the near side of someone's upper body, `aside` metres towards the working hand."""
    partner = world_of(state).partner(state, other.lower())
    marks, ahead = partner.body.marks, math.cos(partner.root[1] - state.root[1]) > 0
    height = 0.5 * marks["chestFront"][1] + 0.5 * partner.body.joints["leftUpperArm"][1]
    skin = partner.rig.carried("upperChest", (0.0, height, marks["back" if ahead else "chestFront"][2]))
    return world_point(skin + vec.turn(vec.column((SIGN[state.side] * aside, 0, 0)), state.root[1]))

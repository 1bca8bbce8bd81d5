"""Room on the floor for a body that kneels, sits or lies there, and what it can reach without getting up."""

from __future__ import annotations

import math

import numpy as np

from animatricks.animation.anims import CharacterState, plan_assist
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, curves, vec
from animatricks.world.resting.rests import STEP, Rest, on_floor, trunk_length
from animatricks.world.standing import best_stand
from animatricks.world.state import World

_SHIFTS = np.r_[0.0, 0.15, 0.3, 0.5, 0.75, 1.0, 1.4, 1.9, 2.5, 3.2]  # metres that one may go to find room
_LIMB, _OFF_PEOPLE, _CELL = 0.085, 0.3, 0.08  # metres: round a joint, from it to another's middle, between joints
_TURN_COST = 0.25  # metres that a radian is worth
_BEHIND, _EASY = 0.15, 1.13  # legs behind or beside the hips; arms from a shoulder to what its hand can take


def has_room_for(world: World, state: CharacterState, joints: Array) -> bool:
    return bool(_lacking_room(world, state, joints, np.zeros((3, 1)), 0.0)[0] < STEP)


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
    if not (fits := lacking < STEP).any():
        raise NoPlanError("there is no room for that on the floor nearby", "Have it go somewhere more open first.")
    cost = np.where(fits, np.tile(far, count) + _TURN_COST * np.abs(turns).repeat(len(far)), np.inf)
    places = np.tile((vec.column(state.root[0]) + shifts)[::2], count)
    stand = best_stand(world, state, places, np.repeat(headings, len(far)), cost, "where it is")
    feet = on_floor(world, np.array([stand.position[0], state.root[0][1], stand.position[1]]))
    return Rest(feet, stand.heading or 0.0, feet)


def is_within_reach(world: World, state: CharacterState, thing: str) -> bool:
    """By leaning, with the legs where they are. It must not be behind."""
    body, place = state.body, world.middle_of(thing)
    offset = vec.turn(place - state.frame("hips")[0], -state.root[1])
    if offset[2, 0] < -_BEHIND * body.leg or vec.length(offset)[0] > trunk_length(body) + body.arm:
        return False
    side = (
        "left" if offset[0, 0] > _BEHIND * body.leg else "right" if offset[0, 0] < -_BEHIND * body.leg else state.side
    )
    rig = state.assisted(plan_assist(state, side, place, None))
    return bool(vec.length(place - rig.carried("upperChest", body.joints[f"{side}UpperArm"]))[0] < _EASY * body.arm)

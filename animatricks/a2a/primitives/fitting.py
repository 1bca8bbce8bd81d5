"""Choosing among clips, and fitting one to the scene by its markers."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from animatricks.a2a.primitives.body import chance
from animatricks.a2a.primitives.common import TABLE, world_of, world_point, world_rotation
from animatricks.animation.anims import Anim, Beneath, CharacterState, HandsAbove, PlayBetween, Warped, swept_points
from animatricks.animation.ik import from_palm, relative
from animatricks.animation.timeline import Point, Rotation, resolve_handle
from animatricks.core.errors import InputError
from animatricks.core.maths import quat, vec
from animatricks.core.model.body import QUADRUPED, opposite
from animatricks.core.model.gait import GRAVITY
from animatricks.world.standing import best_stand

_CLIP, _HANDLE = {"clip": "clip"}, {"handle": "handle"}
_PALM_ROOM, _CELL = 0.012, 0.05  # metres
_STEPS = 0.2, 0.4, 0.7, 1.1, 1.6  # metres that a character may move to make room
_LIMB_ROOM = 0.14  # legs round each joint


@TABLE.add(names={"clips": "clip"})
def one_of(state: CharacterState, clips: list[str]) -> str:
    """One of these clips, chosen by the character's seed, the take and the time."""
    if not clips:
        raise InputError("there are no clips to choose from", "List at least one.")
    return clips[int(chance(state, 0, len(clips)))]


@TABLE.add(names=_CLIP)
def clip_between(state: CharacterState, clip: str, first: str, last: str) -> Anim:
    """A clip from one marker to another, where "" is its start or its end. Its `hand` plays on the working side."""
    return PlayBetween(clip, first, last)


@TABLE.add(names={"clips": "clip"})
def room_for(state: CharacterState, clips: list[str]) -> Point:
    """The nearest floor, within a few steps, on which these clips touch no furniture if played facing this way."""
    if state.body.plan is QUADRUPED:
        return Point(state.root[0])
    world, here = world_of(state), vec.column(state.root[0])
    swept = np.concatenate([here, *(swept_points(state, clip) for clip in clips)], 1)
    swept = np.unique(np.round(swept / _CELL), axis=1) * _CELL
    swept[1] = np.maximum(swept[1], here[1] + _CELL)
    turns, distances = (each.ravel() for each in np.meshgrid(np.arange(12) * math.tau / 12, _STEPS))
    offsets = np.c_[np.zeros(3), distances * vec.stack(np.sin(turns), 0.0, np.cos(turns))]
    lacking, room = np.zeros(offsets.shape[1]), _LIMB_ROOM * state.body.leg
    for index, offset in enumerate(offsets.T):
        lacking[index] = room - world.clearance(swept + offset[:, None], room).min()
        if not lacking[0]:
            return Point(state.root[0])
    costs, headings = vec.length(offsets) + 30 * lacking, np.full(len(lacking), state.root[1])
    x, z = best_stand(world, state, (here + offsets)[::2], headings, costs, "where it is").position
    return Point((x, state.root[0][1], z))


def _after(state: CharacterState, anim: Anim) -> CharacterState:
    timeline = anim.lay_out(replace(state, horizon=math.inf, rough=True))
    if timeline.end == math.inf:
        raise InputError("this Anim never ends", "Give one that does.")
    return state.after(timeline)


@TABLE.add(names=_HANDLE)
def position_after(state: CharacterState, anim: Anim, handle: str) -> Point:
    """Where an Anim would leave a handle, if it began now."""
    return world_point(_after(state, anim).frame(resolve_handle(handle, state.side))[0])


@TABLE.add(names=_HANDLE)
def rotation_after(state: CharacterState, anim: Anim, handle: str) -> Rotation:
    """A handle's rotation after an Anim, if it began now."""
    return world_rotation(_after(state, anim).frame(resolve_handle(handle, state.side))[1])


@TABLE.add()
def seconds_of(state: CharacterState, anim: Anim) -> float:
    """An Anim's duration, if it began now."""
    return (_after(state, anim).time - state.time) * state.tempo


@TABLE.add(names={"hand": "hand"})
def arm_of(state: CharacterState, hand: str, fingers: bool = True) -> str:
    """The body part, for `mask`, that is this hand's arm."""
    side = resolve_handle(hand, state.side).removesuffix("_hand")
    return (opposite(side) if state.mirrored else side) + ("_arm" if fingers else "_arm_to_wrist")


@TABLE.add(names=_CLIP)
def cycle_speed(state: CharacterState, clip: str) -> float:
    """The natural speed of a walk or run cycle on this character, in metres a second."""
    if (gait := state.performer.clip(clip).cycle) is None:
        raise InputError(f"the clip '{clip}' has no whole stride", "Name a walk or a run that goes forwards.")
    return float(np.median(gait.speeds)) * math.sqrt(GRAVITY * state.body.leg)


@TABLE.add(names=_HANDLE)
def warped(
    state: CharacterState, anim: Anim, handle: str, position: Point | None = None, turn: Rotation | None = None
) -> Anim:
    """Motion-warps a clip so that a hand or the hips end on a target; by default, on their FK pose."""
    name = resolve_handle(handle, state.side)
    if name != "hips" and not name.endswith("_hand"):
        raise InputError(f"a clip cannot be warped by '{handle}'", 'Name a hand or "hips".')
    return Warped(anim, name, position, turn)


@TABLE.add()
def hands_above(state: CharacterState, anim: Anim, height: float = 0.0) -> Anim:
    """A clip with each hand raised until it stays out of the furniture, and above a height such as a desk's."""
    return HandsAbove(anim, height)


@TABLE.add()
def beneath(state: CharacterState, pose: Anim) -> Anim:
    """Blends the FK pose while IK handles keep their limbs, without delaying what follows."""
    return Beneath(pose)


@TABLE.add(names={"thing": "object"})
def touch_point(state: CharacterState, thing: str, place: Point, turn: Rotation) -> Point:
    """The working palm's position when the hand, at this rotation, first touches a thing on its way to a place."""
    world, body, far = world_of(state), state.body, state.locate(place)
    near = far + 0.7 * (vec.column(state.root[0]) - far) * vec.column((1, 0, 1))
    local = relative(world.frame(thing), (near, quat.identity(1)))[0]
    touched = np.clip(local, *world.thing(thing).boxes)
    contact = world.point_on(thing, vec.as_tuple(touched[:, vec.length(touched - local).argmin()]))
    outwards = vec.unit(near - contact)
    fingertip = quat.rotate(state.orient(turn), from_palm(body, state.side, body.marks[f"{state.side}Fingertip"]))
    return world_point(contact + outwards * (_PALM_ROOM + (-vec.dot(fingertip, outwards)).clip(0)))

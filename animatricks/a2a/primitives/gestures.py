"""Gestures that were learnt from takes."""

from __future__ import annotations

import math

import numpy as np

from animatricks.a2a.primitives.common import TABLE, positive, world_of
from animatricks.a2a.primitives.objects import carried
from animatricks.animation.anims import Anim, CharacterState, MakeGesture
from animatricks.animation.ik import TRUNK
from animatricks.animation.timeline import SITTING, STANDING, Point
from animatricks.core.errors import InputError
from animatricks.core.maths import Vec2, vec
from animatricks.core.model.body import BIPED, SIDES
from animatricks.world import flat, people_near

_LARGEST = 1.5  # times a gesture's own size
_OPEN, _TIGHTEST = 2.0, 0.7  # room for the hands: metres with nobody near, and at least so many arms
_FACING = math.radians(60)  # someone within this of ahead may be gesturing back, and has half the space between
_HALF_A_BODY = 0.27  # metres
_LAP = 0.1  # legs above the hips
# Where a table is felt for: across, in arms to the left; ahead, in arms; and down from the shoulders, in arms.
_STEP, _TOO_HIGH = 0.05, 4  # arms between two of them; and how many are at the shoulders
_PROBES = np.array(np.meshgrid((-0.35, 0.35), (0.55, 0.9), _STEP * np.arange(22), indexing="ij")).reshape(3, -1)


@TABLE.add(names={"name": "gesture"})
def gesture(
    state: CharacterState, name: str, seconds: float = 0.0, size: float = 1.0, touch: Point | None = None
) -> Anim:
    """A new performance of a learnt gesture, over whatever the body is doing. The working hand leads, with its
    knuckles on `touch`, a `body_point`. With 0 `seconds` it takes its own time."""
    if touch and touch.frame not in ("hips", *TRUNK):
        raise InputError("a gesture can touch only the head or the trunk", "Give a `body_point` there, or use `reach`.")
    if positive(size, "size") > _LARGEST:
        raise InputError(f"the size is {size:g}", f"It must be at most {_LARGEST:g}.")
    seconds = seconds and positive(seconds, "time")
    if state.rough or state.body.plan is not BIPED:
        return MakeGesture(name, seconds, size, touch, SIDES, SIDES, None, _OPEN)
    empty = tuple(side for side in SIDES if not carried(state, f"{side}_hand"))
    free = tuple(side for side in empty if _is_free(state, side))
    return MakeGesture(name, seconds, size, touch, empty, free, _surface_ahead(state), _room(state))


@TABLE.add(names={"name": "clip"})
def is_stock_clip(state: CharacterState, name: str) -> bool:
    """Whether the clip of this name is the stock one, and not from a library that overrides it."""
    return name not in state.performer.own_clips


def _is_free(state: CharacterState, side: str) -> bool:
    """A sitter's hand only rests where it is held. In other postures than these two, it may be bearing weight."""
    held = state.points.get(f"{side}_hand")
    if state.posture == SITTING:
        return held is None or held.frame != "head"
    return state.posture == STANDING and held is None


def _surface_ahead(state: CharacterState) -> Vec2 | None:
    """A table or a counter within reach, or a sitter's lap: its height over the root, and how far ahead it starts."""
    if state.feet_taken and state.posture == STANDING:
        return None
    body, (position, heading) = state.body, state.root
    shoulders = float(state.rig.carried("upperChest", body.joints["leftUpperArm"])[1, 0])
    (across, ahead, down), floor = _PROBES * body.arm, state.frame("hips")[0] * vec.column((1, 0, 1))
    points = vec.turn(vec.stack(across, shoulders - down, ahead), heading) + floor
    gaps = state.setting.solids.clearance(points, step := _STEP * body.arm).reshape(4, -1)
    tops = points[1].reshape(4, -1) - gaps
    # What reaches up to the shoulders is a wall or a screen, and no hand goes over it.
    found = [top[near.argmax()] for top, near in zip(tops, gaps < step) if near.any() and not near[:_TOO_HIGH].any()]
    lap = float(state.frame("hips")[0][1, 0]) + _LAP * body.leg if state.posture == SITTING else -math.inf
    if not found or max(found) < lap:
        return (round(lap - position[1], 3), _OPEN) if state.posture == SITTING else None
    ahead = step * np.arange(1, 20)
    line = vec.turn(vec.stack(0.0, top := float(max(found)), ahead), heading) + floor
    edge = ahead[np.argmax(state.setting.solids.clearance(line, step) < step / 2)]
    return round(top - position[1], 3), round(float(edge), 3)


def _room(state: CharacterState) -> float:
    """Metres from the hips that the hands may go."""
    here, room = flat(vec.as_tuple(state.frame("hips")[0])), _OPEN
    for person in people_near(world_of(state).people, np.array(here)[:, None], _OPEN).values():
        x, z = np.subtract(flat(person.eyes_at(state.time)), here)
        if person.track.is_level_with(state.root[0][1]) and math.hypot(x, z) < _OPEN:
            is_ahead = math.cos(math.atan2(x, z) - state.root[1]) > math.cos(_FACING)
            room = min(room, math.hypot(x, z) / 2 + 0.04 if is_ahead else math.hypot(x, z) - _HALF_A_BODY)
    return round(max(room, _TIGHTEST * state.body.arm), 3)

"""Hinges and slides. A joint is named OBJECT/JOINT, or by its object alone. Its values are degrees or metres."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from animatricks.a2a.primitives.common import TABLE, facing, heading_in, path_on, positive, world_of
from animatricks.a2a.primitives.handles import natural_reach, withdraw
from animatricks.a2a.primitives.objects import carried
from animatricks.animation.anims import (
    GUIDE_KEYS,
    GUIDE_STRIDE,
    Anim,
    CharacterState,
    Lasting,
    Par,
    PlaceObject,
    PlayClip,
    RunOn,
    guided_hand,
)
from animatricks.animation.timeline import PROP, Point, Rotation, Span, Timeline
from animatricks.core.errors import InputError, NoPlanError
from animatricks.core.maths import Vec2, curves, quat, vec
from animatricks.core.model.body import opposite
from animatricks.world import flat, joint_place, move, part_named
from animatricks.world.opening import (
    Handling,
    hand_rotation,
    handhold_facing,
    handle_path,
    opening_of,
    own_side,
    palm_on,
    plan_handling,
    pushed_values,
)
from animatricks.world.placing import check_uncovered

_JOINT = {"joint": "object"}
_MAKING_DO = (1.0, 0.88, 0.75, 0.6)  # shares of its opening, for one who cannot follow the handle all the way
_FORWARDS, _BACKWARDS, _SIDEWAYS = 1.4, 1.05, 0.62  # legs a second, with a handle in hand
_SETTING_OFF = 0.4  # seconds that starting and stopping add
_OPENING, _CLOSING = 0.25, 0.2  # seconds, of the fingers. They close as the hand arrives.
_UNHOOKING, _OFF_THE_FACE = (0.0, 0.045, -0.03), 0.06  # metres: in the frame of the hand, and away from the part
_OVER = 0.35  # of its length, by which a reach arcs to hook the fingers over a handle


def _unit(state: CharacterState, joint: str) -> float:
    return math.radians(1) if part_named(world_of(state), joint)[1].is_hinged else 1.0


def _checked(state: CharacterState, joint: str, to: float) -> float:
    """A value as it is written, in radians or metres."""
    world, unit = world_of(state), _unit(state, joint)
    key, part = part_named(world, joint)
    least, most = part.limits
    if not least - 1e-3 <= to * unit <= most + 1e-3:
        cause = f"{world.thing(key).name} goes from {least / unit:g} to {most / unit:g}, and not to {to:g}"
        raise InputError(cause, "Keep within that, or widen the joint's `range`.")
    return to * unit


def _beside(state: CharacterState, joint: str, side: Point | None) -> Vec2 | None:
    world = world_of(state)
    key, part = part_named(world, joint)
    return None if not part.is_door else flat(state.locate(side)) if side else own_side(world, state, key)


@dataclass(frozen=True)
class _Instant:
    """A state as the key of a cache. Each call in a definition gets a copy of the same one."""

    state: CharacterState = field(compare=False)
    key: tuple[object, ...]


def _handling(state: CharacterState, joint: str, to: float, side: Point | None) -> Handling:
    key = state.setting, state.performer, state.time, state.root, state.side, state.past
    return _planned(_Instant(state, key), joint, to, side)


@lru_cache(maxsize=8)
def _planned(instant: _Instant, joint: str, to: float, side: Point | None) -> Handling:
    state, world = instant.state, world_of(instant.state)
    if not (hands := tuple(x for x in (state.side, opposite(state.side)) if not carried(state, f"{x}_hand"))):
        raise NoPlanError(f"no hand is free for {world.thing(joint).name}", "Have something put down first.")
    return plan_handling(world, state, joint, _checked(state, joint, to), hands, _beside(state, joint, side))


@TABLE.add(names=_JOINT)
def joint_value(state: CharacterState, joint: str) -> float:
    """How far a joint is from shut, in degrees or metres. It is named OBJECT/JOINT, or by its object alone."""
    world = world_of(state)
    return world.joint_value(part_named(world, joint)[0]) / _unit(state, joint)


@TABLE.add(names=_JOINT)
def turn_joint(state: CharacterState, joint: str, to: float, seconds: float) -> Anim:
    """Takes a joint to a value by itself, in so many seconds."""
    world = world_of(state)
    place = joint_place(world, joint, _checked(state, joint, to), positive(seconds, "time"))
    return PlaceObject(part_named(world, joint)[0], place, takes_time=True)


@TABLE.add(names=_JOINT)
def opening(state: CharacterState, joint: str, side: Point | None = None) -> float:
    """The value that opens a joint as far as furniture and reach allow; or a door, enough to pass from a `side`."""
    world = world_of(state)
    check_uncovered(world, joint)
    widest = opening_of(world, joint, _beside(state, joint, side), side is not None) / _unit(state, joint)
    if all(carried(state, hand) for hand in ("hand", "other_hand")) or part_named(world, joint)[1].is_door:
        return widest
    stubbing = {}
    for value in (share * widest for share in _MAKING_DO):
        try:
            stubbing[value] = _handling(state, joint, value, side).stubbing
        except NoPlanError as error:
            refusal = error
        if stubbing.get(value) == 0:
            return value
    if not stubbing:
        raise refusal
    return next(iter(stubbing))  # to open it less would not keep the toes out of it


@TABLE.add(names=_JOINT)
def side_of(state: CharacterState, joint: str) -> Point:
    """The floor on the character's side of a door; for other joints, here."""
    x, z = _beside(state, joint, None) or flat(state.root[0])
    return Point((x, 0.0, z))


@TABLE.add(names=_JOINT)
def handle_stand(state: CharacterState, joint: str, to: float, end: bool, side: Point | None = None) -> Point:
    """Where to stand to take a joint to a value by its handle: at the start, or at the `end`.

    A door is held by its face towards `side`.
    """
    return path_on(world_of(state).on_level_of(joint), [_handling(state, joint, to, side).stands[end]])[0]


@TABLE.add()
def stepping_time(state: CharacterState, place: Point, facing: Rotation) -> float:
    """The least seconds in which `sidle` gets to a place without lunging. Sideways is the slowest."""
    way = np.subtract(flat(state.locate(place)), flat(state.root[0]))
    turn = curves.wrap_angle(heading_in(state, facing) - state.root[1])
    bearings = math.atan2(*way) - state.root[1] - turn * np.linspace(0.25, 1, 4)
    ahead = np.cos(bearings) / np.where(np.cos(bearings) > 0, _FORWARDS, _BACKWARDS)
    slowness = float(np.hypot(ahead, np.sin(bearings) / _SIDEWAYS).mean())
    return _SETTING_OFF + slowness * math.hypot(*way) / state.body.leg


@TABLE.add(names=_JOINT)
def handle_facing(state: CharacterState, joint: str, to: float, end: bool, side: Point | None = None) -> Rotation:
    """The heading that goes with `handle_stand`."""
    return facing(_handling(state, joint, to, side).headings[end])


@TABLE.add(names=_JOINT)
def handle_hand(state: CharacterState, joint: str, to: float, side: Point | None = None) -> str:
    """The free hand best placed to move a joint to a value."""
    return f"{_handling(state, joint, to, side).side}_hand"


@TABLE.add(names=_JOINT)
def handle_of(state: CharacterState, joint: str, value: float) -> Point:
    """Where the nearer handle is, with the joint at a value."""
    world = world_of(state)
    hold = handhold_facing(world, joint, joint_value(state, joint) * _unit(state, joint), flat(state.root[0]))
    return Point(vec.as_tuple(handle_path(world, joint, hold, np.array([_checked(state, joint, value)]))[0]))


@dataclass(frozen=True)
class _AsThingsAre(Anim):
    """The child, planned round the furniture as this action has left it so far."""

    child: Anim

    def lay_out(self, state: CharacterState) -> Timeline:
        return self.child.lay_out(replace(state, setting=world_of(state)))


@TABLE.add(names=_JOINT)
def take_handle(state: CharacterState, joint: str, speed: float) -> Anim:
    """Reaches for a joint's nearer handle with the working hand, and hooks the fingers over it."""
    world = world_of(state)
    value = world.joint_value(part_named(world, joint)[0])
    hold = handhold_facing(world, joint, value, flat(state.root[0]))
    at, normal = handle_path(world, joint, hold, np.array([value]))
    position, rotation = palm_on(state.body, at, hand_rotation(state, state.side, hold, at, normal))
    reach = natural_reach("hand", Point(vec.as_tuple(position)), Rotation(quat.as_tuple(rotation)), speed, _OVER)
    return RunOn(
        Par((_AsThingsAre(reach), Lasting(PlayClip("hand_open"), _OPENING))),
        Lasting(PlayClip(hold.pose), _CLOSING),
        _CLOSING,
    )


@TABLE.add(names=_JOINT)
def off_handle(state: CharacterState, joint: str) -> Point:
    """The offset that takes the working hand's fingers off a joint's handle, and clear of it."""
    world, (palm, rotation) = world_of(state), state.frame(f"{state.side}_hand")
    value = world.joint_value(part_named(world, joint)[0])
    normal = handle_path(world, joint, handhold_facing(world, joint, value, flat(palm)), np.array([value]))[1]
    return Point(vec.as_tuple(quat.rotate(rotation, vec.column(_UNHOOKING)) + _OFF_THE_FACE * normal))


@TABLE.add()
def leave_handle(state: CharacterState, speed: float) -> Anim:
    """Withdraws the working hand, round whatever this action has just opened or shut."""
    return _AsThingsAre(withdraw(state, "hand", speed))


def _through(state: CharacterState, steps: Anim, joint: str) -> tuple[Timeline, list[CharacterState]]:
    """The steps laid out, and the character at each of GUIDE_KEYS through them."""
    timeline = steps.lay_out(state)
    if not state.time < timeline.end < math.inf:
        raise InputError(f"the steps that go with {joint} must take some time, and end", "Give wait(1) at the least.")
    moving = state.along(timeline.spans)
    return timeline, [replace(moving, time=float(x)) for x in state.time + (timeline.end - state.time) * GUIDE_KEYS]


@dataclass(frozen=True)
class _ByHandle(Anim):
    key: str
    to: float
    steps: Anim

    def lay_out(self, state: CharacterState) -> Timeline:
        world, (timeline, states) = world_of(state), _through(state, self.steps, self.key)
        start, shares = world.joint_value(self.key), curves.minimum_jerk(GUIDE_KEYS)
        values, (palm, first) = start + (self.to - start) * shares, state.frame(f"{state.side}_hand")
        hold = handhold_facing(world, self.key, start, flat(palm))
        at, normals = handle_path(world, self.key, hold, values)
        last = hand_rotation(states[-1], state.side, hold, at[:, -1:], normals[:, -1:])
        planned = []
        for each, value in zip(states[::GUIDE_STRIDE], values[::GUIDE_STRIDE].tolist()):
            move(places := world.places.copy(), self.key, joint_place(world, self.key, value))
            planned.append(replace(each, setting=replace(world, places=places)))
        hand = guided_hand(planned, state.side, palm_on(state.body, at, quat.slerp(first, last, shares)))
        place = joint_place(world, self.key, self.to, timeline.end - state.time)
        return Timeline(
            (*timeline.spans, *hand, Span((PROP + self.key,), state.time, timeline.end, place)), timeline.end
        )


@TABLE.add(names=_JOINT)
def move_joint(state: CharacterState, joint: str, to: float, steps: Anim) -> Anim:
    """Takes a joint to a value with the working hand on its handle all the way, for as long as the steps take."""
    return _ByHandle(part_named(world_of(state), joint)[0], _checked(state, joint, to), steps)


@dataclass(frozen=True)
class _ByBody(Anim):
    key: str
    to: float
    steps: Anim

    def lay_out(self, state: CharacterState) -> Timeline:
        world, (timeline, states) = world_of(state), _through(state, self.steps, self.key)
        roots, headings = np.array([x.root[0] for x in states]).T, np.array([x.root[1] for x in states])
        values = pushed_values(
            world, state.body, self.key, self.to, np.array([x.time for x in states]), roots, headings
        )
        if not (gain := values[-1] - (start := world.joint_value(self.key))):
            return timeline
        place = joint_place(world, self.key, float(values[-1]), timeline.end - state.time)
        place = replace(place, easing=(0.0, *((values[1:] - start) / gain).round(4).tolist()))
        return Timeline((*timeline.spans, Span((PROP + self.key,), state.time, timeline.end, place)), timeline.end)


@TABLE.add(names=_JOINT)
def push_joint(state: CharacterState, joint: str, to: float, steps: Anim) -> Anim:
    """Has the body push a hinged door towards a value as it takes the steps."""
    key, part = part_named(world_of(state), joint)
    if not part.joint.is_upright_hinge:
        raise InputError(f"{joint} is not on an upright hinge, so a body cannot push it", "Use move_joint.")
    return _ByBody(key, _checked(state, joint, to), steps)

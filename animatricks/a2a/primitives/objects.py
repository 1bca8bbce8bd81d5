"""Taking, holding, using and letting go of objects."""

from __future__ import annotations

import math

import numpy as np

from animatricks.a2a.primitives.common import (
    TABLE,
    duration,
    positive,
    world_of,
    world_point,
    world_rotation,
)
from animatricks.a2a.primitives.handles import natural_reach
from animatricks.a2a.primitives.two_handed import MoveLoad
from animatricks.animation.anims import Anim, CharacterState, Lasting, Later, Par, PlaceObject, PlayClip, Wait
from animatricks.animation.ik import Frame, compose, relative
from animatricks.animation.timeline import (
    BOTH_HANDS,
    PROP,
    ROOT,
    WORLD,
    Place,
    Point,
    Rotation,
    resolve_handle,
)
from animatricks.core.errors import InputError, NoPlanError, unknown_name
from animatricks.core.maths import quat, vec
from animatricks.core.model.body import SIDES, SIGN, opposite
from animatricks.core.model.gait import GRAVITY
from animatricks.world import Thing, as_frame, attached, heading_of, upright
from animatricks.world.attachments import on_its_wheels, rolls
from animatricks.world.holding import easiest_grip, easiest_two_handed, grips_at, in_hold
from animatricks.world.placing import support_under

_THING = {"thing": "object"}
_SETTLE = 0.2  # seconds to lose the millimetres between where a hand was meant to be and where it is
_TOUCHING = 0.05  # metres from a grip point
_RESTING = 0.06  # metres above a surface at which a thing is taken to be on a stand or a pile
_SAME_AXIS = 0.008  # metres
_ACROSS = 0.16  # metres beyond the midline at which the other hand takes over


def placed(thing: str, frame: str, pose: Frame, blend: float) -> Anim:
    return PlaceObject(thing.lower(), Place(frame, vec.as_tuple(pose[0]), quat.as_tuple(pose[1]), blend))


def _in_hands(state: CharacterState) -> dict[str, Place]:
    """What the character holds, by name."""
    return {
        channel.removeprefix(PROP): place
        for channel, span in state.latest.items()
        if type(place := span.drive) is Place and place.frame not in (WORLD, ROOT)
    }


def held(state: CharacterState, thing: str) -> Place:
    if thing.lower() not in _in_hands(state):
        name = world_of(state).thing(thing).name
        raise InputError(f"{name} is in neither hand", "The definition that takes it must call attach.")
    return _in_hands(state)[thing.lower()]


@TABLE.add(names={"hand": "hand", "other": "character"})
def carried(state: CharacterState, hand: str = "hand", other: str | None = None) -> str:
    """The name of what a hand holds, or "". With `other`, it is that character's hand."""
    holder = state if other is None else world_of(state).partner(state, other.lower())
    handle = resolve_handle(hand, holder.side)
    return next((name for name, place in _in_hands(holder).items() if place.frame in (handle, BOTH_HANDS)), "")


@TABLE.add(names=_THING)
def has_point(state: CharacterState, thing: str, name: str) -> bool:
    """Whether a thing's type has a point of this name."""
    return name in world_of(state).thing(thing).spec.points


@TABLE.add(names=_THING)
def stand_of(state: CharacterState, thing: str) -> str:
    """The name of the stand that a thing came with, or its own if it has none."""
    return world_of(state).thing(thing).holder or thing


@TABLE.add(names=_THING)
def hand_for(state: CharacterState, thing: str) -> str:
    """The hand that holds a thing; or else a free one, the working hand unless the thing is well across the body."""
    world, hands = world_of(state), _in_hands(state)
    if thing.lower() in hands:
        return "hand" if hands[thing.lower()].frame == BOTH_HANDS else hands[thing.lower()].frame
    aside = SIGN[state.side] * relative(state.frame(ROOT), world.frame(thing))[0][0, 0]
    first = opposite(state.side) if aside < -_ACROSS and not world.thing(thing).spec.dominant_hand else state.side
    busy = {place.frame for place in hands.values()}
    for side in (first, *SIDES):
        if not busy & {f"{side}_hand", BOTH_HANDS}:
            return f"{side}_hand"
    raise NoPlanError(f"no hand is free for {world.thing(thing).name}", "Have something put down first.")


@TABLE.add(names=_THING)
def grip_rotation(state: CharacterState, thing: str) -> Rotation:
    """How the working hand is turned at the thing's grip point."""
    world = world_of(state)
    grips, index = easiest_grip(state, world.thing(thing), state.side, world.frame(thing))
    return world_rotation(compose(world.frame(thing), grips.palm(index))[1])


@TABLE.add(names=_THING)
def finger_pose(state: CharacterState, thing: str, way: str = "") -> str:
    """The clip for the fingers, or "": that of a thing's easiest grip, or of the hold `way`, or else its first grip."""
    world = world_of(state)
    own = world.thing(thing)
    if way in own.spec.holds:
        return own.spec.holds[way].pose
    if way:
        return next((grip.pose or "" for grip in own.spec.grips), "")
    grips, index = easiest_grip(state, own, state.side, world.frame(thing))
    return grips.poses[index] or ""


@TABLE.add(names=_THING)
def point_on(state: CharacterState, thing: str, name: str) -> Point:
    """One of the named points of a thing's type, in the world."""
    return world_point(world_of(state).point_on(thing, _named_point(state, thing, name)))


def _named_point(state: CharacterState, thing: str, name: str) -> tuple[float, float, float]:
    spec = world_of(state).thing(thing).spec
    points = {"origin": (0.0, 0.0, 0.0), **spec.spots, **spec.points}
    if name not in points:
        raise unknown_name(f"point of {thing}", name, points)
    return points[name]


@TABLE.add(names={**_THING, "to": "carrier"})
def attach(state: CharacterState, thing: str, to: str = "hand") -> Anim:
    """Parents a thing to a hand, "both_hands" or the "root", keeping its world transform."""
    frame = to if to in (ROOT, BOTH_HANDS) else resolve_handle(to, state.side)
    if frame not in (ROOT, BOTH_HANDS) and not frame.endswith("_hand"):
        raise InputError(f"'{to}' cannot carry anything", 'Name a hand, "both_hands" or "root".')
    return placed(thing, frame, relative(state.frame(frame), world_of(state).frame(thing)), _SETTLE)


def keep_hold_of(thing: str) -> Anim:
    """For a definition that closes a hand on a thing without attaching it, as the paper's does."""

    def build(state: CharacterState) -> Anim:
        world = world_of(state)
        for side in SIDES if thing in world.things and thing not in _in_hands(state) else ():
            frame = world.frame(thing)
            grips = compose(frame, grips_at(state, world.thing(thing), side, frame).palms)[0]
            if vec.length(grips - state.frame(f"{side}_hand")[0]).min() < _TOUCHING:
                return attach(state, thing, f"{side}_hand")
        return Wait(0.0)

    return Later(build)


@TABLE.add(names=_THING)
def release(state: CharacterState, thing: str) -> Anim:
    """Lets a thing go. Unless it is already resting, it drops upright onto whatever is below."""
    world = world_of(state)
    position, rotation = world.frame(thing)
    if rolls(world, thing):
        return placed(thing, WORLD, on_its_wheels(world, thing, (position, rotation)), _SETTLE)
    support, level = support_under(world, thing.lower(), position)
    x, y, z = vec.as_tuple(position)
    fall = y - level if y - level > _RESTING or y < level else 0.0
    blend = max(_SETTLE, math.sqrt(2 * abs(fall) / GRAVITY))
    place = upright((x, y - fall, z), heading_of(rotation), support, blend)
    return PlaceObject(thing.lower(), attached(world.places, place))


@TABLE.add(names=_THING)
def slide_by(state: CharacterState, thing: str, offset: Point, speed: float) -> Anim:
    """Slides a thing by an offset, in step with a `slide_handle_by` of the same offset and speed."""
    place, seconds = world_of(state).places[world_of(state).thing(thing).name.lower()], math.hypot(*offset.position)
    position = vec.as_tuple(np.add(place.position, offset.position))
    slid = Place(WORLD, position, place.rotation, seconds / positive(speed, "speed"), place.support)
    return PlaceObject(thing.lower(), slid, takes_time=True)


@TABLE.add(names=_THING)
def hold(state: CharacterState, thing: str, way: str, seconds: float = 0.5) -> Anim:
    """Shifts a thing in the hand, and the fingers with it, to a [hold](hands.md#holds), if it has that one."""
    place, (pose, fingers) = held(state, thing), _hold_of(state, thing, way)
    if fingers is None:
        return Wait(0.0)
    return Par((placed(thing, place.frame, pose, seconds), Lasting(PlayClip(fingers), positive(seconds, "time"))))


def pose_in(state: CharacterState, thing: str, way: str) -> Frame:
    """Of a held thing in its hand, once it has shifted to a hold."""
    return _hold_of(state, thing, way)[0]


def _hold_of(state: CharacterState, thing: str, way: str) -> tuple[Frame, str | None]:
    place, own = held(state, thing), world_of(state).thing(thing)
    present, side = as_frame(place), place.frame.removesuffix("_hand")
    if place.frame == BOTH_HANDS or not (chosen := in_hold(own, way, side, state.body, present)):
        return present, None
    return present if way in own.spec.holds and _as_good_as(own, present, chosen[0]) else chosen[0], chosen[1]


def _as_good_as(thing: Thing, pose: Frame, wanted: Frame) -> bool:
    """Whether two poses differ only by a turn about its upright axis, which matters to none of its named points."""
    axis = np.array([[0.0, 0.0], [0.0, 0.1], [0.0, 0.0]]) + vec.column(thing.middle), quat.identity(1)
    is_round = not any(x or z for x, _, z in thing.spec.points.values())
    return is_round and float(vec.length(compose(pose, axis)[0] - compose(wanted, axis)[0]).max()) < _SAME_AXIS


@TABLE.add(names=_THING)
def bring(
    state: CharacterState, thing: str, part: str, target: Point, hand: Rotation, speed: float, way: str = ""
) -> Anim:
    """Moves a held thing until its point `part` is on the target, shifting to the hold named `way`."""
    place = held(state, thing)
    if place.frame == BOTH_HANDS:
        position, rotation = world_of(state).frame(thing)
        shift = state.locate(target) - state.locate(point_on(state, thing, part))
        return in_both_hands(state, thing, (position + shift, rotation), speed)
    in_hand = pose_in(state, thing, way)
    offset = compose(in_hand, (vec.column(_named_point(state, thing, part)), quat.identity(1)))[0]
    palm = state.point_in(target.frame, state.locate(target) - quat.rotate(state.orient(hand), offset))
    move = natural_reach(place.frame, palm, hand, speed, arc=0.12)
    return Par((move, hold(state, thing, way, duration(move, state))))


def in_both_hands(state: CharacterState, thing: str, goal: Frame, speed: float) -> Anim:
    grip = easiest_two_handed(state, world_of(state).thing(thing), goal)
    return MoveLoad(thing.lower(), grip, goal, WORLD, positive(speed, "speed"))

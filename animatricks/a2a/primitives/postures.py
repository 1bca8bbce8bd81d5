"""The posture that a character is in, what supports it, and the contact clips that change it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from animatricks.a2a.primitives.common import TABLE, facing, heading_in, positive, world_of
from animatricks.animation.anims import Anim, AssumePosture, CharacterState
from animatricks.animation.contacts import Load, PlayContactClip, RestingPose, swept_joints
from animatricks.animation.timeline import BOTH_HANDS, PROP, Place, Point, Rotation, SetPosture
from animatricks.core.maths import Array
from animatricks.core.model.body import SIDES
from animatricks.world.holding import box_points
from animatricks.world.resting import has_room_for, room_on_floor


@TABLE.add()
def posture(state: CharacterState) -> str:
    """The character's posture: "standing", "sitting", "lying" or another from the posture graph."""
    return state.posture


@TABLE.add()
def posture_support(state: CharacterState) -> str:
    """The thing that the character sits, lies, kneels or leans on; "" for the floor."""
    return state.support


@TABLE.add()
def set_posture(state: CharacterState, name: str, support: str = "", slot: str = "") -> Anim:
    """Records the character's posture, on a thing's slot or the floor. It moves nothing and takes no time."""
    return AssumePosture(SetPosture(name, support.lower(), slot))


@TABLE.add(names={"name": "contact clip"})
def contact_clip(state: CharacterState, name: str, goal: Point | None = None, facing: Rotation | None = None) -> Anim:
    """Plays a contact clip from the present pose. Its `goal` frame is at this place, and by default where it starts."""
    return PlayContactClip(name, world_of(state).solids, goal, facing, tuple(_loads(state)))


def _loads(state: CharacterState) -> Iterator[Load]:
    """What its hands carry. A hand that holds something to the head stays there."""
    world = world_of(state)
    for channel, span in state.latest.items():
        socket = span.drive.frame if isinstance(span.drive, Place) else ""
        sides = tuple(side for side in SIDES if socket in (f"{side}_hand", BOTH_HANDS))
        if sides and getattr(state.points.get(socket), "frame", "") != "head":
            name = channel.removeprefix(PROP)
            yield Load(sides, world.point_on(name, box_points(world.thing(name))) - state.frame(socket)[0])


@TABLE.add()
def resting_pose(state: CharacterState, seconds: float = 0.6) -> Anim:
    """Brings the trunk and the arms back to where the latest contact clip left them."""
    return RestingPose(positive(seconds, "time"))


def _swept(state: CharacterState, anim: Anim) -> Array:
    return swept_joints(state, anim.lay_out(replace(state, rough=True)))


@TABLE.add()
def has_room(state: CharacterState, anim: Anim) -> bool:
    """Whether an Anim's clips, played here, keep clear of things and people."""
    return has_room_for(world_of(state), state, _swept(state, anim))


@TABLE.add()
def facing_with_room(state: CharacterState, anim: Anim) -> Rotation:
    """The heading that gives an Anim's clips room with the least walking and turning."""
    headings = [state.root[1] + turn * math.tau / 8 for turn in (0, 1, -1, 2, -2, 3, -3, 4)]
    return facing(room_on_floor(world_of(state), state, _swept(state, anim), headings).heading)


@TABLE.add()
def place_with_room(state: CharacterState, anim: Anim, facing: Rotation) -> Point:
    """The nearest floor where an Anim's clips have room at this heading."""
    return Point(room_on_floor(world_of(state), state, _swept(state, anim), [heading_in(state, facing)]).feet)

"""Putting things into containers, and taking them out over a rim."""

from __future__ import annotations

from animatricks.a2a.primitives.common import TABLE, duration, world_of, world_point, world_rotation
from animatricks.a2a.primitives.handles import natural_reach
from animatricks.a2a.primitives.objects import held, placed
from animatricks.a2a.primitives.putting_down import REGRIP_SHARE, lies_across
from animatricks.animation.anims import Anim, CharacterState, Lasting, MoveHandle, Par, PlayClip, Seq
from animatricks.animation.ik import Frame, relative
from animatricks.animation.timeline import Point, Rotation
from animatricks.core.errors import InputError
from animatricks.core.maths import vec
from animatricks.world import owner_of
from animatricks.world.holding import easiest_grip
from animatricks.world.placing import compartments_of, overhand_palm, rim_round, spot_in

_THING = {"thing": "object"}
_CLEAR = 0.035  # metres between a rim and what is passed over it
_DIPPING = 0.25  # seconds that even the shortest dip takes


@TABLE.add(names={**_THING, "part": "object"})
def spot_inside(state: CharacterState, thing: str, part: str) -> Point:
    """Where to put a thing in a container, or in the compartment behind a joint, with room for a hand."""
    world = world_of(state)
    found = compartments_of(world, owner_of(world, part))
    if not found or (world.thing(part).part and part.lower() not in found):
        raise InputError(f"nothing can be put in {world.thing(part).name}", "Give its type an `inside`.")
    support, floors = found.get(part.lower()) or next(iter(found.values()))
    return Point(spot_in(world, thing, support, floors, lies_across(state, thing, support)))


@TABLE.add()
def rim_depth(state: CharacterState, place: Point) -> float:
    """Metres from a place in an open-topped container up to its rim; otherwise 0."""
    return rim_round(world_of(state), state.locate(place))


def _hand_to(palm: Frame, speed: float) -> MoveHandle:
    return natural_reach("hand", world_point(palm[0]), world_rotation(palm[1]), speed)


@TABLE.add(names=_THING)
def dip(state: CharacterState, thing: str, place: Point, rotation: Rotation, speed: float) -> Anim:
    """Takes the working hand over the rim, and straight down to hold a thing at this pose from above."""
    world, pose = world_of(state), (state.locate(place), state.orient(rotation))
    palm, rise = overhand_palm(state, world.thing(thing), pose), rim_round(world, pose[0]) + _CLEAR
    over = _hand_to((palm[0] + vec.column((0, rise, 0)), palm[1]), speed)
    down = MoveHandle("hand", world_point(palm[0]), world_rotation(palm[1]), speed, overhead=_DIPPING, arc=None)
    if thing.lower() not in world.carried:
        return Seq((over, down))
    seconds = duration(over, state)
    regrip = placed(thing, held(state, thing).frame, relative(palm, pose), REGRIP_SHARE * seconds)
    return Seq((Par((over, regrip, Lasting(PlayClip("hand_tip_pinch"), seconds))), down))


@TABLE.add(names=_THING)
def regrip(state: CharacterState, thing: str, seconds: float) -> Anim:
    """Shifts a thing in the hand to the easiest of its own grips. It takes no time itself."""
    world, hand = world_of(state), held(state, thing).frame
    own, side = world.thing(thing), hand.removesuffix("_hand")
    grips, index = easiest_grip(state, own, side, world.frame(thing))
    return placed(thing, hand, grips.in_hand(index), seconds)

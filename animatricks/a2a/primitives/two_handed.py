"""Moving a thing that is held in both hands. The palms move as one, so that the thing keeps its place between them."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace

import numpy as np

from animatricks.a2a.primitives.common import TABLE, positive, world_of
from animatricks.animation.anims import Anim, CharacterState, Lasting, MoveHandle, Par, PlaceObject, PlayClip, Using
from animatricks.animation.ik import Frame, bow, compose, relative
from animatricks.animation.timeline import BOTH_HANDS, ROOT, SITTING, WORLD, Move, Place, Point, Rotation, Timeline
from animatricks.core.maths import Vec3, quat, vec
from animatricks.core.model.body import SIDES
from animatricks.world.holding import (
    TwoHandedGrip,
    box_points,
    carried_pose,
    carrying_grip,
    load_in_hands,
    stand_square_to,
)

_THING = {"thing": "object"}
_REACTION = 0.45  # seconds that even the shortest move of a load takes
_SHARES = np.linspace(0.08, 0.92, 8)
_BOWS = list(itertools.product([0.0], (0.0, 0.07, 0.16, 0.28), (0.0, -0.15, -0.35)))  # metres left, up and ahead
_PAST_KNEES = 0.2  # legs by which its way bows forwards as it leaves the floor, or nears it
_LEANING = 0.5  # of a load's height, by which it is held further out for the chest to lean over it
_ROOM = 0.02  # metres kept from the furniture on the way


@dataclass(frozen=True, eq=False)
class MoveLoad(Anim):
    """Until the thing is at `pose` in `frame`, and the hands have it by `grip`."""

    thing: str
    grip: TwoHandedGrip
    pose: Frame
    frame: str
    speed: float  # metres a second

    def lay_out(self, state: CharacterState) -> Timeline:
        palms = {side: compose(self.pose, self.grip.palms[side]) for side in SIDES}
        now = {side: relative(state.frame(self.frame), state.frame(f"{side}_hand")) for side in SIDES}
        way = max(float(vec.length(palms[side][0] - now[side][0])[0]) for side in SIDES)
        seconds, (position, rotation) = _REACTION + way / self.speed, self.grip.in_hands
        place = Place(BOTH_HANDS, vec.as_tuple(position), quat.as_tuple(rotation), seconds)
        parts: list[Anim] = [PlaceObject(self.thing, place)]
        for side, (at, turn) in palms.items():
            # Hands that the trunk carries stay level, so that nothing slides off.
            if self.frame not in (WORLD, ROOT):
                turn = compose((at, vec.column(quat.about(vec.Y, -self.grip.heading))), self.grip.palms[side])[1]
            level = Rotation(quat.as_tuple(turn), WORLD if self.frame == WORLD else ROOT)
            move = MoveHandle(f"{side}_hand", Point(vec.as_tuple(at), self.frame), level, np.inf, np.inf, seconds, None)
            parts += [move, Using(Lasting(PlayClip(self.grip.pose), seconds), side)]
        timeline, bows = Par(tuple(parts)).lay_out(replace(state, square=True)), self._bows(state)
        spans = (
            replace(x, drive=replace(x.drive, bows=bows)) if isinstance(x.drive, Move) else x for x in timeline.spans
        )
        return Timeline(tuple(spans), timeline.end)

    def _bows(self, state: CharacterState) -> tuple[Vec3, Vec3]:
        """The least bending of its way that keeps it off the furniture and the knees."""
        if state.rough:
            return _BOWS[0], _BOWS[0]
        world = world_of(state)
        if state.posture == SITTING and self.frame == ROOT:  # it is getting up
            ahead = 0.0, 0.06, 2 * _LEANING * float(world.things[self.thing].bounds[1][1])
            return ahead, ahead
        corners = box_points(world.things[self.thing]), quat.identity(1)
        start = compose(world.frame(self.thing), corners)[0][..., None]
        end = compose(compose(state.frame(self.frame), self.pose), corners)[0][..., None]
        pairs = np.array(list(itertools.product(_BOWS, repeat=2))).transpose(1, 2, 0)[..., None]  # (2, 3, K, 1)
        is_low = np.array([start[1].min(), end[1].min()]) - state.root[0][1] < state.body.joints["leftLowerLeg"][1]
        pairs[:, 2] += _PAST_KNEES * state.body.leg * (is_low * (is_low.sum() == 1))[:, None, None]
        bent = vec.turn(bow(pairs[0], pairs[1], _SHARES), state.root[1])
        points = (start + (end - start) * _SHARES)[:, None] + bent[:, :, None]
        gaps = world.clearance(points.reshape(3, -1)).reshape(points.shape[1:])
        wanted = _ROOM * np.minimum(4 * np.minimum(_SHARES, 1 - _SHARES), 1)  # it touches as it leaves and lands
        cost = 30 * (wanted - gaps).clip(0).max((1, 2)) + np.abs(pairs).sum((0, 1, 3))
        early, late = pairs[:, :, int(cost.argmin()), 0]
        return vec.as_tuple(early), vec.as_tuple(late)


@dataclass(frozen=True)
class _Together(Anim):
    child: Anim

    def lay_out(self, state: CharacterState) -> Timeline:
        return Par((self.child, Using(self.child))).lay_out(replace(state, square=True))


@TABLE.add()
def both_hands(state: CharacterState, anim: Anim) -> Anim:
    """Plays the Anim with each hand at once, with the trunk square to both."""
    return _Together(anim)


@TABLE.add(names=_THING)
def hands_for(state: CharacterState, thing: str) -> int:
    """How many hands are needed to carry a thing."""
    return world_of(state).thing(thing).spec.hands


@TABLE.add()
def load(state: CharacterState) -> str:
    """The name of what is held in both hands, or ""."""
    return load_in_hands(state) or ""


@TABLE.add(names=_THING)
def square_to(state: CharacterState, thing: str, place: Point) -> Point:
    """Free floor from which to lift or set down a two-handed thing at a place."""
    x, z = stand_square_to(world_of(state), state, thing, state.locate(place)).position
    return Point((x, 0.0, z))


@TABLE.add(names=_THING)
def hold_before(state: CharacterState, thing: str, speed: float, over: float = 0.0, lap: float = 0.0) -> Anim:
    """Holds a thing in both hands in front of the belly, above the height `over`; or `lap` metres over the lap."""
    world, body = world_of(state), state.body
    grip = carrying_grip(state, world.thing(thing), world.frame(thing))
    position, rotation = carried_pose(body, world.thing(thing), grip)
    if lap:
        position = (
            position
            + vec.column((0.0, lap, 0.03 + _LEANING * float(world.thing(thing).bounds[1][1])))
            - vec.column(body.joints["hips"])
        )
        position[1] += max(over - float(compose(state.frame("hips"), (position, rotation))[0][1, 0]), 0.0)
    else:
        position[1] = max(float(position[1, 0]), over - state.root[0][1])
    return MoveLoad(thing.lower(), grip, (position, rotation), "hips" if lap else ROOT, positive(speed, "speed"))

"""Moving a thing that is held in both hands. The palms move as one, so that the thing keeps its place between them."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace

import numpy as np

from animatricks.a2a.primitives.common import TABLE, positive, world_of
from animatricks.animation.anims import Anim, CharacterState, Lasting, MoveHandle, Par, PlaceObject, PlayClip, Using
from animatricks.animation.contacts import gaps_to_body
from animatricks.animation.ik import Frame, Rig, assist_in, both_assists, bow, compose, relative, solve_leg
from animatricks.animation.timeline import (
    BOTH_HANDS,
    LEG,
    ROOT,
    SITTING,
    STANDING,
    WORLD,
    Move,
    Place,
    Point,
    Rotation,
    Span,
    Timeline,
)
from animatricks.core.maths import Vec3, curves, quat, vec
from animatricks.core.model.body import SIDES
from animatricks.world.holding import (
    TwoHandedGrip,
    box_points,
    carried_pose,
    carrying_grip,
)

_THING = {"thing": "object"}
_REACTION = 0.45  # seconds that even the shortest move of a load takes
_TIMES = np.linspace(0.18, 0.82, 11)  # shares of a move's time at which its way is tested
# Metres left, up and ahead.
_BOWS = list(itertools.product([0.0], (0.0, 0.07, 0.16, 0.28), (0.0, 0.08, 0.16, 0.26, -0.15, -0.35)))
_OVERLAP_COST, _OVERREACH_COST = 30.0, 10.0  # metres of bow that a metre of each is worth
_REACH = 1.15  # arms from a shoulder to its palm
_LEANING = 0.5  # of a load's height, by which it is held further out for the chest to lean over it
_ROOM = 0.02  # metres kept from the furniture and the body on the way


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
        timeline = Par(tuple(parts)).lay_out(replace(state, square=True))
        bows = self._bows(state, [span for span in timeline.spans if isinstance(span.drive, Move)])
        spans = (
            replace(x, drive=replace(x.drive, bows=bows)) if isinstance(x.drive, Move) else x for x in timeline.spans
        )
        return Timeline(tuple(spans), timeline.end)

    def _bows(self, state: CharacterState, moves: list[Span]) -> tuple[Vec3, Vec3]:
        """The least bending of its way that keeps it off the furniture and the body, and within reach."""
        if state.rough:
            return _BOWS[0], _BOWS[0]
        world, heading = world_of(state), np.array([state.root[1]])
        points = np.c_[box_points(world.things[self.thing]), *(self.grip.palms[side][0] for side in SIDES)]
        ends = world.frame(self.thing), compose(state.frame(self.frame), self.pose)
        start, end = (compose(frame, (points, quat.identity(1)))[0][..., None] for frame in ends)
        shares = curves.minimum_jerk(_TIMES)
        pairs = np.array(list(itertools.product(_BOWS, repeat=2))).transpose(1, 2, 0)[..., None]  # (2, 3, K, 1)
        bent = vec.turn(bow(pairs[0], pairs[1], shares), heading)
        ways = (start + (end - start) * shares)[:, :, None] + bent[:, None]  # (3, points, K, T)
        thing, palms = ways[:, :-2], ways[:, -2:]
        rig, square = _assisting(state, moves), vec.turn(thing, -heading)
        gaps = np.minimum(
            world.clearance(thing.reshape(3, -1)).reshape(thing.shape[1:]).min(0),
            gaps_to_body(rig, square.min(1), square.max(1), heading),
        )
        wanted = _ROOM * np.minimum(4 * np.minimum(shares, 1 - shares), 1)  # it touches as it leaves and lands
        shoulders = np.stack([rig.carried("upperChest", state.body.joints[f"{x}UpperArm"]) for x in SIDES], 1)
        beyond = vec.length(palms - shoulders[:, :, None]).max(0) - _REACH * state.body.arm
        lacking = _OVERLAP_COST * (wanted - gaps).clip(0).max(1) + _OVERREACH_COST * beyond.clip(0).max(1)
        early, late = pairs[:, :, int((lacking + np.abs(pairs).sum((0, 1, 3))).argmin()), 0]
        return vec.as_tuple(early), vec.as_tuple(late)


def _assisting(state: CharacterState, moves: list[Span]) -> Rig:
    """The trunk and the legs at _TIMES, as they stoop and squat for the two hands' moves."""
    assist = both_assists(*(assist_in(x, x.start + (x.end - x.start) * _TIMES) for x in moves))
    has_feet_down = state.posture in (STANDING, SITTING)
    rig = state.posed(assist, None if has_feet_down else np.array([state.time]))
    for side in SIDES:
        if has_feet_down:
            foot = state.frame(f"{side}_foot")
            solve_leg(rig, side, foot, quat.rotate(foot[1], vec.X), np.zeros(1))
        else:
            rig.place(LEG[side])
    return rig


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

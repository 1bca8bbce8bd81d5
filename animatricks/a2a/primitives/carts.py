"""Pushing anything that has a slot for it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from animatricks.a2a.primitives.common import TABLE, positive, world_of
from animatricks.animation.anims import Anim, CharacterState, Par, PlayClip, Repeat, Seq, way_from
from animatricks.animation.ik import compose, relative, root_frame
from animatricks.animation.locomotion import carried_height, travel_time
from animatricks.animation.timeline import (
    ROOT,
    ROOT_HEADING,
    ROOT_POSITION,
    Move,
    Point,
    Span,
    Timeline,
    Travel,
    Turn,
    position_of,
)
from animatricks.core.maths import curves, vec
from animatricks.world import root_path
from animatricks.world.attachments import on_its_wheels, rolls
from animatricks.world.holding import push_manoeuvres
from animatricks.world.navigation import Manoeuvre

_THING = {"thing": "object"}
_KEYS = 30  # a second, of the hands' way
_BACKING = 0.45  # metres a second
_PIVOTING, _HEAVING = math.radians(42), 0.7  # a second; and the seconds that it takes to get a cart turning


@dataclass(frozen=True)
class _Steered(Anim):
    """A cart cannot sidestep, so it gives way to nobody. Staging holds it back until its way is clear."""

    manoeuvre: Manoeuvre
    speed: float

    def lay_out(self, state: CharacterState) -> Timeline:
        kind, poses, heading = self.manoeuvre.kind, self.manoeuvre.poses, state.root[1]
        turn = (poses[-1][2] - poses[0][2]) * len(poses) / max(len(poses) - 1, 1)
        if kind == "pivot":
            seconds = (_HEAVING + abs(turn) / _PIVOTING) / state.tempo
            span = Span(
                (ROOT_HEADING,), state.time, state.time + seconds, Turn(state.time, seconds, heading, heading + turn)
            )
            return Timeline((span,), span.end)
        way = way_from(state, tuple((x, z) for x, z, _ in poses))
        seconds = travel_time(way, self.speed if kind == "push" else _BACKING) / state.tempo
        travel = Travel(way, state.time, seconds, heading, poses[-1][2], sidling=kind == "pull", level=state.level)
        return Timeline(
            (Span((ROOT_POSITION, ROOT_HEADING), state.time, state.time + seconds, travel),), state.time + seconds
        )


@dataclass(frozen=True)
class _HoldingOn(Anim):
    """The hands stay on the handle as the ground lifts and tilts the cart."""

    thing: str
    steering: Anim

    def lay_out(self, state: CharacterState) -> Timeline:
        timeline, world, terrain = self.steering.lay_out(state), world_of(state), state.performer.terrain
        began, seconds = state.time, timeline.end - state.time
        if terrain is None or seconds <= 0:
            return timeline
        done = np.linspace(0, 1, math.ceil(seconds * _KEYS) + 1)
        position, heading = root_path(state.along(timeline.spans), began, began + seconds * done)
        position[1] = carried_height(terrain, position)
        root, parked = root_frame(position, heading), world.frame(self.thing)
        cart = on_its_wheels(world, self.thing, compose(root, relative(state.frame(ROOT), parked)), seconds * done)
        spans = []
        for handle in (x for x in ("left_hand", "right_hand") if x in state.points):
            palm = compose(cart, relative(parked, state.frame(handle)))
            own = relative(root, palm)[0]
            start, end = own[:, :1], own[:, -1:]
            detour = vec.turn(own - start - (end - start) * curves.minimum_jerk(done), heading)
            first, last = (Point(vec.as_tuple(x), ROOT) for x in (start, end))
            keys = tuple(map(tuple, detour.T.astype(float).round(4).tolist()))
            move = Move(began, seconds, first, last, assists=(state.assists[handle],) * 2, detour=keys)
            spans.append(Span((position_of(handle),), began, timeline.end, move))
        return Timeline((*timeline.spans, *spans), timeline.end)


@TABLE.add(names={**_THING, "cycle": "clip"})
def steer(state: CharacterState, thing: str, goal: Point, speed: float, cycle: str = "walk_cycle") -> Anim:
    """Walks, backs and turns so that a thing attached to the root ends at a place, clear of the furniture."""
    steps: list[Anim] = []
    for each in push_manoeuvres(world_of(state), state, thing, vec.as_tuple(state.locate(goal))):
        step = _Steered(each, positive(speed, "speed"))
        steps.append(Par((Repeat(PlayClip(cycle), -1), step), until_first=True) if each.kind == "push" else step)
    return _HoldingOn(thing, Seq(tuple(steps))) if rolls(world_of(state), thing) else Seq(tuple(steps))

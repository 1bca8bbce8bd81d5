"""Pushing anything that has a slot for it."""

from __future__ import annotations

import math
from dataclasses import dataclass

from animatricks.a2a.primitives.common import TABLE, positive, world_of
from animatricks.animation.anims import Anim, CharacterState, Par, PlayClip, Repeat, Seq, way_from
from animatricks.animation.locomotion import travel_time
from animatricks.animation.timeline import ROOT_HEADING, ROOT_POSITION, Point, Span, Timeline, Travel, Turn
from animatricks.world import flat
from animatricks.world.holding import push_manoeuvres
from animatricks.world.navigation import Manoeuvre

_THING = {"thing": "object"}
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


@TABLE.add(names={**_THING, "cycle": "clip"})
def steer(state: CharacterState, thing: str, goal: Point, speed: float, cycle: str = "walk_cycle") -> Anim:
    """Walks, backs and turns so that a thing attached to the root ends at a place, clear of the furniture."""
    spot = flat(state.locate(goal))
    steps: list[Anim] = []
    for each in push_manoeuvres(world_of(state), state, thing, spot, f"({spot[0]:.1f}, {spot[1]:.1f})"):
        step = _Steered(each, positive(speed, "speed"))
        steps.append(Par((Repeat(PlayClip(cycle), -1), step), until_first=True) if each.kind == "push" else step)
    return Seq(tuple(steps))

"""Drawing a seat out and in, and where a sitter's hands rest."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from animatricks.a2a.primitives.common import TABLE, world_of, world_point
from animatricks.animation.anims import Anim, CharacterState
from animatricks.animation.contacts import Ground
from animatricks.animation.ik import relative
from animatricks.animation.timeline import ELBOW, Move, Point, Span, Timeline
from animatricks.core.maths import quat, vec
from animatricks.world.placing import support_under
from animatricks.world.seating import handhold, shift_in, shift_out

_SEAT = {"seat": "object"}
_PALM = 0.045 * np.array([[0, 1, -1, 0, 0], [0] * 5, [0, 0, 0, 1, -1]])  # metres: its middle and its edges
_LEVEL, _NEAR = 0.012, 0.6  # metres by which a top may be uneven, and within which furniture is looked for


@TABLE.add(names=_SEAT)
def seat_handhold(state: CharacterState, seat: str) -> Point:
    """Where to hold a seat to draw it out: its `back` point, moved a little towards the character."""
    world = world_of(state)
    x, y, z = handhold(world, seat)
    aside = relative(world.frame(seat), (vec.column(state.root[0]), quat.identity(1)))[0][0, 0]
    return world_point(world.point_on(seat, (x + 0.45 * np.sign(aside) * world.thing(seat).bounds[1][0], y, z)))


@TABLE.add(names=_SEAT)
def seat_way_out(state: CharacterState, seat: str) -> Point:
    """The offset that draws a seat out from its furniture; none for a seat that stands alone."""
    return world_point(shift_out(world_of(state), state.body, seat))


@TABLE.add(names=_SEAT)
def seat_way_in(state: CharacterState, seat: str) -> Point:
    """The offset that brings its sitter up to the furniture."""
    return world_point(shift_in(world_of(state), state.body, seat))


@TABLE.add()
def surface_under(state: CharacterState, place: Point) -> float:
    """The height of the furniture's surface next below a place, or 0 for the floor."""
    support, height = support_under(world_of(state), "", state.locate(place))
    return height if support else 0.0


@TABLE.add()
def handrest_under(state: CharacterState, place: Point) -> float:
    """The height of any level top below a place that has room for a palm, such as a seat or its arm; or else 0."""
    point = state.locate(place)
    ground = Ground(None, state.setting.solids.within(vec.as_tuple(point), _NEAR), state.root[0])
    tops = ground.under(point + _PALM, float(point[1, 0]))
    is_free = ground.rise(point + _PALM, float(tops[0])).max() < _LEVEL
    return float(tops[0]) if is_free and np.ptp(tops) < _LEVEL else 0.0


@dataclass(frozen=True)
class _ElbowOut(Anim):
    child: Anim
    swing: float  # radians

    def lay_out(self, state: CharacterState) -> Timeline:
        timeline = self.child.lay_out(state)
        return Timeline(tuple(map(self._swung, timeline.spans)), timeline.end)

    def _swung(self, span: Span) -> Span:
        if not isinstance(move := span.drive, Move):
            return span
        before, after = move.assists
        return replace(span, drive=replace(move, assists=(before, (*after[:ELBOW], max(after[ELBOW], self.swing)))))


@TABLE.add()
def elbow_out(state: CharacterState, move: Anim, degrees: float) -> Anim:
    """Ends a hand's move with the elbow swung outwards by at least this much, as when the arm bears weight."""
    return _ElbowOut(move, math.radians(degrees))

"""Seats, and where a sitter's hands rest."""

from __future__ import annotations

import numpy as np

from animatricks.a2a.primitives.common import TABLE, world_of, world_point
from animatricks.maths import quat, vec
from animatricks.motion.moment import Moment
from animatricks.motion.rig import relative
from animatricks.motion.values import Point
from animatricks.world import seats
from animatricks.world.surfaces import support_under

_SEAT = {"seat": "object"}


@TABLE.add(names=_SEAT)
def seat_hips(moment: Moment, seat: str) -> Point:
    """Where this character's hips are when it sits there."""
    return Point(seats.sitting(world_of(moment), moment.body, seat).hips)


@TABLE.add(names=_SEAT)
def seat_hips_leaning(moment: Moment, seat: str) -> Point:
    """Where they are while it leans out over its feet, as it lands on the seat or is about to rise."""
    return Point(seats.sitting(world_of(moment), moment.body, seat).leaning)


@TABLE.add(names=_SEAT)
def seat_feet(moment: Moment, seat: str) -> Point:
    """Where it stands to sit down there."""
    return Point(seats.sitting(world_of(moment), moment.body, seat).feet)


@TABLE.add(names=_SEAT)
def seat_handhold(moment: Moment, seat: str) -> Point:
    """Where to hold a seat to draw it out: its `back` point, moved a little towards the character."""
    world = world_of(moment)
    x, y, z = seats.handhold(world, seat)
    aside = relative(world.frame(seat), (vec.column(moment.root[0]), quat.identity(1)))[0][0, 0]
    return world_point(world.point_on(seat, (x + 0.45 * np.sign(aside) * world.thing(seat).bounds[1][0], y, z)))


@TABLE.add(names=_SEAT)
def seat_way_out(moment: Moment, seat: str) -> Point:
    """The offset that draws a seat out from its furniture; none for a seat that stands alone."""
    return world_point(seats.shift_out(world_of(moment), moment.body, seat))


@TABLE.add(names=_SEAT)
def seat_way_in(moment: Moment, seat: str) -> Point:
    """The offset that brings its sitter up to the furniture."""
    return world_point(seats.shift_in(world_of(moment), moment.body, seat))


@TABLE.add()
def surface_under(moment: Moment, place: Point) -> float:
    """The height of the furniture's surface next below a place, or 0 for the floor."""
    support, height = support_under(world_of(moment), "", moment.locate(place))
    return height if support else 0.0


@TABLE.add()
def at_height(moment: Moment, place: Point, height: float) -> Point:
    """The place in the world straight above or below, at this height."""
    x, _, z = vec.as_tuple(moment.locate(place))
    return Point((x, height, z))


@TABLE.add(names=_SEAT)
def seat_dangle(moment: Moment, seat: str) -> Point:
    """The offset from where the feet stand to where they hang, on a seat too high for this body; otherwise none."""
    return Point(seats.sitting(world_of(moment), moment.body, seat).dangle)

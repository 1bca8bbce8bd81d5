"""Where a body sits astride something, and stands to get on and off."""

from __future__ import annotations

import math

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.animation.ik import relative
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, quat, vec
from animatricks.world.people import girth
from animatricks.world.resting.rests import Rest, on_floor
from animatricks.world.slots import slot_for
from animatricks.world.standing import best_stand
from animatricks.world.state import World

RIDE = "ride"
_HIGHEST = 1.0  # legs; a leg cannot be swung over a higher saddle from the floor
_BESIDE = 0.27  # legs from the mount's flank to the middle of someone who stands by it
_ALONG = 0.25  # legs before and behind the saddle, in which the flank is measured
_OFF_SIDE = 1.5  # metres of walking that it is worth to mount from the left


def saddle(world: World, state: CharacterState, thing: str) -> Rest:
    """Its slot to ride, and the floor on its left, or on its right if that is much the easier."""
    slot, body, name = slot_for(world, state, thing, RIDE), state.body, world.thing(thing).name
    height = slot.at[1] - world.level_at(slot.at)
    if height > _HIGHEST * body.leg:
        cause = f"{name} is {height:.2f} m high, and this body can swing a leg over only {_HIGHEST * body.leg:.2f} m"
        raise NoPlanError(cause, "Lower it, or choose someone taller.")
    upright = vec.column(slot.at), vec.column(quat.about(vec.Y, slot.heading))
    ends = (relative(upright, (world.point_on(thing, x), quat.identity(1)))[0] for x in world.thing(thing).all_boxes)
    low, high = np.sort(list(ends), 0)
    near = (low[2] < _ALONG * body.leg) & (high[2] > -_ALONG * body.leg)
    flanks = np.array([high[0, near].max(initial=0.0), low[0, near].min(initial=0.0)])
    sides = np.array([1.0, -1.0])

    def beside(metres: float) -> Array:
        return np.asarray(upright[0] + vec.turn(vec.stack(flanks + sides * metres, 0.0, 0.0), slot.heading))

    # One who mounts stands nearer than a walker may come, so the room is judged a step out.
    feet, out = beside(_BESIDE * body.leg), beside(_BESIDE * body.leg + girth(body))[::2]
    away = vec.length((feet - vec.column(state.root[0]))[::2])
    if state.support != thing.lower() and away.min() < girth(body):
        side = int(away.argmin())
    else:
        chosen = best_stand(world, state, out, np.full(2, slot.heading), away + _OFF_SIDE * (sides < 0), name).position
        side = min((0, 1), key=lambda index: math.dist(out[:, index], chosen))
    return Rest(slot.at, slot.heading, on_floor(world, feet[:, side]))

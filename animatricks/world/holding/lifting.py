"""Where someone stands to lift or set down a thing with both hands, and the room that the load needs."""

from __future__ import annotations

import math

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.animation.timeline import BOTH_HANDS, PROP, Place
from animatricks.core.maths import Array, Vec2, Vec3, curves, vec
from animatricks.world.holding.two_handed import carried_points, carrying_grip, near_side, two_handed_grips
from animatricks.world.people import girth
from animatricks.world.placing import support_under
from animatricks.world.standing import Stand, best_stand, room_from_people
from animatricks.world.state import World
from animatricks.world.things import flat, heading_of

_GAPS = np.linspace(0.03, 0.63, 16)  # metres to try, from the belly to the thing
_KNEES = 0.36  # legs that the knees go ahead of the feet in a squat
_STEPS_BACK = np.arange(9) * 0.06  # metres to try
_TURNING = np.radians([-70, -35, 0, 35, 70])  # a load sweeps this far round as its carrier turns to leave


def load_in_hands(state: CharacterState) -> str | None:
    """The thing that is in both hands."""
    held = (name for name, x in state.latest.items() if isinstance(x.drive, Place) and x.drive.frame == BOTH_HANDS)
    return next((channel.removeprefix(PROP) for channel in held), None)


def stand_square_to(world: World, state: CharacterState, name: str, place: Array) -> Stand:
    """To take a thing where it lies, or to set a held one down with its origin at `place` (3, 1)."""
    body, thing, here = state.body, world.thing(name), np.array(flat(state.root[0]))[:, None]
    if name.lower() in world.carried:
        support = support_under(world, name.lower(), place)[0]
        square = heading_of(world.frame(support)[1]) if support else state.root[1]
        near = near_side(thing, carrying_grip(state, thing, world.frame(name)).heading)
        sides = [(square + quarter * math.pi / 2, near) for quarter in range(4)]
    else:
        own = dict.fromkeys(grip.heading for grip in two_handed_grips(thing))
        sides = [(heading_of(world.frame(name)[1]) + heading, near_side(thing, heading)) for heading in own]
    headings, nears = np.repeat(np.array(sides).T, len(_GAPS), 1)
    gaps = body.marks["belly"][2] + np.tile(_GAPS, len(sides))
    places = place[::2] - (nears + gaps) * np.array([np.sin(headings), np.cos(headings)])
    low = curves.ramp(float(place[1, 0] - world.level_at(place)) / body.leg, 0.7, 0.4)
    ideal = body.marks["belly"][2] + 0.1 + low * (_KNEES * body.leg - body.marks["belly"][2] - 0.1)
    cost = 2 * np.abs(gaps - ideal) + 4 * nears + 20 * (nears + gaps - 1.15 * body.arm).clip(0)
    return best_stand(world, state, places, headings, cost + 0.25 * vec.length(places - here), thing.name)


def find_floor_spot(world: World, state: CharacterState, name: str) -> Vec3:
    """For a held thing, just beyond the knees of someone who squats here."""
    thing, body, (origin, heading) = world.thing(name), state.body, state.root
    radius, turns = float(vec.length(np.abs(thing.bounds).max(0)[::2])), np.radians(np.arange(-180, 180, 30))
    near = near_side(thing, carrying_grip(state, thing, world.frame(name)).heading) if thing.spec.hands == 2 else radius
    places = vec.column(origin) + vec.turn(vec.column((0.0, 0.0, _KNEES * body.leg + near)), heading + turns)
    lacking = (radius + 0.03 - world.floor().clearance(places[::2])).clip(0)
    lacking += (radius + 0.35 - room_from_people(world, body, places[::2])).clip(0)
    x, y, z = vec.as_tuple(places[:, int((30 * lacking + 0.1 * np.abs(turns)).argmin())])
    return x, world.level_at((x, y, z)), z


def with_room_for_load(world: World, state: CharacterState, spot: Vec2, heading: float) -> Vec2:
    """The spot, or as far back from it as keeps what is in both hands off the furniture ahead."""
    if (name := load_in_hands(state)) is None:
        return spot
    places = np.array(spot)[:, None] - np.outer((math.sin(heading), math.cos(heading)), _STEPS_BACK)
    room = world.floor().clearance(places)
    is_free = room > min(girth(state.body), room[0] - 0.01)
    places = places[:, np.logical_and.accumulate(is_free)]
    load = vec.turn(carried_points(state, world.things[name], world.frame(name))[..., None], heading + _TURNING)
    feet = vec.stack(places[0], world.level_at((spot[0], state.root[0][1], spot[1])), places[1])
    points = load.reshape(3, 1, -1) + feet[..., None]
    lacking = (0.03 - world.clearance(points.reshape(3, -1)).reshape(points.shape[1:]).min(1)).clip(0)
    x, z = places[:, int((lacking + 0.01 * _STEPS_BACK[: len(lacking)]).argmin())]
    return float(x), float(z)

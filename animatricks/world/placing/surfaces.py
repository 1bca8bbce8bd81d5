"""Where on a piece of furniture a thing can be put, and what a thing that is let go comes to rest on."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from animatricks.animation.ik import relative
from animatricks.core.errors import InputError
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.library.objects import Compartment, Surface
from animatricks.world.graph import as_frame, load_of
from animatricks.world.state import World

_GRID = 0.04  # metres between the places that are tried
_GAP = 0.015  # kept between neighbours
_MOST_STEPS = 40  # of the grid, from the middle of a surface to its edge
_SAME_LEVEL, _SUNK = 0.15, 0.05  # metres: within which two things are on one surface; that a thing may be below its own
# The costs of a place. A named spot is preferred, and so are the spots and the surfaces that are listed first.
_NAMED, _LATER_SPOT, _LATER_SURFACE = -0.6, 0.01, 0.15
_EFFORT, _TOO_FAR = 0.4, 20  # for each unit of effort, and each beyond 1
_ANOTHERS_SPOT, _SPOT = 0.1, 0.03  # for covering one, which is so many metres to each side
_STACKED = 2, 30  # for lying on another thing, and for each metre of that one's height

Effort = Callable[[Array], Array]  # how hard places (3, N) in the world are to reach: 0 for easy, over 1 for too far


def _extent(world: World, name: str, support: str) -> tuple[Array, Array]:
    """A thing's bounds in the space of its support."""
    low, high = world.things[name].bounds
    corners = np.array(np.meshgrid(*zip(low, high))).reshape(3, -1)
    local = relative(world.frame(support), (world.point_on(name, corners), quat.identity(1)))[0]
    return local.min(1), local.max(1)


def _candidates(surface: Surface | Compartment, half: Array) -> Array:
    room = np.maximum(np.array(surface.size) / 2 - half - _GAP, 0)
    xs, zs = (np.linspace(-side, side, 2 * min(int(side / _GRID), _MOST_STEPS) + 1) for side in room)
    x, z = np.meshgrid(xs, zs)
    return np.asarray(vec.stack(x.ravel(), 0.0, z.ravel()) + np.array(surface.at)[:, None])


def find_free_spot(
    world: World,
    name: str,
    support: str,
    effort: Effort,
    wanted: tuple[str, ...],
    across: bool = False,
    floors: Sequence[Compartment] = (),
) -> tuple[Vec3, str | None]:
    """A place on `support` for the thing, and the spot's name if it has one. `across` is for a quarter turn.

    The first of the `wanted` spots that is free and in reach wins. With no room left, things are stacked.
    With `floors`, the place is on one of those, inside the support.
    """
    spec, key = world.thing(support).spec, support.lower()
    if not (surfaces := floors or spec.surfaces):
        remedy = "Choose furniture with a surface, or give its type one."
        raise InputError(f"nothing can be put on {world.thing(support).name}", remedy)
    half = np.abs(world.thing(name).bounds).max(0)[[2, 0] if across else [0, 2]]
    named = [spot for spot in wanted if spot in spec.spots]
    grids = [_candidates(surface, half) for surface in surfaces]
    places = np.concatenate([np.reshape([spec.spots[spot] for spot in named], (-1, 3)).T, *grids], 1)
    on_surfaces = (np.full(grid.shape[1], _LATER_SURFACE * n) for n, grid in enumerate(grids))
    cost = np.concatenate([_LATER_SPOT * np.arange(len(named)) + _NAMED, *on_surfaces])
    reach = effort(world.point_on(key, places))
    cost += _EFFORT * reach + _TOO_FAR * (reach - 1).clip(0)

    def covers(low: Array, high: Array) -> Array:
        overlap = np.minimum(places[::2] + half[:, None], high[::2, None]) - np.maximum(
            places[::2] - half[:, None], low[::2, None]
        )
        return np.asarray((overlap > -_GAP).all(0) & (np.abs(places[1] - low[1]) < _SAME_LEVEL))

    for spot, at in spec.spots.items():  # leave other things' spots to them, where there is a choice
        if spot not in wanted:
            cost[len(named) :] += _ANOTHERS_SPOT * covers(np.array(at) - _SPOT, np.array(at) + _SPOT)[len(named) :]
    heights = places[1].copy()
    for other in world.places.on(key):
        if other != name.lower() and not world.things[other].part and other not in world.carried:
            low, high = _extent(world, other, key)
            under = covers(low, high)
            cost += under * (_STACKED[0] + _STACKED[1] * (high[1] - low[1]))
            heights = np.where(under, np.maximum(heights, high[1]), heights)
    best = int(cost.argmin())
    position = vec.as_tuple(world.point_on(key, (places[0, best], heights[best], places[2, best])))
    return position, named[best] if best < len(named) else None


def support_under(world: World, name: str, position: Array) -> tuple[str | None, float]:
    """The furniture whose surface is next below a place, and that surface's height; the floor is None."""
    found: tuple[str | None, float] = None, world.level_at(position)
    own, spot = {name, *load_of(world.places, name)} if name else set(), vec.as_tuple(position)
    for other in world.index.surfaces_near(world.things, world.places, spot[0], spot[2]):
        if other in own or other in world.carried:
            continue
        spec, frame = world.things[other].spec, as_frame(world.places[other])
        surfaces: list[Surface | Compartment] = [*spec.surfaces, *spec.inside]
        x, y, z = relative(frame, (position, quat.identity(1)))[0][:, 0]
        for surface in surfaces:
            over = abs(x - surface.at[0]) <= surface.size[0] / 2 and abs(z - surface.at[2]) <= surface.size[1] / 2
            height = surface.at[1] + float(frame[0][1, 0])
            if over and y > surface.at[1] - _SUNK and height > found[1]:
                found = other, height
    return found

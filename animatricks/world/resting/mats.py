"""Rugs and mats: things so thin that they are walked on."""

from __future__ import annotations

from animatricks.core.maths import Array
from animatricks.library.measuring import corners, moved
from animatricks.library.objects import LIE, UNDERFOOT
from animatricks.library.shapes import object_model
from animatricks.world.state import World
from animatricks.world.things import heading_of

_FELT = 0.004  # metres; a sole sinks into anything thinner unseen
_SLEEPING_MAT = 0.07  # metres; something to lie on that is thinner has no edge to sit on


def mat_triangles(world: World) -> list[Array]:
    """(T, 3, 3) in the world, of each that stays on the floor."""
    found = []
    for name, thing in world.things.items():
        place, spec = world.places[name], thing.spec
        if spec.portable or spec.joints or thing.part or place.support or thing.bounds[1][1] > _SLEEPING_MAT:
            continue
        top = place.position[1] + float(thing.bounds[1][1]) - world.level_at(place.position)
        if _FELT < top <= (_SLEEPING_MAT if spec.offers(LIE) else UNDERFOOT) + 1e-6:
            found.append(corners(moved(object_model(spec).meshes, place.position, heading_of(place.rotation))))
    return found

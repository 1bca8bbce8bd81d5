"""The set and its props, baked in world space."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from animatricks.animation.ik import relative
from animatricks.animation.timeline import BOTH_HANDS, ROOT, WORLD
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.mesh import Material, Mesh, Model, linear_colour
from animatricks.core.model.shot import Entity
from animatricks.core.model.skeleton import Curves, Skeleton
from animatricks.core.model.terrain import RISER, STOREY, Terrain
from animatricks.library.measuring import corners
from animatricks.library.shapes import object_model
from animatricks.pipeline.joints import with_joints
from animatricks.simulation import Performance
from animatricks.world import Thing, as_frame
from animatricks.world.attachments import Placing, SceneGraph, placings_in
from animatricks.world.holding import grips_of, two_handed_grips

UNDERLAY = 0.002  # metres below a set's floor, so that the two do not flicker
# Metres of floor beyond everything on it. People stand on whole and half metres, where a sway must not resize it.
_GROUND_MARGIN = 3.25


def object_probes(performances: Sequence[Performance]) -> dict[str, list[float]]:
    """The times at which things come into and leave each character's hands."""
    probes: dict[str, list[float]] = {each.actor: [] for each in performances}
    holders: dict[str, str] = {}
    for actor, span, _ in placings_in({each.actor: each.spans for each in performances}):
        for each in {actor, holders.get(span.channels[0], actor)}:
            probes[each].append(span.start)
        holders[span.channels[0]] = actor
    return probes


def _skeleton(names: Sequence[str], translations: Array) -> Skeleton:
    count = len(names)
    return Skeleton(tuple(names), (-1,) * count, translations, quat.identity(count), np.ones((3, count)))


def _grip_path(thing: Thing, placings: Sequence[Placing], times: Array) -> Array:
    """In its own space, the grip that was last taken, or the first to be."""
    grip = np.repeat(grips_of(thing, "right").palm(0)[0], len(times) if placings else 1, 1)
    taken, holder = False, None
    for actor, span, place in placings:
        if place.frame not in (WORLD, ROOT) and holder != actor:
            meant = relative(as_frame(place), (np.zeros((3, 1)), quat.identity(1)))[0]
            if place.frame == BOTH_HANDS:  # the right palm, of the pair that it was taken between
                pairs = two_handed_grips(thing)
                apart = [float(quat.angle_between(each.in_hands[1], as_frame(place)[1])[0]) for each in pairs]
                meant = pairs[int(np.argmin(apart))].palms["right"][0]
            grip[:, (times >= span.start - 0.5) | (not taken)] = meant
            taken = True
        holder = None if place.frame == WORLD else actor
    return grip


def object_entities(graph: SceneGraph, times: Array) -> list[Entity]:
    names = (name for name, thing in graph.world.things.items() if not thing.owner)
    return [with_joints(_object_entity(graph, name, times), graph, name, times) for name in names]


def _object_entity(graph: SceneGraph, name: str, times: Array) -> Entity:
    thing, placings = graph.world.things[name], graph.placings.get(name, [])
    model = object_model(thing.spec, colour=thing.colour)
    position, rotation = graph.path(name, times)
    if not (thing.spec.portable or thing.spec.grips):
        return Entity(thing.name, "object", model, position, quat.unroll(rotation))
    grip = _grip_path(thing, placings, times)
    skeleton = _skeleton([*model.skeleton.names, f"{thing.name} grip"], np.c_[model.skeleton.translations, grip[:, :1]])
    node = len(model.skeleton.names)
    moving = Curves(translations={node: grip} if np.ptp(grip, axis=1).any() else {})
    return Entity(
        thing.name,
        "object",
        Model(skeleton, model.meshes),
        position,
        quat.unroll(rotation),
        1.0,
        moving,
        {"grip": node},
    )


def _is_all_overhead(ground: tuple[Mesh, ...], points: Array) -> bool:
    """Whether some of the points (3, N) are under the ground with none of it beneath them, as under a bare bridge."""
    if max(mesh.positions[:, 1].max() for mesh in ground) < STOREY:
        return False
    point, heights, _ = Terrain(corners(ground)).crossings(points[0], points[2])
    return bool(len(np.setdiff1d(point, point[heights < points[1, point] + RISER[1]])))


def ground_entity(points: Array, taken_names: set[str], own: tuple[Mesh, ...]) -> Entity:
    """A set's `own` floor, if that is under all the points (3, N). Otherwise a flat one too, in whole metres."""
    points = points.round(4)  # a lock's rounding must not resize the floor
    (x0, z0), (x1, z1) = np.floor(points[::2].min(1) - _GROUND_MARGIN), np.ceil(points[::2].max(1) + _GROUND_MARGIN)
    square = np.array([[x0, 0, z0], [x0, 0, z1], [x1, 0, z1], [x1, 0, z0]], np.float32)
    normals = np.tile(np.array(vec.Y, np.float32), (4, 1))
    mesh = Mesh(
        "floor", 0, square, np.array([[0, 1, 2], [0, 2, 3]]), Material("floor", linear_colour("#c9c7c2")), normals
    )
    meshes: tuple[Mesh, ...] = (mesh,)
    if own:
        laid = np.concatenate([each.positions for each in own])[:, ::2]
        inside = (laid.min(0) <= points[::2].min(1)).all() and (laid.max(0) >= points[::2].max(1)).all()
        meshes = (
            own
            if inside and not _is_all_overhead(own, points)
            else (*own, replace(mesh, positions=square - np.array([0, UNDERLAY, 0], np.float32)))
        )
    name = "ground"
    while name in taken_names:
        name += "_"
    return Entity(
        name, "ground", Model(_skeleton(["floor"], np.zeros((3, 1))), meshes), np.zeros((3, 1)), quat.identity(1)
    )

"""The set and the model files in the form that a lock keeps, to be compared with how they are later."""

from __future__ import annotations

import hashlib
import math
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from animatricks.core import files
from animatricks.core.maths import Array, vec
from animatricks.core.model.mesh import Mesh
from animatricks.library.assets import load_body
from animatricks.library.measuring import corners
from animatricks.library.objects import SIT, STAND, MeasuredType
from animatricks.library.shapes import bounds
from animatricks.pipeline.locks import Index, ModelFiles, Placement
from animatricks.scene import Character, Scene, shortened
from animatricks.world import Thing, World, heading_of


def with_the_set(index: Index, scene: Scene, world: World) -> Index:
    """The index with the set as the scene now has it."""
    own = {name.lower() for name in (*scene.locations, *scene.objects)}  # staging names each character's start too
    return replace(
        index,
        objects={thing.name: _placement(scene, world, key) for key, thing in world.things.items() if not thing.owner},
        locations={key: vec.as_tuple(np.round(at, 4)) for key, at in world.locations.items() if key in own},
        areas={name.lower(): area.outline for name, area in scene.areas.items()},
        keep_out=tuple(name.lower() for name, area in scene.areas.items() if area.keep_out),
        ground=hashlib.sha256(ground_triangles((*scene.floor, *world.ground)).tobytes()).hexdigest(),
    )


def as_approved(scene: Scene, index: Index) -> Scene:
    """What seated one when it was approved still does, as a bench or a couch's model did in earlier releases."""
    objects = dict(scene.objects)
    for name, old in index.objects.items():
        if old.seats == 1 and name in objects and (objects[name].spec.seats > 1 or objects[name].spec.shortens_to):
            short = shortened(objects[name].spec)
            if np.allclose(np.ptp(bounds(short), axis=0), old.size, atol=0.005):
                objects[name] = replace(objects[name], spec=short)
    return replace(scene, objects=objects)


def ground_triangles(meshes: Iterable[Mesh]) -> Array:
    """(F, 3 corners, 3), as exact as a .glb holds them."""
    return corners(own).astype(np.float32) if (own := list(meshes)) else np.zeros((0, 3, 3), np.float32)


def _placement(scene: Scene, world: World, key: str) -> Placement:
    thing, place = world.things[key], world.places[key]
    return Placement(
        vec.as_tuple(np.round(place.position, 4)),
        round(math.degrees(heading_of(place.rotation)), 2),
        vec.as_tuple((thing.bounds[1] - thing.bounds[0]).round(3)),
        scene.objects[thing.name].type if thing.name in scene.objects else None,
        tuple(np.round(_measures(thing), 4).tolist()),
        thing.spec.seats,
    )


def _measures(thing: Thing) -> Array:
    """Numbers that change with its form and with the places on it that are used, but not with its colours."""
    spec = thing.spec
    seat = next(iter(spec.slots_for(SIT)), None)
    swing = next((x.range[1] for x in spec.joints.values() if thing.has_door and x.range and not sum(x.range)), 0.0)
    joints = () if swing or isinstance(spec, MeasuredType) else spec.joints.values()  # a model's follow from its shape
    used = [
        *thing.bounds,
        seat.at if seat else (),
        (seat.pull if seat else 0.0, math.radians(swing)),
        *((*x.at, *x.axis, *(x.range or ()), *(x.handle.at if x.handle else ())) for x in joints),
        *((*each.at, *each.size) for each in spec.surfaces),
        *((*each.at, *np.radians(each.rotation)) for each in spec.grips),
        *((*each.at, *np.radians(each.rotation)) for each in spec.holds.values()),
        *spec.points.values(),
        *spec.spots.values(),
        *(way for slot in spec.slots.values() for way in slot.ways_in),
        *(slot.at for slot in spec.slots.values() if slot.use not in (SIT, STAND)),
        *(point for slot in spec.slots.values() for point in slot.contacts.values()),
    ]
    if not isinstance(spec, MeasuredType):
        return np.concatenate([*used, *thing.all_boxes.sum(2)])
    # The area of its skin and the middle of that are the same however it is triangulated.
    faces = corners(spec.shape.meshes)
    areas = np.linalg.norm(np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]), axis=1) / 2
    return np.concatenate([*used, [math.sqrt(areas.sum())], areas @ faces.mean(1) / (areas.sum() or 1)])


def models_of(character: Character) -> list[Path]:
    """Its own, or the pool that it is drawn from."""
    return [path for path in (character.model, *character.variety.models) if path]


def model_files(written: Character, drawn: Character) -> ModelFiles | None:
    if drawn.model is None:
        return None
    with files.tracing() as read:
        load_body(drawn.model, drawn.height, drawn.source)
    folder = drawn.model.absolute().parent
    digests = {Path(os.path.relpath(path, folder)).as_posix(): digest for path, digest in read.items()}
    return ModelFiles(models_of(written).index(drawn.model), dict(sorted(digests.items())))


def changed_files(character: Character, approved: ModelFiles) -> dict[Path, str]:
    """Each with what has become of it. They count as read, so that a cache or a viewer watches them."""
    changed = {}
    for model in models_of(character)[approved.choice :][:1]:
        for name, digest in approved.digests.items():
            now = files.digest_of(path := model.parent / name)
            files.note({str(path.absolute()): now})
            if now != digest:
                changed[path] = "is gone" if now is None else "is new" if digest is None else "has changed"
    return changed

"""Heroes: characters whose animation comes from a file, and whom everyone else keeps clear of."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from animatricks.core.errors import AnimatricksError, InputError
from animatricks.core.maths import Vec3, curves, quat, vec
from animatricks.core.model.shot import Entity, Shot, at_frames, joint_path
from animatricks.library.objects import SIT
from animatricks.pipeline.converting import convert_file, usual_target
from animatricks.scene import Character, Scene
from animatricks.simulation import empty_set, warn_of_move
from animatricks.world import Person, Places, World, flat
from animatricks.world.navigation import TICK, Track
from animatricks.world.standing import BodyOutline, nearest_free

_STAGING_RATE = 30.0  # so that the shot's own rate has no say in what others do
_TRUNK, _SEATED = 0.25, 0.4  # metres: a hero's radius, and how far from a seat's origin its sitter's hips may be
_BONES = (("hips", "head"), ("leftUpperLeg", "leftLowerLeg"), ("rightUpperLeg", "rightLowerLeg"))


@dataclass(frozen=True, eq=False)
class Hero:
    entity: Entity  # at the shot's rate
    frames: int
    person: Person


def load_heroes(scene: Scene, fps: float) -> dict[str, Hero]:
    heroes: dict[str, Hero] = {}
    cast = sorted((each for each in scene.characters.values() if each.animation), key=lambda each: not each.placed)
    world = empty_set(scene) if cast else World({}, Places(), {})
    for character in cast:
        try:
            shots = {rate: _placed(scene, character, rate) for rate in {fps, _STAGING_RATE}}
        except AnimatricksError as error:
            error.source = error.source or character.source
            raise
        others = {key: hero.person for key, hero in heroes.items()}
        if shift := _way_out(replace(world, people=others), character, shots[_STAGING_RATE].entities[0]):
            shots = {rate: _shifted(shot, shift) for rate, shot in shots.items()}
        person = person_in(shots[_STAGING_RATE], scene.lead_in)
        heroes[character.name.lower()] = Hero(shots[fps].entities[0], shots[fps].frames, person)
    return heroes


def _way_out(world: World, character: Character, entity: Entity) -> Vec3 | None:
    """The offset to the nearest free place, if it starts inside something.

    Its file may have it sit on, lean over or embrace something, so only its bones count, and never by a seat.
    """
    first = at_frames(entity, [0])
    hips = joint_path(first, "hips")
    x, z = flat(hips)
    bones = [[joint_path(first, role) for role in bone] for bone in _BONES if set(bone) <= entity.roles.keys()]
    points = np.concatenate([hips, *(a + (b - a) * np.linspace(0, 1, 50) for a, b in bones)], 1)
    seats = (world.places[name].position[::2] for name, thing in world.things.items() if thing.spec.offers(SIT))
    other = next(
        (key for key, each in world.people.items() if math.dist(each.track.points[:, 0], (x, z)) < _TRUNK), None
    )
    is_inside = world.clearance(points).min() <= 0 and all(math.dist(seat, (x, z)) > _SEATED for seat in seats)
    if not (is_inside or other):
        return None
    free = nearest_free(world, BodyOutline(np.zeros((2, 1)), _TRUNK), (x, z))
    if character.placed:
        where = f"inside {world.floor().nearest((x, z))}" if is_inside else f"on top of {other}"
        warn_of_move(character, where, (x, z), free)
    return free[0] - x, 0.0, free[1] - z


def _shifted(shot: Shot, offset: Vec3) -> Shot:
    own = shot.entities[0]
    return replace(shot, entities=(replace(own, position=own.position + vec.column(offset)),))


def _placed(scene: Scene, character: Character, fps: float) -> Shot:
    """The file's origin is put at the character's `at`, and its +Z along the `facing`."""
    assert character.animation is not None
    at = character.at
    if isinstance(at, str):
        if at not in scene.locations:
            raise InputError(f"a hero cannot start at '{at}'", "Give coordinates or a location.", character.source)
        at = scene.locations[at].position
    onto = character.model or usual_target(character.animation)
    shot = convert_file(character.animation, character.clip, onto, fps, None, character.height)
    own, turn = shot.entities[0], quat.about(vec.Y, np.array([math.radians(character.facing or 0.0)]))
    position, rotation = vec.column(at) + quat.rotate(turn, own.position), quat.multiply(turn, own.rotation)
    return replace(shot, entities=(replace(own, name=character.name, position=position, rotation=rotation),))


def person_in(shot: Shot, start: float) -> Person:
    """The shot's first entity as others see it, when it plays from this time on."""
    entity = shot.entities[0]
    hips, last = np.broadcast_to(joint_path(entity, "hips"), (3, shot.frames)), at_frames(entity, [shot.frames - 1])
    head, left, right = (joint_path(last, role)[:, 0] for role in ("head", "leftUpperLeg", "rightUpperLeg"))
    track = Track(start, curves.interpolate(shot.times, hips[::2], np.arange(0, shot.times[-1] + TICK, TICK)))
    feet = np.broadcast_arrays(hips[1], *(joint_path(entity, x)[1] for x in entity.roles if x.endswith("Foot")))
    track = replace(track, heights=np.interp(track.times - start, shot.times, np.min(feet, 0)))
    if entity.visible is not None:
        track = track.with_absence(np.interp(track.times - start, shot.times, entity.visible) == 0)
    return Person(track, vec.as_tuple(head + np.array([0, 0.08, 0])), float(vec.heading_of(left - right)) - math.pi / 2)

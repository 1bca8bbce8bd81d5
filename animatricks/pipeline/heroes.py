"""Heroes: characters whose animation comes from a file, and whom everyone else keeps clear of."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from animatricks.errors import AnimatricksError, InputError
from animatricks.maths import curves, quat, vec
from animatricks.model.shot import Entity, Shot, at_frames, joint_path
from animatricks.navigation import TICK, Track
from animatricks.pipeline.converting import convert_file
from animatricks.scene import Scene
from animatricks.scene.data import Character
from animatricks.world.people import Person

_STAGING_RATE = 30.0  # so that the shot's own rate has no say in what others do


@dataclass(frozen=True, eq=False)
class Hero:
    entity: Entity  # at the shot's rate
    frames: int
    person: Person


def load_heroes(scene: Scene, fps: float) -> dict[str, Hero]:
    heroes = {}
    for character in (each for each in scene.characters.values() if each.animation):
        try:
            shots = {rate: _placed(scene, character, rate) for rate in {fps, _STAGING_RATE}}
        except AnimatricksError as error:
            error.source = error.source or character.source
            raise
        person = person_in(shots[_STAGING_RATE], scene.lead_in)
        heroes[character.name.lower()] = Hero(shots[fps].entities[0], shots[fps].frames, person)
    return heroes


def _placed(scene: Scene, character: Character, fps: float) -> Shot:
    """The file's origin is put at the character's `at`, and its +Z along the `facing`."""
    assert character.animation is not None
    at = character.at
    if isinstance(at, str):
        if at not in scene.locations:
            raise InputError(f"a hero cannot start at '{at}'", "Give coordinates or a location.", character.source)
        at = scene.locations[at].position
    shot = convert_file(character.animation, character.clip, character.model, fps, None, character.height)
    own, turn = shot.entities[0], quat.about(vec.Y, np.array([math.radians(character.facing or 0.0)]))
    position, rotation = vec.column(at) + quat.rotate(turn, own.position), quat.multiply(turn, own.rotation)
    return replace(shot, entities=(replace(own, name=character.name, position=position, rotation=rotation),))


def person_in(shot: Shot, start: float) -> Person:
    """The shot's first entity as others see it, when it plays from this time on."""
    entity = shot.entities[0]
    hips, last = np.broadcast_to(joint_path(entity, "hips"), (3, shot.frames)), at_frames(entity, [shot.frames - 1])
    head, left, right = (joint_path(last, role)[:, 0] for role in ("head", "leftUpperLeg", "rightUpperLeg"))
    track = Track(start, curves.interpolate(shot.times, hips[::2], np.arange(0, shot.times[-1] + TICK, TICK)))
    return Person(track, vec.as_tuple(head + np.array([0, 0.08, 0])), float(vec.heading_of(left - right)) - math.pi / 2)

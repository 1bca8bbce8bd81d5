"""Heroes: characters whose animation comes from a file, and whom everyone else keeps clear of."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from animatricks.errors import AnimatricksError, InputError
from animatricks.maths import Array, curves, quat, vec
from animatricks.model.shot import Entity, Shot, entity_matrices
from animatricks.model.skeleton import Curves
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
        person = _person(shots[_STAGING_RATE], scene.lead_in)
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


def _person(shot: Shot, start: float) -> Person:
    entity = shot.entities[0]
    places = np.broadcast_to(entity_matrices(entity)[..., :3, 3], (len(entity.model.skeleton.names), shot.frames, 3))
    hips, head = (places[entity.roles.get(role, entity.roles.get("hips", 0))].T for role in ("hips", "head"))
    left, right = (places[entity.roles.get(f"{side}UpperLeg", 0), -1] for side in ("left", "right"))
    track = Track(start, curves.interpolate(shot.times, hips[::2], np.arange(0, shot.times[-1] + TICK, TICK)))
    return Person(track, vec.as_tuple(head[:, -1] + (0, 0.08, 0)), float(vec.heading_of(left - right)) - math.pi / 2)


def fitted(hero: Hero, frames: int) -> Entity:
    """Cut to the shot's length, or holding its last pose to the end."""

    def fit(values: Array) -> Array:
        return values if values.shape[-1] == 1 else values[..., np.minimum(np.arange(frames), values.shape[-1] - 1)]

    own = hero.entity.curves
    moves, turns, scales = (
        {node: fit(x) for node, x in each.items()} for each in (own.translations, own.rotations, own.scales)
    )
    animated = Curves(moves, turns, scales, {morph: fit(values) for morph, values in own.morphs.items()})
    return replace(hero.entity, position=fit(hero.entity.position), rotation=fit(hero.entity.rotation), curves=animated)

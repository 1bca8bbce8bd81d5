"""Drawing each member of a crowd from its group's pools, by the seed and its own name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from animatricks.core.errors import InputError
from animatricks.core.maths import Vec3
from animatricks.scene import Character, Scene
from animatricks.simulation.opening.cast import chance

_Choice = TypeVar("_Choice")


def _pick(pool: Sequence[_Choice], *stream: object) -> _Choice:
    return pool[int(len(pool) * chance(*stream))]


def drawn(scene: Scene, seed: int) -> Scene:
    """The scene with one model, height, look and starting place for everyone. Named people have first pick of seats."""
    characters = dict(scene.characters)
    room = Counter[str | Vec3]({item.name: item.spec.seats for item in scene.objects.values()})
    room.subtract(character.at for character in scene.characters.values())
    for character in sorted(scene.characters.values(), key=lambda each: each.group is not None):
        variety, name = character.variety, character.name
        look = character.look | {part: _pick(pool, part, seed, name) for part, pool in variety.look.items()}
        character = replace(character, look=look, at=_start(character, room, seed))
        if variety.models:
            character = replace(character, model=_pick(variety.models, "model", seed, name))
        if variety.heights:
            low, high = variety.heights
            character = replace(character, height=round(low + (high - low) * chance("height", seed, name), 3))
        room[character.at] -= character.at != scene.characters[name].at
        characters[name] = character
    return replace(scene, characters=characters)


def _start(character: Character, room: Counter[str | Vec3], seed: int) -> str | Vec3:
    """`room` counts the free places on each seat."""
    variety = character.variety
    if free := [seat for seat in variety.seats if room[seat] > 0]:
        return min(free, key=lambda seat: chance("seat", seed, character.name, seat)) if character.group else free[0]
    if variety.seats and not variety.area:
        cause = f"all {len(variety.seats)} seats are taken before {character.name} has one"
        raise InputError(cause, "Add seats, or an `area` for the rest to stand in.", character.source)
    return variety.area or character.at

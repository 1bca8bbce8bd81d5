"""From a scene's character to a Performer: its body, its looks and its own style."""

from __future__ import annotations

import hashlib
import math
from dataclasses import fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from animatricks.animation.clips import NOMINAL_LEG, Performer, Style
from animatricks.animation.matching import suited_pace
from animatricks.core.errors import AnimatricksError, InputError, Source, unknown_name, warn
from animatricks.core.maths import Quat, quat, vec
from animatricks.core.model.body import BIPED, QUADRUPED, SIGN, Body
from animatricks.core.words import fold
from animatricks.library import Clips, Creature
from animatricks.library.assets import load_body
from animatricks.rigging.figure import (
    GROWN_UP,
    AnimalShape,
    Coat,
    Look,
    Physique,
    animal_figure,
    growth,
    human_figure,
    plain_figure,
    random_look,
    varied_look,
)
from animatricks.rigging.measuring import dressed_as, measure_body, resized
from animatricks.scene import Character, Scene
from animatricks.simulation.opening.styles import Manners

_FIGURES = {"human": BIPED, "quadruped": QUADRUPED}
_NOMINAL_HEIGHT = 1.75
_WORKING_AGES = 21.0, 60.0  # of a crowd, where neither its entry nor its place says
_LEFT_HANDED = 0.1
_HEELED_PACE = 0.2  # people walk more slowly in heels
_CROWD_PACE = 0.13  # more either way in a group, so that no two keep step for long
_HANGING = math.radians(9)  # how far out from upright the stock poses hang an arm
_HAND_ROOM = 0.14  # arms, between the hip and a hanging wrist
# How far each trait strays from 1, either way, between characters.
_SPREADS = {
    "tempo": 0.07,
    "pace": 0.04,
    "stride": 0.03,
    "swing": 0.18,
    "breathing": 0.2,
    "restlessness": 0.25,
    "blinking": 0.25,
}
# Degrees about x, y and z by which a posture may differ.
_POSTURE = {"spine": (1.5, 0, 0.6), "chest": (2.0, 1.0, 0), "neck": (2.5, 0, 0), "head": (2.0, 0, 2.0)}


def seed_for(*parts: object) -> int:
    """A number that depends on these alone, and not on the process or on the rest of the cast."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4], "big")


def chance(*parts: object) -> float:
    """The same from 0 up to 1, whatever the case and accents of the names among them."""
    return seed_for(*(fold(part) if isinstance(part, str) else part for part in parts)) / 2**32


def _body(scene: Scene, character: Character, look: Look | None, seed: int) -> Body:
    creature = scene.library.creatures[character.type]
    if creature.figure not in _FIGURES:
        source = scene.library.source_of("creatures", character.type)
        raise unknown_name("stock figure", creature.figure, _FIGURES, source)
    if character.model is not None:
        return _own_body(character, creature, character.model)
    if creature.figure != "human":
        return _stock_animal(character, creature, seed)
    assert look is not None
    height = character.height or _usual_height(scene, character, look, seed)
    return dressed_as(resized(_measured(look.physique), height), human_figure(look))


@lru_cache(maxsize=32)
def _measured(physique: Physique) -> Body:
    """A crowd has few physiques, in many sizes and clothes."""
    return measure_body(plain_figure(physique), _NOMINAL_HEIGHT, is_stock=True)


def _age(scene: Scene, character: Character, seed: int) -> float | None:
    """None for an adult of whom nothing more is known."""
    share = chance("age", seed, character.name)
    if character.ages:
        return round(character.ages[0] + share * (character.ages[1] - character.ages[0]), 1)
    acts_an_age = any("age" in scene.library.styles[name].axes for name in character.style)
    if acts_an_age or not (character.group and _is_stock_human(scene, character)):
        return None
    ages = sorted(scene.crowd_ages or _WORKING_AGES)
    age = round(float(np.interp(share, np.linspace(0, 1, len(ages)), ages)), 1)
    # A height, a build or a seat that the scene gives was meant for an adult.
    is_adult = character.height or character.variety.seats or "build" in character.look
    return max(age, _WORKING_AGES[0]) if is_adult else age


def _acts_another_age(scene: Scene, character: Character, age: float) -> bool:
    """As an adult who is childlike does, and an old person who is elderly does not."""
    acted = (scene.library.styles[name].axes.get("age") for name in character.style)
    return any(each and (each - Style.age) * (age - Style.age) <= 0 for each in acted)


def _is_stock_human(scene: Scene, character: Character) -> bool:
    return character.model is None and scene.library.creatures[character.type].figure == "human"


def _look(scene: Scene, character: Character, age: float | None, seed: int) -> Look:
    """One whose style is an old person's looks old. One whose style is a child's is only childlike."""
    acted = [scene.library.styles[name].axes.get("age", 0) for name in character.style]
    chosen: dict[str, Any] = {part: value for part, value in character.look.items() if part != "coat"}
    chosen["age"] = age or max([Look.age, *acted])
    known = [each.name for each in fields(Look)]
    for part in (part for part in chosen if part not in known):
        raise unknown_name("part of a look", part, known, character.source)
    try:
        random = np.random.default_rng(seed_for("look", seed, fold(character.name)))
        plain = random_look(random, {"she": True, "he": False}.get(character.pronoun or ""))
        return varied_look(random, plain, chosen, bool(character.group or scene.in_prose), bool(character.group))
    except AnimatricksError as error:
        error.source = character.source
        raise


def _own_body(character: Character, creature: Creature, model: Path) -> Body:
    body = load_body(model, character.height, character.source)
    if body.plan is not _FIGURES[creature.figure]:
        remedy = f"Give it a type that is one, such as {'human' if body.plan is BIPED else 'dog or horse'}."
        cause = f"{character.name} is a {character.type}, and {model.name} is a {body.plan.name}"
        raise InputError(cause, remedy, character.source)
    # Animals are modelled at any size, and in any unit.
    if body.plan is QUADRUPED and not character.height and not 0.5 < body.height / creature.height < 1.6:
        warn(f"it is resized to {creature.height:g} m, as a {character.type}; a `height` chooses", Source(str(model)))
        return load_body(model, creature.height, character.source)
    return body


def _stock_animal(character: Character, creature: Creature, seed: int) -> Body:
    """The members of a herd differ in size and colour."""
    coats, size = creature.coats or (Coat.coat,), 1.0
    coat = coats[0]
    if character.group:
        size = 0.88 + 0.2 * chance("height", seed, character.name)
        shade = 0.88 + 0.24 * chance("shade", seed, character.name)
        coat = coats[int(len(coats) * chance("coat", seed, character.name))]
        coat = "#" + bytes(min(round(shade * channel), 255) for channel in bytes.fromhex(coat[1:])).hex()
    return animal_body(
        creature, character.height or round(creature.height * size, 3), str(character.look.get("coat", coat))
    )


def animal_body(creature: Creature, height: float | None = None, coat: str | None = None) -> Body:
    shape = AnimalShape(**creature.shape.model_dump(exclude_none=True))
    colours = Coat(coat or (*creature.coats, Coat.coat)[0], creature.belly, creature.hair)
    return measure_body(animal_figure(shape, colours), height or creature.height, is_stock=True)


def _usual_height(scene: Scene, character: Character, look: Look, seed: int) -> float:
    """People whom a writer names, and the members of a group, differ in height as real ones do."""
    usual = scene.library.creatures[character.type].height * growth(look.age)
    if not (character.group or scene.in_prose):
        return usual
    shorter = 0.065 * look.build if look.age >= GROWN_UP else 0.03
    return round(usual * (0.97 + 0.09 * chance("height", seed, character.name) - shorter), 3)


def _arms_clear_of_hips(body: Body) -> dict[str, Quat]:
    """Stock poses hang the arms for a slim figure; wider hips or narrower shoulders need them further out."""
    wrist = body.joints["leftUpperArm"][0] + body.arm * math.sin(_HANGING)
    lacking = max(0.0, body.marks["leftSkirt"][0] + _HAND_ROOM * body.arm - wrist)
    angle = min(math.atan2(lacking, body.arm), math.radians(35))
    return {f"{side}UpperArm": quat.as_tuple(quat.about(vec.Z, sign * angle)) for side, sign in SIGN.items()}


def _style(character: Character, body: Body, seed: int, take: int) -> Style:
    """Traits belong to the character and stay from take to take; the timing of its fidgets is the take's."""
    random = np.random.default_rng(seed_for("manner", seed, fold(character.name)))
    traits = {name: 1 + spread * random.uniform(-1, 1) for name, spread in _SPREADS.items()}
    traits["pace"] *= math.sqrt(body.leg / NOMINAL_LEG) / (1 + _HEELED_PACE * body.heeled)
    if character.group:
        traits["pace"] *= 1 + _CROWD_PACE * (2 * chance("pace", seed, character.name) - 1)
    posture: dict[str, Quat] = {
        role: quat.as_tuple(quat.from_degrees(*(np.array(most) * random.uniform(-1, 1, 3))))
        for role, most in _POSTURE.items()
    }
    posture = posture | _arms_clear_of_hips(body) if body.plan is BIPED else {}
    return Style(
        seed_for("life", seed, take, fold(character.name)),
        identity=seed_for("identity", seed, fold(character.name)),
        herd=character.group or "",
        posture=posture,
        **traits,
    )


def cast_performer(scene: Scene, character: Character, clips: Clips, seed: int, take: int) -> Performer:
    age = _age(scene, character, seed)
    look = _look(scene, character, age, seed) if _is_stock_human(scene, character) else None
    body = _body(scene, character, look, seed)
    sore_side = 1.0 if chance("sore side", seed, character.name) < 0.5 else -1.0
    manners = Manners(scene.library, clips, body.plan is BIPED, sore_side, dict.fromkeys(character.style, 1.0))
    creature, style = scene.library.creatures[character.type], _style(character, body, seed, take)
    feminine = look.build if look else {"she": 1.0, "he": 0.0}.get(character.pronoun or "", style.feminine)
    style = replace(style, age=age or style.age, girth=look.girth if look else 0.0, feminine=feminine)
    manners = manners.of_age(age) if age and body.plan is BIPED else manners
    style = manners.on(style, age is not None and not _acts_another_age(scene, character, age))
    captures = clips.captures if body.plan is BIPED else ()
    style = replace(style, pace=style.pace * suited_pace(captures, style)) if captures else style
    return Performer(
        body,
        clips,
        clips(creature.stance),
        style,
        gaits=creature.gaits,
        controllers=scene.library.controllers,
        contact_clips=scene.library.contact_clips,
        fits=clips.fits,
        own_clips=clips.own,
        captures=captures,
        idle_poses=scene.library.idle_poses,
        manner=manners,
    )


def working_side(character: Character, seed: int) -> str:
    left = np.random.default_rng(seed_for("hand", seed, fold(character.name))).random() < _LEFT_HANDED
    return character.hand or ("left" if left else "right")

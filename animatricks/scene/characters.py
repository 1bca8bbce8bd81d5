"""A scene's entries under `characters`, as the people that each stands for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatchcase

from animatricks.core.errors import InputError, Source, suggest, unknown_name
from animatricks.core.maths import Vec3
from animatricks.core.words import fold, with_article
from animatricks.library import Library, style_named
from animatricks.library.documents import SourceDocument
from animatricks.library.objects import SIT
from animatricks.scene.data import Character, Reference, SceneObject, Variety
from animatricks.scene.describing import by_about
from animatricks.scene.english import singular
from animatricks.scene.names import Names
from animatricks.scene.schema import CharacterEntry

_HUMAN_HEIGHTS = (0.3, 3.0)  # metres
_OTHER_HEIGHTS = (0.1, 10.0)  # times the creature's usual height


def members(name: str, entry: CharacterEntry) -> list[str]:
    """`clerks` with a count are clerk1, clerk2 and so on."""
    return [name] if entry.count is None else [f"{singular(name.lower())}{k + 1}" for k in range(entry.count)]


def own_area(name: str) -> str:
    """The name of an area whose corners are written in a character's entry."""
    return f"{name} area"


def characters_of(
    name: str,
    entry: CharacterEntry,
    at: Vec3 | str,
    document: SourceDocument,
    library: Library,
    names: Names,
    objects: Mapping[str, SceneObject],
) -> list[Character]:
    """They have no directives yet."""

    def source(*keys: str) -> Source:
        return document.source("characters", name, *keys)

    for height in entry.height or ():
        _check_height(height, entry.type.lower(), library, source("height"))
    if entry.posture is not None and entry.posture.lower() not in library.postures:
        raise unknown_name("posture", entry.posture, library.postures, source("posture"))
    area = names.resolve(entry.area, ("area",), source("area")).name if isinstance(entry.area, str) else None
    look = entry.look.model_dump(exclude_none=True) if entry.look else {}
    variety = Variety(
        seats=tuple(
            dict.fromkeys(seat for said in entry.seats for seat in _seats(said, objects, library, source("seats")))
        ),
        area=area or (own_area(name) if entry.area else None),
        models=entry.models,
        heights=entry.height if entry.height and entry.height[0] < entry.height[1] else None,
        look={part: pool for part, pool in look.items() if len(pool) > 1},
    )
    people = [
        Character(
            name=member,
            type=entry.type.lower(),
            at=at,
            facing=entry.facing,
            height=entry.height[0] if entry.height and not variety.heights else None,
            model=entry.model,
            hand=entry.hand,
            style=tuple(dict.fromkeys(style_named(word, library.styles, source("style")) for word in entry.style)),
            ages=entry.age,
            look={part: pool[0] for part, pool in look.items() if len(pool) == 1},
            directives=(),
            source=source(),
            group=None if entry.count is None else name,
            variety=variety,
            pronoun=entry.pronoun,
            animation=entry.animation,
            clip=entry.clip,
            posture=entry.posture and entry.posture.lower(),
        )
        for member in members(name, entry)
    ]
    return [by_about(each, entry.about, library, source("about")) for each in people] if entry.about else people


def at_entrance(character: Character, names: Names) -> Character:
    """One whose first verb is such as `comes in` starts where that verb does, if the scene has the place."""
    verb = next((each.verb for each in character.directives if each.verb and not each.verb.ongoing), None)
    entrance = names.find(verb.starts_at) if verb and verb.starts_at else None
    if entrance is None or "agent" in entrance.types:
        return character
    return replace(character, at=entrance.name, variety=replace(character.variety, seats=(), area=None))


def in_the_wings(character: Character, library: Library) -> Character:
    """One whose first deed is to come in is absent until then. Waiting, activities and what all are told do not count.

    Someone who is put at coordinates, and comes in at once by no way in particular, is there already.
    """
    cued = [(each.cue.time if each.cue else None) or 0.0 for each in character.directives]
    times = [next((own for own in reversed(cued[: index + 1]) if own), 0.0) for index in range(len(cued))]
    has_waited = False
    for _, said in sorted(zip(times, character.directives), key=lambda each: each[0]):
        head = said.task[0] if said.task else None
        verb = said.verb or next((each for each in library.verbs if each.term[0] == head), None)
        if verb and verb.enters:
            is_at_once = not (has_waited or said.cue or verb.slots)
            if is_at_once and character.placed and not isinstance(character.at, str):
                break
            variety = replace(character.variety, seats=())
            return replace(character, absent=True, sits=False, variety=variety)
        if not (said.shared or head == "!wait" or (verb and verb.ongoing)):
            break
        has_waited |= head == "!wait"
    return character


def in_opening_posture(character: Character, references: Mapping[str, Reference], rank: int) -> Character:
    """One who first "is lying on the bed" starts so. Several take the beds that may be meant by their `rank`."""
    first = next(iter(character.directives), None)
    if not (first and first.is_state and first.task and first.verb and first.verb.starts_in) or first.cue:
        return character
    named = [str(item) for item, said in zip(first.task, first.verb.term) if said != item][1:]
    if character.posture or character.absent or not character.sits or (named and character.placed):
        return character
    character = replace(character, posture=first.verb.starts_in, variety=replace(character.variety, seats=()))
    for name in named[:1]:
        meant = references[name].candidates if name in references else (name,)
        return replace(character, at=meant[rank % len(meant)], variety=replace(character.variety, area=None))
    return character


def off_the_seats(character: Character, is_unplaced: bool) -> Character:
    """For one who cannot use a seat. It does without those that a stock place offers to anyone."""
    if character.variety.seats and not is_unplaced:
        cause = f"{character.name} is {with_article(character.type)}, which does not sit on seats"
        raise InputError(cause, "Give it an `at` or an `area` in place of `seats`.", character.source)
    return replace(character, sits=False, variety=replace(character.variety, seats=()))


def _seats(said: str, objects: Mapping[str, SceneObject], library: Library, source: Source) -> list[str]:
    seats = {name: library.ancestry(item.type) for name, item in objects.items() if item.spec.offers(SIT)}
    found = [
        name for name, types in seats.items() if fnmatchcase(fold(name), fold(said)) or singular(fold(said)) in types
    ]
    if not found:
        remedy = suggest(said, [*seats, *(types[0] for types in seats.values())]) if seats else "Add some to the scene."
        raise InputError(f"there are no seats like '{said}'", remedy, source)
    return found


def _check_height(height: float, kind: str, library: Library, source: Source) -> None:
    usual = library.creatures[kind].height
    low, high = _HUMAN_HEIGHTS if kind == "human" else (usual * share for share in _OTHER_HEIGHTS)
    if not low <= height <= high:
        hint = f" If that is centimetres, write {height / 100:g}." if low <= height / 100 <= high else ""
        cause = f"a height of {height:g} m is outside {low:g} to {high:g} m, the range for the type '{kind}'"
        raise InputError(cause, "Heights are in metres." + hint, source)

"""Reading a scene file, and looking up every name in it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from animatricks.core.errors import InputError, Source, suggest, unknown_name, warn
from animatricks.core.layout import check_library_folder
from animatricks.core.limits import MOST_PEOPLE
from animatricks.core.maths import Vec3
from animatricks.core.words import fold
from animatricks.library import Library, load_library
from animatricks.library.documents import Key, SourceDocument, validated
from animatricks.library.measuring import with_model
from animatricks.library.objects import MeasuredType, ObjectType
from animatricks.library.shapes import resized_type
from animatricks.scene.characters import (
    at_entrance,
    characters_of,
    in_opening_posture,
    in_the_wings,
    members,
    off_the_seats,
    own_area,
)
from animatricks.scene.contents import with_contents
from animatricks.scene.data import Area, Character, Event, Location, Scene, SceneObject, exact_fps
from animatricks.scene.describing import by_name
from animatricks.scene.names import Named, Names
from animatricks.scene.places import place_name, with_place
from animatricks.scene.schema import ObjectEntry, SceneFile
from animatricks.scene.script import Prose, Roles, open_scene, read_script
from animatricks.scene.sets import Set, read_ground, read_set
from animatricks.scene.shortening import shortened_to_fit
from animatricks.scene.shots import read_shots
from animatricks.scene.storeys import with_heights, with_upper_floors

_UNDER_WAY = 9.0  # seconds of lead-in, when a sentence says `already` and the scene gives none


def read_scene(path: Path) -> Scene:
    document, prose, written, library = _open(path)
    unplaced = {name for name, entry in written.characters.items() if not (entry.at or entry.area or entry.seats)}
    if written.place is not None:
        document = with_place(document, written, library)
        written = validated(SceneFile, document)
    built = _set(document, written, library)
    reader = _SceneReader(document, written, library, built)
    objects = built.objects | {name: reader.scene_object(name, entry) for name, entry in written.objects.items()}
    objects, prose = with_contents(objects, prose, library) if prose else (objects, prose)
    _check_supports(objects, document)
    locations = built.locations | {
        name: Location(name, at, document.source("locations", name)) for name, at in written.locations.items()
    }
    objects = shortened_to_fit(objects, locations)
    cast = reader.cast(objects, by_first_names=prose is not None)
    roles = Roles(library, cast)
    cast = [
        each if roles.sits(each.name) else off_the_seats(each, (each.group or each.name) in unplaced) for each in cast
    ]
    script = read_script(document, prose, written, library, reader.names, cast, roles)
    cast = [
        replace(script.director.traits.described(each, library), directives=script.directives[each.name])
        for each in cast
    ]
    cast = [at_entrance(each, reader.names) if (each.group or each.name) in unplaced else each for each in cast]
    cast = [replace(each, placed=(each.group or each.name) not in unplaced) for each in cast]
    cast = [in_the_wings(each, library) for each in cast]
    given = with_heights(document)
    cast = [replace(each, has_height=(each.group or each.name).lower() in given) for each in cast]
    if written.set:
        places = [*(x.position for x in locations.values()), *(x.at for x in objects.values()), *(x.at for x in cast)]
        objects = with_upper_floors(objects, places)
    cast = [in_opening_posture(each, script.references, rank) for rank, each in enumerate(cast)]
    _warn_of_late(script.events, cast, written.duration)
    return Scene(
        path=path,
        fps=exact_fps(written.fps),
        duration=written.duration,
        seed=written.seed,
        library=library,
        locations=locations,
        has_set=written.set is not None,
        with_heights=given | {name.lower() for name in (*built.objects, *built.locations)},
        objects=objects,
        characters={each.name: each for each in cast},
        events=script.events,
        facts=script.facts,
        floor=built.floor,
        areas=reader.areas,
        ground=read_ground(written.ground.model, document.source("ground")) if written.ground else (),
        lead_in=written.lead_in or _UNDER_WAY * script.under_way,
        references=script.references,
        director=script.director,
        in_prose=prose is not None,
        crowd_ages=library.places[place_name(document, written, library)].ages if written.place else (),
        shots=read_shots(document, exact_fps(written.fps), written.duration, reader.names),
    )


def scene_library(path: Path) -> Library:
    """The libraries that a scene uses, even when its names or directives are wrong."""
    return _open(path)[3]


def _open(path: Path) -> tuple[SourceDocument, Prose | None, SceneFile, Library]:
    document, prose = open_scene(path)
    written = validated(SceneFile, document)
    for index, folder in enumerate(written.use):
        check_library_folder(folder, document.source("use", index))
    if (people := sum(entry.count or 1 for entry in written.characters.values())) > MOST_PEOPLE:
        raise InputError(f"the cast is {people} strong", f"Keep to {MOST_PEOPLE}.", document.source("characters"))
    return document, prose, written, load_library(written.use)


def _warn_of_late(events: Iterable[Event], characters: Iterable[Character], duration: float | None) -> None:
    timed = [(event.text, event.time, event.source) for event in events]
    timed += [(x.text, x.cue.time, x.source) for each in characters for x in each.directives if x.cue and x.cue.time]
    for text, time, source in dict.fromkeys(timed):
        if duration is not None and time >= duration:
            when = "after" if time > duration else "as"
            warn(f"'{text}' comes at {time:g} s, {when} the scene ends at {duration:g} s", source)


def _set(document: SourceDocument, written: SceneFile, library: Library) -> Set:
    """An empty gives way to a location or a character of its name in the scene itself."""
    if written.set is None:
        return Set({}, {}, ())
    for pattern, kind in written.set.types.items():
        _object_type(kind.lower(), library, document.source("set", "types", pattern), has_model=True)
    built = read_set(written.set, library, document.source("set"))
    own = {name.lower() for name in (*written.locations, *written.characters)}
    return replace(built, locations={name: at for name, at in built.locations.items() if name.lower() not in own})


class _SceneReader:
    def __init__(self, document: SourceDocument, written: SceneFile, library: Library, built: Set) -> None:
        self._document, self._written, self._library = document, written, library
        self.areas = {name: Area(name, outline) for name, outline in written.areas.items()}
        self.areas |= {name: Area(name, outline, keep_out=True) for name, outline in written.keep_out.items()}
        for name, entry in written.characters.items():
            if isinstance(entry.area, tuple):
                self.areas[own_area(name)] = Area(own_area(name), entry.area)
        self.names = Names(self._declared(built))
        self._modelled: dict[tuple[str, Path, Vec3 | None], ObjectType] = {}

    def _declared(self, built: Set) -> Iterable[Named]:
        library, source = self._library, self._document.source
        yield from (Named(name, ("location",), each.source) for name, each in built.locations.items())
        yield from (Named(name, _kinds(library, each.type), each.source) for name, each in built.objects.items())
        for name in self._written.locations:
            yield Named(name, ("location",), source("locations", name))
        yield from (Named(name, ("keep-out area",), source("keep_out", name)) for name in self._written.keep_out)
        for name, area in self.areas.items():
            if not area.keep_out or name in self._written.areas:
                yield Named(name, ("area",), source("areas", name))
        for name, entry in self._written.objects.items():
            kind = _object_type(entry.type.lower(), library, source("objects", name, "type"), bool(entry.model))
            yield Named(name, _kinds(library, kind), source("objects", name))
        for name, character in self._written.characters.items():
            kind = _creature_type(character.type.lower(), library, source("characters", name, "type"))
            yield from (
                Named(who, library.ancestry(kind), source("characters", name)) for who in members(name, character)
            )

    def _where(self, at: Vec3 | str, *keys: Key) -> Vec3 | str:
        if not isinstance(at, str):
            return at
        source = self._document.source(*keys, "at")
        if not self.names.find(at) and not any(letter.isalpha() for letter in at):
            raise InputError(f"expected a name or coordinates, found '{at}'", "Write coordinates as [x, z].", source)
        areas = ["area"] if keys[0] == "characters" and self.areas else []
        return self.names.resolve(at, ("location", "object", *areas), source).name

    def scene_object(self, name: str, entry: ObjectEntry) -> SceneObject:
        keys = ("objects", name)
        on_source = self._document.source(*keys, "on" if entry.inside is None else "in")
        on, _, joint = (entry.on or "", "", None) if entry.inside is None else entry.inside.partition("/")
        return SceneObject(
            name=name,
            type=entry.type.lower(),
            spec=self._spec(entry, self._document.source(*keys)),
            at=None if entry.at is None else self._where(entry.at, *keys),
            on=None if entry.on is entry.inside is None else self.names.resolve(on, ("object",), on_source).name,
            inside=joint and joint.strip().lower(),
            facing=entry.facing,
            colour=entry.colour,
            source=self._document.source(*keys),
        )

    def _spec(self, entry: ObjectEntry, source: Source) -> ObjectType:
        spec = self._library.objects[entry.type.lower()]
        if (path := entry.model or spec.model) is None:
            return resized_type(spec, entry.size) if entry.size else spec
        key = entry.type.lower(), path, entry.size
        if key not in self._modelled:
            self._modelled[key] = with_model(spec, path, entry.size, source)
        return self._modelled[key]

    def cast(self, objects: dict[str, SceneObject], by_first_names: bool) -> list[Character]:
        """In prose, a first name says who is `she` and who is `he`, unless the scene does."""
        cast = []
        for name, entry in self._written.characters.items():
            at = (0.0, 0.0, 0.0) if entry.at is None else self._where(entry.at, "characters", name)
            cast += characters_of(name, entry, at, self._document, self._library, self.names, objects)
        cast = [by_name(each, self._library) if by_first_names else each for each in cast]
        usual = self._library.pronouns if by_first_names else {}
        return [replace(each, pronoun=each.pronoun or usual.get(fold(each.name).split()[0])) for each in cast]


def _kinds(library: Library, kind: str) -> tuple[str, ...]:
    """What a verb may take an object for. Whatever is portable will do for a prop."""
    kinds, spec = library.ancestry(kind), library.objects.get(kind)
    return (*kinds, "prop") if spec and spec.portable and "prop" not in kinds else kinds


def _object_type(name: str, library: Library, source: Source, has_model: bool) -> str:
    if name in library.creatures:
        raise InputError(f"'{name}' is a creature, not an object type", "Move this under `characters`.", source)
    usable = [kind for kind, spec in library.objects.items() if spec.parts or spec.model or has_model]
    return _concrete(name, "object type", usable, library, source)


def _creature_type(name: str, library: Library, source: Source) -> str:
    if name in library.objects:
        raise InputError(f"'{name}' is an object type, not a creature", "Move this under `objects`.", source)
    usable = [kind for kind, creature in library.creatures.items() if creature.height and creature.stance]
    return _concrete(name, "creature", usable, library, source)


def _concrete(name: str, noun: str, usable: list[str], library: Library, source: Source) -> str:
    if name in usable:
        return name
    if name in library.objects or name in library.creatures:
        kinds = [kind for kind in usable if name in library.ancestry(kind)]
        remedy = suggest(name, kinds) if kinds else "Give it `parts` or a `model`."
        raise InputError(f"'{name}' is an abstract type, with no shape of its own", remedy, source)
    raise unknown_name(noun, name, usable, source)


def _described(thing: SceneObject) -> str:
    return "its model" if isinstance(thing.spec, MeasuredType) else f"the type '{thing.type}'"


def _check_container(thing: SceneObject, objects: dict[str, SceneObject], source: Source) -> None:
    container = objects[thing.on or ""]
    if not container.spec.is_container:
        others = [each.name for each in objects.values() if each.spec.is_container and each is not thing]
        remedy = suggest(container.name, others) if others else "Use `on`, or give its type an `inside`."
        cause = f"'{thing.name}' cannot be in '{container.name}': {_described(container)} has no compartment"
        raise InputError(cause, remedy, source)
    behind = {each.behind for each in container.spec.inside}
    joints = [name for name, joint in container.spec.joints.items() if joint.inside or name in behind]
    if thing.inside and thing.inside not in joints:
        raise unknown_name(f"compartment of {container.name}", thing.inside, joints, source)


def _check_supports(objects: dict[str, SceneObject], document: SourceDocument) -> None:
    """Whatever an object is on has a surface, and following `at` and `on` leads to the floor."""
    for thing in objects.values():
        if thing.on is not None and thing.inside is not None:
            _check_container(thing, objects, thing.source)
        elif thing.on is not None and not objects[thing.on].spec.surfaces:
            supports = [other.name for other in objects.values() if other.spec.surfaces and other is not thing]
            remedy = suggest(thing.on, supports) if supports else "Use `at` to put it on the floor."
            cause = f"'{thing.name}' cannot be on '{thing.on}': {_described(objects[thing.on])} has no surface"
            raise InputError(cause, remedy, document.source("objects", thing.name, "on"))
        chain = [thing.name]
        while isinstance(below := objects[chain[-1]].on or objects[chain[-1]].at, str) and below in objects:
            if below in chain:
                circle = " -> ".join([*chain[chain.index(below) :], below])
                cause = f"objects are placed by each other in a circle: {circle}"
                raise InputError(cause, "Give one of them coordinates.", objects[below].source)
            chain.append(below)

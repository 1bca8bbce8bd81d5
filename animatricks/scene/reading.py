"""Reading a scene file, and looking up every name in it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from animatricks.errors import InputError, Source, suggest, unknown_name, warn
from animatricks.library import Library, ObjectType, load_library
from animatricks.library.document import Document, Key, read_document
from animatricks.library.loading import check_library_folder
from animatricks.library.modelled import with_model
from animatricks.library.objects import Measured
from animatricks.library.phrases import ACTOR
from animatricks.library.schema import validated
from animatricks.library.shapes import resized
from animatricks.maths import Vec3
from animatricks.planning import Fact
from animatricks.scene.data import Character, Directive, Event, Location, Scene, SceneObject, exact_fps
from animatricks.scene.names import Named, Names
from animatricks.scene.schema import CharacterEntry, InlineA2A, ObjectEntry, SceneFile
from animatricks.scene.sentences import understand
from animatricks.scene.sets import Set, read_set
from animatricks.scene.tasks import TermReader

_HUMAN_HEIGHTS = (0.3, 3.0)  # metres
_OTHER_HEIGHTS = (0.1, 10.0)  # times the creature's usual height


def read_scene(path: Path) -> Scene:
    document, written, library = _open(path)
    built = _set(document, written, library)
    reader = _Reader(document, written, library, built)
    objects = built.objects | {name: reader.scene_object(name, entry) for name, entry in written.objects.items()}
    _check_supports(objects, document)
    directives = reader.directives()
    return Scene(
        path=path,
        fps=exact_fps(written.fps),
        duration=written.duration,
        seed=written.seed,
        library=library,
        locations=built.locations
        | {name: Location(name, at, document.source("locations", name)) for name, at in written.locations.items()},
        objects=objects,
        characters={
            name: reader.character(name, x, directives.get(name, ())) for name, x in written.characters.items()
        },
        events=tuple(sorted(map(reader.event, range(len(written.events))), key=lambda event: event.time)),
        facts=tuple(reader.fact(text, document.text_source("facts", k)) for k, text in enumerate(written.facts)),
        floor=built.floor,
    )


def scene_library(path: Path) -> Library:
    """The libraries that a scene uses, even when its names or directives are wrong."""
    return _open(path)[2]


def _open(path: Path) -> tuple[Document, SceneFile, Library]:
    document = read_document(path)
    if not isinstance(document.data, dict):
        cause = "this file is empty" if document.data is None else "this is not a scene"
        raise InputError(
            cause, "A scene has keys such as `characters:`; `animatricks new` writes one.", document.source()
        )
    written = validated(SceneFile, document)
    for index, folder in enumerate(written.use):
        check_library_folder(folder, document.source("use", index))
    return document, written, load_library(written.use)


def _set(document: Document, written: SceneFile, library: Library) -> Set:
    """An empty gives way to a location or a character of its name in the scene itself."""
    if written.set is None:
        return Set({}, {}, ())
    for pattern, kind in written.set.types.items():
        _object_type(kind.lower(), library, document.source("set", "types", pattern), has_model=True)
    built = read_set(written.set, library, document.source("set"))
    own = {name.lower() for name in (*written.locations, *written.characters)}
    return replace(built, locations={name: at for name, at in built.locations.items() if name.lower() not in own})


class _Reader:
    def __init__(self, document: Document, written: SceneFile, library: Library, built: Set) -> None:
        self._document, self._written, self._library = document, written, library
        self._names = Names(self._declared(built))
        self._modelled: dict[tuple[str, Path, Vec3 | None], ObjectType] = {}
        self._terms = TermReader(self._names, library)

    def _declared(self, built: Set) -> Iterable[Named]:
        library, source = self._library, self._document.source
        yield from (Named(name, ("location",), each.source) for name, each in built.locations.items())
        yield from (Named(name, library.ancestry(each.type), each.source) for name, each in built.objects.items())
        for name in self._written.locations:
            yield Named(name, ("location",), source("locations", name))
        for name, entry in self._written.objects.items():
            kind = _object_type(entry.type.lower(), library, source("objects", name, "type"), bool(entry.model))
            yield Named(name, library.ancestry(kind), source("objects", name))
        for name, character in self._written.characters.items():
            kind = _creature_type(character.type.lower(), library, source("characters", name, "type"))
            yield Named(name, library.ancestry(kind), source("characters", name))

    def _where(self, at: Vec3 | str, *keys: Key) -> Vec3 | str:
        if not isinstance(at, str):
            return at
        source = self._document.source(*keys, "at")
        if not self._names.find(at) and not any(letter.isalpha() for letter in at):
            raise InputError(f"expected a name or coordinates, found '{at}'", "Write coordinates as [x, z].", source)
        return self._names.resolve(at, ("location", "object"), source).name

    def scene_object(self, name: str, entry: ObjectEntry) -> SceneObject:
        keys = ("objects", name)
        on_source = self._document.source(*keys, "on")
        return SceneObject(
            name=name,
            type=entry.type.lower(),
            spec=self._spec(entry, self._document.source(*keys)),
            at=None if entry.at is None else self._where(entry.at, *keys),
            on=None if entry.on is None else self._names.resolve(entry.on, ("object",), on_source).name,
            facing=entry.facing,
            colour=entry.colour,
            source=self._document.source(*keys),
        )

    def _spec(self, entry: ObjectEntry, source: Source) -> ObjectType:
        spec = self._library.objects[entry.type.lower()]
        if (path := entry.model or spec.model) is None:
            return resized(spec, entry.size) if entry.size else spec
        key = entry.type.lower(), path, entry.size
        if key not in self._modelled:
            self._modelled[key] = with_model(spec, path, entry.size, source)
        return self._modelled[key]

    def character(self, name: str, entry: CharacterEntry, directives: tuple[Directive, ...]) -> Character:
        keys = ("characters", name)
        if entry.height is not None:
            _check_height(entry.height, entry.type.lower(), self._library, self._document.source(*keys, "height"))
        return Character(
            name=name,
            type=entry.type.lower(),
            at=self._where(entry.at, *keys),
            facing=entry.facing,
            height=entry.height,
            model=entry.model,
            hand=entry.hand,
            style=None if entry.style is None else self._style(entry.style, self._document.source(*keys, "style")),
            look=entry.look.model_dump(exclude_none=True) if entry.look else {},
            directives=directives,
            source=self._document.source(*keys),
        )

    def _style(self, name: str, source: Source) -> str:
        styles = self._library.styles
        for style in styles:
            if style == name or (name not in styles and style.lower() == name.lower()):
                return style
        raise unknown_name("style", name, styles, source)

    def directives(self) -> dict[str, tuple[Directive, ...]]:
        """By each character's declared name."""
        result: dict[str, tuple[Directive, ...]] = {}
        for key, items in self._written.directives.items():
            source = self._document.source("directives", key)
            actor = self._names.resolve(key, ("agent",), source).name
            if actor in result:
                raise InputError(f"'{actor}' has two lists of directives", "Join them.", source)
            listed = ("directives", key, 0) in self._document.lines
            result[actor] = tuple(
                self._directive(item, actor, ("directives", key, index) if listed else ("directives", key))
                for index, item in enumerate(items)
            )
        return result

    def _directive(self, item: str | InlineA2A, actor: str, keys: tuple[Key, ...]) -> Directive:
        if isinstance(item, InlineA2A):
            return Directive(item.a2a.strip(), None, item.a2a, self._document.text_source(*keys, "a2a"))
        text, source = item.strip(), self._document.text_source(*keys)
        if text.startswith("("):
            return Directive(text, self._terms.read(text, source), None, source)
        task = understand(text, self._library.verbs, self._names, source, {ACTOR: actor.lower()}, "directive")
        return Directive(text, task, None, source)

    def event(self, index: int) -> Event:
        entry, duration = self._written.events[index], self._written.duration
        text, source = entry.event.strip(), self._document.text_source("events", index, "event")
        if duration is not None and entry.at > duration:
            warn(f"'{text}' comes at {entry.at:g} s, after the scene ends at {duration:g} s", source)
        if text.startswith("("):
            return Event(entry.at, text, self.fact(text, source), source)
        return Event(entry.at, text, understand(text, self._library.events, self._names, source, {}, "event"), source)

    def fact(self, text: str, source: Source) -> Fact:
        return self._terms.read(text.strip(), source)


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


def _check_height(height: float, kind: str, library: Library, source: Source) -> None:
    usual = library.creatures[kind].height
    low, high = _HUMAN_HEIGHTS if kind == "human" else (usual * share for share in _OTHER_HEIGHTS)
    if not low <= height <= high:
        hint = f" If that is centimetres, write {height / 100:g}." if low <= height / 100 <= high else ""
        cause = f"a height of {height:g} m is outside {low:g} to {high:g} m, the range for the type '{kind}'"
        raise InputError(cause, "Heights are in metres." + hint, source)


def _described(thing: SceneObject) -> str:
    return "its model" if isinstance(thing.spec, Measured) else f"the type '{thing.type}'"


def _check_supports(objects: dict[str, SceneObject], document: Document) -> None:
    """Whatever an object is on has a surface, and following `at` and `on` leads to the floor."""
    for thing in objects.values():
        if thing.on is not None and not objects[thing.on].spec.surfaces:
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

"""The lock beside a scene: a folder with each approved character's Performance as text, and its curves."""

from __future__ import annotations

import hashlib
import io
import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

import numpy as np
from pydantic import AliasChoices, Field, TypeAdapter, ValidationError

from animatricks import formats
from animatricks.animation.timeline import Move, Place, Span
from animatricks.core import files
from animatricks.core.errors import InputError, Source
from animatricks.core.limits import MOST_DATA
from animatricks.core.maths import Vec2, Vec3
from animatricks.core.model.shot import Entity, Shot, TimedAction
from animatricks.formats import denoised, encode_glb, opened, read_entities
from animatricks.scene import Character, Scene
from animatricks.simulation import Claim, Performance, Read, WorldDelta
from animatricks.world.attachments import Carrier

FORMAT = 2  # format 1 lacks the fields that have defaults; `first_format.py` derives what it can of them
INDEX, SET, GUARD = "lock.json", "set.glb", ".guard"
_RESTORE = "Put it back as it was, or delete the lock's folder and approve again."
_Stored = TypeVar("_Stored")


@dataclass(frozen=True)
class Placement:
    """An object as the scene opens."""

    position: Vec3
    heading: float  # degrees
    size: Vec3
    type: str | None = None
    measures: tuple[float, ...] = ()  # of its form, in metres and radians
    seats: int = 1  # how many it seats. Before locks said so, nothing seated more


@dataclass(frozen=True)
class Approval:
    """A character's line in the index."""

    stem: str  # of its files
    take: int
    curves: str  # SHA-256 of its .glb
    locked: bool = True  # False while it is being retaken; its files stay, to be compared with


@dataclass(frozen=True)
class Index:
    format: int
    take: int  # of the latest approval
    seed: int | None  # if it was not the scene's
    lead_in: float
    characters: dict[str, Approval] = field(default_factory=dict)
    objects: dict[str, Placement] = field(default_factory=dict)
    shots: dict[str, str] = field(default_factory=dict)  # each as it was defined
    locations: dict[str, Vec3] = field(default_factory=dict)  # names are in lower case from here on
    areas: dict[str, tuple[Vec2, ...]] = field(default_factory=dict)
    keep_out: tuple[str, ...] = ()
    ground: str = ""  # SHA-256 of its triangles, which are in the set's .glb

    @property
    def locked(self) -> dict[str, Approval]:
        return {name: each for name, each in self.characters.items() if each.locked}

    @property
    def approved_take(self) -> int:
        """`take`, unless nobody was approved in it: format 1 could be relabelled by an approval that locked nobody."""
        takes = [each.take for each in self.characters.values()]
        return self.take if self.take in takes or not takes else max(takes)

    def locks_all(self, scene: Scene) -> bool:
        """Whether nobody is left for a take or a seed to vary."""
        locked = self.locked
        return bool(locked) and all(name in locked or x.animation for name, x in scene.characters.items())


@dataclass(frozen=True)
class Sighting:
    """Where an object was as the character set about using it."""

    thing: str
    time: float  # in the shot
    position: Vec3


@dataclass(frozen=True)
class Answered:
    """An event that the character reacted to, or that its plans asked about."""

    text: str
    fact: tuple[Any, ...]
    time: float  # in the shot


@dataclass(frozen=True)
class JointAction:
    """An action in which another character has a part. Times are on the run's clock."""

    other: str
    action: str  # the other's
    directive: str
    start: float
    end: float


@dataclass(frozen=True)
class ModelFiles:
    choice: int  # which of the character's models was drawn
    digests: dict[str, str | None]  # SHA-256 by path from the model's folder; None for one that was looked for in vain


@dataclass(frozen=True)
class Record:
    """All of a character's text that a later bake needs. Its other spans only tell bystanders where to glance."""

    format: int
    actor: str
    directed: dict[str, str]  # what the scene said of it
    at: Vec3 | str
    origin: Vec3
    heading: float
    exchanges: dict[str, str]  # the things that it hands over or is handed, with the other character
    sightings: tuple[Sighting, ...]
    claims: tuple[Claim, ...]
    actions: tuple[TimedAction, ...]
    deltas: Annotated[tuple[WorldDelta, ...], Field(validation_alias=AliasChoices("deltas", "echoes"))]  # in format 1
    placings: tuple[Span, ...]
    reads: tuple[Read, ...] = ()
    events: tuple[Answered, ...] = ()
    cues: tuple[tuple[float | None, ...], ...] = ()  # when each happening of each cue came; None if it had no say
    joint_actions: tuple[JointAction, ...] = ()
    model: ModelFiles | None = None
    queries: tuple[tuple[Any, ...], ...] = ()
    facts: tuple[tuple[Any, ...], ...] = ()  # those that the scene states, and that answer a query

    @property
    def performance(self) -> Performance:
        return Performance(self.actor, self.origin, self.heading, self.actions, self.placings, self.deltas)


@dataclass(frozen=True)
class _Spans:
    spans: tuple[Span, ...]


def lock_folder(scene: Path) -> Path:
    return scene.with_name(scene.name + ".lock")


def permit(scene: Path, paths: Iterable[Path]) -> files.Permit:
    """An approval may replace the parts of an earlier one, though it has read them."""
    parts = filter(files.Permit(is_ours=_is_part).wrote, paths)
    return files.Permit(revised=[lock_folder(scene) / INDEX, *parts])


def _is_part(path: Path) -> bool:
    if path.suffix == ".glb":
        return formats.is_baked(path)
    record = path.with_name(path.name.replace(".hands.npy", ".performance.json"))
    return {"format", "actor", "placings"} <= set(json.loads(record.read_bytes()))


def as_directed(character: Character) -> dict[str, str]:
    """What a note could change, in the words of a message."""
    told = (f"{each.cue.text}: {each.text}" if each.cue else each.text for each in character.directives)
    said: dict[str, object] = {"directives": "; ".join(told), "start": character.variety.area or character.at}
    said |= {key: getattr(character, key) for key in ("type", "facing", "height", "hand")}
    said |= {"style": ", ".join((*character.style, *character.mood)), "age": character.ages}
    said |= {"model": [path.name for path in (character.model, *character.variety.models) if path]}
    said |= {"look": character.look | character.variety.look, "heights": character.variety.heights}
    return {key: str(value) for key, value in said.items() if value}


def shots_as_defined(scene: Scene) -> dict[str, str]:
    """By name, in words that change whenever the definition does."""
    texts = {}
    for name, shot in scene.shots.items():
        texts[name] = f"{shot.length:g} s from {shot.start:g} s as frame {shot.first_frame}"
        texts[name] += f", handles {shot.handles:g} s, pre-roll {shot.pre_roll:g} s"
        if shot.camera:
            texts[name] += f", {shot.camera.lens:g} mm from {shot.camera.at} at {shot.camera.look_at}"
    return texts


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def _lines(data: Mapping[str, Any]) -> bytes:
    """JSON with an item of each list or table to a line, so that two approvals compare well."""

    def text(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    def block(value: object) -> str:
        if isinstance(value, dict) and value:
            return "{\n" + ",\n".join(f"  {text(key)}: {text(item)}" for key, item in value.items()) + "}"
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"  {text(item)}" for item in value) + "]"
        return text(value)

    return ("{" + ",\n ".join(f"{text(key)}: {block(value)}" for key, value in data.items()) + "}\n").encode()


def _read(kind: type[_Stored], path: Path) -> _Stored:
    try:
        data = json.loads(files.read_text(path, most=MOST_DATA))
        if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
            cause = f"this lock is in format {data['format']}, and this version of animatricks reads format {FORMAT}"
            raise InputError(cause, "Upgrade animatricks.", Source(str(path)))
        return cast(_Stored, _adapter(kind).validate_python(data))
    except json.JSONDecodeError as error:
        raise InputError(f"this lock is damaged: {error.msg}", _RESTORE, Source(str(path), error.lineno)) from None
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"this lock is damaged at {'.'.join(map(str, fault['loc']))}: {fault['msg']}"
        raise InputError(cause, _RESTORE, Source(str(path))) from None


def read_index(scene: Path) -> Index | None:
    path = lock_folder(scene) / INDEX
    if not files.exists(path):
        return None
    index = _read(Index, path)
    if odd := next((each.stem for each in index.characters.values() if each.stem != files.file_name(each.stem)), None):
        raise InputError(f"this lock is damaged: '{odd}' is no name for a file in it", _RESTORE, Source(str(path)))
    return index


def read_record(scene: Path, approval: Approval) -> Record:
    return _read(Record, lock_folder(scene) / f"{approval.stem}.performance.json")


def read_spans(scene: Path, approval: Approval) -> tuple[Span, ...]:
    return _read(_Spans, lock_folder(scene) / f"{approval.stem}.performance.json").spans


def read_set(scene: Path) -> Shot:
    """All but those who were locked, as of the latest approval."""
    return formats.read_shot(lock_folder(scene) / SET)


def holds_format_1(scene: Path) -> bool:
    """Whether anyone is still locked as approved in format 1. A damaged lock is reported when it is played."""
    with suppress(InputError):
        index = read_index(scene)
        return any(read_record(scene, each).format == 1 for each in (index.locked.values() if index else ()))
    return False


def read_curves(scene: Path, approval: Approval) -> Shot:
    path = lock_folder(scene) / f"{approval.stem}.glb"
    if hashlib.sha256(files.read_bytes(path)).hexdigest() != approval.curves:
        raise InputError("these are not the curves that were approved", _RESTORE, Source(str(path)))
    return formats.read_shot(path)


def read_carrier(scene: Path, approval: Approval) -> Carrier:
    path = lock_folder(scene) / f"{approval.stem}.hands.npy"
    try:
        return Carrier.from_rows(np.load(io.BytesIO(files.read_bytes(path)), allow_pickle=False))
    except (EOFError, IndexError, ValueError):
        raise InputError("this part of the lock is damaged", _RESTORE, Source(str(path))) from None


def encode_index(index: Index) -> bytes:
    return _lines(_adapter(Index).dump_python(index, mode="json"))


def _steadied(entity: Entity) -> Entity:
    """A joint that never turns is stored as its first key, so its still frames must equal that in any take."""
    rotations = {node: denoised(values) for node, values in entity.curves.rotations.items()}
    return replace(entity, curves=replace(entity.curves, rotations=rotations))


def encode_entities(shot: Shot, *entities: Entity) -> bytes:
    entities = tuple(map(_steadied, entities))
    (data,) = encode_glb(Shot(shot.fps, shot.frames, entities), Path(SET), formats.ExportOptions()).values()
    return data


def as_if_locked(shot: Shot, entity: Entity) -> Entity:
    """What a lock would give back: the same motion, but with its meshes regrouped and its last digits rounded."""
    with opened(Path(SET), encode_entities(shot, entity)) as document:
        return read_entities(document).entities[0]


def encode_character(record: Record, spans: tuple[Span, ...], carrier: Carrier, curves: bytes) -> dict[str, bytes]:
    """By the end of each file's name."""
    # Where in a library a move was written says nothing of the motion, and would tie the lock to one machine.
    plain = [replace(x, drive=replace(x.drive, source=None)) if isinstance(x.drive, Move) else x for x in spans]
    others = [_adapter(Span).dump_python(span, mode="json") for span in plain if not isinstance(span.drive, Place)]
    contents = {".performance.json": _lines(_adapter(Record).dump_python(record, mode="json") | {"spans": others})}
    if record.placings:
        np.save(rows := io.BytesIO(), carrier.as_rows())
        contents[".hands.npy"] = rows.getvalue()
    return contents | {".glb": curves}

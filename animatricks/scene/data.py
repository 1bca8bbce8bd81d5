"""A scene, read and checked. Names are as declared, except in a Fact, where they are in lower case."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from animatricks.core.errors import Source
from animatricks.core.maths import Vec2, Vec3
from animatricks.core.model.mesh import Mesh
from animatricks.library import Library
from animatricks.library.objects import ObjectType
from animatricks.library.phrases import Phrase
from animatricks.planning import Fact

Edge = Literal["starts", "done", "ends", "event"]  # `done` is the end of a verb's own action
_NTSC_RATES = (24, 30, 48, 60, 120)


def exact_fps(fps: float) -> float:
    """The rate that a rounded one stands for: 23.976 and 23.98 are 24000/1001. Any other is itself."""
    exact = (rate * 1000 / 1001 for rate in _NTSC_RATES)
    return next((rate for rate in exact if abs(rate - fps) < 0.005), float(fps))


@dataclass(frozen=True)
class Location:
    name: str
    position: Vec3
    source: Source


@dataclass(frozen=True)
class SceneObject:
    """It has `at` or `on`, or `on` and coordinates in `at`."""

    name: str
    type: str
    spec: ObjectType  # at the size that the scene gives it
    at: Vec3 | str | None  # coordinates, a location or another object
    on: str | None  # an object with surfaces
    facing: float | None  # degrees
    colour: str | None  # #rrggbb
    source: Source
    inside: str | None = None  # if it is in what it is `on`: the joint that it is behind, or "" for the first


@dataclass(frozen=True)
class Trigger:
    """Someone's doing a task, or an event's fact coming true."""

    term: Fact  # a task matches if it begins like this
    action: str | None = None  # the verb's own
    edge: Edge = "done"
    serial: int | None = None  # of the one directive that counts


@dataclass(frozen=True)
class Cue:
    """A time, or the first moment by which the happenings have happened."""

    text: str
    time: float | None = None
    triggers: tuple[Trigger, ...] = ()
    any_will_do: bool = False
    patient: bool = False  # it lets earlier directives finish, and interrupts only background work


@dataclass(frozen=True)
class Reference:
    """`the phone`, where there are several. Staging settles which one it is, when it is first needed."""

    said: str
    candidates: tuple[str, ...]  # in lower case
    owner: str | None = None  # the nearest to this character is meant, and not the nearest to whoever acts
    indefinite: bool = False  # `a chair`: if the nearest will not do, the next may


@dataclass(frozen=True)
class Directive:
    """Either a task for the planner or an A2A expression."""

    text: str  # as written
    task: Fact | None
    a2a: str | None
    source: Source
    verb: Phrase | None = None
    serial: int = 0  # its number in the scene
    cue: Cue | None = None  # with one, it and the directives after it wait their time while earlier ones go on
    length: float | None = None  # seconds for which it is repeated
    until: Cue | None = None
    alongside: Directive | None = None  # a gesture that is made during its own action
    shared: bool = False  # several characters were given it at once, and must not do it in step
    already: bool = False  # a group's activity that is under way as the shot opens
    is_state: bool = False  # it is said as in "is lying"
    manner: tuple[str, ...] = ()  # the styles in which it is done
    partners: tuple[str, ...] = ()  # other subjects of its sentence, whose parts in it have that manner too
    mood: tuple[str, ...] = ()  # all that it does is put the character in these styles, until it is given others


@dataclass(frozen=True)
class Variety:
    """What each seed draws a character from."""

    seats: tuple[str, ...] = ()
    area: str | None = None
    models: tuple[Path, ...] = ()
    heights: Vec2 | None = None
    look: dict[str, tuple[str | float, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Area:
    name: str
    outline: tuple[Vec2, ...]
    keep_out: bool = False


@dataclass(frozen=True)
class Character:
    name: str
    type: str
    at: Vec3 | str  # coordinates, a location, an area or an object
    facing: float | None  # degrees
    height: float | None
    model: Path | None
    hand: Literal["left", "right"] | None
    style: tuple[str, ...]
    look: dict[str, str | float]  # only what the scene sets
    directives: tuple[Directive, ...]
    source: Source
    group: str | None = None
    variety: Variety = field(default_factory=Variety)
    pronoun: str | None = None  # "she" or "he", where the scene or the character's name says
    ages: Vec2 | None = None  # least and most, in years, where the scene says
    mood: tuple[str, ...] = ()  # styles that it starts in, and that a later `is calm` ends
    animation: Path | None = None  # of a hero, which is played as it is
    clip: str | None = None  # which of that file's animations
    placed: bool = False  # whether the scene itself gives it an `at`
    has_height: bool = False  # whether that is [x, y, z]
    sits: bool = True  # whether the domain lets it use a seat
    posture: str | None = None  # that it starts in, where the scene says
    absent: bool = False  # it is out of the scene until it comes in
    locked: bool = False  # its performance was approved, and is played as it is


@dataclass(frozen=True)
class Event:
    time: float
    text: str
    fact: Fact
    source: Source


@dataclass(frozen=True)
class ShotCamera:
    at: Vec3
    look_at: Vec3 | str  # coordinates, a character, an object or a location
    lens: float  # millimetres


@dataclass(frozen=True)
class ShotSpec:
    """Times are in seconds."""

    name: str
    start: float
    length: float
    first_frame: int
    handles: float
    pre_roll: float
    camera: ShotCamera | None
    source: Source
    bare: dict[str, int] = field(default_factory=dict, compare=False)  # by key: whole numbers written with no unit


@dataclass(frozen=True)
class Scene:
    path: Path
    fps: float
    duration: float | None
    seed: int
    library: Library
    locations: dict[str, Location]
    objects: dict[str, SceneObject]
    characters: dict[str, Character]
    events: tuple[Event, ...]  # in order of time
    facts: tuple[Fact, ...]
    floor: tuple[Mesh, ...] = ()  # what a set has underfoot
    allow_outside_files: bool = False
    areas: dict[str, Area] = field(default_factory=dict)
    ground: tuple[Mesh, ...] = ()  # where it is not flat
    lead_in: float = 0.0  # seconds for which ongoing activities have been under way as the shot opens
    references: dict[str, Reference] = field(default_factory=dict)  # by the symbol that stands for each in a task
    in_prose: bool = False
    crowd_ages: tuple[float, ...] = ()  # its place's
    shots: dict[str, ShotSpec] = field(default_factory=dict)
    has_set: bool = False
    with_heights: frozenset[str] = frozenset()  # the locations and objects that are given a y, in lower case
    inputs: frozenset[str] = frozenset()  # the files that it was read from or names, by absolute path
    director: object = field(default=None, compare=False, repr=False)  # as the script left it, to read commands with

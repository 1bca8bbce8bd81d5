"""What a library's YAML file may hold."""

from __future__ import annotations

from functools import partial
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainValidator, ValidatorFunctionWrapHandler, field_validator, model_validator

from animatricks.core.limits import MOST_PEOPLE
from animatricks.core.maths import Vec3
from animatricks.library.actions import ActionEntry, PostureEntry, TransitionEntry
from animatricks.library.contact_clips import ContactClipEntry
from animatricks.library.controllers import ControllerEntry
from animatricks.library.documents import FORMAT, Entry, Refusal, describe
from animatricks.library.gestures import GestureEntry
from animatricks.library.groups import Activity, Formation
from animatricks.library.idle_poses import IdlePoseEntry
from animatricks.library.machines import MachineEntry
from animatricks.library.objects import WrittenType
from animatricks.library.styles import Age, Description, StyleEntry
from animatricks.library.values import (
    ONE_OR_MANY,
    Area,
    Colour,
    Duration,
    File,
    Format,
    Length,
    Names,
    Number,
    Seconds,
    Stretch,
    Word,
    measure,
    numbers,
)

NAMED_IN_A_SCENE = ("characters", "objects", "locations", "areas", "keep_out")
_INSTANT = 1e-4  # seconds; keys that are closer have the same time
_triple = partial(numbers, "number", {3: "a number or [x, y, z]"})
ChannelValue = Annotated[
    float | Vec3, PlainValidator(lambda v: _triple(v) if isinstance(v, list | tuple) else measure("number", v))
]
Pose = dict[str, ChannelValue]


_Positive = Annotated[float, Field(gt=0, le=5)]
_Share = Annotated[float, Field(gt=0, lt=1)]


class ShapeEntry(Entry):
    """The keys of `AnimalShape` in rigging/figure/animal/shape.py, which has their meanings and defaults."""

    legs: Annotated[float, Field(ge=0.45, le=2)] | None = None
    arch: Annotated[float, Field(ge=-1, le=1)] | None = None
    hoof: Annotated[float, Field(ge=0, le=1)] | None = None
    chest: tuple[_Positive, _Positive] | None = None
    waist: _Positive | None = None
    bone: _Positive | None = None
    neck: tuple[_Positive, float, _Positive] | None = None
    head: tuple[_Positive, float, _Positive] | None = None
    muzzle: tuple[Annotated[float, Field(ge=0.2, le=0.8)], _Share] | None = None
    ears: tuple[_Positive, _Positive, float] | None = None
    tail: tuple[_Positive, float, float, _Positive] | None = None
    brush: Annotated[float, Field(ge=0)] | None = None
    mane: Annotated[float, Field(ge=0)] | None = None
    antlers: Annotated[float, Field(ge=0)] | None = None
    stripes: Annotated[int, Field(ge=0, le=20)] | None = None


class Creature(Entry):
    """`height` and `stance` may be left out only by a type that others are kinds of."""

    parent: Word = Field("agent", alias="is")
    about: str = ""
    figure: str = "human"
    height: Length = 0.0
    stance: str = ""
    shape: ShapeEntry = Field(default_factory=ShapeEntry)  # of the stock quadruped
    coats: Annotated[tuple[Colour, ...], ONE_OR_MANY] = ()  # the first is the usual one; a herd has them all
    belly: Colour | None = None
    hair: Colour | None = None
    gaits: Names = ()


class Measured(Entry):
    """What `catalogue add` found. Lengths are those of a 1.75 m figure, or for an animal its own."""

    body: str = "other"
    seconds: float = 0.0
    speed: float = 0.0  # metres a second
    travel: float = 0.0  # metres from start to end
    turn: float = 0.0  # degrees to the left
    gait: str | None = None
    jumps: bool = False
    starts: str | None = None  # postures, unless it leaves the legs alone
    ends: str | None = None
    moves: Names = ()
    hand: Literal["left", "right", "both"] | None = None
    loops: bool = False
    seam: float = 0.0  # centimetres between the first pose and the last
    contacts: dict[str, tuple[tuple[float, float], ...]] = Field({})  # by foot: from and to, in seconds
    signature: str = ""  # a few poses, by which duplicates are known


class ClipEntry(Entry):
    """Exactly one of `file`, `from`, `pose` and `keys` is set. Times are those of that material, before any edit."""

    file: File | None = None
    origin: str | None = Field(None, alias="from")
    animation: str | None = None
    fps: Annotated[float, Field(gt=0)] | None = None  # of a BVH file whose header is wrong
    pose: Pose | None = None
    duration: Duration = 0.3  # of a pose
    keys: dict[Seconds, Pose] | None = None  # in order of time
    mask: Names | None = None
    handed: bool = False
    blend: Seconds | None = None
    loop: bool = False
    base: str | None = None
    cut: Stretch | None = None
    frame: Seconds | None = None
    speed: float = Field(1.0, ge=0.01, le=100)
    mirror: bool = False
    markers: dict[Word, Seconds | None] = Field({})  # None drops one that it would inherit
    hand: Literal["left", "right"] | None = None  # that makes contact at its markers
    about: str = ""
    words: Names = ()
    source: str | None = None
    licence: str | None = None
    content: str | None = None  # a hash of the file, by which it is known again
    duplicate_of: str | None = None
    measured: Measured | None = None

    @model_validator(mode="before")
    @classmethod
    def _file_alone(cls, written: object) -> object:
        return {"file": written} if isinstance(written, str) else written

    @field_validator("keys", mode="wrap")
    @classmethod
    def _in_order(cls, written: object, check: ValidatorFunctionWrapHandler) -> object:
        keys = check(written)
        if not isinstance(written, dict):
            return keys
        if not keys or len(keys) < len(written) or any(b - a < _INSTANT for a, b in pairwise(sorted(keys))):
            raise Refusal(
                "two keys have the same time" if keys else "there are no keys", "Give one pose for each time."
            )
        return dict(sorted(keys.items()))

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = {"file": self.file, "from": self.origin, "pose": self.pose, "keys": self.keys}
        given = [name for name, value in kinds.items() if value is not None]
        if len(given) != 1:
            found = " and ".join(given) or "none"
            raise Refusal(f"a clip has one of file, from, pose and keys, and this has {found}", "Give exactly one.")
        for key, owner in (("animation", "file"), ("fps", "file"), ("duration", "pose")):
            if key in self.model_fields_set and given != [owner] and (key, self.frame is None) != ("duration", False):
                raise Refusal(f"'{key}' goes with '{owner}', not with '{given[0]}'", "Delete it.", key)
        if self.cut and self.frame is not None:
            raise Refusal("a clip is either a cut or one frame", "Delete one of the two.", "frame")
        if self.cut and self.cut[0] >= self.cut[1]:
            raise Refusal("the cut ends before it starts", "Write [start, end].", "cut")
        return self


class ClipFile(ClipEntry):
    """A `NAME.clip.yaml` file."""

    format: Format = FORMAT


class GaitCurve(Entry):
    """A channel through one cycle, as a Fourier series."""

    mean: Number = 0.0
    amplitudes: tuple[Number, ...] = ()
    phases: tuple[Number, ...] = ()

    @model_validator(mode="after")
    def _paired(self) -> Self:
        if len(self.amplitudes) != len(self.phases):
            cause = f"there are {len(self.amplitudes)} amplitudes and {len(self.phases)} phases"
            raise Refusal(cause, "Give one phase for each amplitude.")
        return self


class GaitSpeed(Entry):
    speed: Number = Field(ge=0)
    stride: Number = Field(ge=0)  # 0 when it is unknown
    duty: float = Field(gt=0, le=1)
    curves: dict[str, GaitCurve] = Field({})
    footfalls: tuple[Number, Number, Number] | None = None  # of a quadruped
    lift: float = Field(0.12, ge=0, le=1)


class GaitEntry(Entry):
    about: str = ""
    speeds: tuple[GaitSpeed, ...] = ()
    space: Literal["walk", "run"] | None = None  # a fit, which gives whatever curves `speeds` do not

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not self.speeds and self.space is None:
            raise Refusal("this gait has no `speeds`", "Give its curves at one speed or more.")
        return self


class _Saying(Entry):
    say: Annotated[Names, Field(min_length=1)]
    about: str = ""


class Around(Entry):
    tasks: Names
    first: str
    last: str | None = None


class VerbEntry(_Saying):
    task: str
    action: Word | None = None
    ongoing: bool = False
    mutual: bool = False
    joins: bool = False
    lasts: Word | None = None
    around: Around | None = None
    counts: str | None = None
    final: bool = False
    starts_at: str | None = None
    starts_in: Word | None = None
    enters: bool = False


class EventTypeEntry(_Saying):
    fact: str


class Bay(Entry):
    """What a stock set repeats. Its `objects` are written as a scene's, about the bay's middle."""

    size: Area
    people: float = Field(ge=0.1)  # for whom one bay has room
    objects: dict[str, dict[Word, Any]] = Field({})
    every: dict[str, Annotated[int, Field(ge=1)]] = Field({})  # an object that only every Nth bay has


class PlaceEntry(Entry):
    """A set that is sized to its cast. `scene` holds keys of a scene, whose numbers may refer to the bays' edges."""

    about: str = ""
    bay: Bay
    ages: tuple[Age, ...] = ()  # of a crowd here: evenly spaced quantiles, from the youngest to the oldest
    fewest: int = Field(1, ge=1, le=MOST_PEOPLE)  # bays
    rows: Annotated[int, Field(ge=1, le=MOST_PEOPLE)] | None = None  # by default, as many as make it about square
    scene: dict[Word, Any] = Field({})
    start: dict[str, dict[Word, Any]] = Field({})  # keys of a character, by its name or else for `anyone`

    @field_validator("scene")
    @classmethod
    def _can_be_merged(cls, scene: dict[str, Any]) -> dict[str, Any]:
        """The rest is checked with the scene that uses it."""
        for key, value in scene.items():
            if key in NAMED_IN_A_SCENE and not isinstance(value, dict | None):
                raise Refusal(f"expected `name: value` entries, found {describe(value)}", "Give each a name.", key)
            if key == "facts" and not isinstance(value, list | None):
                raise Refusal(f"expected a list, found {describe(value)}", "Write the facts in [ ].", key)
        return {key: value for key, value in scene.items() if value is not None}


class LibraryFile(Entry):
    format: Format = FORMAT
    objects: dict[str, WrittenType] = Field({})
    creatures: dict[str, Creature] = Field({})
    clips: dict[str, ClipEntry] = Field({})
    gaits: dict[str, GaitEntry] = Field({})
    gestures: dict[Word, GestureEntry] = Field({})
    machines: dict[str, MachineEntry] = Field({})
    controllers: dict[str, ControllerEntry] = Field({})
    styles: dict[str, StyleEntry] = Field({})
    descriptions: dict[str, Description] = Field({})  # by a word for a person
    places: dict[str, PlaceEntry] = Field({})
    actions: dict[Word, ActionEntry] = Field({})
    formations: dict[Word, Formation] = Field({})
    activities: dict[Word, Activity] = Field({})
    postures: dict[Word, PostureEntry] = Field({})
    transitions: dict[Word, TransitionEntry] = Field({})
    contact_clips: dict[str, ContactClipEntry] = Field({})
    idle_poses: dict[str, IdlePoseEntry] = Field({})
    readings: dict[str, str] = Field({})  # each action in English, with {1}, {2}... for its arguments
    pronouns: dict[Literal["she", "he"], Names] = Field({})  # first names that usually go with each
    nouns: dict[Word, Names] = Field({})  # other words for each object type
    instead: dict[Word, Names] = Field({})  # by a verb that there is no action for: the phrases to offer
    verbs: tuple[VerbEntry, ...] = ()
    events: tuple[EventTypeEntry, ...] = ()

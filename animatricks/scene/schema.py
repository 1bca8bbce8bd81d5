"""A scene file as it is written, before its names are looked up."""

from __future__ import annotations

import re
from typing import Annotated, Literal, Self

import shapely
from pydantic import BeforeValidator, Field, PlainValidator, field_validator, model_validator

from animatricks.core.errors import suggest
from animatricks.core.limits import AGES, MOST_PEOPLE
from animatricks.core.maths import Vec2, Vec3
from animatricks.library.documents import FORMAT, Entry, Refusal, describe
from animatricks.library.values import (
    COLOUR,
    ONE_OR_MANY,
    Degrees,
    Duration,
    File,
    Folder,
    Format,
    Names,
    Seconds,
    Size,
    numbers,
)
from animatricks.rigging.figure import CHOICES


def _coordinates(value: object) -> Vec3:
    given = numbers("length", {2: "[x, z]", 3: "[x, y, z]"}, value)
    return given[0], given[1] if len(given) == 3 else 0.0, given[-1]


def _name_or_coordinates(value: object) -> Vec3 | str:
    return value if isinstance(value, str) else _coordinates(value)


def _directive_list(value: object) -> object:
    return () if value is None else [value] if isinstance(value, str | dict) else value


class InlineA2A(Entry):
    a2a: str


def _directive(value: object) -> str | InlineA2A:
    if isinstance(value, dict):
        return InlineA2A.model_validate(value)
    if isinstance(value, str) and (quoted := re.fullmatch(r"(?is)\s*a2a\s*:\s*(.*)", value)):
        return InlineA2A(a2a=quoted[1])  # the quotes went round the key too
    if not isinstance(value, str) or not value.strip():
        cause = "a directive is a sentence, not a list" if value and isinstance(value, list) else "an empty directive"
        raise Refusal(cause, "Write a sentence, a task in brackets, or `a2a:` and an expression.")
    return value


def _one_of(noun: str, choices: tuple[str, ...]) -> BeforeValidator:
    def chosen(value: object) -> str:
        if str(value).lower() not in choices:
            raise Refusal(f"unknown {noun} {describe(value)}", suggest(str(value), choices))
        return str(value).lower()

    return BeforeValidator(chosen)


def _outline(value: object) -> tuple[Vec2, ...]:
    """A rectangle by two opposite corners, or a polygon."""
    if not isinstance(value, list | tuple) or len(value) < 2 or not all(isinstance(x, list | tuple) for x in value):
        raise Refusal(f"expected corners, found {describe(value)}", "Write [[x, z], [x, z]] for a rectangle.")
    corners = [_coordinates(corner)[::2] for corner in value]
    (x0, z0), (x1, z1) = corners[:2]
    corners = corners if len(corners) > 2 else [(x0, z0), (x1, z0), (x1, z1), (x0, z1)]
    if not (polygon := shapely.Polygon(corners)).is_valid or polygon.area < 0.01:
        raise Refusal("these corners enclose no area", "Give two opposite corners, or all of them in order.")
    return tuple(corners)


def _name_or_outline(value: object) -> tuple[Vec2, ...] | str:
    return value if isinstance(value, str) else _outline(value)


def _length_or_range(value: object) -> Vec2:
    low, high = numbers("length", {2: "a height, or [least, most]"}, value if isinstance(value, list) else [value] * 2)
    if min(low, high) <= 0:
        raise Refusal(f"expected more than 0, found {min(low, high):g}", "Heights are in metres.")
    return min(low, high), max(low, high)


def _age_or_range(value: object) -> Vec2:
    low, high = numbers("number", {2: "an age, or [least, most]"}, value if isinstance(value, list) else [value] * 2)
    if stray := [each for each in (low, high) if not AGES[0] <= each <= AGES[1]]:
        raise Refusal(f"an age of {stray[0]:g} is outside {AGES[0]} to {AGES[1]}", "Ages are in years.")
    return min(low, high), max(low, high)


def _pool(value: object) -> object:
    return value if isinstance(value, list) else [value]


Coordinates = Annotated[Vec3, PlainValidator(_coordinates)]
Where = Annotated[Vec3 | str, PlainValidator(_name_or_coordinates)]
Outline = Annotated[tuple[Vec2, ...], PlainValidator(_outline)]
POOL = BeforeValidator(_pool)  # one value, or a list that each character draws from
Colours = Annotated[tuple[Annotated[str, COLOUR], ...], POOL]
OptionalColour = Annotated[str | None, COLOUR]
Directives = Annotated[
    tuple[Annotated[str | InlineA2A, PlainValidator(_directive)], ...], BeforeValidator(_directive_list)
]
Hand = Annotated[Literal["left", "right"], _one_of("hand", ("left", "right"))]


class ObjectEntry(Entry):
    type: str
    at: Where | None = None
    on: str | None = None
    inside: str | None = Field(None, alias="in")
    facing: Degrees | None = None
    size: Size | None = None
    colour: OptionalColour = None
    model: File | None = None

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if self.inside is not None:
            if other := next((key for key in ("on", "at") if getattr(self, key) is not None), None):
                raise Refusal(f"it has both `in` and `{other}`", "Keep one.", other)
        elif self.at is None and self.on is None:
            raise Refusal("it is nowhere", "Add `at: [x, z]`, or `on:` or `in:` and the name of another object.")
        if isinstance(self.at, str) and self.on is not None:
            raise Refusal(f"it is both at '{self.at}' and on '{self.on}'", "Keep one, or give `at` as [x, z].", "at")
        return self


class ModelEntry(Entry):
    model: File

    @model_validator(mode="before")
    @classmethod
    def _file_alone(cls, written: object) -> object:
        return {"model": written} if isinstance(written, str) else written


class SetEntry(ModelEntry):
    types: dict[str, str] = Field({})  # by pattern of names; the first that matches counts


class LookEntry(Entry):
    skin: Colours | None = None
    hair: Colours | None = None
    top: Colours | None = None
    trousers: Colours | None = None
    shoes: Colours | None = None
    trimmings: Colours | None = None
    coat: Colours | None = None  # of an animal
    hair_style: Annotated[tuple[Annotated[str, _one_of(*CHOICES["hair_style"])], ...], POOL] | None = None
    build: Annotated[tuple[Annotated[float, Field(ge=0, le=1)], ...], POOL] | None = None
    sleeves: Annotated[tuple[Annotated[str, _one_of(*CHOICES["sleeves"])], ...], POOL] | None = None
    girth: Annotated[tuple[Annotated[float, Field(ge=-1, le=1)], ...], POOL] | None = None
    outfit: Annotated[tuple[Annotated[str, _one_of(*CHOICES["outfit"])], ...], POOL] | None = None
    legwear: Annotated[tuple[Annotated[str, _one_of(*CHOICES["legwear"])], ...], POOL] | None = None
    hat: Annotated[tuple[Annotated[str, _one_of(*CHOICES["hat"])], ...], POOL] | None = None
    glasses: Annotated[tuple[Annotated[str, _one_of(*CHOICES["glasses"])], ...], POOL] | None = None
    beard: Annotated[tuple[Annotated[str, _one_of(*CHOICES["beard"])], ...], POOL] | None = None

    @field_validator("skin", "hair", "top", "trousers", "shoes", "trimmings", "coat", mode="before")
    @classmethod
    def _blank_is_checked(cls, value: object) -> object:
        """An unquoted colour is a comment, and leaves a blank."""
        return _pool(value)


class CharacterEntry(Entry):
    type: str = "human"
    at: Where | None = None
    facing: Degrees | None = None
    height: Annotated[Vec2, PlainValidator(_length_or_range)] | None = None
    model: File | None = None
    count: Annotated[int, Field(ge=1, le=MOST_PEOPLE)] | None = None
    area: Annotated[tuple[Vec2, ...] | str, PlainValidator(_name_or_outline)] | None = None
    seats: Names = ()  # names, patterns of names, or types
    models: Annotated[tuple[File, ...], ONE_OR_MANY] = ()
    pronoun: Annotated[str, _one_of("pronoun", ("she", "he", "they"))] | None = None
    animation: File | None = None
    clip: str | None = None
    hand: Hand | None = None
    posture: str | None = None
    style: Names = ()
    age: Annotated[Vec2, PlainValidator(_age_or_range)] | None = None
    about: str | None = None  # in words, as in `an elderly man in a coat`
    look: LookEntry | None = None

    @model_validator(mode="after")
    def _no_rivals(self) -> Self:
        rivals = [("at", "area"), ("at", "seats"), ("model", "models")]
        rivals += [
            ("animation", key)
            for key in ("count", "seats", "area", "models", "style", "age", "look", "hand", "posture")
        ]
        for one, other in rivals:
            if getattr(self, one) and getattr(self, other):
                raise Refusal(f"'{one}' and '{other}' do not go together", "Keep one of them.", other)
        if self.clip and not self.animation:
            raise Refusal("'clip' chooses among the animations of a hero's file", "Add `animation`.", "clip")
        return self


class EventEntry(Entry):
    at: Seconds
    event: str


class SceneFile(Entry):
    format: Format = FORMAT
    fps: float = Field(30.0, ge=1, le=1000)
    duration: Duration | None = None
    seed: int = Field(0, ge=0)
    use: Annotated[tuple[Folder, ...], ONE_OR_MANY] = ()
    lead_in: Annotated[Seconds, Field(le=600)] = 0.0
    ground: ModelEntry | None = None
    place: str | None = None
    set: SetEntry | None = None
    locations: dict[str, Coordinates] = Field({})
    areas: dict[str, Outline] = Field({})
    keep_out: dict[str, Outline] = Field({})
    objects: dict[str, ObjectEntry] = Field({})
    characters: dict[str, CharacterEntry] = Field({})
    directives: dict[str, Directives] = Field({})
    events: tuple[EventEntry, ...] = ()
    facts: Names = ()
    shots: object = None  # read by shots.py, once the rate and the names are known

    @field_validator("fps", mode="before")
    @classmethod
    def _ratio(cls, value: object) -> object:
        """Allows 24000/1001, and `24 fps`."""
        if not isinstance(value, str):
            return value
        frames, _, seconds = value.lower().removesuffix("fps").partition("/")
        if not seconds:
            return frames
        try:
            return float(frames) / float(seconds)
        except (ValueError, ZeroDivisionError):
            return value

"""A scene file as it is written, before its names are looked up."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, PlainValidator, field_validator, model_validator

from animatricks.errors import suggest
from animatricks.library.schema import FORMAT, Entry, Refusal, describe
from animatricks.library.values import (
    COLOUR,
    ONE_OR_MANY,
    Degrees,
    Duration,
    File,
    Folder,
    Format,
    Length,
    Names,
    Seconds,
    Size,
    numbers,
)
from animatricks.maths import Vec3
from animatricks.rigging.figure.look import HAIR_STYLES, SLEEVES

_PROSE = (
    "directives in prose are not supported yet",
    "List them under each character's name, one to an item, as in `marta: [go to door, wave]`.",
)


def _coordinates(value: object) -> Vec3:
    given = numbers("length", {2: "[x, z]", 3: "[x, y, z]"}, value)
    return given[0], given[1] if len(given) == 3 else 0.0, given[-1]


def _name_or_coordinates(value: object) -> Vec3 | str:
    return value if isinstance(value, str) else _coordinates(value)


def _directive_list(value: object) -> object:
    if isinstance(value, str) and "\n" in value.strip() and not value.lstrip().startswith("("):
        raise Refusal(*_PROSE)
    return () if value is None else [value] if isinstance(value, str | dict) else value


class InlineA2A(Entry):
    a2a: str


def _directive(value: object) -> str | InlineA2A:
    if isinstance(value, dict):
        return InlineA2A.model_validate(value)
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


def _flat_ground(value: object) -> None:
    if value:
        raise Refusal("a ground of your own is not supported yet", "Delete `ground` to have a flat floor at y = 0.")


Coordinates = Annotated[Vec3, PlainValidator(_coordinates)]
Where = Annotated[Vec3 | str, PlainValidator(_name_or_coordinates)]
OptionalColour = Annotated[str | None, COLOUR]
Directives = Annotated[
    tuple[Annotated[str | InlineA2A, PlainValidator(_directive)], ...], BeforeValidator(_directive_list)
]
Hand = Annotated[Literal["left", "right"], _one_of("hand", ("left", "right"))]


class ObjectEntry(Entry):
    type: str
    at: Where | None = None
    on: str | None = None
    facing: Degrees | None = None
    size: Size | None = None
    colour: OptionalColour = None
    model: File | None = None

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if self.at is None and self.on is None:
            raise Refusal("it is nowhere", "Add `at: [x, z]`, or `on:` and the name of another object.")
        if isinstance(self.at, str) and self.on is not None:
            raise Refusal(f"it is both at '{self.at}' and on '{self.on}'", "Keep one, or give `at` as [x, z].", "at")
        return self


class SetEntry(Entry):
    model: File
    types: dict[str, str] = Field({})  # by pattern of names; the first that matches counts

    @model_validator(mode="before")
    @classmethod
    def _file_alone(cls, written: object) -> object:
        return {"model": written} if isinstance(written, str) else written


class Look(Entry):
    skin: OptionalColour = None
    hair: OptionalColour = None
    top: OptionalColour = None
    trousers: OptionalColour = None
    shoes: OptionalColour = None
    hair_style: Annotated[str, _one_of("hair style", HAIR_STYLES)] | None = None
    build: Annotated[float, Field(ge=0, le=1)] | None = None
    sleeves: Annotated[str, _one_of("sleeve length", SLEEVES)] | None = None


class CharacterEntry(Entry):
    type: str = "human"
    at: Where = (0.0, 0.0, 0.0)
    facing: Degrees | None = None
    height: Length | None = None
    model: File | None = None
    hand: Hand | None = None
    style: str | None = None
    look: Look | None = None


class EventEntry(Entry):
    at: Seconds
    event: str


class SceneFile(Entry):
    format: Format = FORMAT
    fps: float = Field(30.0, ge=1, le=1000)
    duration: Duration | None = None
    seed: int = Field(0, ge=0)
    use: Annotated[tuple[Folder, ...], ONE_OR_MANY] = ()
    ground: Annotated[None, PlainValidator(_flat_ground)] = None
    set: SetEntry | None = None
    locations: dict[str, Coordinates] = Field({})
    objects: dict[str, ObjectEntry] = Field({})
    characters: dict[str, CharacterEntry] = Field({})
    directives: dict[str, Directives] = Field({})
    events: tuple[EventEntry, ...] = ()
    facts: Names = ()

    @field_validator("directives", mode="before")
    @classmethod
    def _not_prose(cls, value: object) -> object:
        if isinstance(value, str):
            raise Refusal(*_PROSE)
        return value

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

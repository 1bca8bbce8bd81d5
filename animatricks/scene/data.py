"""A scene, read and checked. Names are as declared, except in a Fact, where they are in lower case."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from animatricks.errors import Source
from animatricks.library import Library, ObjectType
from animatricks.maths import Vec3
from animatricks.model.mesh import Mesh
from animatricks.planning import Fact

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


@dataclass(frozen=True)
class Directive:
    """Either a task for the planner or an A2A expression."""

    text: str  # as written
    task: Fact | None
    a2a: str | None
    source: Source


@dataclass(frozen=True)
class Character:
    name: str
    type: str
    at: Vec3 | str  # coordinates, a location or an object
    facing: float | None  # degrees
    height: float | None
    model: Path | None
    hand: Literal["left", "right"] | None
    style: str | None
    look: dict[str, str | float]  # only what the scene sets
    directives: tuple[Directive, ...]
    source: Source


@dataclass(frozen=True)
class Event:
    time: float
    text: str
    fact: Fact
    source: Source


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

"""One character's whole part, in continuous time and as plain data."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter

from animatricks.animation.timeline import PROP, STANCE, Place, Play, Span, Stride, recordings
from animatricks.core.maths import Vec2, Vec3
from animatricks.core.model.shot import TimedAction


@dataclass(frozen=True)
class Pushed:
    """The track of a cart, or of a part of one, from the time of its step."""

    points: tuple[Vec2, ...]
    bulk: float


@dataclass(frozen=True)
class WorldDelta:
    """What one step did to the world that everyone shares."""

    time: float
    added: tuple[tuple[Any, ...], ...] = ()  # facts
    deleted: tuple[tuple[Any, ...], ...] = ()
    placed: dict[str, Place | None] = field(default_factory=dict)  # things; None for one that is now carried
    pushed: tuple[Pushed, ...] = ()


@dataclass(frozen=True)
class Read:
    """A location, an area, an object or a character that an action looked up."""

    name: str  # in lower case; it may be the spot at an object or a character
    start: float
    end: float


@dataclass(frozen=True)
class Performance:
    """With the character's Performer, this is all that baking needs. No frame rate has any say in it."""

    actor: str
    origin: Vec3
    heading: float  # radians
    actions: tuple[TimedAction, ...]
    spans: tuple[Span, ...]  # the path is in the root's; those before time 0 make the opening pose
    deltas: tuple[WorldDelta, ...] = ()
    reads: tuple[Read, ...] = ()
    queries: tuple[tuple[Any, ...], ...] = ()  # what its plans asked of the facts; None stands for any item

    @property
    def end(self) -> float:
        return max((0.0, *(action.end for action in self.actions)))

    @property
    def clips(self) -> tuple[str, ...]:
        drives = (span.drive for span in self.spans if not recordings([span]))
        return tuple(sorted({drive.clip for drive in drives if isinstance(drive, Play | Stride)} - {STANCE}))

    @cached_property
    def objects(self) -> tuple[str, ...]:
        """Those that it moves."""
        moved = (span.channels[0] for span in self.spans if isinstance(span.drive, Place))
        return tuple(sorted({channel.removeprefix(PROP) for channel in moved}))

    def to_json(self) -> bytes:
        return TypeAdapter(Performance).dump_json(self)

    @staticmethod
    def from_json(text: bytes) -> Performance:
        return TypeAdapter(Performance).validate_json(text)

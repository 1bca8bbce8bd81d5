"""What is remembered of an action while it lasts, so that it can be broken off."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from animatricks.animation.anims import CharacterState
from animatricks.animation.timeline import Span, Timeline
from animatricks.core.model.shot import TimedAction
from animatricks.planning import Action, Fact, State
from animatricks.world import World

if TYPE_CHECKING:
    from animatricks.simulation.agent import Goal


@dataclass(frozen=True, eq=False)
class Share:
    """One character's part in an action. Its spans are the last that the character has."""

    before: CharacterState
    timeline: Timeline
    after: CharacterState


@dataclass(frozen=True, eq=False)
class Progress:
    """How far a goal had got."""

    steps: tuple[Action, ...] | None
    foreseen: State
    done: int
    began: float | None
    queue: tuple[Goal, ...]  # all of the character's goals; none if this one is not to be taken up again


@dataclass(frozen=True, eq=False)
class Lead:
    """How an action begins before the body is at rest from the last."""

    time: float  # from which it is laid out
    hands: Mapping[str, float] = field(default_factory=dict)  # when it takes each that is still on its way back
    walk: Span | None = None  # that its first steps are joined to
    heading: float | None = None  # in which it then sets off
    facing: float | None = None  # in which those steps must end, if they are sidesteps
    action: tuple[Goal, str] | None = None  # the goal and the name that this was worked out for


@dataclass(frozen=True, eq=False)
class UnderWay:
    leader: str  # whose action it is
    goal: Goal
    name: str
    start: float
    end: float
    shares: Mapping[str, Share]
    worlds: tuple[World, World]  # before and after
    named: frozenset[str]  # all that it looked up
    progress: Progress  # before it
    added: tuple[Fact, ...]
    deleted: tuple[Fact, ...]
    seconds: float | None  # its argument of that name
    is_final: bool = False  # the goals have moved on from it already, so it counts as done however it ends
    lead: Lead | None = None  # how the action that looks like being next can overlap its end

    @property
    def is_pause(self) -> bool:
        """Whether all that it does is let time pass."""
        return not any(share.timeline.spans for share in self.shares.values())


@dataclass(frozen=True, eq=False)
class Overlay:
    """A gesture that is played over whatever else the character does. It leaves the body as it found it."""

    before: CharacterState
    timeline: Timeline
    parts: frozenset[str]
    actions: tuple[TimedAction, ...]

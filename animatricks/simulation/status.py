"""The states of an agent between its turns. `Agent` has a method for each transition, and nothing else sets one.

              start_action                           retry_at
Acting <───────────────────── (its turn) ───────────────────────────> Waiting
Paused <─────────────────────     │                                      ^
   │                              │ sleep                                │ wake
   │                              └────────> Asleep, or Refused ─────────┤
   └─────────────────────────────────────────────────────────────────────┘ end_pause
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from animatricks.core.errors import NoPlanError

if TYPE_CHECKING:
    from animatricks.simulation.agent import Goal


@dataclass(frozen=True)
class Waiting:
    """With a turn to come. The body may still be coming out of the last action."""

    free_at: float


@dataclass(frozen=True)
class Acting:
    """In an action, with a turn at its end, or before a walk slows down."""

    free_at: float


@dataclass(frozen=True)
class Paused:
    """In an action that only lets time pass, and so may be cut short at any instant."""

    free_at: float
    goal: Goal


@dataclass(frozen=True)
class Asleep:
    """With nothing to do, and no turn until something wakes it."""

    free_at: float  # it is never woken for a time before this


@dataclass(frozen=True)
class Refused:
    """Asleep because its present goal cannot go on. If nothing wakes it, the scene has no plan."""

    free_at: float
    refusal: NoPlanError


Status = Waiting | Acting | Paused | Asleep | Refused


@dataclass(frozen=True)
class HoldUp:
    """Other people are in the way of its goal. This outlasts a Status, since it may step aside or move up a queue."""

    since: float
    blockers: tuple[str, ...]

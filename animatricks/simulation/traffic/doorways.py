"""Sharing doors. A door is taken only while it moves, however long the walk that leads through it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import shapely

from animatricks.animation.timeline import PROP, Place, Span
from animatricks.simulation.agent import Agent
from animatricks.simulation.performance import Performance
from animatricks.world import FURNITURE_ROOM, Blocked, Person, Sweep, World, offset_frame, part_named
from animatricks.world.navigation import TICK, Track
from animatricks.world.opening import doorway, swept_by

_TAKING_HOLD = 0.4  # seconds before a door moves


def bound_for(agent: Agent | None) -> list[str]:
    """The names in what a character will do next."""
    goals = (goal for goal in (agent.goals[:2] if agent else ()) if goal.steps != [] or goal.repeats)
    return sorted(name for goal in list(goals)[:1] for name in goal.mentions() if isinstance(name, str))


def sweeps_in(world: World, actor: str, spans: Iterable[Span], since: float) -> list[Sweep]:
    """Of the doors that one action moves, in the world that it finds."""
    moves: dict[str, list[tuple[float, float, float]]] = {}
    for span in sorted(spans, key=lambda span: span.start) if world.doors else ():
        door = span.channels[0].removeprefix(PROP)
        if isinstance(span.drive, Place) and door in world.doors and (offset := offset_frame(span.drive)):
            value = part_named(world, door)[1].value_at(*offset)
            moves.setdefault(door, []).append((span.start, span.start + span.drive.blend, value))
    sweeps = []
    for door, own in moves.items():
        values = [world.joint_value(door), *(value for _, _, value in own)]
        start, area = max(own[0][0] - _TAKING_HOLD, since), swept_by(world, door, values)
        level = float(doorway(world, door, (0.0, 0.0))[0][1, 0])
        sweeps.append(Sweep(door, actor, since, start, own[-1][1], (values[0], values[-1]), area, level))
    return sweeps


def with_sweeps(world: World, sweeps: Iterable[Sweep], now: float) -> World:
    kept = (*(each for each in world.sweeps if each.end > now), *sweeps)
    return replace(world, sweeps=kept) if kept or world.sweeps else world


def with_locked_sweeps(world: World, performances: Iterable[Performance]) -> World:
    """Knowing from the start when approved characters will use each door."""
    sweeps, places = list[Sweep](), world.places.copy()
    actions = [(x.start, x.end, each) for each in performances for x in each.actions] if world.doors else []
    for start, end, each in sorted(actions, key=lambda action: action[0]):
        spans = [span for span in each.spans if start <= span.start < end]
        sweeps += sweeps_in(replace(world, places=places), each.actor.lower(), spans, start)
        placed = ((span.channels[0].removeprefix(PROP), span.drive) for span in spans)
        places.update({door: place for door, place in placed if door in world.doors and isinstance(place, Place)})
    return with_sweeps(world, sweeps, -np.inf)


def check_doors(
    world: World, sweeps: Iterable[Sweep], movers: Mapping[str, Person], others: Mapping[str, Person], now: float
) -> None:
    """Raises Blocked unless an action, with its own sweeps, fits between the doors and the people that are settled."""
    for settled in world.sweeps:
        if any(key != settled.actor and settled.hits(each.track, now) for key, each in movers.items()):
            raise Blocked()
    for own in sweeps:
        for settled in (each for each in world.sweeps if each.door == own.door and each.actor != own.actor):
            is_first = own.end < (settled.start if own.restores and settled.restores else settled.since)
            if own.start < settled.end and not is_first:
                raise Blocked()
        leaf = swept_by(world, own.door, own.values[1:])
        openers = {each.actor for each in world.sweeps if each.door == own.door and each.start > own.end}
        for key, other in others.items():
            if other.track.is_near(own.track, 1.0):
                times = np.arange(own.start, max(other.track.end, own.end) + 4 * TICK, 2 * TICK)
                times = times[times < own.end] if key in openers else times
                gaps = shapely.distance(
                    np.where(times < own.end, own.area, leaf), shapely.points(other.track.at(times, own.level).T)
                )
                if (close := gaps < FURNITURE_ROOM + other.track.bulk).any():
                    stands = other.track.end <= times[close][-1] and other.track.gone == np.inf
                    raise Blocked((key,) if stands else ())


def is_in_a_doorway(world: World, key: str, track: Track, now: float) -> bool:
    """Whether a door that another is to move would hit someone."""
    return any(each.actor != key and each.hits(track, now) for each in world.sweeps)

"""Approved characters in a simulation.

They plan nothing: what they did to the world recurs, and others fit round it.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from animatricks.core.maths import Vec3
from animatricks.core.model.shot import TimedAction
from animatricks.planning import State, as_fact
from animatricks.scene import Scene, Trigger, Variety
from animatricks.simulation.names import GETTING_THERE
from animatricks.simulation.performance import Performance, WorldDelta
from animatricks.simulation.reservations import Claim
from animatricks.world import Person, World, move
from animatricks.world.navigation import TICK, Track


@dataclass(frozen=True, eq=False)
class Locked:
    performance: Performance
    at: Vec3 | str  # where it started, as that was drawn
    claims: tuple[Claim, ...]
    person: Person


def pinned(scene: Scene, locked: Iterable[Locked]) -> Scene:
    """The scene with each of them starting where it did."""
    starts = {each.performance.actor: each.at for each in locked}
    own = {
        name: replace(scene.characters[name], at=at, variety=Variety(), locked=True, absent=False)
        for name, at in starts.items()
    }
    return replace(scene, characters=scene.characters | own)


def deltas_of(scene: Scene, locked: Iterable[Locked]) -> list[WorldDelta]:
    """In order, and without what they made true of characters who are no longer locked."""
    free = {name.lower() for name, each in scene.characters.items() if not each.locked}
    deltas = [
        replace(delta, added=tuple(fact for fact in map(as_fact, delta.added) if free.isdisjoint(fact[1:])))
        for each in locked
        for delta in each.performance.deltas
    ]
    ends = [WorldDelta(claim.until) for each in locked for claim in each.claims if claim.until is not None]
    return sorted([*deltas, *ends], key=lambda delta: delta.time)


def carts_of(deltas: Iterable[WorldDelta]) -> Iterator[Track]:
    """Until one sets off it is ordinary furniture, so its track is absent."""
    for delta in deltas:
        for cart in delta.pushed:
            points = np.array([cart.points[0], *cart.points]).T
            track = Track(delta.time - TICK, points, delta.time + TICK * len(cart.points), cart.bulk)
            yield track.with_absence(np.arange(points.shape[1]) == 0)


def with_delta(world: World, delta: WorldDelta) -> World:
    placed = {name: place for name, place in delta.placed.items() if name in world.things}
    if not placed:
        return world
    places = world.places.copy()
    for name, place in placed.items():
        if place:
            move(places, name, place)
    return replace(
        world,
        places=places,
        carried=frozenset(name for name in {*world.carried, *placed} if placed.get(name) is None),
    )


def without(facts: State, things: Collection[str]) -> State:
    return facts.changed(delete=[fact for fact in facts if any(item in things for item in fact[1:])])


def time_of(trigger: Trigger, scene: Scene, locked: Mapping[str, Locked]) -> float:
    """When a locked character brings it about, going by its timeline; infinite if none does."""
    for each in locked.values():
        actions = [x for x in each.performance.actions if trigger.edge == "starts" or not x.interrupted]
        name = each.performance.actor
        for directive in scene.characters[name].directives:
            by_task = bool(directive.task and directive.task[: len(trigger.term)] == trigger.term)
            is_it = by_task if trigger.serial is None else abs(trigger.serial) == abs(directive.serial)
            if is_it and (steps := [action for action in actions if action.directive == directive.text]):
                return _edge(trigger, steps)
        if trigger.serial is None and trigger.term[1:2] == (name.lower(),):
            things = {item for item in trigger.term[2:] if isinstance(item, str) and item not in scene.references}
            steps = [x for x in actions if x.action == trigger.action and things <= {str(y).lower() for y in x.args}]
            if steps:
                return _edge(trigger, steps[:1])
    return math.inf


def _edge(trigger: Trigger, steps: Sequence[TimedAction]) -> float:
    named = (step for step in steps if step.action == trigger.action)
    own = next(named, None) or next((step for step in steps if step.action not in GETTING_THERE), steps[-1])
    if trigger.edge == "starts":
        return own.start
    return own.end if trigger.edge == "done" and trigger.action else steps[-1].end

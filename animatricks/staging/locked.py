"""Approved characters in a run. They plan nothing: what they did to the world recurs, and others fit round it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from animatricks.maths import Vec3
from animatricks.model.shot import TimedAction
from animatricks.navigation import Track
from animatricks.planning import State
from animatricks.planning.terms import as_fact
from animatricks.scene import Scene
from animatricks.scene.data import Happening, Variety
from animatricks.staging.names import GETTING_THERE
from animatricks.staging.performance import Echo, Performance
from animatricks.world.people import Person
from animatricks.world.things import World

_DOOR_OPENS = 2.0  # seconds


@dataclass(frozen=True)
class Claim:
    """A prop or a seat that a locked character needs as it was. Times are on the run's clock."""

    thing: str  # in lower case
    time: float  # when it first uses it
    until: float | None  # None for good
    after: str | None  # whoever else used it last before that, and may again


Kept = dict[str, tuple[str, Claim]]  # things, each with who needs it


@dataclass(frozen=True, eq=False)
class Locked:
    performance: Performance
    at: Vec3 | str  # where it started, as that was drawn
    claims: tuple[Claim, ...]
    person: Person


def pinned(scene: Scene, locked: Iterable[Locked]) -> Scene:
    """The scene with each of them starting where it did."""
    starts = {each.performance.actor: each.at for each in locked}
    own = {name: replace(scene.characters[name], at=at, variety=Variety(), locked=True) for name, at in starts.items()}
    return replace(scene, characters=scene.characters | own)


def echoes_of(scene: Scene, locked: Iterable[Locked]) -> list[Echo]:
    """In order, and without what they made true of characters who are no longer locked."""
    free = {name.lower() for name, each in scene.characters.items() if not each.locked}
    echoes = [
        replace(echo, added=tuple(fact for fact in map(as_fact, echo.added) if free.isdisjoint(fact[1:])))
        for each in locked
        for echo in each.performance.echoes
    ]
    ends = [Echo(claim.until) for each in locked for claim in each.claims if claim.until is not None]
    return sorted([*echoes, *ends], key=lambda echo: echo.time)


def echoed(world: World, echo: Echo) -> World:
    placed = {name: place for name, place in echo.placed.items() if name in world.things}
    if not placed:
        return world
    opened = (name for name in placed if world.is_shut(name))
    return replace(
        world,
        places={**world.places, **{name: place for name, place in placed.items() if place}},
        carried=frozenset(name for name in {*world.carried, *placed} if placed.get(name) is None),
        doors={
            **world.doors,
            **{x: Track(echo.time, world.middle_of(x)[::2], echo.time + _DOOR_OPENS) for x in opened},
        },
    )


def withheld(locked: Iterable[Locked], actor: str, now: float) -> Kept:
    """The things that a character must leave alone for now."""
    claims = ((each.performance.actor, claim) for each in locked for claim in each.claims)
    pending = [(name, claim) for name, claim in claims if claim.until is None or now < claim.until]
    first = {claim.thing: (name, claim) for name, claim in sorted(pending, key=lambda each: -each[1].time)}
    return {thing: (name, x) for thing, (name, x) in first.items() if x.after != actor or now >= x.time}


def without(state: State, things: Kept) -> State:
    return state.changed(delete=[fact for fact in state if not things.keys().isdisjoint(fact[1:])])


def time_of(happening: Happening, scene: Scene, locked: Mapping[str, Locked]) -> float:
    """When a locked character brings it about, going by its timeline; infinite if none does."""
    for each in locked.values():
        actions, name = each.performance.actions, each.performance.actor
        for directive in scene.characters[name].directives:
            by_task = bool(directive.task and directive.task[: len(happening.term)] == happening.term)
            is_it = by_task if happening.serial is None else abs(happening.serial) == abs(directive.serial)
            if is_it and (steps := [action for action in actions if action.directive == directive.text]):
                return _edge(happening, steps)
        if happening.serial is None and happening.term[1:2] == (name.lower(),):
            things = {item for item in happening.term[2:] if isinstance(item, str) and item not in scene.references}
            steps = [x for x in actions if x.action == happening.action and things <= {str(y).lower() for y in x.args}]
            if steps:
                return _edge(happening, steps[:1])
    return math.inf


def _edge(happening: Happening, steps: Sequence[TimedAction]) -> float:
    named = (step for step in steps if step.action == happening.action)
    own = next(named, None) or next((step for step in steps if step.action not in GETTING_THERE), steps[-1])
    if happening.edge == "starts":
        return own.start
    return own.end if happening.edge == "done" and happening.action else steps[-1].end

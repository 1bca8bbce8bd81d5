"""What a lock must record of a staged character, so that others can later be staged round it."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from animatricks.animation.timeline import PROP, WORLD, Place, Travel
from animatricks.core.model.shot import Shot
from animatricks.library.objects import SIT
from animatricks.pipeline import conflicts, locks, restaged, snapshot, ties
from animatricks.pipeline.locks import Answered, Record, Sighting
from animatricks.scene import Cue, Scene
from animatricks.simulation import Claim, Performance, Read, Staged, slot_claims
from animatricks.world import SPOT, girth, owner_of
from animatricks.world.attachments import placings_in

Use = tuple[float, float, str]  # from when to when, and by whom
_ROUNDING = 0.7  # metres beyond a walker's girth; a route that bends this near an obstacle is going round it


def _things_named(staged: Staged, performance: Performance) -> Iterable[tuple[str, float, float]]:
    start = staged.scene.characters[performance.actor].at
    named = [(start, 0.0, 0.0), *((x, each.start, each.end) for each in performance.actions for x in each.args)]
    named += [
        (x.channels[0].removeprefix(PROP), x.start, x.end) for x in performance.spans if isinstance(x.drive, Place)
    ]
    keyed = ((str(name).lower(), max(first, 0.0), max(last, 0.0)) for name, first, last in named)
    return (each for each in keyed if each[0].removesuffix(SPOT) in staged.world.things)


def uses_of(staged: Staged) -> dict[str, list[Use]]:
    """Of each thing that somebody moves, and each seat for one, in order."""
    uses: dict[str, list[Use]] = {}
    for performance in staged.performances.values():
        for key, first, last in _things_named(staged, performance):
            if key in staged.world.things and (key in performance.objects or staged.world.things[key].spec.seats == 1):
                uses.setdefault(key, []).append((first, last, performance.actor))
    return {key: sorted(own) for key, own in uses.items()}


def record_of(scene: Scene, staged: Staged, shot: Shot, performance: Performance, uses: dict[str, list[Use]]) -> Record:
    name, things, claims = performance.actor, staged.world.things, []
    kept = {item for fact in staged.facts if name.lower() in fact[1:] for item in fact[1:]}
    for key, own in uses.items():
        turns = [list(turn) for _, turn in itertools.groupby(own, lambda use: use[2])]
        for before, turn in zip([None, *turns], turns):
            if turn[0][2] == name and (things[key].spec.portable or things[key].spec.offers(SIT)):
                until = None if turn is turns[-1] and key in kept else max(last for _, last, _ in turn)
                claims.append(Claim(key, turn[0][0], until, before[0][2].lower() if before else None))
    for key in (key for key in sorted(staged.reservations) if key in things and key not in uses):
        claims += slot_claims(staged.reservations, key, name.lower())
    exchanges: dict[str, str] = {}
    for key in performance.objects:
        holders = [
            each
            for each in placings_in({each.actor: each.spans for each in staged.performances.values()})
            if each[1].channels == (PROP + key,)
        ]
        for (giver, _, place), (taker, _, _) in itertools.pairwise(holders):
            if giver != taker and name in (giver, taker) and place.frame != WORLD:
                exchanges[things[key].name] = taker if name == giver else giver
    entities, seen = {entity.name: entity for entity in shot.entities}, dict[tuple[str, float], Sighting]()
    looked_up = [(x.name, x.start, x.end) for x in performance.reads if x.name.removesuffix(SPOT) in things]
    for key, first, _ in sorted([*_things_named(staged, performance), *looked_up], key=lambda each: each[1]):
        thing, time = things[owner_of(staged.world, key.removesuffix(SPOT))], max(first - staged.lead_in, 0.0)
        # While it has a thing to itself, nobody else can be to blame for where that is.
        since = max((each.time for each in claims if each.thing == key and each.time <= first), default=0.0)
        position = restaged.position_at(entities[thing.name], time, shot.fps)
        seen.setdefault((thing.name, since), Sighting(thing.name, time, position))
    reads, actions = _reads(staged, performance), {x.actor: x.actions for x in staged.performances.values()}
    return Record(
        locks.FORMAT,
        name,
        locks.as_directed(scene.characters[name]),
        staged.scene.characters[name].at,
        performance.origin,
        performance.heading,
        exchanges,
        tuple(seen.values()),
        tuple(claims),
        performance.actions,
        performance.deltas,
        tuple(span for span in performance.spans if isinstance(span.drive, Place)),
        reads,
        _events(staged, performance),
        tuple(_cue_times(staged, cue) for cue in ties.cues_of(scene.characters[name])),
        tuple(ties.joint_actions(scene, name, reads, actions)),
        snapshot.model_files(scene.characters[name], staged.scene.characters[name]),
        performance.queries,
        tuple(fact for fact in scene.facts if conflicts.is_asked(fact, performance.queries)),
    )


def _reads(staged: Staged, performance: Performance) -> tuple[Read, ...]:
    """What it looked up, where it started and what it went round, with whatever those things rest on or belong to."""
    scene, world, start = staged.scene, staged.world, staged.scene.characters[performance.actor].at
    reads = [Read(str(start).lower(), 0.0, 0.0), *performance.reads, *_gone_round(staged, performance)]
    for read in reads:  # which grows
        if thing := world.things.get(key := read.name.removesuffix(SPOT)):
            owners = thing.holder, world.places[key].support, thing.station and thing.station[0]
            reads += [replace(read, name=owner) for owner in owners if owner]
    names = {name.lower() for name in (*scene.locations, *scene.areas, *scene.objects, *scene.characters)}
    names = (names | world.things.keys()) - {performance.actor.lower()}
    known = (read for read in dict.fromkeys(reads) if read.name in names or read.name.removesuffix(SPOT) in names)
    return tuple(sorted(known, key=lambda read: read.start))


def _gone_round(staged: Staged, performance: Performance) -> Iterator[Read]:
    """A route is planned against the whole floor, but only the obstacles at its bends have a say in it."""
    floor, near = staged.world.floor(), girth(staged.performers[performance.actor].body) + _ROUNDING
    for span in performance.spans:
        for bend in span.drive.points[1:-1] if isinstance(span.drive, Travel) else ():
            if floor.clearance(np.array(bend))[0] < near and (obstacle := floor.nearest(bend)):
                yield Read(obstacle.lower(), span.start, span.end)


def _events(staged: Staged, performance: Performance) -> tuple[Answered, ...]:
    """Those that it reacted to, and those that nobody reacted to but its plans asked about."""
    found = []
    for event in staged.events:
        time = event.time + staged.lead_in
        again = (x.time + staged.lead_in for x in staged.events if x.text == event.text and x.time > event.time)
        reactions = [x for each in staged.performances.values() for x in each.actions if x.directive == event.text]
        until = min(again, default=math.inf)
        if who := {each.actor for each in reactions if time <= each.start < until}:
            is_read = performance.actor in who
        else:
            is_read = time <= performance.end and conflicts.is_asked(event.fact, performance.queries)
        found += [Answered(event.text, event.fact, event.time)] * is_read
    return tuple(found)


def _cue_times(staged: Staged, cue: Cue) -> tuple[float | None, ...]:
    times = [staged.happened.get(trigger) for trigger in cue.triggers]
    first = min((time for time in times if time is not None), default=None)
    return tuple(time if time == first or not cue.any_will_do else None for time in times)

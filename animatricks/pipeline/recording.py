"""What a lock must record of a staged character, so that others can later be staged round it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable

from animatricks.model.shot import Shot
from animatricks.motion.channels import PROP
from animatricks.motion.spans import Place
from animatricks.motion.values import WORLD
from animatricks.pipeline import conflicts, locks
from animatricks.pipeline.locks import Record, Sighting
from animatricks.pipeline.objects import placings_in
from animatricks.scene import Scene
from animatricks.staging.locked import Claim
from animatricks.staging.performance import Performance
from animatricks.staging.stage import Staged
from animatricks.world.things import SPOT

Use = tuple[float, float, str]  # from when to when, and by whom


def _things_named(staged: Staged, performance: Performance) -> Iterable[tuple[str, float, float]]:
    start = staged.scene.characters[performance.actor].at
    named = [(start, 0.0, 0.0), *((x, each.start, each.end) for each in performance.actions for x in each.args)]
    named += [
        (x.channels[0].removeprefix(PROP), x.start, x.end) for x in performance.spans if isinstance(x.drive, Place)
    ]
    keyed = ((str(name).lower(), max(first, 0.0), max(last, 0.0)) for name, first, last in named)
    return (each for each in keyed if each[0].removesuffix(SPOT) in staged.world.things)


def uses_of(staged: Staged) -> dict[str, list[Use]]:
    """Of each prop and seat that somebody moves or sits on, in order."""
    uses: dict[str, list[Use]] = {}
    for performance in staged.performances.values():
        for key, first, last in _things_named(staged, performance):
            if key in staged.world.things and (key in performance.objects or staged.world.things[key].spec.seat):
                uses.setdefault(key, []).append((first, last, performance.actor))
    return {key: sorted(own) for key, own in uses.items()}


def record_of(scene: Scene, staged: Staged, shot: Shot, performance: Performance, uses: dict[str, list[Use]]) -> Record:
    name, things, claims = performance.actor, staged.world.things, []
    kept = {item for fact in staged.facts if name.lower() in fact[1:] for item in fact[1:]}
    for key, own in uses.items():
        turns = [list(turn) for _, turn in itertools.groupby(own, lambda use: use[2])]
        for before, turn in zip([None, *turns], turns):
            if turn[0][2] == name and (things[key].spec.portable or things[key].spec.seat):
                until = None if turn is turns[-1] and key in kept else max(last for _, last, _ in turn)
                claims.append(Claim(key, turn[0][0], until, before[0][2].lower() if before else None))
    exchanges: dict[str, str] = {}
    for key in performance.objects:
        holders = [each for each in placings_in(staged.performances.values()) if each[1].channels == (PROP + key,)]
        for (giver, _, place), (taker, _, _) in itertools.pairwise(holders):
            if giver != taker and name in (giver, taker) and place.frame != WORLD:
                exchanges[things[key].name] = taker if name == giver else giver
    entities, seen = {entity.name: entity for entity in shot.entities}, dict[tuple[str, float], Sighting]()
    for key, first, _ in sorted(_things_named(staged, performance), key=lambda each: each[1]):
        thing, time = things[key.removesuffix(SPOT)], max(first - staged.lead_in, 0.0)
        # While it has a thing to itself, nobody else can be to blame for where that is.
        since = max((each.time for each in claims if each.thing == key and each.time <= first), default=0.0)
        position = conflicts.position_at(entities[thing.name], time, shot.fps)
        seen.setdefault((thing.name, since), Sighting(thing.name, time, position))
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
        performance.echoes,
        tuple(span for span in performance.spans if isinstance(span.drive, Place)),
    )

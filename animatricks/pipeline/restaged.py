"""Conflicts that show only once the rest have been staged and baked round the locked characters."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from animatricks.animation.ik import relative
from animatricks.core.errors import warn
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.shot import Entity, Shot, joint_path, visibility
from animatricks.core.model.terrain import STOREY
from animatricks.pipeline import locks, ties
from animatricks.pipeline.conflicts import Conflict, path_of, shot_time, source_of
from animatricks.pipeline.locks import Index, Record
from animatricks.scene import Scene, clock
from animatricks.simulation import Staged
from animatricks.world import SPOT, owner_of, part_named
from animatricks.world.attachments import SceneGraph

_MOVED = 0.02  # metres, of a prop in a baked shot
_COLLIDING = 0.3  # metres between two characters' hips
_THROUGH = 0.06  # metres from the hips to a door
_ELSEWHERE = 0.15  # metres, of another's place; the rise and fall of its head between idle poses stays below this
_ON_CUE = 0.1  # seconds, for a cue that another character gives
_GLANCES = 0.25  # seconds between the times at which another's place is compared


def in_the_run(
    scene: Scene, staged: Staged, records: Mapping[str, Record], approved: Mapping[str, Shot]
) -> Iterator[Conflict]:
    """Cues that come at another time, and partners who no longer play their part."""
    yield from at_doors(scene, staged, approved)
    for name, record in records.items():
        end = scene.lead_in + min(float(approved[name].times[-1]), scene.duration or math.inf)
        for cue, times in zip(ties.cues_of(scene.characters[name]), record.cues):
            has_come = cue.any_will_do and any(time is not None for time in times)
            for trigger, then in zip(cue.triggers, times):
                doer, now = ties.doer_of(trigger, scene), staged.happened.get(trigger, math.inf)
                old = math.inf if then is None else then
                if doer in records or (then is None and has_come):
                    continue
                if abs(min(now, end) - min(old, end)) > (_ON_CUE if doer else 1e-6):
                    was = "never had" if then is None else "took"
                    at = "" if then is None else f" at {shot_time(scene, then)}"
                    what = f"now happens at {shot_time(scene, now)}" if now < math.inf else "no longer happens"
                    yield name, f"{was} its cue '{cue.text}'{at}, which {what}", scene.characters[name].source
        missed, unanswered = dict[str, str](), dict[str, str]()
        for joint in (each for each in record.joint_actions if each.other not in records and each.start < end):
            theirs = staged.performances[joint.other].actions if joint.other in staged.performances else ()
            doing = [
                x.action for x in theirs if x.directive == joint.directive and ties.overlap(x, joint.start, joint.end)
            ]
            if joint.action not in doing:
                said = (
                    f"{joint.other} no longer takes part in its '{joint.directive}' at {shot_time(scene, joint.start)}"
                )
                # An extra may talk to a neighbour who is still there, at the same pastime, and does not answer.
                is_near = doing and ties.is_background(scene, joint.directive)
                (unanswered if is_near else missed).setdefault(joint.other, said)
        for said in unanswered.values():
            warn(f"{name} is locked, and {said}; `retake --with-partners` unlocks both")
        yield from ((name, what, source_of(scene, other)) for other, what in missed.items())


def at_doors(scene: Scene, staged: Staged, approved: Mapping[str, Shot]) -> Iterator[Conflict]:
    """Doors that others no longer open for the locked, or now leave in their way."""
    world, spans = staged.world, {name: each.spans for name, each in staged.performances.items()}
    graph = SceneGraph.of(world, spans, {}) if world.doors and approved else None
    for door in (each for each in world.doors if graph and not graph.bearers(each)):
        assert graph is not None
        for name, shot in approved.items():
            hips = path_of(shot.entities[0], "hips", shot), quat.identity(1)
            local = relative(graph.path(door, shot.times + scene.lead_in), hips)[0]
            leaf = part_named(world, door)[1].slab[..., None]
            if (inside := vec.length(local - local.clip(*leaf)) < _THROUGH).any():
                thing = world.things[owner_of(world, door)].name
                when = clock(inside.argmax() / shot.fps)
                yield (
                    name,
                    f"walks through {thing} at {when}, which someone has left in its way",
                    source_of(scene, thing),
                )


def in_company(scene: Scene, shot: Shot, index: Index, records: Mapping[str, Record]) -> Iterator[Conflict]:
    """Heroes and unlocked characters who are not where they were while one of the locked attended to them."""
    read_set, locked = cache(lambda: locks.read_set(scene.path)), {name.lower() for name in records}
    # Whatever else it read is in the index, unless that is in format 1.
    others = {read.name.removesuffix(SPOT) for record in records.values() for read in record.reads} - locked
    others -= {name.lower() for name in (*index.objects, *index.locations, *index.areas)}
    cast = {each.name.lower(): each for each in shot.entities if each.kind == "character"}
    heroes = {name.lower() for name, each in scene.characters.items() if each.animation}
    for key in sorted(others):
        retaken = (locks.read_curves(scene.path, x) for name, x in index.characters.items() if name.lower() == key)
        before = read_set() if any(x.name.lower() == key for x in read_set().entities) else next(retaken, read_set())
        if not (old := next((x for x in before.entities if x.name.lower() == key and x.kind == "character"), None)):
            continue
        takes = ((old, before), (cast.get(key), shot))
        places = [(x.times, _place_of(each, x, key in heroes)) for each, x in takes if each]
        last = min(times[-1] for times, _ in places)
        for name, record in records.items():
            for read in (each for each in record.reads if each.name.removesuffix(SPOT) == key):
                # On the way to someone, only where they are in the end matters.
                times = np.r_[np.arange(read.start, read.end, _GLANCES) if read.name == key else [], read.end]
                times = times[(times >= scene.lead_in) & (times <= scene.lead_in + last)] - scene.lead_in
                said = f"attends to {old.name} at {shot_time(scene, read.start)}, who"
                if key not in cast:
                    yield name, f"{said} is gone", None
                    break
                then, now = (curves.interpolate(own, path, times) for own, path in places)
                if (metres := float(vec.length(now - then).max(initial=0))) > _ELSEWHERE:
                    yield name, f"{said} is now up to {metres:.1f} m from there", source_of(scene, key)
                    break


def _place_of(entity: Entity, shot: Shot, is_hero: bool) -> Array:
    """(3, frames): a hero's head, and for anyone else the point at the head's height above the root.

    Others aim at a character as it is staged, and not at the idle poses that lean its head by up to half a metre.
    """
    head = path_of(entity, "head", shot)
    return head if is_hero else vec.stack(entity.position[0], head[1], entity.position[2])


def past_the_end(
    scene: Scene, shot: Shot, records: Mapping[str, Record], approved: Mapping[str, Shot]
) -> Iterator[Conflict]:
    """Those who would freeze in the middle of an action."""
    for name, record in records.items():
        last = float(approved[name].times[-1])
        if shot.times[-1] > last + 1 / min(shot.fps, approved[name].fps) + 1e-6:
            if action := next((x for x in record.actions if x.end - scene.lead_in > last + 1e-6), None):
                said = f"was approved up to {last:g} s, where it would freeze in '{action.directive}'"
                yield name, said, None
            elif scene.duration:
                warn(f"{name} was approved up to {last:g} s, and holds still after that")


def position_at(entity: Entity, time: float, fps: float) -> tuple[float, float, float]:
    return vec.as_tuple(entity.position.take([math.floor(time * fps)], 1, mode="clip").astype(float).round(4))


def in_the_shot(
    scene: Scene, shot: Shot, records: Mapping[str, Record], approved: Mapping[str, Shot]
) -> Iterator[Conflict]:
    """What others have now done: left a thing elsewhere, or got in the way."""
    entities = {entity.name: entity for entity in shot.entities}
    cast = {name: joint_path(x, "hips") for name, x in entities.items() if x.kind == "character"}
    for name, record in records.items():
        for seen in (each for each in record.sightings if each.time * shot.fps < shot.frames):
            slack = _MOVED if shot.fps == approved[name].fps else 5 * _MOVED  # it may be on the move between frames
            if math.dist(position_at(entities[seen.thing], seen.time, shot.fps), seen.position) > slack:
                yield name, f"uses {seen.thing} at {clock(seen.time)}, which someone has left elsewhere", None
                break
        for other in sorted(cast.keys() - records.keys()):
            apart = cast[name] - cast[other]
            close = (vec.length(apart[::2]) < _COLLIDING) & (np.abs(apart[1]) < STOREY)
            close = close & visibility(entities[name], shot.frames) & visibility(entities[other], shot.frames)
            if close.any():
                yield name, f"runs into {other} at {clock(close.argmax() / shot.fps)}", scene.characters[other].source

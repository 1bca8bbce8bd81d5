"""Where a note collides with a locked character. Each conflict is named, and nothing approved is changed."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from animatricks.errors import NoPlanError, Source, warn
from animatricks.maths import Array, curves, vec
from animatricks.model.shot import Entity, Shot, joint_path
from animatricks.motion.terrain import Terrain
from animatricks.navigation import FloorPlan
from animatricks.pipeline import locks, snapshot, ties
from animatricks.pipeline.locks import Index, Placement, Record, as_directed
from animatricks.pipeline.objects import UNDERLAY
from animatricks.planning import Fact
from animatricks.planning.terms import as_fact, describe
from animatricks.scene import Scene
from animatricks.scene.data import Event
from animatricks.scene.english import clock, listed
from animatricks.shell import command_line
from animatricks.staging.locked import Locked
from animatricks.staging.stage import Staged
from animatricks.world.things import SPOT, World

_MOVED = 0.02  # metres, of a prop in a baked shot
_SAME = 0.005  # metres, in the set
_THROUGH = 0.12  # metres from the hips to furniture
_COLLIDING = 0.3  # metres between two characters' hips
_ELSEWHERE = 0.15  # metres, of another's head; its sway and its glances stay below this
_ON_CUE = 0.1  # seconds, for a cue that another character gives
_GLANCES = 0.25  # seconds between the times at which another's place is compared
_MOST_NAMED = 8

Conflict = tuple[str, str, Source | None]  # the locked character, what is wrong, and where


def refuse(scene: Scene, conflicts: Iterable[Conflict]) -> None:
    if not (found := list(dict.fromkeys(conflicts))):
        return
    (name, first, source), names = found[0], list(dict.fromkeys(name for name, _, _ in found))
    others = [f"{name} is locked, and {what}" for name, what, _ in found[1:_MOST_NAMED]]
    others += [f"and {len(found) - _MOST_NAMED} more"] * (len(found) > _MOST_NAMED)
    command = command_line("retake", scene.path, *names)
    remedy = "\n  ".join([*others, f"Undo the change, or unlock {listed(names[:_MOST_NAMED])}: {command}"])
    raise NoPlanError(f"{name} is locked, and {first}", remedy, source or Source(str(scene.path)))


def in_direction(scene: Scene, index: Index, records: Mapping[str, Record]) -> Iterator[Conflict]:
    """What the scene now says of them, and of those whom they act with."""
    for name, record in records.items():
        if (character := scene.characters.get(name)) is None or character.animation:
            yield name, "is no longer directed in the scene", None
            continue
        now = as_directed(character)
        for key in (key for key in now | record.directed if now.get(key) != record.directed.get(key)):
            fresh = (x.source for x in character.directives if x.text not in record.directed.get(key, ""))
            source = next(fresh, character.source) if key == "directives" else character.source
            yield name, f"its {key} changed from '{record.directed.get(key, '')}' to '{now.get(key, '')}'", source
        if scene.lead_in != index.lead_in:
            yield name, f"the lead-in changed from {index.lead_in:g} s to {scene.lead_in:g} s", None
        for thing, other in record.exchanges.items():
            if other not in records:
                yield name, f"{thing} changes hands between it and {other}, who is not", None
        for path, what in snapshot.changed_files(character, record.model).items() if record.model else ():
            if now.get("model") == record.directed.get("model"):
                yield name, f"its model's file {path.name} {what}", character.source
        stated = [fact for fact in scene.facts if is_asked(fact, record.queries)]
        approved = [as_fact(fact) for fact in record.facts]
        for fact in (each for each in (*approved, *stated) if (each in approved) != (each in stated)):
            what = "is new" if fact in stated else "is gone"
            yield name, f"its plans depend on the fact {describe(fact)}, which {what}", None


def is_asked(fact: Fact, queries: Iterable[tuple[Any, ...]]) -> bool:
    return any(len(x) <= len(fact) and all(item in (None, own) for item, own in zip(x, fact)) for x in queries)


def shot_time(scene: Scene, time: float) -> str:
    """Of a time on the run's clock."""
    return clock(max(time - scene.lead_in, 0))


def source_of(scene: Scene, key: str) -> Source | None:
    tables = scene.objects, scene.locations, scene.characters
    return next((table[name].source for table in tables for name in table if name.lower() == key.lower()), None)


def in_events(records: Mapping[str, Record], events: Sequence[Event]) -> Iterator[Conflict]:
    for name, record in records.items():
        for old in record.events:
            same = [each for each in events if (each.text, each.fact) == (old.text, as_fact(old.fact))]
            if any(math.isclose(each.time, old.time, abs_tol=1e-6) for each in same):
                continue
            said = f"answers '{old.text}' at {clock(old.time)}, which"
            if nearest := min(same, key=lambda each: abs(each.time - old.time), default=None):
                yield name, f"{said} now happens at {clock(nearest.time)}", nearest.source
            elif other := next((each for each in events if each.time == old.time), None):
                yield name, f"{said} is now '{other.text}' {describe(other.fact)}", other.source
            else:
                yield name, f"{said} no longer happens", None


def in_the_set(
    scene: Scene, world: World, index: Index, records: Mapping[str, Record], locked: Mapping[str, Locked]
) -> Iterator[Conflict]:
    """Whatever they read that has changed, and whatever now stands in their way."""
    changes = _changes(index, snapshot.with_the_set(index, scene, world))
    standing = [key for key, thing in world.things.items() if key in changes and not thing.spec.portable]
    barriers = [each for each in world.barriers if each.name.lower() in changes]
    floor = FloorPlan([*barriers, *(obstacle for key in standing for obstacle in world.obstacles(key))])
    spelt = {x.lower(): x for x in (*index.objects, *scene.objects, *scene.locations, *scene.areas)}
    for name, record in records.items():
        used = {x.name if x.name in spelt else x.name.removesuffix(SPOT): x.start for x in reversed(record.reads)}
        used = {each.thing.lower(): each.time + scene.lead_in for each in reversed(record.sightings)} | used
        # Format 1 kept no locations or areas to compare with.
        for key in sorted(key for key in used if changes.get(key, "is new") != "is new"):
            said = f"uses {spelt.get(key, key)} at {shot_time(scene, used[key])}, which {changes[key]}"
            yield name, said, source_of(scene, key)
        track = locked[name].person.track
        for tick in np.flatnonzero(floor.clearance(track.points) < _THROUGH).tolist():
            if (thing := floor.nearest((track.points[0, tick], track.points[1, tick])) or "").lower() not in used:
                yield name, f"walks through {thing} at {shot_time(scene, track.times[tick])}", source_of(scene, thing)
                break


def _changes(before: Index, now: Index) -> dict[str, str]:
    """What has become of each object, location and area that differs, by its name in lower case."""
    found: dict[str, str | None] = {}
    for name, placement in before.objects.items():
        found[name.lower()] = _object_change(placement, now.objects[name]) if name in now.objects else "is gone"
    for key, at in before.locations.items():
        metres = math.dist(at, now.locations.get(key, at))
        found[key] = "is gone" if key not in now.locations else "has moved" if metres > _SAME else None
    for key, outline in before.areas.items():
        is_same = outline == now.areas.get(key) and (key in before.keep_out) == (key in now.keep_out)
        found[key] = None if is_same else "has changed" if key in now.areas else "is gone"
    new = {name.lower(): "is new" for name in (*now.objects, *(now.keep_out if before.format > 1 else ()))}
    return {key: what for key, what in (new | found).items() if what}


def _object_change(old: Placement, new: Placement) -> str | None:
    if old.type not in (None, new.type):
        return f"has changed its type from {old.type} to {new.type}"
    if math.dist(old.size, new.size) > _SAME:
        return "has changed its size"
    if math.dist(old.position, new.position) > _SAME or abs((old.heading - new.heading + 180) % 360 - 180) >= 1:
        return "has moved"
    is_same = len(old.measures) == len(new.measures) and np.allclose(old.measures, new.measures, atol=_SAME)
    return "has changed its shape" if old.measures and not is_same else None


def underfoot(scene: Scene, world: World, index: Index, approved: Mapping[str, Shot]) -> Iterator[Conflict]:
    """Ground that is higher or lower than it was, anywhere beneath their feet."""
    if snapshot.with_the_set(index, scene, world).ground == index.ground:
        return
    meshes = (mesh for x in locks.read_set(scene.path).entities if x.kind == "ground" for mesh in x.model.meshes)
    faces = snapshot.ground_triangles(meshes)
    old = Terrain(faces[~np.isclose(faces[..., 1], -UNDERLAY).all(1)])  # the plane under a set would hide its pits
    new = Terrain(snapshot.ground_triangles((*scene.floor, *world.ground)))
    for name, shot in approved.items():
        roles = [role for role in shot.entities[0].roles if role.endswith(("Foot", "Toes", "hips"))]
        x, _, z = np.stack([_path(shot.entities[0], role, shot) for role in roles], 2)  # (frames, roles)
        if (rises := (rise := new.heights(x, z) - old.heights(x, z))[np.abs(rise) > _SAME]).size:
            frame = int((np.abs(rise) > _SAME).any(1).argmax())
            most = float(rises[np.abs(rises).argmax()])
            how = f"up to {100 * abs(most):.1f} cm {'higher' if most > 0 else 'lower'}"
            yield name, f"the ground under it has changed: from {clock(frame / shot.fps)} it is {how}", None


def _path(entity: Entity, role: str, shot: Shot) -> Array:
    """(3, frames)."""
    return np.broadcast_to(joint_path(entity, role), (3, shot.frames))


def in_the_run(
    scene: Scene, staged: Staged, records: Mapping[str, Record], approved: Mapping[str, Shot]
) -> Iterator[Conflict]:
    """Cues that come at another time, and partners who no longer play their part."""
    for name, record in records.items():
        end = scene.lead_in + min(float(approved[name].times[-1]), scene.duration or math.inf)
        for cue, times in zip(ties.cues_of(scene.characters[name]), record.cues):
            has_come = cue.any_will_do and any(time is not None for time in times)
            for happening, then in zip(cue.happenings, times):
                doer, now = ties.doer_of(happening, scene), staged.happened.get(happening, math.inf)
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


def in_company(scene: Scene, shot: Shot, index: Index, records: Mapping[str, Record]) -> Iterator[Conflict]:
    """Heroes and unlocked characters who are not where they were while one of the locked attended to them."""
    read_set, locked = cache(lambda: locks.read_set(scene.path)), {name.lower() for name in records}
    # Whatever else it read is in the index, unless that is in format 1.
    others = {read.name.removesuffix(SPOT) for record in records.values() for read in record.reads} - locked
    others -= {name.lower() for name in (*index.objects, *index.locations, *index.areas)}
    cast = {each.name.lower(): each for each in shot.entities if each.kind == "character"}
    for key in sorted(others):
        retaken = (locks.read_curves(scene.path, x) for name, x in index.characters.items() if name.lower() == key)
        before = read_set() if any(x.name.lower() == key for x in read_set().entities) else next(retaken, read_set())
        if not (old := next((x for x in before.entities if x.name.lower() == key and x.kind == "character"), None)):
            continue
        heads = [(x.times, _path(each, "head", x)) for each, x in ((old, before), (cast.get(key), shot)) if each]
        last = min(times[-1] for times, _ in heads)
        for name, record in records.items():
            for read in (each for each in record.reads if each.name.removesuffix(SPOT) == key):
                # On the way to someone, only where they are in the end matters.
                times = np.r_[np.arange(read.start, read.end, _GLANCES) if read.name == key else [], read.end]
                times = times[(times >= scene.lead_in) & (times <= scene.lead_in + last)] - scene.lead_in
                said = f"attends to {old.name} at {shot_time(scene, read.start)}, who"
                if key not in cast:
                    yield name, f"{said} is gone", None
                    break
                then, now = (curves.interpolate(own, path, times) for own, path in heads)
                if (metres := float(vec.length(now - then).max(initial=0))) > _ELSEWHERE:
                    yield name, f"{said} is now up to {metres:.1f} m from there", source_of(scene, key)
                    break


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
    cast = {name: joint_path(x, "hips")[::2] for name, x in entities.items() if x.kind == "character"}
    for name, record in records.items():
        for seen in (each for each in record.sightings if each.time * shot.fps < shot.frames):
            slack = _MOVED if shot.fps == approved[name].fps else 5 * _MOVED  # it may be on the move between frames
            if math.dist(position_at(entities[seen.thing], seen.time, shot.fps), seen.position) > slack:
                yield name, f"uses {seen.thing} at {clock(seen.time)}, which someone has left elsewhere", None
                break
        for other in sorted(cast.keys() - records.keys()):
            if (close := vec.length(cast[name] - cast[other]) < _COLLIDING).any():
                yield name, f"runs into {other} at {clock(close.argmax() / shot.fps)}", scene.characters[other].source

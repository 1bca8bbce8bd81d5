"""Where a change to the scene collides with a locked character. Each conflict is named, and the lock is left alone."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from animatricks.core.errors import NoPlanError, Source
from animatricks.core.maths import Array
from animatricks.core.model.shot import Entity, Shot, joint_path
from animatricks.core.model.terrain import Terrain
from animatricks.core.shell import command_line
from animatricks.pipeline import locks, snapshot
from animatricks.pipeline.locks import Index, Placement, Record, as_directed
from animatricks.pipeline.objects import UNDERLAY
from animatricks.planning import Fact, as_fact, describe
from animatricks.scene import Event, Scene, clock, listed
from animatricks.simulation import Locked
from animatricks.world import SPOT, World
from animatricks.world.navigation import FloorPlan

_SAME = 0.005  # metres, in the set
_THROUGH = 0.12  # metres from the hips to furniture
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
    standing = [
        key for key, thing in world.things.items() if (thing.owner or key) in changes and not thing.spec.portable
    ]
    barriers = [each for each in world.barriers if each.name.lower() in changes]
    levels = map(world.on_level, range(len(world.levels.levels) if world.levels else 1))
    floors = [FloorPlan([*barriers, *(x for key in standing for x in level.obstacles(key))]) for level in levels]
    spelt = {x.lower(): x for x in (*index.objects, *scene.objects, *scene.locations, *scene.areas)}
    for name, record in records.items():
        used = {x.name if x.name in spelt else x.name.removesuffix(SPOT): x.start for x in reversed(record.reads)}
        used = {each.thing.lower(): each.time + scene.lead_in for each in reversed(record.sightings)} | used
        # Format 1 kept no locations or areas to compare with.
        for key in sorted(key for key in used if changes.get(key, "is new") != "is new"):
            said = f"uses {spelt.get(key, key)} at {shot_time(scene, used[key])}, which {changes[key]}"
            yield name, said, source_of(scene, key)
        track = locked[name].person.track
        (x, z), on = track.at(track.times), np.zeros(len(track.times), int)
        if world.levels and track.heights is not None:
            on = world.levels.showing(np.array([x, track.heights, z]))
        gaps = np.array([floor.clearance(np.array([x, z])) for floor in floors])[on, np.arange(len(on))]
        for tick in np.flatnonzero(gaps < _THROUGH).tolist():
            if (thing := floors[on[tick]].nearest((x[tick], z[tick])) or "").lower() not in used:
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
    if old.type == "obstacle" != new.type:  # a part of a set whose name a newer library has a type for
        return "is new"
    if old.type not in (None, new.type):
        return f"has changed its type from {old.type} to {new.type}"
    if math.dist(old.size, new.size) > _SAME:
        return "has changed its size"
    if math.dist(old.position, new.position) > _SAME or abs((old.heading - new.heading + 180) % 360 - 180) >= 1:
        return "has moved"
    if old.seats not in (1, new.seats):
        return f"seated {old.seats}, and now seats {new.seats}"
    is_same = len(old.measures) == len(new.measures) and np.allclose(old.measures, new.measures, atol=_SAME)
    return "has changed its shape" if old.measures and not is_same else None


def underfoot(scene: Scene, world: World, index: Index, approved: Mapping[str, Shot]) -> Iterator[Conflict]:
    """Ground that is higher or lower than it was, anywhere beneath their feet."""
    if snapshot.with_the_set(index, scene, world).ground == index.ground:
        return
    meshes = (mesh for x in locks.read_set(scene.path).entities if x.kind == "ground" for mesh in x.model.meshes)
    faces = snapshot.ground_triangles(meshes)
    # The plane under a set would hide its pits.
    old = Terrain(faces[~np.isclose(faces[..., 1], -UNDERLAY).all(1)], world.levels is not None)
    new = Terrain(snapshot.ground_triangles((*scene.floor, *world.ground)), world.levels is not None)
    for name, shot in approved.items():
        roles = [role for role in shot.entities[0].roles if role.endswith(("Foot", "Toes", "hips"))]
        x, y, z = np.stack([path_of(shot.entities[0], role, shot) for role in roles], 2)  # (frames, roles)
        feet = y.min(1, keepdims=True)
        if (rises := (rise := new.near(feet).heights(x, z) - old.near(feet).heights(x, z))[np.abs(rise) > _SAME]).size:
            frame = int((np.abs(rise) > _SAME).any(1).argmax())
            most = float(rises[np.abs(rises).argmax()])
            how = f"up to {100 * abs(most):.1f} cm {'higher' if most > 0 else 'lower'}"
            yield name, f"the ground under it has changed: from {clock(frame / shot.fps)} it is {how}", None


def path_of(entity: Entity, role: str, shot: Shot) -> Array:
    """(3, frames)."""
    return np.broadcast_to(joint_path(entity, role), (3, shot.frames))

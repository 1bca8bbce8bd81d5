"""Where a note collides with a locked character. Each conflict is named, and nothing approved is changed."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping

import numpy as np

from animatricks.errors import NoPlanError, Source, warn
from animatricks.maths import vec
from animatricks.model.shot import Entity, Shot, joint_path
from animatricks.navigation import FloorPlan
from animatricks.pipeline.locks import Index, Placement, Record, as_directed
from animatricks.scene import Scene
from animatricks.scene.english import clock, listed
from animatricks.shell import command_line
from animatricks.staging.locked import Locked
from animatricks.world.things import SPOT, World, heading_of

_MOVED = 0.02  # metres
_THROUGH = 0.12  # metres from the hips to furniture
_COLLIDING = 0.3  # metres between two characters' hips
_MOST_NAMED = 8

Conflict = tuple[str, str, Source | None]  # the locked character, what is wrong, and where


def placements(world: World) -> dict[str, Placement]:
    return {
        thing.name: Placement(
            vec.as_tuple(np.round(world.places[key].position, 4)),
            round(math.degrees(heading_of(world.places[key].rotation)), 2),
            vec.as_tuple((thing.bounds[1] - thing.bounds[0]).round(3)),
        )
        for key, thing in world.things.items()
    }


def partners(record: Record, scene: Scene) -> dict[str, str]:
    """The characters whom it acts with or takes a cue from, each with the first time."""
    names, found = {name.lower(): name for name in scene.characters if name != record.actor}, dict[str, str]()
    for action in record.actions:
        for name in filter(None, (names.get(str(arg).lower().removesuffix(SPOT)) for arg in action.args)):
            found.setdefault(name, f"{action.action} at {clock(max(action.start - scene.lead_in, 0))}")
    told = scene.characters[record.actor].directives if record.actor in scene.characters else ()
    for cue in (cue for directive in told for cue in (directive.cue, directive.until) if cue):
        for name in filter(None, (names.get(str(item)) for each in cue.happenings for item in each.term[1:2])):
            found.setdefault(name, f"'{cue.text}'")
    return found


def refuse(scene: Scene, conflicts: Iterator[Conflict]) -> None:
    if not (found := list(conflicts)):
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
        for other, when in partners(record, scene).items():
            if (
                other not in records
                and not scene.characters[other].animation
                and other not in record.exchanges.values()
            ):
                warn(f"{name} is locked, and keeps its part with {other} ({when}) whatever {other} now does")


def in_the_set(
    scene: Scene, world: World, index: Index, records: Mapping[str, Record], locked: Mapping[str, Locked]
) -> Iterator[Conflict]:
    """Objects that they use which have moved or gone, and furniture that now stands in their way."""
    before, now = index.objects, placements(world)
    moved = {name for name in before | now if not _same_place(before.get(name), now.get(name))}
    changed = moved | {name for name in now if name in before and math.dist(now[name].size, before[name].size) > _MOVED}
    standing = [key for key, x in world.things.items() if x.name in changed and not (x.spec.portable or x.spec.swing)]
    floor = FloorPlan([obstacle for key in standing for obstacle in world.obstacles(key)])
    for name, record in records.items():
        used = {each.thing: each.time for each in reversed(record.sightings)}
        for thing in sorted(changed & used.keys()):
            what, source = f"uses {thing} at {clock(used[thing])}, which", _source(scene, thing)
            if thing in moved:
                yield name, f"{what} {'has moved' if thing in now else 'is gone'}", source
            else:
                warn(f"{name} is locked, and {what} has changed its size", source)
        track = locked[name].person.track
        for tick in np.flatnonzero(floor.clearance(track.points) < _THROUGH).tolist():
            if (thing := floor.nearest((track.points[0, tick], track.points[1, tick])) or "") not in used:
                yield (
                    name,
                    f"walks through {thing} at {clock(track.times[tick] - scene.lead_in)}",
                    _source(scene, thing),
                )
                break


def _same_place(one: Placement | None, other: Placement | None) -> bool:
    if one is None or other is None:
        return False
    return (
        math.dist(one.position, other.position) < _MOVED / 4
        and abs((one.heading - other.heading + 180) % 360 - 180) < 1
    )


def _source(scene: Scene, thing: str) -> Source | None:
    return scene.objects[thing].source if thing in scene.objects else None


def position_at(entity: Entity, time: float, fps: float) -> tuple[float, float, float]:
    return vec.as_tuple(entity.position.take([math.floor(time * fps)], 1, mode="clip").astype(float).round(4))


def in_the_shot(scene: Scene, shot: Shot, records: Mapping[str, Record], approved_fps: float) -> Iterator[Conflict]:
    """What others have now done: left a thing elsewhere, or got in the way."""
    entities = {entity.name: entity for entity in shot.entities}
    cast = {name: joint_path(x, "hips")[::2] for name, x in entities.items() if x.kind == "character"}
    for name, record in records.items():
        for seen in (each for each in record.sightings if each.time * shot.fps < shot.frames):
            slack = _MOVED if shot.fps == approved_fps else 5 * _MOVED  # it may be on the move between frames
            if math.dist(position_at(entities[seen.thing], seen.time, shot.fps), seen.position) > slack:
                yield name, f"uses {seen.thing} at {clock(seen.time)}, which someone has left elsewhere", None
                break
        for other in sorted(cast.keys() - records.keys()):
            if (close := vec.length(cast[name] - cast[other]) < _COLLIDING).any():
                yield name, f"runs into {other} at {clock(close.argmax() / shot.fps)}", scene.characters[other].source

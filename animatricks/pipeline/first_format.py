"""Locks in format 1, which did not record what a performance read. Much of that shows in what it did.

A conflict is reported only where the approved motion could not have come from the scene as it now is.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from animatricks.animation.timeline import WORLD, Move, Span, Travel, position_of
from animatricks.core.maths import Vec2
from animatricks.core.model.shot import Shot, TimedAction, joint_path
from animatricks.library.assets import load_body
from animatricks.pipeline import locks, snapshot, ties
from animatricks.pipeline.comparing import same_meshes
from animatricks.pipeline.conflicts import Conflict, shot_time, source_of
from animatricks.pipeline.locks import Approval, Index, Record
from animatricks.scene import Scene
from animatricks.simulation import Read, Setup, Staged
from animatricks.world import SPOT, World

_EXACT = 0.02  # metres from a location at which a walk ends, or a gaze rests
_CROWDED = 1.5  # metres from a location within which somebody may have kept a walker off it
_CRAMPED = 0.7  # and within which furniture may have
_BESIDE = 3.0  # metres from the location at which the walker may then have stopped
_ALONE, _AMONG_OTHERS = 0.5, 8.0  # seconds for which one may stand idle after being called on
_WALKS, _LOOKS = ("walk", "walk-at"), ("look-at", "point-at")  # the stock operators of that time


def read_records(scene: Scene, index: Index, approvals: Mapping[str, Approval]) -> dict[str, Record]:
    """In any format. One in format 1 is given the reads and joint actions that its timeline shows."""
    records = {name: locks.read_record(scene.path, approval) for name, approval in approvals.items()}
    if not (old := [name for name, record in records.items() if record.format == 1 and name in scene.characters]):
        return records
    actions = {x: (records.get(x) or locks.read_record(scene.path, y)).actions for x, y in index.characters.items()}
    for name in old:
        named = [Read(str(x).lower(), each.start, each.end) for each in actions[name] for x in _looked_up(each)]
        reads = (Read(str(records[name].at).lower(), 0.0, 0.0), *named)
        joint = tuple(ties.joint_actions(scene, name, reads, actions))
        records[name] = replace(records[name], reads=reads, joint_actions=joint)
    return records


def _looked_up(action: TimedAction) -> list[str]:
    return [arg for arg in action.args[action.action in _WALKS :] if isinstance(arg, str)]  # not where it walks from


def in_the_scene(
    scene: Scene, setup: Setup, index: Index, records: Mapping[str, Record], approved: Mapping[str, Shot]
) -> Iterator[Conflict]:
    for name, record in records.items():
        if record.format == 1:
            yield from _in_model(scene, name, approved[name])
            yield from _in_events(scene, setup, record, records)
            if index.format == 1:
                yield from _in_places(scene, setup.world, index, record, approved)


def _in_model(scene: Scene, name: str, approved: Shot) -> Iterator[Conflict]:
    """The lock has a copy of the meshes, unless the model had none."""
    character = scene.characters[name]
    paths = snapshot.models_of(character)

    def is_approved(path: Path) -> bool:
        model = load_body(path, character.height, character.source).model
        # Those locks hold FBX's materials without their transparency, and nothing in place of a missing texture.
        in_colour = path.suffix.lower() != ".fbx" and not any(x.material.has_stand_ins for x in model.meshes)
        return not model.meshes or same_meshes(approved.entities[0].model, model, in_colour=in_colour)

    if paths and not any(map(is_approved, paths)):
        yield name, f"its model's file {' or '.join(path.name for path in paths)} has changed", character.source


def _in_places(
    scene: Scene, world: World, index: Index, record: Record, approved: Mapping[str, Shot]
) -> Iterator[Conflict]:
    spans = locks.read_spans(scene.path, index.characters[record.actor])
    last = scene.lead_in + float(approved[record.actor].times[-1])
    others = [x.entities[0] for name, x in approved.items() if name != record.actor]
    others += [x for x in locks.read_set(scene.path).entities if x.kind == "character" and x.name != record.actor]
    company = np.concatenate([np.zeros((2, 0)), *(joint_path(each, "hips")[::2] for each in others)], 1)
    objects, names = {x.lower() for x in index.objects}, {x.lower() for x in (*scene.characters, *index.characters)}
    for said, time, points, stands in _places_shown(record, spans, last):
        key = said.lower()
        if key.endswith((SPOT, "-start")) or key in objects | names | {each.name.lower() for each in others}:
            continue
        if key in world.locations:
            at = np.array(world.locations[key][::2])
            is_taken = np.hypot(*(company - at[:, None])).min(initial=np.inf) < _CROWDED
            slack = _BESIDE if stands and (is_taken or world.floor().clearance(at)[0] < _CRAMPED) else _EXACT
            what = "has moved" if points and min(math.dist(at, each) for each in points) > slack else None
        elif key in world.areas:
            outline = shapely.Polygon(world.areas[key])
            is_out = stands and points and outline.distance(shapely.Point(points[0])) > _CROWDED * bool(others) + _EXACT
            what = "has changed" if is_out else None
        else:
            what = "is gone"
        if what:
            yield record.actor, f"uses {said} at {shot_time(scene, time)}, which {what}", source_of(scene, key)


def _places_shown(record: Record, spans: Sequence[Span], last: float) -> Iterator[tuple[str, float, list[Vec2], bool]]:
    """Each place that it used, when, the points of which one was that place, and whether it stood there."""
    if isinstance(record.at, str):
        yield record.at, 0.0, [record.origin[::2]], True
    for action in (each for each in record.actions if len(_looked_up(each)) == 1):
        own, points = [x for x in spans if action.start <= x.start < action.end], list[Vec2]()
        if action.action in _WALKS:
            # A walk that was called off, or cut short after the shot, does not end at its goal.
            travels = [x for x in own if isinstance(x.drive, Travel)]
            for span in (
                travels[-1:] if action.end <= last or (travels and travels[-1].end >= action.end - 0.01) else ()
            ):
                points = [span.drive.points[-1]] if isinstance(span.drive, Travel) and not span.drive.braking else []
        elif action.action in _LOOKS:
            moves = (x.drive for x in own if isinstance(x.drive, Move) and position_of("gaze") in x.channels)
            points = [move.target.position[::2] for move in moves if move.target.frame == WORLD]
        else:
            continue
        yield _looked_up(action)[0], action.start, points, action.action in _WALKS


def _in_events(scene: Scene, setup: Setup, record: Record, records: Mapping[str, Record]) -> Iterator[Conflict]:
    """A reaction is in the timeline under its event's words, and it usually deletes the event's fact."""
    told = {each.text for character in scene.characters.values() for each in character.directives}
    kinds = {phrase.term[0] for phrase in scene.library.events}
    ended = [x.time for x in record.deltas for fact in x.deleted if fact[0] in kinds and fact not in setup.facts]
    seen = told | {"carry on"}
    for text, group in itertools.groupby(record.actions, lambda action: action.directive):
        actions, events = list(group), [each for each in setup.events if each.text == text]
        if text in seen or not (events or any(actions[0].start <= time < actions[-1].end for time in ended)):
            continue
        seen.add(text)
        times = [each.time + scene.lead_in for each in events]
        came = max((time for time in times if time <= actions[0].start + 1e-6), default=min(times, default=math.inf))
        if what := _mistimed(scene, records, actions[0].start, came):
            said = f"answers '{text}' at {shot_time(scene, actions[0].start)}, which {what}"
            yield record.actor, said, events[0].source if events else None


def in_cues(scene: Scene, staged: Staged, records: Mapping[str, Record]) -> Iterator[Conflict]:
    for name, record in ((name, record) for name, record in records.items() if record.format == 1):
        told = scene.characters[name].directives
        for directive in told:
            cue, start = directive.cue, next((x.start for x in record.actions if x.directive == directive.text), None)
            if not (cue and cue.triggers) or start is None or sum(x.text == directive.text for x in told) > 1:
                continue
            if any(ties.doer_of(each, scene) in records for each in cue.triggers):
                continue
            came = (min if cue.any_will_do else max)(staged.happened.get(each, math.inf) for each in cue.triggers)
            if start < scene.lead_in + (scene.duration or math.inf) and (
                what := _mistimed(scene, records, start, came)
            ):
                yield name, f"took its cue '{cue.text}' at {shot_time(scene, start)}, which {what}", directive.source


def _mistimed(scene: Scene, records: Mapping[str, Record], start: float, came: float) -> str | None:
    """Why what comes at this time cannot be what set off an action at `start`, if it cannot."""
    if came == math.inf:
        return "no longer happens"
    since = start - (_ALONE if len(scene.characters) == 1 else _AMONG_OTHERS)
    is_idle = not any(ties.overlap(x, since, start - 1e-6) for each in records.values() for x in each.actions)
    is_early = came < since and is_idle and len(records) == len(scene.characters)
    return f"now happens at {shot_time(scene, came)}" if came > start + 1e-6 or is_early else None

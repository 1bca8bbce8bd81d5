"""The last stage, and the only one that knows the frame rate: Performances become a Shot."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from animatricks.animation.biped import with_arms_clear, with_legs_clear
from animatricks.animation.clips import Performer
from animatricks.animation.grasping import with_fingers_clear, with_grasps
from animatricks.animation.matching import Match, match_takes, with_takes
from animatricks.animation.playback import AnySolver, solver_for
from animatricks.animation.quadruped import QuadrupedSolver
from animatricks.animation.timeline import HANDLE_OF, WORLD, Move, Span, presence_at
from animatricks.core.errors import InputError, NoPlanError, Source
from animatricks.core.limits import MOST_CHARACTER_FRAMES
from animatricks.core.maths import Array
from animatricks.core.model.body import BIPED, Body, RigPose
from animatricks.core.model.mesh import Mesh
from animatricks.core.model.shot import Entity, Shot, at_frames, joint_path, with_visibility
from animatricks.pipeline.bystanders import glances_in
from animatricks.pipeline.cutting import actions_within
from animatricks.pipeline.furniture import Furniture, furniture_of
from animatricks.pipeline.grasps import grasps_of
from animatricks.pipeline.heroes import Hero
from animatricks.pipeline.objects import ground_entity, object_entities, object_probes
from animatricks.rigging.measuring import shown_model
from animatricks.rigging.retarget import pose_model
from animatricks.scene import check_units
from animatricks.simulation import Performance, Staged
from animatricks.world.attachments import Carrier, SceneGraph

_SHORTEST = 1.0  # seconds, for a scene in which nobody does anything
_MISS = 0.03  # metres by which a hand may fall short before it is a mime


@dataclass(frozen=True, eq=False)
class Baked:
    shot: Shot
    carriers: dict[str, Carrier]


Solve = Callable[[Performer, Performance, Array, list[float], Furniture], tuple[Entity, Carrier]]


def _reaches(performance: Performance) -> list[Span]:
    """Hands' moves to places in the world that run to their end."""
    return [
        span
        for span in performance.spans
        if isinstance(move := span.drive, Move)
        and move.target.frame == WORLD
        and not move.rests
        and HANDLE_OF[span.channels[0]].endswith("_hand")
        and 0 < move.began + move.duration <= span.end + 1e-9
        and move.duration > 0.15
        and not span.resumed
    ]


def check_reaches(
    performance: Performance, carrier: Carrier, body: Body, match: Match | None, since: float = -math.inf
) -> None:
    for span in (each for each in _reaches(performance) if each.end >= since):
        assert isinstance(span.drive, Move)
        handle, when = HANDLE_OF[span.channels[0]], np.array([span.end])
        if match and match.curves.arm_share(handle.removesuffix("_hand"), when)[0] > 0:
            continue
        palm = carrier.frame(handle, when)[0]
        miss = math.dist(palm[:, 0], span.drive.target.position)
        if miss > _MISS * max(1.0, body.arm / 0.55):
            doing = next((action for action in performance.actions if action.end >= span.end - 1e-9), None)
            x, y, z = span.drive.target.position
            cause = f"{performance.actor} cannot reach ({x:.2f}, {y:.2f}, {z:.2f}) at {span.end:.1f} s"
            cause += f", in '{doing.directive}'" if doing else ""
            raise NoPlanError(
                f"{cause}: the hand stops {100 * miss:.0f} cm short",
                "Bring the character or the thing nearer.",
                span.drive.source,
            )


def _at(pose: RigPose, index: Array) -> RigPose:
    def pick(curves: dict[str, Array]) -> dict[str, Array]:
        return {name: values.take(index, -1) for name, values in curves.items()}

    return RigPose(
        pose.root[:, index], pose.heading[index], pick(pose.positions), pick(pose.rotations), pick(pose.morphs)
    )


def _character(
    performer: Performer, performance: Performance, times: Array, probes: list[float], furniture: Furniture
) -> tuple[Entity, Carrier]:
    written = performance.origin, performance.heading, performance.spans
    motion = solver_for(performer, *written, surroundings=furniture.around(performance.actor))
    entity, carrier, match = sampled(motion, performer, performance, times, probes, furniture)
    check_reaches(performance, carrier, performer.body, match)
    return entity, carrier


def sampled(
    motion: AnySolver,
    performer: Performer,
    performance: Performance,
    times: Array,
    probes: list[float],
    furniture: Furniture,
    shown: Match | None = None,
) -> tuple[Entity, Carrier, Match | None]:
    """A character at these times, in its library's takes and out of the furniture. It carries on from those `shown`."""
    body = performer.body
    watched, solids = furniture.near(body, motion.root(furniture.times)[0])
    # Carried things and the check on reaches need poses between the frames too.
    needed = furniture.times if performer.captures else watched
    instants = np.unique(np.r_[times, [span.end for span in _reaches(performance)], probes, needed])
    pose, match = motion.sample(instants), None
    if body.plan is BIPED and not isinstance(motion, QuadrupedSolver):
        pose = with_legs_clear(body, motion.steps, performer.terrain, pose, instants, watched, solids)
    if performer.captures:
        fitted = _at(pose, np.searchsorted(instants, needed))
        around = [solid.between(watched, needed) for solid in solids]
        before = None if shown is None else (shown, float(times[0]))
        match = match_takes(performer, performance.spans, fitted, needed, around, before)
        pose = with_takes(performer, match.curves, pose, instants)
    pose = with_arms_clear(body, performance.spans, pose, instants, watched, solids)
    carrier = Carrier.of(body, instants, pose)
    if body.plan is BIPED:
        grasps = grasps_of(furniture.graph, performance.actor, carrier, times[0], times[-1])
        pose = with_grasps(performer, performance.spans, pose, instants, grasps)
        pose = with_fingers_clear(body, pose, instants, watched, solids, grasps)
    by_skirt = [solid.between(watched, times) for solid in solids] if body.panels else []
    placing = pose_model(body, _at(pose, np.searchsorted(instants, times)), by_skirt, performer.terrain)
    entity = Entity(performance.actor, "character", shown_model(body), *placing, body.roles)
    return with_visibility(entity, presence_at(performance.spans, times)), carrier, match


def check_size(characters: int, frames: float, scene: Path) -> None:
    if characters * frames > MOST_CHARACTER_FRAMES:
        cause = f"{characters} characters for {frames:,.0f} frames are more than {MOST_CHARACTER_FRAMES:,} in all"
        raise InputError(cause, "Shorten the scene, lower its `fps`, or split its cast.", Source(str(scene)))


def _action_length(staged: Staged, given: Iterable[Hero], fps: float) -> float:
    """Seconds until everyone is done."""
    ends = (each.end - staged.lead_in for each in staged.performances.values())
    return max([0.0, *ends, *((hero.frames - 1) / fps for hero in given)])


def check_shots(staged: Staged, given: Iterable[Hero], fps: float) -> None:
    """The length of a scene with no `duration` is known only once it is staged."""
    length = staged.scene.duration or _action_length(staged, given, fps) or _SHORTEST
    for shot in staged.scene.shots.values():
        check_units(shot, staged.scene.fps, length)


def bake_staged(
    staged: Staged,
    fps: float,
    duration: float | None,
    floor: tuple[Mesh, ...] = (),
    given: Sequence[Hero] = (),
    given_carriers: Mapping[str, Carrier] | None = None,
    at_least: float = 0.0,
    solve: Solve = _character,
    given_spans: Mapping[str, tuple[Span, ...]] | None = None,
) -> Baked:
    """Heroes and the locked are `given`. With no `duration`, it lasts until all are done, and `at_least` so long."""
    performances, opening = list(staged.performances.values()), staged.lead_in
    if duration is None:
        frames = math.ceil((max(at_least, _action_length(staged, given, fps)) or _SHORTEST) * fps - 1e-6) + 1
    else:
        frames = max(round(duration * fps), 1) + 1
    check_size(len(staged.scene.characters), frames, staged.scene.path)
    times, probes = opening + np.arange(frames) / fps, object_probes(performances)
    cast = {x.entity.name: x.entity if x.frames == frames else at_frames(x.entity, range(frames)) for x in given}
    carriers = dict(given_carriers or {})
    furniture = furniture_of(staged, (frames - 1) / fps, carriers, given_spans or {})
    glances = glances_in(staged, times[0], times[-1], given_spans or {})
    for name, performer in staged.performers.items():
        own = replace(staged.performances[name], spans=staged.performances[name].spans + glances.get(name, ()))
        cast[name], carriers[name] = solve(performer, own, times, probes[name], furniture)
    entities = [cast[name] for name in staged.scene.characters]
    graph = SceneGraph.of(staged.world, {each.actor: each.spans for each in performances}, carriers)
    objects = object_entities(graph, times)
    if hidden := {each.name: ~each.visible for each in entities if each.visible is not None}:
        objects = [with_visibility(x, ~graph.is_hidden(x.name.lower(), times, hidden)) for x in objects]
    actions = actions_within(
        (action for each in performances for action in each.actions), opening, max((frames - 1) / fps, duration or 0.0)
    )
    in_order = tuple(sorted(actions, key=lambda action: action.start))
    return Baked(
        Shot(fps, frames, with_ground([*entities, *objects], (*floor, *staged.world.ground)), in_order), carriers
    )


def with_ground(entities: Sequence[Entity], own: tuple[Mesh, ...]) -> tuple[Entity, ...]:
    """And last, a floor under them all, which is the set's `own` if that is large enough."""
    tracks = [joint_path(each, "hips") if each.kind == "character" else each.position for each in entities]
    points = np.concatenate(tracks or [np.zeros((3, 1))], 1)
    return *entities, ground_entity(points, {each.name for each in entities}, own)

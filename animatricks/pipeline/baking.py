"""The last stage, and the only one that knows the frame rate: Performances become a Shot."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from animatricks import rigging
from animatricks.errors import NoPlanError
from animatricks.maths import Array
from animatricks.model.body import RigPose
from animatricks.model.mesh import Mesh
from animatricks.model.shot import Entity, Shot
from animatricks.motion.channels import HANDLE_OF
from animatricks.motion.rig import palm_frame
from animatricks.motion.solving import motion_of
from animatricks.motion.spans import Move, Span
from animatricks.motion.values import WORLD
from animatricks.pipeline.heroes import Hero, fitted
from animatricks.pipeline.objects import Carrier, ground_entity, object_entity, object_probes
from animatricks.rigging.stand_in import shown_model
from animatricks.staging.performance import Performance
from animatricks.staging.stage import Staged

_SHORTEST = 1.0  # seconds, for a scene in which nobody does anything
_MISS = 0.03  # metres by which a hand may fall short before it is a mime


def _reaches(performance: Performance) -> list[Span]:
    """Hands' moves to places in the world that run to their end."""
    return [
        span
        for span in performance.spans
        if isinstance(move := span.drive, Move)
        and move.target.frame == WORLD
        and HANDLE_OF[span.channels[0]].endswith("_hand")
        and 0 < move.began + move.duration <= span.end + 1e-9
        and move.duration > 0.15
        and not span.resumed
    ]


def _check_reaches(performance: Performance, carrier: Carrier) -> None:
    for span in _reaches(performance):
        assert isinstance(span.drive, Move)
        side = HANDLE_OF[span.channels[0]].removesuffix("_hand")
        wrist, hand = (
            carrier.pick(values[f"{side}Hand"], np.array([span.end]))
            for values in (carrier.pose.positions, carrier.pose.rotations)
        )
        miss = math.dist(palm_frame(carrier.body, side, wrist, hand)[0][:, 0], span.drive.target.position)
        if miss > _MISS * max(1.0, carrier.body.arm / 0.55):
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


def bake_staged(
    staged: Staged, fps: float, duration: float | None, floor: tuple[Mesh, ...] = (), heroes: Sequence[Hero] = ()
) -> Shot:
    performances, opening = list(staged.performances.values()), staged.lead_in
    if duration is None:
        ends = [0.0, *(each.end - opening for each in performances), *((hero.frames - 1) / fps for hero in heroes)]
        frames = math.ceil((max(ends) or _SHORTEST) * fps - 1e-6) + 1
    else:
        frames = max(round(duration * fps), 1) + 1
    times, probes = opening + np.arange(frames) / fps, object_probes(performances)
    entities, carriers = [fitted(hero, frames) for hero in heroes], {}
    for performance in performances:
        # Carried things and the check on reaches need poses between the frames too.
        ends = [span.end for span in _reaches(performance)]
        instants = np.unique(np.concatenate([times, ends, probes[performance.actor]]))
        performer = staged.performers[performance.actor]
        pose = motion_of(performer, performance.origin, performance.heading, performance.spans).sample(instants)
        carriers[performance.actor] = Carrier(performer.body, instants, pose)
        _check_reaches(performance, carriers[performance.actor])
        position, rotation, scale, curves = rigging.pose_model(
            performer.body, _at(pose, np.searchsorted(instants, times))
        )
        entities.append(
            Entity(
                performance.actor,
                "character",
                shown_model(performer.body),
                position,
                rotation,
                scale,
                curves,
                performer.body.roles,
            )
        )
    objects = [object_entity(staged.world, name, performances, carriers, times) for name in staged.world.things]
    tracks = [carrier.pose.root for carrier in carriers.values()] + [each.position for each in objects]
    ground = ground_entity(
        np.concatenate(tracks or [np.zeros((3, 1))], 1),
        {each.name for each in (*entities, *objects)},
        (*floor, *staged.world.ground),
    )
    last = max((frames - 1) / fps, duration or 0.0)
    actions = [
        replace(action, start=max(action.start - opening, 0.0), end=min(action.end - opening, last))
        for each in performances
        for action in each.actions
        if action.start - opening <= last and (action.end > opening or action.start >= opening)
    ]
    return Shot(fps, frames, (*entities, *objects, ground), tuple(sorted(actions, key=lambda action: action.start)))

"""Where a clip on its own skeleton must go to be in metres, upright and on the floor. Its curves are not touched."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from animatricks.core.errors import InputError, Source
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.clip import Clip, clip_matrices
from animatricks.core.model.mesh import Model, posed_vertices
from animatricks.core.model.skeleton import Curves, world_matrices
from animatricks.rigging.mapping import clip_on_four_legs, has_tail, on_all_fours
from animatricks.rigging.measuring import measure_body, with_bone_shapes
from animatricks.rigging.retarget.reference import find_reference
from animatricks.rigging.retarget.role_clip import clip_roles
from animatricks.rigging.skeleton import ANY_CREATURE, find_unit, stated_upright

_SAMPLES = 60  # frames in which the floor is looked for


@dataclass(frozen=True, eq=False)
class Placing:
    model: Model  # with bone shapes, if it has no mesh
    roles: dict[str, int]  # none unless it is a biped or a quadruped
    rotation: Array  # (4,)
    scale: float  # metres in a unit of the file; 0 while it is not yet known
    lift: float  # metres, after the rotation and the scale
    first_frame: int  # after any calibration frames


def place_clip(model: Model, clip: Clip, height: float | None, source: Source) -> Placing:
    try:
        placing, floor = _as_biped(model, clip, height, source)
    except InputError:
        animal = clip_on_four_legs(clip)
        if model.skeleton.corrected.roles and not animal:
            raise
        shown = model if model.meshes else with_bone_shapes(model.skeleton)
        placing = Placing(shown, animal.roles if animal else {}, stated_upright(model.skeleton), 0.0, 0.0, 0)
        [low], [high] = _extremes(placing, Curves())
        floor = 0.0 if model.meshes and abs(low) < 0.03 * (high - low) else None
    frames = np.unique(np.linspace(placing.first_frame, len(clip.times) - 1, _SAMPLES).astype(int))
    lows, highs = _extremes(placing, clip.curves.at(frames))
    size = float(np.median(highs - lows)) or 1.0
    scale = placing.scale or (height / size if height else find_unit(model.skeleton, size, *ANY_CREATURE)[0])
    # An animal's tail and helpers may dip below its paws.
    touching = np.percentile(lows, 25 if "leftFoot" in placing.roles else 50)
    # A rig that was animated where it stands keeps its floor, so that a jump stays in the air.
    level = floor if floor is not None and touching > floor - 0.02 * size else touching
    return replace(placing, scale=scale, lift=-scale * float(level))


def _as_biped(model: Model, clip: Clip, height: float | None, source: Source) -> tuple[Placing, float | None]:
    """With the level of the soles, if the rig rests standing on a floor."""
    roles = clip_roles(clip, source)
    world = clip_matrices(clip)
    reference = find_reference(clip, roles, world, source)
    poses = world[:, :: 1 + len(clip.times) // _SAMPLES, :3, 3].transpose(1, 2, 0)
    if has_tail(clip.skeleton) and np.mean([on_all_fours(pose, roles) for pose in poses]) > 0.1:
        raise InputError("this is an animal, and its roles are a biped's", "Give it a quadruped's roles.", source)
    stance = replace(reference.pose, corrected=replace(clip.skeleton.corrected, roles=dict(roles)))
    body = measure_body(model if model.meshes else Model(stance, ()), height, source)
    shown = model if model.meshes else with_bone_shapes(model.skeleton, roles["hips"], roles.values())
    placing = Placing(shown, body.roles, reference.to_y_up, body.to_body_scale, 0.0, reference.first_frame)
    return placing, None if reference.stage is None else float(_extremes(placing, Curves())[0][0])


def _extremes(placing: Placing, curves: Curves) -> tuple[Array, Array]:
    """The lowest and the highest point in each frame, in the file's units."""
    world, up = world_matrices(placing.model.skeleton, curves), quat.rotate(quat.inverse(placing.rotation), vec.Y)
    heights = [
        np.concatenate([posed_vertices(mesh, frame) for mesh in placing.model.meshes] or [frame[:, :3, 3]]) @ up
        for frame in world.swapaxes(0, 1)
    ]
    return np.min(heights, 1), np.max(heights, 1)
